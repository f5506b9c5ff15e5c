"""The marking page: taking submissions in, and the instructor's changes to the marks."""

import json
from itertools import islice
from typing import NotRequired, TypedDict

from fitlens.errors import FitlensError

from ...fields import BASE, Command, Query, State
from ...page import Page
from ...workbench.data.sources import DATA
from ...workbench.workspace import WORKSPACE
from .. import typed
from ..state import HOMEWORK
from . import outputs, screen
from .gradebook import Gradebook, MarkedAnswer, in_figures
from .intake import MOST_ENTRIES, TOO_MANY, Batch, Entry, as_lines, in_pasted
from .pile import Pile, read_pile
from .state import AGAINST, AMENDMENTS, COMMENTS, FIELDS, JUDGEMENTS, RECEIVED, Amendment, Judgement


class Delivery(TypedDict):
    """The name and size of each file that is held, end to end, and any text that was pasted.

    `own` has links to the instructor's assignments.
    """

    files: list[tuple[str, int]]
    pasted: str
    own: list[str]


class Receive(TypedDict):
    """The action that follows more entries in the file. `against` may link to the assignment."""

    against: str


class Judge(screen.OfSubmission, screen.OfQuestion):
    """The action that gives an answer marks, as typed, or a comment. Empty text takes it back."""

    earned: NotRequired[str]
    comment: NotRequired[str]


class Amend(screen.OfSubmission):
    """The action that changes what is known of a submission."""

    changes: Amendment


class Counting(TypedDict):
    """The action of a tick box, whose id is "counts:" and the submission's."""

    id: str
    value: bool


class StoredStates(TypedDict):
    """The query about the states of the workbench's documents."""

    states: list[str]


def gather(state: State, query: Delivery) -> str:
    """The lines to add to the document's file."""
    entries = [Entry("Your assignment", link, own=True) for link in query["own"]]
    if query["pasted"]:
        entries += islice(in_pasted(query["pasted"]), MOST_ENTRIES + 1)
    batch, held, start = Batch(), WORKSPACE.file or b"", 0
    for path, size in query["files"]:
        entries += batch.entries(path, held[start : start + size])
        start += size
        if len(entries) - len(query["own"]) > MOST_ENTRIES:
            raise FitlensError(TOO_MANY)
    return as_lines(entries)


def receive(state: State, action: Receive) -> State:
    """Take note of the entries that the file now has."""
    pile = read_pile(WORKSPACE.file or b"")
    # The page stores a document's file only if its state's `data` names one.
    state = DATA.set(RECEIVED.set(state, len(pile.entries)), {"file": "", "packed": True})
    if not action["against"]:
        return state
    given = Pile(as_lines([Entry("", action["against"], own=True)]).encode())
    if not given.own:
        raise FitlensError("That is not the whole link to an assignment that has questions.")
    return AGAINST.set(state, given.own[0].id)


def setters(state: State, query: StoredStates) -> list[int]:
    """The places of the states in which an instructor has set questions."""
    states = map(json.loads, query["states"])
    return [k for k, one in enumerate(states) if HOMEWORK(one)["questions"] and not BASE(one)]


def _marks_in(text: str, answer: MarkedAnswer) -> float | None:
    """None leaves the computed mark to stand."""
    most = answer.question["marks"]
    if not text.strip():
        return None
    earned = next((one.value for one in typed.numbers(text) if 0 <= one.value <= most), None)
    if earned is None:
        raise FitlensError(f"“{text}” is not a mark. Give a number from 0 to {in_figures(most)}.")
    is_computed = answer.computed["outcome"] != "unmarked" and earned == answer.computed["earned"]
    return None if is_computed else earned


def judge(state: State, action: Judge) -> State:
    """Override a mark or comment on an answer, and keep the comment to be used again."""
    id = action["question"]
    answer = Gradebook(state).script(action["submission"]).answers[id]
    before = answer.judgement or Judgement(earned=None, comment="")
    earned = _marks_in(action["earned"], answer) if "earned" in action else before["earned"]
    comment = action.get("comment", before["comment"]).strip()
    judged = JUDGEMENTS(state).get(id, {}) | {answer.key: Judgement(earned=earned, comment=comment)}
    if earned is None and not comment:
        del judged[answer.key]
    in_use = {one["comment"] for one in judged.values()}
    kept = [one if one in in_use else "" for one in COMMENTS(state).get(id, [])]
    if comment and comment not in kept:
        place = [*kept, ""].index("")
        kept[place : place + 1] = [comment]
    state = JUDGEMENTS.set(state, JUDGEMENTS(state) | {id: judged})
    return COMMENTS.set(state, COMMENTS(state) | {id: kept})


def _amended(state: State, id: str, changes: Amendment) -> State:
    amendments = AMENDMENTS(state)
    return AMENDMENTS.set(state, amendments | {id: {**amendments.get(id, {}), **changes}})


def amend(state: State, action: Amend) -> State:
    """Change a submission's details."""
    script = Gradebook(state).script(action["submission"])
    return _amended(state, script.work.id, action["changes"])


def count(state: State, action: Counting) -> State:
    """Count a submission, or leave it out. Once one is chosen, the student's others are not."""
    book, id = Gradebook(state), action["id"].partition(":")[2]
    amendments, person = dict(AMENDMENTS(state)), book.script(id).person
    for other in book.scripts if action["value"] else ():
        if other.person == person and amendments.get(other.work.id, {}).get("counts"):
            amendments[other.work.id] = amendments[other.work.id].copy()
            del amendments[other.work.id]["counts"]
    return _amended(AMENDMENTS.set(state, amendments), id, {"counts": action["value"]})


PAGE = Page(
    [
        *FIELDS,
        Command("receive", receive),
        Command("judge", judge),
        Command("amend", amend),
        Command("counts", count),
        Query("gather", gather),
        Query("setters", setters),
        Query("answer_column", screen.answer_column),
        Query("script", screen.script_view),
        Query("marks_csv", outputs.marks_csv),
        Query("returned_work", outputs.returned_work),
        Query("feedback_zip", outputs.feedback_zip),
    ],
    screen.view,
)
