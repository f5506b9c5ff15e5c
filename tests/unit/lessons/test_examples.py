"""The lessons' data are credited, and a chosen sample or seed shows what most would."""

import json
from pathlib import Path

import numpy as np
import pytest

from fitlens_app.lessons.shared.examples import FEW, FOLDER, mass_against, penguins
from unit.lessons.oracle import ols
from unit.lessons.reader import Reader


@pytest.mark.parametrize("path", sorted(Path(FOLDER).glob("*.json")), ids=lambda path: path.stem)
def test_data_name_a_licence_that_lets_them_be_passed_on(path):
    credit = json.loads(path.read_text("utf-8"))["credit"]
    assert any(licence in credit for licence in ("(public domain)", "(CC0)", "(CC BY 4.0)"))


def is_typical(value, others):
    low, high = np.percentile(others, [20, 80])
    return low <= value <= high


@pytest.mark.parametrize(
    ("route", "settings", "name"),
    [
        ("slope-inference/coverage", {}, "caught"),
        ("slope-inference/conditions", {"fault": "dependent"}, "caught"),
        ("slope-inference/conditions", {"fault": "fan"}, "caught"),
        ("regression-to-the-mean/retest", {}, "mean_second"),
    ],
)
def test_the_first_draw_is_typical(route, settings, name):
    reader = Reader(*route.split("/"))
    for id, value in settings.items():
        reader.set(id, value)
    assert is_typical(reader.stats[name], [reader.do("redraw").stats[name] for _ in range(60)])


def test_the_first_samples_slope_is_typical():
    reader = Reader("slope-inference", "samples")
    first = reader.stats["slope"]
    assert is_typical(first, [reader.set("drawn", k).stats["slope"] for k in range(2, 100)])


def test_the_few_penguins_predict_the_rest_as_well_as_most_such_samples():
    x, y = (variable.values for variable in mass_against(penguins())[:2])

    def caught(rows):
        band = ols(y[rows], x[rows]).get_prediction(np.c_[np.ones_like(x), x])
        low, high = band.conf_int(obs=True).T
        return np.delete((low <= y) & (y <= high), rows).mean()

    assert is_typical(caught(FEW), [caught(slice(start, None, 12)) for start in range(12)])
