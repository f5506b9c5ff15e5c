"""The functions that the page calls. Text goes in, and the wire format comes out."""

import json
from collections.abc import Callable
from typing import Any, Literal, TypedDict

import fitlens
from fitlens.errors import FitlensError

from . import routes, wire
from .shapes import NewerStateError, StateError
from .view import View
from .workbench.data import sources

_SENT = wire.Sent()

# The request could not be met; the state is invalid, or from a later release; memory ran out; or
# the fault is ours.
FailureKind = Literal["refused", "damaged", "newer", "memory", "fault"]


class Success(TypedDict):
    """The reply to a step. It is `edited` if it leaves something for Undo."""

    state: str | None
    view: View
    edited: bool
    uses_file: bool


class Failure(TypedDict):
    """The reply to a step or query that failed, and changed nothing."""

    error: str
    kind: FailureKind


def step(
    route: str, state_text: str | None, action_text: str | None, sent: wire.Sent | None = None
) -> wire.Wire:
    """Apply an action, if there is one, and show the result."""

    def reply() -> Success:
        page, place = routes.find(route)
        before = page.load(state_text)
        state = page.update(before, json.loads(action_text), place) if action_text else before
        return {
            "state": page.dump(state) if state else None,
            "view": page.view(state, place),
            "edited": page.is_edit(before, state),
            "uses_file": sources.uses_file(state),
        }

    return _or_message(reply, sent)


def next_step(route: str, state_text: str | None, action_text: str | None) -> wire.Wire:
    """`step`, for a caller that has kept the large arrays of the last reply."""
    return step(route, state_text, action_text, _SENT)


def ask(route: str, state_text: str | None, query_text: str) -> wire.Wire:
    """Answer a question about a state without changing it."""

    def reply() -> dict[str, object]:
        page, place = routes.find(route)
        query = {**json.loads(query_text), "place": place}
        return {"answer": page.ask(page.load(state_text), query)}

    return _or_message(reply)


def receive_file(content: Any) -> wire.Wire:
    """Take the bytes of the file that the next states refer to."""
    sources.hold_file(content.to_bytes())
    return wire.encode({})


def warm_up() -> wire.Wire:
    """Read a tiny file, so that the user's first one does not wait for the reader's imports."""
    fitlens.read_table("day;µg/L\n1 May 2020;1,5\n2 May 2020;2,5\n".encode("cp1252"))
    return wire.encode({})


def _or_message(reply: Callable[[], object], sent: wire.Sent | None = None) -> wire.Wire:
    try:
        return wire.encode(reply(), sent)
    except ImportError:
        raise  # The page answers this by loading another pack and calling again.
    except Exception as error:
        return wire.encode(_failure(error))


def _failure(error: Exception) -> Failure:
    match error:
        case NewerStateError():
            return {"kind": "newer", "error": str(error)}
        case StateError():
            return {"kind": "damaged", "error": str(error)}
        case FitlensError():
            return {"kind": "refused", "error": str(error)}
        case MemoryError():
            return {"kind": "memory", "error": "There is not enough memory for that."}
    return {"kind": "fault", "error": f"Fitlens met a fault of its own ({error!r})."}
