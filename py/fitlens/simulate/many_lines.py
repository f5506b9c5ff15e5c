"""Thousands of least-squares lines at once, for simulations and maps."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import FitlensError
from ..inputs import Values, check_same_rows
from ..numerics import EPSILON, Array, deviations, finite_or_nan, length, mean, quiet, read_only
from ..sample import make_sample


class Lines(NamedTuple):
    """An entry for each line. It is NaN where x does not vary, and r also where y does not."""

    intercept: Array
    slope: Array
    r: Array


@quiet
def fit_lines(x: Any, y: Any) -> Lines:
    """A line for each row of two tables of samples. Either may be one row that all lines share."""
    check_same_rows(x, y)
    try:
        x, y = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
        (x_mean, dx, x_unit), (y_mean, dy, y_unit) = _standardise(x), _standardise(y)
    except (ValueError, IndexError):
        raise FitlensError(
            "x and y must be tables of numbers with a row for each sample."
        ) from None
    sxx, sxy, syy = (np.einsum("...i,...i", *pair) for pair in ((dx, dx), (dx, dy), (dy, dy)))
    return _lines(x_mean, y_mean, sxx, sxy, syy, y_unit / x_unit)


@quiet
def lines_with_point(x: Values, y: Values, new_x: Any, new_y: Any) -> Lines:
    """The line through the data and one more point, for every point of a grid."""
    sample = make_sample(x, y)
    sample.require_rows(1, "A line")
    xs, ys, n = sample.only_x("A line"), sample.y, len(sample.y)
    dx, dy = deviations(xs), deviations(ys)
    x_unit, y_unit = length(dx) or 1.0, length(dy) or 1.0
    dx, dy = dx / x_unit, dy / y_unit
    far_x, far_y = np.broadcast_arrays(np.subtract(new_x, mean(xs)), np.subtract(new_y, mean(ys)))
    u, v, share = far_x / x_unit, far_y / y_unit, n / (n + 1)
    return _lines(
        mean(xs) + far_x / (n + 1),
        mean(ys) + far_y / (n + 1),
        dx.dot(dx) + share * u * u,
        dx.dot(dy) + share * u * v,
        dy.dot(dy) + share * v * v,
        y_unit / x_unit,
    )


@quiet
def sse_of_lines(x: Values, y: Values, intercept: Any, slope: Any) -> Array:
    """Σ(y − intercept − slope·x)² for every line of a grid, without a pass over the data each."""
    sample = make_sample(x, y)
    sample.require_rows(1, "A line")
    xs, ys = sample.only_x("A line"), sample.y
    dx, dy = deviations(xs), deviations(ys)
    spread = length(dx)
    best = (dx / spread).dot(dy) / spread if spread else 0.0
    tilt = np.subtract(slope, best) * spread
    lift = np.add(intercept, np.multiply(slope, mean(xs))) - mean(ys)
    return finite_or_nan(np.square(length(dy - best * dx)) + tilt**2 + len(xs) * lift**2)


def _standardise(table: Array) -> tuple[Array, Array, Array]:
    """Each row's mean, its deviations in units of its range, and that range."""
    low, high = table.min(axis=-1, keepdims=True), table.max(axis=-1, keepdims=True)
    varies = high - low > 2 * EPSILON * np.maximum(high, -low)
    unit = np.where(varies, high - low, 1.0)
    scaled = (table - low) * (varies / unit)
    centre = scaled.mean(axis=-1, keepdims=True)
    return (low + centre * unit)[..., 0], scaled - centre, unit[..., 0]


def _lines(x_mean: Array, y_mean: Array, sxx: Array, sxy: Array, syy: Array, units: Any) -> Lines:
    slope, r = sxy / sxx * units, np.clip(sxy / np.sqrt(sxx) / np.sqrt(syy), -1, 1)
    return Lines(*(read_only(finite_or_nan(v)) for v in (y_mean - slope * x_mean, slope, r)))
