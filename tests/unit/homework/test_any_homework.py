"""Whatever was done to the data and the model, homework can be set, answered and marked."""

import contextlib
import random

import pytest

from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.page import PAGE
from unit.homework.course import Instructor, Student, shared
from unit.homework.test_marking import Marker
from unit.workbench.test_any_state import FILES, UNFIT_FOR_THE_SCREEN, act_at_random
from unit.workbench.user import RefusedError, parts

ANSWERS = ["", "0", "−2,5", "1e999", "1 to 2", "3%", "<0.001", "2020-02-02", "=1+1", "<b>"]
SHAPING = [
    ("column", {"type": "transform", "column": 0, "transform": "log"}),
    ("column", {"type": "stack", "columns": [1, 2]}),
    ("filter", {"type": "condition", "place": 0, "formula": "y > 1"}),
]


@contextlib.contextmanager
def unless_it_spoils_the_fit(instructor):
    before = instructor.state, instructor.view
    try:
        yield
    except RefusedError as refusal:
        assert "fault of its own" not in str(refusal)
    if Analysis(PAGE.load(instructor.state)).fit is None:
        instructor.state, instructor.view = before


def set_at_random(name, rng):
    instructor = Instructor(FILES[name]).show("options", "terms")
    with unless_it_spoils_the_fit(instructor):
        id, details = rng.choice(SHAPING)
        instructor.do(id, **details)
    for _ in range(5):
        with unless_it_spoils_the_fit(instructor):
            act_at_random(instructor, rng)
    for kind, _ in instructor.setting["kinds"]:
        instructor.add(kind)
    return instructor.vary(rng.choice(["none", "residuals", "rows"]))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", [name for name in FILES if name != "extreme"])
def test_any_assignment_is_answered_and_marked(name, seed):
    rng = random.Random(f"{name} {seed}")
    student = Student(shared(set_at_random(name, rng), base=False), str(seed))
    for question in student.sheet["questions"]:
        student.answer(**{question["id"]: rng.choice(ANSWERS)})
    for shown in parts(student.sheet, "prompt"):
        assert not UNFIT_FOR_THE_SCREEN.search(shown["prompt"])
    marker = Marker().open({"work.txt": student.do("student_name", value="Ann").hand_in()})
    [row] = marker.csv()
    assert 0 <= float(row["Total"]) <= float(row["Out of"])
    assert marker.feedback
