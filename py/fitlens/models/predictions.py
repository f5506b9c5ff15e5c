"""What a fit says about new rows: predictions, their intervals, and scores on new data."""

import math
from collections.abc import Mapping
from typing import Any, overload

import numpy as np

from ..distributions import t_critical
from ..errors import FitlensError
from ..formatting import format_list, shortened
from ..inputs import (
    Columns,
    Predictors,
    Values,
    as_array,
    as_columns,
    as_labels,
    as_numbers,
    by_name,
    check_same_rows,
    is_counting,
    is_named,
    is_text,
    row_count,
)
from ..numerics import Array, finite_or_nan, lazy, mean, quiet
from ..sample import complete_rows
from ..solvers.influence import Influence
from .scores import NewDataScores, Scores

_CHUNK = 65_536  # rows; a wide model's matrix for them all could fill the memory


class Predictions(Scores):
    """The part of a fit that predicts."""

    # What each kind of model supplies

    _influence: Influence

    def _predict(self, columns: Columns) -> Array:
        raise NotImplementedError

    def _rows_of_q(self, columns: Columns) -> Array:
        """R⁻ᵀx₀ for each new row x₀, whose length is √(x₀ᵀ(XᵀWX)⁻¹x₀): rank × rows."""
        raise NotImplementedError

    # The scale of the errors

    @property
    def df_inference(self) -> float:
        """The degrees of freedom of tests and intervals: n − p, or infinite for stated sigma."""
        return math.inf if self._sample.has_sigma else self.df_residual

    @property
    def _sigma(self) -> float:
        """The standard deviation of a row of weight 1: known, or else estimated by s."""
        return 1.0 if self._sample.has_sigma else self._influence.s

    # Predictions

    @overload
    def predict(self, x: float, *, strict: bool = True) -> float | None: ...
    @overload
    def predict(self, x: Predictors | Mapping[str, Any], *, strict: bool = True) -> Array: ...
    @quiet
    def predict(self, x: Any, *, strict: bool = True) -> Any:
        """ŷ at new x: a number for a number, and an array for a column or {name: column}.

        A group that the fit never saw is an error or, if not `strict`, gives NaN in its rows.
        """
        predictions = self._predict_new(self._new_columns(x, strict))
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
        self,
        x: Any,
        level: float = 0.95,
        weights: Values | float | None = None,
        *,
        sigma: Values | float | None = None,
    ) -> Array:
        """Where one new y will lie at x. A weighted fit needs the new `weights` or `sigma`."""
        check_same_rows(x, weights, sigma)
        columns = self._new_columns(x)
        variance = 1 / self._new_weights(self._predict_new(columns), weights, sigma)
        bounds = self._band(columns, level, variance)
        return bounds[0] if np.isscalar(x) else bounds

    @quiet
    def prediction_error(self, x: Any, weights: Values | float | None = None) -> Array:
        """The standard error of a new y − ŷ at each x: s·√(x₀ᵀ(XᵀWX)⁻¹x₀ + 1/w₀)."""
        check_same_rows(x, weights)
        columns = self._new_columns(x)
        return self._standard_error(
            columns, 1 / self._sample.new_weights(row_count(columns), weights)
        )

    def _new_weights(self, y: Array, weights: Any, sigma: Any) -> Array:
        """The weights of new rows whose responses are about y."""
        return self._sample.new_weights(len(y), weights, sigma)

    def average(self, measurements: Array) -> float:
        """Repeated measurements of y, averaged on the scale of the fit."""
        return mean(measurements)

    @quiet
    def score(self, x: Predictors, y: Values, weights: Values | None = None) -> Scores:
        """How well this fit predicts other data."""
        check_same_rows(x, y, weights)
        columns, response = self._new_columns(x), as_numbers(y, self.y_name)
        sample = complete_rows(columns, response, weights, self.y_name, None)
        sample = sample.drop(np.isnan(self._predict_new(sample.x)), "the curve is undefined there")
        sample.require_rows(1, "A score")
        return NewDataScores(sample, sample.y - self._predict(sample.x))

    def _predict_new(self, columns: Columns) -> Array:
        return undefined_where_missing(self._predict(columns), columns)

    def _standard_error(self, columns: Columns, new_variance: Array | float) -> Array:
        """s·√(variance of ŷ + variance of a new y), with both variances in units of s²."""
        spread = np.empty(row_count(columns))
        for start in range(0, len(spread), _CHUNK):
            rows = slice(start, start + _CHUNK)
            q = self._rows_of_q({name: column[rows] for name, column in columns.items()})
            spread[rows] = np.hypot.reduce(q, axis=0, initial=0.0)
        return np.asarray(self._sigma * np.hypot(spread, np.sqrt(new_variance)))

    def _band(self, columns: Columns, level: float, new_variance: Array | float) -> Array:
        margins = t_critical(level, self.df_inference) * self._standard_error(columns, new_variance)
        return around(self._predict_new(columns), margins)

    @lazy
    def _levels(self) -> dict[str, set[str]]:
        return {name: {"", *x.tolist()} for name, x in self._sample.x.items() if is_text(x)}

    def _new_columns(self, x: Any, strict: bool = True) -> Columns:
        known = self._sample.x
        if not known:  # The model is only a mean, so x says just how many rows there are.
            first = next(iter(by_name(x).values()), 0.0) if is_named(x) else x
            return {"": np.zeros(len(np.atleast_1d(as_array(first, "x"))))}
        if _is_labelled_row(x, known):
            x = dict(x) if x.index.is_unique else x.to_frame().T
        if not is_named(x):
            array = as_array(x, "x")
            given = as_columns(np.atleast_2d(array)) if len(known) > 1 else {"x": array}
            if len(given) != len(known):
                raise FitlensError(f"Give a value for each of {format_list(known)}.")
            x = dict(zip(known, given.values(), strict=True))
        x = by_name(x)
        if absent := [name for name in known if name not in x]:
            raise FitlensError(f"To predict, give {format_list(absent)} too.")
        check_same_rows(*(x[name] for name in known))
        columns = []
        for name in known:
            levels = self._levels.get(name)
            column = as_labels(x[name], name) if levels else as_numbers(x[name], name)
            if levels and (new := set(column.tolist()) - levels):
                if strict:
                    raise FitlensError(
                        f"The fit has no data where {name} is {shortened(str(min(new)))!r}. "
                        "Use a value that it has.",
                        "unknown level",
                    )
                column[[label in new for label in column.tolist()]] = ""
            columns.append(column)
        if len({len(column) for column in columns} - {1}) > 1:
            raise FitlensError("The new columns differ in length. Give one value for every row.")
        return dict(zip(known, np.broadcast_arrays(*columns), strict=True))


def _is_labelled_row(x: Any, known: Columns) -> bool:
    """True of a pandas Series that holds one row's values under their names."""
    if is_named(x) or not hasattr(x, "iloc"):
        return False
    if len(known) == 1:
        return x.name not in known and next(iter(known)) in x.index
    return not is_counting(x.index) or all(map(str.isdigit, known))


def undefined_where_missing(predictions: Array, columns: Columns) -> Array:
    """A copy with NaN where a prediction is infinite, or a predictor has no value."""
    predictions = finite_or_nan(predictions) + 0.0
    for column in columns.values():
        predictions[column == "" if is_text(column) else np.isnan(column)] = np.nan
    return predictions


def around(centres: Array, margins: Array) -> Array:
    """A row of (centre − margin, centre + margin) for each centre."""
    return finite_or_nan(np.stack([centres - margins, centres + margins], axis=-1))
