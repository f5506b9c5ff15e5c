"""The test for errors that carry over from each row to the next, as in a time series."""

import math
from typing import NamedTuple

import numpy as np

from ..distributions import normal_p_value
from ..numerics import Array, length, mean
from ..solvers.influence import Influence
from .residuals import Residuals

DEPENDENCE_LEVEL = 0.01
LEAST_CORRELATION = 0.4
LEAST_SHARE_LEFT = 0.05  # With less of SSE left by a smooth curve, the curve is the fault.
MOST_POWERS = 10


class Dependence(NamedTuple):
    """`correlation` is of each residual with the next, once any bend is removed."""

    correlation: float
    is_along_x: bool  # The rows are in the order of x, so wiggles in the curve would look the same.


def lag_correlation(residuals: Array) -> float:
    """Σeᵢeᵢ₊₁ / Σeᵢ², which is about 1 − d/2 for Durbin and Watson's d."""
    e = residuals / (length(residuals) or 1)
    return float(e[1:].dot(e[:-1]))


def variance_inflation(correlation: float, column: Array) -> float:
    """How much errors with this lag correlation swell the variance of a column's coefficient."""
    product = correlation and correlation * max(lag_correlation(column), 0)
    return (1 + product) / (1 - product)


def _p_value(influence: Influence) -> float:
    """One-sided, from the exact mean and variance of r = eᵀAe / eᵀe for independent errors."""
    q, df = influence.qr.qt, influence.df
    neighbours = np.zeros_like(q)  # AQ
    neighbours[:, 1:] += q[:, :-1] / 2
    neighbours[:, :-1] += q[:, 1:] / 2
    inner = q @ neighbours.T
    trace = -inner.trace()
    trace_of_square = (q.shape[1] - 1) / 2 - 2 * length(neighbours.ravel()) ** 2 + (inner**2).sum()
    variance = 2 * (df * trace_of_square - trace**2) / (df**2 * (df + 2))
    z = (lag_correlation(influence.weighted_residuals) - trace / df) / math.sqrt(
        max(variance, 1e-300)
    )
    return normal_p_value(z) / 2 if z > 0 else 1.0


def is_sorted(values: Array) -> bool:
    """Whether the values run one way, but for one row or a few big steps back to start again."""
    steps = np.diff(values)
    back, forward = sorted((steps[steps > 0], -steps[steps < 0]), key=len)
    return len(back) <= 1 or (4 * len(back) <= len(forward) and mean(back) > mean(forward))


def _sets_the_order(axis: Array) -> bool:
    steps = np.diff(axis)
    return bool((steps > 0).all() or (steps < 0).all())


def find_dependence(own: Residuals, unbent: Residuals, y: Array) -> Dependence | None:
    """Durbin and Watson's test in row order, on `unbent`: what is left once any bend is removed.

    Sorting makes neighbours alike too. Rows sorted by y are not tested, unless x alone sets the
    same order. Rows sorted by x must stay alike when a flexible curve is taken from them.
    """
    if not (own.can_be_tested and unbent.can_be_tested):
        return None
    correlation = lag_correlation(unbent.influence.weighted_residuals)
    if correlation < LEAST_CORRELATION:
        return None
    axes = [axis for name, axis in own.axes.items() if name is not None]
    if is_sorted(y) and not any(map(_sets_the_order, axes)):
        return None
    sorting = next(filter(is_sorted, axes), None)
    if sorting is not None:
        ranks = np.sort(sorting).searchsorted(sorting) * (2 / len(sorting)) - 1
        added = unbent.influence.rank - own.influence.rank
        unbent = unbent.bent(ranks, min(own.influence.df // 7, MOST_POWERS) - added)
    share_left = (unbent.influence.root_sse / own.influence.root_sse) ** 2
    if not unbent.can_be_tested or share_left < LEAST_SHARE_LEFT:
        return None
    is_clear = _p_value(unbent.influence) < DEPENDENCE_LEVEL / own.among
    return Dependence(correlation, sorting is not None) if is_clear else None
