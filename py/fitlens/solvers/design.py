"""The terms of a linear model, and a well-conditioned basis that spans them.

The powers 1, x, x², … are nearly parallel when x is far from zero. So the fit uses Newton's basis
1, (x − c₁), (x − c₁)(x − c₂), …, which spans the same curves, and converts back at the end.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import FitlensError
from ..formatting import superscript
from ..numerics import EPSILON, Array, binary_exponent, extremes, largest, mean
from ..sample import MAX_PREDICTORS, Columns, Sample, is_text, row_count

MAX_DEGREE = 15


class Term(NamedTuple):
    """The intercept (power 0), a power of a predictor, or the indicator of one of its levels."""

    predictor: str = ""
    power: int = 0
    level: str | None = None
    exponent: int = 0  # The predictor is measured in units of 2^exponent, so that |x| ≤ 1.
    centre: float = 0.0  # The basis column is the previous power's × (x − centre) × gain.
    gain: float = 1.0
    rounding: float = 1.0  # How large the rounding in the data is, in the column's units.

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.predictor}[{self.level}]"
        if self.power > 1:
            return self.predictor + superscript(self.power)
        return self.predictor if self.power else "Intercept"

    def variable(self, columns: Columns) -> Array:
        column = columns[self.predictor]
        if self.level is not None:
            return np.asarray(column == self.level, dtype=float)
        return column * 2.0**-self.exponent


def levels_of(column: np.ndarray) -> list[str]:
    return sorted(set(column.tolist()))


def choose_terms(sample: Sample, degree: int, intercept: bool) -> list[Term]:
    if degree not in range(MAX_DEGREE + 1):
        raise FitlensError(
            f"The degree must be a whole number from 0 to {MAX_DEGREE}; it is {degree!r}."
        )
    if not degree and not intercept:
        raise FitlensError(
            "Degree 0 with no intercept leaves nothing to fit. Add one or the other."
        )
    terms = [Term()] if intercept else []
    has_baseline = intercept
    for name, column in sample.x.items() if degree else ():
        if not is_text(column):
            terms += _powers(name, column, sample.weights, int(degree), intercept)
            continue
        levels = levels_of(column)
        if len(levels) > MAX_PREDICTORS + 1:
            raise FitlensError(
                f"{name} is text with {len(levels):,} different values, each of which would be a "
                f"predictor; the limit is {MAX_PREDICTORS}. Choose another column."
            )
        skipped = 1 if has_baseline and len(levels) > 1 else 0
        terms += [Term(name, 1, level) for level in levels[skipped:]]
        has_baseline = True
    if len(terms) - intercept > MAX_PREDICTORS:
        raise FitlensError(
            f"The model has {len(terms) - intercept:,} terms; the limit is {MAX_PREDICTORS}. "
            "Use fewer predictors or a lower degree."
        )
    return terms


def _powers(name: str, x: Array, weights: Array | None, degree: int, intercept: bool) -> list[Term]:
    low, high = extremes(x)
    exponent = binary_exponent(max(high, -low))
    unit = 2.0**-exponent
    if degree == 1:
        centre = mean(x, weights) * unit if intercept else 0.0
        constant = (high - low) * unit <= 2 * EPSILON
        reach = 0.0 if constant and intercept else max(high * unit - centre, centre - low * unit)
        gain = _gain(reach)
        return [Term(name, 1, None, exponent, centre, gain, gain)]
    # Each centre is the x where the previous column is largest (Leja's order). That keeps the
    # columns far from parallel, however unevenly x is spaced.
    x = x * unit
    centre = float(x[np.abs(x).argmin()]) if intercept else 0.0
    column, terms = np.ones(len(x)), []
    for power in range(1, degree + 1):
        gap = x - centre
        column *= gap
        column[np.abs(gap) <= 2 * EPSILON * abs(centre)] = 0
        gain = _gain(largest(column))
        column *= gain
        terms.append(Term(name, power, None, exponent, centre, gain, gain if power == 1 else 1.0))
        centre = float(x[np.abs(column).argmax()])
    return terms


def _gain(reach: float) -> float:
    """Brings a column to a size near 1, or to exactly 0 if x has no more distinct values."""
    return 2.0 ** -binary_exponent(reach) if reach else 0.0


def basis(terms: Sequence[Term], columns: Columns) -> Array:
    """The basis at the given rows, one row of the result for each term."""
    matrix = np.empty((len(terms), row_count(columns)))
    for k, term in enumerate(terms):
        if term.power == 0:
            matrix[k] = 1
            continue
        np.subtract(term.variable(columns), term.centre, out=matrix[k])
        matrix[k] *= term.gain
        if term.power > 1:
            matrix[k] *= matrix[k - 1]
    return matrix


def to_powers(
    terms: Sequence[Term], amounts: Sequence[Any], origins: Mapping[str, float] | None = None
) -> list[Any]:
    """Turn amounts of the basis columns into coefficients of powers of (x − origin).

    Each x stays in its term's units. The amounts may be floats, arrays or double-doubles.
    """
    result = list(amounts)
    for k in reversed(range(len(terms))):  # Horner's rule, from the innermost bracket outwards.
        term = terms[k]
        if term.power == 0:
            continue
        origin = origins.get(term.predictor, 0.0) * 2.0**-term.exponent if origins else 0.0
        centre = term.centre - origin
        for j in range(k, len(terms)):
            if j > k and terms[j].power <= 1:
                break
            result[j] = result[j] * term.gain
            if centre:
                lower = j - 1 if terms[j].power > 1 else 0
                result[lower] = result[lower] - result[j] * centre
    return result
