"""Different coefficients can draw the same curve. Choose the ones that a person would write."""

import math
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

import numpy as np

from ..formulas.derivatives import jacobian
from ..formulas.equation import round_origin
from ..formulas.expressions import Node, coefficient, summands, variable
from ..numerics import Array, is_constant, length
from .levenberg_marquardt import Outcome, Problem, settle


def nearest_twin(problem: Problem, outcome: Outcome, start: Array) -> Outcome:
    """Of the coefficients that fit just as well, those most like the start, or else positive.

    A width that is squared may have either sign, two like terms may trade places, and a phase may
    gain whole turns.
    """
    point, signs = outcome.point, np.nan_to_num(start, nan=1.0)
    phases = list(_half_turns(problem, point))
    inner = [index for index in problem.nonlinear if index not in phases]
    homes = np.array([_home(problem, index, start[index]) for index in phases])

    def unlikeness(twin: Array) -> tuple[float, ...]:
        rises = [np.sign(np.subtract.outer(each[inner], each[inner])) for each in (twin, signs)]
        flipped = np.sign(twin) * signs < 0
        swapped, away = (rises[0] * rises[1] < 0).sum(), np.abs(twin[phases] - homes).sum()
        return flipped[inner].sum(), swapped, flipped[problem.linear].sum(), away

    for _ in range(2 * problem.count):
        if not (twins := list(_twins(problem, point, dict(zip(phases, homes, strict=True))))):
            break
        rounding = 1e-9 * outcome.root_sse + 100 * outcome.noise
        equals = [
            twin
            for twin, residuals in (problem.complete(twin[None]) for twin in twins)
            if abs(length(residuals[0]) - outcome.root_sse) <= rounding
        ]
        best = min([point, *(twin[0] for twin in equals)], key=unlikeness)
        if best is point:
            break
        point = best
    twin = outcome if point is outcome.point else settle(problem, point)
    return twin if twin.converged else outcome


def _half_turns(problem: Problem, point: Array) -> dict[int, float]:
    """Each coefficient that only slides a wave along, and how much of it makes half a cycle."""
    halves = {}
    for angle in problem.angles:
        shape = problem.scales.shape
        slopes = jacobian(angle, problem.sample.x, point, range(problem.count), shape)[1]
        for index, slope in enumerate(slopes):
            if slope.any() and is_constant(slope):
                halves[index] = math.pi / abs(slope[0])
    return halves


def _home(problem: Problem, phase: int, start: float) -> float:
    """A phase belongs near its start or 0, but the c of x − c near the data if they are years."""
    if math.isfinite(start):
        return start
    for name, x in problem.sample.x.items():
        if problem.expression.holds(Node("-", (variable(name), coefficient(phase)))):
            return round_origin(x)
    return 0.0


def _twins(problem: Problem, point: Array, homes: dict[int, float]) -> Iterator[Array]:
    """Candidates, whose linear coefficients are still to be fitted."""
    for pair in combinations_with_replacement(problem.nonlinear, 2):
        twin = point.copy()
        twin[list(pair)] *= -1
        yield twin
    for index, half in _half_turns(problem, point).items():
        home = homes.get(index, 0.0)
        for turned in (point[index], point[index] + half):
            twin = point.copy()
            twin[index] = home + math.remainder(turned - home, 2 * half)
            yield twin
    outlines = {part: _outline(part) for part in summands(problem.expression)}
    for first, second in combinations(outlines, 2):
        if outlines[first] == outlines[second]:
            twin = point.copy()
            for one, other in zip(first.walk(), second.walk(), strict=True):
                if one.kind == "coefficient":
                    twin[one.value], twin[other.value] = point[other.value], point[one.value]
            yield twin


def _outline(node: Node) -> Node:
    return node.rewrite(lambda part: coefficient(0) if part.kind == "coefficient" else part)
