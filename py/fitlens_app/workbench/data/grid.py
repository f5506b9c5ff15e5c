"""The rows and columns of the data table that are in sight, and the values that a column has."""

from collections import Counter
from typing import Literal, TypedDict

import numpy as np

from fitlens.formatting import counted
from fitlens.formulas.source import name_as_text
from fitlens.tables import Kind

from ...fields import SELECTED, Part, Query, State
from ..analysis import X, Y
from . import formulas, listing
from .changes import changes_of
from .edits import Cell, as_cell, is_missing
from .listing import LISTED, SEARCH, SORT, Holding, as_listed, listed_rows, natural
from .shaping import MOST_LEVELS, Filter
from .sheet import Sheet, sheet_of
from .sources import DATA

# A computed value is never typed over, so it need not show every digit.
COMPUTED_DIGITS = 7
MOST_NUMBER_LEVELS = 12

RowMark = Literal["changed", "added", "deleted"]


class GridWindow(Holding):
    """So many rows and columns, from these places on."""

    row: int
    rows: int
    column: int
    columns: int


class GridColumn(TypedDict):
    """A heading. `spelling` is its name in a formula, and `characters` the room that it needs."""

    index: int
    name: str
    spelling: str
    kind: Kind
    characters: int
    origin: Literal["file", "typed", "computed", "stacked", "replicate"]
    editable: bool
    formula: str
    sorted: Literal["ascending", "descending"] | None


class GridRow(TypedDict):
    """`cells` has the texts by column, and `was` the earlier text of each that has changed."""

    index: int
    cells: dict[str, str]
    was: dict[str, str]
    edit: RowMark | None
    excluded: bool
    filtered: bool


class GridFilter(TypedDict):
    """A filter, in words and as it is held, with the number of rows that it removes."""

    words: str
    removes: str
    filter: Filter
    texts: list[str]


class GridPage(TypedDict):
    """Part of the table. The places from `listed` on are new rows, with indices from `length`.

    `reading` is another whenever the file is read in another way.
    """

    reading: str
    listed: int
    length: int
    count: str
    first_row: int
    selected_place: int | None
    pair: tuple[int, int]
    search: str
    showing: str
    showings: list[tuple[str, str]]
    columns: list[GridColumn]
    rows: list[GridRow]
    filters: list[GridFilter]


def _text(sheet: Sheet, column: int, value: object) -> str:
    if not sheet.is_editable(column) and isinstance(value, float) and abs(value) < 1e6:
        value = float(f"{value:.{COMPUTED_DIGITS}g}") if sheet.kind(column) == "number" else value
    return sheet.text(column, value)


def _heading(state: State, sheet: Sheet, column: int) -> GridColumn:
    """Its width goes by the file, so that typing never moves a column."""
    made, descending, kind = (
        sheet.made.get(column),
        SORT(state).get(str(column)),
        sheet.kind(column),
    )
    # Names differ in length far more than numbers do, and are quicker to measure.
    sample = sheet.original(column)[: 1000 if kind == "text" else 12].tolist() if not made else []
    widest = max((len(sheet.text(column, value)) for value in sample), default=10)
    return {
        "index": column,
        "name": sheet.names[column],
        "spelling": name_as_text(sheet.names[column]),
        "kind": kind,
        "characters": max(widest, len(sheet.names[column]) + 4),
        "origin": made["type"] if made else "file",
        "editable": sheet.is_editable(column),
        "formula": formulas.words(made, sheet) if made and made["type"] == "computed" else "",
        "sorted": None if descending is None else "descending" if descending else "ascending",
    }


def _rows(state: State, rows: list[int], columns: list[int]) -> list[GridRow]:
    sheet, changes = sheet_of(state), changes_of(state)
    values = {column: as_listed(sheet, column)[rows].tolist() for column in columns}
    edits: dict[int, RowMark] = dict.fromkeys(changes.changed.tolist(), "changed")
    edits |= dict.fromkeys(changes.added.tolist(), "added")
    deleted, excluded, filtered = (
        np.isin(rows, some).tolist()
        for some in (sheet.deleted, sheet.excluded, sheet.filtered_rows)
    )

    def described(place: int, row: int) -> GridRow:
        origins = {
            column: sheet.origin(row, column) for column in columns if sheet.is_editable(column)
        }
        return {
            "index": row,
            "cells": {str(k): _text(sheet, k, values[k][place]) for k in columns},
            "was": {
                str(column): sheet.text(column, changes.cells[origin].was)
                for column, origin in origins.items()
                if origin in changes.cells
            },
            "edit": "deleted" if deleted[place] else edits.get(row // sheet.replicates),
            "excluded": excluded[place],
            "filtered": filtered[place],
        }

    return [described(place, row) for place, row in enumerate(rows)]


def _filters(sheet: Sheet) -> list[GridFilter]:
    return [
        {
            "words": formulas.words(one, sheet),
            "removes": f"{len(removed.rows):,} out",
            "filter": one,
            "texts": [
                value if isinstance(value, str) else sheet.text(one["columns"][0], value)
                for value in (one["values"] if one["type"] == "rule" else [])
            ],
        }
        for one, removed in zip(sheet.filters, sheet.filtered, strict=True)
    ]


def _showings(state: State) -> list[tuple[str, str]]:
    """The lists that have rows in them."""
    sheet, changes = sheet_of(state), changes_of(state)
    counts = {
        "edited": len(changes.cells) + len(changes.added) + len(sheet.deleted),
        "excluded": len(sheet.excluded),
        "filtered": len(sheet.filtered_rows),
    }
    labels = {**LISTED.choices, "kept": "Kept rows"} if sheet.filters else LISTED.choices
    return [(k, label) for k, label in labels.items() if counts.get(k, 1) or k == LISTED(state)]


def grid_page(state: State, window: GridWindow) -> GridPage:
    """Every heading and filter, and the cells within a window."""
    sheet, listed, selected = sheet_of(state), listed_rows(state, window), SELECTED(state)
    first = max(0, min(window["row"], len(listed) - window["rows"]))
    leftmost = max(0, min(window["column"], len(sheet.columns) - window["columns"]))
    places = np.flatnonzero(listed == selected["index"]).tolist() if selected else []
    present = sheet.length - len(sheet.deleted)
    shown = len(listed) - (np.isin(listed, sheet.deleted).sum() if LISTED(state) == "kept" else 0)
    return {
        "reading": str(DATA(state).get("options")),
        "listed": len(listed),
        "length": sheet.length,
        "count": f"{shown:,} of " * int(shown != present) + counted(present, "row"),
        "first_row": first,
        "selected_place": places[0] if places else None,
        "pair": (int(X(state)), int(Y(state))),
        "search": SEARCH(state),
        "showing": LISTED(state),
        "showings": _showings(state),
        "columns": [_heading(state, sheet, column) for column in sheet.columns],
        "rows": _rows(
            state,
            listed[first : first + window["rows"]].tolist(),
            sheet.columns[leftmost : leftmost + window["columns"]],
        ),
        "filters": _filters(sheet),
    }


class OfColumn(TypedDict):
    """A question about one column."""

    column: int


class ColumnLevel(TypedDict):
    """One of a column's values, and how many rows have it."""

    value: Cell
    text: str
    rows: str


class ColumnValues(TypedDict):
    """What a filter can choose from: the column's ends, and its levels if they are few enough."""

    column: int
    least: str
    greatest: str
    levels: list[ColumnLevel]


def column_values(state: State, query: OfColumn) -> ColumnValues:
    """A column's values before any filter."""
    sheet, column = sheet_of(state), query["column"]
    values = np.delete(sheet.unfiltered(column), sheet.deleted)
    present, is_text = values[~is_missing(values)], sheet.kind(column) == "text"
    most = MOST_LEVELS - 1 if is_text else MOST_NUMBER_LEVELS
    # The first rows nearly always show that a column has too many values.
    counts = Counter(present.tolist() if len(set(present[:5000].tolist())) <= most else ())
    levels = sorted(counts, key=natural if is_text else float) if len(counts) <= most else []
    if levels and len(present) < len(values):
        counts[None] = len(values) - len(present)
        levels.append(None)
    ends = [None, None] if is_text or not len(present) else [present.min(), present.max()]
    return {
        "column": column,
        "least": _text(sheet, column, ends[0]),
        "greatest": _text(sheet, column, ends[1]),
        "levels": [
            {
                "value": as_cell(level),
                "text": _text(sheet, column, level),
                "rows": f"{counts[level]:,}",
            }
            for level in levels
        ],
    }


PARTS: list[Part] = [
    *listing.PARTS,
    Query("grid", grid_page),
    Query("column_values", column_values),
]
