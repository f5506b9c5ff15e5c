"""Axes, lines, maps and bars for the lessons' figures."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from fitlens import Fit

from ... import marks
from ...marks import Array, Axis, Colour, Figure, LineStyle, Mark, PointStyle
from ...results import FIT, NOTHING, STATISTICS, Reveals

MOST_OUTLINES = 60


def still_axis(label: str, low: float, high: float, *values: ArrayLike) -> Axis:
    """An axis from low to high. It grows only if one of the values would be outside it."""
    exact = marks.axis(label, low, high, *values, pad=0)
    if (exact["min"], exact["max"]) == (low, high):
        return exact
    roomy = marks.axis(label, low, high, *values)
    return exact | {
        "min": low if exact["min"] == low else roomy["min"],
        "max": high if exact["max"] == high else roomy["max"],
    }


def misses(x: Array, y: Array, predicted: Array, **style: Unpack[LineStyle]) -> Mark:
    """Each point's residual. Among many points they are fainter."""
    if len(x) > 20:
        style.setdefault("opacity", 0.6)
    return marks.segments(x, y, x, predicted, width=2 if len(x) <= 20 else 1.5, **style)


def outlined(count: int, including: int = 0) -> slice:
    """Which rows get a square or a rectangle. Too many would make one blot."""
    step = math.ceil(count / MOST_OUTLINES)
    return slice(including % step, None, step)


def squares(
    x: Array, y0: ArrayLike, y1: ArrayLike, colour: Colour, **style: Unpack[marks.Style]
) -> Mark:
    """Squares on some heights. If only some are drawn, the key says so."""
    rows = outlined(len(x))
    if len(x) > MOST_OUTLINES:
        style["legend"] = f"{style.get('legend', 'Squares')} (1 in {rows.step} drawn)"
    if len(x) > 20:
        style.setdefault("opacity", 0.08)
    y0, y1 = (np.broadcast_to(y, x.shape)[rows] for y in (y0, y1))
    return marks.squares(x[rows], y0, y1, colour, **style)


def lines(
    x: Axis, intercepts: Array, slopes: Array, colour: Colour, **style: Unpack[LineStyle]
) -> Mark:
    """Many thin lines, right across a figure."""
    left, right = x["min"], x["max"]
    starts, ends = intercepts + slopes * left, intercepts + slopes * right
    return marks.segments(left, starts, right, ends, colour, 1, **style)


def observed_figure(
    fit: Fit, y: Array, up: Axis, title: str, **point_style: Unpack[PointStyle]
) -> Figure:
    """y against ŷ, on equal axes. Their correlation is R."""
    across, ends = up | {"label": f"Fitted {up['label']}"}, marks.across(up, 2)
    content = [marks.path(ends, ends, "explained", 2), marks.points(fit.fitted, y, **point_style)]
    description = f"{up['label']} against its fitted values. A perfect fit lies on the diagonal."
    return marks.figure(description, across, up, content, title=title, reveals=FIT)


def cell_centres(x: Axis, y: Axis, count: int = 48) -> tuple[Array, Array]:
    """A row of x and a column of y, at which to compute the values of `marks.cells`."""
    shares = (np.arange(count) + 0.5) / count
    across, up = (axis["min"] + shares * (axis["max"] - axis["min"]) for axis in (x, y))
    return across[np.newaxis], up[:, np.newaxis]


class Bar(NamedTuple):
    """Lengths laid end to end, under one label, which stays if they are hidden."""

    label: str
    parts: Sequence[tuple[ArrayLike, Colour]]
    reveals: Reveals = NOTHING


def bars(
    description: str, rows: Sequence[Bar], axis: Axis, *extra: Mark, reveals: Reveals = STATISTICS
) -> Figure:
    """Level bars, one to a row. Row k, from the top, lies between y = −k − 1 and y = −k."""
    content = []
    for k, (_, parts, row_reveals) in enumerate(rows):
        start = 0.0
        for lengths, colour in parts:
            ends = np.cumsum(np.append(start, np.nan_to_num(np.array(lengths, dtype=float))))
            top, bottom = -k - 0.55, -k - 0.92
            content.append(
                marks.rectangles(
                    ends[:-1], top, ends[1:], bottom, colour, opacity=0.45, reveals=row_reveals
                )
            )
            start = ends[-1]
    names = marks.labels(axis["min"], -np.arange(len(rows)) - 0.55, [row.label for row in rows])
    margin = " " * axis["ticks"]  # A blank name leaves room for the first tick's text.
    down = marks.axis(margin, -len(rows), 0, ticks=False, pad=0)
    return marks.figure(description, axis, down, [*content, *extra, names], reveals=reveals)
