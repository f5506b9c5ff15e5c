import random

import numpy as np
import pytest
import statsmodels.api as sm

from unit.lessons.reader import Reader
from unit.published import computed, dataset, printed, published

AGE, PRICE = dataset("civics")["Age"], dataset("civics")["Price"]

# From the documentation of the R package kvr2.
KVALSETH = {
    ("first", "line"): "9808 9808 9808 9808 9808 9808 9966 9966 9778",
    ("first", "origin"): "9777 10836 10830 9783 9808 9808 9961 9961 9717",
    ("first", "power"): "9777 10984 10983 9778 9816 9811 9961 10232 9706",
    ("second", "power"): "9019 5858 5825 9051 9668 9498 9392 6879 9782",
}


def reader(step, **options):
    return Reader("r2-versus-r-squared", step, **options)


def civics(quantity, **options):
    return published(f"climent/civics/{quantity}", **options)


def test_no_placing_of_the_cars_parts_them_for_the_usual_line():
    step, rng = reader("equal"), random.Random(0)
    assert step.stats == {"r2": civics("linear/r2"), "r_squared": civics("linear/r2")}
    for index in range(16):
        step.move("cars.equal", index, rng.uniform(0, 18), rng.uniform(0, 20))
        assert "Here both are" in step.text


@pytest.mark.parametrize("doublings", [-4, 3])
def test_weights(doublings):
    weights = np.where(AGE > 8, 2.0**doublings, 1)
    r2 = sm.WLS(PRICE, sm.add_constant(AGE), weights).fit().rsquared
    step = reader("weights").set("doublings", doublings)
    assert step.stats == {"r2": pytest.approx(r2), "r_squared": civics("linear/r2")}
    assert f"Here R² is {r2:.3f} and r² is 0.825." in step.text


def test_no_intercept():
    assert reader("origin").set("origin", True).stats == {
        "r_squared": civics("linear/r2"),
        "r2": civics("through-origin/r2_centered"),
        "uncentred_r2": civics("through-origin/r2_uncentered"),
    }


def test_a_line_placed_by_hand():
    assert reader("by-hand").stats == {
        "r_squared": civics("linear/r2"),
        "r2": civics("hand-line-16-minus-age/r2_price"),
        "fitted_squared": civics("hand-line-16-minus-age/cor2_price_fitted"),
    }


def test_a_near_tie_is_shown_with_enough_digits_to_differ():
    b0, b1 = (computed(f"climent/civics/linear/{name}") for name in ("b0", "b1"))
    ages = np.array([2, 14.5])
    step = reader("by-hand").place("handles", ages, b0 + b1 * ages + 0.02)
    assert "R² is 0.82490 and r² is 0.82492" in step.text


def test_a_transformed_response_and_a_nonlinear_fit():
    assert reader("curves").set("curve", "log").stats == {
        "r_squared": civics("linear/r2"),
        "r2": civics("exponential-log10/r2_price"),
        "fitted_squared": civics("exponential-log10/cor2_price_fitted"),
        "log_r2": civics("exponential-log10/r2"),
    }
    assert reader("curves").set("curve", "direct").stats == {
        "r_squared": civics("linear/r2"),
        "r2": civics("exponential-direct/r2_price"),
        "fitted_squared": civics("exponential-direct/cor2_price_fitted", rel=1e-6),
    }


def test_a_curve_that_cannot_be_fitted_says_why():
    assert "no logarithm" in reader("curves").set("curve", "log").move("cars.curves", 0, 1, -1).text
    step = reader("curves").set("curve", "direct").place("cars.curves", [5] * 16, PRICE)
    assert "No exponential" in step.text and step.stats["r2"] is None


def test_new_data():
    assert reader("new-data").set("test", "each").stats["r2"] == civics("linear/predicted_r2_price")
    older = AGE > 5
    misses = PRICE[older] - np.polyval(np.polyfit(AGE[~older], PRICE[~older], 1), AGE[older])
    r2 = 1 - np.mean(misses**2) / PRICE[older].var()
    r_squared = np.corrcoef(AGE[older], PRICE[older])[0, 1] ** 2
    step = reader("new-data").set("test", "older")
    assert r2 < 0 and step.stats == pytest.approx({"r2": r2, "r_squared": r_squared})
    assert "at least two cars" in step.place("cars.new-data", AGE / 10, PRICE).text


def test_several_predictors():
    with_population = computed("climent/bank-robbery/all/r_robbery_population")
    assert reader("several").stats == {
        "r_squared_unemployed": published("climent/bank-robbery/all/r2"),
        "r_squared_population": pytest.approx(with_population**2),
        "r2": published("climent/bank-robbery/all/r2_with_population"),
    }


@pytest.mark.parametrize(("data", "model"), KVALSETH)
def test_kvalseths_nine(data, model):
    shown = reader("nine").set("dataset", data).stats
    expected = [int(digits) / 10_000 for digits in KVALSETH[data, model].split()]
    assert [shown[f"r2_{k}_{model}"] for k in range(1, 10)] == pytest.approx(expected, abs=5.1e-5)


def test_table_two_agrees_but_for_the_misprint():
    step = reader("table-2")
    quantities = ("multiple_r", "r2", "adj_r2", "s", "f", "p")
    for quantity, row in zip(quantities, step.scene["tables"][0]["rows"], strict=True):
        for model, (text, cell) in enumerate([row[1:3], row[3:5]], 1):
            key = f"ijomah/table-2/model-{model}/{quantity}"
            assert (text, cell["value"]) == (printed(key), published(key))
            assert ("*" in cell["text"]) == (text == "0.889")
    assert "is **0.899**, not 0.889" in step.text


def test_the_closing_argument_shows_table_one():
    shown = reader("argument").stats
    assert shown["r_squared"] == published("ijomah/table-1/y~x/r_squared")
    assert shown["r2"] == published("ijomah/table-1/y~x/r2")
    assert shown["s_back"] == published("ijomah/table-1/x~y/rmse")
