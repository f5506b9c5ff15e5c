"""Fit a named curve or a typed formula."""

import math
import re
from collections.abc import Mapping

import numpy as np

from ..errors import FitlensError, FormulaError
from ..formatting import format_list
from ..formulas.expressions import coefficient, variable
from ..formulas.notation import parse_formula
from ..numerics import quiet
from ..sample import Predictors, Sample, Values, as_columns, as_number, as_numbers, make_sample
from .fit import Fit
from .logarithms import LogarithmicFit, LogFit
from .nonlinear import FormulaFit, NamedFit

CURVE_NAMES = ("exponential", "power", "logarithmic", "logistic", "saturating", "approach")
_ALIASES = {"michaelis menten": "saturating", "exponential approach": "approach"}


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
) -> Fit:
    """Fit one of `CURVE_NAMES`, or a formula such as "a*exp(-k*x)+c", by least squares.

    method="log" fits an exponential or a power as a line through the logs. A formula's
    coefficients are in the order of `start`, then of appearance. Missing starts are searched for.
    """
    if not isinstance(model, str):
        raise FitlensError(f"The model must be text: a formula, or {format_list(CURVE_NAMES)}.")
    words = re.sub(r"[\s_–-]+", " ", model.strip().lower())
    name = _ALIASES.get(words, words)
    if method not in ("direct", "log"):
        raise FitlensError(f"The method is 'direct' or 'log', not {method!r}.")
    if method == "log" and name not in ("exponential", "power"):
        raise FitlensError("Only 'exponential' and 'power' can be fitted on logs. Use 'direct'.")
    if name not in CURVE_NAMES:
        return _fit_formula(model, x, y, start or {}, weights, y_name)
    sample = make_sample(x, y, weights, y_name)
    if method == "log":
        return LogFit(sample, name)
    if name == "logarithmic":
        return LogarithmicFit(sample)
    return _fit_power(sample) if name == "power" else NamedFit(sample, name)


def _fit_power(sample: Sample) -> Fit:
    """Rows at x = 0 count only if the power is positive, since otherwise xᵇ is infinite there."""
    name, purpose = next(iter(sample.x)), "The power curve"
    sample = sample.drop(sample.only_x(purpose) < 0, f"{name} is negative and has no real power")
    zeros = sample.only_x(purpose) == 0
    fit = NamedFit(sample.drop(zeros, f"{name} is zero, where this power is undefined"), "power")
    return NamedFit(sample, "power") if zeros.any() and fit.coefficients[1] > 0 else fit


def _fit_formula(
    text: str,
    x: Predictors,
    y: Values,
    start: Mapping[str, float],
    weights: Values | None,
    y_name: str,
) -> Fit:
    if not isinstance(start, Mapping):
        raise FitlensError("Give starting values by name, as in start={'a': 1, 'k': 0.5}.")
    columns = as_columns(x)
    known = {name: variable(name) for name in columns}
    if len(columns) == 1 and "x" not in start:
        known.setdefault("x", *known.values())
    if clashes := [name for name in start if name in known]:
        raise FormulaError(f"{format_list(clashes)} is a predictor. Take it out of start.")
    right_side = re.sub(rf"^\s*(?:{re.escape(y_name)}|\w+|[fy]\(x\))\s*[=~]", "", text)
    formula = parse_formula(right_side, known, list(start))
    expression, names = formula
    used = [name for name in columns if expression.holds(variable(name))]
    if not used:
        raise FormulaError(
            f"{text.strip()[:60]!r} is not a named curve ({', '.join(CURVE_NAMES)}) and, as a "
            f"formula, does not use {' or '.join(known)}."
        )
    if not names:
        raise FormulaError("The formula has no coefficient to fit. Add one, as in a*x^b.")
    if spare := [name for k, name in enumerate(names) if not expression.holds(coefficient(k))]:
        raise FormulaError(f"The formula does not use {format_list(spare)}. Take it out of start.")
    if y_name in names and y_name not in start:
        raise FormulaError(f"{y_name} is what the formula predicts, so it cannot appear in it.")
    sample = make_sample(
        {name: as_numbers(columns[name], name) for name in used}, y, weights, y_name
    )
    starts = {name: as_number(value, f"The start for {name}") for name, value in start.items()}
    return FormulaFit(sample, formula, np.array([starts.get(name, math.nan) for name in names]))
