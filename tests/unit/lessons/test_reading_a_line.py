"""The numbers in context, against statsmodels."""

from functools import partial

import pytest

from unit.lessons.oracle import drawn, ols
from unit.lessons.reader import Reader

at = partial(Reader, "reading-a-line")


@pytest.mark.parametrize(("start", "run"), [(178, 1), (200, 30)])
def test_the_rise_is_the_slope_times_the_run_anywhere(start, run):
    reader = at("slope").set("start", start).set("run", run)
    x, y = drawn(reader)
    assert reader.stats["rise"] == pytest.approx(ols(y, x).params[1] * run)


def test_the_intercept_is_the_negative_prediction_at_zero():
    reader = at("intercept").set("flipper", 0)
    x, y = drawn(reader)
    assert 0 > reader.stats["prediction"] == pytest.approx(ols(y, x).params[0])


def test_a_residual_is_observed_minus_predicted_and_the_question_gives_its_size():
    reader = at("residual")
    x, y = drawn(reader)
    line = ols(y, x)
    assert reader.stats["residual"] == -int(reader.values["gap"])
    reader.move("bird", 0, 185, 4000)
    assert reader.stats["residual"] == round(4000 - line.predict([1, 185])[0])
    assert "heavier than" in reader.text


def test_the_cars_slope_is_put_into_dollars():
    reader = at("check")
    x, y = drawn(reader)
    assert int(reader.values["dollars"]) == round(-1000 * ols(y, x).params[1], -1)
