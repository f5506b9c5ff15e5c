"""The chosen variables and model, and their fit."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

import fitlens
from fitlens.errors import FitlensError
from fitlens.tables import Kind

from .. import shapes
from ..fields import Choice, Field, State, Toggle
from ..marks import Array
from . import models
from .data.columns import Column, Columns
from .data.sheet import Sheet, sheet_of
from .models import Inputs, Model, Weighting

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
# Everything on which the fit depends, besides the sheet.
FIT_FIELDS: list[Field[Any]] = [X, Y, ALSO, WEIGHTS, DEVIATIONS, TIME_UNIT, *models.FIELDS]


def varies(values: Array) -> bool:
    return bool(np.fmin.reduce(values, initial=np.inf) < np.fmax.reduce(values, initial=-np.inf))


def has_pair(state: State) -> bool:
    return all(sheet_of(state).has(int(axis(state)), *NUMERIC) for axis in (X, Y))


class Group(NamedTuple):
    name: str
    rows: NDArray[np.intp]


_remembered: tuple[object, dict[object, Any]] = (None, {})


class Analysis:
    """With data or a model that cannot be fitted, `fit` is None and `problem` says why.

    The fit is `model.fit(inputs)`. `inputs` holds the columns at `predictors` and `y_column`,
    with X multiplied by `x_factor`, y missing in `sheet.excluded`, and weights by `weighting`.
    Making one is cheap: the work is remembered until the data or the model change.
    """

    def __init__(self, state: State) -> None:
        global _remembered
        self.state = state
        self.sheet: Sheet = sheet_of(state)
        key = (self.sheet, [field(state) for field in FIT_FIELDS])
        if _remembered[0] != key:
            _remembered = (key, {})
        self._memory = _remembered[1]

        sheet = self.sheet
        self.x_column, self.y_column = int(X(state)), int(Y(state))
        if not has_pair(state):
            raise shapes.StateError("The X and Y variables must be columns of numbers.")
        self.x_name, self.y_name = sheet.names[self.x_column], sheet.names[self.y_column]
        # Dates and times are held in days, and fitted in the unit that the user has chosen.
        self.time_unit = "" if sheet.kind(self.x_column) == "number" else TIME_UNIT(state)
        self.x_factor = PER_DAY.get(self.time_unit, 1)
        self.x: Array = self.remember("x", lambda: self._scaled(sheet.values(self.x_column)))
        self.y: Array = sheet.values(self.y_column)

        self.model: Model = models.chosen_model(state)
        self.predictors = self._predictors()
        self.weighting = self._weighting() if self.model.takes_weights else None
        self.inputs: Inputs = self.remember("inputs", self._inputs)
        self.fit, self.problem = self.attempt(self.model)

    def remember(self, key: object, compute: Callable[[], T], *fields: Field[Any]) -> T:
        """The result of `compute`, kept until the data, the model or one of `fields` changes."""
        settings = [field(self.state) for field in fields]
        if key not in self._memory or self._memory[key][0] != settings:
            self._memory[key] = settings, compute()
        result: T = self._memory[key][1]
        return result

    def attempt(self, model: Model) -> tuple[fitlens.Fit | None, str]:
        """Any model's fit to the same rows and weights, or the reason why there is none."""
        return self.remember(repr(model), lambda: attempt(model, self.inputs))

    @property
    def is_multiple(self) -> bool:
        return len(self.predictors) > 1

    @property
    def is_line(self) -> bool:
        """Whether the model is the ordinary least-squares line: one predictor, and no weights."""
        return self.model == models.polynomial(1) and not (self.is_multiple or self.weighting)

    def _scaled(self, days: Array) -> Array:
        return days if self.x_factor == 1 else days * self.x_factor

    def _predictors(self) -> list[int]:
        others = map(int, ALSO(self.state) if self.model.takes_several_predictors else [])
        usable = (column for column in others if self.sheet.has(column) and column != self.y_column)
        return list(dict.fromkeys([self.x_column, *usable]))

    def _weighting(self) -> Weighting | None:
        choice = WEIGHTS(self.state)
        if choice.startswith("1/x"):
            return Weighting(self.x_column, -1 if choice == "1/x" else -2)
        if choice and self.sheet.has(int(choice), "number"):
            return Weighting(int(choice), -2 if DEVIATIONS(self.state) else 1)
        return None

    def _inputs(self) -> Inputs:
        sheet, y = self.sheet, self.y
        if len(sheet.excluded):
            y = y.copy()
            y[sheet.excluded] = np.nan
        x = {sheet.names[column]: sheet.values(column) for column in self.predictors}
        weighting = self.weighting
        weights = weighting.weights(sheet.values(weighting.column)) if weighting else None
        return Inputs(x | {self.x_name: self.x}, y, weights, self.y_name)

    @cached_property
    def incomplete_rows(self) -> NDArray[np.intp]:
        """The rows in which y, a predictor or the weights' column has no value."""

        def find() -> NDArray[np.intp]:
            columns = [self.y_column, *self.predictors, *(self.weighting or ())[:1]]
            incomplete = np.zeros(self.sheet.length, dtype=bool)
            for values in map(self.sheet.values, columns):
                incomplete |= np.isnan(values) if values.dtype == float else values == ""
            incomplete[self.sheet.deleted] = False
            return np.flatnonzero(incomplete)

        return self.remember("incomplete", find)

    @property
    def group_column(self) -> int | None:
        choice = GROUP(self.state)
        return int(choice) if choice and self.sheet.has(int(choice)) else None

    @property
    def groups(self) -> list[Group]:
        """The groups that the user has chosen to colour by, if any."""
        return [] if self.group_column is None else self.groups_by(self.group_column)

    def groups_by(self, column: int) -> list[Group]:
        """The rows of each value in a column; none if it has more than `MOST_GROUPS` values."""
        return self.remember(("groups", column), lambda: _groups(self.sheet, column))

    def fit_group(self, group: Group) -> tuple[fitlens.Fit | None, str]:
        """The model's fit to one group alone, or the reason why there is none."""
        return attempt(self.model, self.inputs.only(group.rows))


def attempt(model: Model, inputs: Inputs) -> tuple[fitlens.Fit | None, str]:
    try:
        if [column.dtype for column in inputs.x.values()] == [float]:
            _require_two_places(inputs)
        return model.fit(inputs), ""
    except FitlensError as error:
        return None, str(error)


def _require_two_places(inputs: Inputs) -> None:
    ((name, x),) = inputs.x.items()
    x = x[~(np.isnan(x) | np.isnan(inputs.y))]
    if len(x) < 2:
        there = "is only one" if len(x) else "are none"
        raise FitlensError(f"A fit needs at least two points, and there {there} in use.")
    if not varies(x):
        raise FitlensError(f"{name} is the same in every row in use, so nothing can be fitted.")


def _groups(sheet: Sheet, column: int) -> list[Group]:
    values = sheet.values(column)
    present = values[~np.isnan(values) if values.dtype == float else values != ""]
    # The first rows nearly always show that a column has too many values.
    for sample in (present[:1000], present):
        levels = sorted(set(sample.tolist()))
        if len(levels) > MOST_GROUPS:
            return []
    return [Group(sheet.text(column, level), np.flatnonzero(values == level)) for level in levels]
