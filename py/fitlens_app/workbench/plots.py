"""The main plot and the residual plot under it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from fitlens import Fit

from .. import figures, marks
from ..marks import Array, Axis, Figure, Mark
from ..results import FIT, NOTHING
from . import styling
from .analysis import Analysis, remembered
from .data.points import freedom
from .data.sheet import Sheet
from .inputs import own_scale
from .rows import drawn_fitted, drawn_residuals, group_key, labels, row_style, unusable_points
from .settings import CONFIDENCE, LOG_X, LOG_Y, PREDICTION, ZOOM
from .traces import ALL_ROWS, band_ends, error_bars, fit_marks, mean_marks, stated_deviations
from .traces import curve as curve
from .traces import with_gaps as with_gaps
from .variables import variable


class Overlay(NamedTuple):
    """What an open panel adds to the main plot, and the values for which the axes make room.

    If it draws `fits` of its own, by their names in the key, they replace the chosen model's.
    They are made when they are wanted, since many large fits would fill the memory.
    """

    x: Array
    y: Array
    draw: Callable[[Axis, Axis], list[Mark]]
    fits: Mapping[str, Callable[[], Fit | None]] = {}


Overlays = Callable[[Analysis], list[Overlay]]


def column_axis(sheet: Sheet, column: int, *values: Array, log: bool = False) -> Axis:
    """An axis with a column's name, unit and kind, and room for some values."""
    kind = sheet.kind(column)
    scale: marks.Scale = kind if kind == "date" or kind == "time" else "log" if log else "linear"
    return marks.axis(sheet.label(column), *values, scale=scale)


def drawn_fits(analysis: Analysis, overlays: Overlays) -> Iterator[tuple[str, Fit]]:
    """Each fit that the main plot shows, with its name in the key unless it is alone."""
    rivals = [named for overlay in overlays(analysis) for named in overlay.fits.items()]
    yield from ((name, fit) for name, make in rivals if (fit := make()))
    if analysis.fit and not rivals:
        groups = analysis.group_fits if analysis.plot == "curve" else []
        own = [(group.name, fit) for group, fit, _ in groups if fit]
        yield from [(ALL_ROWS if own else "", analysis.fit), *own]


# The figures


def _zoomed(axis: Axis, ends: list[float]) -> Axis:
    if not ends[0] < ends[1] or (axis["scale"] == "log" and ends[0] <= 0):
        return axis
    return axis | {"min": ends[0], "max": ends[1], "whole": (axis["min"], axis["max"])}


@remembered
def _whole_axes(analysis: Analysis, overlays: Overlays) -> tuple[Axis, Axis]:
    state, sheet, added = analysis.state, analysis.sheet, overlays(analysis)
    heights = [analysis.y, *(overlay.y for overlay in added)]
    if (dy := stated_deviations(analysis)) is not None:
        heights += [analysis.y - dy, analysis.y + dy]
    if analysis.fit and (CONFIDENCE(state) or PREDICTION(state)):
        heights += band_ends(analysis, own_scale(analysis.fit))
    up = column_axis(sheet, analysis.y_column, *heights, log=LOG_Y(state))
    if _is_against_fitted(analysis):
        return marks.axis(f"Fitted {up['label']}", abscissae(analysis), scale=up["scale"]), up
    if analysis.x_is_grouping:
        names = [sheet.text(analysis.x_column, one) for one in analysis.levels(analysis.x_column)]
        across = marks.axis(analysis.x_name, -0.6, len(names) - 0.4, pad=0)
        return across | {"levels": names}, up
    places = [analysis.x, *(overlay.x for overlay in added)]
    across = column_axis(sheet, analysis.x_column, *places, log=LOG_X(state))
    return across | {"per_day": analysis.x_factor}, up


def _axes(analysis: Analysis, overlays: Overlays) -> tuple[Axis, Axis]:
    across, up = styling.styled_axes(analysis, *_whole_axes(analysis, overlays))
    window = ZOOM.window(analysis.state)
    if window and analysis.is_multiple:  # Another predictor can turn x into the fitted values.
        window = (
            window if window["x"][0] < across["max"] and across["min"] < window["x"][1] else None
        )
    return (_zoomed(across, window["x"]), _zoomed(up, window["y"])) if window else (across, up)


def _is_against_fitted(analysis: Analysis) -> bool:
    return analysis.plot == "fitted" and analysis.fit is not None


def abscissae(analysis: Analysis) -> Array:
    """Where each row lies across the plots: at X, spread out within its group, or at its ŷ."""
    if _is_against_fitted(analysis):
        return drawn_fitted(analysis)
    if analysis.x_is_grouping:  # Multiples of the golden ratio fill an interval evenly.
        return analysis.x + 0.5 * (np.arange(len(analysis.x)) * 0.618034 % 1 - 0.5)
    return analysis.x


def main_plot(analysis: Analysis, overlays: Overlays, without: Fit | None) -> Figure:
    """The rows and the fit, with the fit `without` the selected row dashed."""
    fit, x, added = analysis.fit, abscissae(analysis), overlays(analysis)
    style, key = row_style(analysis).copy(), group_key(analysis)
    across, up = _axes(analysis, overlays)
    under: list[Mark] = []
    over: list[Mark] = []
    against, reveals = analysis.x_name, NOTHING
    if _is_against_fitted(analysis):
        ends, against, reveals = marks.across(across, 2), "its fitted values", FIT
        over = [marks.path(ends, ends, "data" if key else "fit", legend="Observed = fitted")]
    elif analysis.x_is_grouping:
        under, over = mean_marks(analysis, own_scale(fit), up) if fit else ([], [])
    else:
        style |= freedom(analysis.state) if analysis.x_column == analysis.predictors[0] else {}
        if any(overlay.fits for overlay in added):
            style.pop("groups", None)  # The rivals need the groups' colours.
            key = []
        elif fit:
            under, over = fit_marks(analysis, fit, across, up)
            if without and analysis.plot == "curve":
                over.append(curve(without, marks.across(across), up, "accent", 1.5, dashed=True))
    over += unusable_points(analysis)
    over += [mark for overlay in added for mark in overlay.draw(across, up)]
    bars = error_bars(analysis, x, analysis.y, across, up)
    points = marks.points(x, analysis.y, size=0.65 if bars else 1, **style)  # Short bars must show.
    content = [*under, *bars, points, *over, *key, *labels(analysis, x, across, up)]
    description = f"Scatter plot of {analysis.y_name} against {against}"
    description += f": {fit.n} points, and the fit {fit.equation}." if fit else "."
    return marks.figure(description, across, up, content, zoom=ZOOM.id, reveals=reveals)


@remembered
def residual_plot(analysis: Analysis, overlays: Overlays) -> Figure:
    """The residuals, on the main plot's horizontal axis."""
    residuals, across = drawn_residuals(analysis), _axes(analysis, overlays)[0]
    x = abscissae(analysis)
    figure = figures.residual_figure(x, residuals, across, **row_style(analysis))
    if analysis.fit and analysis.fit.y_name != analysis.y_name:
        # A label that takes two lines would push this plot out of line with the one above.
        is_log = variable(analysis, analysis.fit, analysis.fit.y_name).base
        figure["y"]["label"] = f"Residual ({'log' if is_log else analysis.fit.y_name})"
    elif (dy := stated_deviations(analysis)) is not None:  # Bars too small to see above show here.
        reach = np.fmax.reduce(np.abs(residuals) + np.nan_to_num(dy), initial=0.0)
        figure["y"] = up = marks.axis(figure["y"]["label"], -reach, reach, pad=0.1)
        *_, points, zero = figure["marks"]  # Stems would be taken for bars.
        figure["marks"] = [*error_bars(analysis, x, residuals, across, up), points, zero]
        figure["marks"][0].pop("legend")
    return figure
