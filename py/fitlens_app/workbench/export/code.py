"""The lines of Python that give the numbers on screen, and the table that they run on."""

from collections.abc import Iterator
from textwrap import indent
from typing import TypedDict

from fitlens.tables import Kind

from ...fields import Query, State
from ...marks import Array
from ..analysis import Analysis
from ..data.sheet import sheet_of
from ..findings import groupings
from ..literals import bracketed, entries, literal
from ..panels.catalogue import opened


def _column(analysis: Analysis, position: int) -> str:
    return f"table[{literal(analysis.sheet.names[position])}]"


def _data_lines(analysis: Analysis) -> Iterator[str]:
    def predictor(position: int) -> str:
        is_scaled = position == analysis.x_column and analysis.x_factor != 1
        values = _column(analysis, position) + f" * {analysis.x_factor!r}" * is_scaled
        return f"{literal(analysis.sheet.names[position])}: {values}"

    if analysis.time_unit:
        yield f"# The table counts time in days; the fit counts it in {analysis.time_unit}s."
    yield bracketed("x = {", [predictor(position) for position in analysis.predictors], "}")
    yield f"y = {_column(analysis, analysis.y_column)}"
    if weighting := analysis.weighting:
        yield f"w = {_column(analysis, weighting.column)}"
        if weighting.power != 1:
            yield f"w = np.where(w > 0, w, np.nan) ** {weighting.power}"
    if omissions := analysis.inputs.omissions:
        yield "y = y.copy()"
        for omission in omissions:
            yield bracketed("y[[", [str(row) for row in omission.rows], "]] = np.nan")


def _fitting(analysis: Analysis, name: str, y: str) -> str:
    call = analysis.model.call()
    arguments = [
        *map(literal, call.args),
        "x",
        y,
        *(f"{option}={literal(value)}" for option, value in call.keywords.items()),
        *(["weights=w"] if analysis.weighting else []),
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


def _result_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.fit is None:
        yield f"print({literal(analysis.problem)})"
        return
    yield _fitting(analysis, "fit", "y")
    yield "print(fit)"
    yield "print(fit.anova)"
    if analysis.group_fits and analysis.group_column is not None:
        yield from _group_lines(analysis, analysis.group_column)
    names = groupings(analysis.sheet, analysis.group_column)
    if names:
        named = [f"{literal(name)}: table[{literal(name)}]" for name in names]
        yield bracketed("groups = {", named, "}")
    yield f"for finding in fitlens.check_fit(fit{', groups' * bool(names)}):"
    yield "    print(finding)"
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
    """The data as edited, for the `table` of the user's own Python."""
    sheet = sheet_of(state)
    return [
        {
            "name": name,
            "kind": sheet.kind(k),
            "unit": sheet.unit(k),
            "values": sheet.values(k).tolist() if sheet.kind(k) == "text" else sheet.values(k),
        }
        for k, name in enumerate(sheet.names)
    ]


PARTS = [Query("code", _shown_code), Query("columns", columns)]
