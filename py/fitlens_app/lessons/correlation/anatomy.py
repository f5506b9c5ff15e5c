"""r as a sum of signed rectangles, as a slope in z-scores, and as a number that cannot pass 1."""

import math

import numpy as np

import fitlens
from fitlens.numerics import deviations, length

from ... import figures, marks, summaries
from ...fields import Choice, Movable, Slider, State
from ...marks import Array, Figure, Mark
from ...results import FIT, NOTHING, STATISTICS
from ...view import fixed, proportion, sentence
from ..shared.civics import Cars
from ..shared.drawing import still_axis
from ..shared.lesson import CONSTRUCTED, Step, has_predicted, source_note, veiled
from ..shared.points import Converted, movable
from ..shared.readouts import by_name, measure, score, statistics

X = (1, 2.2, 3, 3.8, 6.2, 7, 7.8, 9)
Y = (2.4, 1.2, 6.6, 3.4, 7.2, 3, 8.8, 7.4)
ASKED_ABOUT = 5

PER_YEAR = {"years": 1, "months": 12}
PER_THOUSAND = {"$1000": 1, "$": 1000}
AGE_UNIT = Choice("age-unit", "Age in", {"years": "Years", "months": "Months"})
PRICE_UNIT = Choice("price-unit", "Price in", {"$1000": "$1000s", "$": "Dollars"})


def _factors(state: State) -> tuple[int, int]:
    return PER_YEAR[AGE_UNIT(state)], PER_THOUSAND[PRICE_UNIT(state)]


def _in_years_and_thousands(state: State, index: int, x: float, y: float) -> tuple[float, float]:
    per_year, per_thousand = _factors(state)
    return x / per_year, y / per_thousand


CORNERS = Movable("corners")
CARS = Converted("cars", _in_years_and_thousands)
ON_LINE = Movable("on-line")
SLOPE = Slider("slope", "Slope of the line", 0.2, -1, 1, 0.05, resets=[ON_LINE])
FIELDS = (CORNERS, CARS, AGE_UNIT, PRICE_UNIT, ON_LINE, SLOPE)


def _signed_rectangles(x: Array, y: Array, key: bool = True) -> list[Mark]:
    adds = deviations(x) * deviations(y) >= 0
    return [
        marks.rectangles(
            x.mean(), y.mean(), x[adds], y[adds], "fit", legend="Adds to r" * key, reveals=NOTHING
        ),
        marks.rectangles(
            x.mean(),
            y.mean(),
            x[~adds],
            y[~adds],
            "residual",
            legend="Takes from r" * key,
            reveals=NOTHING,
        ),
    ]


def rectangles(state: State) -> Step:
    shown = has_predicted(state, "rectangles")
    x, y = CORNERS.apply(state, X, Y)
    dx, dy = deviations(x), deviations(y)
    areas, r = dx * dy, fitlens.correlate(x, y).r
    across, up = still_axis("x", 0, 10, x), still_axis("y", 0, 10, y)
    signs = [("+" if area >= 0.05 else "") + fixed(area, 1) for area in areas.tolist()]
    plain = [
        marks.rectangles(x.mean(), y.mean(), x, y, "guide", opacity=0.08, reveals=NOTHING),
        marks.labels(x[ASKED_ABOUT], y[ASKED_ABOUT], ["This point"], "accent"),
    ]
    content = [
        *(
            [*_signed_rectangles(x, y), marks.labels(x, y, signs, reveals=STATISTICS)]
            if shown
            else plain
        ),
        marks.level(across, y.mean(), dashed=True, legend="The means"),
        marks.upright(x.mean(), up, dashed=True),
        movable(CORNERS, x, y, size=1.25),
    ]
    added, taken, most = areas[areas > 0].sum(), -areas[areas < 0].sum(), length(dx) * length(dy)
    stats = [
        measure("added", "Area added", added, 1, "fit"),
        measure("taken", "Area taken away", taken, 1, "residual"),
        measure("most", "Most possible", most, 1),
        score("r", "r", r),
    ]
    outcome = (
        "Here x or y does not vary. No area is possible, so r is undefined."
        if r is None
        else f"Here that is {fixed(added - taken, 1)} out of {fixed(most, 1)}, "
        f"so r = {proportion(r)}."
    )
    description = "Each point is one corner of a rectangle. The opposite corner is at the means."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=veiled(*stats),
        sentences=[source_note(CONSTRUCTED, CORNERS(state))],
        values={**by_name(stats), "net": fixed(added - taken, 1), "outcome": outcome},
        data=fitlens.Table({"x": x, "y": y}),
    )


def _z_scores(values: Array) -> Array:
    centred = deviations(values)
    return centred * (math.sqrt(len(values) - 1) / (length(centred) or math.nan))


def _z_figure(description: str, zx: Array, zy: Array, id: str, *under: Mark) -> Figure:
    across, up = still_axis("z-score of x", -3, 3, zx), still_axis("z-score of y", -3, 3, zy)
    content = [*under, marks.points(zx, zy, id=id)]
    return marks.figure(description, across, up, content, title="In z-scores")


def units(state: State) -> Step:
    cars = Cars(state, CARS)
    per_year, per_thousand = _factors(state)
    age, price = cars.age * per_year, cars.price * per_thousand
    fit = fitlens.fit_linear(age, price)
    across = still_axis(f"Age ({AGE_UNIT(state)})", 0, 18 * per_year, age)
    up = still_axis(f"Price ({PRICE_UNIT(state)})", 0, 18 * per_thousand, price)
    content = [figures.curve(fit, across), movable(CARS, age, price)]
    plot = marks.figure("Price against age.", across, up, content, title="In their own units")

    z_slope = float(fit.standardised_coefficients[1])
    ends = np.array([-4.0, 4.0])
    in_z = _z_figure(
        "The same cars in z-scores. One step across, the line changes by r.",
        _z_scores(age),
        _z_scores(price),
        CARS.id,
        marks.path(ends, z_slope * ends),
        marks.path(
            [0, 1, 1], [0, 0, z_slope], "accent", legend="1 across, r up", reveals=FIT + STATISTICS
        ),
    )
    stats = [
        # Set decimals would not suit every choice of units.
        *summaries.statistics(fit, "slope", "r"),
        score("z_slope", "Slope in z-scores", z_slope),
    ]
    outcome = (
        "Here age or price does not vary, so it has no z-scores and r is undefined."
        if fit.r is None
        else f"A car one standard deviation older is priced {proportion(abs(fit.r))} standard "
        f"deviations {'lower' if fit.r < 0 else 'higher'}, on average."
    )
    return Step(
        figures=[plot, *veiled(in_z)],
        stats=[*stats[:2], *veiled(stats[2])],
        controls=veiled(AGE_UNIT.control(state), PRICE_UNIT.control(state)),
        sentences=[cars.note()],
        values={**by_name(stats), "outcome": outcome},
        layout="square",
        data=fitlens.Table(
            {"Age": age, "Price": price},
            units={"Age": AGE_UNIT(state), "Price": PRICE_UNIT(state)},
        ),
    )


def limits(state: State) -> Step:
    x = np.arange(1.0, 10.0)
    x, y = ON_LINE.apply(state, x, 5 + SLOPE(state) * (x - 5))
    fit = fitlens.fit_linear(x, y)
    across, up = still_axis("x", 0, 10, x), still_axis("y", 0, 10, y)
    content = [figures.curve(fit, across), movable(ON_LINE, x, y, size=1.25)]
    plot = marks.figure("Points and their line.", across, up, content, title="In their own units")

    zx, zy = _z_scores(x), _z_scores(y)
    sign = math.copysign(1, fit.r or 0)
    in_z = _z_figure(
        "The same points in z-scores, each with its gap from the diagonal.",
        zx,
        zy,
        ON_LINE.id,
        marks.path(
            [-4, 4],
            [-4 * sign, 4 * sign],
            "guide",
            1.5,
            dashed=True,
            legend="Diagonal",
            reveals=NOTHING,
        ),
        marks.segments(zx, zy, zx, sign * zx, width=2.5, legend="Gaps", reveals=NOTHING),
    )
    gaps = float(np.square(zy - sign * zx).sum())
    stats = [score("r", "r", fit.r), measure("gaps", "Squared gaps", gaps, colour="residual")]
    if fit.r is None:
        outcome = "Here x or y does not vary, so there are no z-scores and r is undefined."
    elif gaps < 1e-12:
        outcome = f"Here there are no gaps, so r = {proportion(fit.r)}."
    else:
        outcome = f"Here the gaps hold r back to {proportion(fit.r)}."
    slope, note = statistics(fit, "slope"), source_note(CONSTRUCTED, ON_LINE(state))
    return Step(
        figures=[plot, *veiled(in_z)],
        stats=[*slope, *veiled(*stats)],
        controls=veiled(SLOPE.control(state)),
        sentences=[note if fit.r is not None else sentence(outcome, "note", NOTHING)],
        values={"outcome": outcome},
        layout="square",
        data=fitlens.Table({"x": x, "y": y}),
    )


def picture() -> Figure:
    x, y = np.array(X), np.array(Y)
    content = [*_signed_rectangles(x, y, key=False), marks.points(x, y)]
    return figures.picture(marks.axis("", x), marks.axis("", y), content)
