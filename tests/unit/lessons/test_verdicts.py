"""A verdict never contradicts the screen, and what is done in one step stays in it."""

import json

import numpy as np
import pytest

from fitlens_app import engine, wire
from fitlens_app.lessons import catalogue
from unit.lessons.oracle import own
from unit.lessons.reader import STEPS, Reader, settings

every_step = pytest.mark.parametrize(("lesson", "step"), STEPS)


def changes(reader):
    """Each control at each extreme, and a point of each mark dragged across its plot."""
    for control in reader.scene["controls"]:
        yield from ({"id": control["id"], **action} for action in settings(control))
    for figure in reader.scene["figures"]:
        x, y = (0.3 * figure[axis]["min"] + 0.7 * figure[axis]["max"] for axis in "xy")
        for mark in figure["marks"]:
            if mark.get("drag"):
                yield {"id": mark["id"], "index": 0, "x": x, "y": y}


def screen(reader):
    return wire.as_text(*wire.encode([reader.scene, reader.values]))


def meddled(lesson, steps):
    """A reader who has changed everything in these steps."""
    reader = Reader(lesson, steps[0])
    for reader.step in steps:
        for action in list(changes(reader.set(f"answer.{reader.step}", 0))):
            reader.do(**action)
    return reader


@every_step
def test_a_step_opens_untouched_by_the_others(lesson, step):
    reader = meddled(lesson, [other for other in catalogue.find(lesson).steps if other != step])
    reader.step = step
    assert screen(reader.set(f"answer.{step}", 0)) == screen(Reader(lesson, step))
    assert not reader.view["caveat"]


@every_step
def test_a_verdict_says_what_it_was_for_once_a_number_has_changed(lesson, step):
    first, found = Reader(lesson, step), catalogue.find(lesson)
    shown = {field.id: value for field, value in found.demonstrations.get(step, {}).items()}
    for action in changes(first) if step not in ("game", "draw") else []:
        reader = Reader(lesson, step).do(**action)
        assert reader.view["facts"] == first.view["facts"]
        if reader.stats != first.stats and not reader.settings.items() <= shown.items():
            assert reader.view["caveat"].startswith("The question was about"), action
        assert not reader.do("reset").view["caveat"]


@pytest.mark.parametrize("lesson", catalogue.NAMES)
def test_reset_clears_only_its_step_and_again_clears_all(lesson):
    first, *others = steps = list(catalogue.find(lesson).steps)
    reader = meddled(lesson, steps)
    before, reader.step = reader.state, first
    kept = {step: before["steps"][step] for step in others if step in before["steps"]}
    assert {"steps": {}} | reader.do("reset").state == before | {"steps": kept}
    assert reader.do("again").state == {}


def test_undo_can_bring_back_the_answers_of_a_lesson_begun_again():
    state = json.dumps({"version": 1, "answer.map": 1})
    reply = json.loads(engine.step("lessons/least-squares/map", state, '{"id": "again"}')[0])
    assert (reply["state"], reply["edited"]) == (None, True)


@every_step
def test_a_state_of_the_first_format_shows_what_it_showed(lesson, step):
    """It was flat, and its steps were shown by calling their functions on it."""
    found, reader = catalogue.find(lesson), meddled(lesson, [step])
    flat = {f"answer.{step}": 0, **reader.settings}
    reader.state = found.page.load(json.dumps({"version": 1, **flat}))
    for reader.step in found.steps:
        reader.set(f"answer.{reader.step}", 0)
        showed = found.steps[reader.step](flat | {f"answer.{reader.step}": 0})
        assert (reader.scene["stats"], reader.scene["tables"]) == (showed.stats, showed.tables)


def test_a_presenter_can_run_the_experiment_without_an_answer():
    reader = Reader("causation", "california", predicted=False).set("tried.california", True)
    assert (reader.stats["n"], reader.view["veiled"], reader.view["answer"]) == (50, (), None)
    assert not reader.view["explained"] and reader.set("tried.california", False).view["veiled"]


def test_an_even_split_is_not_cited_against_an_even_split():
    reader = Reader("least-squares", "check")
    assert "8 above" not in reader.text
    assert "above and" in reader.move("cars", 7, 6, 60).values["sides"]


def test_with_all_six_showing_the_words_are_about_the_point_that_tilts_most():
    every, one = (
        Reader("influence", "experiments").set("experiment", v) for v in ("all", "(1, 9)")
    )
    assert "(1, 9) tilts the line most" in every.values["which"]
    assert every.values["slope"] == one.values["slope"]


def test_progress_counts_the_main_path():
    done = {f"answer.{step}": 0 for step in ("equal", "origin", "nine")}
    states = {"r2-versus-r-squared": json.dumps({"version": 1, **done}), "anscombe": "damaged"}
    reply = engine.ask("home", None, json.dumps({"id": "progress", "states": states}))
    expected = {"done": 2, "steps": 8, "resume": "weights", "data": None}
    assert json.loads(reply[0]) == {"answer": {"r2-versus-r-squared": expected}}


def test_the_explanation_puts_the_diamond_where_the_question_did():
    x = np.arange(20.0)
    for data in None, own(x, 50 - 2 * x + 3 * np.sin(2.4 * x)):
        reader = Reader("influence", "three-measures", data=data)
        assert "is high in leverage, but neither" in reader.set("tried.three-measures", True).text
        assert reader.stats["cooks_distance"] == pytest.approx(0) and not reader.view["caveat"]
        assert reader.move("free", 0, 8, 15).stats["cooks_distance"] > 0.01


def test_the_explanation_drops_the_cheapest_cars_price():
    before, after = (
        Reader("choosing-a-curve", "two-scales").set("tried.two-scales", is_tried)
        for is_tried in (False, True)
    )
    was, now = (reader.marks("points")[0]["y"] for reader in (before, after))
    assert np.flatnonzero(now < was).tolist() == [was.argmin()]
    assert after.stats["log_r2"] < after.stats["r2"] - 0.1


def test_the_set_that_the_question_is_about_is_on_show():
    figures = Reader("anscombe", "remedies", predicted=False).scene["figures"]
    assert "Set D" in [figure["title"] for figure in figures]
