"""Exact p-values of rank correlations, ties included, by counting every pairing of x with y.

A distribution is a polynomial, whose coefficient of tᵏ counts the pairings that score k. It is
held in one big integer, with t a power of two, so that adding to a score is a shift.
"""

import math
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate

import numpy as np

from .numerics import Array
from .ranks import ranks, tie_sizes

Ties = tuple[int, ...]

_ALWAYS_ROWS = 12
_MOST_ROWS = 50
_MOST_STATES = 500


def exact_p_value(x: Array, y: Array, kendall: bool) -> float | None:
    """The share of pairings with |τ| or |ρ| at least the data's; None if too many to count."""
    n = len(x)
    if n > _MOST_ROWS:
        return None
    groups, blocks = sorted([tie_sizes(x), tie_sizes(y)], key=_states)
    if n > _ALWAYS_ROWS and _states(groups) > _MOST_STATES:
        return None
    u, v = 2 * ranks(x) - 2, 2 * ranks(y) - 2  # Whole numbers from 0, even with ties.
    if kendall:
        centre = (n * n - sum(size * size for size in blocks)) // 2
        distance = (np.sign(u - u[:, None]) * np.sign(v - v[:, None])).sum() / 2
    else:
        centre = n * (n - 1) ** 2
        distance = u.dot(v) - centre
    counts = _counts(blocks, groups, kendall)
    as_far = sum(
        count for score, count in enumerate(counts) if abs(score - centre) >= abs(distance)
    )
    return as_far / sum(counts)


def _states(ties: Ties) -> int:
    return math.prod(size + 1 for size in ties)


def _doubled_ranks(ties: Ties) -> list[int]:
    return [2 * end - size - 1 for size, end in zip(ties, accumulate(ties), strict=True)]


@lru_cache(maxsize=64)
def _counts(blocks: Ties, groups: Ties, kendall: bool) -> list[int]:
    """How many pairings give each score, as one variable's tied blocks take the other's values.

    A state says how many values of each tied group have been taken. Spearman's score is the sum
    of the products of the ranks. Kendall's is 2 for a concordant pair and 1 for a pair in a group.
    """
    width = math.factorial(sum(blocks)).bit_length()
    group_ranks = _doubled_ranks(groups)
    states, before = {(0,) * len(groups): 1}, 0
    for size, block_rank in zip(blocks, _doubled_ranks(blocks), strict=True):
        complete: dict[Ties, int] = defaultdict(int)
        for j, group in enumerate(groups):
            for taken, ways in list(states.items()):
                placed = sum(taken) - before  # This block's so far, all from lower groups.
                lower = sum(taken[:j]) - placed
                score = 2 * lower + taken[j] if kendall else block_rank * group_ranks[j]
                for count in range(1, min(group - taken[j], size - placed) + 1):
                    after = (*taken[:j], taken[j] + count, *taken[j + 1 :])
                    more = (ways * math.comb(group - taken[j], count)) << (width * score * count)
                    target = complete if placed + count == size else states
                    target[after] = target.get(after, 0) + more
        states, before = complete, before + size
    polynomial, mask = states[groups], (1 << width) - 1
    return [(polynomial >> shift) & mask for shift in range(0, polynomial.bit_length(), width)]
