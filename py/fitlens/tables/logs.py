"""A logger's lines: a time and then values, `name:value` pairs, or both.

    10:00:01.120 -> 20.5,41
    [2024-03-14 10:00:01] temp=21.5 pH=6.91
    Thu Mar 14 10:00:01 2024 20.5 41
    1500 ms: 20.5, 41

No one separator splits these. Each line is taken as an optional *stamp* and a *message*.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fitlens.tables.body import Chunk
from fitlens.tables.cells import (
    DAY_OF_NO_YEAR,
    UNIT,
    category,
    is_value,
    with_a_year,
    with_usual_clock,
)
from fitlens.tables.survey import Row
from fitlens.tables.text import find_separator, sample_lines

_TIME_OF_DAY = (
    r"\d\d?:(?:\d(?=:)|\d\d)(?::\d\d?(?:[.,]\d{3}(?=[ \]])|\.\d+)?)?(?: ?[AP]M|Z|[-+]\d\d:?\d\d)?"
)
_WEEKDAY, _MONTH = r"[A-Z][a-z]{2},? ", r"[A-Z][a-z]{2,8}"
_ZONE = r"(?: (?:UTC|[A-Z]{2,3}T|[-+][01]\d[034][05]\b))?"
_CLOCK = (
    rf"(?>{_WEEKDAY}{_MONTH} +\d\d? {_TIME_OF_DAY}{_ZONE} \d{{4}}"  # as C's ctime writes it
    rf"|(?:{_WEEKDAY})?(?:\d\d? {_MONTH}|{_MONTH} +\d\d?),? \d{{4}},? {_TIME_OF_DAY}{_ZONE})"
    rf"|(?:\d{{1,4}}[-/.]\w{{1,3}}[-/.]\d{{1,4}},?[ T]+|(?:{DAY_OF_NO_YEAR})\.?,? )?"
    rf"{_TIME_OF_DAY}"
)
# A bare number is a stamp only if a bracket, an arrow, a colon or two pairs set it apart, or if it
# has the length of a Unix time.
_ELAPSED = (
    r"\d+(?:\.\d+)?(?: ?m?s)?(?=\]| ?[-=]>|: |[\s,;]+(?:[^\W\d][^:=]{0,39}[:=][^:=]*?){2})"
    r"|1\d{9}(?:\d{3}|\.\d+)?(?= )"
)
_LINE = re.compile(
    rf"\s*(?:(?P<bracket>[\[(] *)?(?P<stamp>{_CLOCK}|{_ELAPSED})[\])]?"
    r"(?:(?P<arrow> ?[-=]?> ?| - |: )|(?P<gap>\s+)|[,;](?= ?[^\W\d]))"
    r"(?:[^:=]{1,40}: (?=[^\W\d]\w*=))?)?"  # the program's name, in a system's log
    r"\s*(?:(?:[\w.]+ - )?\[?(?:INFO|DEBUG)\]?[\s:-]+)?(?P<message>.*)"
)
_PAIR = re.compile(
    rf"[\s,;|>]*+(?!{_CLOCK})([^\W\d][^:=,;|\t]{{0,39}}?) ?[:=] *+"
    rf"((?:{_CLOCK})(?![^\s,;|])|[^\s,;|:=]++(?:[,:]\d[\d.]*+)*+"
    rf"(?: (?:{UNIT.pattern})(?=[\s,;|]|$)(?! ?[:=]))?)[\s,;|]*+"
)
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # as copied from a terminal
_STAMPS_NAME = re.compile(r"(?i)^(?:(?:day(?= time)|(?:date|time)\w*)[\s/,;|]+)+")
_TIME = "Time"


class Log(NamedTuple):
    """How a log's messages are written: as values between separators, or as pairs."""

    stamped: bool
    separator: str
    labels: list[str]  # of the pairs
    width: int = 0  # how many values a message has

    @property
    def names(self) -> list[str]:
        """The columns' names, if the lines give them."""
        return [_TIME] * self.stamped + self.labels if self.labels else []


def recognise(text: str) -> Log | None:
    """The kind of log that most lines belong to, unless they are an ordinary table."""
    lines = [_split(line) for line in sample_lines(text)]
    stamped = [line for line in lines if line["stamp"]]
    labelled = [pairs for line in lines if (pairs := _pairs(line["message"]))]
    counts = Counter(label for pairs in labelled for label in pairs)
    labels = [label for label, count in counts.items() if count > 1]
    if 2 * sum(not pairs.keys().isdisjoint(labels) for pairs in labelled) > len(lines):
        return Log(2 * len(stamped) > len(lines), "", labels)
    if 2 * len(stamped) <= len(lines):
        return None
    separator = find_separator("\n".join(line["message"] for line in stamped))

    def needs_splitting(line: re.Match[str]) -> bool:
        cells = _values(line["message"], separator)
        if not cells or category(cells[0]) != "number":
            return False
        stamp = with_usual_clock(line["stamp"])
        holding_stamp = line[0].split(separator)[: 1 + stamp.count(separator)]
        fused = not all(map(is_value, holding_stamp)) and separator in ",;|"
        fused &= not all(map(is_value, line["message"].split())) and len(cells) > 1
        # Spaces would tear "14 Mar 2024 10:00" into four columns, but "5.2 25:30" is two.
        dated = "" if re.match(r"\d+\.\d+ ", stamp) else with_a_year(stamp)
        torn = (
            line["gap"] == " " and bool(dated or stamp.count(" ") > 2) and is_value(dated or stamp)
        )
        return bool(line["arrow"] or line["bracket"] or fused or torn)

    if 2 * sum(map(needs_splitting, stamped)) <= len(lines):
        return None
    widths = Counter(len(_values(line["message"], separator)) for line in stamped)
    return Log(True, separator, [], widths.most_common(1)[0][0])


def chunks(text: str, log: Log) -> Iterator[Chunk]:
    """The log's rows. A line that is neither data nor names is a row of one cell."""
    lines = map(_split, text.split("\n"))
    rows = _rows_of_pairs(lines, log) if log.labels else _rows_of_values(lines, log)
    while some := list(islice(rows, 200)):
        yield Chunk([row for _, row in some], np.array([number for number, _ in some]))


def _rows_of_values(lines: Iterator[re.Match[str]], log: Log) -> Iterator[tuple[int, Row]]:
    begun = False
    for number, line in enumerate(lines, 1):
        cells = _values(line["message"], log.separator)
        if line["stamp"] and (begun := begun or any(map(is_value, cells))):
            yield number, [line["stamp"], *cells]
            continue
        # Names may leave the stamp out, but one word alone is a title.
        names = _values(_STAMPS_NAME.sub("", line["message"]), log.separator)
        are_names = not begun and len(names) == log.width and all(map(str.strip, names))
        is_title = log.width < 2 and names == cells
        yield number, [_TIME, *names] if are_names and not is_title else [line[0]]


def _rows_of_pairs(lines: Iterator[re.Match[str]], log: Log) -> Iterator[tuple[int, Row]]:
    """A reading may take several lines. It ends where one of its labels comes again."""
    first, stamp, reading = 0, "", dict[str, str]()

    def finished() -> list[tuple[int, Row]]:
        row = [stamp] * log.stamped + [reading.get(label, "") for label in log.labels]
        rare = [f"{label}: {value}" for label, value in reading.items() if label not in log.labels]
        return [(first, row + rare)] * bool(reading)  # Those past the last column are reported.

    for number, line in enumerate(lines, 1):
        pairs = _pairs(line["message"])
        known = not pairs.keys().isdisjoint(log.labels)
        if not known or not reading or not pairs.keys().isdisjoint(reading):
            yield from finished()
            first, stamp, reading = number, line["stamp"] or "", {}
        if known:
            reading |= pairs
        else:
            yield number, [line[0]]
    yield from finished()


def _split(line: str) -> re.Match[str]:
    match = _LINE.match(line.replace('"', ""))
    assert match, "every part of the pattern is optional"
    return match


def _values(message: str, separator: str) -> Row:
    return message.split(separator.strip(" ") or None)


def _pairs(message: str) -> dict[str, str]:
    """The values by label, if the message is nothing but pairs."""
    pairs, end, message = {}, 0, message.replace(" *C", " °C").replace(" *F", " °F")
    while pair := _PAIR.match(message, end):
        pairs[pair[1].strip()], end = pair[2], pair.end()
    return pairs if end == len(message) else {}
