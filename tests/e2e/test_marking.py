"""A whole class, from setting the homework to the gradebook."""

import csv
import zipfile

import numpy as np
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import AGE, PRICE
from e2e.sharing import documents_in, link_of, save, share, text_in, violations
from fitlens_app.homework.state import ANSWERS, NAME, STUDENT_ID
from fitlens_app.homework.submissions import read_submission
from fitlens_app.workbench.page import PAGE
from unit.homework.test_marking import zipped

SLOPE, R = np.polyfit(AGE, PRICE, 1)[0], np.corrcoef(AGE, PRICE)[0, 1]
MARKUP = "=<img src=x onerror=alert(1)>"


def classmate(file, name, id, **answers):
    """Someone else's work on the same assignment."""
    work = read_submission(file.read_text(encoding="utf-8"), PAGE)
    state = {**work.state, NAME.id: name, STUDENT_ID.id: id, ANSWERS.id: answers}
    return work._replace(state=state).link


def open_submissions(app, *paths):
    file_input = app.root.get_by_label("Open submissions")
    file_input.set_input_files(paths)
    expect(file_input).to_have_value("")
    return app.settle()


def drop(page, path):
    """Drag a file or a folder from the desktop."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})


def totals(app, folder):
    with save(app, folder, app.button("Download marks").click).open(encoding="utf-8-sig") as file:
        return {
            row["Student ID"]: float(row["Total"]) for row in csv.DictReader(file) if row["Total"]
        }


def test_a_class_from_setting_to_the_gradebook(workbench, new_page, tmp_path):
    app, page = workbench, workbench.page
    dialog = share(app, "Assignment")
    app.click("Add standard questions").choose("Add a question", "Your own written question")
    dialog.get_by_label("Question", exact=True).fill("Is a line sensible?")
    dialog.get_by_label("Marks").last.fill("3")
    dialog.get_by_label("Marks").last.press("Enter")
    expect(dialog).to_contain_text("10 marks in all")

    ada = App(new_page()).open(text_in(dialog, "Link"))
    ada.root.get_by_label("Your name").fill("Ada")
    ada.root.get_by_label("Student ID").fill("007")
    for id, answer in {
        "slope": f"{SLOPE:.3f}",
        "r2": f"{R:.3f}",
        "written": "Not for old cars.",
    }.items():
        ada.root.locator(f"[data-question={id}]").fill(answer)
    hers = save(ada.click("Hand in"), tmp_path, ada.button("Download my work").click)
    ada.page.close()
    moodle = {
        "Bo_1_assignsubmission_file_/w.txt": classmate(
            hers, "Bo", "8", r=f"{R:.3f}", written="No."
        ),
        "Cy_2_assignsubmission_file_/w.txt": classmate(hers, "Cy", "", written="Nope."),
        "Di_3_assignsubmission_file_/report.pdf": "%PDF",
    }
    (tmp_path / "class.zip").write_bytes(zipped(moodle))

    app.click("Close").go("marking")
    assert violations(page) == []
    open_submissions(app, hers, tmp_path / "class.zip")
    app.expect_stats(students=3, flagged=2, to_mark=3)
    expect(page.get_by_role("main")).to_contain_text("against your own assignment")
    assert violations(page) == []
    page.get_by_label("Questions", exact=True).check()
    expect(page.get_by_role("main")).to_contain_text("1 × giving r for R²")
    assert violations(page) == []

    page.get_by_label("Answers", exact=True).check()
    page.get_by_label("Marks for Ada").focus()
    page.keyboard.type("3\n1")
    page.keyboard.press("Tab")
    page.keyboard.type("Say why.\n")
    expect(page.get_by_label("Comments to reuse")).to_contain_text("Say why.")
    page.keyboard.press("a")
    expect(page.get_by_label("Comment for Cy")).to_have_value("Say why.")
    assert violations(page) == []

    app.lose_python().page.get_by_label("Class", exact=True).check()
    app.click("Cy").root.get_by_role("dialog").get_by_label("Student ID").fill("9")
    page.get_by_label("Marks for 1.").fill("0.5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Cy: 1.5 of 10 marks")
    assert violations(page) == []
    counts = page.get_by_label("Count this submission")
    for ticked in (False, True):
        # Python cannot have answered by the end of the click's own task.
        assert (
            counts.evaluate("async box => (box.click(), await 0, await 0, box.checked)") == ticked
        )
        expect(page.get_by_role("dialog").get_by_text("Left out by you")).to_have_count(1 - ticked)
    app.click("Close").button("View the work of Ada").dblclick()
    expect(page.locator("[data-question=written]")).to_have_value("Not for old cars.")
    expect(app.click("Back to marking").button("View the work of Ada")).to_be_focused()
    app.reload()

    other_tab = app.new_tab(page.url)
    app.click("Paste links").root.get_by_role("dialog").get_by_role("textbox").fill(
        classmate(hers, MARKUP, "10")
    )
    app.click("Mark these").button(MARKUP).wait_for()
    expected = {"007": 4, "8": 2, "9": 1.5, "10": 0}
    assert totals(app, tmp_path) == expected
    other_tab.page.evaluate("dispatchEvent(new Event('focus'))")
    other_tab.button(MARKUP).wait_for()
    other_tab.page.close()
    with zipfile.ZipFile(save(app, tmp_path, app.button("Download feedback").click)) as feedback:
        assert b"Say why." in feedback.read("Bo_1_assignsubmission_file_/feedback.txt")

    assert link_of(app).endswith("#/marking?v=1")
    saved = save(app, tmp_path)
    assert documents_in(saved.read_bytes()) == [b"{}\n\n"]
    assert b"Not for old cars" not in saved.read_bytes()
    assert "Marks for Homework: Used Honda Civics" in app.recent_names()
    app.click("New marking").button("Download marks").wait_for(state="detached")
    zipfile.ZipFile(tmp_path / "class.zip").extractall(tmp_path / "unpacked")
    drop(page, tmp_path / "unpacked")
    assert totals(app, tmp_path) == {"8": 1, "": 0}
    app.recent_work().get_by_text("Marks for Homework").last.click()
    assert totals(app.settle(), tmp_path) == expected

    offline = App(new_page(offline=True)).open(saved.as_uri())
    drop(offline.page, tmp_path / "class.zip")
    offline.button("Download marks").wait_for()
    open_submissions(offline, hers)
    offline.page.goto("about:blank")
    assert totals(offline.open(saved.as_uri()), tmp_path) == {"007": 1, "8": 1, "": 0}
