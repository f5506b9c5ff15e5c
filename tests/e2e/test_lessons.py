"""Walk every step of every lesson, in each of its states, on a laptop, a projector and a phone."""

import math
import re

import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.screens import FAULTS, WATCH_CANVASES, on_each_screen
from fitlens_app.lessons import catalogue
from unit.lessons.reader import Reader
from unit.published import computed

RESULTS = "[data-stat], [data-slot], .sentence, .stage td, .stage canvas"
HANDLED = ".stage :is(.point-tools, .controls, canvas[style*=crosshair])"


def states(app):
    """Go through a step with each answer in turn, pausing wherever the words have changed."""
    options = app.page.locator(".question button").all()
    yield "question"
    for number, option in enumerate(options):
        option.dispatch_event("click")
        expect(option).to_have_attribute("aria-pressed", "true")
        # The task is the same whatever the answer, but a check is marked at once.
        if number == 0 or app.page.locator(".verdict").count():
            yield f"answer {number}"
        if press(app, "Show the explanation"):
            expect(app.page.locator(".verdict > .prose")).not_to_be_empty()
            yield f"explanation {number}"
            press(app, "Back to the question")


def press(app, name):
    """Press a button if the step has it, on whichever screen, without the cost of aiming."""
    button = app.page.locator("button", has_text=re.compile(f"^{name}$"))
    if found := button.count():
        button.dispatch_event("click")
    return found


def results(app, selector=RESULTS):
    everything = "(all) => all.map((one) => one.dataset.value ?? one.ariaLabel ?? one.textContent)"
    return app.settle().page.locator(selector).evaluate_all(everything)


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
                # A handle may stand for a slider, and change nothing but that.
                before = results(app, f"{RESULTS}, .slider b")
                drag_a_point(app, number, figure, mark)
                after = results(app, f"{RESULTS}, .slider b")
                assert after != before, f"Dragging changed no number in {step}."
                return
    for control in app.page.locator(".controls :is(input:not(:checked), button)").all():
        control.click()
        if results(app) != before:
            return
    assert not app.page.locator(".controls input").count(), f"No control changed {step}."


@pytest.mark.parametrize("lesson", catalogue.NAMES)
def test_every_step_works_and_fits_every_screen(new_page, site, lesson):
    page, faults = new_page(reduced_motion="reduce"), []
    page.add_init_script(WATCH_CANVASES)
    app = App(page).open(f"{site}#/lessons/{lesson}")

    def measure(*when):
        app.settle()
        for screen in on_each_screen(page):
            faults.extend((*when, screen, fault) for fault in page.evaluate(FAULTS))
            if "question" in when and not page.locator(HANDLED).count():
                faults.append((*when, screen, "nothing to touch by the plot"))

    for step in catalogue.find(lesson).steps:
        app.go(f"lessons/{lesson}/{step}")
        for state in states(app):
            measure(step, state)
        if step in catalogue.find(lesson).demonstrations:
            app.click("Reset")
        play(app, lesson, step)
        press(app, "Show the explanation")
        measure(step, "after playing")
        if press(app, "The mathematics"):
            expect(page.locator("dialog math").first).to_be_visible()
            # The dialog is not carried over to the phone's layout, which closes it.
            measure(step, "mathematics")
    assert not faults, "\n".join(map(str, faults))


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
