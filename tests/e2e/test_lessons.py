"""Walk every step of every lesson, at a projector's size and at a phone's."""

import math
import re

import pytest
from playwright.sync_api import expect

from e2e.driver import App
from fitlens_app.lessons import catalogue
from unit.lessons.reader import Reader
from unit.published import computed

OVERFLOW = """(parts) => parts.flatMap((part) => {
    const across = part.scrollWidth - part.clientWidth;
    const down = part.scrollHeight - part.clientHeight;
    return across > 1 || down > 1 ? [`${part.className || "page"} by ${across} × ${down}`] : [];
})"""
# A plot learns of a new size only in the browser's next frame.
PLOTS_ARE_DRAWN_TO_SIZE = """() => [...document.querySelectorAll(".plot canvas")].every(
    (canvas) => Math.abs(parseFloat(canvas.style.width) - canvas.parentNode.clientWidth) <= 1)"""
RESULTS = "[data-stat], [data-slot], .sentence, .stage td"


def open_lesson(page, site, lesson):
    app = App(page).open(f"{site}#/lessons/{lesson}/{next(iter(catalogue.find(lesson).steps))}")
    # The same metrics on every machine.
    page.locator("body").evaluate(
        """(body) => body.style.fontFamily = 'Arial, "Liberation Sans"'"""
    )
    return app


def expect_step(app, lesson, step):
    expect(app.page).to_have_url(re.compile(f"#/lessons/{lesson}/{step}$"))
    number = list(catalogue.find(lesson).steps).index(step) + 1
    expect(app.page.locator(".steps [aria-current]")).to_have_text(str(number))
    app.settle()


def phases(app):
    """Go through a step with each answer in turn, pausing wherever the words have changed."""
    options, explain = app.page.locator(".question button"), app.button("Show the explanation")
    yield "question"
    for number, option in enumerate(options.all() or [None], 1):
        if option:
            option.click()
            expect(option).to_have_attribute("aria-pressed", "true")
            app.settle()
            yield f"answer {number}"
        if explain.count():
            app.click("Show the explanation")
        if option:
            expect(app.page.locator(".verdict > .prose")).not_to_be_empty()
        if app.button("Back to the question").count():
            yield f"explanation {number}"
            app.click("Back to the question")


def results(app):
    everything = "(all) => all.map((one) => one.dataset.value ?? one.textContent)"
    return app.settle().page.locator(RESULTS).evaluate_all(everything)


def drag_a_point(app, number, figure, mark):
    """Drag the mark's first point a fifth of the way to the far corner of its plot."""
    canvas = app.plot(number)
    left, bottom, right, top, *_ = map(float, canvas.get_attribute("data-frame").split())
    box = canvas.bounding_box()
    u, v = (share(figure[axis], mark[axis][0]) for axis in "xy")
    x, y = box["x"] + left + u * (right - left), box["y"] + bottom + v * (top - bottom)
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    across, up = (0.2 if part < 0.5 else -0.2 for part in (u, v))
    app.page.mouse.move(x + across * (right - left), y + up * (top - bottom), steps=3)
    app.page.mouse.up()


def share(axis, value):
    scale = math.log if axis["scale"] == "log" else float
    return (scale(value) - scale(axis["min"])) / (scale(axis["max"]) - scale(axis["min"]))


def play(app, lesson, step):
    """Drag a point or, where there is none, work the controls. Something must change."""
    scene, before = Reader(lesson, step).scene, results(app)
    for number, figure in enumerate(scene["figures"]):
        for mark in figure["marks"]:
            if mark.get("drag") and math.isfinite(mark["x"][0] + mark["y"][0]):
                drag_a_point(app, number, figure, mark)
                assert results(app) != before, f"Dragging changed no number in {step}."
                return
    for control in app.page.locator(".controls :is(input:not(:checked), button)").all():
        control.click()
        if results(app) != before:
            return
    assert not app.page.locator(".controls input").count(), f"No control changed {step}."


@pytest.mark.parametrize("lesson", catalogue.NAMES)
def test_every_step_works_and_fits_the_screen(new_page, site, lesson):
    app = open_lesson(new_page(), site, lesson)
    page, steps, overflows = app.page, list(catalogue.find(lesson).steps), []

    def measure(*when):
        parts = page.locator("html, .words, .stage, .stage .table")
        overflows.extend((*when, found) for found in parts.evaluate_all(OVERFLOW))

    for step in steps:
        if step != steps[0]:
            page.get_by_role("link", name="Next", exact=True).click()
            expect_step(app, lesson, step)
        for phase in phases(app):
            measure(step, phase)
        if step in catalogue.find(lesson).demonstrations:
            app.click("Reset")
        play(app, lesson, step)
        if app.button("Show the explanation").count():
            app.click("Show the explanation")
        measure(step, "after playing")
        if app.button("The mathematics").count():
            app.click("The mathematics")
            expect(page.locator("dialog math").first).to_be_visible()
            app.click("Close")
        app.click("Reset")

    page.set_viewport_size({"width": 360, "height": 740})
    for step in reversed(steps):
        expect_step(app, lesson, step)
        page.wait_for_function(PLOTS_ARE_DRAWN_TO_SIZE)
        if sideways := page.locator("html").evaluate("(all) => all.scrollWidth - all.clientWidth"):
            overflows.append((step, "phone", sideways))
        page.keyboard.press("PageUp")
    page.keyboard.press("PageDown")
    expect_step(app, lesson, steps[:2][-1])
    assert not overflows, "\n".join(map(str, overflows))


def test_a_drawing_takes_on_anscombes_statistics_and_goes_to_the_workbench(new_page, site):
    app = App(new_page()).open(f"{site}#/lessons/anscombe/draw")
    app.click("Any but a straight line").drag((1, 8), (9, 8))
    expect(app.page.get_by_text("not in one line")).to_be_visible()
    count = app.tap(5, 2).stat("n_Yours")
    assert count > 10
    app.button("Open in the workbench").click()
    expect(app.page).to_have_url(re.compile("#/workbench"))
    set_a = {"r": computed("climent/anscombe/A/r"), "slope": computed("climent/anscombe/A/b1")}
    app.expect_stats(n=count, **set_a)


def test_a_line_is_placed_by_tapping_and_by_keyboard(new_page, site):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    app = App(page).open(f"{site}#/lessons/least-squares/map")
    page.touchscreen.tap(*app.place(11, -0.25, plot=1))
    app.button("Move").tap()
    best = (computed(f"climent/civics/linear/{name}") for name in ("b0", "b1"))
    page.touchscreen.tap(*app.place(*best, plot=1))
    tapped = app.stat("sse")
    assert tapped == pytest.approx(computed("climent/civics/linear/sse"), rel=0.02)
    app.plot(1).press("Shift+ArrowUp")
    assert app.stat("sse") > 1.2 * tapped
