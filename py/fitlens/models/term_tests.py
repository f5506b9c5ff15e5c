"""Type II tests of a linear model's effects, with no refitting and no pass over the rows.

Setting some coefficients to zero takes a subspace out of the model. Since β = R⁻¹Qᵀy, that
subspace is spanned by their rows of R⁻¹, and SSE grows by the squared projection of Qᵀy on it.
"""

import numpy as np

from ..distributions import KNOWN_VARIANCE_DF
from ..numerics import Array, length
from ..solvers.least_squares import Solution
from ..solvers.qr import factorise
from ..solvers.terms import effect_name
from .anova import Anova, Variation


def term_tests(solution: Solution, error: Variation, has_sigma: bool) -> Anova:
    """SSE without each effect less SSE with it, both without the effects that contain it."""
    terms, null_vectors, qty = solution.design.terms, solution.null_vectors(), solution.qty
    if has_sigma:  # The error variance is known to be 1.
        error = Variation(KNOWN_VARIANCE_DF**0.5, KNOWN_VARIANCE_DF)

    def lost_without(chosen: list[int]) -> tuple[Array, int]:
        constraints = solution.scaled_r_inverse[chosen]
        if (stand_ins := null_vectors[:, chosen]).any():
            constraints = _orthogonal_to(stand_ins) @ constraints
        qt = factorise(constraints).qt
        return qt.dot(qty).dot(qt), len(qt)

    rows = []
    for effect in dict.fromkeys(term.effect for term in terms if term.effect):
        own = [k for k, term in enumerate(terms) if term.effect == effect]
        higher = [k for k, term in enumerate(terms) if set(effect) < set(term.effect)]
        (before, df_before), (after, df_after) = lost_without(higher), lost_without(higher + own)
        df = df_after - df_before
        added = Variation(length(after - before) if df else 0.0, df)
        rows.append(added.row(effect_name(effect), "term", against=error))
    return Anova(rows)


def _orthogonal_to(stand_ins: Array) -> Array:
    """The combinations of coefficients that matter, where dropped terms can stand in for some."""
    qr = factorise(np.vstack([stand_ins, np.eye(stand_ins.shape[1])]))
    return qr.qt[np.array(qr.kept) >= len(stand_ins)]
