"""The square or the interaction that best takes up a bend along the fitted values."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..distributions import f_p_value
from ..inputs import Column, encode, is_text
from ..numerics import Array, length
from ..solvers.qr import factorise, orthogonalise
from .finding import Remedy
from .residuals import ROUNDING, to_unit_range
from .subject import Subject

# The search is made again at each move of a drag, so it is kept small.
MOST_ROWS, MOST_VARIABLES, MOST_LEVELS = 2000, 12, 4
LEVEL = 0.01


def _columns(values: Column) -> list[Array]:
    """A number as it is, and groups as indicators if they are few."""
    if not is_text(values):
        return [to_unit_range(values)]
    levels = encode(values)[0]
    count = levels.max() + 1
    return [1.0 * (levels == k) for k in range(1, count)] if count <= MOST_LEVELS else []


def best_product(subject: Subject) -> Iterator[Remedy]:
    """Of the products of two variables, and the squares for each group, the clearest, if any is."""
    rows = slice(None, None, 1 + (subject.fit.n - 1) // MOST_ROWS)
    qt, misses = factorise(subject.influence.qr.q.at(rows).copy()).qt, subject.misses[rows].copy()
    if not (root_sse := orthogonalise(qt, misses, length(misses))[1]):
        return
    roots = subject.sample.weighted(np.ones(subject.fit.n))[rows]
    named = list(subject.variables.items())[:MOST_VARIABLES]
    columns = {name: _columns(values[rows]) for name, values in named}

    def p_value(remedy: Remedy) -> float:
        new, first, second = [], columns[remedy.column], columns[remedy.other or remedy.column]
        if remedy.kind == "bend each":
            first, second = [x * x for x in first], [np.ones(len(roots)), *second]
        for product in (roots * a * b for a in first for b in second):
            size = length(product)
            new += [product] * (orthogonalise(qt, product, size)[1] > ROUNDING * size)
        added = factorise(np.array(new)).qt if new else qt[:0]
        share, df = length(added @ misses / root_sse) ** 2, len(misses) - len(qt) - len(added)
        if not new or df < 1:
            return 1.0
        return f_p_value(share / len(added) / (max(1 - share, 1e-300) / df), len(added), df)

    numbers = [name for name in columns if name in subject.numeric]
    groups = [name for name in columns if columns[name] and name not in numbers]
    remedies = [
        *(Remedy("add power", x, 2) for x in numbers),
        *(Remedy("cross", a, other=b) for a, b in combinations(columns, 2)),
        *(Remedy("bend each", x, 2, other=group) for x in numbers for group in groups),
    ]
    p, best = min(((p_value(one), one) for one in remedies), default=(1.0, None))
    if best and p < LEVEL:
        yield best
