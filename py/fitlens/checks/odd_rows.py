"""Tests for rows that stand apart, alone or in a group whose members hide each other."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..distributions import f_p_value, t_critical, t_p_value
from ..numerics import Array, Indices, largest, length, mean, median
from ..solvers.influence import Influence
from .residuals import NO_ROWS, ROUNDING, Residuals, inverse

# The share of sound data sets in which each test may raise a false alarm.
OUTLIER_LEVEL = 0.01
OUTLYING_GROUP_LEVEL = 0.001
FAR_ROW_LEVEL = 0.02
FAR_GROUP_LEVEL = 0.014
FAR_ROW_LEVEL_BESIDE_GROUP = 0.008
LONE_GROUP_LEVEL = 0.45
LONE_GROUP_DIVISOR = 8  # Where there is a lone group, every level is divided by this.

LEAST_COOKS_DISTANCE = 1.0
MOST_IN_GROUP = 20
# A group is this many times as far out as the next row: in x, and in its misses.
LEAST_GAP = 1.3
LEAST_T = 2.0  # Each of a group's rows misses the fit of the rest by this many standard errors.
LEAST_LONE_LEVERAGE = 0.7  # of far rows that no other row can check
CLEAR_TREND_T = 3.0


class OddRows(NamedTuple):
    """Positions among the residuals, worst first. `cooks_distance` is the influential rows'."""

    influential: Indices = NO_ROWS
    outliers: Indices = NO_ROWS
    cooks_distance: float = 0.0

    @property
    def all(self) -> Indices:
        """The influential rows and the outliers."""
        return np.concatenate([self.influential, self.outliers])

    def with_outliers(self, rows: Indices) -> "OddRows":
        """The same influential rows, with any others among `rows` as the outliers."""
        return self._replace(outliers=rows[(rows[:, None] != self.influential).all(axis=1)])


class Deletion(NamedTuple):
    """A group of rows, measured against the fit of the others."""

    rows: Indices
    t: Array  # each row's miss, in standard errors
    standard_errors: Array
    t_together: float  # their miss along the direction in which they pull the fit most
    is_concerted: bool  # whether they all pull that way
    f: float  # for giving each of them a coefficient of its own
    df: int
    cooks_distance: float

    @property
    def worst_first(self) -> Indices:
        """The rows, from the one that misses most."""
        return self.rows[np.argsort(-np.abs(self.t), kind="stable")]


def delete(influence: Influence, rows: Indices) -> Deletion | None:
    """The misses without refitting, d = (I − H)⁻¹e, or None if the others cannot fix the fit."""
    q, df = influence.qr.q, influence.df - len(rows)
    own, e = q.at(rows), influence.weighted_residuals[rows] / influence.root_sse
    freedom = np.eye(len(rows)) - own.T @ own
    variances = inverse(freedom)
    if df < 2 or variances is None or not 0 < largest(variances) < 1e13:
        return None
    d = variances @ e
    explained = float(d.dot(e))
    s = math.sqrt(max(1 - explained, ROUNDING**2) / df)
    # Two steps of the power method. The result depends on x alone, so its t test is exact.
    pull = variances @ variances[variances.diagonal().argmax()]
    return Deletion(
        rows,
        d / (s * np.sqrt(variances.diagonal())),
        s * np.sqrt(variances.diagonal()) * influence.root_sse,
        float(pull.dot(e) / (s * np.sqrt(pull @ freedom @ pull))),
        len(set(np.sign(pull * d).tolist())) == 1,
        explained / len(rows) / s**2,
        df,
        length(own @ d) ** 2 * influence.df / max(influence.rank, 1),
    )


def _beyond_gaps(distances: Array, least_gap: float) -> Iterator[Indices]:
    """Each set of two or more of the furthest rows that a gap divides from the rest."""
    n = len(distances)
    most = min(n // 2 - 1, max(3, n // 10), MOST_IN_GROUP)
    furthest = np.argpartition(distances, -most - 1)[-most - 1 :]
    furthest = furthest[np.argsort(-distances[furthest])]
    gaps = distances[furthest[:-1]] > least_gap * distances[furthest[1:]]
    return (np.sort(furthest[: last + 1]) for last in np.flatnonzero(gaps) if last)


def _far_out(residuals: Residuals) -> list[Indices]:
    """The groups that are far out along an axis, or in leverage."""
    influence = residuals.influence
    step = 1 + len(influence.weighted_residuals) // 1000
    distances = (np.abs(axis - median(axis[::step])) for axis in residuals.axes.values())
    groups = {tuple(rows): rows for each in distances for rows in _beyond_gaps(each, LEAST_GAP)}
    if len(residuals.axes) > 1:
        groups |= {tuple(rows): rows for rows in _beyond_gaps(influence.leverage, LEAST_GAP**2)}
    return list(groups.values())


def _off_trend(residuals: Residuals, groups: list[Indices]) -> Iterator[Deletion]:
    """Those of the groups that pull together, away from the trend of the other rows."""
    influence = residuals.influence
    for rows in groups:
        level = FAR_GROUP_LEVEL / len(groups) / residuals.among
        group = delete(influence, rows)
        if group and group.is_concerted and t_p_value(group.t_together, group.df) < level:
            yield group


def lone_group(residuals: Residuals, y: Array) -> Deletion | None:
    """The fewest far rows that set a line's slope alone, if the rest show no clear trend."""
    influence, leverage = residuals.influence, residuals.influence.leverage
    if influence.rank != 2 or largest(leverage) < LEAST_LONE_LEVERAGE / MOST_IN_GROUP:
        return None
    for rows in _far_out(residuals):
        if leverage[rows].sum() >= LEAST_LONE_LEVERAGE and (group := delete(influence, rows)):
            rises = (y[rows] - mean(np.delete(y, rows))) * residuals.root_weights[rows]
            is_clear = largest(rises / group.standard_errors - group.t) >= CLEAR_TREND_T
            return None if is_clear else group
    return None


def _making_the_trend(residuals: Residuals, y: Array) -> Deletion | None:
    """The lone group, if it lies further up or down than the rest suggest.

    A few close rows say little about where distant ones belong, so this test needs a high level,
    and counts the scatter within the group towards s.
    """
    group, df = lone_group(residuals, y), residuals.influence.df - 1
    if not group or not (group.t * (y[group.rows] - mean(y)) > 0).all():
        return None
    variance = (group.df + group.f * len(group.rows) - group.t_together**2) / df
    p = t_p_value(group.t_together / math.sqrt(max(variance, ROUNDING)), df) / 2
    return group if p < LONE_GROUP_LEVEL / residuals.among else None


def _outlying_groups(residuals: Residuals) -> Iterator[Deletion]:
    """Large misses that hide each other by swelling s: Bonferroni's test over all such sets.

    The least of them must be an outlier from the rest too, or one wild row would take in others.
    """
    influence, n = residuals.influence, len(residuals.root_weights)
    for rows in _beyond_gaps(np.fmax(np.abs(influence.standardised), 0), LEAST_GAP):
        level = OUTLYING_GROUP_LEVEL / residuals.among / math.comb(n, len(rows))
        # With few rows left, rounded data can fit perfectly by chance.
        group = delete(influence, rows) if influence.df - len(rows) >= 5 else None
        if (
            group
            and f_p_value(group.f, len(rows), group.df) < level
            and t_p_value(np.abs(group.t).min(), group.df) < OUTLIER_LEVEL / n
        ):
            yield group


def _clearest(groups: Iterator[Deletion]) -> Deletion | None:
    """Of the groups in which every row is off, the one that leaves the least scatter."""
    off = (group for group in groups if np.abs(group.t).min() >= LEAST_T)
    return max(off, key=lambda group: group.f * len(group.rows), default=None)


def _studentised(influence: Influence) -> Array:
    """|t|, which is infinite for a row without which the fit is perfect, and 0 if undefined."""
    return np.fmax(np.abs(influence.standardised * (influence.s / influence.s_without)), 0)


def find_outliers(residuals: Residuals, scatter: Array | None = None) -> Indices:
    """Bonferroni's test of the studentised residuals, against each row's `scatter` in a fan."""
    t = _studentised(residuals.influence) / (1 if scatter is None else scatter)
    df, level = residuals.influence.df - 1, OUTLIER_LEVEL / len(t) / residuals.among
    rows = NO_ROWS
    if t_p_value(largest(t), df) < level:
        rows = np.flatnonzero(t > t_critical(1 - level, df))
    hidden = _clearest(_outlying_groups(residuals)) if scatter is None else None
    if hidden and len(hidden.rows) > len(rows):
        return hidden.worst_first
    return rows[np.argsort(-t[rows], kind="stable")]


def find_odd_rows(residuals: Residuals, own: Influence, y: Array) -> OddRows:
    """The outliers, and the far-out rows that steer the fit.

    A far-out row hides its miss by pulling the fit to itself. So a second test shares out its false
    alarms by (h / (1 − h))², which depends on x alone and gives nearly all of them to such a row.
    What rows do is judged in `own`, the user's model, even where `residuals` allow for a bend.
    """
    if not residuals.can_be_tested:
        return OddRows()
    influence, outliers = residuals.influence, find_outliers(residuals)

    is_far_out = own.leverage > min(2 * own.rank / len(own.leverage), 0.5)
    groups, far_outliers = _far_out(residuals), outliers[is_far_out[outliers]]
    far = _clearest(_off_trend(residuals, groups)) or _making_the_trend(residuals, y)
    rows = far.worst_first if far else far_outliers if len(far_outliers) <= 3 else NO_ROWS
    effect = delete(own, rows) if len(rows) > 1 else None
    if effect and effect.is_concerted and effect.cooks_distance >= LEAST_COOKS_DISTANCE:
        return OddRows(rows, NO_ROWS, effect.cooks_distance).with_outliers(outliers)

    row = int(np.fmax(own.cooks_distance, 0).argmax())
    if is_far_out[row] and own.cooks_distance[row] >= LEAST_COOKS_DISTANCE:
        potential = np.fmax(influence.leverage / influence.one_minus_leverage, 0) ** 2
        level = FAR_ROW_LEVEL_BESIDE_GROUP if groups else FAR_ROW_LEVEL
        level *= potential[row] / potential.sum() / residuals.among
        if row in outliers or t_p_value(_studentised(influence)[row], influence.df - 1) < level:
            odd = OddRows(np.array([row]), NO_ROWS, own.cooks_distance[row])
            return odd.with_outliers(outliers)
    return OddRows(outliers=outliers)
