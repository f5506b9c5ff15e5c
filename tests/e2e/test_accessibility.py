"""axe-core on every route and dialog; plots as words and tables; zoom and forced colours."""

import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import AGE, PRICE, STUDY_CSV
from e2e.sharing import violations
from fitlens_app.lessons import catalogue


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def dialog_violations(app, *buttons):
    """Open a dialog by keyboard, check it, and see that Escape gives the focus back."""
    for name in buttons:
        app.button(name).first.press("Enter")
    expect(app.settle().root.get_by_role("dialog").last).to_be_visible()
    found = violations(app.page)
    while app.root.locator("dialog[open]").count():
        app.page.keyboard.press("Escape")
    expect(app.button(buttons[0]).first).to_be_focused()
    return found


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_every_step_of_a_lesson_is_clean(workbench, name):
    app, found = workbench, []
    for step in catalogue.find(name).steps:
        app.go(f"lessons/{name}/{step}")
        for option in app.root.locator(".question button").all()[:1]:
            option.press("Enter")
        found += violations(app.settle().page)
        if app.button("Show the explanation").count():
            found += violations(app.click("Show the explanation").page)
        if app.button("The mathematics").count():
            found += dialog_violations(app, "The mathematics")
    assert found == []


def test_the_home_page_and_its_dialogs_are_clean(workbench):
    app = workbench.click("Swap axes").go("")
    found = violations(app.page)
    for button in ("Licences", "Recent work"):
        found += dialog_violations(app, button)
    assert found == []


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (640, 360), (360, 640)])
def test_the_workbench_and_its_dialogs_are_clean_at_any_zoom(new_page, site, width, height):
    page = new_page(viewport={"width": width, "height": height})
    app = App(page).open(f"{site}#/workbench")
    found = violations(page)
    for button in ("Paste or type", "Examples", "Export", "This plot as a table"):
        found += dialog_violations(app, button)
    found += dialog_violations(app, "Export", "Open the report")
    app.open_file("study.csv", f"A title\n{STUDY_CSV}").click("Change how the file is read")
    for title in app.panel_titles():
        found += violations(app.panel(title).page)
        assert not overflows(page), title
    assert found == []


def test_a_plot_has_its_data_as_a_table_and_a_description_that_follows_the_fit(workbench):
    before = workbench.plot().get_attribute("aria-label")
    workbench.tap(16, 2.7).click("Exclude")
    assert workbench.plot().get_attribute("aria-label") != before
    workbench.button("This plot as a table").first.press("Enter")
    rows = workbench.root.get_by_role("dialog").get_by_role("table").first.locator("tbody tr")
    cells = [text.split("\t") for text in rows.all_inner_texts()]
    assert [(float(x), float(y)) for _, x, y in cells] == list(zip(AGE, PRICE, strict=True))
    assert cells[2][0] == "Row 3, excluded"


def test_a_drag_is_announced_once_when_it_ends(workbench):
    page, announcer = workbench.page, workbench.page.locator(".announcer")
    page.mouse.move(*workbench.place(16, 2.7))
    page.mouse.down()
    page.mouse.move(*workbench.place(10, 14), steps=8)
    page.wait_for_timeout(1500)  # Longer than the pause that would end the silence.
    expect(announcer).to_be_empty()
    page.mouse.up()
    expect(announcer).to_contain_text(f"Slope −{-workbench.stat('slope'):.4f}")
    expect(announcer).not_to_contain_text("n 16")


def test_forced_colours_still_show_what_is_chosen(new_page, site):
    app = App(new_page(forced_colors="active")).open(f"{site}#/lessons/choosing-a-curve")
    app.root.locator(".question button").first.click()
    app.settle().page.mouse.move(0, 0)
    for group in (".question button", ".steps a"):
        first, second, *_ = app.root.locator(group).evaluate_all(
            "all => all.map((one) => getComputedStyle(one).backgroundColor)"
        )
        assert first != second
