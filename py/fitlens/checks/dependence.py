"""The test for errors that carry over from each row to the next, as in a time series."""

from typing import NamedTuple

import numpy as np

from ..distributions import normal_p_value
from ..numerics import Array, length, mean
from ..solvers.influence import Influence
from .residuals import Residuals

DEPENDENCE_LEVEL = 0.01
LEVEL_BESIDE_WAVES = 0.15  # for the second test that rows sorted by x must pass
WAVE_POWERS = 16

LEAST_CORRELATION = 0.4  # in the fit's own residuals
LEAST_EXCESS = 0.15  # over what independent errors would give, once a curve is removed
LEAST_SHARE_LEFT = 0.02  # With less of SSE left by a smooth curve, the curve is the fault.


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


def _is_correlated(influence: Influence, level: float) -> bool:
    """A one-sided test of r = eᵀAe / eᵀe, by its exact mean and variance under independence."""
    q, df = influence.qr.qt, influence.df
    neighbours = np.zeros_like(q)  # A·Q, where A averages each row's two neighbours
    neighbours[:, 1:] += q[:, :-1] / 2
    neighbours[:, :-1] += q[:, 1:] / 2
    inner = q @ neighbours.T
    trace = -inner.trace()
    trace_of_square = (q.shape[1] - 1) / 2 - 2 * length(neighbours.ravel()) ** 2 + (inner**2).sum()
    variance = 2 * (df * trace_of_square - trace**2) / (df**2 * (df + 2))
    excess = lag_correlation(influence.weighted_residuals) - trace / df
    return excess >= LEAST_EXCESS and normal_p_value(excess / np.sqrt(variance)) / 2 < level


def is_sorted(values: Array) -> bool:
    """Whether the values run one way, but for one row or a few big steps back to start again."""
    steps = np.diff(values)
    back, forward = sorted((steps[steps > 0], -steps[steps < 0]), key=len)
    return len(back) <= 1 or (4 * len(back) <= len(forward) and mean(back) > mean(forward))


def _sets_the_order(axis: Array) -> bool:
    """Whether nine steps in ten go one way, as in a series that grows but for a few setbacks."""
    steps = np.diff(axis)
    return bool(max(np.mean(steps > 0), np.mean(steps < 0)) >= 0.9)


def find_dependence(own: Residuals, unbent: Residuals, y: Array) -> Dependence | None:
    """Durbin and Watson's test in row order, on `unbent`: what is left once any bend is removed.

    Sorting makes neighbours alike too. Rows sorted by y are not tested, unless x alone sets the
    same order. Rows sorted by x must stay alike when a flexible curve is taken from them.
    """

    def persists(left: Residuals, level: float) -> bool:
        is_left = left.influence.root_sse >= LEAST_SHARE_LEFT**0.5 * own.influence.root_sse
        return left.can_be_tested and is_left and _is_correlated(left.influence, level)

    axes = [own.along(name) for name in own.axes if name is not None]
    is_by_y = is_sorted(y)
    sorting = next(filter(_sets_the_order if is_by_y else is_sorted, axes), None)
    if is_by_y and sorting is None:
        return None
    if not persists(unbent, DEPENDENCE_LEVEL / own.among):
        return None
    if sorting is not None:
        ranks = np.sort(sorting).searchsorted(sorting) * (2 / len(sorting)) - 1
        added = unbent.influence.rank - own.influence.rank
        df = own.influence.df  # Among few rows, many powers would follow a random walk too.
        count = min(df // 2, 8 + df // 20, WAVE_POWERS) - added
        # Powers of the ranks follow a curve better where x is skewed.
        if not all(persists(unbent.bent(x, count), LEVEL_BESIDE_WAVES) for x in (sorting, ranks)):
            return None
    return Dependence(lag_correlation(unbent.influence.weighted_residuals), sorting is not None)
