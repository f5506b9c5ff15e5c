"""The actions that start with new data, or choose the variables."""

import contextlib
from collections.abc import Collection
from typing import Any, NotRequired, TypedDict

from fitlens.errors import FitlensError
from fitlens.tables import TableError

from ... import datasets
from ...fields import SELECTED, Command, Field, Part, Query, State
from ..analysis import NUMERIC, X, Y, has_pair, varies
from ..models import KIND
from ..settings import ZOOM, with_uncertainties_rechecked
from . import points, shaping, sources
from .edits import EDITS
from .sheet import sheet_of
from .sources import DATA, SHELVED

CONSTANT = "Where a column does not vary, r, R² and the test of the slope are undefined."


def starting_with(data: dict[str, Any], before: State) -> State:
    """A fresh state for new data. The table stays in sight, and an embed keeps its panels."""
    shown = before.get("open.shown")
    kept = {id: value for id, value in before.items() if id.startswith("open.")}
    kept = kept if shown == "all" else {"open.shown": shown} if shown == "data" else {}
    return kept | {DATA.id: data}


def with_pair(state: State, x: str, y: str) -> State:
    """Plot two of the file's columns, given by name."""
    names = sources.load(state).table.names
    return {**state, X.id: str(names.index(x)), Y.id: str(names.index(y))}


def with_any_pair(state: State) -> State:
    """The best pair that the data have, if they can be read and have one at all."""
    try:
        table = sources.load(state).table
    except TableError:
        return state
    with contextlib.suppress(TableError):
        if has_pair(paired := with_pair(state, *table.default_pair())):
            return paired
    numeric = sheet_of(state).columns_of(*NUMERIC)
    return {**state, X.id: str(numeric[0]), Y.id: str(numeric[1])} if len(numeric) > 1 else state


def with_usable_pair(state: State) -> State:
    """X and Y as they are, if they are still two columns that can be plotted."""
    return state if X(state) != Y(state) and has_pair(state) else with_any_pair(state)


def without_columns(state: State, columns: Collection[int]) -> State:
    """Remove made columns, and all that is made from them. An axis goes back to its source."""
    sheet = sheet_of(state)
    count = len(sheet.table.names)
    for axis in (X, Y):
        if int(axis(state)) in columns:
            inputs = shaping.with_inputs(sheet.made, [int(axis(state))]) - {*columns}
            state = axis.set(state, str(min(inputs, default=axis.default)))
    same = {column: column for column in range(count)}
    return with_usable_pair(shaping.with_source_columns(state, same, count, columns))


class OpenFile(TypedDict):
    """Unusable data are refused, unless they are opened `anyway` so as to read them another way."""

    name: str
    pasted: bool
    anyway: NotRequired[bool]


def open_file(state: State, action: OpenFile) -> State:
    """Start on the file that the page has handed over."""
    state = starting_with(sources.file_data(action["name"], action["pasted"]), state)
    if action.get("anyway"):
        return {**with_any_pair(state), "open.reading": True, "open.shown": "reading"}
    table = sources.load(state).table
    try:
        return with_pair(state, *table.default_pair())
    except TableError as error:
        if error.kind != "constant":
            raise
        raise TableError(f"{error} {CONSTANT}", error.kind) from None


class OpenExample(TypedDict):
    """One of the built-in data sets."""

    name: str


def open_example(state: State, action: OpenExample) -> State:
    """Start on built-in data."""
    name = action["name"]
    return with_pair(starting_with({"example": name}, state), *datasets.pair(name))


class Example(OpenExample):
    """An entry in the menu of built-in data."""

    title: str
    about: str
    credit: str


def examples(state: State, query: object) -> list[Example]:
    """The menu of built-in data."""

    def entry(name: str) -> Example:
        title, credit, table = datasets.load(name)
        x, y = (datasets.label(table, column) for column in datasets.pair(name))
        size = f"{len(table):,}\N{NO-BREAK SPACE}rows"
        return {
            "name": name,
            "title": title,
            "about": f"{y} against {x} · {size}",
            "credit": credit,
        }

    return [entry(name) for name in sorted(datasets.NAMES, key=lambda name: name != "civics")]


def blank(state: State, action: object) -> State:
    """Start on an empty table."""
    data = {"title": "Typed data", "columns": {"x": [], "y": []}, "units": {}}
    return {DATA.id: data, "open.data": True, "open.shown": "data"}


def reset(state: State, action: object) -> State:
    """The data as they were opened, with no edits, new columns or filters. The model stays."""
    state = without_columns(state, shaping.made_columns(state))
    fields = [*EDITS, shaping.FILTERS, SHELVED, SELECTED, ZOOM]
    return with_usable_pair({**state, **{field.id: field.default for field in fields}})


def _with_variables(state: State, chosen: dict[str, str]) -> State:
    """Another X or Y, without what suited only the last one."""
    after = with_uncertainties_rechecked(state, {**state, **chosen})
    if KIND(state) != "terms" or not has_pair(state):
        return after
    from ..modelling import with_log_axes

    return with_log_axes(state, after)


def swap(state: State, action: object) -> State:
    """Exchange X and Y."""
    if sheet_of(state).has(int(X(state)), "text"):
        raise FitlensError("The X variable is text, and the Y variable must be numbers.")
    return _with_variables(state, {X.id: Y(state), Y.id: X(state)})


class ChooseColumn(TypedDict):
    """A column's position."""

    value: str


def chooser(axis: Field[str], other: Field[str]) -> Command:
    """The command that puts a column on an axis."""

    def choose(state: State, action: ChooseColumn) -> State:
        if action["value"] == other(state):
            return swap(state, action)
        sheet, column = sheet_of(state), int(action["value"])
        if axis is X and sheet.has(column, "text"):
            return _with_variables(state, {axis.id: action["value"]})
        if not sheet.has(column, *NUMERIC):
            raise FitlensError("The Y variable needs a column of numbers, dates or times.")
        if not sheet.began_empty(column) and not varies(sheet.unfiltered(column)):
            raise FitlensError(
                f"“{sheet.names[column]}” is constant or empty, so there is nothing to fit, and r "
                "and R² are undefined. Choose a column that varies."
            )
        return _with_variables(state, {axis.id: action["value"]})

    return Command(f"choose.{axis.id}", choose)


PARTS: list[Part] = [
    Command("open", open_file),
    Command("example", open_example),
    Command("blank", blank),
    Command("reset", reset),
    Command("swap", swap),
    chooser(X, Y),
    chooser(Y, X),
    Query("examples", examples),
    *points.PARTS,
]
