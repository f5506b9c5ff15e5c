"""The QR factorisation behind every fit, by Gram–Schmidt, dropping dependent columns in order.

`factorise` is for one matrix. It takes all of Q from a column in two matrix products (classical
Gram–Schmidt), and says what each dropped column depends on. `factorise_each` is for many matrices
of a few columns. They have no common Q, so it takes one direction at a time from all of them
together (modified Gram–Schmidt).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..numerics import EPSILON, Array, length
from .directions import Dense, Directions

# Spreadsheets keep 15 digits, so columns that agree to 14 are the same column.
DEPENDENT = 1e-14
# If v − QQᵀv keeps this share of v's length, little cancelled and no rounding error needs sweeping.
_LITTLE_CANCELLED = 0.6


class QR(NamedTuple):
    """X = QR, held as Q and R⁻¹. The least-squares coefficients are then β = R⁻¹Qᵀy."""

    q: Directions
    r_inverse: Array  # columns × rank, with zeros for a dropped column
    kept: list[int]
    dependencies: dict[int, list[int]]  # each dropped column, and the columns that make it up
    condition: float
    null_vectors: Array = np.empty((0, 0))  # dropped columns × columns; X times each is zero

    @property
    def qt(self) -> Array:
        """Qᵀ written out, rank × rows. On large data, ask `q` for just what is needed."""
        return self.q.at(slice(None))

    def one_minus_leverage(self, leverage: Array) -> Array:
        """1 − h, exact even for a far-out row, and NaN where the leverage is 1."""
        n, freedom, least = len(leverage), 1 - leverage, 20 * EPSILON * self.condition
        if n == self.q.rank:
            return np.full(n, np.nan)
        rows = (freedom < 1e-4).nonzero()[0]
        freedom[rows] = np.nan
        if len(rows) > 2 and n <= 1000:  # Many groups of one row: see at once which are pinned.
            qt = self.qt
            others = qt[:, rows].T @ qt
            others[np.arange(len(rows)), rows] = 0
            rows = rows[(others * others).sum(axis=1) > least * least]
        for row in rows:
            alone = np.zeros(n)
            alone[row] = 1
            size = orthogonalise(self.q, alone, 1.0)[1]
            freedom[row] = size * size if size > least else np.nan
        return freedom


def orthogonalise(q: Directions | Array, vector: Array, size: float) -> tuple[Array, float]:
    """Replace v, of length `size`, by v − QQᵀv. Gives Qᵀv and the new length.

    Q may be given as the array Qᵀ.
    """
    q = q if isinstance(q, Directions) else Dense(q)
    projections = np.zeros(q.rank)
    for _ in range(3 if q.rank else 0):
        step = q.project(vector)
        vector -= q.combine(step)
        projections += step
        before, size = size, length(vector)
        if size > _LITTLE_CANCELLED * before:
            break
    return projections, size


def factorise(columns: Array, roundings: Array | None = None) -> QR:
    """Factorise columns, given as the rows of a matrix, which is overwritten.

    `roundings` has the length of each column before centring, which sets its rounding error.
    """
    count = len(columns)
    sizes = np.array([length(column) for column in columns])
    roundings = sizes if roundings is None else np.maximum(roundings, sizes)
    r_inverse = np.zeros((count, count))
    kept: list[int] = []
    dependencies: dict[int, list[int]] = {}
    condition, null_vectors = 1.0, []
    for k, column in enumerate(columns):
        rank = len(kept)
        projections, size = orthogonalise(columns[:rank], column, sizes[k])
        combination = -r_inverse[:, :rank].dot(projections)
        combination[k] = 1
        amounts = np.abs(combination)
        bulk = float(amounts.dot(sizes))
        # Even a column far from zero, such as a timestamp, is sound until most of it cancels.
        rounding = min(DEPENDENT * amounts.dot(roundings), 1e-3 * bulk)
        if size <= rounding or size == 0:  # An overflow in an earlier column makes `rounding` NaN.
            combination[:k][amounts[:k] * sizes[:k] <= 1e-7 * sizes[k]] = 0
            dependencies[k] = np.flatnonzero(combination[:k]).tolist()
            null_vectors.append(combination)
            continue
        np.divide(column, size, out=columns[rank])
        r_inverse[:, rank] = combination / size
        condition = max(condition, bulk / size)
        kept.append(k)
    rank, nulls = len(kept), np.array(null_vectors).reshape(len(null_vectors), count)
    return QR(Dense(columns[:rank]), r_inverse[:, :rank], kept, dependencies, condition, nulls)


def factorise_each(
    columns: Array,
    count: int,
    dots: Callable[[Array, Array], Array],
    spread: Callable[[Array], Array],
    least: float = 0.0,
) -> Array:
    """X = QR for `count` matrices. Q overwrites the columns, and Rⱼₖ is `result[k, j]` for each.

    `columns[k]` holds column k of every matrix. `dots` gives uᵀv within each matrix, and `spread`
    puts a number for each matrix beside its rows. A column that adds no more than `least` to those
    before it is zero in Q and on R's diagonal.
    """
    r = np.zeros((len(columns), len(columns), count))
    for k, column in enumerate(columns):
        before = sizes = np.sqrt(dots(column, column))
        for _ in range(2 if k else 0):
            for j, direction in enumerate(columns[:k]):
                projections = dots(direction, column)
                column -= direction * spread(projections)
                r[k, j] += projections
            before, sizes = sizes, np.sqrt(dots(column, column))
            if (sizes >= _LITTLE_CANCELLED * before).all():
                break
        # What cancels twice is only rounding (Kahan), as where x is constant in a group.
        is_new = sizes > np.maximum(before / 2, least)
        column /= spread(np.where(is_new, sizes, np.inf))
        r[k, k] = sizes * is_new
    return r
