"""Following the course: by clicker, by keyboard and on a phone, with its progress and terms."""

import re

import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.screens import FAULTS, PHONE
from e2e.sharing import violations
from fitlens_app.lessons import catalogue


def main_steps(lesson):
    found = catalogue.find(lesson)
    return [step for step in found.steps if step not in found.paper_steps]


def expect_at(app, lesson, step):
    expect(app.page).to_have_url(re.compile(f"#/lessons/{lesson}/{step}$"))
    return app.settle()


def test_a_clicker_alone_gives_a_lesson(new_page, site):
    app = App(new_page()).open(f"{site}#/lessons/least-squares/by-hand").click("Projector")
    page, lesson = app.page, app.page.locator(".lesson")
    first, second, *_, last = main_steps("least-squares")

    app.plot().click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".task")).to_be_visible()
    expect(page.locator(".verdict")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(page.locator(".verdict")).to_contain_text("Answer:Four times as much")
    expect(page.locator(".asked")).to_contain_text("How much does it add to SSE?")
    assert app.settle().page.evaluate(FAULTS) == violations(page) == []

    app.reload()
    expect(page.locator("html")).to_have_attribute("data-mode", "projector")
    for phase in ("experiment", "question"):
        page.keyboard.press("PageUp")
        expect(lesson).to_have_attribute("data-phase", phase)

    # Presses that come faster than Python answers all count.
    for _ in range(4):
        page.keyboard.press("PageDown")
    expect_at(app, "least-squares", second)
    expect(lesson).to_have_attribute("data-phase", "experiment")

    app.go(f"lessons/least-squares/{last}")
    page.keyboard.press("PageDown")
    expect(page.locator(".verdict")).to_contain_text("Answer:")
    page.keyboard.press("PageDown")
    following = catalogue.NAMES[catalogue.NAMES.index("least-squares") + 1]
    expect_at(app, following, main_steps(following)[0])
    page.keyboard.press("PageUp")
    expect_at(app, "least-squares", last)

    # A plot that the keyboard has reached keeps its arrows.
    app.go(f"lessons/least-squares/{first}")
    page.keyboard.press("Tab")
    app.plot().press("ArrowRight")
    expect(page.locator(".marker")).to_be_visible()
    app.click("Leave projector mode").reload()
    expect(page.locator("html")).to_have_attribute("data-mode", "page")

    # The button stays under the pointer, as it does for the second half of a double click.
    app.go(f"lessons/least-squares/{second}")
    for detail in (1, 2):
        page.locator(".explaining .group button").first.dispatch_event("click", {"detail": detail})
        expect(app.settle().page.locator(".lesson")).to_have_attribute("data-phase", "answer")


def test_next_skips_the_papers_steps_and_puts_the_focus_at_the_top(new_page, site):
    lesson = next(name for name in catalogue.NAMES if catalogue.find(name).paper_steps)
    first, *others = main_steps(lesson)
    app = App(new_page()).open(f"{site}#/lessons/{lesson}/{first}")
    for step in others:
        app.page.get_by_role("link", name="Next", exact=True).press("Enter")
        expect(expect_at(app, lesson, step).page.locator(".words h2")).to_be_focused()
        expect(app.page.locator(".words .tag")).to_have_count(0)
    app.page.keyboard.press("Tab")
    expect(app.page.locator(".words :focus")).to_have_count(1)

    app.page.get_by_role("link", name="From the paper").first.click()
    expect(app.page.locator(".words .tag")).to_contain_text("From the paper")
    app.page.keyboard.press("PageDown")
    expect(app.page.locator(".words .tag")).to_have_count(0)


def test_home_shows_progress_resumes_it_and_offers_a_lesson_again(new_page, site):
    app = App(new_page()).open(site)
    page, steps = app.page, main_steps("least-squares")
    assert page.locator(".unit h2").all_text_contents() == [unit.title for unit in catalogue.UNITS]
    expect(page.locator(".unit .tag")).to_have_count(sum(unit.optional for unit in catalogue.UNITS))
    card = page.get_by_role("listitem").filter(has=page.locator("[href*=least-squares]"))

    def answer(step):
        app.go(f"lessons/least-squares/{step}").page.locator(".question button").first.click()

    answer(steps[0])
    expect(card.get_by_role("link")).to_have_count(0)
    app.go("").reload()
    expect(card).to_contain_text(f"1 of {len(steps)} steps")
    page.get_by_role("link", name="Continue: Least squares").click()
    expect_at(app, "least-squares", steps[1])
    for step in steps[1:]:
        answer(step)
    app.go("")
    expect(card).to_contain_text("Finished")
    assert violations(page) == []

    card.get_by_role("button", name="Take again").click()
    expect(expect_at(app, "least-squares", steps[0]).page.locator(".steps .begun")).to_have_count(0)
    expect(app.click("Undo").page.locator(".steps .begun")).to_have_count(len(steps))
    app.go("").recent_work()
    app.click("Forget all").click("Yes, forget it all for good").click("Close")
    expect(page.get_by_role("link", name="Start the first lesson")).to_be_visible()


def test_on_a_phone_the_plot_stays_in_sight_under_one_row(new_page, site):
    page = new_page(viewport=PHONE | {"width": 360}, has_touch=True, is_mobile=True)
    app = App(page).open(f"{site}#/lessons/least-squares/by-hand")
    opened = app.plot().bounding_box()
    page.locator(".question button").first.tap()
    expect(page.locator(".task")).to_be_in_viewport(ratio=0.99)
    app.settle().button("Show the explanation").tap()
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("link", name="Next", exact=True).scroll_into_view_if_needed()
    assert app.settle().plot().bounding_box() == opened
    assert page.evaluate(FAULTS) == violations(page) == []

    app.button("Menu").tap()
    assert violations(page) == []
    app.click("Share").click("Close")
    page.get_by_role("link", name="Step 2").tap()
    expect(app.button("Share")).to_be_hidden()
    expect(page.locator(".words h2")).to_be_in_viewport()

    # Where the last tap fell, no option of the next question is shaded.
    option = app.go("lessons/reading-a-line/slope").page.locator(".question button").first
    plain = option.evaluate("(button) => getComputedStyle(button).backgroundColor")
    option.hover()
    expect(option).to_have_css("background-color", plain)
    expect(page.locator(".point-tools")).to_contain_text("Drag the diamond")
    for route in ("", "workbench"):
        assert app.go(route).page.locator(".masthead").bounding_box()["height"] <= 48


def test_a_term_gives_its_definition_by_pointer_and_by_keyboard(workbench):
    page, card = workbench.page, workbench.page.get_by_role("dialog")
    page.locator(".stats").get_by_role("button", name="R²", exact=True).first.dblclick()
    expect(card).to_contain_text("1 − SSE/SST")
    expect(card).to_be_in_viewport(ratio=1)
    assert violations(page) == []
    page.mouse.click(5, 400)
    expect(card).to_have_count(0)

    term = workbench.go("lessons/least-squares/by-hand").button("residual").first
    term.press("Enter")
    expect(card.get_by_role("heading")).to_contain_text("Residual")
    page.keyboard.press("Escape")
    expect(term).to_be_focused()


def test_a_point_glides_back_on_undo_but_never_lags_a_drag(new_page, site):
    page = new_page()
    page.clock.install()
    app = App(page).open(f"{site}#/lessons/influence/three-measures")
    app.plot().press("n")
    marker, gliding = app.settle().page.locator(".marker").first, page.locator("[data-gliding]")
    residual = page.locator("[data-stat]").first
    # The test moves the clock, so that a glide is caught half way however slow the machine is.
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 3600)

    def height_after(key):
        before = residual.get_attribute("data-value")
        app.plot().press(key)
        expect(residual).not_to_have_attribute("data-value", before)
        return marker.bounding_box()["y"]

    low, high = marker.bounding_box()["y"], height_after("Shift+ArrowUp")
    assert high < low and gliding.count() == 0
    assert height_after("Control+z") == pytest.approx(high, abs=0.1)
    page.clock.run_for(100)
    assert high + 1 < marker.bounding_box()["y"] < low - 1 and gliding.count() > 0
    page.clock.run_for(1000)
    assert marker.bounding_box()["y"] == low and gliding.count() == 0
    page.emulate_media(reduced_motion="reduce")
    assert height_after("Control+y") == high
