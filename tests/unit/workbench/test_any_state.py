"""Whatever is clicked, on whatever data, the page answers; and it repeats no work."""

import json
import random
import re

import numpy as np
import pytest

from fitlens_app import engine
from fitlens_app.workbench import inputs
from fitlens_app.workbench.panels.catalogue import LISTINGS
from unit.workbench.user import RefusedError, User, as_csv, parts

FILES = {
    "ordinary": as_csv(x=range(12), y=[k * k % 7 for k in range(12)], g="abc" * 4, w=[2, 0, 1] * 4),
    "two rows": "x,y,z\n1,2,5\n3,7,5\n",
    "perfect": as_csv(x=range(1, 7), y=range(2, 14, 2), z=range(6)),
    "gaps": "x,y,g,e\n-1,2,a,\n0,,b,\n2,-3,,\n2,5,b,\n7,1,a,\n,4,c,\n",
    "dates": "d,y,t\n2020-01-01,1,0:10\n2020-03-01,4,0:20\n2020-03-02,3,1:00\n2021-01-01,9,2:30\n",
    "extreme": "x,y,z\n1e-200,1e200,1\n2e-200,3e200,2\n4e-200,2e200,4\n9e-200,8e200,3\n",
}
TYPED = [
    "",
    "1",
    "0; −5; 1e300",
    "2020-02-02",
    "x",
    "a*x^b",
    "a/(x-b)",
    "a = 1",
    "intercept=1 slope=2",
    "1/slope",
    "y ~ log(x) * g",
]
UNFIT_FOR_THE_SCREEN = re.compile(r"(?i)\b(nan|inf|infinity)\b|−0(\.0+)?(?![.\d])")


def act_at_random(user, rng):
    # The reading options mostly make the file unreadable, which would leave little to test.
    control = rng.choice(
        [c for c in user.controls if "read" not in c["id"] or rng.random() < 0.1] or user.controls
    )
    options = [option for option, _ in control.get("options", ())]
    if rng.random() < 0.15 and user.view["variables"]:
        row = rng.randrange(2)
        return rng.choice(
            [user.select, user.exclude, lambda row: user.do("rows", type="delete", index=row)]
        )(row)
    value = {
        "choice": lambda: rng.choice(options),
        "several": lambda: rng.sample(options, rng.randint(0, min(3, len(options)))),
        "toggle": lambda: not control["value"],
        "slider": lambda: rng.randint(control["min"], control["max"]),
        "text": lambda: rng.choice(TYPED),
        "button": lambda: control.get("value"),
    }[control["kind"]]()
    return user.do(control["id"], value=value)


def wander(name, seed, steps):
    rng, user = random.Random(seed), User(FILES[name]).show(*LISTINGS).set("Times", "500")
    for _ in range(steps):
        try:
            act_at_random(user, rng)
        except RefusedError as refusal:
            assert "fault of its own" not in str(refusal), user.state
        for shown in parts(user.view, "text"):
            assert not UNFIT_FOR_THE_SCREEN.search(shown["text"]), user.state
        for axis in parts(user.view, "scale"):
            assert axis["min"] < axis["max"], user.state


@pytest.mark.parametrize("name", FILES)
def test_any_controls_in_any_order(name):
    wander(name, seed=0, steps=40)


@pytest.fixture
def large():
    x = np.arange(6000)
    return User(as_csv(x=x, y=x + x % 7))


def test_looking_at_a_fit_neither_refits_nor_resends_it(large, monkeypatch):
    def step(**action):
        text, numbers = engine.next_step("workbench", large.state, json.dumps(action))
        large.state = json.loads(text)["state"]
        return len(numbers) / 8

    assert step(id="open.diagnostics", value=True) > 6000
    monkeypatch.setattr(inputs.Inputs, "attempt", lambda *_: pytest.fail("It was fitted again."))
    assert step(id="open.options", value=True) < 6000
    assert step(id="zoom", value={"x": [0, 9], "y": [0, 9]}) < 6000
    assert step(id="confidence", value=True) < 6000
    monkeypatch.undo()
    assert step(id="selected", value={"id": "rows", "index": 5}) < 6000


def test_resampling_is_bounded_whatever_a_link_asks(large, monkeypatch):
    monkeypatch.setattr("fitlens_app.workbench.panels.resampling.MOST_DRAWS", 1_200_000)
    assert "held to 200" in large.show("resampling").set("Times", "10,000").words


def test_slow_results_wait_for_the_end_of_a_drag():
    user = User().show("compare").do("rows", type="move", index=0, x=2, y=14, dragging=True)
    assert user.view["provisional"]
    assert user.table("Scores")["rows"][3][3] == "…"
    assert "dragging" not in user.state
    assert user.show("compare")["predicted_r2_model3"] < user["r2_model3"]
