"""A step opens in the workbench with the numbers that it showed."""

import json

import numpy as np
import pytest

from fitlens_app import engine
from unit.lessons.reader import STEPS, Reader, at_each_setting

NAMES = ("r2", "adjusted_r2", "r", "slope", "intercept", "s", "sse", "n")
# Where a step shows several fits: what it calls the numbers of the one that it hands over.
CALLED = {
    "anscombe/summaries": "{}_A",
    "anscombe/residuals": "{}_A",
    "anscombe/remedies": lambda state: "{}_after" if state.get("repair") else "{}",
    "anscombe/draw": "{}_Yours",
    "anscombe/check": "{}_A",
    "influence/experiments": lambda state: (
        "{}_without" if state.get("experiment") == "all" else "{}_with"
    ),
    "influence/corner": "{}_with_Y",
    "influence/map": "{}_with",
    "influence/sample-size": "{}_with_100",
    "choosing-a-curve/scores": "{}_linear",
    "correlation/curves": "{}_arch",
    "causation/population": "{}_robberies_unemployed",
    "overfitting/four-points": lambda state: "{}_" + state.get("degree", "1"),
    "regress-which-way/table-1": lambda state: "printed_" * ("show" in state) + "{}_1",
    "spread-of-x/selection": "{}_admitted",
    "spread-of-x/check": "{}_a",
    "r2-versus-r-squared/nine": "{}_1_line",
    "r2-versus-r-squared/table-2": "{}_2",
}


def numbers(part):
    """Every statistic in a view, by name. The first of a name wins."""
    if isinstance(part, dict) and {"name", "value"} <= part.keys():
        return {part["name"]: part["value"]}
    inner = part.values() if isinstance(part, dict) else part if isinstance(part, list) else []
    return {name: value for each in reversed([*inner]) for name, value in numbers(each).items()}


def in_workbench(reader):
    state = reader.page.ask(reader.state, {"id": "workbench", "place": reader.step})
    with_summary = json.dumps(json.loads(state) | {"open.shown": "all"})
    view = json.loads(engine.step("workbench", with_summary, None)[0])["view"]
    return numbers([view["scene"], view["panels"]])


def draws_line(reader, intercept, slope):
    """Whether this is the line that the reader has placed or, failing one, any that is drawn."""
    paths = reader.marks("path")
    own = [mark for mark in paths if mark.get("legend") in ("Your line", "Tilted line")]
    return any(np.allclose(mark["y"], intercept + slope * mark["x"]) for mark in own or paths)


@pytest.mark.parametrize(("lesson", "step"), STEPS)
def test_the_workbench_agrees_with_the_step(lesson, step):
    for reader in at_each_setting(lesson, step):
        if not reader.view["has_data"]:
            # A lone marker is not data.
            assert not any(m.get("drag") and len(m["x"]) > 1 for m in reader.marks("points"))
            continue
        found, called = in_workbench(reader), CALLED.get(f"{lesson}/{step}", "{}")
        called = called(reader.settings) if callable(called) else called
        if reader.settings.get("test") == "each":  # Scored on each car left out in turn.
            found["r2"] = found["predicted_r2_model0"]
        names = ["ss_residual"] if step == "term-by-term" else NAMES
        shown = {name: reader.stats.get(called.format(name)) for name in names if name in found}
        shown = {name: value for name, value in shown.items() if value is not None}
        assert shown or draws_line(reader, found["intercept"], found["slope"]), reader.state
        assert {name: found[name] for name in shown} == pytest.approx(shown, abs=1e-4), reader.state


def test_the_line_through_zero_opens_with_its_negative_r2():
    found = in_workbench(Reader("r2-versus-r-squared", "origin").set("origin", True))
    assert found["r2"] == pytest.approx(-2.856, abs=5e-4)
