"""y from x, and x from measured y, with intervals: as tables, on the plot and as Python."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fitlens import Fit
from fitlens.formulas.expressions import variable

from ... import marks
from ...results import FIT
from ...view import Control, Scene, Sentence, Stat, Table, scene, sentence, stat, table
from .. import settings, values
from ..analysis import Analysis, remembered
from ..calls import fit_code
from ..literals import bracketed, entries, literal
from ..panel import NO_FIT, Panel
from ..plots import Overlay
from ..settings import LEVEL
from ..terms import written_out
from .predictions import REPEATS, Reading, answers, asked, chosen_level, levels, named, places

OUTSIDE = "* Outside the data. The intervals assume that the model still holds there; it may not."
HINT = "Type one value, or several with semicolons between, and press Enter."


def _estimate(analysis: Analysis, column: int, name: str, value: float, **ends: Any) -> list[Stat]:
    """A value, then each of its intervals, which are given by name as (low, high)."""
    cells = [values.value_stat(analysis, column, name, value)]
    for kind, pair in ends.items():
        low, high = (values.value_stat(analysis, column, kind, end) for end in pair)
        cells.append(values.interval(f"{name}_{kind}", low, high))
    return cells


class Scale(NamedTuple):
    """A column in whose units to predict, and how to reach them from y's: here, and in code."""

    column: int
    convert: Callable[[Any], Any] = lambda y: y
    code: str = "{}"


ANTILOGS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "ln": (np.exp, "np.exp({})"),
    "log10": (lambda y: 10**y, "10 ** {}"),
    "log2": (np.exp2, "2 ** {}"),
}


def _scales(analysis: Analysis) -> list[Scale]:
    """y's own and, first, that of the column whose logarithm it was computed as."""
    y, own = written_out(variable(analysis.y_name), analysis.sheet), Scale(analysis.y_column)
    if y.kind not in ANTILOGS or y.operands[0].kind != "variable":
        return [own]
    return [Scale(analysis.sheet.names.index(y.operands[0].value), *ANTILOGS[y.kind]), own]


def _prediction_table(analysis: Analysis, scale: Scale, key: str) -> Table:
    rows: list[list[str | Stat]] = []
    for group, typed, _, _, *results, outside in answers(analysis).predictions:
        with np.errstate(over="ignore"):
            y, mean, one = map(scale.convert, results)
        for k in range(len(y)):
            place = ", ".join(
                values.written(analysis, column, x[k], exact=True) if x.dtype == float else x[k]
                for column, x in typed.items()
            )
            name = f"{key}{len(rows)}"
            cells = _estimate(analysis, scale.column, name, y[k], mean=mean[k], new=one[k])
            rows.append([named(group, place) + "*" * int(outside[k]), *cells])
    y_name, columns = analysis.sheet.names[scale.column], asked(analysis)
    caption = f"Predicted {y_name}, with {LEVEL(analysis.state)}% intervals"
    at = analysis.sheet.names[columns[0]] if len(columns) == 1 else "At"
    centre = "For the median" if _is_undone(analysis, scale) else "For the mean"
    return table(caption, [at, analysis.sheet.label(scale.column), centre, "For one value"], rows)


def _is_undone(analysis: Analysis, scale: Scale) -> bool:
    """Whether predictions are turned back from another scale, which makes them medians."""
    return scale.column != analysis.y_column or any(f.log_fit for f in analysis.fits.values())


def _unknown(analysis: Analysis, reading: Reading) -> str:
    first, count = reading.measured[0], len(reading.measured)
    name = values.written(analysis, analysis.y_column, first, exact=True)
    return named(reading.group, f"Mean of {count}" if count > 1 else name)


def _reading_table(analysis: Analysis) -> Table:
    rows: list[list[str | Stat]] = []
    for k, reading in enumerate(answers(analysis).readings):
        found, name = reading.found, f"unknown{k}"
        ends = found.interval or (np.nan, np.nan)
        x, interval = _estimate(analysis, analysis.x_column, name, found.x, interval=ends)
        error = stat(f"{name}_se", "Standard error", found.standard_error)
        rows.append([_unknown(analysis, reading) + "*" * found.extrapolated, x, error, interval])
    headings = [analysis.x_name, "Std. error", f"{LEVEL(analysis.state)}% interval"]
    return table(f"{analysis.x_name} read from the curve", [analysis.y_name, *headings], rows)


def _words(analysis: Analysis) -> Iterator[Sentence]:
    predictions, readings, problems = answers(analysis)
    yield from (sentence(problem, "warning") for problem in problems)
    answered = asked(analysis) * bool(predictions)
    for column in answered + [analysis.y_column] * bool(readings):
        yield from values.doubts(analysis, column)
    if any(p.outside.any() for p in predictions) or any(r.found.extrapolated for r in readings):
        yield sentence(OUTSIDE, "warning")
    for reading in readings:
        notes = (note for note in reading.found.notes if note.kind != "extrapolation")
        yield from (sentence(named(_unknown(analysis, reading), note), "note") for note in notes)
    if not (predictions or readings or problems):
        yield sentence(HINT, "note")


def _entry(analysis: Analysis, fit: Fit, column: int, label: str) -> Control:
    if analysis.sheet.kind(column) == "text":
        options = {level: level for level in levels(analysis, column)}
        return values.AT.menu(analysis.state, options) | {
            "id": f"{values.AT.id}:{column}",
            "label": label,
            "value": chosen_level(analysis, column),
        }
    data = analysis.inputs.x.get(analysis.sheet.names[column], analysis.sheet.values(column))
    low, high = (
        values.written(analysis, column, x, exact=True) for x in values.ends(data[fit.used])
    )
    return values.entry(analysis, column, label, f"The data run from {low} to {high}")


@remembered
def _scene(analysis: Analysis) -> Scene:
    if (fit := analysis.fit) is None:
        return NO_FIT
    at = "At" if analysis.is_multiple else "Predict at"
    controls = [
        _entry(analysis, fit, k, f"{at} {analysis.sheet.names[k]}") for k in asked(analysis)
    ]
    if analysis.plot == "curve":
        label = f"Find {analysis.x_name} from measured {analysis.y_name}"
        controls += [
            _entry(analysis, fit, analysis.y_column, label),
            REPEATS.control(analysis.state),
        ]
    if label := values.weight_label(analysis):
        weight = values.NEW_WEIGHT.control(analysis.state, "The median of the data’s")
        controls.append(weight | {"label": label})
    scales = zip(_scales(analysis), ("predicted", "predicted_log"), strict=False)
    tables = [*(_prediction_table(analysis, *one) for one in scales), _reading_table(analysis)]
    tables = [shown for shown in tables if shown["rows"]]
    return scene(controls=controls, tables=tables, sentences=list(_words(analysis)))


def _overlays(analysis: Analysis) -> Iterator[Overlay]:
    predictions, readings, _ = answers(analysis)
    if predictions:
        parts = ((places(analysis, one.new), one.y, *one.one.T) for one in predictions)
        x, y, low, high = np.hstack([*parts])
        predicted = [
            marks.segments(x, low, x, high, "explained", 2),
            marks.points(x, y, "explained", symbol=3, legend="Predicted", reveals=FIT),
        ]
        yield Overlay(x, np.array([y, low, high]), lambda across, up: predicted)
    if readings:
        rows = [
            (found.x, analysis.fits[group].predict(found.x), *(found.interval or (np.nan, np.nan)))
            for group, _, _, found in readings
        ]
        x, y, low, high = np.array(rows, dtype=float).T
        unknowns = [
            marks.segments(low, y, high, y, "total", 2),
            marks.points(x, y, "total", symbol=1, legend="Unknowns", reveals=FIT),
        ]
        yield Overlay(x, y, lambda across, up: unknowns)


def _code(analysis: Analysis) -> Iterator[str]:
    (predictions, readings, problems), level = answers(analysis), settings.level(analysis.state)

    def printed(group: str, method: str, *arguments: object) -> str:
        given = ", ".join(str(argument) for argument in arguments if argument is not None)
        call, name = f"{fit_code(analysis, group)}.{method}({given})", f"{literal(group)}, "
        scales = _scales(analysis)[-1 if method == "inverse_predict" else 0 :]
        return f"print({name * bool(group)}{', '.join(one.code.format(call) for one in scales)})"

    for first in predictions[:1]:
        yield bracketed("new = {", entries({k: x.tolist() for k, x in first.new.items()}), "}")
    for group, _, _, weights, *_ in predictions:
        yield printed(group, "predict", "new")
        yield printed(group, "confidence_interval", "new", level)
        given = None if weights is None else literal(weights.tolist())
        yield printed(group, "prediction_interval", "new", level, given)
    for group, measured, weight, _ in readings:
        yield printed(group, "inverse_predict", literal(measured.tolist()), level, weight)
    yield from (f"print({literal(problem)})" for problem in problems)


PANEL = Panel(_scene, [values.AT, REPEATS, values.NEW_WEIGHT], overlays=_overlays, code=_code)
