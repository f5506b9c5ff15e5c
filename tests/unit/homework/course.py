"""Set homework and answer it through the engine, as an instructor and a student would."""

import json

from fitlens_app import engine
from fitlens_app.homework.assignment import Assignment
from fitlens_app.homework.submissions import Submission
from fitlens_app.workbench.data import sources
from fitlens_app.workbench.page import PAGE
from unit.workbench.user import User, decoded


def ask(user, id, **details):
    query = json.dumps({"id": id, **details})
    return decoded(*engine.ask("workbench", user.state, query))["answer"]


def shared(user, base, columns=()):
    columns = columns if columns == "all" else list(columns)
    return ask(user, "share", columns=columns, base=base, most_bytes=1e7)


class Instructor(User):
    def add(self, *kinds):
        for kind in kinds or [None]:
            self.do("add_questions", kind=kind)
        return self

    def vary(self, variation):
        return self.do("questions:variation", value=variation)

    @property
    def setting(self):
        return ask(self, "setting")

    @property
    def assignment(self):
        return Assignment(PAGE.load(self.state))


class Student(User):
    """Opens what `share` gave, as the link to an assignment does."""

    def __init__(self, link, student_id=""):
        self.state = link["state"]
        if link["file"]:
            sources.hold_file(link["file"].encode())
        self.do("assign", value=self.state).do("identify", value=student_id)

    def answer(self, **answers):
        for question, value in answers.items():
            self.do("answers", question=question, value=str(value))
        return self

    @property
    def sheet(self):
        return self.view["homework"]

    def question(self, id):
        return next(one for one in self.sheet["questions"] if one["id"] == id)

    def hand_in(self):
        work = shared(self, base=True, columns="all")
        return Submission("{}", PAGE.load(work["state"]), (work["file"] or "").encode()).link
