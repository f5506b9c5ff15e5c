"""Four whole projects, by the controls alone. Check values are from statsmodels and SciPy."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import optimize, stats

from unit.checking.states import ask
from unit.workbench.user import User

PRINTED = 1e-5  # The check values have six digits.


def start(path, x, y, *panels):
    return User(path.read_bytes()).set("Y variable", y).set("X variable", x).show(*panels)


def position(user, name):
    options = next(one for one in user.controls if one["label"] == "X variable")["options"]
    return next(int(key) for key, text in options if text == name)


def control(user, label):
    return next(one for one in user.controls if one["label"].startswith(label))


def report(user):
    state = json.loads(user.state)
    return json.dumps(ask(state, "report"), ensure_ascii=False)


def normal_sales(shared):
    user = start(shared("data/ames.csv"), "area", "price", "terms", "predict", "diagnostics")
    user.do("filter", type="condition", formula="Sale.Condition == 'Normal'", place=0)
    sales = pd.read_csv(shared("data/ames.csv")).query("`Sale.Condition` == 'Normal'")
    fit = smf.ols("np.log(price) ~ np.log(area) + C(Neighborhood, Treatment('NAmes'))", sales).fit()
    house = fit.get_prediction(pd.DataFrame({"area": [1500], "Neighborhood": "OldTown"}))
    return user, fit, np.exp(house.summary_frame().iloc[0])


def test_ames_predicts_a_price_in_dollars(shared):
    user, fit, house = normal_sales(shared)
    user.set("Use price", "Log").set("Use area", "Log").set("More predictors", ["Neighborhood"])
    user.set("Reference Neighborhood", "NAmes")
    assert control(user, "Model formula")["value"] == "log(price) ~ log(area) + Neighborhood"
    user.expect(PRINTED, n=2413, b1=0.630503, se_b1=0.0130668, r2=0.779244)
    user.expect(b0=fit.params["Intercept"])
    assert user.figure()["x"]["scale"] == user.figure()["y"]["scale"] == "log"
    assert len(user.marks("path")) == len(fit.params) - 1  # A line for each neighbourhood.
    residuals = user.figure("A curve or a fan?")["marks"][1]["y"]
    leverage = fit.get_influence().hat_matrix_diag
    judged = leverage < 0.999  # A neighbourhood with one sale fits it exactly.
    expected = fit.resid[judged] / np.sqrt(fit.scale * (1 - leverage[judged]))
    assert residuals[~np.isnan(residuals)] == pytest.approx(expected)
    user.set("At area", "1500").set("At Neighborhood", "OldTown")
    user.expect(predicted0=house["mean"], predicted0_new=(house.obs_ci_lower, house.obs_ci_upper))
    assert "log(price) ~ log(area) + Neighborhood" in report(user)


def test_ames_reaches_its_model_by_remedies_alone(shared):
    user = normal_sales(shared)[0].show("remedies")
    user.set("Take the log of price").set("Take the log of area").set("Add Neighborhood")
    user.expect(PRINTED, n=2413, b1=0.630503, r2=0.779244)


def test_ames_is_reported_without_repeating_itself(shared):
    user = normal_sales(shared)[0].show("data", "figure")
    user.set("Use price", "Log").set("Use area", "Log").set("More predictors", ["Neighborhood"])
    user.set("Reference Neighborhood", "NAmes").set("Write the results ± their errors on it", True)
    assert control(user, "At Neighborhood")["value"] == "NAmes"
    (leverage,) = (one for one in user.view["scene"]["sentences"] if "Leverage" in one["text"])
    assert leverage["tone"] == "note"
    written = report(user)
    assert "29 terms in area and Neighborhood" in written and "[Neighborhood = " not in written
    assert "Not in the fit" not in written and ": 517 rows." in written
    assert "For each 10% increase in area" in written and "R² of log(price)" in written
    results = [one["text"] for one in ask(json.loads(user.state), "printed")["results"]]
    assert results[1:-1] == ["Coefficient of log(area) = 0.631 ± 0.013"]


def test_ames_predicts_in_dollars_from_computed_columns_too(shared):
    user, _, house = normal_sales(shared)
    for name, axis in (("price", "Y"), ("area", "X")):
        user.do("column", type="transform", column=position(user, name), transform="log")
        user.set(f"{axis} variable", f"log({name})")
    user.set("More predictors", ["Neighborhood"]).expect(PRINTED, r2=0.779244)
    user.set("At area", "1500").set("At Neighborhood", "OldTown")
    user.expect(predicted0=house["mean"], predicted0_new=(house.obs_ci_lower, house.obs_ci_upper))


def test_evaluations_test_two_slopes_and_drop_the_weakest_of_eleven(shared):
    user = start(shared("data/evals.csv"), "bty_avg", "score", "terms", "kept", "groups")
    user.set("More predictors", ["gender"])
    female, male = (np.polyfit(line["x"], line["y"], 1) for line in user.marks("path"))
    assert female[0] == pytest.approx(male[0]) and male[1] > female[1]
    assert "Parallel lines: score on bty_avg and gender" in report(user)
    user.set("Keep this model").set("Interactions", ["bty_avg × gender"])
    user.expect(PRINTED, b3=0.0796186, r2=0.0712887, f_nested=6.01282, p_nested=0.0145738)
    user.expect(PRINTED, f_test2=6.01282, difference1=0.0796186, p_difference1=0.0145738)

    (bend,) = user.view["findings"]
    assert [one["label"] for one in bend["remedies"]] == ["Add bty_avg² for each gender"]

    user.set("Interactions", [])
    others = "rank gender ethnicity language age cls_perc_eval cls_students cls_level cls_credits"
    user.set("More predictors", [*others.split(), "cls_profs"]).show("compare")
    tests = {row[0]: row[-1]["value"] for row in user.table("Each term, given")["rows"]}
    assert len(tests) == 11 and tests["cls_profs"] == pytest.approx(0.867458, rel=PRINTED)
    assert len(user.table("Scores on")["rows"]) == 1 + 2 * 11
    drop = control(user, "Drop the weakest: cls_profs")
    user.set(drop["label"]).do(drop["id"], value=drop["value"])  # A double click drops one.
    assert [row[0] for row in user.table("Each term, given")["rows"]] == [
        "bty_avg",
        *others.split(),
    ]


def test_a_pendulum_gives_g_with_its_stated_error(shared):
    user = start(
        shared("cases/workbench/pendulum.csv"), "L (m)", "T (s)", "options", "terms", "derive"
    )
    unweighted = user["slope"]
    user.set("Uncertainties or weights", "dT (s)")
    assert user["slope"] == unweighted and "dT (s) is not used until you say" in user.words
    user.set("What does dT (s) hold?", "Standard deviations")
    user.set("Use L (m)", "Square root").set("Through the origin", True)
    user.set("Add a quantity", "g = 4π²/slope² (pendulum, T on √L)")
    user.expect(PRINTED, derived0=9.75055, se_quantity0=0.142938, chi2=1.36817)
    user.expect(PRINTED, chi2_p=stats.chi2.sf(1.36817, 6))
    bars = user.marks("segments")[0]
    assert (bars["y1"] - bars["y0"]) / 2 == pytest.approx([0.02] * 3 + [0.03] * 2 + [0.04] * 2)
    assert "9.751 ± 0.143" in report(user)
    headline = [one["name"] for one in user.view["scene"]["stats"]]
    assert headline == ["r2", "n", "uncentred_r2", "chi2", "chi2_p", "derived0"]
    assert "For each increase of 1 in sqrt(L (m))," in user.words
    user.set("What does dT (s) hold?", "Standard deviations, scaled to the scatter")
    user.expect(PRINTED, derived0=9.75055, se_quantity0=0.142938 * (1.36817 / 6) ** 0.5)


def test_only_what_is_typed_has_backquotes(shared):
    panels = "terms", "words", "diagnostics", "compare", "slope-test", "summary", "predict"
    user = start(shared("cases/workbench/pendulum.csv"), "L (m)", "T (s)", *panels)
    user.set("Use T (s)", "Log").set("Use L (m)", "Log").set("Predict at L (m)", "1")
    assert user.view["equation"][0]["text"] == "log(T (s))"
    formula = control(user, "Model formula")["value"]
    assert formula == "log(`T (s)`) ~ log(`L (m)`)"
    assert report(user).count("`") == formula.count("`")  # The report has, but hides, its controls.


def test_formulas_follow_a_column_that_is_renamed():
    user = User("age,price\n1,9\n2,7\n3,6\n4,3").do("model", value="formula")
    user.do("formula", value="a + b*age").do("rename", column=0, text="Age (yr)")
    user.show("summary").expect(b1=-1.9)
    former = {"age": 0, "price": 1}
    user.do("column", type="compute", formula="2 * age", name="twice", former=former)
    user.do("filter", type="condition", formula="age > 1", place=0, former=former)
    user.do("model", value="line").set("X variable", "twice").expect(n=3, slope=-1)


def test_a_stretch_of_a_trace_is_fitted_alone():
    t = np.arange(60) / 10
    v = np.clip(2 * t, 3, 9) + np.sin(37 * t) / 50
    user = User("t,v\n" + "\n".join(f"{a},{b}" for a, b in zip(t, v, strict=True)))
    user.do("filter", type="box", x=[1.95, 4.05], y=None)
    user.expect(n=21, slope=np.polyfit(t[20:41], v[20:41], 1)[0])


def test_replicates_give_an_ec50_whose_interval_is_above_zero(shared):
    user = User(shared("cases/workbench/replicates.csv").read_bytes())
    user.do("column", type="stack", columns=[1, 2, 3]).set("Model", "Dose–response")
    user.show("summary").expect(PRINTED, n=27, b0=7.02915, b1=99.2079, ec50=10.7652, b3=-1.16610)
    assert user.figure()["x"]["scale"] == "log"
    data = pd.read_csv(shared("cases/workbench/replicates.csv")).to_numpy()
    found, covariance = optimize.curve_fit(
        lambda x, low, high, log, hill: low + (high - low) / (1 + (np.exp(log) / x) ** hill),
        data[:, 0].repeat(3),
        data[:, 1:].ravel(),
        [7, 99, 2, -1],
    )
    ends = stats.t.interval(0.95, 23, found[2], covariance[2, 2] ** 0.5)
    user.expect(PRINTED, ec50_interval=tuple(np.exp(ends)))


def test_puromycin_changes_vmax(shared):
    user = start(shared("data/puromycin.csv"), "conc", "rate", "groups", "diagnostics")
    user.set("Model", "Michaelis–Menten").set("Compare the groups of", "state")
    user.set("Reference state", "untreated").set("Shared by the groups", ["Km"])
    user.expect(PRINTED, own0=166.604, own2=0.0579718, f_groups=44.9433)
    user.expect(PRINTED, difference0=42.0260, se_difference0=6.27214)
    data = pd.read_csv(shared("data/puromycin.csv"))
    curves = (166.604 + 42.026 * (data.state == "treated")) * data.conc / (0.0579718 + data.conc)
    residuals = next(m for m in user.view["scene"]["figures"][1]["marks"] if m["kind"] == "points")
    assert residuals["y"] == pytest.approx(data.rate - curves, abs=1e-3)
    assert len(user.marks("path")) == 2


@pytest.mark.parametrize(
    "action",
    [
        {"id": "swap"},
        {"id": "choose.y", "value": "4"},
        {"id": "term.formula", "value": "`L (m)` ~ `T (s)`"},
    ],
)
def test_the_uncertainties_of_one_y_are_not_taken_for_those_of_another(shared, action):
    user = start(shared("cases/workbench/pendulum.csv"), "L (m)", "T (s)", "options", "terms")
    user.do("column", type="transform", column=1, transform="square").do("choose.y", value="1")
    user.set("Uncertainties or weights", "dT (s)")
    user.set("What does dT (s) hold?", "Standard deviations").do(**action)
    assert "chi2" not in [one["name"] for one in user.view["scene"]["stats"]]
    assert not user.marks("segments") and "dT (s) is set aside" in user.words


def test_a_log_axis_goes_with_the_logarithm_that_brought_it(shared):
    user = start(shared("data/mammals.csv"), "body", "brain", "terms").set("Use brain", "Log")
    assert user.do("swap").figure()["y"]["scale"] == "linear"
    assert user.do("swap").figure()["y"]["scale"] == "log"
