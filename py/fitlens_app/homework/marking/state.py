"""What the instructor has decided. The submissions are in the document's file, and no computed mark
is stored anywhere."""

from typing import Any, TypedDict

from ... import shapes
from ...fields import Field, Text
from ...workbench.data.sources import DATA
from ..state import LONGEST_ANSWER, MOST_MARKS, MOST_QUESTIONS
from .intake import MOST_ENTRIES


class Judgement(TypedDict):
    """A person's view of an answer. With no `earned`, the computed mark stands."""

    earned: float | None
    comment: str


class Amendment(TypedDict, total=False):
    """Another name or ID for a submission, a comment on it all, and whether it counts."""

    name: str
    student_id: str
    comment: str
    counts: bool


_ID, _NAME, _COMMENT = shapes.text(40), shapes.text(200), shapes.text(LONGEST_ANSWER)
_JUDGEMENT = shapes.record(earned=shapes.optional(shapes.number(0, MOST_MARKS)), comment=_COMMENT)
_AMENDMENT = shapes.record(
    name=shapes.optional(_NAME),
    student_id=shapes.optional(_NAME),
    comment=shapes.optional(_COMMENT),
    counts=shapes.optional(shapes.boolean),
)
# Each version of the assignment may have its own questions.
_MOST_IDS = 10 * MOST_QUESTIONS

# The id of the version to mark against, if the instructor has chosen one.
AGAINST = Text("against", "Mark against", longest=40)
# By the question's id, and then by `MarkedAnswer.key`.
JUDGEMENTS = Field[dict[str, dict[str, Judgement]]](
    "judgements",
    {},
    shapes.mapping(_ID, shapes.mapping(_ID, _JUDGEMENT, MOST_ENTRIES), _MOST_IDS),
    label="The comment",
)
# The comments in use on each question. One that falls out of use leaves its place empty, so that
# the others keep their keys.
COMMENTS = Field[dict[str, list[str]]](
    "comments", {}, shapes.mapping(_ID, shapes.list_of(_COMMENT, MOST_ENTRIES), _MOST_IDS)
)
# By `Work.id`.
AMENDMENTS = Field[dict[str, Amendment]](
    "amendments", {}, shapes.mapping(_ID, _AMENDMENT, MOST_ENTRIES), label="What you typed"
)
# How many entries the file has. It makes each delivery a step for Undo.
RECEIVED = Field[int]("received", 0, shapes.integer(0, 2 * MOST_ENTRIES))

FIELDS: list[Field[Any]] = [DATA, AGAINST, JUDGEMENTS, COMMENTS, AMENDMENTS, RECEIVED]
