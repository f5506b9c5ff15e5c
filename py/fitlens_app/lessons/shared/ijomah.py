"""Data for Ijomah's Table 1. His own are unpublished, so these are made to have their moments."""

from functools import cache
from typing import NamedTuple

import fitlens

from ... import marks
from ...fields import Movable, State
from ...marks import Array, Axis, Figure, Mark
from ...view import Sentence
from .drawing import still_axis
from .lesson import source_note
from .points import movable

N = 50
MEANS = {"y": 6.956767, "x": 3.451450, "x₁": 2.902583, "x₂": 2.902788}
# The table says nothing of x with x₁ or x₂, so x is linked to them only through y.
COVARIANCES = (
    (11.950763, -8.316250, 5.741337, 5.694724),
    (-8.316250, 9.953452, -3.995259, -3.962822),
    (5.741337, -3.995259, 3.137110, 2.788536),
    (5.694724, -3.962822, 2.788536, 3.019709),
)
RANGES = {"y": (-3, 17), "x": (-6, 13), "x₁": (-2, 8), "x₂": (-2, 8)}


@cache
def columns() -> dict[str, Array]:
    """The constructed rows, by the paper's names."""
    data = fitlens.data_with_moments(list(MEANS.values()), COVARIANCES, N, seed=4)
    return dict(zip(MEANS, data, strict=True))


def axis(name: str, *values: Array) -> Axis:
    return still_axis(name, *RANGES[name], *values)


def note(moved: object) -> Sentence:
    return source_note("Constructed to match a table published by M. A. Ijomah", moved)


class BothWays(NamedTuple):
    """Model 1: y regressed on x, and x on y."""

    points: Movable
    x: Array
    y: Array
    forward: fitlens.LinearFit
    backward: fitlens.LinearFit

    def lines(self, faint: bool = False) -> tuple[Mark, Mark]:
        """The line of y on x, which may be `faint`, and that of x on y."""
        across, up = marks.across(axis("x", self.x), 2), marks.across(axis("y", self.y), 2)
        return (
            marks.path(
                across,
                self.forward.predict(across),
                legend="y from x",
                opacity=0.25 if faint else 1,
            ),
            marks.path(self.backward.predict(up), up, "accent", dashed=True, legend="x from y"),
        )

    def figure(self, description: str, *under: Mark, title: str = "") -> Figure:
        content = [*under, movable(self.points, self.x, self.y)]
        return marks.figure(description, axis("x", self.x), axis("y", self.y), content, title=title)

    def table(self) -> fitlens.Table:
        return fitlens.Table({"x": self.x, "y": self.y})


def both_ways(state: State, points: Movable) -> BothWays:
    """Both regressions, on the points where the reader has left them."""
    x, y = points.apply(state, columns()["x"], columns()["y"])
    backward = fitlens.fit_linear({"y": y}, x, y_name="x")
    return BothWays(points, x, y, fitlens.fit_linear(x, y), backward)
