"""Curves find their least-squares fit wherever the data lie, or say that they cannot."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fitlens
from fitlens.formulas.derivatives import jacobian
from fitlens.formulas.expressions import FUNCTIONS, evaluate, variable
from fitlens.formulas.notation import parse_formula

X = np.arange(1.0, 21)
SHAPES = [
    ("exponential", 3 * np.exp(0.3 * X)),
    ("exponential", -50 * np.exp(-1.2 * X)),
    ("power", 2 * X**-1.5),
    ("power", 0.1 * X**4),
    ("logarithmic", 3 - 2 * np.log(X)),
    ("logistic", 90 / (1 + np.exp(-0.6 * (X - 12)))),
    ("logistic", 7 / (1 + np.exp(1.5 * (X - 4)))),
    ("saturating", 200 * X / (0.8 + X)),
    ("saturating", 5 * X / (40 + X)),
    ("approach", 60 * np.exp(-0.25 * X) + 21),
    ("approach", 1000 - 3 * np.exp(-0.1 * X)),
]


@pytest.mark.parametrize(("name", "truth"), SHAPES, ids=[name for name, _ in SHAPES])
@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1, 1), (1e-150, 1e150), (1e150, 1e-150), (1e9, 1e9)]
)
def test_named_curves_do_at_least_as_well_as_the_truth(name, truth, x_unit, y_unit):
    noise = np.ptp(truth) / 100 * fitlens.RandomStream(1).normal(20)
    fit = fitlens.fit_curve(name, X * x_unit, (truth + noise) * y_unit)
    assert np.sum((fit.residuals / y_unit) ** 2) <= noise @ noise
    exact = fitlens.fit_curve(name, X * x_unit, truth * y_unit)
    assert_allclose(exact.predict(X * x_unit) / y_unit, truth, atol=1e-11 * np.abs(truth).max())


@pytest.mark.parametrize(
    ("name", "truth"), [s for s in SHAPES if s[0] in ("exponential", "logistic", "approach")]
)
@pytest.mark.parametrize("offset", [2000, 1.75e9, -500])
def test_years_and_timestamps_give_the_same_curve(name, truth, offset):
    y = truth + np.ptp(truth) / 100 * fitlens.RandomStream(2).normal(20)
    near, far = fitlens.fit_curve(name, X, y), fitlens.fit_curve(name, X + offset, y)
    assert_allclose(far.confidence_interval(X + offset), near.confidence_interval(X), rtol=1e-8)
    assert far.coefficients[1] == pytest.approx(near.coefficients[1], rel=1e-9)
    assert np.isfinite(far.coefficients).all() or "beyond 1e±300" in far.notes[-1]
    assert "undefined" not in far.equation
    assert (far.origin_note is None) == (name == "logistic")


# The formula, the x range, the truth, and a start far from it.
HARD = [
    ("b1/b2*exp(-0.5*((x-b3)/b2)^2)", (400, 500), [1.5, 4, 451], [1, 10, 500]),
    (
        "b1+b2*exp(-x*b4)+b3*exp(-x*b5)",
        (0, 320),
        [0.4, 2, -1.5, 0.013, 0.022],
        [50, 150, -100, 1, 2],
    ),
    ("b1/(1+exp(b2-b3*x))", (9, 79), [72, 2.6, 0.067], [100, 1, 0.1]),
    (
        "(b1+b2*x+b3*x^2)/(1+b4*x+b5*x^2)",
        (10, 370),
        [1.7, -0.14, 0.0026, -0.0017, 0.00002],
        [2, -0.1, 0.003, -0.001, 0.00001],
    ),
    (
        "(b1+b2*x+b3*x^2+b4*x^3)/(1+b5*x+b6*x^2+b7*x^3)",
        (-3, 2.2),
        [1290, 1490, 580, 75, 0.97, 0.4, 0.05],
        [1000, 1000, 400, 40, 0.7, 0.3, 0.03],
    ),
    ("b1*(1-(1+2*b2*x)^(-0.5))", (77, 760), [640, 0.0002], [500, 0.0001]),
    ("b1*(1-exp(-b2*x))", (1, 10), [200, 0.5], [1, 50]),
    ("b1+(b2-b1)/(1+(x/b3)^b4)", (0, 50), [2, 90, 12, 2.5], [1, 1, 1, 1]),
    ("b1*exp(-b2*x)*cos(b3*x)", (0, 10), [3, 0.2, 4], [1, 1, 1]),
]


@pytest.mark.parametrize(("formula", "ends", "truth", "start"), HARD, ids=[h[0] for h in HARD])
def test_a_far_start_reaches_the_same_minimum_as_the_truth(formula, ends, truth, start):
    names = [f"b{k + 1}" for k in range(len(truth))]
    x = np.linspace(*ends, 35)
    y = evaluate(parse_formula(formula, {"x": variable("x")}, names).expression, {"x": x}, truth)
    y += np.ptp(y) / 500 * fitlens.RandomStream(0).normal(35)
    near, far = (
        fitlens.fit_curve(formula, x, y, start=dict(zip(names, values, strict=True)))
        for values in (truth, start)
    )
    assert_allclose(far.coefficients, near.coefficients, rtol=1e-7)


@pytest.mark.parametrize(
    ("formula", "y", "expected"),
    [
        ("a*exp(-k*x)+c", 5 * np.exp(-0.3 * X), [5, 0.3, 0]),
        ("y = A·e^(−k x) + c", 5e9 * np.exp(-0.3 * X) + 1e9, [5e9, 0.3, 1e9]),
        ("a*exp(-(x-m)²/(2s²))", 4 * np.exp(-((X - 13) ** 2) / 8), [4, 13, 2]),
        ("a*sin(2pi*x/T)+c", 2 * np.sin(2 * np.pi * X / 7) + 1, [2, 7, 1]),
        ("a*log(X-b)", 3 * np.log(X - 0.9), [3, 0.9]),
        ("a + b*x + c*x^2 + d*x^3 + e*x^4", 1 + X**4, [1, 0, 0, 0, 1]),
        ("arctan(x/w)", np.arctan(X / 6), [6]),
        ("-x^b", -(X**2), [2]),
    ],
)
def test_a_formula_needs_no_start(formula, y, expected):
    assert_allclose(fitlens.fit_curve(formula, X, y).coefficients, expected, rtol=1e-9)


def test_predictors_go_by_name_and_coefficients_in_the_order_of_start():
    x = {"Time (s)": X, "dose": X % 3 + 1, "unused": X * np.nan}
    y = 2 * X**0.5 / (X % 3 + 1)
    fit = fitlens.fit_curve("a*Time (s)^b/`dose`", x, y, start={"b": 1, "a": 1})
    assert (fit.terms, fit.n, fit.equation) == (("b", "a"), 20, "y = 2·Time (s)^0.5/dose")
    assert fit.predict({"dose": 4, "Time (s)": 9}) == pytest.approx([1.5])


def test_a_power_of_years_says_how_its_equation_is_written():
    fit = fitlens.fit_curve("power", X + 2000, (1 + X / 2000) ** 50)
    assert fit.equation == "y = 1·(x/2000)^50"
    assert "(x/2000)" in fit.origin_note


def test_a_long_column_is_fitted_on_every_row():
    x = np.linspace(0, 10, 30_000)
    y = 4 * np.exp(-0.5 * x) + 1 + fitlens.RandomStream(0).normal(len(x))
    fit = fitlens.fit_curve("approach", x, y)
    decay = np.exp(-fit.coefficients[1] * x)
    assert_allclose([fit.residuals @ column for column in (decay, x * decay, x**0)], 0, atol=1e-7)


def test_a_direct_power_keeps_x_of_zero_only_where_the_curve_exists():
    assert fitlens.fit_curve("power", [0, 1, 2, 3], [0, 2, 8, 18]).n == 4
    falling = fitlens.fit_curve("power", [-1, 0, 1, 2, 4], [5, 9, 8, 4, 2])
    assert_allclose(falling.coefficients, [8, -1])
    assert [rows.rows.tolist() for rows in falling.left_out] == [[0], [1]]


@pytest.mark.parametrize(
    ("model", "y"),
    [
        ("saturating", 2 * X),
        ("approach", 3 - X),
        ("logistic", np.exp(X / 5)),
        ("logistic", 1.0 * (X > 10)),
        ("logistic", X * 0 + 2),
        ("exponential", 1.0 * (X == 20)),
        ("a*b*x", X),
        ("a*exp(x+b)", np.exp(X)),
        ("a*sqrt(-x)", X),
        ("a*x+9^9^9^9", X),
    ],
)
def test_a_curve_with_no_best_fit_raises(model, y):
    with pytest.raises(fitlens.ConvergenceError, match="did not converge"):
        fitlens.fit_curve(model, X, y)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "ends where"),
        ("a*(x+1", "closing"),
        ("a*x)", "operator"),
        ("a*x^1,5", "decimals with a point"),
        ("a*gamma(x)", "no function 'gamma'"),
        ("a*sin x", "brackets"),
        ("a/2x", "two ways"),
        ("a*t", "does not use x"),
        ("exponental", "not a named curve"),
        ("2*x", "no coefficient"),
        ("a*x+y", "what the formula predicts"),
        ("1e999*a*x", "too large"),
        ("__import__('os').getcwd()", "no function"),
        ("a*x.real", "'.'"),
        ("(" * 200 + "a*x" + ")" * 200, "nested"),
        ("a*x" + "+1" * 250, "limit is 500"),
    ],
)
def test_a_bad_formula_says_what_is_wrong(formula, message):
    with pytest.raises(fitlens.FormulaError, match=message):
        fitlens.fit_curve(formula, X, X)


def test_the_longest_formula_fits_and_prints():
    fit = fitlens.fit_curve("a*x" + "+1" * 248, X, 2 * X + 248)
    assert fit.equation.startswith("y = 2·x + 1 + 1")


@pytest.mark.parametrize("function", FUNCTIONS)
def test_derivatives_match_differences(function):
    text = f"{function}({1 if function == 'acosh' else 0} + b^x/(2-b))"
    expression = parse_formula(text, {"x": variable("x")}).expression
    low, high = (evaluate(expression, {"x": 1.5}, [0.4 + step]) for step in (-1e-6, 1e-6))
    slope = jacobian(expression, {"x": 1.5}, [0.4], [0], ())[1][0]
    assert slope == pytest.approx((high - low) / 2e-6, rel=1e-8)


@pytest.mark.parametrize(
    ("formula", "truth", "curve"),
    [
        ("a*sin(b*x+c)+d*x", {"a": 1, "b": 3, "c": 1, "d": 2}, lambda x: np.sin(3 * x + 1) + 2 * x),
        (
            "a*exp(-((x-b)/c)^2)+d*exp(-((x-f)/g)^2)",
            {"a": 1, "b": 2, "c": 0.9, "d": 0.3, "f": 6.5, "g": 0.7},
            lambda x: np.exp(-(((x - 2) / 0.9) ** 2)) + 0.3 * np.exp(-(((x - 6.5) / 0.7) ** 2)),
        ),
    ],
)
def test_a_high_r2_does_not_excuse_a_missed_wave_or_peak(formula, truth, curve):
    x = np.linspace(0.1, 10, 60)
    fit = fitlens.fit_curve(formula, x, curve(x), start=dict.fromkeys(truth, 1))
    assert_allclose(fit.fitted, curve(x), atol=1e-9)


def test_a_formula_that_overflows_on_years_suggests_an_origin():
    years, y = np.arange(2015, 2021), [9, 5, 3.1, 2, 1.4, 1.2]
    with pytest.raises(fitlens.ConvergenceError, match=r"also try \(x - 2010\)"):
        fitlens.fit_curve("a*exp(-k*x)+c", years, y)
    assert fitlens.fit_curve("a*exp(-k*(x - 2010))+c", years, y).r2 > 0.999
