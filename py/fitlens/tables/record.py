"""What the reader has to say: its errors, its notes and doubts, and what it left out."""

from typing import Any, Literal, NamedTuple, Self

import numpy as np

from fitlens.errors import FitlensError

Array = np.ndarray[Any, Any]
Kind = Literal["number", "date", "time", "text"]
NoteKind = Literal["doubt", "layout", "skipped", "unread", "values", "uncalculated"]


class TableError(FitlensError):
    """A table cannot be read, or does not hold what was asked of it."""


class Note(str):
    """A sentence on how a table was read, with its `kind` and the `columns` that it is about.

    It tells of a "doubt", the "layout", "skipped" rows, "unread" cells, a column's "values", or
    "uncalculated" formulas.
    """

    kind: NoteKind
    columns: tuple[str, ...]

    def __new__(cls, text: str, kind: NoteKind = "layout", *columns: str | None) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.columns = kind, tuple(filter(None, columns))
        return note


class Ambiguity(NamedTuple):
    """A choice that the contents did not settle. Its kind is the `option` that changes it."""

    message: str
    option: str
    chosen: Any
    alternatives: tuple[Any, ...]
    column: str | None = None  # if named, the option goes in columns={column: {option: ...}}


class SkippedRow(NamedTuple):
    """A line of the file, or row of the sheet, that is not in the table."""

    line: int
    text: str
    reason: str


class UnreadCell(NamedTuple):
    """A cell that could not be read, and so is missing."""

    line: int
    column: str
    text: str
    reason: str
