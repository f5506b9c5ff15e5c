"""Drags and sliders, in the workbench and in every step of every lesson."""

import numpy as np

from bench.results import Result
from bench.session import as_csv, running_app, table
from fitlens_app import routes

FRAME_MS = 16
SLOWED = 4


def result(name, times, at_most):
    detail = f"median {np.median(times):.1f} ms"
    return Result(f"{name}, 95th percentile", np.percentile(times, 95), "ms", at_most, None, detail)


def drag(app, point):
    x, y = app.place(*point)
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    times = app.settle().plot().evaluate("(canvas, at) => timing.drag(canvas, at)", [x, y, 200])
    app.page.mouse.up()
    app.click("Reset")
    return times


def step_interactions(app):
    """The times of each thing that can be dragged or slid in the step on screen."""
    for canvas in app.page.locator("canvas[tabindex]").all():
        canvas.press("n")
        if app.settle().button("Move").count():
            yield canvas.evaluate("canvas => timing.nudge(canvas, 24)")
        canvas.press("Escape")
    for slider in app.page.get_by_role("slider").all():
        yield slider.evaluate("slider => timing.slide(slider, 24)")


def lesson_results(app, note, at_most):
    """For each lesson, its slowest interaction."""
    slowest = {}
    for route in (route for route in routes.every_route() if route.startswith("lessons/")):
        app.go(route)
        if app.button("Show the explanation").count():
            app.click("Show the explanation")
        _, lesson, step = route.split("/")
        for times in filter(None, step_interactions(app)):
            timed = result(f"Lesson {lesson}{note} ({step})", times, at_most)
            slowest[lesson] = max(slowest.get(lesson, timed), timed, key=lambda r: r.value)
        app.click("Reset")
    return slowest.values()


def measure(seed):
    with running_app() as app:
        processor = app.page.context.new_cdp_session(app.page)
        for rate, note in [(1, ""), (SLOWED, f", page slowed {SLOWED}×")]:
            app.go("workbench")
            for rows, frames in [(20, 1), (1000, 1), (10_000, 33 / FRAME_MS)]:
                values = table(seed, rows)
                app.open_file("data.csv", as_csv(values)).click("Move points")
                processor.send("Emulation.setCPUThrottlingRate", {"rate": rate})
                limit = frames * FRAME_MS if rate == 1 else None
                yield result(f"Drag among {rows:,} points{note}", drag(app, values[0]), limit)
            yield from lesson_results(app, note, 2 * FRAME_MS if rate == 1 else None)
