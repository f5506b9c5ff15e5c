"""Answers that are given on the main plot. They are the student's own, and never hidden."""

from collections.abc import Iterator

import numpy as np

from fitlens.errors import FitlensError

from .. import marks
from ..fields import SELECTED, Command, Move, Part, State
from ..marks import Array, Figure, Mark
from ..results import NOTHING
from ..workbench.analysis import Analysis
from .assignment import Paper
from .keys import LineKey, RowKey
from .sheet import paper_of
from .state import ANSWERS, BEFORE_REDRAWING, ON_PLOT


def _heights(key: LineKey, answer: str) -> Array:
    """Until it is placed, the line lies level."""
    heights = key.heights(answer)
    return np.full(2, key.fit.sample.y.mean()) if heights is None else heights


def move_handle(state: State, action: Move) -> State:
    """Move one end of the line that is being placed."""
    id = ON_PLOT(state)
    for asked in paper_of(state).questions:
        if asked.id == id and isinstance(asked.key, LineKey):
            heights = _heights(asked.key, ANSWERS(state).get(id, ""))
            heights[action["index"]] = action["y"]
            answer = " ".join(f"{height:.12g}" for height in heights)
            state = SELECTED.set(state, {"id": HANDLES.id, "index": action["index"]})
            return ANSWERS.update(state, {"question": id, "value": answer})
    return state


HANDLES = Command("line_handles", move_handle)
PARTS: list[Part] = [HANDLES]


def _axes(analysis: Analysis) -> object:
    return analysis.x_column, analysis.y_column, analysis.time_unit, analysis.plot


def _answers(state: State, paper: Paper, rows: marks.Points) -> Iterator[Mark]:
    has_same_axes = _axes(Analysis(state)) == _axes(paper.problem.analysis)
    for question, _, key in paper.questions:
        answer, is_active = ANSWERS(state).get(question["id"], ""), ON_PLOT(state) == question["id"]
        if isinstance(key, LineKey) and has_same_axes and (answer or is_active):
            heights = _heights(key, answer)
            x = np.linspace(key.x.min(), key.x.max(), 40)
            yield marks.path(
                x, key.through(heights, x), "accent", legend="Your line", reveals=NOTHING
            )
            if is_active:
                names = ["Left handle", "Right handle"]
                style = marks.PointStyle(id=HANDLES.id, drag="y", names=names)
                yield marks.points(key.handles, heights, "accent", 1.6, 3, **style)
        if isinstance(key, RowKey) and (row := key.row_in(answer)) is not None:
            picked = rows["x"][row : row + 1], rows["y"][row : row + 1]
            yield marks.points(picked[0], picked[1], "accent", 1.5, 1, legend="Your pick")


def with_answers(state: State, figure: Figure) -> Figure:
    """The main plot with the student's line and pick. While they are given, the data keep still."""
    try:
        paper = paper_of(state)
    except FitlensError:
        return figure  # The sheet says why.
    content, own = list[Mark](), list[Mark]()
    for mark in figure["marks"]:
        if mark["kind"] == "points" and mark.get("editable"):
            rows = mark.copy()
            if ON_PLOT(state):
                rows |= {"editable": False, "lockable": False}
                rows.pop("drag", None)
            own += _answers(state, paper, rows)
            mark = rows
        content.append(mark)
    title = "Redrawn data" if BEFORE_REDRAWING(state) else figure["title"]
    return {**figure, "marks": content + own, "title": title}
