import numpy as np
import pytest
import statsmodels.api as sm

from fitlens_app.lessons import catalogue
from unit.lessons.reader import Reader
from unit.published import VALUES, printed, published

MODELS = ("y~x", "x~y", "y~x1+x2", "x1~x2+y", "x2~y+x1")
NAMES = {"adj_r2": "adjusted_r2", "rmse": "s"}
CELLS = {
    key: f"{NAMES.get(key.split('/')[3], key.split('/')[3])}_{number}"
    for number, model in enumerate(MODELS, 1)
    for key in VALUES
    if key.startswith(f"ijomah/table-1/{model}/")
}


def reader(step, **options):
    return Reader("regress-which-way", step, **options)


def value(model, quantity):
    return published(f"ijomah/table-1/{model}/{quantity}")


def test_the_two_lines_share_r2_and_cross_at_the_means():
    step = reader("two-lines").set("direction", "both")
    assert step.stats == {
        "r": value("y~x", "r"),
        "r2": value("y~x", "r2"),
        "r2_back": value("x~y", "r2"),
    }
    forward, backward = step.marks("path")
    assert np.polyfit(forward["x"], forward["y"], 1)[0] == value("y~x", "b1")
    assert np.polyfit(backward["y"], backward["x"], 1)[0] == value("x~y", "b1")
    means = step.marks("points")[0]
    for line in (forward, backward):
        assert np.polyval(np.polyfit(line["x"], line["y"], 1), means["x"]) == pytest.approx(
            means["y"]
        )


def test_the_lines_are_said_to_agree_only_for_points_on_a_line():
    assert "the lines differ" in reader("two-lines").text
    x = np.linspace(0, 10, 50)
    assert "the two agree" in reader("two-lines").place("points", x, 12 - x).text


def test_rmse_follows_the_scale_and_cv_the_zero():
    step = reader("errors")
    assert [step.stats[name] for name in ("s", "s_back", "cv", "cv_back")] == [
        value(model, quantity) for quantity in ("rmse", "cv") for model in ("y~x", "x~y")
    ]
    step.set("stretch", 2)
    assert (step.stats["s"] / 2, step.stats["cv"]) == (value("y~x", "rmse"), value("y~x", "cv"))
    step.set("shift", 8)
    assert (step.stats["r2"], step.stats["cv"] < 25) == (value("y~x", "r2"), True)


def test_a_point_stays_where_it_is_dropped_after_rescaling_or_mirroring():
    for step, id in (
        (reader("errors").set("stretch", 2).set("shift", 5), "rescaled"),
        (reader("sign").set("mirror", True), "mirrored"),
    ):
        points = step.move(id, 3, 1, 11).marks("points")[0]
        assert (points["x"][3], points["y"][3]) == pytest.approx((1, 11))


def test_capital_r_is_the_correlation_with_the_fitted_values_whatever_the_sign():
    for mirror, sign in ((False, 1), (True, -1)):
        step = reader("sign").set("mirror", mirror)
        observed = step.marks("points")[1]
        assert sign * step.stats["r"] == value("y~x", "r")
        assert step.stats["multiple_r"] == value("y~x", "multiple_r")
        assert np.corrcoef(observed["x"], observed["y"])[0, 1] == value("y~x", "multiple_r")


@pytest.mark.parametrize(
    ("response", "model", "slopes"),
    [("y", "y~x1+x2", "b1 b2"), ("x₁", "x1~x2+y", "b2 b1"), ("x₂", "x2~y+x1", "b1 b2")],
)
def test_each_response_and_its_added_variable_plots(response, model, slopes):
    step = reader("three-ways").set("response", response)
    assert step.stats == {
        NAMES.get(q, q): value(model, q) for q in ("r2", "multiple_r", "rmse", "cv")
    }
    plotted = [np.polyfit(points["x"], points["y"], 1)[0] for points in step.marks("points")[1:]]
    assert plotted == [value(model, name) for name in slopes.split()]


def test_a_predictor_can_correlate_yet_add_nothing_or_the_reverse():
    echo, helper = reader("echo").stats, reader("helper").stats
    assert echo["r"] > 0.7 and echo["coefficient"] == pytest.approx(0, abs=1e-12)
    assert echo["r2"] == pytest.approx(echo["r2_before"])
    assert helper["r"] == pytest.approx(0, abs=1e-12) and helper["r2"] > 1.9 * helper["r2_before"]


def test_the_second_predictor_follows_a_drag():
    step = reader("echo").move("days", 0, 78, 22)
    data = catalogue.find(step.lesson).steps["echo"](step.settings).data
    x = sm.add_constant(np.column_stack([data["Heat"], data["Sunburn"]]))
    fit = sm.OLS(data["Sales"], x).fit()
    assert (step.stats["r2"], step.stats["coefficient"]) == pytest.approx(
        (fit.rsquared, fit.params[2])
    )


def test_table_one_as_computed_and_as_printed():
    assert reader("table-1").set("show", "computed").stats == {
        name: published(key) for key, name in CELLS.items()
    }
    assert reader("table-1", predicted=False).stats == {
        f"printed_{name}": float(printed(key)) for key, name in CELLS.items()
    }


def test_only_the_three_wrong_cvs_are_flagged_until_a_point_moves():
    step = reader("table-1").set("show", "computed")
    flagged = [
        cell["name"] for cell in step.cells if isinstance(cell, dict) and "*" in cell["text"]
    ]
    assert flagged == ["cv_1", "cv_2", "cv_5"]
    assert "39 of 42" in step.text
    assert "39 of 42" not in step.move("model-2", 0, 7, 0).text
