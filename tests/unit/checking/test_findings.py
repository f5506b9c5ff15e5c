import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import fitlens
from bench.findings import measure
from fitlens import check_fit, fit_curve, fit_linear
from fitlens.checks.findings import Kind
from fitlens_app import datasets
from fitlens_app.routes import every_route
from fitlens_app.workbench.findings import POINTERS
from unit.checking.states import after, typed, view

ANSCOMBE, CIVICS, BANKS = (datasets.load(n).table for n in ("anscombe", "civics", "bank-robbery"))


def kinds(fit, *groups):
    return [finding.kind for finding in check_fit(fit, *groups)]


def scatter(n, seed=0):
    return np.random.RandomState(seed).normal(size=n)


@pytest.mark.parametrize(
    ("name", "expected", "x_of_row"),
    [("A", [], None), ("B", ["curve"], None), ("C", ["outlier"], 13), ("D", ["influence"], 19)],
)
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1.7e9, 1), (0, 1e-120), (0, 1e120)])
def test_each_anscombe_set_gets_its_own_finding_in_any_units(
    name, expected, x_of_row, shift, scale
):
    x, y = ANSCOMBE[f"{name}X"], ANSCOMBE[f"{name}Y"]
    found = check_fit(fit_linear(x * scale + shift, y * scale))
    assert [finding.kind for finding in found] == expected
    assert [x[row] for finding in found for row in finding.rows] == [x_of_row] * bool(x_of_row)


def test_slightly_curved_standards_get_the_curve_and_lose_it_under_a_quadratic():
    x = np.repeat([0, 2, 4, 6, 8, 10.0], 3)
    found = []
    for seed in range(100):
        y = 0.01 + 0.1 * x - 0.0006 * x**2 + 0.003 * scatter(18, seed)
        assert fit_linear(x, y).r2 > 0.998
        found.append(["curve" in kinds(fit_linear(x, y, degree)) for degree in (1, 2)])
    by_line, by_quadratic = np.mean(found, axis=0)
    assert by_line == 1
    assert by_quadratic <= 0.05


def test_the_curve_is_statsmodels_test_of_a_square():
    x, y = CIVICS["Age"], CIVICS["Price"]
    line, quadratic = (sm.OLS(y, np.vander(x, size)).fit() for size in (2, 3))
    (finding,) = check_fit(fit_linear(x, y))
    assert f"{1 - quadratic.ssr / line.ssr:.0%} of" in finding.text
    assert f"p = {quadratic.pvalues[0]:.3f}" in finding.text


def test_an_outlier_is_named_just_when_statsmodels_bonferroni_test_finds_it():
    x, verdicts = np.arange(30.0), set()
    for miss in np.arange(2, 7, 0.25):
        y = x + np.where(x == 14, miss, scatter(30, 5))
        is_outlier = sm.OLS(y, sm.add_constant(x)).fit().outlier_test()[14, 2] < 0.01
        assert ("outlier" in kinds(fit_linear(x, y))) == is_outlier
        verdicts.add(is_outlier)
    assert verdicts == {True, False}


def test_california_drives_the_fit_and_keeps_its_row_number_when_others_are_missing():
    y = BANKS["Robbery"].copy()
    california = int(y.argmax())
    finding = check_fit(fit_linear(BANKS["Unemployed"], y))[0]
    assert (finding.kind, finding.rows) == ("influence", (california,))
    assert "from 1.64 to 0.738" in finding.text
    assert check_fit(fit_linear(y, BANKS["Unemployed"]))[0].rows == (california,)
    y[:3] = np.nan
    assert check_fit(fit_linear(BANKS["Unemployed"], y))[0].rows == (california,)


def test_a_fan_is_not_taken_for_outliers_and_weights_or_logs_cure_it():
    x = np.linspace(1, 30, 400)
    y = x * np.exp(0.1 * scatter(400))
    assert kinds(fit_linear(x, y)) == ["fan"]
    assert "where x is low as where it is high" in check_fit(fit_linear(-x, y))[0].text
    assert kinds(fit_linear(x, y, weights=x**-2)) == []
    assert kinds(fit_curve("power", x, y, method="log")) == []


def test_a_curve_and_an_outlier_do_not_hide_each_other():
    x = np.linspace(0, 10, 40)
    y = x + 0.05 * x**2 + 0.1 * scatter(40) + 15 * (np.arange(40) == 20)
    assert kinds(fit_linear(x, y)) == ["curve", "outlier"]


@pytest.mark.parametrize(
    "fit",
    [
        lambda x, y: fit_linear(x, y + 5, intercept=False),
        lambda x, y: fit_linear(x, y + np.sin(x)),
        lambda x, y: fit_linear({"a": x, "b": scatter(60, 1)}, y + 0.5 * scatter(60, 1) ** 2),
        lambda x, y: fit_curve("saturating", x, y + 10 * np.tanh(x) + np.sin(x)),
        lambda x, y: fitlens.fit_theil_sen(x, y + x**2),
    ],
)
def test_every_kind_of_model_can_be_found_to_have_the_wrong_shape(fit):
    x = np.linspace(1, 10, 60)
    assert "curve" in kinds(fit(x, x + 0.2 * scatter(60)))


def test_a_trifle_in_many_rows_is_not_reported():
    x = np.linspace(0, 1, 100_000)
    fit = fit_linear(x, x + 0.5 * x**2 + (1 + x / 10) * scatter(100_000))
    assert fit_linear(x, fit.residuals, 2).p_value < 1e-9
    assert kinds(fit) == []


def test_too_many_terms():
    assert kinds(fit_linear([1, 2, 3, 4], [9, 7, 8, 11], 3)) == ["too many terms"]
    by_degree = [kinds(fit_linear(CIVICS["Age"], CIVICS["Price"], degree)) for degree in (3, 6, 8)]
    assert by_degree == [[], ["too many terms"], ["too many terms"]]


def test_collinear_predictors_are_named_and_a_bystander_is_not():
    a, other, y = scatter(50), scatter(50, 1), scatter(50, 2)
    for b, words in ((a + 0.1 * scatter(50, 3), "nearly"), (1.8 * a + 32, "exactly")):
        (finding,) = check_fit(fit_linear({"a": a, "other": other, "b": b}, y))
        assert (finding.kind, finding.columns) == ("collinear", ("a", "b"))
        assert words in finding.text


def test_the_penguins_reverse_until_species_is_in_the_model():
    table = datasets.load("penguins").table
    species = next(name for name in table.names if "species" in name.lower())
    length, depth = (table[name] for name in table.names if "bill" in name.lower())
    groups = {species: table[species]}
    (finding,) = check_fit(fit_linear(length, depth), groups)
    assert (finding.kind, finding.columns) == ("reversal", (species, "x"))
    assert "(slope −0.0850)" in finding.text
    assert "(0.200)" in finding.text
    assert "reversal" not in kinds(fit_linear({"x": length, **groups}, depth), groups)
    with pytest.raises(ValueError, match="a group for every row"):
        check_fit(fit_linear(length, depth), ["a", "b"])


def test_false_alarms_are_rare_and_faults_are_found():
    rates = measure({10: 150, 100: 60, 10_000: 3})
    for n in (10, 100, 10_000):
        sound = [row.rate for row in rates if row.n == n and not row.kind]
        assert np.mean(sound) <= 0.1
    assert max(row.rate for row in rates if row.n == 10 and not row.kind) <= 0.1
    assert min(row.rate for row in rates if row.n > 10 and row.kind) >= 0.9


CELLS = st.sampled_from([0.0, 1.0, 2.0, 3.0, -1.0, 0.1, 1e6, 1e-9, np.nan])
MODELS = [
    lambda x, y, w: fit_linear(x, y),
    lambda x, y, w: fit_linear(x, y, 0),
    lambda x, y, w: fit_linear(x, y, 2, False, np.abs(w)),
    lambda x, y, w: fit_linear({"x": x, "w": w}, y),
    lambda x, y, w: fit_linear({"w": w.astype(str)}, y),
    lambda x, y, w: fit_curve("power", x, y, method="log"),
    lambda x, y, w: fit_curve("a*x+b*w", {"x": x, "w": w}, y),
    lambda x, y, w: fitlens.score_line(x, y, 0, 1),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=2, max_size=24), st.sampled_from(MODELS))
def test_any_fit_can_be_checked_and_its_words_hold_only_real_numbers(rows, model):
    x, y, w = np.array(rows).T
    try:
        fit = model(x, y, w)
    except fitlens.FitlensError:
        return
    for finding in check_fit(fit, w):
        assert not {"nan", "inf", "undefined"} & set(repr(finding).strip(".").split())
        assert fit.used[list(finding.rows)].all()


def test_perfect_data_get_no_finding():
    x = np.arange(1, 40) / 10
    assert kinds(fit_linear(x, 0.3 * x + 0.7)) == []
    assert kinds(fit_linear(x, 0.3 * x + 0.7 + (x == 2))) == ["outlier"]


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
    assert set(POINTERS) == set(Kind.__args__)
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
