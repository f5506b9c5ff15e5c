"""All that the workbench keeps between one state and the next: the user's file, and results."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ..fields import State

P = ParamSpec("P")
T = TypeVar("T")


class Watched(Mapping[str, Any]):
    """A state that records which of its fields are read."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.fields: set[str] = set()

    def get(self, id: str, default: Any = None) -> Any:
        """A field's value, as from any state."""
        self.fields.add(id)
        return self.state.get(id, default)

    def __getitem__(self, id: str) -> Any:
        self.fields.add(id)
        return self.state[id]

    def __iter__(self) -> Iterator[str]:
        raise TypeError("A cached result must read its fields one by one.")

    def __len__(self) -> int:
        return len(list(iter(self)))


class Result:
    """A value, the fields that were read to make it, and a state in which it holds."""

    def __init__(self, value: Any, fields: set[str], state: State) -> None:
        self.value, self.fields, self.state = value, fields, state

    def holds_in(self, state: State) -> bool:
        """Whether every field that was read is the same in another state."""
        if state is self.state:
            return True
        for id in self.fields & {*self.state, *state}:
            old, new = self.state.get(id, ...), state.get(id, ...)
            # Dictionaries in different orders are equal, but columns in different orders are not.
            if old is not new and (old != new or repr(old) != repr(new)):
                return False
        return True


class Workspace:
    """The bytes of the file that states refer to, and the latest result of each cached call."""

    def __init__(self) -> None:
        self.file: bytes | None = None
        self._results: dict[Hashable, Result] = {}
        self._wanted: set[Hashable] = set()
        self._shown: State = {}

    def hold(self, file: bytes | None) -> None:
        """Take another file, and forget every result."""
        self.file = file
        self._results.clear()

    def result(self, key: Hashable, state: State, compute: Callable[[State], T]) -> T:
        """`compute(state)`, or its earlier value. A cached caller reads what it read."""
        plain, reads = (state.state, state.fields) if type(state) is Watched else (state, set())
        self._wanted.add(key)
        kept = self._results.pop(key, None)
        if kept and kept.state is not plain:
            kept = Result(kept.value, kept.fields, plain) if kept.holds_in(plain) else None
        if kept is None:
            watched = Watched(plain)
            try:
                kept = Result(compute(watched), watched.fields, plain)
            finally:  # A caller may catch the error, which depends on those fields too.
                reads |= watched.fields
        reads |= kept.fields
        self._results[key] = kept
        value: T = kept.value
        return value

    @contextmanager
    def trial(self, state: State, change: Callable[[State], State]) -> Iterator[State]:
        """Another state to work in for a while. Its results do not displace this state's."""
        plain, reads = (state.state, state.fields) if type(state) is Watched else (state, set())
        kept = self._results, self._wanted
        self._results, self._wanted = dict(self._results), set()
        try:
            other = Watched(change(plain))
            other.fields = reads
            yield other
        finally:
            self._results, self._wanted = kept

    def make_room(self, state: State) -> None:
        """Before a state is shown, free the last one's results that it puts out of date."""
        last, self._shown = self._shown, state
        changed = {id for id in {*last, *state} if last.get(id, ...) is not state.get(id, ...)}
        for key, kept in list(self._results.items()):
            if kept.fields & changed and kept.holds_in(last) and not kept.holds_in(state):
                del self._results[key]

    def tidy(self, state: State) -> None:
        """Free the results that are out of date, and that nothing has wanted since last time."""
        for key in self._results.keys() - self._wanted:
            if not self._results[key].holds_in(state):
                del self._results[key]
        self._wanted.clear()


WORKSPACE = Workspace()


def cached(compute: Callable[Concatenate[State, P], T]) -> Callable[Concatenate[State, P], T]:
    """Keep a function's result until the file, or a field that it read, changes.

    Its other arguments must be hashable, and the result must not go on reading the state.
    """

    @wraps(compute)
    def recall(state: State, /, *given: P.args, **named: P.kwargs) -> T:
        key = (compute, *given, *named.items())
        return WORKSPACE.result(key, state, lambda watched: compute(watched, *given, **named))

    return recall
