"""Every remedy does what it says."""

import json
from itertools import product
from typing import get_args

import numpy as np
import pytest

from fitlens.checks.finding import FindingKind, Remedy, RemedyKind
from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.findings import findings_of
from fitlens_app.workbench.models import KINDS
from fitlens_app.workbench.remedies import remedied
from unit.checking.states import after, ask, fit_of, typed, view
from unit.checking.test_exports import report_text
from unit.checking.test_python import run
from unit.workbench.noisy import DATA, NOISE, SHUFFLED, WALKS, N
from unit.workbench.user import User, as_csv, parts

SIDES = np.arange(N) % 2
REVERSED = {"x": SHUFFLED + 12 * SIDES, "y": 30 * SIDES - SHUFFLED + NOISE, "g": list("ab") * 30}
SPREAD = np.exp(2.5 * np.random.RandomState(3).normal(size=N))
CUBED = {"terms": [[{"formula": "x^3", "names": ["x"], "columns": [0]}]]}
CENTRED = SHUFFLED - SHUFFLED.mean()
CROSSED = [{"formula": name, "names": [name], "columns": [k]} for k, name in ((0, "x"), (2, "g"))]
FAULTY = {
    "log y": typed({"x": SHUFFLED, "y": np.exp(SHUFFLED / 3 + NOISE / 20)}),
    "add power": typed({"x": SHUFFLED, "y": (SHUFFLED - 5) ** 2 + NOISE}),
    "log x": typed({"x": SHUFFLED, "y": np.log(SHUFFLED) + NOISE / 20}),
    "log both": typed({"x": SPREAD, "y": SPREAD**0.75 * np.exp(NOISE / 2)}),
    "on logs": typed({"x": SHUFFLED, "y": np.exp(SHUFFLED / 3 + NOISE / 9)}, model="exponential"),
    "square y": typed({"x": SHUFFLED, "y": np.sqrt(SHUFFLED**3 + NOISE / 5)}, model="terms")
    | CUBED,
    "plain y": typed(
        {"x": SHUFFLED, "y": 9 * np.exp(SHUFFLED / 3) + NOISE}, model="exponential", method="log"
    ),
    "add powers": typed({"x": SHUFFLED, "y": CENTRED**3 + NOISE}),
    "cross": typed(
        {"x": SHUFFLED, "y": SHUFFLED * SHUFFLED[::-1] + NOISE, "z": SHUFFLED[::-1]}, also=["2"]
    ),
    "bend each": typed(
        {
            "x": SHUFFLED,
            "y": 2 * SIDES * CENTRED + (SIDES - 0.5) * CENTRED**2 + NOISE,
            "g": list("ab") * 30,
        },
        also=["2"],
        model="terms",
        terms=[[{"formula": "x", "names": ["x"], "columns": [0]}], CROSSED],
    ),
    "no weights": typed({"x": SHUFFLED, "y": SHUFFLED + NOISE, "w": SHUFFLED**3}, weights="2"),
    "resistant line": typed({"x": SHUFFLED, "y": SHUFFLED + NOISE + 30 * (np.arange(N) == 7)}),
    "model": typed(
        {"x": SHUFFLED, "y": 5 + 40 * np.exp(-SHUFFLED / 2) + NOISE / 5}, model="exponential"
    ),
    "add intercept": typed({"x": SHUFFLED, "y": 20 + SHUFFLED + NOISE}, origin=True),
    "add predictor": typed(REVERSED),
    "separate slopes": typed(REVERSED),
    "drop predictor": typed(
        {"x": SHUFFLED, "y": SHUFFLED + NOISE, "z": SHUFFLED + DATA.z / 10}, also=["2"]
    ),
    "weights": typed({"x": SHUFFLED, "y": SHUFFLED * NOISE}),
    "without rows": typed({"x": SHUFFLED, "y": SHUFFLED + NOISE + 30 * (np.arange(N) == 7)}),
    "differences": typed({"x": WALKS[0], "y": WALKS[1]}),
    "least squares": typed({"x": SHUFFLED, "y": 3 * SHUFFLED + NOISE}, model="given"),
    "scale to scatter": typed(
        {"x": SHUFFLED, "y": SHUFFLED + NOISE, "dy": [0.1] * N},
        weights="2",
        deviations=True,
        stated=True,
    ),
}


@pytest.mark.parametrize("kind", get_args(RemedyKind))
def test_a_remedy_is_previewed_cures_its_finding_and_is_recorded(kind):
    state = FAULTY[kind] | {"open.remedies": True}
    shown = view(state)
    finding, button = next(
        (finding, button)
        for finding, card in zip(findings_of(Analysis(state)), shown["findings"], strict=True)
        for remedy, button in zip(finding.remedies, card["remedies"], strict=True)
        if remedy.kind == kind
    )
    trials = dict(
        next(t for t in parts(shown, "rows") if t["caption"] == "Before and after")["rows"]
    )
    cured = after(state, button)
    assert finding.kind not in [
        card["kind"] for card in view(cured)["findings"] if card["remedies"]
    ]
    (record,) = cured["applied"]
    assert (record["before"], record["after"]) == (trials["Now"], trials[button["label"]])
    assert button["label"] in report_text(cured) and record["after"] in report_text(cured)
    assert after(cured, button) == cured  # A second tap does nothing.
    assert fit_of(cured).equation in run(ask(cured, "code"), cured)[0]


AILING = {
    **{name: state["data"]["columns"] for name, state in FAULTY.items()},
    "binary": {"x": SHUFFLED, "y": SIDES},
    "few rows": {"x": [1, 2, 3, 4, 5], "y": [2, 5, 4, 9, 8], "z": [3, 1, 4, 1, 5]},
    "heavy tails": {"x": SHUFFLED, "y": SHUFFLED + NOISE**3},
    "batches": {
        "x": SHUFFLED,
        "y": SHUFFLED + NOISE + 9 * (np.arange(N) >= 30),
        "g": sorted("ab" * 30),
    },
    "narrowing": {"x": SHUFFLED - 20, "y": NOISE / SHUFFLED**2 - SHUFFLED},
}
WAYS = [
    *({"model": kind} for kind in KINDS if kind != "formula"),
    {"model": "formula", "formula": "a + b*x^c"},
    {"model": "power", "method": "log"},
    {"model": "terms", "response": [[{"formula": "log(y)", "names": ["y"], "columns": [1]}]]},
    {"origin": True},
    {"also": ["2"]},
    {"also": ["2"], "model": "quadratic"},
    {"weights": "1/x"},
    {"weights": "1/x²"},
    {"weights": "2", "deviations": True, "stated": True},
    {"group": "2", "separate": True},
    {"group": "2", "separate": True, "together": True, "model": "exponential"},
]


def test_every_finding_of_every_model_has_remedies_that_apply_or_says_what_to_do():
    met = set()
    for (name, columns), way in product(AILING.items(), WAYS):
        state = typed(columns, **way)
        for finding in findings_of(Analysis(state)):
            met.add(finding.kind)
            assert len(finding.advice.split()) >= 3 and finding.advice in finding.text
            assert finding.remedies or not finding.advice.startswith("Try"), (name, way)
            for remedy in finding.remedies:
                changed = Analysis(remedied(state, remedy))
                assert changed.state != state, (name, way, remedy)
                assert changed.fit or not changed.formula, (name, way, remedy, changed.problem)
    assert met == set(get_args(FindingKind))


def test_rows_in_batches_are_offered_their_groups_and_not_differences():
    (card,) = view(typed(AILING["batches"]))["findings"]
    assert [one["label"] for one in card["remedies"]] == ["Fit each g", "Add g"]


def test_changes_are_not_taken_from_rows_left_out_or_from_another_group():
    x, y = np.random.RandomState(2).normal(size=(2, 200)).cumsum(axis=1)
    rows = np.arange(200)
    y = y + 500 * (rows >= 100) + 9999 * (rows == 50)
    data = as_csv(x=x, y=y, g=np.repeat(["a", "b"], 100), odd=rows % 2)

    def with_changes(user):
        offers = (one for finding in user.view["findings"] for one in finding["remedies"])
        offer = next(one for one in offers if one["label"] == "Fit the changes")
        return user.do(offer["id"], value=offer["value"])

    def start():
        return User(data).do("x", value="0").do("y", value="1").exclude(50)

    def keep(user, condition):
        return user.do("filter", type="condition", formula=condition, place=0)

    def slope(ends):
        return np.polyfit(x[ends] - x[ends - 1], y[ends] - y[ends - 1], 1)[0]

    for condition, ends in (("g == 'a'", np.r_[1:50, 52:100]), ("g == 'b'", rows[101:])):
        for user in (
            with_changes(keep(start(), condition)),
            keep(with_changes(start()), condition),
        ):
            user.expect(n=len(ends), slope=slope(ends))
    user = with_changes(keep(start(), "g == 'a'")).exclude(20)
    user.expect(n=95, slope=slope(np.r_[1:20, 22:50, 52:100]))
    assert "the change would be from an excluded row" in user.words
    user.exclude(20).exclude(50).expect(n=99, slope=slope(rows[1:100]))
    y[50] = 0
    user.do("rows", type="type", index=50, column=1, text="0").expect(slope=slope(rows[1:100]))

    user = with_changes(start().do("group", value="2").do("separate", value=True))
    user.expect(n=196, slope=slope(np.r_[1:50, 52:100, 101:200]))
    state = {id: value for id, value in json.loads(user.state).items() if id != "version"}
    assert fit_of(state).equation in run(ask(state, "code"), state)[0]
    user.do("group", value="3").expect(n=197)


def test_changes_are_offered_only_where_they_can_be_fitted():
    x, y = np.random.RandomState(2).normal(size=(2, 200)).cumsum(axis=1)
    rows = np.arange(200)
    months = np.arange("2000-01", "2016-09", dtype="datetime64[M]").astype("datetime64[D]")
    user = User(as_csv(x=x, y=y, odd=rows % 2, t=rows, month=months)).do("y", value="1")

    def offered():
        (card,) = (card for card in user.view["findings"] if card["kind"] == "dependence")
        return "Fit the changes" in [one["label"] for one in card["remedies"]]

    assert [user.do("x", value=column) and offered() for column in "340"] == [False, False, True]
    user.do("group", value="2").do("separate", value=True)
    assert not offered()
    user.do("separate", value=False).do("filter", type="condition", formula="odd == 1", place=0)
    assert not offered()


def test_groups_that_have_no_fits_do_not_break_the_changes():
    x = np.repeat([1, 2, 4, 8, 16], 12)
    state = typed({"x": x, "y": WALKS[1]}, group="0", separate=True)
    assert fit_of(remedied(state, Remedy("differences"))).n == N - 1


def test_a_column_that_only_has_the_name_of_the_changes_is_not_taken_for_them():
    state = typed({"x": WALKS[0], "y": WALKS[1], "Change in y": NOISE})
    changed = remedied(state, Remedy("differences"))
    assert fit_of(changed).coefficients[1] == pytest.approx(np.polyfit(*np.diff(WALKS), 1)[0])
    again = remedied({**changed, "x": "0", "y": "1"}, Remedy("differences"))
    assert again["made"] == changed["made"]
