"""How the data are shaped, described once: stacked replicates, computed columns and filters.

Made columns stand after the file's own, so making one moves no other. Each step lists in `columns`
the positions that it reads. A formula calls those columns by its `names`, which are the ones that
they had when it was typed, so renaming a column changes nothing here.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict, get_args

from fitlens.tables import Kind

from ... import shapes
from ...fields import Field, State
from . import sources
from .columns import MOST_COLUMNS, ColumnField, renumbered
from .edits import EXCLUDED, KIND, Cell

MOST_MADE, MOST_FILTERS, MOST_LEVELS = 100, 50, 1000

Test = Literal["between", "<", ">", "in", "not in"]


class Formula(TypedDict):
    """An expression as it was typed, and the columns that its names stand for."""

    formula: str
    names: list[str]
    columns: list[int]


class Computed(Formula):
    """A column that is worked out from earlier ones."""

    type: Literal["computed"]
    name: str
    kind: Kind


class Arranged(TypedDict):
    """A column to type in, the values of `columns` stacked, or the column that each came from."""

    type: Literal["typed", "stacked", "replicate"]
    name: str
    columns: list[int]


class Rule(TypedDict):
    """A filter on one column. "between" includes its two ends, either of which may be None."""

    type: Literal["rule"]
    test: Test
    values: list[Cell]
    columns: list[int]


class Condition(Formula):
    """A filter that was typed."""

    type: Literal["condition"]


Made = Computed | Arranged
Filter = Rule | Condition

_POSITION = shapes.integer(0, MOST_COLUMNS - 1)
_COLUMNS = shapes.list_of(_POSITION, MOST_COLUMNS)
_FORMULA = {
    "formula": shapes.text(10_000),
    "names": shapes.list_of(sources.NAME, MOST_COLUMNS),
    "columns": _COLUMNS,
}
_MADE = shapes.either(
    shapes.record(type=shapes.one_of(["computed"]), name=sources.NAME, kind=KIND, **_FORMULA),
    shapes.record(
        type=shapes.one_of(["typed", "stacked", "replicate"]), name=sources.NAME, columns=_COLUMNS
    ),
)
_FILTER = shapes.either(
    shapes.record(type=shapes.one_of(["condition"]), **_FORMULA),
    shapes.record(
        type=shapes.one_of(["rule"]),
        test=shapes.one_of(get_args(Test)),
        values=shapes.list_of(sources.CELL, MOST_LEVELS),
        columns=shapes.list_of(_POSITION, 1, 1),
    ),
)


def _moved(step: Made | Filter, new: Mapping[str, str]) -> Any:
    """The step with its columns at their new positions, or None if one of them has gone."""
    columns = [int(new[str(old)]) for old in step["columns"] if str(old) in new]
    return {**step, "columns": columns} if len(columns) == len(step["columns"]) else None


class MadeColumns(ColumnField[dict[str, Made]]):
    """The columns that the file does not have, by position."""

    def columns(self, state: State) -> list[int]:
        """A stack is always in use, because it makes the rows."""
        return [int(k) for k, made in self(state).items() if made["type"] in STACK_TYPES]

    def renumbered(self, state: State, new: Mapping[str, str]) -> dict[str, Made]:
        moved = {new[k]: _moved(made, new) for k, made in self(state).items() if k in new}
        return {k: made for k, made in moved.items() if made}


class Filters(ColumnField[list[Filter]]):
    """A row is kept if it passes them all."""

    def columns(self, state: State) -> list[int]:
        return [column for one in self(state) for column in one["columns"]]

    def renumbered(self, state: State, new: Mapping[str, str]) -> list[Filter]:
        return [moved for one in self(state) if (moved := _moved(one, new))]


STACK_TYPES = ("stacked", "replicate")
MADE = MadeColumns(
    "made",
    {},
    shapes.mapping(shapes.index(MOST_COLUMNS), _MADE, MOST_MADE),
    label="The list of new columns",
)
FILTERS = Filters("filters", [], shapes.list_of(_FILTER, MOST_FILTERS), label="The list of filters")
FIELDS: list[Field[Any]] = [MADE, FILTERS]


def made_columns(state: State) -> dict[int, Made]:
    """The made columns, in order."""
    return {int(k): MADE(state)[k] for k in sorted(MADE(state), key=int)}


def stacked_columns(state: State) -> list[int]:
    """The replicate columns that have been stacked into one, if any."""
    return next((made["columns"] for made in MADE(state).values() if made["type"] == "stacked"), [])


def replicates(state: State) -> int:
    """How many rows each row of the file has become."""
    return len(stacked_columns(state)) or 1


def with_inputs(made: Mapping[int, Made], columns: Iterable[int]) -> set[int]:
    """Some columns, and all that they are made from."""
    needed = set(columns)
    for position in sorted(made, reverse=True):
        if position in needed:
            needed.update(made[position]["columns"])
    return needed


def with_source_columns(
    state: State, new: Mapping[int, int], count: int, without: Iterable[int] = ()
) -> State:
    """The same work on a file of `count` columns, in which the old ones have `new` positions.

    The made columns follow, but for those in `without` and those whose sources have gone.
    """
    moves, gone = dict(new), set(without)
    for position, made in made_columns(state).items():
        if position not in gone and all(column in moves for column in made["columns"]):
            moves[position] = count + len(moves) - len(new)
    return restacked(renumbered(state, moves), replicates(state))


def restacked(state: State, before: int) -> State:
    """Carry the exclusions from `before` replicates a row. A row stays out if all of it was."""
    after, excluded = replicates(state), set(EXCLUDED(state))
    if after == before:
        return state
    firsts = sorted(row for row in excluded if row % before == 0)
    whole = (row // before for row in firsts if excluded.issuperset(range(row, row + before)))
    return EXCLUDED.set(state, [row * after + k for row in whole for k in range(after)])
