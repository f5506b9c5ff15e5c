"""Checks on plain JSON. A state can come from a stranger's link, so every value has a bound."""

import math
from collections.abc import Callable, Collection
from typing import Any

from fitlens.errors import FitlensError

Shape = Callable[[Any], bool]

LARGEST = 1.7e308


class StateError(FitlensError):
    """A state that Fitlens could not have made."""


class NewerStateError(StateError):
    """A state that only a later release could have made."""


class _Bulk:
    """A shape that can vouch for many values with no Python call for each.

    A student's own data are thousands of edited cells, and a class has hundreds of students.
    """

    def __init__(self, one: Shape, many: Callable[[Collection[Any]], bool]) -> None:
        self.one, self.many = one, many

    def __call__(self, value: Any) -> bool:
        return self.one(value)


def _all_have(shape: Shape, values: Collection[Any]) -> bool:
    if not isinstance(shape, _Bulk):
        return all(map(shape, values))
    return not values or shape.many(values) or all(map(shape.one, values))


def _between(types: set[type], low: float, high: float) -> Shape:
    def many(values: Collection[Any]) -> bool:
        is_within = {*map(type, values)} <= types and low <= min(values) and max(values) <= high
        return is_within and not math.isnan(sum(values, 0.0))  # min and max pass over a NaN.

    return _Bulk(lambda value: type(value) in types and low <= value <= high, many)


def boolean(value: Any) -> bool:
    return isinstance(value, bool)


def number(low: float = -LARGEST, high: float = LARGEST) -> Shape:
    return _between({int, float}, low, high)


def integer(low: int, high: int) -> Shape:
    return _between({int}, low, high)


def text(longest: int) -> Shape:
    return lambda value: isinstance(value, str) and len(value) <= longest


def index(below: int) -> Shape:
    """A whole number written as text, as the keys of a JSON object must be."""

    def is_digits(key: Any) -> bool:
        return isinstance(key, str) and key.isascii() and key.isdigit()

    def many(keys: Collection[Any]) -> bool:
        if {*map(type, keys)} != {str} or "" in keys:
            return False
        return is_digits("".join(keys)) and max(map(len, keys)) < len(str(below))

    return _Bulk(lambda key: is_digits(key) and len(key) < 12 and int(key) < below, many)


def one_of(options: Collection[str]) -> Shape:
    return lambda value: isinstance(value, str) and value in options


def either(*shapes: Shape) -> Shape:
    return _Bulk(
        lambda value: any(shape(value) for shape in shapes),
        lambda values: any(isinstance(one, _Bulk) and one.many(values) for one in shapes),
    )


def optional(shape: Shape) -> Shape:
    return either(lambda value: value is None, shape)


def list_of(item: Shape, longest: int, shortest: int = 0) -> Shape:
    return lambda value: (
        isinstance(value, list) and shortest <= len(value) <= longest and _all_have(item, value)
    )


def mapping(key: Shape, item: Shape, longest: int) -> Shape:
    return lambda value: (
        isinstance(value, dict)
        and len(value) <= longest
        and _all_have(key, value)
        and _all_have(item, value.values())
    )


def record(**parts: Shape) -> Shape:
    """An object with these parts and no others. Only optional ones may be absent."""
    return lambda value: (
        isinstance(value, dict)
        and value.keys() <= parts.keys()
        and all(shape(value.get(name)) for name, shape in parts.items())
    )
