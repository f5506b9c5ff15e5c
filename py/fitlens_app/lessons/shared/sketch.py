"""A square to draw points on, with ready shapes for those who would rather not draw."""

from functools import cache
from typing import TypedDict

import numpy as np

from ... import marks, shapes
from ...fields import Choice, Command, Field, State
from ...marks import Array, Figure
from ...results import NOTHING
from ...view import Control

SIZE = 10
SPACING = 0.35
MOST_POINTS = 400
OWN = "own"


def evenly_along(x: Array, y: Array) -> Array:
    """Rows of (x, y) at equal steps along a stroke, however fast it was drawn."""
    distance = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    stops = np.linspace(0, distance[-1], min(int(distance[-1] / SPACING) + 1, MOST_POINTS))
    return np.column_stack([np.interp(stops, distance, x), np.interp(stops, distance, y)]).round(3)


@cache
def ready_shape(name: str) -> Array:
    """Rows of (x, y) along a heart, a star or a spiral."""
    turn = np.linspace(0, 2 * np.pi, 121)
    corners = np.arange(11)
    heart_top = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    # Each outline is a path in the complex plane, about the middle of the square.
    outline = {
        "heart": 4 * np.sin(turn) ** 3 + 1j * (heart_top / 4 + 0.6),
        "star": 1j * np.where(corners % 2, 1.8, 4.4) * np.exp(2j * np.pi * corners / 10),
        "spiral": (0.3 + 0.65 * turn) * np.exp(2.5j * turn),
    }[name]
    return evenly_along(outline.real + SIZE / 2, outline.imag + SIZE / 2)


class Stroke(TypedDict):
    """The action that draws a line through these places."""

    value: list[tuple[float, float]]


class Sketch:
    """The fields, figure and controls of one drawing."""

    def __init__(self, id: str) -> None:
        place = shapes.list_of(shapes.number(0, SIZE), 2, 2)
        self._drawn = Field[list[list[float]]](
            f"{id}.drawn", [], shapes.list_of(place, MOST_POINTS)
        )
        options = {"star": "Star", "heart": "Heart", "spiral": "Spiral", OWN: "My own"}
        self._shape = Choice(f"{id}.shape", "Shape", options)
        self._pen = Command(id, self._add_stroke)
        self._clear = Command(f"{id}.clear", lambda state, _: self._own(state, []), "Clear")
        self.fields, self.commands = (self._drawn, self._shape), (self._pen, self._clear)

    def _own(self, state: State, points: list[list[float]]) -> State:
        return self._shape.set(self._drawn.set(state, points), OWN)

    def _add_stroke(self, state: State, action: Stroke) -> State:
        """A stroke adds to the reader's drawing, or replaces a ready shape."""
        before = self._drawn(state) if self._shape(state) == OWN else []
        stroke = evenly_along(*np.clip(np.array(action["value"], dtype=float), 0, SIZE).T)
        points = before + stroke.tolist()
        return self._own(state, points[::2] if len(points) > MOST_POINTS else points)

    def points(self, state: State) -> tuple[Array, Array]:
        name = self._shape(state)
        rows = np.array(self._drawn(state), dtype=float) if name == OWN else ready_shape(name)
        x, y = rows.reshape(-1, 2).T
        return x, y

    def figure(self, x: Array, y: Array) -> Figure:
        side = marks.axis("", 0, SIZE, ticks=False, pad=0)
        paper = marks.rectangles(0, 0, SIZE, SIZE, "guide", opacity=0.07, reveals=NOTHING)
        return marks.figure(
            "A space to draw in. The ready shapes below do as well.",
            side,
            side,
            [paper, marks.points(x, y, "accent", 0.9)],
            title="Draw here, or tap point by point",
            draw=self._pen.id,
        )

    def controls(self, state: State) -> list[Control]:
        return [self._shape.control(state), self._clear.control()]
