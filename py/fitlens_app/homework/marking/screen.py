"""What the instructor sees. None of the class is in the view's scene, which a saved page shows."""

import statistics
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase
from typing import TypedDict

from fitlens.formatting import counted

from ...controls import ChoiceControl, ToggleControl
from ...fields import State, Toggle
from ...results import NOTHING
from ...view import Sentence, Stat, View, scene, sentence, stat
from ..sheet import in_marks
from ..slips import SLIPS
from ..state import AnswerOutcome, Question
from .gradebook import Gradebook, MarkedAnswer, Script, in_figures, title_of
from .intake import LARGEST_BATCH, LIMITS
from .outputs import canvas_id
from .state import AGAINST, COMMENTS, JUDGEMENTS

MOST_SLIPS_SHOWN = 3
OTHER_FAILINGS = {"wrong": "no usual slip", "blank": "no answer", "unread": "not readable"}


class ClassRow(TypedDict):
    """A submission in the table of the class, with each question's marks and outcome."""

    id: str
    who: str
    student_id: str
    marks: list[tuple[str, AnswerOutcome]]
    total: str
    counts: bool
    flags: list[str]


class QuestionSummary(TypedDict):
    """`success` is the share of its marks that the class earned, in the answers marked so far."""

    id: str
    title: str
    prompt: str
    worth: str
    success: float | None
    rate: str
    slips: list[str]
    unmarked: int


class MarkingView(View):
    """`unreadable` gives each source and its problem. `on_canvas` is told by the files' names."""

    title: str
    limits: str
    most_bytes: int
    stats: list[Stat]
    against: ChoiceControl | None
    notes: list[Sentence]
    unreadable: list[tuple[str, str]]
    rows: list[ClassRow]
    questions: list[QuestionSummary]
    on_canvas: bool


class AnswerRow(TypedDict):
    """An answer to mark. `earned` is empty until it has a mark."""

    submission: str
    question: str
    heading: str
    answer: str
    why: str
    outcome: AnswerOutcome
    earned: str
    computed: str
    out_of: str
    comment: str


class ReusableComment(TypedDict):
    """A comment, the letter that gives it, and the marks that go with it, if any."""

    letter: str
    comment: str
    earned: str


class AnswerColumn(TypedDict):
    """The class's answers to one question."""

    answers: list[AnswerRow]
    comments: list[ReusableComment]


class ScriptView(TypedDict):
    """One submission's answers, and what can be amended in it."""

    who: str
    name: str
    student_id: str
    source: str
    total: str
    counts: ToggleControl
    flags: list[str]
    comment: str
    answers: list[AnswerRow]


class OfQuestion(TypedDict):
    """A query about the question with an id."""

    question: str


class OfSubmission(TypedDict):
    """A query about the submission with an id."""

    submission: str


def _earned(answer: MarkedAnswer) -> str:
    mark = answer.mark
    return "" if mark["outcome"] == "unmarked" else in_figures(mark["earned"])


def _class_row(script: Script) -> ClassRow:
    return {
        "id": script.work.id,
        "who": script.who,
        "student_id": script.student_id,
        "marks": [(_earned(answer), answer.mark["outcome"]) for answer in script.answers.values()],
        "total": in_figures(script.total),
        "counts": script.counts,
        "flags": script.flags,
    }


def _summary(book: Gradebook, question: Question) -> QuestionSummary:
    answers = [script.answers[question["id"]] for script in book.counted]
    marks, worth = [answer.mark for answer in answers], question["marks"]
    shares = [
        mark["earned"] / worth if worth else mark["outcome"] == "right"
        for mark in marks
        if mark["outcome"] != "unmarked"
    ]
    success = statistics.fmean(shares) if shares else None
    computed = [answer.computed for answer in answers]
    slips = Counter(" or ".join(SLIPS[id].name for id in mark["slips"]) for mark in computed)
    del slips[""]
    others = Counter[str](mark["outcome"] for mark in computed if not mark["slips"])
    failings = [
        *slips.most_common(MOST_SLIPS_SHOWN),
        *((words, others[id]) for id, words in OTHER_FAILINGS.items() if others[id]),
    ]
    return {
        "id": question["id"],
        "title": title_of(question),
        "prompt": book.version.assignment.prompts[question["id"]] if book.version else "",
        "worth": in_marks(worth),
        "success": success,
        "rate": "" if success is None else f"{success:.0%}",
        "slips": [f"{count} × {words}" for words, count in failings],
        "unmarked": len(marks) - len(shares),
    }


def _stats(book: Gradebook) -> Iterator[Stat]:
    totals = [script.total for script in book.counted]
    yield stat("students", "Students", len(totals))
    for label, middle in (("Mean", statistics.fmean), ("Median", statistics.median)) * bool(totals):
        text = f"{in_figures(round(middle(totals), 1))} of {in_figures(book.out_of)}"
        yield stat(f"{label.lower()}_mark", label, middle(totals), text)
    yield stat("to_mark", "Answers to mark", sum(script.unmarked for script in book.counted))
    flagged = sum(bool(script.flags) for script in book.scripts) + len(book.unreadable)
    yield stat("flagged", "Flagged", flagged, colour="residual" if flagged else None)


def _against(book: Gradebook) -> ChoiceControl | None:
    options = {}
    for number, (version, count) in enumerate(book.pile.offered.items(), 1):
        whose = "yours" if version in book.pile.own else f"version {number}"
        out_of = in_marks(version.assignment.total)
        on = counted(count, "submission")
        options[version.id] = f"{version.title or 'Untitled'} ({whose}): {out_of}, in {on}"
    if not book.version or len(options) < 2:
        return None
    return AGAINST.menu(AGAINST.set({}, book.version.id), options)


def _notes(book: Gradebook) -> Iterator[Sentence]:
    if not book.version or not book.scripts:
        return
    agreeing, total = book.pile.offered[book.version], len(book.pile.works)
    share = f"{agreeing:,} of {counted(total, 'submission')}"
    if book.version in book.pile.own:
        text = f"Marked against your own assignment, which is the one in {share}."
    else:
        text = (
            f"Marked against the assignment as it is in {share}. To be sure that it is the one "
            "you set, give its link in “Paste links”."
        )
    yield sentence(text, "note" if 2 * agreeing > total else "warning", NOTHING)


def view(state: State, place: str) -> MarkingView:
    """The class at a glance."""
    book = Gradebook(state)
    return {
        "scene": scene(),
        "title": f"Marks for {book.title}" if book.version else "Marking",
        "limits": LIMITS,
        "most_bytes": LARGEST_BATCH,
        "stats": list(_stats(book)),
        "against": _against(book),
        "notes": list(_notes(book)),
        "unreadable": [(entry.source, entry.problem) for entry in book.unreadable],
        "rows": [_class_row(script) for script in book.scripts],
        "questions": [_summary(book, question) for question in book.questions],
        "on_canvas": any(canvas_id(script.work.entry) for script in book.counted),
    }


def _answer_row(script: Script, answer: MarkedAnswer, heading: str) -> AnswerRow:
    return {
        "submission": script.work.id,
        "question": answer.question["id"],
        "heading": heading,
        "answer": answer.text,
        "why": answer.why,
        "outcome": answer.mark["outcome"],
        "earned": _earned(answer),
        "computed": _earned(answer._replace(judgement=None)),
        "out_of": in_figures(answer.question["marks"]),
        "comment": answer.mark["comment"],
    }


def answer_column(state: State, query: OfQuestion) -> AnswerColumn:
    """Each counted answer to a question. A comment comes with the marks that it most often has."""
    id, book = query["question"], Gradebook(state)
    given = Counter(
        (one["comment"], one["earned"]) for one in JUDGEMENTS(state).get(id, {}).values()
    )
    usual = {comment: earned for (comment, earned), _ in reversed(given.most_common())}
    comments = []
    for place, comment in enumerate(COMMENTS(state).get(id, [])):
        earned = "" if (marks := usual.get(comment)) is None else in_figures(marks)
        letter = ascii_lowercase[place : place + 1]
        comments += [ReusableComment(letter=letter, comment=comment, earned=earned)] * bool(comment)
    scripts = [script for script in book.counted if id in script.answers]
    rows = [_answer_row(script, script.answers[id], script.who) for script in scripts]
    return {"answers": rows, "comments": comments}


def script_view(state: State, query: OfSubmission) -> ScriptView:
    """One submission in full."""
    book = Gradebook(state)
    script = book.script(query["submission"])
    counts = Toggle(f"counts:{script.work.id}", "Count this submission", script.counts)
    return {
        "who": script.who,
        "name": script.name,
        "student_id": script.student_id,
        "source": script.work.entry.source,
        "total": f"{in_figures(script.total)} of {in_marks(book.out_of)}",
        "counts": counts.control({}),
        "flags": script.flags,
        "comment": script.comment,
        "answers": [
            _answer_row(script, answer, f"{number}. {answer.prompt}")
            for number, answer in enumerate(script.answers.values(), 1)
        ],
    }
