"""The median of the slopes between all pairs of points, without listing all n² of them.

Two points swap places in the order of y − t·x just as t passes their slope. So the slopes below t
can be counted, and those between two values of t sampled, as out-of-order pairs. A few rounds of
sampling narrow the range until what is left can be listed (Dillencourt, Mount and Netanyahu, 1992).
"""

import math
from typing import NamedTuple

import numpy as np

from ..numerics import Array, Indices, median
from ..ranks import count_inversions, inversions, run_lengths, stable_order

_LISTED = 200_000


class _Cut(NamedTuple):
    slope: float
    below: int  # how many slopes are less
    order: Indices


def median_slope(x: Array, y: Array) -> float:
    """Pairs with the same x have no slope. There must be at least one pair that has."""
    order = np.lexsort((y, x))
    x, y = x[order], y[order]
    ties = run_lengths(x[1:] != x[:-1]).astype(float)
    total = (len(x) ** 2 - int(ties.dot(ties))) // 2
    lowest = _Cut(-math.inf, 0, np.arange(len(x)))
    highest = _Cut(math.inf, total, stable_order(-x))
    middle = _Selection(x, y).select(sorted({(total - 1) // 2, total // 2}), lowest, highest)
    return sum(slope / len(middle) for slope in middle)


class _Selection:
    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y = x, y
        self.centred = x - median(x), y - median(y)
        self.budget = max(_LISTED, len(x))
        self.hair = 0.0  # Slopes closer than this count as tied.

    def cut(self, slope: float) -> _Cut:
        order = stable_order(self.centred[1] - slope * self.centred[0])
        return _Cut(slope, count_inversions(order), order)

    def slopes_between(self, low: _Cut, high: _Cut, stride: int) -> Array:
        """Every stride-th of the slopes between two cuts, sorted."""
        places = np.empty_like(low.order)
        places[low.order] = np.arange(len(places))
        found, skip = [], stride // 2
        for values, counts, arranged, firsts in inversions(places[high.order]):
            ends = np.cumsum(counts, dtype=np.int64)
            picks = np.arange(skip, ends[-1], stride, dtype=np.int64)
            skip = (skip - int(ends[-1])) % stride
            at = np.searchsorted(ends, picks, side="right")
            partners = arranged[(firsts[at] + ends[at] - 1 - picks).astype(np.intp)]
            i, j = low.order[values[at]], low.order[partners]
            found.append((self.y[j] - self.y[i]) / (self.x[j] - self.x[i]))
        slopes = np.concatenate(found)
        return np.sort(slopes[~np.isnan(slopes)])

    def select(self, ranks: list[int], low: _Cut, high: _Cut) -> list[float]:
        """The slopes at one rank, or two adjacent ones, known to lie between two cuts."""
        stride = 1 + (high.below - low.below) // self.budget
        slopes = np.clip(self.slopes_between(low, high, stride), low.slope, high.slope)

        def at(rank: int, margin: int = 0) -> float:
            return float(
                slopes[max(0, min(len(slopes) - 1, (rank - low.below) // stride + margin))]
            )

        self.hair = self.hair or 1e-12 * median(
            np.abs(slopes[slopes != 0] if slopes.any() else slopes + 1)
        )
        if stride == 1 or high.slope - low.slope <= 3 * self.hair:
            return [at(rank) for rank in ranks]
        margin = 2 * math.isqrt(len(slopes))
        under, over = at(ranks[0], -margin), at(ranks[-1], margin)
        # Cutting just inside the sampled slopes always makes progress, however many are tied.
        for slope in (under + self.hair, over - self.hair, under - self.hair, over + self.hair):
            if low.slope < slope < high.slope:
                cut = self.cut(slope)
                if cut.below <= ranks[0]:
                    low = cut
                elif cut.below > ranks[-1]:
                    high = cut
                else:
                    return self.select(ranks[:1], low, cut) + self.select(ranks[1:], cut, high)
        return self.select(ranks, low, high)
