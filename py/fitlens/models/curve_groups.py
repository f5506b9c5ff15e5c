"""One curve fitted to several groups at once, with some of its coefficients shared."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from ..errors import FitlensError
from ..formatting import format_list, format_number, listed
from ..formulas.equation import Equation, Text
from ..formulas.expressions import Node, apply, as_levels, coefficient
from ..formulas.notation import Formula
from ..inputs import Columns, Predictors, as_column, as_columns, is_named
from ..notes import Note
from ..numerics import Array, lazy, median
from ..sample import Sample
from ..solvers.levenberg_marquardt import Problem
from ..solvers.starts import search_from
from .fit import Fit
from .group_estimates import GroupDifference, GroupEstimate, GroupTerms, differences, estimates
from .nonlinear import NamedFit, NonlinearFit

MAX_COEFFICIENTS = 100


class Family(NamedTuple):
    """A curve's formula, and the way to fit it to the rows of one group."""

    formula: Formula
    fit: Callable[[Sample], Fit]
    origin: float | None = None  # where a named curve's formula measures x from, if it is moved
    positive: tuple[str, ...] = ()  # the coefficients that cannot be below zero

    def coefficients(self, sample: Sample) -> Array:
        """The formula's coefficients for these rows alone."""
        fit = self.fit(sample)
        if self.origin is not None and isinstance(fit, NamedFit):
            return fit.coefficients_from(self.origin)
        return fit.coefficients


def as_groups(groups: Predictors, predictors: Columns) -> Columns:
    """{name: labels} for one column of groups, which is called "group" unless it has a name."""
    (name, labels), *others = as_columns(groups if is_named(groups) else {"group": groups}).items()
    if others or name in predictors:
        raise FitlensError("Give one column of groups, with a name that no predictor has.")
    return {name: as_column(as_levels(labels), name)}


class GroupedCurveFit(NonlinearFit):
    """A curve for each group, from one least-squares fit with one s.

    Its terms are such as Vmax[treated], Vmax[untreated] and a shared Km. To predict, give the
    group as well as x. The sample's last column holds the groups.
    """

    def __init__(
        self,
        sample: Sample,
        family: Family,
        shared: Collection[str],
        reference: str | float | None,
        near: Fit | None = None,
    ) -> None:
        self._family, self._by = family, list(sample.x)[-1]
        self._groups = _levels(sample, self._by, reference)
        names = family.formula.coefficients
        self._shared = _checked(shared, names)
        terms: list[str] = []
        self._index = np.empty((len(self._groups), len(names)), dtype=np.intp)  # into the terms
        for k, name in enumerate(names):
            own = [name] if name in self._shared else [f"{name}[{g}]" for g in self._groups]
            self._index[:, k] = len(terms) + np.arange(len(own))
            terms += own
        if len(terms) > MAX_COEFFICIENTS:
            raise FitlensError(
                f"{len(self._groups):,} groups need {len(terms):,} coefficients; the limit is "
                f"{MAX_COEFFICIENTS}. Share some, or use fewer groups.",
                "limit",
            )
        sample.require_rows(len(terms), f"A curve with {len(terms)} coefficients")
        problem = Problem(family.formula.expression.rewrite(self._by_group), len(terms), sample)
        outcome = self._follow(near, problem, terms)
        outcome = outcome or search_from(problem, terms, self._starts(sample))
        super().__init__(problem, outcome, tuple(terms))
        self._equation = Equation(problem.expression, self._coefficients)
        self._positive = (
            self._index[:, [name in family.positive for name in names]].ravel().tolist()
        )

    def _by_group(self, node: Node) -> Node:
        """A coefficient b as b₁·[group 1] + b₂·[group 2] + …, unless it is shared."""
        if node.kind != "coefficient":
            return node
        own = [coefficient(index) for index in self._index[:, node.value].tolist()]
        if own[0] == own[-1]:
            return own[0]
        marks = (Node("indicator", value=(self._by, group)) for group in self._groups)
        parts = (apply("*", value, mark) for value, mark in zip(own, marks, strict=True))
        return reduce(lambda total, part: apply("+", total, part), parts)

    def _ungrouped(self, sample: Sample) -> Sample:
        return sample._replace(x={name: x for name, x in sample.x.items() if name != self._by})

    def _starts(self, sample: Sample) -> list[Array]:
        """Start from each group's own curve, and from one curve for all. Some may not exist."""
        rows, alone = self._ungrouped(sample), np.full(self._index.shape, np.nan)
        for k, group in enumerate(self._groups):
            with suppress(FitlensError):
                alone[k] = self._family.coefficients(rows.drop(sample.x[self._by] != group, ""))
        fitted = alone[np.isfinite(alone).all(axis=1)]
        try:
            common = [self._family.coefficients(rows)]
        except FitlensError:
            if not len(fitted):
                raise
            common = []
        typical = np.array([median(values) for values in fitted.T]) if len(fitted) else common[0]
        is_shared = self._index[0] == self._index[-1]
        starts = np.empty((1 + len(common), self._index.max() + 1))
        tables = [np.where(np.isnan(alone) | is_shared, typical, alone), *common]
        for start, table in zip(starts, tables, strict=True):
            start[self._index] = table
        return list(starts)

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups: the reference, and then the others in order."""
        return self._groups

    @property
    def shared(self) -> tuple[str, ...]:
        """The coefficients that are the same in every group."""
        return self._shared

    @lazy
    def pooled(self) -> Fit:
        """One curve for all the rows. compare(fit.pooled, fit) tests whether the groups differ."""
        return self._family.fit(self._ungrouped(self._sample))

    @property
    def terms_by_group(self) -> GroupTerms:
        """The index of the term that is each coefficient in each group."""
        return {
            name: {group: [k] for group, k in zip(self._groups, own.tolist(), strict=True)}
            for name, own in zip(self._family.formula.coefficients, self._index.T, strict=True)
        }

    @lazy
    def estimates(self) -> tuple[GroupEstimate, ...]:
        """Each coefficient in each group, with its 95% interval. A shared one is alike in all."""
        return estimates(self, self.terms_by_group, 0.95)

    @lazy
    def differences(self) -> tuple[GroupDifference, ...]:
        """For each coefficient that is not shared, each group's difference from the reference."""
        return differences(self, self.terms_by_group, 0.95)

    @property
    def equations(self) -> dict[str, str]:
        """Each group's own equation."""
        expression, style = self._family.formula.expression, Text(self._digits)
        return {
            group: f"{self.y_name} = {Equation(expression, self._coefficients[own]).write(style)}"
            for group, own in zip(self._groups, self._index, strict=True)
        }

    @lazy
    def formula(self) -> str:
        """How the formula, which every group follows, was read."""
        return self._written(self._family.formula)

    def _refit(self, sample: Sample) -> Self:
        reference = self._groups[0] if (sample.x[self._by] == self._groups[0]).any() else None
        return type(self)(sample, self._family, self._shared, reference)

    def _model_notes(self) -> Iterator[Note]:
        yield from super()._model_notes()
        common = format_list([*self._shared, "the scatter about the curve"])
        yield Note(f"The groups of {self._by} share {common}.", "method")
        if self._family.origin is not None:
            origin = format_number(self._family.origin, 15, trim=True)
            yield Note(f"{self.predictors[0]} is measured from {origin}.", "method")


def _levels(sample: Sample, by: str, reference: str | float | None) -> tuple[str, ...]:
    levels = sorted(set(sample.x[by].tolist()), key=_in_natural_order)
    if len(levels) < 2:
        cause = f"{by} has fewer than two groups in the usable rows, so there are none to compare."
        raise FitlensError(f"{cause} Leave the groups out, or choose another column.", "constant")
    first = levels[0] if reference is None else str(as_levels(np.array([reference]))[0])
    if first not in levels:
        cause = f"{by} has no group {first!r} to be the reference."
        raise FitlensError(f"{cause} Its groups are {listed(levels, 12)}.", "unknown level")
    return (first, *(level for level in levels if level != first))


def _in_natural_order(level: str) -> tuple[float, str]:
    """Numbers by size, so that 4 comes before 10, and then words."""
    return float(level) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", level) else math.inf, level


def _checked(shared: Collection[str], names: tuple[str, ...]) -> tuple[str, ...]:
    shared = [shared] if isinstance(shared, str) else shared
    if unknown := [name for name in shared if name not in names]:
        raise FitlensError(
            f"The curve has no coefficient {format_list(unknown)} to share. "
            f"Its coefficients are {format_list(names)}."
        )
    return tuple(name for name in names if name in shared)
