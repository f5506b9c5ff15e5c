"""Where to start a nonlinear fit, which routes to try, and which end to believe."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..errors import ConvergenceError
from ..formatting import format_list
from ..formulas.equation import round_origin
from ..formulas.expressions import coefficient, evaluate
from ..numerics import GOLDEN, Array, deviations, extremes, length
from .guesses import guess, most_cycles
from .levenberg_marquardt import Outcome, Problem, Projected, descend, settle
from .twins import nearest_twin

_SEARCH_ROWS = 1000  # Larger data are searched on a part, and only the last steps use every row.
_GLANCE_ROWS = 200
_SCAN_CELLS = 200_000
_SECOND_THOUGHTS = 3  # Each may find one more peak or wave that the fit had missed.
_DRIFTING = (
    "the coefficients keep drifting, so the data may not have this curve's shape. "
    "Try other starting values or a simpler curve."
)


def search_formula(problem: Problem, names: Sequence[str], start: Array) -> Outcome:
    """The lowest minimum that guesses find or, if it fits well, the one that `start` leads to.

    `start` holds NaN for each coefficient that has no starting value.
    """
    small, ends = _thinned(problem), list[Outcome]()
    if np.isfinite(start[problem.nonlinear]).all():
        filled = np.where(np.isnan(start), small.complete(start[None])[0][0], start)
        ends += _ends_from(small, filled)
    is_chosen = bool(ends) and _is_sound(small, _best(small, ends), start)
    if not is_chosen:
        ends += _ends_around(small, start)
        if ends and not _best(small, ends).converged:
            ends += _ends_from(small, _best(small, ends).point)
    for _ in range(_SECOND_THOUGHTS if ends and (is_chosen or _is_rugged(problem)) else 0):
        best = _best(small, ends)
        if best.root_sse <= 100 * best.noise or (is_chosen and not _leaves_a_pattern(small, best)):
            break
        # The minimum that a start has chosen is given up only for one with under half its SSE.
        bar = best._replace(root_sse=best.root_sse / math.sqrt(2)) if is_chosen else best
        # Two peaks that nearly cancel are both wrong, so a runner-up may be the better to build on.
        others = [end for end in ends if end.converged and best.beats(end)]
        runner_up = sorted(others, key=lambda end: end.root_sse)[: len(problem.nonlinear) > 3]
        rounds = (_ends_around(small, base.point) for base in (best, *runner_up))
        wins = ([end for end in found if end.converged and end.beats(bar)] for found in rounds)
        if not (better := next(filter(None, wins), [])):
            break
        ends += better
    outcome = _conclude(problem, small, ends, names, _advice_on_origin(problem))
    return nearest_twin(problem, outcome, start)


def search_from(problem: Problem, names: Sequence[str], starts: Sequence[Array]) -> Outcome:
    """The lowest of the minima that these starts, all close to one, lead to."""
    ends = [end for start in starts for end in _ends_from(problem, start)]
    return _conclude(problem, problem, ends, names)


def search_near(problem: Problem, names: Sequence[str], start: Array) -> Outcome:
    """The minimum next to that of very similar data, which one descent finds."""
    return _conclude(problem, problem, [_end(problem, start, 100)], names)


def least_root_sse(problem: Problem, start: Array) -> float:
    """The lowest √SSE that a start leads to, even where the coefficients there are not unique."""
    return min(end.root_sse for end in _ends_from(problem, start)) * problem.unit


def search_at_a_glance(problem: Problem, guesses: Array) -> Outcome | None:
    """Gauss–Newton steps from the best of some close guesses, if they end in a close fit.

    Only with much scatter, or few rows, has a named curve a second minimum to rival that one.
    """
    small = _thinned(problem, _GLANCE_ROWS)
    points, scores = _scored(small, guesses)
    point = points[np.fmin(scores, np.inf).argmin()]
    end = settle(problem, point if small is problem else descend(small, point, 10))
    is_close = end.root_sse <= _spread(problem) / 3 and len(problem.scales) >= 3 * problem.count
    return end if end.converged and is_close else None


def search_grid(problem: Problem, names: Sequence[str], guesses: Array) -> Outcome:
    """The minimum of a named curve, whose grid of guesses is close enough to need few descents."""
    if outcome := search_at_a_glance(problem, guesses):
        return outcome
    small = _thinned(problem)
    ends = _ends_from_guesses(small, guesses, len(problem.nonlinear))
    # On steep data the best guesses are steps, too flat to descend from, so try more of them.
    if ends and not _best(small, ends).converged:
        ends = _ends_from_guesses(small, guesses, 10)
    return _conclude(problem, small, ends, names)


def _conclude(
    problem: Problem, small: Problem, ends: list[Outcome], names: Sequence[str], advice: str = ""
) -> Outcome:
    if any(np.isinf(end.point).any() for end in ends) and math.isinf(_best(small, ends).root_sse):
        raise ConvergenceError(f"The fit did not converge: {_DRIFTING}{advice}")
    if not ends or math.isinf((best := _best(small, ends)).root_sse):
        trials = [problem.residuals(np.full(problem.count, value)) for value in (0.7, -0.7, 1e-9)]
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


def _thinned(problem: Problem, rows: int = _SEARCH_ROWS) -> Problem:
    sample, n = problem.sample, len(problem.sample.y)
    if n <= rows:
        return problem
    unwanted = np.ones(n, dtype=bool)
    unwanted[(np.arange(rows) * GOLDEN % 1 * n).astype(np.intp)] = False
    for column in (*sample.x.values(), sample.y):
        unwanted[[column.argmin(), column.argmax()]] = False
    return problem.on(sample.drop(unwanted, "of thinning"))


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


def _is_rugged(problem: Problem) -> bool:
    """Whether there are too many minima for a few hundred guesses to be sure of the lowest."""
    return len(problem.nonlinear) > 2 or bool(problem.angles or problem.kinks)


def _ends_around(problem: Problem, start: Array) -> list[Outcome]:
    """Descend from guesses, each of which changes one part of the formula and keeps the rest."""
    if not problem.nonlinear:
        return []
    count, tries = (1500, 8) if _is_rugged(problem) else (400, 6)
    parts = dict.fromkeys(
        tuple(index for index in problem.nonlinear if part.holds(coefficient(index)))
        for part in problem.expression.walk()
    )
    changed = [list(part) for part in parts for _ in part]  # Larger parts need more tries.
    kept = np.tile(start, (count, 1))
    for k, part in enumerate(changed):
        kept[k :: len(changed), part] = np.nan
    guesses = guess(problem, kept)
    guesses = guesses[~(_cycles(problem, guesses) > most_cycles(problem))]
    return _ends_from_guesses(problem, guesses, tries)


def _cycles(problem: Problem, points: Array) -> Array:
    """How many cycles the fastest wave makes across the data, for each of the points."""
    ends = {name: np.array(extremes(x)) for name, x in problem.sample.x.items()}
    turns = np.zeros(len(points))
    for angle in problem.angles:
        turns = np.maximum(turns, np.ptp(evaluate(angle, ends, points.T[:, :, None]), axis=1))
    return turns / (2 * math.pi)


def _spread(problem: Problem) -> float:
    """√SST."""
    return length(deviations(problem.sample.y, problem.sample.weights) * problem.scales)


def _is_sound(problem: Problem, end: Outcome, start: Array) -> bool:
    """Whether an end has an R² over ½, and is no alias unless its start was one."""
    before, after = _cycles(problem, np.array([start, end.point]))
    strayed = after > max(most_cycles(problem), 1.1 * before)
    return end.converged and end.root_sse <= _spread(problem) / math.sqrt(2) and not strayed


def _leaves_a_pattern(problem: Problem, end: Outcome) -> bool:
    """Whether neighbouring residuals are alike, as they are around a missed peak or wave."""
    residuals = problem.residuals(end.point) / end.root_sse
    in_order = (residuals[np.argsort(x, kind="stable")] for x in problem.sample.x.values())
    return any(row[1:].dot(row[:-1]) > 0.3 for row in in_order)


def _ends_from_guesses(problem: Problem, guesses: Array, tries: int) -> list[Outcome]:
    """Descend from the best guesses, passing over those that lie in a valley already explored."""
    points, scores = _scored(problem, guesses)
    order = np.argsort(scores, kind="stable")[: np.isfinite(scores).sum()]
    order = order[np.diff(scores[order], prepend=-1) > 1e-9 * scores[order]][: 10 * tries]
    ends: list[Outcome] = []
    while len(order) and len(ends) < tries:
        ends.append(end := _projected_end(problem, points[order[0]], 60))
        order = order[1:]
        if end.converged and len(order) and len(ends) < tries:
            near, far = (
                _scored(problem, points[order] + share * (end.point - points[order]))[1]
                for share in (0.15, 0.6)
            )
            order = order[~((far < near) & (near < scores[order]))]
    return ends


def _scored(problem: Problem, guesses: Array) -> tuple[Array, Array]:
    """The guesses with their best linear coefficients, and the SSE of each."""
    points, scores = [], []
    for batch in np.array_split(guesses, 1 + len(guesses) * len(problem.scales) // _SCAN_CELLS):
        completed, residuals = problem.complete(batch)
        points.append(completed)
        scores.append(np.einsum("ij,ij->i", residuals, residuals))
    return np.concatenate(points), np.concatenate(scores)


def _best(problem: Problem, ends: list[Outcome]) -> Outcome:
    """The lowest end. Of equally low ones that converged, the smoothest, and then the first."""
    lowest = min(ends, key=lambda end: end.root_sse)
    equals = [end for end in ends if end.converged and not lowest.beats(end)] or [lowest]
    return equals[_cycles(problem, np.array([end.point for end in equals])).round(3).argmin()]


def _diagnosis(outcome: Outcome, names: Sequence[str]) -> str:
    for index, others in outcome.qr.dependencies.items():
        if others:
            tangled = format_list(names[k] for k in [*others, index])
            return (
                f"the data cannot tell {tangled} apart. One may be redundant, or the data may not "
                "have this curve's shape. Try a simpler curve."
            )
        return f"{names[index]} has no effect on the curve here. Try other starts or another curve."
    return _DRIFTING
