"""The extra-sum-of-squares F test, of a model against a larger one that holds it."""

import math
from typing import NamedTuple

import numpy as np

from ..distributions import chi2_p_value
from ..errors import ConvergenceError, FitlensError
from ..formatting import format_number, format_rows, state_p
from ..numerics import EPSILON, Array, length, quiet
from .anova import Variation
from .fit import Fit
from .linear import LinearFit


class Comparison(NamedTuple):
    """F = (ss/df) / (SSE/df_residual), where the larger model's `df` more coefficients save `ss`.

    With stated sigma `ss` is also a χ², whose test does not lean on the scatter.
    """

    f: float | None
    p_value: float | None
    df: int
    df_residual: int
    ss: float | None
    chi2: float | None
    chi2_p_value: float | None

    def __repr__(self) -> str:
        degrees = f"{self.df} and {self.df_residual} df"
        text = f"F = {format_number(self.f)} on {degrees}, {state_p(self.p_value)}"
        if self.chi2 is None:
            return text
        return f"{text}; χ² = {format_number(self.chi2)}, {state_p(self.chi2_p_value)}"


@quiet
def compare(small: Fit, large: Fit) -> Comparison:
    """Test whether the larger of two nested fits, given in either order, is better than chance.

    They must be least-squares fits of the same y, rows and weights, and the smaller model must be
    the larger with some coefficients fixed or tied. For curves the test is approximate.
    """
    if not all(isinstance(fit, Fit) and fit.is_least_squares for fit in (small, large)):
        raise FitlensError("Only least-squares fits can be compared by an F test.", "not nested")
    small, large = sorted((fit.log_fit or fit for fit in (small, large)), key=lambda fit: fit.rank)
    _check_same_data(small, large)
    if small.rank == large.rank or not _is_nested(small, large):
        cause = "The models are not nested: neither is the other with some coefficients fixed"
        if small.rank == large.rank:
            cause = f"Both models have {small.rank} coefficients, so neither is nested in the other"
        raise FitlensError(f"{cause}. There is no F test; compare their AIC.", "not nested")
    misses, error = small.influence, Variation(large.influence.root_sse, large.df_residual)
    if isinstance(large, LinearFit):  # By Pythagoras, without subtracting two close sums.
        saved = length(misses.weighted_residuals - large.influence.weighted_residuals)
    elif error.root > misses.root_sse * (1 + 1e-7):
        raise ConvergenceError(
            "The larger model fits worse than the smaller, so its search missed the best fit. "
            "Give it starting values from the smaller one."
        )
    else:
        saved = math.sqrt(max(misses.root_sse - error.root, 0) * (misses.root_sse + error.root))
    row = Variation(saved, large.rank - small.rank).row("Added", "term", against=error)
    chi2 = row.ss if small.sample.has_sigma and large.sample.has_sigma else None
    chi2_p = None if chi2 is None else chi2_p_value(chi2, row.df)
    return Comparison(row.f, row.p, row.df, error.df, row.ss, chi2, chi2_p)


def _check_same_data(small: Fit, large: Fit) -> None:
    a, b = small.sample, large.sample
    labels = [s.pandas_index[s.used] for s in (a, b) if s.pandas_index is not None]
    if len(a.used) == len(b.used) and (differing := np.flatnonzero(a.used != b.used)).size:
        cause = f"use different rows: only one has {format_rows(differing)}. Use the same rows"
    elif small.n != large.n:
        cause = f"use different rows, {small.n:,} and {large.n:,}. Fit both to the same rows"
    elif not _same(a.y, b.y):
        cause = "are of different values of y. Fit both to the same response, on the same scale"
        if len(labels) == 2 and not labels[0].equals(labels[1]):
            cause = "have different pandas indexes. Fit both to the same rows, in the same order"
    elif not _same(*(np.ones(small.n) if s.weights is None else s.weights for s in (a, b))):
        cause = "have different weights. Give both the same"
    else:
        return
    raise FitlensError(f"The fits {cause}.", "not nested")


def _same(first: Array, second: Array) -> bool:
    return bool((np.abs(first - second) <= 1e-13 * np.abs(first)).all())


def _is_nested(small: Fit, large: Fit) -> bool:
    """True if the larger model can reproduce the smaller's curve exactly."""
    sample, q = small.sample, small.influence.qr.q
    if isinstance(large, LinearFit):  # Then it must hold every direction: try an uneven mixture.
        mixture = q.combine(np.sqrt(np.arange(2.0, q.rank + 2)))
        if large.distance_to(mixture / sample.weighted(np.ones(small.n))) > 1e-7 * length(mixture):
            return False
    allowed = 1e-7 * length(sample.centred(sample.y)) + 1e3 * EPSILON * length(
        sample.weighted(sample.y)
    )
    return large.distance_to(small.fitted[small.used]) <= allowed
