"""Stated uncertainties, derived quantities, tests of a coefficient and limits of detection."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import fitlens
from fitlens import FitlensError

RANDOM = np.random.RandomState(0)
X, SIGMA = np.linspace(1, 9, 12), RANDOM.uniform(0.2, 0.9, 12)
Y = 1 + 2 * X + SIGMA * RANDOM.normal(size=12)


def test_stated_uncertainties_are_not_rescaled():
    fit = fitlens.fit_linear(X, Y, sigma=SIGMA)
    expected = sm.WLS(Y, sm.add_constant(X), SIGMA**-2).fit(cov_type="fixed scale")
    assert_allclose(fit.covariance, expected.cov_params(), 1e-11)
    assert_allclose(fit.coefficient_intervals(), expected.conf_int(), 1e-11)
    assert_allclose(fit.p_values, expected.pvalues, 1e-9)
    assert_allclose([fit.chi2, fit.chi2_p_value], [expected.ssr, stats.chi2.sf(expected.ssr, 10)])
    assert_allclose(fit.log_likelihood, stats.norm.logpdf(Y, fit.fitted, SIGMA).sum())
    error = np.sqrt(np.array([1, 4]) @ expected.cov_params() @ [1, 4] + 0.5**2)
    assert_allclose(
        fit.prediction_interval(4, sigma=0.5), stats.norm.interval(0.95, fit.predict(4), error)
    )
    assert fit.without(0).chi2 is not None
    assert fitlens.fit_linear(X, Y, weights=SIGMA**-2).chi2 is None


def test_two_points_with_uncertainties_have_errors_but_no_test_of_fit():
    fit = fitlens.fit_linear([0, 1], [1, 3], sigma=0.1)
    assert_allclose(fit.standard_errors, [0.1, 0.1 * 2**0.5])
    assert fit.chi2_p_value is None


@pytest.mark.parametrize("df", [1, 2, 7, 100, 10**4, 2 * 10**6])
def test_the_tail_of_chi_squared(df):
    for p in (1 - 1e-9, 0.9, 0.5, 0.05, 1e-10, 1e-200):
        chi2 = stats.chi2.isf(p, df)
        assert fitlens.chi2_p_value(chi2, df) == pytest.approx(p, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sigma": 0}, "zero or negative"),
        ({"sigma": -SIGMA}, "zero or negative"),
        ({"sigma": SIGMA[1:]}, "sigma has 11"),
        ({"sigma": SIGMA, "weights": SIGMA}, "not both"),
    ],
)
def test_bad_uncertainties_are_refused(options, cause):
    with pytest.raises(FitlensError, match=cause):
        fitlens.fit_linear(X, Y, **options)


def test_a_derived_quantity_allows_for_the_covariance():
    expected = sm.OLS(Y, sm.add_constant(X)).fit()
    a, b = expected.params
    gradient = np.array([-1 / b, a / b**2])
    error = np.sqrt(gradient @ expected.cov_params() @ gradient)
    fit = fitlens.fit_linear({"Load (kg)": X}, Y)
    for text in ("-intercept/slope", "-Intercept/`Load (kg)`", "-Intercept/Load (kg)"):
        root = fit.derive(text)
        assert_allclose([root.value, root.standard_error], [-a / b, error], 1e-11)
        assert_allclose(root.interval, stats.t.interval(0.95, 10, -a / b, error), 1e-10)
    with pytest.raises(FitlensError, match="Did you mean slope"):
        fit.derive("1/slop")
    with pytest.raises(FitlensError, match="no value"):
        fit.derive("sqrt(-slope)")


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_a_slope_is_tested_against_any_value_on_either_side(alternative):
    expected = stats.linregress(X, Y - 2.05 * X, alternative=alternative)
    test = fitlens.fit_linear(X, Y).test_coefficient("slope", 2.05, alternative)
    assert_allclose(test.p_value, expected.pvalue, 1e-10)


def test_limits_of_detection_name_their_convention():
    fit, expected = fitlens.fit_linear(X, -Y), sm.OLS(Y, sm.add_constant(X)).fit()
    blanks = [0.9, 1.2, 1.0, 1.1]
    for limits, convention, sigma in [
        (fit.detection_limits(), "residual", expected.scale**0.5),
        (fit.detection_limits("intercept"), "intercept", expected.bse[0]),
        (fit.detection_limits(blanks=blanks), "blanks", np.std(blanks, ddof=1)),
    ]:
        assert limits.convention == convention
        assert_allclose(limits[:2], np.array([3.3, 10]) * sigma / expected.params[1])
    assert fitlens.fit_linear(X, Y, weights=1 / X).detection_limits().convention == "intercept"
    with pytest.raises(FitlensError, match="straight"):
        fitlens.fit_linear(X, Y, 2).detection_limits()


def test_a_new_sigma_is_of_y_itself_where_y_is_transformed():
    fit = fitlens.fit_model("log(y) ~ x", {"x": X, "y": Y}, sigma=0.4)
    by_hand = fitlens.fit_linear(X, np.log(Y), sigma=0.4 / Y)
    expected = by_hand.prediction_interval(5, sigma=0.4 / np.exp(by_hand.predict(5)))
    assert_allclose(fit.prediction_interval(5), expected)
    assert_allclose(fit.original_scale.prediction_interval(5, sigma=0.4), np.exp(expected))
    assert_allclose(fit.inverse_predict(2).x, by_hand.inverse_predict(2, sigma=0.4 / np.exp(2)).x)
