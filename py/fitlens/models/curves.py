"""Fit a named curve or a typed formula."""

import math
import re
from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np

from ..errors import FitlensError, FormulaError
from ..formatting import format_list
from ..formulas.expressions import coefficient, variable
from ..formulas.notation import Formula, parse_formula, read_curve
from ..inputs import Predictors, Values, as_columns, as_number, as_numbers, check_same_rows
from ..numerics import Array, quiet
from ..sample import LeaveOut, Sample, complete_rows
from .curve_groups import Family, GroupedCurveFit, as_groups
from .curve_table import CURVES
from .fit import Fit
from .logarithms import LogarithmicFit, LogFit
from .named_curves import Frame
from .nonlinear import FormulaFit, NamedFit, require_spread

CURVE_NAMES = tuple(CURVES)


def _words(text: str) -> str:
    return re.sub(r"[\s_–-]+", " ", text.strip().lower())


_KEYS = {_words(text): key for key, curve in CURVES.items() for text in (key, curve.title)}
_KEYS["exponential approach"] = "approach"


@quiet
def fit_curve(
    model: str,
    x: Predictors,
    y: Values,
    method: str = "direct",
    start: Mapping[str, float] | None = None,
    weights: Values | None = None,
    *,
    y_name: str = "y",
    sigma: Values | float | None = None,
    leave_out: LeaveOut | None = None,
    groups: Predictors | None = None,
    shared: Collection[str] = (),
    reference: str | float | None = None,
    near: Fit | None = None,
) -> Fit:
    """Fit one of `CURVES`, or a formula such as "a*exp(-k*x)+c", by least squares.

    method="log" fits an exponential or a power as a line through the logs. A formula's
    coefficients are in the order of `start`, then of appearance. Missing starts are searched for.
    `sigma` states each y's standard deviation, and `leave_out` is {reason: rows}. With `groups`,
    a column of labels, each group has its own coefficients but for the `shared` ones, and is
    compared with the `reference` group. `near` is this curve's fit to very similar data: there is
    then no search, only a descent from that fit.
    """
    name = _curve_called(model)
    _check_method(method, name, groups is not None)
    index = check_same_rows(x, y, weights, sigma, groups)
    columns = as_columns(x)
    if name is None:
        formula, starts = _read(model, list(columns), y_name, {} if start is None else start)
        used = [each for each in columns if formula.expression.holds(variable(each))]
        columns = {each: as_numbers(columns[each], each) for each in used}
    labels = {} if groups is None else as_groups(groups, columns)
    response = as_numbers(y, y_name)
    sample = complete_rows(columns | labels, response, weights, y_name, sigma, leave_out, index)
    if labels:
        if name is None:
            family = Family(formula, lambda rows: FormulaFit(rows, formula, starts))
        else:
            sample = _where_defined(sample, name, next(iter(columns)))
            family = _family(sample._replace(x={each: sample.x[each] for each in columns}), name)
        return GroupedCurveFit(sample, family, shared, reference, near)
    if shared or reference is not None:
        raise FitlensError("`shared` and `reference` need `groups`: a label for each row.")
    if name is None:
        return FormulaFit(sample, formula, starts, near=near)
    return LogFit(sample, name) if method == "log" else _fit_named(sample, name, near)


def _curve_called(model: str) -> str | None:
    """The key of the named curve with this key or title, or None for a formula."""
    if not isinstance(model, str):
        raise FitlensError(f"The model must be text: a formula, or {format_list(CURVES)}.")
    return _KEYS.get(_words(model))


def _check_method(method: str, name: str | None, has_groups: bool) -> None:
    if method not in ("direct", "log"):
        raise FitlensError(f"The method is 'direct' or 'log', not {method!r}.")
    if method == "log" and not (name and CURVES[name].on_logs):
        able = format_list(repr(key) for key, curve in CURVES.items() if curve.on_logs)
        raise FitlensError(f"Only {able} can be fitted on logs. Use 'direct'.")
    if method == "log" and has_groups:
        raise FitlensError("Groups are fitted directly. Use 'direct', or fit_model for log(y).")


def _fit_named(sample: Sample, name: str, near: Fit | None = None) -> Fit:
    if name == "logarithmic":
        return LogarithmicFit(sample)
    curve, x_name = CURVES[name], next(iter(sample.x))
    sample.only_x(f"The {name} curve")
    sample = _where_defined(sample, name, x_name)
    if name == "power":  # Rows at x = 0 count only if b > 0, since otherwise xᵇ is infinite there.
        zeros = sample.x[x_name] == 0
        fit = NamedFit(sample.drop(zeros, f"{x_name} is zero, where this power is undefined"), name)
        return NamedFit(sample, name) if zeros.any() and fit.coefficients[1] > 0 else fit
    if curve.working:
        return NamedFit(sample, name, near)
    require_spread(sample, name)
    formula = _formula_of(name, x_name)
    return FormulaFit(sample, formula, np.full(len(curve.coefficients), np.nan), curve, near)


def _where_defined(sample: Sample, name: str, x_name: str) -> Sample:
    """The rows at which the curve can have a value."""
    x = as_numbers(sample.x[x_name], x_name)
    if name == "logarithmic":
        return sample.drop(x <= 0, f"{x_name} is zero or negative and has no logarithm")
    if name == "power":
        return sample.drop(x < 0, f"{x_name} is negative and has no real power")
    if CURVES[name].log_x and (x < 0).any():
        raise FitlensError(
            f"{x_name} is negative in {sample.name_rows(x < 0)}, where the {name} curve has no "
            f"value. If {x_name} is a logarithm, undo that first, as with 10^x."
        )
    return sample


@lru_cache
def _formula_of(name: str, x_name: str) -> Formula:
    curve = CURVES[name]
    return parse_formula(curve.formula, {"x": variable(x_name)}, curve.coefficients)


def _family(sample: Sample, name: str) -> Family:
    """A named curve for groups. Far from zero, x is measured from one origin near all the data."""
    require_spread(sample, name)
    formula = _formula_of(name, next(iter(sample.x)))
    origin = None
    if (form := CURVES[name].working) and form.moved:
        frame = Frame(name, sample)
        origin = None if frame.origin == frame.zero else frame.origin
        formula = formula._replace(expression=frame.shown(frame.origin))
    return Family(formula, lambda rows: _fit_named(rows, name), origin, CURVES[name].positive)


def _right_side(text: str, y_name: str) -> str:
    """Whatever name stands on the left is y, but a power or a logarithm of y is not."""
    y = re.escape(y_name)
    # If the column is itself a logarithm or a power, lny or y² is only a name for it.
    plain = y if re.search(r"(?i)\b(ln|log)|[²³^]", y_name) else f"(?:y|{y})"
    transformed = rf"(?:ln|log)_?{plain}\b|{plain}[²³]"
    right = re.sub(rf"^\s*(?:{y}|(?!{transformed})\w*|[^\W\d]\(\w+\))\s*[=~]\s*", "", text)
    if right == text and re.match(r"[^=`]*[^=`<>!]=(?!=)", text):
        raise FormulaError(
            f"Only {y_name} itself can stand left of the = sign. Solve the formula for {y_name}, "
            "or compute the left side as a new column and fit that."
        )
    return right


def _read(
    text: str, predictors: list[str], y_name: str, start: Mapping[str, float]
) -> tuple[Formula, Array]:
    """A typed formula, checked, and its starting values, with NaN where there is none."""
    if not isinstance(start, Mapping):
        raise FitlensError("Give starting values by name, as in start={'a': 1, 'k': 0.5}.")
    formula = read_curve(_right_side(text, y_name), predictors, list(start))
    expression, names = formula
    spare = [name for k, name in enumerate(names) if not expression.holds(coefficient(k))]
    if clashes := [name for name in spare if name in predictors]:
        raise FormulaError(f"{format_list(clashes)} is a predictor. Take it out of start.")
    if not any(expression.holds(variable(name)) for name in predictors):
        spellings = dict.fromkeys([*predictors, *["x"] * (len(predictors) == 1)])
        raise FormulaError(
            f"{text.strip()[:60]!r} is not a named curve ({', '.join(CURVES)}) and, as a "
            f"formula, does not use {' or '.join(spellings)}."
        )
    if not names:
        raise FormulaError("The formula has no coefficient to fit. Add one, as in a*x^b.")
    if spare:
        raise FormulaError(f"The formula does not use {format_list(spare)}. Take it out of start.")
    # A single letter may be anything's: Ae^(-kx) can be fitted to an absorbance A.
    if y_name in names and y_name not in start and (y_name == "y" or len(y_name) > 1):
        raise FormulaError(f"{y_name} is what the formula predicts, so it cannot appear in it.")
    starts = {name: as_number(value, f"The start for {name}") for name, value in start.items()}
    return formula, np.array([starts.get(name, math.nan) for name in names])
