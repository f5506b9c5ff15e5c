import re

import numpy as np
import pytest

from fitlens_app import console
from fitlens_app.workbench import models
from fitlens_app.workbench.export import code
from unit.checking.states import ask, fit_of, opened, typed, view
from unit.workbench.user import parts

RANDOM = np.random.RandomState(3)
X = np.linspace(1, 12, 24)
COLUMNS = {
    "Dose": X,
    "Response": 9 / (1 + np.exp(2 - X / 2)) + 0.2 * RANDOM.normal(size=24),
    "SD": RANDOM.uniform(0.5, 2, 24),
    "Site": ["a", "b"] * 12,
}


def run(text, state=None, keep=None):
    """The output and the error. `keep` receives the run's variables."""
    printed = []
    table = console.as_table(code.columns(state or {}, {}))
    if keep is not None:
        vars(table)["keep"] = keep
        text += "\ntable.keep.update(globals())"
    error = console.execute(text, table, printed.append)
    return "".join(printed), error


def assert_code_gives_the_screen(state):
    names = {}
    output, error = run(ask(state, "code"), state, names)
    assert error == ""
    shown, fit = view(state), names["fit"]
    stats = {
        stat["name"]: stat["value"]
        for stat in reversed(list(parts(shown, "colour")))
        if "name" in stat
    }
    assert (stats["n"], stats["r2"], stats["s"]) == (fit.n, fit.r2, fit.s)
    np.testing.assert_array_equal(fit.coefficients, fit_of(state).coefficients)
    assert next(s["text"] for s in shown["scene"]["sentences"] if s["tone"] == "equation") in output
    for finding in shown["findings"]:
        assert finding["text"].partition(" The same goes")[0][-30:] in output
    return output


@pytest.mark.parametrize("kind", models.KINDS)
@pytest.mark.parametrize(
    "more", [{}, {"weights": "1/x²", "excluded": [0, 7], "method": "log", "origin": True}]
)
def test_the_code_gives_the_numbers_on_screen_for_every_model(kind, more):
    assert_code_gives_the_screen(typed(COLUMNS, model=kind, **more))


@pytest.mark.parametrize(
    "fields",
    [
        {"also": ["2", "3"]},
        {"weights": "2"},
        {"weights": "2", "deviations": True},
        {"model": "formula", "formula": "a*Dose^b + c*SD", "start": "b = 0,5", "also": ["2"]},
        {"cells": {"1": {"3": 40.0, "24": 5.0}, "0": {"24": 2.0}}, "added": 1, "deleted": [5]},
        {"renamed": {"0": "Amount"}, "excluded": list(range(2, 20))},
    ],
)
def test_the_code_follows_predictors_weights_and_edits(fields):
    assert_code_gives_the_screen(typed(COLUMNS, **fields))


def test_the_code_fits_each_group_when_the_screen_does():
    output = assert_code_gives_the_screen(typed(COLUMNS, group="3", separate=True))
    for site in (0, 1):
        alone = typed(COLUMNS, excluded=list(range(site, 24, 2)))
        assert fit_of(alone).equation in output


@pytest.mark.parametrize("fields", [{}, {"weights": "1/x", "repeats": True}, {"also": ["3"]}])
def test_the_code_gives_the_predictions_on_screen(fields):
    state = typed(COLUMNS, at={"0": "2; 7", "1": "4; 5"}, **fields) | {"open.predict": True}
    output = assert_code_gives_the_screen(state)
    printed = [float(number) for number in re.findall(r"\d+\.\d+", output)]
    (panel,) = (panel for panel in view(state)["panels"] if panel["id"] == "predict")
    cells = [
        cell for table in panel["scene"]["tables"] for row in table["rows"] for cell in row[1:]
    ]
    assert len(cells) >= 6
    for cell in cells:
        assert pytest.approx(abs(cell["value"]), rel=6e-4) in printed


def test_the_code_counts_dates_in_the_chosen_unit():
    days = "Day,Mass\n2020-01-01,1\n2020-03-05,2.5\n2020-07-20,2.9\n2021-01-02,5"
    assert_code_gives_the_screen(opened(days, per="year"))


@pytest.mark.parametrize(
    "name", ['"]; raise SystemExit(1) #', 'it\'s "so"', "a\nimport os", "end\\", "{x}\u202e\0"]
)
def test_a_name_stays_text(name):
    columns = {name: X, f"y{name}": COLUMNS["Response"], f"g{name}": [name, "b"] * 12}
    state = typed(columns, weights="1/x", group="2", separate=True)
    assert_code_gives_the_screen(state)
    assert ask(state, "code").replace("\n", "").isprintable()


def test_a_final_expression_is_shown_and_each_run_starts_afresh():
    assert run("a = 2\nprint('first')\na + len(table)") == ("first\n18\n", "")
    assert "NameError" in run("a")[1]
    assert run("") == run("raise SystemExit") == ("", "")


def test_a_traceback_shows_the_users_lines_and_no_others():
    output, error = run("import fitlens\nprint(1)\nfitlens.fit_linear([1, 2], [1])")
    assert output == "1\n"
    assert error.count("File ") == 1
    assert "line 3" in error
    assert "fitlens.fit_linear([1, 2], [1])" in error
    assert error.endswith("Give one value of each for every row.")
    assert "SyntaxError" in run("x = (")[1]
    assert "no other packages" in run("import no_such_package")[1]
    assert "no keyboard" in run("input()")[1]


def test_output_and_errors_are_bounded():
    output, error = run("for i in range(10**5): print(i)\nraise ValueError('x' * 10**6)")
    assert len(output) == console.MOST_CHARACTERS + len(console.CUT)
    assert len(error) < 6000
