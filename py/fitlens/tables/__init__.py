"""Read tables as people save them: delimited text, pasted text and workbooks.

Importing this package is cheap. The reader itself is imported when it is first used.
"""

import os
from collections.abc import Callable

from fitlens.tables.limits import check_size
from fitlens.tables.options import CHOICES, EDITION, checked, checked_column
from fitlens.tables.record import Ambiguity, Kind, Note, SkippedRow, TableError, UnreadCell
from fitlens.tables.table import Table, format_cell

__all__ = [
    "CHOICES",
    "EDITION",
    "Ambiguity",
    "Kind",
    "Note",
    "SkippedRow",
    "Table",
    "TableError",
    "UnreadCell",
    "format_cell",
    "parse_cell",
    "parse_table",
    "read_table",
]


def read_table(
    source: str | os.PathLike[str] | bytes | bytearray | memoryview,
    /,
    *,
    progress: Callable[[float], object] | None = None,
    **options: object,
) -> Table:
    """Read a text file or workbook, from its path or its bytes.

    `options` override what would be told from the contents: `sheet`, `encoding`, `separator`,
    `variables_in`, `header_row`, `totals`, `decimal`, `date_order`, `hidden`, `edition` and,
    by name, `columns`. `progress` is called now and then with the fraction done.
    """
    from fitlens.tables.reader import read_bytes

    if isinstance(source, str | os.PathLike):
        source = _contents(os.fspath(source))
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TableError(f"read_table needs a path or bytes, not {type(source).__name__}.")
    check_size(len(source))
    return read_bytes(bytes(source), {"edition": EDITION} | checked(options), progress or _ignore)


def parse_table(
    text: str, /, *, progress: Callable[[float], object] | None = None, **options: object
) -> Table:
    """Read pasted or typed text, with the options of `read_table`.

    >>> parse_table("Dose;Response\\n1;2,5\\n2;4,5")["Response"]
    array([2.5, 4.5])
    """
    from fitlens.tables.reader import read_text

    if not isinstance(text, str):
        raise TableError(f"parse_table needs text, not {type(text).__name__}. Try read_table.")
    check_size(len(text))
    return read_text(text, {"edition": EDITION} | checked(options), progress or _ignore)


def parse_cell(
    text: str, kind: Kind = "number", *, unit: str | None = None, **options: object
) -> float | str:
    """Read one typed cell of a column of this kind and unit. A missing value is NaN.

    `options` are a column's: pass `**table.reading["columns"][name]` to read it as the column was.

    >>> parse_cell("−3,5")
    -3.5
    """
    from fitlens.tables.columns import read_cell

    return read_cell(text, unit, checked_column({**options, "kind": kind}))


def _contents(path: str) -> bytes:
    if "\n" in path:
        raise TableError("read_table needs a path or bytes. For the text itself, use parse_table.")
    try:
        check_size(os.path.getsize(path))
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise TableError(f"Cannot open {path}: {error.strerror}. Check the path.") from error


def _ignore(fraction: float) -> None:
    pass
