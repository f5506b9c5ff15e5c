"""The walk-throughs in docs/guides, step by step. FITLENS_PICTURES=1 takes their pictures anew."""

import csv
import os
import re

from playwright.sync_api import expect

from e2e.driver import App
from e2e.sharing import save, share, text_in
from e2e.test_models import tick
from e2e.test_workbench import fill
from sitebuild.tools import ROOT

GUIDES = ROOT / "docs/guides"
TAKES_PICTURES = bool(os.environ.get("FITLENS_PICTURES"))


def picture(app, name):
    if TAKES_PICTURES:
        app.settle().page.mouse.move(0, 0)
        expect(app.page.locator("[data-gliding]")).to_have_count(0)
        app.page.screenshot(path=GUIDES / f"{name}.png", animations="disabled")


def shows(app, *texts):
    for text in texts:
        expect(app.page.locator("body")).to_contain_text(text, use_inner_text=True)


def follow(app, link):
    app.page.get_by_role("link", name=link).first.click()
    return app.settle()


def press(app, key):
    app.page.keyboard.press(key)
    return app.settle()


def test_a_lecture(new_page, site):
    app = follow(App(new_page()).open(site), "Outliers and influence").click("Projector")
    shows(app, "Which of these tilts the line most?")
    picture(app, "lecture-question")
    shows(press(app, "PageDown"), "Add each point in turn")
    app.page.locator(".controls").get_by_text("(1, 9)", exact=True).click()
    shows(press(app, "PageDown"), "Answer:")
    picture(app, "lecture-answer")
    shows(press(app, "PageDown"), "Three kinds of unusual")

    picture(follow(press(app, "Escape"), "Workbench"), "../workbench")
    assert press(app.click("Projector"), ".").stat("r2") is None
    assert press(app, "PageDown").stat("r2") is None
    shows(press(app, "PageDown").tap(16, 2.7), "0.92643·Age", "1.12385·Age")
    app.click("Leave projector mode").click("Share").click("Enlarge")
    expect(app.page.get_by_label("QR code of the link")).to_be_in_viewport()


def test_a_lab_report(workbench, tmp_path):
    guide = (GUIDES / "lab-report.md").read_text("utf-8")
    app = workbench.paste(re.search("```csv\n(.*?)```", guide, re.DOTALL)[1])
    app.panel("Model and plot options").choose("Uncertainties or weights", "dT (s)")
    app.choose("What does dT (s) hold?", "Standard deviations")
    app.page.get_by_label("Through the origin").check()
    app.panel("Terms").choose("Use L (m)", "Square root").panel("Derived quantities")
    app.choose("Add a quantity", "g = 4π²/slope² (pendulum, T on √L)")
    picture(app, "lab-report-g")
    shows(app, "χ² on 6 df", "1.368")

    fill(app.panel("Figure"), "Title", "The period of a pendulum")
    app.page.get_by_label("Write the results ± their errors on it").check()
    figure = save(app, tmp_path, app.button("Download PNG").click)
    if TAKES_PICTURES:
        (GUIDES / "lab-report-figure.png").write_bytes(figure.read_bytes())
    shows(app.panel("Report and tables").click("Open the report"), "g = (9.75 ± 0.14) m/s²")


def test_a_project(workbench, new_page, tmp_path):
    app = workbench.click("Examples").click("Palmer penguins")
    shows(app, "The groups reverse the slope", "0.055")
    picture(app, "project-finding")
    shows(app.click("Add Species"), "0.769", "The residuals fan out", "Before and after")

    app.panel("In words").page.get_by_label("Include this in the report").check()
    app.settle().panel("Keep a model").click("Keep this model")
    tick(app.panel("Terms"), "Interactions", "Bill length × Species")
    shows(app.panel("Keep a model"), "0.62")
    picture(app, "project-test")
    parallel = app.click("Go back to it").click("Fit").stat("r2")
    assert round(parallel, 3) == 0.769

    shows(app.panel("Report and tables").click("Open the report"), "Remedies applied", "In words")
    saved = save(press(app, "Escape"), tmp_path)
    App(new_page(offline=True)).open(saved.as_uri()).click("Fit").expect_stats(r2=parallel)


def hand_in(student, folder):
    """Get the slope, the intercept and r right, give r for R², and write a few words."""
    student.page.get_by_label("Student ID").fill("1001")
    answers = {name: f"{student.stat(name):.3f}" for name in ("slope", "intercept", "r")}
    answers |= {"r2": answers["r"], "written": "No: the price levels off."}
    for question, answer in answers.items():
        student.page.locator(f"[data-question={question}]").fill(answer)
    student.page.get_by_label("Your name").click()
    student.page.keyboard.insert_text("A student")
    picture(student, "homework-answer")
    return save(student.click("Hand in"), folder, student.button("Download my work").click)


def test_a_homework(workbench, new_page, tmp_path):
    app, dialog = workbench, share(workbench, "Assignment")
    app.click("Add standard questions")
    picture(app, "homework-set")
    app.choose("Add a question", "Your own written question")
    fill(app, "Question", "Does a line suit these data?")
    app.choose("Students’ data", "Their own: redraw the residuals")
    link = text_in(dialog, "Link")
    app.click("Preview as a student").click("Back to my work")

    work = hand_in(App(new_page()).open(link), tmp_path)

    share(app, "Assignment")
    follow(app, "Mark their work").page.get_by_label("Open submissions").set_input_files(work)
    app.page.get_by_label("Questions", exact=True).check()
    shows(app, "giving r for R²")
    picture(app, "homework-mark")
    app.page.get_by_label("Answers", exact=True).check()
    fill(app, "Marks for A student", "1")
    marks = save(app, tmp_path, app.button("Download marks").click).read_text("utf-8-sig")
    assert [float(row["Total"]) for row in csv.DictReader(marks.splitlines())] == [4]
    assert save(app, tmp_path, app.button("Download feedback").click).suffix == ".zip"
