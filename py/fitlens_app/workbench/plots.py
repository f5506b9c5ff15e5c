"""The main plot and the residual plot under it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple, Unpack

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError

from .. import figures, marks
from ..marks import Array, Axis, Colour, Figure, LineStyle, Mark
from ..results import FIT, NOTHING
from . import settings
from .analysis import Analysis, remembered
from .data.points import freedom
from .data.sheet import Sheet
from .rows import fitted_and_residuals, group_key, labels, row_style, unusable_points
from .settings import CONFIDENCE, LEVEL, LOG_X, LOG_Y, PREDICTION, ZOOM

ALL_ROWS = "All rows"


class Overlay(NamedTuple):
    """What an open panel adds to the main plot, and the values for which the axes make room.

    If it draws `fits` of its own, by their names in the key, they replace the chosen model's.
    """

    x: Array
    y: Array
    draw: Callable[[Axis, Axis], list[Mark]]
    fits: Mapping[str, Fit] = {}


Overlays = Callable[[Analysis], list[Overlay]]


def column_axis(sheet: Sheet, column: int, *values: Array, log: bool = False) -> Axis:
    """An axis with a column's name, unit and kind, and room for some values."""
    kind = sheet.kind(column)
    scale: marks.Scale = kind if kind == "date" or kind == "time" else "log" if log else "linear"
    return marks.axis(sheet.label(column), *values, scale=scale)


# The curves


def curve(
    fit: Fit, along: Array, up: Axis, colour: Colour, width: float = 2.5, **style: Unpack[LineStyle]
) -> Mark:
    """A fit's predictions, with a gap wherever they leap across the plot at a pole."""
    heights = fit.predict(along)
    side = (heights > up["max"]).astype(int) - (heights < up["min"])
    if not fit.is_straight_line:
        heights[1:][side[1:] * side[:-1] < 0] = np.nan
    return marks.path(along, heights, colour, width, **style)


def _bands(analysis: Analysis, fit: Fit, along: Array) -> list[tuple[Array, str, float]]:
    """The bounds, name and opacity of each band that is wanted, and that the fit has."""
    state, level = analysis.state, settings.level(analysis.state)
    bands = []
    if PREDICTION(state):
        from .values import new_weights

        with suppress(FitlensError):  # A note says what is wrong with the typed weight.
            bounds = fit.prediction_interval(along, level, new_weights(analysis, fit, along))
            bands.append((bounds, f"{LEVEL(state)}% prediction band", 0.09))
    if CONFIDENCE(state):
        bounds = fit.confidence_interval(along, level)
        bands.append((bounds, f"{LEVEL(state)}% confidence band", 0.2))
    return [band for band in bands if np.isfinite(band[0]).any()]


def _span(analysis: Analysis, fit: Fit, scale: marks.Scale = "linear") -> Array:
    """Values from the least x that a fit uses to the greatest."""
    return marks.across(marks.axis("", analysis.x[fit.used], pad=0, scale=scale), 60)


def _fit_marks(
    analysis: Analysis, fit: Fit, across: Axis, up: Axis
) -> tuple[list[Mark], list[Mark]]:
    """What goes under the points, and what goes over them."""
    along, floor = marks.across(across), up["min"] / 10 if up["scale"] == "log" else -np.inf
    own = [
        (one, _span(analysis, one, across["scale"]), marks.series_style(k)[0])
        for k, (_, one, _) in enumerate(analysis.group_fits)
        if one
    ]
    under, key = [], {}
    for one, x, colour in own or [(fit, along, "fit")]:
        for ends, name, opacity in _bands(analysis, one, x):
            low, high = np.maximum(ends, floor).T
            under.append(marks.band(x, low, high, colour, opacity=opacity))
            # The bands lie under the curve, but follow it in the key.
            key[name] = marks.band(
                [], [], [], "guide" if own else "fit", legend=name, opacity=opacity
            )
    if own:
        over = [curve(fit, along, up, "guide", legend=ALL_ROWS, dashed=True)]
        over += [curve(one, x, up, colour) for one, x, colour in own]
    else:
        name = "Least-squares line" if analysis.is_line else analysis.model.title
        name += ", weighted" if analysis.weighting else ""
        over = [curve(fit, along, up, "data" if analysis.groups else "fit", legend=name)]
    return under, [*over, *reversed(key.values())]


def drawn_fits(analysis: Analysis, overlays: Overlays) -> list[tuple[str, Fit]]:
    """Each fit that the main plot shows, with its name in the key unless it is alone."""
    rivals = [named for overlay in overlays(analysis) for named in overlay.fits.items()]
    own = (
        [] if analysis.is_multiple else [(g.name, fit) for g, fit, _ in analysis.group_fits if fit]
    )
    return rivals or ([(ALL_ROWS if own else "", analysis.fit), *own] if analysis.fit else [])


# The figures


def _zoomed(axis: Axis, ends: list[float]) -> Axis:
    if not ends[0] < ends[1] or (axis["scale"] == "log" and ends[0] <= 0):
        return axis
    return axis | {"min": ends[0], "max": ends[1], "whole": (axis["min"], axis["max"])}


@remembered
def _whole_axes(analysis: Analysis, overlays: Overlays) -> tuple[Axis, Axis]:
    state, sheet, added = analysis.state, analysis.sheet, overlays(analysis)
    heights = [analysis.y, *(overlay.y for overlay in added)]
    if not analysis.is_multiple and (CONFIDENCE(state) or PREDICTION(state)):
        for fit in analysis.fits.values():
            heights += [band[0] for band in _bands(analysis, fit, _span(analysis, fit))]
    up = column_axis(sheet, analysis.y_column, *heights, log=LOG_Y(state))
    if analysis.is_multiple and analysis.fit:
        return marks.axis(f"Fitted {up['label']}", _abscissae(analysis), scale=up["scale"]), up
    places = [analysis.x, *(overlay.x for overlay in added)]
    across = column_axis(sheet, analysis.x_column, *places, log=LOG_X(state))
    return across | {"per_day": analysis.x_factor}, up


def _axes(analysis: Analysis, overlays: Overlays) -> tuple[Axis, Axis]:
    (across, up), window = _whole_axes(analysis, overlays), ZOOM.window(analysis.state)
    return (_zoomed(across, window["x"]), _zoomed(up, window["y"])) if window else (across, up)


def _abscissae(analysis: Analysis) -> Array:
    """Where each row lies across the plots: at X or, with several predictors, its fitted value."""
    is_fitted = analysis.is_multiple and analysis.fit
    return fitted_and_residuals(analysis)[0] if is_fitted else analysis.x


def main_plot(analysis: Analysis, overlays: Overlays, without: Fit | None) -> Figure:
    """The rows and the fit, with the fit `without` the selected row dashed."""
    fit, x, added = analysis.fit, _abscissae(analysis), overlays(analysis)
    style, key = row_style(analysis).copy(), group_key(analysis)
    across, up = _axes(analysis, overlays)
    under: list[Mark] = []
    over: list[Mark] = []
    if analysis.is_multiple and fit:
        ends, against, reveals = marks.across(across, 2), "its fitted values", FIT
        over = [marks.path(ends, ends, "data" if key else "fit", legend="Observed = fitted")]
    else:
        style |= freedom(analysis.state)
        against, reveals = analysis.x_name, NOTHING
        if any(overlay.fits for overlay in added):
            style.pop("groups", None)  # The rivals need the groups' colours.
            key = []
        elif fit:
            under, over = _fit_marks(analysis, fit, across, up)
            if without:
                over.append(curve(without, marks.across(across), up, "accent", 1.5, dashed=True))
    over += unusable_points(analysis)
    over += [mark for overlay in added for mark in overlay.draw(across, up)]
    points = marks.points(x, analysis.y, **style)
    content = [*under, points, *over, *key, *labels(analysis, x, across, up)]
    description = f"Scatter plot of {analysis.y_name} against {against}"
    description += f": {fit.n} points, and the fit {fit.equation}." if fit else "."
    return marks.figure(description, across, up, content, zoom=ZOOM.id, reveals=reveals)


@remembered
def residual_plot(analysis: Analysis, overlays: Overlays) -> Figure:
    """The residuals, on the main plot's horizontal axis."""
    residuals, across = fitted_and_residuals(analysis)[1], _axes(analysis, overlays)[0]
    return figures.residual_figure(_abscissae(analysis), residuals, across, **row_style(analysis))
