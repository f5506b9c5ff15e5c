"""One curve fitted to several groups. The puromycin values are SciPy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fitlens
from fitlens.formulas.expressions import evaluate, variable
from fitlens.formulas.notation import parse_formula
from fitlens.models.curve_table import CURVES

X = np.tile(np.arange(1.0, 16), 3)
GROUP = np.repeat([4, 10, 6], 15)
TRUTHS = {
    "exponential": [3, 0.2],
    "power": [2, 1.5],
    "logarithmic": [1, 2],
    "logistic": [9, 0.7, 6],
    "saturating": [8, 3],
    "approach": [5, 0.3, 2],
    "dose-response": [2, 9, 5, -3],
    "gaussian": [4, 7, 2, 1],
    "sine": [3, 6, 1, 2],
}


def readings(name):
    curve = CURVES[name]
    expression = parse_formula(curve.formula, {"x": variable("x")}, curve.coefficients).expression
    y = evaluate(expression, {"x": X}, np.outer(TRUTHS[name], 1 + GROUP / 40))
    return y + np.ptp(y) / 500 * fitlens.RandomStream(0).normal(len(X))


@pytest.mark.parametrize("model", ["michaelis-menten", "Vmax*x/(Km+x)"])
def test_puromycin_raises_vmax(shared, model):
    table = fitlens.read_table(shared("data/puromycin.csv"))
    x, groups = {"conc": table["conc"]}, {"state": table["state"]}
    fit = fitlens.fit_curve(
        model, x, table["rate"], groups=groups, shared=["Km"], reference="untreated"
    )
    assert fit.terms == ("Vmax[untreated]", "Vmax[treated]", "Km")
    assert_allclose(fit.coefficients, [166.604, 166.604 + 42.0260, 0.0579718], rtol=1e-5)
    (gap,) = fit.differences
    assert_allclose([gap.value, gap.standard_error, gap.t**2], [42.0260, 6.27214, 44.896], 1e-4)
    test = fitlens.compare(fitlens.fit_curve(model, x, table["rate"]), fit)
    assert test.f == pytest.approx(44.9433, rel=1e-5) == fitlens.compare(fit.pooled, fit).f
    assert fit.equations["treated"] == "y = 208.63·conc/(0.057972 + conc)"
    assert fit.predict({"conc": 1e9, "state": "treated"}) == pytest.approx([208.630], rel=1e-5)


@pytest.mark.parametrize("name", CURVES)
def test_with_nothing_shared_each_group_has_the_curve_that_it_has_alone(name):
    y = readings(name)
    fit = fitlens.fit_curve(name, X, y, groups=GROUP, sigma=0.1)
    assert fit.groups == ("4", "6", "10")
    for group in fit.groups:
        rows = int(group) == GROUP
        alone = fitlens.fit_curve(name, X[rows], y[rows], sigma=0.1)
        own = [row for row in fit.estimates if row.group == group]
        assert_allclose([row.value for row in own], alone.coefficients, rtol=1e-7)
        assert_allclose([row.standard_error for row in own], alone.standard_errors, rtol=1e-6)


def test_a_group_too_small_for_a_curve_of_its_own_can_share_one():
    y = np.where(GROUP == 10, 12, 8) * X / (3 + X)
    y[16:30] = np.nan
    fit = fitlens.fit_curve("saturating", X, y, groups=GROUP, shared="Km", reference=10)
    assert_allclose(fit.coefficients, [12, 8, 8, 3])
    assert fit.without(15).groups == ("4", "6")


def test_groups_on_years_measure_x_from_near_the_data():
    y = GROUP * np.exp(0.5 * X)
    fit = fitlens.fit_curve("exponential", X + 2000, y, groups=GROUP, shared=["b"])
    assert_allclose(fit.coefficients, [4, 6, 10, 0.5])
    assert "x is measured from 2000." in fit.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": GROUP, "shared": ["K"]}, "no coefficient K to share"),
        ({"groups": GROUP, "reference": 5}, "Its groups are 4, 6 and 10"),
        ({"groups": X * 0}, "fewer than two groups"),
        ({"groups": np.arange(45)}, "at least 90 usable rows"),
        ({"groups": {"a": GROUP, "b": GROUP}}, "one column of groups"),
        ({"shared": ["Km"]}, "need `groups`"),
    ],
)
def test_a_bad_choice_says_what_is_wrong(options, message):
    with pytest.raises(fitlens.FitlensError, match=message):
        fitlens.fit_curve("saturating", X, readings("saturating"), **options)
