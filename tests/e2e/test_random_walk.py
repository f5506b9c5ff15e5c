"""Seeded wandering over every route. For a longer walk: FITLENS_WALK=2000 FITLENS_SEED=7."""

import json
import os
import random
import re

import numpy as np
import pytest

from e2e.examples import STUDY_CSV
from e2e.sharing import contents_of, link_of
from fitlens_app import engine, routes
from fitlens_app.workbench.data import sources

STEPS = int(os.environ.get("FITLENS_WALK", 60))
SEED = int(os.environ.get("FITLENS_SEED", 1))
UNFIT = re.compile(r"\b(NaN|nan|Infinity|inf)\b|−0(\.0+)?(?![.\d])|fault of its own|\[object ")
KEYS = ["n", "p", "x", "a", "Delete", "Escape", "+", "0", "ArrowUp", "Shift+ArrowLeft"]
TYPED = ["", "0", "3", "−2,5", "1e9", "0.88", "a*x^b", "what"]
FILES = [STUDY_CSV, "x,y,g\n0,1,a\n1,0,b\n1,-3,a\n5,8,b\n9,,a\n", "x,y\n1,2\n2,4\n", "x\n"]
CONTROLS = "main :is(button, select, input:not([type=file])):visible:enabled"
# These leave the page, or start a second Python.
PASSED_OVER = re.compile(r"Run|Download|Print|Copy")


def use_a_control(app, rng):
    controls = app.root.locator(CONTROLS)
    if not controls.count():
        return
    control = controls.nth(rng.randrange(controls.count()))
    kind = control.evaluate("control => control.type")
    if kind == "select-one":
        control.select_option(index=rng.randrange(control.locator("option").count()))
    elif kind == "range":
        control.press(rng.choice(["Home", "End", "ArrowLeft", "ArrowRight"]))
    elif kind == "text" and control.is_editable():
        control.fill(rng.choice(TYPED))
        app.page.keyboard.press("Enter")
    elif not PASSED_OVER.match(label := control.inner_text()):
        control.press("Space")
        if label == "Open in the workbench":
            app.root.locator("main.workbench").wait_for()


def use_a_plot(app, rng):
    plots = app.root.locator("canvas[tabindex]:visible")
    if not plots.count():
        return
    plot = plots.nth(rng.randrange(plots.count()))
    plot.focus()
    for key in ["n", *rng.choices(KEYS, k=2), "n"]:
        app.page.keyboard.press(key)
    markers = app.settle().root.locator(".plot:focus-within .marker")
    if markers.count():
        box = markers.bounding_box()
        app.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        app.page.mouse.down()
        app.page.mouse.move(rng.randrange(1280), rng.randrange(720), steps=3)
        app.page.mouse.up()


def travel(app, rng):
    app.root.locator(".brand").focus()
    app.page.keyboard.press(rng.choice(["Control+z", "Control+z", "Control+y", "PageDown"]))


def shape_the_data(app):
    """Chance alone seldom gets as far as a filtered fit of a computed column."""
    app.panel("Data table").click("New column").click("Natural log")
    app.choose("Y variable", "log(Price)").drag((0.5, 2.8), (14, 0.7)).click("Keep x range")


def expect_a_fresh_computation_to_agree(app):
    """Take the state from a link, and compute its view here, in another Python."""
    link = link_of(app)
    route = re.search(r"#/([^?]*)", link)[1] or "home"
    _, state, file = contents_of(link) if "s=" in link else (None, None, b"")
    sources.hold_file(file)
    view = json.loads(engine.step(route, state and json.dumps(state), None)[0])["view"]
    stats, veiled = view["scene"]["stats"], set(view.get("veiled", ()))
    shown = app.root.locator(
        ":is(.headline, .lesson .stage) > :is(.stats, .equation) [data-stat]"
    ).evaluate_all(
        "all => all.map((one) => [one.dataset.stat, one.dataset.value ? +one.dataset.value : null])"
    )
    names = [stat["name"] for stat in stats]
    assert sorted(name for name, _ in shown) == sorted(names), link
    shown.sort(key=lambda one: names.index(one[0]))  # The equation has its own order.
    values = np.array([value for _, value in shown], dtype=float)
    # A lesson shows "?" for its answer until the reader has predicted it.
    expected = np.array(
        [None if veiled & {*stat["reveals"]} else stat["value"] for stat in stats], dtype=float
    )
    assert values == pytest.approx(expected, rel=1e-6, abs=1e-9, nan_ok=True), link


@pytest.mark.parametrize("where", ["workbench", "anywhere"])
def test_nothing_breaks_and_the_numbers_are_those_of_the_state(workbench, where):
    app, rng = workbench, random.Random(SEED)
    if where == "workbench":
        shape_the_data(app)
    for step in range(STEPS):
        if where == "anywhere" and step % 4 == 0:
            app.go(rng.choice(routes.every_route()))
        elif where == "workbench" and step % 25 == 24:
            app.open_file("data.csv", rng.choice(FILES))
        rng.choice([use_a_control, use_a_control, use_a_control, use_a_plot, travel])(app, rng)
        while app.settle().root.locator("dialog[open]").count():
            app.page.keyboard.press("Escape")
        text = app.root.locator("body").inner_text()
        assert not UNFIT.search(text), (step, app.page.url, text)
        is_unread = app.root.locator("main.workbench:not(:has(.variables))").count()
        if step % 4 == 3 and not is_unread:
            expect_a_fresh_computation_to_agree(app)
