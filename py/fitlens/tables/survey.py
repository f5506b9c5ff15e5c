"""What the first rows of a file look like.

The longest run of rows of values shows what the data are like. Every other row is judged by that.
Rows are named by their index, `i`.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from fitlens.tables.cells import category

Row = list[str]

VALUES = ("number", "date", "time")
NAME = re.compile(r"\S+(?: [(\[][^)\]]*[)\]])?")  # between spaces, "Time (s)" is one name
_COMMENT = re.compile(r"\s*(#|//|%(?= ?\w)|!)\s*")
_COUNT = re.compile(r"%|# ?(of |[A-Z][a-z]+s\b|[a-z]{3,}s\b)")  # "% fat" and "# eggs" are names
_RULE = re.compile(r"(?=.*[-=_─━]{2})[-=_:+|\s─-╿]+")
_MOST_MISFITS = 5  # this many odd rows together are the end of a preamble, not a break in the data


def is_blank(row: Row) -> bool:
    """Whether every cell is empty."""
    return not "".join(row).strip()


def is_rule(row: Row) -> bool:
    """Whether the row is a ruled line, such as ----+----."""
    return bool(_RULE.fullmatch("".join(row)))


def is_comment(row: Row) -> bool:
    """Whether the row begins with a comment mark."""
    return bool(row and _COMMENT.match(row[0])) and category(row[0]) == "text"


class Survey:
    """The category of every cell, the longest `run` of data, and what its columns hold."""

    def __init__(self, rows: list[Row], header: int | None, separator: str) -> None:
        self.rows, self.separator, self.spaced = rows, separator, separator.startswith(" ")
        self.kinds = [list(map(category, row)) for row in rows]
        self.filled = [i for i, row in enumerate(rows) if not is_blank(row) and not is_rule(row)]
        below = [i for i in self.filled if header is None or i > header]
        self.run = self._longest_run(below) or below or self.filled
        self.width = self._usual_width(self.run)
        self.value_columns: list[int] = []
        self.text_columns: list[int] = []
        for at in range(self.width):
            tally = Counter(self.kinds[i][at] for i in self.run if at < len(rows[i]))
            values = sum(tally[kind] for kind in VALUES)
            if values or tally["text"]:
                (self.text_columns if tally["text"] > values else self.value_columns).append(at)
        self._set_aside_margin()

    def _set_aside_margin(self) -> None:
        """A summary beside the data, past an empty column, says nothing of which rows are data."""
        used = sorted(self.value_columns + self.text_columns)
        edge = next((at + 1 for at, after in pairwise(used) if after > at + 1), None)
        if edge is None or sum(at < edge for at in self.value_columns) < 2:
            return
        if is_blank(self.rows[self.run[-1]][edge:]):  # It ends before the data do.
            self.value_columns = [at for at in self.value_columns if at < edge]
            self.text_columns = [at for at in self.text_columns if at < edge]

    def values(self, i: int) -> int:
        """How many numbers, dates and times the row has."""
        return sum(map(self.kinds[i].count, VALUES))

    def words(self, i: int) -> int:
        """How many columns of values hold text in this row."""
        kinds = self.kinds[i]
        return sum(at < len(kinds) and kinds[at] == "text" for at in self.value_columns)

    def covers(self, i: int) -> bool:
        """Whether the row has a cell for at least half the columns, and so is not a title."""
        count = len(self.kinds[i]) - self.kinds[i].count("empty")
        columns = len(self.value_columns) + len(self.text_columns)
        indexed = self.kinds[i][:1] == ["empty"] and len(self.kinds[i]) == columns == 2
        return indexed or (count >= min(2, columns) and 2 * count >= columns)

    def fits(self, i: int) -> bool:
        """Whether the row looks like the data."""
        kinds = self.kinds[i]
        values = sum(at < len(kinds) and kinds[at] in VALUES for at in self.value_columns)
        whole = len(kinds) >= self.width or values > 1
        return values > 0 and whole and not self.words(i) and not is_comment(self.rows[i])

    def nearly_fits(self, i: int) -> bool:
        """Whether the row is data with a word, such as "pending", for some of its later values."""
        if len(self.rows[i]) != self.width or self.values(i) < self.words(i):
            return False
        return any(self.kinds[i][at] in VALUES for at in self.value_columns[:1])

    def labels(self, i: int) -> list[str]:
        """The row's cells, tidied for use as names or units."""
        labels = list(map(_label, self.rows[i]))
        if is_comment(self.rows[i]):
            bare = _COMMENT.sub("", labels[0], count=1)
            if not bare and self.spaced and (len(labels) != self.width or self._after_comment(i)):
                del labels[0]
            elif bare and (self._after_comment(i) or not _COUNT.match(labels[0])):
                labels[0] = bare
        if self.spaced and len(labels) == self.width + 1 and labels[0].endswith(":"):
            del labels[0]  # "Data:  y  x"
        if self.separator == " " and len(labels) > self.width:
            labels = NAME.findall(" ".join(labels))
        return labels

    def above_run(self) -> Iterator[int]:
        """The rows above the longest run, nearest first, while they may be part of the table."""
        misfits = 0
        for i in reversed(self.filled[: self.filled.index(self.run[0])]):
            if self.fits(i) or self.nearly_fits(i):
                misfits = 0
            elif not self.values(i) and not self.words(i):
                continue  # a row of missing values
            elif misfits == _MOST_MISFITS:
                return
            elif not is_comment(self.rows[i]) and self.rows[i][:1] != self.rows[i + 1][:1]:
                misfits += 1
            yield i

    def previous(self, i: int) -> int | None:
        """The nearest filled row above."""
        at = bisect_left(self.filled, i)
        return self.filled[at - 1] if at else None

    def following(self, i: int) -> int | None:
        """The nearest filled row below."""
        at = bisect_left(self.filled, i + 1)
        return self.filled[at] if at < len(self.filled) else None

    def _after_comment(self, i: int) -> bool:
        return i > 0 and is_comment(self.rows[i - 1])

    def _usual_width(self, run: list[int]) -> int:
        widths = Counter(len(self.rows[i]) for i in run)
        return max(widths, key=lambda width: (widths[width], width), default=0)

    def _longest_run(self, indices: list[int]) -> list[int]:
        def size(run: list[int]) -> int:
            width = self._usual_width(run)
            return sum(self.values(i) for i in run if len(self.rows[i]) == width)

        # A fit needs two values a row, and settings listed above the data seldom have two.
        indices = [i for i in indices if not is_comment(self.rows[i])] or indices
        for least in (2, 1):
            enough = {i: self.values(i) >= least for i in indices}
            if runs := [list(run) for holds, run in groupby(indices, enough.get) if holds]:
                return max(runs, key=size)
        return []


def _label(cell: str) -> str:
    label = " ".join(unicodedata.normalize("NFC", cell).replace("\ufeff", "").split())
    return re.sub(r"^(\*\*|`)(.+)\1$", r"\2", label)
