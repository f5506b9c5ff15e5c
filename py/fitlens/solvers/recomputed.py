"""Q as √W·X·R⁻¹, for large data, where keeping it would take as much room as they do."""

import numpy as np

from ..numerics import Array, Indices, read_only
from .design import DesignMatrix
from .directions import Directions
from .qr import QR


class Recomputed(Directions):
    """It loses as many digits as the condition number has, so that must be small."""

    def __init__(self, design: DesignMatrix, qr: QR) -> None:
        self._design, self._sample, self.rank = design, design.sample, qr.q.rank
        self._r_inverse, self._leverage = qr.r_inverse, read_only(qr.q.leverage())

    def project(self, vector: Array) -> Array:
        vector, columns = self._sample.weighted(vector), self._design.each_column(self._sample.x)
        return np.asarray(np.dot([(vector * column).sum() for column in columns], self._r_inverse))

    def combine(self, amounts: Array) -> Array:
        total, columns = np.zeros(len(self._sample.y)), self._design.each_column(self._sample.x)
        for value, column in zip(self._r_inverse.dot(amounts), columns, strict=True):
            total += value * column
        return self._sample.weighted(total)

    def at(self, rows: Indices | slice) -> Array:
        x, weights = {name: x[rows] for name, x in self._sample.x.items()}, self._sample.weights
        qt = self._r_inverse.T @ self._design.columns(x)
        return np.asarray(qt if weights is None else qt * np.sqrt(weights[rows]))

    def leverage(self) -> Array:
        return self._leverage
