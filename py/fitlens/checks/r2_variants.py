"""Every number that a program might call a fit's R², and the digits of one that was typed."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import FitlensError
from ..models.fit import Fit
from ..models.linear import LinearFit
from ..numerics import defined, deviations, length, squared_ratio

# Kvålseth's numbers, for those of his definitions that no other key covers.
_KVALSETH = {2: "explained", 3: "spread", 4: "offset", 8: "uncentred explained", 9: "median"}


def r2_variants(fit: Fit, rare: bool = True) -> dict[str, float]:
    """The variants that are defined for this fit. The `rare` ones take longer to compute."""
    return {key: value for key, value in _variants(fit, rare) if value is not None}


def _variants(fit: Fit, rare: bool) -> Iterator[tuple[str, float | None]]:
    yield "r2", fit.r2
    yield "adjusted", fit.adjusted_r2
    yield "uncentred", fit.uncentred_r2
    if fit.multiple_r is not None:
        yield "squared correlation", fit.multiple_r**2
        yield "r", fit.r
        yield "multiple r", fit.multiple_r
    if line := fit.log_fit:
        yield "log", line.r2
        yield "adjusted log", line.adjusted_r2
        yield "r log", line.r
    is_linear = isinstance(fit, LinearFit)
    if (
        isinstance(fit, LinearFit)
        and not fit.has_intercept
        and fit.uncentred_r2
        and fit.df_residual
    ):
        yield "adjusted uncentred", 1 - (1 - fit.uncentred_r2) * fit.n / fit.df_residual
        yield "uncentred root", math.sqrt(max(fit.uncentred_r2, 0))
    if fit.sample.weights is not None:
        misses = squared_ratio(length(fit.residuals[fit.used]), length(deviations(fit.sample.y)))
        yield "unweighted score", defined(1 - misses)
    if rare:
        yield "predicted", fit.predicted_r2 if is_linear or line else None
        for number, _, value in fit.r2_definitions:
            if number in _KVALSETH:
                yield _KVALSETH[number], value


class Rounded(NamedTuple):
    """A number that is known only to so many decimals."""

    value: float
    decimals: int

    def matches(self, exact: float) -> bool:
        """True if the exact value would be written as this one."""
        return abs(exact - self.value) <= 0.5 * 10.0**-self.decimals * (1 + 1e-9) + 1e-13


def read_rounded(text: str) -> list[Rounded]:
    """What "0.871", "0,871", "87.1%" or "R² = 87.1" can mean, as fractions, likeliest first."""
    bare = re.sub(r"\s", "", re.split("[=:]", text)[-1]).replace("−", "-").replace("–", "-")
    parts = re.fullmatch(r"([+-]?(?=[.,]?\d)\d*(?:[.,](\d*))?(?:[eE]([+-]?\d\d?))?)(%?)", bare)
    if not parts:
        raise FitlensError("Type one number, such as 0.871, 0,871 or 87.1%.")
    value = float(parts[1].replace(",", "."))
    decimals = len(parts[2] or "") - int(parts[3] or 0)
    fraction, percentage = Rounded(value, decimals), Rounded(value / 100, decimals + 2)
    if parts[4] or value >= 2:
        return [percentage]
    # A bad model's R² is below −1, and some definitions pass 1, but either may be a percentage.
    return [fraction, percentage] if abs(value) > 1 else [fraction]
