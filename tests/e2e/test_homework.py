"""Homework from setting to handing in, and practice, as people do them."""

import re

import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import STUDY_CSV
from e2e.sharing import contents_of, save, share, text_in, violations
from fitlens_app.homework.assignment import Assignment
from fitlens_app.homework.submissions import links_in, read_submission
from fitlens_app.workbench.data import sources
from fitlens_app.workbench.page import PAGE

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def question(app, id):
    return app.root.locator(f"[data-question={id}]")


def test_a_student_on_a_phone_answers_hands_in_and_reads_the_marks(workbench, new_page, tmp_path):
    dialog = share(workbench, "Assignment")
    expect(dialog).to_contain_text("open-book")
    workbench.click("Add standard questions")
    for kind in ("On the plot: the most influential point", "On the plot: a line by eye"):
        workbench.choose("Add a question", kind)
    workbench.choose("Add a question", "Your own written question")
    dialog.get_by_label("Question", exact=True).fill("Is a <b>line</b> sensible?")
    dialog.get_by_label("Marks").last.fill("3")
    workbench.choose("Students’ data", "Their own: redraw the residuals")
    expect(dialog.get_by_label("Fitted line and residuals")).to_be_checked()
    dialog.get_by_label("Marks").last.press("Enter")
    expect(dialog).to_contain_text("12 marks in all")
    link = text_in(dialog, "Link")
    assert violations(workbench.page) == []
    workbench.click("Preview as a student").root.get_by_label("Student ID").fill("trial")
    assert workbench.stat("slope") != workbench.click("Back to my work").stat("slope")

    ada = App(new_page(**PHONE)).open(link)
    ada.root.get_by_label("Your name").fill("Ada")
    ada.root.get_by_label("Student ID").press_sequentially("S 17")
    slope, intercept, r = map(ada.stat, ("slope", "intercept", "r"))
    question(ada, "slope").press_sequentially(f"{slope:.2f}".replace(".", ","))
    question(ada, "r2").fill(f"{r:.3f}")
    ada.click("Place the line")
    expect(ada.plot()).to_be_in_viewport(ratio=1)
    own = Assignment(contents_of(link)[1]).paper("s17")
    y, row = own.problem.analysis.y, own.questions[7].key.row
    for x in own.questions[8].key.handles:
        ada.drag((x, y.mean()), (x, intercept + slope * x))
    ada.click("Pick on the plot").tap(own.problem.analysis.x[row], y[row])
    expect(question(ada, "influential")).to_have_value(str(row + 1))
    question(ada, "written").fill("Not for old cars.")
    expect(question(ada.reload(), "written")).to_have_value("Not for old cars.")
    assert violations(ada.page) == []

    ada.click("Hand in")
    expect(ada.root.get_by_role("dialog")).to_contain_text(
        "not answered questions 2, 3, 5, 6 and 7"
    )
    assert violations(ada.page) == []
    file = save(ada, tmp_path, ada.button("Download my work").click)
    (handed_in,) = links_in(file.read_text(encoding="utf-8"))
    work = read_submission(handed_in, PAGE)
    marks = own.mark(work.answers)
    assert (work.name, work.student_id) == ("Ada", "S 17")
    assert [id for id, mark in marks.items() if mark["earned"]] == ["slope", "influential", "line"]

    returned = work.with_feedback({"marks": marks, "comment": "A good start."}).link
    workbench.open_file("marks.txt", f"Fitlens homework\n{returned}\n")
    expect(workbench.root.get_by_label("Questions")).to_contain_text("3 of 12 marks")
    assert violations(workbench.page) == []
    workbench.root.get_by_role("link", name="See the lesson").click()
    expect(workbench.page).to_have_url(re.compile("lessons/correlation/share"))


def test_own_data_from_a_saved_page_and_in_an_embed(workbench, new_page, tmp_path):
    workbench.open_file("study.csv", STUDY_CSV)
    dialog = share(workbench, "Assignment")
    workbench.click("Add standard questions")
    workbench.choose("Students’ data", "Their own: redraw the residuals")
    dialog.get_by_label("Marks").first.fill("lots")
    dialog.get_by_label("Marks").first.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("must be a number")
    link = text_in(dialog, "Link")
    saved = save(workbench.click("Close"), tmp_path)
    host = new_page()
    host.set_content(f'<iframe width="900" height="640" src="{link.replace("?", "?embed&")}">')
    slopes = set()
    for app in (
        App(new_page()).open(saved.as_uri()),
        App(host, host.frame_locator("iframe")).ready(),
    ):
        app.root.get_by_label("Student ID").fill("ada")
        slopes.add(app.stat("slope"))
        question(app, "slope").fill(f"{app.stat('slope'):.4g}")
        expect(app.plot()).to_be_in_viewport(ratio=1)
        file = save(app.click("Hand in"), tmp_path, app.button("Download my work").click)
        work = read_submission(file.read_text(encoding="utf-8"), PAGE)
        sources.hold_file(work.file)
        assert Assignment(work.state).paper("ADA").mark(work.answers)["slope"]["earned"] == 1
    assert len(slopes - {workbench.stat("slope")}) == 1


def test_practice_says_why_at_once_and_goes_on(new_page, site):
    app = App(new_page()).open(site)
    app.root.get_by_role("button", name="Practice problems").first.click()
    r, x_spread, y_spread = (app.stat(f"given_{name}") for name in ("r", "sd_x", "sd_y"))
    assert app.stat("slope") is None
    expect(question(app, "slope_meaning")).to_contain_text("[slope]")
    for slope, said in [
        (r * x_spread / y_spread, "swapping x and y"),
        (r * y_spread / x_spread, "Right"),
    ]:
        question(app, "slope").fill(f"{slope:.3g}")
        question(app, "slope").press("Enter")
        expect(app.root.locator(".result")).to_contain_text(said)
    assert violations(app.page) == []
    app.click("Reveal equation").click("Another problem").reload()
    expect(app.root.get_by_role("heading", name="Problem 2")).to_be_visible()
    expect(question(app, "slope")).to_have_value("")
    assert app.stat("given_r") != pytest.approx(r)
