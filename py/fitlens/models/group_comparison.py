"""Whether the groups in a model differ: coefficient by coefficient, and all together."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import FitlensError
from ..formatting import format_number, listed, state_p
from ..inputs import is_text
from ..numerics import quiet
from ..solvers.terms import Term, intercept_name, levels_of
from .comparison import Comparison, compare
from .curve_groups import GroupedCurveFit
from .fit import Fit
from .group_estimates import GroupDifference, GroupEstimate, GroupTerms, differences, estimates
from .linear import LinearFit


class GroupComparison(NamedTuple):
    """`test` is against the same model with no groups; it is None if there is no such test."""

    estimates: tuple[GroupEstimate, ...]
    differences: tuple[GroupDifference, ...]
    test: Comparison | None

    def __repr__(self) -> str:
        def stated(row: GroupEstimate | GroupDifference) -> str:
            ends = " to ".join(map(format_number, row.interval or ()))
            return f"{format_number(row.value)} ± {format_number(row.standard_error)} ({ends})"

        lines = [f"{row.coefficient}, {row.group}: {stated(row)}" for row in self.estimates]
        lines += [
            f"{row.coefficient}, {row.group} − {row.reference}: {stated(row)}, "
            + state_p(row.p_value)
            for row in self.differences
        ]
        return "\n".join(lines + [f"Against no groups: {self.test}"] * bool(self.test))


@quiet
def compare_groups(fit: Fit, by: str, level: float = 0.95) -> GroupComparison:
    """Each group's coefficients and their differences, for the groups of the column `by`.

    The fit is a linear model that has those groups among its terms, or a curve fitted with them.
    """
    pooled: Callable[[], Fit]
    if isinstance(fit, GroupedCurveFit) and by == fit.predictors[-1]:
        terms, pooled = fit.terms_by_group, lambda: fit.pooled
    elif isinstance(fit, LinearFit):
        terms, pooled = _of_linear(fit, by)
    else:
        raise FitlensError(f"The fit has no groups of {by}. Fit it with them.")
    try:
        test = compare(pooled(), fit)
    except FitlensError:  # One curve may not suit all the rows at all.
        test = None
    return GroupComparison(estimates(fit, terms, level), differences(fit, terms, level), test)


def terms_by_group(fit: LinearFit, by: str) -> GroupTerms:
    """The terms that add up to each coefficient in each group of the column `by`."""
    return _of_linear(fit, by)[0]


def _of_linear(fit: LinearFit, by: str) -> tuple[GroupTerms, Callable[[], Fit]]:
    """A group's slope is the common slope plus the interaction with its level, and so on."""
    sample, terms = fit.design.sample, fit.design.terms
    groups = {fit.columns_of(name)[0]: name for name, x in sample.x.items() if is_text(x)}
    if by not in groups:
        remedy = f"Choose {listed(list(groups))}." if groups else "Add it as text or as factor( )."
        raise FitlensError(f"{by} is not a group in this model. {remedy}")
    variable = groups[by]
    reference = fit.reference_levels.get(variable)
    levels = sorted(levels_of(sample.x[variable]), key=lambda level: level != reference)
    found: dict[str, dict[str, list[int]]] = {}
    for k, term in enumerate(terms):
        name = _name_without(term, variable) or intercept_name(list(sample.x))
        for level, own in found.setdefault(name, {level: [] for level in levels}).items():
            own += [k] * (dict(term.levels).get(variable, level) == level)
    rests = (tuple(part for part in term.effect if part.variable != variable) for term in terms)
    effects = list(dict.fromkeys(rests))
    return found, lambda: LinearFit(sample, [one for one in effects if one], () in effects)


def _name_without(term: Term, variable: str) -> str:
    levels = dict(term.levels)
    parts = (part for part in term.effect if part.variable != variable)
    return ":".join(
        f"{p.name}[{levels[p.variable]}]" if p.variable in levels else p.name for p in parts
    )
