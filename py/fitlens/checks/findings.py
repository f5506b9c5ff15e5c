"""What is wrong with a fit, in plain words."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..errors import FitlensError
from ..formatting import format_number, listed
from ..inputs import Column, Values, as_column, by_name, check_same_rows, is_named
from ..models.fit import Fit
from ..numerics import extremes, quiet
from .finding import Finding as Finding
from .finding import FindingKind
from .finding import Remedy as Remedy
from .in_predictors import MainEffects, collinear, group_numbers, reversal
from .in_residuals import in_residuals
from .remedies import for_too_many_terms
from .subject import Subject

# Groups at different heights give the residuals these patterns, and only the groups are the cure.
_MIMICKED_BY_GROUPS: tuple[FindingKind, ...] = ("curve", "fan", "dependence", "heavy tails")


@quiet
def check_fit(
    fit: Fit,
    groups: Values | Mapping[str, Values] | None = None,
    *,
    fits: Mapping[Any, Fit] | None = None,
    row_names: Values | None = None,
    among: int = 1,
) -> tuple[Finding, ...]:
    """The reasons to distrust a fit. Sound data get none, in at least 9 sets out of 10.

    `groups` is a column of labels, or {name: column}, within which a slope may be reversed. Where
    each group has a fit of its own, give them as `fits`, {group: fit}, with NaN for the y of the
    other groups' rows: those fits are then judged in place of this one. `row_names` is a column of
    text by which a finding may call a row. `among` fits share the allowance for false alarms.
    """
    named = by_name(groups) if is_named(groups) else {} if groups is None else {"group": groups}
    index = check_same_rows(named, row_names, index=fit.sample.pandas_index)
    names, fits = _checked_names(row_names, fit), fits or {}
    for own in fits.values():
        labels = own.sample.pandas_index
        if len(own.used) != len(fit.used) or not (
            labels is None or index is None or labels.equals(index)
        ):
            raise FitlensError(
                "Each group's fit must have the same rows as the whole, in the same order. "
                "Set y to NaN in the others."
            )
    unused = {k: group_numbers(v, k, fit) for k, v in named.items() if k not in fit.predictors}
    subject = Subject(fit, fit, names, unused)
    if binary := tuple(_binary(subject)):
        return binary
    effects = MainEffects(subject)
    reversals = tuple(reversal(effects, list(fits.values())))
    repeats = () if fits else tuple(collinear(effects))
    del effects  # It is as large as the data, and the tests of the residuals need the room.
    if fits:
        subjects = {str(group): Subject(own, fit, names) for group, own in fits.items()}
        return (*reversals, *_of_each_group(subjects, among * len(fits)))
    faults = (*_faults(subject, among), *repeats)
    return (*reversals, *(f for f in faults if not (reversals and f.kind in _MIMICKED_BY_GROUPS)))


def _checked_names(row_names: Values | None, fit: Fit) -> Column | None:
    if row_names is None:
        return None
    names = row_names if isinstance(row_names, np.ndarray) else as_column(row_names, "row_names")
    if len(names) != len(fit.used):
        raise FitlensError(
            f"There are {len(names):,} names for {len(fit.used):,} rows. Give one for every row."
        )
    return names


def _faults(subject: Subject, among: int) -> list[Finding]:
    return list(_too_many_terms(subject)) or list(in_residuals(subject, among))


def _of_each_group(subjects: Mapping[str, Subject], among: int) -> Iterator[Finding]:
    """One finding of each kind, for the first group that has it, naming the others that do."""
    by_kind: dict[FindingKind, list[Finding]] = {}
    for group, subject in subjects.items():
        binary = list(_binary(subject))
        for finding in binary or (*_faults(subject, among), *collinear(MainEffects(subject))):
            by_kind.setdefault(finding.kind, []).append(finding._replace(group=group))
    for first, *others in by_kind.values():
        also = f" This kind of fault is also in {listed([other.group for other in others], 12)}."
        title = f"{first.group}: {first.title.lower()}"
        yield first._replace(title=title, text=first.text + (also if others else ""))


def _binary(subject: Subject) -> Iterator[Finding]:
    """y is 0 or 1, or has two other values that each recur."""
    y = subject.data.y
    low, high = extremes(y)
    counts = np.count_nonzero(y == low), np.count_nonzero(y == high)
    if sum(counts) != len(y) or not ((low, high) == (0, 1) or min(counts) >= 4):
        return
    values = (format_number(value, 6, trim=True) for value in (low, high))
    text = (
        f"{subject.data.y_name} is always {' or '.join(values)}, so its errors cannot be normal, "
        "and R² and prediction intervals mean little."
    )
    yield Finding("binary", "The response has only two values", text).advising(
        "Compare the two proportions, or use logistic regression, as with glm() in R."
    )


def _too_many_terms(subject: Subject) -> Iterator[Finding]:
    fit = subject.fit
    if subject.is_given:
        return
    counts = f"{fit.rank} coefficients are fitted to {fit.n} rows"
    counts = counts if fit.rank > 1 else "1 coefficient is fitted to 1 row"
    instead = "Use a simpler model, or more rows." if fit.rank > 2 else "Add more rows."
    if not fit.df_residual:
        cause = "so the fit would be perfect whatever the data"
    elif fit.n < 2 * fit.rank:
        cause = "so even noise would give a high R²"
    elif (
        subject.is_linear
        and fit.rank > 5
        and fit.n < 5 * fit.rank
        and fit.r2 is not None
        and fit.predicted_r2 is not None
        and fit.predicted_r2 < fit.r2 / 2
    ):
        scores = f"{format_number(fit.r2, 2)} to {format_number(fit.predicted_r2, 2)}"
        scale = subject.scale and f" {subject.scale}"
        cause = f"and R²{scale} falls from {scores} when each row is predicted from the others"
    else:
        return
    found = Finding("too many terms", "Too many terms for the rows", f"{counts}, {cause}.")
    yield found.offering(for_too_many_terms(subject), "more rows", instead=instead)
