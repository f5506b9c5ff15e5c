"""The lines of Python that give the numbers on screen, and the table that they run on."""

from collections.abc import Iterator
from textwrap import indent
from typing import TypedDict

from fitlens.formulas.source import as_text
from fitlens.tables import Kind

from ...fields import Query, State
from ...marks import Array
from ..analysis import Analysis
from ..data.edits import DELETED, blanked, rows_below
from ..data.sheet import sheet_of
from ..data.steps import Steps, steps_of
from ..findings import checked_columns
from ..literals import bracketed, entries, literal
from ..panels.catalogue import opened


def _column(analysis: Analysis, position: int) -> str:
    return f"table[{literal(analysis.sheet.names[position])}]"


def _shaping_lines(steps: Steps) -> Iterator[str]:
    if steps.stack:
        yield bracketed("table = table.stack(", [literal(part) for part in steps.stack], ")")
    for name, expression in steps.computed.items():
        arguments = [literal(name), literal(as_text(expression))]
        yield bracketed("table = table.with_column(", arguments, ")")


def _omission_lines(analysis: Analysis, steps: Steps) -> Iterator[str]:
    """No row is dropped from the table, so each has the number that it has on screen."""
    filters = zip(analysis.sheet.filtered, steps.conditions, strict=True)
    masks = {why: f"~table.meets({literal(as_text(test))})" for (why, _), test in filters}
    left_out = []
    for cause, reason, rows in analysis.inputs.omissions:
        mask = "w <= 0" if cause == "weightless" else masks.get(reason)
        left_out.append(f"{literal(reason)}: {mask or literal(rows.tolist())}")
    if left_out:
        yield "# Why rows are left out. Python counts them from 0."
        yield bracketed("leave_out = {", left_out, "}")


def _data_lines(analysis: Analysis) -> Iterator[str]:
    def predictor(position: int) -> str:
        is_scaled = position == analysis.x_column and analysis.x_factor != 1
        values = _column(analysis, position) + f" * {analysis.x_factor!r}" * is_scaled
        return f"{literal(analysis.sheet.names[position])}: {values}"

    steps, weighting = steps_of(analysis.sheet), analysis.weighting
    yield from _shaping_lines(steps)
    if analysis.time_unit:
        yield f"# The table counts time in days; the fit counts it in {analysis.time_unit}s."
    yield bracketed("x = {", [predictor(position) for position in analysis.predictors], "}")
    yield f"y = {_column(analysis, analysis.y_column)}"
    if weighting:
        yield f"w = {_column(analysis, weighting.column)}"
    yield from _omission_lines(analysis, steps)
    if weighting and weighting.power != 1:
        yield f"w = np.where(w > 0, w, np.nan) ** {weighting.power}"


def _fitting(analysis: Analysis, name: str, y: str) -> str:
    call = analysis.model.call()
    arguments = [
        *map(literal, call.args),
        "x",
        y,
        *(f"{option}={literal(value)}" for option, value in call.keywords.items()),
        *["weights=w"] * bool(analysis.weighting),
        *["leave_out=leave_out"] * bool(analysis.inputs.omissions),
        f"y_name={literal(analysis.y_name)}",
    ]
    return bracketed(f"{name} = fitlens.{call.func.__name__}(", arguments, ")")


def _group_lines(analysis: Analysis, column: int) -> Iterator[str]:
    values, fits = analysis.sheet.values(column), analysis.group_fits
    levels = {group.name: values.item(group.rows[0]) for group, fit, _ in fits if fit}
    yield bracketed("levels = {", entries(levels), "}")
    yield "fits = {}"
    yield "for name, level in levels.items():"
    yield f"    own_y = np.where({_column(analysis, column)} == level, y, np.nan)"
    yield indent(_fitting(analysis, "fits[name]", "own_y"), "    ")
    yield "    print(name, fits[name].equation, fits[name].r2)"
    yield from (f"print({literal(f'{group.name}: {why}')})" for group, _, why in fits if why)


def _finding_lines(analysis: Analysis) -> Iterator[str]:
    (groups, row_names), names = checked_columns(analysis), analysis.sheet.names
    arguments = ["fit", *["groups"] * bool(groups), *["fits=fits"] * bool(analysis.group_fits)]
    if groups:
        named = [f"{literal(names[column])}: {_column(analysis, column)}" for column in groups]
        yield bracketed("groups = {", named, "}")
    if row_names is not None:
        arguments.append(f"row_names={_column(analysis, row_names)}")
    yield bracketed("for finding in fitlens.check_fit(", arguments, "):")
    yield "    print(finding)"


def _result_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.fit is None:
        yield f"print({literal(analysis.problem)})"
        return
    yield _fitting(analysis, "fit", "y")
    yield "print(fit)"
    yield "print(fit.anova)"
    if analysis.group_fits and analysis.group_column is not None:
        yield from _group_lines(analysis, analysis.group_column)
    yield from _finding_lines(analysis)
    for listing in opened(analysis.state):
        yield from listing.panel.code(analysis)


def _shown_code(state: State, query: object) -> str:
    analysis = Analysis(state)
    body = [*_data_lines(analysis), *_result_lines(analysis)]
    return "\n".join(["import numpy as np", "import fitlens", "", *body])


class TableColumn(TypedDict):
    """A column of the `table` that the user's own Python is given."""

    name: str
    kind: Kind
    unit: str
    values: list[str] | Array


def columns(state: State, query: object) -> list[TableColumn]:
    """The data as edited, but not yet shaped, for the `table` of the user's own Python."""
    sheet = sheet_of(state)
    deleted = rows_below(sheet.file_length, DELETED(state))

    def column(k: int) -> TableColumn:
        kind, values = sheet.kind(k), blanked(sheet.entered(k), deleted)
        cells = values.tolist() if kind == "text" else values
        return {"name": sheet.names[k], "kind": kind, "unit": sheet.unit(k), "values": cells}

    return [column(k) for k in range(len(sheet.names)) if sheet.is_entered(k)]


PARTS = [Query("code", _shown_code), Query("columns", columns)]
