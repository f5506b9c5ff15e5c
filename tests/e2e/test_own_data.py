"""Take a lesson on one's own file, share it, and go back to the example."""

import re

from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import CIVICS, HOURS, SCORE, STUDY
from e2e.screens import FAULTS, PHONE, on_each_screen
from e2e.sharing import link_of, violations
from fitlens_app.lessons import catalogue

ROWS = "".join(f"{7 * k % 5},{x},{y}\n" for k, (x, y) in enumerate(zip(HOURS, SCORE, strict=True)))
FILE = f"Seat,Study (h),<b>Mark</b>\n{ROWS}".encode()


def choose_columns(app):
    dialog = app.page.get_by_role("dialog")
    dialog.get_by_label("X variable").select_option(label="Seat")
    dialog.get_by_label("Y variable").select_option(label="Seat")
    expect(dialog.get_by_role("alert")).to_contain_text("two different columns")
    dialog.get_by_label("Y variable").select_option(label="<b>Mark</b>")
    expect(dialog.get_by_role("alert")).to_have_count(0)
    dialog.get_by_label("X variable").select_option(index=1)
    assert violations(app.page) == []
    app.click("Start the lesson")


def test_a_lesson_runs_on_a_file_apart_from_its_example(new_page, site):
    app = App(new_page()).open(f"{site}#/lessons/r-squared/all-points")
    app.click("It is exactly equal").click("Use your data")
    chosen = {"name": "class.csv", "mimeType": "text/csv", "buffer": FILE}
    app.page.get_by_role("dialog").get_by_label("Open data").set_input_files(chosen)
    choose_columns(app)
    expect(app.page.get_by_text("your best guess for <b>Mark</b>")).to_be_visible()
    app.lose_python().go("lessons/r-squared/check").expect_stats(r2=STUDY["r2"])
    app.reload().expect_stats(r2=STUDY["r2"])
    link = link_of(app)
    for address in link, link.replace("?", "?embed&"):
        reader = App(new_page()).open(address)
        reader.expect_stats(r2=STUDY["r2"])
        reader.page.get_by_role("link", name="Next lesson").click()
        expect(reader.page.get_by_role("heading", name="r is made of rectangles")).to_be_visible()
        expect(reader.page.get_by_text("rows of class.csv")).to_be_visible()

    app.click("Use your data").click("Back to the example").go("lessons/r-squared/all-points")
    expect(app.button("It is exactly equal")).to_have_attribute("aria-pressed", "true")
    expect(app.page.get_by_text("Constructed by F. J. Anscombe")).to_be_visible()

    app.go("workbench").open_file("class.csv", FILE)
    app.go("lessons/least-squares/check").expect_stats(slope=CIVICS["slope"])
    app.click("Use your data").page.get_by_label("From the workbench").select_option(index=1)
    choose_columns(app)
    app.go("lessons/least-squares/check").expect_stats(slope=STUDY["slope"])


def test_the_data_go_on_to_the_next_lesson_that_takes_them(new_page, site):
    app = App(new_page()).open(f"{site}#/lessons/r-squared/check")
    page, mine = app.page, app.page.get_by_text("rows of class.csv")

    def arrives(step, count=1):
        expect(page).to_have_url(re.compile(rf"#/lessons/{step}(\?|$)"))
        expect(app.settle().page.locator(".stage canvas").first).to_be_visible()
        expect(mine).to_have_count(count)

    def next_lesson(after):
        app.go(f"lessons/{after}/check").page.get_by_role("link", name="Next lesson").dblclick()

    page.locator(".question button").first.click()
    app.go("lessons/least-squares").click("Use your data").open_file("class.csv", FILE)
    choose_columns(app)
    next_lesson("least-squares")
    page.wait_for_url("**/one-point?d=*")
    page.reload()
    arrives("r-squared/one-point")
    app.go("lessons/r-squared/check").expect_stats(r2=STUDY["r2"])
    expect(page.locator(".verdict")).to_have_count(0)
    for _ in range(2):
        page.go_back()
    arrives("least-squares/check")

    # Two lessons that take no data lie between these, and the tab is reloaded among them.
    next_lesson("least-squares")
    arrives("r-squared/one-point")
    next_lesson("r-squared")
    arrives("correlation/rectangles")
    next_lesson("correlation")
    arrives("regression-to-the-mean/retest", 0)
    app.reload().go("lessons/anscombe/check").click("Projector")
    for _ in range(2):
        page.keyboard.press("PageDown")
    arrives("residuals/bend")
    app.reload().go("lessons/regression-to-the-mean/retest").page.keyboard.press("PageUp")
    arrives("correlation/check")

    app.click("Leave projector mode")
    assert sum("class.csv" in name for name in app.recent_names()) == 4
    app.go("lessons/r-squared/check")
    expect(page.locator(".verdict")).to_be_visible()
    next_lesson("r-squared")
    arrives("correlation/rectangles", 0)


def test_home_resumes_and_clears_the_work_whose_progress_it_shows(new_page, site):
    app = App(new_page()).open(f"{site}#/lessons/least-squares")
    page, begun = app.page, app.page.locator(".steps .begun")
    card, mine = page.locator(".path li").nth(1), page.get_by_text("rows of class.csv")
    first, *others = steps = catalogue.find("least-squares").steps

    def answer(*some):
        for step in some:
            app.go(f"lessons/least-squares/{step}").page.locator(".question button").first.click()
        app.settle().go("")

    answer(*steps)
    app.go("lessons/least-squares").click("Use your data").open_file("class.csv", FILE)
    choose_columns(app)
    answer(first)
    app.reload()
    expect(card).to_contain_text(f"1 of {len(steps)} stepsOn class.csv")
    page.get_by_role("link", name="Continue: Least squares").click()
    expect(mine).to_be_visible()
    expect(begun).to_have_count(1)

    answer(*others)
    app.reload().page.get_by_role("link", name="Continue: What R² measures").click()
    expect(page.get_by_role("heading", name="One point, two parts")).to_be_visible()
    expect(mine).to_be_visible()

    # The tab was last at the example, but the card is about the class's data.
    app.go("lessons/least-squares")
    expect(begun).to_have_count(len(steps))
    expect(mine).to_have_count(0)
    app.go("").click("Take again: Least squares")
    expect(mine).to_be_visible()
    expect(begun).to_have_count(0)
    app.click("Use your data").click("Back to the example")
    expect(begun).to_have_count(len(steps))


def test_long_names_and_numbers_fit_every_screen(new_page, site):
    rows = "".join(f"{1e4 * x},{1e4 * y}\n" for x, y in zip(HOURS, SCORE, strict=True))
    app = App(new_page()).open(f"{site}#/lessons/r-squared").click("Usually not")
    app.click("Use your data")
    app.open_file("homes.csv", f"Household income before tax,Market value of the home\n{rows}")
    expect(app.click("Start the lesson").page.get_by_text("for Market value")).to_be_visible()
    for step in "cross-term", "curves", "check":
        app.go(f"lessons/r-squared/{step}")
        for screen in on_each_screen(app.page):
            assert app.page.evaluate(FAULTS) == [], (step, screen)
    app.page.set_viewport_size(PHONE)
    app.click("Menu").click("Back to my work")
    expect(app.page.get_by_text("Constructed by F. J. Anscombe")).to_be_visible()
