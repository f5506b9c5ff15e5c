"""Nonlinear least squares: descend from a start, then prove that the end is a minimum."""

import math
from copy import copy
from typing import NamedTuple, Protocol

import numpy as np

from ..formulas.derivatives import jacobian, linear_coefficients
from ..formulas.expressions import Node, evaluate, number
from ..numerics import EPSILON, Array, largest, length
from ..sample import Sample
from .qr import QR, factorise, factorise_each


class Landscape(Protocol):
    """What a descent needs to know about a problem."""

    def residuals(self, point: Array) -> Array:
        """The residuals at these coefficients."""

    def jacobian(self, point: Array) -> Array:
        """The derivatives of the curve by each coefficient: coefficients × rows."""


class Problem:
    """A curve and its data. A point holds a value for each of the `count` coefficients."""

    def __init__(self, expression: Node, count: int, sample: Sample) -> None:
        self.expression = expression = expression.rewrite(_as_abs)
        self.count, self.linear = count, linear_coefficients(expression, count)
        self.nonlinear = [index for index in range(count) if index not in self.linear]
        self.angles = _arguments(expression, "sin", "cos")
        self.kinks = _arguments(expression, "abs")
        self._take(sample)

    def _take(self, sample: Sample) -> None:
        self.sample = sample
        roots = np.ones(len(sample.y)) if sample.weights is None else np.sqrt(sample.weights)
        self.unit = largest(sample.y * roots) or 1.0
        self.scales: Array = roots / self.unit

    def on(self, sample: Sample) -> "Problem":
        """The same curve with other data."""
        other = copy(self)
        other._take(sample)
        return other

    def residuals(self, point: Array) -> Array:
        """√w·(y − ŷ), in units of the largest √w·y."""
        curve = evaluate(self.expression, self.sample.x, point)
        return np.asarray((self.sample.y - curve) * self.scales)

    def jacobian(self, point: Array) -> Array:
        """The derivative of the scaled curve by each coefficient: coefficients × rows."""
        return self.linearised(point)[1]

    def linearised(self, point: Array) -> tuple[Array, Array]:
        """The residuals and the jacobian, for little more than the cost of the second."""
        curve, slopes = jacobian(
            self.expression, self.sample.x, point, range(self.count), self.scales.shape
        )
        slopes *= self.scales
        return (self.sample.y - curve) * self.scales, slopes

    def complete(self, points: Array) -> tuple[Array, Array]:
        """For many points at once: each with its best linear coefficients, and its residuals."""
        points = points.copy()
        points[:, self.linear] = 0
        shape = len(points), len(self.scales)
        rest, columns = jacobian(
            self.expression, self.sample.x, points.T[:, :, None], self.linear, shape
        )
        residuals = np.multiply(self.sample.y - rest, self.scales, out=np.empty(shape))
        columns *= self.scales
        sizes = np.abs(columns).max(axis=2, keepdims=True)
        sizes[sizes == 0] = 1
        columns /= sizes
        r = factorise_each(columns, len(points), np.vecdot, _beside_rows, least=1e-13)
        beta: dict[int, Array] = {}
        for k in reversed(range(len(columns))):  # Rβ = Qᵀy, by back substitution
            qty = np.vecdot(columns[k], residuals)
            residuals -= _beside_rows(qty) * columns[k]
            for j in beta:
                qty -= r[j, k] * beta[j]
            beta[k] = qty / (r[k, k] + 1e-300)  # A dropped column has a zero in both.
            points[:, self.linear[k]] = beta[k] / sizes[k, :, 0]
        return points, residuals


def _beside_rows(of_points: Array) -> Array:
    return of_points[:, None]


def _as_abs(node: Node) -> Node:
    """√(u²), however it is written, as the abs(u) whose corner the search knows to look for."""
    if node.kind == "sqrt" or (node.kind == "^" and node.operands[1] == number(0.5)):
        kind, operands, _ = node.operands[0]
        if kind in ("^", "*") and operands[1] == (number(2) if kind == "^" else operands[0]):
            return Node("abs", operands[:1])
    return node


def _arguments(expression: Node, *functions: str) -> list[Node]:
    """What these functions are applied to, where that depends on a coefficient."""
    arguments = (node.operands[0] for node in expression.walk() if node.kind in functions)
    return [node for node in arguments if any(part.kind == "coefficient" for part in node.walk())]


class Projected:
    """The problem with its linear coefficients always at their best (variable projection).

    That straightens the narrow curved valleys in which a plain descent crawls or gets lost.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._completed: dict[bytes, tuple[Array, Array]] = {}

    def _complete(self, point: Array) -> tuple[Array, Array]:
        """The last answer is kept, since a descent asks for the residuals and then the slopes."""
        if (key := point.tobytes()) not in self._completed:
            whole = np.zeros((1, self.problem.count))
            whole[0, self.problem.nonlinear] = point
            points, residuals = self.problem.complete(whole)
            self._completed = {key: (points[0], residuals[0])}
        return self._completed[key]

    def whole(self, point: Array) -> Array:
        """All the coefficients, given the nonlinear ones."""
        return self._complete(point)[0]

    def residuals(self, point: Array) -> Array:
        """The residuals that the best linear coefficients leave."""
        return self._complete(point)[1]

    def jacobian(self, point: Array) -> Array:
        """The derivatives by the nonlinear coefficients, less what the linear ones can do."""
        slopes = self.problem.jacobian(self.whole(point))
        directions = factorise(slopes[self.problem.linear]).qt
        rest = slopes[self.problem.nonlinear]
        return np.asarray(rest - (rest @ directions.T) @ directions)


def descend(landscape: Landscape, point: Array, steps: int) -> Array:
    """Levenberg–Marquardt with geodesic acceleration (Transtrum and Sethna, 2012)."""
    residuals = landscape.residuals(point)
    root_sse, damping, scales = length(residuals), 1e-3, np.zeros(len(point))
    for _ in range(steps if len(point) else 0):
        slopes = landscape.jacobian(point)
        # A coefficient stays damped for a while after its effect fades, or it would run away.
        scales = np.maximum(scales / 2, [length(row) or 1e-300 for row in slopes])
        scaled = slopes / scales[:, None]
        if not (math.isfinite(root_sse) and np.isfinite(scaled).all()):
            break
        left, strengths, right = np.linalg.svd(scaled.T, full_matrices=False)
        projections = residuals.dot(left)
        if length(projections) <= 1e-4 * root_sse + 10 * EPSILON:
            break
        for attempt in range(1, 20):
            gains = strengths / (strengths * strengths + damping)
            velocity = (gains * projections).dot(right)
            probe = landscape.residuals(point + 0.1 * velocity / scales)
            bend = 200 * (residuals - probe - 0.1 * velocity.dot(scaled))
            acceleration = -(gains * bend.dot(left)).dot(right)
            if length(bend) < 1e4 * EPSILON:  # Only rounding error.
                acceleration[:] = 0
            if length(acceleration) <= 0.75 * length(velocity):
                trial = point + (velocity + acceleration / 2) / scales
                trial_residuals = landscape.residuals(trial)
                if (trial_root_sse := length(trial_residuals)) < root_sse:
                    break
            damping *= 2 * attempt
        else:
            break
        # A step that gained little of what it promised has overshot.
        promised = length(residuals - velocity.dot(scaled))
        overshot = root_sse - trial_root_sse < (root_sse - promised) / 4
        point, residuals, root_sse = trial, trial_residuals, trial_root_sse
        damping = max(damping * (2 if overshot else 0.2), 1e-30)
    return point


class Outcome(NamedTuple):
    """Where a search ended."""

    point: Array
    root_sse: float
    noise: float  # the length of the rounding error in the residuals
    qr: QR
    converged: bool

    def beats(self, other: "Outcome") -> bool:
        """Whether this SSE is the lower by more than rounding."""
        return self.root_sse < other.root_sse * (1 - 1e-7) - 10 * self.noise


def settle(problem: Problem, point: Array) -> Outcome:
    """Finish with Gauss–Newton steps, which still see a slope where SSE is flat to rounding."""
    best, best_offset, share, pull = None, math.inf, 1.0, np.empty(0)
    y_size = length(problem.sample.y * problem.scales)
    for _ in range(100):
        residuals, slopes = problem.linearised(point)
        root_sse = length(residuals)
        sizes = np.array([length(row) for row in slopes])
        noise = EPSILON * (y_size + np.abs(point).dot(sizes))
        qr = factorise(slopes)
        projections = qr.qt.dot(residuals)
        offset = length(projections)
        here = Outcome(point, root_sse if math.isfinite(root_sse) else math.inf, noise, qr, False)
        if best is None or (offset < best_offset and not best.beats(here)):
            share = _next_share(share, pull, projections)
            best, best_offset, pull = here, offset, projections
            if not offset > 1e-12 * root_sse + noise / 10:
                break
        elif share < 0.05 or best_offset <= best.noise:
            break
        else:
            share /= 2
        point = best.point + share * best.qr.r_inverse.dot(pull)
    assert best is not None
    reach = 1e-7 * best.root_sse + 10 * best.noise
    if best_offset <= reach and _is_pinned(problem, best, 10 * reach):
        return best._replace(converged=True)
    return _settle_on_kinks(problem, best) if problem.kinks and best.root_sse < math.inf else best


def _settle_on_kinks(problem: Problem, near: Outcome) -> Outcome:
    """Where the corner of an abs() sits on a row, SSE has a crease and no slope of zero.

    So take Gauss–Newton steps along the crease, and check that SSE rises on both sides of it.
    """
    point, everything, shape = near.point, range(problem.count), problem.scales.shape
    distances = [np.abs(evaluate(kink, problem.sample.x, point)) for kink in problem.kinks]
    corners = [
        (kink, np.argmin(distance))
        for kink, distance in zip(problem.kinks, distances, strict=True)
        if distance.min() < 1e-3 * distance.max()
    ]
    for _ in range(50 if corners else 0):
        gaps, normals = np.empty(len(corners)), np.empty((len(corners), problem.count))
        for k, (kink, row) in enumerate(corners):
            values, slopes = jacobian(kink, problem.sample.x, point, everything, shape)
            gaps[k], normals[k] = values[row], slopes[:, row]
        residuals, qr = problem.residuals(point), factorise(problem.jacobian(point))
        normals, pull = normals @ qr.r_inverse, qr.qt.dot(residuals)
        if qr.dependencies or not np.isfinite(normals.sum() + pull.sum()):
            break
        across = np.linalg.pinv(normals)
        step = pull - across @ (normals @ pull + gaps)
        here = Outcome(point, length(residuals), near.noise, qr, True)
        if length(step) <= 1e-12 * here.root_sse + here.noise:
            sides = [qr.r_inverse @ way * (1e-5 * here.root_sse / length(way)) for way in across.T]
            beside = [
                length(problem.residuals(point + s * side)) for side in sides for s in (1, -1)
            ]
            is_lowest = min(beside) >= here.root_sse - here.noise and not near.beats(here)
            return here if is_lowest else near
        point = point + qr.r_inverse @ step
    return near


def _next_share(share: float, before: Array, after: Array) -> float:
    """How much of a step to take, from what the last share did to the pull (Barzilai–Borwein).

    With large residuals a whole step keeps falling short, or keeps overshooting.
    """
    if len(before) != len(after) or not (change := before - after).any():
        return 1.0
    return min(10.0, max(0.1, share * float(before.dot(change) / change.dot(change))))


def _is_pinned(problem: Problem, outcome: Outcome, reach: float) -> bool:
    """True if small moves do as the derivatives promise, which fails on a slide to infinity."""
    qr = outcome.qr
    if qr.dependencies or not math.isfinite(outcome.root_sse + outcome.noise):
        return False
    residuals, reach = problem.residuals(outcome.point), reach or EPSILON
    first = min(problem.nonlinear, default=0)  # Earlier moves are of linear coefficients alone.
    return all(
        length(residuals - problem.residuals(outcome.point + step * column) - step * direction)
        < reach / 2
        for column, direction in zip(qr.r_inverse.T[first:], qr.qt[first:], strict=True)
        for step in (reach, -reach)
    )
