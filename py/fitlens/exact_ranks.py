"""Exact p-values of rank correlations, ties included, by counting every pairing of x with y.

A distribution is a polynomial, whose coefficient of tᵏ counts the pairings that score k. It is
held in one big integer, with t a power of two, so that adding to a score is a shift.
"""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np

from .numerics import Array, Indices
from .ranks import ranks, tie_sizes

Ties = tuple[int, ...]

_ALWAYS_ROWS = 12
_MOST_ROWS = 200
_MOST_STATES = 500
_MOST_SCORE = 2500  # The polynomials are about twice as long as the mean score.


def exact_p_value(x: Array, y: Array, kendall: bool) -> float | None:
    """The share of pairings with |τ| or |ρ| at least the data's; None if too many to count."""
    n = len(x)
    if n > _MOST_ROWS:
        return None
    groups, blocks = sorted([tie_sizes(x), tie_sizes(y)], key=_states)
    u, v = _whole_ranks(x), _whole_ranks(y)
    if kendall:
        centre = (n * n - sum(size * size for size in blocks)) / 2
        distance = (np.sign(u - u[:, None]) * np.sign(v - v[:, None])).sum() / 2
    else:
        centre = u.sum() * v.sum() / n
        distance = u.dot(v) - centre
    if n > _ALWAYS_ROWS and (_states(groups) > _MOST_STATES or centre > _MOST_SCORE):
        return None
    counts, least = _counts(blocks, groups, kendall), abs(distance) - 1e-9
    return sum(c for score, c in enumerate(counts) if abs(score - centre) >= least) / sum(counts)


def _states(ties: Ties) -> int:
    return math.prod(size + 1 for size in ties)


def _whole_ranks(values: Array) -> Indices:
    """Ranks, shifted and stretched to the smallest whole numbers. That leaves ρ as it is."""
    doubled = (2 * ranks(values)).astype(np.intp)
    doubled -= doubled.min()
    return np.asarray(doubled // np.gcd.reduce(doubled))


def _rank_of_each(ties: Ties) -> list[int]:
    values = np.repeat(np.arange(len(ties), dtype=float), ties)
    return sorted(set(_whole_ranks(values).tolist()))


@lru_cache(maxsize=64)
def _counts(blocks: Ties, groups: Ties, kendall: bool) -> list[int]:
    """How many pairings give each score, as one variable's tied blocks take the other's values.

    A state says how many values of each tied group have been taken. Spearman's score is the sum
    of the products of the ranks. Kendall's is 2 for a concordant pair and 1 for a pair in a group.
    """
    digit = math.factorial(sum(blocks)).bit_length() // 8 + 1  # bytes that hold any count
    group_ranks = _rank_of_each(groups)
    states, before = {(0,) * len(groups): 1}, 0
    for size, block_rank in zip(blocks, _rank_of_each(blocks), strict=True):
        complete: dict[Ties, int] = defaultdict(int)
        for j, group in enumerate(groups):
            for taken, ways in list(states.items()):
                placed = sum(taken) - before  # This block's so far, all from lower groups.
                lower = sum(taken[:j]) - placed
                score = 2 * lower + taken[j] if kendall else block_rank * group_ranks[j]
                for count in range(1, min(group - taken[j], size - placed) + 1):
                    after = (*taken[:j], taken[j] + count, *taken[j + 1 :])
                    more = (ways * math.comb(group - taken[j], count)) << (
                        8 * digit * score * count
                    )
                    target = complete if placed + count == size else states
                    target[after] = target.get(after, 0) + more
        states, before = complete, before + size
    digits = states[groups].to_bytes(states[groups].bit_length() // 8 + 1, "little")
    return [int.from_bytes(digits[k : k + digit], "little") for k in range(0, len(digits), digit)]
