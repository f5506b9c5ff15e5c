"""The instructor's side: adding, changing and ordering questions."""

import math
from collections.abc import Iterator
from typing import Any, TypedDict, cast

from fitlens.errors import FitlensError

from ..controls import ChoiceControl, Control, Options, TextControl
from ..fields import BASE, Command, Part, Query, State
from ..results import NOTHING
from ..view import Sentence, sentence
from ..workbench import values
from ..workbench.analysis import Analysis
from ..workbench.panels.predictions import levels
from . import typed
from .assignment import Assignment
from .kinds import KINDS, new_question, standard_questions, suited, typical_place
from .problem import Problem, require
from .sheet import in_marks
from .state import (
    HOMEWORK,
    MOST_MARKS,
    MOST_OPTIONS,
    MOST_QUESTIONS,
    Homework,
    Question,
    without_student,
)

MODES = {"marked": "With the marks", "practice": "At once (practice)"}
VARIATIONS = {
    "none": "The same for everyone",
    "residuals": "Their own: redraw the residuals",
    "rows": "Their own: sample the rows",
}
OPEN_BOOK = (
    "This is open-book homework, and no exam: the page can compute every answer, and the link "
    "holds the key to your own choice questions."
)
FEW_SAMPLES = 5000


class SetQuestion(TypedDict):
    """A question as the instructor sees it: with its answer, or the `problem` that stops it."""

    id: str
    title: str
    prompt: str
    answer: str
    problem: str
    controls: list[Control]


class HomeworkSetting(TypedDict):
    """The questions so far, the `kinds` that could be added, and the controls for the whole."""

    questions: list[SetQuestion]
    kinds: Options
    controls: list[Control]
    notes: list[Sentence]


class SettingChange(TypedDict):
    """The action of a control, whose id is "question:<the question's id>:<what it sets>"."""

    id: str
    value: str


class KindChoice(TypedDict):
    """The action that adds a question of a kind, or with none the standard questions."""

    kind: str | None


def _assignment(state: State) -> Assignment:
    """Even in a student's copy, what is set anew is about the view on screen."""
    return Assignment(BASE.set(state, None))


def _box(id: str, label: str, value: str, placeholder: str = "") -> TextControl:
    return {"kind": "text", "id": id, "label": label, "value": value, "placeholder": placeholder}


def _menu(id: str, label: str, value: str, options: dict[str, str]) -> ChoiceControl:
    named: Options = list(options.items())
    return {
        "kind": "choice",
        "id": id,
        "label": label,
        "value": value,
        "options": named,
        "menu": True,
    }


def _place_controls(problem: Problem, question: Question, id: str) -> Iterator[Control]:
    for name, column in problem.predictors.items():
        value, control = (question.get("at") or {}).get(name, ""), f"{id}:at:{column}"
        if problem.sheet.kind(column) == "text":
            options = {level: level for level in levels(problem.analysis, column)}
            yield _menu(control, f"At {name}", str(value), options)
        else:
            value = "" if isinstance(value, str) else value * problem.factor(column)
            yield _box(control, f"At {name}", problem.written(column, value))


def _controls(problem: Problem, question: Question) -> Iterator[Control]:
    id, details, terms = (
        f"question:{question['id']}",
        KINDS[question["kind"]].details,
        problem.fit.terms,
    )
    if "text" in details:
        yield _box(f"{id}:text", "Question", question.get("text") or "", "Your question")
    if "options" in details:
        options = question.get("options") or []
        for k, option in enumerate([*options, "", ""][: max(2, len(options) + 1)][:MOST_OPTIONS]):
            yield _box(f"{id}:option:{k}", f"Option {k + 1}", option, "An answer to offer")
        numbers = {str(k): f"Option {k + 1}" for k in range(max(2, len(options)))}
        yield _menu(f"{id}:right", "Right answer", str(question.get("right") or 0), numbers)
    if "term" in details:
        term = question.get("term") or terms[-1]
        yield _menu(f"{id}:term", "Coefficient", term, {one: one for one in (*terms, term)})
    if "row" in details:
        yield _box(f"{id}:row", "Row", str((question.get("row") or 0) + 1))
    if "at" in details:
        yield from _place_controls(problem, question, id)
    yield _box(f"{id}:marks", "Marks", f"{question['marks']:g}")


def _too_alike(assignment: Assignment) -> str:
    """Why students' own data will not stop them copying, if a trial on a few IDs shows that."""
    papers, rows = [assignment.paper(student) for student in "abc"], assignment.problem.fit.n
    if any(paper.why_shared for paper in papers):
        return (
            "Some students will get the class’s data, because nearly any change alters what a "
            "question teaches. Try the other way to vary the data, or other questions."
        )
    numbers = [
        one for one in assignment.paper().questions if one.key.form in ("number", "interval")
    ]
    answers = {one.id: one.key.expected for one in numbers}
    marks = (paper.mark(answers) for paper in papers)
    right = sum(mark[id]["outcome"] == "right" for mark in marks for id in answers)
    if right > 2 * len(answers):
        return "These data can vary so little that most answers will be the same for everyone."
    is_sampled = assignment.homework["variation"] == "rows"
    if is_sampled and rows < 30 and math.comb(rows - 1, rows // 4) < FEW_SAMPLES:
        return f"With {rows} rows, some students will share a sample. Redrawing avoids that."
    return ""


def _notes(assignment: Assignment) -> Iterator[Sentence]:
    if problem := assignment.variation_problem:
        yield sentence(f"Everyone will get the same data. {problem}", "warning", NOTHING)
    elif assignment.varies and (problem := _too_alike(assignment)):
        yield sentence(problem, "warning", NOTHING)
    yield sentence(f"{in_marks(assignment.total)} in all. {OPEN_BOOK}", "note", NOTHING)


def setting(state: State, query: object) -> HomeworkSetting:
    """All that the Assignment tab shows of the questions."""
    try:
        assignment = _assignment(state)
    except FitlensError as error:
        notes = [sentence(str(error), "warning", NOTHING)]
        return {"questions": [], "kinds": [], "controls": [], "notes": notes}
    homework, problem = assignment.homework, assignment.problem
    asked = {one.id: one for one in assignment.paper().questions}
    questions = [
        SetQuestion(
            id=(id := question["id"]),
            title=KINDS[question["kind"]].title,
            prompt=asked[id].prompt if id in asked and not question.get("text") else "",
            answer=asked[id].key.expected if id in asked and not question.get("text") else "",
            problem=f"Not asked. {assignment.problems[id]}" if id not in asked else "",
            controls=list(_controls(problem, question)),
        )
        for question in homework["questions"]
    ]
    controls: list[Control] = [
        _menu("questions:mode", "Students see what is wrong", homework["mode"], MODES),
        _menu("questions:variation", "Students’ data", homework["variation"], VARIATIONS),
    ]
    return {
        "questions": questions,
        "kinds": [(one["kind"], KINDS[one["kind"]].title) for one in suited(problem, KINDS)],
        "controls": controls if questions else [],
        "notes": list(_notes(assignment)) if questions else [sentence(OPEN_BOOK, "note", NOTHING)],
    }


def _with_questions(state: State, questions: list[Question]) -> State:
    require(len(questions) <= MOST_QUESTIONS, f"The limit is {MOST_QUESTIONS} questions.")
    return HOMEWORK.set(
        state, HOMEWORK(state) | {"questions": questions} if questions else HOMEWORK.default
    )


def add_questions(state: State, action: KindChoice) -> State:
    """Add one question, or those of the standard ones that are not there yet."""
    problem, questions = Problem(Analysis(state)), HOMEWORK(state)["questions"]
    if action["kind"]:
        return _with_questions(
            state, [*questions, new_question(problem, action["kind"], questions)]
        )
    taken = {question["id"] for question in questions}
    added = [question for question in standard_questions(problem) if question["id"] not in taken]
    return _with_questions(state, questions + added)


def _number(text: str, low: float, high: float, what: str) -> float:
    found = [one.value for one in typed.numbers(text) if low <= one.value <= high]
    require(found, f"{what} must be a number from {low:,} to {high:,}.")
    return found[0]


def _place(problem: Problem, question: Question, column: int, text: str) -> dict[str, float | str]:
    value: float | str = text
    if problem.sheet.kind(column) != "text":
        state = values.AT.set(problem.analysis.state, {str(column): text})
        found = values.typed_values(Analysis(state), column)
        require(len(found) == 1, f"Give one value of {problem.sheet.names[column]}.")
        value = float(found[0]) / problem.factor(column)
    at = typical_place(problem) | (question.get("at") or {}) | {problem.sheet.names[column]: value}
    return {name: at[name] for name in problem.predictors}


def _with_option(question: Question, place: int, text: str) -> Question:
    """An emptied option goes, and the right answer stays with its own words."""
    options, right = list(question.get("options") or []), question.get("right") or 0
    if not text and place < len(options) and right:
        right = right - 1 if place < right else 0 if place == right else right
    options[place : place + 1] = [text] * bool(text)
    return question | {"options": options, "right": right}


def _changed(problem: Problem, question: Question, what: list[str], text: str) -> Question:
    match what:
        case ["marks"]:
            return question | {"marks": _number(text, 0, MOST_MARKS, "The marks")}
        case ["row"]:
            return question | {"row": int(_number(text, 1, problem.sheet.length, "The row")) - 1}
        case ["at", column]:
            return question | {"at": _place(problem, question, int(column), text)}
        case ["option", place]:
            return _with_option(question, int(place), text.strip())
        case ["right"]:
            return question | {"right": int(text)}
        case ["term"]:
            return question | {"term": text}
        case ["text"]:
            return question | {"text": text}
    raise FitlensError("A question has no such setting.")


def change_question(state: State, action: SettingChange) -> State:
    """Set one detail of a question, move it "up", or "remove" it."""
    _, id, *what = action["id"].split(":")
    questions = list(HOMEWORK(state)["questions"])
    place = next((k for k, question in enumerate(questions) if question["id"] == id), None)
    if place is None:
        return state  # A second click on Remove.
    if what == ["remove"]:
        del questions[place]
    elif what == ["up"]:
        questions.insert(max(0, place - 1), questions.pop(place))
    else:
        problem = Problem(Analysis(state))
        questions[place] = _changed(problem, questions[place], what, action["value"])
    return _with_questions(state, questions)


def change_all(state: State, action: SettingChange) -> State:
    """Set the mode or the variation. The field's shape checks the value."""
    changed: dict[str, Any] = {**HOMEWORK(state), action["id"].partition(":")[2]: action["value"]}
    return HOMEWORK.set(state, cast(Homework, changed))


def clear_questions(state: State, action: object) -> State:
    """Take the homework off the view."""
    return _with_questions(without_student(state), [])


PARTS: list[Part] = [
    Query("setting", setting),
    Command("add_questions", add_questions),
    Command("question", change_question),
    Command("questions", change_all),
    Command("clear_questions", clear_questions),
]
