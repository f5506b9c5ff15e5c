"""Random starting values that suit a formula and its data, whatever their units.

Each coefficient is sized by its place in the formula: in exp(−k·x), k·x is about 1; in K + x, K is
like one of the x; in sin(b·x), b makes a number of cycles that the spacing of x can show.
"""

import math
import random

import numpy as np

from ..formulas.expressions import Node, evaluate
from ..numerics import Array, deviations, largest, lazy
from .levenberg_marquardt import Problem

_LOG_BASES = {"ln": math.e, "log10": 10.0, "log2": 2.0}
_PROBES = 24
_DECADES = 1.4  # how far a guess may be from its natural size
_BLIND_CYCLES = 100  # Faster waves are tried only where the periodogram shows them.


def guess(problem: Problem, kept: Array) -> Array:
    """The rows of `kept` (guesses × coefficients), with a random value in place of each NaN."""
    guesser = _Guesser(problem, kept)
    guesser.place(problem.expression, largest(problem.sample.y) or 1.0, _DECADES)
    return guesser.values[:, :, 0].T


def most_cycles(problem: Problem) -> float:
    """The most cycles that the rows can show: past two rows a cycle, a wave has a slower alias."""
    cycles = 1.0
    for x in problem.sample.x.values():
        gaps = np.diff(np.sort(x))
        if len(gaps := np.sort(gaps[gaps > 1e-9 * gaps.sum()])):
            cycles = max(cycles, min(gaps.sum() / gaps[len(gaps) // 4] / 2, len(gaps)))
    return cycles


def _has(node: Node, kind: str) -> bool:
    return any(part.kind == kind for part in node.walk())


def _lateness(part: tuple[Node, int]) -> int:
    """Parts are sized from what is known: x itself, then numbers, then the rest."""
    return 2 * _has(part[0], "coefficient") + (not _has(part[0], "variable"))


def _flattened(node: Node, kinds: tuple[str, str], sign: int = 1) -> list[tuple[Node, int]]:
    """The terms of a sum or the factors of a product, with −1 for those taken away or below."""
    if node.kind not in kinds:
        return [(node, sign)]
    left, right = node.operands
    second = sign if node.kind == kinds[0] else -sign
    return _flattened(left, kinds, sign) + _flattened(right, kinds, second)


class _Guesser:
    """Makes all the guesses at once. Sizes and values have a row for each guess."""

    def __init__(self, problem: Problem, kept: Array) -> None:
        self.values, self.count = kept.T[:, :, None].copy(), len(kept)
        self.problem, self.random = problem, random.Random(0)
        rows = np.linspace(0, len(problem.scales) - 1, _PROBES).astype(np.intp)
        self.x = {name: np.sort(x)[rows] for name, x in problem.sample.x.items()}

    def uniform(self, low: float = 0.0, high: float = 1.0) -> Array:
        """A random number for each guess, the same on every run."""
        bits = np.frombuffer(self.random.randbytes(4 * self.count), dtype="<u4")
        return np.asarray(low + (high - low) / 2**32 * bits[:, None])

    @lazy
    def periodogram(self) -> Array:
        """The strength in y of waves of ⅓, ⅔, 1, … cycles across the first predictor."""
        x, strengths = next(iter(self.problem.sample.x.values())), []
        step = np.exp(2j * math.pi / 3 * (x - x.min()) / np.ptp(x))
        turned = deviations(self.problem.sample.y) * self.problem.scales + 0j
        for _ in range(int(3 * most_cycles(self.problem))):
            turned *= step
            strengths.append(abs(turned.sum()))
        return np.array(strengths)

    def cycles(self) -> Array:
        """For a wave: any number of cycles or, one time in four, a number that y suggests."""
        blind = min(len(self.periodogram) / 3, _BLIND_CYCLES) * self.uniform() ** 1.5
        odds = np.cumsum(self.periodogram**4)
        suggested = (np.searchsorted(odds, self.uniform() * odds[-1]) + self.uniform(0.5, 1.5)) / 3
        return np.where(self.uniform() < 0.25, suggested, blind)

    def value(self, node: Node) -> Array:
        """A part's values at a few x, the probes: guesses × probes."""
        return np.broadcast_to(evaluate(node, self.x, self.values), (self.count, _PROBES))

    def typical(self, values: Array) -> Array:
        """A value from among a part's values at the probes, or between two of them."""
        columns = self.uniform(0, _PROBES - 1).astype(np.intp)
        low, high = (np.take_along_axis(values, columns + step, 1) for step in (0, 1))
        return low + self.uniform() * (high - low)

    def size(self, values: Array, decades: float) -> Array:
        """How large a part is: its range over the data or, if there is leeway, maybe one value."""
        extent, one = np.ptp(values, axis=1, keepdims=True), np.abs(self.typical(values))
        is_known = (extent > 0) & (extent < np.inf)
        return np.where(is_known & (self.uniform() < (0.5 if decades else 1)), extent, one)

    def place(self, node: Node, size: Array | float, decades: float) -> None:
        """Choose the open coefficients so that the node is of this size, within so many decades."""
        match node.kind, node.operands:
            case "coefficient", _:
                sign = np.where(self.uniform() < 0.3, -1, 1)
                self.choose(node, sign * size * 10 ** self.uniform(-decades, decades))
            case _ if not _has(node, "coefficient"):
                pass
            case "+" | "-", _:
                self.place_terms(node, size, decades)
            case "*" | "/", _:
                *others, (last, power) = sorted(_flattened(node, ("*", "/")), key=_lateness)
                rest: Array | float = 1.0
                for factor, exponent in others:
                    self.place(factor, 1.0, decades)
                    rest = rest * self.value(factor) ** exponent
                self.place(last, (size / self.size(np.asarray(rest), decades)) ** power, decades)
            case "^", (base, exponent) if _has(exponent, "variable"):
                self.place(exponent, 2.0, decades)
                rate = 10 ** self.uniform(-1, 1.5) / self.size(self.value(exponent), 0)
                self.place(base, np.exp(rate * np.sign(self.uniform(-1, 1))), 0)
            case "^", (base, exponent):
                self.place(exponent, 1.5, 0.7)
                self.place(base, size ** (1 / self.value(exponent)[:, :1]), decades)
            case "negate" | "abs", (operand,):
                self.place(operand, size, decades)
            case "sqrt", (operand,):
                self.place(operand, size * size, 2 * decades)
            case "sin" | "cos", (angle,):
                self.place(angle, 2 * math.pi * self.cycles(), 0)
            case _, (operand,):
                self.place(operand, 5.0, _DECADES)

    def place_terms(self, node: Node, size: Array | float, decades: float) -> None:
        """Each term is about as large as the first, and a lone coefficient may cancel that."""
        (first, sign), *others = sorted(_flattened(node, ("+", "-")), key=_lateness)
        self.place(first, size, decades)
        values = self.value(first)
        for term, own_sign in others:
            base = _LOG_BASES.get(term.kind)  # as in ln(x) − ln(c)
            lone = term.operands[0] if base else term
            if lone.kind == "coefficient" and _has(first, "variable"):
                extent = self.size(values, 0)
                nudge = extent * 10 ** self.uniform(-3, 0.7) * np.sign(self.uniform(-1, 1))
                position = -sign * own_sign * (self.typical(values) + nudge)
                position = base**position if base else position
                self.choose(lone, np.where(self.uniform() < 0.7, position, np.nan))
            self.place(term, self.size(values, decades), decades)

    def choose(self, coefficient: Node, values: Array) -> None:
        """Set the coefficient in those guesses where it is still open."""
        own = self.values[coefficient.value]
        self.values[coefficient.value] = np.where(np.isnan(own), values, own)
