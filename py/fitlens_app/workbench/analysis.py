"""The one description of the analysis: the chosen variables, weights and model, and their fit."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

import numpy as np

from fitlens import Fit
from fitlens.checks.remedies import MOST_GROUPS as MOST_GROUPS
from fitlens.tables import Kind

from ..fields import Choice, Part, State, Toggle
from ..marks import Array
from ..shapes import StateError
from . import models
from .data.changes import assigned_exclusions
from .data.columns import Column, Columns
from .data.edits import Rows, is_missing
from .data.sheet import Sheet, sheet_of
from .inputs import Inputs, Omission, Outcome, Weighting, own_scale
from .workspace import cached

if TYPE_CHECKING:
    from fitlens.formulas.model_formula import ModelFormula

P = ParamSpec("P")
T = TypeVar("T")

# What the main plot shows: y against one number, against one number with a line for each group,
# against groups, or against its fitted values.
Plot = Literal["curve", "lines", "groups", "fitted"]

MOST_LEVELS = 101
NUMERIC: tuple[Kind, ...] = ("number", "date", "time")
PER_DAY = {
    "second": 86400,
    "minute": 1440,
    "hour": 24,
    "day": 1,
    "week": 1 / 7,
    "month": 12 / 365.25,
    "year": 1 / 365.25,
}


X = Column("x", "0", label="X variable")
Y = Column("y", "1", label="Y variable")
ALSO = Columns("also", "More predictors", 99)
WEIGHTS = Column("weights", "", "", "1/x", "1/x²", label="Uncertainties or weights")
DEVIATIONS = Toggle("deviations", "Weights are given as standard deviations")
STATED = Toggle("stated", "Errors come from the standard deviations alone")
TIME_UNIT = Choice("per", "Count time in", {unit: f"{unit}s" for unit in PER_DAY}, "day")
GROUP = Column("group", "", "", label="Colour by")
TOGETHER = Toggle("together", "Fit the groups’ curves as one model")
SEPARATE = Toggle("separate", "Fit each group", resets=[TOGETHER])
UNBROKEN = Toggle("unbroken", "Fit only the changes between rows in use")
FIELDS = (X, Y, ALSO, WEIGHTS, DEVIATIONS, STATED, TIME_UNIT, GROUP, SEPARATE, TOGETHER)
PARTS: list[Part] = [*FIELDS, UNBROKEN]


def varies(values: Array) -> bool:
    """Whether there are two different values."""
    return bool(np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf))


def has_pair(state: State) -> bool:
    """Whether X and Y are both columns that can be plotted."""
    return sheet_of(state).has(int(X(state))) and sheet_of(state).has(int(Y(state)), *NUMERIC)


def remembered(
    compute: Callable[Concatenate["Analysis", P], T],
) -> Callable[Concatenate["Analysis", P], T]:
    """`workspace.cached`, for a function of an analysis."""
    recall = cached(lambda state, *given, **named: compute(Analysis(state), *given, **named))

    @wraps(compute)
    def result(analysis: "Analysis", /, *given: P.args, **named: P.kwargs) -> T:
        return recall(analysis.state, *given, **named)

    return result


class Group(NamedTuple):
    """The rows that share a value of some column."""

    name: str
    rows: Rows


class Analysis:
    """What a state asks for. Making one is free, and each of its results is worked out once."""

    def __init__(self, state: State) -> None:
        self.state = state

    @cached_property
    def sheet(self) -> Sheet:
        """The data, as the user has edited them."""
        return sheet_of(self.state)

    @cached_property
    def y_column(self) -> int:
        """The position of the Y variable."""
        if not self.sheet.has(column := int(Y(self.state)), *NUMERIC):
            raise StateError("The Y variable must be a column of numbers.")
        return column

    @cached_property
    def x_column(self) -> int:
        """The position of the X variable or, if there is a line for each group, of their number."""
        first, *others = self.predictors
        return others[0] if others and self.plot == "lines" and first in self.groupings else first

    @cached_property
    def x_is_grouping(self) -> bool:
        """Whether X holds groups, which `x` then numbers from 0."""
        return self.x_column in self.groupings

    @property
    def x_name(self) -> str:
        """The name of the X variable."""
        return self.sheet.names[self.x_column]

    @property
    def y_name(self) -> str:
        """The name of the Y variable."""
        return self.sheet.names[self.y_column]

    @cached_property
    def time_unit(self) -> str:
        """The unit in which X is fitted if it is dates or times, which are held in days."""
        is_time = self.sheet.kind(self.x_column) != "number" and not self.x_is_grouping
        return TIME_UNIT(self.state) if is_time else ""

    @property
    def x_factor(self) -> float:
        """What X is multiplied by to be in its `time_unit`."""
        return PER_DAY.get(self.time_unit, 1)

    @cached_property
    @remembered
    def x(self) -> Array:
        """X in every row, in the units of the fit."""
        values = self.sheet.values(self.x_column)
        if self.x_is_grouping:
            places = {level: k for k, level in enumerate(self.levels(self.x_column))}
            return np.array([places.get(value, np.nan) for value in values.tolist()], dtype=float)
        return values if self.x_factor == 1 else values * self.x_factor

    @property
    def y(self) -> Array:
        """Y in every row, even those that are left out."""
        return self.sheet.values(self.y_column)

    @cached_property
    def _named_model(self) -> models.Model:
        return models.chosen_model(self.state)

    @cached_property
    def _sharing(self) -> int | None:
        """The column whose groups are fitted together, sharing some of a curve's coefficients."""
        if not (TOGETHER(self.state) and SEPARATE(self.state) and self._named_model.can_share):
            return None
        return None if self._coloured in (self.y_column, int(X(self.state))) else self._coloured

    @cached_property
    @remembered
    def model(self) -> models.Model:
        """The chosen model."""
        if models.KIND(self.state) == "terms":
            from . import terms

            return terms.linear_model(self.state, self.sheet, self.y_column, self.predictors)
        if (column := self._sharing) is None:
            return self._named_model
        shared, reference = (
            models.SHARED(self.state),
            models.REFERENCES(self.state).get(str(column)),
        )
        return models.GroupedCurve(self._named_model, self.sheet.names[column], shared, reference)

    @cached_property
    def formula(self) -> "ModelFormula | None":
        """The model in R's notation, if it is linear on some scale."""
        from . import terms

        is_text = {self.sheet.names[k]: self.sheet.kind(k) == "text" for k in self.predictors}
        return terms.formula_of(self.model, self.y_name, is_text)

    @cached_property
    def predictors(self) -> list[int]:
        """The positions of X and of the other predictors that the model takes."""
        if not self.sheet.has(first := int(X(self.state))):
            raise StateError("The X variable must be one of the columns.")
        others = ALSO(self.state)
        others = others if others and self._named_model.takes_several_predictors else []
        usable = (k for k in map(int, others) if self.sheet.has(k) and k != self.y_column)
        groups = [] if self._sharing is None else [self._sharing]
        return list(dict.fromkeys([first, *usable, *groups]))

    @cached_property
    def groupings(self) -> list[int]:
        """The predictors that hold groups, and not amounts."""
        sheet, factors = self.sheet, [self._sharing]
        if models.KIND(self.state) == "terms" and self.formula:
            from . import terms

            factors = [sheet.names.index(name) for name in terms.groups_in(self.formula, sheet)]
        return [k for k in self.predictors if sheet.kind(k) == "text" or k in factors]

    @cached_property
    @remembered
    def plot(self) -> Plot:
        """What the main plot shows."""
        if not self.is_multiple:
            return "groups" if self.groupings else "curve"
        is_pair = len(self.predictors) == 2 and len(self.groupings) == 1
        takes_groups = self.model.is_linear or self._sharing is not None
        is_free = self._coloured in (None, *self.groupings)
        return "lines" if is_pair and takes_groups and is_free else "fitted"

    @property
    def is_multiple(self) -> bool:
        """Whether there are several predictors."""
        return len(self.predictors) > 1

    @property
    def is_line(self) -> bool:
        """Whether the model is the ordinary least-squares line: one predictor, and no weights."""
        return self.model == models.Polynomial() and not (self.is_multiple or self.weighting)

    @cached_property
    def weighting(self) -> Weighting | None:
        """Where the weights come from, if any are chosen and the model takes them."""
        choice = WEIGHTS(self.state) if self.model.takes_weights else ""
        if choice in ("1/x", "1/x²"):
            power = -1 if choice == "1/x" else -2
            return None if self.x_is_grouping else Weighting(self.x_column, power)
        if choice and self.sheet.has(int(choice), "number"):
            if DEVIATIONS(self.state):
                return Weighting(int(choice), -2, True, STATED(self.state))
            return Weighting(int(choice), 1)
        return None

    @cached_property
    @remembered
    def inputs(self) -> Inputs:
        """What the model is fitted to."""
        sheet, weighting, weights, sigma = self.sheet, self.weighting, None, None
        used = dict.fromkeys([*self.predictors, self.y_column, *(weighting or ())[:1]])
        x = {sheet.names[column]: sheet.values(column) for column in self.predictors}
        x |= {} if self.x_is_grouping else {self.x_name: self.x}
        assigned = assigned_exclusions(self.state)
        is_assigned = np.array([row in assigned for row in sheet.excluded.tolist()], dtype=bool)
        omissions = [
            Omission("deleted", "of a deletion", sheet.deleted),
            *(Omission("filtered", *removed) for removed in sheet.filtered),
            Omission("assigned", "the assignment says so", sheet.excluded[is_assigned]),
            Omission("excluded", "of an exclusion", sheet.excluded[~is_assigned]),
            *(Omission("unusable", *gap) for column in used for gap in sheet.undefined(column)),
        ]
        if UNBROKEN(self.state):
            from .breaks import after_breaks

            omissions += after_breaks(sheet, self.y_column, [rows for _, rows in self._apart])
        if weighting:
            values = sheet.values(weighting.column)
            weights, sigma = weighting.weights(values), values if weighting.is_deviation else None
            reason = f"the weights need {sheet.names[weighting.column]} to be above zero"
            unweighable = np.flatnonzero(np.isnan(weights) & ~np.isnan(values))
            omissions.append(Omission("weightless", reason, unweighable))
        is_stated = bool(weighting and weighting.is_stated)
        omitted = tuple(omission for omission in omissions if len(omission.rows))
        return Inputs(x, self.y, self.y_name, weights, omitted, sigma, is_stated)

    @remembered
    def attempt(self, model: models.Model) -> Outcome:
        """Any model's fit to the same rows and weights."""
        return self.inputs.attempt(model)

    @cached_property
    def fit(self) -> Fit | None:
        """The chosen model's fit to all the rows in use. If there is none, `problem` says why."""
        return self.attempt(self.model).fit

    @property
    def problem(self) -> str:
        """Why there is no fit."""
        return self.attempt(self.model).problem

    @remembered
    def levels(self, column: int) -> list[Any]:
        """A column's different values in order; none if it has more than `MOST_LEVELS`."""
        values = self.sheet.values(column)
        present = values[~is_missing(values)]
        # The first rows nearly always show that a column has too many values.
        for sample in (present[:1000], present):
            if len(levels := set(sample.tolist())) > MOST_LEVELS:
                return []
        return sorted(levels)

    @property
    def _coloured(self) -> int | None:
        return next(filter(self.sheet.has, GROUP.columns(self.state)), None)

    @property
    def group_column(self) -> int | None:
        """The position of the column to colour by: the chosen one, or that of a few lines."""
        if self.plot == "lines" and 0 < len(self.levels(self.groupings[0])) <= MOST_GROUPS:
            return self.groupings[0]
        return self._coloured

    @cached_property
    @remembered
    def groups(self) -> list[Group]:
        """The groups to colour by; none if the column has more than `MOST_GROUPS` values."""
        if (column := self.group_column) is None or len(
            levels := self.levels(column)
        ) > MOST_GROUPS:
            return []
        values = self.sheet.values(column)
        return [
            Group(self.sheet.text(column, one), np.flatnonzero(values == one)) for one in levels
        ]

    @property
    def _apart(self) -> list[Group]:
        """The groups, if each has a fit of its own."""
        is_apart = SEPARATE(self.state) and self.group_column not in self.groupings
        return self.groups if is_apart else []

    @cached_property
    @remembered
    def group_fits(self) -> list[tuple[Group, Fit | None, str]]:
        """Each group with its own fit, or the reason why it has none, if they are fitted apart."""
        return [
            (group, *self.inputs.only(group.rows, "they are in other groups").attempt(self.model))
            for group in self._apart
        ]

    @property
    def fits(self) -> dict[str, Fit]:
        """The fits that predict y: each group's by its name, or else the one fit, under ""."""
        own = {group.name: own_scale(fit) for group, fit, _ in self.group_fits if fit}
        return (own or {"": own_scale(self.fit)}) if self.fit else {}
