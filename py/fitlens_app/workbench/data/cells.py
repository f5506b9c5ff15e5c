"""Reading what is typed or pasted into cells, and putting it into the state."""

import contextlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fitlens.errors import FitlensError
from fitlens.tables import Kind, TableError, parse_cell

from ...fields import State
from .edits import ADDED, CELLS, DRAGGED, KINDS, MOST_EDITS, Cell, as_cell, is_missing
from .sheet import Sheet, sheet_of

_AS_SHOWN = re.compile(r"\s*-?([0-9]{1,300}\.?[0-9]*|\.[0-9]+)\s*")


def read_cell(text: str, options: Mapping[str, Any]) -> Cell:
    """A cell is read as the table shows it, with a decimal point, or else as its file writes it."""
    if options["kind"] == "number" and _AS_SHOWN.fullmatch(text):
        return float(text)
    is_pointed = options["kind"] == "number" and "," not in text and text.count(".") == 1
    return as_cell(parse_cell(text, **{**options, **({"decimal": "."} if is_pointed else {})}))


def _has_decimal_comma(text: str) -> bool:
    """As 1,5 and 0,125 must have, but 1,250 need not."""
    if text.count(",") != 1 or "." in text:
        return False
    return parse_cell(text, decimal=".") == parse_cell(text, decimal=",")


def _read_as_any(texts: Sequence[str], may_be_text: bool) -> tuple[Kind, list[Cell]]:
    """The kind that an empty column takes from what is put into it, and the values."""
    has_date = any(re.search(r"\d([-/.])\w+\1\d", text) for text in texts)
    kinds: list[Kind] = ["date", "number"] if has_date else ["number", "date", "time"]
    refusals = []
    for kind in kinds:
        try:
            return kind, [read_cell(text, {"kind": kind}) for text in texts]
        except TableError as refusal:
            refusals.append(refusal)
    dates = []  # 03/04/2020 has one meaning beside 25/04/2020.
    for order in ("dmy", "mdy"):
        with contextlib.suppress(TableError):
            dates.append([read_cell(text, {"kind": "date", "date_order": order}) for text in texts])
    if len(dates) == 1:
        return "date", dates[0]
    if may_be_text and any(character.isalpha() for text in texts for character in text):
        return "text", [read_cell(text, {"kind": "text"}) for text in texts]
    raise refusals[0]


def with_texts(
    state: State, columns: Mapping[int, Mapping[int, str]], never_text: Iterable[int] = ()
) -> State:
    """Put typed texts, as {column: {row: text}}, into their cells: all of them, or none."""
    sheet, values = sheet_of(state), dict[tuple[int, int], Cell]()
    for column, texts in columns.items():
        if not sheet.has(column):
            raise FitlensError("That column is no longer there.")
        if not sheet.is_editable(column):
            raise FitlensError(f"“{sheet.names[column]}” is computed, so it cannot be typed in.")
        is_empty = sheet.began_empty(column) and is_missing(sheet.entered(column)).all()
        if is_empty and any(map(str.strip, texts.values())):
            kind, read = _read_as_any(list(texts.values()), column not in never_text)
            state = KINDS.set(state, {**KINDS(state), str(column): kind})
        else:
            options = sheet.cell_options(column)
            if options["kind"] == "number" and any(map(_has_decimal_comma, texts.values())):
                options["decimal"] = ","
            read = [read_cell(text, options) for text in texts.values()]
        values |= {(row, column): value for row, value in zip(texts, read, strict=True)}
    return with_values(state, sheet, values)


def with_values(
    state: State, sheet: Sheet, values: Mapping[tuple[int, int], Cell], dragged: bool = False
) -> State:
    """Set cells by (row, column). Rows are added to hold them; the file's own value is no edit."""
    cells = {column: dict(rows) for column, rows in CELLS(state).items()}
    moved = {column: set(rows) for column, rows in DRAGGED(state).items()}
    length, originals = sheet.file_length, {}
    for place, value in values.items():
        row, column = sheet.origin(*place)
        if column not in originals:
            originals[column] = sheet.original(column)
        original = as_cell(originals[column][row]) if row < len(originals[column]) else None
        edits, rows = cells.setdefault(str(column), {}), moved.setdefault(str(column), set())
        edits.pop(str(row), None)
        rows.discard(row)
        if value != original:
            edits[str(row)] = value
            rows.update([row] * dragged)
            length = max(length, row + 1)
    added = length - len(sheet.table)
    if max(added, *map(len, cells.values()), 0) > MOST_EDITS:
        raise FitlensError(f"At most {MOST_EDITS:,} rows can be edited. Open the data as a file.")
    return {
        **state,
        CELLS.id: {column: edits for column, edits in cells.items() if edits},
        DRAGGED.id: {column: sorted(rows) for column, rows in moved.items() if rows},
        ADDED.id: added,
    }
