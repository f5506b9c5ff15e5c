"""Curves that taking logarithms turns into straight lines."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np

from ..formatting import format_number
from ..formulas.equation import Equation
from ..formulas.expressions import Node, apply, variable
from ..inputs import Columns
from ..notes import Note
from ..numerics import Array, lazy, quiet
from ..sample import Sample
from ..solvers.terms import TermKind
from .linear import LinearFit, notes_on_terms
from .named_curves import OUT_OF_RANGE, Frame
from .transformed import BackTransformedFit, Transform


def _logs(columns: Columns) -> Columns:
    return {f"ln({name})": np.log(column) for name, column in columns.items()}


class LogarithmicFit(LinearFit):
    """y = a + b·ln x, which is linear in a and b."""

    def __init__(self, sample: Sample) -> None:
        name, x = next(iter(sample.x)), sample.only_x("The logarithmic curve")
        sample = sample.drop(x <= 0, f"{name} is zero or negative and has no logarithm")
        super().__init__(sample._replace(logged=(f"ln({name})",)), 1, True)
        self._terms = ("a", "b")

    def _variables(self, columns: Columns) -> Columns:
        return _logs(columns)

    def _expression(self, name: str, origin: float) -> Node:
        return apply("ln", variable(self.predictors[0]))

    @property
    def is_straight_line(self) -> bool:
        return False

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample)

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "transformed predictor"


class LogFit(BackTransformedFit):
    """a·exp(bx) or a·xᵇ from a straight line through the logs, as a spreadsheet's trendline is."""

    def __init__(self, sample: Sample, name: str) -> None:
        x, names = sample.only_x(f"The {name} curve"), sample.y_name
        unusable = sample.y <= 0
        if name == "power":
            unusable, names = unusable | (x <= 0), f"{next(iter(sample.x))} or {names}"
        sample = sample.drop(unusable, f"{names} is zero or negative and has no logarithm")
        self._name, logarithm = name, Transform(apply("ln", variable(sample.y_name)))
        columns, y_name = self._variables(sample.x), f"ln({sample.y_name})"
        on_logs = logarithm.of_sample(sample, y_name)
        logged = (y_name, *columns.keys() - sample.x)
        line = LinearFit(on_logs._replace(x=columns, logged=logged), 1, True)
        super().__init__(sample, line, logarithm)
        self._terms, self._coefficients = ("a", "b"), _undo_log(line.coefficients)

    @property
    def curve_name(self) -> str | None:
        return self._name

    @property
    def term_kinds(self) -> tuple[TermKind, ...]:
        return "parameter", "parameter"

    def _on_y_scale(self, inner_residuals: Array) -> Array:
        return -self._sample.y * np.expm1(-inner_residuals) + 0.0

    def _variables(self, columns: Columns) -> Columns:
        return _logs(columns) if self._name == "power" else columns

    @lazy
    def _fitted(self) -> Array:
        return self._sample.y * np.exp(-self._solution.residuals)

    def _r_inverse_times(self, step: float) -> Array:
        by_logs: Array = np.array([[self._coefficients[0]], [1]])  # da = a·d(ln a)
        return super()._r_inverse_times(step) * by_logs

    @quiet
    def coefficient_intervals(self, level: float = 0.95) -> Array:
        return _undo_log(self._inner.coefficient_intervals(level))

    @lazy
    def _coefficients_without(self) -> Array:
        return _undo_log(self._inner.coefficients_without[self._sample.used].T).T

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._name)

    @lazy
    def _equation(self) -> Equation:
        frame = Frame(self._name, self._sample)
        for origin in (frame.origin, frame.edge):
            height = float(self._predict({self.predictors[0]: np.array([origin])})[0])
            if 1e-300 < height < 1e300:
                break
        values = np.array([height, np.nan_to_num(self._coefficients[1])])
        return Equation(frame.shown(origin), values)

    def _model_notes(self) -> Iterator[str]:
        line, y = self._inner, self.y_name
        yield Note(
            f"Fitted on logs, as a line of {line.y_name} on {line.predictors[0]}. R² and s are on "
            f"{y}'s own scale; on the log scale R² is {format_number(line.r2)}. Undoing the log "
            f"predicts the geometric mean of {y}.",
            "method",
        )
        yield from self._transform.weight_notes(self._sample, line.y_name)
        if math.isnan(self._coefficients[0]):
            yield Note(OUT_OF_RANGE, "undefined")
        yield from notes_on_terms(line)


def _undo_log(coefficients: Array) -> Array:
    """(ln a, b) as (a, b)."""
    result = coefficients.copy()
    result[0] = np.where(np.abs(result[0]) < math.log(1e300), np.exp(result[0]), np.nan)
    return result
