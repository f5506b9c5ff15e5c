"""Curves that taking logarithms turns into straight lines."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np

from ..formatting import format_number
from ..formulas.equation import Equation
from ..formulas.expressions import Node, apply, variable
from ..numerics import Array, lazy, mean, quiet
from ..sample import Columns, Sample
from .anova import Anova
from .fit import Fit
from .linear import LinearFit
from .named_curves import OUT_OF_RANGE, Frame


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


class LogFit(Fit):
    """a·exp(bx) or a·xᵇ from a straight line through the logs, as a spreadsheet's trendline is."""

    def __init__(self, sample: Sample, name: str) -> None:
        x, names = sample.only_x(f"The {name} curve"), sample.y_name
        unusable = sample.y <= 0
        if name == "power":
            unusable, names = unusable | (x <= 0), f"{next(iter(sample.x))} or {names}"
        sample = sample.drop(unusable, f"{names} is zero or negative and has no logarithm")
        self._sample, self._name, self._terms = sample, name, ("a", "b")
        columns, y_name = self._variables(sample.x), f"ln({sample.y_name})"
        logged = (y_name, *columns.keys() - sample.x)
        on_logs = sample._replace(x=columns, y=np.log(sample.y), y_name=y_name, logged=logged)
        if sample.has_sigma and sample.weights is not None:  # The σ of ln y is σ/y.
            on_logs = on_logs._replace(weights=sample.weights * sample.y**2)
        self._line = line = LinearFit(on_logs, 1, True)
        self._rank, self._influence = line.rank, line._influence
        self._coefficients = _undo_log(line.coefficients)
        self._residuals = self._on_y_scale(line._residuals)

    def _on_y_scale(self, log_residuals: Array) -> Array:
        return -self._sample.y * np.expm1(-log_residuals) + 0.0

    def _variables(self, columns: Columns) -> Columns:
        return _logs(columns) if self._name == "power" else columns

    @property
    def log_fit(self) -> LinearFit:
        """The regression on the natural logs, as a fit of its own."""
        return self._line

    def _predict(self, columns: Columns) -> Array:
        return np.exp(self._line._predict(self._variables(columns)))

    @lazy
    def _fitted(self) -> Array:
        return self._sample.y * np.exp(-self._line._residuals)

    def _responses(self, step: float) -> Array:
        by_logs: Array = np.array([[self._coefficients[0]], [1]])  # da = a·d(ln a)
        return self._line._responses(step) * by_logs

    def _standard_error(self, columns: Columns, new_variance: Array | float) -> Array:
        relative = self._line._standard_error(self._variables(columns), new_variance)
        return self._predict(columns) * relative

    def _band(self, columns: Columns, level: float, new_variance: Array | float) -> Array:
        bounds = np.exp(self._line._band(self._variables(columns), level, new_variance))
        return np.where(np.isinf(bounds), np.nan, bounds)

    def average(self, measurements: Array) -> float:
        return float(np.exp(mean(np.log(measurements))))

    @quiet
    def coefficient_intervals(self, level: float = 0.95) -> Array:
        return _undo_log(self._line.coefficient_intervals(level))

    @lazy
    def _coefficients_without(self) -> Array:
        return _undo_log(self._line._coefficients_without.T).T

    @lazy
    def _deleted_residuals(self) -> Array:
        return self._on_y_scale(self._line._deleted_residuals)

    @lazy
    def log_likelihood(self) -> float | None:
        """Of y itself, so that AIC compares with other models: the Jacobian is 1/y."""
        on_logs = self._line.log_likelihood
        return None if on_logs is None else on_logs - float(self._line._sample.y.sum())

    @lazy
    def lack_of_fit(self) -> Anova | None:
        return self._line.lack_of_fit

    @lazy
    def _linear_r2(self) -> float | None:
        return self._line.r2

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
        line, y = self._line, self.y_name
        yield (
            f"Fitted on logs, as a line of {line.y_name} on {line.predictors[0]}. R² and s are on "
            f"{y}'s own scale; on the log scale R² is {format_number(line.r2)}. Undoing the log "
            f"predicts the geometric mean of {y}."
        )
        if self._sample.weights is not None:
            yield f"The weights are taken as inverse variances of {line.y_name}."
        if math.isnan(self._coefficients[0]):
            yield OUT_OF_RANGE
        yield from line._model_notes()

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "transformed response"


def _undo_log(coefficients: Array) -> Array:
    """(ln a, b) as (a, b)."""
    result = coefficients.copy()
    result[0] = np.where(np.abs(result[0]) < math.log(1e300), np.exp(result[0]), np.nan)
    return result
