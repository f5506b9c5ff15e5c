"""The user's own title, axis titles and limits, grid, key and jitter, on screen and on paper."""

from .. import shapes
from ..fields import Text, Toggle
from ..marks import Axis, Figure
from .analysis import Analysis
from .data.columns import PerColumn

TITLE = Text("figure.title", "Title", longest=200)
GRID = Toggle("figure.grid", "Grid", True)
KEY = Toggle("figure.key", "Key", True)
JITTER = Toggle("figure.jitter", "Jitter the points")
# A title or limit follows its column to either axis. Those of the fitted values are kept with Y.
NAMES = PerColumn[dict[str, str]](
    "figure.names",
    shapes.mapping(shapes.one_of(["title", "fitted title"]), shapes.text(200), 2),
    label="Axis title",
)
LIMITS = PerColumn[dict[str, float]](
    "figure.limits",
    shapes.mapping(
        shapes.one_of(["min", "max", "fitted min", "fitted max"]), shapes.number(-1e300, 1e300), 4
    ),
    label="Axis limit",
)


def owner(analysis: Analysis, axis: str) -> tuple[int, str, float]:
    """The column that keeps an axis's settings, the prefix of their keys, and its axis's units."""
    if axis == "y":
        return analysis.y_column, "", 1
    if analysis.plot == "fitted" and analysis.fit:
        return analysis.y_column, "fitted ", 1
    return analysis.x_column, "", analysis.x_factor


def _styled_axis(analysis: Analysis, name: str, axis: Axis) -> Axis:
    state, (column, prefix, factor) = analysis.state, owner(analysis, name)
    limits = LIMITS(state).get(str(column), {})
    low, high = (
        limits[prefix + end] * factor if prefix + end in limits else own
        for end, own in (("min", axis["min"]), ("max", axis["max"]))
    )
    if low < high and (low > 0 or axis["scale"] != "log") and "levels" not in axis:
        axis = axis | {"min": low, "max": high}
    label = NAMES(state).get(str(column), {}).get(f"{prefix}title")
    return axis | {"label": label} if label else axis


def styled_axes(analysis: Analysis, across: Axis, up: Axis) -> tuple[Axis, Axis]:
    """The main plot's axes, with any titles and limits that were typed."""
    return _styled_axis(analysis, "x", across), _styled_axis(analysis, "y", up)


def styled(analysis: Analysis, main: Figure, residuals: Figure) -> list[Figure]:
    """The two plots, as the user wants them."""
    state = analysis.state
    if JITTER(state):
        from .jitter import jittered

        main = jittered(main)
    figures = [main.copy(), residuals.copy()]
    figures[0]["title"] = TITLE(state)
    for figure, other in zip(figures, (residuals, main), strict=True):
        figure.update({"grid": GRID(state), "key": KEY(state), "lines_up_with": other["y"]})
    return figures
