"""Numbers of about 32 digits, each held as the sum of two doubles (Dekker, 1971).

The parts may be floats or arrays. Unlike `longdouble`, this is the same on every platform.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..numerics import largest


class DoubleDouble:
    """high + low, where low holds what rounding took from high."""

    __slots__ = ("high", "low")
    __array_ufunc__ = None  # Makes `array * self` come here.

    def __init__(self, high: Any, low: Any = 0.0) -> None:
        self.high, self.low = high, low

    def __getitem__(self, index: Any) -> "DoubleDouble":
        return DoubleDouble(self.high[index], self.low[index])

    def __setitem__(self, index: Any, value: "DoubleDouble") -> None:
        self.high[index], self.low[index] = value.high, value.low

    def copy(self) -> "DoubleDouble":
        """Of an array."""
        return DoubleDouble(self.high.copy(), self.low.copy())

    def __neg__(self) -> "DoubleDouble":
        return DoubleDouble(-self.high, -self.low)

    def __add__(self, other: Any) -> "DoubleDouble":
        high, low = _parts(other)
        total = self.high + high
        taken = total - self.high
        error = (self.high - (total - taken)) + (high - taken) + (self.low + low)
        rounded = total + error
        return DoubleDouble(rounded, error - (rounded - total))

    def __sub__(self, other: Any) -> "DoubleDouble":
        return self.__add__(-other)

    def __mul__(self, other: Any) -> "DoubleDouble":
        # A product with a power of two is exact.
        if isinstance(other, float) and abs(math.frexp(other)[0]) == 0.5:
            return DoubleDouble(self.high * other, self.low * other)
        high, low = _parts(other)
        product = self.high * high
        (a, b), (c, d) = _halves(self.high), _halves(high)
        error = ((a * c - product) + a * d + b * c) + b * d
        return DoubleDouble(product, error + (self.high * low + self.low * high))

    __radd__ = __add__
    __rmul__ = __mul__

    def rounded(self) -> Any:
        """The nearest double."""
        return self.high + self.low

    def summed(self, add_up: Callable[[Any], Any] = np.ndarray.sum) -> "DoubleDouble":
        """An array's sum to about 32 digits, or the sums of whichever entries `add_up` takes."""
        # Rounded to one coarse grid, the leading digits of all the terms add up exactly.
        grid = math.ldexp(4.0, math.frexp(largest(self.high) * self.high.size)[1])
        leading = (self.high + grid) - grid
        rest = (self.high - leading) + self.low
        return DoubleDouble(add_up(leading)).__add__(add_up(rest))


def _parts(number: Any) -> tuple[Any, Any]:
    return (number.high, number.low) if isinstance(number, DoubleDouble) else (number, 0.0)


def _halves(number: Any) -> tuple[Any, Any]:
    """Two halves of 26 bits, so that their products are exact."""
    stretched = number * (2.0**27 + 1)
    high = stretched - (stretched - number)
    return high, number - high
