"""Straight lines that are not fitted by least squares: placed by hand, or resistant."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from ..errors import FitlensError
from ..formulas.equation import Equation, round_origin
from ..formulas.expressions import apply, coefficient, shifted
from ..inputs import Columns, Predictors, Values, as_number, row_count
from ..numerics import EPSILON, Array, is_constant, lazy, median, quiet
from ..sample import LeaveOut, Sample, make_sample
from ..solvers.directions import Dense
from ..solvers.influence import Influence
from ..solvers.qr import QR
from ..solvers.terms import TermKind, intercept_name
from .fit import Fit


@quiet
def score_line(
    x: Predictors,
    y: Values,
    intercept: float,
    slope: float,
    weights: Values | None = None,
    *,
    sigma: Values | float | None = None,
    leave_out: LeaveOut | None = None,
    y_name: str = "y",
) -> "GivenLine":
    """Score a line of one's own choosing, like any fit."""
    line = as_number(intercept, "The intercept"), as_number(slope, "The slope")
    return GivenLine(make_sample(x, y, weights, y_name, sigma, leave_out), 0.0, *line)


@quiet
def fit_theil_sen(
    x: Predictors, y: Values, *, leave_out: LeaveOut | None = None, y_name: str = "y"
) -> "TheilSenFit":
    """The resistant line whose slope is the median of the slopes between all pairs of points."""
    return TheilSenFit(make_sample(x, y, None, y_name, leave_out=leave_out))


class GivenLine(Fit):
    """y = height + slope·(x − anchor). It has every score, but no inference."""

    _how = "placed by hand"

    def __init__(self, sample: Sample, anchor: float, height: float, slope: float) -> None:
        x = sample.only_x("A line")
        sample.require_rows(2, "A line")
        self._sample, self._rank, self._terms = sample, 2, (intercept_name(sample.x), *sample.x)
        self._anchor, self._height, self._slope = anchor, height, slope
        self._coefficients = np.array([self._at(np.zeros(1))[0], slope]) + 0.0
        self._residuals = _difference(sample.y - height, slope * (x - anchor), abs(height))
        if not np.isfinite(self._residuals).all() or not np.isfinite(self._coefficients).all():
            raise FitlensError("The line is too steep for a computer to hold. Change the units.")

    def _at(self, x: Array) -> Array:
        return _difference(self._slope * (x - self._anchor), -self._height, 0.0)

    @property
    def is_straight_line(self) -> bool:
        return True

    @property
    def is_least_squares(self) -> bool:
        return False

    @property
    def term_kinds(self) -> tuple[TermKind, ...]:
        return "intercept", "slope"

    def _predict(self, columns: Columns) -> Array:
        return self._at(*columns.values())

    @lazy
    def _influence(self) -> Influence:
        unknown = QR(Dense(np.full((2, self.n), np.nan)), self._r_inverse_times(1), [0, 1], {}, 1.0)
        return Influence(unknown, self._sample.weighted(self._residuals))

    def _r_inverse_times(self, step: float) -> Array:
        return np.full((2, 2), np.nan)

    def _rows_of_q(self, columns: Columns) -> Array:
        return np.full((2, row_count(columns)), np.nan)

    @lazy
    def log_likelihood(self) -> float | None:
        return None

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._anchor, self._height, self._slope)

    @lazy
    def _equation(self) -> Equation:
        origin = round_origin(self._sample.only_x("A line"))
        rise = apply("*", coefficient(1), shifted(self.predictors[0], origin))
        values = np.array([self._at(np.array([origin]))[0], self._slope])
        return Equation(apply("+", coefficient(0), rise), values)

    def _model_notes(self) -> Iterator[str]:
        yield (
            f"This line is {self._how}. Standard errors, tests, intervals, AIC and influence "
            "belong to least squares, so they are undefined."
        )

    def _influence_notes(self) -> Iterator[str]:
        yield from ()

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "not least squares"


class TheilSenFit(GivenLine):
    """The line with the median of the pairwise slopes, and the median of y − slope·x."""

    _how = "Theil–Sen's: its slope is the median of the slopes between pairs of points"

    def __init__(self, sample: Sample) -> None:
        from ..solvers.theil_sen import median_slope

        x = sample.only_x("A line")
        sample.require_rows(2, "A line")
        if is_constant(x):
            raise FitlensError(
                f"{next(iter(sample.x))} does not vary, so no pair of points has a slope. "
                "Choose another predictor.",
                "constant",
            )
        slope, anchor = median_slope(x, sample.y), median(x)
        super().__init__(sample, anchor, median(sample.y - slope * (x - anchor)), slope)

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample)


def _difference(first: Array, second: Array | float, rounded_at: float) -> Array:
    """first − second, with an exact zero where only rounding error is left."""
    result = first - second
    result[np.abs(result) < 2 * EPSILON * (np.abs(first) + rounded_at)] = 0
    return result
