"""Odd input gives a right answer, a stated "undefined" or a clear error, and never a warning."""

import datetime
import itertools
import math
import re
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fitlens
from fitlens import FitlensError, fit_linear
from fitlens.solvers.qr import factorise

X, Y = [1, 2, 3, 4, 6], [2.0, 2.5, 4.5, 4.0, 7.0]

COLUMNS = {
    "ordinary": X,
    "scattered": Y,
    "constant": [0.1] * 5,
    "zero": [0] * 5,
    "signed": [-2, -1, 0, 1, 2],
    "one apart": [3, 3, 3, 3, 10],
    "huge": np.multiply(Y, 1e200),
    "tiny": np.multiply(X, 1e-200),
    "two rows": [1, None, None, 5, None],
    "empty": [None] * 5,
}
MODELS = {
    "line": fit_linear,
    "origin": lambda x, y: fit_linear(x, y, intercept=False),
    "mean": lambda x, y: fit_linear(x, y, 0),
    "quartic": lambda x, y: fit_linear(x, y, 4),
    "weighted": lambda x, y: fit_linear(x, y, 2, weights=[1e-9, 1, 0, 5, 1e9]),
    "by hand": lambda x, y: fitlens.score_line(x, y, 0, 1),
    "resistant": fitlens.fit_theil_sen,
    "logarithmic": lambda x, y: fitlens.fit_curve("logarithmic", x, y),
    "on logs": lambda x, y: fitlens.fit_curve("power", x, y, "log"),
    "exponential": lambda x, y: fitlens.fit_curve("exponential", x, y),
}


def assert_clean(value):
    """Undefined is None in a scalar and NaN in an array; nothing is infinite."""
    if isinstance(value, np.ndarray):
        assert not np.isinf(value).any()
    elif isinstance(value, tuple):
        for part in value:
            assert_clean(part)
    elif isinstance(value, float):
        assert math.isfinite(value)
    elif isinstance(value, str):
        assert not re.search(r"\b(nan|inf)\b|−0(?![.\d])", value)


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_every_result_of_every_odd_pair_of_columns_is_clean(model):
    fits = 0
    for x, y in itertools.product(COLUMNS.values(), repeat=2):
        try:
            fit = model(x, y)
        except FitlensError:
            continue
        fits += 1
        for name in dir(fit):
            if not name.startswith("_"):
                assert_clean(getattr(fit, name))
        assert_clean((repr(fit), fit.coefficient_intervals(), fit.predict(0), fit.predict(1e300)))
        assert_clean((fit.confidence_interval([0, 2]), fit.spreadsheet_formula()))
        assert "undefined" not in fit.equation
        if None in (fit.r2, fit.s) or np.isnan([*fit.coefficients, *fit.cooks_distance]).any():
            assert fit.notes
    assert fits >= 25


def test_every_correlation_of_every_odd_pair_of_columns_is_clean():
    usable = [column for name, column in COLUMNS.items() if name != "empty"]
    for x, y, method in itertools.product(usable, usable, ["pearson", "spearman", "kendall"]):
        result = fitlens.correlate(x, y, method)
        assert_clean(result)
        assert result.notes or None not in (result.r, result.p_value)


@pytest.mark.parametrize("unit", [1e150, 1e-150, 1e290, 1e-290])
def test_extreme_sizes_give_the_ordinary_answer(unit):
    fit, plain = fit_linear(np.multiply(X, unit), np.multiply(Y, unit)), fit_linear(X, Y)
    assert_allclose(fit.coefficients, plain.coefficients * [unit, 1], rtol=1e-13)
    assert_allclose(fit.standard_errors, plain.standard_errors * [unit, 1], rtol=1e-13)
    assert_allclose([fit.r, fit.s / unit, fit.f], [plain.r, plain.s, plain.f], rtol=1e-13)
    assert_allclose(fit.cooks_distance, plain.cooks_distance, rtol=1e-12)


@pytest.mark.parametrize("unit", [1e299, 1e-299])
def test_the_size_of_the_weights_does_not_matter(unit):
    fit, plain = (fit_linear(np.add(X, 2000), Y, 2, weights=np.multiply(X, k)) for k in (unit, 1))
    assert_allclose(fit.coefficients, plain.coefficients, rtol=1e-13)
    assert_allclose(fit.confidence_interval(2000), plain.confidence_interval(2000), rtol=1e-13)
    assert_allclose([fit.r2, fit.aic], [plain.r2, plain.aic], rtol=1e-10)


def test_with_no_error_df_the_fit_is_exact_and_inference_is_undefined():
    fit = fit_linear([2, 4, 6, 8], [7, 11, 19, 23], 3)
    assert (fit.r2, fit.sse, fit.leverage.tolist()) == (1, 0, [1] * 4)
    assert [fit.s, fit.adjusted_r2, fit.f, fit.p_value, fit.press, fit.aic] == [None] * 6
    assert np.isnan([fit.standard_errors, fit.p_values, fit.cooks_distance]).all()
    assert "no degrees of freedom" in fit.notes[0]


def test_exact_zeros_carry_no_rounding_noise():
    x = np.arange(1, 8) / 10
    line = fit_linear(x, 3 * x, 2)
    assert (line.coefficients[[0, 2]].tolist(), line.sse, line.predict(0)) == ([0, 0], 0, 0)
    assert fit_linear(x + 2000, x).s == 0
    arch = fit_linear(x, (x - 0.4) ** 2)
    assert (arch.coefficients[1], arch.r, arch.r2, arch.f) == (0, 0, 0, 0)
    assert (
        fit_linear([1, 2, 2, 2, 3], [0.1, 0.1, 0.2, 0.3, 0.3]).residuals[[0, 2, 4]].tolist()
        == [0] * 3
    )
    assert fitlens.score_line(x, 0.3 * x + 0.1, 0.1, 0.3).sse == 0
    assert fitlens.fit_curve("exponential", x, np.exp(x), "log").sse == 0
    assert fitlens.fit_curve("power", 1 + x / 100, 1.01 * (1 + x / 100) ** 2, "log").sse == 0
    assert fitlens.fit_curve("exponential", x, 2 * np.exp(3 * x)).sse == 0


def test_a_small_real_scatter_is_not_taken_for_noise():
    fit = fit_linear([1, 2, 3, 4], 1e15 + np.array([1, 3, 2, 4]))
    assert (fit.coefficients[1], fit.r2) == pytest.approx((0.8, 0.64))
    assert fit_linear(1.75e15 + np.arange(4), [1, 3, 2, 4]).r2 == pytest.approx(0.64)


def test_a_lone_miss_has_no_studentised_residual():
    fit = fit_linear([0.1, 0.2, 0.3, 0.4, 0.5], [100.1, 100.2, 100.9, 100.4, 100.5])
    assert np.isnan(fit.studentised_residuals).tolist() == [False, False, True, False, False]
    assert "Without row 3 the fit is perfect" in fit.notes[0]


@pytest.mark.parametrize(
    ("x", "degree", "note"),
    [
        ([0.3, 0.1 + 0.2, 0.3, 0.3, 0.3], 1, "x was dropped because it does not vary"),
        ([1, 1, 2, 2, 2], 2, "x² was dropped because x has too few different values"),
        ({"a": X, "b": Y, "sum": np.add(X, Y) / 3}, 1, "collinear with a and b"),
        ({"s": np.add(X, 1.75e9), "days": np.add(X, 1.75e9) / 86400}, 1, "collinear with s"),
        ({"a": X, "g": ["u"] * 5}, 1, "g[u] was dropped"),
    ],
)
def test_a_redundant_term_is_dropped_by_name(x, degree, note):
    fit = fit_linear(x, [1, 4, 2, 8, 5], degree)
    assert np.isnan([fit.coefficients[-1], fit.standard_errors[-1], fit.vif[-1]]).all()
    assert np.isfinite(fit.standard_errors[:-1]).all()
    assert note in fit.notes[0]


@pytest.mark.parametrize(
    "x",
    [
        tuple(X),
        np.array(X, dtype=np.uint8),
        np.array(X, dtype=np.float32)[:, None],
        [Decimal(value) for value in X],
        [str(value) for value in X],
        dict.fromkeys(X).keys(),
        [datetime.date(1970, 1, 1 + day) for day in X],
        np.array(X, dtype="datetime64[D]"),
    ],
)
def test_any_kind_of_column_gives_the_same_fit(x):
    assert fit_linear(x, iter(Y)).coefficients.tolist() == fit_linear(X, Y).coefficients.tolist()


def test_missing_text_and_zero_weights_are_left_out_with_their_reasons():
    groups = ["a", "b", None, "a", "b", "", "a", float("nan")]
    fit = fit_linear({"g": groups}, [1, 5, 9, 3, 7, 9, 9, 9], weights=[1, 1, 1, 1, 1, 1, 0, 1])
    assert_allclose(fit.coefficients, [2, 4])
    assert fit.notes[:2] == (
        "3 rows left out because a value is missing: rows 3, 6 and 8.",
        "1 row left out because the weight is zero: row 7.",
    )
    assert np.isnan(fit.predict(["a", None, "b"])).tolist() == [False, True, False]


def test_results_cannot_be_changed_from_outside():
    x, y = np.array(X, dtype=float), np.array(Y)
    fit = fit_linear(x, y)
    x[:] = y[:] = 0
    assert fit.r == fit_linear(X, Y).r
    with pytest.raises(AttributeError):
        fit.r2 = 1
    with pytest.raises(ValueError, match="read-only"):
        fit.residuals[0] = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_linear([], []), "at least 2 usable rows"),
        (lambda: fit_linear(None, Y), "x must be a column"),
        (lambda: fit_linear(X, Y[:4]), "x has 5 values but y has 4"),
        (lambda: fit_linear(X, [1, 2, math.inf, 4, 5]), "y is infinite in row 3"),
        (lambda: fit_linear([1, None, -math.inf, 4, 5], Y), "x is infinite in row 3"),
        (lambda: fit_linear([1, 2, "three", 4, 5], Y), "row 3 is 'three'"),
        (lambda: fit_linear(X, list("abcde")), "y must hold numbers"),
        (lambda: fit_linear(X, np.multiply(Y, 1j)), "y must hold numbers"),
        (lambda: fit_linear(X, Y, weights=[1, -1, 1, 1, 1]), "negative in row 2"),
        (lambda: fit_linear(X, Y, weights=[0] * 5), "weight is zero"),
        (lambda: fit_linear(X, Y, 5), "6 coefficients needs at least 6"),
        (lambda: fit_linear(X, Y, 16), "from 0 to 15"),
        (lambda: fit_linear(X, Y, 1.5), "whole number"),
        (lambda: fit_linear({}, Y), "at least one"),
        (lambda: fit_linear(np.ones((5, 101)), Y), "limit is 100"),
        (lambda: fit_linear(np.multiply(X, 1e150), Y, 3), "Change the units"),
        (lambda: fit_linear(X, Y).coefficient_intervals(95), "between 0 and 1"),
        (lambda: fit_linear(X, Y).without(5), "from 0 to 4"),
        (lambda: fit_linear(X, Y, weights=X).prediction_interval(2), "Give that weight"),
        (lambda: fit_linear({"a": X, "b": Y}, X).predict({"a": 1}), "give b too"),
        (lambda: fit_linear({"g": list("aabbb")}, Y).predict("c"), "no data where g is 'c'"),
        (lambda: fit_linear(X, [4, 1, 0, 1, 9], 2).inverse_predict(2), "more than once"),
        (lambda: fit_linear(X, [4, 1, 0, 1, 9], 2).inverse_predict(-2), "No single x"),
        (lambda: fitlens.fit_curve("exponential", X, [-1] * 5, "log"), "no logarithm"),
        (lambda: fitlens.fit_curve("logistic", X, Y, "log"), "Only 'exponential' and 'power'"),
        (lambda: fitlens.fit_curve("a*x", X, Y, start={"b": 1}), "does not use b"),
        (lambda: fitlens.fit_curve("a*x", X, Y, start={"a": None}), "finite number"),
        (lambda: fitlens.fit_curve("a*log(x)+b", [1, 0, 2, -1, 3], Y), "in rows 2 and 4"),
        (lambda: fitlens.fit_curve("exponential", [2] * 5, Y), "x does not vary"),
        (lambda: fitlens.fit_theil_sen([1] * 5, Y), "does not vary"),
        (lambda: fitlens.score_line(X, Y, None, 1), "intercept must be a finite number"),
        (lambda: fitlens.correlate(X, Y, "linear"), "'pearson', 'spearman' or 'kendall'"),
        (lambda: fitlens.bootstrap(X, Y, 0), "whole number from 1"),
        (lambda: fitlens.data_with_r(1.1, 10), "from −1 to 1"),
        (lambda: fitlens.data_with_moments([0, 0], [[1, 2], [2, 1]], 9), "No data can have"),
        (lambda: fitlens.match_moments([X, X], [0, 0], np.eye(2)), "straight line"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(FitlensError, match=message):
        call()


def test_inverse_prediction_flags_extrapolation_and_a_slope_that_may_be_zero():
    assert fit_linear(X, Y).inverse_predict(30).extrapolated
    flat = fit_linear(X, [3, 1, 4, 1, 5]).inverse_predict(3)
    assert flat.interval is None
    assert "too flat" in flat.notes[0]


@pytest.mark.parametrize("x", [["1", "NA", "3", "4"], ["1", "2,5", "3,5", "4,5"]])
def test_one_bad_numeral_does_not_turn_numbers_into_groups(x):
    with pytest.raises(fitlens.FitlensError, match="x must hold numbers, but row 2"):
        fitlens.fit_linear(x, [2, 4, 5, 9])


def test_a_zero_column_after_an_overflowing_one_is_dropped():
    with np.errstate(all="ignore"):
        factors = factorise(np.array([[1e-320, 0, 0], [0, 0, 0]]))
    assert factors.kept == [0]
