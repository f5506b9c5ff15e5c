"""The actions that add, change and remove filters. One that is refused changes nothing."""

import math
from typing import Literal, NotRequired, TypedDict

from fitlens.errors import FitlensError

from ...fields import Command, Part, State
from ..analysis import X, Y
from ..settings import ZOOM
from .cells import read_cell
from .edits import Cell
from .points import steps_per_day, x_per_unit
from .reshaping import Names, read_formula
from .shaping import FILTERS, Filter, Rule, Test
from .sheet import Sheet, sheet_of


class _Placed(TypedDict):
    """The filter at `place` is replaced. One past the last is added, as is one that `inserts`."""

    place: int
    inserts: NotRequired[bool]


class TypedRule(_Placed):
    """A test of a column, with its values as they were typed."""

    type: Literal["typed"]
    column: int
    test: Test
    texts: list[str]


class ChosenLevels(_Placed):
    """The values to keep, or with "not in" those to leave out. None is an empty cell."""

    type: Literal["levels"]
    column: int
    test: Literal["in", "not in"]
    values: list[Cell]


class TypedCondition(_Placed):
    """A condition on any columns."""

    type: Literal["condition"]
    formula: str
    former: NotRequired[Names]


class RemoveFilter(_Placed):
    """A filter that is no longer wanted."""

    type: Literal["remove"]


class Brushed(TypedDict):
    """The ends of a box drawn on the main plot. With no `y`, it keeps a stretch of x."""

    type: Literal["box"]
    x: tuple[float, float]
    y: tuple[float, float] | None


def _typed_rule(action: TypedRule, sheet: Sheet) -> Rule:
    options = {**sheet.cell_options(action["column"]), "missing": []}
    values = [read_cell(text, options) for text in action["texts"]]
    ends = [value for value in values if isinstance(value, float)]
    if action["test"] not in ("in", "not in") and not ends:
        raise FitlensError("Type a value to compare the column with.")
    if action["test"] == "between" and ends != sorted(ends):
        raise FitlensError("The first value is above the second, so no row would be left.")
    return {"type": "rule", "test": action["test"], "values": values, "columns": [action["column"]]}


def _range(sheet: Sheet, column: int, low: float, high: float) -> Rule:
    """Dates are rounded inwards to those that the column could hold, which keeps the same rows."""
    if sheet.kind(column) != "number":
        steps = steps_per_day(sheet, column)
        low, high = math.ceil(low * steps) / steps, math.floor(high * steps) / steps
    return {"type": "rule", "test": "between", "values": [low, high], "columns": [column]}


def _brushed(state: State, action: Brushed) -> State:
    """A new box replaces the ranges of an earlier one."""
    sheet, (left, right), scale = sheet_of(state), action["x"], x_per_unit(state)
    rules = [_range(sheet, int(X(state)), left / scale, right / scale)]
    rules += [_range(sheet, int(Y(state)), *action["y"])] if action["y"] else []
    columns = [rule["columns"] for rule in rules]
    others = [
        one
        for one in FILTERS(state)
        if not (one["type"] == "rule" and one["test"] == "between" and one["columns"] in columns)
    ]
    return {**FILTERS.set(state, [*others, *rules]), ZOOM.id: None}


def edit_filters(
    state: State, action: TypedRule | ChosenLevels | TypedCondition | RemoveFilter | Brushed
) -> State:
    """Add, change or remove a filter."""
    sheet, filters, new = sheet_of(state), FILTERS(state), list[Filter]()
    match action["type"]:
        case "box":
            return _brushed(state, action)
        case "typed":
            new.append(_typed_rule(action, sheet))
        case "levels":
            test, values, columns = action["test"], action["values"], [action["column"]]
            new.append({"type": "rule", "test": test, "values": values, "columns": columns})
        case "condition":
            formula = read_formula(
                action["formula"], sheet, len(sheet.names), True, action.get("former")
            )
            new.append({"type": "condition", **formula})
    place, replaced = action["place"], not action.get("inserts")
    return FILTERS.set(state, [*filters[:place], *new, *filters[place + replaced :]])


PARTS: list[Part] = [Command("filter", edit_filters)]
