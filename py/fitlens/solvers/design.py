"""The design matrix X of a linear model, in a well-conditioned basis.

The powers 1, x, x², … are nearly parallel when x is far from zero. So the fit uses Newton's basis
1, (x − c₁), (x − c₁)(x − c₂), …, which spans the same curves, and converts back at the end. A
product of variables is the product of their bases.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..inputs import Columns, encode, is_text, row_count
from ..numerics import EPSILON, Array, binary_exponent, extremes, largest, mean
from ..sample import Sample
from .double_double import DoubleDouble
from .terms import Term

Amounts = TypeVar("Amounts", Array, DoubleDouble)


class NewtonBasis(NamedTuple):
    """In units of 2^exponent |x| ≤ 1, and each column is the one before × (x − centre) × gain."""

    exponent: int
    centres: list[float]
    gains: list[float]


class Occurrence(NamedTuple):
    """Terms that hold a power of some variable, and the earlier terms with one power less.

    A lone term is an index. Those that differ only in a group's level are an array of them.
    """

    terms: Any
    power: int
    lower: Any | None


class DesignMatrix:
    """A model's terms on a sample of its variables, and the way back to plain coefficients.

    A variable is centred only where the model holds the terms that the centring spills into, as
    (x − c)·z spills into z. Those named in `uncentred` never are.
    """

    def __init__(
        self, terms: Sequence[Term], sample: Sample, uncentred: Collection[str] = ()
    ) -> None:
        self.terms, self.sample = tuple(terms), sample
        self.has_intercept = not terms[0].effect
        self.occurrences = _occurrences(terms)
        self.codes = {name: encode(x) for name, x in sample.x.items() if is_text(x)}
        self.centred: list[str] = []
        self.bases: dict[str, NewtonBasis] = {}
        for name, found in self.occurrences.items():
            degree = max([power for _, power, _ in found])
            gaps = [power for _, power, lower in found if lower is None or name in uncentred]
            fixed = degree if gaps and max(gaps) > 1 else 1 if gaps else 0
            self.bases[name] = _newton_basis(sample.x[name], sample.weights, degree, fixed)
            self.centred += [] if gaps else [name]
        # A plain coefficient is per 2^exponent of its term.
        self.exponents = np.zeros(len(terms), dtype=np.intc)
        # How large the rounding in the data is, in each column's units.
        self.roundings = np.ones(len(terms))
        for name, found in self.occurrences.items():
            basis = self.bases[name]
            for term, power, _ in found:
                self.exponents[term] += basis.exponent * power
                if power == 1:
                    self.roundings[term] = np.maximum(self.roundings[term], basis.gains[0])

    def columns(self, variables: Columns, terms: Sequence[Term] = ()) -> Array:
        """Xᵀ in Newton's basis at the given rows, or that of other terms: terms × rows."""
        rows = row_count(variables) if variables else len(self.sample.y)
        matrix = np.empty((len(terms or self.terms), rows))
        for k, column in enumerate(self.each_column(variables, terms)):
            matrix[k] = column
        return matrix

    def each_column(
        self, variables: Columns, terms: Sequence[Term] = (), exact: bool = False
    ) -> Iterator[Any]:
        """The columns one at a time, as double-doubles if `exact`. The intercept's is just 1.0."""
        codes = self.codes if variables is self.sample.x else {}
        latest, chain = None, list[Any]()  # Terms in one variable are neighbours: keep just one.
        for term in terms or self.terms:
            column: Any = None
            for name, power in term.powers:
                if name != latest:
                    latest, chain = name, _newton_columns(self.bases[name], variables[name], exact)
                column = chain[power - 1] if column is None else column * chain[power - 1]
            for name, level in term.levels:
                numbers, places = codes[name] = codes.get(name) or encode(variables[name])
                indicator = numbers == places.get(level, -1)
                column = indicator.astype(float) if column is None else column * indicator
            yield 1.0 if column is None else column

    def plain_column(self, index: int) -> Array:
        """A term's values in the sample as a textbook has them, neither centred nor scaled."""
        term, column = self.terms[index], np.ones(len(self.sample.y))
        for name, power in term.powers:
            column *= self.sample.x[name] ** power
        for name, level in term.levels:
            column *= self.sample.x[name] == level
        return column

    def to_plain(
        self,
        amounts: Amounts,
        origins: Mapping[str, float] | None = None,
        bound: bool = False,
    ) -> Amounts:
        """Turn coefficients of the basis into coefficients of powers of (x − origin).

        Each x stays in its own units. The amounts have an entry or a row for each term. With
        `bound` every part is added, which shows how much cancels.
        """
        result = amounts.copy()
        for name, (exponent, centres, gains) in self.bases.items():
            origin = origins.get(name, 0.0) * 2.0**-exponent if origins else 0.0
            for step in range(len(gains), 0, -1):  # Horner's rule, from the innermost bracket out.
                centre = -abs(centres[step - 1]) if bound else centres[step - 1] - origin
                for term, power, lower in self.occurrences[name]:
                    if power >= step:
                        result[term] = result[term] * gains[step - 1]
                        if centre and lower is not None:
                            result[lower] = result[lower] - result[term] * centre
        return result


def _occurrences(terms: Sequence[Term]) -> dict[str, list[Occurrence]]:
    places: dict[frozenset[tuple[str, int]], dict[frozenset[tuple[str, str]], int]] = {}
    found: dict[str, list[Occurrence]] = {}
    for (_, powers), run in groupby(
        range(len(terms)), lambda k: (terms[k].effect, terms[k].powers)
    ):
        own, factors = {frozenset(terms[k].levels): k for k in run}, frozenset(powers)
        for name, power in powers:
            less = {(name, power - 1)} if power > 1 else set()
            lower = places.get(factors - {(name, power)} | less, {})
            held = {k: lower[levels] for levels, k in own.items() if levels in lower}
            occurrences = found.setdefault(name, [])
            if held:
                occurrences.append(Occurrence(_index(held), power, _index(held.values())))
            if alone := [k for k in own.values() if k not in held]:
                occurrences.append(Occurrence(_index(alone), power, None))
        places[factors] = own | places.get(factors, {})
    return found


def _index(places: Collection[int]) -> Any:
    """Arithmetic is far quicker on a number than on an array of one."""
    return np.array(list(places)) if len(places) > 1 else next(iter(places))


def _newton_basis(x: Array, weights: Array | None, degree: int, fixed: int) -> NewtonBasis:
    """The first `fixed` centres must be zero."""
    low, high = extremes(x)
    exponent = binary_exponent(max(high, -low))
    unit = 2.0**-exponent
    if degree == 1:
        centre = 0.0 if fixed else mean(x, weights) * unit
        constant = (high - low) * unit <= 2 * EPSILON
        reach = 0.0 if constant and not fixed else max(high * unit - centre, centre - low * unit)
        return NewtonBasis(exponent, [centre], [_gain(reach)])
    # Each centre is the x where the previous column is largest (Leja's order). That keeps the
    # columns far from parallel, however unevenly x is spaced.
    x = x * unit
    centre = float(x[np.abs(x).argmin()])
    column, basis = np.ones(len(x)), NewtonBasis(exponent, [], [])
    for step in range(degree):
        centre = 0.0 if step < fixed else centre
        gap = x - centre
        column *= gap
        column[np.abs(gap) <= 2 * EPSILON * abs(centre)] = 0
        basis.centres.append(centre)
        basis.gains.append(_gain(largest(column)))
        column *= basis.gains[-1]
        centre = float(x[np.abs(column).argmax()])
    return basis


def _gain(reach: float) -> float:
    """Brings a column to a size near 1, or to exactly 0 if x has no more distinct values."""
    return 2.0 ** -binary_exponent(reach) if reach else 0.0


def _newton_columns(basis: NewtonBasis, x: Array, exact: bool) -> list[Any]:
    x = x * 2.0**-basis.exponent
    columns: list[Any] = []
    for centre, gain in zip(basis.centres, basis.gains, strict=True):
        column: Any = DoubleDouble(x * gain) if exact else x * gain
        column -= centre * gain
        if columns:
            column *= columns[-1]
        columns.append(column)
    return columns
