import pytest

from unit.lessons.reader import Reader
from unit.published import computed, published

MODELS = {name: name for name in ("linear", "quadratic", "cubic")}
MODELS["exponential"] = "exponential-log10"
ANOVA = {
    "ss_regression": "ssr",
    "ss_residual": "sse",
    "ss_total": "sst",
    "df_residual": "df_error",
    "f_regression": "f",
    "p_regression": "p",
}


@pytest.mark.parametrize("model", MODELS)
def test_each_curve_has_its_published_numbers(model):
    key = f"climent/civics/{MODELS[model]}"
    stats = Reader("choosing-a-curve", "four-curves").set("model", model).stats
    assert stats["r2"] == published(f"{key}/r2_price")
    for ours, theirs in ANOVA.items():
        assert stats[ours] == published(f"{key}/{theirs}")
    summary = Reader("choosing-a-curve", "scores").stats
    assert summary[f"predicted_r2_{model}"] == published(f"{key}/predicted_r2_price")
    for age in 16, 20:
        slid = Reader("choosing-a-curve", "beyond").set("age", age).stats
        assert 1000 * slid[f"price_{model}"] == published(f"{key}/dollars_at_{age}")
        assert 1000 * summary[f"at_{age}_{model}"] == published(f"{key}/dollars_at_{age}")


def test_the_cubic_wins_even_leave_one_out():
    text = Reader("choosing-a-curve", "scores").text
    assert "highest for the cubic. At 20 years the cubic asks $9,307" in text and "−$4,214" in text


def test_absurd_prices_are_named_only_where_they_occur():
    reader = Reader("choosing-a-curve", "beyond")
    zero = computed("climent/civics/linear/age_at_zero_price")
    turn = computed("climent/civics/quadratic/age_at_minimum")
    assert "No curve is below zero or rising" in reader.text
    for age, claim in (zero, "linear fit is below zero"), (turn, "quadratic fit rises"):
        assert claim not in reader.set("age", age - 0.1).text
        assert claim in reader.set("age", age + 0.1).text


def test_r2_depends_on_the_scale():
    reader, key = Reader("choosing-a-curve", "two-scales"), "climent/civics/exponential-log10"
    assert reader.stats == {"log_r2": published(f"{key}/r2"), "r2": published(f"{key}/r2_price")}
    stats = reader.move("scaled", 9, 13, 0.12).stats
    assert stats["log_r2"] < stats["r2"] - 0.1


def test_a_free_car_leaves_no_exponential_rather_than_one_fitted_to_fewer_cars():
    reader = Reader("choosing-a-curve", "four-curves").set("model", "exponential")
    assert reader.move("cars", 2, 16, 0).stats["r2"] is None
    assert "no logarithm" in reader.text
