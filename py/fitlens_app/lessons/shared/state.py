"""A lesson's state, in which each step has its own points and settings.

What the reader does in one step is kept under that step's name, so that no other step sees it. A
step's function and its fields know nothing of this: they are given a flat state.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from ... import shapes
from ...fields import BASE, Action, Command, Field, Part, State
from ...page import NEWER, RESET, Page
from ...view import View
from .own_data import OWN_DATA

STEPS = Field[dict[str, State]](
    "steps", {}, shapes.mapping(shapes.text(100), lambda value: isinstance(value, dict), 100)
)


def answer_field(step: str) -> Field[int | None]:
    """The option that the reader chose in a step."""
    option = shapes.optional(shapes.integer(0, 9))
    return Field[int | None](f"answer.{step}", None, option, cosmetic=True)


def without(state: State, ids: Collection[str]) -> dict[str, Any]:
    """A state, less some fields."""
    return {id: value for id, value in state.items() if id not in ids}


def at_step(state: State, step: str) -> State:
    """The flat state that a step sees."""
    return {**without(state, [STEPS.id]), **STEPS(state).get(step, {})}


def with_settings(state: State, step: str, settings: State) -> State:
    """The state in which a step has just these points and settings."""
    steps = {name: own for name, own in {**STEPS(state), step: settings}.items() if own}
    return without(state, [STEPS.id]) | ({STEPS.id: steps} if steps else {})


def starting_point(state: State) -> State:
    """The lesson as it first opens on the same data."""
    return {OWN_DATA.id: own} if (own := OWN_DATA(state)) else {}


def _again(state: State, action: object) -> State:
    """Forget every answer and change. An assignment goes back to its base."""
    base = BASE(state)
    return starting_point(state) if base is None else {**base, BASE.id: base}


AGAIN = Command("again", _again)


class LessonPage(Page):
    """Each step has its own copy of the fields in `parts`. Those in `shared` are the lesson's."""

    def __init__(
        self,
        steps: Collection[str],
        parts: Collection[Part],
        shared: Iterable[Part],
        view: Callable[[State, str], View],
    ) -> None:
        self._steps = steps
        self._local = {part.id for part in parts if isinstance(part, Field)}
        self._answers = [answer_field(step) for step in steps]
        reset = Command(RESET, lambda state, _: without(state, self._local))
        super().__init__([*parts, *shared, *self._answers, STEPS, AGAIN, reset], view)

    def accept(self, state: State) -> State:
        """In the first format all steps shared their points and settings, so each gets a copy."""
        state = super().accept(state)
        common = {id: value for id, value in state.items() if id in self._local}
        for step, settings in STEPS(state).items():
            if step not in self._steps or settings.keys() - self._local:
                raise shapes.NewerStateError(NEWER)
            super().accept(settings)
        for step in self._steps if common else ():
            state = with_settings(state, step, common | dict(STEPS(state).get(step, {})))
        return without(state, common)

    def update(self, state: State, action: Action, place: str = "") -> State:
        """The state after an action in one step. Reset leaves the answers and the other steps."""
        if action["id"] == AGAIN.id:
            return super().update(state, action)
        if action["id"] == RESET and (base := BASE(state)) is not None:
            return with_settings(state, place, STEPS(base).get(place, {}))
        flat = super().update(at_step(state, place), action)
        shared = without(flat, self._local)
        return with_settings(shared | {STEPS.id: STEPS(state)}, place, without(flat, shared))

    def is_edit(self, before: State, after: State) -> bool:
        """Undo also brings back the answers of a lesson that was begun again."""
        is_forgotten = any(one.id in before and one.id not in after for one in self._answers)
        return is_forgotten or super().is_edit(before, after)
