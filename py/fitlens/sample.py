"""The rows that a fit can use."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from .errors import FitlensError
from .formatting import counted, format_rows
from .inputs import (
    Column,
    Columns,
    Predictors,
    Values,
    as_columns,
    as_numbers,
    check_same_rows,
    is_counting,
    is_text,
)
from .notes import Note, Tagged
from .numerics import Array, Indices, Mask, deviations, largest

LeftOutKind = Literal["missing", "zero weight", "excluded", "undefined"]
LeaveOut = Mapping[str, Any]  # {reason: indices from 0, or a mask}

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
    is_rescaled: bool = False  # they were, until errors were scaled to the scatter
    pandas_index: Any = None  # of the input rows, which any further column must share

    @property
    def weights_are_of_y(self) -> bool:
        """Whether they come from y's own σ, and so must be carried through any transformation."""
        return self.has_sigma or self.is_rescaled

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
            stated = as_numbers(sigma, "sigma")
            weights = np.where(stated <= 0, 0, stated**-2.0)
        elif weights is None and self.weights is not None:
            if not self.has_sigma:
                raise FitlensError(
                    "The fit is weighted, so the scatter of a new y depends on its weight. "
                    "Give that weight, on the same scale as the fit's."
                )
            if np.ptp(self.weights) > 1e-12 * self.weights[0]:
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

    def row_mask(self, rows: object) -> Mask:
        """Input rows, given as an index, indices or a mask, as a mask of the usable rows."""
        chosen, labels = np.zeros(len(self.used), dtype=bool), self.pandas_index
        index = np.atleast_1d(np.asarray(sorted(rows) if isinstance(rows, set) else rows))
        if index.dtype == bool:
            check_same_rows(rows, index=labels)
        elif hasattr(rows, "get_loc") and labels is not None and not is_counting(labels):
            raise FitlensError(
                "Rows are chosen by position, but a pandas Index holds labels. "
                "Give a mask, such as data.index.isin(labels)."
            )
        try:
            chosen[index if index.size else []] = True
        except IndexError:
            raise FitlensError(
                f"Rows are chosen by index, from 0 to {len(chosen) - 1}, or by a mask of them all."
            ) from None
        return chosen[self.used]

    def refuse(self, bad: Mask, fault: str, remedy: str) -> None:
        """Raise, naming the rows, if any usable row is bad."""
        if bad.any():
            raise FitlensError(f"{fault} in {self.name_rows(bad)}. {remedy}")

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
    leave_out: LeaveOut | None = None,
) -> Sample:
    """Check the columns, and keep the rows that are complete. `sigma` gives weights of 1/σ²."""
    index = check_same_rows(x, y, weights, sigma)
    columns, response = as_columns(x), as_numbers(y, y_name)
    return complete_rows(columns, response, weights, y_name, sigma, leave_out, index)


def complete_rows(
    x: Columns,
    y: Array,
    weights: Any,
    y_name: str,
    sigma: Any = None,
    leave_out: LeaveOut | None = None,
    pandas_index: Any = None,
) -> Sample:
    """As `make_sample`, for predictors and a response that are already arrays of our own."""
    if sigma is not None and weights is not None:
        raise FitlensError("Give weights or sigma, not both: sigma sets the weights to 1/σ².")
    stated = sigma is not None
    label, given = ("sigma", sigma) if stated else ("weights", weights)
    if given is not None:
        given = as_numbers(
            np.full(len(y), given) if stated and np.isscalar(given) else given, label
        )
    used = np.ones(len(y), dtype=bool)
    sample = Sample(x, y, given, y_name, used, has_sigma=stated, pandas_index=pandas_index)
    for name, column in _named_columns(sample, label):
        if len(column) != len(y):
            raise FitlensError(
                f"{name} has {len(column):,} values but {y_name} has {len(y):,}. "
                "Give one value of each for every row."
            )
    for reason, rows in (leave_out or {}).items():
        sample = sample.drop(sample.row_mask(rows), reason, "excluded")
    missing = np.zeros(len(sample.y), dtype=bool)
    for name, column in _named_columns(sample, label):
        if is_text(column):
            missing |= column == ""
        elif len(column) and not largest(column) <= MAX_SIZE:
            remedy = "Correct the value, or leave it empty to skip the row."
            sample.refuse(np.isinf(column), f"{name} is infinite", remedy)
            sample.refuse(
                np.abs(column) > MAX_SIZE, f"{name} is beyond ±1e300", "Use larger units."
            )
            missing |= np.isnan(column)
    sample = sample.drop(missing, "a value is missing", "missing")
    if (given := sample.weights) is None:
        return sample
    if stated:
        remedy = "Give a positive uncertainty, or leave it empty."
        sample.refuse(given <= 0, "sigma is zero or negative", remedy)
        sample.refuse(np.abs(np.log10(given)) > 150, "sigma is beyond 1e±150", "Change the units.")
        return sample._replace(weights=given**-2.0)
    remedy = "Weights are inverse variances, so they must be zero or more."
    sample.refuse(given < 0, "The weight is negative", remedy)
    return sample.drop(given == 0, "the weight is zero", "zero weight")


def _named_columns(sample: Sample, weights_name: str) -> list[tuple[str, Column]]:
    weights = [] if sample.weights is None else [(weights_name, sample.weights)]
    return [*sample.x.items(), (sample.y_name, sample.y), *weights]
