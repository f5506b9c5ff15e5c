"""A table as compact bytes that need no reading rules: what a link or a saved page carries."""

import json
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlens.tables import Table, TableError
from fitlens.tables.limits import check_shape
from fitlens.tables.options import checked_column

from ... import shapes

_NAME = shapes.text(10_000)
_COLUMN = shapes.record(
    name=_NAME,
    kind=shapes.one_of(["number", "date", "time", "text"]),
    unit=_NAME,
    reading=lambda options: isinstance(options, dict),
    values=lambda values: isinstance(values, list),
)


def pack(table: Table) -> bytes:
    """The table's names, kinds, units and exact values, as JSON, and how each column is written."""
    readings = table.reading.get("columns", {})
    columns = [
        {
            "name": name,
            "kind": table.kind(name),
            "unit": table.unit(name),
            "reading": readings.get(name, {}),
            "values": _plain(table[name]),
        }
        for name in table.names
    ]
    return json.dumps(columns, ensure_ascii=False, separators=(",", ":")).encode()


def _plain(values: NDArray[Any]) -> list[Any]:
    """Missing numbers are null, and whole ones have no ".0"."""
    if values.dtype != float:
        return list(values)
    return [
        None if math.isnan(value) else int(value) if abs(value) < 1e15 and not value % 1 else value
        for value in values.tolist()
    ]


def unpack(content: bytes) -> Table:
    """The table that `pack` was given. The bytes may be a stranger's."""
    try:
        columns = json.loads(content)
        if not shapes.list_of(_COLUMN, 2000, 1)(columns):
            raise TypeError
        check_shape(len(columns[0]["values"]), len(columns))
        for column in columns:
            checked_column(column["reading"])
        return Table(
            {column["name"]: _values(column) for column in columns},
            kinds={column["name"]: column["kind"] for column in columns},
            units={column["name"]: column["unit"] for column in columns},
            reading={"columns": {column["name"]: column["reading"] for column in columns}},
        )
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise TableError("The data in this link or saved page are damaged.") from None


def _values(column: dict[str, Any]) -> NDArray[Any]:
    if column["kind"] == "text":
        return np.array(column["values"], dtype=object)
    values = np.array(column["values"], dtype=float)
    return np.where(np.isinf(values), np.nan, values)
