"""The student's sheet: the questions, the answers so far, and whatever has been said of them."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from fitlens.errors import FitlensError
from fitlens.formatting import format_list, format_number

from ..fields import BASE, Command, Part, State
from ..results import NOTHING
from ..shapes import NewerStateError
from ..view import Scene, Sentence, Stat, scene, sentence, table
from ..workbench.analysis import Analysis
from ..workbench.data.edits import CELLS, DELETED
from ..workbench.workspace import cached
from .assignment import Asked, Assignment, Paper, WhyShared
from .keys import Form, Masked
from .practice import PRACTICE, givens
from .slips import SLIPS, why
from .state import (
    ANSWERS,
    BEFORE_REDRAWING,
    CHECKED,
    FEEDBACK,
    HOMEWORK,
    NAME,
    ON_PLOT,
    OUTDATED,
    STUDENT_ID,
    UNSAMPLED,
    AnswerMark,
    AnswerOutcome,
    base_of,
)
from .variants import plain_id

UNREAD: dict[Form, str] = {
    "number": "This cannot be read. Type one number, such as −0.82.",
    "interval": "This cannot be read. Type both ends, such as 1.2 to 3.4.",
    "row": "This cannot be read. Type the number of a row.",
}
PLOT_HELP: dict[Form, str] = {
    "row": "Select a point on the plot.",
    "line": "Drag the two diamonds on the plot up or down.",
}
WHY_SHARED: dict[WhyShared, str] = {
    "no_id": "Type your student ID first: your data come from it, and so do the answers.",
    "unvaried": "These data cannot be varied, so everyone has the same.",
    "undrawn": "No data that suit these questions could be drawn for your ID, so you have the "
    "class’s data, and are marked on those.",
}
RECHECK = "Your data changed with your ID after you gave this answer. Work it out again."
CHANGED = (
    "Your fit is no longer the one that the questions are about. They still ask about the data "
    "and model that you were given, which Reset brings back. It keeps your answers."
)


class QuestionResult(TypedDict):
    """What is said of an answer: in a few words, why it differs, and the steps that teach that."""

    outcome: AnswerOutcome
    verdict: str
    why: str
    expected: str
    lessons: list[tuple[str, str]]
    comment: str


class QuestionView(TypedDict):
    """`answer` is as it was typed. `remark` says at once if it is unreadable or outdated."""

    id: str
    prompt: str
    worth: str
    form: Form
    hint: str
    options: list[str]
    masked: Masked | None
    answer: str
    in_words: str
    remark: str
    plot_help: str
    on_plot: bool
    result: QuestionResult | None


class HomeworkSheet(TypedDict):
    """A "drill" is one of a unit's practice problems. `gaps` are what a hand-in would lack."""

    stage: Literal["marked", "practice", "drill", "returned"]
    heading: str
    name: str
    student_id: str
    notes: list[Sentence]
    givens: list[Stat]
    questions: list[QuestionView]
    progress: str
    gaps: list[str]


def in_marks(marks: float) -> str:
    """As in "1 mark" or "2.5 marks"."""
    return f"{format_number(marks, 6, trim=True)} mark{'s' * (marks != 1)}"


@cached
def _students_paper(state: State) -> Paper:
    return Assignment(BASE(state) or {}).paper(STUDENT_ID(state))


def paper_of(state: State) -> Paper:
    """A student's own paper. The instructor's is on the class's data, as they are just now."""
    return _students_paper(state) if BASE(state) else Assignment(state).paper()


def result_of(asked: Asked, mark: AnswerMark, is_final: bool) -> QuestionResult:
    """A mark in words. One that `is_final` has come back from the instructor."""
    outcome, slips = mark["outcome"], mark["slips"]
    verdict = {
        "right": "Right.",
        "wrong": "Not right.",
        "blank": "No answer.",
        "unread": "This could not be read.",
        "unmarked": "Not marked." if is_final else "This one is for your instructor to read.",
        "marked": "",
    }[outcome]
    if is_final and outcome != "unmarked":
        earned = format_number(mark["earned"], 6, trim=True)
        verdict = f"{verdict} {earned} of {in_marks(asked.question['marks'])}.".strip()
    reason = why(slips) if slips or (outcome == "wrong" and asked.key.form in UNREAD) else ""
    steps = {SLIPS[slip].step: SLIPS[slip].name for slip in slips if SLIPS[slip].step}
    return {
        "outcome": outcome,
        "verdict": verdict,
        "why": reason,
        "expected": "" if outcome == "right" else mark["expected"],
        "lessons": [
            (step, "See the lesson" + f" on {name}" * (len(slips) > 1))
            for step, name in steps.items()
        ],
        "comment": mark["comment"],
    }


def _is_outdated(state: State, asked: Asked) -> bool:
    """Whether an answer that depends on the data was given on those of another ID."""
    given_as, answer = OUTDATED(state).get(asked.id, ("", None))
    is_unchanged = answer == ANSWERS(state).get(asked.id, "")
    is_computed = asked.key.form in ("number", "interval", "line")
    return is_computed and is_unchanged and given_as != plain_id(STUDENT_ID(state))


def _question_view(state: State, asked: Asked) -> QuestionView:
    id, key, feedback = asked.id, asked.key, FEEDBACK(state)
    answer, result = ANSWERS(state).get(id, ""), None
    mark, is_practice = asked.mark(answer), HOMEWORK(base_of(state))["mode"] == "practice"
    if feedback and id in feedback["marks"]:
        result = result_of(asked, feedback["marks"][id], is_final=True)
    elif is_practice and CHECKED(state).get(id) == answer and mark["outcome"] != "unread":
        result = result_of(asked, mark, is_final=False)
    unread = UNREAD.get(key.form, "") * (mark["outcome"] == "unread")
    return {
        "id": id,
        "prompt": asked.prompt,
        "worth": "" if PRACTICE(state) else in_marks(asked.question["marks"]),
        "form": key.form,
        "hint": key.hint,
        "options": list(key.options),
        "masked": key.masked,
        "answer": answer,
        "in_words": key.in_words(answer),
        "remark": "" if feedback else RECHECK if _is_outdated(state, asked) else unread,
        "plot_help": PLOT_HELP.get(key.form, ""),
        "on_plot": ON_PLOT(state) == id,
        "result": result,
    }


def _notes(state: State, paper: Paper) -> Iterator[str]:
    if paper.why_shared == "no_id" and not BASE(state):
        yield "These are the class’s data. Each student’s own come from their ID."
    elif paper.why_shared:
        yield WHY_SHARED[paper.why_shared]
    if BEFORE_REDRAWING(state):
        yield "Your data were redrawn for your ID, so they are not real measurements."
    if UNSAMPLED(state):
        yield "Your data are a sample of the rows, drawn for your ID."
    yield (FEEDBACK(state) or {"comment": ""})["comment"]


def _has_changed(state: State, paper: Paper) -> bool:
    fit, given = Analysis(state).fit, paper.problem.fit
    return fit is None or (fit.equation, fit.n) != (given.equation, given.n)


def _heading(state: State) -> str:
    place = PRACTICE(state)
    return (
        f"Problem {place['number']}" if place else "Your marks" if FEEDBACK(state) else "Questions"
    )


def _numbered(questions: list[int]) -> str:
    return f"question{'s' * (len(questions) > 1)} {format_list(questions)}"


def _gaps(state: State, paper: Paper, questions: list[QuestionView]) -> Iterator[str]:
    if not NAME(state).strip():
        yield "You have not given your name."
    if not plain_id(STUDENT_ID(state)):
        yield "You have not given your student ID."
    if blank := [k for k, one in enumerate(questions, 1) if not one["answer"].strip()]:
        yield f"You have not answered {_numbered(blank)}."
    if old := [k for k, asked in enumerate(paper.questions, 1) if _is_outdated(state, asked)]:
        yield f"You answered {_numbered(old)} before your ID changed your data."
    if unread := [k for k, one in enumerate(questions, 1) if one["remark"] and k not in old]:
        yield f"What you typed for {_numbered(unread)} cannot be read."


def _questions(state: State) -> list[QuestionView]:
    return [_question_view(state, asked) for asked in paper_of(state).questions]


# A student's questions depend on the base and the answers alone, so they outlast a drag.
_students_questions = cached(_questions)


def sheet(state: State) -> HomeworkSheet:
    """The sheet, which is empty but for a warning while there is no fit to ask about."""
    feedback, mode = FEEDBACK(state), HOMEWORK(base_of(state))["mode"]
    shown = HomeworkSheet(
        stage="returned" if feedback else "drill" if PRACTICE(state) else mode,
        heading=_heading(state),
        name=NAME(state),
        student_id=STUDENT_ID(state),
        notes=[],
        givens=[],
        questions=[],
        progress="",
        gaps=[],
    )
    try:
        paper = paper_of(state)
    except NewerStateError:
        raise
    except FitlensError as error:
        return shown | {"notes": [sentence(str(error), "warning", NOTHING)]}
    questions = _students_questions(state) if BASE(state) else _questions(state)
    answered = sum(bool(one["answer"].strip()) for one in questions)
    progress = f"{answered} of {len(questions)} answered"
    if feedback:
        earned = sum(mark["earned"] for mark in feedback["marks"].values())
        total = sum(asked.question["marks"] for asked in paper.questions)
        progress = f"{format_number(earned, 6, trim=True)} of {in_marks(total)}"
    notes = [sentence(note, "plain", NOTHING) for note in _notes(state, paper) if note]
    return shown | {
        "notes": notes + [sentence(CHANGED, "warning", NOTHING)] * _has_changed(state, paper),
        "givens": givens(state, paper.problem),
        "questions": questions,
        "progress": progress,
        "gaps": list(_gaps(state, paper, questions)),
    }


def _printed(question: QuestionView) -> str:
    """An answer in words. A chosen option leaves out the result that it quotes."""
    masked = question["masked"]["options"] if question["masked"] else []
    return dict(zip(question["options"], masked, strict=False)).get(
        question["in_words"], question["in_words"]
    )


def for_report(state: State) -> list[Scene]:
    """Whose work it is, and each answer, with its marks if they have come back; or nothing."""
    if not HOMEWORK(base_of(state))["questions"]:
        return []
    shown = sheet(state)
    who = f"Name: {shown['name'] or 'not given'}. Student ID: {shown['student_id'] or 'not given'}."
    lines = [sentence(f"{who} {shown['progress']}.", reveals=NOTHING), *shown["notes"]]
    rows = [
        [f"{k}. {one['prompt']}", _printed(one) or "No\N{NO-BREAK SPACE}answer", one["worth"]]
        for k, one in enumerate(shown["questions"], 1)
    ]
    for row, one in zip(rows, shown["questions"], strict=True):
        if shown["stage"] == "returned" and (result := one["result"]):
            expected = result["expected"] and f"The answer: {result['expected']}"
            said = (result["verdict"], result["why"], result["comment"], expected)
            row[2] = " ".join(filter(None, said))
    answers = table("", ["Question", "Answer", "Marks"], rows, prose=True, reveals=NOTHING)
    return [scene(sentences=lines, tables=[answers])]


class Identify(TypedDict):
    """The action that gives a student's ID."""

    value: str


def identify(state: State, action: Identify) -> State:
    """Take the ID and, where each student has their own data, put those in the base."""
    before, state = plain_id(STUDENT_ID(state)), STUDENT_ID.set(state, action["value"])
    old = BASE(state)
    if not old or HOMEWORK(old)["variation"] == "none" or before == plain_id(action["value"]):
        return state
    if (paper := paper_of(state)).why_shared == "unvaried":
        return state
    new, marked = paper.problem.analysis.state, OUTDATED(state)
    outdated = {
        id: marked[id] if marked.get(id, [])[1:] == [answer] else [before, answer]
        for id, answer in ANSWERS(state).items()
    }
    redrawn = BEFORE_REDRAWING(old).keys() | BEFORE_REDRAWING(new).keys()
    cells = CELLS(state) | {column: CELLS(new).get(column, {}) for column in redrawn}
    return {
        **OUTDATED.set(BASE.set(state, new), outdated),
        CELLS.id: {column: rows for column, rows in cells.items() if rows},
        DELETED.id: sorted({*DELETED(state)} - {*UNSAMPLED(old)} | {*UNSAMPLED(new)}),
        **{field.id: field(new) for field in (UNSAMPLED, BEFORE_REDRAWING)},
    }


PARTS: list[Part] = [Command("identify", identify)]
