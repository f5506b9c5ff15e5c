"""What each row does to a least-squares fit, by closed forms that need no refitting."""

import math

import numpy as np

from ..numerics import Array, finite_or_nan, lazy, length
from ..solvers.qr import Factors


class Influence:
    """Diagnostics for the usable rows. `misses` are residuals times the roots of the weights."""

    def __init__(self, factors: Factors, misses: Array) -> None:
        self.factors, self.misses = factors, misses
        self.rank = len(factors.kept)
        self.df = len(misses) - self.rank
        self.root_sse = length(misses)
        self.s = self.root_sse / math.sqrt(self.df) if self.df else math.nan

    @lazy
    def _hat(self) -> tuple[Array, Array]:
        leverage = self.factors.leverage()
        freedom = self.factors.one_minus_leverage(leverage)
        if leverage.max() > 0.999:
            leverage = np.where(leverage > 0.999, 1 - np.nan_to_num(freedom), leverage)
        return leverage, freedom

    @property
    def leverage(self) -> Array:
        return self._hat[0]

    @property
    def freedom(self) -> Array:
        """1 − leverage; NaN for a row that the fit must pass through."""
        return self._hat[1]

    @lazy
    def standardised(self) -> Array:
        """e / (s·√(1 − h))."""
        scale = np.sqrt(self.freedom)
        scale *= self.s or math.nan
        return np.divide(self.misses, scale, out=scale)

    @lazy
    def s_without(self) -> Array:
        """The s of the fit without each row."""
        if self.df < 2:
            return np.full(len(self.misses), np.nan)
        if not self.root_sse:
            return self.freedom * 0
        share_left = 1 - self.standardised**2 / self.df
        roots = self.root_sse * np.sqrt(share_left)
        # Where one row holds nearly all of SSE the subtraction cancels, so add up what is left.
        directions = self.factors.directions
        for row in np.flatnonzero(share_left < 1e-4):
            pull = self.misses[row] / self.freedom[row]
            others = self.misses + directions[:, row].dot(directions) * pull
            others[row] = 0
            left = length(others)
            roots[row] = left if left > 1e-13 * abs(pull) else 0
        return np.asarray(roots / math.sqrt(self.df - 1))

    @lazy
    def studentised(self) -> Array:
        """As `standardised`, with the s of the fit without the row."""
        return finite_or_nan(self.standardised * (self.s / self.s_without))

    @lazy
    def cooks_distance(self) -> Array:
        distance = self.standardised * self.standardised
        distance *= self.leverage
        distance /= self.freedom
        distance /= self.rank or math.nan
        return distance

    @lazy
    def dffits(self) -> Array:
        return np.asarray(self.studentised * np.sqrt(self.leverage / self.freedom))

    def steps(self) -> Array:
        """How far the fit moves back along each direction when a row goes: rank × rows."""
        return np.asarray(self.factors.directions * (self.misses / self.freedom))
