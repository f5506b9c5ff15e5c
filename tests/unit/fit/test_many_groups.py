"""Models with many groups are solved cell by cell, and large ones do not keep Q."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import fitlens
from fitlens.distributions import t_p_values
from fitlens.solvers import least_squares


def table(seed, n, levels=12):
    rng = np.random.default_rng(seed)
    g = rng.permutation(n) % levels
    x, z, w = rng.uniform(1, 9, (3, n))
    y = 3 + x * (1 + g / 5) + z + rng.normal(size=n)
    labels = {"g": [f"g{k:02}" for k in g], "h": rng.choice(["a", "b"], n)}
    return pd.DataFrame({"x": x, "z": z, "w": w, "y": y, **labels})


def assert_as_statsmodels(formula, data, is_weighted):
    weights = data.w if is_weighted else np.ones(len(data))
    fit = fitlens.fit_model(formula, data, weights=data.w if is_weighted else None)
    oracle = smf.wls(formula.replace("^", "**"), data, weights=weights).fit(method="qr")
    for ours, theirs in [
        (fit.coefficients, oracle.params),
        (fit.standard_errors, oracle.bse),
        (fit.p_values, oracle.pvalues),
    ]:
        assert_allclose(np.sort(ours), np.sort(theirs), rtol=1e-9)
    q = np.linalg.qr(oracle.model.wexog)[0]
    assert_allclose(fit.residuals, oracle.resid, atol=1e-9)
    assert_allclose(fit.leverage, (q * q).sum(axis=1), rtol=1e-9)
    qt, rows = fit.influence.qr.qt, np.array([5, 0, 9])
    assert_allclose(qt.T @ qt, q @ q.T, atol=1e-11)
    assert_allclose(fit.influence.qr.q.at(rows), qt[:, rows], atol=1e-14)
    assert fit.distance_to(data.y.to_numpy()) == pytest.approx(oracle.ssr**0.5, rel=1e-9)
    added = fit.added_variable(fit.terms[-1])
    slope = (weights * added.x).dot(added.y) / (weights * added.x).dot(added.x)
    assert slope == pytest.approx(fit.coefficients[-1], rel=1e-9)


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ g",
        "y ~ x + g",
        "y ~ x * g",
        "y ~ x * g + z + h",
        "y ~ x * g * h",
        "y ~ (x + I(x^2)) * g",
        "y ~ x:g - 1",
    ],
)
def test_many_groups_agree_with_statsmodels(formula, is_weighted):
    assert_as_statsmodels(formula, table(1, 400), is_weighted)


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("formula", ["y ~ x * z + w + h", "y ~ x:z + z + w + x:h - 1"])
def test_a_fit_that_does_not_keep_q_agrees_with_statsmodels(formula, is_weighted, monkeypatch):
    monkeypatch.setattr(least_squares, "LARGE", 100)
    assert_as_statsmodels(formula, table(2, 300), is_weighted)


@pytest.mark.parametrize("rows", [50, 51, 60, 9000])
@pytest.mark.parametrize(("is_hard", "error"), [(True, 1e-12), (False, 1e-11)])
def test_each_groups_line_is_that_of_exact_arithmetic(rows, is_hard, error):
    data = table(3, rows, 25)
    if is_hard:
        data["x"] += 1.7e9
        data["y"] = data.x * 2 + data.y / 1e6
    lines = []
    for _, own in data.groupby("g"):
        x, y = (np.array([Fraction(value) for value in own[name]]) for name in "xy")
        slope = (x - x.mean()).dot(y) / (x - x.mean()).dot(x)
        lines.append([y.mean() - slope * x.mean(), slope])
    first, *others = np.array(lines)
    expected = np.concatenate([first, (np.array(others) - first).T.ravel()]).astype(float)
    found = fitlens.fit_model("y ~ x * g", data).coefficients
    shown = found != 0  # A difference within the rounding of the data is shown as 0.
    assert shown.sum() > 25
    assert_allclose(found[shown], expected[shown], rtol=error)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_a_group_of_one_row_or_of_one_x_loses_only_its_slope():
    data = table(4, 120)
    data.loc[data.g == "g03", "x"] = 0.1 + 0.2
    data = data.drop(data.index[data.g == "g07"][1:])
    fit = fitlens.fit_model("y ~ x * g", data)
    dropped = [term for term, b in zip(fit.terms, fit.coefficients, strict=True) if np.isnan(b)]
    assert dropped == ["x:g[g03]", "x:g[g07]"]
    assert_allclose(fit.residuals, smf.ols("y ~ x * g", data).fit().resid, atol=1e-9)
    assert np.array_equal(np.isnan(fit.cooks_distance), data.g == "g07")


def test_a_coefficient_for_every_row_leaves_no_residual():
    fit = fitlens.fit_model("y ~ x * g", table(7, 50, 25))
    assert (fit.sse, fit.r2, fit.s) == (0, 1, None)
    assert (fit.leverage == 1).all()


def test_groups_of_two_rows_are_pinned_by_their_own_lines():
    data = table(5, 60, 25)
    fit = fitlens.fit_model("y ~ x * g", data)
    assert np.array_equal(np.isnan(fit.cooks_distance), data.groupby("g").x.transform(len) == 2)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_the_weights_changes_nothing(scale):
    data = table(6, 200)
    fit = fitlens.fit_model("y ~ x * g", data, weights=data.w / 10 * scale)
    oracle = smf.wls("y ~ x * g", data, weights=data.w).fit()
    assert_allclose(np.sort(fit.t_values), np.sort(oracle.tvalues), rtol=1e-9)


@pytest.mark.parametrize("df", [1, 2, 5, 6, 7, 39, 41, 1000, 2_000_000, np.inf])
def test_many_p_values_at_once(df):
    t = np.append(np.linspace(-8, 8, 161), [np.nan, np.inf, 6**0.5, 33, 1e4])
    assert_allclose(t_p_values(t, df), 2 * stats.t.sf(np.abs(t), df), rtol=1e-12)
