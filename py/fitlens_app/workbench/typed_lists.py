"""Read typed lists of numbers, where a comma or a space may also lie within a number."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from fitlens.errors import FitlensError
from fitlens.tables import parse_cell

_SPACED = re.compile(r"(?<![\w.])(?<!\d,)[1-9]\d{0,2}(\s\d{3})+(?!\d)")  # 1 500
_UNLIKE_A_LIST_OF_HUNDREDS = re.compile(
    r"""^\D*\d,\d{3}  # 1,500
    | ,0 | \.         # 50,000 and 12,500.5
    | ^[^\d+−-]       # $12,500, with one sign for all""",
    re.VERBOSE,
)
_UNLIKE_A_PAIR = re.compile(
    r"""^\D*0?,  # 0,5
    | ,0\d       # 1,05
    | \D$        # 12,5%, with one unit for both""",
    re.VERBOSE,
)


class Style(NamedTuple):
    """How a column is written, and its least and greatest values."""

    unit: str | None
    decimal: str | None  # A column of whole numbers has none,
    file_decimal: str | None  # and then this is a hint.
    ends: tuple[float, float]

    @property
    def mark(self) -> str:
        return self.decimal or self.file_decimal or "."

    def dwarfs_data(self, number: float) -> bool:
        return abs(number) > 10 * max(map(abs, self.ends))

    def miss(self, numbers: Iterable[float]) -> float:
        """By what factor the worst of some numbers lies outside the data's sizes. 0 has no size."""
        low, high = sorted(map(abs, self.ends))
        low = 0 if self.ends[0] < 0 < self.ends[1] else low
        return max([1, *(max(low / abs(x), abs(x) / (high or 1)) for x in numbers if x)])


class Read(NamedTuple):
    """`could_differ` if the text may have meant other values."""

    values: list[float]
    could_differ: bool = False


def value(text: str, **options: Any) -> float:
    found = float(parse_cell(text, **options))
    if not math.isfinite(found):
        raise FitlensError(f"“{text.strip()[:40]}” is not a value.")
    return found


def _with_mark(word: str, decimal: str) -> float | None:
    """The number, if it can be written so with this decimal mark and the other for thousands."""
    ungrouped = word.replace("," if decimal == "." else ".", "")
    try:
        number = value(word, decimal=decimal)
        is_grouped = ungrouped.count(decimal) < 2 and number == value(ungrouped, decimal=decimal)
    except FitlensError:
        return None
    return number if is_grouped else None


def _joined(spaced: str, style: Style) -> str:
    """Whether "1 500" is one number or two: whichever lies nearer to the data's sizes."""
    parts = spaced.split()
    whole = "".join(parts)
    if " " not in spaced or any(part.startswith("0") for part in parts):
        return whole  # No list has a no-break space, or a number such as 000.
    return whole if style.miss([float(whole)]) <= style.miss(map(float, parts)) else spaced


def _without_comma(word: str, style: Style) -> Read:
    """Among decimal commas, 2.500 may be written as the file is, or as the screen is."""
    as_shown = value(word, unit=style.unit, decimal=".")
    if style.mark == "." or "." not in word:
        return Read([as_shown])
    as_filed = value(word, decimal=",")
    return Read([as_shown if style.dwarfs_data(as_filed) else as_filed], as_filed != as_shown)


def _with_comma(word: str, style: Style, is_alone: bool, has_semicolons: bool) -> Read:
    """A comma is a decimal mark, parts thousands or, in a word that stands alone, parts a list."""

    def read(decimal: str, *pieces: str) -> list[float]:
        return [value(piece, unit=style.unit, decimal=decimal) for piece in pieces if piece]

    if style.decimal == "," and word.count(",") == 1:
        return Read(read(",", word))
    parts = word.split(",")
    if (grouped := _with_mark(word, ".")) is not None:
        is_too_large = style.dwarfs_data(grouped)
        if is_too_large and is_alone and not _UNLIKE_A_LIST_OF_HUNDREDS.search(word):
            return Read(read(".", *parts), True)
        is_decimal = is_too_large and style.mark == "," and len(parts) == 2
        return Read(read("," if is_decimal else ".", word), True)
    if not is_alone:
        return Read(read(",", word), not has_semicolons)
    if _with_mark(word, ",") is not None and (
        _UNLIKE_A_PAIR.search(word) or (style.mark == "," and style.miss(read(".", *parts)) > 10)
    ):
        return Read(read(",", word), True)
    return Read(read(".", *parts), True)


@lru_cache(maxsize=32)
def numbers(text: str, style: Style) -> Read:
    """Semicolons part numbers. So do spaces and commas, where they are not inside one."""
    text = text.replace("，", ",")
    is_parted = re.search(r";|,\s", text)
    text, spaced = _SPACED.subn(
        lambda found: "".join(found[0].split()) if is_parted else _joined(found[0], style), text
    )
    words = [word.strip().rstrip(",") for word in re.split(r";|\s+(?=\W{0,2}\d)", text.strip())]
    reads = [
        _with_comma(word, style, len(words) == 1, ";" in text)
        if "," in word
        else _without_comma(word, style)
        for word in words
        if word
    ]
    values = [number for read in reads for number in read.values]
    return Read(values, spaced > 0 or any(read.could_differ for read in reads))


def moments(text: str, options: dict[str, Any]) -> Read:
    """Dates or times, parted by semicolons and by commas other than that of May 1, 2020."""
    pieces = re.split(r";|,(?!\s*\d{4}\s*(?:[,;]|$))", text)
    return Read([value(piece, **options) for piece in pieces if piece.strip()])
