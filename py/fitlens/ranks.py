"""Ranks, and the counting of out-of-order pairs in n log n time."""

import math
from collections.abc import Iterator

import numpy as np

from .distributions import normal_p_value
from .numerics import Array, Indices, Mask

EXACT_ROWS = 33
_LONG = 1000


def stable_order(values: Array) -> Indices:
    """A stable argsort along the last axis, in linear time if the values are spread out.

    NumPy sorts 16-bit keys by counting. Two rounds of that leave its merge sort next to no work.
    """
    is_long = values.size and values.ndim and values.shape[-1] >= _LONG
    if not is_long or not 1e-290 < (spread := float(np.ptp(values))) < math.inf:
        return np.argsort(values, kind="stable")
    if values.ndim > 1:
        return np.array([stable_order(row) for row in values])
    keys = ((values - values.min()) * (2**31 / spread)).astype(np.uint32)
    order = np.argsort(keys.astype(np.uint16), kind="stable")
    order = order[np.argsort((keys >> 16).astype(np.uint16)[order], kind="stable")]
    return order[np.argsort(values[order], kind="stable")]


def run_lengths(changes: Mask) -> Indices:
    """The lengths of runs of equal values, given where each sorted value differs from the last."""
    return np.diff(np.flatnonzero(np.concatenate(([True], changes, [True]))))


def tie_sizes(values: Array) -> tuple[int, ...]:
    """How many times each different value occurs, from the least value upwards."""
    ordered = np.sort(values)
    return tuple(run_lengths(ordered[1:] != ordered[:-1]).tolist())


def ranks(values: Array) -> Array:
    """Ranks from 1. Tied values share the mean of their ranks."""
    order = stable_order(values)
    ordered = values[order]
    ties = run_lengths(ordered[1:] != ordered[:-1])
    result = np.empty(len(values))
    result[order] = np.repeat(np.cumsum(ties) - (ties - 1) / 2, ties)
    return result


def inversions(permutation: Indices) -> Iterator[tuple[Indices, Indices, Indices, Indices]]:
    """The pairs of 0 … n − 1 that stand out of order, found by a radix sort from the top bit.

    Each bit yields (values, counts, arranged, firsts): values[i] is out of order with the counts[i]
    values that start at arranged[firsts[i]].
    """
    values = permutation.astype(np.int32)
    places = np.arange(len(values), dtype=np.int32)
    for bit in reversed(range((len(values) - 1).bit_length())):
        high = (values >> bit) & 1
        block = places >> (bit + 1) << (bit + 1)  # where the values with these upper bits start
        highs_before = np.cumsum(high, dtype=np.int32) - high - (block >> 1)
        firsts = block + (1 << bit)
        arranged = np.empty_like(values)
        counts = highs_before * (1 - high)
        arranged[places - counts + high * (firsts + highs_before - places)] = values
        yield values, counts, arranged, firsts
        values = arranged


def count_inversions(permutation: Indices) -> int:
    """How many pairs stand out of order."""
    return sum(int(counts.sum(dtype=np.int64)) for _, counts, _, _ in inversions(permutation))


def kendall(x: Array, y: Array) -> tuple[float, float]:
    """τ-b and its p-value: exact up to 33 rows without ties, else by the normal curve."""
    n = len(x)
    order = stable_order(y)
    order = order[stable_order(x[order])]
    x, y = x[order], y[order]
    by_y = stable_order(y)
    discordant = count_inversions(by_y)
    new_x = x[1:] != x[:-1]
    x_runs, y_runs, both_runs = (
        run_lengths(changes).astype(float)
        for changes in (new_x, np.diff(y[by_y]) != 0, new_x | (y[1:] != y[:-1]))
    )
    pairs = n * (n - 1) // 2
    x_ties, y_ties, both = (int(t.dot(t - 1)) // 2 for t in (x_runs, y_runs, both_runs))
    score = pairs - x_ties - y_ties + both - 2 * discordant
    tau = max(-1.0, min(1.0, score / math.sqrt((pairs - x_ties) * (pairs - y_ties))))
    fewer = min(discordant, pairs - discordant)
    if not x_ties and not y_ties and (n <= EXACT_ROWS or fewer <= 1):
        return tau, min(1.0, 2 * _chance_of_at_most(fewer, n))
    spreads = [(t * (t - 1)).dot(2 * t + 5) for t in (x_runs, y_runs)]
    triples = [(t * (t - 1)).dot(t - 2) for t in (x_runs, y_runs)]
    variance = (
        (2 * pairs * (2.0 * n + 5) - spreads[0] - spreads[1]) / 18
        + x_ties * y_ties / pairs
        + triples[0] * triples[1] / (18.0 * pairs * (n - 2))
    )
    return tau, normal_p_value(score / math.sqrt(variance))


def _chance_of_at_most(count: int, n: int) -> float:
    """The chance that a shuffle of n values has at most so many pairs out of order."""
    chances = np.ones(1)
    for size in range(2, min(n, 200) + 1):  # By 200 the few chances that are wanted are all zero.
        chances = np.convolve(chances, np.full(size, 1 / size))[: count + 1]
    return float(chances.sum())
