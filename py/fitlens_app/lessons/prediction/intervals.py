"""The interval for a mean, and the interval for one case."""

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Movable, Slider, State, Toggle
from ...marks import Array, Mark
from ...results import STATISTICS
from ...view import Stat
from ..shared.cloud import FARTHEST, Cloud, FixedCloud, spoken
from ..shared.drawing import lines
from ..shared.examples import FEW, few_penguins, mass_against, penguins
from ..shared.handles import Along, Handle
from ..shared.lesson import Step, only_if, slots, source_note, veiled
from ..shared.own_data import Pair, chosen
from ..shared.sampling import Population, noise, span, tally, with_scatter
from .bands import confidence_band, inside, landing, prediction_band

NEW_CASES, MOST_CASES = 300, 2560
POINTS = Movable("points", FARTHEST)
AT = Along("at", 80)
LANDED = Slider("landed", "New cases", 0, 0, NEW_CASES)
FOR_ONE = Toggle("for-one", "Prediction band")
DOUBLINGS = Slider("doublings", "Sample size", 0, 0, 8, 0.25)


def _pair(state: State) -> Pair:
    return with_scatter(chosen(state, few_penguins()), 4)


def _percent_along(state: State, x: float) -> float:
    values = chosen(state, few_penguins()).x.values
    return float(100 * (x - values.min()) / np.ptp(values))


HANDLE = Handle(AT, _percent_along)
FIELDS = (POINTS, AT, HANDLE, LANDED, FOR_ONE, DOUBLINGS)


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


def mean(state: State) -> Step:
    """The lines that other samples might give make the shape of the confidence band."""
    cloud = Cloud(state, POINTS, _pair(state))
    fit, x = cloud.fit, AT.x(state, cloud)
    lift, tilt = noise(2, 40)
    slopes = fit.coefficients[1] + fit.standard_errors[1] * tilt
    heights = cloud.y.mean() + (fit.s or 0) / fit.n**0.5 * lift
    others = lines(cloud.across, heights - slopes * cloud.x.mean(), slopes, "fit", opacity=0.35)
    (bar, _), (interval, _) = _at(fit, cloud, x)
    under = [
        *veiled(others, confidence_band(fit, cloud.across)),
        *HANDLE.at(x, cloud.up),
        figures.curve(fit, cloud.across),
    ]
    return Step(
        figures=[cloud.figure("their line and its confidence band", under, veiled(bar))],
        stats=[cloud.in_y.measure("prediction", "Predicted", fit.predict(x)), *veiled(interval)],
        controls=[AT.slider(state, cloud)],
        sentences=[cloud.note()],
        givens=spoken(cloud) | {"at": AT.text(state, cloud)},
        values=slots(STATISTICS, interval=cloud.pair.y.with_unit(interval["text"])),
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
    cloud, count = FixedCloud(_pair(state)), int(LANDED(state))
    fit, (x, y, source) = cloud.fit, _newcomers(cloud)
    across = marks.axis(cloud.across["label"], x, cloud.x)
    ends = fit.confidence_interval(x), fit.prediction_interval(x)
    in_mean, in_one = (inside(y, band) for band in ends)
    content = [
        *only_if(FOR_ONE(state), prediction_band(fit, across)),
        confidence_band(fit, across),
        cloud.points(),
        *landing(x[:count], y[:count], (in_one if FOR_ONE(state) else in_mean)[:count]),
        figures.curve(fit, across),
    ]
    stats = [
        tally("in_mean", "In confidence band", in_mean[:count], "confidence-interval"),
        tally("in_one", "In prediction band", in_one[:count], "prediction-interval"),
    ]
    up = marks.axis(cloud.up["label"], y, cloud.y, fit.prediction_interval(x))
    description = f"The line and its bands, with {count} new cases. Crosses are outside the band."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=stats[: 1 + FOR_ONE(state)],
        controls=[LANDED.control(state), *veiled(FOR_ONE.control(state))],
        sentences=[source_note(source)],
        givens=spoken(cloud),
        values=slots(STATISTICS, in_mean=str(in_mean.sum()), in_one=str(in_one.sum())),
        data=cloud.table(),
        asks=bool(in_mean.mean() < 0.75),
        about="the confidence band",
    )


def more_data(state: State) -> Step:
    """Only the interval for the mean closes up."""
    cloud, n = FixedCloud(_pair(state)), round(10 * 2 ** DOUBLINGS(state))
    world = Population(cloud)
    x, (y,) = world.samples(noise(1, MOST_CASES, 4)[:, :n])
    fit, at = fitlens.fit_linear(x, y), AT.x(state, cloud)
    bars, stats = _at(fit, cloud, at)
    content = [
        marks.points(x, y, opacity=min(1, 9 / n**0.5)),
        prediction_band(fit, cloud.across),
        confidence_band(fit, cloud.across),
        figures.curve(fit, cloud.across, width=1.5),
        *HANDLE.at(at, world.up),
        *bars,
    ]
    for_mean, for_one = (
        cloud.pair.y.with_unit(cloud.in_y.text(np.ptp(ends) / 2))
        for ends in (fit.confidence_interval(at), fit.prediction_interval(at))
    )
    description = f"A simulated sample of {n}, with its confidence and prediction bands."
    return Step(
        figures=[marks.figure(description, cloud.across, world.up, content)],
        stats=stats,
        controls=[*veiled(DOUBLINGS.control(state, f"{n:,}")), AT.slider(state, cloud)],
        sentences=[source_note(world.source)],
        givens=spoken(cloud) | {"n": f"{n:,}"},
        values=slots(STATISTICS, for_mean=for_mean, for_one=for_one),
        data=fitlens.Table({cloud.pair.x.name: x, cloud.pair.y.name: y}),
        about="a growing sample",
    )


def check(state: State) -> Step:
    """Both intervals at one x."""
    cloud = FixedCloud(_pair(state))
    fit, x = cloud.fit, AT.x(state, cloud)
    bars, stats = _at(fit, cloud, x)
    bands = [band(fit, cloud.across) for band in (prediction_band, confidence_band)]
    unnamed = [one | {"label": f"Interval {name}"} for one, name in zip(stats, "AB", strict=True)]
    cloud.up = marks.axis(cloud.up["label"], cloud.y, fit.prediction_interval(cloud.x))
    under = [*veiled(*bands), figures.curve(fit, cloud.across), *HANDLE.at(x, cloud.up)]
    return Step(
        figures=[cloud.figure("their line and two intervals", under, bars)],
        stats=unnamed,
        controls=[AT.slider(state, cloud)],
        sentences=[cloud.note()],
        givens=spoken(cloud) | {"at": AT.text(state, cloud)},
        data=cloud.table(),
        about="one new case, at any x",
    )
