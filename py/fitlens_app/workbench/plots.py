"""The main plot and the residual plot under it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fitlens import Fit

from .. import figures, marks
from ..marks import Array, Axis, Colour, Figure, Mark
from . import settings
from .analysis import GROUP, Analysis, Group
from .data.sheet import Sheet
from .rows import fitted_and_residuals, group_key, labels, row_style, unusable_points
from .settings import CONFIDENCE, LABELS, LEVEL, LOG_X, LOG_Y, PREDICTION, SEPARATE, ZOOM


def column_axis(sheet: Sheet, column: int, *values: Array, log: bool = False) -> Axis:
    kind = sheet.kind(column)
    scale: marks.Scale = kind if kind == "date" or kind == "time" else "log" if log else "linear"
    return marks.axis(sheet.label(column), *values, scale=scale)


def x_axis(analysis: Analysis, *more: Array) -> Axis:
    log = LOG_X(analysis.state)
    axis = column_axis(analysis.sheet, analysis.x_column, analysis.x, *more, log=log)
    return axis | {"per_day": analysis.x_factor}


def y_axis(analysis: Analysis, *more: Array) -> Axis:
    log = LOG_Y(analysis.state)
    return column_axis(analysis.sheet, analysis.y_column, analysis.y, *more, log=log)


# The curves


def curve(fit: Fit, along: Array, up: Axis, colour: Colour = "fit", **style: Any) -> Mark:
    """A fit's predictions, with a gap wherever they leap across the plot at a pole."""
    heights = fit.predict(along)
    side = (heights > up["max"]).astype(int) - (heights < up["min"])
    if not fit.is_straight_line:
        heights[1:][side[1:] * side[:-1] < 0] = np.nan
    return marks.path(along, heights, colour, **style)


def new_weights(analysis: Analysis, x: Array) -> Array | None:
    """The weights of new values at x: by the same rule, or else as typed, or else typical."""
    weighting, weights, fit = analysis.weighting, analysis.inputs.weights, analysis.fit
    if weighting is None or weights is None or fit is None:
        return None
    if weighting.column == analysis.x_column:
        weights = weighting.weights(x / analysis.x_factor)
        return np.where(weights > 0, weights, np.nan)
    from .data.values import typed_weight

    return np.full(len(x), typed_weight(analysis, weighting, weights[fit.used]))


def _bands(analysis: Analysis, fit: Fit, along: Array) -> list[tuple[Array, str, float]]:
    """The bounds, name and opacity of each band that is wanted, and that the fit has."""
    state, level = analysis.state, settings.level(analysis.state)
    bands = []
    if PREDICTION(state):
        bounds = fit.prediction_interval(along, level, new_weights(analysis, along))
        bands.append((bounds, f"{LEVEL(state)}% prediction band", 0.09))
    if CONFIDENCE(state):
        bands.append(
            (fit.confidence_interval(along, level), f"{LEVEL(state)}% confidence band", 0.2)
        )
    return [band for band in bands if np.isfinite(band[0]).any()]


def span(x: Array, count: int = 60, log: bool = False) -> Array:
    """Values from the least of x to the greatest."""
    return marks.across(marks.axis("", x, pad=0, scale="log" if log else "linear"), count)


def group_fits(analysis: Analysis) -> list[tuple[Group, Fit | None, str]]:
    def compute() -> list[tuple[Group, Fit | None, str]]:
        return [(group, *analysis.fit_group(group)) for group in analysis.groups]

    return analysis.remember("group fits", compute, GROUP) if SEPARATE(analysis.state) else []


def _fit_marks(
    analysis: Analysis, fit: Fit, across: Axis, up: Axis
) -> tuple[list[Mark], list[Mark]]:
    """What goes under the points, and what goes over them."""
    along, is_log = marks.across(across), across["scale"] == "log"
    floor = up["min"] / 10 if up["scale"] == "log" else -np.inf
    bands = _bands(analysis, fit, along)
    under = [
        marks.band(along, *np.maximum(ends, floor).T, opacity=opacity) for ends, _, opacity in bands
    ]
    # The bands lie under the curve, but follow it in the key.
    key = [marks.band([], [], [], legend=name, opacity=opacity) for _, name, opacity in bands[::-1]]
    own = [
        curve(one, span(analysis.x[one.used], log=is_log), up, marks.series_style(k)[0])
        for k, (_, one, _) in enumerate(group_fits(analysis))
        if one
    ]
    if own:
        return under, [curve(fit, along, up, "guide", legend="All rows", dashed=True), *own, *key]
    name = "Least-squares line" if analysis.is_line else analysis.model.title
    name += ", weighted" if analysis.weighting else ""
    return under, [curve(fit, along, up, "data" if analysis.groups else "fit", legend=name), *key]


# The figures


def _zoomed(axis: Axis, ends: list[float] | None) -> Axis:
    if not ends or not ends[0] < ends[1] or (axis["scale"] == "log" and ends[0] <= 0):
        return axis
    return axis | {"min": ends[0], "max": ends[1], "whole": [axis["min"], axis["max"]]}


class Overlay(NamedTuple):
    """What an open panel adds to the main plot, and the values for which the axes make room."""

    x: Array
    y: Array
    draw: Callable[[Axis, Axis], list[Mark]]
    replaces_fit: bool = False


def _whole_axes(analysis: Analysis, overlays: list[Overlay]) -> tuple[Axis, Axis]:
    fit = analysis.fit
    if analysis.is_multiple and fit:
        up, fitted = y_axis(analysis), fitted_and_residuals(analysis)[0]
        return marks.axis(f"Fitted {up['label']}", fitted, scale=up["scale"]), up
    heights = [overlay.y for overlay in overlays]
    if fit and (CONFIDENCE(analysis.state) or PREDICTION(analysis.state)):
        heights += [band[0] for band in _bands(analysis, fit, span(analysis.x[fit.used]))]
    return x_axis(analysis, *(overlay.x for overlay in overlays)), y_axis(analysis, *heights)


def main_plot(analysis: Analysis, overlays: list[Overlay], without: Fit | None) -> Figure:
    fit, x, y = analysis.fit, analysis.x, analysis.y
    style, key = row_style(analysis), group_key(analysis)
    window = ZOOM.window(analysis.state) or {}
    across, up = analysis.remember(
        "axes", lambda: _whole_axes(analysis, overlays), *settings.OF_AXES
    )
    across, up = _zoomed(across, window.get("x")), _zoomed(up, window.get("y"))

    under: list[Mark] = []
    over: list[Mark] = []
    if analysis.is_multiple and fit:
        x, ends, against = (
            fitted_and_residuals(analysis)[0],
            marks.across(across, 2),
            "its fitted values",
        )
        over = [marks.path(ends, ends, "data" if key else "fit", legend="Observed = fitted")]
    else:
        style, against = style | {"drag": "xy"}, analysis.x_name
        if any(overlay.replaces_fit for overlay in overlays):
            style, key = style | {"groups": None}, []  # The rivals need the groups' colours.
        elif fit:
            under, over = _fit_marks(analysis, fit, across, up)
            if without:
                along = marks.across(across)
                over.append(curve(without, along, up, "accent", dashed=True, width=1.5))
    over += unusable_points(analysis, x)
    over += [mark for overlay in overlays for mark in overlay.draw(across, up)]
    content = [*under, marks.points(x, y, **style), *over, *key, *labels(analysis, x, across, up)]
    description = f"Scatter plot of {analysis.y_name} against {against}"
    description += f": {fit.n} points, and the fit {fit.equation}." if fit else "."
    return marks.figure(description, across, up, content) | {"zoom": ZOOM.id}


def residual_plot(analysis: Analysis, across: Axis) -> Figure:
    def draw() -> Figure:
        fitted, residuals = fitted_and_residuals(analysis)
        x = fitted if analysis.is_multiple and analysis.fit else analysis.x
        return figures.residual_figure(x, residuals, across, **row_style(analysis))

    return analysis.remember("residual plot", draw, *settings.OF_AXES, ZOOM, GROUP, LABELS)
