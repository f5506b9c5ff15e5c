"""Lists of values that the user types, read as their column is written, and written back."""

import math
import re
from typing import Any

import numpy as np

from fitlens.errors import FitlensError
from fitlens.formatting import format_number
from fitlens.numerics import median
from fitlens.tables import format_cell, parse_cell

from ...marks import Array
from ...view import Control, Stat, stat
from ..analysis import Analysis
from ..models import Weighting
from ..settings import AT, NEW_WEIGHT

MOST_VALUES = 50
_THOUSANDS = re.compile(r"\W?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def _factor(analysis: Analysis, column: int) -> float:
    return analysis.x_factor if column == analysis.x_column else 1


def _pieces(text: str, habits: dict[str, Any]) -> list[str]:
    """Semicolons and spaces part numbers. So do commas, where they cannot be inside one."""
    if habits["kind"] != "number":
        return re.split(r";|,(?!\s*\d{4}\s*(?:[,;]|$))", text)  # Not the comma of May 1, 2020.
    words = [word.strip(",") for word in re.split(r"[;\s]+", text.strip())]
    if len(words) > 1 or _THOUSANDS.fullmatch(words[0]):
        return words
    is_decimal = habits.get("decimal") == "," or re.fullmatch(r"\W?0,\d+", words[0])
    return words if is_decimal and words[0].count(",") == 1 else words[0].split(",")


def _read(text: str, habits: dict[str, Any]) -> float:
    if habits["kind"] == "number":
        is_grouped = habits.get("decimal") != "," and _THOUSANDS.fullmatch(text)
        decimal = "," if "," in text and not is_grouped else "."
        habits = {"unit": habits.get("unit"), "decimal": decimal}
    value = float(parse_cell(text, **habits))
    if not math.isfinite(value):
        raise FitlensError(f"“{text.strip()[:40]}” is not a value.")
    return value


def typed_values(analysis: Analysis, column: int) -> Array:
    """What has been typed for a numeric column, in the units of the fit."""
    habits = analysis.sheet.habits(column)
    pieces = [p for p in _pieces(AT(analysis.state).get(str(column), ""), habits) if p.strip()]
    if len(pieces) > MOST_VALUES:
        raise FitlensError(f"Give at most {MOST_VALUES} values at a time.")
    factor = _factor(analysis, column)
    return np.array([_read(piece, habits) * factor for piece in pieces], dtype=float)


def entry(analysis: Analysis, column: int, label: str, placeholder: str = "") -> Control:
    text = AT(analysis.state).get(str(column), "")
    details = {"label": label, "value": text, "placeholder": placeholder}
    return {"kind": "text", "id": f"{AT.id}:{column}", **details}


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
    low, high = analysis.remember(("range", column), lambda: ends(analysis.sheet.values(column)))
    crowding = max(abs(low), abs(high)) / (high - low) if high > low else 1
    return format_number(value, min(15, 4 + max(0, int(math.log10(crowding)))))


def ends(values: Array) -> tuple[float, float]:
    return float(np.fmin.reduce(values, initial=np.inf)), float(
        np.fmax.reduce(values, initial=-np.inf)
    )


def value_stat(analysis: Analysis, column: int, name: str, value: float | None) -> Stat:
    return stat(name, analysis.sheet.names[column], value, written(analysis, column, value))


def interval(name: str, low: Stat, high: Stat) -> Stat:
    """An interval in one cell. Programs find its ends as the cell's `value` and `upper`."""
    if low["value"] is None or high["value"] is None:
        return stat(name, "Interval", None)
    cell = stat(name, "Interval", low["value"], f"{low['text']} to {high['text']}")
    return cell | {"upper": high["value"]}


def typed_weight(analysis: Analysis, weighting: Weighting, weights: Array) -> float:
    """The weight of a new value: as typed, or else the middle one of the fit's."""
    try:
        value = _read(NEW_WEIGHT(analysis.state), {"kind": "number"})
    except FitlensError:
        value = 0
    if 1e-150 < value < 1e150:
        return float(weighting.weights(np.array([value]))[0])
    return median(weights)
