"""Text that carries its meaning as a type, so that no program need read the words."""

from typing import Generic, Literal, Self, TypeVar

Kind = TypeVar("Kind")

NoteKind = Literal[
    "left out",  # rows that were not used
    "reference level",  # what a group's terms are differences from
    "dropped term",
    "no intercept",
    "origin",  # the equation is in (x − x₀), while the coefficients are for x
    "method",  # how the model was fitted, and on which scale
    "undefined",  # why a number is None or NaN
    "extrapolation",
    "caution",  # the result is not what its name suggests
]


class Tagged(str, Generic[Kind]):
    """An ordinary string with a `kind`."""

    kind: Kind

    def __new__(cls, text: str, kind: Kind) -> Self:
        tagged = super().__new__(cls, text)
        tagged.kind = kind
        return tagged

    def __reduce__(self) -> tuple[type[Self], tuple[str, Kind]]:
        return type(self), (str(self), self.kind)


class Note(Tagged[NoteKind]):
    """A sentence about a result: a string, whose `kind` says what it is about."""
