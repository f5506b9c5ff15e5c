"""What a link, embed, assignment or saved page holds: a new table of the chosen columns.

Nothing is taken from the file itself, so other sheets, hidden cells and skipped lines cannot go.
Rows keep their numbers, and edits stay edits, so that the other end shows the same work.
"""

import json
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

from fitlens.errors import FitlensError
from fitlens.formatting import counted, listed
from fitlens.tables import Table

from ...fields import BASE, Part, Query, State
from ...homework.state import without_student
from ...page import VERSION
from ..analysis import has_pair
from ..data import packed, shaping, sources
from ..data.changes import base_as_read
from ..data.columns import columns_in_use
from ..data.sheet import Sheet, sheet_of
from ..data.sources import DATA
from ..panels.catalogue import SHOWN
from . import withholding

# Work under other readings of the file, and text that may quote a column that stays behind.
PRIVATE = {sources.SHELVED.id, "search", BASE.id}
SAMPLE_ROWS = 1000


class Sharing(TypedDict):
    """The columns to send besides those in use, and whether an assignment's `base` goes too."""

    columns: list[int] | Literal["all"]
    base: bool
    most_bytes: float


class SpareColumn(TypedDict):
    """A column that the work does not use, and that goes only if it is ticked."""

    position: int
    name: str


class SharedTable(TypedDict):
    """What goes, as a sentence and as a size, and what else could."""

    summary: str
    size: str
    spare: list[SpareColumn]


class Shared(TypedDict):
    """The state is None if the data are too large. Built-in data need no file."""

    state: str | None
    file: str | None
    table: SharedTable | None


def share(state: State, query: Sharing) -> Shared:
    """The same work on a table that holds only what is to go."""
    if sources.table_of(state) is None or not has_pair(state):
        raise FitlensError("There is nothing to send until the file has two columns to plot.")
    state = state if query["base"] else without_student(state)
    sheet, base = sheet_of(state), base_as_read(state)
    bases = [base] if base is not None and query["base"] else []
    versions = [BASE.set(version, None) for version in (state, *bases)]
    is_built_in = "example" in DATA(state)
    in_file = range(len(sheet.table.names))
    needed = {*in_file} if is_built_in else set()
    needed.update(column for version in versions for column in _needed(version))
    entered = [column for column in range(len(sheet.names)) if sheet.is_entered(column)]
    wanted = entered if query["columns"] == "all" else query["columns"]
    sent = [column for column in entered if column in needed or column in wanted]
    table = _described(sheet, sent, [column for column in entered if column not in needed])

    kept = [column for column in sent if column in in_file]
    withheld = withholding.deleted_in_all(versions)
    names = {} if is_built_in else withholding.names(sheet.table, kept, versions)
    file, data = None, DATA(state)
    if not is_built_in:
        if _is_far_over(sheet.table, names, query["most_bytes"]):
            return {"state": None, "file": None, "table": table}
        values = {k: withholding.original(sheet.table, k, versions, withheld) for k in kept}
        content = _packed(sheet.table, names, values) if kept else _row_numbers(sheet.table)
        file, data = content.decode(), {"file": sheet.title, "packed": True}

    def moved(version: State) -> State:
        new = {old: position for position, old in enumerate(kept)}
        left = set(entered) - set(sent) - _needed(version)
        version = withholding.without_rows(version, withheld)
        version = withholding.without_renaming(version, names)
        version = withholding.without_quotes(version, sheet, sent, withheld)
        version = shaping.with_source_columns(version, new, len(kept) or 1, left)
        return {id: value for id, value in version.items() if id not in PRIVATE} | {DATA.id: data}

    shared, *moved_bases = map(moved, versions)
    shared = BASE.set(shared, moved_bases[0]) if moved_bases else shared
    is_plain = is_built_in and not sheet.made
    text = json.dumps({"version": VERSION, SHOWN.id: SHOWN(state), **shared}, separators=(",", ":"))
    return {"state": text, "file": file, "table": None if is_plain else table}


def _needed(state: State) -> set[int]:
    """The columns in use, and all that they are made from."""
    return shaping.with_inputs(shaping.made_columns(state), columns_in_use(state))


def _packed(table: Table, names: dict[int, str], values: dict[int, NDArray[Any]]) -> bytes:
    """Other names and values for some columns, which keep their kinds, units and notation."""
    was = {name: table.names[column] for column, name in names.items()}
    readings = table.reading.get("columns", {})
    return packed.pack(
        Table(
            {name: values[column] for column, name in names.items()},
            kinds={name: table.kind(old) for name, old in was.items()},
            units={name: table.unit(old) for name, old in was.items()},
            reading={"columns": {name: readings.get(old, {}) for name, old in was.items()}},
        )
    )


def _row_numbers(table: Table) -> bytes:
    """What stands for the file when only the user's own columns are in use."""
    return packed.pack(Table({"Row": range(1, len(table) + 1)}))


def _is_far_over(table: Table, names: dict[int, str], most_bytes: float) -> bool:
    """Judged from a sample, so that data that no link can hold are not written out first."""
    every = len(table) // SAMPLE_ROWS
    sample = {column: table[table.names[column]][:: every or 1] for column in names}
    return every > 1 and every * len(_packed(table, names, sample)) > 1.5 * most_bytes


def _described(sheet: Sheet, sent: list[int], spare: list[int]) -> SharedTable:
    rows = counted(sheet.file_length - len(sheet.deleted) // sheet.replicates, "row")
    names = listed([f"“{sheet.names[column]}”" for column in sent], most=8)
    filtered = " Rows that a filter leaves out go too." * bool(sheet.filters)
    return {
        "summary": f"It holds {rows} of {names}, with your edits, and no other data.{filtered}",
        "size": f"{rows}, {counted(len(sent), 'column')}",
        "spare": [{"position": column, "name": sheet.names[column]} for column in spare],
    }


PARTS: list[Part] = [Query("share", share)]
