"""The actions that change the data or the choice of variables."""

import math
from typing import Any

from fitlens.errors import FitlensError
from fitlens.tables import TableError, parse_cell

from ... import datasets
from ...fields import DRAGGING, SELECTED, Action, Command, Field, State
from ..analysis import PER_DAY, TIME_UNIT, X, Y, varies
from ..settings import ZOOM
from . import sources
from .sheet import ADDED, CELLS, DELETED, EDITS, EXCLUDED, RENAMED, Sheet, sheet_of
from .sources import DATA

CONSTANT = "Where a column does not vary, r, R² and the test of the slope are undefined."


def starting_with(data: dict[str, Any], before: State) -> State:
    """A fresh state for new data, with the same panels open."""
    return {id: value for id, value in before.items() if id.startswith("open.")} | {DATA.id: data}


def with_pair(state: State, x: str, y: str) -> State:
    names = sources.load(state).table.names
    return {**state, X.id: str(names.index(x)), Y.id: str(names.index(y))}


def with_any_pair(state: State) -> State:
    """The best pair that the file has, if it can be read and has one at all."""
    try:
        table = sources.load(state).table
    except TableError:
        return state
    try:
        return with_pair(state, *table.default_pair())
    except TableError:
        numeric = [name for name in table.names if table.kind(name) != "text"]
        return with_pair(state, *numeric[:2]) if len(numeric) > 1 else state


def open_file(state: State, action: Action) -> State:
    """Unusable data are refused, unless they are opened anyway so as to read them another way."""
    state = starting_with({"file": action["name"], "pasted": action["pasted"]}, state)
    if action.get("anyway"):
        return {**with_any_pair(state), "open.reading": True}
    table = sources.load(state).table
    try:
        return with_pair(state, *table.default_pair())
    except TableError as error:
        if "is constant" not in str(error):
            raise
        raise TableError(f"{error} {CONSTANT}") from None


def open_example(state: State, action: Action) -> State:
    name = action["name"]
    return with_pair(starting_with({"example": name}, state), *datasets.pair(name))


def examples(state: State, query: Action) -> list[dict[str, object]]:
    """The menu of built-in data."""

    def entry(name: str) -> dict[str, object]:
        title, credit, table = datasets.load(name)
        x, y = (datasets.label(table, column) for column in datasets.pair(name))
        size = f"{len(table):,}\N{NO-BREAK SPACE}rows"
        return {
            "name": name,
            "title": title,
            "about": f"{y} against {x} · {size}",
            "credit": credit,
        }

    return [entry(name) for name in sorted(datasets.NAMES, key=lambda name: name != "civics")]


def blank(state: State, action: Action) -> State:
    data = {"title": "Typed data", "columns": {"x": [], "y": []}, "units": {}}
    return {DATA.id: data, "open.data": True}


def reset(state: State, action: Action) -> State:
    return {**state, **{field.id: field.default for field in [*EDITS, SELECTED, ZOOM]}}


def swap(state: State, action: Action) -> State:
    return {**state, X.id: Y(state), Y.id: X(state)}


def chooser(axis: Field[str], other: Field[str]) -> Command:
    def choose(state: State, action: Action) -> State:
        if action["value"] == other(state):
            return swap(state, action)
        sheet, column = sheet_of(state), int(action["value"])
        if not varies(sheet.values(column)):
            raise FitlensError(
                f"“{sheet.names[column]}” is constant or empty, so there is nothing to fit, and r "
                "and R² are undefined. Choose a column that varies."
            )
        return axis.set(state, action["value"])

    return Command(f"choose.{axis.id}", choose)


def rename(state: State, action: Action) -> State:
    name, names = action["text"].strip(), sheet_of(state).names
    if not name:
        raise FitlensError("A column needs a name.")
    if name in names and names.index(name) != action["column"]:
        raise FitlensError(f"Another column is already called “{name}”.")
    return RENAMED.set(state, {**RENAMED(state), str(action["column"]): name})


def with_cells(state: State, sheet: Sheet, row: int, values: dict[str, object]) -> State:
    """Set some of a row's cells, by column. The row after the last is a new one."""
    cells = CELLS(state)
    edited = {
        column: {**cells.get(column, {}), str(row): value} for column, value in values.items()
    }
    return {**state, CELLS.id: cells | edited, ADDED.id: ADDED(state) + (row == sheet.length)}


def typed_value(sheet: Sheet, column: int, text: str) -> object:
    value = parse_cell(text, **sheet.habits(column))
    return None if isinstance(value, float) and math.isnan(value) else value


def edit_rows(state: State, action: Action) -> State:
    sheet = sheet_of(state)
    row = min(action.get("index", sheet.length), sheet.length)
    match action["type"]:
        case "move" | "add":
            x = action["x"]
            if sheet.kind(int(X(state))) != "number":
                x /= PER_DAY[TIME_UNIT(state)]
            state = with_cells(state, sheet, row, {X(state): x, Y(state): action["y"]})
            state = DRAGGING.set(state, bool(action.get("dragging")))
            return SELECTED.set(state, {"id": "rows", "index": row})
        case "type":
            value = typed_value(sheet, action["column"], action["text"])
            return with_cells(state, sheet, row, {str(action["column"]): value})
        case "exclude":
            return EXCLUDED.set(state, sorted(set(EXCLUDED(state)) ^ {row}))
        case _:
            return SELECTED.set(DELETED.set(state, sorted({*DELETED(state), row})), None)


COMMANDS = [
    Command("open", open_file),
    Command("example", open_example),
    Command("blank", blank),
    Command("reset", reset),
    Command("swap", swap),
    Command("rename", rename),
    Command("rows", edit_rows),
    chooser(X, Y),
    chooser(Y, X),
]
