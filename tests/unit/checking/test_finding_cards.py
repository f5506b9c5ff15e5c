"""The findings as the workbench shows them, with their evidence and their lessons."""

import numpy as np

from fitlens.checks.finding import FindingKind
from fitlens_app.routes import every_route
from fitlens_app.workbench.findings import POINTERS
from unit.checking.states import after, typed, view
from unit.checking.test_findings import ANSCOMBE, scatter


def test_the_evidence_opens_a_panel_and_selects_the_row():
    state = typed({"x": ANSCOMBE["CX"], "y": ANSCOMBE["CY"]})
    (card,) = view(state)["findings"]
    for action in card["actions"]:
        state = after(state, action)
    shown = view(after(state, {"id": f"open.{card['panel']}", "value": True}))
    assert ANSCOMBE["CX"][shown["selected"]["index"]] == 13
    assert next(panel for panel in shown["panels"] if panel["id"] == card["panel"])["scene"]
    assert view({**state, "excluded": [shown["selected"]["index"]]})["findings"] == []


def test_a_row_is_called_by_its_name_only_if_that_is_its_own():
    names = [f"Plot {row}" for row in range(11)]
    for labels, expected in ((names, "Plot 9 (row 10) lies"), (["a"] * 11, "Row 10 lies")):
        state = typed({"x": ANSCOMBE["CX"], "y": ANSCOMBE["CY"], "Name": labels})
        assert view(state)["findings"][0]["text"].startswith(expected)


def test_every_kind_points_at_a_real_panel_and_lesson():
    panels = {panel["id"] for panel in view({})["panels"]}
    assert set(POINTERS) == set(FindingKind.__args__)
    for pointer in POINTERS.values():
        assert pointer.panel in panels
        assert any(f"{route}/".startswith(f"lessons/{pointer.lesson}/") for route in every_route())


def test_a_reversal_is_found_unasked_and_separate_fits_are_checked_one_by_one():
    x, site = np.tile(np.arange(12.0), 2), np.repeat(["North", "South"], 12)
    south = site == "South"
    y = 60 * south - x + 0.1 * scatter(24) + 4 * (np.arange(24) == 17)
    state = typed({"x": x + 20 * south, "y": y, "Site": site})
    card = view(state)["findings"][0]
    assert card["kind"] == "reversal"
    for action in card["actions"]:
        state = after(state, action)
    reversal, outlier = view(state)["findings"]
    assert reversal["kind"] == "reversal"
    assert outlier["title"] == "South: an outlier"
    assert {"id": "selected", "value": {"id": "rows", "index": 17}} in outlier["actions"]
