"""Fields that refer to columns, which a state knows by their positions."""

from collections.abc import Mapping
from typing import Any, TypeVar

from ... import shapes
from ...fields import BASE, Field, Several, State
from .sources import DATA

T = TypeVar("T")

MOST_COLUMNS = 2_000
COLUMN = shapes.index(MOST_COLUMNS)

# A state can hold only fields that have been made, so this has all that matter to any state.
COLUMN_FIELDS: dict[str, "ColumnField[Any]"] = {}


class ColumnField(Field[T]):
    """A field whose value depends on where the columns stand."""

    def __init__(self, id: str, *details: Any, **options: Any) -> None:
        super().__init__(id, *details, **options)
        COLUMN_FIELDS[id] = self

    def columns(self, state: State) -> list[int]:
        """The columns that it puts to use."""
        return []

    def renumbered(self, state: State, new: Mapping[str, str]) -> T:
        """Its value once each column has its `new` position, and those with none have gone."""
        raise NotImplementedError


class Column(ColumnField[str]):
    """One column, or else one of some `words`, such as "" for none."""

    def __init__(self, id: str, default: str, *words: str, **options: Any) -> None:
        super().__init__(id, default, shapes.either(COLUMN, shapes.one_of(words)), **options)

    def columns(self, state: State) -> list[int]:
        return [int(self(state))] if self(state).isdigit() else []

    def renumbered(self, state: State, new: Mapping[str, str]) -> str:
        return new.get(self(state), self.default) if self.columns(state) else self(state)


class Columns(ColumnField[list[str]], Several):
    """Any number of columns, up to `most`."""

    def __init__(self, id: str, label: str, most: int) -> None:
        super().__init__(id, label, COLUMN, most)

    def columns(self, state: State) -> list[int]:
        return [int(column) for column in self(state)]

    def renumbered(self, state: State, new: Mapping[str, str]) -> list[str]:
        return [new[column] for column in self(state) if column in new]


class PerColumn(ColumnField[dict[str, T]]):
    """Something of the shape `item` for each of some columns. That does not put them to use."""

    def __init__(self, id: str, item: shapes.Shape, **options: Any) -> None:
        super().__init__(id, {}, shapes.mapping(COLUMN, item, MOST_COLUMNS), **options)

    def renumbered(self, state: State, new: Mapping[str, str]) -> dict[str, T]:
        return {new[column]: item for column, item in self(state).items() if column in new}


def columns_in_use(state: State) -> list[int]:
    """Every column that the model, the plot or a panel has been told to use, in order."""
    lasting = (field for field in COLUMN_FIELDS.values() if not field.cosmetic)
    return sorted({column for field in lasting for column in field.columns(state)})


def renumbered(state: State, new: Mapping[int, int]) -> State:
    """The same work on columns that have moved. A field whose column has gone takes its default."""
    moves = {str(old): str(position) for old, position in new.items()}
    values = {id: field.renumbered(state, moves) for id, field in COLUMN_FIELDS.items()}
    changed = {id: value for id, value in values.items() if value != COLUMN_FIELDS[id](state)}
    if (base := BASE(state)) is not None and DATA(base) == DATA(state):
        changed[BASE.id] = renumbered(base, new)
    return {**state, **changed}
