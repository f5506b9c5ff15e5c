"""Nonlinear least squares: descend from a start, then prove that the end is a minimum."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ..formulas.derivatives import jacobian, linear_coefficients
from ..formulas.expressions import Node, evaluate
from ..numerics import EPSILON, Array, largest, length
from ..sample import Sample
from .qr import Factors, factorise


class Landscape(Protocol):
    def misses(self, point: Array) -> Array: ...
    def slopes(self, point: Array) -> Array: ...


class Problem:
    """A curve and its data. Misses are weighted residuals in units of the largest weighted y."""

    def __init__(self, expression: Node, count: int, sample: Sample) -> None:
        self.expression, self.count, self.sample = expression, count, sample
        self.linear = linear_coefficients(expression, count)
        self.nonlinear = [index for index in range(count) if index not in self.linear]
        roots = np.ones(len(sample.y)) if sample.weights is None else np.sqrt(sample.weights)
        self.unit = largest(sample.y * roots) or 1.0
        self.scales: Array = roots / self.unit

    def misses(self, point: Array) -> Array:
        curve = evaluate(self.expression, self.sample.x, point)
        return np.asarray((self.sample.y - curve) * self.scales)

    def slopes(self, point: Array) -> Array:
        """The derivative of the scaled curve by each coefficient: coefficients × rows."""
        _, slopes = jacobian(
            self.expression, self.sample.x, point, range(self.count), self.scales.shape
        )
        return slopes * self.scales

    def complete(self, points: Array) -> tuple[Array, Array]:
        """For many points at once: each with its best linear coefficients, and its misses."""
        points = points.copy()
        points[:, self.linear] = 0
        shape = len(points), len(self.scales)
        rest, columns = jacobian(
            self.expression, self.sample.x, points.T[:, :, None], self.linear, shape
        )
        misses = np.broadcast_to((self.sample.y - rest) * self.scales, shape)
        if not self.linear:
            return points, misses
        columns = (columns * self.scales).transpose(1, 2, 0)
        sizes = np.abs(columns).max(axis=1, keepdims=True)
        sizes[sizes == 0] = 1
        columns = columns / sizes
        columns[np.isnan(columns)] = 0
        left, strengths, right = np.linalg.svd(columns, full_matrices=False)
        gains = np.where(strengths > 1e-13, 1 / strengths, 0)
        amounts = (((misses[:, None] @ left) * gains[:, None]) @ right).mT
        points[:, self.linear] = amounts[:, :, 0] / sizes[:, 0]
        return points, misses - (columns @ amounts)[:, :, 0]


class Projected:
    """The problem with its linear coefficients always at their best (variable projection).

    That straightens the narrow curved valleys in which a plain descent crawls or gets lost.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._completed: dict[bytes, tuple[Array, Array]] = {}

    def _complete(self, point: Array) -> tuple[Array, Array]:
        """The last answer is kept, since a descent asks for the misses and then the slopes."""
        if (key := point.tobytes()) not in self._completed:
            whole = np.zeros((1, self.problem.count))
            whole[0, self.problem.nonlinear] = point
            points, misses = self.problem.complete(whole)
            self._completed = {key: (points[0], misses[0])}
        return self._completed[key]

    def whole(self, point: Array) -> Array:
        return self._complete(point)[0]

    def misses(self, point: Array) -> Array:
        return self._complete(point)[1]

    def slopes(self, point: Array) -> Array:
        slopes = self.problem.slopes(self.whole(point))
        directions = factorise(slopes[self.problem.linear]).directions
        rest = slopes[self.problem.nonlinear]
        return np.asarray(rest - (rest @ directions.T) @ directions)


def descend(landscape: Landscape, point: Array, steps: int) -> Array:
    """Levenberg–Marquardt with geodesic acceleration (Transtrum and Sethna, 2012)."""
    misses = landscape.misses(point)
    miss, damping, scales = length(misses), 1e-3, np.zeros(len(point))
    for _ in range(steps if len(point) else 0):
        slopes = landscape.slopes(point)
        # A coefficient stays damped for a while after its effect fades, or it would run away.
        scales = np.maximum(scales / 2, [length(row) or 1e-300 for row in slopes])
        scaled = slopes / scales[:, None]
        if not (math.isfinite(miss) and np.isfinite(scaled).all()):
            break
        left, strengths, right = np.linalg.svd(scaled.T, full_matrices=False)
        shadows = misses.dot(left)
        if length(shadows) <= 1e-4 * miss + 10 * EPSILON:
            break
        for attempt in range(1, 20):
            gains = strengths / (strengths * strengths + damping)
            velocity = (gains * shadows).dot(right)
            probe = landscape.misses(point + 0.1 * velocity / scales)
            bend = 200 * (misses - probe - 0.1 * velocity.dot(scaled))
            acceleration = -(gains * bend.dot(left)).dot(right)
            if length(bend) < 1e4 * EPSILON:  # Only rounding error.
                acceleration[:] = 0
            if length(acceleration) <= 0.75 * length(velocity):
                trial = point + (velocity + acceleration / 2) / scales
                trial_misses = landscape.misses(trial)
                if (trial_miss := length(trial_misses)) < miss:
                    break
            damping *= 2 * attempt
        else:
            break
        # A step that gained little of what it promised has overshot.
        promised = length(misses - velocity.dot(scaled))
        overshot = miss - trial_miss < (miss - promised) / 4
        point, misses, miss = trial, trial_misses, trial_miss
        damping = max(damping * (2 if overshot else 0.2), 1e-30)
    return point


class Outcome(NamedTuple):
    """Where a search ended."""

    point: Array
    miss: float
    noise: float  # the length of the rounding error in the misses
    factors: Factors
    converged: bool

    def beats(self, other: "Outcome") -> bool:
        return self.miss < other.miss * (1 - 1e-7) - 10 * self.noise


def settle(problem: Problem, point: Array) -> Outcome:
    """Finish with Gauss–Newton steps, which still see a slope where SSE is flat to rounding."""
    best, best_offset, share, pull = None, math.inf, 1.0, np.empty(0)
    for _ in range(100):
        misses, slopes = problem.misses(point), problem.slopes(point)
        miss = length(misses)
        sizes = np.array([length(row) for row in slopes])
        noise = EPSILON * (length(problem.sample.y * problem.scales) + np.abs(point).dot(sizes))
        factors = factorise(slopes)
        shadows = factors.directions.dot(misses)
        offset = length(shadows)
        here = Outcome(point, miss if math.isfinite(miss) else math.inf, noise, factors, False)
        if best is None or (offset < best_offset and not best.beats(here)):
            share = _next_share(share, pull, shadows)
            best, best_offset, pull = here, offset, shadows
            if not offset > 1e-12 * miss + noise / 10:
                break
        elif share < 0.05 or best_offset <= best.noise:
            break
        else:
            share /= 2
        point = best.point + share * best.factors.recipes.dot(pull)
    assert best is not None
    reach = 1e-7 * best.miss + 10 * best.noise
    return best._replace(converged=best_offset <= reach and _is_pinned(problem, best, 10 * reach))


def _next_share(share: float, before: Array, after: Array) -> float:
    """How much of a step to take, from what the last share did to the pull (Barzilai–Borwein).

    With large residuals a whole step keeps falling short, or keeps overshooting.
    """
    if len(before) != len(after) or not (change := before - after).any():
        return 1.0
    return min(10.0, max(0.1, share * float(before.dot(change) / change.dot(change))))


def _is_pinned(problem: Problem, outcome: Outcome, reach: float) -> bool:
    """True if small moves do as the derivatives promise, which fails on a slide to infinity."""
    factors = outcome.factors
    if factors.dependencies or not math.isfinite(outcome.miss + outcome.noise):
        return False
    misses, reach = problem.misses(outcome.point), reach or EPSILON
    return all(
        length(misses - problem.misses(outcome.point + step * recipe) - step * direction)
        < reach / 2
        for recipe, direction in zip(factors.recipes.T, factors.directions, strict=True)
        for step in (reach, -reach)
    )
