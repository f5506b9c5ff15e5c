"""A few figures of each kind, against stored SVG. After a change that is meant, look at them:

FITLENS_UPDATE_SNAPSHOTS=1 pytest tests/figures
"""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from fitlens_app import marks, wire
from fitlens_app.view import scene
from fitlens_app.workbench.page import PAGE
from sitebuild import tools
from unit.checking.states import ask, opened, typed

HERE = Path(__file__).parent
SNAPSHOTS = HERE / "snapshots"

X = np.arange(1.0, 13)
NOISE = np.random.RandomState(1).normal(size=6000).round(3)
SITES = {"x": X, "y": X * np.tile([1, 2], 6) + NOISE[:12], "Site": ["North", "South"] * 6}
GROWTH = {"Dose": 2**X, "Response": 3 * X**2 + NOISE[:12]}
CROWD = {"x": NOISE[:3000], "y": NOISE[:3000] + NOISE[3000:]}
DATES = "Day,Mass\n2020-01-01,1\n2020-03-05,2.5\n2020-07-20,2.9\n2021-01-02,5"
TIMES = "Clock,Level\n08:00,1\n08:45,2.5\n10:10,2.9\n12:30,5"


def plot(state, place=0, panel=None, hidden=(), with_equations=False):
    """One of the figures that the workbench draws for a state."""
    state = PAGE.load(
        json.dumps({"version": 1, **state, **({f"open.{panel}": True} if panel else {})})
    )
    view = PAGE.view(state, "")
    shown = next((one for one in view["panels"] if one["id"] == panel), view)["scene"]
    curves = ask(state, "curves") if with_equations else []
    caption = "\n".join(f"{curve['equation']}, R² = {curve['r2']['text']}" for curve in curves)
    return example(shown["figures"][place], hidden, caption)


def example(figure, hidden=(), caption=""):
    return {"view": {"scene": scene(figures=[figure])}, "hidden": hidden, "caption": caption}


def drawn(*content):
    axes = marks.axis("x", 0, 10), marks.axis("y", 0, 10)
    return example(marks.figure("Marks that only lessons use.", *axes, content))


def shades():
    axis = marks.axis("", 0, 10)
    return marks.cells(np.arange(12.0).reshape(3, 4) / 16, axis, axis, "total")


EXAMPLES = {
    "line": lambda: plot({}),
    "line-hidden": lambda: plot({}, hidden=["fit"]),
    "residuals": lambda: plot({}, 1),
    "bands-and-exclusion": lambda: plot({"confidence": True, "prediction": True, "excluded": [2]}),
    "zoomed": lambda: plot(PAGE.update({}, {"id": "zoom", "value": {"x": [2, 8], "y": [6, 13]}})),
    "groups-and-labels": lambda: plot(typed(SITES, group="2", separate=True, labels="row")),
    "observed-against-fitted": lambda: plot(typed(SITES, also=["2"])),
    "rivals-with-equations": lambda: plot({"open.compare": True}, with_equations=True),
    "long-equation": lambda: plot({"model": "polynomial", "degree": 7}, with_equations=True),
    "predictions": lambda: plot({"open.predict": True, "at": {"0": "4; 12", "1": "9"}}),
    "log-axes": lambda: plot(typed(GROWTH, model="logarithmic", log_x=True, log_y=True)),
    "dates": lambda: plot(opened(DATES)),
    "times": lambda: plot(opened(TIMES, per="hour")),
    "crowd": lambda: plot(typed(CROWD)),
    "normal-quantiles": lambda: plot({}, 1, "diagnostics"),
    "influence": lambda: plot({}, 2, "diagnostics"),
    "histogram": lambda: plot({"resampling": "shuffle", "resamples": "500"}, 0, "resampling"),
    "squares": lambda: drawn(marks.squares([2, 9.5], [2, 5], [4, 8], legend="Squared residual")),
    "map": lambda: drawn(shades(), marks.points([5], [5], "accent", symbol=5)),
}


@pytest.fixture(scope="module")
def painted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    text, numbers = wire.encode({name: make() for name, make in EXAMPLES.items()})
    # The last digits of a fit differ from one processor to another.
    rounded = np.array([float(f"{value:.8g}") for value in np.frombuffer(numbers)])
    (folder / "views.json").write_text(json.dumps(wire.as_text(text, rounded.tobytes())))
    tools.run_typescript(HERE / "paint.ts", folder / "views.json", folder)
    if os.environ.get("FITLENS_UPDATE_SNAPSHOTS"):
        tools.empty(SNAPSHOTS)
        for picture in folder.glob("*.svg"):
            shutil.copy(picture, SNAPSHOTS)
    return folder


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_figure_is_drawn_as_it_was(painted, name):
    now, stored = ((folder / f"{name}.svg").read_text("utf-8") for folder in (painted, SNAPSHOTS))
    assert now.splitlines() == stored.splitlines()
