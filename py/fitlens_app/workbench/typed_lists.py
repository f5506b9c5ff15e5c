"""Read typed lists of numbers, where a comma or a space may also lie within a number."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from fitlens.errors import FitlensError
from fitlens.tables import parse_cell

_SPACED = re.compile(r"(?<![\w.])(?<!\d,)[1-9]\d{0,2}(\s\d{3})+(?!\d)")  # 1 500
_GROUPED = re.compile(r"^\D*\d,\d{3}|,0|\.")  # 1,500 and 50,000, but not 50,100
_FRACTION = re.compile(r"^\D*0?,|,0\d|\D$")  # 0,5 and 1,05 and 12,5%, but not 10,20


class Style(NamedTuple):
    """How a column is written, and its least and greatest values."""

    unit: str | None
    has_decimal_commas: bool
    ends: tuple[float, float]

    def miss(self, numbers: Iterable[float]) -> float:
        """By what factor the worst of some numbers lies outside the data's sizes."""
        low, high = sorted(map(abs, self.ends))
        low = 0 if self.ends[0] < 0 < self.ends[1] else low
        return max(max(1, low / (abs(x) or 1), abs(x) / (high or 1)) for x in numbers)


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


def _word(word: str, style: Style, is_alone: bool, has_semicolons: bool) -> Read:
    """The likeliest reading of a word. Only one that stands alone can be a list."""

    def read(decimal: str, pieces: Iterable[str] = (word,)) -> list[float]:
        return [value(piece, unit=style.unit, decimal=decimal) for piece in pieces if piece]

    if "," not in word and not style.has_decimal_commas:
        return Read(read("."))
    point, comma = _with_mark(word, "."), _with_mark(word, ",")
    if comma is not None and style.has_decimal_commas:
        if "," in word or point is None or point == comma:
            return Read(read(","))
        # 2.500 may be written as the file is, or as the screen is.
        return Read(read("." if style.miss([point]) <= style.miss([comma]) else ","), True)
    if point is not None:
        dwarfs_data = not _GROUPED.search(word) and abs(point) > 10 * max(map(abs, style.ends))
        return Read(read(".", word.split(",") if is_alone and dwarfs_data else [word]), "," in word)
    if comma is not None and (not is_alone or _FRACTION.search(word)):
        return Read(read(","), not has_semicolons)
    return Read(read(".", word.split(",") if is_alone else [word]), "," in word)


def numbers(text: str, style: Style) -> Read:
    """Semicolons part numbers. So do spaces and commas, where they are not inside one."""
    text = text.replace("，", ",").replace("；", ";")
    is_parted = re.search(r";|,\s", text)
    text, spaced = _SPACED.subn(
        lambda found: "".join(found[0].split()) if is_parted else _joined(found[0], style), text
    )
    words = [word.strip().rstrip(",") for word in re.split(r";|\s+(?=\W{0,2}\d)", text.strip())]
    reads = [_word(word, style, len(words) == 1, ";" in text) for word in words if word]
    values = [number for read in reads for number in read.values]
    return Read(values, spaced > 0 or any(read.could_differ for read in reads))


def moments(text: str, options: dict[str, Any]) -> Read:
    """Dates or times, parted by semicolons and by commas other than that of May 1, 2020."""
    pieces = re.split(r";|,(?!\s*\d{4}\s*(?:[,;]|$))", text)
    return Read([value(piece, **options) for piece in pieces if piece.strip()])
