"""Carry work from one reading of a file to another: rows by their lines, columns by their cells."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from fitlens.tables import Table

from ...fields import State
from ...marks import Array
from . import shaping
from .edits import ADDED, CELLS, DELETED, DRAGGED, EXCLUDED, Cell


def matching_columns(before: Table | None, after: Table | None) -> dict[int, int]:
    """The new position of each column that is still there."""
    if before is None or after is None:
        return {}
    if any(before.reading[key] != after.reading[key] for key in ("sheet", "variables_in")):
        return {}
    if len(before.names) == len(after.names):
        return {k: k for k in range(len(before.names))}
    _, *shared_rows = np.intersect1d(before.lines, after.lines, return_indices=True)
    rows = dict(zip((before, after), shared_rows, strict=False))

    def cells(table: Table, name: str) -> Hashable:
        return repr(table[name][rows[table][:100]].tolist())

    def heading(table: Table, name: str) -> Hashable:
        return name if table.reading["header_row"] else object()  # "Column 2" may be any

    def both(table: Table, name: str) -> Hashable:
        return name, cells(table, name)

    moves: dict[int, int] = {}
    likenesses: list[Callable[[Table, str], Hashable]] = [both, cells, heading]
    for likeness in likenesses if len(rows[before]) else [heading]:
        free = sorted({*range(len(after.names))} - {*moves.values()}, reverse=True)
        places = {likeness(after, after.names[k]): k for k in free}
        for old, name in enumerate(before.names):
            if old not in moves and (key := likeness(before, name)) in places:
                moves[old] = places.pop(key)
    return moves


def carried(work: State, before: Table | None, after: Table | None) -> State:
    """The same work, as far as it has a place in the table `after`."""
    moves = matching_columns(before, after)
    if before is None or after is None or not moves:
        return {}

    def moved(rows: list[int], each: int = 1) -> dict[int, int]:
        """The new places of rows, of which `each` come from one line. Added rows stay last."""
        old, replicate = np.divmod(np.array(rows, np.intp), each)
        added, lines = old >= len(before), before.lines.take(old, mode="clip")
        new = np.where(added, old - len(before) + len(after), np.searchsorted(after.lines, lines))
        found = added | (after.lines.take(new, mode="clip") == lines)
        places = zip(rows, (new * each + replicate).tolist(), found, strict=True)
        return {row: place for row, place, is_found in places if is_found}

    cells, dragged = {}, {}
    for column, edited in CELLS(work).items():
        places, by_hand = moved(list(map(int, edited))), set(DRAGGED(work).get(column, ()))
        convert: Callable[[Any, bool], Cell] = _unchanged
        if int(column) in moves:
            old, new = before.names[int(column)], after.names[moves[int(column)]]
            if before.kind(old) != after.kind(new):
                continue
            convert = _conversion(before, old, after, new)
        values = {row: convert(edited[str(row)], row in by_hand) for row in places}
        cells[column] = {str(places[row]): value for row, value in values.items()}
        dragged[column] = [place for row, place in places.items() if row in by_hand]
    rows = {
        CELLS.id: {column: some for column, some in cells.items() if some},
        DRAGGED.id: {column: some for column, some in dragged.items() if some},
        ADDED.id: ADDED(work),
        DELETED.id: list(moved(DELETED(work)).values()),
        EXCLUDED.id: list(moved(EXCLUDED(work), shaping.replicates(work)).values()),
    }
    return shaping.with_source_columns({**work, **rows}, moves, len(after.names))


def _unchanged(value: Cell, is_dragged: bool) -> Cell:
    return value


def _conversion(before: Table, old: str, after: Table, new: str) -> Callable[[Any, bool], Cell]:
    """How an edited value keeps its place when the decimal mark or date order is corrected."""
    was, now = before.reading["columns"][old], after.reading["columns"][new]
    options = ("decimal", "date_order", "clock")
    if all(was.get(option) == now.get(option) for option in options):
        return _unchanged
    _, there, here = np.intersect1d(before.lines, after.lines, return_indices=True)
    pairs: Array = np.array([before[old][there], after[new][here]])
    olds, news = pairs[:, np.isfinite(pairs).all(axis=0) & pairs.all(axis=0)]
    if (olds == news).all():
        return _unchanged
    is_date = before.kind(old) == "date"

    def convert(value: float | None, is_dragged: bool) -> Cell:
        if value is None:
            return None
        nearest = int(np.argmin(abs(olds - value)))
        # A typed date meant what it said, and so did a number that is on the new scale already.
        if not is_dragged and (is_date or abs(news - value).min() < abs(olds[nearest] - value)):
            return value
        if not is_date:
            return float(f"{value * (news[nearest] / olds[nearest]):.15g}")
        stretch = np.ptp(news) / np.ptp(olds) if np.ptp(olds) else 1
        date = float(news[nearest] + (value - olds[nearest]) * stretch)
        return date if (news % 1).any() else float(round(date))

    return convert
