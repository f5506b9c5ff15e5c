"""Other people's files give the fits that were computed for them independently."""

import json

import numpy as np
import pytest

from fitlens.tables import read_table

FILES = [
    "avimeca-projectile.txt",
    "cell-counter-utf16.csv",
    "financial-sample.csv",
    "nasa-gistemp.csv",
    "real-estate-valuation.xlsx",
    "sao-paulo-traffic.csv",
    "vernier-capacitor.csv",
    "world-bank-infant-mortality.csv",
]


def assert_fit(table, expected):
    x, y = table[expected["x"]], table[expected["y"]]
    both = np.isfinite(x) & np.isfinite(y)
    assert both.sum() == expected["n"]
    line = np.polyfit(x[both], y[both], 1)
    assert line == pytest.approx([expected["slope"], expected["intercept"]], rel=1e-9)


@pytest.mark.parametrize("name", FILES)
def test_a_real_file_gives_its_expected_fit_by_default(shared, name):
    expected = json.loads(shared("files/expected.json").read_text("utf-8"))[name]
    table = read_table(shared(f"files/{name}"))
    for fit in [expected, *expected.get("more", [])]:
        if "dash is missing" in fit.get("reading", ""):
            options = {"columns": {"Profit": {"dash": "missing"}}}
            assert_fit(read_table(shared(f"files/{name}"), **options), fit)
        else:
            assert_fit(table, fit)
    assert table.unread_cells == ()


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("avimeca-projectile.txt", ("x", "y")),
        ("cell-counter-utf16.csv", ("Cell count", "Viable cells")),
        ("nasa-gistemp.csv", ("Year", "Jan")),
        ("real-estate-valuation.xlsx", ("X1 transaction date", "X2 house age")),
        ("sao-paulo-traffic.csv", ("Hour (Coded)", "Immobilized bus")),
        ("world-bank-infant-mortality.csv", ("1960", "1961")),
    ],
)
def test_a_real_file_opens_on_its_first_two_measured_columns(shared, name, pair):
    assert read_table(shared(f"files/{name}")).default_pair() == pair
