"""The many things that are called R², and when R² is the square of r."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import FitlensError
from ..formatting import format_number
from ..numerics import EPSILON, Array, defined, length, median, pearson, squared_ratio
from ..sample import Sample
from ..solvers.design import DesignMatrix
from ..solvers.least_squares import Solution
from ..solvers.terms import Effect, code_terms

REASONS = {
    "weights": "The fit is weighted, while r counts every point alike.",
    "no intercept": "With no intercept, the fit need not pass through the means as r's line does.",
    "not least squares": "Only the least-squares line reaches r²; any other line falls short.",
    "polynomial": "R² scores this polynomial, while r² scores only the best straight line.",
    "several predictors": "R² belongs to all the terms together, while an r belongs to one pair.",
    "transformed predictor": "The line is fitted on a function of x, while r is measured on x.",
    "transformed response": (
        "The line is fitted on another scale, while R² and r are measured on y itself."
    ),
    "nonlinear": "R² scores this curve, while r² scores only the best straight line.",
    "new data": "The model was fitted to other rows, so it is not the best line for these.",
}


class R2Definition(NamedTuple):
    """One of Kvålseth's definitions of R², and its value for a fit."""

    number: int
    formula: str
    value: float | None


class R2Account(NamedTuple):
    """`equal` is None if there are not two numbers to compare. `reasons` are keys of `REASONS`."""

    r2: float | None
    r_squared: float | None
    equal: bool | None
    reasons: tuple[str, ...]
    text: str

    def __repr__(self) -> str:
        return self.text


def share_explained(root_sse: float, root_sst: float) -> float | None:
    """1 − SSE/SST, from their roots."""
    share = 1 - squared_ratio(root_sse, root_sst)
    return 0.0 if abs(share) < 8 * EPSILON else defined(share)


def r2_with_intercept(sample: Sample, effects: Sequence[Effect]) -> float | None:
    """SSR/SST for the linear regression of y on some effects and an intercept."""
    try:
        terms = code_terms(effects, True, sample.x)
        sample.require_rows(len(terms), "A fit")
    except FitlensError:  # There are too many terms, for the limit or for the rows.
        return None
    solution = Solution(DesignMatrix(terms, sample))
    root_ssr = length(solution.qty[1:])
    root_sst = math.hypot(root_ssr, length(sample.weighted(solution.residuals)))
    return defined(squared_ratio(root_ssr, root_sst))


def definitions(
    sample: Sample, residuals: Array, fitted: Array, r2: float | None, linear_r2: float | None
) -> tuple[R2Definition, ...]:
    """Kvålseth (1985). Sums and means are weighted where the fit is, and ŷ is on y's scale."""
    e, y, about_mean = (
        sample.weighted(residuals),
        sample.weighted(sample.y),
        sample.centred(sample.y),
    )
    total, multiple_r = length(about_mean), pearson(sample.y, fitted, sample.weights)
    values = {
        "1 − Σe² / SST": r2,
        "Σ(ŷ − ȳ)² / SST": squared_ratio(length(about_mean - e), total),
        "Σ(ŷ − mean ŷ)² / SST": squared_ratio(length(sample.centred(fitted)), total),
        "1 − Σ(e − ē)² / SST": share_explained(length(sample.centred(residuals)), total),
        "squared multiple correlation": linear_r2,
        "cor(y, ŷ)²": None if multiple_r is None else multiple_r**2,
        "1 − Σe² / Σy²": 1 - squared_ratio(length(e), length(y)),
        "Σŷ² / Σy²": squared_ratio(length(sample.weighted(fitted)), length(y)),
        "1 − (median |e| / median |y − ȳ|)²": (
            1 - squared_ratio(median(np.abs(e)), median(np.abs(about_mean)))
        ),
    }
    return tuple(
        R2Definition(number, formula, None if value is None else defined(value))
        for number, (formula, value) in enumerate(values.items(), 1)
    )


def account(r2: float | None, r: float | None, reasons: tuple[str, ...]) -> R2Account:
    """Set R² beside r², and say why they are or are not the same."""
    r_squared = None if r is None else r * r
    why = " ".join(REASONS[reason] for reason in reasons)
    if r2 is None or r_squared is None:
        several = r2 is not None and "several predictors" in reasons
        text = f"There is no single r to square. {why}"
        if not several:
            text = f"{'y' if r2 is None else 'x'} does not vary, so r is undefined."
        return R2Account(r2, r_squared, None, reasons, text)
    equal = not reasons or abs(r2 - r_squared) < 1e-12
    digits = next((d for d in range(4, 14) if equal or f"{r2:.{d}g}" != f"{r_squared:.{d}g}"), 14)
    shown = format_number(r2, digits), format_number(r_squared, digits)
    if not reasons:
        text = (
            f"R² equals r² ({shown[0]}), as it must for an unweighted least-squares line "
            "with an intercept, scored on its own data."
        )
    elif equal:
        text = f"R² equals r² ({shown[0]}) for these data, but it need not. {why}"
    else:
        text = f"R² ({shown[0]}) is not r² ({shown[1]}). {why}"
    return R2Account(r2, r_squared, equal, reasons, text)
