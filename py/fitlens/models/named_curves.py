"""A named curve's working form, placed on some data."""

from functools import cache
from itertools import product

import numpy as np

from ..formulas.equation import round_origin
from ..formulas.expressions import Node, number, variable
from ..formulas.notation import parse_formula
from ..notes import Note
from ..numerics import Array, extremes, largest
from ..sample import Sample
from .curve_table import CURVES

OUT_OF_RANGE = Note(
    "The coefficient a is beyond 1e±300 because x is far from zero, so it is undefined. "
    "The equation and the predictions measure x from nearer the data, and are right.",
    "undefined",
)


@cache
def _template(text: str, declared: tuple[str, ...]) -> Node:
    """A formula of the table, with x and the constants of a frame as variables."""
    known = {name: variable(name) for name in ("x", "X0", "W", "Y", "O")}
    return parse_formula(text, known, declared).expression


class Frame:
    """The origin and the units in which a named curve is fitted to a sample."""

    def __init__(self, name: str, sample: Sample) -> None:
        self.curve = CURVES[name]
        assert self.curve.working
        self.form, self.names = self.curve.working, self.curve.coefficients
        x = sample.only_x(f"The {name} curve")
        self.edge, high = extremes(x[x > 0] if self.curve.log_x else x)
        self.zero = self.form.zero
        self.origin = round_origin(x) or self.zero
        middle, width = self.form.place(self.edge, high)
        self.constants = {"X0": middle, "W": width or 1.0, "Y": largest(sample.y) or 1.0}
        self._x = variable(next(iter(sample.x)))
        self._u = (x - middle) / self.constants["W"]

    def _parse(self, text: str, declared: tuple[str, ...], origin: float) -> Node:
        known = {name: number(value) for name, value in (self.constants | {"O": origin}).items()}
        known["x"] = self._x
        return _template(text, declared).rewrite(
            lambda node: known[node.value] if node.kind == "variable" else node
        )

    def working(self) -> Node:
        """The curve in its working coefficients."""
        return self._parse(self.form.formula, ("A", "B", "C"), self.zero)

    def reported(self, origin: float) -> list[Node]:
        """Each reported coefficient in the working ones, with x measured from the origin."""
        return [self._parse(text, ("A", "B", "C"), origin) for text in self.form.coefficients]

    def shown(self, origin: float) -> Node:
        """The curve in its reported coefficients, with x measured from the origin."""
        moved = self.form.moved if origin != self.zero else None
        return self._parse(moved or self.curve.formula, self.names, origin)

    def guesses(self) -> Array:
        """Starts for the working coefficients: guesses × coefficients."""
        grid = np.array(list(product(*self.form.guesses(self._u))))
        guesses = np.zeros((len(grid), len(self.names)))
        guesses[:, 1 : 1 + grid.shape[1]] = grid
        return guesses
