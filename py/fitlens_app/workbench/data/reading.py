"""How the user's file was read: a strip above the plot, and a panel in which to change it."""

from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np

from fitlens.formatting import counted, shortened
from fitlens.tables import CHOICES, EDITION, Ambiguity, Table, TableError
from fitlens.tables.options import ENCODINGS, LOG
from fitlens.tables.reader import WORKBOOK_SIGNATURES

from ...controls import ButtonControl
from ...fields import State
from ...results import NOTHING
from ...view import Control, Scene, scene, sentence, table
from ...view import Table as TableView
from ..analysis import ALSO, X, Y
from ..workspace import WORKSPACE, cached
from . import sources
from .paging import page_of
from .rereading import COLUMN_READ, LOST
from .sources import DATA, options_of, table_of

MOST_DOUBTS = 2
PREVIEW_LINES = 6

LABELS = {
    "sheet": "Sheet",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "date_order": "Date order",
    "encoding": "Encoding",
    "variables_in": "Variables are in",
    "totals": "Rows of totals",
    "hidden": "Hidden rows and columns",
    "kind": "It holds",
    "clock": "Its times are",
    "dash": "A dash in it means",
}
WORDS: dict[str, Mapping[Any, str]] = {
    "separator": {
        "\t": "tabs",
        ";": "semicolons",
        "|": "bars",
        ",": "commas",
        "  ": "two or more spaces",
        " ": "spaces",
        LOG: "a logger’s lines",
    },
    "decimal": {".": "decimal point", ",": "decimal comma"},
    "date_order": {"mdy": "month first", "dmy": "day first", "ymd": "year first"},
    "totals": {"skip": "leave out", "keep": "keep as data"},
    "hidden": {"skip": "leave out", "keep": "include them"},
    "kind": {"number": "numbers", "date": "dates", "time": "times"},
    "clock": {"h:m": "hours:minutes", "m:s": "minutes:seconds"},
    "header_row": {0: "no header"},
    "encoding": ENCODINGS,
}


def words(option: str, value: object) -> str:
    """An option's value, as the user is told it."""
    if isinstance(value, list | tuple):
        return "missing" if value else "real values"
    fallback = f"header on line {value}" if option == "header_row" else str(value)
    return WORDS.get(option, {}).get(value, fallback)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_typed(value: object) -> str:
    """An option's value as its control holds it."""
    if isinstance(value, list | tuple):
        return " ".join(f"{code:.15g}" for code in value) or "none"
    return "" if value is None else str(value)


def _choice(id: str, label: str, value: str, options: list[tuple[str, str]]) -> Control:
    return {
        "kind": "choice",
        "id": id,
        "label": label,
        "value": value,
        "options": options,
        "menu": True,
    }


def _button(id: str, label: str, value: object) -> ButtonControl:
    return {"kind": "button", "id": id, "label": label, "value": value}


# The strip


class ReadingStrip(TypedDict):
    """How the user's file was read, and each question that it left open."""

    summary: str
    doubts: list[Scene]


def _summary(data: Table) -> str:
    reading = data.reading
    parts = [f"{counted(len(data), 'row')}, {counted(len(data.names), 'column')}"]
    if data.skipped_rows:
        parts.append(f"{counted(len(data.skipped_rows), 'line')} left out")
    if data.unread_cells:
        parts.append(f"{counted(len(data.unread_cells), 'cell')} unreadable")
    if reading["sheet"] is not None:
        others = f" of {len(reading['sheets'])}" if len(reading["sheets"]) > 1 else ""
        parts.append(f"sheet “{reading['sheet']}”{others}")
    usual = {"decimal": ".", "date_order": "ymd", "encoding": "utf_8", "header_row": 1}
    for option in ("separator", "decimal", "header_row", "date_order", "encoding"):
        if reading[option] not in (None, usual.get(option)):
            parts.append(words(option, reading[option]))
    return " · ".join(parts)


def _notice(text: str, *controls: Control) -> Scene:
    return scene(sentences=[sentence(text, reveals=NOTHING)], controls=controls)


def _doubt(data: Table, doubt: Ambiguity) -> Scene:
    """The question, with a button for each answer, or a menu of many."""
    column = "" if doubt.column is None else f":{data.names.index(doubt.column)}"
    id, chosen = f"read:{doubt.option}{column}", _as_typed(doubt.chosen)
    answers = [(_as_typed(one), _capital(words(doubt.option, one))) for one in doubt.alternatives]
    others: list[Control] = [_button(id, label, value) for value, label in answers]
    if len(answers) > 2:
        others = [
            _choice(id, "Character set", chosen, [(chosen, words(doubt.option, chosen)), *answers])
        ]
    return _notice(doubt.message, *others, _button(id, "That’s right", chosen))


@cached
def _new_reading(state: State) -> str:
    """For work from an earlier release: how today's reader differs on its file, if at all."""
    if "edition" in options_of(state):
        return ""
    old, new = table_of(state), sources.read_with(state, options_of(state) | {"edition": EDITION})
    if not isinstance(new, Table) or (old is not None and _are_alike(old, new)):
        return ""
    news = [note for note in new.notes if old is None or note not in old.notes]
    return f"{_summary(new)}. {''.join(news[:1])}".strip()


def _are_alike(old: Table, new: Table) -> bool:
    return old.names == new.names and all(
        old.kind(name) == new.kind(name)
        and np.array_equal(old[name], new[name], equal_nan=old.kind(name) != "text")
        for name in old
    )


def strip(state: State) -> ReadingStrip:
    """Doubts about the columns in use come first. Others wait until the first are settled."""
    data, notices = table_of(state), []
    if lost := LOST(state):
        text = f"{counted(lost, 'change')} of yours had no place in this reading. Go back for them."
        notices.append(_notice(text, _button(LOST.id, "OK", 0)))
    if difference := _new_reading(state):
        text = (
            "This file is read as an earlier Fitlens read it. Your edits can keep their lines in "
            f"the new reading: {difference}"
        )
        answers = {"Read it the new way": EDITION, "Keep as it was": 1}
        notices.append(
            _notice(text, *(_button("read:edition", a, str(answers[a])) for a in answers))
        )
    if data is None:
        return {"summary": "Not read yet", "doubts": notices}
    positions = [int(column) for column in (X(state), Y(state), *ALSO(state))]
    in_use = {None, *(data.names[k] for k in positions if k < len(data.names))}
    ranked = sorted(data.ambiguities, key=lambda doubt: doubt.column not in in_use)
    notices += [_doubt(data, doubt) for doubt in ranked[:MOST_DOUBTS]]
    notices += [_notice(note) for note in data.notes if note.kind == "uncalculated"]
    return {"summary": _summary(data), "doubts": notices}


# The panel


def _menu(
    option: str, chosen: Mapping[str, Any], used: Mapping[str, Any], suffix: str = ""
) -> Control:
    is_found = option not in chosen and used.get(option) is not None
    automatic = f"{_capital(words(option, used[option]))} (automatic)" if is_found else "Automatic"
    options = [
        ("", automatic),
        *((str(value), _capital(words(option, value))) for value in CHOICES[option]),
    ]
    label = (
        f"Its {LABELS[option].lower()}"
        if suffix and option in sources.TABLE_OPTIONS
        else LABELS[option]
    )
    return _choice(f"read:{option}{suffix}", label, chosen.get(option, ""), options)


def _text(id: str, label: str, chosen: object, placeholder: str) -> Control:
    value = _as_typed(chosen)
    return {"kind": "text", "id": id, "label": label, "value": value, "placeholder": placeholder}


def _sheets(data: Table | None) -> list[str]:
    """The workbook's sheets, even if the chosen one cannot be read. A text file has none."""
    if data is not None:
        return list(data.reading["sheets"])
    if not (file := WORKSPACE.file or b"").startswith(WORKBOOK_SIGNATURES):
        return []
    from fitlens.tables.workbook import Sheet

    try:
        return Sheet(file, None).sheets
    except TableError:
        return []


def _table_controls(state: State, data: Table | None, sheets: list[str]) -> list[Control]:
    chosen, used = options_of(state), data.reading if data is not None else {}
    if sheets:
        value = chosen.get("sheet") or used.get("sheet") or ""
        options = [("", "Automatic")] * (not value) + [(name, name) for name in sheets]
        controls = [_choice("read:sheet", "Sheet", value, options), _menu("hidden", chosen, used)]
    else:
        of_text = ["separator", *["encoding"] * (not DATA(state)["pasted"])]
        controls = [_menu(option, chosen, used) for option in of_text]
    found = f"{used['header_row'] or 'None'} (automatic)" if used else "Automatic"
    controls.append(
        _text("read:header_row", "Header line (0 for none)", chosen.get("header_row"), found)
    )
    of_any = ("decimal", "date_order", "variables_in", "totals")
    return controls + [_menu(option, chosen, used) for option in of_any]


def _column_controls(state: State, data: Table) -> list[Control]:
    columns = {str(k): name for k, name in enumerate(data.names)}
    at = next(k for k in (COLUMN_READ(state), X(state), "0") if k in columns)
    chosen = (options_of(state).get("columns") or {}).get(columns[at], {})
    used = data.reading["columns"][columns[at]]
    controls: list[Control] = [COLUMN_READ.menu(state, columns) | {"value": at}]
    controls += [
        _menu(option, chosen, used, f":{at}")
        for option in sources.COLUMN_OPTIONS
        if option in used or option in chosen
    ]
    if used["kind"] == "number":
        found = _as_typed(used.get("missing") or None) or "Such as -999"
        controls.append(
            _text(f"read:missing:{at}", "Its codes for missing", chosen.get("missing"), found)
        )
    return controls


def _beginning(state: State, data: Table | None) -> TableView:
    chosen = options_of(state).get("encoding")
    encoding = chosen or (data is not None and data.reading["encoding"]) or "utf_8"
    start = (WORKSPACE.file or b"")[:20_000].decode(encoding, errors="replace").lstrip("\ufeff")
    lines = start.replace("\t", " ⇥ ").splitlines()[:PREVIEW_LINES]
    rows = [[str(number), shortened(line, 60)] for number, line in enumerate(lines, 1)]
    return table("The file begins", ["Line", "Text"], rows, prose=True, reveals=NOTHING)


def _omissions(state: State, data: Table) -> tuple[list[Control], list[TableView]]:
    skipped, unread = data.skipped_rows, data.unread_cells
    places, controls = page_of(state, len(skipped) + len(unread))

    def cells(place: int) -> list[str]:
        if place < len(skipped):
            line, text, reason = skipped[place]
            return [str(line), shortened(text), _capital(reason)]
        line, column, text, reason = unread[place - len(skipped)]
        return [str(line), shortened(text), f"{column}: {reason}" if column else _capital(reason)]

    rows = [cells(place) for place in places]
    return controls, [
        table("Left out", ["Line", "Text", "Why"], rows, prose=True, reveals=NOTHING)
    ] * bool(rows)


def panel(state: State) -> Scene:
    """Every reading option, what was left out, and the reader's notes."""
    data = table_of(state)
    sheets = _sheets(data)
    controls = _table_controls(state, data, sheets)
    tables = [] if sheets else [_beginning(state, data)]
    if data is None:
        return scene(controls=controls, tables=tables)
    paging, omissions = _omissions(state, data)
    return scene(
        controls=[*controls, *_column_controls(state, data), *paging],
        tables=[*omissions, *tables],
        sentences=[
            sentence(note, "note", NOTHING) for note in data.notes if note.kind != "skipped"
        ],
    )
