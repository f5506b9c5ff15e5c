"""Results under a figure carry the units that a physicist would give them, or none."""

import json
import math

import pytest

from unit.checking.states import ask
from unit.workbench.user import User, as_csv

X = [0.5, 1, 1.5, 2, 3, 4, 6, 8, 11]
Y = [9 * x / (2 + x) + math.sin(9 * x) / 9 for x in X]


def measured(x="L (m)", y="T (s)"):
    user = User(as_csv(**{x: X, y: Y}, site=list("ababababa")))
    return user.show("figure", "terms", "derive", "groups")


def units(user):
    user.set("Write the results ± their errors on it", True)
    lines = [one["text"] for one in ask(json.loads(user.state), "printed")["results"]]
    results = (line.split(" = ") for line in lines if " = " in line)
    return {name: size.partition(") ")[2] for name, size in results}


def test_g_is_in_metres_per_second_squared_however_the_line_is_straightened():
    user = measured().set("Use L (m)", "Square root").set("Through the origin", True)
    user.set("Add a quantity", "g = 4π²/slope² (pendulum, T on √L)")
    assert list(units(user).values()) == ["s/√m", "m/s²"]
    assert user.cell("derived0")["label"] == "g (m/s²)"
    user = measured().do("column", type="transform", column=1, transform="square")
    user.do("choose.y", value="3").set("Add a quantity", "g = 4π²/slope (pendulum, T² on L)")
    assert list(units(user).values()) == ["s²", "s²/m", "m/s²"]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("Michaelis–Menten", ["mV", "mg/L"]),
        ("Exponential", ["mV", "/(mg/L)"]),
        ("Dose–response", ["mV", "mV", "mg/L", ""]),
        ("Power", ["", ""]),
    ],
)
def test_a_curves_coefficients_have_units(model, expected):
    assert list(units(measured("c (mg/L)", "E (mV)").set("Model", model)).values()) == expected


def test_each_groups_coefficients_have_units():
    user = measured().set("Model", "Michaelis–Menten").set("Compare the groups of", "site")
    assert set(units(user.set("Shared by the groups", ["Km"])).values()) == {"s", "m"}


def test_a_unit_that_is_in_doubt_is_left_out():
    typed = "a = slope/9.81; b = slope + intercept; c (km/h) = 1/slope; d = -intercept/slope"
    found = units(measured().do("derived", value=typed))
    assert found == {"Intercept": "s", "Slope": "s/m", "a": "", "b": "", "c (km/h)": "", "d": "m"}
    assert units(measured("Length", "Time")) == {"Intercept": "", "Slope": ""}
    assert units(measured("c (mg/L)", "Abs")) == {"Intercept": "", "Slope": "Abs/(mg/L)"}
