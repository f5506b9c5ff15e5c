import numpy as np
import pytest

from unit.lessons.reader import Reader
from unit.published import computed, dataset, published

BASE = dataset("outlier-base")
PLACES = [(7.5, 15), (10, 6), (5, 9), (13, 9), (1, 9), (1, 1)]
FIT = {"slope": "b1", "r": "r", "r2": "r2"}
POINT = {"residual": "residual", "leverage": "leverage", "cooks_distance": "cooks_d"}


@pytest.mark.parametrize("name", ["Y", "YY"])
@pytest.mark.parametrize(("x", "y"), PLACES)
def test_the_twelve_experiments(name, x, y):
    alone, added = f"climent/outlier-base/{name}", f"climent/outlier-base/{name}+({x},{y})"
    chosen = (
        Reader("influence", "experiments").set("response", name).set("experiment", f"({x}, {y})")
    )
    for ours, theirs in FIT.items():
        assert chosen.stats[f"{ours}_without"] == published(f"{alone}/{theirs}")
        assert chosen.stats[f"{ours}_with"] == published(f"{added}/{theirs}")
    free = Reader("influence", "three-measures").set("response", name).move("free", 0, x, y)
    tabled = Reader("influence", "check").set("response", name).stats
    for ours, theirs in POINT.items():
        assert free.stats[ours] == published(f"{added}/{theirs}")
        assert tabled[f"{ours}_{name}{PLACES.index((x, y))}"] == published(f"{added}/{theirs}")


@pytest.mark.parametrize(
    ("place", "verdict"),
    [
        ((8, 10), "ordinary on all three counts"),
        ((7.5, 15), "an outlier, but neither high in leverage nor influential"),
        ((1, 1), "high in leverage, but neither an outlier nor influential"),
        ((1, 9), "an outlier, high in leverage and influential"),
    ],
)
def test_the_three_measures_are_told_apart(place, verdict):
    reader = Reader("influence", "three-measures").move("free", 0, *place)
    assert f"This point is {verdict}." in reader.text


def test_the_corner_inflates_r2_on_y_and_is_influential_on_yy():
    reader = Reader("influence", "corner")
    assert reader.stats["r2_with_Y"] == published("climent/outlier-base/Y+(1,1)/r2")
    assert reader.stats["cooks_distance_YY"] == published("climent/outlier-base/YY+(1,1)/cooks_d")
    assert reader.values["verdict_YY"].startswith("high in leverage and influential")


@pytest.mark.parametrize("key", ["slope", "r"])
def test_the_map_agrees_with_refitting(key):
    raises, lowers = Reader("influence", "map").set("mapped", key).marks("cells")
    left, bottom, right, top = raises["extent"]
    shares = (np.arange(raises["columns"]) + 0.5) / raises["columns"]
    changes = []
    for new_y in bottom + shares * (top - bottom):
        for new_x in left + shares * (right - left):
            (sxx, sxy), (_, syy) = np.cov([*BASE["X"], new_x], [*BASE["Y"], new_y])
            value = sxy / sxx if key == "slope" else sxy / np.sqrt(sxx * syy)
            changes.append(value - computed(f"climent/outlier-base/Y/{FIT[key]}"))
    shades = raises["values"] - lowers["values"]
    assert (np.sign(shades) == np.sign(changes)).all()
    assert (shades.argmax(), shades.argmin()) == (np.argmax(changes), np.argmin(changes))


def test_one_point_matters_less_among_a_hundred():
    stats = Reader("influence", "sample-size").stats
    slope = published("climent/outlier-base/Y/b1")
    assert stats["slope_without_10"] == slope == stats["slope_without_100"]
    assert stats["slope_with_10"] < stats["slope_with_100"] < stats["slope_without_100"]


@pytest.mark.parametrize("response", ["Y", "YY"])
def test_all_six_at_once_have_the_slopes_of_each_alone(response):
    reader = Reader("influence", "experiments").set("response", response)
    titles = [figure["title"] for figure in reader.set("experiment", "all").scene["figures"]]
    assert len(titles) == 6
    for place, slope in (title.split(": slope ") for title in titles):
        assert slope == f"{reader.set('experiment', place).stats['slope_with']:.3f}"
