"""Small tools that keep floating-point trouble out of the statistics."""

import math
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, Self, TypeVar, overload

import numpy as np
from numpy import ndarray

Array = ndarray[Any, np.dtype[np.floating[Any]]]
Mask = ndarray[Any, np.dtype[np.bool_]]
Indices = ndarray[Any, np.dtype[np.signedinteger[Any]]]
P = ParamSpec("P")
T = TypeVar("T")

EPSILON = 2.0**-52
GOLDEN = (math.sqrt(5) - 1) / 2  # Its multiples spread evenly, with no period to resonate with.


def quiet(function: Callable[P, T]) -> Callable[P, T]:
    """Run without NumPy's warnings. Results are checked instead, as WebAssembly has no flags."""
    return np.errstate(all="ignore")(function)


class lazy(Generic[T]):
    """An attribute that is computed on first use, without warnings, and is then read-only."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = quiet(compute)
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> T: ...
    def __get__(self, instance: object, owner: type | None = None) -> T | Self:
        if instance is None:
            return self
        value = self.compute(instance)
        if isinstance(value, ndarray):
            value.flags.writeable = False
        if self.is_worth_keeping(instance):
            vars(instance)[self.name] = value
        return value

    def is_worth_keeping(self, instance: Any) -> bool:
        """If not, it is computed again at each use."""
        return True


class Immutable:
    """A result, whose public attributes cannot be changed."""

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"Results cannot be changed, so {name} cannot be set.")
        super().__setattr__(name, value)


def read_only(values: Array) -> Array:
    """The same array, locked."""
    values.flags.writeable = False
    return values


def defined(value: float) -> float | None:
    """A plain float, or None in place of NaN and infinity."""
    return float(value) + 0.0 if math.isfinite(value) else None


def finite_or_nan(values: Array) -> Array:
    """A copy with NaN in place of infinity."""
    return np.where(np.isinf(values), np.nan, values)


def squared_ratio(top: float, bottom: float) -> float:
    """(top / bottom)², or NaN if the bottom is zero."""
    return (top / bottom) * (top / bottom) if bottom else math.nan


def extremes(values: Array) -> tuple[float, float]:
    """The least and greatest value, or NaN. On short columns this is far quicker than `min`."""
    return values.item(values.argmin()), values.item(values.argmax())


def largest(values: Array) -> float:
    """The greatest absolute value."""
    low, high = extremes(values)
    return max(high, -low)


def binary_exponent(size: float) -> int:
    """The power of two just above a size. Scaling by it loses no digits."""
    return max(-1021, min(1023, math.frexp(size)[1]))


def length(values: Array) -> float:
    """√Σv², also where the squares would overflow or vanish."""
    total = float(values.dot(values))
    if 1e-280 < total < 1e280:
        return math.sqrt(total)
    size = largest(values) if values.size else 0.0
    if size == 0 or not math.isfinite(size):
        return size
    scaled = values / size
    return size * math.sqrt(scaled.dot(scaled))


def is_constant(values: Array) -> bool:
    """True if the values differ by rounding at most, as 0.3 and 0.1 + 0.2 do."""
    low, high = extremes(values)
    return high - low <= 2 * EPSILON * max(high, -low)


def mean(values: Array, weights: Array | None = None) -> float:
    """Σw·v / Σw."""
    if weights is None:
        return float(values.sum()) / len(values)
    return float((values * (weights / weights.sum())).sum())


def deviations(values: Array, weights: Array | None = None) -> Array:
    """Distances from the mean. The second pass removes the rounding error of the first."""
    if is_constant(values):
        return np.zeros(len(values))
    centred = values - mean(values, weights)
    centred -= mean(centred, weights)
    return centred


def median(values: Array) -> float:
    """As np.median, which would load all of numpy.ma."""
    lower, upper = (len(values) - 1) // 2, len(values) // 2
    ordered = np.partition(values, (lower, upper))
    return float(ordered[lower] / 2 + ordered[upper] / 2)


def pearson(x: Array, y: Array, weights: Array | None = None) -> float | None:
    """r, as the cosine of the angle between the two columns of deviations."""
    roots = 1.0 if weights is None else np.sqrt(weights / weights.max())
    dx, dy = deviations(x, weights) * roots, deviations(y, weights) * roots
    lengths = length(dx), length(dy)
    if not all(0 < size < math.inf for size in lengths):
        return None
    u, v = dx / lengths[0], dy / lengths[1]
    value = float(u.dot(v))
    if abs(value) < 0.5:
        rounding = 2 * EPSILON * (1 + largest(x) / lengths[0] + largest(y) / lengths[1])
        return 0.0 if abs(value) < min(rounding, 1e-10) else value
    # Near ±1 the gap between the unit vectors is more exact, and cannot carry r past 1.
    gap = u - v if value > 0 else u + v
    return math.copysign(1 - float(gap.dot(gap)) / 2, value)
