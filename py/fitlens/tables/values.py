"""Convert all the cells of a column, a shape at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens.tables.cells import DateForm, NumberForm, month_number, respelled, shapes_of

Floats = NDArray[np.float64]
Digits = NDArray[np.uint8]
Rows = NDArray[np.intp]

# Cells are kept joined by this, as a string for each would take several times the memory.
JOINER = "\0"
CENTURY_TURNS = 40  # a two-digit year below this is in the 2000s
_LONGEST_COMMON = 64
_EXACT_DIGITS = 15  # a whole number this long is exact as a float
_EXACT_POWER = 22  # and so is 10 to this power
_TENS = np.array([float(10**power) for power in range(_EXACT_POWER + 1)])


class Group(NamedTuple):
    """The cells of a column that share a shape."""

    shape: str
    rows: Rows


class Cells:
    """A column's text, grouped by shape."""

    def __init__(self, joined: str) -> None:
        self._text = (respelled(joined) + JOINER).encode()
        self._bytes = np.frombuffer(self._text, np.uint8)
        self._starts = np.concatenate(([0], np.flatnonzero(self._bytes == 0) + 1))
        self.groups = sorted(self._grouped(), key=lambda group: group.rows[0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int | np.intp) -> str:
        return self._text[self._starts[row] : self._starts[row + 1] - 1].decode().strip()

    def _grouped(self) -> Iterator[Group]:
        shapes = shapes_of(self._text) + bytes(_LONGEST_COMMON + 8)

        def shapes_at(rows: Rows) -> Iterator[bytes]:
            starts, ends = self._starts[rows].tolist(), self._starts[rows + 1].tolist()
            return (shapes[start:end] for start, end in zip(starts, ends, strict=True))

        # The shapes that are common in a sample are found by NumPy, and the rest one by one.
        sizes = np.diff(self._starts)  # and 0 once a cell is in a group
        spaced = np.arange(0, len(self), len(self) // 1000 + 1)
        sample = Counter(shapes_at(spaced) if len(self) > 200 else ())
        for shape, count in sample.most_common(50):
            if count < 2 or len(shape) > _LONGEST_COMMON:
                continue
            alike = np.flatnonzero(sizes == len(shape))
            alike = alike.compress(_begins_with(shapes, self._starts.take(alike), shape))
            yield Group(shape[:-1].decode(), alike)
            sizes[alike] = 0
        rest = np.flatnonzero(sizes)
        rare = defaultdict(list)
        for row, shape in zip(rest.tolist(), shapes_at(rest), strict=True):
            rare[shape].append(row)
        for shape, rows in rare.items():
            yield Group(shape[:-1].decode(), np.array(rows, np.intp))

    def digits(self, group: Group, most: int | None = None) -> Digits:
        """A row for each digit of the shape, and a column for each cell."""
        offsets = [at for at, byte in enumerate(group.shape.encode()) if byte == ord("0")][:most]
        starts = self._starts[group.rows]
        digits = np.empty((len(offsets), len(starts)), np.uint8)
        for row, offset in zip(digits, offsets, strict=True):
            self._bytes[offset:].take(starts, out=row, mode="clip")
        digits -= ord("0")
        return digits


def numbers(digits: Digits, form: NumberForm, mark: str) -> Floats:
    """The correctly rounded values, reading `mark` as the decimal mark where there is a choice."""
    places = form.places.get(mark, max(form.places.values()))
    mantissa, exponent = digits[: form.digits], digits[form.digits :][: form.power.count("0")]
    power = (whole(exponent) if form.power else np.zeros(1)) * (-1 if "-" in form.power else 1)
    power -= places
    if form.digits <= _EXACT_DIGITS and np.abs(power).max() <= _EXACT_POWER:
        # Both operands are exact, so the one rounding is that of the product or quotient.
        scale, exact = _TENS[np.abs(power).astype(np.intp)], whole(mantissa)
        values = np.where(power < 0, exact / scale, exact * scale)
    else:
        point = form.digits - places
        spelling = f"{'0' * point}.{'0' * places}{'e' * bool(form.power)}{form.power} ".encode()
        template = np.frombuffer(spelling, np.uint8)
        text = np.tile(template, (digits.shape[1], 1))
        text[:, template == ord("0")] += digits[: form.digits + len(exponent)].T
        values = np.fromstring(text.tobytes(), sep=" ")
    return np.where(np.isinf(values), np.nan, form.sign * values + 0.0)


def days(digits: Digits, form: DateForm, order: str, clock: str) -> Floats:
    """Days since 1970-01-01 in UTC, or the length of a time in days. NaN where impossible."""
    field: dict[str, Floats] = defaultdict(lambda: np.zeros(digits.shape[1]))
    field.update({name: whole(digits[span]) for name, span in form.fields.items()})
    seconds = _seconds(field, form, clock)
    if form.kind == "time":
        return (field["days"] + seconds / 86400) * (-1 if "minus" in form.parts else 1)
    return (_midnight(field, form, order) * 86400 + seconds) / 86400


def has_two_readings(form: DateForm) -> bool:
    """Whether the shape is that of 12:30, which may be in hours or in minutes."""
    return {"hour", "minute"} == form.parts.keys() - {"minus"}


def _seconds(field: dict[str, Floats], form: DateForm, clock: str) -> Floats:
    hour, minute, second = field["hour"], field["minute"], field["second"]
    possible = (minute < 60) & (second <= 60) & ((hour <= 24) | (form.kind == "time"))
    lap_time = form.kind == "time" and "fraction" in form.parts and "second" not in form.parts
    if lap_time or (clock == "m:s" and has_two_readings(form)):
        hour, minute, second = 0 * hour, hour, minute
    if "half" in form.parts:
        possible &= hour <= 12
        hour = hour % 12 + 12 * (form.parts["half"] == "p")
    fraction = field["fraction"] / 10 ** len(form.parts.get("fraction", ""))
    zone = field["zone_hour"] * 60 + field["zone_minute"]
    minute = minute + (zone if form.parts.get("side") == "-" else -zone)
    return np.where(possible, hour * 3600 + minute * 60 + second + fraction, np.nan)


def _midnight(field: dict[str, Floats], form: DateForm, order: str) -> Floats:
    year, month = field["year"], field["month"]
    day = field["day"] if "day" in form.parts else np.ones_like(year)
    if "first" in form.parts:
        written = dict(zip(order, (field["first"], field["middle"], year), strict=True))
        year, month, day = written["y"], written["m"], written["d"]
    elif "name" in form.parts:
        month = month + month_number(form.parts["name"])
    elif "quarter" in form.parts:
        month = 3 * field["quarter"] - 2
    if len(form.parts["year"]) == 2:
        year = year + np.where(year < CENTURY_TURNS, 2000, 1900)
    months = ((year - 1970) * 12 + month - 1).astype(np.int64)
    first, following = (
        (months + later).astype("datetime64[M]").astype("datetime64[D]").astype(float)
        for later in (0, 1)
    )
    possible = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(possible, first + day - 1, np.nan)


def _begins_with(text: bytes, starts: Rows, prefix: bytes) -> NDArray[np.bool_]:
    """Whether `prefix` is at each start, compared eight bytes at a time."""
    words: NDArray[np.uint64] = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    same = np.ones(len(starts), bool)
    for at in range(0, len(prefix), 8):
        piece = prefix[at : at + 8]
        same &= words[at:][starts] & (256 ** len(piece) - 1) == int.from_bytes(piece, "little")
    return same


def whole(digits: Digits) -> Floats:
    """The whole numbers that the digits spell."""
    total = np.zeros(digits.shape[1])
    for digit in digits:
        total *= 10
        total += digit
    return total
