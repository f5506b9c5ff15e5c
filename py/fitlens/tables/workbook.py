"""Read a sheet of an xlsx, xls or ods workbook as rows of text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import compress, islice
from typing import cast

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

from fitlens.formatting import listed
from fitlens.tables.body import Chunk, chunk_size
from fitlens.tables.cells import STORED, is_value
from fitlens.tables.limits import check_shape
from fitlens.tables.markup import Archive, Markup, xls_markup
from fitlens.tables.record import TableError
from fitlens.tables.survey import Row

_FIRST_DAYS = re.compile(r"1900-0([12])-(\d\d)(?: |(?!\d))([\d:.]*)")
_LATER_DAY = re.compile(r"(?!1900-0[12])\d{4}-\d\d-\d\d")


class Sheet:
    """The sheet that is wanted, or else the first with data to fit, as one of the `sheets`."""

    def __init__(self, data: bytes, wanted: str | None) -> None:
        self.hidden_lines: list[int] = []  # these two are known once `chunks` has run
        self.hidden_columns: set[int] = set()
        self.too_large: list[TableError] = []  # of the sheets passed over
        with _explained():
            markup_of = Archive(data).markup if data[:2] == b"PK" else partial(xls_markup, data)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetType.WorkSheet]
            self.sheets = [sheet.name for sheet in sheets]
            if wanted is not None and wanted not in self.sheets:
                known = listed([f"“{name}”" for name in self.sheets], most=20)
                raise TableError(f"There is no sheet “{wanted}”. The sheets are {known}.")
            visible = [sheet.name for sheet in sheets if sheet.visible == Visibility.Visible]
            best = (-1, False)
            for name in (visible or self.sheets) if wanted is None else [wanted]:
                try:
                    cells = _load(book, name, markup := markup_of(name))
                except TableError as error:
                    self.too_large.append(error)
                    continue
                if (score := _score(cells)) > best:
                    best, self._cells, self.markup, self.name = score, cells, markup, name
                if best[0] == 3:
                    break
        if self.too_large and best[0] < 3:
            raise self.too_large[0]
        if best[0] < 0:
            raise TableError("There are no data: the workbook has no sheet of cells.")
        self.last_line = self._cells.end[0] + 1 if self._cells.end else 0

    def chunks(self, *, fill_merged: bool, skip_hidden: bool) -> Iterator[Chunk]:
        """The rows. A merged cell can give its value to each of its rows."""
        rows = _rows(self._cells)
        left = (self._cells.start or (0, 0))[1]
        if fill_merged and self.markup.merged:
            rows = _filled(rows, self.markup.merged, left)
        numbered: Iterator[tuple[int, Row]] = enumerate(rows, 1)
        if skip_hidden and (self.markup.hidden_rows or self.markup.hidden_columns):
            numbered = self._visible(numbered, left)
        size = chunk_size([])
        while some := list(islice(numbered, size)):
            yield (chunk := Chunk([row for _, row in some], np.array([line for line, _ in some])))
            size = chunk_size(chunk.rows)

    def _visible(self, rows: Iterator[tuple[int, Row]], left: int) -> Iterator[tuple[int, Row]]:
        hidden_rows = _among(self.markup.hidden_rows, self.last_line)
        hidden = _among(self.markup.hidden_columns, left + self._cells.width)[left:]
        places, shown = np.flatnonzero(hidden).tolist(), (~hidden).tolist()
        for line, row in rows:
            if row and hidden_rows[line - 1]:
                self.hidden_lines.append(line)
            else:
                self.hidden_columns.update(left + at for at in places if row and row[at])
                yield line, list(compress(row, shown))

    @staticmethod
    def with_long_times(column: str) -> str:
        """A column's text with its times past 24:00, which calamine gives as dates in 1900."""

        def time(date: re.Match[str]) -> str:
            return f"{31 * (int(date[1]) - 1) + int(date[2])} days, {date[3] or '0:00:00'}"

        are_times = "1900-0" in column and ":" in column and not _LATER_DAY.search(column)
        return _FIRST_DAYS.sub(time, column) if are_times else column


def _load(book: CalamineWorkbook, name: str, markup: Markup) -> CalamineSheet:
    """The sheet's cells. Merged ones that the markup lacks are added to it."""
    cells = book.get_sheet_by_name(name, load_merged_cells=markup.has_unlisted_merges)
    check_shape(cells.height, cells.width, f"The sheet “{name}”")
    for (top, column), (bottom, _) in (
        cells.merged_cell_ranges if markup.has_unlisted_merges else ()
    ):
        markup.merged[top][column] = bottom
    return cells


def _score(cells: CalamineSheet) -> tuple[int, bool]:
    """How many of the first rows have two values, up to three, and whether there are any rows."""
    source, rows, size = _rows(cells), list[Row](), chunk_size([])
    for _ in range(3):
        rows += (chunk := list(islice(source, size)))
        size = chunk_size(chunk)
    return min(3, sum(sum(map(is_value, row)) > 1 for row in rows)), bool(rows)


def _among(ranges: list[range], length: int) -> NDArray[np.bool_]:
    among = np.zeros(length, bool)
    for one in ranges:
        among[one.start : one.stop] = True
    return among


def _filled(rows: Iterator[Row], merged: dict[int, dict[int, int]], left: int) -> Iterator[Row]:
    """Rows of words alone are left as they are, since a name is often merged over its unit."""
    spans: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
    for i, row in enumerate(rows):
        for column, last in merged.get(i, {}).items():
            if 0 <= column - left < len(row):
                spans[column - left] = last, row[column - left]
        spans = {at: span for at, span in spans.items() if span[0] >= i}
        if spans and any(map(is_value, row)):
            for at, (_, value) in spans.items():
                row[at] = value
        yield row


def _rows(cells: CalamineSheet) -> Iterator[Row]:
    rows = cells.iter_rows(preserve_errors=True) if cells.end else ()
    return map(_as_row, cast("Iterator[list[object]]", rows))


def _as_row(cells: list[object]) -> list[str]:
    return [] if cells.count("") == len(cells) else list(map(_as_text, cells))


def _as_text(cell: object) -> str:
    if type(cell) is float or type(cell) is int:
        return f"{STORED}{cell!r}".removesuffix(".0")
    match cell:
        case str():
            return cell.replace("\0", "").replace(STORED, "")
        case bool():
            return str(cell).upper()
        case datetime.timedelta():
            return "-" * (cell.days < 0) + str(abs(cell))
        case datetime.date() | datetime.time():
            return str(cell)
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A Rust panic is not an Exception, and its class cannot be imported.
        expected = CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError
        damaged = isinstance(error, (*expected, ValueError)) and not isinstance(error, TableError)
        if not damaged and type(error).__name__ != "PanicException":
            raise
        raise TableError(
            "The file is not a readable workbook: it is damaged, has a password, or is another "
            "kind of document or archive. Save it again as xlsx or CSV, with no password."
        ) from error
