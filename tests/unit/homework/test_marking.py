"""Marking a class through the engine. Right answers come from NumPy, on data made here."""

import base64
import cProfile
import csv
import io
import json
import random
import struct
import zipfile
from urllib.parse import quote

import numpy as np
import pytest

from fitlens.models import nonlinear
from fitlens_app import engine
from fitlens_app.homework.marking import intake, pile
from fitlens_app.homework.submissions import Submission, links_in, read_submission
from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.data import sources
from fitlens_app.workbench.page import PAGE
from unit.homework.course import Instructor, Student, shared
from unit.workbench.user import RefusedError, as_csv, decoded

X, Y = [1, 2, 3, 4, 5, 6, 7, 8], [3.1, 4.4, 7.9, 8.2, 12.5, 12.1, 16.8, 16.0]
SLOPE, R = np.polyfit(X, Y, 1)[0], np.corrcoef(X, Y)[0, 1]
RIGHT = {"slope": f"{SLOPE:.3f}", "r2": f"{R**2:.3f}"}


class Marker:
    """The instructor at the marking page."""

    def __init__(self):
        self.state, self.file = None, b""

    def do(self, id, **details):
        sources.hold_file(self.file)
        reply = decoded(*engine.step("marking", self.state, json.dumps({"id": id, **details})))
        assert reply["uses_file"]
        self.state, self.view = reply["state"], reply["view"]
        return self

    def ask(self, id, held=None, **details):
        sources.hold_file(self.file if held is None else held)
        return decoded(*engine.ask("marking", self.state, json.dumps({"id": id, **details})))[
            "answer"
        ]

    def open(self, files=None, pasted="", own=(), against=""):
        files = {name: as_bytes(content) for name, content in (files or {}).items()}
        sizes = [(name, len(content)) for name, content in files.items()]
        held = b"".join(files.values())
        self.file += self.ask("gather", held, files=sizes, pasted=pasted, own=own).encode()
        return self.do("receive", against=against)

    def rows(self, who):
        return [row for row in self.view["rows"] if row["who"] == who]

    def judge(self, who, question, **given):
        return self.do("judge", submission=self.rows(who)[-1]["id"], question=question, **given)

    def csv(self, layout="plain"):
        return list(csv.DictReader(io.StringIO(self.ask("marks_csv", layout=layout), newline="")))

    @property
    def totals(self):
        return {row["Name"]: float(row["Total"]) for row in self.csv() if row["Total"]}

    @property
    def feedback(self):
        packed = base64.b64decode(self.ask("feedback_zip", site="https://example.org/"))
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def assignment(y=Y, variation="none", slope_marks=1):
    state = json.loads(Instructor(as_csv(x=X, y=y)).add("slope", "r2").vary(variation).state)
    state["homework"]["questions"][0]["marks"] = slope_marks
    state["homework"]["questions"].append(
        {"id": "why", "kind": "written", "marks": 3, "text": "Why?"}
    )
    instructor = Instructor()
    instructor.state = json.dumps(state)
    return shared(instructor, base=False)


def link_to(set_work):
    return Submission("{}", PAGE.load(set_work["state"]), set_work["file"].encode()).link


def work(name, id, on=None, **answers):
    return (
        Student(on or assignment(), id).do("student_name", value=name).answer(**answers).hand_in()
    )


@pytest.mark.parametrize("variation", ["residuals", "rows"])
def test_a_students_rows_cost_no_python_call_each(variation):
    x, y = np.random.default_rng(1).multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 3000).T
    on = shared(Instructor(as_csv(x=x, y=y)).add("slope").vary(variation), base=False)
    links = [work("Ann", id, on, slope=0.9) for id in "123456"]

    Marker().open(pasted=links.pop())  # The imports, and the class's own data.
    profile = cProfile.Profile(builtins=False)
    marker = profile.runcall(Marker().open, pasted=" ".join(links))
    assert len(marker.view["rows"]) == len(links)
    assert sum(entry.callcount for entry in profile.getstats()) < len(x) * len(links)


def test_a_class_is_marked_and_its_slips_are_counted():
    files = {
        "a.txt": work("Ann", "007", **RIGHT),
        "b.txt": work("Bo", "8", slope=RIGHT["slope"], r2=f"{R:.4f}"),
        "c.txt": work("Cy", "9", r2=f"{R:.4f}", why="Because."),
    }
    marker = Marker().open(files)
    assert marker.totals == {"Ann": 2, "Bo": 1, "Cy": 0}
    slope, r2, why = marker.view["questions"]
    assert (slope["rate"], slope["slips"]) == ("67%", ["1 × no answer"])
    assert (r2["rate"], r2["slips"]) == ("33%", ["2 × giving r for R²"])
    assert why["unmarked"] == 1
    ann, _, cy = marker.csv()
    assert (ann["Student ID"], ann["Out of"], ann["Flags"]) == ("007", "5", "")
    assert cy["Flags"] == "1 answer not yet marked."
    assert "Ann" not in json.dumps([marker.view["scene"], marker.view["title"]])


def test_course_sites_zips_are_read_whatever_else_is_in_them():
    ann, bo, cy, di = (work(name, name, **RIGHT) for name in ("Ann", "Bo", "Cy", "Di"))
    page = f'<p><a href="https://example.org/{bo.replace("&", "&amp;")}">here</a></p>'
    moodle = {
        "week 3/": "",
        "week 3/Ann A_11_assignsubmission_file_/work.txt": f"Fitlens homework\r\n{ann}\r\n",
        "week 3/Bo B_12_assignsubmission_onlinetext_/onlinetext.html": page,
        "week 3/Cy C_13_assignsubmission_file_/mine.zip": zipped({"w.txt": cy.encode("utf-16")}),
        "week 3/Ed E_14_assignsubmission_file_/report.pdf": b"%PDF\xff",
        "week 3/Flo F_15_assignsubmission_file_/work.txt": ann[:-40],
        "__MACOSX/week 3/._work.txt": b"\0\5",
        "week 3/.DS_Store": b"\0",
    }
    canvas = {"ddi_LATE_4401_99_work.txt": di}
    marker = Marker().open({"m.zip": zipped(moodle), "c.ZIP": zipped(canvas), "x.zip": b"PK"})
    assert marker.totals == dict.fromkeys(["Ann", "Bo", "Cy", "Di"], 2)
    problems = {path.split("/")[-1]: problem for path, problem in marker.view["unreadable"]}
    assert problems.keys() == {"report.pdf", "work.txt", "x.zip"}
    assert "cut short" in problems["work.txt"]
    listed = {row["File"].split("/")[-1]: row["Flags"] for row in marker.csv() if not row["Total"]}
    assert listed == {name: f"Unreadable. {problem}" for name, problem in problems.items()}
    assert "Ed E_14" in marker.feedback["Unreadable files.txt"]
    assert {"Bo B_12_assignsubmission_onlinetext_/feedback.txt", *canvas} < marker.feedback.keys()
    assert marker.csv("canvas")[-1] == {
        "Student": "Di",
        "ID": "4401",
        "Homework": "2",
        **dict.fromkeys(["SIS User ID", "SIS Login ID", "Section"], ""),
    }


def test_nothing_in_a_submission_is_trusted():
    other = [2 * y for y in Y]
    forged = read_submission(work("Forger", "3"), PAGE)
    mark = {"outcome": "right", "earned": 99, "expected": "", "slips": [], "comment": ""}
    links = [
        work("Ann", "1", **RIGHT),
        work("Data", "2", assignment(other), slope=f"{2 * SLOPE:.3f}"),
        forged.with_feedback({"marks": {"slope": mark}, "comment": "Full marks"}).link,
        work("Marks", "4", assignment(slope_marks=50), **RIGHT),
        link_to(assignment(other)),
        "https://example.org/#/lessons",
    ]
    marker = Marker().open(pasted="\n".join(links))
    assert marker.totals == {"Ann": 2, "Data": 0, "Forger": 0, "Marks": 2}
    assert {row["who"]: row["flags"] for row in marker.view["rows"] if row["flags"]} == {
        "Data": ["Its data differ from the assignment’s."],
        "Marks": ["Its questions differ from the assignment’s."],
    }
    assert [source for source, _ in marker.view["unreadable"]] == ["Pasted line 5", "Pasted line 6"]
    assert not any("Full marks" in text for text in marker.feedback.values())


def test_the_instructors_own_assignment_outvotes_the_class():
    altered = assignment(slope_marks=50)
    files = {name: work(name, name, altered, **RIGHT) for name in "AB"} | {
        "c": work("C", "C", **RIGHT)
    }
    own, unrelated = link_to(assignment()), link_to(assignment(Y[::-1]))
    assert set(Marker().open(files, own=[unrelated]).totals.values()) == {51}
    assert set(Marker().open(files, own=[own, unrelated]).totals.values()) == {2}
    chosen = Marker().open(files).open(own=[unrelated], against=unrelated)
    assert set(chosen.totals.values()) == {1}  # Reversed, the data keep their R².
    assert chosen.view["notes"][0]["tone"] == "warning"
    same = read_submission(unrelated, PAGE)
    same = same._replace(state={**same.state, "selected": {"id": "rows", "index": 0}})
    assert set(chosen.open(own=[same.link]).totals.values()) == {1}
    with pytest.raises(RefusedError, match="not the whole link"):
        chosen.open(own=[own[:50]], against=own[:50])


def test_each_student_is_marked_on_the_data_of_their_own_id():
    varied, files = assignment(variation="residuals"), {}
    for id in ("a1", "b2"):
        student = Student(varied, id).do("student_name", value=id)
        drawn = student.view["scene"]["figures"][0]["marks"]
        points = next(mark for mark in drawn if mark.get("id") == "rows")
        slope = f"{np.polyfit(points['x'], points['y'], 1)[0]:.4f}"
        files[id] = student.answer(slope=slope).hand_in()
    files["copier"] = work("copier", "c3", varied, slope=slope)
    marker = Marker().open(files)
    assert marker.totals == {"a1": 1, "b2": 1, "copier": 0}
    assert not any(row["flags"] for row in marker.view["rows"])


@pytest.mark.parametrize("change", ["remove", "row"])
def test_a_question_that_is_changed_afterwards_leaves_each_students_data_alone(change):
    x = np.arange(1, 41)
    y = 3 + 2 * x + 3 * (x * 7 % 11)
    teacher = Instructor(as_csv(x=x, y=y)).add("intercept", "residual").vary("rows")
    first, files = shared(teacher, base=False), {}
    corrected = link_to(shared(teacher.do(f"question:residual:{change}", value="1"), base=False))
    for id in "abcdef":
        student = Student(first, id).do("student_name", value=id)
        left_out = json.loads(student.state)["deleted"]
        intercept = np.polyfit(np.delete(x, left_out), np.delete(y, left_out), 1)[1]
        files[id] = student.answer(intercept=f"{intercept:.4f}").hand_in()
    marker = Marker().open(files).open(own=[corrected], against=corrected)
    assert marker.totals == dict.fromkeys("abcdef", 1)
    assert all("questions differ" in row["Flags"] for row in marker.csv())


@pytest.mark.parametrize("kept", ["", "/:?"])
def test_a_link_that_a_mail_program_has_wrapped_is_read(kept):
    link = quote("https://example.org/" + work("Ann", "1", **RIGHT), safe=kept)
    wrapped = f"https://mail.example.org/?url={link}&data=05"
    assert (
        Marker().open(pasted=wrapped).totals == Marker().open({"a": wrapped}).totals == {"Ann": 2}
    )


def test_work_on_the_classs_data_or_on_edited_data_stays_flagged():
    varied = assignment(variation="residuals")
    dragged = Student(varied, "d").do("rows", type="move", index=0, x=1, y=9).hand_in()
    explored = Student(varied, "e").exclude(2).do("swap").hand_in()
    marker = Marker().open({"a": work("Ann", "", varied, **RIGHT), "d": dragged, "e": explored})
    marker.do("amend", submission=marker.rows("Ann")[0]["id"], changes={"student_id": "a"})
    ann, dragged, explored = (row["Flags"] for row in marker.csv())
    assert "class’s data" in ann and "edited" in dragged and not explored


@pytest.mark.parametrize(("model", "has_rival"), [("dose-response", False), ("formula", True)])
def test_a_curve_is_marked_as_on_screen_with_no_needless_search(monkeypatch, model, has_rival):
    x = np.arange(1, 21)
    y = (9 + 60 / (1 + np.exp(4 - 0.4 * x)) + x * 7 % 5).round(1)  # A peak and a dip both fit.
    instructor = Instructor(as_csv(x=x, y=y)).do("model", value=model)
    instructor.do("formula", value="a*exp(-(x-m)^2/w)+c").add("r2", "coefficient")
    link, files, searches = shared(instructor.vary("residuals"), base=False), {}, []
    for id in "abcd":
        student = Student(link, id).do("student_name", value=id)
        fit = Analysis(PAGE.load(student.state)).fit
        files[id] = student.answer(r2=fit.r2, coefficient=fit.coefficients[-1]).hand_in()
    search = nonlinear.search_formula
    monkeypatch.setattr(nonlinear, "search_formula", lambda *of: searches.append(of) or search(*of))
    assert Marker().open(files).totals == dict.fromkeys("abcd", 2)
    assert (len(searches) > 1) == has_rival


def test_a_questions_summary_quotes_the_classs_data():
    link = shared(Instructor().add("residual").vary("residuals"), base=False)
    (summary,) = Marker().open({"a": Student(link, "1001").hand_in()}).view["questions"]
    assert "Price is 9.5." in summary["prompt"]


def test_two_nameless_submissions_are_two_rows_even_with_the_same_answers():
    nameless = work("", "", **RIGHT)
    assert [row["File"] for row in Marker().open({"a": nameless, "b": nameless}).csv()] == [*"ab"]


def test_duplicates_and_missing_ids_are_flagged_and_can_be_put_right():
    first = work("Ann", "s1", **RIGHT)
    files = {"1": first, "2": work("ann", " S 1"), "3": work("Bo", "s1"), "4": work("Cy", "")}
    marker = Marker().open(files).open({"1": first})
    assert len(marker.view["rows"]) == 4
    assert all(row["flags"] for row in marker.view["rows"])
    assert marker.totals == {"ann": 0, "Bo": 0, "Cy": 0}
    for who, changes in [("Bo", {"student_id": "s2"}), ("Cy", {"student_id": "s3"})]:
        marker.do("amend", submission=marker.rows(who)[0]["id"], changes=changes)
        assert marker.rows(who)[0]["flags"] == []
    for who in ("Ann", "ann", "Ann"):
        box = marker.ask("script", submission=marker.rows(who)[0]["id"])["counts"]
        marker.do(box["id"], value=True)
        assert list(marker.totals) == [who, "Bo", "Cy"]


def test_overrides_outlast_late_work_and_hold_for_unchanged_answers():
    marker = Marker().open({"a": work("Ann", "1", slope="9", r2="0.1", why="It rises.")})
    marker.judge("Ann", "why", earned="2,5", comment="Give units.")
    marker.judge("Ann", "slope", earned="0.5").judge("Ann", "r2", earned="0.25")
    assert marker.totals == {"Ann": 3.25}
    for bad in ("4", "-1", "good"):
        with pytest.raises(RefusedError, match="from 0 to 3"):
            marker.judge("Ann", "why", earned=bad)
    assert marker.open({"b": work("Bo", "2")}).totals == {"Ann": 3.25, "Bo": 0}
    marker.open({"a2": work("Ann", "1", slope=RIGHT["slope"], r2="0.1", why="It rises.")})
    assert marker.totals["Ann"] == 3.75
    assert marker.judge("Ann", "r2", earned="").totals["Ann"] == 3.5

    text = marker.feedback["Ann-1-feedback.txt"]
    assert "3.5 of 5 marks" in text and "Give units." in text and "Bo" not in text
    (link,) = links_in(text)
    assert read_submission(link, PAGE).state["feedback"]["marks"]["why"]["earned"] == 2.5


def test_a_comment_keeps_its_letter_and_brings_its_marks():
    marker = Marker().open({name: work(name, name, why=name) for name in "AB"})
    marker.judge("A", "why", earned="1", comment="Vauge").judge(
        "B", "why", earned="3", comment="Good"
    )
    marker.judge("A", "why", comment="Vague")
    assert marker.ask("answer_column", question="why")["comments"] == [
        {"letter": "a", "comment": "Vague", "earned": "1"},
        {"letter": "b", "comment": "Good", "earned": "3"},
    ]


def test_names_and_ids_stay_text():
    names = ['=HYPERLINK("x")', "@cmd", 'O"Néil, 李', "../../up"]
    marker = Marker().open({str(k): work(name, f"+{k}") for k, name in enumerate(names)})
    assert set(marker.totals) == {"'" + names[0], "'@cmd", *names[2:]}
    assert {row["Student ID"] for row in marker.csv()} == {"'+0", "'+1", "'+2", "'+3"}
    assert len(marker.feedback) == 4 and not any("/" in name for name in marker.feedback)


def understated(packed):
    """The zip, claiming that its one file has ten bytes."""
    at = packed.rindex(b"PK\x01\x02") + 24
    return packed[:at] + struct.pack("<I", 10) + packed[at + 4 :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"a.txt": bytes(2 * 10**6)}), "limit of 1 MB"),
        (lambda: zipped(dict.fromkeys("abcd", bytes(10**6))), "limit of 3 MB"),
        (lambda: understated(zipped({"a.txt": bytes(2 * 10**6)})), "damaged"),
        (lambda: zipped({"a.zip": zipped(dict.fromkeys("ab", bytes(10**6)))}), "limit of 1 MB"),
        (lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c": "c"})})}), "within a zip"),
        (lambda: zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2), "unusual"),
        (lambda: zipped(dict.fromkeys(map(str, range(10_001)), "")), "10,000 files"),
        (lambda: zipped({}), "empty"),
    ],
)
def test_a_zip_past_a_limit_is_refused_and_stops_nothing_else(monkeypatch, make, cause):
    monkeypatch.setattr(intake, "LARGEST_FILE", 10**6)
    monkeypatch.setattr(intake, "LARGEST_BATCH", 3 * 10**6)
    marker = Marker().open(
        {"bad.zip": make(), "good.zip": zipped({"a": work("Ann", "1", **RIGHT)})}
    )
    assert marker.totals == {"Ann": 2}
    ((_, problem),) = marker.view["unreadable"]
    assert cause in problem


def test_a_damaged_zip_always_gives_an_entry():
    whole, draw = zipped({"a/b.txt": "b" * 99, "c.zip": zipped({"d": "d"})}), random.Random(1)
    for _ in range(2000):
        damaged = bytearray(whole)
        for place in draw.sample(range(len(whole)), 3):
            damaged[place] = draw.choice([0, 255, draw.randrange(256)])
        assert intake.Batch().entries("class.zip", bytes(damaged))


def test_too_many_submissions_or_too_much_in_them_is_refused(monkeypatch):
    with pytest.raises(RefusedError, match="limit of 2,000 submissions"):
        Marker().open(dict.fromkeys(map(str, range(2001)), "x"))
    monkeypatch.setattr(pile, "LARGEST_PILE", 15 * 10**6)
    bomb = Submission("{}", {}, bytes(11 * 10**6)).link
    assert "limit of 10 MB" in Marker().open({"a": bomb}).view["unreadable"][0][1]
    with pytest.raises(RefusedError, match="limit of 15 MB"):
        Marker().open({"a": bomb, "b": bomb})
