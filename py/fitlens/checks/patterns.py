"""Tests for what residuals should not show: a curve, a fan, or rows that stand apart.

Each test is given the share of sound data sets in which it may raise a false alarm. The shares add
up to 7%. Nothing here sorts, so the time grows in step with the rows.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..distributions import f_p_value, t_critical, t_p_value
from ..numerics import Array, Indices, deviations, largest, length, mean
from ..solvers.qr import Factors, factorise, remove_directions
from .influence import Influence

CURVE_LEVELS = {1: 0.015, 2: 0.003, 4: 0.002}  # by the number of powers added
FAN_LEVEL = 0.015
OUTLIER_LEVEL = 0.01
INFLUENCE_LEVEL = 0.025

# With many rows even a trifle is significant, so a pattern must also be this large.
LEAST_CURVE_SHARE = 0.02
LEAST_FAN_RATIO = 1.3
LEAST_COOKS_DISTANCE = 1.0

_ROUNDING = 1e-9


class Residuals(NamedTuple):
    """Weighted residuals, with the axes along which a pattern is looked for."""

    influence: Influence
    axes: dict[str, Array]  # each runs from −1 to 1
    root_weights: Array | float
    next_power: int  # the lowest power of an axis that the model may lack
    strictness: int  # how many fits share the false alarms

    def without(self, rows: Indices) -> "Residuals":
        """What the same model leaves when it is fitted to the other rows."""
        keep = np.ones(len(self.influence.misses), dtype=bool)
        keep[rows] = False
        roots = self.root_weights
        factors = factorise(self.influence.factors.directions.compress(keep, axis=1))
        return self._replace(
            influence=_refitted(factors, self.influence.misses[keep]),
            axes={name: to_unit_range(axis[keep]) for name, axis in self.axes.items()},
            root_weights=roots[keep] if isinstance(roots, np.ndarray) else roots,
        )

    def bent(self, curve: "Curve") -> "Residuals":
        """What is left once the model is given the powers that it lacks."""
        added = _new_powers(self, self.axes[curve.axis])
        directions = np.array([*self.influence.factors.directions, *added])
        rank, condition = len(directions), self.influence.factors.condition
        factors = Factors(directions, np.eye(rank), list(range(rank)), {}, condition)
        return self._replace(influence=_refitted(factors, self.influence.misses.copy()))


def _refitted(factors: Factors, misses: Array) -> Influence:
    before = length(misses)
    after = remove_directions(factors.directions, misses, before)[1]
    return Influence(factors, misses if after > _ROUNDING * before else misses * 0)


def to_unit_range(values: Array) -> Array:
    low, high = float(values.min()), float(values.max())
    return (values - (low / 2 + high / 2)) / (high / 2 - low / 2 or 1)


def _can_be_tested(influence: Influence) -> bool:
    return influence.df >= 2 and influence.root_sse > 0


class Curve(NamedTuple):
    axis: str
    share: float  # of SSE
    p_value: float


def _new_powers(residuals: Residuals, axis: Array) -> Iterator[Array]:
    """Orthonormal directions for the next powers of an axis that the model does not yet hold."""
    influence = residuals.influence
    wanted = min(max(CURVE_LEVELS) if len(residuals.axes) == 1 else 1, influence.df - 1)
    power = residuals.root_weights * np.ones(len(axis))
    for _ in range(residuals.next_power):
        power *= axis
    found: list[Array] = []
    for _ in range(wanted + (0 if residuals.next_power else min(influence.rank, 16))):
        new, whole = power.copy(), length(power)
        for _ in range(2):  # The second pass sweeps up the rounding of the first.
            for direction in [*influence.factors.directions, *found]:
                new -= direction.dot(new) * direction
            if (size := length(new)) > 1e-3 * whole:
                break
        if size > _ROUNDING * whole and len(found) < wanted:
            new /= size
            found.append(new)
            yield new
        power *= axis


def find_curve(residuals: Residuals) -> Curve | None:
    """F tests of adding the next power of x, the next two and the next four.

    Where the scatter is wider along a new power than elsewhere, F is scaled down to match, so that
    a fan does not pass for a curve.
    """
    influence, curves = residuals.influence, []
    if not _can_be_tested(influence):
        return None
    levels = CURVE_LEVELS if len(residuals.axes) == 1 else {1: sum(CURVE_LEVELS.values())}
    for name, axis in residuals.axes.items():
        left, reach = influence.misses / influence.root_sse, np.zeros(len(axis))
        for count, direction in enumerate(_new_powers(residuals, axis), 1):
            left -= direction.dot(left) * direction
            reach += direction * direction
            unexplained, df = max(float(left.dot(left)), 1e-300), influence.df - count
            if count not in levels or 1 - unexplained < LEAST_CURVE_SHARE:
                continue
            widening = max(1.0, reach.dot(left * left) / count / (unexplained / len(axis)))
            p = f_p_value((1 - unexplained) / count / (widening * unexplained / df), count, df)
            if p < levels[count] / len(residuals.axes) / residuals.strictness:
                curves.append(Curve(name, 1 - unexplained, p))
    return min(curves, key=lambda curve: curve.p_value, default=None)


class Fan(NamedTuple):
    axis: str
    ratio: float  # the scatter above the axis's mean over the scatter below it
    p_value: float


def find_fan(residuals: Residuals) -> Fan | None:
    """A t test of the slope of |standardised residual|^⅔, a power that makes it nearly normal."""
    influence, fans = residuals.influence, []
    if influence.df < 4 or not influence.root_sse:
        return None
    sizes = np.abs(influence.standardised)
    sizes[np.isnan(sizes)] = 0.8  # A row that the fit must pass through is given the mean size.
    evened = np.cbrt(sizes * sizes)
    evened -= mean(evened)
    for name, axis in residuals.axes.items():
        along = axis - mean(axis)
        spread = length(along) * length(evened)
        if spread < _ROUNDING:
            continue
        r_squared = min((float(along.dot(evened)) / spread) ** 2, 1 - 1e-15)
        p = f_p_value(r_squared / (1 - r_squared) * (influence.df - 1), 1, influence.df - 1)
        if p < FAN_LEVEL / len(residuals.axes) / residuals.strictness:
            ratio = mean(sizes[along > 0]) / max(mean(sizes[along <= 0]), _ROUNDING)
            if not 1 / LEAST_FAN_RATIO < ratio < LEAST_FAN_RATIO:
                fans.append(Fan(name, max(ratio, _ROUNDING), p))
    return min(fans, key=lambda fan: fan.p_value, default=None)


class OddRows(NamedTuple):
    """Positions among the residuals. The outliers are in order, from the furthest off."""

    influential: int | None
    outliers: Indices

    @property
    def all(self) -> Indices:
        lead = [] if self.influential is None else [self.influential]
        return np.concatenate([np.array(lead, dtype=np.intp), self.outliers])


def find_odd_rows(residuals: Residuals, own: Influence, fan: Fan | None = None) -> OddRows:
    """Bonferroni's test of each studentised residual, against the local scatter if there is a fan.

    A far-out row hides its miss by pulling the fit to itself. So a second test shares out its false
    alarms by (h / (1 − h))², which depends on x alone and gives nearly all of them to such a row.
    A fan does not excuse it: wide scatter is no reason to let one row steer the fit.
    What a row does is judged in `own`, the user's model, even where `residuals` allow for a bend.
    """
    influence, none = residuals.influence, np.array([], dtype=np.intp)
    if not _can_be_tested(influence):
        return OddRows(None, none)
    n, df, leverage = len(influence.misses), influence.df - 1, influence.leverage
    t = np.fmax(np.abs(influence.standardised * (influence.s / influence.s_without)), 0)
    local_t = t / _local_scatter(influence, residuals.axes[fan.axis]) if fan else t
    level = OUTLIER_LEVEL / n / residuals.strictness
    outliers = none
    if t_p_value(largest(local_t), df) < level:
        outliers = np.flatnonzero(local_t > t_critical(1 - level, df))
        outliers = outliers[np.argsort(-local_t[outliers], kind="stable")]

    row = int(np.fmax(own.cooks_distance, 0).argmax())
    is_far_out = own.leverage[row] > min(2 * own.rank / n, 0.5)
    if is_far_out and own.cooks_distance[row] >= LEAST_COOKS_DISTANCE:
        potential = np.fmax(leverage / influence.freedom, 0) ** 2
        level = INFLUENCE_LEVEL * potential[row] / potential.sum() / residuals.strictness
        if row in outliers or t_p_value(t[row], df) < level:
            return OddRows(row, outliers[outliers != row])
    return OddRows(None, outliers)


def _local_scatter(influence: Influence, axis: Array) -> Array:
    """The scatter at each row as a multiple of s, from a line through |residual|; at least 1."""
    sizes = np.fmax(np.abs(influence.standardised), 0) * math.sqrt(math.pi / 2)
    along = deviations(axis)
    return np.asarray(np.fmax(mean(sizes) + along * (along.dot(sizes) / along.dot(along)), 1))


class Patterns(NamedTuple):
    curve: Curve | None
    fan: Fan | None
    odd: OddRows


def find_patterns(residuals: Residuals) -> Patterns:
    """Each fault can mimic the others, so each is judged with the others taken away."""
    own = residuals.influence
    odd = find_odd_rows(residuals, own)
    calm = residuals.without(odd.all) if len(odd.all) else residuals
    if curve := find_curve(calm):
        residuals = residuals.bent(curve)
        odd = find_odd_rows(residuals, own)
        calm = residuals.without(odd.all) if len(odd.all) else residuals
    fan = find_fan(calm)
    if fan and len(odd.all):
        odd = find_odd_rows(residuals, own, fan)
    return Patterns(curve, fan, odd)
