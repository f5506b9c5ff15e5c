"""What stays behind even in the columns that are sent: deleted rows, and replaced text and names.

The `versions` of the work are the state itself and, last, an assignment's base if that goes too.
"""

import re
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from fitlens.tables import Table

from ...fields import State
from ...homework.state import UNSAMPLED
from ..data.edits import CELLS, DELETED, RENAMED, blanked, rows_below
from ..data.sheet import Sheet
from ..panels.diagnostics import TERM
from ..panels.remedies import APPLIED, SCORES

# A longer name may be quoted in part.
QUOTED_IN_FULL = 20
# A remedy's record has a level as "No: R²", [g = No] or in quotes. "No findings" is its own prose.
AFTER_A_LEVEL = r"""[:\]”'"]"""


def deleted_in_all(versions: list[State]) -> set[int]:
    """Rows outside a student's sample still go, since the marker draws the sample afresh."""
    return set.intersection(*({*DELETED(one)} - {*UNSAMPLED(one)} for one in versions))


def without_rows(state: State, rows: set[int]) -> State:
    """The state without what was typed into these rows."""
    cells = {
        column: {row: value for row, value in typed.items() if int(row) not in rows}
        for column, typed in CELLS(state).items()
    }
    return CELLS.set(state, cells) if cells else state


def _unsent_names(sheet: Sheet, sent: list[int]) -> Iterator[str]:
    for column in filter(sheet.is_entered, range(len(sheet.names))):
        if column not in sent:
            yield from (sheet.names[column], *sheet.table.names[column : column + 1])


def _unsent_cells(sheet: Sheet, sent: list[int], rows: set[int]) -> Iterator[str]:
    """The text in the columns and in the rows that stay behind."""
    for column in filter(sheet.is_entered, range(len(sheet.names))):
        if sheet.kind(column) == "text":
            texts = sheet.entered(column)
            going = {*blanked(texts, rows_below(len(texts), list(rows))), ""}
            yield from {*sheet.original(column), *texts} - (going if column in sent else {""})


def _quotes(words: str, texts: set[str], ending: str = "(?![a-z])") -> bool:
    words = words.lower()
    return any(
        len(text) > QUOTED_IN_FULL or re.search(rf"(?<![a-z]){re.escape(text)}{ending}", words)
        for text in texts
        if text[:QUOTED_IN_FULL] in words
    )


def without_quotes(state: State, sheet: Sheet, sent: list[int], rows: set[int]) -> State:
    """Words that were kept from an earlier model may quote what it used, and this one does not."""
    if not APPLIED(state) and not TERM(state):
        return state
    names = {name.lower() for name in _unsent_names(sheet, sent)}
    cells = {text.lower() for text in _unsent_cells(sheet, sent, rows)}

    def is_safe(words: str) -> bool:
        words = re.sub(SCORES, " ", words)  # Its s and n are not columns of those names.
        return not (_quotes(words, names) or _quotes(words, cells, AFTER_A_LEVEL))

    applied = [one for one in APPLIED(state) if is_safe(" ".join(map(str, one.values())))]
    term = "" if _quotes(TERM(state), names | cells) else TERM(state)
    return {**state, APPLIED.id: applied, TERM.id: term}


def original(table: Table, column: int, versions: list[State], rows: set[int]) -> NDArray[Any]:
    """A column as it was read, but for these rows and any text, such as a name, since replaced."""
    name = table.names[column]
    if table.kind(name) == "text":
        typed = (set(map(int, CELLS(version).get(str(column), {}))) for version in versions)
        rows = rows | set.intersection(*typed)
    return blanked(table[name], rows_below(len(table), list(rows)))


def names(table: Table, columns: list[int], versions: list[State]) -> dict[int, str]:
    """The names under which columns go, so that one that was renamed does not tell its first."""
    return {k: RENAMED(versions[-1]).get(str(k), table.names[k]) for k in columns}


def without_renaming(state: State, names: dict[int, str]) -> State:
    """The state for columns that have these names from the start."""
    later = {k: name for k, name in RENAMED(state).items() if name != names.get(int(k))}
    return RENAMED.set(state, later) if RENAMED(state) else state
