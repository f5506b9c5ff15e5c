"""Seeded data. A seed gives the same numbers in every browser and release."""

import math
import random
from typing import Any

import numpy as np

from ..errors import FitlensError
from ..normal import normal_quantile
from ..numerics import Array, Indices, deviations, length, quiet
from ..ranks import stable_order
from ..solvers.qr import factorise

Shape = int | tuple[int, ...]
_MAX_VALUES = 20_000_000


class RandomStream:
    """Arrays drawn from `random.Random(seed).random()`, whose sequence Python promises to keep."""

    def __init__(self, seed: int = 0) -> None:
        if not isinstance(seed, int | np.integer):
            raise FitlensError(f"The seed must be a whole number; it is {seed!r}.")
        self._source = random.Random(int(seed))

    def uniform(self, shape: Shape) -> Array:
        """Values from 0 up to 1, each built from two 32-bit words just as `random()` builds it."""
        sizes = shape if isinstance(shape, tuple) else (shape,)
        count = math.prod(check_count(size, "A size", 0) for size in sizes)
        check_count(count, "The number of values", 0)
        words = np.frombuffer(self._source.randbytes(8 * count), dtype="<u4")
        bits: Array = (words[::2] >> 5) * 2.0**26 + (words[1::2] >> 6)
        return (bits * 2.0**-53).reshape(shape)

    def normal(self, shape: Shape) -> Array:
        """Standard normal values."""
        return normal_quantile(np.maximum(self.uniform(shape), 2.0**-54))

    def integers(self, limit: int, shape: Shape) -> Indices:
        """Whole numbers from 0 to limit − 1."""
        return (self.uniform(shape) * limit).astype(np.intp)

    def permutations(self, shape: Shape) -> Indices:
        """Shuffles of 0, 1, 2, … along the last axis."""
        return stable_order(self.uniform(shape))


def check_count(count: Any, name: str, least: int) -> int:
    """The count as an int. It must be a whole number from `least` up to the limit."""
    if not isinstance(count, int | np.integer) or not least <= count <= _MAX_VALUES:
        raise FitlensError(
            f"{name} must be a whole number from {least} to {_MAX_VALUES:,}; it is {count!r}."
        )
    return int(count)


def bivariate_normal(
    rho: float, n: int, seed: int = 0, *, samples: int | None = None
) -> tuple[Array, Array]:
    """Standard normal x and y whose population correlation is ρ; with `samples`, a row for each."""
    _check_correlation(rho)
    draws = RandomStream(seed).normal((n, 2) if samples is None else (samples, n, 2))
    x, noise = draws[..., 0], draws[..., 1]
    return x, rho * x + math.sqrt(1 - rho * rho) * noise


def data_with_r(r: float, n: int, seed: int = 0) -> tuple[Array, Array]:
    """x and y with means 0, standard deviations 1 and a sample correlation of exactly r.

    With one seed, the points move smoothly as r changes.
    """
    _check_correlation(r)
    x, y = data_with_moments([0, 0], [[1, r], [r, 1]], n, seed)
    return x, y


def data_with_moments(means: Any, covariance: Any, n: int, seed: int = 0) -> Array:
    """Normal-looking columns with exactly these sample means and covariances: columns × n."""
    count = np.size(means)
    check_count(n, "n", count + 1)
    return match_moments(RandomStream(seed).normal((n, count)).T, means, covariance)


@quiet
def match_moments(columns: Any, means: Any, covariance: Any) -> Array:
    """Shift, stretch and shear columns to exactly these sample means and covariances (n − 1).

    The first column is only shifted and stretched, so a drawn shape stays recognisable.
    """
    try:
        data, centres, target = (np.array(v, dtype=float) for v in (columns, means, covariance))
    except (TypeError, ValueError):
        raise FitlensError(
            "The columns, means and covariances must be tables of numbers."
        ) from None
    count = centres.size
    if data.ndim != 2 or len(data) != count or target.shape != (count, count) or not data.size:
        raise FitlensError("Give a column, a mean and a row of covariances for each variable.")
    if not all(np.isfinite(values).all() for values in (data, centres, target)):
        raise FitlensError("The columns, means and covariances must all be finite numbers.")
    sizes = np.array([length(column) for column in data])
    qr = factorise(np.array([deviations(column) for column in data]), sizes)
    if qr.dependencies:
        raise FitlensError(
            "The points lie on a straight line or plane, so no stretching can give them scatter. "
            "Move or add a point."
        )
    whitened = qr.qt * math.sqrt(data.shape[1] - 1)
    return np.asarray(centres.reshape(-1, 1) + _cholesky(target) @ whitened)


def _cholesky(covariance: Array) -> Array:
    """L with L·Lᵀ = covariance. Unlike NumPy's, it allows a correlation of exactly ±1."""
    lower = np.zeros_like(covariance)
    for k in range(len(covariance)):
        rest = covariance[k:, k] - lower[k:] @ lower[k]
        if rest[0] > 1e-15 * abs(covariance[k, k]):
            lower[k:, k] = rest / math.sqrt(rest[0])
    spreads = np.sqrt(np.abs(np.diag(covariance)))
    if (np.abs(lower @ lower.T - covariance) > 1e-10 * np.outer(spreads, spreads)).any():
        raise FitlensError(
            "No data can have these covariances. The matrix must be symmetric and positive "
            "semi-definite, so check for correlations beyond ±1 or that contradict each other."
        )
    return lower


def _check_correlation(r: float) -> None:
    if not -1 <= r <= 1:
        raise FitlensError(f"A correlation must lie from −1 to 1; it is {r}.")
