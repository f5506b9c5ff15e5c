"""What must hold in every step of every lesson, whatever the reader does."""

import json
import random
import re

import numpy as np
import pytest

from fitlens_app import wire
from fitlens_app.lessons import catalogue
from unit.lessons.oracle import own
from unit.lessons.reader import STEPS, Reader, at_each_setting, settings, words_of

every_step = pytest.mark.parametrize(("lesson", "step"), STEPS)
every_lesson = pytest.mark.parametrize("lesson", catalogue.NAMES)

LEAKS = re.compile(
    r"""\b(nan|NaN|inf|Infinity)\b | [=(]\ ?None\b | ^None$
    | [−-]\$?0(\.0+)?(?![\d.]*\d)          # a negative zero
    | \de[-−+]\d | ×10⁻(¹[⁴-⁹]|[²³][⁰¹²³⁴-⁹])(?![⁰¹²³⁴-⁹])  # rounding error
    | undefined% | \$undefined""",
    re.VERBOSE | re.MULTILINE,
)


def assert_sound(reader, what):
    leak = LEAKS.search(text := reader.text)
    assert not leak, f"{what}: …{text[max(0, leak.start() - 60) : leak.end() + 30]}…"
    for figure in reader.scene["figures"]:
        assert all(figure[axis]["min"] < figure[axis]["max"] for axis in "xy"), what


def absurd_places(figure, mark, rng):
    """Named ways to misplace a mark's points, each as x and y for them all."""
    (left, right), (bottom, top) = ((figure[axis]["min"], figure[axis]["max"]) for axis in "xy")
    x, y = mark["x"], mark["y"]
    u, v = (np.array([rng.randint(1, 99) / 100 for _ in x]) for _ in range(2))
    any_x, any_y = left + u * (right - left), bottom + v * (top - bottom)
    first = np.arange(len(x)) == 0
    places = {
        "anywhere": (any_x, any_y),
        "on one x": (any_x[0], any_y),
        "on one y": (any_x, any_y[0]),
        "on top of each other": (any_x[0], any_y[0]),
        "at the origin": (0.0, 0.0),
        "on one x but for one": (np.where(first, right, any_x[0]), any_y),
        "in two heaps": (np.where(u < 0.5, left, right), np.where(u < 0.5, top, bottom)),
        "on one line": (any_x, bottom + u * (top - bottom)),
        "one far away": (np.where(first, 1e6, x), np.where(first, -1e6, y)),
        "one far above": (x, np.where(first, 1e6, y)),
    }
    for name, (new_x, new_y) in places.items():
        new_x, new_y = (new_x if "x" in mark["drag"] else x), (new_y if "y" in mark["drag"] else y)
        yield name, np.broadcast_to(new_x, x.shape), np.broadcast_to(new_y, x.shape)


def draggable(reader):
    figures = reader.scene["figures"]
    return {m["id"]: (f, m) for f in reversed(figures) for m in f["marks"] if m.get("drag")}


def misplace(reader, id, xs, ys):
    for index in np.flatnonzero(np.isfinite(xs + ys)).tolist():
        reader.move(id, index, xs[index], ys[index])


@every_step
def test_each_phase_and_each_extreme_of_each_control_is_sound(lesson, step):
    assert_sound(Reader(lesson, step, predicted=False), "before the prediction")
    assert_sound(Reader(lesson, step, predicted=False).set(f"explained.{step}", True), "explained")
    for reader in at_each_setting(lesson, step):
        assert_sound(reader, reader.state)


def handling(reader):
    """An action for each thing on screen that can be dragged, drawn on, slid or pressed."""

    def shown(parts):
        return [one for one in parts if not {*one.get("reveals", ())} & {*reader.view["veiled"]}]

    for figure in shown(reader.scene["figures"]):
        x, y = (0.3 * figure[axis]["min"] + 0.7 * figure[axis]["max"] for axis in "xy")
        if figure.get("draw"):
            yield {"id": figure["draw"], "value": [[x, y]]}
        for mark in shown(figure["marks"]):
            if mark.get("drag"):
                yield {"id": mark["id"], "index": 0, "x": x, "y": y}
    for control in shown(reader.scene["controls"]):
        yield from ({"id": control["id"], **action} for action in settings(control))


@every_step
def test_a_step_opens_on_a_plot_and_on_something_that_changes_it(lesson, step):
    def plots(reader):
        veiled = {*reader.view["veiled"]}
        figures = [f for f in reader.scene["figures"] if not veiled & {*f.get("reveals", ())}]
        drawn = [m for f in figures for m in f["marks"] if not veiled & {*m.get("reveals", ())}]
        return drawn and wire.as_text(*wire.encode(drawn))

    x = np.arange(1.0, 31)
    brought = own(x, 90 - 2 * x + 9 * np.sin(2.4 * x))
    for data in [None, brought] if catalogue.find(lesson).takes_data else [None]:
        first = Reader(lesson, step, predicted=False, data=data)
        assert plots(first) and not first.view["unsuited"]
        handled = (Reader(lesson, step, False, data).do(**action) for action in handling(first))
        assert any(plots(reader) != plots(first) for reader in handled)


# What each step's explanation speaks of.
DEMONSTRATED = {
    "anscombe/remedies": {"repaired": "D", "repair": True},
    "influence/experiments": {"experiment": "(1, 9)"},
    "choosing-a-curve/beyond": {"age": 22},
    "r-squared/cross-term": {"tilt": 0.2, "lift": 0},
    "r-squared/extremes": {"shape": "B", "blend": -1},
    "causation/california": {"omit.california": True},
    "causation/rates": {"measure": "rates"},
    "causation/penguins": {"by-species": True},
    "overfitting/four-points": {"degree": "2"},
    "overfitting/more-terms": {"powers": 12},
    "overfitting/noise": {"noise": 15},
    "regress-which-way/two-lines": {"direction": "both"},
    "spread-of-x/widen": {"width": 80},
    "spread-of-x/uncertain": {"repeat-width": 15},
    "spread-of-x/selection": {"cutoff": 60},
    "spread-of-x/low-r2": {"averages": True},
    "r2-versus-r-squared/weights": {"doublings": -3},
    "r2-versus-r-squared/origin": {"origin": True},
    "r2-versus-r-squared/curves": {"curve": "log"},
    "r2-versus-r-squared/new-data": {"test": "each"},
    "reading-a-line/roles": {"swap": True},
    "reading-a-line/intercept": {"flipper": 0},
    "regression-to-the-mean/luck": {"luck": 0},
    "regression-to-the-mean/backwards": {"backwards": True},
    "residuals/fan": {"window": 100},
    "residuals/ladder": {"x-power": 0},
    "slope-inference/samples": {"drawn": 200, "size": 80},
    "slope-inference/shuffle": {"shuffled": 500},
    "slope-inference/output": {"column": "p"},
    "slope-inference/conditions": {"fault": "dependent"},
    "prediction/new-points": {"landed": 300, "for-one": True},
    "prediction/more-data": {"doublings": 8},
    "prediction/beyond": {"ahead": 100},
    "least-squares/by-hand": {"best": True},
    "r-squared/curves": {"model": "exponential"},
    "correlation/units": {"age-unit": "months"},
    "correlation/gallery": {"sign": "negative"},
    "choosing-a-curve/four-curves": {"model": "cubic"},
    "regress-which-way/errors": {"stretch": 2},
    "groups/parallel": {"adjust": True},
    "groups/interaction": {"interact": True},
    "groups/held-fixed": {"hold": True},
}


@every_step
def test_an_explanation_works_the_controls_unless_the_reader_has(lesson, step):
    def controls(reader):
        return {control["id"]: control.get("value") for control in reader.scene["controls"]}

    wanted = DEMONSTRATED.get(f"{lesson}/{step}", {})
    explained = Reader(lesson, step).set(f"explained.{step}", True)
    assert controls(explained) == controls(Reader(lesson, step)) | wanted
    if not wanted:
        return
    assert controls(explained) != controls(Reader(lesson, step))

    control = next(c for c in Reader(lesson, step).scene["controls"] if c["id"] in wanted)
    for action in settings(control):
        if action["value"] != control["value"]:
            reader = Reader(lesson, step).do(control["id"], **action)
            assert controls(reader) == controls(reader.set(f"explained.{step}", True))


@every_step
def test_axes_stay_still_under_sliders(lesson, step):
    def ends(reader):
        return [(f[a]["min"], f[a]["max"]) for f in reader.scene["figures"] for a in "xy"]

    for control in Reader(lesson, step).scene["controls"]:
        for action in settings(control) if control["kind"] == "slider" else []:
            assert ends(Reader(lesson, step).do(control["id"], **action)) == ends(
                Reader(lesson, step)
            )


@every_step
def test_absurd_moves_break_nothing(lesson, step):
    rng = random.Random(f"{lesson}/{step}")
    for id, (figure, mark) in draggable(Reader(lesson, step)).items():
        for name, xs, ys in absurd_places(figure, mark, rng):
            reader = Reader(lesson, step)
            misplace(reader, id, xs, ys)
            assert_sound(reader, f"{id} {name}")
            for control in reader.scene["controls"]:
                action = rng.choice(settings(control))
                misplace(reader.do(control["id"], **action), id, xs, ys)
                assert_sound(reader, f"{id} {name}, then {control['id']} {action}")


@every_lesson
def test_a_mess_made_in_one_step_breaks_no_other(lesson):
    rng, steps = random.Random(lesson), list(catalogue.find(lesson).steps)
    reader = Reader(lesson, steps[0])
    for step in steps * 3:
        reader.step = step
        reader.set(f"answer.{step}", 0)
        assert_sound(reader, step)
        for control in reader.scene["controls"]:
            reader.do(control["id"], **rng.choice(settings(control)))
        for id, (figure, mark) in draggable(reader).items():
            misplace(reader, id, *rng.choice(list(absurd_places(figure, mark, rng)))[1:])
        assert_sound(reader, step)


@every_step
def test_an_assignment_leaves_out_the_instructors_answers(lesson, step):
    reader = Reader(lesson, step).set(f"explained.{step}", True)
    assert json.loads(reader.page.ask(reader.state, {"id": "without_answers"})) == {"version": 1}


def test_an_assignment_keeps_the_instructors_points_and_reset_returns_to_them():
    teacher = Reader("correlation", "game").set("guess", 0.4).do("check")
    teacher.step = "share"
    assignment = teacher.move("cloud", 0, 1, 2).page.ask(teacher.state, {"id": "without_answers"})
    assert json.loads(assignment) == {"version": 1, "steps": {"share": {"cloud": {"0": [1, 2]}}}}

    student = Reader("correlation", "share").set("assign", assignment).move("cloud", 0, 3, 3)
    points = student.set("assign", None).do("reset").marks("points")[0]
    assert (points["x"][0], points["y"][0], student.view["answer"]) == (1, 2, 0)


@every_lesson
def test_a_lesson_asks_for_predictions_and_ends_with_a_check(lesson):
    *steps, last = (words_of(lesson, step) for step in catalogue.find(lesson).steps)
    assert any("### Predict" in words for words in steps)
    assert "### Check" in last


@every_lesson
def test_a_picture_is_light_enough_for_the_first_page(lesson):
    parts = (part for mark in catalogue.find(lesson).picture()["marks"] for part in mark.values())
    assert 0 < sum(part.size for part in parts if isinstance(part, np.ndarray)) <= 200


@pytest.mark.parametrize("text", ["r = nan", "−0.00", "−$0", "2e-16", "2.220×10⁻¹⁶", "undefined%"])
def test_leaks_are_recognised(text):
    assert LEAKS.search(text)
