"""Tests for what residuals should not show, and the order in which they are made.

Each test is given the share of sound data sets in which it may raise a false alarm.
"""

import math
from typing import NamedTuple

import numpy as np

from ..distributions import f_p_value, normal_p_value
from ..numerics import Array, Indices, deviations, largest, length, mean
from ..solvers.influence import Influence
from .dependence import (
    LEAST_CORRELATION,
    Dependence,
    find_dependence,
    lag_correlation,
    variance_inflation,
)
from .odd_rows import (
    LONE_GROUP_DIVISOR,
    OddRows,
    find_odd_rows,
    find_outliers,
    lone_group,
)
from .residuals import NO_ROWS, ROUNDING, Axis, Residuals

CURVE_LEVELS = {1: 0.014, 2: 0.001, 4: 0.001}  # by the number of powers added
FAN_LEVEL = 0.012
TAILS_LEVEL = 0.03
TAILS_LEVEL_BESIDE_OUTLIERS = 0.07  # This only decides which of two findings is made.

# With many rows even a trifle is significant, so a pattern must also be this large.
LEAST_CURVE_SHARE = 0.02
LEAST_FAN_RATIO = 1.3
LEAST_T_WEIGHT = 1.09  # as for errors from t with 12 df

BINDING_LEVERAGE = 0.8  # of rows that a bend must pass through
COARSE_MISS = 3.5  # steps of a rounded y. Rounding does not explain a larger miss.
GROSS_MISS = 4.5  # times the scatter of the rows that are not odd
PLAIN_CURVE_SHARE = 0.5  # A bend as large as this stands, even if the errors are dependent.

_MEAN_SIZE = math.sqrt(2 / math.pi)
# The mean of 4/(3 + z²) for normal z, and √n times its standard error when z is scaled by its s.
_NORMAL_T_WEIGHT, _T_WEIGHT_SPREAD = 1.08009, 0.09287


class Curve(NamedTuple):
    """A bend along an axis, in the rows other than those `set_aside`."""

    axis: Axis
    share: float  # of SSE
    p_value: float
    power: int  # the lowest that the model lacks
    last_power: int  # the highest that it takes to explain half of the bend
    power_share: float  # how much of the bend that power alone explains
    is_upward: bool  # whether that power's coefficient is positive
    set_aside: Indices


def find_curve(residuals: Residuals, correlation: float = 0.0) -> Curve | None:
    """F tests of adding the next power of x, the next two and the next four.

    F is scaled down where the scatter is wider along a new power than elsewhere, and for a
    `correlation` between neighbouring errors, so that neither fault passes for a curve.
    """
    influence, curves = residuals.influence, []
    if not residuals.can_be_tested:
        return None
    levels = CURVE_LEVELS if len(residuals.axes) == 1 else {1: sum(CURVE_LEVELS.values())}
    for name in residuals.axes:
        axis = residuals.along(name)
        left, reach = influence.weighted_residuals / influence.root_sse, np.zeros(len(axis))
        shares: dict[int, float] = {}
        for count, (power, direction) in enumerate(
            residuals.new_powers(axis, residuals.most_powers), 1
        ):
            amount = float(direction.dot(left))
            if count == 1:
                lowest, first, inflation = power, amount, variance_inflation(correlation, direction)
            left -= amount * direction
            reach += direction * direction
            unexplained, df = max(float(left.dot(left)), 1e-300), influence.df - count
            share = shares[power] = 1 - unexplained
            # With few degrees of freedom left, replicates that agree would make any bend perfect.
            if count not in levels or df < min(count, 3) or share < LEAST_CURVE_SHARE:
                continue
            widening = max(1.0, reach.dot(left * left) / count / (unexplained / len(axis)))
            p = f_p_value(share / count / (inflation * widening * unexplained / df), count, df)
            if p < levels[count] / len(residuals.axes) / residuals.among:
                last = next(power for power in shares if shares[power] >= share / 2)
                shape = lowest, last, first**2 / share, first > 0
                curves.append(Curve(name, share, p, *shape, residuals.set_aside))
    return min(curves, key=lambda curve: curve.p_value, default=None)


class Fan(NamedTuple):
    """Scatter that changes along an axis, in the rows other than those `set_aside`."""

    axis: Axis
    ratio: float  # the scatter above the axis's mean over the scatter below it
    p_value: float
    set_aside: Indices


def _sizes(residuals: Residuals) -> Array:
    """|Standardised residual|. A row that the fit must pass through is given the mean size."""
    sizes = np.abs(residuals.influence.standardised)
    sizes[np.isnan(sizes)] = _MEAN_SIZE
    return sizes


def _twinning(influence: Influence, along: Array) -> float:
    """How much the variance of a slope in the residuals' sizes is swelled by far rows that agree.

    Two far rows side by side miss by the same amount, so they count as one. The sizes of two
    residuals have a correlation of about hᵢⱼ² / ((1 − hᵢ)(1 − hⱼ)).
    """
    far = np.flatnonzero((influence.leverage > 0.1) & (influence.one_minus_leverage > 0))
    q = influence.qr.q.at(far) / np.sqrt(influence.one_minus_leverage[far])
    shared = (q.T @ q) ** 2 * (1 - np.eye(len(far)))
    return 1 + max(float(along[far] @ shared @ along[far]), 0) / float(along.dot(along))


def find_fan(residuals: Residuals, correlation: float = 0.0) -> Fan | None:
    """A t test of the slope of |standardised residual|^⅔, a power that makes it nearly normal."""
    df, fans = residuals.influence.df - 1, []
    if df < 3 or not residuals.can_be_tested:
        return None
    sizes = _sizes(residuals)
    evened = np.cbrt(sizes * sizes)
    evened -= mean(evened)
    for name in residuals.axes:
        along = residuals.along(name)
        along -= mean(along)
        spread = length(along) * length(evened)
        if spread < ROUNDING:
            continue
        r_squared = min((float(along.dot(evened)) / spread) ** 2, 1 - 1e-15)
        f = r_squared / (1 - r_squared) * df / variance_inflation(correlation**2, along)
        if f < 4:  # It is not significant, so it need not be corrected.
            continue
        p = f_p_value(f / _twinning(residuals.influence, along), 1, df)
        if p < FAN_LEVEL / len(residuals.axes) / residuals.among:
            ratio = mean(sizes[along > 0]) / max(mean(sizes[along <= 0]), ROUNDING)
            if not 1 / LEAST_FAN_RATIO < ratio < LEAST_FAN_RATIO:
                fans.append(Fan(name, max(ratio, ROUNDING), p, residuals.set_aside))
    return min(fans, key=lambda fan: fan.p_value, default=None)


def _local_scatter(residuals: Residuals, fan: Fan) -> Array:
    """The scatter at each row as a multiple of s, from a line through the residuals' sizes."""
    sizes, along = _sizes(residuals) / _MEAN_SIZE, deviations(residuals.along(fan.axis))
    return np.asarray(np.fmax(mean(sizes) + along * (along.dot(sizes) / along.dot(along)), 0.2))


def has_heavy_tails(residuals: Residuals, fan: Fan | None, level: float) -> bool:
    """A test of the mean weight, 4/(3 + z²), that errors from t with 3 df would give the rows.

    A few large misses swell s, so that most z are small, and the mean is high. It is nearly as
    powerful as comparing the likelihoods of t and the normal, and needs no iteration.
    """
    df = residuals.influence.df
    if df < 10 or not residuals.can_be_tested:
        return False
    sizes = _sizes(residuals) / (_local_scatter(residuals, fan) if fan else 1)
    squares = sizes * sizes
    weight = 4 * mean(1 / (3 + squares / mean(squares)))
    z = (weight - _NORMAL_T_WEIGHT) * math.sqrt(df) / _T_WEIGHT_SPREAD
    return weight > LEAST_T_WEIGHT and normal_p_value(z) / 2 < level


def _worst(outliers: Indices, whole: Residuals, calm: Residuals) -> Indices:
    """The first outlier, and any other that is gross. The rest are evidence of heavy tails."""
    is_gross = np.abs(whole.influence.weighted_residuals[outliers]) > GROSS_MISS * calm.influence.s
    is_gross[0] = True
    return outliers[is_gross]


class Patterns(NamedTuple):
    """What the tests found. `misses` are the residuals once any curve is allowed for."""

    misses: Array
    odd: OddRows = OddRows()
    curve: Curve | None = None
    dependence: Dependence | None = None
    fan: Fan | None = None
    heavy_tails: bool = False


def _bend_to_far_rows(own: Residuals, calm: Residuals) -> Curve | None:
    """A bend in all the rows, if those that are not odd begin it, however faintly."""
    curve, hint = find_curve(own), find_curve(calm._replace(among=calm.among / 8))
    agree = curve and hint and (curve.axis, curve.is_upward) == (hint.axis, hint.is_upward)
    return curve if agree else None


def _measured_again(
    own: Residuals, odd: OddRows, calm: Residuals, curve: Curve
) -> tuple[Residuals, Curve]:
    """The residuals and their bend, with just the rows that are now thought odd set aside."""
    if np.array_equal(odd.all, calm.set_aside):
        return calm, curve
    calm = own.calmed(odd.all)
    return calm, find_curve(calm) or curve


def _is_rounded(y: Array, miss: float) -> bool:
    """Whether y goes in steps of a power of ten that is at least as large as a miss."""
    steps = y / 10 ** np.ceil(np.log10(miss))
    return bool((np.abs(steps - steps.round()) <= ROUNDING * np.abs(steps)).all())


def _is_coarse(own: Residuals, y: Array) -> bool:
    """Whether a few rows have round x, and y rounded to a step that is larger than their scatter.

    All but one of them then often lie on a line by chance, or all of them on a parabola.
    """
    if own.influence.df >= 5 or not own.can_be_tested:
        return False
    misses = own.influence.weighted_residuals / own.root_weights
    # A far row pulls the fit to itself, so it is measured against the fit of the others.
    worst = np.fmax.reduce(np.abs(misses) / own.influence.one_minus_leverage)
    scatter = max(length(misses) / math.sqrt(len(y)), worst / COARSE_MISS)
    steps = []
    for gaps in (np.diff(np.sort(x)) for name, x in own.axes.items() if name is not None):
        least = gaps[gaps > 0].min(initial=np.inf)
        steps.append(gaps / 10 ** np.floor(np.log10(least) + ROUNDING))
    return _is_rounded(y, scatter) and all(largest(s - s.round()) < ROUNDING for s in steps)


def find_patterns(own: Residuals, y: Array) -> Patterns:
    """Each fault can mimic the others, so each is judged with the others taken away."""
    if _is_coarse(own, y):
        return Patterns(own.influence.weighted_residuals)
    if lone_group(own, y):
        own = own._replace(among=own.among * LONE_GROUP_DIVISOR)
    odd = odd_in_own = find_odd_rows(own, own.influence, y)
    unbent = own
    calm = calm_unbent = own.calmed(odd.all)
    plain_curve = find_curve(calm)
    if curve := plain_curve or (_bend_to_far_rows(own, calm) if len(odd.influential) > 1 else None):
        unbent = own.bent(own.along(curve.axis), own.most_powers)
        # A plain bend excuses the rows that lie on it, but not those that it must pass through.
        excuses = plain_curve and own.influence.leverage[odd.influential].sum() < BINDING_LEVERAGE
        off_the_bend = find_odd_rows(unbent, own.influence, y)
        odd = off_the_bend if excuses else odd.with_outliers(off_the_bend.all)
        calm_unbent = unbent.calmed(odd.all)
        calm, curve = _measured_again(own, odd, calm, curve)

    is_evident = lag_correlation(own.influence.weighted_residuals) >= LEAST_CORRELATION
    dependence = find_dependence(calm, calm_unbent, np.delete(y, odd.all)) if is_evident else None
    r = dependence.correlation if dependence else 0.0
    if dependence and curve and curve.share < PLAIN_CURVE_SHARE and not find_curve(calm, r):
        curve, unbent, odd = None, own, odd_in_own
        calm_unbent = own.calmed(odd.all)

    fan = find_fan(calm_unbent, r)
    if fan and len(odd.outliers):
        odd = odd.with_outliers(find_outliers(unbent, np.fmax(_local_scatter(unbent, fan), 1)))
        calm_unbent = unbent.calmed(odd.all)
        fan = find_fan(calm_unbent, r) or fan
        curve = curve and _measured_again(own, odd, calm, curve)[1]

    if len(odd.outliers):
        worst = odd.with_outliers(_worst(odd.outliers, unbent, calm_unbent))
        rest = calm_unbent if len(worst.all) == len(odd.all) else unbent.calmed(worst.all)
        heavy_tails = has_heavy_tails(rest, fan, TAILS_LEVEL_BESIDE_OUTLIERS)
        odd = worst if heavy_tails else odd
    else:
        is_plain = not (fan or dependence)
        heavy_tails = is_plain and has_heavy_tails(calm_unbent, None, TAILS_LEVEL / own.among)
    misses = unbent.influence.weighted_residuals
    # Where the other rows happen to line up, one that was rounded the other way stands out.
    worst_miss = np.abs(misses[odd.outliers] / own.root_weights[odd.outliers]).max(initial=0)
    if worst_miss and 3 * worst_miss < np.ptp(y) and _is_rounded(y, worst_miss):
        odd = odd.with_outliers(NO_ROWS)
    return Patterns(misses, odd, curve, dependence, fan, heavy_tails)
