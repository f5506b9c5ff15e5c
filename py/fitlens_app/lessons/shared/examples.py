"""Real data for the lessons. Those in `lessons/data/` are not loaded when the page starts."""

import json
import os
from functools import cache

import numpy as np

from fitlens import Table

from ... import datasets
from .own_data import Pair, Variable

FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")
PENGUINS = "Palmer penguins, by Gorman and Palmer Station LTER (CC0)"
FEW = slice(3, None, 12)  # Every twelfth row, from a start whose prediction band is typical.


@cache
def example(name: str, case: str) -> Pair:
    """The two columns of a file in `lessons/data/`. One row is called a `case`."""
    with open(os.path.join(FOLDER, f"{name}.json"), encoding="utf-8") as file:
        saved = json.load(file)
    x, y = (
        Variable(column, saved["units"].get(column, ""), np.array(values, dtype=float))
        for column, values in saved["columns"].items()
    )
    return Pair(x, y, f"{saved['title']}. {saved['credit'].removesuffix('.')}", case)


@cache
def penguins(condition: str = "`Body mass` > 0") -> Table:
    """The penguins that meet a condition: by default, all that were measured."""
    return datasets.load("penguins").table.where(condition)


def mass_against(birds: Table, x: str = "Flipper length", source: str = PENGUINS) -> Pair:
    """These penguins' body mass against another of their measurements."""
    across, up = (Variable(name, birds.unit(name), birds[name]) for name in (x, "Body mass"))
    return Pair(across, up, source, "penguin")


def rows_of(pair: Pair, rows: slice | np.typing.NDArray[np.bool_], source: str = "") -> Pair:
    """Some of a pair's rows."""
    x, y = (variable._replace(values=variable.values[rows]) for variable in (pair.x, pair.y))
    return pair._replace(x=x, y=y, source=source or pair.source)


def few_penguins() -> Pair:
    """Few enough to tell apart and to drag."""
    return rows_of(mass_against(penguins()), FEW, f"One in 12 of the {PENGUINS}")


def adelie_females() -> Pair:
    """A weak relationship, which is only just significant."""
    birds = penguins("Species == 'Adélie' and Sex == 'female'")
    return mass_against(birds, source=f"Adélie females of the {PENGUINS}")
