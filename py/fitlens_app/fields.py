"""A state is a dictionary of fields. Calling a field with a state gives its value there."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypedDict, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import controls, shapes
from .marks import Array
from .view import Selection

T = TypeVar("T")
State = Mapping[str, Any]
# An action of any type. The function that receives one declares its details as a TypedDict.
Action = Mapping[str, Any]


class FieldOptions(TypedDict, total=False):
    """Changing a field puts those in `resets` back to their defaults.

    A `cosmetic` field, such as which panels are open, changes without leaving a step for Undo.
    A `personal` field, such as a student's answers, is left alone by Reset.
    """

    resets: Sequence["Field[Any]"]
    cosmetic: bool
    personal: bool


class NewValue(TypedDict, Generic[T]):
    """The action that gives a field a value."""

    value: T


class Field(Generic[T]):
    """One value in a state. Unless `update` is overridden, its action is {id, value}."""

    def __init__(
        self,
        id: str,
        default: T,
        shape: shapes.Shape,
        *,
        label: str = "",
        **options: Unpack[FieldOptions],
    ) -> None:
        self.id, self.default, self.shape, self.label = id, default, shape, label
        self.resets = options.get("resets", ())
        self.cosmetic = options.get("cosmetic", False)
        self.personal = options.get("personal", False)

    def __call__(self, state: State) -> T:
        value: T = state.get(self.id, self.default)
        return value

    def set(self, state: State, value: T) -> State:
        """The state with this value."""
        return {**state, **{field.id: field.default for field in self.resets}, self.id: value}

    def update(self, state: State, action: Any) -> State:
        """The state after an action that has this field's id."""
        return self.set(state, action["value"])

    def menu(
        self, state: State, options: Mapping[str, str], drops_down: bool = True
    ) -> controls.ChoiceControl:
        """A control for a field whose options, given as {value: label}, depend on the data."""
        return {
            "kind": "choice",
            **self._named(),
            "value": str(self(state)),
            "options": list(options.items()),
            "menu": drops_down,
        }

    def _named(self) -> controls.Labelled:
        return {"id": self.id, "label": self.label}


class Toggle(Field[bool]):
    """On or off."""

    def __init__(
        self, id: str, label: str, default: bool = False, **options: Unpack[FieldOptions]
    ) -> None:
        super().__init__(id, default, shapes.boolean, label=label, **options)

    def control(self, state: State) -> controls.ToggleControl:
        return {"kind": "toggle", **self._named(), "value": self(state)}


class Slider(Field[float]):
    """A number from `low` to `high`."""

    def __init__(
        self,
        id: str,
        label: str,
        default: float,
        low: float,
        high: float,
        step: float = 1,
        **options: Unpack[FieldOptions],
    ) -> None:
        super().__init__(id, default, shapes.number(low, high), label=label, **options)
        self.low, self.high, self.step = low, high, step

    def control(self, state: State, text: str | None = None) -> controls.SliderControl:
        return {
            "kind": "slider",
            **self._named(),
            "value": self(state),
            "text": text or f"{self(state) + 0:g}".replace("-", "−"),
            "min": self.low,
            "max": self.high,
            "step": self.step,
        }


class Choice(Field[str]):
    """One of several options, given as {value: label}; the first, unless a default is named."""

    def __init__(
        self,
        id: str,
        label: str,
        choices: Mapping[str, str],
        default: str = "",
        **options: Unpack[FieldOptions],
    ) -> None:
        default = default or next(iter(choices))
        super().__init__(id, default, shapes.one_of(choices), label=label, **options)
        self.choices = choices

    def control(self, state: State, menu: bool = False) -> controls.ChoiceControl:
        return self.menu(state, self.choices, drops_down=menu)


class Several(Field[list[str]]):
    """Any number of options, each of the shape `item`, up to `most`."""

    def __init__(
        self,
        id: str,
        label: str,
        item: shapes.Shape,
        most: int,
        default: Sequence[str] = (),
        **options: Unpack[FieldOptions],
    ) -> None:
        super().__init__(id, list(default), shapes.list_of(item, most), label=label, **options)
        self.most = most

    def control(self, state: State, options: Mapping[str, str]) -> controls.SeveralControl:
        return {
            "kind": "several",
            **self._named(),
            "value": [value for value in self(state) if value in options],
            "options": list(options.items()),
            "most": self.most,
        }


class Text(Field[str]):
    """What the user types."""

    def __init__(
        self,
        id: str,
        label: str,
        default: str = "",
        longest: int = 500,
        **options: Unpack[FieldOptions],
    ) -> None:
        super().__init__(id, default, shapes.text(longest), label=label, **options)

    def control(self, state: State, placeholder: str = "") -> controls.TextControl:
        return {"kind": "text", **self._named(), "value": self(state), "placeholder": placeholder}


class Move(TypedDict):
    """The action that drags one of a mark's points to (x, y)."""

    index: int
    x: float
    y: float


class Movable(Field[dict[str, list[float]]]):
    """The points that the reader has dragged, as {index: [x, y]}, up to `farthest` from zero."""

    def __init__(self, id: str, farthest: float = 1e9, **options: Unpack[FieldOptions]) -> None:
        place = shapes.list_of(shapes.number(-farthest, farthest), 2, 2)
        super().__init__(id, {}, shapes.mapping(shapes.index(10_000), place, 10_000), **options)

    def update(self, state: State, action: Move) -> State:
        return self.set(state, {**self(state), str(action["index"]): [action["x"], action["y"]]})

    def apply(self, state: State, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Copies of x and y, with each dragged point where the reader left it."""
        xs, ys = np.array(x, dtype=float, ndmin=1), np.array(y, dtype=float, ndmin=1)
        for index, place in self(state).items():
            if int(index) < len(xs):
                xs[int(index)], ys[int(index)] = place
        return xs, ys


class Command:
    """An action that works out its own changes to the state. With a label, it can be a button.

    It also receives the actions whose ids are its own followed by a colon and a detail.
    """

    def __init__(self, id: str, update: Callable[[State, Any], State], label: str = "") -> None:
        self.id, self.update, self.label = id, update, label

    def control(self) -> controls.ButtonControl:
        return {"kind": "button", "id": self.id, "label": self.label}


class Query:
    """A question about a state, whose answer is too large or too rarely wanted for every view."""

    def __init__(self, id: str, answer: Callable[[State, Any], object]) -> None:
        self.id, self.answer = id, answer


Part = Field[Any] | Command | Query

# True in the one view that answers a step of a drag, where slow results may be put off. It is
# never kept in a state.
DRAGGING = Toggle("dragging", "", cosmetic=True)

# The point that is selected, in every figure and table that shows its row.
SELECTED = Field[Selection | None](
    "selected",
    None,
    shapes.optional(shapes.record(id=shapes.text(100), index=shapes.integer(0, 3_000_000))),
    cosmetic=True,
)

# In an assignment, the instructor's state, from which the student began. `Page` checks it.
BASE = Field[State | None](
    "base", None, shapes.optional(lambda value: isinstance(value, dict)), cosmetic=True
)
