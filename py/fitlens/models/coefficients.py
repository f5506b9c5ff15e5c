"""A fit's coefficients, with their errors, tests and intervals."""

from collections.abc import Sequence

import numpy as np

from ..distributions import t_critical, t_p_values
from ..formulas.expressions import Node
from ..numerics import Array, finite_or_nan, lazy, quiet
from ..solvers.terms import TermKind
from .derived import Alternative, CoefficientTest, Derived, Estimates, derive, on_log_scale
from .predictions import Predictions, around


class Coefficients(Predictions):
    """The part of a fit that estimates and tests."""

    # What each kind of model supplies

    _terms: tuple[str, ...]
    _coefficients: Array
    _positive: Sequence[int] = ()  # the terms that cannot be below zero

    def _r_inverse_times(self, step: float) -> Array:
        """step·R⁻¹, which is how the coefficients β = R⁻¹Qᵀy respond to Qᵀy: terms × rank."""
        raise NotImplementedError

    # Coefficients

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each coefficient."""
        return self._terms

    @property
    def term_kinds(self) -> tuple[TermKind, ...]:
        """What each term is, whatever it is called. A curve's coefficients are "parameter"."""
        return tuple("parameter" for _ in self._terms)

    @property
    def is_positive(self) -> tuple[bool, ...]:
        """Whether each term cannot be below zero, as EC50 cannot. Nor then can its interval."""
        return tuple(k in self._positive for k in range(len(self._terms)))

    @lazy
    def coefficients(self) -> Array:
        """The estimates b, in the order of `terms`. A dropped term's is NaN."""
        return self._coefficients

    @lazy
    def _root_covariance(self) -> Array:
        return self._r_inverse_times(self._sigma)

    @lazy
    def covariance(self) -> Array:
        """The coefficients' covariance, V = s²(XᵀWX)⁻¹. With stated sigma, s is taken as 1."""
        return finite_or_nan(self._root_covariance @ self._root_covariance.T)

    @lazy
    def standard_errors(self) -> Array:
        """The standard deviation of each estimate: the roots of the diagonal of `covariance`."""
        errors = np.hypot.reduce(self._root_covariance, axis=1, initial=0.0)
        return finite_or_nan(errors + 0 * self._coefficients)

    @lazy
    def t_values(self) -> Array:
        """Each coefficient divided by its standard error."""
        return finite_or_nan(self._coefficients / self.standard_errors)

    @lazy
    def p_values(self) -> Array:
        """The two-sided p-value of each test that a coefficient is zero."""
        return t_p_values(self.t_values, self.df_inference)

    @quiet
    def coefficient_intervals(self, level: float = 0.95) -> Array:
        """A row of (low, high) for each term: b ± t·SE or, for EC50, the like for ln b."""
        margins = t_critical(level, self.df_inference) * self.standard_errors
        intervals = around(self._coefficients, margins)
        for k in self._positive:
            intervals[k] = finite_or_nan(on_log_scale(self._coefficients[k], margins[k]))
        return intervals

    @quiet
    def test_coefficient(
        self, term: str | int, value: float = 0.0, alternative: Alternative = "two-sided"
    ) -> CoefficientTest:
        """The test of t = (b − value)/SE, against "two-sided", "less" or "greater".

        `term` is an index, or whatever `derive` takes: a name, or an expression of coefficients.
        """
        return self.derive(term).test(value, alternative)

    @quiet
    def derive(self, expression: str | int | Node, level: float = 0.95) -> Derived:
        """A function g of the coefficients, with its standard error √(∇gᵀV∇g) and its interval.

        Coefficients go by their `terms`, or as `slope` and `intercept`: "4*pi^2/slope".
        """
        estimates = Estimates(
            self._terms,
            self.term_kinds,
            self._coefficients,
            self._root_covariance,
            self.df_inference,
            self._positive,
        )
        return derive(estimates, expression, level)
