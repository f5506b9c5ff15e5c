"""Random problems against statsmodels, SciPy and mpmath."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import optimize, stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

import fitlens
from unit.fit.exact_tails import f_tail, t_tail


def close(found, expected, rtol=1e-9):
    assert_allclose(found, np.asarray(expected), rtol=rtol, atol=1e-300)


@pytest.mark.parametrize("seed", range(24))
def test_linear_fits_agree_with_statsmodels(seed):
    rng = np.random.default_rng(seed)
    n, count, degree = rng.integers(12, 80), rng.integers(1, 4), rng.integers(1, 3)
    intercept, weighted = seed % 3 > 0, seed % 2
    x, new = rng.normal(1, 2, (n, count)), rng.normal(1, 3, (9, count))
    y, w = x.sum(axis=1) + rng.normal(4, 2, n), rng.uniform(0.2, 3, n) if weighted else np.ones(n)

    def design(rows):
        powers = [column**k for column in rows.T for k in range(1, degree + 1)]
        return np.column_stack([np.ones(len(rows))] * intercept + powers)

    fit = fitlens.fit_linear(x, y, degree, intercept, w if weighted else None)
    oracle = sm.WLS(y, design(x), w).fit()
    close(fit.coefficients, oracle.params)
    close(fit.covariance, oracle.cov_params())
    close(fit.standard_errors, oracle.bse)
    close(fit.p_values, oracle.pvalues)
    close(fit.coefficient_intervals(0.9), oracle.conf_int(0.1))
    close(fit.fitted, oracle.fittedvalues)
    close([fit.s**2, fit.f, fit.p_value], [oracle.scale, oracle.fvalue, oracle.f_pvalue])
    close(fit.r2 if intercept else fit.uncentred_r2, oracle.rsquared)
    close([fit.aic - 2, fit.bic - np.log(n)], [oracle.aic, oracle.bic])  # It does not count σ.
    prediction = oracle.get_prediction(design(new), weights=np.full(9, 2.0))
    close(fit.confidence_interval(new), prediction.conf_int())
    close(fit.prediction_interval(new, weights=2), prediction.conf_int(obs=True))
    influence = sm.OLS(y * w**0.5, design(x) * w[:, None] ** 0.5).fit().get_influence()
    close(fit.leverage, influence.hat_matrix_diag)
    close(fit.standardised_residuals, influence.resid_studentized_internal)
    close(fit.studentised_residuals, influence.resid_studentized_external)
    close(fit.cooks_distance, influence.cooks_distance[0])
    close(fit.dffits, influence.dffits[0])
    close(fit.press, influence.ess_press)
    if intercept:
        close(fit.adjusted_r2, oracle.rsquared_adj)
    if intercept and not weighted:
        terms = range(1, len(fit.terms))
        close(fit.vif[1:], [variance_inflation_factor(design(x), k) for k in terms])
        z_scores = stats.zscore(design(x)[:, 1:])
        close(fit.standardised_coefficients[1:], sm.OLS(stats.zscore(y), z_scores).fit().params)
        others = np.delete(design(x), 1, axis=1)
        expected = [sm.OLS(values, others).fit().resid for values in (x[:, 0], y)]
        close(fit.added_variable(fit.terms[1]), expected)


def grouped_frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"g": rng.choice(list("cab"), 40), "x": rng.integers(0, 6, 40)})
    return frame.assign(
        y=frame.x**2 + (frame.g == "b") + rng.normal(size=40), w=rng.uniform(1, 2, 40)
    )


@pytest.mark.parametrize("intercept", [True, False])
def test_text_columns_and_rs_sequential_anova_agree_with_statsmodels(intercept):
    frame = grouped_frame()
    fit = fitlens.fit_linear(frame[["g", "x"]], frame.y, intercept=intercept)
    oracle = smf.ols(f"y ~ {int(intercept)} + g + x", frame).fit()
    close(fit.coefficients, oracle.params)
    close(fit.predict(frame), oracle.fittedvalues)
    close([row[1:] for row in fit.sequential_anova("r")[:-1]], sm.stats.anova_lm(oracle)[:-1])


def test_lack_of_fit_is_the_test_against_a_mean_for_each_x():
    frame = grouped_frame()
    line, means = (smf.wls(model, frame, weights=frame.w).fit() for model in ("y~x", "y~C(x)"))
    lack, pure = fitlens.fit_linear(frame.x, frame.y, weights=frame.w).lack_of_fit
    close([lack.f, lack.p, lack.df], means.compare_f_test(line))
    close([pure.ss, pure.df], [means.ssr, means.df_resid])
    assert fitlens.fit_linear(frame.w, frame.y).lack_of_fit is None


def test_pandas_and_masked_missing_values_are_left_out():
    y = pd.Series([1, 3, 9, 4])
    for x in (
        pd.Series([1, 2, None, 4], dtype="Int64"),
        pd.Series([1, 2, pd.NA, 4], dtype=object),
        pd.Series(pd.to_datetime(["1970-01-02", "1970-01-03", None, "1970-01-05"])),
        pd.Series(pd.to_datetime(["1970-01-02", "1970-01-03", None, "1970-01-05"], utc=True)),
        np.ma.masked_equal([1, 2, -99, 4], -99),
    ):
        close(fitlens.fit_linear(x, y).coefficients, np.polyfit([1, 2, 4], [1, 3, 4], 1)[::-1])


def test_inverse_prediction_on_a_line_matches_the_closed_forms():
    rng = np.random.default_rng(1)
    x = np.repeat(np.arange(6.0), 2)
    y, measured = 1 + 2 * x + rng.normal(size=12), [8.1, 8.9, 7.7]
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    slope, gap, sxx = fit.params[1], np.mean(measured) - y.mean(), 12 * x.var()
    unknown = fitlens.fit_linear(x, y).inverse_predict(measured)
    close(unknown.x, x.mean() + gap / slope)
    variance = fit.scale / slope**2 * (1 / 3 + 1 / 12 + gap**2 / slope**2 / sxx)
    close(unknown.standard_error, variance**0.5)
    c = stats.t.ppf(0.975, 10) ** 2 * fit.scale
    fieller = np.roots([slope**2 - c / sxx, -2 * slope * gap, gap**2 - c * (1 / 3 + 1 / 12)])
    close(unknown.interval, x.mean() + np.sort(fieller))


CURVES = {
    "exponential": (lambda x, a, b: a * np.exp(b * x), [3, 0.2]),
    "power": (lambda x, a, b: a * x**b, [3, 0.7]),
    "logarithmic": (lambda x, a, b: a + b * np.log(x), [3, 2]),
    "logistic": (lambda x, top, k, x0: top / (1 + np.exp(-k * (x - x0))), [9, 1.1, 5]),
    "saturating": (lambda x, top, half: top * x / (half + x), [12, 2]),
    "approach": (lambda x, a, k, c: a * np.exp(-k * x) + c, [8, 0.5, 2]),
}


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("seed", range(3))
def test_curves_agree_with_scipy(name, seed):
    rng, (curve, truth) = np.random.default_rng(seed), CURVES[name]
    x, sigma = rng.uniform(0.5, 10, 30), rng.uniform(0.1, 0.4, 30)
    y = curve(x, *truth) + rng.normal(0, sigma)
    fit = fitlens.fit_curve(name, x, y, weights=sigma**-2)
    best, covariance = optimize.curve_fit(curve, x, y, truth, sigma, xtol=1e-14, ftol=1e-14)
    close(fit.coefficients, best, 1e-6)
    close(fit.covariance, covariance, 1e-4)
    gradient = optimize.approx_fprime(best, lambda b: curve(12.0, *b))
    margin = stats.t.ppf(0.975, 30 - len(best)) * np.sqrt(gradient @ covariance @ gradient)
    close(np.diff(fit.confidence_interval(12)), [2 * margin], 1e-4)


def test_a_log_fit_has_the_lognormal_likelihood_and_the_logs_intervals():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 9, 20)
    y = 2 * x**1.5 * rng.lognormal(0, 0.2, 20)
    fit, logs = (
        fitlens.fit_curve("power", x, y, "log"),
        sm.OLS(np.log(y), sm.add_constant(np.log(x))).fit(),
    )
    density = stats.lognorm(np.sqrt(logs.ssr / 20), scale=np.exp(logs.fittedvalues))
    close(fit.aic, 6 - 2 * density.logpdf(y).sum())
    close(fit.coefficient_intervals(), [np.exp(logs.conf_int()[0]), logs.conf_int()[1]])
    close(fit.prediction_interval(x), np.exp(logs.get_prediction().conf_int(obs=True)))
    close(fit.cooks_distance, logs.get_influence().cooks_distance[0])


@pytest.mark.parametrize("n", [33, 34, 257, 5000])
@pytest.mark.parametrize("ties", [False, True])
def test_correlations_agree_with_scipy(n, ties):
    rng = np.random.default_rng(n)
    x, y = rng.multivariate_normal([0, 0], [[4, 1], [1, 4]], n).T.round(0 if ties else 12)
    oracles = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
    for method, oracle in oracles.items():
        result = fitlens.correlate(x, y, method)
        assert [result.r, result.p_value] == pytest.approx(list(oracle(x, y)), rel=1e-9, abs=1e-200)
    close(
        fitlens.correlate(x, y, level=0.9).interval, stats.pearsonr(x, y).confidence_interval(0.9)
    )
    close(
        fitlens.fit_theil_sen(x[:999], y[:999]).coefficients,
        stats.theilslopes(y[:999], x[:999], method="joint")[1::-1],
    )


def test_matrices_and_partial_correlations_agree_with_pandas_and_statsmodels():
    frame = grouped_frame()
    frame.loc[[3, 8], "w"] = np.nan
    for method in ("pearson", "spearman", "kendall"):
        numbers = frame[["x", "y", "w"]]
        close(fitlens.correlation_matrix(numbers, method).r, numbers.corr(method))
    partial = fitlens.partial_correlation(frame.w, frame.y, frame[["g", "x"]])
    oracle = smf.ols("y ~ g + x + w", frame).fit()
    t = oracle.tvalues["w"]
    close(
        [partial.r, partial.p_value], [t / np.hypot(t, oracle.df_resid**0.5), oracle.pvalues["w"]]
    )
    inverse = np.linalg.inv(frame.dropna()[["w", "y", "x"]].corr("spearman"))
    ranked = fitlens.partial_correlation(frame.w, frame.y, frame.x, "spearman")
    close(ranked.r, -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1]))


def test_random_tails_agree_with_mpmath():
    rng = np.random.default_rng(0)
    for _ in range(20):
        df, top = int(10 ** rng.uniform(0, 7)), int(10 ** rng.uniform(0, 2))
        t, f = 10 ** rng.uniform(-2, 1.5), 10 ** rng.uniform(-1, 1)
        close(fitlens.t_p_value(t, df), float(t_tail(t, df)), 1e-11)
        close(fitlens.f_p_value(f, top, df), float(f_tail(f, top, df)), 1e-11)
        level = rng.choice([0.01, 0.5, 0.95, 0.999999])
        close(float(t_tail(fitlens.t_critical(level, df), df)), 1 - level, 1e-11)


def test_f_tails_with_two_large_df_agree_with_scipy():
    for f in (0.99, 1, 1.001, 1.02):  # as in a lack-of-fit test on a million rows
        close(fitlens.f_p_value(f, 500_000, 400_000), stats.f.sf(f, 500_000, 400_000), 1e-10)


def test_normal_quantiles_agree_with_scipy():
    from fitlens.normal import normal_quantile

    p = np.concatenate([np.logspace(-300, -1, 200), np.linspace(0.01, 0.999, 200)])
    close(normal_quantile(p), stats.norm.ppf(p), 1e-14)
    expected = stats.norm.ppf((np.array([3, np.nan, 1, 2]) - 3 / 8) / 3.25)
    close(fitlens.normal_scores([9, None, -1, 4]), expected)
