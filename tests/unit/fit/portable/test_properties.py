"""What must hold for any data, tried on seeded random problems."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fitlens
from fitlens.ranks import stable_order
from unit.fit.calculator import calculate

MODELS = {
    "line": lambda x, y, w: fitlens.fit_linear(x, y, weights=w),
    "cubic": lambda x, y, w: fitlens.fit_linear(x, y, 3, weights=w),
    "origin": lambda x, y, w: fitlens.fit_linear(x, y, 2, False, w),
    "logarithmic": lambda x, y, w: fitlens.fit_curve("logarithmic", x, y, weights=w),
    "log exponential": lambda x, y, w: fitlens.fit_curve("exponential", x, y, "log", weights=w),
    "log power": lambda x, y, w: fitlens.fit_curve("power", x, y, "log", weights=w),
    "exponential": lambda x, y, w: fitlens.fit_curve("exponential", x, y, weights=w),
    "saturating": lambda x, y, w: fitlens.fit_curve("saturating", x, y, weights=w),
    "formula": lambda x, y, w: fitlens.fit_curve("a*x^b", x, y, weights=w),
}
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
seeds = pytest.mark.parametrize("seed", range(2))


def problem(seed, n=14):
    """Odd seeds are weighted."""
    stream = fitlens.RandomStream(seed)
    x = 1 + 9 * stream.uniform(n)
    y = 20 * x / (4 + x) + 0.3 * stream.normal(n)
    return x, y, 0.5 + stream.uniform(n) if seed % 2 else None


@every_model
@seeds
def test_row_order_changes_only_the_order_of_rows(model, seed):
    x, y, w = problem(seed)
    order = fitlens.RandomStream(9).permutations(len(x))
    fit, shuffled = model(x, y, w), model(x[order], y[order], None if w is None else w[order])
    for name in ("coefficients", "standard_errors", "r2", "aic"):
        assert_allclose(getattr(shuffled, name), getattr(fit, name), rtol=1e-9)
    for name in ("residuals", "leverage", "cooks_distance", "dffits"):
        assert_allclose(getattr(shuffled, name), getattr(fit, name)[order], rtol=1e-7)


@every_model
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e3, 1e-7), (1e-40, 1e150), (1e40, 1e-150)])
def test_units_change_only_what_has_units(model, x_unit, y_unit):
    x, y, w = problem(1)
    fit, scaled = model(x, y, w), model(x * x_unit, y * y_unit, w * 1e-3)
    for name in ("r2", "adjusted_r2", "leverage", "cooks_distance", "studentised_residuals"):
        assert_allclose(getattr(scaled, name), getattr(fit, name), rtol=1e-7)
    assert_allclose(scaled.confidence_interval(5 * x_unit) / y_unit, fit.confidence_interval(5))


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("offset", [2000, -1e6, 1.75e12])
def test_offsets_leave_the_shape_of_a_polynomial_alone(degree, offset):
    x, y = np.arange(12.0), np.round(64 * problem(0, 12)[1]) / 64
    fit, moved = (
        fitlens.fit_linear(x, y, degree),
        fitlens.fit_linear(x + offset, y + offset, degree),
    )
    for name in ("r2", "s", "f", "residuals", "leverage", "cooks_distance"):
        assert_allclose(getattr(moved, name), getattr(fit, name), rtol=1e-10)
    assert moved.t_values[-1] == pytest.approx(fit.t_values[-1], rel=1e-11)


@pytest.mark.parametrize("name", ["line", "cubic", "logarithmic"])
@seeds
def test_sst_is_ssr_plus_sse_for_linear_least_squares_with_an_intercept(name, seed):
    x, y, w = problem(seed)
    fit = MODELS[name](x, y, w)
    w = np.ones(len(y)) if w is None else w
    centre = np.average(y, weights=w)
    assert fit.sst == pytest.approx(w @ (y - centre) ** 2, rel=1e-13)
    assert fit.ssr == pytest.approx(w @ (fit.predict(x) - centre) ** 2, rel=1e-13)
    assert fit.sse == pytest.approx(w @ (y - fit.predict(x)) ** 2, rel=1e-12)
    assert sum(row.ss for row in fit.sequential_anova()) == pytest.approx(fit.sst, rel=1e-13)
    assert fit.leverage.sum() == pytest.approx(fit.rank)


@every_model
@seeds
def test_leave_one_out_formulas_equal_refitting(model, seed):
    x, y, w = problem(seed, 9)
    fit = model(x, y, w)
    refits = [fit.without(row) for row in range(9)]
    misses = np.array([y[row] - refit.predict(x[row]) for row, refit in enumerate(refits)])
    assert_allclose(fit.coefficients_without, [r.coefficients for r in refits], rtol=1e-8)
    assert_allclose(fit.deleted_residuals, misses, rtol=1e-7)
    assert fit.press == pytest.approx(np.sum(misses**2 * (1 if w is None else w)))
    assert [(refit.n, len(refit.residuals)) for refit in refits] == [(8, 9)] * 9


def test_press_of_a_large_nonlinear_fit_is_close_to_refitting_every_row():
    x, y, _ = problem(0, 130)
    fit = fitlens.fit_curve("a*x/(b+x)", x, y)
    rows = np.argsort(fit.cooks_distance)[25:30]  # the most influential that are not refitted
    misses = [y[row] - fit.without(row).predict(x[row]) for row in rows]
    assert_allclose(fit.deleted_residuals[rows], misses, rtol=1e-3)


def test_a_whole_weight_gives_the_coefficients_of_repeated_rows():
    x, y, _ = problem(0)
    counts = np.arange(14) % 4
    for model in MODELS.values():
        weighted, repeated = model(x, y, counts), model(x.repeat(counts), y.repeat(counts), None)
        assert_allclose(weighted.coefficients, repeated.coefficients, rtol=1e-9)
        assert weighted.r2 == pytest.approx(repeated.r2)
        assert weighted.n == np.count_nonzero(counts)


@every_model
@pytest.mark.parametrize("offset", [0, 2000])
def test_the_written_equation_gives_the_predictions(model, offset):
    x, y, _ = problem(0)
    if model in (MODELS["formula"], MODELS["saturating"]):
        offset /= 1000  # These have no origin of their own to move.
    fit = model(x + offset, y, None)
    for at in (offset + 2.0, offset + 9.5):
        assert calculate(fit.equation, x=at) == pytest.approx(fit.predict(at), abs=0.006)
        assert calculate(fit.spreadsheet_formula(), A2=at) == pytest.approx(fit.predict(at), 1e-10)


@every_model
@seeds
def test_inverse_prediction_undoes_prediction_and_inverts_its_interval(model, seed):
    x, y, w = problem(seed)
    fit = model(x, y, w)
    measured = fit.predict(4.0)
    unknown = fit.inverse_predict([measured] * 3, weight=2)
    assert unknown.x == pytest.approx(4, rel=1e-12)
    assert not unknown.extrapolated
    low, high = fit.prediction_interval(unknown.interval, weights=6)
    assert [low[1], high[0]] == pytest.approx([measured, measured], rel=1e-10)
    assert unknown.wald_interval == pytest.approx(unknown.interval, rel=0.2)


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
def test_correlation_is_symmetric_and_never_passes_one(method):
    stream = fitlens.RandomStream(3)
    for noise in 10.0 ** np.arange(-18, 3):
        x = stream.normal(7)
        y = -0.1 * x + noise * stream.normal(7)
        r = fitlens.correlate(x, y, method).r
        assert abs(r) <= 1
        assert fitlens.correlate(y * 1e150, -x * 1e-150, method).r == pytest.approx(-r, abs=1e-14)


def test_any_other_line_falls_short_of_r_squared_by_the_known_amount():
    x, y, _ = problem(0)
    best, line = fitlens.fit_linear(x, y), fitlens.score_line(x, y, 3, 1.5)
    excess = (1.5 - best.coefficients[1]) ** 2 * 14 * x.var() + 14 * line.residuals.mean() ** 2
    assert line.r2 == pytest.approx(best.r**2 - excess / best.sst)
    assert fitlens.score_line(x, y, *best.coefficients).r2 == pytest.approx(best.r2)


def test_many_lines_at_once_equal_one_at_a_time():
    x, y, _ = problem(0)
    grid = fitlens.lines_with_point(x, y, np.array([[0], [30]]), [-5, 8, 40])
    fit = fitlens.fit_linear([*x, 30], [*y, 8])
    assert [part[1, 1] for part in grid] == pytest.approx([*fit.coefficients, fit.r])
    lines = fitlens.fit_lines([[*x, 30], [1] * 15], [*y, 8])
    assert [part[0] for part in lines] == pytest.approx([*fit.coefficients, fit.r])
    assert np.isnan([part[1] for part in lines]).all()
    expected = [np.sum((y - 2 - slope * x) ** 2) for slope in (0, 3)]
    assert_allclose(fitlens.sse_of_lines(x, y, 2, [0, 3]), expected)


def test_the_random_stream_is_that_of_the_standard_library():
    stream, source = fitlens.RandomStream(42), random.Random(42)
    assert [*stream.uniform(5), *stream.uniform((2, 2)).flat] == [source.random() for _ in range(9)]


def test_a_seed_gives_the_same_normal_draws_everywhere():
    # statistics.NormalDist().inv_cdf of random.Random(0)'s first three values
    assert_allclose(
        fitlens.RandomStream(0).normal(3),
        [1.0127987519960386, 0.6997375939802409, -0.20043145420447084],
        rtol=1e-14,
    )


def test_generated_data_have_exactly_the_moments_asked_for():
    covariance = [[4, 1, -2], [1, 9, 0], [-2, 0, 1e6]]
    data = fitlens.data_with_moments([1, -2, 30], covariance, 4, seed=5)
    assert_allclose(data.mean(axis=1), [1, -2, 30])
    assert_allclose(np.cov(data), covariance, atol=1e-9)
    x, y = fitlens.bivariate_normal(-0.6, 20_000)
    assert_allclose(np.cov(x, y), [[1, -0.6], [-0.6, 1]], atol=0.04)  # four standard errors


def test_resampling_repeats_with_its_seed_and_agrees_with_theory():
    x, y = fitlens.data_with_r(0.2, 100)
    fit, boot = fitlens.fit_linear(x, y), fitlens.bootstrap(x, y, seed=1)
    assert_array_equal(boot.r.values, fitlens.bootstrap(x, y, seed=1).r.values)
    assert (boot.r.values != fitlens.bootstrap(x, y, seed=2).r.values).all()
    assert boot.slope.standard_error == pytest.approx(fit.standard_errors[1], rel=0.2)
    assert boot.r.interval == pytest.approx(fitlens.correlate(x, y).interval, abs=0.04)
    assert fitlens.permutation_test(x, y).p_value == pytest.approx(fit.p_value, abs=0.015)


def test_shuffles_that_tie_with_the_data_count_as_extreme():
    # Of the 24 orders of four points, the data's own and its reverse have |r| = 1.
    test = fitlens.permutation_test([1, 2, 3, 4], [0.1, 0.2, 0.3, 0.4], resamples=6000)
    assert test.p_value == pytest.approx(2 / 24, abs=0.012)


@pytest.mark.parametrize("n", [7, 8, 900, 901])
@pytest.mark.parametrize("kind", ["smooth", "ties", "line", "flat", "wild"])
def test_theil_sen_is_the_median_of_all_pairwise_slopes(n, kind):
    u, v = fitlens.RandomStream(n).normal((2, n))
    x, y = {
        "smooth": (u + 2000, u + v),
        "ties": (np.round(2 * u), np.round(u + v)),
        "line": (u, 0.1 * u + 3),
        "flat": (u, np.where(v > 1, v, 0)),
        "wild": (u**7, 1e-9 * u / v**3),
    }[kind]
    dx, dy = np.subtract.outer(x, x), np.subtract.outer(y, y)
    slopes = np.sort(dy[dx > 0] / dx[dx > 0])
    expected = (slopes[(len(slopes) - 1) // 2] + slopes[len(slopes) // 2]) / 2
    assert fitlens.fit_theil_sen(x, y).coefficients[1] == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize("shape", [(999,), (5000,), (3, 1200)])
def test_long_shuffles_are_the_order_of_their_seeds_uniform_values(shape):
    values = fitlens.RandomStream(7).uniform(shape)
    expected = np.argsort(values, kind="stable")
    assert np.array_equal(fitlens.RandomStream(7).permutations(shape), expected)


@pytest.mark.parametrize("far", [0, 1e12, -1e300])
def test_the_order_of_a_long_column_keeps_ties_as_they_came(far):
    values = np.append(fitlens.RandomStream(3).normal(3000).round(2), far)
    assert stable_order(values).tolist() == sorted(range(3001), key=values.__getitem__)
