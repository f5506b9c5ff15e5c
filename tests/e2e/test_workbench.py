"""Whole jobs in the workbench, on real files and large ones."""

import io
import json

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import CIVICS, line
from sitebuild.site import SITE


def fill(app, label, text):
    box = app.root.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    return app.settle()


def tick(app, label):
    app.root.get_by_label(label, exact=True).click()
    return app.settle()


def window(app):
    """The corners of the main plot, in data."""
    return [float(value) for value in app.settle().plot().get_attribute("data-frame").split()[4:]]


def test_a_calibration(workbench):
    dose = np.repeat([0, 2, 4, 6, 8, 10], 3)
    noise = np.random.RandomState(2).normal(0, 0.003, 18)
    signal = np.round(0.004 + 0.1 * dose - 0.0012 * dose**2 + noise, 3)
    rows = [f"{x:.1f};{y:.3f}".replace(".", ",") for x, y in zip(dose, signal, strict=True)]
    app, page = workbench, workbench.page
    app.open_file("nitrate.csv", "\r\n".join(["Nitrate;Absorbance", *rows]))
    app.expect_stats(**line(dose, signal))
    expect(page.locator(".source")).to_contain_text("semicolons · decimal comma")
    expect(page.locator("[data-finding=curve]")).to_be_visible()

    curve = np.polyfit(dose, signal, 2)
    app.choose("Model", "Quadratic").panel("Coefficients and ANOVA").expect_stats(
        b2=curve[0], b1=curve[1]
    )
    expect(app.click("Fit").root.locator("[data-finding]")).to_have_count(0)
    fill(app.panel("Predict"), "Find Nitrate from measured Absorbance", "0,352; 0,741")
    roots = [np.roots(curve - [0, 0, measured]).min() for measured in (0.352, 0.741)]
    app.expect_stats(unknown0=roots[0], unknown1=roots[1])
    expect(page.locator("[data-stat=unknown1_interval]")).to_be_in_viewport()

    app.click("Export")
    with page.expect_download() as download:
        app.click("Download SVG")
    picture = download.value.path().read_text()
    assert all(words in picture for words in ("Absorbance", "Quadratic", "Unknowns"))


def test_a_workbook_with_an_influential_row_offline(new_page):
    random = np.random.RandomState(4)
    x = np.round(random.normal([120, 30, 6], [20, 8, 2], (40, 3)), 1)
    price = np.round(50 + x @ [2, -1.5, -4] + random.normal(0, 8, 40), 1)
    x[16, 0], price[16] = 260, 150
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Collected in May; see the next sheet."])
    sheet = book.create_sheet("Sales")
    for row in [["Area", "Price", "Age", "Distance"], *np.insert(x, 1, price, axis=1).tolist()]:
        sheet.append(row)
    book.save(saved)

    app = App(new_page(offline=True)).open(f"{(SITE.parent / 'fitlens.html').as_uri()}#/workbench")
    page = app.open_file("houses.xlsx", saved.getvalue()).page
    expect(page.locator(".source")).to_contain_text("sheet “Sales” of 2")
    tick(tick(app.panel("Model and plot options"), "Age"), "Distance")
    app.expect_stats(r2=sm.OLS(price, sm.add_constant(x)).fit().rsquared)

    app.panel("Diagnostics")
    page.get_by_role("region", name="The most influential rows").locator(".selector").first.click()
    rest = sm.OLS(np.delete(price, 16), sm.add_constant(np.delete(x, 16, axis=0))).fit()
    app.expect_stats(r2_without=rest.rsquared)
    expect(page.locator(".marker")).to_have_count(2 + 4 + 3)
    app.click("Exclude").expect_stats(n=39, r2=rest.rsquared)
    app.panel("Coefficients and ANOVA").expect_stats(b3=rest.params[3])

    page.evaluate("() => { window.print = () => { document.body.dataset.printed = 'yes'; }; }")
    app.click("Export").click("Open the report")
    report = page.locator(".report")
    expect(report).to_contain_text("Excluded by hand: row 17")
    expect(report.get_by_role("region", name="Excluded rows")).to_contain_text("260")
    app.click("Print or save as PDF")
    expect(page.locator("body")).to_have_attribute("data-printed", "yes")
    assert page.pdf().startswith(b"%PDF")


def test_every_ordinary_file_gives_its_fit(workbench, shared):
    for name, right in json.loads(shared("files/expected.json").read_text()).items():
        workbench.open_file(name, shared(f"files/{name}").read_bytes())
        # One alternative reading of the accounts is not the default.
        for pair in [right, *(more for more in right.get("more", []) if "x_unit" in more)]:
            workbench.choose("X variable", pair["x"]).choose("Y variable", pair["y"])
            workbench.expect_stats(**{key: pair[key] for key in ("n", "slope", "intercept", "r2")})


def test_a_reading_can_be_changed_and_a_refused_file_rescued(workbench):
    app, page = workbench, workbench.page
    app.open_file("levels.csv", "Day,Level\n01/02/2020,1\n01/03/2020,2\n01/04/2020,3\n")
    app.expect_stats(slope=1)
    app.click("Day first").expect_stats(slope=line([0, 29, 60], [1, 2, 3])["slope"])
    expect(page.locator(".doubt")).to_have_count(0)
    app.click("Undo").expect_stats(slope=1)

    app.open_file("runs.csv", "x,y\n1,2\n2,none yet\n3,not run\n4,spilt\n5,10\n6,to do\n")
    app.click("Open it anyway").choose("Column", "y").choose("It holds", "Numbers")
    app.expect_stats(n=2, slope=2)
    expect(page.get_by_role("region", name="Left out")).to_contain_text("spilt")
    app.click("Examples").click("Used Honda Civics").expect_stats(**CIVICS)


def test_zoom_by_button_key_wheel_and_drag(workbench):
    app, page, whole = workbench, workbench.page, window(workbench)

    def width():
        return window(app)[2] - window(app)[0]

    full = width()
    app.click("Zoom in")
    assert width() == pytest.approx(full / 1.6)
    app.plot().press("0")
    assert window(app) == pytest.approx(whole)
    page.mouse.move(*app.place(12, 12))
    page.mouse.wheel(0, -100)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(app.button("Show all the points")).to_be_enabled()
    assert width() == pytest.approx(full * np.exp(-0.25))  # The plain wheel did nothing.
    left = window(app)[0]
    app.drag((12, 12), (14, 12)).expect_stats(**CIVICS)
    assert window(app)[0] == pytest.approx(left - 2, abs=0.05)
    assert window(app.click("Show all the points")) == pytest.approx(whole)


def test_in_a_crowd_one_finger_scrolls_and_two_zoom(new_page, site):
    app = App(new_page(viewport={"width": 360, "height": 640}, has_touch=True))
    x, y = np.random.RandomState(0).normal(size=(2, 3000)).round(3)
    app.open(f"{site}#/workbench").open_file(
        "crowd.csv", "x,y\n" + "\n".join(map("{},{}".format, x, y))
    )
    session = app.page.context.new_cdp_session(app.page)

    def touch(*moments):
        kinds = ["Start", *["Move"] * (len(moments) - 1), "End"]
        for kind, places in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x, "y": y} for x, y in places]
            session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

    (across, down), before = app.place(0, 0), window(app)
    touch(*([(across - gap, down), (across + gap, down)] for gap in (30, 45, 60)))
    expect(app.button("Show all the points")).to_be_enabled()
    assert window(app)[2] - window(app)[0] == pytest.approx((before[2] - before[0]) / 2, rel=0.02)
    touch(*([(across, down - rise)] for rise in range(0, 150, 30)))
    expect(app.page.locator(".brand")).not_to_be_in_viewport()
    app.expect_stats(**line(x, y))


def test_a_large_file_can_be_cancelled_then_scrolled_and_edited(workbench):
    app, page, count = workbench, workbench.page, 300_000
    x = np.arange(count)
    y = x + x % 1000
    content = "\n".join(["x,y", *map("{},{}".format, x, y)]).encode()
    chosen = {"name": "large.csv", "mimeType": "text/csv", "buffer": content + content[3:] * 5}
    page.get_by_label("Open data").set_input_files(chosen)
    app.click("Cancel").ready().expect_stats(**CIVICS)

    app.open_file("large.csv", content).panel("Data table").expect_stats(**line(x, y))
    page.locator(".grid").evaluate("grid => grid.scrollTo(0, grid.scrollHeight)")
    last = page.get_by_label(f"y, row {count}", exact=True)
    last.fill("5")
    last.press("Tab")
    y[-1] = 5
    app.expect_stats(**line(x, y))
    expect(last).to_have_value("5")
    assert page.locator(".marker").count() == 2  # The x values were not sent again, but are there.


def test_scores_that_wait_for_a_drag_arrive_when_it_ends(workbench):
    score = workbench.panel("Compare models").page.locator("[data-stat=predicted_r2_model3]")
    before = score.inner_text()
    workbench.drag((16, 2.7), (10, 14))
    expect(score).to_have_count(1)
    expect(score).not_to_have_text(before)
