"""The data as the user has edited them. A row keeps its index for good, even once deleted."""

from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlens.tables import Kind, format_cell

from ... import datasets, shapes
from ...fields import Field, State
from . import sources

MOST_ROWS, MOST_COLUMNS, MOST_EDITS = 2_000_000, 2_000, 100_000
ROW_LIST = shapes.list_of(shapes.integer(0, MOST_ROWS + MOST_EDITS), MOST_EDITS)
COLUMN = shapes.index(MOST_COLUMNS)

# The edited cells, as {column: {row: value}}.
CELLS = Field[dict[str, dict[str, Any]]](
    "cells",
    {},
    shapes.mapping(
        COLUMN,
        shapes.mapping(shapes.index(MOST_ROWS + MOST_EDITS), sources.CELL, MOST_EDITS),
        MOST_COLUMNS,
    ),
)
ADDED = Field("added", 0, shapes.integer(0, MOST_EDITS))
DELETED = Field[list[int]]("deleted", [], ROW_LIST)
EXCLUDED = Field[list[int]]("excluded", [], ROW_LIST)
RENAMED = Field[dict[str, str]](
    "renamed", {}, shapes.mapping(COLUMN, sources.NAME, MOST_COLUMNS), label="The column’s name"
)
EDITS: list[Field[Any]] = [CELLS, ADDED, DELETED, EXCLUDED, RENAMED]


class Sheet:
    """Columns are known by their positions, so that renaming one changes nothing else."""

    def __init__(self, state: State) -> None:
        self.title, self.credit, self.table = sources.load(state)
        self.length = len(self.table) + ADDED(state)
        self.names = [RENAMED(state).get(str(i), name) for i, name in enumerate(self.table.names)]
        self.deleted = self._existing(DELETED(state))
        self.excluded = self._existing(list(set(EXCLUDED(state)) - set(DELETED(state))))
        self._cells = CELLS(state)
        self._values: dict[int, NDArray[Any]] = {}

    def _existing(self, rows: list[int]) -> NDArray[np.intp]:
        return np.array(sorted({row for row in rows if row < self.length}), dtype=np.intp)

    def has(self, column: int, *kinds: Kind) -> bool:
        """Whether there is such a column and, if kinds are named, it is of one of them."""
        return column < len(self.names) and (not kinds or self.kind(column) in kinds)

    def kind(self, column: int) -> Kind:
        return self.table.kind(self.table.names[column])

    def habits(self, column: int) -> dict[str, Any]:
        """How the column was written in the file, as options for `parse_cell`."""
        habits = self.table.reading.get("columns", {}).get(self.table.names[column], {})
        return {**habits, "kind": self.kind(column), "unit": self.unit(column)}

    def options(self, *kinds: Kind, besides: Container[int] = ()) -> dict[str, str]:
        """The columns of some kinds, or of any, as the options of a control."""
        columns = self.columns_of(*kinds) if kinds else range(len(self.names))
        return {str(column): self.names[column] for column in columns if column not in besides}

    def unit(self, column: int) -> str:
        return self.table.unit(self.table.names[column])

    def label(self, column: int) -> str:
        original = self.table.names[column]
        return self.names[column] + datasets.label(self.table, original).removeprefix(original)

    def columns_of(self, *kinds: Kind) -> list[int]:
        return [column for column in range(len(self.names)) if self.kind(column) in kinds]

    def text(self, column: int, value: Any) -> str:
        """A cell as it is written. A number has every digit, so that editing it loses none."""
        if self.kind(column) != "number" or np.isnan(value):
            return format_cell(value, self.kind(column))
        return repr(float(value) + 0).removesuffix(".0")

    def values(self, column: int) -> NDArray[Any]:
        """One for every row, read-only. Those of deleted rows are missing: NaN, or "" for text."""
        if column not in self._values:
            self._values[column] = self._edited(column)
        return self._values[column]

    def _edited(self, column: int) -> NDArray[Any]:
        original, cells = self.table[self.table.names[column]], self._cells.get(str(column), {})
        if not cells and not len(self.deleted) and self.length == len(original):
            return original
        is_text = self.kind(column) == "text"
        missing = "" if is_text else np.nan
        values = np.full(self.length, missing, dtype=original.dtype)
        values[: len(original)] = original
        for row, value in cells.items():
            if int(row) < self.length:
                fits = value is not None and isinstance(value, str) == is_text
                values[int(row)] = value if fits else missing
        values[self.deleted] = missing
        values.flags.writeable = False
        return values


_latest: tuple[object, Sheet] | None = None


def sheet_of(state: State) -> Sheet:
    """The same Sheet, with the columns that it has made, until the data or the edits change."""
    global _latest
    key = (sources.load(state), [field(state) for field in EDITS])
    if _latest is None or _latest[0] != key:
        _latest = (key, Sheet(state))
    return _latest[1]
