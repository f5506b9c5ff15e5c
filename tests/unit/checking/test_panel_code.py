"""Every panel's Python prints the numbers that the panel shows."""

import random
import re

import numpy as np
import pytest

from fitlens_app.fields import SELECTED
from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.panels.catalogue import PANELS
from unit.checking.states import after, ask, view
from unit.checking.test_agreement import PLAIN, case, python_output, random_model, random_state
from unit.workbench.user import parts

WITH_RESULTS = [listing for listing in PANELS if listing.has_results]
# test_agreement.py has the others.
CHECKED_HERE = "describe correlation summary by-eye diagnostics slope-test resampling compare"


@pytest.mark.parametrize("listing", WITH_RESULTS, ids=lambda listing: listing.name)
def test_no_panel_with_results_lacks_its_python(listing):
    state = case("two.csv", at={"0": "5"}, detail=True, other_r2="0.5", limits="residual")
    if listing.name in ("kept", "groups"):
        state = after(after(state, {"id": "kept.keep"}), {"id": "groups.by", "value": "2"})
    state |= {listing.id: True}
    assert list(listing.panel.code(Analysis(state)))
    assert f"# {listing.label}\n" in ask(state, "code")
    python_output(state)


def printed_numbers(state):
    output = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"e\1", python_output(state)).translate(PLAIN)
    return np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", output), dtype=float)


@pytest.mark.parametrize("seed", range(24))
def test_the_python_prints_what_each_panel_shows(seed):
    rng = random.Random(seed)
    state = (random_model if seed % 2 else random_state)(rng) | {
        "open.shown": "all",
        **{f"open.{name}": True for name in [*CHECKED_HERE.split(), "other-r2", "remedies"]},
        "detail": True,
        "association": rng.choice(["r", "r", "r2", "matrix"]),
        "held_fixed": rng.choice([[], ["2"]]),
        "resampling": rng.choice(["bootstrap", "shuffle"]),
        "resamples": "500",
        "rivals": ["line", "quadratic", "power-log"],
        "eye.best": True,
        SELECTED.id: {"id": "rows", "index": 2},
        "other_r2": rng.choice(["", "0.3141", "0.7"]),
    }
    panels = [one["scene"] for one in view(state)["panels"] if one["id"] in CHECKED_HERE.split()]
    cells = list(parts([panels, ask(state, "other-r2", dragging=False)], "text"))
    printed, missing = printed_numbers(state), []
    for cell in cells:
        is_p = re.search("(^|_)p(_|$)", cell.get("name", ""))  # Printed to two digits.
        for value in filter(None, (cell.get("value"), cell.get("upper"))):
            rtol, atol = (0.05, 1e-4) if is_p else (6e-4, 1e-9)
            if not np.isclose(printed, value, rtol, atol).any():
                missing.append((cell["name"], value))
    assert cells and not missing, ask(state, "code")


def test_each_remedy_is_fitted_as_its_row_says():
    state = case("two.csv") | {"open.remedies": True, "open.shown": "remedies"}
    (shown,) = (one["scene"] for one in view(state)["panels"] if one["id"] == "remedies")
    rows, printed = shown["tables"][0]["rows"][1:], printed_numbers(state)
    assert rows
    for _, words in rows:
        for r2 in re.findall(r"R² (\d\.\d+)", words):
            assert np.isclose(printed, float(r2), atol=6e-4).any(), words
