"""Points that the reader can drag."""

from collections.abc import Callable
from typing import Unpack

import numpy as np

from ... import marks
from ...fields import Command, Movable, Move, State
from ...marks import Array, Colour, Mark, PointStyle

Conversion = Callable[[State, int, float, float], tuple[float, float]]


class Converted(Movable):
    """Points that are dragged in one set of coordinates and stored in another."""

    def __init__(self, id: str, to_stored: Conversion, farthest: float = 1e9) -> None:
        super().__init__(id, farthest)
        self._to_stored, self._farthest = to_stored, farthest

    def update(self, state: State, action: Move) -> State:
        place = self._to_stored(state, action["index"], action["x"], action["y"])
        x, y = np.clip(place, -self._farthest, self._farthest).tolist()
        return super().update(state, {**action, "x": x, "y": y})


def movable(
    points: Movable,
    x: Array,
    y: Array,
    colour: Colour = "data",
    size: float = 1,
    symbol: int = 0,
    **style: Unpack[PointStyle],
) -> Mark:
    """Points that can be dragged any way, unless the style says which."""
    style.setdefault("drag", "xy")
    style["id"] = points.id
    return marks.points(x, y, colour, size, symbol, **style)


def handles(field: Movable | Command, x: Array, y: Array) -> Mark:
    """The two diamonds by which a line is placed."""
    names = ["Left handle", "Right handle"]
    return marks.points(x, y, "accent", 1.6, 3, id=field.id, drag="y", names=names)
