"""Solve a linear least-squares problem to full precision: β = R⁻¹Qᵀy, where √W·X = QR.

One pass in ordinary doubles is nearly always enough. Where an estimate of its rounding error says
that digits were lost, the answer is refined with residuals computed to 32 digits.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..errors import FitlensError
from ..inputs import Columns, row_count
from ..numerics import EPSILON, Array, binary_exponent, is_constant, largest, length, mean
from ..sample import Sample
from .design import DesignMatrix
from .double_double import DoubleDouble
from .qr import factorise, orthogonalise
from .terms import Term

if TYPE_CHECKING:
    from .cells import Cells

_WANTED_ERROR = 3e-14
_WANTED_AMONG_GROUPS = 2e-10  # of an estimate that is there about 100 times too high
_MANY_LEVELS = 8  # terms of groups, from which it can pay to work cell by cell
LARGE = 200_000  # rows of input, beyond which Q is not kept
_CHUNK = 8192  # rows; keeps the many temporaries of double-double arithmetic in cache


def solve(terms: Sequence[Term], variables: Sample) -> "Solution":
    """Fit y on the terms. Centring spills into lower terms, so is given up if one is dropped."""
    uncentred: set[str] = set()
    while True:
        solution = Solution(design := DesignMatrix(terms, variables, uncentred))
        if not solution.qr.dependencies:
            return solution
        is_kept = np.bincount(solution.qr.kept, minlength=len(terms)) > 0
        spilling = {
            name
            for name, found in design.occurrences.items()
            for own, _, lower in found
            if lower is not None and (is_kept[own] & ~is_kept[lower]).any()
        }
        if spilling <= uncentred:
            return solution
        uncentred |= spilling


def _cells_of(design: DesignMatrix) -> "Cells | None":
    if sum([bool(term.levels) for term in design.terms]) < _MANY_LEVELS:
        return None
    from .cells import find_cells

    return find_cells(design)


class Solution:
    """The least-squares fit of y on a design matrix. Inside, y is in units that make |y| ≤ 1.

    `_beta` belongs to the design's well-conditioned basis, and `_plain` to the terms themselves.
    """

    def __init__(self, design: DesignMatrix) -> None:
        self.design, self._sample = design, design.sample
        y, weights = design.sample.y, design.sample.weights
        self._y_exponent = binary_exponent(largest(y))
        self._y_unit = 2.0**self._y_exponent
        self._y = y * (1 / self._y_unit)
        self._root_weights = roots = None if weights is None else np.sqrt(weights)

        self._cells = cells = _cells_of(design)
        self._shapes = cells.shapes if cells else design.terms
        columns = design.columns(design.sample.x, self._shapes)
        if roots is not None:
            columns *= roots
        self._root_n = math.sqrt(len(y)) if roots is None else length(roots)  # √Σw
        self._roundings = design.roundings * self._root_n
        self.qr = (cells.factorise if cells else factorise)(columns, self._roundings)
        self.scaled_r_inverse = design.to_plain(self.qr.r_inverse)
        self._unit_errors = np.hypot.reduce(self.scaled_r_inverse, axis=1, initial=0.0)  # SE/s

        self._solve()
        if self._needs_refinement():
            self._refine()
        self._clear_rounding_noise()
        self.residuals *= self._y_unit  # From here on, e = y − Xβ in the data's units.
        del self._y, self._root_weights  # Each is as large as a column.
        is_large = len(design.sample.used) > LARGE and not cells and len(design.terms) > 4
        if is_large and self.qr.condition < 1000:
            from .recomputed import Recomputed

            self.qr = self.qr._replace(q=Recomputed(design, self.qr))

    def _solve(self) -> None:
        offset = mean(self._y, self._sample.weights) if self.design.has_intercept else 0.0
        left = self._y - offset
        if offset and is_constant(self._y):
            offset, left = float(self._y[0]), np.zeros(len(left))
        if self._root_weights is not None:
            left *= self._root_weights
        self._root_sst = length(left)
        self._qty, self._root_sse = orthogonalise(self.qr.q, left, self._root_sst)
        self.residuals = left if self._root_weights is None else left / self._root_weights
        self._beta = self.qr.r_inverse.dot(self._qty)
        self._beta[0] += offset
        self._plain = self.design.to_plain(self._beta)

    def _needs_refinement(self) -> bool:
        if self._root_sst == 0:
            return False
        # Rounding errors in different rows are independent, so they grow like √n and not like n.
        per_row = self.qr.condition * self._root_sst / math.sqrt(len(self._y))
        spread = EPSILON * self._unit_errors * per_row
        df = len(self._y) - self.qr.q.rank
        residuals_cancelled = self._root_sse < 1e-4 * self._root_sst
        if self._cells:
            # The worst group sets the condition number, but leaves the others' coefficients alone.
            spread *= spread > _WANTED_AMONG_GROUPS * np.abs(self._plain)
            residuals_cancelled &= df > 0  # Otherwise they are known to be zero.
        errors = spread + EPSILON * self.design.to_plain(np.abs(self._beta), bound=True)
        # Among many terms, some coefficient is far smaller than its standard error by chance. Its
        # last digits mean nothing, and are not worth several times the cost of the fit.
        sizes, slack = np.abs(self._plain), len(self._plain) / 2
        s = self._root_sse / math.sqrt(df) if df else self._root_sst * bool(self._cells)
        standard_errors = self._unit_errors * s
        sizes = np.maximum(sizes, slack * np.minimum(standard_errors, slack * sizes))
        return residuals_cancelled or bool((errors > _WANTED_ERROR * sizes).any())

    def _refine(self) -> None:
        """Add R⁻¹R⁻ᵀXᵀWe to β, until the residuals e are orthogonal to every column."""
        r_inverse, weights = self.qr.r_inverse, self._sample.weights
        unit = 1.0 if weights is None else 2.0 ** binary_exponent(largest(weights))
        beta = DoubleDouble(self._beta, np.zeros(len(self._beta)))
        for _ in range(8):
            step = (r_inverse.T * unit).dot(self._exact_gradient(beta, unit))
            beta += r_inverse.dot(step)
            self._plain = self.design.to_plain(beta).rounded()
            # The step is itself only right to the condition number, and that error is what is left.
            left = 10 * EPSILON * self.qr.condition * length(step)
            floor = EPSILON**1.5 * self._root_sst
            if left < floor or (left * self._unit_errors <= EPSILON * abs(self._plain)).all():
                break
        moved = self.qr.q.combine(step)
        self.residuals -= moved if self._root_weights is None else moved / self._root_weights
        self._beta = beta.rounded()

    def _exact_gradient(self, beta: DoubleDouble, unit: float) -> Array:
        """Recompute the residuals e, and give XᵀWe / unit."""
        sample, cells = self._sample, self._cells
        amounts = cells.amounts(beta) if cells else beta
        totals = DoubleDouble(*np.zeros((2, *amounts.high.shape)))
        for start in range(0, len(self._y), _CHUNK):
            rows = slice(start, start + _CHUNK)
            chunk = {name: x[rows] for name, x in sample.x.items()}
            columns = list(self.design.each_column(chunk, self._shapes, exact=True))
            e = DoubleDouble(self._y[rows])
            for k, column in enumerate(columns):
                amount = amounts[k, cells.of_row[rows]] if cells else amounts[k]
                e -= amount if isinstance(column, float) else amount * column
            self.residuals[rows] = e.rounded()
            if sample.weights is not None:
                e *= sample.weights[rows] / unit
            add_up = partial(cells.add_up, rows=rows) if cells else np.ndarray.sum
            for k, column in enumerate(columns):
                part = (e if isinstance(column, float) else e * column).summed(add_up)
                totals[k] = totals[k] + part if start else part
        return np.asarray((cells.totals(totals) if cells else totals).rounded())

    def _clear_rounding_noise(self) -> None:
        """Set to zero whatever is no larger than the rounding of the data to binary explains."""
        # Rounding x moves the curve by its slopes, and tilts it by the pull of the residuals.
        levers = np.abs(self._beta) + self._root_sse * np.abs(self.qr.r_inverse).sum(axis=1)
        bulk = self._root_n + levers.dot(self._roundings)
        for name in self._sample.logged:  # A log is rounded as coarsely near 0 as near 1.
            if basis := self.design.bases.get(name):
                lever = sum(levers[found.terms].sum() for found in self.design.occurrences[name])
                bulk += self._root_n * lever * basis.gains[0] * 2.0**-basis.exponent
            elif name == self._sample.y_name:
                bulk += self._root_n / self._y_unit
        noise = min(2 * EPSILON * bulk, 1e-10 * self._root_sst) / math.sqrt(len(self._y))
        e = self.residuals if self._root_weights is None else self.residuals * self._root_weights
        tiny = (np.abs(e) <= noise).nonzero()[0]
        if len(tiny):
            y = np.abs(self._y[tiny])
            # Beside one enormous y, the real residuals of the other rows only look like noise.
            real = (np.abs(self.residuals[tiny]) > 1e-3 * y) & (y > 0)
            if 2 * real.sum() >= len(self._y):
                return
            self.residuals[tiny] = 0
        self._plain[np.abs(self._plain) <= noise * self._unit_errors] = 0
        self._qty[np.abs(self._qty) <= noise] = 0
        self._beta[np.abs(self._beta) * self._root_n <= noise] = 0

    def _in_data_units(self, values: Array) -> Array:
        return np.asarray(np.ldexp(values.T, self._y_exponent - self.design.exponents).T)

    def coefficients(self) -> Array:
        """β for the plain terms, in the data's units. A dropped term's is NaN."""
        values = self._in_data_units(self._plain) + 0.0
        if (np.isinf(values) | ((np.abs(values) < 1e-307) & (self._plain != 0))).any():
            raise FitlensError(
                "A coefficient is too large or too small for a computer to hold (beyond 1e±307). "
                "Change the units of x or y."
            )
        values[list(self.qr.dependencies)] = np.nan
        return values

    def coefficients_about(self, origins: Mapping[str, float]) -> Array:
        """The coefficients of the same curve, written in powers of (x − origin)."""
        plain = self.design.to_plain(self._beta, origins)
        plain[np.abs(plain) < 8 * EPSILON * np.abs(self._beta).max()] = 0
        return self._in_data_units(plain)

    def r_inverse(self, scale: float) -> Array:
        """scale·R⁻¹ for the plain terms, in the data's units: terms × rank."""
        values = self._in_data_units(self.scaled_r_inverse * (scale / self._y_unit))
        values[list(self.qr.dependencies)] = np.nan
        return values

    def null_vectors(self) -> Array:
        """For each dropped term, a change to the plain coefficients that leaves Xβ as it is.

        They and `scaled_r_inverse` are in the same inner units, which suit tests and no more.
        """
        return self.design.to_plain(self.qr.null_vectors.T).T

    @property
    def qty(self) -> Array:
        """Qᵀy. Squared, each entry but an intercept's is what a kept term adds to SSR."""
        return self._qty * self._y_unit

    def rows_of_q(self, variables: Columns) -> Array:
        """R⁻ᵀx₀ for each new row x₀: rank × rows."""
        return self.qr.r_inverse.T @ self.design.columns(variables)

    def predict(self, variables: Columns) -> Array:
        """Xβ at new rows."""
        total, bulk = np.zeros((2, row_count(variables)))
        for value, column in zip(self._beta, self.design.each_column(variables), strict=True):
            part = value * column
            total += part
            bulk += np.abs(part)
        total[np.abs(total) < 4 * EPSILON * bulk] = 0
        return np.asarray(total * self._y_unit)
