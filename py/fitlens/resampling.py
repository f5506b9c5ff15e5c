"""The bootstrap and the permutation test, for a line's slope and for r."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .distributions import check_level, normal_p_value, t_critical
from .errors import FitlensError
from .formatting import format_number, format_p
from .inputs import Predictors, Values
from .notes import Note
from .numerics import Array, defined, deviations, is_constant, length, quiet, read_only
from .sample import make_sample
from .simulate.generators import RandomStream, check_count
from .simulate.many_lines import Lines, fit_lines

_BATCH_CELLS = 65_536


class Resampled(NamedTuple):
    """A statistic of the data, its value in each resample, and their percentile interval."""

    observed: float
    values: Array
    standard_error: float | None
    interval: tuple[float, float] | None

    def __repr__(self) -> str:
        ends = " to ".join(map(format_number, self.interval or [None]))
        error = format_number(self.standard_error)
        return f"{format_number(self.observed)}, standard error {error}, interval {ends}"


class Bootstrap(NamedTuple):
    """How the slope and r vary when the rows are drawn again with replacement."""

    slope: Resampled
    r: Resampled
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        return "\n".join([f"slope = {self.slope}", f"r = {self.r}", *self.notes])


class PermutationTest(NamedTuple):
    """The intervals show what chance alone gives. Slope and r rise together, so they share a p."""

    slope: Resampled
    r: Resampled
    p_value: float
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        line = f"r = {format_number(self.r.observed)}, p = {format_p(self.p_value)}"
        return "\n".join([f"{line} from {len(self.r.values):,} shuffles", *self.notes])


@quiet
def bootstrap(
    x: Predictors, y: Values, resamples: int = 2000, seed: int = 0, *, level: float = 0.95
) -> Bootstrap:
    """Refit the line to rows drawn with replacement. The intervals are of expanded percentiles."""
    xs, ys, notes = _prepare(x, y, resamples, level)
    stream, n = RandomStream(seed), len(xs)

    def draw(count: int) -> Lines:
        rows = stream.integers(n, (count, n))
        return fit_lines(xs[rows], ys[rows])

    slope, r = _resample(xs, ys, draw, resamples, _expanded(level, xs))
    if flat := int(np.isnan(r.values).sum()):
        text = f"In {flat:,} resamples x or y did not vary; undefined values are left out."
        notes.append(Note(text, "undefined"))
    return Bootstrap(slope, r, tuple(notes))


@quiet
def permutation_test(
    x: Predictors, y: Values, resamples: int = 2000, seed: int = 0, *, level: float = 0.95
) -> PermutationTest:
    """Shuffle y against x, to see how often chance gives a slope at least this steep."""
    xs, ys, notes = _prepare(x, y, resamples, level)
    stream = RandomStream(seed)

    def draw(count: int) -> Lines:
        return fit_lines(xs, ys[stream.permutations((count, len(xs)))])

    slope, r = _resample(xs, ys, draw, resamples, level)
    as_strong = int((np.abs(r.values) >= abs(r.observed) - 1e-12).sum())
    # The data count as one of the shuffles, so p is never 0.
    return PermutationTest(slope, r, (as_strong + 1) / (resamples + 1), tuple(notes))


def _expanded(level: float, x: Array) -> float:
    """The share of the resamples that an interval must hold, to cover at `level` (Hesterberg).

    Resamples vary too little, by √((n − 2)/n), and their spread is itself an estimate, which calls
    for t in place of z. That spread rests on fewer degrees of freedom if a few x are far out.
    """
    n, centred = len(x), deviations(x)
    leverage = (centred / length(centred)) ** 2
    df = min(n - 2, 2 / float(leverage.dot(leverage)))
    return 1 - normal_p_value(math.sqrt(n / (n - 2)) * t_critical(level, df))


def _prepare(
    x: Predictors, y: Values, resamples: int, level: float
) -> tuple[Array, Array, list[Note]]:
    check_count(resamples, "The number of resamples", 1)
    check_level(level)
    sample = make_sample(x, y)
    xs = sample.only_x("Resampling")
    sample.require_rows(3, "Resampling")
    if is_constant(xs) or is_constant(sample.y):
        raise FitlensError(
            "x or y does not vary, so there is nothing to resample. Choose another.", "constant"
        )
    return xs, sample.y, sample.notes


def _resample(
    x: Array, y: Array, draw: Callable[[int], Lines], resamples: int, level: float
) -> tuple[Resampled, Resampled]:
    size = max(1, _BATCH_CELLS // len(x))
    batches = [draw(min(size, resamples - done)) for done in range(0, resamples, size)]
    observed = fit_lines(x, y)
    return (
        _summarise(float(observed.slope), np.concatenate([b.slope for b in batches]), level),
        _summarise(float(observed.r), np.concatenate([b.r for b in batches]), level),
    )


def _summarise(observed: float, values: Array, level: float) -> Resampled:
    ordered = np.sort(values[~np.isnan(values)])
    last = len(ordered) - 1
    if last < 1:
        return Resampled(observed, read_only(values), None, None)
    places = [last * (1 - level) / 2, last * (1 + level) / 2]
    low, high = np.interp(places, np.arange(last + 1), ordered).tolist()
    error = defined(length(deviations(ordered)) / math.sqrt(last))
    return Resampled(observed, read_only(values), error, (low, high))
