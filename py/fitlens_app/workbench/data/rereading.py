"""Reading the user's file with other options, and keeping the work done on it."""

import re
from typing import Any

import numpy as np

from fitlens.errors import FitlensError
from fitlens.tables import Table, TableError, parse_cell

from ...fields import SELECTED, Action, State
from ..analysis import ALSO, GROUP, WEIGHTS, X, Y, has_pair
from ..panels.correlation import HELD_FIXED, MATRIX
from ..settings import COLUMN_READ, LABELS, LOST, ZOOM
from ..values import AT
from . import editing, sources
from .sheet import ADDED, CELLS, DELETED, EXCLUDED, RENAMED
from .sources import DATA


def table_of(state: State) -> Table | None:
    try:
        return sources.load(state).table
    except TableError:
        return None


def _value(option: str, text: str) -> object:
    """An option's value from its control's. None leaves the choice to the reader."""
    if text == "":
        return None
    if option == "header_row":
        if not text.strip().isdecimal() or len(text) > 7:
            raise FitlensError("Give the header’s line number, or 0 if there is no header.")
        return int(text)
    if option == "missing":  # A word, such as "none", leaves the list empty.
        return [
            parse_cell(code)
            for code in re.split(r"[;\s]+|,(?=[\s−-])", text)
            if re.search(r"\d", code)
        ]
    return text


def _with(options: dict[str, Any], name: str, value: object) -> dict[str, Any]:
    return {key: one for key, one in (options | {name: value}).items() if one not in (None, {})}


def reread(state: State, action: Action) -> State:
    """The action's id is "read:<option>", or "read:<option>:<column's position>"."""
    _, option, *column = action["id"].split(":")
    data, before = DATA(state), table_of(state)
    options, value = data.get("options") or {}, _value(option, action["value"])
    if column and before:
        name, columns = before.names[int(column[0])], options.get("columns") or {}
        own = _with(columns.get(name, {}), option, value)
        options = _with(options, "columns", _with(columns, name, own))
    elif option == "sheet":
        options = _with({"edition": options.get("edition")}, option, value)
    else:
        options = _with(options, option, value)
    updated = DATA.set(state, _with(data, "options", options))
    return _carried(updated, before, table_of(updated))


def _matching(before: Table | None, after: Table | None) -> dict[str, str]:
    """The new position of each column that is still there, as the same kind of thing."""
    if before is None or after is None:
        return {}
    if any(before.reading[key] != after.reading[key] for key in ("sheet", "variables_in")):
        return {}
    positions = {name: k for k, name in enumerate(after.names)}
    same_cells = len(before.names) == len(after.names)
    return {
        str(k): str(positions.get(name, k))
        for k, name in enumerate(before.names)
        if name in positions or same_cells
    }


def _carried(state: State, before: Table | None, after: Table | None) -> State:
    """Rows are matched by their lines in the file. Whatever finds no match is counted as lost."""
    columns, lost = _matching(before, after), 0

    def new_row(row: int) -> int | None:
        if not columns or before is None or after is None:
            return None
        if row >= len(before):
            return row - len(before) + len(after)
        place = int(np.searchsorted(after.lines, before.lines[row]))
        return place if place < len(after) and after.lines[place] == before.lines[row] else None

    def same_kind(old: str) -> bool:
        if before is None or after is None or old not in columns:
            return False
        return before.kind(before.names[int(old)]) == after.kind(after.names[int(columns[old])])

    new: dict[str, Any] = {field.id: field.default for field in (SELECTED, ZOOM, AT)}
    for field in (EXCLUDED, DELETED):
        new[field.id] = [row for row in map(new_row, field(state)) if row is not None]
        lost += len(field(state)) - len(new[field.id])
    new[CELLS.id] = {}
    for old, cells in CELLS(state).items():
        moved = {new_row(int(row)): value for row, value in cells.items() if same_kind(old)}
        kept = {str(row): value for row, value in moved.items() if row is not None}
        new[CELLS.id] |= {columns[old]: kept} if kept else {}
        lost += len(cells) - len(kept)
    new[ADDED.id] = ADDED(state) if columns else 0
    new[RENAMED.id] = {columns[old]: name for old, name in RENAMED(state).items() if old in columns}
    lost += len(RENAMED(state)) - len(new[RENAMED.id])

    for several in (ALSO, HELD_FIXED, MATRIX):
        new[several.id] = [columns[old] for old in several(state) if old in columns]
    lost += len(ALSO(state)) - len(new[ALSO.id])
    for one in (WEIGHTS, GROUP, LABELS, COLUMN_READ):
        if one(state).isdigit():
            new[one.id] = columns.get(one(state), "")
    lost += WEIGHTS(state).isdigit() and not same_kind(WEIGHTS(state))

    carried = {**state, **new, LOST.id: lost}
    paired = {**carried, X.id: columns.get(X(state), ""), Y.id: columns.get(Y(state), "")}
    if paired[X.id] and paired[Y.id] and has_pair(paired):
        return paired
    return editing.with_any_pair(carried)
