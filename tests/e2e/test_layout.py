"""Where things are in the workbench: on a laptop and a phone."""

import numpy as np
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import CIVICS, line
from e2e.sharing import violations
from e2e.test_workbench import fill


def test_a_first_course_from_the_first_screen_to_a_figure(workbench):
    app, page = workbench, workbench.page
    app.expect_stats(**CIVICS)
    for name in ("n", "slope", "intercept", "r", "r2", "slope_interval", "p_slope"):
        expect(page.locator(f"[data-stat={name}]")).to_be_in_viewport(ratio=1)
    assert page.locator("main").inner_text().count("0.926") == 1

    level = app.panel("Fit by eye").stat("eye_intercept")
    app.drag((2.5, level), (2.5, 12)).drag((14.5, level), (14.5, 3)).expect_stats(**CIVICS)
    assert abs(app.stat("eye_slope") + 0.75) < 0.02

    fill(fill(app.panel("Figure"), "Title", "Civics <b>"), "X to", "25")
    page.get_by_label("Write the results ± their errors on it").check()
    with page.expect_download() as download:
        app.reload().click("Download SVG")
    picture = download.value.path().read_text("utf-8")
    assert all(words in picture for words in ("Civics &#60;b&#62;", ">20<", "± 0.11) $1000/year"))
    app.panel("Report and tables").click("Open the report")
    expect(page.locator(".report svg").first).to_contain_text("± 0.11) $1000/year")


def test_a_column_is_found_among_123(workbench):
    values = np.random.RandomState(0).normal(size=(12, 123)).round(3)
    rows = [[f"item {k}" for k in range(123)], *values.tolist()]
    app = workbench.open_file("wide.csv", "\n".join(",".join(map(str, row)) for row in rows))
    app.click("Find a column").root.get_by_label("Search the names").fill("ITEM 12")
    expect(app.root.get_by_role("dialog").get_by_role("listitem")).to_have_count(5)
    assert violations(app.page) == []
    app.click("item 121 as X").click("item 112 as Y").click("Done")
    app.expect_stats(**line(values[:, 121], values[:, 112]))
    app.panel("Model and plot options").root.get_by_label("Search More predictors").fill("77")
    expect(app.root.locator(".several").get_by_role("checkbox")).to_have_count(1)


def test_on_a_phone_the_plot_is_on_the_first_screen_and_stays(new_page, site):
    page = new_page(viewport={"width": 390, "height": 664}, has_touch=True)
    app = App(page).open(f"{site}#/workbench")
    expect(app.plot()).to_be_in_viewport(ratio=1)
    expect(page.locator(".equation")).to_be_in_viewport(ratio=1)
    for title in ("Diagnostics", "Data table", "Figure"):
        app.panel(title).page.evaluate("scrollTo(0, 1e5)")
        expect(app.plot()).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
