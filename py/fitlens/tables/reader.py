"""From bytes or text to a Table: split into rows, find the header, read each column, report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens.formatting import shortened
from fitlens.numerics import quiet, read_only
from fitlens.tables import logs, notes
from fitlens.tables import text as delimited
from fitlens.tables.body import TOTAL, Body, Chunk, Grid
from fitlens.tables.cells import category, is_value
from fitlens.tables.columns import Column, Context
from fitlens.tables.layout import (
    Layout,
    find_layout,
    runs_across,
    with_names_apart,
    with_numbered_names,
    with_upper_names,
)
from fitlens.tables.limits import MAX_ROWS, check_shape
from fitlens.tables.options import LOG, Options
from fitlens.tables.record import Ambiguity, Note, SkippedRow, TableError, UnreadCell
from fitlens.tables.survey import Row, Survey, is_blank, is_rule
from fitlens.tables.table import Table, moment_name
from fitlens.tables.values import JOINER, Floats

if TYPE_CHECKING:
    from fitlens.tables.workbook import Sheet

Progress = Callable[[float], object]

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPLITTING = 0.6  # the share of the time that splitting takes
_HEAD_ROWS, _HEAD_CELLS = 200, 20_000  # either is enough to find the header by
_LONGEST_PREAMBLE = 5_000
_NO_READING: Options = {
    "sheet": None,
    "sheets": [],
    "encoding": None,
    "separator": None,
    "hidden": None,
}
_CONVENTIONS = ("decimal", "date_order")


class Source(NamedTuple):
    """A file's rows, with what is known of it before they are read."""

    chunks: Iterator[Chunk | Grid]
    last_line: int
    reading: Options
    separator: str = ""
    beginning: str = ""  # of a text, as it is written
    names: Sequence[str] = ()  # of the columns, if every line gives them
    sheet: "Sheet | None" = None


def read_bytes(data: bytes, options: Options, progress: Progress) -> Table:
    """The table in a workbook or a text file. `options` have been checked."""
    if not data.startswith(WORKBOOK_SIGNATURES):
        text, encoding = delimited.decode(data, options.get("encoding"))
        return read_text(text, options, progress, encoding)
    from fitlens.tables.workbook import Sheet

    sheet, is_first = Sheet(data, options.get("sheet")), options["edition"] == 1
    hidden = options.get("hidden", "keep" if is_first else "skip")
    chunks = sheet.chunks(fill_merged=not is_first, skip_hidden=hidden == "skip")
    reading = {"format": "workbook", "sheet": sheet.name, "sheets": sheet.sheets, "hidden": hidden}
    return _read(Source(chunks, sheet.last_line, reading, sheet=sheet), options, progress)


def read_text(
    text: str, options: Options, progress: Progress, encoding: str | None = None
) -> Table:
    """The table in a text, which came from bytes in `encoding` unless it was pasted."""
    text = delimited.normalised(text)
    if options["edition"] > 1 and "\x1b" in text:
        text = logs.COLOUR_CODE.sub("", text)
    separator, last_line = options.get("separator"), text.count("\n") + 1
    reading = {"format": "text", "encoding": encoding, "separator": LOG}
    if separator in (None, LOG) and options["edition"] > 1 and (log := logs.recognise(text)):
        source = Source(logs.chunks(text, log), last_line, reading, names=log.names)
        return _read(source, options, progress)
    if separator == LOG:
        raise TableError("These are not a logger’s lines. Choose another separator.")
    separator = separator or delimited.find_separator(text, options["edition"])
    reading["separator"] = separator
    source = Source(delimited.chunks(text, separator), last_line, reading, separator, text[: 10**6])
    return _read(source, options, progress)


def _read(source: Source, options: Options, progress: Progress) -> Table:
    progress(0.0)
    if source.last_line > MAX_ROWS + _LONGEST_PREAMBLE:
        check_shape(source.last_line, 1)
    head = _head(source.chunks, options.get("header_row", 0))
    across = source.reading.get("separator") != LOG and runs_across(head.rows)
    variables_in = options.get("variables_in", "rows" if across else "columns")
    written = list[str]()
    if variables_in == "rows":
        head = _transposed(head, source)
        source = source._replace(last_line=len(head.rows))
    elif options["edition"] > 1 and (survey := Survey(head.rows, None, source.separator)).run:
        if source.beginning:
            lines_written = source.beginning.split("\n", int(head.lines.max()))
            by_line = dict(enumerate(lines_written, 1))
            written = [by_line.get(line, "") for line in head.lines.tolist()]
            head = head._replace(rows=with_names_apart(survey, written))
        if options.get("header_row") in (None, head.lines[survey.run[0]]):
            head = head._replace(rows=with_numbered_names(survey) or head.rows)
    layout, body = _gather(head, written, source, options, progress)
    names, columns = _read_columns(layout, body, source, options, progress)

    header_row = 0 if layout.header is None else int(head.lines[layout.header])
    ambiguities = list(notes.doubts_on_file(source.reading, source.sheet, options))
    ambiguities += [doubt for column in columns for doubt in column.ambiguities]
    if layout.doubtful:
        message = f"Line {header_row} may be names or data. It was read as names."
        ambiguities.append(Ambiguity(message, "header_row", header_row, (0,)))
    lines = body.lines
    if options.get("totals") != "keep" and (summary := _final_summary(columns, lines)):
        body.skip(int(lines[-1]), [body.column(at).rpartition(JOINER)[2] for at in names], TOTAL)
        if "totals" not in options:
            message = (
                f"Line {lines[-1]} is the {summary} of those above. It was left out as a total."
            )
            ambiguities.append(Ambiguity(message, "totals", "skip", ("keep",)))
        lines = lines[:-1]

    units = {c.name: c.unit or layout.units[at] for at, c in zip(names, columns, strict=True)}
    columns += _moments(columns)
    clock = next((column for column in columns if column.kind == "time"), None)
    if clock and options["edition"] > 1 and all(column.kind != "date" for column in columns):
        clock.run_past_midnight(source.reading.get("separator") == LOG and clock is columns[0])
    first, last = header_row or int(lines[0]), int(lines[-1])
    empty = [SkippedRow(line, "", "empty") for line in body.empty if first < line < last]
    hidden = source.sheet.hidden_lines if source.sheet else []
    skipped = sorted(body.skipped + empty + [SkippedRow(line, "", "hidden") for line in hidden])
    unread = body.extra + [
        UnreadCell(int(lines[row]), column.name, text, reason)
        for column in columns
        for row, text, reason in column.unread
        if row < len(lines)
    ]
    unread.sort(key=lambda cell: cell.line)
    reading = {
        **_NO_READING,
        **source.reading,
        "edition": options["edition"],
        "variables_in": variables_in,
        "header_row": header_row,
        "totals": options.get("totals", "skip"),
        **{name: options.get(name) or _commonest(name, columns) for name in _CONVENTIONS},
        "columns": {column.name: column.used for column in columns},
    }
    progress(1.0)
    return Table(
        {column.name: read_only(column.values)[: len(lines)] for column in columns},
        kinds={column.name: column.kind for column in columns},
        units=units,
        notes=[
            *notes.bounded([Note(doubt.message, "doubt", doubt.column) for doubt in ambiguities]),
            *(notes.on_sheet(source.sheet) if source.sheet else ()),
            *notes.on_layout(layout, names, reading),
            *notes.bounded(notes.on_skipped(skipped)),
            *notes.bounded(notes.on_unread(unread)),
            *notes.bounded([Note(note, "values", c.name) for c in columns for note in c.notes]),
        ],
        reading=reading,
        ambiguities=ambiguities,
        skipped_rows=skipped,
        unread_cells=unread,
        lines=lines,
    )


def _transposed(head: Chunk, source: Source) -> Chunk:
    check_shape(1, source.last_line, "Read across, the table")
    rows = [row for chunk in chain([head], source.chunks) for row in chunk.rows]
    rows = [row for row in rows if not is_blank(row) and not is_rule(row)]
    check_shape(len(rows), max(map(len, rows), default=0))
    turned = [[cell.removesuffix(":") for cell in row] for row in zip_longest(*rows, fillvalue="")]
    return Chunk(turned, np.arange(1, len(turned) + 1))


def _gather(
    head: Chunk, written: list[str], source: Source, options: Options, progress: Progress
) -> tuple[Layout, Body]:
    header_row = options.get("header_row")
    header = int(np.searchsorted(head.lines, header_row)) if header_row else None
    if header is not None and (header == len(head.rows) or is_blank(head.rows[header])):
        raise TableError(
            f"Line {header_row:,} is empty, so it cannot be the header. Choose another."
        )
    headless = header_row == 0 or bool(source.names)
    layout = find_layout(head.rows, header, headless, source.separator, options["edition"])
    if written and source.separator.startswith(" "):
        layout = with_upper_names(layout, written)
    if source.names:
        layout = layout._replace(names=list(source.names), units=[""] * len(source.names))
    check_shape(source.last_line - layout.start, len(layout.names))

    heading = [head.rows[i] for i in layout.heading]
    body = Body(layout, heading, source.separator, options)
    for i, row in enumerate(head.rows[: layout.start]):
        if i not in layout.heading:
            reason = "a ruled line" if is_rule(row) else "above the data"
            body.skip(int(head.lines[i]), row, reason)
    rest_of_head = Chunk(head.rows[layout.start :], head.lines[layout.start :])
    for chunk in chain([rest_of_head], source.chunks):
        body.add(chunk, source.last_line)
        progress(_SPLITTING * int(chunk.lines.max(initial=0)) / max(1, source.last_line))
    body.finish()
    if not len(body.lines):
        found = shortened(", ".join(filter(None, layout.names)), 60)
        if ragged := [row for row in body.skipped if row.line == body.first_misaligned]:
            raise TableError(
                f"No row matches the header “{found}”: line {ragged[0].line} has "
                f"{ragged[0].reason}. Name every column, and quote numbers that hold a comma."
            )
        remedy = notes.on_empty_sheet(source.sheet) or "Check the separator and the header row."
        raise TableError(
            f"There are no rows of data{f' under “{found}”' if found else ''}. {remedy}"
        )
    return layout, body


def _head(chunks: Iterator[Chunk | Grid], header_row: int) -> Chunk:
    """The first rows: enough to pass a long preamble and show what the data look like."""
    rows: list[Row] = []
    lines = [np.arange(0)]
    with_values = cells = 0
    for chunk in chunks:
        check_shape(1, max(map(len, chunk.rows)))
        rows += chunk.rows
        lines.append(chunk.lines)
        if chunk.lines[0] > header_row:
            with_values += sum(sum(map(is_value, row)) > 1 for row in chunk.rows)
            cells += sum(map(len, chunk.rows)) + len(chunk.rows) * (cells > 0)
        if with_values >= _HEAD_ROWS or cells >= _HEAD_CELLS:
            break
    return Chunk(rows, np.concatenate(lines))


def _read_columns(
    layout: Layout, body: Body, source: Source, options: Options, progress: Progress
) -> tuple[dict[int, str], list[Column]]:
    """The names by position, and the columns. One with no name and no cells is left out."""
    names = _distinct(
        {
            at: name
            for at, name in enumerate(layout.names)
            if name or body.column(at).replace(JOINER, "").strip()
        }
    )
    shared = {name: options[name] for name in _CONVENTIONS if name in options}

    def read(at: int, conventions: Options) -> Column:
        own = options.get("columns", {}).get(names[at], {})
        cells, edition = body.column(at), options["edition"]
        if source.sheet and edition > 1:
            cells = source.sheet.with_long_times(cells)
        timed = at + 1 in names and category(body.column(at + 1).partition(JOINER)[0]) == "time"
        context = Context(conventions, source.separator, edition, timed)
        return Column(names[at], cells, shared | own, context)

    columns: list[Column] = []
    for at in names:
        progress(_SPLITTING + (1 - _SPLITTING) * len(columns) / len(names))
        columns.append(read(at, {}))
    # What other columns prove, if they agree, settles what a column could only guess.
    proven = {name: {c.shown[name] for c in columns if name in c.shown} for name in _CONVENTIONS}
    conventions = {name: shown.pop() for name, shown in proven.items() if len(shown) == 1}
    for i, (at, column) in enumerate(zip(names, columns, strict=True)):
        guessed = [name for name in conventions if name in column.used and name not in column.shown]
        if any(column.used[name] != conventions[name] for name in guessed):
            columns[i] = read(at, conventions)
        else:
            column.ambiguities = [one for one in column.ambiguities if one.option not in guessed]
    return names, columns


def _distinct(written: dict[int, str]) -> dict[int, str]:
    names: dict[int, str] = {}
    taken = set(written.values())
    copies: Counter[str] = Counter()
    for place, (at, original) in enumerate(written.items(), start=1):
        name = stem = original or f"Column {place}"
        copies[stem] += 1
        while name in taken and not (name == original and copies[stem] == 1):
            name = f"{stem} ({max(2, copies[stem])})"
            copies[stem] += name in taken
        taken.add(name)
        names[at] = name
    return names


def _final_summary(columns: list[Column], lines: NDArray[np.intp]) -> str:
    """What the last row, under no label that we know, is of those above: sum, mean or neither."""
    numbers = [c.values for c in columns if c.kind == "number" and np.isfinite(c.values[-1])]
    if len(lines) < 4 or not numbers:
        return ""
    first = columns[0].values[-1]
    unlabelled, named = first == "" or first != first, isinstance(first, str)
    several, apart = len(numbers) > 1, lines[-1] - lines[-2] > 1 and lines[1] - lines[0] == 1
    # In a short table, a last row may be the sum by chance (1, 2, 3, 6), and one at the means
    # may be an experiment's centre point.
    could_be_sum = unlabelled or (several and len(lines) > (4 if named else 7))
    if could_be_sum and all(_ends_with(np.nansum, values) for values in numbers):
        return "sum"
    could_be_mean = several and (unlabelled or apart)
    return "mean" if could_be_mean and all(_ends_with(np.nanmean, v) for v in numbers) else ""


@quiet
def _ends_with(summary: Callable[[Floats], Any], values: Floats) -> bool:
    above, last = values[:-1], values[-1]
    enough = np.count_nonzero(np.nan_to_num(above)) > 2
    return bool(enough and abs(summary(above) - last) < 1e-9 * abs(last))


def _moments(columns: list[Column]) -> list[Column]:
    """One more column for each date that needs the time beside it to tell its rows apart."""
    taken = {column.name for column in columns}
    return [
        date.at(time)
        for date, time in pairwise(columns)
        if (date.kind, time.kind) == ("date", "time")
        and moment_name(date.name, time.name) not in taken
        and _is_time_of_day(date.values, time.values)
    ]


def _is_time_of_day(dates: Floats, times: Floats) -> bool:
    steps = np.diff(dates)
    several_a_day = (steps == 0).any() and (abs(steps) > 0).any()
    return bool(several_a_day and not ((dates % 1 > 0) | (times < 0) | (times > 1)).any())


def _commonest(option: str, columns: list[Column]) -> object:
    tally = Counter(column.used[option] for column in columns if option in column.used)
    return tally.most_common(1)[0][0] if tally else None
