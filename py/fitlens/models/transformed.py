"""A model that was fitted to a function of y, such as its logarithm, seen on y's own scale."""

from collections.abc import Iterator

import numpy as np

from ..distributions import t_critical
from ..formulas.derivatives import differentiate
from ..formulas.expressions import Node, apply, coefficient, evaluate, number
from ..inputs import Columns
from ..notes import Note
from ..numerics import Array, finite_or_nan, lazy, mean
from ..sample import Sample
from ..solvers.terms import TermKind
from .anova import Anova
from .fit import Fit
from .linear import LinearFit
from .predictions import around, undefined_where_missing

_Y = coefficient(0)
_INVERSES = {"ln": "exp", "negate": "negate"} | {
    name: f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
}
_INVERSES |= {inverse: name for name, inverse in _INVERSES.items()}


class Transform:
    """g(y), for an expression in one column."""

    def __init__(self, expression: Node) -> None:
        self._g = expression.rewrite(lambda node: _Y if node.kind == "variable" else node)

    def of(self, y: Array) -> Array:
        """g(y)."""
        return np.asarray(evaluate(self._g, {}, [y]))

    def steepness(self, y: Array) -> Array:
        """|g′(y)|."""
        slopes: Array = np.abs(differentiate(self._g, {}, [y], [0])[1][0])
        return np.broadcast_to(slopes, y.shape)

    def of_sample(self, sample: Sample, name: str) -> Sample:
        """The sample with g(y) for y. A stated σ becomes |g′(y)|·σ."""
        weights = sample.weights
        if sample.weights_are_of_y and weights is not None:
            weights = weights / self.steepness(sample.y) ** 2
        return sample._replace(y=self.of(sample.y), y_name=name, weights=weights)

    def weight_notes(self, sample: Sample, name: str) -> Iterator[Note]:
        """What the weights or uncertainties were taken to mean."""
        if sample.weights_are_of_y:
            text = f"sigma is the uncertainty of {sample.y_name}, and is carried over to {name}."
            yield Note(text, "method")
        elif sample.weights is not None:
            yield Note(f"The weights are taken as inverse variances of {name}.", "method")

    def inverse(self, value: Node) -> Node | None:
        """The y at which g(y) is `value`, by undoing one operation at a time, if that can be."""
        g = self._g
        while g != _Y:
            inner = [k for k, operand in enumerate(g.operands) if operand.holds(_Y)]
            if len(inner) != 1 or not (undone := _undo(g, inner[0], value)):
                return None
            g, value = g.operands[inner[0]], undone
        return value

    def undo(self, values: Array) -> Array:
        """g⁻¹(values), or NaN if g has no inverse. A root below zero is taken as zero."""
        g = self._g
        is_root = (
            g.kind == "^" and not g.operands[1].holds(_Y) and evaluate(g.operands[1], {}, ()) > 0
        )
        if g.kind == "sqrt" or is_root:
            values = np.maximum(values, 0)
        inverse = self.inverse(_Y)
        return np.asarray(evaluate(inverse, {}, [values])) if inverse else values * np.nan


def _undo(g: Node, place: int, value: Node) -> Node | None:
    other = g.operands[place - 1]
    match g.kind, place:
        case "+", _:
            return apply("-", value, other)
        case "*", _:
            return apply("/", value, other)
        case "-" | "/", 1:
            return apply(g.kind, other, value)
        case "-" | "/", 0:
            return apply("+" if g.kind == "-" else "*", value, other)
        case "^", 0:
            return apply("^", value, apply("/", number(1), other))
        case "sqrt", _:
            return apply("^", value, number(2))
        case "log10" | "log2", _:
            return apply("^", number(int(g.kind[3:])), value)
    return apply(_INVERSES[g.kind], value) if g.kind in _INVERSES else None


class BackTransformedFit(Fit):
    """ŷ = g⁻¹(Xβ). Scores and residuals are on y's scale; inference and influence are on g's.

    `inner` is the linear fit of g(y).
    """

    def __init__(self, sample: Sample, inner: LinearFit, transform: Transform) -> None:
        self._sample, self._inner, self._transform = sample, inner, transform
        self._terms, self._coefficients = inner.terms, inner.coefficients
        self._rank, self._influence, self._solution = inner.rank, inner.influence, inner.solution
        self._residuals = self._on_y_scale(self._solution.residuals)

    def _variables(self, columns: Columns) -> Columns:
        """The columns that the terms of X are made of."""
        raise NotImplementedError

    def _on_y_scale(self, inner_residuals: Array) -> Array:
        fitted = self._transform.undo(self._solution.design.sample.y - inner_residuals)
        return np.where(inner_residuals == 0, 0.0, self._sample.y - fitted)

    @property
    def log_fit(self) -> LinearFit:
        """The regression on the logs, or on whichever function of y, as a fit of its own."""
        return self._inner

    @property
    def term_kinds(self) -> tuple[TermKind, ...]:
        return self._inner.term_kinds

    @property
    def term_tests(self) -> Anova:
        """The type II test of each effect, on the scale of the fit."""
        return self._inner.term_tests

    @property
    def chi2(self) -> float | None:
        return self._inner.chi2

    def _predict(self, columns: Columns) -> Array:
        return self._transform.undo(self._solution.predict(self._variables(columns)))

    def _rows_of_q(self, columns: Columns) -> Array:
        return self._solution.rows_of_q(self._variables(columns))

    def _r_inverse_times(self, step: float) -> Array:
        return self._solution.r_inverse(step)

    def _inner_error(self, columns: Columns, y: Array, new_variance: Array | float) -> Array:
        """The standard error on g's scale, to which a stated variance of y is carried by g′(y)²."""
        if self._sample.weights_are_of_y:
            new_variance = new_variance * self._transform.steepness(y) ** 2
        return super()._standard_error(columns, new_variance)

    def _standard_error(self, columns: Columns, new_variance: Array | float) -> Array:
        y = self._predict(columns)
        return self._inner_error(columns, y, new_variance) / self._transform.steepness(y)

    def _band(self, columns: Columns, level: float, new_variance: Array | float) -> Array:
        """g⁻¹(Xβ ± t·SE)."""
        centres = self._solution.predict(self._variables(columns))
        y = self._transform.undo(centres)
        margins = t_critical(level, self.df_inference) * self._inner_error(columns, y, new_variance)
        bounds = self._transform.undo(around(undefined_where_missing(centres, columns), margins))
        first = self._transform.of(np.array(self._sample.y.min()))
        if first > self._transform.of(np.array(self._sample.y.max())):
            bounds = bounds[:, ::-1]
        # An end on the wrong side of ŷ has passed through a pole, as 1/y has at 0: it is unbounded.
        outwards = (bounds - y[:, None]) * [-1, 1]
        return finite_or_nan(np.where(outwards < -1e-9 * np.abs(y[:, None]), np.nan, bounds))

    def average(self, measurements: Array) -> float:
        return float(self._transform.undo(np.array(mean(self._transform.of(measurements)))))

    @lazy
    def _deleted_residuals(self) -> Array:
        return self._on_y_scale(self._solution.residuals / self._influence.one_minus_leverage)

    @lazy
    def log_likelihood(self) -> float | None:
        """Of y itself, so that AIC compares with other models: the Jacobian is |g′(y)|."""
        inner = self._inner.log_likelihood
        jacobian = float(np.log(self._transform.steepness(self._sample.y)).sum())
        return inner + jacobian if inner is not None and np.isfinite(jacobian) else None

    @lazy
    def lack_of_fit(self) -> Anova | None:
        return self._inner.lack_of_fit

    @lazy
    def _linear_r2(self) -> float | None:
        return self._inner.r2_with_intercept

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "transformed response"
        if self._sample.single_x is None:
            yield "several predictors"
