"""Lists of values that the user types, read as their column is written, and written back."""

import math
from typing import TypedDict

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_number
from fitlens.numerics import median
from fitlens.tables import format_cell

from .. import shapes
from ..controls import TextControl
from ..fields import State, Text
from ..marks import Array
from ..view import Sentence, Stat, sentence, stat
from . import typed_lists
from .analysis import Analysis, remembered
from .data.columns import PerColumn


class Entry(TypedDict):
    """The action that types for a column. That for column 3 has the id "at:3"."""

    id: str
    value: str


class Entries(PerColumn[str]):
    """What has been typed for each column."""

    def update(self, state: State, action: Entry) -> State:
        return self.set(state, {**self(state), action["id"].partition(":")[2]: action["value"]})


AT = Entries("at", shapes.text(500), label="The list of values")
NEW_WEIGHT = Text("new_weight", "Weight of a new value", longest=50)

MOST_VALUES = 50


def _factor(analysis: Analysis, column: int) -> float:
    return analysis.x_factor if column == analysis.x_column else 1


def _style(analysis: Analysis, column: int) -> typed_lists.Style:
    sheet = analysis.sheet
    marks = sheet.cell_options(column).get("decimal"), sheet.table.reading.get("decimal")
    return typed_lists.Style(sheet.unit(column), *marks, _range(analysis, column))


def _read(analysis: Analysis, column: int) -> typed_lists.Read:
    text = AT(analysis.state).get(str(column), "")
    if analysis.sheet.kind(column) == "number":
        return typed_lists.numbers(text, _style(analysis, column))
    return typed_lists.moments(text, analysis.sheet.cell_options(column))


def typed_values(analysis: Analysis, column: int) -> Array:
    """What has been typed for a numeric column, in the units of the fit."""
    values, factor = _read(analysis, column).values, _factor(analysis, column)
    if len(values) > MOST_VALUES:
        raise FitlensError(f"Give at most {MOST_VALUES} values at a time.")
    return np.array([value * factor for value in values], dtype=float)


def doubts(analysis: Analysis, column: int) -> list[Sentence]:
    """How the typed values were read, where they can mean two things."""
    if analysis.sheet.kind(column) != "number" or not _read(analysis, column).could_differ:
        return []
    read = "; ".join(
        written(analysis, column, x, exact=True) for x in typed_values(analysis, column)
    )
    mark = _style(analysis, column).mark
    advice = f"Put semicolons between values, and write each like 1234{mark}5."
    return [sentence(f"{analysis.sheet.names[column]} was read as {read}. {advice}", "note")]


def entry(analysis: Analysis, column: int, label: str, placeholder: str = "") -> TextControl:
    """The box in which to type values of a column."""
    text = AT(analysis.state).get(str(column), "")
    id = f"{AT.id}:{column}"
    return {"kind": "text", "id": id, "label": label, "value": text, "placeholder": placeholder}


def written(analysis: Analysis, column: int, value: float | None, exact: bool = False) -> str:
    """A value of a column: as a date or time if it is one. `exact` is for one that was typed."""
    kind = analysis.sheet.kind(column)
    if value is None or not math.isfinite(value):
        return format_number(None)
    if kind != "number":
        return format_cell(value / _factor(analysis, column), kind)
    if exact:
        return format_number(value, 12, trim=True)
    # Enough digits to tell the data apart, where they lie far from zero.
    low, high = _range(analysis, column)
    crowding = max(abs(low), abs(high)) / (high - low) if high > low else 1
    return format_number(value, min(15, 4 + max(0, int(math.log10(crowding)))))


def ends(values: Array) -> tuple[float, float]:
    """The least and the greatest, ignoring NaN."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return float(low), float(high)


@remembered
def _range(analysis: Analysis, column: int) -> tuple[float, float]:
    return ends(analysis.sheet.values(column))


def value_stat(analysis: Analysis, column: int, name: str, value: float | None) -> Stat:
    """A value of a column, as that column is written."""
    return stat(name, analysis.sheet.names[column], value, written(analysis, column, value))


def interval(name: str, low: Stat, high: Stat) -> Stat:
    """An interval in one cell. Programs find its ends as the cell's `value` and `upper`."""
    if low["value"] is None or high["value"] is None:
        return stat(name, "Interval", None)
    cell = stat(name, "Interval", low["value"], f"{low['text']} to {high['text']}")
    return cell | {"upper": high["value"]}


def plain_interval(name: str, ends: tuple[float, float] | None) -> Stat:
    """An interval of something that is not a column, such as a coefficient."""
    low, high = (stat(name, "", end) for end in ends or (None, None))
    return interval(name, low, high)


def weight_label(analysis: Analysis) -> str:
    """What `NEW_WEIGHT` asks for; nothing if there are no weights, or they follow from x."""
    if not analysis.weighting or analysis.weighting.column == analysis.x_column:
        return ""
    return f"{'Standard deviation' if analysis.weighting.is_deviation else 'Weight'} of a new value"


def typed_weight(analysis: Analysis) -> float | None:
    """The weight of a new value, if one is asked for and has been typed."""
    text, label = NEW_WEIGHT(analysis.state).strip(), weight_label(analysis)
    if not (text and label and analysis.weighting):
        return None
    style = _style(analysis, analysis.weighting.column)
    mark = {"decimal": ","} if "," in text and style.decimal == "," else {}
    try:
        value = typed_lists.value(text, unit=style.unit, **mark)
    except FitlensError as error:
        raise FitlensError(f"{label}: {error}") from error
    if not 1e-150 < value < 1e150:
        raise FitlensError(f"{label}: “{text}” is not one number above zero. Correct or clear it.")
    return float(analysis.weighting.weights(np.array([value]))[0])


def new_weights(analysis: Analysis, fit: Fit, x: Array) -> Array | None:
    """The weights of new values at x: by the same rule, or else as typed, or else the median."""
    weighting, weights = analysis.weighting, analysis.inputs.weights
    if weighting is None or weights is None:
        return None
    if weighting.column == analysis.x_column:
        weights = weighting.weights(x / analysis.x_factor)
        return np.where(weights > 0, weights, np.nan)
    return np.full(len(x), typed_weight(analysis) or median(weights[fit.used]))
