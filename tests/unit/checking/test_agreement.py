"""The screen, the exports and the shown Python say the same."""

import csv
import io
import random
import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from fitlens import format_number
from fitlens_app.workbench import models
from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.equation import folded_equation
from fitlens_app.workbench.overview import group_tables
from fitlens_app.workbench.page import PAGE
from unit.checking.states import after, ask, fit_of, opened, typed, view
from unit.checking.test_exports import offer, report_text, whole_csv
from unit.checking.test_python import run
from unit.fit.calculator import calculate
from unit.workbench.user import RefusedError, User, parts

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
PREDICTING = {"open.predict": True}


def case(name, **fields):
    return opened((Path(__file__).parent / "cases" / name).read_text("utf-8"), **fields)


def python_output(state):
    output, error = run(ask(state, "code"), state)
    assert error == "", state
    return output


def words(shown):
    return " ".join(sentence["text"] for sentence in parts(shown, "tone"))


def panel(state, id):
    return next(one["scene"] for one in view(state)["panels"] if one["id"] == id)


def statuses(state):
    return [row["Status"] for row in csv.DictReader(io.StringIO(whole_csv(state)))]


def random_state(rng):
    n = rng.choice([4, 9, 24])
    x = [rng.choice([0, k + 1, k + 1, k + 1.5]) + 0.0 for k in range(n)]
    sites = [rng.choice("aaabbbc") for _ in x]
    y = [
        8 * v / (3 + v) * (1 + (s == "b")) + rng.gauss(0, 0.3)
        for v, s in zip(x, sites, strict=True)
    ]
    y[rng.randrange(n)] = rng.choice([None, 30.0, -1.0, y[0]])
    columns = {
        "Dose": x,
        "Rate": y,
        "SD": [rng.choice([0, 0.5, 1, 1, 2, 2]) for _ in x],
        "Site": sites,
    }
    shaping = {"type": "computed", "name": "Log", "kind": "number", "formula": "ln(Dose)"}
    options = {
        "method": ["log"],
        "origin": [True],
        "weights": ["1/x", "1/x²", "2"],
        "deviations": [True],
        "also": [["2"], ["3"]],
        "excluded": [rng.sample(range(n), 2)],
        "deleted": [[rng.randrange(n)]],
        "cells": [{"1": {"1": 2.5}}],
        "filters": [[{"type": "rule", "test": "<", "values": [n - 2], "columns": [0]}]],
        "level": ["90", "99"],
        "repeats": [True],
        "new_weight": ["2", "0,5", "lots"],
        "labels": ["3"],
    }
    state = {id: rng.choice(values) for id, values in options.items() if rng.random() < 0.3}
    if rng.random() < 0.4:
        state |= {"group": "3", "separate": rng.random() < 0.8}
    if rng.random() < 0.2:
        state |= {"made": {"4": shaping | {"names": ["Dose"], "columns": [0]}}, "x": "4"}
    typings = ["", "2", "1; 40", "9; 3,5; 5", "-3 500", "soon"]
    at = {column: rng.choice(typings) for column in "0124"}
    kind = rng.choice([*models.KINDS, *["line"] * 6])
    return typed(columns, model=kind, at=at, **state) | PREDICTING


MODEL_PANELS = ("terms", "groups", "kept", "derive")
FORMULAS = [
    "log(Rate) ~ Dose",
    "log(Rate) ~ log(Dose) * Site",
    "sqrt(Rate) ~ Dose + I(Dose^2) + Site",
    "I(1/Rate) ~ 0 + I(1/Dose)",
    "Rate ~ Site",
    "Rate ~ Site + Dose",
    "Rate ~ Dose * factor(SD) + Site",
    "Rate ~ Dose + Dose:Site",
]


def random_model(rng):
    """A random state, taken further by the controls of the model's panels."""
    state = random_state(rng) | {f"open.{name}": True for name in MODEL_PANELS}
    curve = rng.choice(["saturating", "exponential", "dose-response"])
    formula = [("term.formula", rng.choice(FORMULAS))]
    steps = [
        *rng.choice([[], [("kept.keep", None)], [*formula, ("kept.keep", None)]]),
        *rng.choice(
            [
                [("term.formula", rng.choice(FORMULAS))],
                [*formula, ("term.reference:3", "b")],
                [
                    ("origin", False),
                    ("model", "line"),
                    ("groups.by", "3"),
                    ("groups.share", ["Dose"]),
                ],
                [
                    ("model", curve),
                    ("groups.by", "3"),
                    ("shared", ["Km"] * (curve == "saturating")),
                ],
                [("model", "line"), ("limits", rng.choice(["residual", "intercept", "blanks"]))],
            ]
        ),
        *[("choose.weights", "2"), ("explain.weights", rng.choice(["stated", "scaled"]))]
        * (rng.random() < 0.5),
        ("derived", rng.choice(["", "k = 1/slope; 2*intercept", "Vmax/Km"])),
    ]
    for id, value in steps:
        state = after(state, {"id": id, "value": value})
    return state


@pytest.mark.parametrize("seed", range(48))
def test_the_python_and_the_report_agree_with_any_model(seed):
    state = random_model(random.Random(seed))
    expect_agreement(state)
    shown, output, record = view(state), python_output(state), report_text(state)
    if fit_of(state) is None:
        return
    plain = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"e\1", output).translate(PLAIN)
    printed = [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", plain)]
    scenes = [one["scene"] for one in shown["panels"] if one["id"] in MODEL_PANELS]
    for cell in (cell for cell in parts(scenes, "name") if "text" in cell):
        assert cell["text"] in record
        if cell["value"] is not None and not cell["name"].startswith(("p_", "rank_")):
            assert pytest.approx(cell["value"], rel=6e-3) in printed, cell


@pytest.mark.parametrize("seed", [*range(60), 399, 5141])
def test_the_python_prints_what_any_screen_shows(seed):
    expect_agreement(random_state(random.Random(seed)))


def expect_agreement(state):
    shown, output = view(state), python_output(state)
    others = shown["scene"]["sentences"]
    first = next((one for one in others if one["tone"] == "equation"), None)
    if first is None:
        assert (Analysis(state).problem in words(others)) and Analysis(state).problem in output
        return
    fit = fit_of(state)
    assert fit.equation in output
    assert first["text"] == fit.equation or folded_equation(fit)
    for stat in shown["scene"]["stats"]:
        if stat["name"] in ("n", "s", "r", "r2"):
            assert f" = {format_number(stat['value'])}" in output.replace("n =", " =")
    for row in (row for table in group_tables(Analysis(state)) for row in table["rows"]):
        assert f"{row[0]} {fit.y_name} = {row[1]} " in output

    findings = [f"{card['title']}. {card['text']}" for card in shown["findings"]]
    names = {}
    code = ask(state, "code").replace("    print(finding)", "    found.append(str(finding))")
    run(f"found = []\n{code}", state, names)
    assert names["found"] == findings

    reasons = dict(
        re.findall(r"^\d+ rows? left out because (.*?): (rows? .*?)\.$", output, re.MULTILINE)
    )
    on_screen = dict(re.findall(r"Left out because (.*?): (rows? .*?)(?: \(|\.)", words(others)))
    assert on_screen.items() <= reasons.items()
    assert ("a value is missing" in reasons) == ("a value is missing" in on_screen)
    in_csv = {status.removeprefix("left out because ") for status in statuses(state)}
    assert in_csv - {"used", "excluded"} == reasons.keys() - {"of an exclusion", "of a deletion"}

    predicted = panel(state, "predict")
    printed = [float(number) for number in re.findall(r"-?\d+\.\d*(?:e[-+]\d+)?", output)]
    for cell in parts(predicted["tables"], "value"):
        for value in filter(None, (cell["value"], cell.get("upper"))):
            assert pytest.approx(value, rel=1e-4, abs=1e-7) in printed
    for sentence in predicted["sentences"]:
        if sentence["tone"] == "warning" and not sentence["text"].startswith("*"):
            assert sentence["text"] in output


@pytest.mark.parametrize(
    ("name", "fields", "column"),
    [
        ("cal.csv", {"weights": "1/x²"}, "Conc (µg/L)"),
        ("cal0.csv", {"weights": "2", "deviations": True}, "SD"),
    ],
)
def test_a_row_with_no_weight_has_one_reason_everywhere(name, fields, column):
    state = case(name, excluded=[3], **fields)
    for text in (words(view(state)), report_text(state), whole_csv(state), python_output(state)):
        assert f"because the weights need {column} to be above zero" in text
        assert "missing" not in text


def test_a_reading_that_the_curve_never_reaches_costs_no_other():
    state = case("mm.csv", model="approach", at={"1": "9; 3,5; 5"}) | PREDICTING
    shown, output = panel(state, "predict"), python_output(state)
    assert [row[0] for row in shown["tables"][0]["rows"]] == ["3.5", "5"]
    assert output.count("InversePrediction") == 2
    for text in (words(shown), output):
        assert re.search("9: .*never", text)


def test_groups_that_are_fitted_apart_predict_apart():
    state = case("two.csv", group="2", separate=True, at={"0": "5", "1": "9"}) | PREDICTING
    rows = np.array([row.split(",") for row in whole_csv(state).splitlines()[1:]])
    forward, inverse = panel(state, "predict")["tables"]
    for k, group in enumerate("AB"):
        slope, intercept = np.polyfit(*rows[rows[:, 1] == group, 2:4].astype(float).T, 1)
        assert forward["rows"][k][0] == f"{group}: 5"
        assert forward["rows"][k][1]["value"] == pytest.approx(intercept + 5 * slope)
        assert inverse["rows"][k][1]["value"] == pytest.approx((9 - intercept) / slope)


@pytest.mark.parametrize("text", ["lots", "0", "-1", "1; 2", "0.1 0.2"])
def test_an_unreadable_standard_deviation_is_refused_by_name(text):
    state = (
        case("wr.csv", weights="2", deviations=True, at={"0": "3"}, prediction=True) | PREDICTING
    )
    shown = view(state | {"new_weight": text})
    assert not panel(state | {"new_weight": text}, "predict")["tables"]
    assert not [mark for mark in parts(shown, "kind") if mark["kind"] == "band"]
    assert f"Standard deviation of a new value: “{text}”" in words(shown["scene"])


def test_a_unit_beside_a_typed_number_is_not_ignored():
    user = User().do("figure.width", value="10 cm")
    for id, text in (("figure.width", "10 in"), ("test.value", "5%")):
        with pytest.raises(RefusedError, match=f"“{text}” is in"):
            user.do(id, value=text)


def test_an_excluded_row_is_predicted_by_its_own_group():
    state = case("two.csv", group="2", separate=True, excluded=[1])
    rows = list(csv.DictReader(io.StringIO(whole_csv(state))))
    own = [(row["x"], row["y"]) for row in rows if (row["G"], row["Status"]) == ("A", "used")]
    expected = np.polyval(np.polyfit(*np.array(own, dtype=float).T, 1), float(rows[1]["x"]))
    assert float(rows[1]["Fitted in its group"]) == pytest.approx(expected)


@pytest.mark.parametrize("fields", [{}, {"origin": True}, {"model": "power", "method": "log"}])
def test_the_report_has_every_number_of_the_first_screen(fields):
    state = case("two.csv", **fields)
    reported = {stat["text"] for stat in parts(ask(state, "report"), "value")}
    assert {stat["text"] for stat in view(state)["scene"]["stats"]} <= reported


def test_predict_names_the_predictor_that_has_no_value():
    state = case("houses.csv", also=["2"], at={"0": "60"}) | PREDICTING
    assert "give Age too" in words(panel(state, "predict"))


@pytest.mark.parametrize("weights", ["", "1/x", "1/x²", "4"])
def test_weights_do_not_move_the_edge_of_the_data(weights):
    at = {"0": "60; 120", "2": "20", "4": "7; 5"}
    state = case("houses.csv", also=["2", "4"], weights=weights, at=at) | PREDICTING
    rows = panel(state, "predict")["tables"][0]["rows"]
    assert [row[0] for row in rows] == ["60, 20, 7*", "120, 20, 5"]


@pytest.mark.parametrize("model", ["line", "quadratic", "exponential", "theil-sen"])
def test_an_equation_about_another_origin_is_explained(model):
    state = case("years.csv", model=model)
    for text in (words(view(state)), report_text(state), python_output(state)):
        assert text.count("is written in (Year − 1990)") == 1


def test_an_unweighted_r_beside_a_weighted_slope_says_so():
    state = case("wr.csv", weights="2", deviations=True)
    labels = {stat["name"]: stat["label"] for stat in view(state)["scene"]["stats"]}
    assert labels["r"] == "Unweighted r"
    assert ["Unweighted r", "-0.336"] in offer(state)["tables"][0]["rows"]
    assert "Unweighted r" in [stat["label"] for stat in ask(state, "report")["model"]["stats"]]
    assert "unweighted r" in python_output(state)


def test_another_models_score_is_not_ranked_against_the_screens():
    state = case("cells.csv", model="exponential", other_r2="0.8975")
    said = words(ask(state, "other-r2", dragging=False))
    assert "cor(y, ŷ)² for another model" in said
    assert "never below" not in said


def test_an_excluded_row_is_predicted_unless_its_level_is_gone():
    state = case("rare.csv", also=["2"], excluded=[8, 2])
    rows = list(csv.DictReader(io.StringIO(whole_csv(state))))
    design = np.array([[1, float(row["x"]), row["Lab"] == "B"] for row in rows])
    used = [0, 1, 3, 4, 5, 6, 7]
    expected = sm.OLS([float(rows[k]["y"]) for k in used], design[used]).fit().predict(design[2])
    assert (float(rows[2]["Fitted"]), rows[8]["Fitted"]) == (pytest.approx(expected[0]), "")


@pytest.mark.parametrize(
    "fields", [{"open.compare": True}, {"group": "2", "separate": True}, {"model": "cubic"}]
)
def test_a_figures_equations_are_those_of_its_curves(fields):
    state = case("two.csv", excluded=[0], **fields)
    figure = PAGE.view(state | {"open.shown": "all"}, "")["scene"]["figures"][0]
    paths = [mark for mark in figure["marks"] if mark["kind"] == "path"]
    for path, curve in zip(paths, ask(state, "curves"), strict=True):
        assert calculate(curve["equation"], x=path["x"][40]) == pytest.approx(
            path["y"][40], rel=1e-3
        )


def test_the_report_tells_an_instructors_edits_from_a_students():
    data = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [2, 4, 5, 9, 9, 13, 14, 15]}
    base = typed(data, excluded=[0, 1], deleted=[2], cells={"1": {"3": 8.0}})
    work = {"excluded": [0, 4], "deleted": [2, 7], "cells": {"1": {"3": 8.0, "5": 12.0}}}
    state = base | work | {"base": base}
    record = report_text(state)
    for line in (
        "Excluded in the assignment: row 1.",
        "Excluded by you: row 5.",
        "Excluded in the assignment, but put back by you: row 2.",
        "Deleted in the assignment: row 3.",
        "Deleted by you: row 8.",
    ):
        assert line in record
    changes = {t["caption"]: t["rows"] for t in parts(ask(state, "report"), "caption")}
    assert changes["Values changed in the assignment"] == [["4", "y", "9", "8"]]
    assert changes["Values changed by you"] == [["6", "y", "13", "12"]]
    assert "Excluded in the assignment: row 1. Excluded by you: row 5." in words(view(state))


def test_the_screen_says_how_a_formula_was_read():
    state = case("ca.csv", model="formula", formula="Ae^(-kx)+c")
    said = view(state)["scene"]["sentences"][0]["text"]
    assert said == "Read as Signal = A·exp(−k·C) + c, with A, k and c to fit."
    unused = case("houses.csv", model="formula", formula="a*Area", also=["2"])
    assert "It does not use Age." in words(view(unused))
