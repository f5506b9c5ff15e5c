"""Controls, as a view holds them. Each sends its new `value` to the field or command `id`."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

from .marks import Target
from .results import Reveals

# Each option's value and label.
Options = Sequence[tuple[str, str]]


class Labelled(TypedDict):
    id: Target
    label: str
    reveals: NotRequired[Reveals]


class SliderControl(Labelled):
    kind: Literal["slider"]
    value: float
    min: float
    max: float
    step: float
    text: str


class ChoiceControl(Labelled):
    kind: Literal["choice"]
    value: str
    options: Options
    menu: bool


class SeveralControl(Labelled):
    kind: Literal["several"]
    value: list[str]
    options: Options
    most: int


class ToggleControl(Labelled):
    kind: Literal["toggle"]
    value: bool


class TextControl(Labelled):
    kind: Literal["text"]
    value: str
    placeholder: str


class ButtonControl(Labelled):
    """An `idle` button has nothing to do just now. It keeps its place, and passes the focus on."""

    kind: Literal["button"]
    value: NotRequired[object]
    idle: NotRequired[bool]


Control = (
    SliderControl | ChoiceControl | SeveralControl | ToggleControl | TextControl | ButtonControl
)
