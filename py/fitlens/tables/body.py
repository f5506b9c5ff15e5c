"""Gather the rows of data into columns, and set aside every row that is something else."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens.formatting import counted
from fitlens.tables.cells import category, is_value
from fitlens.tables.layout import Layout
from fitlens.tables.limits import check_shape
from fitlens.tables.options import Options
from fitlens.tables.record import SkippedRow, UnreadCell
from fitlens.tables.survey import VALUES, Row, is_blank, is_comment, is_rule
from fitlens.tables.values import JOINER

TOTAL = "a total or summary"
_ANOTHER_TABLE = "part of another table"
_TOTAL_WORD = (
    r"(?:grand |sub-?)?totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|合計|合计"
)
_STATISTIC = (
    r"mean|average|avg|median|std?[. ]*dev\w*|standard (?:deviation|error)|sd|std|variance|count"
    r"|std[. ]*err(?:or)?|minimum|maximum|mittelwert|moyenne|promedio|média"
)
_LABEL = rf"[\s*]*(?:(?:{_TOTAL_WORD})(?: \([^\0]*\))?|{_STATISTIC}|\w++ total)[\s.:*]*"
_SUMMARY = re.compile(_LABEL, re.IGNORECASE)
# These could also name a row of data, so they count only at the end, beside other summaries.
_MAYBE_SUMMARY = re.compile(
    r"(?i)[\s*]*(?:min|max|n|r\^?[2²]?|r.squared|sem?|cv|range|mode|slope|intercept|correlation"
    r"|(?:total|average|mean|median|sum) .+)[\s.:=*]*"
)
_REMARK = re.compile(
    r"(?i)\s*(?:(?:source|note|quelle|fuente|fonte)s? ?:|©|copyright\b"
    r"|(?:generated|exported|downloaded|printed|last updated)(?: on\b| at\b| ?:))"
)
# These find, in a column's joined cells, the few rows that need a closer look.
_USUAL_VALUE = r"[-+.\f ]*\d|[^\0#a-z]{1,4}\d|[JFMASONDTW][^\0:]{2,20}\d{4}|[JFMASOND]\w\w-\d"
_NOT_A_VALUE = re.compile(rf"\0(?!{_USUAL_VALUE})")
_USUAL_GAPS = ("", "NA", "NaN", "nan", "null", "NULL", "N/A", "n/a")
_MAYBE_NOT_DATA = re.compile(rf"(?i)\0(?:\s*(?:#|//)|(?![^\0]*+(?<=\d)){_LABEL}(?=\0))")
_CODE = re.compile(r"\S*\d\S*")
_TOUCHING = re.compile(r"(?<=\d)(?=\*{3}|-\d*\.\d|-99)|(?<=\*{3})(?=[-\d.])")
_DIGIT = re.compile(r"\d")
_LAST_ROWS = 30  # these are always looked at, as a footnote may begin with a digit


class Chunk(NamedTuple):
    """Consecutive rows of a file, with the line on which each begins."""

    rows: list[Row]
    lines: NDArray[np.intp]


class Grid(NamedTuple):
    """A chunk whose rows are all as wide. It keeps them end to end, as a list for each is slow."""

    cells: list[str]
    lines: NDArray[np.intp]

    @property
    def rows(self) -> list[Row]:
        """The cells, a row at a time."""
        width = len(self.cells) // len(self.lines)
        return [self.cells[at : at + width] for at in range(0, len(self.cells), width)]


def chunk_size(previous: list[Row]) -> int:
    """Chunks start small, as the first ones are studied closely, and grow to a bounded size."""
    width = max(map(len, previous), default=0)
    return max(20, min(2 * len(previous), 30_000 // (width + 3) + 100))


class Body:
    """The data under a header. Add every chunk, then `finish`."""

    def __init__(
        self, layout: Layout, heading: list[Row], separator: str, options: Options
    ) -> None:
        self.skipped: list[SkippedRow] = []
        self.empty: set[int] = set()  # lines
        self.first_misaligned = 0  # a line
        self.extra: list[UnreadCell] = []
        self.lines: NDArray[np.intp] = np.zeros(0, np.intp)
        self._layout, self._separator, self._edition = layout, separator, options["edition"]
        self._keep_totals = options.get("totals") == "keep"
        self._heading = heading
        self._bare_heading = [_bare(row) for row in heading]
        self._width = len(layout.names)
        self._first = min(layout.value_columns + layout.text_columns, default=0)
        self._pieces: list[list[str]] = [[] for _ in range(self._width)]
        self._line_pieces = [self.lines]
        self._doubtful: dict[int, Row] = {}  # by line: rows that are data unless they come last
        self._title = 0  # the latest line of text alone that followed an empty one
        self._ended = False  # by the header of another table
        self._kept: list[bool] | None = None

    def add(self, chunk: Chunk | Grid, last_line: int) -> None:
        """Take the next rows of a file that ends at `last_line`."""
        lines = chunk.lines
        if isinstance(chunk, Grid) and len(chunk.cells) == self._width * len(lines):
            columns = self._joined_columns(chunk.cells)
            usual = not self._ended and lines[-1] <= last_line - _LAST_ROWS
            if usual and not self._suspects(chunk.cells, columns):
                self._append(columns, lines)
                return
        self._add_rows(chunk.rows, lines, last_line)

    def _add_rows(self, rows: list[Row], lines: NDArray[np.intp], last_line: int) -> None:
        if not all(rows):
            filled = np.fromiter(map(bool, rows), bool, len(rows))
            self.empty.update(lines[~filled].tolist())
            rows, lines = list(filter(None, rows)), lines[filled]
        if not rows:
            return
        even = rows
        suspects = set(np.flatnonzero((lines > last_line - _LAST_ROWS) | self._ended).tolist())
        if set(map(len, rows)) != {self._width}:
            even = rows.copy()
            for i, row in enumerate(rows):
                if len(row) != self._width:
                    rows[i] = row = self._respaced(row)
                    even[i] = (row + [""] * self._width)[: self._width]
                    suspects.add(i)
        cells = list(chain.from_iterable(even))
        columns = self._joined_columns(cells)

        keep = np.ones(len(rows), bool)
        pending = sorted(suspects | self._suspects(cells, columns), reverse=True)
        while pending:
            i = pending.pop()
            if reason := self._why_not_data(rows[i], int(lines[i])):
                keep[i] = False
                self.skip(int(lines[i]), rows[i], reason)
            if self._ended and i + 1 < len(rows) and pending[-1:] != [i + 1]:
                pending.append(i + 1)
        if not keep.all():
            columns = self._joined_columns(list(chain.from_iterable(compress(even, keep.tolist()))))
        if keep.any():
            self._append(columns, lines[keep])

    def _suspects(self, cells: list[str], columns: list[str]) -> set[int]:
        """The few rows, among those of the right width, that need a closer look."""
        suspects, width = set[int](), self._width

        def row(i: int) -> Row:
            return cells[i * width : (i + 1) * width]

        for at in self._layout.value_columns[:1]:
            for i in _rows_matching(_NOT_A_VALUE, columns[at]):
                if row(i)[at] not in _USUAL_GAPS or not _DIGIT.search("".join(row(i)[at:])):
                    suspects.add(i)
        for at in self._layout.text_columns[:1]:
            suspects.update(_rows_matching(_MAYBE_NOT_DATA, columns[at]))
        for header in self._heading:
            if all(name in column for name, column in zip(header, columns, strict=False)):
                suspects.update(i for i in range(len(cells) // width) if row(i) == header)
        return suspects

    def _append(self, columns: list[str], lines: NDArray[np.intp]) -> None:
        for pieces, column in zip(self._pieces, columns, strict=True):
            pieces.append(column)
        self._line_pieces.append(lines)

    def skip(self, line: int, row: Row, reason: str) -> None:
        """Record that a row is left out."""
        separator = self._separator or "\t"
        text = separator.join(map(str.strip, row)).strip(separator)
        if text:
            self.skipped.append(SkippedRow(line, text, reason))
        else:
            self.empty.add(line)

    def finish(self) -> None:
        """Set aside the footer and the totals, which show only once the end is known."""
        lines = np.concatenate(self._line_pieces)
        end = len(lines)
        while end and int(lines[end - 1]) in self._doubtful:
            end -= 1
        last_of_data = lines[end - 1] if end else np.inf
        dropped = self._skip_doubtful(last_of_data) if self._doubtful else []
        keep = np.ones(len(lines), bool)
        keep[np.searchsorted(lines, dropped)] = False
        self.lines = lines[keep]
        self._kept = keep.tolist() if dropped else None

    def column(self, at: int) -> str:
        """A column's cells, joined by `JOINER`."""
        joined = JOINER.join(self._pieces[at])
        return JOINER.join(compress(joined.split(JOINER), self._kept)) if self._kept else joined

    def _respaced(self, row: Row) -> Row:
        """Mend "New York 19 54" among spaces, and "3 4.5" among tabs or commas."""
        surplus = len(row) - self._width
        if self._separator == " " and surplus > 0 and len(self._layout.text_columns) == 1:
            at = self._layout.text_columns[0]
            words = row[at : at + surplus + 1]
            if not is_comment(row) and not any(map(is_value, words)):
                return [*row[:at], " ".join(words), *row[at + surplus + 1 :]]
        if self._edition > 1 and self._separator.startswith(" ") and surplus < 0:
            row = _untouched(row, self._width)
        cells = row[0].split() if len(row) == 1 and not is_value(row[0]) else []
        return cells if len(cells) == self._width and all(map(is_value, cells)) else row

    def _joined_columns(self, cells: list[str]) -> list[str]:
        return [JOINER.join(cells[at :: self._width]) for at in range(self._width)]

    def _why_not_data(self, row: Row, line: int) -> str:
        if is_blank(row):
            return "empty"
        if _bare(row) in self._bare_heading:
            self._ended = False
            return "the header again"
        if self._ended:
            return _ANOTHER_TABLE
        value_columns = self._layout.value_columns
        kinds = [category(cell) for cell in row] + ["empty"] * (self._width - len(row))
        in_values = [kinds[at] for at in value_columns]
        values, words = sum(map(in_values.count, VALUES)), in_values.count("text")
        if not values and is_rule(row):
            return "a ruled line"
        if is_comment(row) and (0 in value_columns or not values or row[0].startswith("# ")):
            return "a comment"
        if self._summary_label(row) or (values and _REMARK.match(row[0])):
            self._doubtful[line] = row
            return ""
        if value_columns and not values:
            only_text = kinds.count("text") == len(kinds) - kinds.count("empty")
            if only_text and (reason := self._why_text_is_not_data(row, line, words)):
                return reason
        if reason := self._why_misaligned(row, kinds):
            self.first_misaligned = self.first_misaligned or line
            return reason
        if self._first in value_columns and kinds[self._first] == "text":
            # Where the rest is all in place, the first cell may be a code such as C3.
            described = any(kinds[at] == "text" for at in self._layout.text_columns)
            coded = values > 1 and _CODE.fullmatch(row[self._first].strip())
            if not ((described or coded) and values == len(value_columns) - 1):
                self._doubtful[line] = row
        if not is_blank(row[self._width :]):
            text = " ".join(row[self._width :]).strip()
            self.extra.append(UnreadCell(line, "", text, "beyond the last column"))
        return ""

    def _why_misaligned(self, row: Row, kinds: list[str]) -> str:
        """Cells that may have slid into the wrong columns must not be read."""
        check_shape(1, len(row))
        slid = len(row) < self._width and self._separator.startswith(" ")
        if not is_blank(row[self._width :]):
            places = [*self._layout.text_columns, *range(self._width, len(row))]
            slid = any(kinds[at] in VALUES for at in places)
            slid |= any(kinds[at] == "text" for at in self._layout.value_columns)
        return f"{counted(len(row), 'cell')} where the table has {self._width}" if slid else ""

    def _why_text_is_not_data(self, row: Row, line: int, words: int) -> str:
        """Judge a row of text alone, which has `words` where values belong."""
        labels = _bare(row)
        apart = line - 1 in self.empty or line - 1 == self._title
        distinct = len(set(labels)) == len(labels)
        if apart and distinct and words == len(self._layout.value_columns) > 1:
            self._ended = True
            return _ANOTHER_TABLE
        if self._width == 1 or (not words and len(labels) > 1):
            return ""
        if not words and not apart and len(row) == self._width:  # a name whose values are missing
            self._doubtful[line] = row
            return ""
        if apart:
            self._title = line
        return "text, with no values"

    def _summary_label(self, row: Row) -> str:
        label = next((cell for cell in row if cell.strip() and not is_value(cell)), "")
        if self._keep_totals or len(label) >= 60:
            return ""
        if not (_SUMMARY.fullmatch(label) or _MAYBE_SUMMARY.fullmatch(label)):
            return ""
        leads = row.index(label) <= max([self._first, *self._layout.text_columns[:1]])
        return label.strip().lower() if leads else ""

    def _skip_doubtful(self, last_of_data: float) -> list[int]:
        """Tell summaries from a category called "Average", a person called Max, or nitrogen."""
        labels = {line: self._summary_label(row) for line, row in self._doubtful.items()}
        counts = Counter(labels.values())
        footer = {label for line, label in labels.items() if line > last_of_data and label}
        statistics = [label for label in footer if not re.fullmatch(_TOTAL_WORD, label)]
        in_company = len(statistics) > 1 and max(map(len, statistics)) > 2
        usually_filled = self._usually_filled() if any(counts) else []
        values_lead = self._first in self._layout.value_columns
        dropped = []
        for line, written in self._doubtful.items():
            row, label, last = written + [""] * self._width, labels[line], line > last_of_data
            plain = bool(_SUMMARY.fullmatch(label))
            if not label:
                drop = last
            elif values_lead and category(row[self._first]) != "number":
                drop = not is_value(row[self._first]) and (last or plain)
            elif not plain:
                drop = last and in_company
            elif "sub" in label or any(not row[at].strip() for at in usually_filled):
                drop = True
            else:
                drop = counts[label] == 1 and (last or bool(re.match(_TOTAL_WORD, label)))
            if drop:
                in_company |= last
                dropped.append(line)
                self.skip(line, written, TOTAL if label else "below the data")
        return dropped

    def _usually_filled(self) -> list[int]:
        """The columns of text in which a blank stands out, as it does not among remarks."""
        cells = {at: self.column(at).split(JOINER, 200)[:200] for at in self._layout.text_columns}
        return [at for at, some in cells.items() if 2 * some.count("") < len(some)]


def _untouched(row: Row, width: int) -> Row:
    """Part the values that fill their fields and so touch, as in "55*****" and "-9.9-10.2"."""
    cells = _TOUCHING.sub(" ", " ".join(row)).split()
    runs = [at for at, cell in enumerate(cells) if cell.startswith("*" * 7)]
    if len(runs) == 1:  # One long run of stars is as many missing values as are wanting.
        cells[runs[0] : runs[0]] = ["***"] * (width - len(cells))
    return cells if len(cells) == width and "text" not in map(category, cells[1:]) else row


def _bare(row: Row) -> list[str]:
    return [cell.strip().lower() for cell in row if cell.strip()]


def _rows_matching(pattern: re.Pattern[str], joined: str) -> Iterator[int]:
    row = position = 0
    joined = JOINER + joined + JOINER
    for match in pattern.finditer(joined):
        if match.start() == len(joined) - 1:
            return
        row += joined.count(JOINER, position, match.start())
        position = match.start()
        yield row
