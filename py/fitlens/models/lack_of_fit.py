"""Where x repeats, split the residual variation into scatter among repeats and the curve's miss."""

import numpy as np

from ..inputs import encode, is_text
from ..numerics import EPSILON, Array, length
from ..ranks import run_lengths
from ..sample import Sample
from .anova import Anova, Variation


def lack_of_fit(sample: Sample, residuals: Array, rank: int) -> Anova | None:
    """F = ((SSE − pure error)/(g − p)) / (pure error/(n − g)), for g different x."""
    columns = [encode(x)[0] if is_text(x) else x for x in sample.x.values()]
    if not columns:
        return None
    order = np.lexsort(columns)
    changes = np.zeros(len(order) - 1, dtype=bool)
    for column in columns:
        changes |= column[order[1:]] != column[order[:-1]]
    sizes = run_lengths(changes)
    if not rank < len(sizes) < len(order):
        return None
    starts = np.cumsum(sizes) - sizes
    weights = np.ones(len(order)) if sample.weights is None else sample.weights[order]
    roots, shares = np.sqrt(weights), weights / np.repeat(np.add.reduceat(weights, starts), sizes)

    def group_means(values: Array) -> Array:
        return np.repeat(np.add.reduceat(shares * values, starts), sizes)

    y = sample.y[order]
    from_first = y - np.repeat(y[starts], sizes)
    pure = Variation(length(roots * (from_first - group_means(from_first))), len(y) - len(sizes))
    miss = length(roots * group_means(residuals[order]))
    lack = Variation(miss if miss > 16 * EPSILON * pure.root else 0.0, len(sizes) - rank)
    return Anova(
        [lack.row("Lack of fit", "lack of fit", against=pure), pure.row("Pure error", "pure error")]
    )
