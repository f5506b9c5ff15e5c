"""Assignments, projector mode, and strangers' text."""

import html
import re
from typing import ClassVar

from playwright.sync_api import expect

from e2e.driver import App, serving
from e2e.examples import CIVICS, HOURS, SCORE, STUDY, STUDY_CSV, line
from e2e.sharing import HOSTILE, query_of, run_python, save, share, text_in, violations
from sitebuild.server import QuietHandler

# The study's slope, intercept, r, R² (also as a percentage) and s, to their first digits.
STUDY_RESULTS = re.compile(r"3\.45|56\.1|0\.97|0\.94|94\.6|2\.6[34]")


def results_in(page):
    """In any text or attribute, and so in what a screen reader says too."""
    markup = "".join(page.locator("#app, #report").evaluate_all("all => all.map(e => e.innerHTML)"))
    return STUDY_RESULTS.findall(re.sub(r'(data-frame|style|d|transform)="[^"]*"', "", markup))


def test_an_assignment_goes_to_a_student_and_comes_back(workbench, new_page, tmp_path):
    assert len(results_in(workbench.open_file("study.csv", STUDY_CSV).page)) > 5
    dialog = share(workbench, "Assignment")
    expect(dialog).to_contain_text("Hidden is not secret")
    dialog.get_by_label("Title").fill("Homework 3")
    dialog.get_by_label("Instructions").fill("Guess r.\nThen exclude a point.")
    for result in ("Fitted line", "Equation", "Statistics"):
        dialog.get_by_label(result).check()
    link = text_in(dialog, "Link")

    # What the instructor reveals to check it stays hidden in what they share.
    workbench.click("Close").click("Reveal statistics")
    still = new_page(java_script_enabled=False)
    still.goto(save(workbench, tmp_path).as_uri())
    expect(still.get_by_role("main")).to_contain_text("Then exclude a point.")
    assert not STUDY_RESULTS.search(still.get_by_role("main").text_content())

    student = App(new_page()).open(link)
    page = student.page
    expect(page.get_by_role("region", name="Assignment")).to_contain_text("Homework 3")
    assert results_in(student.panel("Data table").page) == []
    expect(page.locator("canvas")).to_have_count(1)
    assert violations(page) == []
    student.click("Reveal fitted line and residuals")
    expect(page.locator("canvas")).to_have_count(2)
    assert results_in(page) == []
    student.click("Reveal statistics").expect_stats(r=STUDY["r"])
    assert student.stat("slope") is None
    student.click("Reveal equation").expect_stats(**STUDY)

    # What was revealed is still so on coming back.
    student = student.new_tab(link)
    page = student.page
    student.tap(HOURS[0], SCORE[0]).click("Exclude").click("Export").click("Open the report")
    report = page.locator(".report")
    for text in ("Homework 3", "Then exclude a point.", f"{line(HOURS[1:], SCORE[1:])['r']:.3f}"):
        expect(report).to_contain_text(text)
    page.keyboard.press("Escape")
    student.click("Close").click("Hand in")
    marker = App(new_page()).open(text_in(page.get_by_role("dialog"), "Link"))
    expect(marker.page.get_by_role("heading", name="Homework 3")).to_be_visible()
    marker.click("Export").click("Open the report")
    expect(marker.page.locator(".report")).to_contain_text("Rows left out")
    for shown in marker.page.locator("#app, .report").all():
        assert not re.search(r"\d\.\d\d", shown.inner_text())
    marker.page.keyboard.press("Escape")
    marker.click("Close").click("Reveal statistics").expect_stats(r=line(HOURS[1:], SCORE[1:])["r"])


def test_nothing_that_is_switched_on_gives_hidden_results_away(new_page, site):
    panels = "data options diagnostics compare predict correlation resampling other-r2 python"
    state = {f"open.{panel}": True for panel in panels.split()}
    state |= {"version": 1, "selected": {"id": "rows", "index": 2}, "at": {"0": "20"}}
    state |= {"confidence": True, "prediction": True, "excluded": [0]}
    hidden = ["fit", "equation", "statistics"]
    app = App(new_page()).open(f"{site}#/workbench?{query_of(state, hidden=hidden)}")
    spoken = app.plot().get_attribute("aria-label")
    assert not re.search(r"\d\.\d|residuals curve", app.root.inner_text("main") + spoken)
    expect(app.root.locator("canvas")).to_have_count(1)

    explained = query_of({"version": 1, "explained.widen": True}, hidden=hidden)
    app.open(f"{site}#/lessons/spread-of-x/widen?{explained}")
    assert set(app.root.locator("[data-stat=r], [data-stat=r2]").all_text_contents()) == {"?"}


def test_projector_mode_is_large_and_bare_and_obeys_a_clicker(workbench):
    page = workbench.page
    workbench.click("Projector")
    for chrome in (page.get_by_role("navigation"), page.get_by_text("Open data")):
        expect(chrome).to_be_hidden()
    assert violations(page) == []
    assert workbench.plot().evaluate("plot => parseFloat(getComputedStyle(plot).fontSize)") >= 20

    for key, shown in [
        (".", []),
        ("PageDown", ["slope"]),
        ("ArrowRight", ["slope", "r"]),
        ("PageUp", ["slope"]),
        ("f", []),
        ("s", ["r"]),
    ]:
        page.keyboard.press(key)
        assert [name for name in ("slope", "r") if workbench.stat(name) is not None] == shown
    page.keyboard.press("Escape")
    expect(workbench.button("Projector")).to_be_focused()
    workbench.expect_stats(**CIVICS)


def test_a_strangers_text_stays_text_everywhere(new_page, site, tmp_path):
    quoted = '"' + HOSTILE.replace('"', '""') + '"'
    rows = "".join(f"{x},{y},{quoted}\n" for x, y in zip(HOURS, SCORE, strict=True))
    state = {"version": 1, "data": {"file": HOSTILE, "pasted": False}, "open.data": True}
    query = query_of(state, f"{quoted},y,label\n{rows}", title=HOSTILE, instructions=HOSTILE)

    def expect_only_text(page):
        expect(page.get_by_role("heading", name=HOSTILE, exact=True)).to_be_visible()
        expect(page.locator("img, [onerror]")).to_have_count(0)

    app = App(new_page()).open(f"{site}#/workbench?{query}")
    app.expect_stats(**STUDY)
    expect_only_text(app.page)
    expect(app.root.get_by_label("X variable")).to_contain_text(HOSTILE)

    app.panel("Show the Python")
    expect(app.root.get_by_label("Python code")).to_have_value(re.compile("onerror"))
    app.click("Export").click("Open the report")
    expect(app.root.locator(".report svg").first).to_contain_text("</script><img")
    expect(app.root.locator("img, [onerror]")).to_have_count(0)
    app.page.keyboard.press("Escape")
    app.click("Close")

    saved = save(app, tmp_path)
    for page in (new_page(java_script_enabled=False), new_page()):
        page.goto(saved.as_uri())
        expect_only_text(page)
    App(page).ready().expect_stats(**STUDY)

    dialog = share(app, "Embed")
    expect_only_text(dialog.locator("iframe").content_frame)
    host = new_page(java_script_enabled=False)
    host.set_content(code := text_in(dialog, "Embed code"))
    assert host.locator("body *").evaluate_all("all => all.map(e => e.localName)") == [
        "iframe",
        "p",
        "a",
    ]
    expect(host.locator("iframe")).to_have_attribute("title", HOSTILE)
    assert HOSTILE in html.unescape(code)


def test_the_python_panel_cannot_reach_another_origin(workbench, tmp_path):
    class Witness(QuietHandler):
        paths: ClassVar = []

        def do_GET(self):
            self.paths.append(self.path)
            super().do_GET()

    with serving(tmp_path, Witness) as other:
        code = f"""import js
request = js.XMLHttpRequest.new()
request.open("GET", "{other}secret", False)
try:
    request.send()
except Exception as error:
    print("refused:", error)"""
        assert "refused: NetworkError" in run_python(workbench, code)
        attempts = """url => Promise.allSettled([
            import(url),
            new Promise((done) => { new EventSource(url).onerror = done; }),
            new Promise((done) => { new WebSocket(url.replace("http", "ws")).onerror = done; }),
        ]).then(() => {})"""
        assert len(workbench.page.workers) == 2
        for context in [workbench.page, *workbench.page.workers]:
            context.evaluate(attempts, f"{other}secret")
        workbench.page.goto(f"{other}control")
    assert "/control" in Witness.paths
    assert "/secret" not in Witness.paths
