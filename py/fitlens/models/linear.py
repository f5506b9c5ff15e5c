"""Least squares for models that are linear in their coefficients."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..errors import FitlensError
from ..formatting import format_list, format_number, listed
from ..formulas.equation import Equation, round_origin
from ..formulas.expressions import Node, apply, coefficient, number, shifted
from ..inputs import Columns, Predictors, Values, is_text
from ..notes import Note
from ..numerics import Array, finite_or_nan, lazy, length, quiet, squared_ratio
from ..sample import LeaveOut, Sample, make_sample
from ..solvers.design import DesignMatrix
from ..solvers.influence import Influence
from ..solvers.least_squares import Solution, solve
from ..solvers.qr import orthogonalise
from ..solvers.terms import (
    Effect,
    TermKind,
    code_terms,
    effect_name,
    levels_of,
    polynomial_effects,
)
from .anova import Anova, Variation
from .fit import Fit
from .r_squared import r2_with_intercept


@quiet
def fit_linear(
    x: Predictors,
    y: Values,
    degree: int = 1,
    intercept: bool = True,
    weights: Values | None = None,
    *,
    sigma: Values | float | None = None,
    leave_out: LeaveOut | None = None,
    y_name: str = "y",
) -> "LinearFit":
    """Fit a line, a polynomial or several predictors by least squares.

    `x` is a column or {name: column}. A text column becomes indicator terms. Weights are inverse
    variances; `sigma` states each y's standard deviation outright. Rows with a missing value are
    left out, with a note, and so are those in `leave_out`, which is {reason: rows}.
    """
    return LinearFit(make_sample(x, y, weights, y_name, sigma, leave_out), degree, bool(intercept))


class AddedVariable(NamedTuple):
    """A term and y, each without what the other terms explain. Their slope is the coefficient."""

    x: Array
    y: Array


class LinearFit(Fit):
    """y = Xβ + error, where each column of X is a term. `effects` may be a polynomial's degree."""

    def __init__(
        self,
        sample: Sample,
        effects: Sequence[Effect] | int,
        intercept: bool,
        reference: Mapping[str, str] | None = None,
    ) -> None:
        variables = sample._replace(x=self._variables(sample.x))
        if isinstance(effects, str) or not isinstance(effects, Sequence):
            effects = polynomial_effects(variables.x, effects)
        sample.require_rows(1 + intercept * bool(effects), "A fit")
        terms = code_terms(effects, intercept, variables.x, reference)
        sample.require_rows(len(terms), f"A model with {len(terms)} coefficients")
        self._sample, self._effects, self._intercept = sample, effects, intercept
        self._solution = solution = solve(terms, variables)
        self._terms = tuple([term.name for term in terms])
        self._coefficients = solution.coefficients()
        self._residuals = solution.residuals
        self._rank = len(solution.qr.kept)
        self._influence = Influence(solution.qr, self._sample.weighted(self._residuals))

    def _variables(self, columns: Columns) -> Columns:
        """The columns that the terms are made of."""
        return columns

    def _expression(self, name: str, origin: float) -> Node:
        """A variable, less an origin, as the equation writes it."""
        return shifted(name, origin)

    @property
    def solution(self) -> Solution:
        """The least-squares solution for the usable rows: its QR factors, β and residuals."""
        return self._solution

    @property
    def design(self) -> DesignMatrix:
        """The design matrix: its `terms`, and the `sample` of variables that they are made of."""
        return self._solution.design

    def columns_of(self, variable: str) -> tuple[str, ...]:
        """The predictors that one of the design's variables is made from: area, for log(area)."""
        nodes = self._expression(variable, 0.0).walk()
        return tuple(dict.fromkeys(node.value for node in nodes if node.kind == "variable"))

    @property
    def has_intercept(self) -> bool:
        """True if the first term is the constant."""
        return self._intercept

    @property
    def degree(self) -> int:
        """The highest power of any variable."""
        return max((part.power for effect in self._effects for part in effect), default=0)

    @property
    def term_kinds(self) -> tuple[TermKind, ...]:
        return tuple(term.kind for term in self.design.terms)

    @property
    def is_straight_line(self) -> bool:
        return len(self._effects) == 1 and self.degree == 1 and self._sample.single_x is not None

    @lazy
    def reference_levels(self) -> dict[str, str]:
        """For each text variable, the level that its terms are differences from, if any is."""
        used: dict[tuple[Effect, str], set[str]] = {}
        for term in self.design.terms:
            for name, level in term.levels:
                used.setdefault((term.effect, name), set()).add(level)
        levels = {name: levels_of(x) for name, x in self.design.sample.x.items() if is_text(x)}
        return {name: level for (_, name), own in used.items() for level in set(levels[name]) - own}

    def _predict(self, columns: Columns) -> Array:
        return self._solution.predict(self._variables(columns))

    def _r_inverse_times(self, step: float) -> Array:
        return self._solution.r_inverse(step)

    def _rows_of_q(self, columns: Columns) -> Array:
        return self._solution.rows_of_q(self._variables(columns))

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._effects, self._intercept)

    # Sums of squares

    @lazy
    def _error(self) -> Variation:
        return Variation(self._influence.root_sse, self.df_residual)

    @lazy
    def _regression(self) -> Variation:
        """What the terms explain beyond the mean or, with no intercept, beyond zero."""
        parts = self._solution.qty[self._intercept :]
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
            about_zero = Variation(length(self._sample.weighted(self._sample.y)), self.n)
            total = about_zero.total("Total (about zero)")
        regression = self._regression.row("Regression", "regression", against=self._error)
        return Anova([regression, self._error.row("Residual", "residual"), total])

    def sequential_anova(self, convention: str = "climent") -> Anova:
        """What each term adds to those before it.

        "climent" tests a term against the error of the model that ends with it. "r" tests every
        term against the error of the full model, as R's anova() does.
        """
        if convention.lower() not in ("climent", "r"):
            raise FitlensError(f"The convention is 'climent' or 'r', not {convention!r}.")
        parts: dict[Effect, list[float]] = {}
        for k, root in zip(self._solution.qr.kept, self._solution.qty.tolist(), strict=True):
            if effect := self.design.terms[k].effect:
                parts.setdefault(effect, []).append(root)
        rows, error = [self._error.row("Residual", "residual")], self._error
        for effect, roots in reversed(parts.items()):
            added = Variation(math.hypot(*roots), len(roots))
            rows.append(added.row(effect_name(effect), "term", against=error))
            if convention.lower() == "climent":
                error = Variation(math.hypot(error.root, added.root), error.df + added.df)
        return Anova(reversed(rows))

    @lazy
    def term_tests(self) -> Anova:
        """Type II tests: what each effect adds to all the others, but for those that contain it."""
        from .term_tests import term_tests

        return term_tests(self._solution, self._error, self._sample.has_sigma)

    @quiet
    def distance_to(self, y: Array) -> float:
        weighted = self._sample.weighted(y).copy()
        return orthogonalise(self._solution.qr.q, weighted, length(weighted))[1]

    @lazy
    def r2_with_intercept(self) -> float | None:
        """R² of the same terms with an intercept, whether or not this model has one."""
        return self.r2 if self._intercept else r2_with_intercept(self.design.sample, self._effects)

    @lazy
    def _linear_r2(self) -> float | None:
        return self.r2_with_intercept

    # Terms one at a time

    @lazy
    def _term_spreads(self) -> Array:
        """√Σ(t − t̄)² for each term t; NaN for the intercept."""
        columns = map(self.design.plain_column, range(self._intercept, len(self._terms)))
        spreads = [length(self._sample.centred(column)) for column in columns]
        return np.array([np.nan] * self._intercept + spreads)

    @lazy
    def standardised_coefficients(self) -> Array:
        """The coefficients with each term and y measured in standard deviations."""
        return finite_or_nan(self._coefficients * self._term_spreads / self._total.root)

    @lazy
    def vif(self) -> Array:
        """Variance inflation, 1/(1 − R²) of each term on the others. It needs an intercept."""
        if not self._intercept:
            return np.full(len(self._terms), np.nan)
        unit_errors = np.hypot.reduce(self._r_inverse_times(1.0), axis=1)
        return finite_or_nan(np.maximum((unit_errors * self._term_spreads) ** 2, 1))

    @quiet
    def added_variable(self, term: str) -> AddedVariable:
        """The points of a term's added-variable plot."""
        if term not in self._terms:
            raise FitlensError(
                f"There is no term {term!r}. Choose from {format_list(self._terms)}."
            )
        index = self._terms.index(term)
        response = self._r_inverse_times(1.0)[index]
        size = length(response)
        own = self._solution.qr.q.combine(response / size) / size
        if self._sample.weights is not None:
            own /= np.sqrt(self._sample.weights)
        y = self._residuals + self._coefficients[index] * own
        return AddedVariable(self._sample.spread(own), self._sample.spread(y))

    # Words

    @lazy
    def origins(self) -> dict[str, float]:
        """The x₀ of each predictor that `equation` writes as (x − x₀), being far from zero."""
        plain = [name for name in self.design.centred if name in self._sample.x]
        return {name: origin for name in plain if (origin := round_origin(self._sample.x[name]))}

    @lazy
    def equation_coefficients(self) -> Array:
        """The coefficients as `equation` has them, with each x measured from its origin."""
        origins = self.origins
        return self._solution.coefficients_about(origins) if origins else self._coefficients

    @lazy
    def _equation(self) -> Equation:
        origins, expression = self.origins, None
        for k in self._solution.qr.kept:
            term, product = self.design.terms[k], coefficient(k)
            for name, power in term.powers:
                base = self._expression(name, origins.get(name, 0.0))
                product = apply(
                    "*", product, apply("^", base, number(power)) if power > 1 else base
                )
            for name, level in term.levels:
                column = self._expression(name, 0.0).value
                product = apply("*", product, Node("indicator", value=(column, level)))
            expression = apply("+", expression, product) if expression else product
        return Equation(expression or number(0), self.equation_coefficients)

    def _model_notes(self) -> Iterator[str]:
        return notes_on_terms(self)

    def _reasons_r2_differs(self) -> Iterator[str]:
        if not self._intercept:
            yield "no intercept"
        if self._sample.single_x is None:
            yield "several predictors"
        elif self.degree != 1:
            yield "polynomial"


def notes_on_terms(fit: LinearFit) -> Iterator[Note]:
    """Its reference levels, why any term was dropped, and what R² means with no intercept."""
    terms = fit.design.terms
    bases = [f"{base!r} for {name}" for name, base in fit.reference_levels.items()]
    if len(bases) > 1:
        text = f"The terms of text are differences from {listed(bases, len(bases))}."
        yield Note(text, "reference level")
    for name, base in fit.reference_levels.items() if len(bases) == 1 else ():
        text = f"{name} is text, so each of its terms is the difference from {base!r}."
        yield Note(text, "reference level")
    for k, parts in fit.solution.qr.dependencies.items():
        term, others = terms[k], [terms[part].name for part in parts if terms[part].effect]
        if others:
            cause = f"it is collinear with {listed(others, 10)}"
        elif term.kind == "power":
            cause = f"{term.effect[0].variable} has too few different values"
        elif term.kind == "interaction":
            cause = "too few rows have that combination"
        else:
            cause = "it does not vary"
        text = f"{term.name} was dropped because {cause}, so its coefficient is undefined."
        yield Note(text, "dropped term")
    if not fit.has_intercept:
        yield Note(
            "There is no intercept. R² is still centred: 1 − SSE/SST about the mean, which can "
            "be negative. R reports the uncentred R², 1 − SSE/Σy², which here is "
            f"{format_number(fit.uncentred_r2)} and cannot be compared with the R² of a model "
            "that has an intercept.",
            "no intercept",
        )
