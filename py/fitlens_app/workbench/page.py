"""The workbench as a page: its parts and its view."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NotRequired, TypedDict

from fitlens.tables import TableError

from ..fields import BASE, DRAGGING, Action, Part, State
from ..page import Page
from ..results import NOTHING, Reveals
from ..view import Control, Scene, View, scene, sentence
from . import analysis, findings, models, settings
from .analysis import NUMERIC, Analysis, X, Y, has_pair
from .data import changes, editing, sheet, sources
from .data.sources import DATA
from .equation import EquationPiece, pieces
from .overview import overview
from .panels.catalogue import (
    ALL_OPEN,
    LISTINGS,
    PANELS,
    READING,
    REPORTED,
    SHOWN,
    TABLE,
    Job,
    Listing,
    drawing,
    overlays,
    with_use_noted,
)
from .selection import selection
from .workspace import WORKSPACE

if TYPE_CHECKING:
    from ..homework.sheet import HomeworkSheet
    from .data.reading import ReadingStrip


class PanelView(TypedDict):
    """Only a panel that is in sight has a scene. An embed omits it with the one it is `part_of`.

    `is_reported` is None for a panel that the report never has, or always has.
    """

    id: str
    title: str
    job: Job
    part_of: str
    is_reported: bool | None
    reveals: Reveals
    scene: Scene | None


class WorkbenchView(View):
    """`variables` are the menus for X and Y, and `caption` tells of the selected point.

    It is `provisional` if slow results have been put off until a drag ends.
    """

    title: str
    credit: str
    variables: list[Control]
    equation: list[EquationPiece]
    caption: Scene
    provisional: bool
    findings: list[findings.FindingCard]
    panels: list[PanelView]
    shown: str
    reading: NotRequired["ReadingStrip"]
    tally: NotRequired[changes.Tally]
    homework: NotRequired["HomeworkSheet"]


def _listed(listing: Listing, state: State, shown: Callable[[Listing], Scene]) -> PanelView:
    return {
        "id": listing.name,
        "title": listing.label,
        "job": listing.job,
        "part_of": listing.part_of,
        "is_reported": listing(state) if listing.optional else None,
        "reveals": listing.reveals,
        "scene": shown(listing) if listing.is_in_sight(state) else None,
    }


def _fitted_view(state: State) -> WorkbenchView:
    chosen = Analysis(state)
    cards = findings.cards(chosen)  # These need the most memory, so they come before other fits.
    without, caption = selection(chosen, overlays)
    columns = {X: chosen.sheet.options(), Y: chosen.sheet.options(*NUMERIC)}
    return {
        "title": chosen.sheet.title,
        "credit": chosen.sheet.credit,
        "variables": [
            axis.menu(state, columns[axis]) | {"id": f"choose.{axis.id}"} for axis in (X, Y)
        ],
        "scene": overview(chosen, without),
        "equation": pieces(chosen.fit),
        "caption": caption,
        "provisional": DRAGGING(state) and any(one.panel.is_slow for one in drawing(state)),
        "findings": cards,
        "tally": changes.tally(state),
        "panels": [_listed(one, state, lambda one: one.panel.scene(chosen)) for one in PANELS],
        "shown": SHOWN(state),
    }


def _unfitted_view(state: State, problem: str, has_table: bool) -> WorkbenchView:
    """For a file that, as it is being read, has no two columns to plot."""
    return {
        "title": DATA(state)["file"],
        "credit": "",
        "variables": [],
        "scene": scene(sentences=[sentence(problem, "warning", NOTHING)]),
        "equation": [],
        "caption": scene(),
        "provisional": False,
        "findings": [],
        "panels": [_listed(TABLE, state, lambda _: scene())] * has_table,
        "shown": SHOWN(state),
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
    panel = _listed(READING, state, lambda _: reading.panel(state))
    return shown | {"reading": reading.strip(state), "panels": [*shown["panels"], panel]}


def _with_homework(state: State, shown: WorkbenchView) -> WorkbenchView:
    from ..homework import on_plot, sheet

    figures = list(shown["scene"]["figures"])
    figures[:1] = [on_plot.with_answers(state, main) for main in figures[:1]]
    drawn: Scene = {**shown["scene"], "figures": figures}
    return {**shown, "homework": sheet.sheet(state), "scene": drawn}


def view(state: State, place: str) -> WorkbenchView:
    """All that the workbench shows of a state."""
    WORKSPACE.make_room(state)
    shown = _file_view(state) if sources.is_read_from_file(state) else _fitted_view(state)
    if "homework" in (BASE(state) or state):
        shown = _with_homework(state, shown)
    WORKSPACE.tidy(state)
    return shown


def more_parts() -> Iterator[Part]:
    """The parts that would slow the start. The page takes them in once it meets one's id."""
    from ..homework import parts as homework
    from . import for_lessons
    from .data import rereading
    from .export import code, exports, report, sharing
    from .export.r import script

    yield from rereading.PARTS
    yield from for_lessons.PARTS
    yield from code.PARTS
    yield from script.PARTS
    yield from exports.PARTS
    yield from report.PARTS
    yield from sharing.PARTS
    yield from homework.PARTS
    for listing in PANELS:
        yield from listing.panel.parts


PARTS: list[Part] = [
    *sources.PARTS,
    *sheet.PARTS,
    *editing.PARTS,
    *analysis.PARTS,
    *models.PARTS,
    *settings.PARTS,
    DRAGGING,
    SHOWN,
    REPORTED,
    *LISTINGS.values(),
]


class WorkbenchPage(Page):
    """The first release showed every open panel, so a state that names none still does."""

    def load(self, text: str | None) -> State:
        state = super().load(text)
        return state if text is None or SHOWN.id in state else SHOWN.set(state, ALL_OPEN)

    def update(self, state: State, action: Action, place: str = "") -> State:
        return super().update(with_use_noted(state, action["id"]), action, place)

    def dump(self, state: State) -> str:
        return super().dump({**state, SHOWN.id: SHOWN(state)})


PAGE = WorkbenchPage(PARTS, view, more=more_parts)
