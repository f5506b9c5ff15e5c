"""Setting, answering, handing in and marking, through the engine."""

import base64
import json
import zlib

import numpy as np
import pytest

from fitlens.errors import FitlensError
from fitlens_app import routes
from fitlens_app.homework import variants
from fitlens_app.homework.assignment import Assignment
from fitlens_app.homework.practice import DRILLS
from fitlens_app.homework.slips import SLIPS
from fitlens_app.homework.submissions import links_in, read_submission
from fitlens_app.lessons.catalogue import UNITS
from fitlens_app.workbench.data import sources
from fitlens_app.workbench.page import PAGE
from unit.homework.course import Instructor, Student, ask, shared
from unit.workbench.user import RefusedError, as_csv, parts

X = list(range(1, 21))
Y = [round(3 + 2 * x + (x * 7 % 5) - 2.5, 1) for x in X]
FROZEN_PRICES = [15.7, 7.7, 1.4, 1.7, 4.9, 10.9, 8.7, 5.8, 8.7, 1.8, 14, 10.9, 13, 13.8, 10.1, 12]
FILE = as_csv(secret=[f"name{x}" for x in X], x=X, y=Y)


def marks_of(link, assignment):
    work = read_submission(link, PAGE)
    assert assignment.differences(Assignment(work.state)) == []
    return assignment.paper(work.student_id).mark(work.answers)


def test_an_id_gives_the_same_data_in_every_release():
    """These values are frozen. New rules need a new edition, and must leave them as they are."""
    redrawn = Instructor().add().vary("residuals").assignment
    sampled = Instructor(FILE).add().vary("rows").assignment
    for student_id in ("ab 123", "AB123", " a\u200bb\u00a0１２３\t"):
        assert sampled.paper(student_id).problem.sheet.deleted.tolist() == [2, 5, 10, 11, 12]
    for student_id in ("ab 123", "AB123"):
        assert redrawn.paper(student_id).problem.analysis.y.tolist() == FROZEN_PRICES


def test_an_id_gives_the_same_replicates_in_every_release():
    """Frozen too. One cell is the instructor's edit, and one replicate is excluded."""
    a, b = [3.1, 5.4, 6.2, 9.9, 11.0], [2.5, 4.1, 7.7, 8.3, 12.2]
    teacher = Instructor(as_csv(x=X[:5], a=a, b=b)).do("column", type="stack", columns=[1, 2])
    teacher.do("cells", value={"1": {"3": 9.1}, "0": {"4": 6}}).exclude(1)
    paper = teacher.add("slope").vary("residuals").assignment.paper("ab 123")
    assert paper.problem.analysis.y.tolist() == [3, 2.5, 5.1, 3.1, 6.4, 6.9, 9.3, 8.3, 10, 11.9]


@pytest.mark.parametrize("variation", ["none", "residuals", "rows"])
@pytest.mark.parametrize("content", [None, FILE])
def test_what_is_on_a_students_screen_earns_the_marks(content, variation):
    link = shared(Instructor(content).add().vary(variation), base=False)
    assert "name1" not in str(link["file"])
    ada = Student(link, "typo").do("identify", value="A 1")
    assignment = Assignment(PAGE.load(link["state"]))
    answers = {name: ada.cell(name)["text"] for name in ("slope", "intercept", "r", "r2")}
    assert ada.view["tally"]["edited"] == ""
    assert ("Redrawn" in ada.view["scene"]["figures"][0]["title"]) == (variation == "residuals")
    report = ask(ada.answer(**answers), "report")["sections"][0]["scene"]
    assert [row[1] for row in report["tables"][0]["rows"][:4]] == [*answers.values()]
    ada.exclude(0).do("swap")
    assert ada.sheet["notes"][-1]["tone"] == "warning"
    handed_in = ada.hand_in()
    assert ada.do("reset").cell("slope")["text"] == ada.question("slope")["answer"]
    sources.hold_file(read_submission(handed_in, PAGE).file)
    marks = marks_of(handed_in, assignment)
    assert [marks[name]["earned"] for name in (*answers, "residual")] == [1, 1, 1, 1, 0]
    copied = marks_of(Student(link, "B 2").answer(**answers).hand_in(), assignment)
    assert (sum(mark["earned"] for mark in copied.values()) == 4) == (variation == "none")


def test_answers_given_before_the_id_changed_the_data_are_pointed_out():
    link = shared(Instructor().add().vary("residuals"), base=False)
    ada = Student(link).answer(slope=-0.93, r=-0.91, slope_meaning=0)
    ada.do("identify", value="a").do("identify", value="a1").answer(r=-0.92)
    assert [one["id"] for one in ada.sheet["questions"] if one["remark"]] == ["slope"]
    assert "You answered question 1 before your ID changed your data." in ada.sheet["gaps"]
    ada.answer(slope=-0.95).do("identify", value="a1x")
    assert ada.question("slope")["remark"]
    assert not any(one["remark"] for one in ada.do("identify", value="A1").sheet["questions"])


def test_nobody_gets_the_classs_data_without_being_told(monkeypatch):
    monkeypatch.setattr(variants, "MOST_CHANGE_IN_R2", -1)
    instructor = Instructor().add().vary("residuals")
    assert "will get the class’s data" in instructor.setting["notes"][0]["text"]
    assert (
        "class’s data" in Student(shared(instructor, base=False), "ada").sheet["notes"][0]["text"]
    )
    few = Instructor(as_csv(x=X[:5], y=Y[:5])).add().vary("rows")
    assert "the same" in Student(shared(few, base=False), "ada").sheet["notes"][0]["text"]


@pytest.mark.parametrize("variation", ["residuals", "rows"])
@pytest.mark.parametrize("model", ["exponential", "logistic", "dose-response", "formula"])
def test_a_curve_that_starts_from_the_classs_fit_is_the_one_on_screen(model, variation):
    y = [round(9 + 60 / (1 + np.exp(4 - 0.4 * x)) + x * 7 % 5, 1) for x in X]
    instructor = Instructor(as_csv(x=X, y=y)).do("model", value=model)
    instructor.do("formula", value="a*exp(-(x-m)^2/w)+c").add().vary(variation)
    for student_id in "abcd":
        paper = instructor.assignment.paper(student_id)
        searched = paper.problem.analysis.fit
        assert not paper.why_shared and paper.problem.fit.equation == searched.equation
        assert paper.problem.fit.coefficients == pytest.approx(searched.coefficients, rel=1e-6)


def test_a_unit_in_a_columns_name_is_understood_as_the_screen_words_it():
    instructor = Instructor(as_csv(**{"Age": X, "Price ($1000s)": [y / -4 for y in Y]})).add()
    asked = {one.id: one for one in instructor.assignment.paper().questions}
    words = f"falls by ${250 * np.polyfit(X, Y, 1)[0]:.0f}"
    assert words in instructor.words and asked["slope"].mark(words)["earned"] == 1
    assert asked["prediction"].prompt.count("$1000s") == 1


def test_the_report_does_not_quote_a_result_in_a_chosen_option():
    ada = Student(shared(Instructor().add("slope_meaning"), base=False)).answer(slope_meaning=1)
    ((_, answer, _),) = ask(ada, "report")["sections"][0]["scene"]["tables"][0]["rows"]
    assert "[slope]" in answer


def test_a_changed_assignment_is_told_from_the_instructors():
    instructor = Instructor().add()
    assignment = instructor.assignment
    assert assignment.differences(instructor.do("open.predict", value=True).assignment) == []
    assert assignment.differences(instructor.exclude(2).assignment) == ["data"]
    instructor.do("question:r:marks", value="5")
    assert assignment.differences(instructor.assignment) == ["questions", "data"]


def test_a_students_name_answers_and_data_stay_out_of_a_new_assignment():
    link = shared(Instructor().add().vary("residuals"), base=False)
    ada = Student(link, "ada").do("student_name", value="Ada").answer(slope=1)
    assert json.loads(shared(ada, base=False)["state"]) == json.loads(link["state"])


def test_marked_homework_says_nothing_until_the_marks_come_back():
    link = shared(Instructor().add(), base=False)
    ada = Student(link).answer(r2="-0.91", slope="about one", r="-0.91")
    ada.do("checked", question="r2", value="-0.91")
    assert [one["result"] for one in ada.sheet["questions"]] == [None] * 7
    assert "14.29" not in json.dumps(ada.sheet)
    assert ada.sheet["gaps"][2:] == [
        "You have not answered questions 2, 5, 6 and 7.",
        "What you typed for question 1 cannot be read.",
    ]
    work = read_submission(ada.hand_in(), PAGE)
    marks = Assignment(work.state).paper().mark(work.answers)
    returned = read_submission(work.with_feedback({"marks": marks, "comment": "Hm"}).link, PAGE)
    ada.state = PAGE.dump(returned.state)
    result = ada.do("selected", value=None).question("r2")["result"]
    assert "giving r for R²" in result["why"]
    assert result["lessons"][0][0] == "correlation/share"
    assert ada.sheet["progress"] == "1 of 7 marks"
    answers = ask(ada, "report")["sections"][0]["scene"]["tables"][0]["rows"]
    assert answers[3][1] == "-0.91"


def test_practice_judges_an_answer_once_it_is_checked():
    ada = Student(shared(Instructor().add().do("questions:mode", value="practice"), base=False))
    assert ada.answer(r="0.91").question("r")["result"] is None
    result = ada.do("checked", question="r", value="0.91").question("r")["result"]
    assert "the sign" in result["why"]
    assert ada.answer(r="-0.91").question("r")["result"] is None


def test_a_line_and_a_pick_on_the_plot_are_never_hidden():
    link = shared(Instructor().add("line", "influential"), base=False)
    ada = Student(link).answer(influential="3").do("on_plot", value="line")
    outcomes = []
    for index, y in [(0, 8.1), (0, 11.3), (1, 1.6)]:
        ada.do("line_handles", type="move", index=index, x=0, y=y)
        outcomes.append(
            marks_of(ada.hand_in(), Assignment(PAGE.load(link["state"])))["line"]["outcome"]
        )
    assert outcomes == ["wrong", "wrong", "right"]
    own = [mark for mark in parts(ada.view, "legend") if mark["legend"].startswith("Your")]
    assert [mark.get("reveals", []) for mark in own] == [[], []]


def test_the_instructors_own_questions_and_details():
    instructor = Instructor().add("choice", "written", "prediction")
    assert [bool(one["problem"]) for one in instructor.setting["questions"]] == [True, True, False]
    for what, value in [("text", "Which?"), *((f"option:{k}", v) for k, v in enumerate("abc"))]:
        instructor.do(f"question:choice:{what}", value=value)
    instructor.do("question:choice:right", value="2").do("question:choice:option:0", value="")
    instructor.do("question:written:text", value="Why?").do("question:written:marks", value="2,5")
    instructor.do("question:prediction:at:0", value="7.5").do("question:prediction:up")
    with pytest.raises(RefusedError, match="from 0 to 1,000"):
        instructor.do("question:written:marks", value="lots")
    assignment = instructor.assignment
    marks = assignment.paper().mark({"choice": "1", "written": "Because."})
    assert list(marks) == ["choice", "prediction", "written"]
    assert [marks["choice"]["expected"], marks["written"]["outcome"]] == ["c", "unmarked"]
    assert assignment.total == 4.5
    assert "Age is 7.5" in assignment.paper().questions[1].prompt
    instructor.add("slope").do("model", value="quadratic")
    assert "straight line" in instructor.setting["questions"][-1]["problem"]


@pytest.mark.parametrize(
    "model", ["cubic", "power", "logarithmic", "formula", "theil-sen", "given"]
)
def test_whatever_is_offered_for_a_model_can_be_asked_of_any_student(model):
    instructor = Instructor().do("model", value=model)
    offered = [kind for kind, _ in instructor.setting["kinds"] if kind not in ("choice", "written")]
    assignment = instructor.add().add(*offered).vary("residuals").assignment
    assert assignment.problems == {}
    for asked in assignment.paper("ada").questions:
        assert asked.mark("1e5 to 2e5" if asked.key.form == "interval" else "1e5")["earned"] == 0
        if asked.key.form in ("number", "interval", "row"):
            assert asked.mark(asked.key.expected)["outcome"] == "right", asked.prompt


def test_dates_are_asked_about_as_dates():
    days = [f"2020-03-{day:02}" for day in X]
    instructor = Instructor(as_csv(day=days, y=Y)).do("per", value="week").add()
    instructor.do("question:prediction:at:0", value="2020-03-25")
    asked = {one.id: one for one in instructor.assignment.paper().questions}
    assert "day is 2020-03-25" in asked["prediction"].prompt
    assert asked["prediction"].key.ends == pytest.approx([np.polyval(np.polyfit(X, Y, 1), 25)])
    assert asked["slope"].key.ends == pytest.approx([7 * np.polyfit(X, Y, 1)[0]])


def test_an_intercept_far_from_the_data_says_where_it_is():
    (asked,) = (
        Instructor(as_csv(year=np.add(X, 2000), y=Y)).add("intercept").assignment.paper().questions
    )
    assert asked.prompt.endswith("with year measured from 0?")
    assert asked.mark(f"{np.polyfit(X, Y, 1)[1]:.3f}")["slips"] == ["shifted_origin"]


def test_a_slope_is_read_in_its_units():
    (asked,) = Instructor().add("slope_meaning").assignment.paper().questions
    assert asked.key.expected == "Where Age is higher by 1 year, Price is $926 lower on average."


def test_a_prediction_may_follow_from_the_rounded_equation():
    instructor = Instructor().add("prediction").do("question:prediction:at:0", value="15")
    (asked,) = instructor.assignment.paper().questions
    a, b = (
        float(instructor.cell(name)["text"].replace("−", "-")) for name in ("intercept", "slope")
    )
    assert abs(a + 15 * b - asked.key.ends[0]) > 0.002 * abs(asked.key.ends[0])
    assert asked.mark(f"{a + 15 * b:.6f}")["outcome"] == "right"


def packed(content):
    return (
        f"#/workbench?s={base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}&v=1"
    )


def test_links_are_found_in_text_and_bad_ones_are_refused_with_the_cause():
    link = Student(shared(Instructor().add(), base=False), "ada").hand_in()
    page = f'<a href="https://example.org/{link.replace("&", "&amp;")}">{link}</a>'
    assert links_in(page) == [link]
    for bad, cause in [
        ("my essay", "no Fitlens work"),
        (link[:-30], "cut short"),
        (link.replace("v=1", "v=2"), "newer"),
        (packed(b"0" * 10_000_001), "limit of 10 MB"),
        (packed(b"one line"), "format"),
        (packed(b'{}\n{"version":1,"answers":5}\n'), "not valid"),
    ]:
        with pytest.raises(FitlensError, match=cause):
            read_submission(bad, PAGE)


@pytest.mark.parametrize("unit", range(len(UNITS)))
def test_practice_never_runs_out(unit):
    first = ask(Instructor(), "first_problem", unit=unit)
    ada, seen = Student({"state": first["state"], "file": None}), set()
    for _ in range(40):
        assert [one["id"] for one in ada.sheet["questions"]] == list(DRILLS[unit].kinds)
        assert ada.sheet["progress"].startswith("0 of")
        seen.add(ada["r2"])
        ada.answer(r2="1").do("next_problem")
    assert len(seen) == 40


def test_every_slip_leads_to_a_step_that_exists():
    steps = {f"lessons/{slip.step}" for slip in SLIPS.values() if slip.step}
    assert steps - set(routes.every_route()) == set()
