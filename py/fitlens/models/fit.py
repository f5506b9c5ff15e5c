"""The result of fitting any model."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np

from ..checks.influence import Influence
from ..distributions import t_critical, t_p_value
from ..errors import FitlensError
from ..formatting import format_list, format_number, format_p, format_table
from ..formulas.equation import Equation, Latex, Spreadsheet, Text, default_cell
from ..numerics import Array, finite_or_nan, lazy, length, mean, quiet
from ..sample import (
    Columns,
    Predictors,
    Sample,
    Values,
    as_array,
    as_column,
    as_columns,
    as_numbers,
    is_named,
    is_text,
    make_sample,
    row_count,
)
from .anova import Anova
from .scores import NewDataScores, Scores

if TYPE_CHECKING:
    from ..checks.r_squared import R2Definition
    from .calibration import InversePrediction
    from .linear import LinearFit


class Fit(Scores):
    """A fitted model. Everything beyond the coefficients is computed when first asked for."""

    _terms: tuple[str, ...]
    _coefficients: Array

    # What each kind of model supplies

    _influence: Influence
    _equation: Equation

    def _predict(self, columns: Columns) -> Array:
        raise NotImplementedError

    def _responses(self, step: float) -> Array:
        """How each coefficient moves for a step along each orthonormal direction of the fit."""
        raise NotImplementedError

    def _sensitivities(self, columns: Columns) -> Array:
        """How each prediction moves for a unit step along each direction: rank × rows."""
        raise NotImplementedError

    def _refit(self, sample: Sample) -> Self:
        raise NotImplementedError

    def _model_notes(self) -> Iterator[str]:
        raise NotImplementedError

    # Coefficients

    @property
    def terms(self) -> tuple[str, ...]:
        return self._terms

    @lazy
    def coefficients(self) -> Array:
        return self._coefficients

    @lazy
    def _root_covariance(self) -> Array:
        return self._responses(self._influence.s)

    @lazy
    def covariance(self) -> Array:
        return finite_or_nan(self._root_covariance @ self._root_covariance.T)

    @lazy
    def standard_errors(self) -> Array:
        errors = np.array([math.hypot(*row) for row in self._root_covariance.tolist()])
        return finite_or_nan(errors + 0 * self._coefficients)

    @lazy
    def t_values(self) -> Array:
        return finite_or_nan(self._coefficients / self.standard_errors)

    @lazy
    def p_values(self) -> Array:
        return np.array([t_p_value(t, self.df_residual) for t in self.t_values.tolist()])

    @quiet
    def coefficient_intervals(self, level: float = 0.95) -> Array:
        """A row of (low, high) for each term."""
        return _around(
            self._coefficients, t_critical(level, self.df_residual) * self.standard_errors
        )

    # Predictions

    @overload
    def predict(self, x: float) -> float | None: ...
    @overload
    def predict(self, x: Predictors | Mapping[str, Any]) -> Array: ...
    @quiet
    def predict(self, x: Any) -> Any:
        """ŷ at new x: a number for a number, and an array for a column or {name: column}."""
        predictions = self._predict_new(self._new_columns(x))
        if np.isscalar(x):
            return None if math.isnan(predictions[0]) else float(predictions[0])
        return predictions

    @quiet
    def confidence_interval(self, x: Any, level: float = 0.95) -> Array:
        """Where the mean of y lies at x: (low, high), or a row of them for each of many x."""
        bounds = self._band(self._new_columns(x), level, 0.0)
        return bounds[0] if np.isscalar(x) else bounds

    @quiet
    def prediction_interval(
        self, x: Any, level: float = 0.95, weights: Values | float | None = None
    ) -> Array:
        """Where one new y will lie at x. A weighted fit needs the new rows' `weights`."""
        columns = self._new_columns(x)
        bounds = self._band(columns, level, 1 / self._new_weights(weights, row_count(columns)))
        return bounds[0] if np.isscalar(x) else bounds

    def inverse_predict(
        self, y: Values | float, level: float = 0.95, weight: float | None = None
    ) -> "InversePrediction":
        """The x behind one or more measurements of y on the same unknown, with its interval."""
        from .calibration import inverse_predict

        return inverse_predict(self, y, level, weight)

    @quiet
    def score(self, x: Predictors, y: Values, weights: Values | None = None) -> Scores:
        """How well this fit predicts other data."""
        sample = make_sample(self._new_columns(x), y, weights, self.y_name)
        sample = sample.drop(np.isnan(self._predict_new(sample.x)), "the curve is undefined there")
        sample.require_rows(1, "A score")
        return NewDataScores(sample, sample.y - self._predict(sample.x))

    def _predict_new(self, columns: Columns) -> Array:
        predictions = finite_or_nan(self._predict(columns)) + 0.0
        for column in columns.values():
            predictions[column == "" if is_text(column) else np.isnan(column)] = np.nan
        return predictions

    def _standard_error(self, columns: Columns, new_variance: Array | float) -> Array:
        """s·√(variance of ŷ + variance of a new y), with both variances in units of s²."""
        spread = np.hypot.reduce(self._sensitivities(columns), axis=0, initial=0.0)
        return np.asarray(self._influence.s * np.hypot(spread, np.sqrt(new_variance)))

    def _band(self, columns: Columns, level: float, new_variance: Array | float) -> Array:
        margins = t_critical(level, self.df_residual) * self._standard_error(columns, new_variance)
        return _around(self._predict_new(columns), margins)

    def _average(self, measurements: Array) -> float:
        """Repeated measurements of y, averaged on the scale of the fit."""
        return mean(measurements)

    def _new_weights(self, weights: Values | float | None, count: int) -> Array:
        if weights is None and self._sample.weights is not None:
            raise FitlensError(
                "The fit is weighted, so the scatter of a new y depends on its weight. "
                "Give that weight, on the same scale as the fit's."
            )
        values = as_numbers(1.0 if weights is None else weights, "weights")
        if len(values) not in (1, count) or (values <= 0).any():
            raise FitlensError("Give one positive weight, or one for each new row.")
        return values

    @lazy
    def _levels(self) -> dict[str, set[str]]:
        return {name: {"", *x.tolist()} for name, x in self._sample.x.items() if is_text(x)}

    def _new_columns(self, x: Any) -> Columns:
        known = self._sample.x
        if not is_named(x):
            array = as_array(x, "x")
            given = as_columns(np.atleast_2d(array)) if len(known) > 1 else {"x": array}
            if len(given) != len(known):
                raise FitlensError(f"Give a value for each of {format_list(known)}.")
            x = dict(zip(known, given.values(), strict=True))
        x = {str(name): values for name, values in x.items()}
        if absent := [name for name in known if name not in x]:
            raise FitlensError(f"To predict, give {format_list(absent)} too.")
        columns = []
        for name in known:
            levels = self._levels.get(name)
            column = as_column(x[name], name) if levels else as_numbers(x[name], name)
            if levels and (new := set(column.tolist()) - levels):
                raise FitlensError(
                    f"The fit has no data where {name} is {min(new)!r}. Use a value that it has."
                )
            columns.append(column)
        if len({len(column) for column in columns} - {1}) > 1:
            raise FitlensError("The new columns differ in length. Give one value for every row.")
        return dict(zip(known, np.broadcast_arrays(*columns), strict=True))

    # Rows

    @lazy
    def leverage(self) -> Array:
        return self._sample.spread(self._influence.leverage)

    @lazy
    def standardised_residuals(self) -> Array:
        return self._sample.spread(self._influence.standardised)

    @lazy
    def studentised_residuals(self) -> Array:
        return self._sample.spread(self._influence.studentised)

    @lazy
    def cooks_distance(self) -> Array:
        return self._sample.spread(self._influence.cooks_distance)

    @lazy
    def dffits(self) -> Array:
        return self._sample.spread(self._influence.dffits)

    @lazy
    def _coefficients_without(self) -> Array:
        return self._coefficients - (self._responses(1.0) @ self._influence.steps()).T

    @lazy
    def _deleted_residuals(self) -> Array:
        return self._residuals / self._influence.freedom

    @lazy
    def coefficients_without(self) -> Array:
        """The coefficients of the fit without each row: rows × terms."""
        return self._sample.spread(finite_or_nan(self._coefficients_without))

    @lazy
    def deleted_residuals(self) -> Array:
        """Each y minus its prediction by the fit without it."""
        return self._sample.spread(finite_or_nan(self._deleted_residuals))

    @lazy
    def _root_press(self) -> float:
        return length(self._weighted(self._deleted_residuals))

    @property
    def press(self) -> float | None:
        """The sum of squared deleted residuals."""
        return self._error._replace(root=self._root_press).ss

    @property
    def predicted_r2(self) -> float | None:
        return self._share_explained(self._root_press)

    @quiet
    def without(self, rows: int | Values) -> Self:
        """The same model without some rows (indices from 0). The others keep their places."""
        return self._refit(self._sample.drop(self._row_mask(rows), "of an exclusion"))

    # Checks on the model

    @property
    def log_fit(self) -> "LinearFit | None":
        """The regression on the logs, if that is how the curve was fitted."""
        return None

    @lazy
    def lack_of_fit(self) -> Anova | None:
        """The curve's misses tested against the scatter among repeats; None without repeats."""
        from ..checks.lack_of_fit import lack_of_fit

        return lack_of_fit(self._sample, self._residuals, self._rank)

    @lazy
    def r2_definitions(self) -> "tuple[R2Definition, ...]":
        """Kvålseth's nine definitions of R², in his order."""
        from ..checks.r_squared import definitions

        return definitions(self)

    @lazy
    def _linear_r2(self) -> float | None:
        """R² of the linear regression behind the fit, with an intercept."""
        from .linear import r2_with_intercept

        return r2_with_intercept(self._sample, 1)

    # Words

    @lazy
    def _digits(self) -> int:
        if self._x is None:
            step = max(1, self.n // 20)
            probes = {name: column[::step] for name, column in self._sample.x.items()}
        else:
            low, high = self._x.min(), self._x.max()
            probes = {self.predictors[0]: low + (high - low) * np.arange(-2, 11) / 8}
        return self._equation.digits_needed(probes)

    @lazy
    def equation(self) -> str:
        """The equation, with enough digits to give the predictions."""
        return f"{self.y_name} = {self._equation.write(Text(self._digits))}"

    @lazy
    def latex(self) -> str:
        style = Latex(self._digits)
        return f"{style.variable(self.y_name)} = {self._equation.write(style)}"

    def spreadsheet_formula(self, cells: Mapping[str, str] | str | None = None) -> str:
        """The equation at full precision. The predictors are in A2, B2, … unless `cells` says."""
        given = {self.predictors[0]: cells} if isinstance(cells, str) else cells or {}
        addresses = {
            name: given.get(name, default_cell(index)) for index, name in enumerate(self.predictors)
        }
        for address in addresses.values():
            if not re.fullmatch(r"\$?[A-Za-z]{1,3}\$?[0-9]+", address):
                raise FitlensError(f"{address!r} is not a cell address. Give one such as A2.")
        return "=" + self._equation.write(Spreadsheet(addresses))

    @lazy
    def notes(self) -> tuple[str, ...]:
        """What was left out, what is undefined and why, and which conventions apply."""
        return (*map(str, self.left_out), *self._model_notes(), *self._undefined_notes())

    def _undefined_notes(self) -> Iterator[str]:
        if not self._total.root:
            yield f"{self.y_name} does not vary, so r, R² and the test of the slope are undefined."
        elif self.sst is None or self.sse is None:
            yield "The sums of squares are beyond 1e±307, so they are undefined. Change y's units."
        if not self.df_residual:
            yield (
                "There are as many coefficients as rows, so no degrees of freedom are left: s, "
                "standard errors, tests, intervals, adjusted R² and diagnostics are undefined."
            )
        elif not self._error.root and self._total.root:
            yield (
                "The fit passes through every point. With no scatter to compare against, t, F, p, "
                "AIC, standardised residuals and Cook's distance are undefined."
            )
        elif self._error.root:
            yield from self._influence_notes()

    def _influence_notes(self) -> Iterator[str]:
        influence, name_rows = self._influence, self._sample.name_rows
        if (pinned := np.isnan(influence.freedom)).any():
            what = "the slope" if self.is_straight_line else "part of the fit"
            which = "it" if pinned.sum() == 1 else "each"
            yield (
                f"Leverage is 1 in {name_rows(pinned)}: {which} alone sets {what}, so its "
                "standardised residual and Cook's distance are undefined, and so is PRESS."
            )
        if influence.df == 1:
            yield "With 1 error degree of freedom, studentised residuals and DFFITS are undefined."
        elif (alone := influence.s_without == 0).any():
            yield (
                f"Without {name_rows(alone)} the fit is perfect, so the studentised residual and "
                "DFFITS there are undefined."
            )

    def __repr__(self) -> str:
        rows = [["Term", "Estimate", "SE", "t", "p"]]
        columns = self.coefficients, self.standard_errors, self.t_values, self.p_values
        for term, *numbers, p in zip(self.terms, *columns, strict=True):
            rows.append([term, *map(format_number, numbers), format_p(p)])
        scores = {"n": self.n, "s": self.s, "R²": self.r2, "adjusted R²": self.adjusted_r2}
        if self.is_straight_line:
            scores["r"] = self.r
        line = ", ".join(f"{name} = {format_number(value)}" for name, value in scores.items())
        return "\n".join([self.equation, format_table(rows), line, *self.notes])


def _around(centres: Array, margins: Array) -> Array:
    return finite_or_nan(np.stack([centres - margins, centres + margins], axis=-1))
