"""Reading the user's file with other options, and keeping the work done on it.

Work that would not come back whole from the new reading is shelved, with the options under which
it was done. Each later reading takes from the shelf whatever has a place in it.
"""

import json
import re
from typing import Any, TypedDict

from fitlens.errors import FitlensError
from fitlens.tables import Table, parse_cell

from ... import shapes
from ...fields import SELECTED, Command, Field, Part, State
from ..analysis import X, Y, has_pair
from ..settings import ZOOM
from . import editing, paging, sources
from .carrying import matching_columns
from .columns import Column
from .sources import DATA, SHELVED, options_of, table_of
from .work import Work, work_fields

Options = dict[str, Any]

COLUMN_READ = Column("column_read", "", "", label="Column", cosmetic=True)
# How many of the user's changes the last change of reading had no place for.
LOST = Field[int]("lost", 0, shapes.integer(0, 10**9), cosmetic=True)


class OptionSet(TypedDict):
    """The id of this action is "read:<option>", or "read:<option>:<column's position>"."""

    value: str


def reread(state: State, action: OptionSet) -> State:
    """Set one reading option, and carry the work over."""
    before = table_of(state)
    after = _with_options(state, _options_after(state, dict(action), before))
    after = _with_column_options_carried(after, before)
    table, work = table_of(after), Work.of(state, before)
    placed, pair = work.on(table), work.pair_on(table)
    lost = work.size - placed.size

    shelf, later = list(SHELVED(state)), [before]  # the readings since an entry was shelved
    for entry in reversed(SHELVED(state)):
        if table is not None and entry.get("sheet") == table.reading["sheet"]:
            old = _unshelved(after, entry)
            # What those had a place for is in the work already, unless the user has undone it.
            seen = max((old.on(one).on(table) for one in later), key=lambda one: one.size)
            placed = placed.merged(old.on(table), seen)
            if not any(map(old.pair_on, later)):
                pair = old.pair_on(table) or pair
            later.append(old.table)
            if old.survives(table):
                shelf.remove(entry)
    if before is not None and not work.survives(table):
        entry = {"sheet": before.reading["sheet"], "options": options_of(state)}
        shelf.append(entry | {"work": json.dumps(work.fields)})

    cleared = {id: value for id, value in after.items() if id not in work.fields}
    changes = {SELECTED.id: None, ZOOM.id: None, SHELVED.id: shelf, LOST.id: lost}
    after = {**cleared, **placed.fields, X.id: X.default, Y.id: Y.default, **pair, **changes}
    return after if pair and has_pair(after) else editing.with_any_pair(after)


def _unshelved(state: State, entry: dict[str, Any]) -> Work:
    try:
        fields = json.loads(entry["work"])
        is_valid = all(work_fields()[id].shape(value) for id, value in fields.items())
    except (ValueError, KeyError, AttributeError, RecursionError):
        is_valid = False
    if not is_valid:
        raise shapes.StateError("The work that was kept for another reading is damaged.")
    is_current = entry["options"] == options_of(state)
    table = table_of(state) if is_current else sources.read_with(state, entry["options"])
    return Work(fields, table if isinstance(table, Table) else None)


def _value(option: str, text: str) -> object:
    """An option's value from its control's. None leaves the choice to the reader."""
    if text == "":
        return None
    if option in ("header_row", "edition"):
        if not text.strip().isdecimal() or len(text) > 7:
            raise FitlensError("Give the header’s line number, or 0 if there is no header.")
        return int(text)
    if option == "missing":  # A word, such as "none", leaves the list empty.
        codes = re.split(r"[;\s]+|,(?=[\s−-])", text)
        return [parse_cell(code) for code in codes if re.search(r"\d", code)]
    return text


def _with(options: Options, name: str, value: object) -> Options:
    return {key: one for key, one in (options | {name: value}).items() if one not in (None, {})}


def _with_options(state: State, options: Options) -> State:
    return DATA.set(state, _with(DATA(state), "options", options))


def _options_after(state: State, action: dict[str, Any], table: Table | None) -> Options:
    _, option, *column = action["id"].split(":")
    options, value = options_of(state), _value(option, action["value"])
    if column and table:
        name, columns = table.names[int(column[0])], options.get("columns") or {}
        own = _with(columns.get(name, {}), option, value)
        return _with(options, "columns", _with(columns, name, own))
    if option == "sheet":  # What suited one sheet says nothing of another.
        earlier = [entry["options"] for entry in SHELVED(state) if entry.get("sheet") == value]
        options = earlier[-1] if earlier else {"edition": options.get("edition")}
    return _with(options, option, value)


def _with_column_options_carried(state: State, before: Table | None) -> State:
    """A column's options go by its name, which another encoding or header may change."""
    options, after = options_of(state), table_of(state)
    if not (before and after and options.get("columns")):
        return state
    names = {
        before.names[old]: after.names[k] for old, k in matching_columns(before, after).items()
    }
    columns = {names.get(name, name): own for name, own in options["columns"].items()}
    return _with_options(state, options | {"columns": columns})


PARTS: list[Part] = [Command("read", reread), COLUMN_READ, LOST, paging.FIRST_OMITTED]
