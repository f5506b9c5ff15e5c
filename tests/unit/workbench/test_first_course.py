"""The first screen, the panels of a first course, and the figure, against SciPy and statsmodels."""

import json
import math
import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from fitlens_app import datasets, engine
from fitlens_app.workbench.panels.describe import bin_edges
from fitlens_app.workbench.panels.figure import with_error
from fitlens_app.workbench.variables import Variable
from unit.checking.states import ask, typed, view
from unit.checking.test_python import run
from unit.workbench.user import RefusedError, User, as_csv, decoded, parts

CIVICS = datasets.load("civics").table
AGE, PRICE = CIVICS["Age"], CIVICS["Price"]
LINE = stats.linregress(AGE, PRICE)


def in_sight(shown):
    return [panel["id"] for panel in shown["panels"] if panel["scene"]]


def at(panel, content=None):
    return User(content).do("open.shown", value=panel)


def test_one_panel_is_in_sight_and_those_that_were_used_stay_in_the_report():
    user = User()
    assert in_sight(user.view) == []
    user.do("open.shown", value="compare").set("Models", ["Cubic"])
    user.do("open.shown", value="correlation").do("swap").do("open.shown", value="diagnostics")
    assert in_sight(user.view) == ["diagnostics"]
    assert len(user.marks("path")) == 1  # The rivals left the plot with their panel.
    reported = [panel["id"] for panel in user.view["panels"] if panel["is_reported"]]
    assert reported == ["compare"]
    assert in_sight(user.do("reported", panel="predict", value=True).view) == ["diagnostics"]
    assert in_sight(user.do("open.shown", value="fit").do("swap").view) == []


def test_new_data_start_with_no_panel_of_the_last():
    user = at("compare").set("Models", ["Cubic"]).open("a,b\n1,2\n2,5\n3,5")
    assert in_sight(user.view) == []
    assert not any(panel["is_reported"] for panel in user.view["panels"])


def test_many_rows_have_error_bars_on_some_and_say_so():
    x = np.arange(5000.0)
    state = typed({"x": x, "y": np.sin(x), "dy": x * 0 + 0.5}, weights="2", deviations=True)
    user = User(as_csv(**state["data"]["columns"])).set("X variable", "x").set("Y variable", "y")
    bars = user.do("deviations", value=True).do("weights", value="2").marks("segments")[0]
    assert bars["legend"] == "± dy, on 1 row in 3" and list(bars["x0"]) == list(x[::3])
    bars = user.do("filter", type="box", x=[-1, 99.5], y=None).marks("segments")[0]
    assert bars["legend"] == "± dy" and len(bars["x0"]) == 100


def test_a_state_of_the_first_release_shows_every_open_panel():
    assert in_sight(view({"open.data": True, "open.predict": True})) == [
        "data",
        "summary",
        "predict",
    ]
    assert in_sight(view({"open.summary": False})) == []


def test_newer_panels_leave_an_embed_with_one_of_the_first_releases():
    released = "data options diagnostics compare predict summary correlation resampling other-r2"
    assert {panel["part_of"] for panel in User().view["panels"]} == {*released.split(), "python"}


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_the_slopes_interval_and_test_are_on_the_first_screen(alternative):
    user = User().do("test.alternative", value=alternative)
    reach = stats.t.ppf(0.975, 14) * LINE.stderr
    p = stats.linregress(AGE, PRICE, alternative=alternative).pvalue
    user.expect(slope_interval=(LINE.slope - reach, LINE.slope + reach), p_slope=p)
    # Testing a slope of −1 is testing that of Price + Age against 0.
    p = stats.linregress(AGE, PRICE + AGE, alternative=alternative).pvalue
    user.do("test.value", value="−1").do("open.shown", value="slope-test").expect(
        p_slope=p, test_p=p
    )
    assert user.cell("p_slope")["label"].endswith(" −1")
    with pytest.raises(RefusedError, match="steep"):
        user.do("test.value", value="steep")


def test_a_lines_numbers_are_those_in_its_equation():
    def marked(user):
        pieces = user.view["equation"]
        assert "".join(piece["text"] for piece in pieces) in user.words
        return {piece["stat"]: piece["text"] for piece in pieces if "stat" in piece}

    assert marked(User()) == {"intercept": "14.315", "slope": "− 0.92643"}
    assert [*marked(User().do("origin", value=True))] == ["slope"]
    assert [*marked(User(as_csv(Year=[1990, 1991, 1993], y=[4, 6, 7])))] == ["slope"]
    assert marked(User().do("model", value="quadratic")) == {}


def test_a_long_equation_folds_into_a_table():
    x = np.arange(56.0)
    user = User(as_csv(x=x, y=np.sin(x), g=[f"g{k % 28}" for k in range(56)]))
    user.do("x", value="0").do("y", value="1").do("also", value=["2"])
    assert "y = 29 terms in x and g" in user.words
    assert len(user.table("The equation’s terms")["rows"]) == 29


def test_a_folded_equation_is_not_said_to_be_written_from_an_origin():
    year = np.arange(1960.0, 2016)
    user = User(as_csv(year=year, y=np.sin(year), g=[f"g{k % 28}" for k in range(56)]))
    assert "is written in (year" in user.do("x", value="0").do("y", value="1").words
    assert "is written in" not in user.do("also", value=["2"]).words


def test_a_selected_point_has_its_prediction_and_residual():
    fitted = LINE.intercept + LINE.slope * 16
    User().select(2).expect(fitted=fitted, residual=2.7 - fitted)


def test_sentences_have_the_units():
    words = at("words").words
    assert "For each extra year of Age, predicted Price falls by $926." in words
    assert "Where Age is 0, predicted Price is $14,315. That is outside the data" in words


@pytest.mark.parametrize(
    ("unit", "step", "amount"),
    [("ms", "1 ms", "2.5 ms"), ("inches", "inch", "2.5 inches"), ("€", "€1.00", "€2.50")],
)
def test_a_unit_is_spoken_of_as_people_do(unit, step, amount):
    assert Variable("x", unit).step()[0] == f"For each extra {step} of x"
    assert Variable("x", unit).amount(2.5) == amount


def test_a_unit_is_taken_from_a_name_only_if_it_is_one():
    assert "each extra 1 m of L, predicted T rises by 2 s." in User("L (m),T (s)\n1,2\n2,4").words
    assert "of 1 in Score (before)," in User("Score (before),Score (after)\n1,2\n2,4").words


def test_logs_are_spoken_of_in_percent_for_each_term():
    rng = np.random.RandomState(3)
    data = {"area": rng.uniform(1, 9, 30), "price": rng.uniform(2, 5, 30), "g": ["a", "b"] * 15}
    data["price"] *= data["area"] * np.tile([1, 2], 15)
    right = smf.ols("np.log(price) ~ np.log(area) + g", pd.DataFrame(data)).fit().params
    user = at("terms", as_csv(**data)).do("x", value="0").do("y", value="1")
    formula = next(one for one in user.controls if one["kind"] == "text")
    user.do(formula["id"], value="log(price) ~ log10(area) + g").do("open.shown", value="words")
    rise, gap = 100 * (1.1 ** right["np.log(area)"] - 1), 100 * math.expm1(right["g[T.b]"])
    assert f"For each 10% increase in area, predicted price rises by {rise:#.3g}%" in user.words
    assert f"Where g is b and not a, predicted price is {gap:#.3g}".rstrip(".") in user.words


def test_means_and_histograms_are_of_the_rows_in_the_fit():
    user, rest = at("describe").exclude(2), np.delete(PRICE, 2)
    user.expect(n_y=15, mean_y=rest.mean(), sd_y=rest.std(ddof=1), median_y=np.median(rest))
    user.expect(mean_residual=0)
    for figure in user.view["panels"][1]["scene"]["figures"]:
        assert np.nansum(figure["marks"][0]["y1"]) == 15


def test_bars_hold_every_value():
    rng = random.Random(0)
    for _ in range(300):
        size, centre = 10.0 ** rng.randint(-30, 30), rng.choice([0, 1, 1e6])
        values = size * np.array([centre + rng.gauss(0, 1) for _ in range(rng.randint(1, 50))])
        edges = bin_edges(values)
        assert 2 <= len(edges) <= 20
        assert edges[0] - 1e-8 * (edges[1] - edges[0]) <= values.min() <= values.max() < edges[-1]


def test_a_line_by_eye_is_scored_and_keeps_the_answer_back():
    user = at("by-eye")
    user.expect(eye_slope=0, eye_sse=((PRICE - PRICE.mean()) ** 2).sum())
    for index, x in enumerate([2.5, 14.5]):
        user.do("eye", type="move", index=index, x=x, y=15 - x)
    user.expect(eye_slope=-1, eye_intercept=15, eye_sse=((PRICE - 15 + AGE) ** 2).sum())
    user.expect(slope=LINE.slope)
    assert all(mark.get("reveals", []) == [] for mark in user.figure()["marks"])


def test_jitter_moves_only_the_picture():
    state = typed({"x": [1, 1, 2, 2, 3, 3], "y": [1, 1, 2, 2, 2, 4]})
    user = User()
    user.state = json.dumps({"version": 1, **state})
    points = user.do("figure.jitter", value=True).marks("points")[0]
    assert len(set(points["x"])) == 6
    assert np.abs(points["x"] - points["values"][0]).max() < 0.3
    assert "drag" not in points
    user.expect(slope=1)


def test_an_axis_keeps_its_title_and_limits_with_its_column():
    user = at("figure").set("X axis title", "Years old").set("X to", "30").set("X from", "-2")
    assert [user.figure()["x"][key] for key in ("label", "min", "max")] == ["Years old", -2, 30]
    assert user.marks("path")[0]["x"][-1] == 30
    with pytest.raises(RefusedError, match="lower value"):
        user.set("X from", "31")
    assert user.do("swap").figure()["y"]["label"] == "Years old"
    assert user.set("Y to", "").figure()["y"]["max"] < 30


def test_the_figure_has_coefficients_with_errors_and_units():
    user = at("figure").set("Write the results ± their errors on it", True)
    printed = decoded(*engine.ask("workbench", user.state, '{"id": "printed"}'))["answer"]
    slope = f"Slope = (−{-LINE.slope:.2f} ± {LINE.stderr:.2f}) $1000/year"
    assert (printed["width"], printed["height"], printed["results"][1]["text"]) == (720, 450, slope)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (9.75055, 0.142938, "9.75 ± 0.14"),
        (13289.6, 3269.7, "13300 ± 3300"),
        (0.9996, 0.0996, "1.00 ± 0.10"),
        (0.001, 2.0, "0.0 ± 2.0"),
        (2.5, math.nan, "2.500"),
    ],
)
def test_a_value_is_rounded_to_its_error(value, error, text):
    assert with_error(value, error) == text


def test_the_shown_python_gives_these_panels_numbers():
    panels = ("describe", "correlation", "by-eye", "slope-test", "resampling")
    state = {f"open.{name}": True for name in panels} | {"test.value": -1.0}
    output, error = run(ask(state, "code"), state)
    assert error == ""
    shown = {one["name"]: one for one in parts(view(state), "name")}
    for name in ("spearman", "test_t", "bootstrap_low", "bootstrap_high"):
        assert shown[name]["text"].replace("−", "")[:4] in output, name
    for name in ("sd_y", "eye_sse"):
        assert f"{shown[name]['value']:.8f}"[:7] in output, name
