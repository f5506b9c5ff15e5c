"""From whatever the caller passes to the rows that a fit can use."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from .errors import FitlensError
from .formatting import counted, format_rows
from .notes import Note, Tagged
from .numerics import Array, Indices, Mask, deviations, is_constant, largest

Column = np.ndarray[Any, np.dtype[Any]]  # floats, or str for a text column
Columns = dict[str, Column]
Values = Iterable[Any]
Predictors = Values | Mapping[str, Values]
LeftOutKind = Literal["missing", "zero weight", "excluded", "undefined"]

_NUMERAL = r"\s*[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*$"
MAX_ROWS = 2_000_000
MAX_PREDICTORS = 100
MAX_SIZE = 1e300  # Leaves room to add up a column.


class LeftOut(NamedTuple):
    """Rows that were not used, as indices from 0, and why."""

    reason: Tagged[LeftOutKind]
    rows: Indices

    @property
    def kind(self) -> LeftOutKind:
        """The reason as a type. "undefined" means that the model has no value there, as ln 0."""
        return self.reason.kind

    def __str__(self) -> str:
        count = counted(len(self.rows), "row")
        return f"{count} left out because {self.reason}: {format_rows(self.rows)}."


class Sample(NamedTuple):
    """The usable rows, with a record of where they stood in the input."""

    x: Columns
    y: Array
    weights: Array | None
    y_name: str
    used: Mask
    left_out: tuple[LeftOut, ...] = ()
    logged: tuple[str, ...] = ()  # names of columns that are logarithms of the data
    has_sigma: bool = False  # the weights are 1/σ² for stated σ, and not merely in proportion

    @property
    def notes(self) -> list[Note]:
        """A sentence for each reason that rows were left out."""
        return [Note(str(rows), "left out") for rows in self.left_out]

    @property
    def single_x(self) -> Array | None:
        """The predictor, if there is just one and it is numeric."""
        columns = list(self.x.values())
        return columns[0] if len(columns) == 1 and not is_text(columns[0]) else None

    def weighted(self, values: Array) -> Array:
        """√w·values, which turns weighted least squares into ordinary least squares."""
        return values if self.weights is None else values * np.sqrt(self.weights)

    def centred(self, values: Array) -> Array:
        """√w·(values − their weighted mean)."""
        return self.weighted(deviations(values, self.weights))

    def drop(self, unwanted: Mask, reason: str, kind: LeftOutKind = "undefined") -> "Sample":
        """The sample without some of its rows; `unwanted` has an entry for each usable row."""
        if not unwanted.any():
            return self
        rows = np.flatnonzero(self.used)[unwanted]
        used, keep = self.used.copy(), ~unwanted
        used[rows] = False
        return self._replace(
            x={name: column[keep] for name, column in self.x.items()},
            y=self.y[keep],
            weights=None if self.weights is None else self.weights[keep],
            used=used,
            left_out=(*self.left_out, LeftOut(Tagged(reason, kind), rows)),
        )

    def new_weights(self, count: int, weights: Any = None, sigma: Any = None) -> Array:
        """The weights of rows yet to be measured: one for all, or one for each."""
        if sigma is not None and (weights is not None or not self.has_sigma):
            raise FitlensError("Give a new row's sigma only to a fit with sigma, and no weight.")
        if sigma is not None:
            weights = _weights_from(as_numbers(sigma, "sigma"))
        elif weights is None and self.weights is not None:
            if not self.has_sigma:
                raise FitlensError(
                    "The fit is weighted, so the scatter of a new y depends on its weight. "
                    "Give that weight, on the same scale as the fit's."
                )
            if not is_constant(self.weights):
                raise FitlensError("The rows differ in sigma. Give the sigma of the new y too.")
            weights = self.weights[0]
        values = as_numbers(1.0 if weights is None else weights, "weights")
        if len(values) not in (1, count) or (values <= 0).any():
            raise FitlensError("Give one positive weight or sigma, or one for each new row.")
        return values

    def spread(self, values: Array) -> Array:
        """Values for the usable rows, put back in input order with NaN for the others."""
        if not self.left_out:
            return values
        everything = np.full((len(self.used), *values.shape[1:]), np.nan)
        everything[self.used] = values
        return everything

    def name_rows(self, chosen: Mask) -> str:
        """Some of the usable rows, as people count them in the input: 'rows 1 and 4'."""
        return format_rows(np.flatnonzero(self.used)[chosen])

    def require_rows(self, count: int, purpose: str) -> None:
        """Raise unless there are this many usable rows."""
        if len(self.y) < count:
            problem = f"{purpose} needs at least {counted(count, 'usable row')}"
            remedy = "Add data or choose a simpler model." if count > 2 else "Add data."
            if len(self.used) >= count:
                remedy = "Correct those rows, add data or choose another model."
            parts = [f"{problem}; the data have {len(self.y)}.", *map(str, self.left_out), remedy]
            raise FitlensError(" ".join(parts), "too few rows")

    def only_x(self, purpose: str) -> Array:
        """The predictor, where just one numeric predictor makes sense."""
        if (column := self.single_x) is None:
            raise FitlensError(f"{purpose} needs exactly one predictor, and it must be numeric.")
        return column


def make_sample(
    x: Predictors,
    y: Values,
    weights: Values | None = None,
    y_name: str = "y",
    sigma: Values | float | None = None,
) -> Sample:
    """Check the columns, and keep the rows that are complete. `sigma` gives weights of 1/σ²."""
    columns, response = as_columns(x), as_numbers(y, y_name)
    precision = None if weights is None else as_numbers(weights, "weights")
    if sigma is not None:
        if weights is not None:
            raise FitlensError("Give weights or sigma, not both: sigma sets the weights to 1/σ².")
        stated = np.full(len(response), sigma) if np.isscalar(sigma) else sigma
        precision = _weights_from(as_numbers(stated, "sigma"))
    named = [*columns.items(), (y_name, response)]
    if precision is not None:
        named.append(("weights" if sigma is None else "sigma", precision))
    missing = np.zeros(len(response), dtype=bool)
    for name, column in named:
        if len(column) != len(response):
            raise FitlensError(
                f"{name} has {len(column):,} values but {y_name} has {len(response):,}. "
                "Give one value of each for every row."
            )
        if is_text(column):
            missing |= column == ""
        elif len(column) and not largest(column) <= MAX_SIZE:
            _refuse_huge(column, name)
            missing |= np.isnan(column)
    if precision is not None and (precision < 0).any():
        raise FitlensError(
            f"The weight is negative in {format_rows(np.flatnonzero(precision < 0))}. "
            "Weights are inverse variances, so they must be zero or more."
        )
    used = np.ones(len(response), dtype=bool)
    sample = Sample(columns, response, precision, y_name, used, has_sigma=sigma is not None)
    sample = sample.drop(missing, "a value is missing", "missing")
    if sample.weights is not None:
        sample = sample.drop(sample.weights == 0, "the weight is zero", "zero weight")
    return sample


def _weights_from(sigma: Array) -> Array:
    for bad, fault, remedy in (
        (sigma <= 0, "zero or negative", "Give a positive uncertainty, or leave it empty."),
        ((sigma < 1e-150) | (sigma > 1e150), "beyond 1e±150", "Correct it, or change the units."),
    ):
        if bad.any():
            raise FitlensError(f"sigma is {fault} in {format_rows(np.flatnonzero(bad))}. {remedy}")
    return 1 / (sigma * sigma)


def row_count(columns: Columns) -> int:
    """How many rows the columns have."""
    return len(next(iter(columns.values())))


def is_text(column: Column) -> bool:
    """True of a column of labels, and false of a column of numbers."""
    return column.dtype.kind == "U"


def is_named(x: object) -> bool:
    """True of a dict of columns or a data frame."""
    return isinstance(x, Mapping) or hasattr(x, "columns")


def as_columns(x: Any) -> Columns:
    """One column is called x, and the columns of a matrix x1, x2 and so on."""
    if is_named(x):
        columns = {str(name): as_column(values, str(name)) for name, values in x.items()}
    elif (array := as_array(x, "x")).ndim == 2 and array.shape[1] > 1:
        _check_predictor_count(array.shape[1])
        columns = {f"x{i}": as_numbers(values, f"x{i}") for i, values in enumerate(array.T, 1)}
    else:
        column = as_column(array, "x")
        # Numbers that arrive as strings are numbers, unless they are passed by name.
        columns = {"x": as_numbers(column, "x") if _is_mostly_numerals(column) else column}
    _check_predictor_count(len(columns))
    return columns


def as_number(value: Any, name: str) -> float:
    """One finite float."""
    try:
        if math.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise FitlensError(f"{name} must be a finite number; it is {value!r}.")


def as_numbers(values: Any, name: str) -> Array:
    """A private copy as floats, with NaN where missing. Numerals in text are read."""
    column = as_column(values, name)
    if not is_text(column):
        return column
    return _cells_as_numbers(column.tolist(), name)


def as_column(values: Any, name: str) -> Column:
    """A private copy: floats with NaN where missing, or text with "" where missing."""
    array = as_array(values, name)
    if array.ndim > 2 or (array.ndim == 2 and array.shape[1] != 1):
        raise FitlensError(f"{name} must be one column, but its shape is {array.shape}.")
    array = array.reshape(-1)
    if len(array) > MAX_ROWS:
        raise FitlensError(f"{name} has {len(array):,} rows; the limit is {MAX_ROWS:,}. Use fewer.")
    kind = array.dtype.kind
    if kind in "fiub":
        return array.astype(float)
    if kind in "Mm":
        elapsed = array - np.datetime64("1970-01-01") if kind == "M" else array
        return np.asarray(elapsed / np.timedelta64(1, "D"))
    if kind == "U":
        return array.copy()
    cells = [None if _is_missing(cell) else cell for cell in array.tolist()]
    present = [cell for cell in cells if cell is not None]
    if present and all(isinstance(cell, str) for cell in present):
        return np.array([cell or "" for cell in cells], dtype=str)
    if present and all(getattr(cell, "tzinfo", None) for cell in present):
        return np.array([cell and cell.timestamp() / 86400 for cell in cells], dtype=float)
    if present and all(hasattr(cell, "toordinal") for cell in present):
        return as_column(np.array(cells, dtype="datetime64[us]"), name)
    return _cells_as_numbers(cells, name)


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
        array = np.asarray(values)
    except ValueError:
        raise FitlensError(f"The rows of {name} differ in length. Make them equal.") from None
    # NumPy turns a list that mixes numbers and text into text; keep each cell as it was.
    return np.array(values, dtype=object) if is_text(array) and isinstance(values, list) else array


def _is_mostly_numerals(column: Column) -> bool:
    cells = list(filter(None, column.tolist())) if is_text(column) else []
    return 2 * sum(bool(re.match(_NUMERAL, cell)) for cell in cells) > len(cells)


def _is_missing(cell: Any) -> bool:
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


def _refuse_huge(column: Array, name: str) -> None:
    for bad, fault, remedy in (
        (np.isinf(column), "infinite", "Correct the value, or leave it empty to skip the row."),
        (np.abs(column) > MAX_SIZE, "beyond ±1e300", "Use larger units."),
    ):
        if bad.any():
            raise FitlensError(f"{name} is {fault} in {format_rows(np.flatnonzero(bad))}. {remedy}")
