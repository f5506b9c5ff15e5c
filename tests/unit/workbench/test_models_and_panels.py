"""What the workbench shows, against SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from unit.workbench.user import RefusedError, User, as_csv

RANDOM = np.random.RandomState(5)
N = 30
DATA = pd.DataFrame({"x": np.repeat(np.arange(1.0, 11), 3), "y": 0.0})
DATA["z"] = RANDOM.normal(size=N) + DATA.x / 3
DATA["w"] = RANDOM.uniform(0.5, 2, N)
DATA["kind"] = ["a", "b", "c"] * 10
DATA["y"] = 4 * np.exp(0.2 * DATA.x) + DATA.z + 2 * (DATA.kind == "b") + RANDOM.normal(size=N)
X, Y = DATA.x.to_numpy(), DATA.y.to_numpy()
LINE = smf.ols("y ~ x", DATA).fit()


def at(x):
    return pd.DataFrame({"x": x})


@pytest.fixture
def user():
    return User(as_csv(**DATA)).show("options")


def expect_model(user, reference):
    user.expect(n=reference.nobs, r2=reference.rsquared, s=np.sqrt(reference.scale))
    shown = sorted(user[f"b{k}"] for k in range(len(reference.params)))
    assert shown == pytest.approx(sorted(reference.params))


def test_polynomials_and_the_origin(user):
    expect_model(user.set("Model", "Quadratic"), smf.ols("y ~ x + I(x**2)", DATA).fit())
    user.set("Model", "Polynomial").set("Degree", 5)
    user.expect(rel=1e-6, b5=np.polyfit(X, Y, 5)[0])
    through = smf.ols("y ~ 0 + x", DATA).fit()
    user.set("Model", "Line").set("Through the origin", True)
    user.expect(slope=through.params.x, uncentred_r2=through.rsquared)
    user.expect(r2=1 - through.ssr / through.centered_tss)


@pytest.mark.parametrize(
    ("choice", "deviations", "weights"),
    [("1/x", 0, 1 / X), ("1/x²", 0, X**-2), ("w", 0, DATA.w), ("w", 1, DATA.w**-2)],
)
def test_weights(user, choice, deviations, weights):
    user.set("Uncertainties or weights", choice)
    if choice == "w":
        scaled = "Standard deviations, scaled to the scatter"
        user.set("What does w hold?", scaled if deviations else "Weights")
    expect_model(user, smf.wls("y ~ x", DATA, weights=weights).fit())


def test_a_blank_standard_has_no_weight_and_is_named():
    user = (
        User("x,y\n0,0.1\n1,2\n2,4.2\n3,5.9\n")
        .show("options")
        .set("Uncertainties or weights", "1/x")
    )
    assert user["n"] == 3
    assert "weights need x to be above zero: row 1" in user.words


def test_curves_and_resistant_lines(user):
    direct = optimize.curve_fit(lambda x, a, b: a * np.exp(b * x), X, Y, (4, 0.2), xtol=1e-14)[0]
    user.set("Model", "Exponential").expect(rel=1e-5, b0=direct[0], b1=direct[1])
    logs = stats.linregress(X, np.log(Y))
    user.set("Fit", "On logs").expect(b1=logs.slope, log_r2=logs.rvalue**2)
    user.set("Model", "Typed formula").set("Formula", "A*exp(k*x)")
    user.set("Starting values", "k = 0,1; A = 3").expect(rel=1e-5, b0=direct[1], b1=direct[0])
    with pytest.raises(RefusedError, match="with its name"):
        user.set("Starting values", "3, 0.1")
    assert user.set("Starting values", "").set("Formula", "a*(x")["r2"] is None
    user.set("Model", "Theil–Sen line").expect(slope=stats.theilslopes(Y, X).slope)
    user.set("Model", "Typed line").set("Line", "intercept = 1, slope = 3")
    user.expect(r2=1 - ((Y - 1 - 3 * X) ** 2).sum() / LINE.centered_tss)


def test_several_predictors_with_a_text_column(user):
    full = smf.ols("y ~ x + z + kind", DATA).fit()
    user.set("More predictors", ["z", "kind"]).set("More detail", True).show("diagnostics")
    expect_model(user, full)
    assert user.marks("points")[0]["x"] == pytest.approx(full.fittedvalues.to_numpy())
    z = full.model.exog_names.index("z")
    user.expect(
        vif_b2=variance_inflation_factor(full.model.exog, z),
        standardised_b2=full.params.z * DATA.z.std() / DATA.y.std(),
        low_b2=full.conf_int().loc["z", 0],
        press=(full.get_influence().resid_press ** 2).sum(),
        aic=full.aic + 2,  # As in R, σ counts.
        bic=full.bic + np.log(N),
    )
    two = smf.ols("y ~ x + z", DATA).fit()
    user.expect(ss_term2=LINE.ssr - two.ssr, f_term2=(LINE.ssr - two.ssr) / full.scale)
    user.expect(p_so_far2=two.compare_f_test(LINE)[1])
    added = user.marks("points", "What z adds")[0]
    assert added["x"] == pytest.approx(smf.ols("z ~ x + kind", DATA).fit().resid.to_numpy())
    user.show("compare").expect(r2_model3=two.rsquared, r2_model4=LINE.rsquared)

    user.show("predict").set("At x", "2; 9").set("At z", "0.5").set("At kind", "b")
    new = full.get_prediction(pd.DataFrame({"x": [2, 9], "z": 0.5, "kind": "b"}))
    user.expect(predicted1=new.predicted_mean[1], predicted1_new=new.conf_int(obs=True)[1])


def test_lack_of_fit_and_the_excluded_rows_as_new_data(user):
    pure = smf.ols("y ~ C(x)", DATA).fit()
    user.set("More detail", True)
    assert user["p_lack of fit"] == pytest.approx(pure.compare_f_test(LINE)[1])
    rest = smf.ols("y ~ x", DATA.drop([0, 20])).fit()
    misses = (DATA.y - rest.predict(DATA))[[0, 20]]
    user.exclude(0).exclude(20).expect(s_excluded=np.sqrt((misses**2).mean()))


def test_groups_have_colours_and_their_own_fits(user):
    user.set("Colour by", "kind").set("Fit each group", True)
    assert user.marks("points")[0]["groups"].tolist() == [0, 1, 2] * 10
    own = smf.ols("y ~ x", DATA[DATA.kind == "b"]).fit()
    user.expect(r2=LINE.rsquared, r2_group1=own.rsquared, n_group1=10)
    line = user.marks("path")[2]
    assert line["y"] == pytest.approx(own.params.Intercept + own.params.x * line["x"])


def test_bands_labels_and_log_axes(user):
    user.set("Confidence band", True).set("Prediction band", True).set("Intervals", "99%")
    for band, is_new in zip(user.marks("band")[:2], (True, False), strict=True):
        bounds = LINE.get_prediction(at(band["x"])).conf_int(obs=is_new, alpha=0.01)
        assert np.column_stack([band["y0"], band["y1"]]) == pytest.approx(bounds)
    labels = user.set("Label points by", "Row number").marks("labels")[0]
    assert labels["texts"][0] == str(np.abs(LINE.resid).argmax() + 1)
    user.do("rows", type="type", index=4, column=0, text="-1").set("Log x axis", True)
    assert user.figure()["x"]["scale"] == "log"
    assert "A log axis cannot show row 5" in user.words
    assert user["n"] == N


def test_zoom_redraws_the_curve_and_lapses_with_its_axes(user):
    user.do("zoom", value={"x": [2, 3], "y": [5, 9]})
    assert user.marks("path")[0]["x"][[0, -1]].tolist() == [2, 3]
    assert user.view["scene"]["figures"][1]["x"]["max"] == 3
    assert "whole" not in user.set("X variable", "z").figure()["x"]


def test_selecting_a_row_shows_the_fit_without_it(user):
    for row in (29, 3):
        rest = smf.ols("y ~ x", DATA.drop(row)).fit()
        user.select(row).expect(r2_without=rest.rsquared, r2=LINE.rsquared)
        dashed = user.marks("path")[1]
        assert dashed["y"] == pytest.approx(rest.predict(at(dashed["x"])).to_numpy())
    user.do("rows", type="move", index=3, x=9, y=1).expect(r2_without=rest.rsquared)
    user.do("rows", type="type", index=4, column=1, text="50")
    assert user["r2_without"] != pytest.approx(rest.rsquared)


def test_diagnostics(user):
    influence = LINE.get_influence()
    user.show("diagnostics")
    cook = user.marks("points", "One row in charge?")[0]
    assert cook["x"] == pytest.approx(influence.hat_matrix_diag)
    assert cook["y"] == pytest.approx(influence.cooks_distance[0])
    normal = user.marks("points", "Normal errors?")[0]
    ranks = stats.rankdata(influence.resid_studentized_internal)
    assert normal["x"] == pytest.approx(stats.norm.ppf((ranks - 0.5) / N))
    worst = np.argsort(-influence.cooks_distance[0])[:5].tolist()
    assert [row["index"] for row in user.table("The most influential")["selects"]] == worst
    assert user[f"dffits_row{worst[0] + 1}"] == pytest.approx(influence.dffits[0][worst[0]])
    user.select(7).expect(b1_without=smf.ols("y ~ x", DATA.drop(7)).fit().params.x)


def test_the_civics_cubic_scores_best_and_prices_an_old_car_absurdly():
    user = User().show("compare")
    assert [row[0] for row in user.table("Scores")["rows"]][2] == "Cubic"
    user.expect(rel=1e-3, prediction0_model2=9.307, r2_model3=0.881)
    assert user.table("Predicted")["columns"][1] == "20*"
    assert user.figure()["x"]["max"] > 20


def test_models_are_compared_on_the_rows_that_all_can_use():
    x, y = [0, 1, 2, 3, 5, 8], [0.5, 2.1, 5.5, 9, 22.9, 44]
    user = User(as_csv(x=x, y=y)).show("compare").set("Models", ["Power on logs"])
    user.expect(r2_model0=stats.linregress(x[1:], y[1:]).rvalue ** 2, n=6)
    assert "Not every model can use row 1" in user.words


def test_predictions_both_ways(user):
    new = LINE.get_prediction(at([2.5, 14]))
    user.show("predict").set("Predict at x", "2.5, 14")
    user.expect(predicted0_mean=new.conf_int()[0], predicted1_new=new.conf_int(obs=True)[1])
    assert [row[0] for row in user.table("Predicted")["rows"]] == ["2.5", "14*"]

    def band_edge(side):
        return optimize.brentq(
            lambda x: LINE.get_prediction(at([x])).conf_int(obs=True)[0, side] - 15, -20, 40
        )

    a, b = LINE.params
    user.set("Find x from measured y", "15 17")
    user.expect(unknown1=(17 - a) / b, unknown0_interval=(band_edge(1), band_edge(0)))
    user.set("These are repeats of one unknown", True).expect(unknown0=(16 - a) / b)
    assert "“many”" in user.set("Predict at x", "many").words

    weighted = smf.wls("y ~ x", DATA, weights=X**-2).fit()
    user.set("Uncertainties or weights", "1/x²").set("Predict at x", "4")
    bounds = weighted.get_prediction(at([4]), weights=[1 / 16]).conf_int(obs=True)
    user.expect(predicted0_new=bounds[0])


def test_correlations_and_the_scatter_matrix(user):
    user.show("correlation").set("Allow for", ["z"])
    rests = (sm.OLS(values, sm.add_constant(DATA.z)).fit().resid for values in (X, Y))
    user.expect(
        pearson_interval=tuple(stats.pearsonr(X, Y).confidence_interval()),
        spearman=stats.spearmanr(X, Y).statistic,
        kendall=stats.kendalltau(X, Y).statistic,
        partial_pearson=stats.pearsonr(*rests).statistic,
    )
    user.set("Show", "R²").expect(r2_definition7=1 - LINE.ssr / (Y @ Y))
    assert "R² equals r²" in user.words
    user.exclude(0).set("Show", "Scatter matrix").set("Columns", ["z", "w"])
    user.expect(r_0_1=stats.pearsonr(DATA.z[1:], DATA.w[1:]).statistic)


def test_the_bootstrap_and_the_shuffle(user):
    reference = stats.bootstrap(
        (X, Y), lambda x, y: np.polyfit(x, y, 1)[0], paired=True, n_resamples=1000, rng=1
    )
    user.show("resampling").expect(rel=0.1, bootstrap_se=reference.standard_error)
    first = user["bootstrap_low"]
    assert user.set("Draw again")["bootstrap_low"] != first
    panel = next(panel for panel in user.view["panels"] if panel["id"] == "resampling")
    inner, outer, _ = panel["scene"]["figures"][0]["marks"]
    assert np.nansum(inner["y1"]) + np.nansum(outer["y1"] - outer["y0"]) == 2000
    user.set("X variable", "w").set("Method", "Shuffle")
    assert user["shuffle_p"] == pytest.approx(stats.pearsonr(DATA.w, Y).pvalue, abs=0.04)


def test_time_is_counted_in_days_unless_another_unit_is_chosen():
    user = User("When,Level\n2024-01-01,1\n2024-01-08,2\n2024-01-15,3.5\n")
    user.expect(slope=2.5 / 14)
    assert (user.cell("slope")["label"], user.figure()["x"]["scale"]) == ("Slope per day", "date")
    user.set("Count time in", "weeks").expect(slope=1.25)
    assert "in weeks since 1 January 1970" in user.words
    first = user.marks("points")[0]["x"][0]
    user.do("rows", type="move", index=2, x=first + 3, y=4).expect(slope=1)
