"""Taking the work away, where the browser allows it and where a frame does not."""

import csv
import re
import shutil
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from e2e.driver import App, serving
from e2e.sharing import violations
from sitebuild.site import DIST

NAME = "=1+1 <b>&amp;"
DATA = f"{NAME},Mass\n1,9.5\n2,8.1\n3,7.4\n4,5.2\n5,4.9\n6,2.8\n7,2.1"


def downloaded(app, button):
    with app.page.expect_download() as arrival:
        app.button(button).click()
    return arrival.value


def copied(app, button, flavour="text/plain"):
    expect(app.button(button)).not_to_have_attribute("data-copied", "true")
    app.button(button).click()
    expect(app.button(button)).to_have_attribute("data-copied", "true")
    return app.page.evaluate(
        "async (type) => (await (await navigator.clipboard.read())[0].getType(type)).text()",
        flavour,
    )


# Notes each time that the page takes the tick out, as it might while waiting for Python.
WATCH_TICK = """(box) => {
    const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "checked");
    box.lapses = 0;
    Object.defineProperty(box, "checked", {
        get,
        set(isOn) {
            box.lapses += !isOn;
            set.call(box, isOn);
        },
    });
}"""


def test_the_figure_equation_tables_and_rows_leave_with_names_as_text(new_page, site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"], color_scheme="dark")
    app = App(page).open(f"{site}#/workbench").open_file("My run 2.csv", DATA).click("Export")

    png = downloaded(app, "Download PNG")
    assert png.suggested_filename == "my-run-2-figure.png"
    assert struct.unpack(">II", png.path().read_bytes()[16:24]) == (2160, 1350)
    tick = page.get_by_label("Write the equation and R² on it")
    tick.evaluate(WATCH_TICK)
    tick.check()
    svg = ElementTree.parse(downloaded(app, "Download SVG").path())
    texts = [element.text for element in svg.iterfind(".//{*}text")]
    assert tick.evaluate("(box) => box.lapses") == 0
    assert NAME in texts
    assert any(f"R² = {app.stat('r2'):.3f}" in text for text in texts)
    assert svg.find("{*}rect").get("fill") == "#ffffff"

    assert copied(app, "Copy the equation as Text") == page.locator(".equation").inner_text()
    assert r"\&amp;" in copied(app, "Copy the equation as LaTeX")
    formula = copied(app, "Copy the equation as Spreadsheet formula")
    expected = app.stat("intercept") + 3 * app.stat("slope")
    assert eval(formula[1:], {"A2": 3}) == pytest.approx(expected, rel=1e-15)
    table = copied(app, "Copy the table: Coefficients")
    assert table.splitlines()[2].split("\t")[:2] == [f"'{NAME}", "-1.261"]
    page.get_by_label("Decimal commas").check()
    html = copied(app, "Copy the table: Coefficients", "text/html")
    assert "<b>" not in html
    assert ">-1,261</td>" in html

    text = downloaded(app, "Download CSV").path().read_text("utf-8-sig")
    header, *rows = csv.reader(text.splitlines(), delimiter=";")
    assert header[:5] == ["Row", f"'{NAME}", "Mass", "Fitted", "Residual"]
    assert float(rows[2][3].replace(",", ".")) == pytest.approx(expected)


def test_the_report_records_an_exclusion_and_prints_alone(workbench):
    page = workbench.open_file("run.csv", DATA).tap(4, 5.2).page
    page.keyboard.press("x")
    workbench.panel("In words").panel("Diagnostics").root.get_by_label("Include this").check()
    workbench.settle().click("Export").click("Open the report")
    report = page.get_by_role("article")
    for words in ("The file “run.csv”", "Excluded by hand: row 4.", "Diagnostics", NAME):
        expect(report).to_contain_text(words)
    expect(report).not_to_contain_text("In words")  # It was only looked at.
    saved = downloaded(workbench, "Download as HTML").path().read_text("utf-8")
    assert "Excluded by hand: row 4." in saved
    assert not re.search("<script|<b>&", saved)

    page.emulate_media(media="print", color_scheme="dark")
    expect(page.locator("#app")).to_be_hidden()
    expect(workbench.button("Print or save as PDF")).to_be_hidden()
    expect(report).to_have_css("color", "rgb(27, 35, 48)")
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) >= 2
    page.emulate_media(media="screen")
    page.keyboard.press("Escape")
    expect(report).to_have_count(0)


def test_a_frame_that_refuses_everything_still_lets_the_work_out(new_page, tmp_path):
    shutil.copy(DIST / "fitlens.html", tmp_path)
    frame = 'sandbox="allow-scripts" src="fitlens.html#/workbench" width="1200" height="680"'
    (tmp_path / "index.html").write_text(f"<iframe {frame}></iframe>")
    page = new_page()
    with serving(tmp_path) as course:
        page.goto(course)
        app = App(page, page.frame_locator("iframe")).ready().click("Export")
    root = app.root

    app.click("Copy the equation as LaTeX")
    expect(app.button("Copy the equation as LaTeX")).to_have_attribute("data-copied", "true")
    # Chromium allows the older copy command here. Other browsers may not.
    root.locator("html").evaluate("() => { document.execCommand = () => false }")
    app.click("Copy the table: Coefficients")
    expect(root.get_by_role("dialog", name="Copy it from here")).to_be_visible()
    expect(root.locator(".selected")).to_be_focused()
    assert "-0.9264" in root.locator("html").evaluate("() => getSelection().toString()")
    assert violations(page.frames[1], page) == []
    page.keyboard.press("Escape")

    app.click("Download CSV").click("Nothing arrived?")
    expect(root.get_by_label("Text to copy")).to_have_value(re.compile("^Row,Age"))
    assert violations(page.frames[1], page) == []
    page.keyboard.press("Escape")
    app.click("Download PNG")
    root.get_by_text("figure.png").get_by_role("button").click()
    expect(root.get_by_role("img", name="figure.png")).to_have_js_property("naturalWidth", 2160)
    page.keyboard.press("Escape")

    app.click("Open the report").click("Print or save as PDF")
    expect(root.get_by_role("alert")).to_contain_text("block printing")
