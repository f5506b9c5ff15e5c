"""Both intervals, against statsmodels, and what lands in them."""

from functools import partial

import numpy as np
import pytest

from unit.lessons.oracle import drawn, ends, ols, own
from unit.lessons.reader import Reader

at = partial(Reader, "prediction")
X = np.arange(60.0)
WOBBLE = np.sin(2.4 * X)


@pytest.mark.parametrize("data", [None, own(X, X / 9 + WOBBLE)])
@pytest.mark.parametrize("place", [0, 36, 100])
def test_both_intervals_are_those_of_statsmodels(place, data):
    reader = at("check", data=data).set("at", place)
    x, y = drawn(reader)
    expected = ols(y, x).get_prediction([1, float(reader.values["at"].split()[0])])
    assert ends(reader, "interval") == pytest.approx(expected.conf_int()[0])
    assert ends(reader, "prediction_interval") == pytest.approx(expected.conf_int(obs=True)[0])


def test_real_new_penguins_miss_the_confidence_band_and_land_in_the_prediction_band():
    reader = at("new-points").set("landed", 300).set("for-one", True)
    (x, y), (new_x, new_y) = drawn(reader), np.hstack([drawn(reader, 1), drawn(reader, 2)])
    expected = ols(y, x).get_prediction(np.column_stack([np.ones(300), new_x]))
    for name, for_one in ("in_mean", False), ("in_one", True):
        low, high = expected.conf_int(obs=for_one).T
        assert reader.stats[name] == np.mean((low <= new_y) & (new_y <= high))
    assert reader.stats["in_mean"] < 0.5 and 0.9 < reader.stats["in_one"] < 0.97


def test_only_the_interval_for_the_mean_closes_up():
    small, large = at("more-data"), at("more-data").set("doublings", 8)
    for name, low, high in ("interval", 0, 0.1), ("prediction_interval", 0.5, 1.5):
        assert low < np.ptp(ends(large, name)) / np.ptp(ends(small, name)) < high


@pytest.mark.parametrize(("r2", "share"), [(0.9, 0.32), (0.75, 0.5), (0, 1)])
def test_the_margin_goes_as_the_root_of_what_is_unexplained(r2, share):
    stats = at("high-r2").set("r2", r2).stats
    left = stats["prediction_interval"] / stats["prediction_interval_blind"]
    assert left == pytest.approx(share, abs=0.01)


def test_whether_extrapolation_holds_is_computed():
    reader = at("beyond").set("ahead", 100)
    assert reader.stats["r2"] > 0.98 and reader.stats["caught"] < 0.1
    assert at("beyond", data=own(X, X + WOBBLE)).view["facts"] == ["own", "holds"]
    assert at("beyond", data=own(X, X**2 + WOBBLE)).view["facts"] == ["own", "fails"]
    assert "at least 5 rows" in at("beyond", data=own(X[:6], WOBBLE[:6])).view["unsuited"]


@pytest.mark.parametrize(("x", "shown"), [(205.2, "205 mm"), (-1e6, "172 mm"), (1e6, "222 mm")])
def test_the_handle_works_the_slider_within_the_data(x, shown):
    assert at("check").move("at-handle", 0, x, 0).values["at"] == shown


def test_a_band_that_holds_is_not_said_to_fail():
    x = np.arange(40.0)
    reader = Reader("prediction", "beyond", data=own(x, x + np.sin(2.4 * x)))
    assert "This time it held" in reader.text and "fail badly" not in reader.text


@pytest.mark.parametrize(("step", "slider"), [("new-points", "landed"), ("beyond", "ahead")])
def test_the_explanation_counts_every_case_however_few_have_landed(step, slider):
    few, every = (at(step).set(slider, 5), at(step).set(f"explained.{step}", True))
    assert few.set(f"explained.{step}", True).values == every.values and few.stats != every.stats
