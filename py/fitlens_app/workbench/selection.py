"""The selected row, and the fit without it."""

from typing import NamedTuple

import numpy as np

from fitlens import Fit

from ..datasets import with_unit
from ..fields import SELECTED, State
from ..results import EQUATION, FIT
from ..view import Scene, Stat, scene, sentence, stat
from .analysis import Analysis
from .data.edits import CELLS, DRAGGED
from .panel import share
from .plots import Overlays
from .rows import drawn_fitted, drawn_residuals, row_name
from .variables import of_column
from .workspace import cached

LONGEST_EQUATION = 60


class Without(NamedTuple):
    """What is shown of the fit without a row. It is large, so is kept only to be drawn."""

    problem: str
    equation: str = ""
    r2: float | None = None
    coefficients: dict[str, float] | None = None
    drawn: Fit | None = None


def coefficients_of(fit: Fit) -> dict[str, float]:
    """Each term's coefficient."""
    return dict(zip(fit.terms, fit.coefficients, strict=True))


@cached
def _without_selected(state: State) -> Without:
    analysis = Analysis(state)
    others = analysis.inputs.without(np.array([selected_row(analysis)]))
    fit, problem = others.attempt(analysis.model)
    if fit is None:
        return Without(problem)
    return Without(
        "", fit.equation, fit.r2, coefficients_of(fit), None if analysis.is_multiple else fit
    )


def fit_without(analysis: Analysis, row: int) -> Without:
    """The fit without the selected row. It ignores that row's edits, so it lasts a whole drag."""
    state = analysis.state
    if (
        analysis.sheet.made or analysis.sheet.filters
    ):  # Through a mean, say, the row could change the others.
        return _without_selected(state)
    others = {
        column: rest
        for column, cells in CELLS(state).items()
        if (rest := {at: value for at, value in cells.items() if at != str(row)})
    }
    state = {id: value for id, value in state.items() if id not in (CELLS.id, DRAGGED.id)}
    return _without_selected(CELLS.set(state, others) if others else state)


def selected_row(analysis: Analysis) -> int | None:
    """The index of the selected row, if there is one."""
    selected = SELECTED(analysis.state)
    is_row = selected and selected["id"] == "rows" and selected["index"] < analysis.sheet.length
    return selected["index"] if selected and is_row else None


def _point_stats(analysis: Analysis, fit: Fit, row: int) -> list[Stat]:
    """A row's ŷ and residual. An excluded row has them too."""
    fitted = float(drawn_fitted(analysis)[row])
    if np.isnan(residual := float(drawn_residuals(analysis)[row])):
        return []
    unit, reveals = of_column(analysis, analysis.y_column).unit, FIT + EQUATION
    scale = unit if fit.y_name == analysis.y_name else f"of {fit.y_name}"
    return [
        stat("fitted", with_unit("ŷ", unit), fitted, reveals=reveals),
        stat("residual", with_unit("Residual", scale), residual, reveals=reveals),
    ]


def selection(analysis: Analysis, overlays: Overlays) -> tuple[Fit | None, Scene]:
    """The fit without the selected row, and the lines under the plots that tell of the row."""
    row, fit = selected_row(analysis), analysis.fit
    if row is None or fit is None:
        hint = "Select a point to see its residual, and the fit without it."
        return None, scene(sentences=[sentence(hint, "note")] if fit else [])
    name, stats = row_name(analysis, row), _point_stats(analysis, fit, row)
    if not fit.used[row]:
        unused = sentence(f"The fit does not use {name}.", "note")
        return None, scene(stats=stats, sentences=[unused])
    without = fit_without(analysis, row)
    if problem := without.problem:
        return None, scene(stats=stats, sentences=[sentence(f"Without {name}: {problem}", "note")])
    # A plain sentence here is the key to the dashed curve.
    is_drawn = analysis.plot == "curve" and not any(one.fits for one in overlays(analysis))
    is_short = len(without.equation) <= LONGEST_EQUATION
    text = f"Without {name}: {without.equation}" if is_short else f"The fit without {name}"
    words = [sentence(text, "plain" if is_drawn else "note")] * (is_short or is_drawn)
    stats.append(share("r2_without", "R² without it", without.r2))
    return without.drawn, scene(stats=stats, sentences=words)
