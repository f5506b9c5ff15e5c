"""What each row does to a least-squares fit, by closed forms that need no refitting."""

import math

import numpy as np

from ..numerics import Array, finite_or_nan, lazy, length, quiet
from .qr import QR


class Influence:
    """Diagnostics for the usable rows. The weighted residuals are √w·e.

    Each is as large as a column, so only those that the others are made from are kept.
    """

    def __init__(self, qr: QR, weighted_residuals: Array) -> None:
        self.qr, self.weighted_residuals = qr, weighted_residuals
        self.rank = len(qr.kept)
        self.df = len(weighted_residuals) - self.rank
        self.root_sse = length(weighted_residuals)
        self.s = self.root_sse / math.sqrt(self.df) if self.df else math.nan

    @lazy
    def _hat(self) -> tuple[Array, Array]:
        leverage = self.qr.q.leverage()
        freedom = self.qr.one_minus_leverage(leverage)
        if leverage.max() > 0.999:
            leverage = np.where(leverage > 0.999, 1 - np.fmax(freedom, 0), leverage)
        return leverage, freedom

    @property
    def leverage(self) -> Array:
        """h, the weight of each row's own y in its ŷ."""
        return self._hat[0]

    @property
    def one_minus_leverage(self) -> Array:
        """1 − leverage; NaN for a row that the fit must pass through."""
        return self._hat[1]

    @lazy
    def standardised(self) -> Array:
        """e / (s·√(1 − h))."""
        scale = np.sqrt(self.one_minus_leverage)
        scale *= self.s or math.nan
        return np.divide(self.weighted_residuals, scale, out=scale)

    @property
    @quiet
    def s_without(self) -> Array:
        """The s of the fit without each row."""
        if self.df < 2:
            return np.full(len(self.weighted_residuals), np.nan)
        if not self.root_sse:
            return self.one_minus_leverage * 0
        share_left = 1 - self.standardised**2 / self.df
        roots = self.root_sse * np.sqrt(share_left)
        # Where one row holds nearly all of SSE the subtraction cancels, so add up what is left.
        q = self.qr.q
        for row in np.flatnonzero(share_left < 1e-4):
            pull = self.weighted_residuals[row] / self.one_minus_leverage[row]
            others = self.weighted_residuals + q.combine(q.at(np.array([row]))[:, 0]) * pull
            others[row] = 0
            left = length(others)
            roots[row] = left if left > 1e-13 * abs(pull) else 0
        return np.asarray(roots / math.sqrt(self.df - 1))

    @property
    @quiet
    def studentised(self) -> Array:
        """As `standardised`, with the s of the fit without the row."""
        return finite_or_nan(self.standardised * (self.s / self.s_without))

    @property
    @quiet
    def cooks_distance(self) -> Array:
        """z²·h / (p·(1 − h)), for the standardised residual z."""
        distance = self.standardised * self.standardised
        distance *= self.leverage
        distance /= self.one_minus_leverage
        distance /= self.rank or math.nan
        return distance

    @property
    @quiet
    def dffits(self) -> Array:
        """The studentised residual × √(h/(1 − h))."""
        return np.asarray(self.studentised * np.sqrt(self.leverage / self.one_minus_leverage))

    def steps(self) -> Array:
        """R(β − β₍ᵢ₎) = qᵢ·e/(1 − h), for each row i that is left out: rank × rows."""
        return np.asarray(self.qr.qt * (self.weighted_residuals / self.one_minus_leverage))
