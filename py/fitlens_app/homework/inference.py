"""Questions on tests and intervals, each with the slips that people make."""

import math
from collections.abc import Callable

import numpy as np

from fitlens import t_critical
from fitlens.distributions import t_p_value
from fitlens.formatting import format_p

from ..marks import Array
from .keys import P_VALUE, NumberKey, Precision, Slipped, Slips, Value
from .problem import Posed, Problem, require
from .state import Question


def _interval_slips(problem: Problem, at_level: Callable[[float], Array]) -> Slipped:
    """A wrong multiplier gives the interval of another level, which `at_level` works out."""
    level, df = problem.level, problem.fit.df_inference

    def with_multiplier(t: float) -> Value:
        return at_level(1 - t_p_value(t, df))

    dfs = problem.wrong_dfs if math.isfinite(df) else []
    return {
        "z_for_t": [with_multiplier(t_critical(level, math.inf))],
        "wrong_df": [with_multiplier(t_critical(level, other)) for other in dfs],
        "one_sided": [at_level(2 * level - 1)],
        "log_not_undone": problem.logs(at_level(level)),
    }


def _test_of(problem: Problem, question: Question) -> tuple[int, str, bool]:
    """The term, its test in words, and whether it is significant."""
    problem.require_inference()
    term = problem.term(question)
    is_significant = bool(problem.fit.p_values[term] < 1 - problem.level)
    return term, f"the test that {problem.term_name(term)} is zero", is_significant


def t_value(problem: Problem, question: Question) -> Posed:
    """A coefficient over its standard error."""
    fit, (term, test, is_significant) = problem.fit, _test_of(problem, question)
    t, name = float(fit.t_values[term]), "t" if math.isfinite(fit.df_inference) else "z"

    def slips() -> Slipped:
        return {
            "sign": [-t] * fit.is_straight_line,
            "wrong_df": [t * math.sqrt(df / fit.df_residual) for df in problem.wrong_dfs],
        }

    return Posed(f"What is {name} for {test}?", NumberKey(t, slips, gist=is_significant))


def p_value(problem: Problem, question: Question) -> Posed:
    """The two-sided p-value of a coefficient."""
    fit, (term, test, is_significant) = problem.fit, _test_of(problem, question)
    t, p = float(fit.t_values[term]), float(fit.p_values[term])

    def slips() -> Slipped:
        return {
            "one_sided": [p / 2],
            "z_for_t": [t_p_value(t, math.inf)],
            "wrong_df": [t_p_value(t, df) for df in problem.wrong_dfs],
        }

    key = NumberKey(p, slips, P_VALUE, gist=is_significant)
    key.hint, key.expected = "0.032, or < 0.001", format_p(p)
    return Posed(f"What is the two-sided p-value for {test}?", key)


def _interval_key(
    problem: Problem, at_level: Callable[[float], Array], others: Slips = dict
) -> NumberKey:
    """Each end must be right to a small part of the width, or a wrong multiplier would pass."""
    low, high = ends = at_level(problem.level)
    require(high > low, "The interval is undefined for this fit.")
    precision = Precision((high - low) / 20, high - low)
    return NumberKey(
        ends, lambda: {**_interval_slips(problem, at_level), **others()}, precision, problem.unit
    )


def coefficient_interval(problem: Problem, question: Question) -> Posed:
    """A coefficient's confidence interval."""
    term, _, is_significant = _test_of(problem, question)
    key = _interval_key(problem, lambda level: problem.fit.coefficient_intervals(level)[term])
    key.gist = is_significant
    what = problem.term_name(term)
    return Posed(f"Give the {problem.level:.0%} confidence interval for {what}.", key)


def interval_at(problem: Problem, question: Question, is_new: bool) -> Posed:
    """The interval for the mean of y at a place, or for one new case there."""
    problem.require_inference()
    problem.numbers_of(problem.analysis.y_column)
    fit, place, y = problem.in_units, problem.place(question), problem.analysis.y_name
    is_weighted = fit.sample.weights is not None
    require(not (is_new and is_weighted), "A weighted fit does not say how a new case scatters.")

    def ends(level: float, is_new: bool = is_new) -> Array:
        interval = fit.prediction_interval if is_new else fit.confidence_interval
        return np.asarray(interval(place, level)[0])

    def other() -> Slipped:
        slip = "mean_for_new" if is_new else "new_for_mean"
        return {} if is_weighted else {slip: [ends(problem.level, not is_new)]}

    key = _interval_key(problem, ends, other)
    key.gist, key.unit = problem.is_within(place), problem.y_unit
    typical = "median" if fit.log_fit else "mean"
    what = f"the {y} of one new case" if is_new else f"the {typical} {y} of all cases"
    where = problem.place_in_words(place)
    return Posed(f"Give the {problem.level:.0%} interval for {what} where {where}.", key)
