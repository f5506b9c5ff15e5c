"""The inputs that other tools get wrong: the page shows the right numbers, and says why."""

import json

import pytest

from unit.workbench.user import RefusedError, User


@pytest.fixture
def pitfall(shared):
    cases = {case["id"]: case for case in json.loads(shared("pitfalls.json").read_text())}
    return lambda id: (User(cases[id]["csv"], anyway=True), cases[id]["expect"])


def test_a_line_through_the_origin(pitfall):
    user, right = pitfall("origin-r2")
    user.set("Through the origin", True)
    user.expect(r2=right["r2_centred"], uncentred_r2=right["r2_uncentred"], slope=right["slope"])
    assert "cannot be compared" in user.words


def test_the_two_exponentials(pitfall):
    user, right = pitfall("exponential-two-fits")
    user.show("summary").set("Model", "Exponential").expect(
        rel=1e-6, r2=right["nls_r2"], b1=right["nls_b"]
    )
    assert "Fitted directly" in user.words
    user.set("Fit", "On logs")
    user.expect(r2=right["logfit_r2_original_scale"], log_r2=right["logfit_r2_log_scale"])
    assert "Fitted on logs" in user.words


def test_years_and_timestamps_as_x(pitfall):
    user, right = pitfall("rounded-equation")
    user.set("Model", "Quadratic").show("predict").set("Predict at year", "2021")
    user.expect(b0=right["b0"], predicted0=right["prediction_at_2021"])
    assert "(year − 20" in user.words
    user, right = pitfall("timestamp-x")
    user.expect(slope=right["slope"], r2=right["r2"])


def test_a_constant_y(pitfall):
    user, right = pitfall("constant-y")
    user.expect(n=7, slope=0, intercept=right["intercept"], r=None, r2=None)
    assert "y does not vary, so r, R² and the test of the slope are undefined" in user.words
    with pytest.raises(RefusedError, match="r, R² and the test of the slope are undefined"):
        User("x,y\n1,2\n3,2\n")


def test_the_log_of_zero(pitfall):
    user, right = pitfall("log-of-zero")
    user.show("summary").set("Model", "Power").set("Fit", "On logs").expect(n=5, b1=right["b"])
    assert "has no logarithm: rows 1 and 4" in user.words
    assert user.marks("points")[1]["x"].tolist() == [0, 3]


def test_collinear_columns(pitfall):
    user, right = pitfall("collinear-columns")
    user.set("Y variable", "y").show("options").set("More predictors", ["fahrenheit"])
    user.expect(b1=right["celsius"], b2=None, r2=right["r2"])
    assert "fahrenheit was dropped because it is collinear with celsius" in user.words


def test_missing_values(pitfall):
    user, right = pitfall("missing-values")
    user.expect(n=5, slope=right["slope"])
    assert "missing: rows 3, 4, 6 and 8" in user.words


def test_a_leverage_of_one(pitfall):
    user, right = pitfall("leverage-one")
    user.show("diagnostics").select(0)
    user.expect(leverage_row6=1, cooks_row6=None, cooks_row1=right["cooks_row_1"])
    assert "row 6: it alone sets the slope" in user.words
