"""Standard errors, shuffles and coverage, against statsmodels and the long run."""

from functools import partial

import numpy as np
import pytest

from fitlens_app.lessons.shared.sampling import estimates, noise
from unit.lessons.oracle import drawn, ols, own
from unit.lessons.reader import Reader

at = partial(Reader, "slope-inference")


def test_simulated_intervals_are_those_of_statsmodels():
    x, samples = np.arange(9.0) ** 2, noise(3, 9)
    expected = [ols(y, x).conf_int(0.1)[1] for y in samples]
    assert np.transpose(estimates(x, samples).intervals(0.9)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("size", [20, 80])
def test_the_standard_error_is_the_sd_of_the_slopes(size):
    reader = at("samples").set("drawn", 200).set("size", size)
    lines = reader.marks("segments")[0]
    slopes = (lines["y1"] - lines["y0"]) / (lines["x1"] - lines["x0"])
    assert slopes.std() == pytest.approx(reader.stats["se"], rel=0.12)
    assert slopes.mean() == pytest.approx(reader.stats["true_slope"], abs=reader.stats["se"] / 4)
    assert reader.view["asks"]


def test_a_shuffle_keeps_the_values_and_its_share_is_near_the_p_value():
    (x, y), reader = drawn(at("shuffle")), at("shuffle").set("shuffled", 500)
    dealt = drawn(reader)[1]
    assert sorted(dealt) == sorted(y) and list(dealt) != list(y)
    assert reader.stats["steeper"] == pytest.approx(ols(y, x).pvalues[1], abs=0.015)


def test_shuffles_that_tie_count_as_steep():
    reader = at("shuffle", data=own([0.1, 0.1, 0.7, 0.7], [0.1, 0.2, 0.6, 0.9]))
    assert reader.set("shuffled", 500).stats["steeper"] == pytest.approx(8 / 24, abs=0.06)


@pytest.mark.parametrize("level", [50, 95])
def test_intervals_catch_the_true_slope_as_often_as_they_say(level):
    reader = at("coverage").set("level", level)
    shares = [reader.do("redraw").stats["caught"] for _ in range(60)]
    assert np.mean(shares) == pytest.approx(level / 100, abs=3 * np.std(shares) / 60**0.5)


def test_the_output_is_that_of_statsmodels_and_its_verdict_follows_a_drag():
    reader = at("output")
    for verdict in "so we reject", "cannot reject":
        x, y = drawn(reader)
        fit, shown = ols(y, x), [reader.stats[f"{name}b1"] for name in ("", "se_", "t_", "p_")]
        assert shown == pytest.approx([fit.params[1], fit.bse[1], fit.tvalues[1], fit.pvalues[1]])
        assert reader.values["interval"].replace("−", "-") == "{:.1f} to {:.1f}".format(
            *fit.conf_int()[1]
        )
        assert verdict in reader.text
        reader.move("points", 0, 170, 4000)


def test_dependence_harms_most_and_skew_hardly_at_all():
    def caught(fault):
        return at("conditions").set("fault", fault).stats["caught"]

    assert [caught("none"), caught("skewed")] == pytest.approx([0.95, 0.95], abs=0.02)
    assert caught("dependent") < 0.6 < caught("fan") < 0.9
    assert caught("bend") is None


def test_a_large_sample_makes_a_weak_slope_significant():
    large, small = at("check").stats, at("check").set("cases", 100).stats
    assert large["p"] < 0.0001 and small["p"] > 0.3
    assert [large["r2"], small["r2"]] == pytest.approx([0.01, 0.01])


def test_a_perfect_line_has_nothing_to_infer():
    assert "exactly on a line" in at("output", data=own([1, 2, 3], [2, 4, 6])).view["unsuited"]


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (np.arange(30), np.arange(30) + 9 * np.sin(2.4 * np.arange(30)), "evidence against"),
        (np.arange(30), np.arange(30) + 90 * np.sin(2.4 * np.arange(30)), "does not prove"),
        ([-2, 0, 0, 1, 1, 1, 30], [5, 3, 4, -1, 2, 1, 900], "trust the shuffles"),
    ],
)
def test_the_conclusion_from_shuffling_is_that_of_the_data(x, y, words):
    reader = Reader("slope-inference", "shuffle", data=own(np.array(x), np.array(y)))
    assert words in reader.set("explained.shuffle", True).values["conclusion"]
