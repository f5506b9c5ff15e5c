"""A table of named columns, with a record of how it was read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fitlens.formatting import counted, listed, shortened
from fitlens.inputs import as_array, as_column, check_same_rows, is_categorical, is_missing, is_text
from fitlens.tables.record import Ambiguity, Array, Kind, Note, SkippedRow, TableError, UnreadCell

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_KINDS: dict[str, Kind] = {"M": "date", "m": "time"}  # by NumPy's letter for the type


class Table:
    """Named columns of equal length, which cannot be changed.

    Numbers are floats, NaN where missing. Dates are days since 1970-01-01, and times are days
    too. Text is an array of `str`. Arrays of floats are shared with the caller, not copied.

    >>> Table({"Age": [1, 2, 4], "Price": [9.5, 8.1, None]}, units={"Age": "years"})
    Table of 3 rows and 2 columns
    Age (years)  Price
              1    9.5
              2    8.1
              4
    """

    names: tuple[str, ...]
    notes: tuple[Note, ...]
    ambiguities: tuple[Ambiguity, ...]
    skipped_rows: tuple[SkippedRow, ...]
    unread_cells: tuple[UnreadCell, ...]
    lines: Array  # where each row stands in its file, from 1
    _columns: dict[str, Array]
    _kinds: dict[str, Kind]
    _units: dict[str, str]
    _reading: dict[str, Any]

    def __init__(
        self,
        columns: "Mapping[str, ArrayLike]",
        *,
        kinds: Mapping[str, Kind] | None = None,
        units: Mapping[str, str] | None = None,
        notes: Iterable[str] = (),
        reading: Mapping[str, Any] | None = None,
        ambiguities: Iterable[Ambiguity] = (),
        skipped_rows: Iterable[SkippedRow] = (),
        unread_cells: Iterable[UnreadCell] = (),
        lines: "ArrayLike | None" = None,
    ) -> None:
        check_same_rows(columns)
        typed = {name: _column(name, columns[name], (kinds or {}).get(name)) for name in columns}
        lengths = {len(values) for values, _ in typed.values()}
        if len(lengths) > 1:
            sizes = ", ".join(f"“{name}” has {len(values)}" for name, (values, _) in typed.items())
            raise TableError(f"Columns must have the same number of rows, but {sizes}.")
        if lines is None:
            lines = np.arange(1, max(lengths, default=0) + 1)
        vars(self).update(
            names=tuple(typed),
            notes=tuple(note if isinstance(note, Note) else Note(note) for note in notes),
            ambiguities=tuple(ambiguities),
            skipped_rows=tuple(skipped_rows),
            unread_cells=tuple(unread_cells),
            lines=_read_only(np.asarray(lines, dtype=np.intp)),
            _columns={name: _read_only(values) for name, (values, _) in typed.items()},
            _kinds={name: kind for name, (_, kind) in typed.items()},
            _units=dict(units or {}),
            _reading=dict(reading or {}),
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Table cannot be changed. Make a new one with Table({...}).")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str) -> Array:
        return self._columns[self._known(name)]

    def kind(self, name: str) -> Kind:
        """What the column holds: "number", "date", "time" or "text"."""
        return self._kinds[self._known(name)]

    def unit(self, name: str) -> str:
        """The unit given in a units row or beside the numbers, or ""."""
        return self._units.get(self._known(name), "")

    @property
    def reading(self) -> dict[str, Any]:
        """What was used for each reading option, as plain JSON values."""
        return {name: _copied(value) for name, value in self._reading.items()}

    def with_column(self, name: str, expression: str) -> "Table":
        """A new table, with a column computed from the others. It replaces one of that name.

        >>> table = Table({"price": [8, 18], "area": [2, 3]})
        >>> table.with_column("ratio", "price / area^2")["ratio"]
        array([2., 2.])
        """
        from fitlens.formulas.columns import compute, parse_expression

        if not name.strip():
            raise TableError("A column needs a name.")
        values = compute(parse_expression(expression, self), self)
        return self._derived({**self._columns, name: values}, {name: None})

    def meets(self, condition: str) -> Array:
        """Whether each row meets a condition, as an array of booleans."""
        from fitlens.formulas.columns import parse_condition, rows_where

        return rows_where(parse_condition(condition, self), self)

    def where(self, condition: str) -> "Table":
        """A new table of the rows that meet a condition. A missing value does not meet it.

        >>> table = Table({"sale": ["a", "b", "a"], "area": [5, 6, 9]})
        >>> table.where("sale == 'a' and area < 7")["area"]
        array([5.])
        """
        rows = np.flatnonzero(self.meets(condition))
        return self._derived({name: self[name][rows] for name in self}, {}, rows)

    def stack(
        self, columns: Sequence[str], values: str = "Value", source: str = "Column"
    ) -> "Table":
        """A new table in which side-by-side `columns`, such as replicates, are one: `values`.

        Each row is repeated for each of them, and the text column `source` tells which.

        >>> Table({"x": [1, 2], "a": [5, 7], "b": [6, 8]}).stack(["a", "b"])["Value"]
        array([5., 6., 7., 8.])
        """
        if isinstance(columns, str) or len(set(columns)) < max(2, len(columns)):
            raise TableError("Name two or more different columns to stack.")
        if len({self.kind(name) for name in columns}) > 1:
            kinds = listed([f"“{name}” is {self.kind(name)}" for name in columns])
            raise TableError(f"Stacked columns must be of one kind, but {kinds}.")
        if len(units := {self.unit(name) for name in columns} - {""}) > 1:
            raise TableError(f"Stacked columns need one unit, not {listed(sorted(units))}.")
        others = [name for name in self if name not in columns]
        if values == source or {values, source} & {*others}:
            message = f"“{values}” and “{source}” must be new, different names. Choose others."
            raise TableError(message)
        rows = np.repeat(np.arange(len(self)), len(columns))
        stacked = {name: self[name][rows] for name in others}
        stacked[values] = np.column_stack([self[name] for name in columns]).ravel()
        stacked[source] = np.tile(np.array(columns, object), len(self))
        return self._derived(stacked, {values: max(columns, key=self.unit), source: None}, rows)

    def _derived(
        self, columns: dict[str, Array], origins: dict[str, str | None], rows: Array | None = None
    ) -> "Table":
        """A column has the kind and unit of its namesake here, or of its entry in `origins`."""
        like = {name: old for name in columns if (old := origins.get(name, name)) is not None}
        kinds = {name: "text" if columns[name].dtype == object else "number" for name in columns}
        table = object.__new__(Table)  # The columns need no checking, which is slow for text.
        vars(table).update(
            vars(self),
            names=tuple(columns),
            lines=self.lines if rows is None else _read_only(self.lines[rows]),
            _columns={name: _read_only(values) for name, values in columns.items()},
            _kinds=kinds | {name: self.kind(old) for name, old in like.items()},
            _units={name: self.unit(old) for name, old in like.items()},
        )
        return table

    def default_pair(self) -> tuple[str, str]:
        """The x and y to plot first: the first two columns that vary and measure something."""
        from fitlens.tables.pair import opening_pair

        numeric = [name for name in self.names if self.kind(name) != "text"]
        varying = [name for name in numeric if _varies(self[name])]
        if len(varying) < 2:
            if remedies := [note for note in self.notes if note.kind == "uncalculated"]:
                raise TableError(remedies[0])
            constant = any(np.isfinite(self[n]).sum() > 1 for n in numeric if n not in varying)
            raise TableError(self._why_no_pair(varying), "constant" if constant else "input")
        x, y = opening_pair({name: self[name] for name in varying}, self._kinds)
        moments = (moment_name(x, time) for time in self.names)
        return next((name for name in moments if name in numeric and name != y), x), y

    def _why_no_pair(self, varying: list[str]) -> str:
        if len(self) == 0:
            return "The table is empty. A fit needs two columns of numbers."
        if len(self.names) == 1:
            return (
                f"There is only one column, “{self.names[0]}”, and a fit needs two. "
                "If the data have more, check the separator."
            )
        if len(self) == 1:
            return "There is only one row of data, and a fit needs at least two."
        causes = [self._why_not_plotted(name) for name in self.names if name not in varying]
        return f"A fit needs two columns of numbers that vary, but {listed(causes)}."

    def _why_not_plotted(self, name: str) -> str:
        if self.kind(name) == "text":
            return f"“{name}” is text (such as “{shortened(next(filter(None, self[name]), ''))}”)"
        count = np.count_nonzero(~np.isnan(self[name]))
        cause = {0: "is empty", 1: "has only one value"}.get(int(count), "is constant")
        return f"“{name}” {cause}"

    def _known(self, name: str) -> str:
        if name not in self._columns:
            names = listed([f"“{known}”" for known in self.names], most=20)
            raise TableError(f"There is no column “{name}”. The columns are {names}.")
        return name

    def __repr__(self) -> str:
        columns = []
        for name in self.names[:8]:
            heading = f"{name} ({self.unit(name)})" if self.unit(name) else name
            cells = [format_cell(value, self.kind(name)) for value in self[name][:8]]
            cells = [shortened(cell, 24) for cell in (heading, *cells, *["…"] * (len(self) > 8))]
            columns.append([cell.rjust(max(map(len, cells))) for cell in cells])
        more = "  …" * (len(self.names) > 8)
        rows = [("  ".join(row) + more).rstrip() for row in zip(*columns, strict=True)]
        title = f"Table of {counted(len(self), 'row')} and {counted(len(self.names), 'column')}"
        return "\n".join([title, *rows, *(f"Note: {note}" for note in self.notes)])


def moment_name(date: str, time: str) -> str:
    """The name of the column that joins a date to its time of day."""
    return f"{date} + {time}"


def _column(name: str, values: "ArrayLike", kind: Kind | None) -> tuple[Array, Kind]:
    """Values are read as a fit reads them, but any text among them makes the column text."""
    array = np.asarray(values, dtype=object) if kind == "text" else as_array(values, name)
    if array.ndim != 1:
        raise TableError(f"Column “{name}” must be a flat list of values.")
    types = set(map(type, array.tolist())) if array.dtype.kind in "OUT" else set()
    if is_categorical(values):
        column = as_column(values, name)
    elif types == {str}:
        column = array.astype(object, copy=False)
    elif kind == "text" or str in types:
        labels = ("" if is_missing(v) else v if isinstance(v, str) else str(v) for v in array)
        column = np.fromiter(labels, object, len(array))
    else:  # A file's floats are not copied.
        column = array if array is values and array.dtype == float else as_column(values, name)
    if is_text(column) and kind not in (None, "text"):
        raise TableError(f"Column “{name}” holds text, so it cannot be of kind “{kind}”.")
    return column, "text" if is_text(column) else kind or _KINDS.get(array.dtype.kind, "number")


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _copied(item) for name, item in value.items()}
    return list(value) if isinstance(value, list) else value


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _varies(values: Array) -> bool:
    return len(values) > 1 and bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def format_cell(value: Any, kind: Kind) -> str:
    """A value as a table shows it: dates and times are written out, and NaN is blank."""
    if kind == "text":
        return str(value)
    if np.isnan(value):
        return ""
    if kind == "number" or not abs(value) < 1e7:
        return f"{value:.10g}"
    milliseconds = round(value * 86_400_000)
    seconds, fraction = divmod(milliseconds if kind == "date" else abs(milliseconds), 1000)
    decimals = f".{fraction:03}" * bool(fraction)
    if kind == "date":
        return f"{np.datetime64(seconds, 's')}{decimals}".replace("T", " ").removesuffix(
            " 00:00:00"
        )
    minutes, second = divmod(seconds, 60)
    return f"{'-' * (milliseconds < 0)}{minutes // 60}:{minutes % 60:02}:{second:02}{decimals}"
