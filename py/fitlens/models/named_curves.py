"""The named curves, each with a form that is easy to fit wherever the data lie.

In that working form the coefficients A, B and C are near 1, because x is measured from its middle
X0 in widths W, and y in its largest size Y. One grid of guesses then suits all data.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from ..formulas.equation import round_origin
from ..formulas.expressions import Node, number, variable
from ..formulas.notation import parse_formula
from ..numerics import Array, extremes, largest
from ..sample import Sample

OUT_OF_RANGE = (
    "The coefficient a is beyond 1e±300 because x is far from zero, so it is undefined. "
    "The equation and the predictions measure x from nearer the data, and are right."
)


class NamedCurve(NamedTuple):
    shown: str  # O is the origin of x, which is moved where x is far from zero
    working: str
    coefficients: dict[str, str]  # each reported coefficient, in terms of the working ones
    guesses: Callable[[Array], list[list[float]]]  # values of B (and C), given x in working units


def _rates(u: Array) -> list[list[float]]:
    sizes = [0.05 * 1.6**step for step in range(20)]
    return [[*sizes, *(-size for size in sizes)]]


def _steps(u: Array) -> list[list[float]]:
    sizes = [2.5**step for step in range(7)]
    inside = np.sort(u)[np.arange(1, 8) * len(u) // 8].tolist()
    return [[*sizes, *(-size for size in sizes)], [-1, -0.5, -0.25, 0, 0.25, 0.5, 1, *inside]]


def _halfways(u: Array) -> list[list[float]]:
    return [[10 ** (step / 3) for step in range(-21, 10)]]


CURVES = {
    "exponential": NamedCurve(
        "a*exp(b*(x-O))",
        "Y*(A*exp(B*((x-X0)/W)))",
        {"a": "A*exp(B*((O-X0)/W)+ln(Y))", "b": "B/W"},
        _rates,
    ),
    "power": NamedCurve(
        "a*(x/O)^b",
        "Y*(A*(x/X0)^(B/W))",
        {"a": "A*exp(B/W*(ln(O)-ln(X0))+ln(Y))", "b": "B/W"},
        _rates,
    ),
    "logistic": NamedCurve(
        "L/(1+exp(-k*(x-x0)))",
        "Y*(A/(1+exp(B*(C-(x-X0)/W))))",
        {"L": "Y*A", "k": "B/W", "x0": "X0+W*C"},
        _steps,
    ),
    "saturating": NamedCurve(
        "Vmax*x/(Km+x)", "Y*(A*(x/W)/(B+x/W))", {"Vmax": "Y*A", "Km": "W*B"}, _halfways
    ),
    "approach": NamedCurve(
        "a*exp(-k*(x-O))+c",
        "Y*(A*exp(-B*((x-X0)/W))+C)",
        {"a": "A*exp(-B*((O-X0)/W)+ln(Y))", "k": "B/W", "c": "Y*C"},
        _rates,
    ),
}


class Frame:
    """A named curve, placed on some data."""

    def __init__(self, name: str, sample: Sample) -> None:
        self.curve = CURVES[name]
        self.names = tuple(self.curve.coefficients)
        x = sample.only_x(f"The {name} curve")
        low, high = extremes(x)
        self.zero = 1.0 if name == "power" else 0.0  # the origin in the textbook form
        self.origin, self.edge = round_origin(x), low
        middle, width = low / 2 + high / 2, high - low
        if name == "power":
            low = self.edge = float(x[x > 0].min())
            middle, width = math.sqrt(low) * math.sqrt(high), math.log(high) - math.log(low)
            self.origin = self.origin or 1.0
        elif name == "saturating":
            width = high if high > -low else low
        elif name == "approach":
            middle = low  # It has all but arrived by the middle, however fast it is.
        self.constants = {"X0": middle, "W": width or 1.0, "Y": largest(sample.y) or 1.0}
        self._x = variable(next(iter(sample.x)))
        self._u = (x - middle) / self.constants["W"]

    def _parse(self, text: str, declared: tuple[str, ...], origin: float) -> Node:
        known = {name: number(value) for name, value in (self.constants | {"O": origin}).items()}
        return parse_formula(text, known | {"x": self._x}, declared).expression

    def working(self) -> Node:
        return self._parse(self.curve.working, ("A", "B", "C"), self.zero)

    def reported(self, origin: float) -> list[Node]:
        formulas = self.curve.coefficients.values()
        return [self._parse(text, ("A", "B", "C"), origin) for text in formulas]

    def shown(self, origin: float) -> Node:
        text = self.curve.shown
        if origin == self.zero:
            text = text.replace("(x-O)", "x").replace("(x/O)", "x")
        return self._parse(text, self.names, origin)

    def guesses(self) -> Array:
        grid = np.array(list(product(*self.curve.guesses(self._u))))
        guesses = np.zeros((len(grid), len(self.names)))
        guesses[:, 1 : 1 + grid.shape[1]] = grid
        return guesses
