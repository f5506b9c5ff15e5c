"""Split text into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from fitlens.tables.body import Chunk, Grid, chunk_size
from fitlens.tables.cells import ZONE_NAME, is_value, with_a_year
from fitlens.tables.limits import check_shape
from fitlens.tables.options import CHOICES, EDITION, LOG
from fitlens.tables.record import TableError
from fitlens.tables.survey import Row, is_comment

if TYPE_CHECKING:
    from _csv import Reader

_BLOCK = 200_000  # characters split at a time, to keep memory small
_SAMPLE = 60  # lines on which each separator is tried
_DECLARED = re.compile(r'(?i)"?sep=([\t;|, ])"?[\t;, ]*\n')  # Excel's first line
_FUSED = re.compile(r"[-+.,\deE]*\d,?[\t;| ,][-+.,\deE\t;| ]*")  # numbers that were not split
_PAIR = re.compile(r"(?m)^ *\(([^()\n,;]*[,;][^()\n]*)\)[,;]? *$")
_QUOTED_LINE = re.compile(r'(?m)^"((?=.*[,;\t].)(?:[^"\n]|"")*+)"$')
_MARKUP = re.compile(r'(?i)\s*(<[!?](doctype|xml)|<html|<table|\[?\s*\{\s*"|%PDF|\{\\rtf)')


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding:
        return data.decode(encoding, errors="replace"), encoding
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    # Sampling is turned off: it takes the symbols of science (20°C, ≤5, −3) for wrong decoding.
    match = from_bytes(data, steps=1, chunk_size=1, threshold=inf, cp_isolation=encodings).best()
    if match is None:
        raise TableError(
            "The file is not a workbook, nor text in UTF-8, UTF-16 or cp1252. "
            "Choose its encoding, or save it as CSV (UTF-8) or xlsx."
        )
    return str(match), match.encoding


def normalised(text: str) -> str:
    """The text with one kind of line end, and without characters that cannot be in a cell."""
    if not text.isascii():
        text = text.lstrip("\ufeff").encode(errors="replace").decode()
    for old, new in (("\0", ""), ("\f", ""), ("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")):
        if old[0] in text:
            text = text.replace(old, new)
    if _MARKUP.match(text[:200]):
        raise TableError(
            "This is a web page, XML, JSON or a document, not a table of text. "
            "Copy the table and paste it, or save it as CSV or xlsx."
        )
    return _unwrapped(text.rstrip("\x1a\n"))


def _unwrapped(text: str) -> str:
    """Without the brackets of (1, 2), or the quotes Excel puts round a line it did not split."""
    first = text[:5000].split("\n")[:10]
    if len(first) > 1 and all(map(_PAIR.fullmatch, first[1:])):
        return _PAIR.sub(r"\1", text)
    if all(map(_QUOTED_LINE.fullmatch, first)) and not is_value(first[0]):
        return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), text)
    return text


def sample_lines(text: str) -> list[str]:
    """Some lines from the start of the text, without blank ones and comments."""
    lines = [line[:5000] for line in text[:_BLOCK].split("\n", 2000)[:2000] if line.strip()]
    lines = [line for line in lines if not is_comment([line])] or lines
    return lines[:10] + lines[10:-10][:: len(lines) // _SAMPLE + 1] + lines[10:][-10:]


def find_separator(text: str, edition: int = EDITION) -> str:
    """The separator that splits the most lines into the same number of clean values."""
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = sample_lines(text)
    if edition > 1:  # So that a stamp counts as one clean value.
        lines = [ZONE_NAME.sub("", with_a_year(line) or line) for line in lines]
    scores = {str(one): _scores(lines, str(one)) for one in CHOICES["separator"] if one != LOG}
    for tier in range(3):
        best = max(score[tier] for score in scores.values())
        # Earlier separators are less likely to occur by chance, so they need not quite win.
        for separator, score in scores.items():
            enough = max(1 + (len(lines) > 4), best * (1 if separator == "  " else 0.75))
            if score[tier] >= enough and (separator != " " or 2 * best >= len(lines) or not tier):
                return separator
    return ","


def chunks(text: str, separator: str) -> Iterator[Chunk | Grid]:
    """Past the first block and the last quotation mark, most blocks need no CSV parser."""
    plain = text.find("\n", max(_BLOCK, text.rfind('"'))) + 1 or len(text)
    yield from _parsed(_blocks(text, 0, plain, separator), separator, 0)
    before = text.count("\n", 0, plain)
    for block in _blocks(text, plain, len(text), separator):
        count = block.count("\n")
        if cells := _even_cells(block, _delimiter(separator), count):
            yield Grid(cells, np.arange(before + 1, before + count + 1))
        else:
            yield from _parsed([block], separator, before)
        before += count


def _even_cells(block: str, delimiter: str, count: int) -> list[str]:
    """Every cell, if each of the `count` lines has as many and none has spaces to skip."""
    codes = np.frombuffer(block.encode(), np.uint8)
    ends = np.flatnonzero((codes == ord(delimiter)) | (codes == ord("\n")))
    width, left_over = divmod(len(ends), count)
    if left_over or width < 2 or (codes[ends[width - 1 :: width]] != ord("\n")).any():
        return []
    if codes[0] == ord(" ") or (codes[ends[:-1] + 1] == ord(" ")).any():
        return []
    return block[:-1].replace("\n", delimiter).split(delimiter)


def _parsed(blocks: Iterable[str], separator: str, before: int) -> Iterator[Chunk]:
    """The rows of some blocks of text, which have so many lines `before` them."""
    reader = _reader(chain.from_iterable(map(io.StringIO, blocks)), separator)
    rows: list[Row] = []
    while True:
        first, size, rows = before + reader.line_num + 1, chunk_size(rows), []
        try:
            rows.extend(islice(reader, size))
        except csv.Error:
            line = first + len(rows) + sum("".join(row).count("\n") for row in rows)
            raise TableError(
                f"Line {line:,} has a cell of over {csv.field_size_limit():,} characters. "
                "Check the separator, and look there for a quotation mark that is not closed."
            ) from None
        if not rows:
            return
        lines = np.arange(first, first + len(rows))
        if lines[-1] != before + reader.line_num:
            breaks = np.array(["".join(row).count("\n") for row in rows])
            lines += np.cumsum(breaks) - breaks
            for i in np.flatnonzero(breaks):
                _check_quotes(rows[i], int(lines[i]), separator)
        yield Chunk(rows, lines)


def _reader(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=_delimiter(separator), skipinitialspace=True)


def _delimiter(separator: str) -> str:
    return separator.replace("  ", "\t")


def _evened(text: str, separator: str) -> str:
    """Text in which a run of spaces is one delimiter, and none begins or ends a line."""
    if separator[0] != " ":
        return text
    text = "\n".join(map(str.strip, text.replace("\t", "  ").replace("\xa0", " ").split("\n")))
    if separator == " ":
        return text
    for run in ("      ", "   "):  # several times quicker than a regular expression
        while run in text:
            text = text.replace(run, "  ")
    return text.replace("  ", "\t")


def _blocks(text: str, start: int, stop: int, separator: str) -> Iterator[str]:
    """Whole lines, each with its line end."""
    while start < stop:
        end = text.find("\n", start + _BLOCK, stop) + 1 or stop
        if end - start > 5 * _BLOCK:  # refuse a huge line before splitting it
            check_shape(1, text.count(separator, text.rfind("\n", 0, end - 1) + 1, end) + 1)
        yield _evened(text[start:end].removesuffix("\n"), separator) + "\n"
        start = end


def _scores(lines: list[str], separator: str) -> list[int]:
    """How many lines split alike with two values or more, with one or more, and at all."""
    tiers: list[Counter[int]] = [Counter(), Counter(), Counter()]
    for line in lines:
        if separator not in line:
            continue
        row = next(_reader([_evened(line, separator)], separator))
        others = [cell.strip() for cell in row[:50] if not is_value(cell)]
        values = len(row[:50]) - len(others)
        if any(_FUSED.fullmatch(cell[:100]) for cell in others):
            values = min(values, 1)
        for tier, least in zip(tiers, (2, 1, 0), strict=True):
            tier[min(len(row), 50)] += len(row) > 1 and values >= least
    return [max(tier.values(), default=0) for tier in tiers]


def _check_quotes(row: Row, line: int, separator: str) -> None:
    """A cell may span lines, but one that holds a row of data has lost its closing quote."""
    for inner in (inner for cell in row for inner in cell.split("\n", 3)[1:3]):
        if sum(map(is_value, inner.split(separator))) > 1 and (separator != " " or len(inner) < 40):
            raise TableError(
                f'A quotation mark (") on line {line:,} is not closed, so the rows after it '
                "would be lost. Close it or delete it."
            )
