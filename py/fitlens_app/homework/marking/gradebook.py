"""Every submission marked afresh, with the instructor's judgements laid over the marks."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from fitlens.errors import FitlensError
from fitlens.formatting import format_list, format_number, listed, shortened

from ...fields import State
from ...progress import report_progress
from ...workbench.workspace import WORKSPACE
from ..assignment import Assignment, Paper, WhyShared
from ..kinds import KINDS
from ..sheet import result_of
from ..state import AnswerMark, Feedback, Question
from ..variants import plain_id
from .pile import READING_SHARE, Pile, Version, Work, contained, digest, holding, read_pile
from .state import AGAINST, AMENDMENTS, JUDGEMENTS, RECEIVED, Judgement

MARKED_ON: dict[WhyShared, str] = {
    "no_id": "Marked on the class’s data, having been handed in with no ID.",
    "undrawn": "Marked on the class’s data, since none could be drawn for this ID.",
}


def in_figures(marks: float) -> str:
    """Marks with no needless decimals."""
    return format_number(round(marks, 4), 8, trim=True)


def title_of(question: Question) -> str:
    """A few words for a question: the instructor's own, or else its kind."""
    return shortened(question.get("text") or "", 30) or KINDS[question["kind"]].title


class MarkedAnswer(NamedTuple):
    """An answer in words, its computed mark, and why it is wrong if it is.

    `key` names who gave it and what it says, so a judgement of it holds for a second submission
    in which it has not changed.
    """

    key: str
    question: Question
    prompt: str
    text: str
    computed: AnswerMark
    why: str
    judgement: Judgement | None = None

    @property
    def mark(self) -> AnswerMark:
        """The mark that stands."""
        if not self.judgement:
            return self.computed
        mark, earned = self.computed.copy(), self.judgement["earned"]
        mark["comment"] = self.judgement["comment"]
        if earned is not None:
            mark["outcome"], mark["earned"] = "marked", min(earned, self.question["marks"])
        return mark


def _person(work: Work, student_id: str, name: str) -> tuple[str, str]:
    """With no ID, only the very same work is one person's, and with no name not even that."""
    return plain_id(student_id) or (work.entry.link if name else work.id), plain_id(name)


@dataclass
class Script:
    """A marked submission. One that does not count is in no total or gradebook."""

    work: Work
    name: str
    student_id: str
    comment: str
    answers: dict[str, MarkedAnswer]
    counts: bool = True
    flags: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        """The marks earned so far."""
        return sum(answer.mark["earned"] for answer in self.answers.values())

    @property
    def unmarked(self) -> int:
        """How many answers wait for a person."""
        return sum(answer.mark["outcome"] == "unmarked" for answer in self.answers.values())

    @property
    def who(self) -> str:
        """What to call the student."""
        return self.name or self.student_id or self.work.entry.source

    @property
    def person(self) -> tuple[str, str]:
        """The same for each submission of one student. Two names with one ID may be two people."""
        return _person(self.work, self.student_id, self.name)

    @property
    def feedback(self) -> Feedback:
        """The marks as they go back to the student."""
        marks = {id: answer.mark for id, answer in self.answers.items()}
        return {"marks": marks, "comment": self.comment}


class Marker:
    """Marks works against one version, and remembers them, since a student's own data are slow."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.marked: dict[str, list[MarkedAnswer]] = {}
        self.failed: dict[str, str] = {}
        self.why_shared: dict[str, WhyShared | None] = {}
        self._given: dict[Version, Assignment] = {}

    def mark(self, works: list[Work]) -> None:
        """Mark those that are new."""
        known = self.marked.keys() | self.failed.keys()
        if not (new := [work for work in works if work.id not in known]):
            return
        with holding(self.version.file):
            for done, work in enumerate(new):
                try:
                    with contained():
                        paper = self._paper(work)
                        self.marked[work.id] = list(self._answers(work, paper))
                        self.why_shared[work.id] = paper.why_shared
                except FitlensError as error:
                    self.failed[work.id] = str(error)
                if done % 10 == 0:
                    report_progress(READING_SHARE + (1 - READING_SHARE) * done / len(new))

    def _paper(self, work: Work) -> Paper:
        """This version's questions, on the data that the student was given."""
        ours, version = self.version.assignment, work.version or self.version
        if version not in self._given:
            self._given[version] = ours.as_given(version.assignment)
        given = self._given[version]
        paper = given.paper(work.student_id, work.seen)
        return paper if given is ours else ours.asked_of(paper)

    def _answers(self, work: Work, paper: Paper) -> Iterator[MarkedAnswer]:
        who = digest(*_person(work, work.student_id, work.name))
        for asked in paper.questions:
            typed = work.answers.get(asked.id, "")
            mark, key = asked.mark(typed), digest(who, typed.strip())
            result = result_of(asked, mark, is_final=True)
            expected = result["expected"] and f"The answer: {result['expected'].rstrip('.')}."
            why = f"{result['why']} {expected}".strip()
            text = asked.key.in_words(typed.strip())
            yield MarkedAnswer(key, asked.question, asked.prompt, text, mark, why)


_marker = lru_cache(maxsize=1)(Marker)


def pile_of(state: State) -> Pile:
    """The submissions of a marking document."""
    return read_pile((WORKSPACE.file or b"") if RECEIVED(state) else b"")


class Gradebook:
    """The class's `scripts`, by name, marked against `version`. With none, nothing is marked."""

    def __init__(self, state: State) -> None:
        self.state, self.pile = state, pile_of(state)
        self.version = self.pile.version(AGAINST(state))
        self.questions = self.version.assignment.questions if self.version else []
        self.out_of = self.version.assignment.total if self.version else 0
        self.title = (self.version and self.version.title) or "Homework"
        self.unreadable = list(self.pile.unreadable)
        self.scripts = list(self._scripts())
        self._settle_duplicates()
        self.scripts.sort(key=lambda script: script.who.casefold())
        self.counted = [script for script in self.scripts if script.counts]

    def script(self, id: str) -> Script:
        """The script of the work with an id."""
        if found := next((script for script in self.scripts if script.work.id == id), None):
            return found
        raise FitlensError("That submission is no longer here.")

    def _scripts(self) -> Iterator[Script]:
        if not self.version:
            problem = "It has answers, but no questions that can be marked."
            self.unreadable += [work.entry._replace(problem=problem) for work in self.pile.works]
            return
        marker, judged = _marker(self.version), JUDGEMENTS(self.state)
        marker.mark(self.pile.works)
        versions = {work.version for work in self.pile.works if work.version}
        differing = {one: self.version.assignment.differences(one.assignment) for one in versions}
        for work in self.pile.works:
            if work.id not in marker.marked:
                self.unreadable.append(work.entry._replace(problem=marker.failed[work.id]))
                continue
            answers = {}
            for answer in marker.marked[work.id]:
                judgement = judged.get(id := answer.question["id"], {}).get(answer.key)
                answers[id] = answer._replace(judgement=judgement) if judgement else answer
            amended = AMENDMENTS(self.state).get(work.id, {})
            name = amended.get("name") or work.name.strip()
            student_id = amended.get("student_id") or work.student_id.strip()
            script = Script(work, name, student_id, amended.get("comment") or "", answers)
            if differences := differing[work.version] if work.version else ["questions"]:
                script.flags.append(f"Its {format_list(differences)} differ from the assignment’s.")
            elif work.has_edits:
                script.flags.append(
                    "Its data differ from the assignment’s: the student edited them."
                )
            if not plain_id(student_id):
                script.flags.append("No student ID.")
            if (why := marker.why_shared[work.id]) and why in MARKED_ON:
                script.flags.append(MARKED_ON[why])
            yield script

    def _settle_duplicates(self) -> None:
        """Of one person's submissions the last counts, unless the instructor has chosen."""
        chosen = {id: one.get("counts") for id, one in AMENDMENTS(self.state).items()}
        by_id = defaultdict[str, list[Script]](list)
        by_person = defaultdict[tuple[str, str], list[Script]](list)
        for script in self.scripts:
            by_id[script.person[0]].append(script)
            by_person[script.person].append(script)
        for scripts in by_person.values():
            allowed = [script for script in scripts if chosen.get(script.work.id) is not False]
            winner = ([one for one in allowed if chosen.get(one.work.id)] or allowed)[-1:]
            for script in scripts:
                script.counts = any(script is one for one in winner)
                if len(scripts) > 1:
                    which = "this one counts" if script.counts else "this one does not count"
                    script.flags.append(f"Duplicate: handed in {len(scripts)} times; {which}.")
                elif not script.counts:
                    script.flags.append("Left out by you.")
        for scripts in by_id.values():
            counted = [script for script in scripts if script.counts]
            names = listed([script.name or "no name" for script in counted[:10]], 3)
            for script in counted * (len(counted) > 1):
                script.flags.append(f"Duplicate ID: given by {names}.")
