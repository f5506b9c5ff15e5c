"""With no starts, a formula reaches the best minimum, in any units. SciPy is the judge."""

import doctest
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit

import fitlens
from bench.curves import KINDS, is_solved

MONTHS, WARMTH = np.arange(1.0, 13), [33, 35, 43, 54, 63, 72, 77, 76, 69, 58, 48, 38]


@pytest.mark.parametrize("kind", KINDS)
def test_random_problems_reach_the_minimum_that_scipy_finds_from_the_truth(kind):
    assert [seed for seed in range(6) if not is_solved(kind, seed)] == []


@pytest.mark.parametrize("unit", [1e-11, 1e-8, 1e-2])
def test_a_dose_may_be_written_through_its_logarithm(unit):
    x = unit * np.logspace(-2, 2, 9)
    y = 1 + 50 / (1 + (x / (0.1 * unit)) ** 1.2)
    fit = fitlens.fit_curve("d+(a-d)/(1+exp(b*(ln(x)-ln(c))))", x, y)
    assert fit.coefficients[-1] == pytest.approx(0.1 * unit, rel=1e-6, abs=0)


def test_a_peak_that_runs_off_to_infinity_is_not_called_undefined():
    x, y = [0.5, 1, 2, 4, 8, 16, 32], [1.21, 2.05, 3.31, 4.72, 6.02, 6.93, 7.55]
    with pytest.raises(fitlens.ConvergenceError, match="curve's shape"):
        fitlens.fit_curve("gaussian", x, y)


@pytest.mark.parametrize("start", [None, *(dict.fromkeys("abcd", k) for k in (1, 2, 3))])
def test_a_wave_is_the_smoothest_of_its_aliases_with_its_phase_reduced(start):
    fit = fitlens.fit_curve("a*sin(b*(x-c))+d", MONTHS, WARMTH, start=start)
    best = curve_fit(
        lambda x, a, b, c, d: a * np.sin(b * (x - c)) + d, MONTHS, WARMTH, [20, 0.5, 4, 55]
    )
    assert_allclose(fit.coefficients, best[0], rtol=1e-5)
    assert fit.predict(6.5) == pytest.approx(75.3, abs=0.05)


def test_a_start_can_choose_an_alias():
    fit = fitlens.fit_curve("a*sin(b*(x-c))+d", MONTHS, WARMTH, start={"b": 6.8, "c": 4})
    assert fit.coefficients[0] == pytest.approx(0.5088 + 2 * np.pi, abs=1e-4)


@pytest.mark.parametrize("origin", [0, 1990, 1.7e9])
def test_a_sine_is_shifted_from_near_its_data(origin):
    x = np.arange(40.0)
    fit = fitlens.fit_curve("sine", x + origin, 1 - 3 * np.sin(2 * np.pi * x / 7))
    amplitude, period, shift, midline = fit.coefficients
    assert_allclose([amplitude, period, midline], [3, 7, 1], rtol=1e-6)
    assert abs(shift - origin) < 100


def test_a_long_trace_may_have_hundreds_of_cycles():
    x = np.arange(3000.0)
    y = np.sin(2 * np.pi * x / 12) + 0.3 * fitlens.RandomStream(0).normal(3000)
    assert fitlens.fit_curve("sine", x, y).coefficients[1] == pytest.approx(12, rel=1e-4)


@pytest.mark.parametrize(
    "formula",
    ["a+b*x+c*abs(x-d)", "a+b*x+abs(c*x-d)", "a+b*x+c*sqrt((x-d)^2)", "a+b*x+c*((x-d)*(x-d))^0.5"],
)
def test_a_minimum_with_its_corner_on_a_row_is_found(formula):
    x, y = np.arange(1.0, 8), [6.1, 4, 2.1, -0.3, 2, 4.1, 5.9]
    design = np.column_stack([x**0, x, np.abs(x - 4)])
    fit = fitlens.fit_curve(formula, x, y)
    assert_allclose(fit.fitted, design @ np.linalg.lstsq(design, y)[0], atol=1e-9)
    assert np.isfinite(fit.standard_errors).all()


@pytest.mark.parametrize("hill", [1.3, -1.3])
def test_dose_response_has_its_top_above_its_bottom_and_takes_a_zero_dose(hill):
    dose = np.array([0, 1, 3, 10, 30, 100, 300, 1000]) * 1e-9
    y = np.append(5 if hill > 0 else 95, 5 + 90 / (1 + (2e-8 / dose[1:]) ** hill))
    fit = fitlens.fit_curve("dose-response", dose, y)
    assert fit.terms == ("bottom", "top", "EC50", "hill")
    assert_allclose(fit.coefficients, [5, 95, 2e-8, hill], rtol=1e-9)
    with pytest.raises(fitlens.FitlensError, match="If x is a logarithm"):
        fitlens.fit_curve("dose-response", np.log10(dose[1:]), y[1:])


@pytest.mark.parametrize("rows", [30, 3000])
@pytest.mark.parametrize("hill", [0.8, -3])
def test_a_clear_dose_response_needs_no_random_search(rows, hill, monkeypatch):
    def curve(x, bottom, top, ec50, hill):
        return bottom + (top - bottom) / (1 + (ec50 / x) ** hill)

    monkeypatch.delattr("fitlens.models.nonlinear.search_formula")
    x, truth = np.logspace(-2, 2, rows), [5, 95, 2, hill]
    y = curve(x, *truth) + fitlens.RandomStream(1).normal(rows)
    best = curve_fit(curve, x, y, truth, xtol=1e-13, ftol=1e-13)[0]
    assert_allclose(fitlens.fit_curve("dose-response", x, y).coefficients, best, rtol=1e-6)


def test_dose_response_of_replicates_matches_scipy(shared):
    table = fitlens.read_table(shared("cases/workbench/replicates.csv"))
    dose, *replicates = (table[name] for name in table.names)
    fit = fitlens.fit_curve("Dose–response", np.tile(dose, 3), np.concatenate(replicates))
    assert_allclose(fit.coefficients, [7.02915, 99.2079, 10.7652, -1.16610], rtol=1e-5)


def test_stated_uncertainties_are_not_rescaled(shared):
    table = fitlens.read_table(shared("cases/workbench/pendulum.csv"))
    length, period, sigma = (table[name] for name in table.names[:3])
    fit = fitlens.fit_curve("2*pi*sqrt(x/g)", length, period, sigma=sigma)
    found = [*fit.coefficients, *fit.standard_errors, fit.chi2]
    assert_allclose(found, [9.75055, 0.142938, 1.36817], rtol=1e-5)


@pytest.mark.parametrize("model", ["michaelis-menten", "saturating", "Vmax*x/(Km+x)"])
@pytest.mark.parametrize("side", [1, -1])
def test_a_reading_above_the_plateau_is_never_reached(model, side):
    x = side * np.array([0.5, 1, 2, 4, 8, 16, 32])
    fit = fitlens.fit_curve(model, x, [1.21, 2.05, 3.31, 4.72, 6.02, 6.93, 7.55])
    top, half = fit.coefficients
    assert fit.inverse_predict(8).x == pytest.approx(8 * half / (top - 8))
    for reading in (9, 50, 1e6):
        with pytest.raises(fitlens.FitlensError, match=f"never reaches .* about {top:.3f}"):
            fit.inverse_predict(reading)


def test_one_exponential_is_nested_in_a_sum_of_two():
    x = np.linspace(0, 5, 30)
    y = 3 * np.exp(-3 * x) + np.exp(-0.4 * x) + fitlens.RandomStream(0).normal(30) / 100
    one, two = (fitlens.fit_curve(f"a*exp(-k*x){more}", x, y) for more in ("", "+b*exp(-m*x)"))
    assert fitlens.compare(one, two).f == pytest.approx((one.sse - two.sse) / 2 / two.s**2)


def test_the_examples_in_the_manual_run():
    page = Path(__file__).resolve().parents[3] / "docs/curves.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted > 15
    assert not result.failed


@pytest.mark.parametrize("reading", [900, -900])
def test_a_logarithm_is_not_said_to_have_a_limit(reading):
    fit = fitlens.fit_curve("logarithmic", [1, 2, 4, 8, 16], [1.2, 2.1, 3.3, 4.7, 6])
    with pytest.raises(fitlens.FitlensError, match="anywhere near the data"):
        fit.inverse_predict(reading)
