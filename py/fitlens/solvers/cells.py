"""Least squares for a model with many groups, at a cost that hardly depends on how many.

A cell is the rows that share a level of every group. Within one, each term is either zero or one of
a few shapes, such as 1 and x. So the shapes are made orthonormal within each cell, and what is left
to factorise has only a row for each shape in each cell.
"""

import numpy as np
from numpy import linalg

from ..numerics import Array, Indices, lazy
from .design import DesignMatrix
from .directions import Dense, Directions
from .double_double import DoubleDouble
from .qr import DEPENDENT, QR, factorise, factorise_each
from .terms import Term

_TERMS_PER_SHAPE = 3  # With fewer, sorting every product into its cell costs more than it saves.


class Cells:
    """The cell of each row, the shape of each term, and the cells in which each term is present."""

    def __init__(
        self, of_row: Indices, shapes: list[Term], shape_of: list[int], present: Array
    ) -> None:
        self.of_row, self.shapes, self.count = of_row, shapes, present.shape[1]
        self._shape_of, self._present = shape_of, present[:, None]

    @lazy
    def _recipe(self) -> Array:
        """Takes the terms' coefficients to those of each shape in each cell."""
        return self._in_terms(np.eye(len(self.shapes))[:, :, None])

    def _in_terms(self, of_shapes: Array) -> Array:
        """From shapes × directions × cells to terms × (directions × cells)."""
        return (of_shapes.take(self._shape_of, 0) * self._present).reshape(len(self._present), -1)

    def add_up(self, values: Array, rows: slice = slice(None)) -> Array:
        """Each cell's sum of the values at these rows."""
        return np.asarray(np.bincount(self.of_row[rows], values, self.count), dtype=float)

    def _spread(self, of_cells: Array) -> Array:
        return of_cells.take(self.of_row)

    def amounts(self, beta: DoubleDouble) -> DoubleDouble:
        """The coefficient of each shape in each cell: shapes × cells."""
        return beta.summed(lambda part: part.dot(self._recipe).reshape(-1, self.count))

    def totals(self, sums: DoubleDouble) -> DoubleDouble:
        """A sum for each term, from one for each shape in each cell."""
        return sums.summed(lambda part: self._recipe.dot(part.ravel()))

    def factorise(self, columns: Array, roundings: Array) -> QR:
        """The terms' QR factors, from the columns of the shapes, which are overwritten."""
        # Each shape is scaled within each cell, so that no square overflows or vanishes.
        units = np.array([self.add_up(np.abs(column)) for column in columns])
        for column, unit in zip(columns, np.where(units, units, 1), strict=True):
            column /= self._spread(unit)
        r = factorise_each(columns, self.count, lambda u, v: self.add_up(u * v), self._spread)
        r *= units[:, None]
        small = _factorise_at_once(self._in_terms(r), roundings)
        return small._replace(q=_ByCell(self, columns, small.qt))


def find_cells(design: DesignMatrix) -> Cells | None:
    """The cells of a model's groups, if they are few enough to save work."""
    terms, codes = design.terms, design.codes
    places = {powers: k for k, powers in enumerate(dict.fromkeys([t.powers for t in terms]))}
    if len(terms) < _TERMS_PER_SHAPE * len(places):
        return None
    of_row, count = np.zeros(len(design.sample.y), dtype=np.intp), 1
    for numbers, levels in codes.values():
        of_row, count = of_row * len(levels) + numbers, count * len(levels)
        if count > len(levels):  # Empty cells get no number.
            filled = np.cumsum(np.bincount(of_row) > 0)
            of_row, count = filled.take(of_row) - 1, int(filled[-1])
    if count * len(places) > max(len(of_row) / 2, 2 * len(terms)):
        return None
    wanted = {name: [-1] * len(terms) for name in codes}  # −1 where any level will do
    for k, term in enumerate(terms):
        for name, level in term.levels:
            wanted[name][k] = codes[name][1][level]
    present, of_cell = np.ones((len(terms), count)), np.empty(count, dtype=np.intp)
    for name, (numbers, _) in codes.items():
        of_cell[of_row], own = numbers, np.array(wanted[name])[:, None]
        present *= (own == of_cell) | (own < 0)
    shapes = [Term("", powers=powers) for powers in places]
    return Cells(of_row, shapes, [places[term.powers] for term in terms], present)


def _factorise_at_once(columns: Array, roundings: Array) -> QR:
    """LAPACK is far quicker over many short columns, but cannot drop one that is dependent."""
    count, rows = columns.shape
    q, r = linalg.qr(columns.T)
    if count <= rows and r.diagonal().all():
        r_inverse, sizes = linalg.inv(r), np.sqrt(np.vecdot(columns, columns))
        amounts = np.abs(r_inverse)
        bulks = sizes.dot(amounts)
        is_clear = 100 * DEPENDENT * np.maximum(roundings, sizes).dot(amounts) < 1
        if sizes.min() > 1e-140 and is_clear.all():
            return QR(Dense(q.T), r_inverse, list(range(count)), {}, float(bulks.max()), r[:0])
    return factorise(columns, roundings)


class _ByCell(Directions):
    """Q as a `mix` of the `local` directions, each of which is orthonormal within every cell."""

    def __init__(self, cells: Cells, local: Array, mix: Array) -> None:
        self._cells, self._local, self._mix, self.rank = cells, local, mix, len(mix)
        self._mixes = mix.reshape(len(mix), len(local), cells.count).swapaxes(0, 1)

    def project(self, vector: Array) -> Array:
        sums = [self._cells.add_up(direction * vector) for direction in self._local]
        return np.asarray(self._mix.dot(np.concatenate(sums)))

    def combine(self, amounts: Array) -> Array:
        return self._weighed(amounts.dot(self._mix).reshape(len(self._local), -1))

    def at(self, rows: Indices | slice) -> Array:
        return self._weighed(self._mixes, rows)

    def leverage(self) -> Array:
        total = np.zeros(len(self._cells.of_row))
        for direction, mix in zip(self._local, self._mixes, strict=True):
            total += direction * self._weighed((self._mixes * mix).sum(axis=1))
        return total

    def _weighed(self, amounts: Array, rows: Indices | slice = slice(None)) -> Array:
        """The sum of the local directions, given an amount of each in each cell."""
        cells = self._cells.of_row[rows]
        total: Array = amounts[0].take(cells, axis=-1) * self._local[0, rows]
        for k in range(1, len(amounts)):
            total += amounts[k].take(cells, axis=-1) * self._local[k, rows]
        return total
