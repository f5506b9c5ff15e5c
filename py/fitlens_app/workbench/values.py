"""Lists of values that the user types, read as their column is written, and written back."""

import math
import re
from typing import Any, TypedDict

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_number
from fitlens.numerics import median
from fitlens.tables import format_cell, parse_cell

from .. import shapes
from ..controls import TextControl
from ..fields import State, Text
from ..marks import Array
from ..view import Sentence, Stat, sentence, stat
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
_THOUSANDS = re.compile(r"\W?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_SPACED = re.compile(r"(?<![\w.])(?<!\d,)[1-9]\d{0,2}(\s\d{3})+(?!\d)")
_HUNDREDS = re.compile(r"\s*[1-9]\d\d?(,[1-9]\d\d)+\s*")
_ONE_COMMA = re.compile(r"\s*\W?[1-9]\d*,\d+\s*")


def _factor(analysis: Analysis, column: int) -> float:
    return analysis.x_factor if column == analysis.x_column else 1


def _joined(spaced: str, ends: tuple[float, float]) -> str:
    """Whether "1 500" is one number or two: whichever lies nearer to the data's sizes."""
    parts, (low, high) = spaced.split(), sorted(map(abs, ends))
    low = 0 if ends[0] < 0 < ends[1] else low
    whole = "".join(parts)
    if " " not in spaced or any(part.startswith("0") for part in parts):
        return whole  # No list has a no-break space, or a number such as 000.
    misses = [max(1, low / float(text), float(text) / (high or 1)) for text in (whole, *parts)]
    return whole if misses[0] <= max(misses[1:]) else spaced


def _pieces(text: str, options: dict[str, Any], ends: tuple[float, float]) -> list[str]:
    """Semicolons part numbers. So do spaces and commas, where they are not inside one."""
    if options["kind"] != "number":
        return re.split(r";|,(?!\s*\d{4}\s*(?:[,;]|$))", text)  # Not the comma of May 1, 2020.
    is_open = _HUNDREDS.fullmatch(text) and options.get("decimal") != ","
    if is_open and float(text.replace(",", "")) > 10 * max(map(abs, ends)):
        return text.split(",")  # 100,200 is a list where one such number would dwarf the data.
    is_parted = re.search(r";|,\s", text)
    text = _SPACED.sub(lambda m: "".join(m[0].split()) if is_parted else _joined(m[0], ends), text)
    words = [word.strip().rstrip(",") for word in re.split(r";|\s+(?=\W{0,2}\d)", text.strip())]
    if len(words) > 1 or _THOUSANDS.fullmatch(words[0]):
        return words
    is_decimal = options.get("decimal") == "," or re.fullmatch(r"\W?0,\d+", words[0])
    return words if is_decimal and words[0].count(",") == 1 else words[0].split(",")


def _read(text: str, options: dict[str, Any]) -> float:
    if options["kind"] == "number":
        is_grouped = options.get("decimal") != "," and _THOUSANDS.fullmatch(text)
        decimal = "," if "," in text and not is_grouped else "."
        options = {"unit": options.get("unit"), "decimal": decimal}
    value = float(parse_cell(text, **options))
    if not math.isfinite(value):
        raise FitlensError(f"“{text.strip()[:40]}” is not a value.")
    return value


def typed_values(analysis: Analysis, column: int) -> Array:
    """What has been typed for a numeric column, in the units of the fit."""
    options = analysis.sheet.cell_options(column)
    text = AT(analysis.state).get(str(column), "")
    pieces = [piece for piece in _pieces(text, options, _range(analysis, column)) if piece.strip()]
    if len(pieces) > MOST_VALUES:
        raise FitlensError(f"Give at most {MOST_VALUES} values at a time.")
    factor = _factor(analysis, column)
    return np.array([_read(piece, options) * factor for piece in pieces], dtype=float)


def doubts(analysis: Analysis, column: int) -> list[Sentence]:
    """How a space or comma among the typed digits was read, where it can mean two things."""
    text, options = AT(analysis.state).get(str(column), ""), analysis.sheet.cell_options(column)
    has_open_comma = options.get("decimal") != "," and _ONE_COMMA.fullmatch(text)
    if options["kind"] != "number" or not (has_open_comma or _SPACED.search(text)):
        return []
    read = "; ".join(
        written(analysis, column, x, exact=True) for x in typed_values(analysis, column)
    )
    advice = "Put semicolons between values, and no space or comma within one."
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
    try:
        value = _read(text, analysis.sheet.cell_options(analysis.weighting.column))
    except FitlensError:
        value = 0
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
