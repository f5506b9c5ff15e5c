"""Where the data come from: a built-in set, the user's file, or columns held in the state."""

from typing import Any

import fitlens
from fitlens.errors import FitlensError
from fitlens.tables import CHOICES, EDITION, Table, TableError

from ... import datasets, shapes
from ...datasets import Dataset
from ...fields import Field, Part, State
from ...page import NEWER
from ...progress import report_progress
from ..workspace import WORKSPACE, cached

NAME = shapes.text(1000)
CELL = shapes.optional(shapes.either(shapes.number(), shapes.text(10_000)))


def _option(name: str) -> shapes.Shape:
    return shapes.optional(shapes.one_of([str(choice) for choice in CHOICES[name]]))


COLUMN_OPTIONS = ("kind", "decimal", "date_order", "clock", "dash")
TABLE_OPTIONS = (
    "encoding",
    "separator",
    "variables_in",
    "totals",
    "decimal",
    "date_order",
    "hidden",
)
_OF_COLUMN = shapes.record(
    missing=shapes.optional(shapes.list_of(shapes.number(), 20)),
    **{name: _option(name) for name in COLUMN_OPTIONS},
)
# The options of `fitlens.read_table`.
_OPTIONS = shapes.record(
    edition=shapes.optional(shapes.integer(1, 1000)),
    sheet=shapes.optional(NAME),
    header_row=shapes.optional(shapes.integer(0, 2_000_000)),
    columns=shapes.optional(shapes.mapping(NAME, _OF_COLUMN, 2000)),
    **{name: _option(name) for name in TABLE_OPTIONS},
)

DATA = Field[dict[str, Any]](
    "data",
    {"example": "civics"},
    shapes.either(
        shapes.record(example=shapes.one_of(datasets.NAMES)),
        shapes.record(file=NAME, pasted=shapes.boolean, options=shapes.optional(_OPTIONS)),
        shapes.record(file=NAME, packed=shapes.boolean),
        shapes.record(
            title=NAME,
            columns=shapes.mapping(NAME, shapes.list_of(CELL, 100_000), 100),
            units=shapes.mapping(NAME, NAME, 100),
        ),
    ),
)

# The work done under other readings, where the present one has no place for all of it. Each `work`
# is part of a state, and is checked when it is used. None of this is to leave the device.
_SHELF = shapes.record(sheet=shapes.optional(NAME), options=_OPTIONS, work=shapes.text(10**8))
SHELVED = Field[list[dict[str, Any]]](
    "shelved", [], shapes.list_of(_SHELF, 500), label="The work kept for other readings"
)

PARTS: list[Part] = [DATA, SHELVED]


def file_data(name: str, pasted: bool) -> dict[str, Any]:
    """The value of `DATA` for a file that has just been opened."""
    return {"file": name, "pasted": pasted, "options": {"edition": EDITION}}


def hold_file(content: bytes) -> None:
    """Take the bytes of the file that the next states refer to."""
    WORKSPACE.hold(content)


def uses_file(state: State) -> bool:
    """Whether the state is incomplete without the bytes that are held."""
    return "file" in DATA(state)


def is_read_from_file(state: State) -> bool:
    """Whether the data are the user's own file, which could be read another way."""
    return "pasted" in DATA(state)


def options_of(state: State) -> dict[str, Any]:
    """The reading options that the state sets."""
    return DATA(state).get("options") or {}


def load(state: State) -> Dataset:
    """The data. A `TableError` means that the file cannot be read with the state's options."""
    loaded = _load(state)
    if isinstance(loaded, TableError):
        raise TableError(str(loaded), loaded.kind)
    return loaded


def table_of(state: State) -> Table | None:
    """The unedited table, if the file can be read."""
    loaded = _load(state)
    return None if isinstance(loaded, TableError) else loaded.table


def read_with(state: State, options: dict[str, Any]) -> Table | TableError:
    """The state's file under any options. Work that names no edition was made with the first."""
    options = {**options, "edition": options.get("edition") or 1, "progress": report_progress}
    if options["edition"] > EDITION:
        raise shapes.NewerStateError(NEWER)
    try:
        if DATA(state)["pasted"]:
            return fitlens.parse_table(_content(state).decode(errors="replace"), **options)
        return fitlens.read_table(_content(state), **options)
    except TableError as error:
        return TableError(str(error), error.kind)  # Its traceback would keep the text alive.


def _content(state: State) -> bytes:
    if WORKSPACE.file is None:
        raise FitlensError(f"The data of “{DATA(state)['file']}” are missing. Open the file again.")
    return WORKSPACE.file


@cached
def _load(state: State) -> Dataset | TableError:
    data = DATA(state)
    if "example" in data:
        return datasets.load(data["example"])
    if "columns" in data:
        if len(data["columns"]) < 2:
            raise FitlensError("These data have fewer than two columns, and a fit needs two.")
        return Dataset(data["title"], "", Table(data["columns"], units=data["units"]))
    if "packed" in data:
        from . import packed

        return Dataset(data["file"], "", packed.unpack(_content(state)))
    table = read_with(state, options_of(state))
    return table if isinstance(table, TableError) else Dataset(data["file"], "", table)
