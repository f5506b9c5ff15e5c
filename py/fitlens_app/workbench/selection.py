"""The selected row, and the fit without it."""

import numpy as np

from fitlens import Fit

from ..fields import SELECTED
from ..view import Scene, scene, sentence
from .analysis import FIT_FIELDS, Analysis, attempt
from .data.sheet import CELLS, EDITS
from .overview import share
from .rows import row_name
from .settings import COMPARING

_latest_without: tuple[object, tuple[Fit | None, str]] = (None, (None, ""))


def fit_without(analysis: Analysis, row: int) -> tuple[Fit | None, str]:
    """It does not depend on where the row is, so it is made once for a whole drag."""
    global _latest_without
    state = analysis.state
    others = {
        column: rest
        for column, cells in CELLS(state).items()
        if (rest := {at: value for at, value in cells.items() if at != str(row)})
    }
    fields = [field(state) for field in [*FIT_FIELDS, *EDITS] if field is not CELLS]
    key = (analysis.sheet.table, row, others, fields)
    if _latest_without[0] != key:
        y = analysis.inputs.y.copy()
        y[row] = np.nan
        _latest_without = key, attempt(analysis.model, analysis.inputs._replace(y=y))
    return _latest_without[1]


def selected_row(analysis: Analysis) -> int | None:
    selected = SELECTED(analysis.state)
    is_row = selected and selected["id"] == "rows" and selected["index"] < analysis.sheet.length
    return selected["index"] if selected and is_row else None


def selection(analysis: Analysis) -> tuple[Fit | None, Scene]:
    """The fit without the selected row, and the line under the plots that tells of it."""
    row, fit = selected_row(analysis), analysis.fit
    if row is None or fit is None:
        hint = "Select a point to see the fit without it."
        return None, scene(sentences=[sentence(hint, "note")] if fit else [])
    name = row_name(analysis, row)
    if not fit.used[row]:
        return None, scene(sentences=[sentence(f"The fit does not use {name}.", "note")])
    without, problem = fit_without(analysis, row)
    if without is None:
        return None, scene(sentences=[sentence(f"Without {name}: {problem}", "note")])
    # A plain sentence here is the key to the dashed curve.
    is_drawn = not (analysis.is_multiple or COMPARING(analysis.state))
    words = sentence(f"Without {name}: {without.equation}", "plain" if is_drawn else "note")
    return without, scene(sentences=[words], stats=[share("r2_without", "R²", without.r2)])
