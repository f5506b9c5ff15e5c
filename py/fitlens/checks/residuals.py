"""Residuals that can be refitted without some rows, or with a bend allowed for."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..numerics import GOLDEN, Array, Indices, extremes, length
from ..solvers.directions import Dense, Joined
from ..solvers.influence import Influence
from ..solvers.qr import QR, factorise, orthogonalise

ROUNDING = 1e-9
MOST_TESTED, _RUN = 100_000, 200  # rows in a test for a pattern, and in each run of them
NO_ROWS: Indices = np.array([], dtype=np.intp)

Axis = str | None  # a variable's name, or None for the fitted value


class Residuals(NamedTuple):
    """Weighted residuals, with the axes along which a pattern is looked for."""

    influence: Influence
    axes: dict[Axis, Array]  # in their own units
    root_weights: Array
    next_power: int  # the lowest power of an axis that the model may lack
    among: float  # how many fits share the false alarms
    set_aside: Indices = NO_ROWS

    @property
    def can_be_tested(self) -> bool:
        """Whether there is any scatter to judge a pattern against."""
        return self.influence.df >= 2 and self.influence.root_sse > 0

    @property
    def most_powers(self) -> int:
        """How many new powers of an axis make up a bend."""
        return min(4 if len(self.axes) == 1 else 1, self.influence.df - 1)

    def along(self, name: Axis) -> Array:
        """An axis from −1 to 1. It is not kept, since all of them take as much room as the data."""
        return to_unit_range(self.axes[name])

    def without(self, rows: Indices, most: float = math.inf) -> "Residuals":
        """What the same model leaves when it is fitted to the other rows, or to `most` of them.

        Those are runs of neighbours, spread by the golden ratio so that they match no period.
        """
        n = len(self.root_weights)
        if not len(rows) and n <= most:
            return self
        keep = np.full(n, n <= most)
        for run in range(int(most) // _RUN if n > most else 0):
            start = int(run * GOLDEN % 1 * n)
            keep[start : start + _RUN] = True
        keep[rows] = False
        kept = np.flatnonzero(keep)
        qr = factorise(self.influence.qr.q.at(kept))
        return self._replace(
            influence=_refitted(qr, self.influence.weighted_residuals[kept]),
            axes={name: axis[kept] for name, axis in self.axes.items()},
            root_weights=self.root_weights[kept],
            set_aside=rows,
        )

    def calmed(self, rows: Indices) -> "Residuals":
        """`without` these rows, and with no more of the others than it takes to see a pattern."""
        return self.without(rows, MOST_TESTED)

    def new_powers(self, axis: Array, count: int) -> Iterator[tuple[int, Array]]:
        """The next powers of an axis that the model lacks, each with its orthonormal direction."""
        held, column = self.influence.qr.q, self.root_weights.copy()
        rank = held.rank
        for power in range(count + min(rank, 16)):
            if held.rank >= rank + count:
                return
            if power >= self.next_power:
                new, whole = column.copy(), length(column)
                if (size := orthogonalise(held, new, whole)[1]) > ROUNDING * whole:
                    new /= size
                    held = Joined(held, Dense(new[None]))
                    yield power, new
            column *= axis

    def bent(self, axis: Array, count: int) -> "Residuals":
        """What is left once the model is given the next `count` powers of an axis."""
        added = np.array([direction for _, direction in self.new_powers(axis, count)])
        q = Joined(self.influence.qr.q, Dense(added.reshape(-1, len(axis))))
        qr = QR(q, np.eye(q.rank), list(range(q.rank)), {}, self.influence.qr.condition)
        return self._replace(influence=_refitted(qr, self.influence.weighted_residuals.copy()))


def _refitted(qr: QR, misses: Array) -> Influence:
    before = length(misses)
    after = orthogonalise(qr.q, misses, before)[1]
    return Influence(qr, misses if after > ROUNDING * before else misses * 0)


def to_unit_range(values: Array) -> Array:
    """The values shifted and scaled to run from −1 to 1."""
    low, high = extremes(values)
    return (values - (low / 2 + high / 2)) / (high / 2 - low / 2 or 1)


def inverse(matrix: Array) -> Array | None:
    """A small matrix's inverse, or None. NumPy's would add LAPACK to what the page starts with."""
    qr = factorise(matrix.T.copy())
    return None if qr.dependencies else qr.r_inverse @ qr.qt
