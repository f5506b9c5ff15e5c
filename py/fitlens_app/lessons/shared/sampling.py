"""Simulated samples from a population whose line is known, and intervals as statistics."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

import fitlens

from ... import marks
from ...fields import Command, Field, State
from ...marks import Array, Colour
from ...shapes import integer
from ...view import Stat, is_defined, stat
from .cloud import Cloud, FixedCloud, Precision
from .fitting import leftover
from .own_data import Pair, UnsuitedError

SEEDS = 1000
SEED = Field[int]("draw", 0, integer(0, SEEDS - 1))
# Steps of this size, round and round, fill an interval evenly however many there are.
GOLDEN = (5**0.5 - 1) / 2


def redraw(label: str) -> Command:
    """The button that moves on to the next seed."""
    return Command("redraw", _next_seed, label)


def _next_seed(state: State, action: object) -> State:
    return SEED.set(state, (SEED(state) + 1) % SEEDS)


@lru_cache(maxsize=4)
def noise(count: int, n: int, seed: int = 0) -> Array:
    """Standard normal errors for `count` samples of n."""
    return fitlens.RandomStream(seed).normal((count, n))


def with_scatter(pair: Pair, fewest: int = 3) -> Pair:
    """The pair, if it has enough rows and they do not all lie on one line."""
    if (n := len(pair.x.values)) < fewest:
        raise UnsuitedError(f"This step needs at least {fewest} rows. You have {n}.")
    if (FixedCloud(pair).fit.r2 or 0) > 1 - 1e-10:
        raise UnsuitedError("Your points lie exactly on a line, so there is no scatter to study.")
    return pair


class Estimates(NamedTuple):
    """Each sample's line, with its slope's standard error on `df` degrees of freedom."""

    intercept: Array
    slope: Array
    error: Array
    df: int

    def intervals(self, level: float = 0.95) -> tuple[Array, Array]:
        """The ends of each slope's confidence interval."""
        margin = fitlens.t_critical(level, self.df) * self.error
        return self.slope - margin, self.slope + margin


def estimates(x: Array, samples: Array) -> Estimates:
    """A line for each row of samples, all taken at the same x."""
    lines, dx, df = fitlens.fit_lines(x, samples), x - x.mean(), len(x) - 2
    error = np.sqrt(np.square(leftover(x, samples)).sum(axis=1) / df / dx.dot(dx))
    return Estimates(lines.intercept, lines.slope, error, df)


class Population:
    """A model world: a cloud's line is the truth, and its s is the SD of normal errors."""

    def __init__(self, cloud: Cloud) -> None:
        self.cloud, self.sigma = cloud, cloud.fit.s or 0.0
        self.slope = float(cloud.fit.coefficients[1])
        ends = self.mean(np.array([cloud.x.min(), cloud.x.max()]))
        reach = 3.3 * self.sigma
        self.up = marks.axis(cloud.up["label"], ends - reach, ends + reach, pad=0.02)
        self.source = "Simulated from the line and scatter of " + (
            "your data" if cloud.pair.is_own else f"real {cloud.pair.case}s"
        )

    def mean(self, x: Array) -> Array:
        """The true line."""
        return np.asarray(self.cloud.y.mean() + self.slope * (x - self.cloud.x.mean()))

    def places(self, n: int) -> Array:
        """n values of x, spread as the cloud's are. A larger sample keeps those of a smaller."""
        ordered = np.sort(self.cloud.x)
        ranks = (0.5 + GOLDEN * np.arange(n)) % 1 * (len(ordered) - 1)
        x = np.interp(ranks, np.arange(len(ordered)), ordered)
        if np.ptp(x[:10]) == 0:  # Even the smallest sample needs two values of x.
            x[:2] = ordered[0], ordered[-1]
        return np.asarray(x)

    def samples(self, errors: Array) -> tuple[Array, Array]:
        """x, and a row of y for each row of errors in units of σ."""
        x = self.places(errors.shape[1])
        return x, self.mean(x) + self.sigma * errors

    def standard_error(self, n: int) -> float:
        """The SD of the slopes of all samples of n: σ/√Σ(x − x̄)²."""
        return self.sigma / float(self.places(n).std() * n**0.5)


def span(
    name: str,
    label: str,
    ends: Array,
    digits: Precision,
    decimals: int = 2,
    colour: Colour | None = None,
) -> Stat:
    """An interval, from its two ends."""
    low, high = map(float, ends)
    if not is_defined(low + high):
        return stat(name, label, None, colour=colour)
    text = f"{digits.text(low, decimals)} to {digits.text(high, decimals)}"
    return stat(name, label, low, text, colour) | {"upper": high}


def tally(name: str, label: str, hits: np.typing.NDArray[np.bool_], term: str) -> Stat:
    """How many of some trials succeeded. Its value is their share."""
    share = float(hits.mean()) if len(hits) else None
    return stat(name, label, share, f"{hits.sum():,} of {len(hits):,}") | {"term": term}


def carried_over(errors: Array, share: float) -> Array:
    """Errors with the same SD, each of which keeps a share of the one before it in its row."""
    result = errors.copy()
    for k in range(1, errors.shape[-1]):
        result[..., k] = share * result[..., k - 1] + (1 - share**2) ** 0.5 * errors[..., k]
    return result
