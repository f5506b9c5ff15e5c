"""Solve a linear least-squares problem to full precision.

One pass in ordinary doubles is nearly always enough. Where an estimate of its rounding error says
that digits were lost, the answer is refined with residuals computed to 32 digits.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import FitlensError
from ..numerics import EPSILON, Array, binary_exponent, is_constant, largest, length, mean
from ..sample import Columns, Sample
from .design import Term, basis, to_powers
from .double_double import DoubleDouble
from .qr import factorise, remove_directions

_WANTED_ERROR = 3e-14
_CHUNK = 8192  # rows; keeps the many temporaries of double-double arithmetic in cache


class Solution:
    """The least-squares fit of y on some terms. Inside, y is in units that make |y| ≤ 1."""

    def __init__(self, terms: Sequence[Term], sample: Sample) -> None:
        self.terms, self._sample = terms, sample
        self._y_exponent = binary_exponent(largest(sample.y))
        self._y_unit = 2.0**self._y_exponent
        self._y = sample.y * (1 / self._y_unit)
        self._roots = None if sample.weights is None else np.sqrt(sample.weights)

        columns = basis(terms, sample.x)
        if self._roots is not None:
            columns *= self._roots
        self._reach = math.sqrt(len(self._y)) if self._roots is None else length(self._roots)
        self._roundings = np.array([term.rounding * self._reach for term in terms])
        self.factors = factorise(columns, self._roundings)
        # Row j says how coefficient j responds to a unit step in each orthonormal direction.
        self._responses = np.array(to_powers(terms, list(self.factors.recipes)))
        self._response_sizes = np.array([math.hypot(*row) for row in self._responses.tolist()])

        self._solve()
        if self._needs_refinement():
            self._refine()
        self._clear_rounding_noise()

    def _solve(self) -> None:
        offset = 0.0
        if self.terms[0].power == 0:
            offset = mean(self._y, self._sample.weights)
        left = self._y - offset
        if offset and is_constant(self._y):
            offset, left = float(self._y[0]), np.zeros(len(left))
        if self._roots is not None:
            left *= self._roots
        self._spread = length(left)
        self._shadows, self._miss = remove_directions(self.factors.directions, left, self._spread)
        self._residuals = left if self._roots is None else left / self._roots
        self._amounts = self.factors.recipes.dot(self._shadows)
        self._amounts[0] += offset
        self._powers = np.array(to_powers(self.terms, self._amounts.tolist()))

    def _needs_refinement(self) -> bool:
        if self._spread == 0:
            return False
        # Rounding errors in different rows are independent, so they grow like √n and not like n.
        per_row = self.factors.condition * self._spread / math.sqrt(len(self._y))
        outward = [term._replace(centre=-abs(term.centre)) for term in self.terms]
        cancelled = np.array(to_powers(outward, np.abs(self._amounts).tolist()))
        errors = EPSILON * (self._response_sizes * per_row + cancelled)
        residuals_cancelled = self._miss < 1e-4 * self._spread
        return residuals_cancelled or bool((errors > _WANTED_ERROR * np.abs(self._powers)).any())

    def _refine(self) -> None:
        """Correct the solution until its residuals are orthogonal to every column."""
        recipes, weights = self.factors.recipes, self._sample.weights
        unit = 1.0 if weights is None else 2.0 ** binary_exponent(largest(weights))
        amounts = [DoubleDouble(amount) for amount in self._amounts.tolist()]
        for _ in range(8):
            step = (recipes.T * unit).dot(self._exact_gradient(amounts, unit))
            amounts = [a + b for a, b in zip(amounts, recipes.dot(step).tolist(), strict=True)]
            self._powers = np.array([power.rounded() for power in to_powers(self.terms, amounts)])
            # The step is itself only right to the condition number, and that error is what is left.
            left = 10 * EPSILON * self.factors.condition * length(step)
            floor = EPSILON**1.5 * self._spread
            if left < floor or (left * self._response_sizes <= EPSILON * abs(self._powers)).all():
                break
        moved = step.dot(self.factors.directions)
        self._residuals -= moved if self._roots is None else moved / self._roots
        self._amounts = np.array([amount.rounded() for amount in amounts])

    def _exact_gradient(self, amounts: list[DoubleDouble], unit: float) -> Array:
        """Recompute the residuals, and give Σ (w / unit)·e·column for each column."""
        sample = self._sample
        totals = [DoubleDouble(0.0)] * len(self.terms)
        for start in range(0, len(self._y), _CHUNK):
            rows = slice(start, start + _CHUNK)
            columns = self._exact_basis({name: x[rows] for name, x in sample.x.items()})
            misses = DoubleDouble(self._y[rows])
            for amount, column in zip(amounts, columns, strict=True):
                misses = misses - (amount if column is None else amount * column)
            self._residuals[rows] = misses.rounded()
            if sample.weights is not None:
                misses = misses * (sample.weights[rows] / unit)
            for k, column in enumerate(columns):
                totals[k] += (misses if column is None else misses * column).sum()
        return np.array([total.rounded() for total in totals])

    def _exact_basis(self, x: Columns) -> list[Any]:
        """As `basis`, to 32 digits, with None for the intercept's column of ones."""
        columns: list[Any] = []
        for term in self.terms:
            if term.power == 0:
                columns.append(None)
                continue
            factor = DoubleDouble(term.variable(x) * term.gain) - term.centre * term.gain
            columns.append(factor * columns[-1] if term.power > 1 else factor)
        return columns

    def _clear_rounding_noise(self) -> None:
        """Set to zero whatever is no larger than the rounding of the data to binary explains."""
        # Rounding x moves the curve by its slopes, and tilts it by the pull of the residuals.
        levers = np.abs(self._amounts) + self._miss * np.abs(self.factors.recipes).sum(axis=1)
        bulk = self._reach + levers.dot(self._roundings)
        if logged := self._sample.logged:  # A log is rounded as coarsely near 0 as near 1.
            gains = [t.gain * 2.0**-t.exponent * (t.predictor in logged) for t in self.terms]
            from_y = (self._sample.y_name in logged) / self._y_unit
            bulk += self._reach * (levers.dot(gains) + from_y)
        noise = min(2 * EPSILON * bulk, 1e-10 * self._spread) / math.sqrt(len(self._y))
        misses = self._residuals if self._roots is None else self._residuals * self._roots
        tiny = (np.abs(misses) <= noise).nonzero()[0]
        if len(tiny):
            y = np.abs(self._y[tiny])
            # Beside one enormous y, the real residuals of the other rows only look like noise.
            real = (np.abs(self._residuals[tiny]) > 1e-3 * y) & (y > 0)
            if 2 * real.sum() >= len(self._y):
                return
            self._residuals[tiny] = 0
        self._powers[np.abs(self._powers) <= noise * self._response_sizes] = 0
        self._shadows[np.abs(self._shadows) <= noise] = 0
        self._amounts[np.abs(self._amounts) * self._reach <= noise] = 0

    def _in_data_units(self, values: Array) -> Array:
        shifts = [self._y_exponent - term.exponent * term.power for term in self.terms]
        return np.asarray(np.ldexp(values.T, np.array(shifts, dtype=np.intc)).T)

    def coefficients(self) -> Array:
        values = self._in_data_units(self._powers) + 0.0
        if (np.isinf(values) | ((np.abs(values) < 1e-307) & (self._powers != 0))).any():
            raise FitlensError(
                "A coefficient is too large or too small for a computer to hold (beyond 1e±307). "
                "Change the units of x or y."
            )
        values[list(self.factors.dependencies)] = np.nan
        return values

    def coefficients_about(self, origins: Mapping[str, float]) -> Array:
        """The coefficients of the same curve, written in powers of (x − origin)."""
        powers = np.array(to_powers(self.terms, self._amounts.tolist(), origins))
        powers[np.abs(powers) < 8 * EPSILON * np.abs(self._amounts).max()] = 0
        return self._in_data_units(powers)

    def responses(self, step: float) -> Array:
        """The change in each coefficient for a step of this size along each direction."""
        values = self._in_data_units(self._responses * (step / self._y_unit))
        values[list(self.factors.dependencies)] = np.nan
        return values

    def residuals(self) -> Array:
        return self._residuals * self._y_unit

    def explained(self) -> Array:
        """The root of the sum of squares that each kept term adds to those before it."""
        return np.abs(self._shadows) * self._y_unit

    def predict(self, columns: Columns) -> Array:
        parts = basis(self.terms, columns)
        parts *= self._amounts[:, None]
        total = parts.sum(axis=0)
        total[np.abs(total) < 4 * EPSILON * np.abs(parts).sum(axis=0)] = 0
        return np.asarray(total * self._y_unit)
