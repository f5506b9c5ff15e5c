"""The workbench as a page: its parts and its view."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NotRequired, TypedDict

from fitlens.tables import TableError

from ..fields import DRAGGING, Part, State
from ..page import Page
from ..results import NOTHING, Reveals
from ..view import Control, Scene, View, scene, sentence
from . import analysis, findings, models, settings
from .analysis import NUMERIC, Analysis, X, Y, has_pair
from .data import changes, editing, sheet, sources
from .data.sources import DATA
from .overview import overview
from .panels.catalogue import PANELS, TABLE, Listing, opened, overlays
from .selection import selection
from .workspace import WORKSPACE

if TYPE_CHECKING:
    from .data.reading import ReadingStrip

# This one shows the file, not the analysis, so it needs no columns to plot.
READING = Listing("reading", "How the file was read", reveals=NOTHING)


class PanelView(TypedDict):
    """Only an open panel has a scene. One that draws `on_plot` echoes the plot on a phone."""

    id: str
    title: str
    reveals: Reveals
    scene: Scene | None
    on_plot: bool


class WorkbenchView(View):
    """`variables` are the menus for X and Y, and `caption` tells of the selected point.

    It is `provisional` if slow results have been put off until a drag ends.
    """

    title: str
    credit: str
    variables: list[Control]
    caption: Scene
    provisional: bool
    findings: list[findings.FindingCard]
    panels: list[PanelView]
    reading: NotRequired["ReadingStrip"]
    tally: NotRequired[changes.Tally]


def _listed(listing: Listing, shown: Scene | None = None, on_plot: bool = False) -> PanelView:
    id, title, reveals = listing.name, listing.label, listing.reveals
    return {"id": id, "title": title, "reveals": reveals, "scene": shown, "on_plot": on_plot}


def _fitted_view(state: State) -> WorkbenchView:
    chosen = Analysis(state)
    without, caption = selection(chosen, overlays)
    columns = chosen.sheet.options(*NUMERIC)
    return {
        "title": chosen.sheet.title,
        "credit": chosen.sheet.credit,
        "variables": [axis.menu(state, columns) | {"id": f"choose.{axis.id}"} for axis in (X, Y)],
        "scene": overview(chosen, without),
        "caption": caption,
        "provisional": DRAGGING(state) and any(one.panel.is_slow for one in opened(state)),
        "findings": findings.cards(chosen),
        "tally": changes.tally(state),
        "panels": [
            _listed(one, one.panel.scene(chosen), bool(one.panel.overlays))
            if one(state)
            else _listed(one)
            for one in PANELS
        ],
    }


def _unfitted_view(state: State, problem: str, has_table: bool) -> WorkbenchView:
    """For a file that, as it is being read, has no two columns to plot."""
    return {
        "title": DATA(state)["file"],
        "credit": "",
        "variables": [],
        "scene": scene(sentences=[sentence(problem, "warning", NOTHING)]),
        "caption": scene(),
        "provisional": False,
        "findings": [],
        "panels": [_listed(TABLE, scene() if TABLE(state) else None)] * has_table,
    }


def _file_view(state: State) -> WorkbenchView:
    from .data import reading

    try:
        if not has_pair(state):
            sheet.sheet_of(state).table.default_pair()  # This says why there is none.
    except TableError as error:
        shown = _unfitted_view(state, str(error), sources.table_of(state) is not None)
    else:
        shown = _fitted_view(state)
    panel = _listed(READING, reading.panel(state) if READING(state) else None)
    return shown | {"reading": reading.strip(state), "panels": [panel, *shown["panels"]]}


def view(state: State, place: str) -> WorkbenchView:
    """All that the workbench shows of a state."""
    shown = _file_view(state) if sources.is_read_from_file(state) else _fitted_view(state)
    WORKSPACE.tidy(state)
    return shown


def more_parts() -> Iterator[Part]:
    """The parts that would slow the start. The page takes them in once it meets one's id."""
    from . import for_lessons
    from .data import rereading
    from .export import code, exports, report, sharing

    yield from rereading.PARTS
    yield from for_lessons.PARTS
    yield from code.PARTS
    yield from exports.PARTS
    yield from report.PARTS
    yield from sharing.PARTS
    for listing in PANELS:
        yield from listing.panel.parts


PARTS: list[Part] = [
    *sources.PARTS,
    *sheet.PARTS,
    *editing.PARTS,
    *analysis.PARTS,
    *models.PARTS,
    *settings.PARTS,
    *(DRAGGING, READING, *PANELS),
]

PAGE = Page(PARTS, view, more=more_parts)
