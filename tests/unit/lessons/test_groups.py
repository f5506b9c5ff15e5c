"""Indicators, interactions and the plane, against statsmodels."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from fitlens_app import datasets
from unit.lessons.reader import Reader

at = partial(Reader, "groups")
TABLE = datasets.load("penguins").table
BIRDS = pd.DataFrame({name.replace(" ", "_"): TABLE[name] for name in TABLE.names})
GENTOOS = BIRDS.query("Species == 'Gentoo' and Sex != ''")


def test_an_indicators_slope_is_the_difference_of_means_however_it_is_coded():
    female, male = GENTOOS.groupby("Sex").Body_mass.mean()
    assert at("indicator").stats["slope"] == pytest.approx(male - female)
    assert at("indicator").set("recode", True).stats["slope"] == pytest.approx(female - male)


@pytest.mark.parametrize("flipper", [205, 225])
def test_parallel_lines_have_one_gap_which_is_less_than_the_raw_one(flipper):
    gap = at("parallel").set("adjust", True).set("at", flipper).stats["coefficient_gap"]
    fit = ols("Body_mass ~ Sex + Flipper_length", GENTOOS).fit()
    assert gap == pytest.approx(fit.params["Sex[T.male]"])
    assert gap < at("parallel").stats["coefficient_gap"]


def test_an_interaction_is_the_difference_of_slopes():
    fit = ols("Body_mass ~ Species * Flipper_length", BIRDS.query("Species != 'Chinstrap'")).fit()
    _, shift, slope, extra = fit.params
    stats = at("interaction").set("interact", True).set("where", 200).stats
    shown = [stats[name] for name in ("slope_0", "slope_1", "coefficient_gap")]
    assert shown == pytest.approx([slope, slope + extra, shift + 200 * extra])


def test_the_slices_and_the_plane_have_the_coefficients_of_one_model():
    _, flipper, bill = ols("Body_mass ~ Flipper_length + Bill_length", BIRDS).fit().params
    assert at("held-fixed").set("hold", True).stats["coefficient_bill"] == pytest.approx(bill)
    stats = at("plane").stats
    assert [stats["coefficient_flipper"], stats["coefficient_bill"]] == pytest.approx(
        [flipper, bill]
    )


def test_the_handle_turns_the_plane_until_it_is_edge_on():
    reader = at("plane").set("tilt", 0).move("spin", 0, -0.08, 0)
    assert reader.marks("points")[-1]["x"] == pytest.approx(-0.08, abs=0.015)
    rules = reader.marks("segments")
    x, y = (np.hstack([m[a + k] for m in rules for k in "01"]) for a in "xy")
    assert np.corrcoef(x, y)[0, 1] > 0.9999
    assert "is 0° from edge on" in reader.text and "is 0°" not in at("plane").text
