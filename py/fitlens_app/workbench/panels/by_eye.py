"""A line placed by hand, with the squares of its residuals, to try against least squares."""

from collections.abc import Iterator

import numpy as np

from fitlens import Fit

from ... import marks, shapes, summaries
from ...fields import Command, Move, State, Toggle
from ...marks import Array, Axis, Mark
from ...results import NOTHING, STATISTICS
from ...view import Scene, scene, sentence, stat
from ..analysis import Analysis, varies
from ..calls import fitting
from ..data.columns import PerColumn
from ..models import Polynomial, TypedLine
from ..panel import Panel
from ..plots import Overlay

MOST_SQUARES = 500
YOURS, BEST = "Your line", "Least-squares line"

# For a Y column, the line's heights at its two handles.
HEIGHTS = PerColumn[list[float]](
    "eye.heights", shapes.list_of(shapes.number(-1e150, 1e150), 2, 2), label=YOURS
)
SQUARES = Toggle("eye.squares", "Show the squares", True)
WITH_BEST = Toggle("eye.best", "Show the least-squares line")


def _best(analysis: Analysis) -> Fit | None:
    fit = analysis.attempt(Polynomial()).fit if analysis.plot == "curve" else None
    return fit if fit and fit.is_straight_line and varies(analysis.x[fit.used]) else None


def _handles(analysis: Analysis, best: Fit) -> tuple[Array, Array]:
    """Near each end of the data. At first the line is level, at the mean."""
    x, y = analysis.x[best.used], analysis.y[best.used]
    heights = HEIGHTS(analysis.state).get(str(analysis.y_column), [y.mean()] * 2)
    return x.min() + np.ptp(x) * np.array([0.1, 0.9]), np.array(heights, dtype=float)


def _line(analysis: Analysis, best: Fit) -> TypedLine:
    x, y = _handles(analysis, best)
    slope = float((y[1] - y[0]) / (x[1] - x[0]))
    return TypedLine(float(y[0] - slope * x[0]), slope)


def both_lines(analysis: Analysis) -> tuple[Fit, Fit] | None:
    """The user's line and the least-squares line, if there can be any."""
    best = _best(analysis)
    yours = best and analysis.inputs.attempt(_line(analysis, best)).fit
    return (yours, best) if yours and best else None


def _move(state: State, action: Move) -> State:
    analysis = Analysis(state)
    if (best := _best(analysis)) is None:
        return state
    heights = _handles(analysis, best)[1].tolist()
    heights[action["index"] % 2] = action["y"]
    return HEIGHTS.set(state, {**HEIGHTS(state), str(analysis.y_column): heights})


def _overlays(analysis: Analysis) -> Iterator[Overlay]:
    if (both := both_lines(analysis)) is None:
        return
    state, (yours, best) = analysis.state, both
    handles, x, y = _handles(analysis, best), analysis.x[best.used], analysis.y[best.used]

    def draw(across: Axis, up: Axis) -> list[Mark]:
        along = marks.across(across, 80)
        squares = marks.squares(x, y, yours.fitted[best.used], opacity=0.1, reveals=NOTHING)
        return [
            *[squares] * (SQUARES(state) and len(x) <= MOST_SQUARES),
            *[marks.path(along, best.predict(along), legend=BEST)] * WITH_BEST(state),
            marks.path(along, yours.predict(along), "accent", legend=YOURS, reveals=NOTHING),
            marks.points(*handles, "accent", 1.8, 3, id="eye", drag="y"),
        ]

    yield Overlay(
        *handles, draw, {YOURS: lambda: yours} | ({BEST: lambda: best} if WITH_BEST(state) else {})
    )


def _scene(analysis: Analysis) -> Scene:
    if (both := both_lines(analysis)) is None:
        needs = "A line by eye needs one predictor, of numbers that vary."
        return scene(sentences=[sentence(needs, "note", NOTHING)])
    state, (yours, best) = analysis.state, both
    intercept, slope = yours.coefficients.tolist()
    name = "Weighted sum of squares" if analysis.weighting else "Sum of squares"
    stats = [
        stat("eye_intercept", "Your intercept", intercept, colour="accent", reveals=NOTHING),
        stat("eye_slope", "Your slope", slope, colour="accent", reveals=NOTHING),
        stat("eye_sse", name, yours.sse, colour="residual", reveals=NOTHING),
    ]
    if WITH_BEST(state):
        least = summaries.statistics(best, "sse")[0]
        stats.append(least | {"label": "Least possible", "colour": "fit", "reveals": STATISTICS})
    notes = ["Drag the two diamonds to make the sum of squares as small as you can."]
    notes += [f"Squares are drawn for up to {MOST_SQUARES} rows."] * (best.n > MOST_SQUARES)
    return scene(
        controls=[SQUARES.control(state), WITH_BEST.control(state)],
        stats=stats,
        sentences=[sentence(note, "note", NOTHING) for note in notes],
    )


def _code(analysis: Analysis) -> Iterator[str]:
    if both := both_lines(analysis):
        yield fitting(analysis, "yours", model=_line(analysis, both[1]))
        yield "print(yours.coefficients, yours.sse)"
        if WITH_BEST(analysis.state):
            yield fitting(analysis, "best", model=Polynomial())
            yield "print(best.sse)"


PANEL = Panel(_scene, [HEIGHTS, SQUARES, WITH_BEST, Command("eye", _move)], _overlays, _code)
