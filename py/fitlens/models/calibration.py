"""Inverse prediction: read x off a fitted curve from measurements of y."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..distributions import t_critical
from ..errors import FitlensError
from ..formatting import format_list, format_number
from ..numerics import EPSILON, Array, defined, extremes, quiet
from ..sample import Values, as_numbers

if TYPE_CHECKING:
    from .fit import Fit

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
    notes: tuple[str, ...]


@quiet
def inverse_predict(
    fit: "Fit", y: Values | float, level: float, weight: float | None
) -> InversePrediction:
    known, name = fit._sample.only_x("Inverse prediction"), fit.predictors[0]
    measured = as_numbers(y, fit.y_name)
    measured = measured[~np.isnan(measured)]
    if not len(measured) or not math.isfinite(target := fit._average(measured)):
        raise FitlensError(f"Give at least one finite {fit.y_name} that the curve can reach.")
    variance = 1 / (len(measured) * float(fit._new_weights(weight, 1)[0]))
    low, high = extremes(known)
    span = high - low
    towards_zero = low / (1 + _OUTWARDS) if low > 0 else known[:0]  # where log and power curves end
    outside = [low - span * _OUTWARDS, high + span * _OUTWARDS, towards_zero]
    grid = np.sort(np.concatenate([np.linspace(low, high, 513), *outside]))

    def gap(x: Array) -> Array:
        return fit._predict({name: x}) - target

    x = _choose(_crossings(gap, grid, span), low, high, fit, target)
    extrapolated = not low - 1e-9 * span <= x <= high + 1e-9 * span
    notes = [f"This {name} lies outside the data, so it is an extrapolation."] * extrapolated

    step = 1e-5 * (min(span, abs(x)) if low > 0 and x > 0 else span)
    around = np.array([x - step, x + step])
    slope = np.diff(fit._predict({name: around}))[0] / np.diff(around)[0]
    error = defined(fit._standard_error({name: np.array([x])}, variance)[0] / abs(slope))
    critical = t_critical(level, fit.df_residual)
    if error is None:
        notes.append("The fit has no standard errors here, so the interval is undefined.")
        return InversePrediction(x, None, None, None, extrapolated, tuple(notes))

    def outside_band(x: Array) -> Array:
        bounds = fit._band({name: x}, level, variance)
        return np.asarray(np.maximum(bounds[:, 0] - target, target - bounds[:, 1]))

    ends = _crossings(outside_band, np.sort(np.append(grid, x)), span) if error else [x]
    below, above = [end for end in ends if end <= x], [end for end in ends if end >= x]
    interval = (max(below), min(above)) if below and above else None
    if interval is None:
        notes.append(
            f"The curve is too flat for its scatter to bound {name}: there is no interval."
        )
    wald = x - critical * error, x + critical * error
    return InversePrediction(x, error, interval, wald, extrapolated, tuple(notes))


def _choose(roots: list[float], low: float, high: float, fit: "Fit", target: float) -> float:
    """The one solution within the data or, if there is none, the nearest beyond them."""
    wanted, name = f"{fit.y_name} = {format_number(target)}", fit.predictors[0]
    if not roots:
        raise FitlensError(f"No single {name} gives {wanted} on this curve. Check the measurement.")
    inside = [root for root in roots if low <= root <= high]
    if len(inside) > 1:
        places = format_list(map(format_number, inside[:5]), len(inside))
        raise FitlensError(
            f"The curve reaches {wanted} more than once, at {name} = {places}. "
            "Fit only a range in which it keeps rising or falling."
        )
    return min(roots, key=lambda root: max(low - root, root - high))


def _crossings(function: Callable[[Array], Array], grid: Array, span: float) -> list[float]:
    """Each x where the function passes through zero, found by zooming in on changes of sign."""
    values = function(grid)
    usable = np.isfinite(values) & (values != 0)
    grid, values = grid[usable], values[usable]
    roots = []
    for k in np.flatnonzero((values[:-1] > 0) != (values[1:] > 0)):
        low, high, jump = grid[k], grid[k + 1], 0.0
        for _ in range(9):
            points = np.linspace(low, high, 65)
            heights = function(points)
            first = max(1, int(((heights > 0) != (values[k] > 0)).argmax()))
            low, high, jump = points[first - 1], points[first], heights[first] - heights[first - 1]
        if abs(jump) < abs(values[k + 1] - values[k]) / 2:  # Otherwise it is a pole.
            is_zero = abs(low) < 4 * EPSILON * span and grid[k] <= 0 <= grid[k + 1]
            roots.append(0.0 if is_zero else float(low / 2 + high / 2))
    return roots
