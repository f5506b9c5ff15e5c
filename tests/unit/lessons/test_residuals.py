"""Bends, fans, the line-up and the ladder, against statsmodels."""

from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import kurtosis
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from fitlens_app.lessons.residuals.shapes import bend_in
from fitlens_app.lessons.shared.examples import example
from unit.lessons.oracle import drawn, ols, own
from unit.lessons.reader import Reader

at = partial(Reader, "residuals")
ENGEL = sm.datasets.engel.load_pandas().data
X = np.linspace(1, 20, 40)
WOBBLE = np.sin(2.4 * np.arange(40))


def test_a_bend_is_what_a_squared_term_removes():
    y = X + 0.01 * X**2 + WOBBLE
    line, curve = ols(y, X), ols(y, X, X**2)
    assert bend_in(X, y) == pytest.approx((1 - curve.ssr / line.ssr, curve.pvalues[2]))


def test_the_verdict_on_a_bend_follows_the_points():
    reader = at("bend")
    assert reader.view["facts"] == ["bends"] and "bend, so" in reader.text
    x, _ = drawn(reader)
    assert "no clear bend" in reader.place("points", x, x - 1640 + (-1) ** x).text
    assert at("bend", data=own(X, X + WOBBLE)).view["facts"] == ["own", "straight"]


def panels(reader):
    heights = drawn(reader)[1].reshape(6, -1)
    return heights - heights.mean(axis=1, keepdims=True)


def test_only_the_named_plot_is_real_and_it_stays_put_among_new_decoys():
    reader, some = at("line-up"), ENGEL[ENGEL.income < 2000]
    residuals, real = ols(some.foodexp, some.income).resid, "ABCDEF".index(reader.values["real"])
    for _ in range(3):
        plots = panels(reader.do("redraw"))
        assert [np.corrcoef(p, residuals)[0, 1] > 0.9999 for p in plots] == [
            k == real for k in range(6)
        ]
        assert plots.std(axis=1) == pytest.approx(plots[real].std())
        assert plots @ some.income == pytest.approx(0, abs=0.05)


def test_the_real_plot_stands_out_from_its_decoys():
    reader = at("line-up")
    x = ENGEL.income[ENGEL.income < 2000]
    fans = [np.corrcoef(x, np.abs(plot))[0, 1] for plot in panels(reader)]
    assert fans.pop("ABCDEF".index(reader.values["real"])) > 0.5 and max(fans) < 0.15


def test_a_tap_answers_the_line_up_once():
    reader = at("line-up", predicted=False).set("pick", [[1.4, -1.7]])
    assert reader.view["answer"] == 4
    assert reader.set("pick", [[0.5, -0.5]]).view["answer"] == 4


def test_the_fan_is_measured_on_the_residuals():
    line, reader = ols(ENGEL.foodexp, ENGEL.income), at("fan").set("window", 100)
    richest = line.resid[np.argsort(ENGEL.income.to_numpy())[-58:]]
    expected = {"s": line.scale**0.5, "error": np.mean(richest**2) ** 0.5}
    assert reader.stats == pytest.approx(expected, rel=1e-4)
    assert reader.view["asks"] and not at("fan", data=own(X, X + WOBBLE)).view["asks"]


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0, 1), (-0.5, 2), (0.3, 0)])
def test_the_ladder_plots_the_powers(p, q):
    reader, pair = at("ladder").set("x-power", p).set("y-power", q), example("countries", "nation")
    x, y = (v**k / k if k else np.log(v) for v, k in ((pair.x.values, p), (pair.y.values, q)))
    assert np.corrcoef(*drawn(reader))[0, 1] == pytest.approx(np.corrcoef(x, y)[0, 1])
    assert reader.stats["bend"] == pytest.approx(1 - ols(y, x, x * x).ssr / ols(y, x).ssr)


@pytest.mark.parametrize(
    ("y", "best", "way"),
    [(9 * np.log(X), "y against log x", "down"), (X**2 / 9, "y against x²", "up")],
)
def test_the_way_along_the_ladder_is_computed(y, best, way):
    reader = at("ladder", data=own(X, y + WOBBLE / 4))
    assert (reader.values["best"], reader.view["facts"]) == (best, ["own", way])
    assert ("each doubling of x adds" in reader.text) == (way == "down")


def test_a_power_law_needs_both_logs_which_the_explanation_shows():
    x = np.exp(X / 2)
    reader = at("ladder", data=own(x, x**0.75 * np.exp(WOBBLE))).set("explained.ladder", True)
    assert reader.values["best"] == "log y against log x" and not reader.view["asks"]
    assert "each doubling of x multiplies" in reader.text and "adds" not in reader.text
    assert [control["value"] for control in reader.scene["controls"]] == [0, 0]
    assert reader.set("x-power", 1).scene["controls"][0]["value"] == 1


def test_the_ladder_needs_a_positive_column():
    assert "above zero" in at("ladder", data=own(X - 5, WOBBLE)).view["unsuited"]
    assert [c["id"] for c in at("ladder", data=own(X - 5, X**2)).scene["controls"]] == ["y-power"]


def test_the_residuals_that_are_called_sound_have_no_bend_or_fan():
    x, y = drawn(at("check"))
    assert ols(y, x, x * x).pvalues[2] > 0.2
    assert het_breuschpagan(ols(y, x).resid, sm.add_constant(x))[1] > 0.2


def test_data_with_no_bend_are_not_told_to_lose_it():
    text = at("ladder", data=own(X, X + WOBBLE)).text
    assert "no clear bend" in text and "lose their bend" not in text


def test_each_warning_sign_is_on_show_before_any_answer():
    figures = at("patterns", predicted=False).scene["figures"]
    runs, tails, binary, bars = (
        next(mark["y"] for mark in figure["marks"] if mark["kind"] == "points")
        for figure in figures
    )
    assert durbin_watson(runs) < 0.7 and kurtosis(tails) > 3
    # Each step is along a stripe, or up or down to the other.
    assert len(set(np.round(np.diff(binary), 6))) == 3
    assert np.mean(np.abs(bars) < 0.3) < 0.4
