"""Inverse prediction: read x off a fitted curve from measurements of y."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..distributions import t_critical
from ..errors import FitlensError
from ..formatting import format_list, format_number
from ..inputs import Columns, Values, as_numbers
from ..notes import Note
from ..numerics import EPSILON, Array, defined, extremes, is_constant, largest, mean, quiet
from ..sample import Sample

_OUTWARDS = 2.0 ** (np.arange(-64, 320) / 8)  # up to 10¹² widths of the data


class InversePrediction(NamedTuple):
    """`interval` holds each x whose prediction interval covers the measured mean (Fieller's).

    `wald_interval` is x ± t·`standard_error`, the approximation in most chemistry textbooks.
    """

    x: float
    standard_error: float | None
    interval: tuple[float, float] | None
    wald_interval: tuple[float, float] | None
    extrapolated: bool
    notes: tuple[Note, ...]


class Calibration(Protocol):
    """What inverse prediction needs of a fit."""

    @property
    def sample(self) -> Sample:
        """The usable rows."""

    @property
    def df_inference(self) -> float:
        """The degrees of freedom of intervals."""

    def predict(self, x: Columns) -> Array:
        """ŷ at x."""

    def average(self, measurements: Array) -> float:
        """The mean of some y, on the scale of the fit."""

    def prediction_error(self, x: Columns, weights: float) -> Array:
        """The standard error of a new y − ŷ at x."""

    def prediction_interval(self, x: Columns, level: float, weights: float) -> Array:
        """Where a new y will lie at x."""


@quiet
def inverse_predict(
    fit: Calibration, y: Values | float, level: float, weight: float | None
) -> InversePrediction:
    """The x at which the curve gives the mean of the measurements y, each of this weight."""
    sample = fit.sample
    known, name = sample.only_x("Inverse prediction"), next(iter(sample.x))
    measured = as_numbers(y, sample.y_name)
    measured = measured[~np.isnan(measured)]
    if not len(measured) or not math.isfinite(target := fit.average(measured)):
        raise FitlensError(f"Give at least one finite {sample.y_name} that the curve can reach.")
    precision = len(measured) * float(sample.new_weights(1, weight)[0])
    low, high = extremes(known)
    span = high - low
    towards_zero = low / (1 + _OUTWARDS) if low > 0 else known[:0]  # where log and power curves end
    outside = [low - span * _OUTWARDS, high + span * _OUTWARDS, towards_zero]
    grid = np.sort(np.concatenate([np.linspace(low, high, 513), *outside]))
    x = _solve(fit, target, grid, low, high)
    extrapolated = not low - 1e-9 * span <= x <= high + 1e-9 * span
    beyond = f"This {name} lies outside the data, so it is an extrapolation."
    notes = [Note(beyond, "extrapolation")] * extrapolated

    step = 1e-5 * (min(span, abs(x)) if low > 0 and x > 0 else span)
    around = np.array([x - step, x + step])
    slope = np.diff(fit.predict({name: around}))[0] / np.diff(around)[0]
    error = defined(fit.prediction_error({name: np.array([x])}, precision)[0] / abs(slope))
    critical = t_critical(level, fit.df_inference)
    if error is None:
        why = "The fit has no standard errors here, so the interval is undefined."
        notes.append(Note(why, "undefined"))
        return InversePrediction(x, None, None, None, extrapolated, tuple(notes))

    def outside_band(x: Array) -> Array:
        bounds = fit.prediction_interval({name: x}, level, precision)
        return np.asarray(np.maximum(bounds[:, 0] - target, target - bounds[:, 1]))

    ends = _crossings(outside_band, np.sort(np.append(grid, x)), span)[0] if error else [x]
    below, above = [end for end in ends if end <= x], [end for end in ends if end >= x]
    interval = (max(below), min(above)) if below and above else None
    if interval is None:
        why = f"The curve is too flat for its scatter to bound {name}: there is no interval."
        notes.append(Note(why, "undefined"))
    wald = x - critical * error, x + critical * error
    return InversePrediction(x, error, interval, wald, extrapolated, tuple(notes))


def _solve(fit: Calibration, target: float, grid: Array, low: float, high: float) -> float:
    """The one solution within the data or, if there is none, the nearest beyond them.

    Past a pole lies another branch of the formula, which is no part of the fitted curve.
    """
    name, wanted = next(iter(fit.sample.x)), f"{fit.sample.y_name} = {format_number(target)}"
    span, typical = high - low, mean(fit.sample.y)
    poles = _crossings(lambda x: fit.predict({name: x}) - typical, grid, span)[1]
    first = max((pole for pole in poles if pole < low), default=-math.inf)
    last = min((pole for pole in poles if pole > high), default=math.inf)
    grid = np.clip(grid, first + 1e-9 * span, last - 1e-9 * span)
    if not (roots := _crossings(lambda x: fit.predict({name: x}) - target, grid, span)[0]):
        heights = fit.predict({name: grid})
        heights = heights[np.isfinite(heights)]
        if is_constant(heights):
            raise FitlensError(f"No single {name} gives {wanted}, because the curve is flat.")
        at = int(np.abs(heights - target).argmin())
        nearest, end = heights[at], heights[:20] if at == 0 else heights[-20:]
        if at in (0, len(heights) - 1) and np.ptp(end) > 1e-3 * largest(fit.sample.y):
            # It has not levelled off where the search ends, as a logarithm never does.
            raise FitlensError(
                f"The curve does not reach {wanted} anywhere near the data. Check this reading."
            )
        side = "higher" if nearest < target else "lower"
        limit = format_number(nearest * (abs(nearest) > 1e-4 * largest(fit.sample.y)))
        raise FitlensError(
            f"The curve never reaches {wanted}: it gets no {side} than about {limit}. "
            f"No single {name} gives this reading, so check it, or bring it within that range."
        )
    inside = [root for root in roots if low <= root <= high]
    if len(inside) > 1:
        places = format_list(map(format_number, inside[:5]), len(inside))
        raise FitlensError(
            f"The curve reaches {wanted} more than once, at {name} = {places}. "
            "Fit only a range in which it keeps rising or falling."
        )
    return min(roots, key=lambda root: max(low - root, root - high))


def _crossings(
    function: Callable[[Array], Array], grid: Array, span: float
) -> tuple[list[float], list[float]]:
    """The roots and the poles of the function, found by zooming in on changes of sign."""
    values = function(grid)
    usable = np.isfinite(values) & (values != 0)
    grid, values = grid[usable], values[usable]
    roots, poles = [], []
    for k in np.flatnonzero((values[:-1] > 0) != (values[1:] > 0)):
        low, high, jump = grid[k], grid[k + 1], 0.0
        for _ in range(9):
            points = np.linspace(low, high, 65)
            heights = function(points)
            first = max(1, int(((heights > 0) != (values[k] > 0)).argmax()))
            low, high, jump = points[first - 1], points[first], heights[first] - heights[first - 1]
        if abs(jump) < abs(values[k + 1] - values[k]) / 2:
            is_zero = abs(low) < 4 * EPSILON * span and grid[k] <= 0 <= grid[k + 1]
            roots.append(0.0 if is_zero else float(low / 2 + high / 2))
        else:
            poles.append(float(low))
    return roots, poles
