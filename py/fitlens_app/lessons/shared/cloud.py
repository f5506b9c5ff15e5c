"""A pair of columns as draggable points, with axes and decimals that suit their size."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Unpack

from numpy.typing import ArrayLike

import fitlens
from fitlens.formatting import format_number, shortened

from ... import marks
from ...fields import Movable, State
from ...marks import Array, Axis, Colour, Figure, Mark
from ...results import EQUATION
from ...view import Sentence, Stat, fixed, is_defined, stat
from .drawing import squares, still_axis
from .fitting import remembered_fit
from .lesson import source_note
from .own_data import LARGEST, Pair, Variable

# How far a point can be dragged among data of any size that a lesson takes.
FARTHEST = 1e6 * LARGEST
MOST_DECIMALS = 6
# In a sentence, a column's name is cut to so many letters.
SPOKEN_LENGTH = 40


class Precision(NamedTuple):
    """Writes quantities of about 10 to the `power`. Decimals are given as for those near 1."""

    power: int

    def text(self, value: float | None, decimals: int = 2) -> str:
        """The value, with as many digits whatever its unit."""
        decimals -= self.power
        if decimals > MOST_DECIMALS and value is not None and is_defined(value):
            return format_number(round(float(value), decimals), trim=True)
        return fixed(value, max(decimals, 0))

    def measure(
        self,
        name: str,
        label: str,
        value: float | None,
        decimals: int = 2,
        colour: Colour | None = None,
    ) -> Stat:
        """A statistic of this size."""
        return stat(name, label, value, self.text(value, decimals), colour)


def _power(variable: Variable) -> int:
    return math.floor(math.log10(variable.sd or 1))


def axis_for(variable: Variable, values: Array, room: float = 0.15) -> Axis:
    """A still axis: the example's own, or one with this share of the range to spare at each end."""
    if variable.ends:
        return still_axis(variable.label, *variable.ends, values)
    roomy = marks.axis("", variable.values, pad=room)
    return still_axis(variable.label, roomy["min"], roomy["max"], values)


class Cloud:
    """A pair's points, where the reader has left them.

    They start at the heights `y`, if a step gives others than the pair's. `in_x`, `in_y`,
    `in_slope` and `in_squares` write numbers in the units of x, y, y/x and y².
    """

    def __init__(self, state: State, points: Movable, pair: Pair, y: Array | None = None) -> None:
        self.pair, self.id, self.moved = pair, points.id, bool(points(state))
        self.x, self.y = points.apply(state, pair.x.values, pair.y.values if y is None else y)
        self.across, self.up = axis_for(pair.x, self.x), axis_for(pair.y, self.y)
        across, up = _power(pair.x), _power(pair.y)
        self.in_x, self.in_y = Precision(across), Precision(up)
        self.in_slope, self.in_squares = Precision(up - across), Precision(2 * up)

    @cached_property
    def fit(self) -> fitlens.LinearFit:
        """The least-squares line."""
        return self.polynomial(1)

    def polynomial(self, degree: int) -> fitlens.LinearFit:
        """The least-squares polynomial."""
        return remembered_fit(self.x, self.y, degree, (self.pair.x.name, self.pair.y.name))

    @property
    def names(self) -> dict[str, str]:
        """Givens for the words: {{x}}, {{y}}, and {{case}}, which is what one row is called."""
        x, y = (shortened(variable.name, SPOKEN_LENGTH) for variable in self.pair[:2])
        return {"x": x, "y": y, "case": self.pair.case}

    def squares(self, fitted: ArrayLike, **style: Unpack[marks.Style]) -> Mark:
        """The squares of the residuals from some predictions."""
        return squares(self.x, self.y, fitted, "residual", **style)

    def coefficients(self, fit: fitlens.Fit) -> list[Stat]:
        """A line's intercept and slope."""
        intercept, slope = fit.coefficients
        return [
            self.in_y.measure("intercept", "Intercept", intercept) | {"reveals": EQUATION},
            self.in_slope.measure("slope", "Slope", slope, 3) | {"reveals": EQUATION},
        ]

    def points(self) -> Mark:
        """The points, which can be dragged."""
        style: marks.PointStyle = {"id": self.id, "drag": "xy"}
        if self.pair.case != "point":
            style["names"] = [f"{self.pair.case.capitalize()} {k + 1}" for k in range(len(self.x))]
        return marks.points(self.x, self.y, **style)

    def figure(
        self, what: str, under: Sequence[Mark], over: Sequence[Mark] = (), title: str = ""
    ) -> Figure:
        """The points between other marks. `what` tells a screen reader what those are."""
        x, y, _, case, _ = self.pair
        description = f"{y.name} against {x.name} for {len(self.x)} {case}s, with {what}."
        content = [*under, self.points(), *over]
        return marks.figure(description, self.across, self.up, content, title=title)

    def note(self) -> Sentence:
        """Where the data come from."""
        return source_note(self.pair.source, self.moved)

    def table(self, **more: Array) -> fitlens.Table:
        """The points and any further columns, for the workbench."""
        x, y = self.pair.x, self.pair.y
        columns = {x.name: self.x, y.name: self.y, **more}
        return fitlens.Table(columns, units={x.name: x.unit, y.name: y.unit})


class FixedCloud(Cloud):
    """For a step whose words are about these very points."""

    def __init__(self, pair: Pair) -> None:
        super().__init__({}, Movable("still"), pair)
        self.across, self.up = axis_for(pair.x, self.x, 0.05), axis_for(pair.y, self.y, 0.08)

    def points(self) -> Mark:
        """The points. In a crowd they are fainter, so that overlaps show."""
        return marks.points(self.x, self.y, opacity=0.65 if len(self.x) > 100 else 1)


def spoken(cloud: Cloud) -> dict[str, str]:
    """A cloud's names, to go inside a sentence. The reader's own, and acronyms, keep their case."""
    return {
        slot: name if cloud.pair.is_own or not name[1:].islower() else name.lower()
        for slot, name in cloud.names.items()
    }
