"""Marks and figures that the lessons and the workbench share."""

from collections.abc import Sequence
from typing import Unpack

import numpy as np

from fitlens import Fit, LinearFit
from fitlens.formatting import shortened

from . import marks
from .marks import Array, Axis, Colour, Figure, LineStyle, Mark, PointStyle
from .results import FIT, NOTHING

# With more rows than this, a stem for each residual hides the points.
MOST_STEMS = 150


def curve(
    fit: Fit, x: Axis, colour: Colour = "fit", width: float = 2.5, **style: Unpack[LineStyle]
) -> Mark:
    """A fit's predictions, right across an axis. A straight line is drawn for linear axes."""
    along = marks.across(x, 2 if fit.is_straight_line else 160)
    return marks.path(along, fit.predict(along), colour, width, **style)


def residual_figure(
    x: Array, residuals: Array, x_axis: Axis, size: float = 1, **point_style: Unpack[PointStyle]
) -> Figure:
    """Residuals against x, on an axis that is even about zero."""
    reach = np.fmax.reduce(np.abs(residuals), initial=0.0)
    stems = [marks.segments(x, 0, x, residuals, opacity=0.45)] if len(x) <= MOST_STEMS else []
    return marks.figure(
        f"Residuals against {x_axis['label']}. A sound fit leaves no pattern here.",
        x_axis,
        marks.axis("Residual", -reach, reach, pad=0.1),
        [
            *stems,
            marks.points(x, residuals, "residual", size, **point_style),
            marks.level(x_axis, 0, "fit"),
        ],
        reveals=FIT,
    )


def added_variable_figure(
    fit: LinearFit,
    term: str,
    given: str = " | others",
    reach: tuple[float, float] = (0, 0),
    size: float = 1,
    **point_style: Unpack[PointStyle],
) -> Figure:
    """The response against one term, each less what the other terms explain.

    `given` ends each axis's name, and the axes go at least as far as `reach` from zero.
    """
    x, y = fit.added_variable(term)
    across = marks.axis(shortened(term, 14) + given, x, -reach[0], reach[0])
    up = marks.axis(shortened(fit.y_name, 14) + given, y, -reach[1], reach[1])
    ends = marks.across(across, 2)
    line = marks.path(ends, ends * fit.coefficients[fit.terms.index(term)], width=2)
    content = [marks.points(x, y, size=size, **point_style), line]
    description = f"Added-variable plot of {term}. The slope of its line is the coefficient."
    title = f"What {shortened(term, 18)} adds"
    return marks.figure(description, across, up, content, title=title, reveals=FIT)


def histogram(
    values: Array, edges: Array, marked: tuple[float, float], legend: str, *, scaled: bool = False
) -> tuple[list[Mark], float]:
    """Bars, and the height of the tallest, which is 1 if they are `scaled`.

    Values between the `marked` ones are in one colour, and the rest in another, with the legend.
    """
    bins, left, right = np.searchsorted(edges[1:-1], values, "right"), edges[:-1], edges[1:]
    within = (marked[0] < values) & (values < marked[1])
    counts = np.array([np.bincount(part, minlength=len(left)) for part in (bins[within], bins)])
    inner, total = counts / (counts.max() if scaled else 1)
    inner_top, outer_top = np.where(inner, inner, np.nan), np.where(total > inner, total, np.nan)
    bars = [
        marks.rectangles(left, 0, right, inner_top, "fit", opacity=0.3, reveals=NOTHING),
        marks.rectangles(
            left, inner, right, outer_top, "residual", opacity=0.45, legend=legend, reveals=NOTHING
        ),
    ]
    return bars, total.max()


def picture(x: Axis, y: Axis, content: Sequence[Mark]) -> Figure:
    """A small figure with bare axes, for a lesson's card."""
    x, y = (axis | {"label": "", "ticks": False} for axis in (x, y))
    return marks.figure("", x, y, content)
