"""Orthonormal directions in the space of the rows: the columns of Q in X = QR.

Q is as large as the data, so it is used through a few products, and need not be written out.
"""

import numpy as np

from ..numerics import Array, Indices

_LONG = 1000  # Without BLAS, as in a browser, einsum is the quickest way along longer rows.


class Directions:
    """What can be asked of Q."""

    rank: int  # how many directions there are

    def project(self, vector: Array) -> Array:
        """Qᵀv."""
        raise NotImplementedError

    def combine(self, amounts: Array) -> Array:
        """Qa."""
        raise NotImplementedError

    def at(self, rows: Indices | slice) -> Array:
        """Qᵀ at some rows: rank × rows."""
        raise NotImplementedError

    def leverage(self) -> Array:
        """h, the diagonal of the hat matrix QQᵀ."""
        raise NotImplementedError


class Dense(Directions):
    """Qᵀ written out: rank × rows."""

    def __init__(self, qt: Array) -> None:
        self.qt, self.rank = qt, len(qt)

    def project(self, vector: Array) -> Array:
        qt = self.qt
        result: Array = np.einsum("ij,j->i", qt, vector) if len(vector) > _LONG else qt.dot(vector)
        return result

    def combine(self, amounts: Array) -> Array:
        qt = self.qt
        result: Array = np.einsum("i,ij", amounts, qt) if qt.shape[1] > _LONG else amounts.dot(qt)
        return result

    def at(self, rows: Indices | slice) -> Array:
        return self.qt[:, rows] if isinstance(rows, slice) else self.qt.take(rows, axis=1)

    def leverage(self) -> Array:
        return np.asarray(np.einsum("ij,ij->j", self.qt, self.qt))


class Joined(Directions):
    """Two sets of directions at right angles to each other, with a copy of neither."""

    def __init__(self, first: Directions, second: Directions) -> None:
        self.first, self.second, self.rank = first, second, first.rank + second.rank

    def project(self, vector: Array) -> Array:
        return np.concatenate([self.first.project(vector), self.second.project(vector)])

    def combine(self, amounts: Array) -> Array:
        split = self.first.rank
        return self.first.combine(amounts[:split]) + self.second.combine(amounts[split:])

    def at(self, rows: Indices | slice) -> Array:
        return np.concatenate([self.first.at(rows), self.second.at(rows)])

    def leverage(self) -> Array:
        return self.first.leverage() + self.second.leverage()
