"""Checks on plain JSON. A state can come from a stranger's link, so every value has a bound."""

from collections.abc import Callable, Collection
from typing import Any

from fitlens.errors import FitlensError

Shape = Callable[[Any], bool]

LARGEST = 1.7e308


class StateError(FitlensError):
    """A state that Fitlens could not have made."""


class NewerStateError(StateError):
    """A state that only a later release could have made."""


def boolean(value: Any) -> bool:
    return isinstance(value, bool)


def number(low: float = -LARGEST, high: float = LARGEST) -> Shape:
    return lambda value: type(value) in (int, float) and low <= value <= high


def integer(low: int, high: int) -> Shape:
    return lambda value: type(value) is int and low <= value <= high


def text(longest: int) -> Shape:
    return lambda value: isinstance(value, str) and len(value) <= longest


def index(below: int) -> Shape:
    """A whole number written as text, as the keys of a JSON object must be."""
    return lambda key: (
        isinstance(key, str)
        and key.isascii()
        and key.isdigit()
        and len(key) < 12
        and int(key) < below
    )


def one_of(options: Collection[str]) -> Shape:
    return lambda value: isinstance(value, str) and value in options


def either(*shapes: Shape) -> Shape:
    return lambda value: any(shape(value) for shape in shapes)


def optional(shape: Shape) -> Shape:
    return lambda value: value is None or shape(value)


def list_of(item: Shape, longest: int, shortest: int = 0) -> Shape:
    return lambda value: (
        isinstance(value, list) and shortest <= len(value) <= longest and all(map(item, value))
    )


def mapping(key: Shape, item: Shape, longest: int) -> Shape:
    return lambda value: (
        isinstance(value, dict)
        and len(value) <= longest
        and all(map(key, value))
        and all(map(item, value.values()))
    )


def record(**parts: Shape) -> Shape:
    """An object with these parts and no others. Only optional ones may be absent."""
    return lambda value: (
        isinstance(value, dict)
        and value.keys() <= parts.keys()
        and all(shape(value.get(name)) for name, shape in parts.items())
    )
