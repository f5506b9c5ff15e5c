"""Two columns of the workbench's data, as the state in which a lesson runs on them."""

import json
from typing import TypedDict

import numpy as np

import fitlens
from fitlens.formatting import counted, shortened

from ..controls import Options
from ..fields import Query, State
from ..lessons.shared.own_data import (
    LONGEST_NAME,
    MOST_ROWS,
    OWN_DATA,
    OwnColumn,
    OwnData,
    objection,
)
from ..page import VERSION
from .analysis import ALSO, NUMERIC, WEIGHTS, Analysis, X, Y
from .data.edits import Rows


class ColumnChoice(TypedDict, total=False):
    """The query's columns, by position. Those that it leaves out are the workbench's own."""

    x: str
    y: str


class LessonData(TypedDict):
    """The columns to choose from, the two chosen, and a lesson's `state` for them.

    `remark` says which rows go into the lesson or, if there is no state, why none can.
    """

    columns: Options
    x: str
    y: str
    state: str | None
    remark: str


def _column(analysis: Analysis, column: int, rows: Rows) -> OwnColumn:
    """A date or time is counted from the earliest, in the unit that the workbench fits."""
    sheet = analysis.sheet
    values, unit = sheet.values(column)[rows], sheet.unit(column)
    if sheet.kind(column) != "number" and len(rows):
        per, factor = "day", 1.0
        if column == analysis.x_column:
            per, factor = analysis.time_unit, analysis.x_factor
        unit = f"{per}s since {sheet.text(column, values.min())}"
        values = (values - values.min()) * factor
    name, unit = (shortened(text, LONGEST_NAME) for text in (sheet.names[column], unit))
    return {"name": name, "unit": unit, "values": values.tolist()}


def lesson_data(state: State, query: ColumnChoice) -> LessonData:
    """The rows in use, as edited and filtered. Of too many, a lesson takes a random sample."""
    x, y = query.get("x", X(state)), query.get("y", Y(state))
    analysis = Analysis({**state, X.id: x, Y.id: y, ALSO.id: [], WEIGHTS.id: ""})
    rows = np.flatnonzero(np.isfinite(analysis.x) & np.isfinite(analysis.inputs.kept_y))
    usable, left_out = len(rows), len(analysis.x) - len(rows)
    remark = f"The lesson will use {counted(usable, 'row')}."
    if usable > MOST_ROWS:
        rows = np.sort(rows[fitlens.RandomStream(0).permutations(usable)[:MOST_ROWS]])
        remark = f"A lesson takes {MOST_ROWS:,} rows, so it will use a random {MOST_ROWS:,} of "
        remark += f"your {usable:,}. Its numbers will differ a little from the workbench’s."
    if left_out:
        remark += f" It leaves out {counted(left_out, 'row')}: incomplete, excluded or filtered."
    data = OwnData(
        title=shortened(analysis.sheet.title, LONGEST_NAME),
        x=_column(analysis, analysis.x_column, rows),
        y=_column(analysis, analysis.y_column, rows),
        sampled_from=usable if usable > MOST_ROWS else None,
    )
    problem = objection(data)
    text = json.dumps({"version": VERSION, OWN_DATA.id: data}, separators=(",", ":"))
    return {
        "columns": list(analysis.sheet.options(*NUMERIC).items()),
        "x": x,
        "y": y,
        "state": None if problem else text,
        "remark": problem or remark,
    }


PARTS = [Query("lesson_data", lesson_data)]
