"""What a link, embed, assignment or saved page holds: a new table of the chosen columns.

Nothing is taken from the file itself, so other sheets, hidden cells and skipped lines cannot go.
Rows keep their numbers, and edits stay edits, so that the other end shows the same work.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

from fitlens.errors import FitlensError
from fitlens.formatting import counted, listed
from fitlens.tables import Table

from ...fields import BASE, Part, Query, State
from ...homework.state import UNSAMPLED, without_student
from ...page import VERSION
from ..analysis import has_pair
from ..data import packed, shaping, sources
from ..data.changes import base_as_read
from ..data.columns import columns_in_use
from ..data.edits import CELLS, DELETED, blanked, rows_below
from ..data.sheet import Sheet, sheet_of
from ..data.sources import DATA
from ..panels.catalogue import SHOWN
from ..panels.diagnostics import TERM
from ..panels.remedies import APPLIED

# Work under other readings of the file, and text that may quote a column that stays behind.
PRIVATE = {sources.SHELVED.id, "search", BASE.id}
SAMPLE_ROWS = 1000
# A longer name may be quoted in part.
QUOTED_IN_FULL = 20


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
    withheld = _deleted_in_all(versions)
    file, data = None, DATA(state)
    if not is_built_in:
        if _is_far_over(sheet.table, kept, query["most_bytes"]):
            return {"state": None, "file": None, "table": table}
        values = {k: _original(sheet.table, k, versions, withheld) for k in kept}
        content = _packed(sheet.table, values) if kept else _row_numbers(sheet.table)
        file, data = content.decode(), {"file": sheet.title, "packed": True}

    def moved(version: State) -> State:
        new = {old: position for position, old in enumerate(kept)}
        left = set(entered) - set(sent) - _needed(version)
        version = _without_quotes(_without(version, withheld), sheet, sent, withheld)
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


def _deleted_in_all(versions: list[State]) -> set[int]:
    """Rows outside a student's sample still go, since the marker draws the sample afresh."""
    return set.intersection(*({*DELETED(one)} - {*UNSAMPLED(one)} for one in versions))


def _without(state: State, rows: set[int]) -> State:
    """The state without what was typed into these rows."""
    cells = {
        column: {row: value for row, value in typed.items() if int(row) not in rows}
        for column, typed in CELLS(state).items()
    }
    return CELLS.set(state, cells) if cells else state


def _unsent_texts(sheet: Sheet, sent: list[int], rows: set[int]) -> Iterator[str]:
    """The names of columns that stay behind, and the text in them and in the rows that do."""
    for column in filter(sheet.is_entered, range(len(sheet.names))):
        if column not in sent:
            yield from (sheet.names[column], *sheet.table.names[column : column + 1])
        if sheet.kind(column) == "text":
            texts = sheet.entered(column)
            going = {*blanked(texts, rows_below(len(texts), list(rows))), ""}
            yield from {*sheet.original(column), *texts} - (going if column in sent else {""})


def _without_quotes(state: State, sheet: Sheet, sent: list[int], rows: set[int]) -> State:
    """Words that were kept from an earlier model may quote what it used, and this one does not."""
    if not APPLIED(state) and not TERM(state):
        return state
    unsent = {text.lower() for text in _unsent_texts(sheet, sent, rows)}

    def is_safe(words: str) -> bool:
        words = words.lower()
        suspects = (text for text in unsent if text[:QUOTED_IN_FULL] in words)
        return not any(
            len(text) > QUOTED_IN_FULL or re.search(rf"(?<![a-z]){re.escape(text)}(?![a-z])", words)
            for text in suspects
        )

    applied = [one for one in APPLIED(state) if is_safe(" ".join(map(str, one.values())))]
    return {**state, APPLIED.id: applied, TERM.id: TERM(state) if is_safe(TERM(state)) else ""}


def _original(table: Table, column: int, versions: list[State], rows: set[int]) -> NDArray[Any]:
    """A column as it was read, but for these rows and any text, such as a name, since replaced."""
    name = table.names[column]
    if table.kind(name) == "text":
        typed = (set(map(int, CELLS(version).get(str(column), {}))) for version in versions)
        rows = rows | set.intersection(*typed)
    return blanked(table[name], rows_below(len(table), list(rows)))


def _packed(table: Table, values: dict[int, NDArray[Any]]) -> bytes:
    """Other values for some of a table's columns, which keep their kinds, units and notation."""
    names = [table.names[column] for column in values]
    return packed.pack(
        Table(
            dict(zip(names, values.values(), strict=True)),
            kinds={name: table.kind(name) for name in names},
            units={name: table.unit(name) for name in names},
            reading=table.reading,
        )
    )


def _row_numbers(table: Table) -> bytes:
    """What stands for the file when only the user's own columns are in use."""
    return packed.pack(Table({"Row": range(1, len(table) + 1)}))


def _is_far_over(table: Table, columns: list[int], most_bytes: float) -> bool:
    """Judged from a sample, so that data that no link can hold are not written out first."""
    every = len(table) // SAMPLE_ROWS
    sample = {column: table[table.names[column]][:: every or 1] for column in columns}
    return every > 1 and every * len(_packed(table, sample)) > 1.5 * most_bytes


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
