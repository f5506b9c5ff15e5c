"""A figure for a report: its title, axes and size, and the results that are written under it."""

import math
from collections.abc import Iterator
from typing import Any, TypedDict

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_number, state_p
from fitlens.formulas.expressions import coefficient
from fitlens.solvers.terms import TermKind

from ... import shapes
from ...fields import Command, Part, Query, State, Toggle
from ...results import EQUATION, NOTHING, NUMBERS, STATISTICS
from ...view import Control, Scene, Sentence, scene, sentence
from .. import styling
from ..analysis import Analysis
from ..data.cells import read_cell
from ..data.columns import PerColumn
from ..equation import is_folded
from ..hypothesis import TypedNumber
from ..panel import Panel
from ..quantities import derived, unit_of
from ..styling import LIMITS, NAMES, owner
from ..units import Units

PIXELS_PER_CM = 96 / 2.54
SETTINGS = {"title": "axis title", "min": "from", "max": "to"}


class Length(TypedNumber):
    """A size on paper."""

    unit = "cm"


WIDTH = Length("figure.width", 19.05, shapes.number(6, 40), label="Width, 6 to 40 cm")
HEIGHT = Length("figure.height", 11.9, shapes.number(5, 40), label="Height, 5 to 40 cm")
WITH_EQUATION = Toggle("figure.equation", "Write the equation and R² on it")
WITH_ERRORS = Toggle("figure.errors", "Write the results ± their errors on it")


class Typing(TypedDict):
    """The id ends with the axis and the setting, as in `axis:x:min`."""

    id: str
    value: str


def _with(
    field: PerColumn[dict[str, Any]], state: State, column: int, key: str, value: Any
) -> State:
    own = {**field(state).get(str(column), {}), key: value}
    every = {**field(state), str(column): {k: v for k, v in own.items() if v not in (None, "")}}
    return field.set(state, {k: kept for k, kept in every.items() if kept})


def _set_axis(state: State, action: Typing) -> State:
    analysis, (_, axis, setting) = Analysis(state), action["id"].split(":")
    (column, prefix, _), text = owner(analysis, axis), action["value"].strip()
    if setting == "title":
        return _with(NAMES, state, column, prefix + setting, text)
    if analysis.sheet.kind(column) == "text":
        raise FitlensError("An axis of groups has no limits.")
    value = read_cell(text, analysis.sheet.cell_options(column)) if text else None
    state = _with(LIMITS, state, column, prefix + setting, value)
    ends = LIMITS(state).get(str(column), {})
    if ends.get(f"{prefix}min", -math.inf) >= ends.get(f"{prefix}max", math.inf):
        raise FitlensError(f"The {axis.upper()} axis must go from a lower value to a higher one.")
    return state


def _axis_box(analysis: Analysis, axis: str, setting: str) -> Control:
    state, sheet, (column, prefix, _) = analysis.state, analysis.sheet, owner(analysis, axis)
    if setting == "title":
        text = NAMES(state).get(str(column), {}).get(prefix + setting, "")
    else:
        limit = LIMITS(state).get(str(column), {}).get(prefix + setting)
        text = "" if limit is None or sheet.kind(column) == "text" else sheet.text(column, limit)
    id, label = f"axis:{axis}:{setting}", f"{axis.upper()} {SETTINGS[setting]}"
    return {"kind": "text", "id": id, "label": label, "value": text, "placeholder": "Automatic"}


def _scene(analysis: Analysis) -> Scene:
    state = analysis.state
    toggles = (styling.GRID, styling.KEY, WITH_EQUATION, WITH_ERRORS, styling.JITTER)
    controls = [
        styling.TITLE.control(state),
        *(_axis_box(analysis, axis, "title") for axis in "xy"),
        *(_axis_box(analysis, axis, end) for axis in "xy" for end in ("min", "max")),
        *(size.control(state) for size in (WIDTH, HEIGHT)),
        *(toggle.control(state) for toggle in toggles),
    ]
    note = "Limits that leave no room, or reach zero on a log axis, are ignored."
    return scene(
        controls=controls, sentences=[sentence(note, "note", NOTHING)] * bool(LIMITS(state))
    )


def with_error(value: float, error: float) -> str:
    """'9.75 ± 0.14': two digits of the error, and the value to the same place."""
    if not (math.isfinite(value) and 0 < error < math.inf):
        return format_number(value)
    place = int(f"{error:.1e}".partition("e")[2]) - 1
    value, error = round(value, -place), round(error, -place)
    if not value and -5 < place < 0:
        return f"{0:.{-place}f} ± {format_number(error, 2)}"
    digits = int(f"{value:e}".partition("e")[2]) - place + 1
    return f"{format_number(value, min(max(digits, 1), 17))} ± {format_number(error, 2)}"


def _measured(value: float, error: float, unit: str) -> str:
    size = with_error(value, error)
    unit = unit.removeprefix("1") if unit.startswith("1/") else unit
    return f"({size}) {unit}" if unit and "±" in size else f"{size} {unit}".strip()


def _label(fit: Fit, term: str, kind: TermKind) -> str:
    """A term's bare name would read as "sqrt(L) = 2.01", which is not what is meant."""
    if kind in ("intercept", "parameter"):
        return term
    if fit.term_kinds in (("slope",), ("intercept", "slope")):
        return "Slope"
    return f"Coefficient of {term}"


def _coefficients(analysis: Analysis, name: str, fit: Fit) -> Iterator[Sentence]:
    columns = fit.terms, fit.term_kinds, fit.coefficients.tolist(), fit.standard_errors.tolist()
    units = Units(analysis, fit)
    for k, (term, kind, value, error) in enumerate(zip(*columns, strict=True)):
        if is_folded(fit) and kind in ("level", "interaction"):
            continue
        label = _label(fit, term, kind)
        size = _measured(value, error, units.of(coefficient(k)))
        reveals = NUMBERS if math.isfinite(error) else EQUATION
        yield sentence(f"{name and name + ': '}{label} = {size}", reveals=reveals)


def _results(analysis: Analysis) -> Iterator[Sentence]:
    own = [(group.name, fit) for group, fit, _ in analysis.group_fits if fit]
    fits = own or ([("", analysis.fit)] if analysis.fit else [])
    for name, fit in fits:
        yield from _coefficients(analysis, name, fit)
    for one in derived(analysis):
        if not isinstance(found := one.found, FitlensError):
            size = _measured(found.value, found.standard_error or 0, unit_of(analysis, one))
            yield sentence(f"{one.name} = {size}", reveals=NUMBERS)
    if (whole := analysis.fit) and whole.sample.has_sigma:
        chi2 = f"χ² = {format_number(whole.chi2)} on {whole.df_residual} df"
        yield sentence(f"{chi2}, {state_p(whole.chi2_p_value)}", reveals=STATISTICS)
    if any(math.isfinite(fit.standard_errors[-1]) for _, fit in fits):
        yield sentence("± is one standard error.", "note", NUMBERS)


class Printed(TypedDict):
    """The figure's size in pixels, and what is wanted under it."""

    width: int
    height: int
    with_equation: bool
    results: list[Sentence]


def _printed(state: State, query: object) -> Printed:
    return {
        "width": round(WIDTH(state) * PIXELS_PER_CM),
        "height": round(HEIGHT(state) * PIXELS_PER_CM),
        "with_equation": WITH_EQUATION(state),
        "results": list(_results(Analysis(state))) if WITH_ERRORS(state) else [],
    }


PARTS: list[Part] = [
    *(styling.TITLE, styling.GRID, styling.KEY, styling.JITTER),
    *(NAMES, LIMITS),
    *(WIDTH, HEIGHT),
    *(WITH_EQUATION, WITH_ERRORS),
    Command("axis", _set_axis),
    Query("printed", _printed),
]
PANEL = Panel(_scene, PARTS, exported=lambda analysis: scene())
