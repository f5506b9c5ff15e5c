"""The many things that are called R², and when R² is the square of r."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..formatting import format_number
from ..numerics import defined, length, median, squared_ratio

if TYPE_CHECKING:
    from ..models.fit import Fit

REASONS = {
    "weights": "The fit is weighted, while r counts every point alike.",
    "no intercept": "With no intercept, the fit need not pass through the means as r's line does.",
    "not least squares": "Only the least-squares line reaches r²; any other line falls short.",
    "polynomial": "R² scores this polynomial, while r² scores only the best straight line.",
    "several predictors": "R² belongs to all the terms together, while an r belongs to one pair.",
    "transformed predictor": "The line is fitted on ln x, while r is measured on x.",
    "transformed response": "The line is fitted on logs, while R² and r are measured on y itself.",
    "nonlinear": "R² scores this curve, while r² scores only the best straight line.",
    "new data": "The model was fitted to other rows, so it is not the best line for these.",
}


class R2Definition(NamedTuple):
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


def definitions(fit: "Fit") -> tuple[R2Definition, ...]:
    """Kvålseth (1985). Sums and means are weighted where the fit is, and ŷ is on y's scale."""
    total, y = fit._total.root, fit._weighted(fit._sample.y)
    typical_miss = median(np.abs(fit._weighted(fit._residuals)))
    values = {
        "1 − Σe² / SST": fit.r2,
        "Σ(ŷ − ȳ)² / SST": squared_ratio(fit._explained.root, total),
        "Σ(ŷ − mean ŷ)² / SST": squared_ratio(length(fit._centred(fit._fitted)), total),
        "1 − Σ(e − ē)² / SST": fit._share_explained(length(fit._centred(fit._residuals))),
        "squared multiple correlation": fit._linear_r2,
        "cor(y, ŷ)²": None if fit.multiple_r is None else fit.multiple_r**2,
        "1 − Σe² / Σy²": fit.uncentred_r2,
        "Σŷ² / Σy²": squared_ratio(length(fit._weighted(fit._fitted)), length(y)),
        "1 − (median |e| / median |y − ȳ|)²": (
            1 - squared_ratio(typical_miss, median(np.abs(fit._y_deviations)))
        ),
    }
    return tuple(
        R2Definition(number, formula, None if value is None else defined(value))
        for number, (formula, value) in enumerate(values.items(), 1)
    )


def account(r2: float | None, r: float | None, reasons: tuple[str, ...]) -> R2Account:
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
