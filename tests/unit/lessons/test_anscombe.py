import numpy as np
import pytest

from unit.lessons.reader import Reader
from unit.published import dataset, published

QUARTET = dataset("anscombe")
KEYS = {"intercept": "b0", "slope": "b1", "se_slope": "se_b1"}
KEYS |= {key: key for key in ("s", "r", "r2", "ssr", "sse", "sst")}
SHARED_BY_ANY_N = ("intercept", "slope", "r", "r2")


def test_the_published_summaries_come_before_the_odd_plots():
    opening = Reader("anscombe", "summaries", predicted=False).scene
    assert [figure["title"] for figure in opening["figures"]] == ["Set A"]
    assert [row[0] for row in opening["tables"][0]["rows"]] == list("ABCD")
    assert len(Reader("anscombe", "summaries").scene["figures"]) == 4
    reader = Reader("anscombe", "summaries").set("show", "numbers")
    for name in "ABCD":
        for ours, theirs in KEYS.items():
            assert reader.stats[f"{ours}_{name}"] == published(f"climent/anscombe/{name}/{theirs}")


def test_the_residual_plots_show_residuals():
    plots = Reader("anscombe", "residuals").marks("points")[4:]
    for name, points in zip("ABCD", plots, strict=True):
        assert points["y"] @ points["y"] == published(f"climent/anscombe/{name}/sse")


def test_a_changed_set_loses_its_story():
    reader = Reader("anscombe", "residuals").move("set.B", 0, 3, 13)
    titles = [figure["title"] for figure in reader.scene["figures"][:4]]
    assert titles == ["A: sound", "Set B", "C: outlier", "D: influential"]


def test_each_remedy():
    reader = Reader("anscombe", "remedies").set("repair", True)
    assert reader.stats["r2_after"] > 0.99999
    x, y = (QUARTET[name][QUARTET["CX"] != 13] for name in ("CX", "CY"))
    assert reader.set("repaired", "C").stats["slope_after"] == pytest.approx(np.polyfit(x, y, 1)[0])
    assert reader.set("repaired", "D").stats["slope_after"] is None
    assert "no slope at all" in reader.text
    assert "no slope at all" not in reader.move("set.D", 0, 10, 7).text


def assert_like_set_a(reader, keys=SHARED_BY_ANY_N):
    for key in keys:
        assert reader.stats[f"{key}_Yours"] == published(f"climent/anscombe/A/{KEYS[key]}")
    shown = reader.marks("points")[-1]
    assert np.corrcoef(shown["x"], shown["y"])[0, 1] == published("climent/anscombe/A/r")


@pytest.mark.parametrize("shape", ["heart", "star", "spiral"])
def test_a_ready_shape_takes_on_the_statistics_of_set_a(shape):
    reader = Reader("anscombe", "draw").set("sketch.shape", shape)
    assert_like_set_a(reader)
    assert_like_set_a(reader.set("eleven", True), [*SHARED_BY_ANY_N, "s"])


def test_strokes_and_taps_add_up_and_a_straight_line_is_declined():
    reader = Reader("anscombe", "draw").set("sketch", [[1, 1], [9, 1]])
    assert "not in one line" in reader.text
    before = len(reader.marks("points")[0]["x"])
    assert reader.set("sketch", [[5, 8]]).stats["n_Yours"] == before + 1
    assert_like_set_a(reader)
    assert "not in one line" in reader.do("sketch.clear").text


@pytest.mark.parametrize("slope", [1 / 3, -0.7, 1])
def test_a_slanted_straight_line_is_declined_too(slope):
    stroke = [[x, 5 + slope * (x - 5)] for x in (1, 3.7, 9)]
    assert "not in one line" in Reader("anscombe", "draw").set("sketch", stroke).text


def test_endless_scribbling_is_thinned():
    reader, rng = Reader("anscombe", "draw"), np.random.default_rng(1)
    for _ in range(5):
        assert_like_set_a(reader.set("sketch", rng.uniform(-1, 11, (300, 2)).tolist()))
