"""Least squares for models that are linear in their coefficients."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from ..checks.influence import Influence
from ..errors import FitlensError
from ..formatting import format_list, format_number
from ..formulas.equation import Equation, round_origin
from ..formulas.expressions import Node, apply, coefficient, number, shifted
from ..numerics import Array, finite_or_nan, lazy, length, quiet, squared_ratio
from ..sample import Columns, Predictors, Sample, Values, is_text, make_sample
from ..solvers.design import Term, basis, choose_terms, levels_of
from ..solvers.least_squares import Solution
from .anova import Anova, Variation
from .fit import Fit


@quiet
def fit_linear(
    x: Predictors,
    y: Values,
    degree: int = 1,
    intercept: bool = True,
    weights: Values | None = None,
    *,
    y_name: str = "y",
) -> "LinearFit":
    """Fit a line, a polynomial or several predictors by least squares.

    `x` is a column or {name: column}. A text column becomes indicator terms. Weights are inverse
    variances. Rows with a missing value are left out, with a note.
    """
    return LinearFit(make_sample(x, y, weights, y_name), degree, bool(intercept))


def r2_with_intercept(sample: Sample, degree: int) -> float | None:
    try:
        return LinearFit(sample, degree, True).r2
    except FitlensError:  # There are too few rows for it, or its coefficients are out of range.
        return None


class AddedVariable(NamedTuple):
    """A term and y, each without what the other terms explain. Their slope is the coefficient."""

    x: Array
    y: Array


class LinearFit(Fit):
    def __init__(self, sample: Sample, degree: int, intercept: bool) -> None:
        sample.require_rows(1 + intercept * bool(degree), "A fit")
        self._design = sample._replace(x=self._variables(sample.x))
        terms = choose_terms(self._design, degree, intercept)
        sample.require_rows(len(terms), f"A model with {len(terms)} coefficients")
        self._sample, self._degree, self._intercept = sample, degree, intercept
        self._solution = solution = Solution(terms, self._design)
        self._terms = tuple(term.name for term in terms)
        self._coefficients = solution.coefficients()
        self._residuals = solution.residuals()
        self._rank = len(solution.factors.kept)
        self._influence = Influence(solution.factors, self._weighted(self._residuals))
        for k in solution.factors.kept:
            if terms[k].power > 1 and k - 1 in solution.factors.dependencies:
                raise FitlensError(
                    f"{terms[k - 1].name} repeats what earlier terms hold, but {terms[k].name} "
                    f"does not. Remove {terms[k].predictor} or lower the degree."
                )

    def _variables(self, columns: Columns) -> Columns:
        """The columns whose powers are the terms."""
        return columns

    @property
    def is_straight_line(self) -> bool:
        return self._degree == 1 and self._x is not None

    def _predict(self, columns: Columns) -> Array:
        return self._solution.predict(self._variables(columns))

    def _responses(self, step: float) -> Array:
        return self._solution.responses(step)

    def _sensitivities(self, columns: Columns) -> Array:
        return self._solution.factors.recipes.T @ basis(
            self._solution.terms, self._variables(columns)
        )

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._degree, self._intercept)

    # Sums of squares

    @lazy
    def _error(self) -> Variation:
        return Variation(self._influence.root_sse, self.df_residual)

    @lazy
    def _regression(self) -> Variation:
        """What the terms explain beyond the mean or, with no intercept, beyond zero."""
        parts = self._solution.explained()[self._intercept :]
        return Variation(math.hypot(*parts.tolist()), len(parts))

    @lazy
    def _explained(self) -> Variation:
        return self._regression if self._intercept else super()._explained

    @lazy
    def _total(self) -> Variation:
        if not self._intercept:
            return super()._total
        return Variation(math.hypot(self._regression.root, self._error.root), self.n - 1)

    @lazy
    def r2(self) -> float | None:
        """1 − SSE/SST about the mean. With an intercept that is SSR/SST, which is exact near 0."""
        if not self._intercept or not self._total.root:
            return super().r2
        return squared_ratio(self._regression.root, self._total.root)

    @lazy
    def _pearson(self) -> float | None:
        plain = self.is_straight_line and self._intercept and self._sample.weights is None
        if not plain or self._rank < 2 or self.r2 is None:
            return super()._pearson
        return math.copysign(math.sqrt(self.r2), self._coefficients[1])

    @lazy
    def multiple_r(self) -> float | None:
        if not self._intercept or self.r2 is None:
            return super().multiple_r
        return math.sqrt(self.r2)

    @lazy
    def anova(self) -> Anova:
        """Regression, Residual and Total. With no intercept the total is about zero, as in R."""
        total = self._total.total("Total")
        if not self._intercept:
            about_zero = Variation(length(self._weighted(self._sample.y)), self.n)
            total = about_zero.total("Total (about zero)")
        regression = self._regression.row("Regression", against=self._error)
        return Anova([regression, self._error.row("Residual"), total])

    def sequential_anova(self, convention: str = "climent") -> Anova:
        """What each term adds to those before it.

        "climent" tests a term against the error of the model that ends with it. "r" tests every
        term against the error of the full model, as R's anova() does.
        """
        if convention.lower() not in ("climent", "r"):
            raise FitlensError(f"The convention is 'climent' or 'r', not {convention!r}.")
        solution, parts = self._solution, dict[str, list[float]]()
        for k, root in zip(solution.factors.kept, solution.explained().tolist(), strict=True):
            term = solution.terms[k]
            if term.power:
                parts.setdefault(term.name if term.level is None else term.predictor, []).append(
                    root
                )
        rows, error = [self._error.row("Residual")], self._error
        for source, roots in reversed(parts.items()):
            added = Variation(math.hypot(*roots), len(roots))
            rows.append(added.row(source, against=error))
            if convention.lower() == "climent":
                error = Variation(math.hypot(error.root, added.root), error.df + added.df)
        return Anova(reversed(rows))

    @lazy
    def _linear_r2(self) -> float | None:
        return self.r2 if self._intercept else r2_with_intercept(self._sample, self._degree)

    # Terms one at a time

    def _column(self, term: Term) -> Array:
        column = self._design.x[term.predictor]
        return column**term.power if term.level is None else term.variable(self._design.x)

    @lazy
    def _term_spreads(self) -> Array:
        """√Σ(t − t̄)² for each term t; NaN for the intercept."""
        terms = self._solution.terms
        return np.array(
            [length(self._centred(self._column(t))) if t.power else np.nan for t in terms]
        )

    @lazy
    def standardised_coefficients(self) -> Array:
        """The coefficients with each term and y measured in standard deviations."""
        return finite_or_nan(self._coefficients * self._term_spreads / self._total.root)

    @lazy
    def vif(self) -> Array:
        """Variance inflation, 1/(1 − R²) of each term on the others. It needs an intercept."""
        if not self._intercept:
            return np.full(len(self._terms), np.nan)
        unit_errors = np.hypot.reduce(self._responses(1.0), axis=1)
        return finite_or_nan(np.maximum((unit_errors * self._term_spreads) ** 2, 1))

    @quiet
    def added_variable(self, term: str) -> AddedVariable:
        """The points of a term's added-variable plot."""
        if term not in self._terms:
            raise FitlensError(
                f"There is no term {term!r}. Choose from {format_list(self._terms)}."
            )
        index = self._terms.index(term)
        response = self._responses(1.0)[index]
        size = length(response)
        own = (response / size).dot(self._solution.factors.directions) / size
        if self._root_weights is not None:
            own /= self._root_weights
        y = self._residuals + self._coefficients[index] * own
        return AddedVariable(self._sample.spread(own), self._sample.spread(y))

    # Words

    @lazy
    def _equation(self) -> Equation:
        solution = self._solution
        origins = {
            name: origin
            for name, column in self._sample.x.items()
            if self._intercept and not is_text(column) and (origin := round_origin(column))
        }
        values = solution.coefficients_about(origins) if origins else self._coefficients
        expression = None
        for k in solution.factors.kept:
            term, part = solution.terms[k], coefficient(k)
            if term.level is not None:
                part = apply("*", part, Node("indicator", value=(term.predictor, term.level)))
            elif term.power:
                base = shifted(term.predictor, origins.get(term.predictor, 0.0))
                power = apply("^", base, number(term.power)) if term.power > 1 else base
                part = apply("*", part, power)
            expression = apply("+", expression, part) if expression else part
        return Equation(expression or number(0), values)

    def _model_notes(self) -> Iterator[str]:
        terms = self._solution.terms
        for name, column in self._sample.x.items():
            own = {term.level for term in terms if term.predictor == name}
            if own and is_text(column) and (base := levels_of(column)[0]) not in own:
                yield f"{name} is text, so each of its terms is the difference from {base!r}."
        for k, parts in self._solution.factors.dependencies.items():
            term, others = terms[k], [terms[part].name for part in parts if terms[part].power]
            if others:
                cause = f"it is collinear with {format_list(others)}"
            elif term.power > 1:
                cause = f"{term.predictor} has too few different values"
            else:
                cause = "it does not vary"
            yield f"{term.name} was dropped because {cause}, so its coefficient is undefined."
        if not self._intercept:
            yield (
                "There is no intercept. R² is still centred: 1 − SSE/SST about the mean, which can "
                "be negative. R reports the uncentred R², 1 − SSE/Σy², which here is "
                f"{format_number(self.uncentred_r2)} and cannot be compared with the R² of a model "
                "that has an intercept."
            )

    def _reasons_r2_differs(self) -> Iterator[str]:
        if not self._intercept:
            yield "no intercept"
        if self._x is None:
            yield "several predictors"
        elif self._degree != 1:
            yield "polynomial"
