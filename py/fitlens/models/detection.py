"""A calibration line's limits of detection and quantification, as ICH guideline Q2 defines them."""

import math
from typing import Literal, NamedTuple

import numpy as np

from ..errors import FitlensError
from ..formatting import format_number
from ..inputs import Values, as_numbers
from ..numerics import deviations, length

Convention = Literal["residual", "intercept", "blanks"]

_SIGMAS = {
    "residual": "the residual standard deviation",
    "intercept": "the standard error of the intercept",
    "blanks": "the standard deviation of the blanks",
}
_LACKING = {
    "residual": "A weighted line has no one residual σ. Use 'intercept', or give blanks.",
    "intercept": "The line has no intercept. Add one, or give blanks.",
    "blanks": "Give at least two readings of a blank, as blanks=[…].",
}


class DetectionLimits(NamedTuple):
    """The least x that can be detected, 3.3σ/|slope|, and that can be measured, 10σ/|slope|."""

    detection: float
    quantification: float
    sigma: float
    convention: Convention

    @property
    def definition(self) -> str:
        """The convention in words, for a report."""
        return f"ICH Q2: 3.3σ/slope and 10σ/slope, where σ is {_SIGMAS[self.convention]}."

    def __repr__(self) -> str:
        limits = format_number(self.detection, 3), format_number(self.quantification, 3)
        return f"Limit of detection {limits[0]}, of quantification {limits[1]}\n{self.definition}"


def detection_limits(
    slope: float,
    residual_sd: float | None,
    intercept_error: float | None,
    convention: Convention | None,
    blanks: Values | None,
) -> DetectionLimits:
    """The limits by the given convention or, if none is, by the first that the data allow."""
    if convention is None:
        on_line: Convention = "intercept" if residual_sd is None else "residual"
        convention = on_line if blanks is None else "blanks"
    if convention not in _SIGMAS or (blanks is not None and convention != "blanks"):
        raise FitlensError("Give blanks, or else the convention 'residual' or 'intercept'.")
    sigma = {"residual": residual_sd, "intercept": intercept_error, "blanks": _sd(blanks)}[
        convention
    ]
    if sigma is None:
        raise FitlensError(_LACKING[convention])
    if not abs(slope) > 0:
        raise FitlensError("The line is flat, so nothing can be detected. Check the standards.")
    if not 0 < sigma < math.inf:
        raise FitlensError(
            f"There is no limit, since {_SIGMAS[convention]} is zero or undefined. Add readings."
        )
    per_sigma = float(sigma / abs(slope))
    return DetectionLimits(3.3 * per_sigma, 10 * per_sigma, float(sigma), convention)


def _sd(blanks: Values | None) -> float | None:
    values = as_numbers(() if blanks is None else blanks, "blanks")
    values = values[~np.isnan(values)]
    return length(deviations(values)) / math.sqrt(len(values) - 1) if len(values) > 1 else None
