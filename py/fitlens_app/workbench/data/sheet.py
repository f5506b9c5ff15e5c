"""The data as the analysis sees them: file → edits → stack → computed columns → filters."""

from collections.abc import Container
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens.errors import FitlensError
from fitlens.tables import Kind, format_cell

from ... import datasets
from ...fields import Part, State
from ...shapes import StateError
from ..workspace import cached
from . import shaping, sources
from .edits import (
    ADDED,
    CELLS,
    DELETED,
    EDITS,
    EXCLUDED,
    KINDS,
    MOST_EDITS,
    MOST_ROWS,
    RENAMED,
    Rows,
    blanked,
    edited,
    is_missing,
    rows_below,
)


class Removed(NamedTuple):
    """Rows that shaping has taken out. The reason follows "because"."""

    reason: str
    rows: Rows


class Sheet:
    """Columns are known by their positions, and are worked out when they are first wanted.

    `table` is the file, unedited. `columns` are the positions that the user sees: replicates that
    have been stacked are not among them. No step drops a row, so a row's index is the same in the
    table, the plots and the fit. Stacking turns the file's row r into rows r·k to r·k + k − 1.
    """

    def __init__(self, state: State) -> None:
        self.title, self.credit, self.table = sources.load(state)
        self.made, self.filters = shaping.made_columns(state), shaping.FILTERS(state)
        self.stacked, self.replicates = shaping.stacked_columns(state), shaping.replicates(state)
        names = [*self.table.names, *(made["name"] for made in self.made.values())]
        self.names = [RENAMED(state).get(str(k), name) for k, name in enumerate(names)]
        self.columns = [column for column in range(len(names)) if column not in self.stacked]
        self.file_length = len(self.table) + ADDED(state)
        self.length = self.file_length * self.replicates
        self._check()
        self.deleted = self.rows_from(rows_below(self.file_length, DELETED(state)))
        self._excluded = rows_below(self.length, EXCLUDED(state))
        self._edits, self._kinds = CELLS(state), KINDS(state)
        self._cells: dict[int, NDArray[Any]] = {}
        self._values: dict[int, NDArray[Any]] = {}

    def _check(self) -> None:
        """A link can hold any steps. Each must read only what is there before it."""
        in_order = list(self.made) == list(range(len(self.table.names), len(self.names)))
        steps = [*self.made.items(), *((len(self.names), one) for one in self.filters)]
        if not in_order or any(max(step["columns"], default=-1) >= at for at, step in steps):
            raise StateError("A new column or a filter refers to a column that is not there.")
        stacks = [
            one["columns"] for one in self.made.values() if one["type"] in shaping.STACK_TYPES
        ]
        if any(not columns or columns != self.stacked for columns in stacks):
            raise StateError("Only one set of columns can be stacked.")
        if not all(map(self.is_entered, self.stacked)):
            raise StateError("Computed columns cannot be stacked.")
        if self.length > MOST_ROWS + MOST_EDITS:
            raise FitlensError(f"That makes {self.length:,} rows; the limit is {MOST_ROWS:,}.")

    # What the columns are

    def has(self, column: int, *kinds: Kind) -> bool:
        """Whether there is such a column and, if kinds are named, it is of one of them."""
        is_there = column < len(self.names) and column not in self.stacked
        return is_there and (not kinds or self.kind(column) in kinds)

    def columns_of(self, *kinds: Kind) -> list[int]:
        """The columns of some kinds."""
        return [column for column in self.columns if self.kind(column) in kinds]

    def options(self, *kinds: Kind, besides: Container[int] = ()) -> dict[str, str]:
        """The columns of some kinds, or of any, as the options of a control."""
        columns = self.columns_of(*kinds) if kinds else self.columns
        return {str(column): self.names[column] for column in columns if column not in besides}

    def is_entered(self, column: int) -> bool:
        """Whether the column holds values of its own, from the file or typed."""
        return column not in self.made or self.made[column]["type"] == "typed"

    def is_editable(self, column: int) -> bool:
        """Whether its cells can be typed in."""
        return self.is_entered(column) or self.made[column]["type"] == "stacked"

    def began_empty(self, column: int) -> bool:
        """Whether all that the column holds was typed."""
        return self.is_entered(column) and (column in self.made or not len(self.table))

    def kind(self, column: int) -> Kind:
        """What the column holds."""
        made = self.made.get(column)
        if made is None and len(self.table):
            return self.table.kind(self.table.names[column])
        if made is None or made["type"] == "typed":
            return self._kinds.get(str(column), "number")
        if made["type"] == "computed":
            return made["kind"]
        return "number" if made["type"] == "stacked" else "text"

    def _name_in_file(self, column: int) -> str | None:
        """A stack is written as its first replicate is."""
        if column in self.made and self.made[column]["type"] == "stacked":
            column = self.stacked[0]
        return None if column in self.made else self.table.names[column]

    def unit(self, column: int) -> str:
        """The unit that the file gives, or ""."""
        name = self._name_in_file(column)
        return "" if name is None else self.table.unit(name)

    def label(self, column: int) -> str:
        """The column's name with its unit, as an axis shows it."""
        name = self._name_in_file(column)
        unit = "" if name is None else datasets.label(self.table, name).removeprefix(name)
        return self.names[column] + unit

    def cell_options(self, column: int) -> dict[str, Any]:
        """How the column was written in the file, as options for `parse_cell`."""
        written = self.table.reading.get("columns", {}).get(self._name_in_file(column), {})
        return {**written, "kind": self.kind(column), "unit": self.unit(column)}

    def text(self, column: int, value: Any) -> str:
        """A cell as it is written. A number has every digit, so that editing it loses none."""
        if value is None:
            return ""
        if self.kind(column) != "number" or np.isnan(value):
            return format_cell(value, self.kind(column))
        return repr(float(value) + 0).removesuffix(".0")

    # What they hold, step by step

    def original(self, column: int) -> NDArray[Any]:
        """An entered column as the file has it."""
        if self.began_empty(column):
            return np.empty(0, dtype=object if self.kind(column) == "text" else float)
        return self.table[self.table.names[column]]

    def entered(self, column: int) -> NDArray[Any]:
        """An entered column with its edits: one value for each row of the file, even if deleted."""
        return edited(self.original(column), self.file_length, self._edits.get(str(column), {}))

    def unfiltered(self, column: int) -> NDArray[Any]:
        """Any column, stacked and computed. Only the deleted rows have been made missing."""
        if column not in self._cells:
            self._cells[column] = blanked(self.shaped(column), self.deleted)
        return self._cells[column]

    def values(self, column: int) -> NDArray[Any]:
        """One for every row, read-only. Deleted and filtered rows are NaN, or "" for text."""
        if column not in self._values:
            self._values[column] = blanked(self.unfiltered(column), self.filtered_rows)
        return self._values[column]

    def shaped(self, column: int) -> NDArray[Any]:
        """Any column, stacked and computed. A deleted row has only what was entered in it."""
        made = self.made.get(column)
        if made is None or made["type"] == "typed":
            return (
                self.entered(column).repeat(self.replicates)
                if self.stacked
                else self.entered(column)
            )
        if made["type"] == "computed":
            from . import formulas

            return formulas.computed(made, self)
        if made["type"] == "replicate":
            names = np.array([self.names[k] for k in self.stacked], dtype=object)
            return np.tile(names, self.file_length)
        stack = np.full((self.file_length, self.replicates), np.nan)
        for place, source in enumerate(self.stacked):
            if self.kind(source) == "number":
                stack[:, place] = self.entered(source)
        return stack.ravel()

    def origin(self, row: int, column: int) -> tuple[int, int]:
        """The row of the file, and the entered column, that an editable cell comes from."""
        file_row, replicate = divmod(row, self.replicates)
        return file_row, column if self.is_entered(column) else self.stacked[replicate]

    def rows_from(self, file_rows: Rows) -> Rows:
        """The rows that some of the file's have become."""
        return np.add.outer(file_rows * self.replicates, np.arange(self.replicates)).ravel()

    # The rows that are out

    @cached_property
    def filtered(self) -> list[Removed]:
        """For each filter, the rows that it is the first to remove."""
        if not self.filters:
            return []
        from . import formulas

        removed, kept = [], np.ones(self.length, dtype=bool)
        kept[self.deleted] = False
        for one in self.filters:
            reason, passes = formulas.passing(one, self)
            removed.append(Removed(reason, np.flatnonzero(kept & ~passes)))
            kept &= passes
        return removed

    @cached_property
    def filtered_rows(self) -> Rows:
        """The rows that any filter removes."""
        return np.concatenate([np.empty(0, np.intp), *(rows for _, rows in self.filtered)])

    @cached_property
    def excluded(self) -> Rows:
        """The rows that are excluded by hand, and neither deleted nor filtered."""
        rows = self._excluded
        return rows[~np.isin(rows, np.concatenate([self.deleted, self.filtered_rows]))]

    def undefined(self, column: int) -> list[Removed]:
        """The rows in which a computed column has no value though its inputs have, by cause."""
        made = self.made.get(column)
        if made is None or made["type"] != "computed":
            return []
        from . import formulas

        unexplained = is_missing(self.values(column))
        unexplained[self.deleted] = unexplained[self.filtered_rows] = False
        found = []
        for reason, applies in formulas.causes_of_gaps(column, self):
            found.append(Removed(reason, np.flatnonzero(unexplained & applies)))
            unexplained &= ~applies
        return [one for one in found if len(one.rows)]


@cached
def sheet_of(state: State) -> Sheet:
    """The same Sheet, with the columns that it has made, until the data or their shaping change."""
    return Sheet(state)


PARTS: list[Part] = [*EDITS, *shaping.FIELDS]
