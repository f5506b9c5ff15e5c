"""The work that has been done on one reading of a file, and how much of it another can take."""

from typing import Any, NamedTuple

from fitlens.tables import Table

from ...fields import Field, State
from ..analysis import ALSO, X, Y
from . import shaping
from .carrying import carried, matching_columns
from .columns import COLUMN_FIELDS
from .edits import ADDED, CELLS, DELETED, EDITS, EXCLUDED, RENAMED


def work_fields() -> dict[str, Field[Any]]:
    """The fields that name rows or columns, by id."""
    return {field.id: field for field in [*EDITS, *COLUMN_FIELDS.values()]}


class Work(NamedTuple):
    """The values of the `work_fields`, and the table whose rows and columns they name."""

    fields: dict[str, Any]
    table: Table | None

    @classmethod
    def of(cls, state: State, table: Table | None) -> "Work":
        """The work in a state, less the fields that are at their defaults."""
        changed = (field for field in work_fields().values() if field(state) != field.default)
        return cls({field.id: field(state) for field in changed}, table)

    @property
    def size(self) -> int:
        """How many changes the user has made."""
        lists = (EXCLUDED, DELETED, RENAMED, ALSO, shaping.MADE, shaping.FILTERS)
        parts = [*CELLS(self.fields).values(), *(field(self.fields) for field in lists)]
        return ADDED(self.fields) + sum(map(len, parts))

    def on(self, other: Table | None) -> "Work":
        """The part that has a place in another reading."""
        return Work.of(carried(self.fields, self.table, other), other)

    def pair_on(self, other: Table | None) -> dict[str, str]:
        """The X and Y fields in another reading, or nothing unless both can be plotted there."""
        moves, moved = matching_columns(self.table, other), self.on(other).fields
        made = (
            shaping.MADE(moved)
            if len(shaping.MADE(moved)) == len(shaping.MADE(self.fields))
            else {}
        )

        def is_there(axis: Field[str]) -> bool:
            if axis(self.fields) in shaping.MADE(self.fields):
                return axis(moved) in made
            place = moves.get(int(axis(self.fields)))
            if self.table is None or other is None or place is None:
                return False
            was = self.table.kind(self.table.names[int(axis(self.fields))])
            return other.kind(other.names[place]) != "text" or (axis is X and was == "text")

        return {X.id: X(moved), Y.id: Y(moved)} if is_there(X) and is_there(Y) else {}

    def survives(self, other: Table | None) -> bool:
        """Whether all of it would come back from another reading as it was."""
        keeps_pair = self.pair_on(other) or not self.pair_on(self.table)
        is_related = matching_columns(self.table, other)
        return bool(is_related and keeps_pair) and self.on(other).on(self.table) == self

    def merged(self, earlier: "Work", seen: "Work") -> "Work":
        """This with some `earlier` work, but for what the user has `seen` of that and changed."""
        return Work(_merged(self.fields, earlier.fields, seen.fields), self.table)


def _merged(present: Any, earlier: Any, seen: Any) -> Any:
    """A three-way merge of JSON values, in which `...` stands for one that is absent."""
    if present == seen:
        return earlier
    if not isinstance(earlier, dict | list):
        return present
    present, seen = (type(earlier)() if part is ... else part for part in (present, seen))
    if isinstance(earlier, list):
        known = set(map(repr, present + seen))
        return present + [item for item in earlier if repr(item) not in known]
    merged = {
        key: _merged(present.get(key, ...), earlier.get(key, ...), seen.get(key, ...))
        for key in earlier | present
    }
    return {key: value for key, value in merged.items() if value is not ...}
