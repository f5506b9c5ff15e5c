"""From whatever the caller passes (lists, arrays, tables, pandas) to plain columns."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from .errors import FitlensError
from .formatting import shortened
from .numerics import Array, Indices

Column = np.ndarray[Any, np.dtype[Any]]  # floats, or str for a text column
Columns = dict[str, Column]
Values = Iterable[Any]
Predictors = Values | Mapping[str, Values]

_NUMERAL = r"\s*[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*$"
MAX_ROWS = 2_000_000
MAX_PREDICTORS = 100


class _OrderedLabel(str):
    """A group's label that sorts by its place, as 4, 8, 12 or low, medium, high do."""

    place: int

    def __new__(cls, text: str, place: int = 0) -> Self:
        label = super().__new__(cls, text)
        label.place = place
        return label

    def __lt__(self, other: str) -> bool:
        return self.place < other.place if isinstance(other, _OrderedLabel) else str(self) < other


def row_count(columns: Columns) -> int:
    """How many rows the columns have."""
    return len(next(iter(columns.values())))


def is_text(column: Column) -> bool:
    """True of a column of labels, and false of a column of numbers."""
    return column.dtype.kind in "UO"


def is_named(x: object) -> bool:
    """True of a dict of columns, a data frame or a table."""
    if hasattr(type(x), "dtype"):  # An array, or a Series, whose labels pass for attributes.
        return False
    return isinstance(x, Mapping) or hasattr(x, "columns") or hasattr(x, "names")


def by_name(x: Any) -> dict[str, Any]:
    """The columns of a dict, a data frame or a table, not yet converted."""
    columns = {}
    for key in x.columns if hasattr(x, "columns") else x:
        if str(key) in columns:
            raise FitlensError(f"Two columns are named {shortened(str(key))!r}. Rename one.")
        columns[str(key)] = x[key]
    return columns


def check_same_rows(*inputs: Any, index: Any = None) -> Any:
    """Rows are paired by position, so pandas objects must agree on their index, which is returned.

    `index` is that of rows which are already held, such as a fit's.
    """
    values = [v for one in inputs for v in (one.values() if isinstance(one, Mapping) else [one])]
    indexes = [value.index for value in values if hasattr(value, "iloc")]
    which = "The columns" if index is None else "The fitted data and the column"
    index = indexes[0] if index is None and indexes else index
    if not all(other.equals(index) for other in indexes):
        raise FitlensError(
            f"{which} have different pandas indexes, so pairing them by position could match "
            "the wrong rows. Align them first, or pass .to_numpy() to pair them by position."
        )
    return index


def is_counting(index: Any) -> bool:
    """True of a pandas index whose labels are just the positions: 0, 1, 2 and so on."""
    return list(index) == list(range(len(index)))


def encode(column: Column) -> tuple[Indices, dict[str, int]]:
    """Labels as numbers, which compare far faster, and the number of each label."""
    labels = column.tolist()
    places = {label: k for k, label in enumerate(dict.fromkeys(labels))}
    return np.fromiter(map(places.__getitem__, labels), np.int32, len(labels)), places


def as_columns(x: Any) -> Columns:
    """One column is called x, and the columns of a matrix x1, x2 and so on."""
    if is_named(x):
        given = by_name(x)
        _check_predictor_count(len(given))
        return {name: as_column(values, name) for name, values in given.items()}
    if is_categorical(x):
        return {"x": as_column(x, "x")}
    if (array := as_array(x, "x")).ndim == 2 and array.shape[1] > 1:
        _check_predictor_count(array.shape[1])
        return {f"x{i}": as_numbers(values, f"x{i}") for i, values in enumerate(array.T, 1)}
    column = as_column(array, "x")
    # Numbers that arrive as strings are numbers, unless they are passed by name.
    return {"x": as_numbers(column, "x") if _is_mostly_numerals(column) else column}


def as_number(value: Any, name: str) -> float:
    """One finite float."""
    try:
        if math.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise FitlensError(f"{name} must be a finite number; it is {value!r}.")


def as_numbers(values: Any, name: str) -> Array:
    """`as_column`, as floats. Numerals in text are read."""
    column = as_column(values, name)
    if len(column) and isinstance(column[0], _OrderedLabel):
        raise FitlensError(
            f"{name} holds groups, but numbers are needed. For a Categorical, use .astype(float) "
            "if its labels are amounts, or .cat.codes for their order."
        )
    return _cells_as_numbers(column.tolist(), name) if is_text(column) else column


def as_labels(values: Any, name: str) -> Column:
    """A private copy as text. Numbers become labels such as "4", which keep their order."""
    column = as_column(values, name)
    if is_text(column):
        return column
    levels, codes = np.unique(column + 0.0, return_inverse=True)
    return _labelled([f"{v:.15g}" if math.isfinite(v) else "" for v in levels.tolist()], codes)


def as_column(values: Any, name: str) -> Column:
    """Floats with NaN where missing, or text with "" where missing.

    It is a private copy, unless the values are floats that nobody can change, as a file's are.
    """
    if is_categorical(values):
        groups = getattr(values, "array", values)
        return _labelled(as_labels(groups.categories, name).tolist(), groups.codes)
    array = as_array(values, name)
    if array.ndim > 2 or (array.ndim == 2 and array.shape[1] != 1):
        raise FitlensError(f"{name} must be one column, but its shape is {array.shape}.")
    array = array.reshape(-1)
    if len(array) > MAX_ROWS:
        raise FitlensError(
            f"{name} has {len(array):,} rows; the limit is {MAX_ROWS:,}. Use fewer.", "limit"
        )
    kind = array.dtype.kind
    if kind in "fiub":
        return array.astype(float, copy=not _is_locked(array))
    if kind in "Mm":
        elapsed = array - np.datetime64("1970-01-01") if kind == "M" else array
        return np.asarray(elapsed / np.timedelta64(1, "D"))
    # Text is held as objects: in an array of str, every cell is as long as the longest.
    if kind == "U" or set(map(type, cells := array.tolist())) in ({str}, {_OrderedLabel}):
        return array.astype(object)
    return _from_cells([None if is_missing(cell) else cell for cell in cells], name)


def _is_locked(array: Any) -> bool:
    """Whether nothing can write to it. A read-only view changes with the array that it shows."""
    is_locked = isinstance(array, np.ndarray) and not array.flags.writeable
    return is_locked and (array.base is None or _is_locked(array.base))


def as_array(values: Any, name: str) -> Column:
    """Any sequence as an array, which may still be the caller's own."""
    if type(values) is np.ndarray:
        return values
    if values is None or isinstance(values, set | frozenset | Mapping):
        raise FitlensError(f"{name} must be a column of values, such as a list or an array.")
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        values = values.tolist()  # Masked entries become None.
    elif isinstance(values, Iterable) and not isinstance(values, str):
        values = values if hasattr(values, "__array__") else list(values)
    try:
        return np.asarray(values, dtype=object if _holds_text(values) else None)
    except ValueError:
        raise FitlensError(f"The rows of {name} differ in length. Make them equal.") from None


def _holds_text(values: Any) -> bool:
    """True of a list with text in it, or in its rows. NumPy would make text of every cell."""
    types = set(map(type, values)) if isinstance(values, list | tuple) else set()
    if types & {list, tuple}:
        return any(map(_holds_text, values))
    return any(issubclass(kind, str) for kind in types)


def _from_cells(cells: list[Any], name: str) -> Column:
    present = [cell for cell in cells if cell is not None]

    def all_have(attribute: str) -> bool:
        return bool(present) and all(getattr(cell, attribute, None) for cell in present)

    if all_have("casefold"):  # Text, but not bytes
        return np.array([cell or "" for cell in cells], dtype=object)
    if all_have("closed"):  # The intervals of pandas.cut
        return np.array(["" if cell is None else str(cell) for cell in cells], dtype=object)
    if all_have("start_time"):  # Periods
        return _from_cells([cell and cell.start_time for cell in cells], name)
    if all_have("total_seconds"):
        return np.array([math.nan if c is None else c.total_seconds() / 86400 for c in cells])
    if all_have("tzinfo"):
        return np.array([cell and cell.timestamp() / 86400 for cell in cells], dtype=float)
    if all_have("toordinal"):
        return as_column(np.array(cells, dtype="datetime64[us]"), name)
    return _cells_as_numbers(cells, name)


def is_categorical(values: Any) -> bool:
    """Whether pandas holds the values as groups."""
    return hasattr(getattr(values, "dtype", None), "categories")


def _labelled(labels: Sequence[str], codes: Indices) -> Column:
    """The label of each code. A code of −1 is missing."""
    ordered = [_OrderedLabel(label, place) for place, label in enumerate([*labels, ""])]
    return np.array(ordered, dtype=object)[codes]


def _is_mostly_numerals(column: Column) -> bool:
    cells = list(filter(None, column.tolist())) if is_text(column) else []
    return 2 * sum(bool(re.match(_NUMERAL, cell)) for cell in cells) > len(cells)


def is_missing(cell: Any) -> bool:
    """True of None, NaN, and pandas' NA and NaT."""
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas.NA is neither equal nor unequal to itself.
        return True
    except ValueError:
        return False


def _cells_as_numbers(cells: list[Any], name: str) -> Array:
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            numbers[row] = math.nan if cell is None or cell == "" else float(cell)
        except (TypeError, ValueError, OverflowError):
            raise FitlensError(
                f"{name} must hold numbers, but row {row + 1} is {str(cell)[:40]!r}. "
                "Correct it, leave it empty, or choose another column."
            ) from None
    return numbers


def _check_predictor_count(count: int) -> None:
    if not 1 <= count <= MAX_PREDICTORS:
        raise FitlensError(
            f"x has {count:,} columns. Give at least one, with a row for each y; "
            f"the limit is {MAX_PREDICTORS} predictors.",
            "limit" if count else "input",
        )
