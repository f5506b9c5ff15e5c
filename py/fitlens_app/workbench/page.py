"""The workbench as a page: its fields, its panels and its view."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from fitlens.tables import TableError

from ..fields import DRAGGING, Action, Command, Field, State, Toggle
from ..page import Page
from ..view import Control, Scene, View, scene, sentence
from . import checking, findings, settings
from .analysis import FIT_FIELDS, GROUP, NUMERIC, Analysis, X, Y, has_pair
from .data import editing, grid, sources
from .data.sheet import EDITS, Sheet, sheet_of
from .data.sources import DATA
from .overview import overview
from .panels import summary
from .selection import selection


def panel_toggle(id: str, title: str, is_open: bool = False) -> Toggle:
    return Toggle(f"open.{id}", title, is_open, cosmetic=True)


def from_panels(name: str) -> Callable[[Analysis], Scene]:
    """Import a panel when it is opened, so that it does not slow the start."""
    return lambda analysis: import_module(f".panels.{name}", __package__).panel(analysis)


READING = panel_toggle("reading", "How the file was read")
TABLE = panel_toggle("data", "Data table")
RESAMPLING = panel_toggle("resampling", "Bootstrap and shuffle")
# These leave out some of their work until a drag ends.
SLOW_PANELS = [settings.COMPARING, RESAMPLING]

PANELS: dict[Toggle, Callable[[Analysis], Scene]] = {
    TABLE: from_panels("data"),
    panel_toggle("options", "Model and plot options"): from_panels("options"),
    panel_toggle("diagnostics", "Diagnostics"): from_panels("diagnostics"),
    settings.COMPARING: from_panels("compare"),
    settings.PREDICTING: from_panels("predict"),
    panel_toggle("summary", "Coefficients and ANOVA", is_open=True): summary.panel,
    panel_toggle("correlation", "Correlation and R²"): from_panels("correlation"),
    RESAMPLING: from_panels("resampling"),
    **checking.PANELS,
}


def variable_menu(axis: Field[str], sheet: Sheet, state: State) -> Control:
    return axis.menu(state, sheet.options(*NUMERIC)) | {"id": f"choose.{axis.id}"}


def listed(toggle: Toggle, shown: Scene | None) -> dict[str, object]:
    return {"id": toggle.id.removeprefix("open."), "title": toggle.label, "scene": shown}


def fitted_view(state: State) -> View:
    analysis = Analysis(state)
    without, caption = selection(analysis)
    return {
        "title": analysis.sheet.title,
        "credit": analysis.sheet.credit,
        "variables": [variable_menu(axis, analysis.sheet, state) for axis in (X, Y)],
        "scene": overview(analysis, without),
        "caption": caption,
        "provisional": DRAGGING(state) and any(panel(state) for panel in SLOW_PANELS),
        "findings": findings.cards(analysis),
        "panels": [
            listed(toggle, compute(analysis) if toggle(state) else None)
            for toggle, compute in PANELS.items()
        ],
    }


def unfitted_view(state: State, problem: str, has_table: bool) -> View:
    """For a file that, as it is being read, has no two columns to plot."""
    return {
        "title": DATA(state)["file"],
        "credit": "",
        "variables": [],
        "scene": scene(sentences=[sentence(problem, "warning")]),
        "caption": scene(),
        "findings": [],
        "panels": [listed(TABLE, scene() if TABLE(state) else None)] * has_table,
    }


def file_view(state: State) -> View:
    from .data import reading
    from .data.rereading import table_of

    try:
        if not has_pair(state):
            sheet_of(state).table.default_pair()  # This says why there is none.
    except TableError as error:
        shown = unfitted_view(state, str(error), table_of(state) is not None)
    else:
        shown = fitted_view(state)
    panel = listed(READING, reading.panel(state) if READING(state) else None)
    return shown | {"reading": reading.strip(state), "panels": [panel, *shown["panels"]]}


def view(state: State, place: str) -> View:
    return file_view(state) if sources.uses_file(state) else fitted_view(state)


def reread(state: State, action: Action) -> State:
    from .data import rereading

    return rereading.reread(state, action)


FIELDS: list[Field[Any]] = [
    DATA,
    DRAGGING,
    *FIT_FIELDS,
    GROUP,
    *EDITS,
    *settings.FIELDS,
    *checking.FIELDS,
]
COMMANDS = [*editing.COMMANDS, Command("read", reread)]
QUERIES = {"grid": grid.sight, "examples": editing.examples, **checking.QUERIES}

PAGE = Page([*FIELDS, READING, *PANELS, *COMMANDS], view, QUERIES)
