"""Tail areas and critical values of the t, F, χ² and normal distributions."""

import math
from functools import lru_cache

import numpy as np

from .errors import FitlensError
from .numerics import Array

KNOWN_VARIANCE_DF = 10**20  # As good as infinite.
_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


def t_p_value(t: float, df: float) -> float:
    """P(|T| > |t|) for Student's t. Infinite df is the normal."""
    if df == math.inf:
        return normal_p_value(t)
    if abs(t) > 1e150 and df < 3:  # t² would overflow, but the tail is now a pure power of t.
        return t_p_value(1e150, df) * math.pow(1e150 / abs(t), df)
    return f_p_value(t * t, 1, df)


def t_p_values(t: Array, df: float) -> Array:
    """`t_p_value` of each.

    Its continued fraction suits any t, but goes one step at a time. Among many t, those that a
    short power series suits are found together: the ones near zero, and those far out.
    """
    p, is_left = np.full(len(t), np.nan), ~np.isnan(t)
    if len(t) > 10 and 0 < df < math.inf:
        size = np.abs(t)
        suits = (size <= math.sqrt(6)) | ((size >= math.sqrt(df)) & (size < 1e100))
        p[suits] = _t_series(t[suits], df)
        is_left &= ~suits
    p[is_left] = [t_p_value(each, df) for each in t[is_left].tolist()]
    return p


def f_p_value(f: float, df_top: float, df_bottom: float) -> float:
    """P(F > f), which is the incomplete beta function Iₓ(a, b)."""
    if math.isnan(f) or df_top <= 0 or df_bottom <= 0:
        return math.nan
    odds = f * (df_top / df_bottom)
    if odds < 1e-300 or odds == math.inf:
        return float(odds < 1)
    a, b = df_bottom / 2, df_top / 2
    x, y = 1 / (1 + odds), odds / (1 + odds)  # Both are kept, since 1 − x would lose digits.
    if (b + 1) * x < (a + 1) * y:
        return _beta_tail(a, b, x, y)
    return 1 - _beta_tail(b, a, y, x)


def chi2_p_value(chi2: float, df: float) -> float:
    """P(χ² > chi2). χ²/df is an F whose denominator has infinitely many degrees of freedom."""
    return f_p_value(chi2 / df, df, KNOWN_VARIANCE_DF) if df > 0 else math.nan


def normal_p_value(z: float) -> float:
    """P(|Z| > |z|) for the standard normal."""
    return math.erfc(abs(z) / math.sqrt(2))


def check_level(level: float) -> None:
    """Raise unless the level of an interval lies between 0 and 1."""
    if not 0 < level < 1:
        raise FitlensError(f"The level must lie between 0 and 1, such as 0.95; it is {level}.")


@lru_cache(maxsize=256)
def t_critical(level: float, df: float) -> float:
    """The t that holds `level` of the distribution between −t and t. Infinite df is the normal."""
    check_level(level)
    if df <= 0:
        return math.nan

    def excess(log_t: float) -> float:
        t = math.exp(log_t)
        tail = t_p_value(t, df)
        return math.log(max(tail, 1e-300)) - math.log1p(-level)

    # On log scales the tail is concave, so secant steps from above close in without overshooting.
    far = 1.0
    while excess(far) > 0:
        far += 0.5
    near, far = far, far + 0.01
    near_excess, far_excess = excess(near), excess(far)
    while near_excess > far_excess and abs(far - near) > 1e-15:
        step = near_excess * (far - near) / (far_excess - near_excess)
        far, far_excess, near = near, near_excess, near - step
        near_excess = excess(near)
    return math.exp(near)


def _beta_tail(a: float, b: float, x: float, y: float) -> float:
    """Iₓ(a, b) for x up to about the mean, by DiDonato and Morris's continued fraction."""
    shortfall = a * y - b * x
    fraction = upper = a * (shortfall + 1) / (a + 1)
    lower = 0.0
    for m in range(1, 100_000):
        span = a + 2 * m - 1
        shared = m * (b - m) * x / span
        numerator = (a + m - 1) * (a + b + m - 1) * shared * x / span
        denominator = m + shared + (a + m) * (shortfall + 1 + m * (1 + y)) / (span + 2)
        lower = 1 / (denominator + numerator * lower)
        upper = denominator + numerator / upper
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    # xᵃyᵇ / B(a, b), arranged so that large log-gammas cancel on paper and not in floating point.
    log_front = (
        math.log(a * b / (a + b)) / 2
        - _LOG_ROOT_TWO_PI
        + (_stirling_error(a + b) - _stirling_error(a) - _stirling_error(b))
        - _deviance(a, (a + b) * x, -shortfall)
        - _deviance(b, (a + b) * y, shortfall)
    )
    return math.exp(log_front - math.log(fraction))


def _t_series(t: Array, df: float) -> Array:
    """p = Iₓ(df/2, ½) at x = df/(df + t²) or, near zero, 1 − I₁₋ₓ(½, df/2), by the series

    Iₓ(a, b) = xᵃ(1 − x)ᵇ / (a·B(a, b)) · (1 + Σₙ Πₖ≤ₙ x·(a + b + k)/(a + 1 + k)).
    """
    a, odds, k = df / 2, t**2 / df, np.arange(64)
    x, y, is_near = 1 / (1 + odds), odds / (1 + odds), odds < 1
    ratios = (
        np.minimum(x, y)[:, None] * (a + 0.5 + k) / (np.where(is_near, 1.5, a + 1)[:, None] + k)
    )
    # log(Γ(a + ½) / (Γ(a)·√a)), and then 2xᵃ√y / B(a, ½)
    gammas = a * math.log1p(1 / df) - 0.5 + _stirling_error(a + 0.5) - _stirling_error(a)
    front = np.sqrt(y * (4 * a / math.pi)) * np.exp(gammas - a * np.log1p(odds))
    area = front * (1 + ratios.cumprod(axis=1).sum(axis=1))
    return np.asarray(np.where(is_near, 1 - area, area / df))


@lru_cache(maxsize=256)
def _stirling_error(z: float) -> float:
    """What Stirling's formula leaves out of log Γ(z)."""
    if z < 20:
        return math.lgamma(z) - (z - 0.5) * math.log(z) + z - _LOG_ROOT_TWO_PI
    w = 1 / (z * z)
    return (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w / 1680))) / z


def _deviance(count: float, expected: float, gap: float) -> float:
    """count·log(count / expected) + gap, where gap = expected − count is known more exactly."""
    if abs(gap) > count / 2:
        return gap - count * (math.log(expected) - math.log(count))
    return gap - count * math.log1p(gap / count)
