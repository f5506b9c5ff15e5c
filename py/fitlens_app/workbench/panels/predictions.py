"""The answers to what is typed under Predict, from each fit that predicts."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from fitlens import Fit, InversePrediction, t_critical
from fitlens.errors import FitlensError
from fitlens.formatting import format_list
from fitlens.formulas.columns import compute, names_in, with_summaries_fixed
from fitlens.formulas.expressions import Node, variable

from ...fields import Toggle
from ...marks import Array
from .. import models, settings, values
from ..analysis import Analysis, remembered
from ..terms import written_out

REPEATS = Toggle("repeats", "These are repeats of one unknown")


class Prediction(NamedTuple):
    """y at `new` rows by one group's fit, with the intervals for the `mean` and for `one` value.

    The rows were `typed` in the columns that the predictors are computed from, if they are.
    """

    group: str
    typed: dict[int, Any]
    new: dict[str, Any]
    weights: Array | None
    y: Array
    mean: Array
    one: Array
    outside: Array


class Reading(NamedTuple):
    """The x that one group's fit gives for the `measured` values of one unknown."""

    group: str
    measured: Array
    weight: float | None
    found: InversePrediction


class Answers(NamedTuple):
    """Whatever can be answered, and the reason for each thing that cannot."""

    predictions: list[Prediction]
    readings: list[Reading]
    problems: list[str]


def predictors(analysis: Analysis) -> dict[str, int]:
    """The columns that need a value, by name. A formula need not use all that it is offered."""
    names, used = analysis.sheet.names, analysis.fit.predictors if analysis.fit else ()
    return {names[k]: k for k in analysis.predictors if names[k] in used}


def _recipe(analysis: Analysis, name: str) -> Node:
    """How a predictor follows from one column of numbers, or else just the predictor."""
    sheet, recipe = analysis.sheet, written_out(variable(name), analysis.sheet)
    columns = [sheet.names.index(one) for one in (name, *names_in(recipe))]
    is_of_one_row = all(node.kind != "diff" for node in recipe.walk())
    is_usable = len(columns) == 2 and columns[1] != analysis.y_column and is_of_one_row
    if is_usable and all(sheet.kind(column) == "number" for column in columns):
        return with_summaries_fixed(recipe, {sheet.names[columns[1]]: sheet.unfiltered(columns[1])})
    return variable(name)


def asked(analysis: Analysis) -> list[int]:
    """The columns for which to type values: area, for a predictor that was computed as its log."""
    sources = (names_in(_recipe(analysis, name))[0] for name in predictors(analysis))
    return [analysis.sheet.names.index(name) for name in dict.fromkeys(sources)]


@remembered
def levels(analysis: Analysis, column: int) -> list[str]:
    """The values of a text predictor that the fit has met."""
    return sorted(set(analysis.sheet.values(column)[analysis.fit.used if analysis.fit else []]))


def chosen_level(analysis: Analysis, column: int) -> str:
    """The value of a text predictor at which to predict: at first, its reference."""
    known, chosen = levels(analysis, column), values.AT(analysis.state).get(str(column))
    reference = models.REFERENCES(analysis.state).get(str(column))
    return next(level for level in (chosen, reference, known[0]) if level in known)


def _typed_rows(analysis: Analysis) -> dict[int, Any]:
    typed: dict[int, Any] = {
        column: np.array([chosen_level(analysis, column)])
        if analysis.sheet.kind(column) == "text"
        else values.typed_values(analysis, column)
        for column in asked(analysis)
    }
    if empty := [analysis.sheet.names[k] for k, column in typed.items() if not len(column)]:
        if any(len(column) for column in typed.values() if column.dtype == float):
            raise FitlensError(f"To predict, give {format_list(empty)} too.")
        return {}
    if len({len(column) for column in typed.values()} - {1}) > 1:
        raise FitlensError("Give each predictor one value, or the same number of values.")
    return dict(zip(typed, np.broadcast_arrays(*typed.values()), strict=True))


@remembered
def _unweighted(analysis: Analysis, group: str) -> Fit | None:
    rows = analysis.inputs.only(analysis.fits[group].used, "the weighted fit leaves them out")
    return rows._replace(weights=None).attempt(analysis.model).fit


def _is_outside(analysis: Analysis, group: str, new: dict[str, Any]) -> Array:
    fit = analysis.fits[group]
    outside = np.zeros(len(next(iter(new.values()))), dtype=bool)
    for name, x in new.items():
        if x.dtype == float:
            low, high = values.ends(analysis.inputs.x[name][fit.used])
            outside |= (x < low) | (x > high)
    # Values that are each within range can still be a combination unlike any in the data. Where
    # the data lie does not depend on their weights.
    plain = _unweighted(analysis, group) if len(new) > 1 and analysis.weighting else fit
    plain = plain and (plain.log_fit or plain)
    if len(new) > 1 and plain and plain.s:
        width = np.diff(plain.confidence_interval(new, 0.95))[:, 0]
        leverage = (width / (2 * t_critical(0.95, plain.df_residual) * plain.s)) ** 2
        outside |= leverage > np.nanmax(plain.leverage) * (1 + 1e-9)
    return outside


def places(analysis: Analysis, new: dict[str, Any]) -> Array:
    """The x of each new row, where that is a number."""
    is_number = analysis.x_name in new and not analysis.x_is_grouping
    nowhere = np.full(len(next(iter(new.values()))), np.nan)
    return np.asarray(new[analysis.x_name]) if is_number else nowhere


def _predict(analysis: Analysis, group: str, typed: dict[int, Any]) -> Prediction:
    given = {analysis.sheet.names[column]: x for column, x in typed.items()}
    new = {name: compute(_recipe(analysis, name), given) for name in predictors(analysis)}
    fit, level = analysis.fits[group], settings.level(analysis.state)
    y = fit.predict(new)
    weights = values.new_weights(analysis, fit, places(analysis, new))
    mean, one = fit.confidence_interval(new, level), fit.prediction_interval(new, level, weights)
    return Prediction(group, typed, new, weights, y, mean, one, _is_outside(analysis, group, new))


def _unknowns(analysis: Analysis) -> list[Array]:
    measured = (
        np.empty(0)
        if analysis.plot != "curve"
        else values.typed_values(analysis, analysis.y_column)
    )
    return [measured] if REPEATS(analysis.state) and len(measured) else list(measured[:, None])


def _read_off(analysis: Analysis, group: str, measured: Array) -> Reading:
    fit, level, weight = analysis.fits[group], settings.level(analysis.state), None
    if analysis.weighting:
        # The weight may depend on x, and x does not depend on the weight.
        x = fit.inverse_predict(measured, level, 1.0).x
        weights = values.new_weights(analysis, fit, np.array([x]))
        if weights is None or not (weight := float(weights[0])) > 0:
            name = analysis.x_name
            raise FitlensError(f"It gives {name} not above zero, where there is no weight.")
    return Reading(group, measured, weight, fit.inverse_predict(measured, level, weight))


def named(*parts: str) -> str:
    """As in "North: 5", or just "5" where the group has no name."""
    return ": ".join(filter(None, parts))


@remembered
def answers(analysis: Analysis) -> Answers:
    """Each question is answered by itself, so that one with no answer costs no other."""
    found = Answers([], [], [])

    @contextmanager
    def noting(*about: str) -> Iterator[None]:
        try:
            yield
        except FitlensError as error:
            found.problems.append(named(*about, str(error)))

    with noting():
        values.typed_weight(analysis)
    if found.problems:
        return found
    with noting():
        for group in analysis.fits if (typed := _typed_rows(analysis)) else ():
            with noting(group):
                found.predictions.append(_predict(analysis, group, typed))
    with noting():
        for group, measured in product(analysis.fits, _unknowns(analysis)):
            written = (values.written(analysis, analysis.y_column, y, exact=True) for y in measured)
            with noting(group, format_list(written)):
                found.readings.append(_read_off(analysis, group, measured))
    return found
