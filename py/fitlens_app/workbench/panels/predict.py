"""y from x, and x from measured y, with intervals."""

from typing import Any, NamedTuple

import numpy as np

from fitlens import Fit, InversePrediction, t_critical
from fitlens.errors import FitlensError
from fitlens.formatting import format_list

from ... import marks
from ...marks import Array, Mark
from ...view import Control, Scene, Sentence, Stat, Table, scene, sentence, stat, table
from .. import settings
from ..analysis import DEVIATIONS, Analysis
from ..data import values
from ..plots import Overlay, new_weights
from ..settings import AT, LEVEL, NEW_WEIGHT, REPEATS
from .summary import NO_FIT


class Answer(NamedTuple):
    tables: list[Table]
    sentences: list[Sentence]
    marks: list[Mark]


def _estimate(analysis: Analysis, column: int, name: str, value: float, *bounds: Any) -> list[Stat]:
    """A value, then each of its intervals. `bounds` are pairs of a name and (low, high)."""
    cells = [values.value_stat(analysis, column, name, value)]
    for kind, ends in bounds:
        low, high = (values.value_stat(analysis, column, kind, end) for end in ends)
        cells.append(values.interval(f"{name}_{kind}", low, high))
    return cells


# From x to y


def _levels(analysis: Analysis, fit: Fit, column: int) -> list[str]:
    return analysis.remember(
        ("levels", column), lambda: sorted(set(analysis.sheet.values(column)[fit.used].tolist()))
    )


def _predictors(analysis: Analysis, fit: Fit) -> dict[str, int]:
    """A formula need not use every column that it is offered."""
    names = analysis.sheet.names
    return {names[k]: k for k in analysis.predictors if names[k] in fit.predictors}


def _chosen_level(analysis: Analysis, fit: Fit, column: int) -> str:
    levels, chosen = _levels(analysis, fit, column), AT(analysis.state).get(str(column))
    return chosen if chosen in levels else levels[0]


def new_rows(analysis: Analysis, fit: Fit) -> dict[str, Any]:
    """The typed predictors, or nothing until each has a value."""
    new: dict[str, Any] = {
        name: np.array([_chosen_level(analysis, fit, column)])
        if analysis.sheet.kind(column) == "text"
        else values.typed_values(analysis, column)
        for name, column in _predictors(analysis, fit).items()
    }
    lengths = {len(column) for column in new.values()}
    if len(lengths - {0, 1}) > 1:
        raise FitlensError("Give each predictor one value, or the same number of values.")
    return {} if 0 in lengths else dict(zip(new, np.broadcast_arrays(*new.values()), strict=True))


def _is_outside(analysis: Analysis, fit: Fit, new: dict[str, Any], mean: Array) -> Array:
    outside = np.zeros(len(mean), dtype=bool)
    for name, x in new.items():
        if x.dtype == float:
            low, high = values.ends(analysis.inputs.x[name][fit.used])
            outside |= (x < low) | (x > high)
    if len(new) > 1 and fit.s and not analysis.weighting:
        # Values that are each within range can still be a combination unlike any in the data.
        critical = t_critical(settings.level(analysis.state), fit.df_residual)
        leverage = ((mean[:, 1] - mean[:, 0]) / (2 * critical * fit.s)) ** 2
        outside |= leverage > np.nanmax(fit.leverage) * (1 + 1e-9)
    return outside


def _forward(analysis: Analysis, fit: Fit) -> Answer:
    new, level = new_rows(analysis, fit), settings.level(analysis.state)
    if not new:
        return Answer([], [], [])
    y, mean = fit.predict(new), fit.confidence_interval(new, level)
    x = new.get(analysis.x_name, np.full(len(y), np.nan))
    one = fit.prediction_interval(new, level, new_weights(analysis, x))
    outside, columns = _is_outside(analysis, fit, new, mean), _predictors(analysis, fit)
    names = [
        ", ".join(
            v[k] if v.dtype != float else values.written(analysis, columns[name], v[k], exact=True)
            for name, v in new.items()
        )
        for k in range(len(y))
    ]
    rows: list[list[str | Stat]] = [
        [
            name + "*" * int(outside[k]),
            *_estimate(
                analysis,
                analysis.y_column,
                f"predicted{k}",
                y[k],
                ("mean", mean[k]),
                ("new", one[k]),
            ),
        ]
        for k, name in enumerate(names)
    ]
    caption = f"Predicted {analysis.y_name}, with {LEVEL(analysis.state)}% intervals"
    headings = [
        "At" if len(new) > 1 else next(iter(new)),
        analysis.y_name,
        "For the mean",
        "For one value",
    ]
    flagged = [name for name, is_outside in zip(names, outside, strict=True) if is_outside]
    drawn = [
        marks.segments(x, one[:, 0], x, one[:, 1], "explained", 2),
        marks.points(x, y, "explained", symbol=3, legend="Predicted"),
    ]
    return Answer([table(caption, headings, rows)], _extrapolation(flagged), drawn)


def _extrapolation(flagged: list[str]) -> list[Sentence]:
    text = "* Outside the data. The intervals assume that the model still holds there; it may not."
    return [sentence(text, "warning")] * bool(flagged)


# From y to x


def weight_of_unknown(analysis: Analysis, fit: Fit, measured: Array) -> float | None:
    level = settings.level(analysis.state)
    if not analysis.weighting:
        return None
    # The weight may depend on x, and x does not depend on the weight.
    weights = new_weights(analysis, np.array([fit.inverse_predict(measured, level, 1.0).x]))
    if weights is None or not weights[0] > 0:
        raise FitlensError(f"It gives {analysis.x_name} not above zero, where there is no weight.")
    return float(weights[0])


def _read_off(analysis: Analysis, fit: Fit, measured: Array) -> InversePrediction:
    weight = weight_of_unknown(analysis, fit, measured)
    return fit.inverse_predict(measured, settings.level(analysis.state), weight)


def _inverse(analysis: Analysis, fit: Fit) -> Answer:
    measured = values.typed_values(analysis, analysis.y_column)
    is_one = REPEATS(analysis.state) and len(measured) > 1
    rows: list[list[str | Stat]] = []
    words, flagged, drawn = [], [], []
    for k, unknown in enumerate([measured] if is_one else measured[:, None]):
        written = [values.written(analysis, analysis.y_column, y, exact=True) for y in unknown]
        name = f"Mean of {len(unknown)}" if is_one else written[0]
        try:
            found = _read_off(analysis, fit, unknown)
        except FitlensError as error:
            words.append(sentence(f"{format_list(written)}: {error}", "warning"))
            continue
        ends = found.interval or (np.nan, np.nan)
        x, interval = _estimate(
            analysis, analysis.x_column, f"unknown{k}", found.x, ("interval", ends)
        )
        error_cell = stat(f"unknown{k}_se", "Standard error", found.standard_error)
        rows.append([name + "*" * found.extrapolated, x, error_cell, interval])
        flagged += [name] * found.extrapolated
        words += [sentence(f"{name}: {note}", "note") for note in found.notes[found.extrapolated :]]
        drawn.append((found.x, fit.predict(found.x), *ends))
    if not rows:
        return Answer([], words, [])
    caption = f"{analysis.x_name} read from the curve"
    headings = [
        analysis.y_name,
        analysis.x_name,
        "Std. error",
        f"{LEVEL(analysis.state)}% interval",
    ]
    at, height, low, high = np.array(drawn, dtype=float).T
    shown = [
        marks.segments(low, height, high, height, "total", 2),
        marks.points(at, height, "total", symbol=1, legend="Unknowns"),
    ]
    return Answer([table(caption, headings, rows)], [*_extrapolation(flagged), *words], shown)


# The panel


def _answers(analysis: Analysis, fit: Fit) -> list[Answer]:
    def compute() -> list[Answer]:
        answers = []
        for direction in [_forward] if analysis.is_multiple else [_forward, _inverse]:
            try:
                answers.append(direction(analysis, fit))
            except FitlensError as error:
                answers.append(Answer([], [sentence(str(error), "warning")], []))
        return answers

    return analysis.remember("predictions", compute, AT, LEVEL, REPEATS, NEW_WEIGHT)


def overlays(analysis: Analysis) -> list[Overlay]:
    """The predictions and the unknowns, for the main plot."""
    answers = _answers(analysis, analysis.fit) if analysis.fit else []
    drawn = [mark for answer in answers for mark in answer.marks]
    x, y = (
        np.concatenate([[], *(mark[key] for mark in drawn for key in keys if key in mark)])
        for keys in (("x",), ("y", "y0", "y1"))
    )
    return [Overlay(x, y, lambda across, up: drawn)]


def _range_text(analysis: Analysis, fit: Fit, column: int, data: Array) -> str:
    ends = analysis.remember(("used range", column), lambda: values.ends(data[fit.used]))
    low, high = (values.written(analysis, column, end, exact=True) for end in ends)
    return f"The data run from {low} to {high}"


def _controls(analysis: Analysis, fit: Fit) -> list[Control]:
    state, controls = analysis.state, []
    for name, column in _predictors(analysis, fit).items():
        label = f"At {name}" if analysis.is_multiple else f"Predict at {name}"
        if analysis.sheet.kind(column) == "text":
            options = [(level, level) for level in _levels(analysis, fit, column)]
            menu = {"kind": "choice", "menu": True, "options": options}
            chosen = {"value": _chosen_level(analysis, fit, column)}
            controls.append(values.entry(analysis, column, label) | menu | chosen)
        else:
            hint = _range_text(analysis, fit, column, analysis.inputs.x[name])
            controls.append(values.entry(analysis, column, label, hint))
    if not analysis.is_multiple:
        label = f"Find {analysis.x_name} from measured {analysis.y_name}"
        hint = _range_text(analysis, fit, analysis.y_column, analysis.y)
        controls += [values.entry(analysis, analysis.y_column, label, hint), REPEATS.control(state)]
    if analysis.weighting and analysis.weighting.column != analysis.x_column:
        what = "Standard deviation" if DEVIATIONS(state) else "Weight"
        control = NEW_WEIGHT.control(state, "The median of the data’s")
        controls.append(control | {"label": f"{what} of a new value"})
    return controls


def panel(analysis: Analysis) -> Scene:
    fit = analysis.fit
    if fit is None:
        return NO_FIT
    answers = _answers(analysis, fit)
    tables = [shown for answer in answers for shown in answer.tables]
    words = list({s["text"]: s for answer in answers for s in answer.sentences}.values())
    hint = sentence("Type one value, or several with semicolons between, and press Enter.", "note")
    return scene(
        controls=_controls(analysis, fit), tables=tables, sentences=words or [hint] * (not tables)
    )
