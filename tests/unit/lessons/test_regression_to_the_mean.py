"""Extremes fall back, in both directions, by as much as r says."""

from functools import partial

import numpy as np
import pytest

from unit.lessons.oracle import drawn, ols
from unit.lessons.reader import Reader

at = partial(Reader, "regression-to-the-mean")


@pytest.mark.parametrize("end", ["top", "bottom"])
def test_the_extremes_keep_some_of_their_lead_and_r_of_it_on_average(end):
    reader, kept = at("retest").set("end", end), []
    for _ in range(100):
        kept.append((reader.stats["mean_second"] - 60) / (reader.stats["mean_first"] - 60))
        reader.do("redraw")
    assert 0 < kept[0] < 1
    assert np.mean(kept) == pytest.approx(0.6, abs=0.04)


@pytest.mark.parametrize(("luck", "expected"), [(0, 80), (40, 72), (100, 60)])
def test_luck_decides_how_far_a_score_falls_back(luck, expected):
    assert at("luck").set("luck", luck).stats["prediction"] == pytest.approx(expected)


@pytest.mark.parametrize(("r", "sd"), [(0.5, 20), (-0.85, 7), (0, 10), (1, 5)])
def test_the_slope_is_r_times_the_ratio_of_the_sds(r, sd):
    reader = at("formula").set("r", r).set("sd-y", sd)
    x, y = drawn(reader)
    assert [reader.stats["slope"], ols(y, x).params[1]] == pytest.approx([r * sd / 10] * 2)
    assert [x.std(ddof=1), y.std(ddof=1)] == pytest.approx([10, sd])


def test_hot_days_have_milder_days_both_after_and_before_them():
    for reader in at("hot-days"), at("backwards").set("backwards", True):
        x, y = drawn(reader)
        assert reader.stats["mean_y"] == pytest.approx(y[(x >= 31) & (x <= 33)].mean())
        assert y.mean() + 0.5 < reader.stats["mean_y"] < reader.stats["mean_x"] - 1
