"""What a state holds of homework: the instructor's questions, and a student's work on them."""

from typing import Any, Literal, NotRequired, TypedDict, get_args

from .. import shapes
from ..fields import BASE, Field, Part, State, Text
from ..workbench.data.columns import PerColumn
from ..workbench.data.edits import CELLS, DELETED, MOST_ROWS, ROW_LIST, Cell
from .slips import SLIPS

MOST_QUESTIONS, MOST_OPTIONS, MOST_MARKS = 50, 8, 1000
LONGEST_PROMPT, LONGEST_ANSWER = 2000, 5000
# The rules by which an ID becomes data. A change to them needs a new edition beside this one.
EDITION = 1

HomeworkMode = Literal["marked", "practice"]
Variation = Literal["none", "residuals", "rows"]
# An answer is "unread" if it is no number, and "unmarked" until a person has judged it.
AnswerOutcome = Literal["right", "wrong", "blank", "unread", "unmarked", "marked"]


class Question(TypedDict):
    """A question as it is stored. Its kind says which of the optional parts it uses.

    `at` gives each predictor's value by its name, and `right` is an index into `options`.
    """

    id: str
    kind: str
    marks: float
    term: NotRequired[str]
    row: NotRequired[int]
    at: NotRequired[dict[str, float | str]]
    text: NotRequired[str]
    options: NotRequired[list[str]]
    right: NotRequired[int]


class Homework(TypedDict):
    """The questions, whether answers can be checked at once, and how students' data differ."""

    edition: int
    questions: list[Question]
    mode: HomeworkMode
    variation: Variation


class AnswerMark(TypedDict):
    """What an answer earned, the `expected` one, and the ids of the `slips` that would give it."""

    outcome: AnswerOutcome
    earned: float
    expected: str
    slips: list[str]
    comment: str


class Feedback(TypedDict):
    """What comes back to a student: a mark for each question's id, and a comment on the whole."""

    marks: dict[str, AnswerMark]
    comment: str


class Answering(TypedDict):
    """The action that answers a question."""

    question: str
    value: str


class Answers(Field[dict[str, str]]):
    """Each question's answer as it was typed, by the question's id."""

    def update(self, state: State, action: Answering) -> State:
        answers = {**self(state), action["question"]: action["value"]}
        return self.set(state, {id: text for id, text in answers.items() if text})


_ID, _NAME, _PROMPT = shapes.text(40), shapes.text(10_000), shapes.text(LONGEST_PROMPT)
_QUESTION = shapes.record(
    id=_ID,
    kind=_ID,
    marks=shapes.number(0, MOST_MARKS),
    term=shapes.optional(_NAME),
    row=shapes.optional(shapes.integer(0, 2 * MOST_ROWS)),
    at=shapes.optional(shapes.mapping(_NAME, shapes.either(shapes.number(), _NAME), 100)),
    text=shapes.optional(_PROMPT),
    options=shapes.optional(shapes.list_of(_PROMPT, MOST_OPTIONS)),
    right=shapes.optional(shapes.integer(0, MOST_OPTIONS)),
)
_MARK = shapes.record(
    outcome=shapes.one_of(get_args(AnswerOutcome)),
    earned=shapes.number(-MOST_MARKS, MOST_MARKS),
    expected=_NAME,
    slips=shapes.list_of(shapes.one_of(SLIPS), len(SLIPS)),
    comment=shapes.text(LONGEST_ANSWER),
)

HOMEWORK = Field[Homework](
    "homework",
    {"edition": EDITION, "questions": [], "mode": "marked", "variation": "none"},
    shapes.record(
        edition=shapes.integer(1, 1000),
        questions=shapes.list_of(_QUESTION, MOST_QUESTIONS),
        mode=shapes.one_of(get_args(HomeworkMode)),
        variation=shapes.one_of(get_args(Variation)),
    ),
    label="The list of questions",
)

NAME = Text("student_name", "Your name", longest=200, personal=True)
STUDENT_ID = Text("student_id", "Student ID", longest=200, personal=True)
ANSWERS = Answers(
    "answers",
    {},
    shapes.mapping(_ID, shapes.text(LONGEST_ANSWER), MOST_QUESTIONS),
    label="The answer",
    personal=True,
)
# For each answer that is older than the ID and its data: the ID at the time, and the answer.
OUTDATED = Field[dict[str, list[str]]](
    "outdated",
    {},
    shapes.mapping(_ID, shapes.list_of(shapes.text(LONGEST_ANSWER), 2, 2), MOST_QUESTIONS),
    personal=True,
)
# In practice, each answer as it stood when it was last checked.
CHECKED = Answers("checked", {}, ANSWERS.shape, personal=True)
# The question that is being answered on the plot.
ON_PLOT = Text("on_plot", "", longest=40, cosmetic=True)
FEEDBACK = Field[Feedback | None](
    "feedback",
    None,
    shapes.optional(
        shapes.record(
            marks=shapes.mapping(_ID, _MARK, MOST_QUESTIONS), comment=shapes.text(LONGEST_ANSWER)
        )
    ),
    personal=True,
)
STUDENTS_OWN: list[Field[Any]] = [NAME, STUDENT_ID, ANSWERS, OUTDATED, CHECKED, ON_PLOT, FEEDBACK]

# A student's own data are edits in the base. These say how to take them out again: the rows that
# the sample leaves out, and the instructor's edits of each column that was redrawn.
UNSAMPLED = Field[list[int]]("unsampled", [], ROW_LIST)
BEFORE_REDRAWING = PerColumn[dict[str, Cell]](
    "before_redrawing", lambda cells: CELLS.shape({"0": cells})
)

PARTS: list[Part] = [HOMEWORK, *STUDENTS_OWN, UNSAMPLED, BEFORE_REDRAWING]


def base_of(state: State) -> State:
    """What the questions are about: a student's base, or the instructor's own view."""
    return BASE(state) or state


def class_state(state: State) -> State:
    """A student's base, as the instructor set it for the whole class."""
    cells = {
        column: rows for column, rows in (CELLS(state) | BEFORE_REDRAWING(state)).items() if rows
    }
    deleted = sorted(set(DELETED(state)) - set(UNSAMPLED(state)))
    changed = {CELLS.id: cells, DELETED.id: deleted, UNSAMPLED.id: None, BEFORE_REDRAWING.id: None}
    kept = {id: value for id, value in state.items() if id not in changed}
    return kept | {id: value for id, value in changed.items() if value}


def without_student(state: State) -> State:
    """The state with no name, ID, answers or marks, and with the class's data."""
    own = {field.id for field in STUDENTS_OWN}
    return {id: value for id, value in class_state(state).items() if id not in own}
