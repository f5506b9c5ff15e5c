"""Which rows the data table lists, and in what order. None of this changes the fit."""

import contextlib
import re
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from ... import shapes
from ...fields import Choice, Part, State, Text
from ..workspace import cached
from .changes import changes_of
from .columns import PerColumn
from .edits import Rows, is_missing
from .sheet import Sheet, sheet_of

Mask = NDArray[np.bool_]

# One column, and whether its greatest value comes first.
SORT = PerColumn[bool]("sort", shapes.boolean)
SEARCH = Text("search", "Search", longest=200)
LISTED = Choice(
    "listed",
    "Show",
    {
        "kept": "All rows",
        "edited": "Changed, added or deleted",
        "excluded": "Excluded",
        "filtered": "Filtered out",
    },
    cosmetic=True,
)
PARTS: list[Part] = [SORT, SEARCH, LISTED]


class Holding(TypedDict):
    """Rows, as (row, place), that keep their places while the user types down the table.

    An edit could otherwise sort or filter its row away, and send the next value to another row.
    """

    held: list[tuple[int, int]]


def listed_rows(state: State, holding: Holding) -> Rows:
    """The index of the row at each place."""
    rows, length = _listed(state), sheet_of(state).length
    held = sorted((place, row) for row, place in dict(holding["held"]).items() if row < length)
    if all(place < len(rows) and rows[place] == row for place, row in held):
        return rows
    places, kept = np.array(held, dtype=np.intp).T
    others = rows[~np.isin(rows, kept)]
    return np.insert(others, np.clip(places - np.arange(len(held)), 0, len(others)), kept)


@cached
def _listed(state: State) -> Rows:
    rows = _order(state)
    return rows.compress((_chosen(state) & _found(state))[rows])


def _chosen(state: State) -> Mask:
    sheet, listed = sheet_of(state), LISTED(state)
    chosen = np.full(sheet.length, listed == "kept")
    if listed == "edited":
        changes = changes_of(state)
        chosen[sheet.rows_from(np.concatenate([changes.changed, changes.added]))] = True
        chosen[sheet.deleted] = True
    else:
        chosen[sheet.excluded if listed == "excluded" else sheet.filtered_rows] = listed != "kept"
    return chosen


def as_listed(sheet: Sheet, column: int) -> NDArray[Any]:
    """A column as the table shows it, where a deleted row still has the values that were in it."""
    has_deleted = len(sheet.deleted) and sheet.is_editable(column)
    return sheet.shaped(column) if has_deleted else sheet.unfiltered(column)


def natural(text: str) -> list[Any]:
    """A key that ignores case, and puts "site 2" before "site 10"."""
    parts = re.split(r"(\d{1,30})", text.casefold())
    return [float(part) if k % 2 else part for k, part in enumerate(parts)]


@cached
def _order(state: State) -> Rows:
    """Ties keep the file's order, and empty cells come last either way."""
    sheet = sheet_of(state)
    for key, descending in SORT(state).items():
        if sheet.has(int(key)):
            values = as_listed(sheet, int(key))
            if values.dtype != float:
                texts = values.tolist()
                ranks = {
                    text: k for k, text in enumerate(sorted(dict.fromkeys(texts), key=natural))
                }
                values = np.where(is_missing(values), np.nan, [ranks[text] for text in texts])
            return np.argsort(-values if descending else values, kind="stable")
    return np.arange(sheet.length)


@cached
def _found(state: State) -> Mask:
    """The rows in which some text holds the search, or some number or date begins with it."""
    sheet, search = sheet_of(state), SEARCH(state).strip().casefold()
    found = np.full(sheet.length, not search)
    for column in sheet.columns if search else ():
        values, kind = as_listed(sheet, column), sheet.kind(column)
        if kind == "number":
            found |= _numbers_beginning(values, search)
        elif kind == "date":
            found |= _dates_within(values, search)
        elif kind == "text" or ":" in search:
            cells = values.tolist()
            write = str if kind == "text" else lambda cell, column=column: sheet.text(column, cell)
            matches = {cell for cell in set(cells) if search in write(cell).casefold()}
            found |= (
                np.fromiter(map(matches.__contains__, cells), bool, len(cells))
                if matches
                else False
            )
    return found


def _numbers_beginning(values: NDArray[Any], search: str) -> Mask | bool:
    written = re.fullmatch(r"([-−]?)([0-9]{1,15})(?:[.,]([0-9]{0,15}))?", search)
    if not written:
        return False
    sign, whole, decimals = written.groups()
    sizes, start = -values if sign else np.abs(values), int(whole + (decimals or ""))
    found = np.zeros(len(values), dtype=bool)
    # 21 begins 21.5, 215 and 2150, but 21.5 begins only what is below 21.6.
    is_open = decimals is None and start > 0
    largest = np.fmax.reduce(sizes, initial=0)
    for power in range(16) if is_open else [-len(decimals or "")]:
        low, high = float(f"{start}e{power}"), float(f"{start + 1}e{power}")
        if low <= largest:
            found |= (low <= sizes) & (sizes < high)
    return found


def _dates_within(days: NDArray[Any], search: str) -> Mask | bool:
    with contextlib.suppress(ValueError):
        if re.fullmatch(r"\d{4}(-\d\d(-\d\d( \d\d(:\d\d){0,2})?)?)?", search):
            period = np.datetime64(search) + np.arange(2)
            first, last = (period.astype("M8[s]").astype(float) - 0.0005) / 86400
            return np.asarray((first <= days) & (days < last))
    return False
