"""The reading options. They are plain JSON values and may come from a link, so all are checked."""

from collections.abc import Mapping
from typing import Any, cast

from fitlens.formatting import listed, shortened
from fitlens.tables.record import TableError

Options = dict[str, Any]

# Stored work names rows and columns by position. So a rule that would read some file differently
# applies only from a new edition on, and the work records the edition with which it began.
EDITION = 2
LOG = "log"  # in place of a separator, for the lines of a logger

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "cp1252": "Windows-1252",
    "latin_1": "Latin-1",
    "mac_roman": "Mac Roman",
    "cp850": "DOS Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
CHOICES: dict[str, tuple[object, ...]] = {
    "encoding": tuple(ENCODINGS),
    # One space stands for any run of spaces; two stand for runs of two or more.
    "separator": ("\t", ";", "|", ",", "  ", " ", LOG),
    "hidden": ("skip", "keep"),
    "variables_in": ("columns", "rows"),
    "totals": ("skip", "keep"),
    "decimal": (".", ","),
    "date_order": ("mdy", "dmy", "ymd"),
    "kind": ("number", "date", "time", "text"),
    "clock": ("h:m", "m:s"),
    "dash": ("zero", "missing"),
}
_OF_TABLE = (
    *("sheet", "encoding", "separator", "variables_in", "header_row", "totals"),
    *("decimal", "date_order", "columns", "hidden", "edition"),
)
_OF_COLUMN = ("kind", "decimal", "date_order", "clock", "dash", "missing")


def checked(options: Mapping[str, object], allowed: tuple[str, ...] = _OF_TABLE) -> Options:
    """The options that are set. `None` leaves the choice to the reader."""
    for name in options:
        if name not in allowed:
            known = listed(list(allowed), most=len(allowed))
            raise TableError(f"There is no option “{shortened(str(name))}”. Use {known}.")
    return {name: _value(name, value) for name, value in options.items() if value is not None}


def checked_column(options: Mapping[str, object]) -> Options:
    """The options that are set for one column."""
    return checked(options, _OF_COLUMN)


def _value(name: str, value: object) -> object:
    if name == "encoding" and isinstance(value, str):
        value = value.lower().replace("windows-", "cp").replace("-", "_").replace("utf8", "utf_8")
    match name, value:
        case _ if value in CHOICES.get(name, ()):
            return value
        case "sheet", str():
            return value
        case "header_row", int(line) if line >= 0 and not isinstance(line, bool):
            return line
        case "edition", int(edition) if 1 <= edition <= EDITION:
            return edition
        case "missing", [*codes] if len(codes) <= 20 and all(map(_is_number, codes)):
            return codes
        case "columns", {**columns} if all(isinstance(one, dict) for one in columns.values()):
            return {column: checked_column(cast(Options, one)) for column, one in columns.items()}
    expected = {
        "sheet": "the name of a sheet",
        "header_row": "a line number, or 0 for no header",
        "edition": f"from 1 to {EDITION} (a later one needs a newer Fitlens)",
        "missing": "a list of up to 20 numbers",
        "columns": "a dictionary of options for each column name",
    }.get(name) or "one of " + ", ".join(map(repr, CHOICES[name]))
    raise TableError(f"The option {name} must be {expected}, not {shortened(repr(value))}.")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e308
