"""Each group's own coefficients, and their differences, from one model of all the groups."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..formulas.expressions import Node, apply, coefficient, number
from .fit import Fit

# For each coefficient, and each group from the reference on: the terms that add up to its value.
GroupTerms = Mapping[str, Mapping[str, Sequence[int]]]


class GroupEstimate(NamedTuple):
    """One coefficient in one group, with its interval."""

    coefficient: str
    group: str
    value: float
    standard_error: float | None
    interval: tuple[float, float] | None


class GroupDifference(NamedTuple):
    """A group's coefficient minus the reference group's, and the test that they are equal."""

    coefficient: str
    group: str
    reference: str
    value: float
    standard_error: float | None
    interval: tuple[float, float] | None
    t: float | None
    p_value: float | None


def _sum(terms: Sequence[int]) -> Node:
    parts = [coefficient(k) for k in terms] or [number(0)]
    return reduce(lambda total, part: apply("+", total, part), parts)


def _known(fit: Fit, terms: GroupTerms) -> GroupTerms:
    """Without the values that would need a term that was dropped."""
    dropped = set(np.flatnonzero(np.isnan(fit.coefficients)).tolist())
    return {
        name: {group: own for group, own in groups.items() if dropped.isdisjoint(own)}
        for name, groups in terms.items()
    }


def estimates(fit: Fit, terms: GroupTerms, level: float) -> tuple[GroupEstimate, ...]:
    """Each coefficient in each group. A shared one is the same in all."""
    return tuple(
        GroupEstimate(name, group, *fit.derive(_sum(own), level)[1:4])
        for name, groups in _known(fit, terms).items()
        for group, own in groups.items()
    )


def differences(fit: Fit, terms: GroupTerms, level: float) -> tuple[GroupDifference, ...]:
    """For each coefficient that is not shared, each group's difference from the reference."""
    rows = []
    for name, groups in _known(fit, terms).items():
        reference = next(iter(terms[name]))
        for group, own in groups.items() if reference in groups else ():
            if own != groups[reference]:
                gap = fit.derive(apply("-", _sum(own), _sum(groups[reference])), level)
                test = gap.test()
                numbers = gap.value, gap.standard_error, gap.interval, test.t, test.p_value
                rows.append(GroupDifference(name, group, reference, *numbers))
    return tuple(rows)
