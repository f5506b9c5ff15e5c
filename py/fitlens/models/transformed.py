"""A model that was fitted to a function of y, such as its logarithm, seen on y's own scale."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from ..formatting import format_number
from ..formulas.derivatives import differentiate
from ..formulas.equation import Equation
from ..formulas.expressions import Node, apply, coefficient, evaluate, number
from ..inputs import Columns
from ..notes import Note
from ..numerics import Array, finite_or_nan, lazy, mean
from ..sample import Sample
from ..solvers.terms import TermKind
from .anova import Anova
from .fit import Fit
from .linear import LinearFit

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
    """ŷ = g⁻¹(Xβ). Scores and residuals are on y's scale; inference and influence are on g's."""

    def __init__(self, sample: Sample, inner: LinearFit, transform: Transform) -> None:
        self._sample, self._inner, self._transform = sample, inner, transform
        self._terms, self._coefficients = inner.terms, inner.coefficients
        self._rank, self._influence, self._ln = inner.rank, inner.influence, inner._ln
        self._residuals = self._on_y_scale(inner._residuals)

    def _on_y_scale(self, inner_residuals: Array) -> Array:
        fitted = self._transform.undo(self._inner._sample.y - inner_residuals)
        return np.where(inner_residuals == 0, 0.0, self._sample.y - fitted)

    def _inner_columns(self, columns: Columns) -> Columns:
        return columns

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
        return self._transform.undo(self._inner._predict(self._inner_columns(columns)))

    def _r_inverse_times(self, step: float) -> Array:
        return self._inner._r_inverse_times(step)

    def _inner_variance(self, y: Array, variance: Array | float) -> Any:
        return (
            variance * self._transform.steepness(y) ** 2
            if self._sample.weights_are_of_y
            else variance
        )

    def _standard_error(self, columns: Columns, new_variance: Array | float) -> Array:
        y, inner_columns = self._predict(columns), self._inner_columns(columns)
        error = self._inner._standard_error(inner_columns, self._inner_variance(y, new_variance))
        return error / self._transform.steepness(y)

    def _band(self, columns: Columns, level: float, new_variance: Array | float) -> Array:
        y, inner_columns = self._predict(columns), self._inner_columns(columns)
        inner = self._inner._band(inner_columns, level, self._inner_variance(y, new_variance))
        bounds = self._transform.undo(inner)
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
        return self._on_y_scale(self._inner._deleted_residuals)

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
        return self._inner._linear_r2

    def _refit(self, sample: Sample) -> Self:
        inner = self._inner._refit(self._transform.of_sample(sample, self._inner.y_name))
        return type(self)(sample, inner, self._transform)

    @lazy
    def _equation(self) -> Equation:
        inner = self._inner._equation
        expression = self._transform.inverse(inner.expression)
        assert expression is not None
        return inner._replace(expression=expression)

    def _model_notes(self) -> Iterator[str]:
        inner, y = self._inner, self.y_name
        yield Note(
            f"Fitted as a model of {inner.y_name}, where R² is {format_number(inner.r2)}; the "
            f"coefficients belong to that scale. R² and s here are on {y}'s own scale. Undoing the "
            f"transformation predicts the median of {y}, not its mean.",
            "method",
        )
        yield from self._transform.weight_notes(self._sample, inner.y_name)
        yield from LinearFit._model_notes(inner)

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "transformed response"
        if self._sample.single_x is None:
            yield "several predictors"
