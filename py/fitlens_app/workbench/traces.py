"""The marks that show a fit: its curves, bands and group means; and error bars."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from fitlens import Fit
from fitlens.errors import FitlensError

from .. import marks
from ..marks import Array, Axis, Colour, LineStyle, Mark
from ..results import NOTHING
from . import settings
from .analysis import Analysis, remembered
from .inputs import own_scale
from .models import LinearModel
from .settings import CONFIDENCE, LEVEL, PREDICTION

ALL_ROWS = "All rows"
# More error bars than this are a solid block, so then only some rows have them.
MOST_ERROR_BARS = 2000


class Trace(NamedTuple):
    """A curve on the main plot: a fit in y's units, at the level that its group is `held` at.

    It spans its `rows`, or else the whole plot.
    """

    fit: Fit
    colour: Colour
    held: Mapping[str, Any] = {}
    rows: NDArray[Any] | None = None

    def at(self, along: Array) -> Any:
        """The new rows at some values of x."""
        free = (name for name in self.fit.predictors if name not in self.held)
        return {**dict.fromkeys(free, along), **self.held} if self.held else along


def curve(
    fit: Fit, along: Array, up: Axis, colour: Colour, width: float = 2.5, **style: Unpack[LineStyle]
) -> Mark:
    """A fit's predictions of y."""
    return _path(Trace(own_scale(fit), colour), along, up, width, **style)


def _path(trace: Trace, along: Array, up: Axis, width: float, **style: Unpack[LineStyle]) -> Mark:
    heights = trace.fit.predict(trace.at(along), strict=False)
    heights = heights if trace.fit.is_straight_line else with_gaps(heights, up)
    return marks.path(along, heights, trace.colour, width, **style)


def with_gaps(heights: Array, up: Axis) -> Array:
    """A curve's heights, with a gap wherever they leap across the plot at a pole."""
    side = (heights > up["max"]).astype(int) - (heights < up["min"])
    return np.where(np.append(False, side[1:] * side[:-1] < 0), np.nan, heights)


def _group_traces(analysis: Analysis) -> list[Trace]:
    """A curve for each group: from a fit of its own, or from one model of them all."""
    if analysis.plot == "curve":
        return [
            Trace(own_scale(fit), marks.series_style(k)[0], rows=fit.used)
            for k, (_, fit, _) in enumerate(analysis.group_fits)
            if fit
        ]
    return _lines(analysis) if analysis.plot == "lines" else []


@remembered
def _lines(analysis: Analysis) -> list[Trace]:
    if (fit := analysis.fit) is None:
        return []
    column, traces = analysis.groupings[0], []
    name, values = analysis.sheet.names[column], analysis.sheet.values(column)
    for k, level in enumerate(analysis.levels(column)):
        if len(rows := np.flatnonzero((values == level) & fit.used)):
            colour = marks.series_style(k)[0] if analysis.groups else "fit"
            traces.append(Trace(own_scale(fit), colour, {name: level}, rows))
    return traces


def _bands(analysis: Analysis, fit: Fit, new: Any, x: Array) -> list[tuple[Array, str, float]]:
    """The bounds, name and opacity of each band that is wanted, and that the fit has."""
    state, level = analysis.state, settings.level(analysis.state)
    bands = []
    if PREDICTION(state):
        from .values import new_weights

        with suppress(FitlensError):  # A note says what is wrong with the typed weight.
            bounds = fit.prediction_interval(new, level, new_weights(analysis, fit, x))
            bands.append((bounds, f"{LEVEL(state)}% prediction band", 0.09))
    if CONFIDENCE(state):
        bounds = fit.confidence_interval(new, level)
        bands.append((bounds, f"{LEVEL(state)}% confidence band", 0.2))
    return [band for band in bands if np.isfinite(band[0]).any()]


def _span(analysis: Analysis, trace: Trace, scale: marks.Scale = "linear") -> Array:
    """Values from the least x that a trace uses to the greatest."""
    rows = trace.fit.used if trace.rows is None else trace.rows
    x = analysis.x[rows]
    if x.min() == x.max():  # An axis would make room either side of it.
        return x[:1]
    return marks.across(marks.axis("", x, pad=0, scale=scale), 120)


def _floor(up: Axis) -> float:
    return up["min"] / 10 if up["scale"] == "log" else -np.inf


def fit_marks(
    analysis: Analysis, fit: Fit, across: Axis, up: Axis
) -> tuple[list[Mark], list[Mark]]:
    """What goes under the points, and what goes over them."""
    along = marks.across(across)
    own = [(one, _span(analysis, one, across["scale"])) for one in _group_traces(analysis)]
    under, key = [], {}
    for one, x in own or [(Trace(own_scale(fit), "fit"), along)]:
        for ends, name, opacity in _bands(analysis, one.fit, one.at(x), x):
            low, high = np.maximum(ends, _floor(up)).T
            under.append(marks.band(x, low, high, one.colour, opacity=opacity))
            # The bands lie under the curve, but follow it in the key.
            key[name] = marks.band(
                [], [], [], "guide" if own else "fit", legend=name, opacity=opacity
            )
    over = [_path(one, x, up, 2.5 if analysis.groups else 1.2) for one, x in own]
    if not own:
        name = "Least-squares line" if analysis.is_line else analysis.model.title
        name = "Fitted model" if isinstance(analysis.model, LinearModel) else name  # It may curve.
        name += ", weighted" if analysis.weighting else ""
        over = [curve(fit, along, up, "data" if analysis.groups else "fit", legend=name)]
    elif analysis.plot == "curve":
        over.insert(0, curve(fit, along, up, "guide", legend=ALL_ROWS, dashed=True))
    elif not analysis.groups:
        over[0]["legend"] = f"A line for each {analysis.sheet.names[analysis.groupings[0]]}"
    return under, [*over, *reversed(key.values())]


def _level_places(analysis: Analysis, fit: Fit) -> tuple[Array, dict[str, Any]]:
    """Where each group that a fit has met lies along the axis, and the row that stands for it."""
    places = np.flatnonzero(np.bincount(np.nan_to_num(analysis.x[fit.used]).astype(int)))
    levels = analysis.levels(analysis.x_column)
    return places + 0.0, {analysis.x_name: [levels[k] for k in places]}


def mean_marks(analysis: Analysis, fit: Fit, up: Axis) -> tuple[list[Mark], list[Mark]]:
    """With groups along the axis: a bar at the fitted value of each, over its intervals."""
    if not analysis.levels(analysis.x_column):
        return [], []
    (x, new), under = _level_places(analysis, fit), []
    for ends, name, opacity in _bands(analysis, fit, new, x):
        low, high = np.maximum(ends, _floor(up)).T
        box = marks.rectangles(x - 0.35, low, x + 0.35, high, "fit", legend=name, opacity=opacity)
        under.append(box)
    y = fit.predict(new)
    return under, [marks.segments(x - 0.35, y, x + 0.35, y, "fit", 2.5, legend="Fitted value")]


def band_ends(analysis: Analysis, fit: Fit) -> list[Array]:
    """The bounds of every band, for which the axis makes room."""
    if analysis.plot == "fitted":
        return []
    if analysis.plot == "groups":
        if not analysis.levels(analysis.x_column):
            return []
        x, new = _level_places(analysis, fit)
        return [band[0] for band in _bands(analysis, fit, new, x)]
    spans = ((one, _span(analysis, one)) for one in _group_traces(analysis) or [Trace(fit, "fit")])
    return [band[0] for one, x in spans for band in _bands(analysis, one.fit, one.at(x), x)]


def stated_deviations(analysis: Analysis) -> Array | None:
    """Each y's standard deviation, if there are any to draw."""
    weighting = analysis.weighting
    if not (weighting and weighting.is_deviation):
        return None
    deviations = analysis.sheet.values(weighting.column)
    return np.where(deviations > 0, deviations, np.nan)


def error_bars(analysis: Analysis, x: Array, y: Array, across: Axis, up: Axis) -> list[Mark]:
    """A standard deviation either side of each point, with a cap at each end."""
    if (dy := stated_deviations(analysis)) is None or analysis.weighting is None:
        return []
    rows = np.flatnonzero((x >= across["min"]) & (x <= across["max"]) & ~np.isnan(y + dy))
    step = (len(rows) - 1) // MOST_ERROR_BARS + 1
    if len(x) > MOST_ERROR_BARS:
        x, y, dy = (values[rows[:: step or 1]] for values in (x, y, dy))
    low, high = np.maximum(y - dy, _floor(up)), y + dy
    start, next_step = marks.across(across, 180)[:2]
    half = x * (next_step / start - 1) if across["scale"] == "log" else next_step - start
    name = analysis.sheet.names[analysis.weighting.column]
    name += f", on 1 row in {step:,}" * (step > 1)
    return [
        marks.segments(x, low, x, high, "data", 1.2, legend=f"± {name}", reveals=NOTHING),
        marks.segments(x - half, low, x + half, low, "data", 1.2, reveals=NOTHING),
        marks.segments(x - half, high, x + half, high, "data", 1.2, reveals=NOTHING),
    ]
