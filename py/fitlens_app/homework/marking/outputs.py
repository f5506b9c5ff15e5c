"""What goes out: the marks for a gradebook, and each student's feedback."""

import base64
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypedDict

from fitlens.formatting import counted

from ...fields import State
from ...workbench.export.exports import csv_text
from ...workbench.page import PAGE
from ..sheet import in_marks
from ..submissions import read_submission
from .gradebook import Gradebook, Script, in_figures, title_of
from .intake import Entry

# Each site names a student's folder or file by its own number for them, and takes feedback back
# under the same name.
_MOODLE = re.compile(r"[^/\\]+_\d+_assignsubmission_[a-z]+_?(?=/)")
_CANVAS = re.compile(
    r"(?:^|/)([^\W\d_]+(?:_LATE|_late)?_(\d+)_(?:\d+_[^/\\]+|(?:text|link)\.html))$"
)
# By this first line, "Open data" knows a file of homework.
WORK_FILE = "Fitlens homework"


class MarksWanted(TypedDict):
    """Canvas takes only its own columns. Other gradebooks take the "plain" ones."""

    layout: Literal["plain", "canvas"]


class FeedbackWanted(TypedDict):
    """`site` is Fitlens's address, for links. It is empty in a saved page that has none."""

    site: str


class OneFeedbackWanted(FeedbackWanted):
    """The same, for the submission with an id."""

    submission: str


class ReturnedWork(TypedDict):
    """The `link` to a student's own view with the marks on it, and the `text` to send them."""

    link: str
    text: str


def canvas_id(entry: Entry) -> str:
    """Canvas's number for a student, if the file came from there."""
    return found[2] if (found := _CANVAS.search(entry.source)) else ""


def _plain_rows(book: Gradebook) -> Iterator[Sequence[str]]:
    titles = [f"Q{k} {title_of(one)}" for k, one in enumerate(book.questions, 1)]
    yield ["Name", "Student ID", "Total", "Out of", *titles, "Flags", "Comment", "File"]
    for script in book.counted:
        marks = [answer.mark for answer in script.answers.values()]
        earned = [
            "" if one["outcome"] == "unmarked" else in_figures(one["earned"]) for one in marks
        ]
        waiting = [f"{counted(script.unmarked, 'answer')} not yet marked."] * bool(script.unmarked)
        yield [
            *(script.name, script.student_id, in_figures(script.total), in_figures(book.out_of)),
            *earned,
            *(" ".join(script.flags + waiting), script.comment, script.work.entry.source),
        ]
    for entry in book.unreadable:
        yield [*[""] * (4 + len(titles)), f"Unreadable. {entry.problem}", "", entry.source]


def _canvas_rows(book: Gradebook) -> Iterator[Sequence[str]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", book.title]
    yield ["Points Possible", "", "", "", "", in_figures(book.out_of)]
    for script in book.counted:
        # What a student typed must not overrule Canvas's own number.
        id = canvas_id(script.work.entry)
        yield [script.name, id, "" if id else script.student_id, "", "", in_figures(script.total)]
    marked = {canvas_id(script.work.entry) for script in book.counted}
    for id in sorted(set(map(canvas_id, book.unreadable)) - marked - {""}):
        yield ["Unreadable", id, "", "", "", ""]


def marks_csv(state: State, query: MarksWanted) -> str:
    """A row for each submission that counts, or is unreadable. No cell of it can be a formula."""
    rows = _canvas_rows if query["layout"] == "canvas" else _plain_rows
    return "".join(",".join(map(csv_text, row)) + "\r\n" for row in rows(Gradebook(state)))


def _paragraphs(book: Gradebook, script: Script) -> Iterator[Iterable[str]]:
    yield WORK_FILE, book.title, f"{script.name} {script.student_id}".strip()
    yield f"{in_figures(script.total)} of {in_marks(book.out_of)}", script.comment
    for number, answer in enumerate(script.answers.values(), 1):
        mark = answer.mark
        earned = f"{in_figures(mark['earned'])} of {in_marks(answer.question['marks'])}."
        yield (
            f"{number}. {answer.prompt}",
            f"Your answer: {answer.text}" if answer.text else "No answer.",
            "Not marked." if mark["outcome"] == "unmarked" else f"{earned} {answer.why}".strip(),
            mark["comment"],
        )


def _returned(book: Gradebook, script: Script, site: str) -> ReturnedWork:
    link = read_submission(script.work.entry.link, PAGE).with_feedback(script.feedback).link
    words = "\n\n".join("\n".join(filter(None, lines)) for lines in _paragraphs(book, script))
    # A link that the student typed into an answer must not be taken for the one that follows.
    words = words.replace("/workbench?", "/workbench ?")
    how = "follow this link, or open" if site else "open"
    ending = f"To see the marks on your work, with lessons, {how} this file with “Open data”."
    return {"link": link, "text": f"{words}\n\n{ending}\n{site}{link}\n"}


def returned_work(state: State, query: OneFeedbackWanted) -> ReturnedWork:
    """One student's feedback."""
    book = Gradebook(state)
    return _returned(book, book.script(query["submission"]), query["site"])


def _path(script: Script) -> str:
    source = script.work.entry.source
    if found := _MOODLE.search(source):
        return f"{found[0]}/feedback.txt"
    if (found := _CANVAS.search(source)) and source.endswith(".txt"):
        return found[1]
    words = re.findall(r"\w+", f"{script.name[:60]} {script.student_id[:40]} feedback")
    return "-".join(words) + ".txt"


def feedback_zip(state: State, query: FeedbackWanted) -> str:
    """A zip, in Base64, of a file for each submission that counts, and one for the unreadable."""
    book, packed, taken = Gradebook(state), io.BytesIO(), set[str]()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, script in enumerate(book.counted, 1):
            path = _path(script)
            if path.casefold() in taken:
                path = f"{path.removesuffix('.txt')} ({number}).txt"
            taken.add(path.casefold())
            text = _returned(book, script, query["site"])["text"]
            archive.writestr(path, text.encode(errors="replace"))
        if book.unreadable:
            lines = (f"{entry.source}: {entry.problem}\n" for entry in book.unreadable)
            archive.writestr("Unreadable files.txt", "".join(lines).encode(errors="replace"))
    return base64.b64encode(packed.getvalue()).decode()
