"""Tests and intervals that must hold with few rows."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

import fitlens


def scores(method, x, every_y):
    if method == "spearman":
        ranks = stats.rankdata(every_y, axis=1)
        return (ranks - ranks.mean()) @ stats.rankdata(x)
    signs = np.sign(every_y[:, None, :] - every_y[:, :, None]) * np.sign(x - x[:, None])
    return signs.sum(axis=(1, 2))


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_rank_p_values_count_every_pairing(method):
    assert fitlens.correlate([1, 2, 3], [10, 20, 40], method).p_value == pytest.approx(1 / 3)
    random = np.random.RandomState(0)
    for n, values in itertools.product(range(2, 8), (2, 3, 5, 1000)):
        x, y = random.randint(values, size=(2, n))
        if np.ptp(x) and np.ptp(y):
            every = np.abs(scores(method, x, np.array(list(itertools.permutations(y)))))
            expected = (every >= every[0] - 1e-9).mean()
            assert fitlens.correlate(x, y, method).p_value == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_rank_p_values_are_exact_beyond_what_can_be_listed(method):
    x = np.arange(12)
    assert fitlens.correlate(x, x, method).p_value * math.factorial(12) == pytest.approx(2)
    values, group = np.random.RandomState(1).normal(size=30), np.arange(30) < 4
    expected = stats.mannwhitneyu(values[group], values[~group], method="exact").pvalue
    assert fitlens.correlate(values, group, method).p_value == pytest.approx(expected)
    rare, marked = np.arange(60) < 2, np.isin(np.arange(60), [1, 2])
    expected = stats.fisher_exact([[1, 1], [1, 57]]).pvalue
    assert fitlens.correlate(rare, marked, method).p_value == pytest.approx(expected)
    assert fitlens.correlate(range(20), range(20), method).p_value > 0


@pytest.mark.parametrize(("n", "skewed"), [(8, False), (8, True), (20, False), (20, True)])
def test_the_bootstrap_interval_covers_the_true_slope(n, skewed):
    random, covered = np.random.RandomState(n), 0
    for seed in range(500):
        x = random.exponential(size=n) if skewed else np.arange(n)
        low, high = fitlens.bootstrap(x, 2 * x + random.normal(size=n), 500, seed).slope.interval
        covered += low < 2 < high
    assert 0.93 <= covered / 500 < 0.995
