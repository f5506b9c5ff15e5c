"""What a workbook tells that calamine does not: a sheet's size, and what it hides.

A sheet's XML is searched and not parsed, since parsing it would take longer than reading it.
"""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from html import unescape

from fitlens.tables.limits import check_shape, check_size
from fitlens.tables.record import TableError

_TAG = rb"<(?:\w+:)?%b\s([^<>]*)>"
_ATTRIBUTE = re.compile(rb"""(?<![\w-])([\w-]{1,40})=(["'])(.*?)\2""")
_XLSX_CELL = re.compile(  # one that is not merely formatted
    rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,300}(?<!/)>(?!</)"""
)
_XLSX_HIDDEN = (rb""" hidden=["'][1t]""", rb""" ht=["']0["']""", rb""" width=["']0["']""")
_XLSX_RESULT = re.compile(rb"</f>(?:<v>([^<]*))?")
_ODS_PART = re.compile(
    rb"<table:(table|table-row|table-column|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>"
)


@dataclass
class Markup:
    """Of one sheet. Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """The last row of each merged cell, by its first row and its column."""
    has_unlisted_merges: bool = False  # which calamine can list, by a second pass
    uncalculated: bool = False  # its formulas were saved without their results
    may_hide_more: bool = False  # what it hides could not be read


class Archive:
    """An xlsx or ods file. Sizes are checked before calamine makes room for every cell."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        check_size(sum(part.file_size for part in self._zip.infolist()), "Unpacked, the workbook")
        if self._part("xl/workbook.bin"):
            raise TableError("Binary workbooks (xlsb) are not read. Save it as xlsx or CSV.")
        self._ods_sheets = _ods(self._part("content.xml"))

    def markup(self, sheet: str) -> Markup:
        """Raises if the sheet is past the limits."""
        if sheet in self._ods_sheets:
            return self._ods_sheets[sheet]
        book, links = self._part("workbook.xml"), self._part("workbook.xml.rels")
        ids = [tag.get("id") for tag in _tags(b"sheet", book) if tag.get("name") == sheet]
        targets = [tag["Target"] for tag in _tags(b"Relationship", links) if tag.get("Id") in ids]
        return _xlsx(self._part(targets[0]), sheet) if targets else Markup()

    def _part(self, path: str) -> bytes:
        for part in self._zip.infolist():
            if (
                f"/{part.filename}".lower()
                .replace("\\", "/")
                .endswith(f"/{path.lower().strip('/')}")
            ):
                with self._zip.open(part) as file:
                    return file.read(part.file_size)
        return b""


def xls_markup(data: bytes, sheet: str) -> Markup:
    """Of a sheet in Excel's old binary format."""
    import xlrd

    markup = Markup(has_unlisted_merges=True)
    try:
        with xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        ) as book:
            found = book.sheet_by_name(sheet)
    except (ImportError, MemoryError):
        raise
    except Exception:  # xlrd is stricter than calamine, and fails in many ways.
        markup.may_hide_more = True
        return markup
    rows, columns = found.rowinfo_map.items(), found.colinfo_map.items()
    markup.hidden_rows = [range(at, at + 1) for at, row in rows if row.hidden]
    markup.hidden_columns = [range(at, at + 1) for at, c in columns if c.hidden or not c.width]
    return markup


def _attributes(tag: bytes) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag)
    return {name.decode(): unescape(value.decode(errors="replace")) for name, _, value in found}


def _tags(name: bytes, xml: bytes) -> list[dict[str, str]]:
    return list(map(_attributes, re.findall(_TAG % name, xml)))


def _xlsx(xml: bytes, sheet: str) -> Markup:
    _check_xlsx(xml, sheet)
    markup = Markup(has_unlisted_merges=b"mergeCell" in xml)
    for hidden in (found for sign in _XLSX_HIDDEN for found in re.finditer(sign, xml)):
        tag = _attributes(xml[xml.rfind(b"<", 0, hidden.start()) : xml.find(b">", hidden.end())])
        if "min" in tag and "max" in tag:
            markup.hidden_columns.append(range(int(tag["min"]) - 1, int(tag["max"])))
        elif tag.get("r", "").isdecimal():
            markup.hidden_rows.append(range(int(tag["r"]) - 1, int(tag["r"])))
    # Programs that write formulas without working them out leave every result empty, or zero.
    results = _XLSX_RESULT.findall(xml)
    markup.uncalculated = set(results) == {b""} or (set(results) == {b"0"} and len(results) > 2)
    return markup


def _check_xlsx(xml: bytes, sheet: str) -> None:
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
        height, width = max(rows) - min(rows) + 1, max(places) - min(places) + 1
        check_shape(height, width, f"The sheet “{sheet}”")


def _ods(xml: bytes) -> dict[str, Markup]:
    """Calamine loads all the sheets of an ods file at once, so all count towards the limits."""
    sheets, markup = dict[str, Markup](), Markup()
    row = column = height = width = earlier_cells = 0
    for part in _ODS_PART.finditer(xml):
        name, text = part.groups()
        is_plain = name.endswith(b"cell") and b"number-" not in text
        tag = {} if is_plain else _attributes(text)
        count = int(tag.get("number-rows-repeated", tag.get("number-columns-repeated", 1)))
        is_hidden = tag.get("visibility", "visible") != "visible"
        if name == b"table":
            markup = sheets[tag.get("name", "")] = Markup()
            earlier_cells += height * width
            row = column = height = width = 0
        elif name == b"table-row":
            markup.hidden_rows += [range(row, row + count)] * is_hidden
            row, column = row + count, 0
        else:
            markup.hidden_columns += [range(column, column + count)] * is_hidden
            if "number-rows-spanned" in tag:
                markup.merged[row - 1][column] = row - 2 + int(tag["number-rows-spanned"])
            column += count
            if b"value" in text and (row > height or column > width):
                height, width = row, max(width, column)
                check_shape(height + earlier_cells // width, width, "The workbook")
    return sheets
