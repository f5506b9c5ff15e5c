"""What the user has changed by hand. A row keeps its index for good, even once deleted."""

import math
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from fitlens.tables import Kind

from ... import shapes
from ...fields import Field
from . import sources
from .columns import PerColumn

Rows = NDArray[np.intp]
Cell = float | str | None

MOST_ROWS, MOST_EDITS = 2_000_000, 100_000
ROW_LIST = shapes.list_of(shapes.integer(0, MOST_ROWS + MOST_EDITS), MOST_EDITS)
KIND = shapes.one_of(get_args(Kind))

# The edited cells, as {column: {row: value}}, and the rows of those that were dragged, not typed.
CELLS = PerColumn[dict[str, Cell]](
    "cells",
    shapes.mapping(shapes.index(MOST_ROWS + MOST_EDITS), sources.CELL, MOST_EDITS),
    label="The edited cells",
)
DRAGGED = PerColumn[list[int]]("dragged", ROW_LIST)
ADDED = Field[int]("added", 0, shapes.integer(0, MOST_EDITS), label="The number of added rows")
DELETED = Field[list[int]]("deleted", [], ROW_LIST, label="The list of deleted rows")
# These alone count the rows of the stacked table, so that one replicate can be left out.
EXCLUDED = Field[list[int]]("excluded", [], ROW_LIST, label="The list of excluded rows")
RENAMED = PerColumn[str]("renamed", sources.NAME, label="The column’s name")
# A column that began empty is of the kind that was typed into it.
KINDS = PerColumn[Kind]("kinds", KIND)
EDITS: list[Field[Any]] = [CELLS, DRAGGED, ADDED, DELETED, EXCLUDED, RENAMED, KINDS]


def blank_of(values: NDArray[Any]) -> float | str:
    """What stands for a missing value in a column."""
    return np.nan if values.dtype == float else ""


def is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each value is missing."""
    return np.asarray(np.isnan(values) if values.dtype == float else values == "")


def as_cell(value: Any) -> Cell:
    """A value as a state holds it: None if it is missing."""
    if isinstance(value, str):
        return value or None
    return None if value is None or math.isnan(value) else float(value)


def rows_below(length: int, rows: list[int]) -> Rows:
    """Those of the rows that exist, in order and once each."""
    return np.array(sorted({row for row in rows if row < length}), dtype=np.intp)


def edited(original: NDArray[Any], length: int, cells: dict[str, Cell]) -> NDArray[Any]:
    """A column with its added rows and edited cells. A cell of the wrong kind is missing."""
    if not cells and length == len(original):
        return original
    blank = blank_of(original)
    values = np.full(length, blank, dtype=original.dtype)
    values[: len(original)] = original
    new, kinds = list(cells.values()), {str} if isinstance(blank, str) else {float, int}
    if not {*map(type, new)} <= kinds:
        new = [value if isinstance(value, tuple(kinds)) else blank for value in new]
    rows = np.fromiter(map(int, cells), np.intp, len(cells))
    values[rows[rows < length]] = np.array(new, dtype=values.dtype)[rows < length]
    return values


def blanked(values: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """A read-only column in which some rows are missing."""
    if len(rows):
        values = values.copy()
        values[rows] = blank_of(values)
    values.flags.writeable = False
    return values
