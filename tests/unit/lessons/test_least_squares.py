import numpy as np
import pytest

from unit.lessons.reader import Reader
from unit.published import computed, dataset, published

AGE, PRICE = dataset("civics").values()
B0, B1, SSE = (f"climent/civics/linear/{name}" for name in ("b0", "b1", "sse"))


def sse(intercept, slope):
    return ((PRICE - intercept - slope * AGE) ** 2).sum()


def test_a_handle_turns_the_line_about_the_other():
    reader = Reader("least-squares", "by-hand").move("handles", 0, 0, 14).move("handles", 1, 0, 1)
    handles = reader.marks("points")[-1]
    assert handles["y"] == pytest.approx([14, 1])
    assert reader.stats["sse"] == pytest.approx(sse(*np.polyfit(handles["x"], [14, 1], 1)[::-1]))
    assert reader.stats["least_sse"] == published(SSE)
    assert "more than the least possible" in reader.text


def test_the_dot_and_the_line_are_one():
    reader = Reader("least-squares", "map").move("dot", 0, computed(B0), computed(B1))
    assert reader.stats == {"sse": published(SSE), "least_sse": published(SSE), "excess": 0}
    near = Reader("least-squares", "by-hand").set("line", [14.3, -0.93])
    assert "within 2% of the least" in near.text


@pytest.mark.parametrize(("intercept", "slope"), [(6, -2), (19, 0.4), (6, 0.4), (19, -2)])
def test_the_handles_stay_within_reach(intercept, slope):
    reader = Reader("least-squares", "map").move("dot", 0, intercept, slope)
    plot = reader.scene["figures"][0]
    heights = plot["marks"][-1]["y"]
    assert ((plot["y"]["min"] < heights) & (heights < plot["y"]["max"])).all()


def test_each_contour_joins_lines_with_the_sse_written_on_it():
    reader = Reader("least-squares", "map")
    (labels,) = reader.marks("labels")
    assert list(map(sse, labels["x"], labels["y"])) == pytest.approx(
        list(map(int, labels["texts"]))
    )
    own_ring = reader.marks("path")[-1]
    assert list(map(sse, own_ring["x"], own_ring["y"]))[:-1] == pytest.approx([sse(11, -0.25)] * 80)


@pytest.mark.parametrize("tilt", [0, 0.6])
def test_residuals_cancel_for_any_line_through_the_means(tilt):
    stats = Reader("least-squares", "balance").set("tilt", tilt).stats
    slope = computed(B1) + tilt
    assert stats["sse"] == pytest.approx(sse(PRICE.mean() - slope * AGE.mean(), slope))
    assert stats["above"] == pytest.approx(-stats["below"])
    assert stats["residual_sum"] == 0


def test_the_sums_on_screen_solve_to_the_published_line():
    reader = Reader("least-squares", "normal-equations")
    n, sx, sy, sxx, sxy = (reader.stats[k] for k in ("n", "sum_x", "sum_y", "sum_xx", "sum_xy"))
    assert list(np.linalg.solve([[n, sx], [sx, sxx]], [sy, sxy])) == [published(B0), published(B1)]
    assert [reader.stats["intercept"], reader.stats["slope"]] == [published(B0), published(B1)]
    for line in reader.marks("path")[-2:]:
        assert np.polyval(np.polyfit(line["x"], line["y"], 1), computed(B0)) == published(B1)


@pytest.mark.parametrize("step", ["map", "normal-equations"])
def test_no_best_line_is_claimed_when_all_ages_are_equal(step):
    assert (
        "every car at the same Age"
        in Reader("least-squares", step).place("cars", AGE * 0 + 5, PRICE).text
    )
