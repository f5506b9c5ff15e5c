"""The actions on rows: moving and adding them as points, typing in them, and leaving them out."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict

import numpy as np

from fitlens.errors import FitlensError

from ...fields import DRAGGING, SELECTED, Command, Part, State, Toggle
from ...marks import PointStyle
from ..analysis import PER_DAY, TIME_UNIT, X, Y
from . import sources
from .cells import with_texts, with_values
from .changes import restored
from .edits import DELETED, EXCLUDED, MOST_EDITS, Cell
from .sheet import Sheet, sheet_of

MOVING = Toggle("moving", "Move points", cosmetic=True)

RowEdit = Literal["exclude", "include", "delete", "restore"]


def freedom(state: State) -> PointStyle:
    """How the points of Y against X may move. A file's stay still until the user frees them."""
    sheet, is_own = sheet_of(state), sources.uses_file(state)
    along_x, along_y = (sheet.is_editable(int(axis(state))) for axis in (X, Y))
    style: PointStyle = {"filterable": True, "lockable": is_own and (along_x or along_y)}
    if (along_x or along_y) and (MOVING(state) or not is_own):
        style["drag"] = "xy" if along_x and along_y else "x" if along_x else "y"
    return style


def x_per_unit(state: State) -> float:
    """How many of the x axis's units make one of its column's. Dates and times are held in days."""
    return 1 if sheet_of(state).kind(int(X(state))) == "number" else PER_DAY[TIME_UNIT(state)]


def steps_per_day(sheet: Sheet, column: int) -> int:
    """How finely a column of dates or times is recorded: in days, minutes, seconds or less."""
    days = sheet.unfiltered(column)[:1000]
    steps = (1, 1440, 86_400)[sheet.kind(column) == "time" :]
    is_whole = (not (np.abs(days * n - np.round(days * n)) > n / 2e8).any() for n in steps)
    return next((n for n, whole in zip(steps, is_whole, strict=True) if whole), 86_400_000)


def _placed(state: State, row: int, x: float, y: float) -> State:
    """Only a coordinate that has moved is edited, and a date stays a date with no time."""
    sheet, values = sheet_of(state), dict[tuple[int, int], Cell]()
    for column, value, scale in ((int(X(state)), x, x_per_unit(state)), (int(Y(state)), y, 1)):
        now = sheet.unfiltered(column)[row] if row < sheet.length else np.nan
        if not sheet.is_editable(column) or value == now * scale:
            continue
        if sheet.kind(column) != "number":
            steps = steps_per_day(sheet, column)
            value = round(value / scale * steps) / steps
            if abs(value - now) * steps < 0.5:
                continue
        values[row, column] = value
    state = with_values(state, sheet, values, dragged=True)
    return SELECTED.set(state, {"id": "rows", "index": row})


def with_rows(state: State, edit: RowEdit, rows: Sequence[int]) -> State:
    """Do one thing to many rows. Deleting one replicate of a stack empties its cell."""
    sheet = sheet_of(state)
    chosen = {int(row) for row in rows if 0 <= row < sheet.length}
    if edit in ("exclude", "delete") and len(chosen) > MOST_EDITS:
        raise FitlensError(f"At most {MOST_EDITS:,} rows can be left out by hand. Use a filter.")
    match edit:
        case "exclude":
            return EXCLUDED.set(state, sorted({*EXCLUDED(state), *chosen}))
        case "include":
            return EXCLUDED.set(state, sorted({*EXCLUDED(state)} - chosen))
        case "restore":
            return restored(state, {row // sheet.replicates for row in chosen})
    state = SELECTED.set(state, None)
    for column, made in sheet.made.items():
        if made["type"] == "stacked":
            return with_values(state, sheet, {(row, column): None for row in chosen})
    return DELETED.set(state, sorted({*DELETED(state), *chosen}))


class MoveRow(TypedDict):
    """Move a row's point, or add one. `dragging` says that more moves will follow."""

    type: Literal["move", "add"]
    index: NotRequired[int]
    x: float
    y: float
    dragging: NotRequired[bool]


class TypeInRow(TypedDict):
    """Type in a cell. A row past the last is added."""

    type: Literal["type"]
    index: int
    column: int
    text: str


class EditRow(TypedDict):
    """Delete or restore a row, or switch whether it is excluded."""

    type: Literal["exclude", "delete", "restore"]
    index: int


class EditRows(TypedDict):
    """Do one thing to many rows."""

    type: Literal["many"]
    edit: RowEdit
    rows: list[int]


def edit_rows(state: State, action: MoveRow | TypeInRow | EditRow | EditRows) -> State:
    """The command that the plots' points, and the table's cells, send their changes to."""
    match action["type"]:
        case "type":
            texts = {action["column"]: {action["index"]: action["text"]}}
            return with_texts(state, texts, never_text=(int(X(state)), int(Y(state))))
        case "many":
            return with_rows(state, action["edit"], action["rows"])
        case "move" | "add":
            length = sheet_of(state).length
            row = min(action.get("index", length), length)
            state = _placed(state, row, action["x"], action["y"])
            return DRAGGING.set(state, bool(action.get("dragging")))
        case _:
            is_back = action["type"] == "exclude" and action["index"] in EXCLUDED(state)
            return with_rows(state, "include" if is_back else action["type"], [action["index"]])


PARTS: list[Part] = [MOVING, Command("rows", edit_rows)]
