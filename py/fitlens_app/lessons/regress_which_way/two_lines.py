"""Ijomah's Model 1: y on x and x on y share r and R², and nothing else."""

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Choice, Movable, Slider, State, Toggle
from ...marks import Figure
from ...results import FIT
from ...view import Stat, Table, fixed, proportion
from ..shared import ijomah
from ..shared.drawing import misses, observed_figure, still_axis
from ..shared.handles import Handle
from ..shared.lesson import CONSTRUCTED, Step, source_note, veiled
from ..shared.points import Converted, movable
from ..shared.readouts import by_name, coefficient, measure, score, stat_table, statistics

DIRECTION = Choice("direction", "Predict", {"y": "y from x", "x": "x from y", "both": "Both"})
STRETCH = Slider("stretch", "Multiply y by", 1, 0.5, 2, 0.1)
SHIFT = Slider("shift", "Then add", 0, 0, 8)
MIRROR = Toggle("mirror", "Mirror x")
MIRROR_AT = sum(ijomah.RANGES["x"])

POINTS = Movable("points")
RESCALED = Converted("rescaled", lambda state, _, x, y: (x, (y - SHIFT(state)) / STRETCH(state)))
MIRRORED = Converted("mirrored", lambda state, _, x, y: (MIRROR_AT - x if MIRROR(state) else x, y))
HEIGHT = Slider("height", "Height", 185, 150, 190)
HANDLE = Handle(HEIGHT)
FIELDS = (DIRECTION, STRETCH, SHIFT, MIRROR, POINTS, RESCALED, MIRRORED, HEIGHT, HANDLE)


def _comparison(forward: fitlens.Fit, backward: fitlens.Fit) -> Table:
    def row(name: str, key: str, fit: fitlens.Fit) -> list[str | Stat]:
        cells = [
            score("r", "r", fit.r),
            score("r2", "R²", fit.r2),
            coefficient("slope", "Slope", fit.coefficients[1]),
            measure("s", "RMSE", fit.s),
            measure("cv", "CV", fit.cv, 1),
        ]
        return [name, *(cell | {"name": cell["name"] + key} for cell in cells)]

    rows = [row("y from x", "", forward), row("x from y", "_back", backward)]
    return stat_table("The two regressions", ["", "r", "R²", "Slope", "RMSE", "CV (%)"], rows)


def two_lines(state: State) -> Step:
    """y from x and x from y are different lines."""
    direction = DIRECTION(state)
    model = ijomah.both_ways(state, POINTS)
    _, x, y, forward, backward = model
    y_line, x_line = model.lines()
    content = {
        "y": [marks.segments(x, y, x, forward.fitted, "fit", opacity=0.5), y_line],
        "x": [
            marks.segments(x, y, backward.fitted, y, "accent", opacity=0.5),
            model.lines(faint=True)[0],
            x_line,
        ],
        "both": [
            y_line,
            x_line,
            marks.points(x.mean(), y.mean(), "total", 1.5, 5, legend="The means"),
        ],
    }[direction]
    if forward.r is None:
        outcome = "Here x or y does not vary, so r is undefined."
    elif abs(forward.r) > 1 - 1e-12:
        outcome = "Here the points lie on one line, so the two agree."
    else:
        outcome = f"Here the lines differ, yet R² is {proportion(forward.r2)} for both."
    back = [score("r2_back", "R², x from y", backward.r2, "accent")]
    return Step(
        figures=[model.figure("The same points, with a line for each direction.", *content)],
        stats=[
            score("r", "r", forward.r),
            score("r2", "R², y from x", forward.r2, "fit"),
            *veiled(*back),
        ],
        controls=veiled(DIRECTION.control(state)),
        sentences=[ijomah.note(POINTS(state))],
        values={
            "outcome": outcome,
            "slope": fixed(forward.coefficients[1]),
            "slope_back": fixed(backward.coefficients[1]),
        },
        data=model.table(),
        model={"x": "1", "y": "0"} if direction == "x" else None,
    )


def errors(state: State) -> Step:
    """RMSE has units, and CV depends on where zero is."""
    x, original = RESCALED.apply(state, ijomah.columns()["x"], ijomah.columns()["y"])
    y = STRETCH(state) * original + SHIFT(state)
    forward, backward = fitlens.fit_linear(x, y), fitlens.fit_linear(y, x)
    across, up = ijomah.axis("x", x), still_axis("y", -4, 36, y)
    content = [
        misses(x, y, forward.fitted),
        figures.curve(forward, across),
        movable(RESCALED, x, y, size=0.8),
    ]
    comparison = _comparison(forward, backward)
    cells = [cell for row in comparison["rows"] for cell in row[1:]]
    return Step(
        figures=[marks.figure("y against x, with its line and residuals.", across, up, content)],
        controls=veiled(STRETCH.control(state, fixed(STRETCH(state), 1)), SHIFT.control(state)),
        tables=[comparison],
        sentences=[ijomah.note(RESCALED(state) or STRETCH(state) != 1 or SHIFT(state))],
        values=by_name(cells),
        data=fitlens.Table({"x": x, "y": y}),
    )


def sign(state: State) -> Step:
    """R is r without its sign."""
    x, y = MIRRORED.apply(state, ijomah.columns()["x"], ijomah.columns()["y"])
    x = MIRROR_AT - x if MIRROR(state) else x
    fit = fitlens.fit_linear(x, y)
    across, up = ijomah.axis("x", x), ijomah.axis("y", y)
    content = [figures.curve(fit, across), movable(MIRRORED, x, y)]
    plot = marks.figure("y against x.", across, up, content, title="r: y with x")
    observed = observed_figure(fit, y, up, "R: y with ŷ", id=MIRRORED.id)
    multiple = score("multiple_r", "R", fit.multiple_r, "explained")
    stats = [score("r", "r", fit.r, "fit"), *veiled(multiple)]
    return Step(
        figures=[plot, *veiled(observed)],
        stats=[*stats, *statistics(fit, "r2")],
        controls=veiled(MIRROR.control(state)),
        sentences=[ijomah.note(MIRRORED(state) or MIRROR(state))],
        values=by_name([stats[0], multiple]),
        layout="square",
        data=fitlens.Table({"x": x, "y": y}),
    )


def check(state: State) -> Step:
    """From a height to its predicted weight, and back to another height."""
    x, y = fitlens.data_with_r(0.6, 80, 8)
    height, weight = 170 + 9 * x, 70 + 12 * y
    forward, backward = fitlens.fit_linear(height, weight), fitlens.fit_linear(weight, height)
    across, up = marks.axis("Height (cm)", height), marks.axis("Weight (kg)", weight)
    ends = marks.across(up, 2)
    other = marks.path(
        backward.predict(ends), ends, "accent", dashed=True, legend="Height from weight"
    )
    start = HEIGHT(state)
    there = forward.predict([start])
    back = backward.predict(there)
    way_back = [
        marks.segments(back, there, back, up["min"], "accent", 1, dashed=True),
        marks.points(back, there, "accent", 1.5, reveals=FIT),
    ]
    content = [
        figures.curve(forward, across, legend="Weight from height"),
        marks.points(height, weight, opacity=0.65),
        *veiled(other, *way_back),
        *HANDLE.reading(start, forward, across, up),
    ]
    slope = float(forward.coefficients[1])
    return Step(
        figures=[marks.figure("Weight rises with height.", across, up, content)],
        stats=[
            coefficient("slope", "Slope", slope, 2),
            measure("r2", "R²", forward.r2, 2),
            measure("prediction", "Predicted weight", there[0], 1, "fit"),
            *veiled(measure("prediction_back", "Height from that", back[0], 1, "accent")),
        ],
        controls=[HEIGHT.control(state, f"{start:g} cm")],
        sentences=[source_note(CONSTRUCTED)],
        givens={
            "slope": fixed(slope, 2),
            "inverse": fixed(1 / slope, 2),
            "r2": fixed(forward.r2, 2),
            "s": fixed(forward.s, 1),
        },
        values={"slope_back": fixed(backward.coefficients[1], 2), "s_back": fixed(backward.s, 1)},
        data=fitlens.Table(
            {"Height": height, "Weight": weight}, units={"Height": "cm", "Weight": "kg"}
        ),
        about="the two fits, and not any one height",
    )


def picture() -> Figure:
    r = -0.55
    x, y = np.round(fitlens.data_with_r(r, 30, 4), 2)
    ends = np.array([-2.8, 2.8])
    content = [
        marks.points(x, y, opacity=0.6),
        marks.path(ends, r * ends),
        marks.path(r * ends, ends, "accent", dashed=True),
    ]
    return figures.picture(marks.axis("", ends, pad=0), marks.axis("", ends, pad=0), content)
