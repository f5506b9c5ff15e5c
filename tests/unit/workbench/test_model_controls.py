"""The controls and the formula keep in step."""

import json
import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

import fitlens
from fitlens_app.workbench.data.columns import renumbered
from unit.checking.states import after, ask, fit_of, typed
from unit.checking.test_exports import report_text
from unit.checking.test_python import run
from unit.workbench.noisy import DATA, RANDOM, N
from unit.workbench.user import RefusedError, User, as_csv


@pytest.fixture
def user():
    return User(as_csv(**DATA)).do("x", value="0").do("y", value="1").show("terms", "options")


def value(user, label):
    control = next(one for one in user.controls if one["label"] == label)
    options, chosen = dict(control.get("options", ())), control["value"]
    return [options[one] for one in chosen] if type(chosen) is list else options.get(chosen, chosen)


def test_a_typed_formula_sets_the_controls_and_they_edit_it(user):
    user.set("Model formula", "sqrt(z) ~ log(x) * g + factor(k)")
    shown = {"Y variable": "z", "Use z": "Square root", "Use x": "Log", "Use k": "As groups"}
    shown |= {"More predictors": ["g", "k"], "Interactions": ["x × g"], "Model": "Linear model"}
    assert {label: value(user, label) for label in shown} == shown
    expected = smf.ols("np.sqrt(z) ~ np.log(x) * g + C(k)", DATA).fit()
    tests = [row[3]["value"] for row in user.table("Each term, given")["rows"]]
    assert sorted(tests) == pytest.approx(sorted(anova_lm(expected, typ=2).F[:-1]), rel=1e-9)

    user.set("Use x", "With its square").set("More predictors", ["g"])
    assert value(user, "Model formula") == "sqrt(z) ~ x + I(x^2) + g + x:g"
    user.do("rename", column=0, text="the x")
    assert value(user, "Model formula") == "sqrt(z) ~ `the x` + I(`the x`^2) + g + `the x`:g"
    user.set("Use z", "As it is").set("Interactions", [])
    assert value(user, "Model") == "Quadratic"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y ~ x + w", "w"),
        ("y ~ x^2", "I\\(x\\^2\\)"),
        ("log(y) ~ x + y", "both sides"),
        ("I(y/z) ~ x", "one column"),
        ("y ~ 1", "needs a predictor"),
        ("y ~ diff(x)", "column first"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(user, text, cause):
    with pytest.raises(RefusedError, match=cause):
        user.set("Model formula", text)


def test_a_term_that_another_contains_is_never_the_weakest(user):
    user.set("Model formula", "y ~ z + I(z^2) + x * factor(k)")
    dropped = []
    while drop := next((c for c in user.controls if c["label"].startswith("Drop the")), None):
        dropped.append(drop["value"])
        user.set(drop["label"])
    assert dropped.index("I(z^2)") < dropped.index("z")
    assert dropped.index("x:factor(k)") < dropped.index("factor(k)")
    assert value(user, "Model formula") == "y ~ x"


def test_text_can_be_x(user):
    user.set("X variable", "g").set("Reference g", "c").show("summary", "predict")
    means = DATA.groupby("g").y.mean()
    user.expect(b0=means.c, b1=means.a - means.c, predicted0=means.c)
    assert user.figure()["x"]["levels"] == ["a", "b", "c"]
    assert user.marks("segments")[0]["y0"] == pytest.approx(means)
    with pytest.raises(RefusedError, match="text"):
        user.do("swap")
    user.set("More predictors", ["x"])
    assert user.figure()["x"]["label"] == "x" and len(user.marks("path")) == 3


def test_another_model_names_the_predictors_that_it_sets_aside(user):
    user.set("More predictors", ["z", "g"]).set("Model", "Exponential")
    assert "z and g are set aside" in user.words
    assert value(user.set("Model", "Line"), "More predictors") == ["z", "g"]


def test_the_menu_says_line_only_of_one_line(user):
    assert value(user, "Model") == "Line"
    assert value(user.set("More predictors", ["g"]), "Model") == "Parallel lines"
    assert value(user.set("More predictors", ["z"]), "Model") == "Multiple regression"
    assert value(user.set("More predictors", []).set("X variable", "g"), "Model") == "Group means"


def test_an_equation_has_one_name_for_the_logarithm(user):
    user.set("Model formula", "log(y) ~ log(x)")
    left, right = "".join(piece["text"] for piece in user.view["equation"]).split(" = ")
    assert left == "log(y)" and right.endswith("·log(x)")
    fit = fitlens.fit_model("log(y) ~ log(x) + log10(z)", DATA)
    assert r"\operatorname{log}\left(x" in fit.latex and r"\log_{10}\left(z" in fit.latex
    assert "·log(x)" in fit.original_scale.equation
    assert "·ln(x)" in fitlens.fit_curve("logarithmic", DATA.x, DATA.y).equation


def test_groups_of_a_line_have_their_own_coefficients(user):
    user.show("groups").set("Compare the groups of", "g")
    own = smf.ols("y ~ 0 + g + g:x", DATA).fit()
    for k in range(6):
        user.expect(**{f"own{k}": own.params.iloc[k], f"se_own{k}": own.bse.iloc[k]})
    user.expect(f_groups=own.compare_f_test(smf.ols("y ~ x", DATA).fit())[0])
    user.set("Shared by the groups", ["x"])
    assert value(user, "Model formula") == "y ~ x + g"
    assert value(user.set("Compare the groups of", "Nothing"), "Model formula") == "y ~ x"


def test_groups_that_are_fitted_apart_are_checked_apart(user):
    user.set("Colour by", "g").set("Fit each group", True).show("diagnostics")
    own = smf.ols("y ~ x", DATA[DATA.g == "b"]).fit()
    residuals = next(m for m in user.view["scene"]["figures"][1]["marks"] if m["kind"] == "points")
    assert residuals["y"][1::3] == pytest.approx(own.resid)
    influence = user.marks("points", "One row in charge?")[0]
    assert influence["y"][1::3] == pytest.approx(own.get_influence().cooks_distance[0])


def test_a_kept_model_is_tested_on_the_rows_that_both_can_use():
    data = DATA.assign(z=DATA.z.mask(DATA.index < 5))
    user = User(data.to_csv(index=False)).do("x", value="0").do("y", value="1")
    user.show("kept", "terms").set("Keep this model").set("More predictors", ["z"])
    small, large = (smf.ols(text, data.dropna()).fit() for text in ("y ~ x", "y ~ x + z"))
    user.expect(f_nested=large.compare_f_test(small)[0], r2_kept=small.rsquared)
    assert "without the 5 rows" in user.words
    user.set("Go back to it").expect(n=N, r2_kept=large.rsquared)
    assert "Fit both to the same response" in user.set("Use y", "Log").words

    state = json.loads(user.state)
    assert renumbered(state, {0: 2, 1: 0, 2: 1})["kept"]["also"] == ["1"]
    assert renumbered(state, {0: 0, 1: 1})["kept"] is None


def test_scaling_to_the_scatter_changes_errors_and_no_coefficient(user):
    user.set("Use y", "Log").set("Uncertainties or weights", "z").show("summary")
    expected = smf.wls("np.log(y) ~ x", DATA, weights=(DATA.y / DATA.z) ** 2).fit()
    user.set("What does z hold?", "Standard deviations")
    user.expect(b1=expected.params.x, se_b1=expected.bse.x / expected.scale**0.5)
    user.set("What does z hold?", "Standard deviations, scaled to the scatter")
    user.expect(b1=expected.params.x, se_b1=expected.bse.x)


def test_a_first_release_link_keeps_its_scaled_errors():
    fit = fit_of(typed(DATA, weights="2", deviations=True))
    assert fit.standard_errors == pytest.approx(
        smf.wls("y ~ x", DATA, weights=DATA.z**-2).fit().bse
    )


def test_limits_of_detection_name_their_convention():
    x, y = [0, 0, 0, 2, 4, 6, 8], [0.02, 0.0, 0.03, 0.41, 0.79, 1.23, 1.60]
    line = smf.ols("y ~ x", pd.DataFrame({"x": x, "y": y})).fit()
    user = User(as_csv(x=x, y=y)).show("derive")
    for choice, sigma, words in (
        ("The residual standard deviation", line.scale**0.5, "residual standard deviation"),
        ("The intercept’s standard error", line.bse.Intercept, "error of the intercept"),
        ("The blanks, where x is 0", np.std(y[:3], ddof=1), "deviation of the blanks"),
    ):
        user.set("Limits of detection, from", choice)
        user.expect(lod=3.3 * sigma / line.params.x, loq=10 * sigma / line.params.x)
        assert "ICH Q2" in user.words and words in user.words


def test_a_long_model_is_still_fitted_by_its_code():
    columns = {f"a rather long name {k}": RANDOM.uniform(1, 2, N) for k in range(30)}
    state = typed(columns, also=[str(k) for k in range(2, 30)])
    for column in (1, 5):
        state = after(state, {"id": f"term.form:{column}", "value": "log"})
    assert fit_of(state).rank == 30
    assert fit_of(state).equation in run(ask(state, "code"), state)[0]


def any_value(control, rng):
    options = [option for option, _ in control.get("options", ())]
    if control["kind"] == "several":
        return [one for one in options if rng.random() < 0.4]
    if control["kind"] == "toggle":
        return not control["value"]
    return rng.choice(options) if options else control.get("value")


@pytest.mark.parametrize("seed", range(5))
def test_no_use_of_the_model_controls_is_a_fault(user, seed):
    rng = random.Random(seed)
    user.show("groups", "kept", "derive", "remedies", "predict", "compare", "diagnostics")
    for _ in range(25):
        control = rng.choice(
            [one for one in user.controls if one["kind"] not in ("text", "slider")]
        )
        try:
            user.do(control["id"], value=any_value(control, rng))
        except RefusedError as error:
            assert "fault of its own" not in str(error), (control, user.state)
    state = {id: value for id, value in json.loads(user.state).items() if id != "version"}
    assert run(ask(state, "code"), state)[1] == ""
    assert report_text(state)
