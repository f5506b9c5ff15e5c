"""Where the data come from: a built-in set, the user's file, or columns held in the state."""

import json
from functools import lru_cache
from typing import Any

import fitlens
from fitlens.errors import FitlensError
from fitlens.tables import CHOICES, EDITION, TableError

from ... import datasets, shapes
from ...datasets import Dataset
from ...fields import Field, State
from ...progress import report_progress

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
        shapes.record(
            title=NAME,
            columns=shapes.mapping(NAME, shapes.list_of(CELL, 100_000), 100),
            units=shapes.mapping(NAME, NAME, 100),
        ),
    ),
)

# Work that has no place in the present reading, such as the edits to another sheet. Each entry is
# a part of a state, with the options under which it was made. It is never to be shared.
SHELVED = Field[list[dict[str, Any]]](
    "shelved", [], shapes.list_of(shapes.record(options=_OPTIONS), 200)
)

_file: bytes | None = None


def file_data(name: str, pasted: bool) -> dict[str, Any]:
    """The value of `DATA` for a file that has just been opened."""
    return {"file": name, "pasted": pasted, "options": {"edition": EDITION}}


def hold_file(content: bytes) -> None:
    global _file
    _file = content
    _load.cache_clear()


def uses_file(state: State) -> bool:
    return "file" in DATA(state)


def load(state: State) -> Dataset:
    """The data. A `TableError` means that the file cannot be read with the state's options."""
    loaded = _load(json.dumps(DATA(state)))
    if isinstance(loaded, str):
        raise TableError(loaded)
    return loaded


def held_file() -> bytes:
    return _file or b""


@lru_cache(maxsize=1)
def _load(description: str) -> Dataset | str:
    data = json.loads(description)
    if "example" in data:
        return datasets.load(data["example"])
    if "columns" in data:
        if len(data["columns"]) < 2:
            raise FitlensError("These data have fewer than two columns, and a fit needs two.")
        return Dataset(data["title"], "", fitlens.Table(data["columns"], units=data["units"]))
    if _file is None:
        raise FitlensError(f"The data of “{data['file']}” are missing. Open the file again.")
    options = {"progress": report_progress, "edition": 1, **(data.get("options") or {})}
    try:
        if data["pasted"]:
            table = fitlens.parse_table(_file.decode(errors="replace"), **options)
        else:
            table = fitlens.read_table(_file, **options)
    except TableError as error:
        return str(error)
    return Dataset(data["file"], "", table)
