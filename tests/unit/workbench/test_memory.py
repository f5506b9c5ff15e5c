"""At a million rows no panel needs more than 700 MB, which is 700 bytes for each row."""

import json
import tracemalloc

import numpy as np
import pytest

from fitlens.checks import residuals
from fitlens.solvers import least_squares
from fitlens_app import engine, wire
from unit.workbench.user import User, as_csv

ROWS, MOST_BYTES_PER_ROW = 100_000, 700
NINE_MORE, GROUP = [str(k) for k in range(2, 11)], "11"


@pytest.fixture(autouse=True)
def _limits_in_proportion(monkeypatch):
    for module, name in (residuals, "MOST_TESTED"), (least_squares, "LARGE"):
        monkeypatch.setattr(module, name, getattr(module, name) * ROWS // 1_000_000)


def data(levels=0):
    """A file with ten predictors, a bend and perhaps groups, and the bytes held once it is read."""
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 9, (10, ROWS)).round(3)
    y = (np.exp(x[0] / 5 + rng.normal(size=ROWS) / 9) + x[1] / 9).round(3)
    others = {f"z{k}": column.tolist() for k, column in enumerate(x[1:])}
    if levels:
        others["g"] = [f"g{level}" for level in rng.integers(levels, size=ROWS)]
    text = as_csv(x=x[0].tolist(), y=y.tolist(), **others)
    return text, len(text) + 8 * ROWS * (2 + len(others))


def test_ten_predictors_with_a_bend_and_a_kept_model():
    text, held = data()
    user = User(text).show("kept")
    tracemalloc.start()
    try:
        user.do("also", value=NINE_MORE).do("kept.keep")
        user.do("also", value=NINE_MORE[:-1])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "curve" in [finding["kind"] for finding in user.view["findings"]]
    assert user["f_nested"] >= 0
    assert (held + peak) / ROWS < MOST_BYTES_PER_ROW


def setting(id, value):
    return {"id": id, "value": value}


TEN, SELECT = setting("also", NINE_MORE), setting("selected", {"id": "rows", "index": 5})
JOBS = {
    "each group": (4, [TEN, setting("group", GROUP), setting("separate", True), SELECT]),
    "an excluded row": (0, [TEN, {"id": "rows", "type": "exclude", "index": 7}, SELECT]),
    "a text predictor": (4, [setting("also", [*NINE_MORE[:-1], GROUP]), SELECT]),
    "25 levels": (25, [setting("also", [GROUP]), SELECT]),
    "25 levels and four numbers": (25, [setting("also", [*NINE_MORE[:3], GROUP]), SELECT]),
}


@pytest.mark.parametrize("job", JOBS)
def test_diagnostics_and_a_selected_row(job):
    levels, actions = JOBS[job]
    text, held = data(levels)
    state, sent = User(text).show("diagnostics").state, wire.Sent()
    tracemalloc.start()
    try:
        for action in actions:  # As in the worker, where an array crosses once and is let go.
            reply = engine.step("workbench", state, json.dumps(action), sent)[0]
            state = json.loads(reply)["state"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "The effect of" in reply
    assert (held + peak) / ROWS < MOST_BYTES_PER_ROW
