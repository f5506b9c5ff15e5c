"""Figures, as lists of marks in data coordinates. A mark skips whatever is NaN.

Unless they say otherwise, points, labels, `level` and `upright` reveal nothing, and every other
mark reveals the fit.
"""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .results import FIT, NOTHING, Reveals

Array = NDArray[np.floating[Any]]
Scale = Literal["linear", "log", "date", "time"]
# The id of a field or command, to which the page sends what the user does with a part of the view.
Target = Annotated[str, "Target"]

# A concept keeps its colour everywhere. The series are for groups and for rival models.
Colour = Literal[
    "data", "fit", "residual", "explained", "total", "excluded", "accent", "guide",
    "series1", "series2", "series3", "series4", "series5", "series6",
]  # fmt: skip
SERIES: tuple[Colour, ...] = ("series1", "series2", "series3", "series4", "series5", "series6")


class Axis(TypedDict):
    """`per_day` units make a day, for dates and times. `whole` has the ends before a zoom.

    An axis of groups has the names of its `levels`, which stand at 0, 1, 2 and so on.
    """

    label: str
    min: float
    max: float
    scale: Scale
    ticks: bool
    per_day: NotRequired[float]
    whole: NotRequired[tuple[float, float]]
    levels: NotRequired[Sequence[str]]


class Style(TypedDict, total=False):
    """`legend` is the mark's entry in the key, which may quote a result that the mark does not."""

    legend: str
    opacity: float
    reveals: Reveals
    legend_reveals: Reveals


class LineStyle(Style, total=False):
    dashed: bool


class PointStyle(Style, total=False):
    """Points with an `id` can be selected, and are the same rows wherever they are drawn.

    With `drag`, their moves go to that id, and `editable` ones can be added, deleted and excluded.
    `names` labels them on hover, and `excluded` lists indices to draw hollow. `groups` gives each
    point an index into `styles`, a list of (colour, symbol), or NaN. `lockable` points have
    `drag` only while the user has turned moving on. The x and y of `filterable` ones are columns,
    so a box drawn round them can become a filter. Jittered ones keep their true x and y
    in `values`.
    """

    id: Target
    drag: Literal["x", "y", "xy"]
    editable: bool
    lockable: bool
    filterable: bool
    values: tuple[Array, Array]
    names: Sequence[str]
    excluded: NDArray[Any]
    groups: Array
    styles: Sequence[tuple[Colour, int]]


class _Places(TypedDict):
    colour: Colour
    x: Array
    y: Array


class _Corners(TypedDict):
    colour: Colour
    x0: Array
    y0: Array
    x1: Array
    y1: Array


class Points(_Places, PointStyle):
    kind: Literal["points"]
    size: float
    symbol: int


class Labels(_Places, Style):
    kind: Literal["labels"]
    texts: list[str]


class Path(_Places, LineStyle):
    kind: Literal["path"]
    width: float


class Segments(_Corners, LineStyle):
    kind: Literal["segments"]
    width: float


class Rectangles(_Corners, Style):
    kind: Literal["rectangles"]


class Spans(Style):
    kind: Literal["band", "squares"]
    colour: Colour
    x: Array
    y0: Array
    y1: Array


class Cells(Style):
    kind: Literal["cells"]
    colour: Colour
    values: Array
    columns: int
    extent: list[float]


Mark = Points | Labels | Path | Segments | Rectangles | Spans | Cells


class FigureOptions(TypedDict, total=False):
    """`draw` receives a line drawn freehand, and `zoom` keeps the part in sight.

    A figure `reveals` a result if its very axes do, as those of a residual plot do.
    It has a `grid` and a `key` unless they are false. One that stands over or under another leaves
    room for the y axis that it `lines_up_with` too.
    """

    draw: Target
    zoom: Target
    grid: bool
    key: bool
    lines_up_with: Axis
    reveals: Reveals
    title_reveals: Reveals


class Figure(FigureOptions):
    """The description is what a screen reader says."""

    title: str
    description: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]


def series_style(index: int) -> tuple[Colour, int]:
    """A colour and a symbol that together differ for each of 36 groups."""
    return SERIES[index % 6], (index + index // 6) % 6


def axis(
    label: str, *values: ArrayLike, scale: Scale = "linear", ticks: bool = True, pad: float = 0.06
) -> Axis:
    """An axis with room for all the values. Its ends are round, so small edits leave it still."""
    low, high = math.inf, -math.inf
    for part in values:
        array = np.asarray(part, dtype=float)
        shown = np.isfinite(array) & (array > 0) if scale == "log" else np.isfinite(array)
        low = min(low, float(array.min(where=shown, initial=low)))
        high = max(high, float(array.max(where=shown, initial=high)))
    if low > high:
        low, high = 1.0, 9.0
    if scale == "log":
        low, high = (
            10.0 ** min(end, 308) for end in _padded(math.log10(low), math.log10(high), pad)
        )
    else:
        low, high = _padded(low, high, pad)
    return {"label": label, "min": low, "max": high, "scale": scale, "ticks": ticks}


def _padded(low: float, high: float, pad: float) -> tuple[float, float]:
    low, high = max(low, -1e307), min(high, 1e307)
    if high - low <= max(1e-15 * abs(high), 1e-300):
        half = abs(high) / 2 if abs(high) > 1e-300 else 1
        low, high = low - half, high + half
    if not pad:
        return low, high
    room = pad * (high - low)
    unit = 2.0 ** math.floor(math.log2(room))
    return math.floor((low - room) / unit) * unit, math.ceil((high + room) / unit) * unit


def across(axis: Axis, count: int = 200) -> Array:
    """Values evenly spaced along an axis, at which to draw a curve."""
    space = np.geomspace if axis["scale"] == "log" else np.linspace
    return np.asarray(space(axis["min"], axis["max"], count), dtype=float)


def figure(
    description: str,
    x: Axis,
    y: Axis,
    marks: Sequence[Mark],
    *,
    title: str = "",
    **options: Unpack[FigureOptions],
) -> Figure:
    """Marks on a pair of axes, painted in order."""
    return {"description": description, "title": title, "x": x, "y": y, "marks": marks, **options}


def _arrays(*coordinates: ArrayLike) -> Sequence[Array]:
    arrays = [np.array(value, dtype=float, ndmin=1, copy=None) for value in coordinates]
    return arrays if len({array.shape for array in arrays}) == 1 else np.broadcast_arrays(*arrays)


def _places(colour: Colour, *coordinates: ArrayLike) -> _Places:
    x, y = _arrays(*coordinates)
    return {"colour": colour, "x": x, "y": y}


def _corners(colour: Colour, *coordinates: ArrayLike) -> _Corners:
    x0, y0, x1, y1 = _arrays(*coordinates)
    return {"colour": colour, "x0": x0, "y0": y0, "x1": x1, "y1": y1}


def points(
    x: ArrayLike,
    y: ArrayLike,
    colour: Colour = "data",
    size: float = 1,
    symbol: int = 0,
    **style: Unpack[PointStyle],
) -> Mark:
    """Symbols 0 to 5 are a circle, square, triangle, diamond, inverted triangle and cross."""
    return {"kind": "points", **_places(colour, x, y), "size": size, "symbol": symbol, **style}


def labels(
    x: ArrayLike,
    y: ArrayLike,
    texts: Sequence[str],
    colour: Colour = "data",
    **style: Unpack[Style],
) -> Mark:
    """Each text goes beside its point, wherever it is free. Earlier ones are placed first."""
    return {"kind": "labels", **_places(colour, x, y), "texts": list(texts), **style}


def path(
    x: ArrayLike,
    y: ArrayLike,
    colour: Colour = "fit",
    width: float = 2.5,
    **style: Unpack[LineStyle],
) -> Mark:
    """A line through the points, in order."""
    return {"kind": "path", **_places(colour, x, y), "width": width, "reveals": FIT, **style}


def segments(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    colour: Colour = "residual",
    width: float = 1.5,
    **style: Unpack[LineStyle],
) -> Mark:
    """Separate lines, each from (x0, y0) to (x1, y1)."""
    ends = _corners(colour, x0, y0, x1, y1)
    return {"kind": "segments", **ends, "width": width, "reveals": FIT, **style}


def level(
    x: Axis, y: float, colour: Colour = "guide", width: float = 1.5, **style: Unpack[LineStyle]
) -> Mark:
    """A horizontal line right across a figure."""
    style.setdefault("reveals", NOTHING)
    return segments(x["min"], y, x["max"], y, colour, width, **style)


def upright(
    x: float, y: Axis, colour: Colour = "guide", width: float = 1.5, **style: Unpack[LineStyle]
) -> Mark:
    """A vertical line right across a figure."""
    style.setdefault("reveals", NOTHING)
    return segments(x, y["min"], x, y["max"], colour, width, **style)


def rectangles(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    colour: Colour,
    **style: Unpack[Style],
) -> Mark:
    """Each has the opposite corners (x0, y0) and (x1, y1)."""
    return {"kind": "rectangles", **_corners(colour, x0, y0, x1, y1), "reveals": FIT, **style}


def band(
    x: ArrayLike, y0: ArrayLike, y1: ArrayLike, colour: Colour = "fit", **style: Unpack[Style]
) -> Mark:
    """The area between two curves."""
    x, y0, y1 = _arrays(x, y0, y1)
    return {"kind": "band", "colour": colour, "x": x, "y0": y0, "y1": y1, "reveals": FIT, **style}


def squares(
    x: ArrayLike, y0: ArrayLike, y1: ArrayLike, colour: Colour = "residual", **style: Unpack[Style]
) -> Mark:
    """Shapes that are square on the screen, each with one side from (x, y0) to (x, y1)."""
    x, y0, y1 = _arrays(x, y0, y1)
    return {
        "kind": "squares",
        "colour": colour,
        "x": x,
        "y0": y0,
        "y1": y1,
        "reveals": FIT,
        **style,
    }


def cells(values: Array, x: Axis, y: Axis, colour: Colour, **style: Unpack[Style]) -> Mark:
    """A map that fills the axes: shades from 0 to 1, in rows from the bottom up."""
    return {
        "kind": "cells",
        "colour": colour,
        "values": values.ravel(),
        "columns": values.shape[1],
        "extent": [x["min"], y["min"], x["max"], y["max"]],
        "reveals": FIT,
        **style,
    }
