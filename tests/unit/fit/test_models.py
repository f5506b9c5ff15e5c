"""Model formulas, type II tests and comparisons, against statsmodels and published values."""

import cProfile
import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import optimize, stats

import fitlens
from fitlens import FitlensError, FormulaError, compare, fit_model


def close(actual, expected, rtol=1e-9):
    assert_allclose(np.asarray(actual, float), np.asarray(expected, float), rtol, 1e-12)


def frame(seed, n=90):
    random = np.random.RandomState(seed)
    data = pd.DataFrame({name: random.uniform(1, 9, n) for name in "xzw"})
    data["g"], data["h"] = random.choice(list("abc"), n), random.choice(list("uv"), n)
    data["k"] = random.choice([4, 8, 12], n)
    data["y"] = np.exp(0.1 * data.x + 0.05 * data.z * (data.g == "b") + random.normal(2, 0.2, n))
    return data


def patsy(formula):
    for ours, theirs in [("log(", "np.log("), ("sqrt(", "np.sqrt("), ("factor", "C"), ("^", "**")]:
        formula = formula.replace(ours, theirs)
    return formula


def key(term):
    return frozenset(patsy(term).replace("[T.", "[").replace(" ", "").replace("np.", "").split(":"))


FORMULAS = [
    "y ~ 1",
    "y ~ x * g",
    "y ~ x * z * h",
    "y ~ g * h * x",
    "y ~ g + g:x",
    "y ~ x + x:g",
    "y ~ x:z",
    "y ~ g + g:h",
    "y ~ 0 + g * x",
    "y ~ x + g + h - 1",
    "y ~ (x + z + g)^2 - x:z",
    "y ~ (x + I(x^2)) * h + I(z^3)",
    "log(y) ~ log(x) * g + I(z^2)",
    "sqrt(y) ~ factor(k) * x + I(z/w)",
    "I(y/w) ~ x + I(x^3) + z:I(x^2)",
]


@pytest.mark.parametrize(("seed", "formula"), list(enumerate(FORMULAS)))
def test_a_model_agrees_with_statsmodels(seed, formula):
    data, new = frame(seed), frame(99, 5)
    weights = data.w if seed % 2 else None
    fit = fit_model(formula, data, weights=weights)
    expected = smf.wls(patsy(formula), data, weights=1.0 if weights is None else weights).fit()
    names = [key(name) for name in expected.params.index]
    order = [names.index(key(term)) for term in fit.terms]
    assert len(order) == len(names)
    close(fit.coefficients, expected.params.iloc[order])
    close(fit.standard_errors, expected.bse.iloc[order])
    close(fit.p_values, expected.pvalues.iloc[order])
    close([fit.sse, fit.r2], [expected.ssr, 1 - expected.ssr / expected.centered_tss])
    predicted = expected.get_prediction(new, weights=1)
    close(fit.predict(new), predicted.predicted_mean)
    close(fit.prediction_interval(new, weights=1), predicted.conf_int(obs=True))
    assert fitlens.parse_model(str(fit.formula), data) == fit.formula
    close(fit.without(3).coefficients, fit.coefficients_without[3])
    for name in dir(fit):
        getattr(fit, name)
    assert fit.spreadsheet_formula().startswith("=")


def sse_and_rank(effects, data):
    fit = smf.ols(patsy(" + ".join(["y ~ 1", *effects])), data)
    x = fit.exog
    beta, _, rank, _ = np.linalg.lstsq(x, fit.endog, rcond=1e-10)
    return ((fit.endog - x @ beta) ** 2).sum(), rank


@pytest.mark.parametrize(
    "formula",
    [
        "x*g + z",
        "g*h*x",
        "x*z*w",
        "x + I(x^2) + g",
        "x + twice + z*twice",
        "g + cell + x",
        "g*rare",
    ],
)
def test_each_effect_is_tested_given_those_that_do_not_contain_it(formula):
    data = frame(1)
    data["twice"], data["cell"] = 2 * data.x + 1, data.g + data.h
    data["rare"] = np.where(data.g == "a", "u", data.h)  # One cell of g:rare is empty.
    fit = fit_model(f"y ~ {formula}", data)
    sources = [row.source for row in fit.term_tests]
    close(fit.sse, sse_and_rank(sources, data)[0])
    close(fit.predict(data), fit.fitted)
    for row in fit.term_tests:
        others = [s for s in sources if not key(row.source) <= key(s)]
        small, large = sse_and_rank(others, data), sse_and_rank([*others, row.source], data)
        assert row.df == large[1] - small[1]
        if row.df:
            f = (small[0] - large[0]) / row.df / fit.s**2
            close([row.f, row.p], [f, stats.f.sf(f, row.df, fit.df_residual)], 1e-8)


def test_term_tests_of_single_columns_are_their_t_tests():
    data = frame(2)
    for sigma in (None, data.w):
        fit = fitlens.fit_linear(data[["x", "z", "h"]], data.y, 2, sigma=sigma)
        close([row.p for row in fit.term_tests], fit.p_values[1:])


def test_the_classroom_projects(shared):
    evals = fitlens.read_table(shared("data/evals.csv"))
    crossed = fit_model("score ~ bty_avg * gender", evals)
    test = compare(fit_model("score ~ bty_avg + gender", evals), crossed)
    close([crossed.coefficients[-1], test.f, test.p_value], [0.0796186, 6.01282, 0.0145738], 1e-5)
    ames = pd.read_csv(shared("data/ames.csv")).query("`Sale.Condition` == 'Normal'")
    fit = fit_model("log(price) ~ log(area) + Neighborhood", ames, {"Neighborhood": "NAmes"})
    slope = fit.derive("log(area)")
    close([fit.n, slope.value, slope.standard_error], [2413, 0.630503, 0.0130668], 1e-5)
    close(fit.r2, 0.779244, 1e-6)
    assert fit.reference_levels == {"Neighborhood": "NAmes"}


def test_powers_in_a_formula_keep_every_digit():
    x = np.arange(1990.0, 2021)
    y = np.sin(x / 7)
    fit = fit_model("y ~ x + I(x^2) + I(x^3) + I(x^4) + I(x^5)", {"x": x, "y": y})
    close(fit.coefficients, fitlens.fit_linear(x, y, 5).coefficients, 1e-14)


def test_an_interaction_far_from_zero_is_exact():
    x, z = np.array(list(itertools.product(1.7e9 + np.arange(5), 2000 + np.arange(4)))).T
    fit = fit_model("y ~ x * z", {"x": x, "z": z, "y": (x - 1.7e9) * (z - 2000) + 3})
    assert fit.coefficients.tolist() == [3.4e12 + 3, -2000, -1.7e9, 1]
    assert (
        fit.equation == "y = 3 + 0·(x − 1700000000) + 0·(z − 2000) + 1·(x − 1700000000)·(z − 2000)"
    )


@pytest.mark.parametrize(
    ("response", "undo"),
    [
        ("log(y)", np.exp),
        ("log10(y + 1)", lambda t: 10**t - 1),
        ("sqrt(y)", np.square),
        ("1/y", lambda t: 1 / t),
        ("I(y^2)", np.sqrt),
    ],
)
def test_a_transformed_response_comes_back_to_its_own_scale(response, undo):
    data, new = frame(3), {"x": [5, 6], "g": "b"}
    fit = fit_model(f"{response} ~ x + g", data)
    back = fit.original_scale
    close(back.predict(new), undo(fit.predict(new)))
    close(back.confidence_interval(new), np.sort(undo(fit.confidence_interval(new))))
    assert back.y_name == "y"
    assert back.equation.startswith("y = ")
    close(back.residuals, data.y - back.predict(data))
    close(back.r2, 1 - (back.residuals**2).mean() / data.y.var(ddof=0))
    close(back.without(0).predict(data)[0], data.y[0] - back.deleted_residuals[0])


def test_a_response_that_cannot_be_undone_has_no_original_scale():
    data = frame(3)
    for response in ("I(y/w)", "I((y - 12)^2)", "I(y > 12)"):
        assert fit_model(f"{response} ~ x", data).original_scale is None


def test_a_log_response_is_the_exponential_on_logs():
    data = frame(4)
    back = fit_model("log(y) ~ x", data, sigma="w").original_scale
    curve = fitlens.fit_linear(data.x, np.log(data.y), sigma=data.w / data.y)
    close([*back.standard_errors, back.chi2], [*curve.standard_errors, curve.chi2])
    plain = fit_model("log(y) ~ x", data).original_scale
    close(plain.aic, smf.ols("np.log(y) ~ x", data).fit().aic + 2 + 2 * np.log(data.y).sum())


def test_rows_are_counted_by_the_reason_that_they_went():
    data = {"y": [1, 2, -3, 4, None, 6, 8], "the x": [1, 0, 3, 4, 5, 6, 7], "spare": [None] * 7}
    fit = fit_model("log(y) ~ log(`the x`)", data)
    assert [(rows.kind, rows.rows.tolist()) for rows in fit.left_out] == [
        ("missing", [4]),
        ("undefined", [2]),
        ("undefined", [1]),
    ]
    assert "the x is zero or negative" in fit.notes[2]


def test_numbers_as_groups_keep_their_order_and_take_a_reference():
    data = frame(5)
    assert fit_model("y ~ factor(k)", data).terms[1:] == ("factor(k)[8]", "factor(k)[12]")
    fit = fit_model("y ~ factor(k)", data, {"k": 12})
    close([fit.coefficients[0], fit.predict(4)], data.groupby("k").y.mean()[[12, 4]])


def test_new_rows_are_centred_on_the_old_mean():
    data = frame(6)
    centred = fit_model("y ~ I(x - mean(x))", data)
    close(centred.predict([1, 2]), fit_model("y ~ x", data).predict([1, 2]))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y = x", "needs a ~"),
        ("y ~ xx + g", "character 5.*Use one of x"),
        ("y ~ x + x^2", r"character 10.*I\(x\^2\)"),
        ("y ~ x/z", r"I\(a/b\)"),
        ("y ~ 2*x", "not a term"),
        ("y ~ (x + z", "closing"),
        ("y ~ x +", "ends where"),
        ("y ~ x z", "Join terms"),
        ("y ~ log(g)", "is text"),
        ("g ~ x", "must be a number"),
        ("y ~ y + x", "itself"),
        ("y ~ poly(x, 2)", "powers"),
        ("y ~ 0", "nothing to fit"),
        ("y ~ " + "(" * 200 + "x", "nested"),
        ("y ~ " + "*".join(f"I(x+{k})" for k in range(40)), "limit"),
    ],
)
def test_a_bad_model_names_the_place_and_the_remedy(formula, message):
    with pytest.raises(FormulaError, match=message):
        fit_model(formula, frame(0))


def test_a_bad_reference_names_the_choices():
    with pytest.raises(FitlensError, match="'a', 'b' and 'c'"):
        fit_model("y ~ g", frame(0), {"g": "d"})
    with pytest.raises(FitlensError, match="not a group"):
        fit_model("y ~ x", frame(0), {"x": 1})


def test_nested_linear_fits_give_the_f_test():
    data = frame(7)
    for pair in [("y ~ 1", "y ~ x"), ("y ~ I(x + z)", "y ~ x * g + z"), ("y ~ k", "y ~ factor(k)")]:
        small, large = (smf.wls(patsy(formula), data, weights=data.w).fit() for formula in pair)
        test = compare(*(fit_model(formula, data, weights="w") for formula in pair[::-1]))
        close([test.f, test.p_value, test.df], large.compare_f_test(small))


def test_nested_curves_give_the_f_test():
    x = np.linspace(0.2, 8, 25)
    y = 5 * np.exp(-0.7 * x) + 0.3 + np.random.RandomState(0).normal(0, 0.05, 25)
    sse = []
    for curve in (lambda x, a, k: a * np.exp(-k * x), lambda x, a, k, c: a * np.exp(-k * x) + c):
        sse.append(((y - curve(x, *optimize.curve_fit(curve, x, y)[0])) ** 2).sum())
    small, large = (fitlens.fit_curve(name, x, y) for name in ("exponential", "approach"))
    close(compare(small, large).f, (sse[0] - sse[1]) / (sse[1] / 22), 1e-6)
    assert compare(fitlens.fit_linear(x, y), fitlens.fit_curve("a + b*x^c", x, y)).df == 1
    for other in (fitlens.fit_curve("power", x, y), fitlens.fit_linear(x, y, 3)):
        with pytest.raises(FitlensError, match="not nested"):
            compare(other, large)


def test_fits_that_cannot_be_compared_are_refused_with_the_cause():
    data = frame(8)
    small = fit_model("y ~ x", data)
    for large, cause in [
        (fit_model("y ~ z + w", data), "not nested"),
        (fit_model("y ~ z", data), "Both models have 2"),
        (fit_model("y ~ x + z", data).without(4), "row 5"),
        (fit_model("y ~ x + z", data[1:]), "different rows"),
        (fit_model("log(y) ~ x + z", data), "different values of y"),
        (fit_model("y ~ x + z", data, weights="w"), "different weights"),
        (fitlens.fit_theil_sen(data.x, data.y), "least-squares"),
    ]:
        with pytest.raises(FitlensError, match=cause) as refusal:
            compare(small, large)
        assert refusal.value.kind == "not nested"


@pytest.mark.parametrize(
    ("right", "terms"),
    [  # The columns of R 4's model.matrix
        ("g:h", "Intercept g[a]:h[u] g[b]:h[u] g[a]:h[v] g[b]:h[v]"),
        ("0 + x:g + h", "h[u] h[v] x:g[a] x:g[b]"),
        ("x:z + x:g", "Intercept x:z x:g[b]"),
        ("0 + x + x:g + g:h", "x x:g[a] x:g[b] g[a]:h[v] g[b]:h[v]"),
        ("h:x + g*x", "Intercept g[b] x h[v]:x x:g[b]"),
    ],
)
def test_groups_are_coded_as_in_r(right, terms):
    assert fit_model(f"y ~ {right}", frame(9).query("g != 'c'")).terms == tuple(terms.split())


def test_one_exponential_is_nested_in_two_although_the_second_rate_is_then_free():
    x = np.linspace(0, 9, 40)
    y = 9 * np.exp(-0.8 * x) + 3 * np.exp(-0.1 * x) + np.random.RandomState(0).normal(0, 0.02, 40)
    one, two = (fitlens.fit_curve(f"a*exp(-k*x){more}", x, y) for more in ("", "+b*exp(-m*x)"))
    close(compare(one, two).f, (one.sse - two.sse) / 2 / two.s**2)


def test_a_fit_shares_only_the_columns_that_cannot_change():
    table = fitlens.read_table(b"x,y\n1,2\n2,3\n3,5\n")
    assert np.shares_memory(fitlens.fit_linear(table["x"], table["y"]).sample.y, table["y"])
    y = np.array([2.0, 3.0, 5.0])
    fit = fitlens.fit_linear(table["x"], fitlens.Table({"y": y})["y"])
    y[0] = 99
    assert fit.sample.y.tolist() == [2, 3, 5]


@pytest.mark.parametrize("formula", ["y ~ factor(x)", "y ~ factor(x) + x"])
def test_a_factor_of_very_many_levels_is_refused_before_they_are_labelled(formula):
    x = np.arange(200_000.0)
    profile = cProfile.Profile(builtins=False)
    with pytest.raises(ValueError, match=r"factor\(x\) has 200,000 different values.*limit is 100"):
        profile.runcall(fitlens.fit_model, formula, {"x": x, "y": x % 7})
    assert sum(entry.callcount for entry in profile.getstats()) < len(x) / 10


def test_only_the_levels_of_usable_rows_count_towards_the_limit():
    x, y = np.arange(20_000.0), np.full(20_000, np.nan)
    x[:7], y[:7] = [10, 10, 9, 9, 0.3, 0.1 + 0.2, np.inf], [1, 3, 4, 6, 10, 12, 99]
    fit = fitlens.fit_model("y ~ factor(x)", {"x": x, "y": y})
    assert fit.terms == ("Intercept", "factor(x)[9]", "factor(x)[10]")
    close(fit.coefficients, [11, 5 - 11, 2 - 11])
