"""How the data differ from the file, or from an assignment's base, and taking that back."""

from typing import NamedTuple, TypedDict

import numpy as np

from fitlens.formatting import counted
from fitlens.tables import Table

from ...fields import BASE, State
from ..workspace import cached
from . import shaping, sources
from .edits import ADDED, CELLS, DELETED, DRAGGED, EXCLUDED, Cell, Rows, as_cell, rows_below
from .sheet import sheet_of
from .sources import DATA


class Change(NamedTuple):
    """A cell's value before and after the user's edits."""

    was: Cell
    now: Cell


class Changes(NamedTuple):
    """The user's own edits, by the file's rows. `cells` is keyed by (row, column).

    A cell of an added row is no change, nor is anything typed into a table that began empty.
    """

    cells: dict[tuple[int, int], Change]
    added: Rows
    deleted: Rows

    @property
    def changed(self) -> Rows:
        """The rows in which a cell has another value."""
        return np.array(sorted({row for row, _ in self.cells}), dtype=np.intp)


@cached
def base_as_read(state: State) -> State | None:
    """An assignment's base, with its rows and columns numbered as the student reads the file."""
    if (base := BASE(state)) is None or DATA(base) == DATA(state):
        return base
    from .carrying import carried

    is_read = sources.is_read_from_file(base) and sources.is_read_from_file(state)
    before = sources.read_with(base, sources.options_of(base)) if is_read else None
    work = carried(base, before if isinstance(before, Table) else None, sources.table_of(state))
    return DATA.set(work, DATA(state))


def assigned_exclusions(state: State) -> set[int]:
    """The rows that the instructor excluded, numbered as the student reads and stacks the file."""
    base = base_as_read(state) or {}
    stacked = {shaping.MADE.id: shaping.MADE(state), EXCLUDED.id: EXCLUDED(base)}
    return set(EXCLUDED(shaping.restacked(stacked, shaping.replicates(base))))


@cached
def changes_of(state: State) -> Changes:
    """The edits made since the assignment's base, if there is one, or else since the file."""
    sheet, base = sheet_of(state), base_as_read(state) or {}
    length = min(len(sheet.table) + ADDED(base), sheet.file_length)
    gone, cells = set(DELETED(state)), {}
    for key in CELLS(state).keys() | CELLS(base).keys():
        column, now, before = int(key), CELLS(state).get(key, {}), CELLS(base).get(key, {})
        if column >= len(sheet.table.names) and not before:
            continue  # The user's own column has nothing to differ from.
        if column >= len(sheet.names) or not sheet.is_entered(column):
            continue
        original = sheet.original(column)
        for at in now.keys() | before.keys():
            row = int(at)
            first = as_cell(original[row]) if row < len(original) else None
            change = Change(before.get(at, first), now.get(at, first))
            if change.was != change.now and row < length and row not in gone:
                cells[row, column] = change
    added = [row for row in range(length, sheet.file_length) if length and row not in gone]
    deleted = rows_below(length, list(gone - set(DELETED(base))))
    return Changes(cells, np.array(added, dtype=np.intp), deleted)


def restored(state: State, file_rows: set[int]) -> State:
    """Bring deleted rows back as they last were, undo the edits of others, and drop added ones."""
    changes, base = changes_of(state), base_as_read(state) or {}
    cells = {column: dict(rows) for column, rows in CELLS(state).items()}
    dragged = {column: set(rows) for column, rows in DRAGGED(state).items()}
    for row, column in changes.cells:
        if row in file_rows:
            edits, before = cells.setdefault(str(column), {}), CELLS(base).get(str(column), {})
            edits.pop(str(row), None)
            edits |= {str(row): before[str(row)]} if str(row) in before else {}
            dragged.get(str(column), set()).discard(row)
    deleted = (set(DELETED(state)) - file_rows) | (file_rows & set(changes.added.tolist()))
    return {
        **state,
        CELLS.id: {column: edits for column, edits in cells.items() if edits},
        DRAGGED.id: {column: sorted(rows) for column, rows in dragged.items() if rows},
        DELETED.id: sorted(deleted),
    }


class Tally(TypedDict):
    """The strip's counts, such as "2 rows changed, 1 deleted" and "517 rows filtered out"."""

    edited: str
    filtered: str


def tally(state: State) -> Tally:
    """The counts. Each is "" while there is nothing to count."""
    changes, filtered = changes_of(state), len(sheet_of(state).filtered_rows)
    rows = {"changed": changes.changed, "added": changes.added, "deleted": changes.deleted}
    counts = [(len(some), word) for word, some in rows.items() if len(some)]
    parts = [
        f"{counted(n, 'row') if k == 0 else f'{n:,}'} {word}" for k, (n, word) in enumerate(counts)
    ]
    return {
        "edited": ", ".join(parts),
        "filtered": f"{counted(filtered, 'row')} filtered out" if filtered else "",
    }
