"""Say in a few sentences what was skipped or assumed, however much there was."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fitlens.formatting import counted, listed, shortened
from fitlens.tables.layout import Layout
from fitlens.tables.options import ENCODINGS, Options
from fitlens.tables.record import Ambiguity, Note, SkippedRow, UnreadCell

if TYPE_CHECKING:
    from fitlens.tables.workbook import Sheet

_MOST_NOTES = 8  # of each kind
_UNCALCULATED = (
    "The sheet’s formulas were saved without their results. Open the workbook in a "
    "spreadsheet program, recalculate it, and save it again."
)


def doubts_on_file(
    reading: Options, sheet: "Sheet | None", options: Options
) -> Iterator[Ambiguity]:
    """The questions of the encoding and of what a sheet hides, unless `options` answer them."""
    if (encoding := reading.get("encoding") or "utf_8") != "utf_8" and "encoding" not in options:
        message = f"Read as {ENCODINGS[encoding]}. Do the letters look right?"
        yield Ambiguity(message, "encoding", encoding, (*(e for e in ENCODINGS if e != encoding),))
    if sheet and "hidden" not in options:
        counts = {"row": len(sheet.hidden_lines), "column": len(sheet.hidden_columns)}
        if hidden := [counted(count, f"hidden {part}") for part, count in counts.items() if count]:
            yield Ambiguity(f"Left out {listed(hidden)} of the sheet.", "hidden", "skip", ("keep",))


def on_sheet(sheet: "Sheet") -> Iterator[Note]:
    """Which sheet was read, and what is amiss with the workbook."""
    if len(sheet.sheets) > 1:
        yield Note(f"Read the sheet “{sheet.name}”, one of {len(sheet.sheets)}.")
    yield from (Note(str(error), "skipped") for error in sheet.too_large[:1])
    if sheet.markup.may_hide_more:
        yield Note(
            "Which rows and columns this sheet hides could not be told, so all were read. "
            "To leave them out, save it as xlsx."
        )
    if sheet.markup.uncalculated:
        yield Note(_UNCALCULATED, "uncalculated")


def on_empty_sheet(sheet: "Sheet | None") -> str:
    """Why a sheet may have no rows of data, if the workbook tells."""
    if sheet and sheet.hidden_lines:
        return f"The sheet hides {counted(len(sheet.hidden_lines), 'row')}. Show them, and save it."
    return _UNCALCULATED if sheet and sheet.markup.uncalculated else ""


def on_layout(layout: Layout, names: dict[int, str], reading: Options) -> Iterator[Note]:
    """What was assumed about the names, the units and the decimal mark."""
    if reading["variables_in"] == "rows":
        yield Note("Each row was read as a variable, so “line” here means a column of the file.")
    if not any(layout.names) and layout.header is None:
        yield Note("There is no header row, so the columns are numbered.")
    elif renamed := [name for at, name in names.items() if name != layout.names[at]]:
        text = f"Columns with a blank or repeated name were named {_quoted(renamed)}."
        yield Note(text, "layout", *renamed)
    if layout.shifted:
        yield Note(
            "The header is one name short, so the first column was taken to be row names. "
            "If instead a separator has split your numbers, put them in quotes."
        )
    if any(layout.units):
        yield Note("A row under the header was read as units.")
    if commas := [name for name, c in reading["columns"].items() if c.get("decimal") == ","]:
        yield Note(f"The decimal mark is a comma in {_quoted(commas)}.", "values", *commas)


def on_skipped(skipped: list[SkippedRow]) -> list[Note]:
    """One note for each reason why rows were skipped."""
    by_reason = defaultdict(list)
    for row in skipped:
        by_reason[row.reason].append(row)
    return [
        Note(
            f"Skipped {_lines([row.line for row in rows])} ({reason})"
            + (f": “{shortened(rows[0].text)}”{'…' * (len(rows) > 1)}" if rows[0].text else "."),
            "skipped",
        )
        for reason, rows in by_reason.items()
    ]


def on_unread(unread: list[UnreadCell]) -> list[Note]:
    """One note for each column and reason why cells were not read."""
    by_cause = defaultdict(list)
    for cell in unread:
        by_cause[cell.column, cell.reason].append(cell)
    return [
        Note(
            f"Left out {counted(len(cells), 'cell')}{f' of “{column}”' if column else ''} on "
            f"{_lines([cell.line for cell in cells])} ({reason}): "
            f"“{shortened(cells[0].text)}”{'…' * (len(cells) > 1)}",
            "unread",
            column,
        )
        for (column, reason), cells in by_cause.items()
    ]


def _quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names])


def _lines(lines: list[int]) -> str:
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]}–{lines[-1]}"
    return f"line{'s' * (len(lines) > 1)} {listed(list(map(str, lines)))}"


def bounded(notes: list[Note]) -> list[Note]:
    """The first few notes, and a count of the rest."""
    more = len(notes) - _MOST_NOTES
    return (
        notes if more <= 1 else [*notes[:_MOST_NOTES], Note(f"There are {more:,} more such notes.")]
    )
