"""The two columns that a lesson runs on: its own example, or a pair that the reader has brought."""

from typing import NamedTuple, TypedDict

import numpy as np

from fitlens.errors import FitlensError

from ... import datasets, shapes
from ...fields import Field, State
from ...marks import Array

FEWEST_ROWS, MOST_ROWS = 3, 5000
LONGEST_NAME = 200
# Within these sizes, products of sums of squares neither overflow nor vanish.
LARGEST, LEAST_SPREAD = 1e30, 1e-30


class UnsuitedError(FitlensError):
    """Raised by a step that cannot be shown on the reader's data. Its message says why."""


class OwnColumn(TypedDict):
    """One of the reader's columns, with no missing values."""

    name: str
    unit: str
    values: list[float]


class OwnData(TypedDict):
    """The rows in use. `sampled_from` is their number, if only a random sample is here."""

    title: str
    x: OwnColumn
    y: OwnColumn
    sampled_from: int | None


def objection(data: OwnData) -> str:
    """Why no lesson can run on these columns, or "" if one can."""
    x, y = data["x"], data["y"]
    if x["name"] == y["name"] or len(x["values"]) != len(y["values"]):
        return "Choose two different columns of the same table."
    if (count := len(x["values"])) < FEWEST_ROWS:
        return f"A lesson needs {FEWEST_ROWS} rows with both values, and these data have {count}."
    for column in (x, y):
        name, low, high = column["name"], min(column["values"]), max(column["values"])
        if low == high:
            return f"{name} is the same in every row, so there is no relationship to study."
        if max(-low, high) > LARGEST or high - low < LEAST_SPREAD:
            return f"{name} is too large or too small for a lesson. Put it in other units first."
        if high - low < 1e-10 * max(-low, high):
            return f"{name} varies only in its last digits. Subtract a constant from it first."
    return ""


_NAME = shapes.text(LONGEST_NAME)
_COLUMN = shapes.record(name=_NAME, unit=_NAME, values=shapes.list_of(shapes.number(), MOST_ROWS))
_PARTS = shapes.record(
    title=_NAME, x=_COLUMN, y=_COLUMN, sampled_from=shapes.optional(shapes.integer(1, 10**9))
)
OWN_DATA = Field[OwnData | None](
    "own", None, shapes.optional(lambda value: _PARTS(value) and not objection(value))
)


class Variable(NamedTuple):
    """A named column. An example gives the `ends` of its axis."""

    name: str
    unit: str
    values: Array
    ends: tuple[float, float] | None = None

    @property
    def label(self) -> str:
        """The name with its unit, as an axis shows it."""
        return datasets.with_unit(self.name, self.unit)

    def with_unit(self, number: str) -> str:
        """A number, followed by the unit if that is short."""
        return f"{number} {self.unit}" if 0 < len(self.unit) <= 8 else number

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return float(self.values.std(ddof=1))

    @property
    def variation(self) -> float:
        """The sum of the squared distances from the mean."""
        return self.sd**2 * (len(self.values) - 1)


class Pair(NamedTuple):
    """x and y, where they come from, and what one row is called."""

    x: Variable
    y: Variable
    source: str
    case: str = "point"
    is_own: bool = False


def own_variables(state: State) -> list[Variable]:
    """The reader's x and y, if there are any."""
    columns = (own["x"], own["y"]) if (own := OWN_DATA(state)) else ()
    return [Variable(one["name"], one["unit"], np.array(one["values"], float)) for one in columns]


def chosen(state: State, example: Pair) -> Pair:
    """The reader's data if the lesson has been given some, and otherwise the example."""
    if (own := OWN_DATA(state)) is None:
        return example
    x, y = own_variables(state)
    rows = f"{len(x.values):,} rows"
    if total := own.get("sampled_from"):
        rows = f"A random {len(x.values):,} of the {total:,} rows"
    return Pair(x, y, f"{rows} of {own['title']}", is_own=True)
