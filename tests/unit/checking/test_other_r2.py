import numpy as np
import pytest
import statsmodels.api as sm

from fitlens.checks.r2_variants import read_rounded
from fitlens_app import datasets
from unit.checking.states import ask, typed

CIVICS = datasets.load("civics").table
AGE, PRICE = CIVICS["Age"], CIVICS["Price"]


def search(text, state=None):
    scene = ask({**(state or {}), "other_r2": text}, "other-r2", dragging=False)
    words = " ".join(sentence["text"] for sentence in scene["sentences"])
    return words, [row[0] for table in scene["tables"] for row in table["rows"]]


def ols(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


@pytest.mark.parametrize("state", [{}, {"model": "exponential"}])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.871", "Exponential on logs: R² on the log scale"),
        ("0.877", "Exponential on logs: R²"),
        ("0.879", "Exponential on logs: cor(y, ŷ)²"),
        ("0.881", "Exponential fitted directly: R²"),
    ],
)
def test_the_four_values_of_the_civics_exponential(state, text, expected):
    assert search(text, state)[1][0] == expected


@pytest.mark.parametrize(
    "text", ["0.871", "0,871", ".871", "87.1%", "87,1 %", "87.1", "R² = 0.871", "8.71E-01"]
)
def test_a_value_is_read_to_the_digits_typed(text):
    (reading,) = read_rounded(text)
    assert [reading.matches(v) for v in (0.8704, 0.8705, 0.8715, 0.8716)] == [0, 1, 1, 0]


ORIGIN = sm.OLS(PRICE, AGE).fit()
ELSEWHERE = [
    (ols(AGE, PRICE).rsquared_adj, {}, "Line: adjusted R²"),
    (np.corrcoef(AGE, PRICE)[0, 1], {}, "Line: r (not R²)"),
    (ORIGIN.rsquared, {}, "Line through the origin: uncentred R²"),
    (ORIGIN.rsquared_adj, {}, "Line through the origin: adjusted uncentred R²"),
    (1 - ORIGIN.ssr / ORIGIN.centered_tss, {}, "Line through the origin: R²"),
    (ols(np.log(AGE), np.log(PRICE)).rsquared, {}, "Power on logs: R² on the log scale"),
    (ols(np.c_[PRICE, PRICE**2], AGE).rsquared, {}, "Quadratic, with the axes swapped: R²"),
    (ols(AGE, PRICE).rsquared, {"excluded": [2]}, "Line, with the excluded rows: R²"),
    (ols(AGE, PRICE).rsquared, {"weights": "1/x"}, "Line, without weights: R²"),
    (ols(AGE[1:], PRICE[1:]).rsquared, {}, "Line, without the first row: R²"),
    (ols(np.arange(16), PRICE).rsquared, {}, "Line, against the row number: R²"),
]


@pytest.mark.parametrize(("value", "state", "expected"), ELSEWHERE)
def test_what_another_tool_computed_is_recognised(value, state, expected):
    assert search(f"{value:.7f}", state)[1] == [expected]


def test_it_says_when_the_tools_agree_when_none_matches_and_when_many_do():
    assert "the two tools agree" in search("82.5%")[0]
    assert search("0.123456")[0].startswith("None of ")
    assert "most match by chance" in search("0.9")[0]
    assert "Type one number" in search("0.8.7")[0]


def test_several_predictors_and_data_without_an_r2():
    other = np.random.RandomState(0).normal(size=16)
    state = typed({"Age": AGE, "Price": PRICE, "Other": other}, also=["2"])
    adjusted = ols(np.c_[AGE, other], PRICE).rsquared_adj
    assert "adjusted R² for this model" in search(f"{adjusted:.6f}", state)[0]
    alone = search(f"{ols(AGE, PRICE).rsquared:.6f}", state)
    assert alone[1] == ["Line, on Age alone: R²"]
    assert "No model" in search("0.5", typed({"x": [1], "y": [2]}))[0]
