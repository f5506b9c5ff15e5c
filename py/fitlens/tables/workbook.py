"""Read a sheet of an xlsx, xls or ods workbook as rows of text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import cast

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook
from python_calamine import SheetTypeEnum as SheetType
from python_calamine import SheetVisibleEnum as Visibility

from fitlens.formatting import listed
from fitlens.tables.body import Chunk, chunk_size
from fitlens.tables.cells import STORED, is_value
from fitlens.tables.limits import check_shape, check_size
from fitlens.tables.record import TableError

# An xlsx cell that is not merely formatted, and an ods row or cell.
_XLSX_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,300}(?<!/)>(?!</)""")
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def open_sheet(data: bytes, wanted: str | None) -> tuple[CalamineSheet, list[str]]:
    """The sheet that is wanted, or else the first with data to fit, and the names of all."""
    with _explained():
        if data.startswith(b"PK"):
            _check_unpacked(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetType.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if wanted is not None and wanted not in names:
            known = listed([f"“{name}”" for name in names], most=20)
            raise TableError(f"There is no sheet “{wanted}”. The sheets are {known}.")
        visible = [sheet.name for sheet in sheets if sheet.visible == Visibility.Visible]
        best, best_score = None, (-1, False)
        for name in (visible or names) if wanted is None else [wanted]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_shape(sheet.height, sheet.width, f"The sheet “{name}”")
            rows = [row for chunk in islice(chunks(sheet, lambda _: None), 3) for row in chunk.rows]
            score = min(3, sum(sum(map(is_value, row)) > 1 for row in rows)), bool(rows)
            if score > best_score:
                best, best_score = sheet, score
            if score[0] == 3:
                break
    if best is None:
        raise TableError("There are no data: the workbook has no sheet of cells.")
    return best, names


def chunks(sheet: CalamineSheet, progress: Callable[[float], object]) -> Iterator[Chunk]:
    if sheet.end is None:
        return
    source = cast("Iterator[list[object]]", sheet.iter_rows(preserve_errors=True))
    done, size = 0, chunk_size([])
    while rows := list(map(_as_row, islice(source, size))):
        progress(done / (sheet.end[0] + 1))
        yield Chunk(rows, np.arange(done + 1, done + len(rows) + 1))
        done, size = done + len(rows), chunk_size(rows)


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


def _check_unpacked(data: bytes) -> None:
    """Refuse a workbook past the limits before calamine makes room for every cell of it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), "Unpacked, the workbook")
        for part in parts:
            if part.filename.lower() == "xl/workbook.bin":
                raise TableError("Binary workbooks (xlsb) are not read. Save it as xlsx or CSV.")
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if part.filename == "content.xml":
                _check_ods(xml)
            elif b"sheetData" in xml:
                _check_xlsx(xml)


def _check_xlsx(xml: bytes) -> None:
    rows, columns = set[int](), set[bytes]()
    for start in range(0, len(xml), 2**20):
        if cells := _XLSX_CELL.findall(xml, start, start + 2**20 + 400):
            letters, numbers = zip(*cells, strict=True)
            columns.update(letters)
            found = list(map(int, set(numbers)))
            rows.update((min(found), max(found)))
    if rows:
        places = [
            sum((letter - ord("@")) * 26**i for i, letter in enumerate(name.upper()[::-1]))
            for name in columns
        ]
        check_shape(max(rows) - min(rows) + 1, max(places) - min(places) + 1, "A sheet")


def _check_ods(xml: bytes) -> None:
    row = column = height = width = earlier_cells = 0
    for part in _ODS_PART.finditer(xml):
        tag, attributes = part.groups()
        repeat = _ODS_REPEAT.search(attributes) if b"repeated" in attributes else None
        count = int(repeat[1]) if repeat else 1
        if tag == b"table":
            earlier_cells += height * width  # all the sheets of an ods file are loaded at once
            row = height = width = 0
        elif tag == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes and (row > height or column > width):
                height, width = row, max(width, column)
                check_shape(height + earlier_cells // width, width, "The workbook")
