import numpy as np
import pytest
from scipy import stats

from unit.lessons.reader import Reader


def reader(step):
    return Reader("spread-of-x", step)


def line_through(points, rows=slice(None)):
    return stats.linregress(points["x"][rows], points["y"][rows])


def test_r2_runs_from_near_zero_to_near_one_while_the_noise_and_axes_stay():
    steps = [reader("widen").set("width", width) for width in (2, 10, 24, 50, 100)]
    r2 = [step.stats["r2"] for step in steps]
    assert r2 == sorted(r2) and r2[0] < 0.03 and r2[-1] > 0.92
    for step in steps:
        points = step.marks("points")[0]
        assert step.stats["r2"] == pytest.approx(line_through(points).rvalue ** 2)
        assert step.stats["s"] == pytest.approx(steps[0].stats["s"])
        signal = 0.5**2 * points["x"].var()
        assert step.values["limit"] == f"{signal / (signal + 4**2):.3f}"
        assert step.stats["r2"] == pytest.approx(signal / (signal + 4**2), abs=0.06)
        assert step.scene["figures"][0]["y"] == steps[0].scene["figures"][0]["y"]


def test_a_dragged_plant_keeps_its_noise_as_the_range_changes():
    step = reader("widen").set("width", 20).move("plants", 0, 40, 45)
    assert step.marks("points")[0]["y"][0] == 45
    narrow = step.stats["s"], step.scene["figures"][0]["y"]
    step.set("width", 100)
    assert step.marks("points")[0]["y"][0] == 45 - 0.5 * 40
    assert (step.stats["s"], step.scene["figures"][0]["y"]) == (pytest.approx(narrow[0]), narrow[1])


def test_half_the_range_doubles_the_uncertainty():
    wide, narrow = (reader("uncertain").set("repeat-width", width) for width in (40, 20))
    assert wide.stats["se_slope"] == pytest.approx(line_through(wide.marks("points")[0]).stderr)
    assert narrow.stats["se_slope"] == pytest.approx(2 * wide.stats["se_slope"])
    lines = narrow.marks("segments")[0]
    slopes = (lines["y1"] - lines["y0"]) / (lines["x1"] - lines["x0"])
    assert slopes.mean() == pytest.approx(0.5, abs=0.05)
    assert slopes.std() == pytest.approx(narrow.stats["se_slope"], rel=0.3)


def test_selection_lowers_r_but_leaves_the_slope():
    assert reader("selection").stats["n_admitted"] == reader("selection").stats["n"]
    step = reader("selection").set("cutoff", 60)
    (points,) = step.marks("points")
    admitted = line_through(points, points["x"] >= 60)
    assert step.stats["r_admitted"] == pytest.approx(admitted.rvalue)
    assert step.stats["slope_admitted"] == pytest.approx(admitted.slope)
    assert admitted.rvalue < step.stats["r"] - 0.1
    assert admitted.slope == pytest.approx(step.stats["slope"], rel=0.1)


def test_a_low_r2_comes_with_a_clear_slope():
    step = reader("low-r2").set("averages", True)
    people, averages = step.marks("points")
    assert step.stats["r2"] < 0.07 and "is clear of zero" in step.text
    assert step.stats["p"] == pytest.approx(line_through(people).pvalue)
    fifths = people["y"][np.argsort(people["x"])].reshape(5, -1)
    assert averages["y"] == pytest.approx(fifths.mean(axis=1))
    assert "includes zero" in step.move("people", 0, 8, 1e5).text


def test_the_two_labs_differ_in_r2_but_hardly_in_s():
    values = {name: float(text) for name, text in reader("check").values.items()}
    assert values["r2_a"] > 2 * values["r2_b"]
    assert values["s_a"] == pytest.approx(values["s_b"], rel=0.15)
