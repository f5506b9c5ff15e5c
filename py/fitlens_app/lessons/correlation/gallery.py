"""What each value of r looks like, how much it explains, and the curves that it misreads."""

import math
from functools import cache

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Choice, Movable, Slider, State, Toggle
from ...marks import Array
from ...results import NOTHING, STATISTICS
from ...view import fixed, proportion, stat
from ..shared.cloud import FARTHEST, Cloud
from ..shared.drawing import still_axis
from ..shared.handover import polynomial
from ..shared.lesson import CONSTRUCTED, Step, only_if, source_note, veiled
from ..shared.own_data import Pair, UnsuitedError, Variable, chosen
from ..shared.points import movable
from ..shared.readouts import by_name, measure, score, statistics
from ..shared.wording import percent

# The values of Climent's gallery and of his two curves. The points are our own.
GALLERY = (1.0, 0.98, *(step / 20 for step in range(19, -1, -1)))
CURVES = (0.0, 0.892)
COLUMNS = 6
# The top left corner of each plot.
TOP, LEFT = -(np.arange(len(GALLERY)) // COLUMNS), np.arange(len(GALLERY)) % COLUMNS

SIGN = Choice("sign", "Direction", {"positive": "Positive", "negative": "Negative"})
CLOUD = Movable("cloud", FARTHEST)
TARGET = Slider("target", "Set r to", 0.5, -1, 1, 0.01, resets=[CLOUD])
ARCH, RISE = Movable("arch"), Movable("rise")
FIT_CURVES = Toggle("fit-curves", "Fit curves instead of lines")
MARKER, SURVEY = Movable("marker"), Movable("survey", FARTHEST)
FIELDS = (SIGN, MARKER, CLOUD, TARGET, ARCH, RISE, FIT_CURVES, SURVEY)


@cache
def _clouds(sign: int) -> tuple[Array, Array, Array]:
    """A row of x and of y for each plot, placed inside its unit square of a grid, and their r."""
    x, y = np.stack([fitlens.data_with_r(sign * r, 30, seed=1162) for r in GALLERY], axis=1)
    reach = max(np.abs(x).max(), np.abs(y).max())
    across, up = LEFT[:, None] + 0.5 + 0.4 * x / reach, TOP[:, None] - 0.6 + 0.34 * y / reach
    return across, up, fitlens.fit_lines(x, y).r


def gallery(state: State) -> Step:
    """What each value of r looks like. The plot that the diamond is on shows its line."""
    sign = 1 if SIGN(state) == "positive" else -1
    x, y, rs = _clouds(sign)
    across = marks.axis("", 0, COLUMNS, ticks=False, pad=0)
    up = marks.axis("", TOP[-1] - 1, 0, ticks=False, pad=0)
    at_x, at_y = MARKER.apply(state, 2.84, -1.82)
    k = int(np.hypot(LEFT + 0.5 - at_x, TOP - 0.5 - at_y).argmin())
    ends = LEFT[k] + np.array([0.05, 0.95])
    edge: marks.LineStyle = {"opacity": 0.35, "reveals": NOTHING}
    content = [
        marks.rectangles(
            LEFT[k], TOP[k], LEFT[k] + 1, TOP[k] - 1, "accent", opacity=0.1, reveals=NOTHING
        ),
        marks.segments(LEFT, TOP, LEFT + 1, TOP, "guide", 1, **edge),
        marks.segments(LEFT, TOP - 1, LEFT + 1, TOP - 1, "guide", 1, **edge),
        marks.segments(LEFT + 1, TOP, LEFT + 1, TOP - 1, "guide", 1, **edge),
        marks.points(x.ravel(), y.ravel(), "fit" if sign > 0 else "residual", size=0.85),
        marks.path(ends, fitlens.fit_linear(x[k], y[k]).predict(ends), "accent", 2),
        marks.labels(LEFT + 0.02, TOP - 0.23, [fixed(r) for r in rs.tolist()], reveals=STATISTICS),
        movable(MARKER, at_x, at_y, "accent", 1.6, 3, names=["Marker"]),
    ]
    description = (
        f"{len(rs)} scatter plots that loosen from a line to a round cloud as r goes from "
        f"{fixed(rs[0])} to {fixed(rs[-1])}. The one with r = {fixed(rs[k])} is marked."
    )
    return Step(
        figures=[marks.figure(description, across, up, content)],
        controls=veiled(SIGN.control(state)),
        sentences=[source_note(f"{CONSTRUCTED}, with r from {fixed(sign)} to {fixed(0)}")],
        givens={"count": str(len(GALLERY))},
    )


def share(state: State) -> Step:
    """The share of the variation that a line explains is r squared."""
    x, y = fitlens.data_with_r(TARGET(state), 60, seed=14)
    ends = (-3.2, 3.2)
    example = Pair(Variable("x", "", x, ends), Variable("y", "", y, ends), CONSTRUCTED)
    pair = chosen(state, example)
    cloud = Cloud(state, CLOUD, pair)
    fit, start = cloud.fit, Cloud({}, CLOUD, pair).fit.r or 0.0
    plot = cloud.figure("their line", [figures.curve(fit, cloud.across)], title="The points")
    readings = {
        "square": f"{start**2:.0%}",
        "size": f"{abs(start):.0%}",
        "rest": f"{1 - start**2:.0%}",
    }

    r = math.nan if fit.r is None else fit.r
    height = 100 * r * r
    rs = np.linspace(-1, 1, 81)
    parabola = marks.figure(
        "The share of variation explained is the square of r, so it rises slowly from zero.",
        marks.axis("r", -1.05, 1.05, pad=0),
        marks.axis("Variation explained (%)", -3, 103, pad=0),
        [
            marks.band(rs, 0, 100 * rs**2, "explained", opacity=0.1, reveals=NOTHING),
            marks.path(rs, 100 * rs**2, "explained", reveals=NOTHING),
            marks.path(
                [r, r, -1.05], [-3, height, height], "accent", 1.5, dashed=True, reveals=STATISTICS
            ),
            marks.points(r, height, "accent", size=1.4, reveals=STATISTICS),
        ],
        title="The square of r",
    )
    explained, left = percent(r * r), percent(1 - r * r)
    outcome = f"With r = {proportion(r)}, the line explains {explained} and leaves {left}."
    if fit.r is None:
        outcome = "Here x or y does not vary, so r is undefined."
    r_squared = stat("r_squared", "Variation explained", r * r, explained, "explained")
    return Step(
        figures=[plot, *veiled(parabola)],
        stats=[*statistics(fit, "r"), *veiled(r_squared)],
        controls=only_if(not pair.is_own, *veiled(TARGET.control(state, fixed(TARGET(state), 2)))),
        sentences=[cloud.note()],
        givens={**cloud.names, **readings, "start": fixed(start, 2)},
        values={"outcome": outcome},
        layout="square",
        data=cloud.table(),
        asks=readings["square"] not in (readings["size"], readings["rest"]),
        about=f"the starting r of {fixed(start, 2)}",
    )


@cache
def _parabola(r: float) -> tuple[Array, Array]:
    """Points exactly on a parabola, which is tilted until their correlation is r."""
    x = np.linspace(0, 10, 15)
    bend = -((x - 5) ** 2)
    y = bend / bend.std() * math.sqrt(1 - r * r) + x / x.std() * r
    return x, 1 + 8 * (y - y.min()) / np.ptp(y)


def curves(state: State) -> Step:
    """Two perfect curves, which r misreads."""
    plots, stats, columns = [], [], dict[str, Array]()
    for points, target, name in zip((ARCH, RISE), CURVES, ("Arch", "Rise"), strict=True):
        x, y = points.apply(state, *_parabola(target))
        fit = fitlens.fit_linear(x, y, degree=2 if FIT_CURVES(state) else 1)
        across, up = still_axis("x", -1, 11, x), still_axis("y", 0, 11, y)
        content = [*veiled(figures.curve(fit, across)), movable(points, x, y)]
        description = f"The {points.id}: points that were placed on a curve."
        plots.append(marks.figure(description, across, up, content, title=f"The {points.id}"))
        stats += [
            score(f"r_{points.id}", f"{name}: r", fitlens.correlate(x, y).r),
            score(f"r2_{points.id}", f"{name}: R²", fit.r2, "fit"),
        ]
        columns |= {f"{name} x": x, f"{name} y": y}
    return Step(
        figures=plots,
        stats=veiled(*stats),
        controls=veiled(FIT_CURVES.control(state)),
        sentences=[source_note(CONSTRUCTED, ARCH(state) or RISE(state))],
        values=by_name(stats),
        layout="square",
        data=fitlens.Table(columns),
        model=polynomial(2 if FIT_CURVES(state) else 1),
        about="r for the perfect arch, before any changes",
    )


@cache
def _survey() -> Pair:
    x, y = fitlens.data_with_r(-0.6, 80, 3)
    minutes, sleep = 120 + 40 * x, 7.5 + 0.8 * y
    return Pair(
        Variable("Screen time", "minutes", minutes), Variable("Sleep", "hours", sleep), CONSTRUCTED
    )


def check(state: State) -> Step:
    """Put the starting data's r into words."""
    cloud = Cloud(state, SURVEY, chosen(state, _survey()))
    start = Cloud({}, SURVEY, cloud.pair).fit
    r, slope = start.r or 0.0, cloud.coefficients(start)[1]
    if not 0.02 < abs(r) < 0.98 or abs(start.coefficients[1] - r) < 0.02:
        raise UnsuitedError(
            "This question tells r from its square, its opposite and the slope. "
            "In your data they are too alike."
        )
    return Step(
        figures=[cloud.figure("their line", [figures.curve(cloud.fit, cloud.across)])],
        stats=[measure("r", "r", cloud.fit.r, 2)],
        sentences=[cloud.note()],
        givens={
            **cloud.names,
            "r": fixed(r, 2),
            "opposite": "+" * (r < 0) + fixed(-r, 2),
            "size": f"{abs(r):.0%}",
        },
        values={"square": f"{r * r:.0%}", "slope": slope},
        data=cloud.table(),
    )
