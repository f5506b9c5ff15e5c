"""Part a typed list into values, where a comma or a space may also lie within a number."""

import re
from typing import Any, NamedTuple

_SPACED = re.compile(r"(?<![\w.])(?<!\d,)[1-9]\d{0,2}(\s\d{3})+(?!\d)")
_THOUSANDS = re.compile(r"\W{0,2}[1-9]\d{0,2}(,\d{3})+(\.\d*)?([^\d,.][^,]*)?")
_POINTED_THOUSANDS = re.compile(r"\W{0,2}[1-9]\d{0,2}\.\d{3}([^\d,.][^,]*)?")
_DECIMAL = re.compile(r"\W{0,2}\d+,\d[^,.]*")
_HUNDREDS = re.compile(r"[1-9]\d\d?(,[1-9]\d\d)+")


class Parted(NamedTuple):
    """A comma that is left in a number is its decimal mark."""

    pieces: list[str]
    could_differ: bool


def _joined(spaced: str, ends: tuple[float, float]) -> str:
    """Whether "1 500" is one number or two: whichever lies nearer to the data's sizes."""
    parts, (low, high) = spaced.split(), sorted(map(abs, ends))
    low = 0 if ends[0] < 0 < ends[1] else low
    whole = "".join(parts)
    if " " not in spaced or any(part.startswith("0") for part in parts):
        return whole  # No list has a no-break space, or a number such as 000.
    misses = [max(1, low / float(text), float(text) / (high or 1)) for text in (whole, *parts)]
    return whole if misses[0] <= max(misses[1:]) else spaced


def _readings(
    word: str, options: dict[str, Any], may_be_list: bool = False, largest: float = 0
) -> list[list[str]]:
    """Every way to take the commas and points in a word, the likeliest first."""
    if options.get("decimal") == "," and word.count(",") < 2:
        return [[word], [word.replace(".", "")]] if _POINTED_THOUSANDS.fullmatch(word) else [[word]]
    whole = [word.replace(",", "")] if _THOUSANDS.fullmatch(word) else []
    decimal = [word] if _DECIMAL.fullmatch(word) else []
    is_one_number = (whole or decimal) and re.search(r",0\d", word)  # 1,05 is not 1 and 05.
    listed = word.split(",") if may_be_list and not is_one_number else []
    if re.match(r"\W?0,", word):
        order = [decimal, listed]
    elif _HUNDREDS.fullmatch(word) and float(whole[0]) > 10 * largest:
        order = [listed, whole, decimal]  # 100,200 is a list where it would dwarf the data.
    else:
        order = [whole, listed, decimal]
    return [reading for reading in order if reading] or [[word]]


def one(text: str, options: dict[str, Any]) -> str:
    """The piece for a box that takes a single number."""
    return _readings(text.strip(), options)[0][0]


def parted(text: str, options: dict[str, Any], ends: tuple[float, float]) -> Parted:
    """Semicolons part values. So do spaces and commas, where they are not inside one."""
    if options["kind"] != "number":
        dates = re.split(r";|,(?!\s*\d{4}\s*(?:[,;]|$))", text)  # Not the comma of May 1, 2020.
        return Parted(dates, could_differ=False)
    is_parted = re.search(r";|,\s", text)
    text, spaced = _SPACED.subn(
        lambda found: "".join(found[0].split()) if is_parted else _joined(found[0], ends), text
    )
    words = [word.strip().rstrip(",") for word in re.split(r";|\s+(?=\W{0,2}\d)", text.strip())]
    ways = [_readings(word, options, len(words) == 1, max(map(abs, ends))) for word in words]
    pieces = [piece for readings in ways for piece in readings[0]]
    return Parted(pieces, spaced > 0 or any(len(readings) > 1 for readings in ways))
