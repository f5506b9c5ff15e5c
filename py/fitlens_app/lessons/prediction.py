"""The interval for a mean, the interval for one case, and how predictions fail."""

import numpy as np

import fitlens

from .. import figures, marks
from ..fields import Movable, Slider, State, Toggle
from ..marks import Array, Axis, Figure, Mark
from ..results import STATISTICS
from ..view import Stat, fixed, proportion
from .shared.cloud import FARTHEST, Cloud
from .shared.drawing import lines
from .shared.examples import FEW, example, few_penguins, mass_against, penguins, rows_of
from .shared.lesson import Lesson, Step, only_if, slots, source_note, veiled
from .shared.own_data import Pair, UnsuitedError, chosen
from .shared.readouts import by_name, statistics
from .shared.sampling import Population, noise, span, tally, with_scatter
from .shared.still import Along, StillCloud

NEW_CASES, MOST_CASES = 300, 2560
POINTS = Movable("points", FARTHEST)
AT = Along("at", 80)
LANDED = Slider("landed", "New cases", 0, 0, NEW_CASES)
FOR_ONE = Toggle("for-one", "Prediction band")
DOUBLINGS = Slider("doublings", "Sample size", 0, 0, 8, 0.25)
R2 = Slider("r2", "R²", 0.9, 0, 0.99, 0.01)
AHEAD = Slider("ahead", "Later cases shown", 0, 0, 100, 5)
PARTS = (POINTS, AT, LANDED, FOR_ONE, DOUBLINGS, R2, AHEAD)


def _pair(state: State) -> Pair:
    return with_scatter(chosen(state, few_penguins()), 4)


def _confidence_band(fit: fitlens.Fit, across: Axis) -> Mark:
    x = marks.across(across, 40)
    low, high = fit.confidence_interval(x).T
    return marks.band(x, low, high, "fit", opacity=0.3, legend="Mean")


def _prediction_band(fit: fitlens.Fit, across: Axis) -> Mark:
    x = marks.across(across, 40)
    low, high = fit.prediction_interval(x).T
    return marks.band(x, low, high, "accent", opacity=0.14, legend="One case")


def _at(fit: fitlens.Fit, cloud: Cloud, x: float) -> tuple[list[Mark], list[Stat]]:
    """Both 95% intervals at one x, as bars and as numbers: for the mean, then for one case."""
    mean, one = fit.confidence_interval(x), fit.prediction_interval(x)
    return [
        marks.segments(x, mean[0], x, mean[1], "fit", 7),
        marks.segments(x, one[0], x, one[1], "accent", 2.5),
    ], [
        span("interval", "For the mean", mean, cloud.in_y, colour="fit"),
        span("prediction_interval", "For one case", one, cloud.in_y, colour="accent"),
    ]


def _landing(x: Array, y: Array, ends: Array) -> tuple[list[Mark], np.typing.NDArray[np.bool_]]:
    """New cases, with crosses for those outside their intervals, and which are inside."""
    inside = (ends[:, 0] <= y) & (y <= ends[:, 1])
    return [
        marks.points(x[inside], y[inside], "explained", 0.7, 1),
        marks.points(x[~inside], y[~inside], "residual", 0.8, 5),
    ], inside


def mean(state: State) -> Step:
    """The lines that other samples might give make the shape of the confidence band."""
    cloud = Cloud(state, POINTS, _pair(state))
    fit, x = cloud.fit, AT.x(state, cloud)
    lift, tilt = noise(2, 40)
    slopes = fit.coefficients[1] + fit.standard_errors[1] * tilt
    heights = cloud.y.mean() + (fit.s or 0) / fit.n**0.5 * lift
    others = lines(cloud.across, heights - slopes * cloud.x.mean(), slopes, "fit", opacity=0.15)
    (bar, _), (interval, _) = _at(fit, cloud, x)
    under = [
        *veiled(others, _confidence_band(fit, cloud.across)),
        marks.upright(x, cloud.up, width=1, dashed=True),
        figures.curve(fit, cloud.across),
    ]
    return Step(
        figures=[cloud.figure("their line and its confidence band", under, veiled(bar))],
        stats=[cloud.in_y.measure("prediction", "Predicted", fit.predict(x)), *veiled(interval)],
        controls=[AT.slider(state, cloud)],
        sentences=[cloud.note()],
        givens=cloud.names | {"at": cloud.in_x.text(x, 1)},
        values=by_name([interval]),
        data=cloud.table(),
    )


def _newcomers(cloud: Cloud) -> tuple[Array, Array, str]:
    """Real penguins that the line has never seen or, for the reader's data, simulated cases."""
    if cloud.pair.is_own:
        x, (y,) = Population(cloud).samples(noise(1, NEW_CASES, 3))
        return x, y, f"{cloud.pair.source}. New cases are simulated from their line"
    birds = mass_against(penguins())
    unseen = np.delete(np.arange(len(birds.x.values)), FEW)
    rows = unseen[fitlens.RandomStream(0).permutations(len(unseen))[:NEW_CASES]]
    return birds.x.values[rows], birds.y.values[rows], f"All real: {birds.source}"


def new_points(state: State) -> Step:
    """Most new cases miss the band for the mean."""
    cloud, count = StillCloud(_pair(state)), int(LANDED(state))
    fit, (x, y, source) = cloud.fit, _newcomers(cloud)
    for_mean, in_mean = _landing(x[:count], y[:count], fit.confidence_interval(x)[:count])
    for_one, in_one = _landing(x[:count], y[:count], fit.prediction_interval(x)[:count])
    content = [
        *only_if(FOR_ONE(state), _prediction_band(fit, cloud.across)),
        _confidence_band(fit, cloud.across),
        figures.curve(fit, cloud.across),
        cloud.points(),
        *(for_one if FOR_ONE(state) else for_mean),
    ]
    stats = [
        tally("in_mean", "In the confidence band", in_mean, "confidence-interval"),
        tally("in_one", "In the prediction band", in_one, "prediction-interval"),
    ]
    up = marks.axis(cloud.up["label"], y, cloud.y, fit.prediction_interval(x))
    description = f"The line and its bands, with {count} new cases. Crosses are outside the band."
    return Step(
        figures=[marks.figure(description, cloud.across, up, content)],
        stats=stats[: 1 + FOR_ONE(state)],
        controls=veiled(LANDED.control(state), FOR_ONE.control(state)),
        sentences=[source_note(source)],
        givens=cloud.names,
        values=by_name(stats),
        data=cloud.table(),
        asks=bool(_landing(x, y, fit.confidence_interval(x))[1].mean() < 0.75),
        about="the confidence band",
    )


def more_data(state: State) -> Step:
    """Only the interval for the mean closes up."""
    cloud, n = StillCloud(_pair(state)), round(10 * 2 ** DOUBLINGS(state))
    world = Population(cloud)
    x, (y,) = world.samples(noise(1, MOST_CASES, 4)[:, :n])
    fit, at = fitlens.fit_linear(x, y), AT.x(state, cloud)
    bars, stats = _at(fit, cloud, at)
    content = [
        marks.points(x, y, size=1 if n < 100 else 0.6, opacity=min(1, 6 / n**0.5)),
        _prediction_band(fit, cloud.across),
        _confidence_band(fit, cloud.across),
        figures.curve(fit, cloud.across, width=1.5),
        *bars,
    ]
    widths = (
        np.ptp(ends) / 2 for ends in (fit.confidence_interval(at), fit.prediction_interval(at))
    )
    for_mean, for_one = (cloud.in_y.text(width) for width in widths)
    description = f"A simulated sample of {n}, with its confidence and prediction bands."
    return Step(
        figures=[marks.figure(description, cloud.across, world.up, content)],
        stats=stats,
        controls=[*veiled(DOUBLINGS.control(state, f"{n:,}")), AT.slider(state, cloud)],
        sentences=[source_note(world.source)],
        givens=cloud.names | {"n": f"{n:,}"},
        values=slots(STATISTICS, for_mean=for_mean, for_one=for_one),
        data=fitlens.Table({cloud.pair.x.name: x, cloud.pair.y.name: y}),
        about="a growing sample",
    )


def high_r2(state: State) -> Step:
    """With y's spread fixed, the margin for one case goes as √(1 − R²)."""
    cloud, n = StillCloud(chosen(state, few_penguins())), 100
    zx, zy = fitlens.data_with_r(np.copysign(R2(state) ** 0.5, cloud.fit.r or 1), n, 3)
    (x0, sx), (y0, sy) = ((float(v.mean()), float(v.std(ddof=1))) for v in (cloud.x, cloud.y))
    x, y = x0 + sx * zx, y0 + sy * zy
    fit, across = (
        fitlens.fit_linear(x, y),
        marks.axis(cloud.across["label"], x0 - 3 * sx, x0 + 3 * sx),
    )
    blind = fitlens.t_critical(0.95, n - 1) * sy * (1 + 1 / n) ** 0.5
    margin = float(np.ptp(fit.prediction_interval(x0))) / 2
    content = [
        marks.band(
            marks.across(across, 2),
            y0 - blind,
            y0 + blind,
            "total",
            opacity=0.1,
            legend="Without x",
        ),
        *veiled(_prediction_band(fit, across) | {"legend": "With x", "opacity": 0.22}),
        figures.curve(fit, across),
        marks.points(x, y, size=0.75, opacity=0.7),
    ]
    stats = [
        cloud.in_y.measure("prediction_interval_blind", "Margin without x", blind, colour="total"),
        *veiled(cloud.in_y.measure("prediction_interval", "With x", margin, colour="accent")),
    ]
    up = marks.axis(cloud.up["label"], y0 - 3.4 * sy, y0 + 3.4 * sy, pad=0)
    return Step(
        figures=[marks.figure("Prediction bands with and without x.", across, up, content)],
        stats=stats,
        controls=[R2.control(state, fixed(R2(state), 2))],
        sentences=[source_note("Constructed, with the means and SDs of the lesson’s data")],
        givens=cloud.names | {"r2": fixed(R2(state), 2)},
        values={**by_name(stats), **slots(STATISTICS, share=f"{margin / blind:.0%}")},
        about="an R² of 0.90",
    )


def beyond(state: State) -> Step:
    """A line fitted to the lower half of x, tried on the upper half."""
    pair = chosen(state, example("co2", "year"))
    whole, is_early = StillCloud(pair), pair.x.values <= np.median(pair.x.values)
    early = rows_of(pair, is_early)
    if (
        is_early.all()
        or is_early.sum() < 5
        or not (np.ptp(early.x.values) and np.ptp(early.y.values))
    ):
        raise UnsuitedError(
            "This step fits a line to the lower half of x, and tries it on the upper half. "
            "It needs at least 5 rows in the lower half, in which x and y both vary."
        )
    cloud = StillCloud(with_scatter(early))
    order = np.argsort(whole.x, kind="stable")[len(cloud.x) :]
    x, y = whole.x[order], whole.y[order]
    ends, count = cloud.fit.prediction_interval(x), round(len(x) * AHEAD(state) / 100)
    landed, inside = _landing(x[:count], y[:count], ends[:count])
    share = _landing(x, y, ends)[1].mean()
    content = [
        marks.upright(float(cloud.x.max()), whole.up, width=1, dashed=True),
        _prediction_band(cloud.fit, whole.across) | {"opacity": 0.25},
        figures.curve(cloud.fit, whole.across, width=1.5),
        cloud.points(),
        *landed,
    ]
    caught = tally("caught", "In the prediction band", inside, "prediction-interval")
    description = "A line fitted to the lower half of x, with its prediction band carried on."
    return Step(
        figures=[marks.figure(description, whole.across, whole.up, content)],
        stats=[*statistics(cloud.fit, "r2"), caught],
        controls=veiled(AHEAD.control(state, f"{count:,} of {len(x):,}")),
        sentences=[cloud.note()],
        givens=cloud.names | {"r2": proportion(cloud.fit.r2, 2), "last": f"{cloud.x.max():.0f}"},
        values=by_name([caught]),
        data=cloud.table(),
        asks=not 0.7 < share < 0.88,
        facts={"holds": share >= 0.8, "fails": share < 0.8},
        about="all the later cases",
    )


def check(state: State) -> Step:
    """Both intervals at one x."""
    cloud = StillCloud(_pair(state))
    fit, x = cloud.fit, AT.x(state, cloud)
    bars, stats = _at(fit, cloud, x)
    bands = [band(fit, cloud.across) for band in (_prediction_band, _confidence_band)]
    unnamed = [one | {"label": f"Interval {name}"} for one, name in zip(stats, "AB", strict=True)]
    under = [*veiled(*bands), figures.curve(fit, cloud.across)]
    figure = cloud.figure("their line and two intervals", under, bars)
    figure["y"] = marks.axis(cloud.up["label"], cloud.y, fit.prediction_interval(cloud.x))
    return Step(
        figures=[figure],
        stats=unnamed,
        controls=[AT.slider(state, cloud)],
        sentences=[cloud.note()],
        givens=cloud.names | {"at": cloud.in_x.text(x, 1)},
        data=cloud.table(),
        about="the first value of x",
    )


def picture() -> Figure:
    """A narrow band inside a wide one."""
    x, across = np.arange(-5.0, 6), marks.axis("", -5, 5, pad=0)
    near, far = (np.round(np.sqrt(base + x * x / 20), 2) for base in (0.15, 5))
    content = [
        marks.band(x, x / 2 - far, x / 2 + far, "accent", opacity=0.14),
        marks.band(x, x / 2 - near, x / 2 + near, opacity=0.3),
        marks.points(x[1:-1], x[1:-1] / 2 + np.round(1.6 * np.sin(2.4 * x[1:-1] + 1), 1)),
    ]
    return figures.picture(across, across, content)


LESSON = Lesson(
    PARTS,
    {
        "mean": mean,
        "new-points": new_points,
        "more-data": more_data,
        "high-r2": high_r2,
        "beyond": beyond,
        "check": check,
    },
    picture,
    {
        "new-points": {LANDED: NEW_CASES, FOR_ONE: True},
        "more-data": {DOUBLINGS: 8},
        "beyond": {AHEAD: 100},
    },
    takes_data=True,
)
