"""Whatever is typed gives a fit or a clear error."""

import contextlib
import math

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fitlens
from fitlens.formulas.columns import compute, parse_expression
from fitlens.formulas.equation import Equation, Text
from fitlens.formulas.expressions import evaluate, variable
from fitlens.formulas.model_formula import parse_model
from fitlens.formulas.notation import parse_formula
from fitlens.formulas.source import as_text

KNOWN = {"x": variable("x")}
PIECES = [*"xabe+-*/^()[]., =`²⁻−·π_0129", "**", "exp", "log(", "sqrt(", "pi", "1e308", "1e-320"]


def formulas(*leaves):
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: (
            st.builds("{}{}{}".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner)
            | st.builds("{}({})".format, st.sampled_from(["", "-", "exp", "log", "sin"]), inner)
        ),
        max_leaves=7,
    )


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@seeded(500)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=15).map("".join))
def test_any_text_parses_or_raises_a_formula_error(text):
    with contextlib.suppress(fitlens.FormulaError), np.errstate(all="ignore"):
        expression, names = parse_formula(text, KNOWN)
        assert isinstance(evaluate(expression, {"x": 2.0}, np.ones(len(names))), float)


@seeded(200)
@given(formulas("x", "2.0", "0.5", "-3.0"))
def test_a_formula_means_what_it_means_in_python_and_prints_as_it_means(text):
    try:
        expected = eval(text, vars(math) | {"x": 1.3})
    except (ArithmeticError, ValueError, TypeError):
        expected = None
    assume(isinstance(expected, float) and "j" not in repr(expected))
    expression = parse_formula(text, KNOWN).expression
    reread = parse_formula(Equation(expression, np.empty(0)).write(Text(4)), KNOWN).expression
    with np.errstate(all="ignore"):
        for tree in (expression, reread):
            assert math.isclose(evaluate(tree, {"x": 1.3}, []), expected, abs_tol=1e-12)


@seeded(30)
@given(formulas("x", "x", "a", "b", "9", "0", "1e300"))
def test_any_formula_fits_or_raises_a_clear_error(text):
    with contextlib.suppress(fitlens.FitlensError):
        fit = fitlens.fit_curve(f"c*x+{text}", [0, 1, 2, 3, 5, 8], [1, 2, 2.5, 4, 4.5, 9])
        assert np.isfinite([*fit.coefficients, *fit.residuals]).all()
        assert "undefined" not in fit.equation


COLUMNS = {"x": np.array([1.0, np.nan, -2]), "g": np.array(["a", "", "1"], dtype=object)}
OPERATORS = ["+", "-", "/", "^", "==", "<", "!=", " and ", " or "]
CALLS = ["", "-", "not ", "log", "mean", "sd", "factor", "missing", "x in ", "g in ", "1 in "]
EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "g", "1", "0", "'a'", "''", "'1970-01-02'", "x>0", "g=='a'"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from(OPERATORS), inner)
        | st.builds("{}({})".format, st.sampled_from(CALLS), inner)
    ),
    max_leaves=4,
)


@seeded(600)
@given(EXPRESSIONS)
def test_any_expression_gives_a_column_and_is_written_as_it_means_or_raises(text):
    try:
        expression = parse_expression(text, COLUMNS)
    except fitlens.FormulaError:
        return
    values = compute(expression, COLUMNS)
    assert values.shape == (3,)
    reread = compute(parse_expression(as_text(expression), COLUMNS), COLUMNS)
    assert str(values.tolist()) == str(reread.tolist())


DATA = {
    "y": np.array([1, 2, 2.5, 4, 4.5, 9, 7, 12]),
    "x": np.array([0, 1, 2, 3, 5, 8, np.nan, 13]),
    "g": np.array([*"abab", "", *"cca"], dtype=object),
}
TERMS = st.recursive(
    st.sampled_from(["x", "x", "g", "y", ".", "0", "1", "2", "I(x^2)", "I(x>2)", "I(g=='a')"]),
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from("+++-*:^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "", "I", "log", "factor"]), inner)
    ),
    max_leaves=4,
)
SCRAPS = st.lists(st.sampled_from([*PIECES, *"yg~:|'", "I(", "C(", "poly("]), max_size=8)


@seeded(400)
@given(st.sampled_from(["y~", "log(y)~", "I(y>3)~", ""]), TERMS | SCRAPS.map("".join))
def test_any_model_is_written_as_it_means_and_fits_or_raises_a_clear_error(left, right):
    try:
        model = parse_model(left + right, DATA)
    except fitlens.FormulaError:
        return
    assert parse_model(str(model), DATA) == model
    with contextlib.suppress(fitlens.FitlensError):
        fit = fitlens.fit_model(model, DATA)
        assert np.isfinite(fit.residuals).sum() == fit.n
