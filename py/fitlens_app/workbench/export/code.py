"""The lines of Python that give the numbers on screen, and the table that they run on."""

from collections.abc import Iterator
from typing import TypedDict

from fitlens.errors import FitlensError
from fitlens.tables import Kind

from ...fields import Query, State
from ...marks import Array
from .. import settings
from ..analysis import Analysis
from ..calls import column_code, fit_code, fitting, group_lines, input_lines, shaping_lines
from ..data.edits import DELETED, blanked, rows_below
from ..data.sheet import sheet_of
from ..data.steps import steps_of
from ..findings import checked_columns
from ..literals import bracketed, literal
from ..panels.catalogue import opened
from ..quantities import derived


def _finding_lines(analysis: Analysis) -> Iterator[str]:
    (groups, row_names), names = checked_columns(analysis), analysis.sheet.names
    arguments = ["fit", *["groups"] * bool(groups), *["fits=fits"] * bool(analysis.group_fits)]
    if groups:
        named = [f"{literal(names[column])}: {column_code(analysis, column)}" for column in groups]
        yield bracketed("groups = {", named, "}")
    if row_names is not None:
        arguments.append(f"row_names={column_code(analysis, row_names)}")
    yield bracketed("for finding in fitlens.check_fit(", arguments, "):")
    yield "    print(finding)"


def _result_lines(analysis: Analysis) -> Iterator[str]:
    if analysis.fit is None:
        yield f"print({literal(analysis.problem)})"
        yield from group_lines(analysis)
        return
    yield fitting(analysis, "fit")
    yield "print(fit)"
    yield "print(fit.anova)"
    yield from group_lines(analysis)
    yield from _finding_lines(analysis)
    if any(analysis.fit.is_positive):
        yield f"print(fit.coefficient_intervals({settings.level(analysis.state)}))"
    for _, expression, group, found in derived(analysis):
        if not isinstance(found, FitlensError):
            level = settings.level(analysis.state)
            yield f"print({fit_code(analysis, group)}.derive({literal(expression)}, {level}))"


def _panel_lines(analysis: Analysis) -> Iterator[str]:
    for listing in opened(analysis.state):
        if lines := list(listing.panel.code(analysis)):
            yield from ["", f"# {listing.label}", *lines]


def _shown_code(state: State, query: object) -> str:
    analysis = Analysis(state)
    body = [
        *shaping_lines(steps_of(analysis.sheet)),
        *input_lines(analysis),
        *_result_lines(analysis),
        *_panel_lines(analysis),
    ]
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
