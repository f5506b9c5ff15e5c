"""How well predictions match y. These need only the residuals, so they suit any model."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..distributions import chi2_p_value
from ..formatting import format_number
from ..numerics import (
    EPSILON,
    Array,
    Immutable,
    Mask,
    defined,
    is_constant,
    lazy,
    length,
    mean,
    pearson,
    quiet,
    squared_ratio,
)
from ..sample import LeftOut, Sample
from .anova import Anova, Variation
from .r_squared import R2Account, account, share_explained


class for_each_row(lazy[Array]):
    """A lazy result for the usable rows, given out in input order with NaN for the others."""

    def __init__(self, compute: Callable[[Any], Array]) -> None:
        super().__init__(lambda scores: scores._sample.spread(compute(scores)))
        self.__doc__ = compute.__doc__

    def is_worth_keeping(self, instance: Any) -> bool:
        """Not if it is mostly NaN, or the fits of many groups would each hold whole columns."""
        return bool(2 * instance.n > len(instance.used))


class Scores(Immutable):
    """Private arrays hold the usable rows only; public ones have an entry for every input row."""

    _sample: Sample
    _residuals: Array
    _rank: int

    # The data

    @lazy
    def sample(self) -> Sample:
        """The usable rows: their predictors, y and weights."""
        sample = self._sample
        for column in (*sample.x.values(), sample.y, sample.weights, sample.used):
            if column is not None:
                column.flags.writeable = False
        return sample._replace(x=dict(sample.x))

    @property
    def n(self) -> int:
        """How many rows were used."""
        return len(self._sample.y)

    @property
    def rank(self) -> int:
        """How many coefficients were estimated."""
        return self._rank

    @property
    def df_residual(self) -> int:
        """The error degrees of freedom, n − p for p estimated coefficients."""
        return self.n - self._rank

    @property
    def predictors(self) -> tuple[str, ...]:
        """The names of the columns that a prediction needs."""
        return tuple(self._sample.x)

    @property
    def y_name(self) -> str:
        """The name of the response."""
        return self._sample.y_name

    @lazy
    def used(self) -> Mask:
        """A mask of the input rows that were used."""
        return self._sample.used.copy()

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """The input rows that were not used, by reason."""
        return self._sample.left_out

    @for_each_row
    def residuals(self) -> Array:
        """e = y − ŷ for each input row."""
        return self._residuals

    @for_each_row
    def fitted(self) -> Array:
        """ŷ for each input row."""
        return self._fitted

    @property
    @quiet
    def _fitted(self) -> Array:
        y = self._sample.y
        fitted = y - self._residuals
        fitted[np.abs(fitted) < 4 * EPSILON * np.abs(y)] = 0
        return fitted

    # Sums of squares

    @lazy
    def _y_deviations(self) -> Array:
        return self._sample.centred(self._sample.y)

    @lazy
    def _error(self) -> Variation:
        return Variation(length(self._sample.weighted(self._residuals)), self.df_residual)

    @lazy
    def _total(self) -> Variation:
        return Variation(length(self._y_deviations), self.n - 1)

    @lazy
    def _explained(self) -> Variation:
        about_mean = self._y_deviations - self._sample.weighted(self._residuals)
        return Variation(length(about_mean), self._rank - 1)

    @property
    def sse(self) -> float | None:
        """Σ(y − ŷ)²."""
        return self._error.ss

    @property
    def ssr(self) -> float | None:
        """Σ(ŷ − ȳ)²."""
        return self._explained.ss

    @property
    def sst(self) -> float | None:
        """Σ(y − ȳ)²."""
        return self._total.ss

    @lazy
    def anova(self) -> Anova:
        """Only linear least squares splits the total, so other fits have no regression row."""
        return Anova([self._error.row("Residual", "residual"), self._total.total("Total")])

    @property
    def f(self) -> float | None:
        """The whole model's F = MSR/MSE, for linear least squares."""
        return self.anova[0].f

    @property
    def p_value(self) -> float | None:
        """The p-value of the whole model's F test."""
        return self.anova[0].p

    # Scores

    def _share_explained(self, miss: float) -> float | None:
        return share_explained(miss, self._total.root)

    @lazy
    def r2(self) -> float | None:
        """1 − SSE/SST, about the mean and on y's own scale. It can be negative."""
        return self._share_explained(self._error.root)

    @lazy
    def adjusted_r2(self) -> float | None:
        """1 − (SSE/df) / (SST/(n − 1)), which charges R² for each coefficient."""
        if not self.df_residual:
            return None
        return self._share_explained(self._error.root * math.sqrt((self.n - 1) / self.df_residual))

    @lazy
    def uncentred_r2(self) -> float | None:
        """1 − SSE/Σy², which R and NIST report for a fit through the origin."""
        return defined(
            1 - squared_ratio(self._error.root, length(self._sample.weighted(self._sample.y)))
        )

    @lazy
    def multiple_r(self) -> float | None:
        """The correlation of y with ŷ."""
        return pearson(self._sample.y, self._fitted, self._sample.weights)

    @lazy
    def _pearson(self) -> float | None:
        x = self._sample.single_x
        return None if x is None else pearson(x, self._sample.y)

    @property
    def is_straight_line(self) -> bool:
        """True if ŷ is a straight line in a single numeric x."""
        return False

    @property
    def r(self) -> float | None:
        """The ordinary, unweighted r of x and y, for a straight line only."""
        return self._pearson if self.is_straight_line else None

    def _reasons_r2_differs(self) -> Iterator[str]:
        """Keys of `r_squared.REASONS`."""
        raise NotImplementedError

    @lazy
    def r2_account(self) -> R2Account:
        """Whether R² equals r² here and, if not, why."""
        weighted = self._sample.weights is not None and not is_constant(self._sample.weights)
        reasons = ("weights",) * weighted + tuple(self._reasons_r2_differs())
        return account(self.r2, self._pearson, reasons)

    @lazy
    def s(self) -> float | None:
        """The residual standard deviation, √(SSE/df)."""
        return defined(self._error.root / math.sqrt(self.df_residual)) if self.df_residual else None

    @property
    def chi2(self) -> float | None:
        """χ² = Σ((y − ŷ)/σ)², for a fit with stated `sigma`."""
        return self.sse if self._sample.has_sigma else None

    @property
    def reduced_chi2(self) -> float | None:
        """χ²/df, which is near 1 if the model and the stated uncertainties are both right."""
        return self.chi2 / self.df_residual if self.chi2 is not None and self.df_residual else None

    @property
    def chi2_p_value(self) -> float | None:
        """The chance of so large a χ², if the model and the stated uncertainties are right."""
        return None if self.chi2 is None else defined(chi2_p_value(self.chi2, self.df_residual))

    @lazy
    def cv(self) -> float | None:
        """The coefficient of variation, 100·s/ȳ, in percent."""
        y, weights = self._sample.y, self._sample.weights
        centre = mean(y, weights)
        if self.s is None or abs(centre) <= 4 * EPSILON * mean(np.abs(y), weights):
            return None
        return defined(100 * self.s / centre)

    @lazy
    def log_likelihood(self) -> float | None:
        """For normal errors with variances of σ², or else in proportion to 1/weight."""
        weights = self._sample.weights
        log_weights = 0.0 if weights is None else float(np.log(weights).sum())
        if self.chi2 is not None:
            return defined((log_weights - self.n * math.log(2 * math.pi) - self.chi2) / 2)
        if not self._error.root:
            return None
        log_variance = 2 * math.log(self._error.root) - math.log(self.n)
        return defined((log_weights - self.n * (math.log(2 * math.pi) + 1 + log_variance)) / 2)

    def _penalised(self, cost: float) -> float | None:
        if self.log_likelihood is None:
            return None
        estimated = self._rank + (not self._sample.has_sigma)  # An unknown σ counts too, as in R.
        return cost * estimated - 2 * self.log_likelihood

    @property
    def aic(self) -> float | None:
        """Akaike's information criterion, 2k − 2·log-likelihood for k parameters."""
        return self._penalised(2)

    @property
    def bic(self) -> float | None:
        """The Bayesian information criterion, k·ln n − 2·log-likelihood for k parameters."""
        return self._penalised(math.log(self.n))


class NewDataScores(Scores):
    """Predictions for rows that the fit never saw. Nothing was estimated from them, so df is n."""

    def __init__(self, sample: Sample, residuals: Array) -> None:
        self._sample, self._residuals, self._rank = sample, residuals, 0

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "new data"
        if self._sample.single_x is None:
            yield "several predictors"

    def __repr__(self) -> str:
        line = f"n = {self.n}, s = {format_number(self.s)}, R² = {format_number(self.r2)}"
        return "\n".join([line, *self._sample.notes])
