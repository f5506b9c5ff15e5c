"""Where to start a nonlinear fit, which routes to try, and which end to believe."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ..errors import ConvergenceError
from ..formatting import format_list
from ..formulas.equation import round_origin
from ..formulas.expressions import Node, coefficient
from ..numerics import Array, deviations, largest, length
from .levenberg_marquardt import Outcome, Problem, Projected, descend, settle

_SEARCH_ROWS = 1000  # Larger data are searched on a part, and only the last steps use every row.
_SCAN_CELLS = 200_000
_WELL_COVERED = 2  # The guesses cover so many nonlinear coefficients well, but more only thinly.
_SECOND_THOUGHTS = 3  # Each may find one more peak or wave that the fit had missed.


def search_formula(problem: Problem, names: Sequence[str], start: Array) -> Outcome:
    """The minimum that `start` leads to or, if that is a poor fit, a better one that guesses find.

    `start` holds NaN for each coefficient that has no starting value.
    """
    small, ends = _thinned(problem), list[Outcome]()
    if np.isfinite(start[problem.nonlinear]).all():
        filled = np.where(np.isnan(start), small.complete(start[None])[0][0], start)
        ends += _ends_from(small, filled)
    spread = length(deviations(small.sample.y, small.sample.weights) * small.scales)
    poor = not ends or not _best(ends).converged or _best(ends).miss > spread / math.sqrt(2)
    if poor:
        ends += _ends_around(small, start)
        if ends and not _best(ends).converged:
            ends += _ends_from(small, _best(ends).point)
    for _ in range(0 if poor and len(problem.nonlinear) <= _WELL_COVERED else _SECOND_THOUGHTS):
        if not ends or not _leaves_a_pattern(small, best := _best(ends)):
            break
        # A minimum is given up only for one with under half its SSE.
        bar = best.miss / math.sqrt(2)
        better = [e for e in _ends_around(small, best.point) if e.converged and e.miss < bar]
        if not better:
            break
        ends += better
    outcome = _conclude(problem, small, ends, names, _advice_on_origin(problem))
    twin = _nearest_twin(small, outcome.point, start)
    return outcome if twin is outcome.point else settle(problem, twin)


def search_grid(problem: Problem, names: Sequence[str], guesses: Array) -> Outcome:
    """The minimum of a named curve, whose grid of guesses is close enough to need few descents."""
    small, repeats = _thinned(problem), len(problem.nonlinear)
    ends = _ends_from_guesses(small, guesses, repeats, 2)
    if ends and not _best(ends).converged:  # The best guesses at a steep curve are sheer steps.
        ends = _ends_from_guesses(small, guesses, repeats, 10)
    return _conclude(problem, small, ends, names)


def _conclude(
    problem: Problem, small: Problem, ends: list[Outcome], names: Sequence[str], advice: str = ""
) -> Outcome:
    if not ends or math.isinf((best := _best(ends)).miss):
        trials = [problem.misses(np.full(problem.count, value)) for value in (0.7, -0.7, 1e-9)]
        hopeless = np.isfinite(trials).sum(axis=0) == 0
        where = problem.sample.name_rows(hopeless) if hopeless.any() else "some row"
        raise ConvergenceError(
            f"The fit did not converge: the curve is undefined or infinite in {where} for every "
            "start tried. Look there for a log of zero, a log or root of a negative number, or a "
            f"division by zero.{advice}"
        )
    if small is not problem:
        best = settle(problem, best.point)
        best = best if best.converged else _end(problem, best.point, 50)
    if not best.converged:
        raise ConvergenceError(f"The fit did not converge: {_diagnosis(best, names)}{advice}")
    return best


def _advice_on_origin(problem: Problem) -> str:
    """Years or timestamps overflow a typed exp(k·x), whose coefficient then cannot be held."""
    for name, x in problem.sample.x.items():
        if origin := round_origin(x):
            moved = f"{name} {'-' if origin > 0 else '+'} {abs(origin):.15g}"
            return f" {name} is far from zero, so also try ({moved}) in its place."
    return ""


def _thinned(problem: Problem) -> Problem:
    sample, n = problem.sample, len(problem.sample.y)
    if n <= _SEARCH_ROWS:
        return problem
    unwanted = np.ones(n, dtype=bool)
    unwanted[(_evenly(_SEARCH_ROWS, 1)[:, 0] * n).astype(np.intp)] = False
    for column in (*sample.x.values(), sample.y):
        unwanted[[column.argmin(), column.argmax()]] = False
    return Problem(problem.expression, problem.count, sample.drop(unwanted, "of thinning"))


def _end(problem: Problem, start: Array, steps: int) -> Outcome:
    return settle(problem, descend(problem, start, steps))


def _projected_end(problem: Problem, start: Array, steps: int) -> Outcome:
    if not problem.linear:
        return _end(problem, start, steps)
    projected = Projected(problem)
    return settle(problem, projected.whole(descend(projected, start[problem.nonlinear], steps)))


def _ends_from(problem: Problem, start: Array) -> Iterator[Outcome]:
    """Two routes from one start, since each gets through where the other is trapped."""
    yield _end(problem, start, 100 if problem.linear else 1000)
    if problem.linear:
        yield _projected_end(problem, start, 300)


def _ends_around(problem: Problem, start: Array) -> list[Outcome]:
    if not problem.nonlinear:
        return []
    repeats = 2 if len(problem.nonlinear) <= _WELL_COVERED else 5
    return _ends_from_guesses(problem, _guesses(problem, start), repeats, 4 * repeats)


def _leaves_a_pattern(problem: Problem, end: Outcome) -> bool:
    """Whether neighbouring residuals are alike, as they are around a missed peak or wave."""
    misses = problem.misses(end.point) / end.miss
    in_order = (misses[np.argsort(x, kind="stable")] for x in problem.sample.x.values())
    return end.miss > 100 * end.noise and any(row[1:].dot(row[:-1]) > 0.3 for row in in_order)


def _ends_from_guesses(problem: Problem, guesses: Array, repeats: int, tries: int) -> list[Outcome]:
    """Score every guess, and descend from the best until the lowest end has come up repeatedly."""
    batches = np.array_split(guesses, 1 + len(guesses) * len(problem.scales) // _SCAN_CELLS)
    scored = [problem.complete(batch) for batch in batches]
    points = np.concatenate([points for points, _ in scored])
    scores = np.concatenate([np.einsum("ij,ij->i", misses, misses) for _, misses in scored])
    order = np.argsort(scores, kind="stable")[: np.isfinite(scores).sum()]
    order = order[np.diff(scores[order], prepend=-1) > 1e-9 * scores[order]]
    ends: list[Outcome] = []
    for index in order[:tries]:
        ends.append(_projected_end(problem, points[index], 60))
        best = _best(ends)
        if best.converged and sum(not best.beats(end) for end in ends) >= repeats:
            break
    return ends


def _best(ends: list[Outcome]) -> Outcome:
    """The lowest end. Of equally low ones, the first that converged."""
    lowest = min(ends, key=lambda end: end.miss)
    return next((end for end in ends if end.converged and not lowest.beats(end)), lowest)


def _diagnosis(outcome: Outcome, names: Sequence[str]) -> str:
    for index, others in outcome.factors.dependencies.items():
        if others:
            tangled = format_list(names[k] for k in [*others, index])
            return (
                f"the data cannot tell {tangled} apart. One may be redundant, or the data may not "
                "have this curve's shape. Try a simpler curve."
            )
        return f"{names[index]} has no effect on the curve here. Try other starts or another curve."
    return (
        "the coefficients keep drifting, so the data may not have this curve's shape. "
        "Try other starting values or a simpler curve."
    )


def _evenly(count: int, dimensions: int) -> Array:
    """Points spread evenly over the unit cube with no pattern to resonate with (Roberts's R)."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    return (0.5 + np.outer(np.arange(count), ratio ** -np.arange(1.0, dimensions + 1))) % 1


def _guesses(problem: Problem, start: Array) -> Array:
    """Starts for a typed formula. Nothing says what a coefficient means, so each is tried as a
    pure number, a position, a width, a rate, a height, and near its start if it has one."""
    count = 1500
    draws = _evenly(count, 3 * problem.count).T.reshape(problem.count, 3, count)
    guesses = np.empty((count, problem.count))
    for index, (role, size, sign) in enumerate(draws):
        signed = np.where(sign < 0.3, -1, 1) * 10 ** (2.6 * size - 1.3)
        roles = [signed, signed * largest(problem.sample.y)]
        for x in problem.sample.x.values():
            span = np.ptp(x) or 1.0
            roles += [x.min() + size * span, signed * span / 5, signed * 5 / span]
            roles.append(np.sign(signed) * (1 + 60 * size) / span)
        if math.isfinite(start[index]):
            roles += [start[index] * signed, start[index] * 2 ** (2 * size - 1)]
            roles += [np.full(count, start[index])] * 2
        guesses[:, index] = np.array(roles)[(role * len(roles)).astype(np.intp), np.arange(count)]
    return np.vstack([np.nan_to_num(start, nan=1.0), guesses])


def _nearest_twin(problem: Problem, point: Array, start: Array) -> Array:
    """Of the coefficients that draw this same curve, those most like the start.

    A width that is squared may have either sign, and two like terms may trade places.
    """
    start = np.nan_to_num(start, nan=1.0)
    misses, inner = problem.misses(point), problem.nonlinear

    def unlikeness(twin: Array) -> tuple[int, int]:
        rises = [
            np.sign(np.subtract.outer(values[inner], values[inner])) for values in (twin, start)
        ]
        return int((twin * start < 0)[inner].sum()), int((rises[0] * rises[1] < 0).sum())

    for _ in range(problem.count):
        likelier = (twin for twin in _twins(problem, point) if unlikeness(twin) < unlikeness(point))
        twin = next((t for t in likelier if length(problem.misses(t) - misses) < 1e-11), None)
        if twin is None:
            break
        point = twin
    return point


def _twins(problem: Problem, point: Array) -> Iterator[Array]:
    for index in problem.nonlinear:
        for partner in range(problem.count):
            twin = point.copy()
            twin[[index, partner]] *= -1
            yield twin
    outlines = {part: _outline(part) for part in _summands(problem.expression)}
    for first, second in combinations(outlines, 2):
        if outlines[first] == outlines[second]:
            twin = point.copy()
            for one, other in zip(first.walk(), second.walk(), strict=True):
                if one.kind == "coefficient":
                    twin[one.value], twin[other.value] = point[other.value], point[one.value]
            yield twin


def _summands(node: Node) -> list[Node]:
    if node.kind not in ("+", "-"):
        return [node]
    return [part for operand in node.operands for part in _summands(operand)]


def _outline(node: Node) -> Node:
    return node.rewrite(lambda part: coefficient(0) if part.kind == "coefficient" else part)
