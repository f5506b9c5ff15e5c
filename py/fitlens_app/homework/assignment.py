"""An assignment: the instructor's questions on their data, posed to one student and marked."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from fitlens.errors import FitlensError

from ..fields import State
from ..page import NEWER
from ..shapes import NewerStateError, StateError
from ..workbench.analysis import Analysis
from ..workbench.settings import LEVEL
from . import variants
from .keys import Key, Verdict
from .kinds import pose
from .problem import Posed, Problem
from .state import EDITION, HOMEWORK, AnswerMark, Question, base_of, class_state


class Asked(NamedTuple):
    """A question as one student meets it."""

    question: Question
    prompt: str
    key: Key

    @property
    def id(self) -> str:
        """The question's id, under which its answer and its mark are kept."""
        return self.question["id"]

    def mark(self, answer: str) -> AnswerMark:
        """All of the question's marks for a right answer, and otherwise none."""
        with np.errstate(all="ignore"):
            outcome, slips = self.key.judge(answer) if answer.strip() else Verdict("blank")
        return {
            "outcome": outcome,
            "earned": self.question["marks"] if outcome == "right" else 0,
            "expected": self.key.expected,
            "slips": list(slips),
            "comment": "",
        }


# Why a student has the class's data: no ID, data that cannot vary, or no draw that suits.
WhyShared = Literal["no_id", "unvaried", "undrawn"]


class Paper(NamedTuple):
    """One student's data and questions. `why_shared` is set if the data should be their own."""

    problem: Problem
    questions: list[Asked]
    why_shared: WhyShared | None = None

    def mark(self, answers: Mapping[str, str]) -> dict[str, AnswerMark]:
        """The mark for each question, by its id."""
        return {asked.id: asked.mark(answers.get(asked.id, "")) for asked in self.questions}


class Assignment:
    """What the instructor set, from their own state or from any student's.

    `problems` says why each question that does not suit the fit is not asked, by its id.
    """

    def __init__(self, state: State) -> None:
        self.state = class_state(base_of(state))
        self.homework = homework = HOMEWORK(self.state)
        if homework["edition"] > EDITION:
            raise NewerStateError(NEWER)
        if len({question["id"] for question in homework["questions"]}) < len(homework["questions"]):
            raise StateError("Two of this assignment’s questions have the same id.")
        self.problem = Problem(Analysis(self.state))
        self.problems: dict[str, str] = {}
        self._asked: list[tuple[Question, Posed]] = []
        for question in homework["questions"]:
            try:
                self._asked.append((question, pose(self.problem, question)))
            except NewerStateError:
                raise
            except FitlensError as error:
                self.problems[question["id"]] = str(error)

    @property
    def questions(self) -> list[Question]:
        """The questions that are asked."""
        return [question for question, _ in self._asked]

    @property
    def prompts(self) -> dict[str, str]:
        """Each question's words on the class's data, by its id."""
        return {question["id"]: posed.prompt for question, posed in self._asked}

    @property
    def total(self) -> float:
        """The marks that there are to earn."""
        return sum(question["marks"] for question in self.questions)

    @cached_property
    def variation_problem(self) -> str:
        """Why students cannot have their own data, though the instructor asked for that."""
        try:
            if self.homework["variation"] != "none":
                variants.check_variation(self.problem, self.homework["variation"])
        except FitlensError as error:
            return str(error)
        return ""

    @property
    def varies(self) -> bool:
        """Whether each student has their own data."""
        return self.homework["variation"] != "none" and not self.variation_problem

    def paper(self, student_id: str = "", seen: int | None = None) -> Paper:
        """The paper for an ID. With no ID it is on the class's data. `seen` is as in `draw`."""
        variation = self.homework["variation"]
        shared = Paper(self.problem, [Asked(question, *posed) for question, posed in self._asked])
        if variation == "none":
            return shared
        if self.variation_problem:
            return shared._replace(why_shared="unvaried")
        if not variants.plain_id(student_id):
            return shared._replace(why_shared="no_id")
        if not (drawn := variants.draw(self.problem, self._asked, variation, student_id, seen)):
            return shared._replace(why_shared="undrawn")
        pairs = zip(self.questions, drawn[1], strict=True)
        return Paper(drawn[0], [Asked(question, *posed) for question, posed in pairs])

    def as_given(self, other: "Assignment") -> "Assignment":
        """What drew the data of a student who had another version: this, with its questions.

        The questions decide which draw an ID gets. So one that is removed or corrected afterwards
        must not change the data that the others are marked on.
        """
        varies_alike = self.varies and self.homework["variation"] == other.homework["variation"]
        if not varies_alike or self.differences(other) != ["questions"]:
            return self
        state = HOMEWORK.set(self.state, other.homework)
        return Assignment(LEVEL.set(state, LEVEL(other.state)))

    def asked_of(self, paper: Paper) -> Paper:
        """These questions on a paper's data. One that does not suit those is on the class's."""
        questions = []
        for question, posed in self._asked:
            with suppress(FitlensError):
                posed = pose(paper.problem, question)
            questions.append(Asked(question, *posed))
        return paper._replace(questions=questions)

    def differences(self, other: "Assignment") -> list[str]:
        """Which of "questions" and "data" differ. Unused columns, and their order, do not count."""
        ours, theirs = (
            (one.questions, one.varies and one.homework["variation"], one.problem.level)
            for one in (self, other)
        )
        models = self.problem.analysis.model, other.problem.analysis.model
        found = {
            "questions": ours != theirs or models[0] != models[1],
            "data": self._data != other._data,
        }
        return [what for what, differs in found.items() if differs]

    @cached_property
    def _data(self) -> list[object]:
        sample = self.problem.fit.sample
        columns = (*sample.x.values(), sample.y, sample.weights, np.flatnonzero(sample.used))
        return [None if column is None else column.tolist() for column in columns]
