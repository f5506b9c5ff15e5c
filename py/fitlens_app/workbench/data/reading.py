"""How the user's file was read: a strip above the plot, and a panel in which to change it."""

from collections.abc import Mapping
from typing import Any

from fitlens.formatting import counted, shortened
from fitlens.tables import CHOICES, Ambiguity, Table, TableError
from fitlens.tables.options import ENCODINGS
from fitlens.tables.reader import WORKBOOK_SIGNATURES

from ...fields import State
from ...view import Control, Scene, scene, sentence, table
from ...view import Table as TableView
from ..analysis import ALSO, X, Y
from ..settings import COLUMN_READ, LOST
from ..workspace import WORKSPACE
from . import sources
from .paging import page_of
from .rereading import table_of
from .sources import DATA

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
    },
    "decimal": {".": "decimal point", ",": "decimal comma"},
    "date_order": {"mdy": "month first", "dmy": "day first", "ymd": "year first"},
    "totals": {"skip": "leave out", "keep": "keep as data"},
    "kind": {"number": "numbers", "date": "dates", "time": "times"},
    "clock": {"h:m": "hours:minutes", "m:s": "minutes:seconds"},
    "header_row": {0: "no header"},
    "encoding": ENCODINGS,
}


def words(option: str, value: object) -> str:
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


# The strip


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


def _doubt(data: Table, doubt: Ambiguity) -> Scene:
    """The question, with a button for each answer."""
    column = "" if doubt.column is None else f":{data.names.index(doubt.column)}"

    def button(label: str, value: object) -> Control:
        id = f"read:{doubt.option}{column}"
        return {"kind": "button", "id": id, "label": label, "value": _as_typed(value)}

    others = [button(_capital(words(doubt.option, value)), value) for value in doubt.alternatives]
    controls = [*others, button("That’s right", doubt.chosen)]
    return scene(sentences=[sentence(doubt.message)], controls=controls)


def strip(state: State) -> dict[str, object]:
    """Doubts about the columns in use come first. Others wait until the first are settled."""
    data = table_of(state)
    if data is None:
        return {"summary": "Not read yet", "doubts": []}
    positions = [int(column) for column in (X(state), Y(state), *ALSO(state))]
    in_use = {None, *(data.names[k] for k in positions if k < len(data.names))}
    ranked = sorted(data.ambiguities, key=lambda doubt: doubt.column not in in_use)
    doubts = [_doubt(data, doubt) for doubt in ranked[:MOST_DOUBTS]]
    if lost := LOST(state):
        text = f"{counted(lost, 'change')} of yours had no place in this reading. Undo goes back."
        dismiss = {"kind": "button", "id": LOST.id, "label": "OK", "value": 0}
        doubts.insert(0, scene(sentences=[sentence(text)], controls=[dismiss]))
    return {"summary": _summary(data), "doubts": doubts}


# The panel


def _menu(
    option: str, chosen: Mapping[str, Any], used: Mapping[str, Any], suffix: str = ""
) -> Control:
    is_found = option not in chosen and used.get(option) is not None
    automatic = f"{_capital(words(option, used[option]))} (automatic)" if is_found else "Automatic"
    options = [
        ("", automatic),
        *((value, _capital(words(option, value))) for value in CHOICES[option]),
    ]
    label = (
        f"Its {LABELS[option].lower()}"
        if suffix and option in sources.TABLE_OPTIONS
        else LABELS[option]
    )
    details = {"label": label, "value": chosen.get(option, ""), "options": options, "menu": True}
    return {"kind": "choice", "id": f"read:{option}{suffix}", **details}


def _text(id: str, label: str, chosen: object, placeholder: str) -> Control:
    details = {"label": label, "value": _as_typed(chosen), "placeholder": placeholder}
    return {"kind": "text", "id": id, **details}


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
    chosen, used = DATA(state).get("options") or {}, data.reading if data is not None else {}
    if sheets:
        value = chosen.get("sheet") or used.get("sheet") or ""
        options = [("", "Automatic")] * (not value) + [(name, name) for name in sheets]
        details = {"label": "Sheet", "value": value, "options": options, "menu": True}
        controls = [{"kind": "choice", "id": "read:sheet", **details}]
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
    chosen = ((DATA(state).get("options") or {}).get("columns") or {}).get(columns[at], {})
    used = data.reading["columns"][columns[at]]
    controls = [COLUMN_READ.menu(state, columns) | {"value": at}]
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
    chosen = (DATA(state).get("options") or {}).get("encoding")
    encoding = chosen or (data is not None and data.reading["encoding"]) or "utf_8"
    start = (WORKSPACE.file or b"")[:20_000].decode(encoding, errors="replace").lstrip("\ufeff")
    lines = start.replace("\t", " ⇥ ").splitlines()[:PREVIEW_LINES]
    rows = [[str(number), shortened(line, 60)] for number, line in enumerate(lines, 1)]
    return table("The file begins", ["Line", "Text"], rows, prose=True)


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
    return controls, [table("Left out", ["Line", "Text", "Why"], rows, prose=True)] * bool(rows)


def panel(state: State) -> Scene:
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
        sentences=[sentence(note, "note") for note in data.notes if note.kind != "skipped"],
    )
