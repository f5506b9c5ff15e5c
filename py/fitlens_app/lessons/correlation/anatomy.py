"""r as a sum of signed rectangles, as a slope in z-scores, and as a number that cannot pass 1."""

import math
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

import fitlens
from fitlens.numerics import deviations, length

from ... import figures, marks, summaries
from ...fields import Choice, Movable, Slider, State
from ...marks import Array, Figure, Mark
from ...results import FIT, NOTHING, STATISTICS
from ...view import Control, proportion, sentence
from ..shared.civics import CIVICS
from ..shared.cloud import FARTHEST, Cloud, Precision, axis_for
from ..shared.drawing import outlined, still_axis
from ..shared.lesson import CONSTRUCTED, Step, has_predicted, source_note, veiled
from ..shared.own_data import Pair, Variable, chosen
from ..shared.points import Converted, movable
from ..shared.readouts import by_name, measure, score, statistics

X = (1, 2.2, 3, 3.8, 6.2, 7, 7.8, 9)
Y = (2.4, 1.2, 6.6, 3.4, 7.2, 3, 8.8, 7.4)
EIGHT_POINTS = Pair(
    Variable("x", "", np.array(X), (0, 10)), Variable("y", "", np.array(Y), (0, 10)), CONSTRUCTED
)
ASKED_ABOUT = 5
MOST_LABELS = 20
FAINT = 0.05

PER_YEAR = {"years": 1, "months": 12}
PER_THOUSAND = {"$1000": 1, "$": 1000}
AGE_UNIT = Choice("age-unit", "Age in", {"years": "Years", "months": "Months"})
PRICE_UNIT = Choice("price-unit", "Price in", {"$1000": "$1000s", "$": "Dollars"})


def _factors(state: State) -> tuple[int, int]:
    return PER_YEAR[AGE_UNIT(state)], PER_THOUSAND[PRICE_UNIT(state)]


def _in_years_and_thousands(state: State, index: int, x: float, y: float) -> tuple[float, float]:
    per_year, per_thousand = _factors(state)
    return x / per_year, y / per_thousand


CORNERS = Movable("corners", FARTHEST)
CARS = Converted("cars", _in_years_and_thousands, FARTHEST)
ON_LINE = Movable("on-line")
SLOPE = Slider("slope", "Slope of the line", 0.2, -1, 1, 0.05, resets=[ON_LINE])
FIELDS = (CORNERS, CARS, AGE_UNIT, PRICE_UNIT, ON_LINE, SLOPE)


def _signed_rectangles(
    x: Array, y: Array, drawn: slice, **style: Unpack[marks.Style]
) -> list[Mark]:
    centre = x.mean(), y.mean()
    adds, x, y = (deviations(x) * deviations(y) >= 0)[drawn], x[drawn], y[drawn]
    some = f" (1 in {drawn.step} drawn)" * (drawn.step > 1)
    kinds: list[tuple[NDArray[np.bool], marks.Colour, marks.Style]] = [
        (adds, "fit", {"legend": "Adds to r", "reveals": NOTHING}),
        (~adds, "residual", {"legend": f"Takes from r{some}", "reveals": NOTHING}),
    ]
    return [
        marks.rectangles(*centre, x[rows], y[rows], colour, **(own | style))
        for rows, colour, own in kinds
    ]


def _asked_about(pair: Pair) -> tuple[int, float, float]:
    """The marked row, and its two deviations. It takes the most from r, or else adds the most."""
    dx, dy = deviations(pair.x.values), deviations(pair.y.values)
    areas = dx * dy
    row = int(areas.argmin() if areas.min() < -0.05 * areas.max() else areas.argmax())
    row = row if pair.is_own else ASKED_ABOUT
    return row, float(dx[row]), float(dy[row])


def rectangles(state: State) -> Step:
    """r is the net area of the points' rectangles, as a share of the most possible."""
    cloud = Cloud(state, CORNERS, chosen(state, EIGHT_POINTS))
    x, y, in_areas = cloud.x, cloud.y, Precision(cloud.in_x.power + cloud.in_y.power)
    dx, dy = deviations(x), deviations(y)
    areas, r = dx * dy, fitlens.correlate(x, y).r
    row, right, above = _asked_about(cloud.pair)
    drawn = outlined(len(x), including=row)
    if not has_predicted(state, "rectangles"):
        corners = x.mean(), y.mean(), x[drawn], y[drawn]
        content = [
            marks.rectangles(*corners, "guide", opacity=FAINT, reveals=NOTHING),
            marks.labels(x[row], y[row], ["This point"], "accent"),
        ]
    elif len(x) > MOST_LABELS:
        content = _signed_rectangles(x, y, drawn, opacity=FAINT)
    else:
        signs = ["+" * (area > 0) + in_areas.text(area, 1) for area in areas.tolist()]
        content = [*_signed_rectangles(x, y, drawn), marks.labels(x, y, signs, reveals=STATISTICS)]
    content += [
        marks.points(x[row], y[row], "accent", 2.2, opacity=0.4),
        marks.level(cloud.across, y.mean(), dashed=True, legend="The means"),
        marks.upright(x.mean(), cloud.up, dashed=True),
    ]
    added, taken, most = areas[areas > 0].sum(), -areas[areas < 0].sum(), length(dx) * length(dy)
    stats = [
        in_areas.measure("added", "Area added", added, 1, "fit"),
        in_areas.measure("taken", "Area taken away", taken, 1, "residual"),
        in_areas.measure("most", "Most possible", most, 1),
        score("r", "r", r),
    ]
    net = in_areas.text(added - taken, 1)
    outcome = f"Here that is {net} out of {stats[2]['text']}, so r = {proportion(r)}."
    if r is None:
        outcome = "Here x or y does not vary. No area is possible, so r is undefined."
    return Step(
        figures=[cloud.figure("a rectangle from each to the means", content)],
        stats=veiled(*stats),
        sentences=[cloud.note()],
        givens={
            **cloud.names,
            "side": "right" if right > 0 else "left",
            "height": "above" if above > 0 else "below",
        },
        values={**by_name(stats), "net": net, "outcome": outcome},
        data=cloud.table(),
        asks=abs(right * above) > 1e-6 * cloud.pair.x.sd * cloud.pair.y.sd,
        facts={"adds": right * above > 0, "takes": right * above < 0},
        about="where the marked point began",
    )


def _z_scores(values: Array) -> Array:
    centred = deviations(values)
    return centred * (math.sqrt(len(values) - 1) / (length(centred) or math.nan))


def _z_figure(description: str, zx: Array, zy: Array, id: str, *under: Mark) -> Figure:
    across, up = still_axis("z-score of x", -3, 3, zx), still_axis("z-score of y", -3, 3, zy)
    content = [*under, marks.points(zx, zy, id=id)]
    return marks.figure(description, across, up, content, title="In z-scores")


def _rescaled(variable: Variable, factor: int, unit: str) -> Variable:
    """In another unit: the one named for the example, or else a fraction of its own."""
    if variable.ends:
        return Variable(variable.name, unit, factor * variable.values, (0, 18 * factor))
    if factor == 1:
        return variable
    return Variable(f"{variable.name} × {factor}", "", factor * variable.values)


def _unit_controls(state: State, cloud: Cloud) -> list[Control]:
    if not cloud.pair.is_own:
        return [AGE_UNIT.control(state), PRICE_UNIT.control(state)]
    return [
        field.menu(state, {unit: f"× {by}" for unit, by in factors.items()}, False)
        | {"label": f"Multiply {axis}"}
        for field, factors, axis in [(AGE_UNIT, PER_YEAR, "x"), (PRICE_UNIT, PER_THOUSAND, "y")]
    ]


def units(state: State) -> Step:
    """The slope has units and r has none. In z-scores they are the same."""
    given = Cloud(state, CARS, chosen(state, CIVICS))
    pair, (per_x, per_y) = given.pair, _factors(state)
    x, y = given.x * per_x, given.y * per_y
    x_is = _rescaled(pair.x, per_x, AGE_UNIT(state))
    y_is = _rescaled(pair.y, per_y, PRICE_UNIT(state))
    fit, across, up = fitlens.fit_linear(x, y), axis_for(x_is, x), axis_for(y_is, y)
    content = [figures.curve(fit, across), movable(CARS, x, y)]
    description = f"{y_is.name} against {x_is.name}."
    plot = marks.figure(description, across, up, content, title="In their own units")

    z_slope = float(fit.standardised_coefficients[1])
    ends = np.array([-4.0, 4.0])
    in_z = _z_figure(
        "The same points in z-scores. One step across, the line changes by r.",
        _z_scores(x),
        _z_scores(y),
        CARS.id,
        marks.path(ends, z_slope * ends),
        marks.path(
            [0, 1, 1], [0, 0, z_slope], "accent", legend="1 across, r up", reveals=FIT + STATISTICS
        ),
    )
    # Set decimals would not suit every choice of units.
    stats = summaries.statistics(fit, "slope", "r")
    has_slope = abs(fit.r or 0) > 5e-4
    if fit.r is not None and not has_slope:
        stats[0]["text"] = given.in_slope.text(stats[0]["value"], 3)
    outcome = "Here x or y does not vary, so it has no z-scores and r is undefined."
    if fit.r is not None:
        outcome = (
            f"With {given.names['x']} one standard deviation higher, {given.names['y']} averages "
            f"{proportion(abs(fit.r))} standard deviations {'lower' if fit.r < 0 else 'higher'}."
        )
    return Step(
        figures=[plot, *veiled(in_z)],
        stats=[*stats, *veiled(score("z_slope", "Slope in z-scores", z_slope))],
        controls=veiled(*_unit_controls(state, given)),
        sentences=[given.note()],
        givens=given.names,
        values={**by_name(stats), "outcome": outcome},
        layout="square",
        data=fitlens.Table(
            {x_is.name: x, y_is.name: y}, units={x_is.name: x_is.unit, y_is.name: y_is.unit}
        ),
        asks=has_slope,
        about="a change of units alone",
    )


def limits(state: State) -> Step:
    """r falls short of ±1 in step with the gaps from the diagonal."""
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
        about="points exactly on a rising line",
    )


def picture() -> Figure:
    x, y = np.array(X), np.array(Y)
    content = [*_signed_rectangles(x, y, outlined(len(x)), legend=""), marks.points(x, y)]
    return figures.picture(marks.axis("", x), marks.axis("", y), content)
