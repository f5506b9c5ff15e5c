"""Cached results equal fresh ones, panels wait to be opened, and fields know their columns."""

import json
import random
import subprocess
import sys

import pytest

from fitlens_app import engine
from fitlens_app.workbench.data.columns import columns_in_use, renumbered
from fitlens_app.workbench.page import PAGE
from fitlens_app.workbench.panels.catalogue import LISTINGS
from fitlens_app.workbench.workspace import WORKSPACE, cached
from unit.checking.states import typed, view
from unit.workbench.test_any_state import FILES, act_at_random
from unit.workbench.user import RefusedError, User, as_csv, parts

COLUMNS = {
    name: [(k * k + 3 * k * j) % 11 + k for k in range(12)] for j, name in enumerate("abcdefg")
}


@pytest.mark.parametrize("name", ["ordinary", "gaps", "dates"])
def test_cached_equals_fresh(name):
    rng, user = random.Random(1), User(FILES[name]).show(*LISTINGS).set("Times", "500")
    replies = []
    for step in range(40):
        try:
            if step % 6:
                act_at_random(user, rng)
            else:
                user.do("rows", type="move", index=3, x=rng.uniform(1, 9), y=rng.uniform(1, 9))
        except RefusedError:
            continue
        replies.append((user.state, engine.step("workbench", user.state, None)))
    assert len({state for state, _ in replies}) > 20
    for state, reply in replies:
        WORKSPACE.hold(WORKSPACE.file)
        assert engine.step("workbench", state, None) == reply, state


def test_a_result_lasts_until_a_field_that_it_read_changes():
    calls = []

    @cached
    def inner(state):
        return 1 / state.get("a", 1)

    @cached
    def outer(state):
        calls.append(1)
        try:
            return inner(state)
        except ZeroDivisionError:
            return None

    states = [{"a": 0}, {"a": 0, "b": 1}, {"a": 2}, {"a": 2, "b": 2}, {}]
    assert [outer(state) for state in states] == [None, None, 0.5, 0.5, 1]
    assert len(calls) == 3


def test_columns_in_another_order_are_other_data():
    x, y = [1, 2, 3], [2, 4, 6]
    slopes = [
        view(typed(data))["scene"]["stats"][0]["value"]
        for data in ({"x": x, "y": y}, {"y": y, "x": x})
    ]
    assert slopes == pytest.approx([2, 0.5])


def test_a_drag_imports_no_closed_panel():
    move = json.dumps({"id": "rows", "type": "move", "index": 0, "x": 2.5, "y": 9})
    program = f"""import sys; sys.path[:] = {sys.path!r}
from fitlens_app import engine
assert "view" in engine.step("workbench", None, {move!r})[0]
print(*sorted(m.rpartition(".")[2] for m in sys.modules if ".panels." in m or ".export." in m))"""
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert imported.stdout.split() == ["catalogue", "summary"], imported.stderr


def test_work_is_the_same_on_only_the_columns_in_use():
    fields = {"x": "6", "y": "2", "weights": "4", "held_fixed": ["5"], "at": {"6": "3", "0": "1"}}
    state = typed(COLUMNS, **fields) | {"open.predict": True, "open.correlation": True}
    state = PAGE.update(
        PAGE.load(json.dumps({"version": 1, **state})),
        {"id": "zoom", "value": {"x": [2, 8], "y": [1, 9]}},
    )
    kept = columns_in_use(state)
    assert kept == [2, 4, 5, 6]
    fewer = typed({name: COLUMNS[name] for name in "cefg"})
    moved = {**renumbered(state, {old: new for new, old in enumerate(kept)}), **fewer}
    assert moved["at"] == {"3": "3"}
    before, after = view(state), view(moved)
    assert list(parts(after, "name")) == list(parts(before, "name"))
    assert after["scene"]["figures"][0]["x"]["max"] == 8


@pytest.mark.parametrize("name", ["Intercept", "undefined", "Residual", "row 1"])
def test_a_name_of_ours_is_just_a_name(name):
    def shown(name):
        text = as_csv(x=COLUMNS["a"], y=COLUMNS["b"], **{name: COLUMNS["c"]}, g="uv" * 6)
        user = User(text.replace(",g", f",{name}s")).show("options", "diagnostics")
        user.do("x", value="0").do("y", value="1")
        user.set("More predictors", [name, f"{name}s"]).set("More detail", True)
        tones = [sentence["tone"] for sentence in parts(user.view, "tone")]
        values = [stat["value"] for stat in parts(user.view, "name")]
        return tones, values, len(list(parts(user.view, "marks")))

    assert shown(name) == shown("plain")
