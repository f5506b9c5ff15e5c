"""The built-in data sets, which are the files in `data/`."""

import json
import os
from functools import cache
from typing import Any, NamedTuple

from fitlens.tables import Table

FOLDER = os.path.join(os.path.dirname(__file__), "data")
NAMES = sorted(name.removesuffix(".json") for name in os.listdir(FOLDER))


class Dataset(NamedTuple):
    title: str
    credit: str
    table: Table


@cache
def _saved(name: str) -> Any:
    with open(os.path.join(FOLDER, f"{name}.json"), encoding="utf-8") as file:
        return json.load(file)


@cache
def load(name: str) -> Dataset:
    saved = _saved(name)
    return Dataset(saved["title"], saved["credit"], Table(saved["columns"], units=saved["units"]))


def pair(name: str) -> tuple[str, str]:
    """The x and y on which a set opens: its "pair", if the first two columns would not do."""
    x, y = _saved(name).get("pair") or load(name).table.default_pair()
    return x, y


def label(table: Table, name: str) -> str:
    """A column's name with its unit, as an axis shows it."""
    return with_unit(name, table.unit(name))


def with_unit(name: str, unit: str) -> str:
    """A name followed by its unit, unless it has none or says so already."""
    return f"{name} ({unit})" if unit and f"({unit})" not in name else name
