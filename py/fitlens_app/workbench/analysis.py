"""The one description of the analysis: the chosen variables, weights and model, and their fit."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np

from fitlens import Fit
from fitlens.tables import Kind

from ..fields import BASE, Choice, Part, State, Toggle
from ..marks import Array
from ..shapes import StateError
from . import models
from .data.columns import Column, Columns
from .data.edits import EXCLUDED, Rows, is_missing
from .data.sheet import Sheet, sheet_of
from .inputs import Inputs, Omission, Outcome, Weighting
from .workspace import cached

P = ParamSpec("P")
T = TypeVar("T")

MOST_GROUPS = 12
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
WEIGHTS = Column("weights", "", "", "1/x", "1/x²", label="Weights")
DEVIATIONS = Toggle("deviations", "Weights are given as standard deviations")
TIME_UNIT = Choice("per", "Count time in", {unit: f"{unit}s" for unit in PER_DAY}, "day")
GROUP = Column("group", "", "", label="Colour by")
SEPARATE = Toggle("separate", "Fit each group")
PARTS: list[Part] = [X, Y, ALSO, WEIGHTS, DEVIATIONS, TIME_UNIT, GROUP, SEPARATE]


def varies(values: Array) -> bool:
    """Whether there are two different values."""
    return bool(np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf))


def has_pair(state: State) -> bool:
    """Whether X and Y are both columns that can be plotted."""
    return all(sheet_of(state).has(int(axis(state)), *NUMERIC) for axis in (X, Y))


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

    def _plotted(self, axis: Column) -> int:
        if not self.sheet.has(column := int(axis(self.state)), *NUMERIC):
            raise StateError("The X and Y variables must be columns of numbers.")
        return column

    @cached_property
    def x_column(self) -> int:
        """The position of the X variable."""
        return self._plotted(X)

    @cached_property
    def y_column(self) -> int:
        """The position of the Y variable."""
        return self._plotted(Y)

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
        return "" if self.sheet.kind(self.x_column) == "number" else TIME_UNIT(self.state)

    @property
    def x_factor(self) -> float:
        """What X is multiplied by to be in its `time_unit`."""
        return PER_DAY.get(self.time_unit, 1)

    @cached_property
    @remembered
    def x(self) -> Array:
        """X in every row, in the units of the fit."""
        values = self.sheet.values(self.x_column)
        return values if self.x_factor == 1 else values * self.x_factor

    @property
    def y(self) -> Array:
        """Y in every row, even those that are left out."""
        return self.sheet.values(self.y_column)

    @cached_property
    def model(self) -> models.Model:
        """The chosen model."""
        return models.chosen_model(self.state)

    @cached_property
    def predictors(self) -> list[int]:
        """The positions of X and of the other predictors that the model takes."""
        others = map(int, ALSO(self.state) if self.model.takes_several_predictors else [])
        usable = (column for column in others if self.sheet.has(column) and column != self.y_column)
        return list(dict.fromkeys([self.x_column, *usable]))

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
            return Weighting(self.x_column, -1 if choice == "1/x" else -2)
        if choice and self.sheet.has(int(choice), "number"):
            return Weighting(int(choice), -2 if DEVIATIONS(self.state) else 1)
        return None

    @cached_property
    @remembered
    def inputs(self) -> Inputs:
        """What the model is fitted to."""
        sheet, weighting, weights = self.sheet, self.weighting, None
        used = dict.fromkeys([*self.predictors, self.y_column, *(weighting or ())[:1]])
        x = {sheet.names[column]: sheet.values(column) for column in self.predictors}
        assigned = set(EXCLUDED(BASE(self.state) or {}))
        is_assigned = np.array([row in assigned for row in sheet.excluded.tolist()], dtype=bool)
        omissions = [
            Omission("deleted", "of a deletion", sheet.deleted),
            *(Omission("filtered", *removed) for removed in sheet.filtered),
            Omission("assigned", "the assignment says so", sheet.excluded[is_assigned]),
            Omission("excluded", "of an exclusion", sheet.excluded[~is_assigned]),
            *(Omission("unusable", *gap) for column in used for gap in sheet.undefined(column)),
        ]
        if weighting:
            values = sheet.values(weighting.column)
            weights = weighting.weights(values)
            reason = f"the weights need {sheet.names[weighting.column]} to be above zero"
            unweighable = np.flatnonzero(np.isnan(weights) & ~np.isnan(values))
            omissions.append(Omission("weightless", reason, unweighable))
        omitted = tuple(omission for omission in omissions if len(omission.rows))
        return Inputs(x | {self.x_name: self.x}, self.y, self.y_name, weights, omitted)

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

    @property
    def group_column(self) -> int | None:
        """The position of the column to colour by."""
        return next(filter(self.sheet.has, GROUP.columns(self.state)), None)

    @cached_property
    @remembered
    def groups(self) -> list[Group]:
        """The groups to colour by; none if the column has more than `MOST_GROUPS` values."""
        if (column := self.group_column) is None:
            return []
        values = self.sheet.values(column)
        present = values[~is_missing(values)]
        # The first rows nearly always show that a column has too many values.
        for sample in (present[:1000], present):
            if len(levels := sorted(set(sample.tolist()))) > MOST_GROUPS:
                return []
        return [
            Group(self.sheet.text(column, one), np.flatnonzero(values == one)) for one in levels
        ]

    @cached_property
    @remembered
    def group_fits(self) -> list[tuple[Group, Fit | None, str]]:
        """Each group with its own fit, or the reason why it has none, if they are fitted apart."""
        return [
            (group, *self.inputs.only(group.rows, "they are in other groups").attempt(self.model))
            for group in (self.groups if SEPARATE(self.state) else [])
        ]

    @property
    def fits(self) -> dict[str, Fit]:
        """The fits that predict: each group's by its name, or else the one fit, under ""."""
        own = {group.name: fit for group, fit, _ in self.group_fits if fit}
        return own or ({"": self.fit} if self.fit else {})
