"""A page: the fields of its state, the actions that change them, and its view."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict, TypeVar

from fitlens.errors import FitlensError

from .fields import BASE, DRAGGING, SELECTED, Action, Command, Field, Part, Query, State
from .shapes import NewerStateError, StateError
from .view import View

T = TypeVar("T")

VERSION = 1
# Each page has its own command with this id. In an assignment it goes back to the base instead.
RESET = "reset"
DAMAGED = "This saved state is damaged, so it cannot be opened"
NEWER = "This was saved by a newer Fitlens. Open it in the current release."


class Assign(TypedDict):
    """The action that begins an assignment from the instructor's state."""

    value: str | None


class Page:
    """A page's types in TypeScript are generated from the annotations of its view and its parts.

    `more` gives the parts that would slow the start. It is called when an id is not known.
    """

    def __init__(
        self,
        parts: Iterable[Part],
        view: Callable[[State, str], View],
        more: Callable[[], Iterable[Part]] = tuple,
    ) -> None:
        self.fields: dict[str, Field[Any]] = {}
        self.actions: dict[str, Field[Any] | Command] = {}
        self.queries: dict[str, Query] = {}
        self.own_view, self._more = view, more
        self._add([SELECTED, BASE, Command("assign", self._assign), *parts])
        # The page nearly always hands back the state that it was last given.
        self._latest: tuple[str | None, State] = (None, {})

    def _add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            if isinstance(part, Query):
                self.queries[part.id] = part
                continue
            self.actions[part.id] = part
            if isinstance(part, Field):
                self.fields[part.id] = part

    def complete(self) -> "Page":
        """This page, once it has taken in its later parts."""
        self._add(self._more())
        return self

    def _find(self, id: str, among: Mapping[str, T]) -> T:
        if id not in among:
            self.complete()
        return among[id]

    def load(self, text: str | None) -> State:
        """Read a state, which may be a stranger's."""
        if text is None:
            return {}
        if text == self._latest[0]:
            return self._latest[1]
        try:
            state = json.loads(text)
        except (ValueError, RecursionError):
            state = None
        version = state.pop("version", None) if isinstance(state, dict) else None
        if type(version) is not int or version < 1:
            raise StateError(f"{DAMAGED}: it is not in Fitlens’s format.")
        if version > VERSION:
            raise NewerStateError(NEWER)
        state = self.accept(state)
        return BASE.set(state, self.accept(base)) if (base := BASE(state)) else dict(state)

    def accept(self, state: State) -> State:
        """A state from outside, once every field has been checked."""
        if state.keys() - self.fields.keys() and state.keys() - self.complete().fields.keys():
            raise NewerStateError(NEWER)
        for id, value in state.items():
            if not self.fields[id].shape(value):
                raise StateError(f"{DAMAGED}: its “{id}” is not valid.")
        return state

    def _assign(self, state: State, action: Assign) -> State:
        if BASE(state) is not None:
            return state
        base = self.load(action["value"])
        return BASE.set(state, {id: value for id, value in base.items() if id != BASE.id})

    def back_to(self, base: State, state: State) -> State:
        """`base`, with all that is cosmetic or personal left as it is in `state`."""
        kept = {id for id, field in self.fields.items() if field.cosmetic or field.personal}
        restored = {id: value for id, value in base.items() if id not in kept}
        return restored | {id: value for id, value in state.items() if id in kept}

    def dump(self, state: State) -> str:
        """A state as text, for the page to keep."""
        state = {id: value for id, value in state.items() if id != DRAGGING.id}
        text = json.dumps({"version": VERSION, **state}, separators=(",", ":"))
        self._latest = (text, state)
        return text

    def update(self, state: State, action: Action, place: str = "") -> State:
        """The state after an action at a place, without the fields that are at their defaults."""
        receiver, base = self._find(action["id"].partition(":")[0], self.actions), BASE(state)
        if receiver.id == RESET and base is not None:
            updated = self.back_to(base, state)
        else:
            updated = receiver.update(state, action)
        for id, value in updated.items():
            field = self._find(id, self.fields)
            if value is not state.get(id) and not field.shape(value):
                raise FitlensError(f"“{field.label or id}” is too long or out of range.")
        return {id: value for id, value in updated.items() if value != self.fields[id].default}

    def ask(self, state: State, query: Action) -> object:
        """The answer to a query."""
        return self._find(query["id"], self.queries).answer(state, query)

    def is_edit(self, before: State, after: State) -> bool:
        """Whether a change is one for Undo to take back."""
        fields = (self.fields[id] for id in {*before, *after})
        return any(not field.cosmetic and field(before) != field(after) for field in fields)

    def view(self, state: State, place: str) -> View:
        """What a state shows at a place within the page, such as a lesson's step."""
        return {**self.own_view(state, place), "selected": SELECTED(state)}
