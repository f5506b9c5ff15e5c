"""What "Open in the workbench" takes along: a step's data, and the model that the step shows."""

import json
from typing import Literal, TypedDict

import numpy as np

import fitlens

from ...page import VERSION

_Panels = TypedDict("_Panels", {"open.compare": bool}, total=False)


class WorkbenchModel(_Panels, total=False):
    """Fields of the workbench's state, as `docs/state-format.md` gives them.

    Columns go by position. With no fields, it is the line of the second column on the first.
    """

    x: str
    y: str
    also: list[str]
    weights: str
    group: str
    excluded: list[int]
    model: Literal["line", "quadratic", "cubic", "polynomial", "exponential", "given"]
    degree: int
    origin: bool
    method: Literal["direct", "log"]
    given: str
    rivals: list[str]


def polynomial(degree: int) -> WorkbenchModel:
    """The polynomial of this degree, by its name if it has one."""
    if degree > 3:
        return {"model": "polynomial", "degree": degree}
    return {"model": "line" if degree == 1 else "quadratic" if degree == 2 else "cubic"}


def given_line(line: fitlens.Fit) -> WorkbenchModel:
    """This very line, scored and not fitted again."""
    intercept, slope = line.coefficients
    return {"model": "given", "given": f"intercept = {intercept:.12g}, slope = {slope:.12g}"}


def workbench_state(data: fitlens.Table, model: WorkbenchModel) -> str:
    """The state in which the workbench fits this model to these data."""
    columns = {
        name: [None if value != value else value for value in np.asarray(data[name]).tolist()]
        for name in data.names
    }
    units = {name: data.unit(name) for name in data.names}
    source = {"title": "Data from the lesson", "columns": columns, "units": units}
    shown = {"open.shown": "compare" if model.get("open.compare") else "fit"}
    return json.dumps({"version": VERSION, "data": source, **model, **shown}, separators=(",", ":"))
