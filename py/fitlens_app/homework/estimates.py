"""Questions on coefficients, scores and predictions, each with the slips that people make."""

import math
from typing import Any

import numpy as np

from fitlens import Fit
from fitlens.numerics import deviations, length, mean

from ..marks import Array
from ..workbench.rows import row_name
from .keys import NEARLY_ONE, SHARE, NumberKey, Precision, Slipped
from .problem import Posed, Problem, require
from .state import Question


def _in(name: str, unit: str) -> str:
    return name if not unit or name.endswith((f"({unit})", f"[{unit}]")) else f"{name} (in {unit})"


# Coefficients


def _coefficient(problem: Problem, term: int) -> Posed:
    fit, value = problem.fit, float(problem.fit.coefficients[term])
    is_slope = fit.is_straight_line and term == len(fit.terms) - 1

    def slips() -> Slipped:
        if not fit.is_straight_line:
            return {
                "log_not_undone": problem.logs(value) if fit.term_kinds[term] == "parameter" else []
            }
        return {
            "swapped": [problem.swapped.coefficients[int(is_slope)]] if problem.swapped else [],
            "other_coefficient": np.delete(fit.coefficients, term).tolist(),
            "sign": [-value] * is_slope,
            "shifted_origin": [] if is_slope else [fit.predict(x) for x in fit.origins.values()],
        }

    per = f", per {problem.analysis.time_unit}" * bool(problem.analysis.time_unit)
    of = f" of the line of {problem.y_name} on {problem.x_name}" * fit.is_straight_line
    key = NumberKey(value, slips, unit=problem.unit, gist=value > 0 if is_slope else None)
    return Posed(f"What is {problem.term_name(term)}{of}{per if is_slope else problem.zeros}?", key)


def slope(problem: Problem, question: Question) -> Posed:
    """The slope of a line."""
    problem.require_line()
    return _coefficient(problem, len(problem.fit.terms) - 1)


def intercept(problem: Problem, question: Question) -> Posed:
    """The intercept of a line."""
    problem.require_line()
    require(len(problem.fit.terms) == 2, "The line goes through the origin.")
    return _coefficient(problem, 0)


def coefficient(problem: Problem, question: Question) -> Posed:
    """Any coefficient of any model."""
    return _coefficient(problem, problem.term(question))


def without_row(problem: Problem, question: Question) -> Posed:
    """A coefficient of the fit that leaves one row out."""
    analysis, term, row = problem.analysis, problem.term(question), problem.row(question)
    problem.require_inference()
    refit = problem.fit.without([row])
    kept, name = float(problem.fit.coefficients[term]), problem.fit.terms[term]
    value = dict(zip(refit.terms, refit.coefficients, strict=True)).get(name)
    key = NumberKey(value, lambda: {"row_kept": [kept]}, unit=problem.unit)
    is_changed = abs(key.ends[0] - kept) > 0.01 * abs(kept)
    require(is_changed, f"Leaving out row {row + 1} hardly changes it. Choose another.")
    key.gist = key.ends[0] > kept
    what = problem.term_name(term)
    return Posed(f"Leave out {row_name(analysis, row)}. What is {what} then?", key)


# Scores and summaries


def _share(value: float | None) -> Precision:
    return NEARLY_ONE if value and 0.995 < abs(value) <= 1 else SHARE


def r(problem: Problem, question: Question) -> Posed:
    """Pearson's r."""
    problem.require_line()
    r = problem.fit.r
    key = NumberKey(r, lambda: {"r2_for_r": [r and r * r], "sign": [r and -r]}, _share(r))
    key.gist = key.ends[0] > 0
    return Posed(f"What is the correlation r between {problem.x_name} and {problem.y_name}?", key)


def r2(problem: Problem, question: Question) -> Posed:
    """R², as the screen shows it."""
    fit = problem.fit

    def slips() -> Slipped:
        return {
            "r_for_r2": [fit.r, abs(fit.r)] if fit.r else [fit.multiple_r],
            "adjusted": [fit.adjusted_r2],
            "unexplained": [1 - (fit.r2 or 0)],
            "log_scale": [fit.log_fit.r2] if fit.log_fit else [],
        }

    return Posed(f"What is R²{problem.scale}?", NumberKey(fit.r2, slips, _share(fit.r2)))


def s(problem: Problem, question: Question) -> Posed:
    """The residual standard deviation."""
    fit, s = problem.fit, problem.fit.s or math.nan

    def slips() -> Slipped:
        return {
            "wrong_df": [s * math.sqrt(fit.df_residual / df) for df in problem.wrong_dfs],
            "no_root": [s * s],
            "swapped": [problem.swapped.s] if problem.swapped else [],
            "log_scale": [fit.log_fit.s] if fit.log_fit else [],
        }

    key = NumberKey(s, slips, unit=problem.unit)
    return Posed(f"What is s, the standard deviation of the residuals{problem.scale}?", key)


def summary(problem: Problem, question: Question, of_y: bool, is_sd: bool) -> Posed:
    """The mean or the standard deviation of x or of y."""
    x, y = problem.analysis.x_column, problem.analysis.y_column
    column, other = (y, x) if of_y else (x, y)
    sheet, n, values = problem.sheet, problem.fit.n, problem.numbers_of(column)

    def summarise(values: Array) -> float:
        return length(deviations(values)) / math.sqrt(n - 1) if is_sd else mean(values)

    def slips() -> Slipped:
        is_number = sheet.kind(other) == "number"
        swapped = {"swapped": [summarise(problem.numbers_of(other))] if is_number else []}
        of_sd = {"n_for_n_minus_1": [value * math.sqrt(1 - 1 / n)], "no_root": [value * value]}
        return swapped | of_sd if is_sd else swapped

    require(spread := float(np.ptp(values)), f"{sheet.names[column]} does not vary.")
    value, unit = summarise(values), problem.unit_of(column)
    what = f"{'standard deviation' if is_sd else 'mean'} of {_in(sheet.names[column], unit)}"
    what = f"unweighted {what}" if problem.fit.sample.weights is not None else what
    rows = " over the rows that are fitted" * (n < sheet.length - len(sheet.deleted))
    key = NumberKey(value, slips, Precision(spread / 100, spread), unit)
    return Posed(f"What is the {what}{rows}?", key)


# Predictions


def _spread(problem: Problem, fit: Fit) -> float:
    """The range of a fit's response, which must be a number."""
    problem.numbers_of(problem.analysis.y_column)
    require(spread := float(np.ptp(fit.sample.y)), f"{fit.y_name} does not vary.")
    return spread


def _by_hand(fit: Fit, place: dict[str, Any]) -> list[float]:
    """What the equation on screen predicts and, for a line, what three or four digits do."""
    found = fit.predict_as_written(place).tolist()
    for digits in (3, 4) if fit.is_straight_line else ():
        *intercept, slope = (float(f"{b:.{digits}g}") for b in fit.coefficients)
        found.append(sum(intercept) + slope * float(place[fit.predictors[0]][0]))
    # Far from zero, as years are, three digits give nonsense and not a rounded answer.
    return [y for y in found if abs(y - found[0]) <= 0.01 * np.ptp(fit.sample.y)]


def prediction(problem: Problem, question: Question) -> Posed:
    """ŷ at a place."""
    fit, place = problem.in_units, problem.place(question)
    value, spread = float(fit.predict(place)[0]), _spread(problem, fit)

    def slips() -> Slipped:
        if not fit.is_straight_line:
            return {"log_not_undone": problem.logs(value)}
        x = float(place[fit.predictors[0]][0])
        return {
            "swapped": [problem.swapped.predict(x)] if problem.swapped else [],
            "no_intercept": [fit.coefficients[-1] * x],
        }

    precision = Precision(spread / 100, spread)
    key = NumberKey(value, slips, precision, problem.y_unit, lambda: _by_hand(fit, place))
    key.gist = problem.is_within(place)
    where = problem.place_in_words(place)
    return Posed(f"Predict {_in(fit.y_name, problem.y_unit)} where {where}.", key)


def residual(problem: Problem, question: Question) -> Posed:
    """One row's y − ŷ."""
    fit, row = problem.fit, problem.row(question)
    value, fitted = float(fit.residuals[row]), float(fit.fitted[row])
    inputs = problem.analysis.inputs
    place = {name: inputs.x[name][row : row + 1] for name in problem.predictors}

    def slips() -> Slipped:
        return {
            "residual_sign": [-value, *(-one for one in by_hand())],
            "fitted": [fitted],
            "log_not_undone": [fit.log_fit.residuals[row]] if fit.log_fit else [],
            "swapped": [problem.swapped.residuals[row]] if problem.swapped else [],
        }

    def by_hand() -> list[float]:
        return [fitted + value - predicted for predicted in _by_hand(fit, place)]

    precision = Precision(_spread(problem, fit) / 1000)
    key = NumberKey(value, slips, precision, problem.unit, by_hand, gist=value > 0)
    observed = problem.written(problem.analysis.y_column, inputs.y[row])
    return Posed(
        f"In {row_name(problem.analysis, row)}, {problem.place_in_words(place)}, and "
        f"{problem.analysis.y_name} is {observed}. What is its residual{problem.scale}?",
        key,
    )
