import numpy as np
import pytest
from scipy import stats

from unit.lessons.reader import Reader
from unit.published import VALUES, computed, printed

GALLERY = [key for key in VALUES if key.startswith("climent/correlation-gallery/linear")]


def reader(step, **options):
    return Reader("correlation", step, **options)


def r_of(points):
    return stats.pearsonr(points["x"], points["y"]).statistic


def test_the_net_area_over_the_most_possible_is_r():
    step = reader("rectangles").move("corners", 0, 9.5, 0.5)
    areas = [
        np.abs((each["x1"] - each["x0"]) * (each["y1"] - each["y0"])).sum()
        for each in step.marks("rectangles")
    ]
    r = r_of(step.marks("points")[-1])
    assert [step.stats["added"], step.stats["taken"]] == pytest.approx(areas)
    assert (areas[0] - areas[1]) / step.stats["most"] == pytest.approx(r)
    assert step.stats["r"] == pytest.approx(r)


def test_units_change_the_slope_but_not_r_which_is_the_slope_in_z_scores():
    step = reader("units").set("age-unit", "months").set("price-unit", "$")
    r = -np.sqrt(computed("climent/civics/linear/r2"))
    slope = computed("climent/civics/linear/b1") * 1000 / 12
    assert step.stats == pytest.approx({"slope": slope, "r": r, "z_slope": r})
    raw, z = step.marks("points")
    assert z["y"] == pytest.approx(stats.zscore(raw["y"], ddof=1))


def test_a_car_dragged_in_months_is_at_the_same_age_in_years():
    step = reader("units").set("age-unit", "months").move("cars", 0, 24, 3).set("age-unit", "years")
    assert step.marks("points")[0]["x"][0] == 2


@pytest.mark.parametrize(("slope", "r"), [(0.05, 1), (1, 1), (-0.3, -1), (0, None)])
def test_a_line_gives_one_or_minus_one_unless_it_is_flat(slope, r):
    assert reader("limits").set("slope", slope).stats["r"] == pytest.approx(r)


@pytest.mark.parametrize("slope", [0.5, -0.5])
def test_the_gaps_are_what_holds_r_back(slope):
    step = reader("limits").set("slope", slope).move("on-line", 3, 4, 9)
    points = step.marks("points")[0]
    assert step.stats["gaps"] == pytest.approx(2 * (len(points["x"]) - 1) * (1 - abs(r_of(points))))


@pytest.mark.parametrize(("direction", "sign"), [("positive", 1), ("negative", -1)])
def test_each_plot_of_the_gallery_has_the_r_that_climent_prints(direction, sign):
    step = reader("gallery").set("sign", direction)
    expected = [sign * float(printed(key)) for key in GALLERY]
    (points, _), (labels,) = step.marks("points"), step.marks("labels")
    x, y = (points[axis].reshape(22, -1) for axis in "xy")
    assert stats.pearsonr(x, y, axis=1).statistic == pytest.approx(expected, abs=1e-9)
    assert [float(text.replace("−", "-")) for text in labels["texts"]] == expected


def test_the_gallery_draws_the_line_of_the_plot_under_the_diamond():
    step = reader("gallery").move("marker", 0, 1.9, -2.1)
    x, y = (step.marks("points")[0][axis].reshape(22, -1)[13] for axis in "xy")
    (line,), fit = step.marks("path"), stats.linregress(x, y)
    assert line["y"] == pytest.approx(fit.intercept + fit.slope * line["x"])
    assert "r = 0.40" in step.text and not step.view["caveat"]


def test_half_explains_a_quarter():
    assert "explains 25.0% and leaves 75.0%" in reader("share").text
    assert r_of(reader("share").set("target", -0.83).marks("points")[0]) == pytest.approx(-0.83)


def test_the_curves_have_climents_r_and_fit_a_parabola_exactly():
    step = reader("curves").set("fit-curves", True)
    assert [r_of(points) for points in step.marks("points")] == pytest.approx([0, 0.892])
    assert step.stats == pytest.approx({"r_arch": 0, "r2_arch": 1, "r_rise": 0.892, "r2_rise": 1})


def test_sample_r_spreads_as_fisher_says():
    step = reader("samples").set("size", 50)
    expected = np.tanh(np.arctanh(0.5) + np.array([-1.96, 1.96]) / np.sqrt(47))
    ends = [float(end) for end in step.values["interval"].split(" to ")]
    assert ends == pytest.approx(expected, abs=0.04)
    assert step.stats["r"] == pytest.approx(r_of(step.marks("points")[1]))
    assert reader("samples").stats["interval"] < 0


@pytest.mark.parametrize(("design", "same"), [("fixed", True), ("random", False)])
def test_x_repeats_from_sample_to_sample_only_when_it_is_fixed(design, same):
    step = reader("samples").set("design", design)
    before, after = step.marks("points")[1], step.do("next-sample").marks("points")[1]
    assert np.array_equal(before["x"], after["x"]) == same
    assert not np.array_equal(before["y"], after["y"])


@pytest.mark.parametrize(
    ("scale", "verdict"), [(0.5, "weaker"), (1, "neither way"), (1.5, "stronger")]
)
def test_the_game_measures_a_players_bias(scale, verdict):
    step, truths, guesses = reader("game"), [], []
    for number in range(10):
        if number:
            step.do("advance").do("advance")  # Every click here is a double one.
        assert step.stats["r"] is None and not step.view["has_data"]
        truths.append(r_of(step.marks("points")[0]))
        guesses.append(float(np.clip(scale * truths[-1], -1, 1)))
        step.set("guess", guesses[-1]).do("check").do("check")
        assert step.stats["r"] == pytest.approx(truths[-1])
    assert min(truths) < -0.75 and max(truths) > 0.75
    assert step.stats["bias"] == pytest.approx(np.mean(np.abs(guesses) - np.abs(truths)), abs=1e-9)
    assert verdict in step.scene["sentences"][0]["text"]

    step.do("advance").do("advance")
    assert (step.stats["round"], step.stats["miss"]) == (1, None)
    assert r_of(step.marks("points")[0]) != pytest.approx(truths[0])


@pytest.mark.parametrize("state", [{"revealed": True}, {"guesses": [0] * 10}])
def test_a_link_cannot_put_the_game_outside_its_rounds(state):
    step = reader("game")
    step.state = state
    assert 1 <= step.stats["round"] <= 10
