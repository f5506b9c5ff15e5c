"""The actions that go by places in the data table: pasting at the cursor, and selected rows."""

import csv
import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from fitlens.errors import FitlensError
from fitlens.formatting import shortened
from fitlens.tables import TableError

from ...fields import Command, Part, State
from ..analysis import NUMERIC, X, Y, has_pair
from . import reshaping
from .cells import read_cell, with_texts
from .editing import with_any_pair
from .edits import MOST_EDITS, is_missing
from .listing import Holding, listed_rows
from .points import RowEdit, with_rows
from .sheet import Sheet, sheet_of


class Paste(Holding):
    """Text for the cells from a place and a column on. Place −1 is the row of names."""

    place: int
    column: int
    text: str


def _is_value(text: str, options: Mapping[str, Any]) -> bool:
    try:
        read_cell(text, options)
    except TableError:
        return False
    return True


def _separator(text: str, sheet: Sheet, column: int) -> str:
    """Spreadsheets put tabs between cells. Lines from a text file have semicolons or commas."""
    lines, options = text.splitlines()[:100], sheet.cell_options(column)
    if "\t" in text or sheet.kind(column) == "text":
        return "\t"
    if not all(_is_value(line, options) for line in lines[len(lines) > 1 :]):
        return next((mark for mark in ";," if mark in lines[-1]), "\t")
    fills_rows = column == sheet.columns[0] and options.get("decimal") != ","
    if not (fills_rows and len(lines) > 1 and all(line.count(",") == 1 for line in lines)):
        return "\t"
    if sheet.table.reading.get("separator") == ",":
        return ","
    raise FitlensError(
        f"“{shortened(lines[-1])}” may be one number or two cells. Put tabs or semicolons between "
        "cells, or write decimals with a point."
    )


def _block(text: str, separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise FitlensError("The pasted text has a cell that is too long.") from error


def _starts_with_names(block: list[list[str]], sheet: Sheet, columns: list[int]) -> bool:
    """Whether the first line repeats the names, or has words over numbers in empty columns."""
    first = [text.strip() for text in block[0]]
    if first == [sheet.names[column] for column in columns[: len(first)]]:
        return True

    def is_number(text: str) -> bool:
        return bool(text.strip()) and any(
            _is_value(text, {"kind": kind}) for kind in ("number", "date", "time")
        )

    is_empty = all(sheet.began_empty(k) and is_missing(sheet.entered(k)).all() for k in columns)
    has_numbers = len(block) > 1 and any(map(is_number, block[1]))
    return is_empty and has_numbers and not any(map(is_number, first))


def paste(state: State, action: Paste) -> State:
    """Fill the cells from the cursor on, adding rows and columns as needed. It is all or none."""
    sheet, place = sheet_of(state), action["place"]
    text = action["text"].rstrip("\r\n")
    block = _block(text, _separator(text, sheet, action["column"]))
    if not any(block):
        return state
    if len(block) > MOST_EDITS:
        raise FitlensError(f"At most {MOST_EDITS:,} rows can be pasted here. Use “Paste or type”.")
    listed = listed_rows(state, action)
    below = listed[max(0, place) :]
    below = below[~np.isin(below, sheet.deleted)][: len(block)].tolist()
    first_new = sheet.length + max(0, place - len(listed))
    rows = [*below, *range(first_new, first_new + len(block))]

    columns, width = sheet.columns[sheet.columns.index(action["column"]) :], max(map(len, block))
    for position in range(len(sheet.names), len(sheet.names) + width - len(columns)):
        state, columns = reshaping.with_typed_column(state), [*columns, position]
    if place < 0 or _starts_with_names(block, sheet_of(state), columns[:width]):
        names = zip(columns, block.pop(0), strict=False)
        state = reshaping.with_names(state, {k: name for k, name in names if name.strip()})

    texts = {
        column: {row: line[k] for row, line in zip(rows, block, strict=False) if k < len(line)}
        for k, column in enumerate(columns[:width])
    }
    # Names pasted down the first column of a new table send the axes to the next columns.
    kinds = () if sheet.has(int(X(state)), "text") else NUMERIC

    def is_plotted(state: State) -> bool:
        return has_pair(state) and sheet_of(state).has(int(X(state)), *kinds)

    pasted = with_texts(state, texts)
    pasted = pasted if is_plotted(pasted) else with_any_pair(pasted)
    if is_plotted(state) and not is_plotted(pasted):
        return with_texts(state, texts, never_text=(int(X(state)), int(Y(state))))
    return pasted


class EditPlaces(Holding):
    """Do one thing to the rows in some spans of places, each from its first to its last."""

    edit: RowEdit
    spans: list[tuple[int, int]]


def edit_places(state: State, action: EditPlaces) -> State:
    """Exclude, include, delete or restore the selected rows."""
    listed = listed_rows(state, action)
    rows = [row for first, last in action["spans"] for row in listed[first : last + 1].tolist()]
    return with_rows(state, action["edit"], rows)


PARTS: list[Part] = [Command("paste", paste), Command("places", edit_places)]
