"""The actions that make, rename and remove columns. One that is refused changes nothing."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Literal, NotRequired, TypedDict

from fitlens.errors import FitlensError
from fitlens.formatting import listed
from fitlens.formulas.columns import compute, names_in, parse_condition, parse_expression
from fitlens.formulas.notation import read_curve
from fitlens.formulas.source import name_as_text
from fitlens.formulas.tokens import tokenise

from ...fields import BASE, SELECTED, Command, Part, State
from ..analysis import Analysis, X, Y, has_pair
from ..models import FORMULA, KIND
from . import formulas, shaping
from .columns import MOST_COLUMNS
from .editing import with_usable_pair, without_columns
from .edits import RENAMED, is_missing
from .shaping import FILTERS, MADE, MOST_MADE, Computed, Formula, Made
from .sheet import Sheet, sheet_of

Transform = Literal[
    "log", "log10", "sqrt", "square", "reciprocal", "centre", "standardise", "groups"
]
Names = dict[str, int]  # Each column’s position, by a name.
# The name of the new column, and its formula.
TRANSFORMS: dict[Transform, tuple[str, str]] = {
    "log": ("log({0})", "log({0})"),
    "log10": ("log10({0})", "log10({0})"),
    "sqrt": ("sqrt({0})", "sqrt({0})"),
    "square": ("{0}²", "{0}^2"),
    "reciprocal": ("1/{0}", "1/{0}"),
    "centre": ("{0} centred", "{0} - mean({0})"),
    "standardise": ("{0} standardised", "({0} - mean({0})) / sd({0})"),
    "groups": ("{0} group", "factor({0})"),
}


def with_names(state: State, names: Mapping[int, str]) -> State:
    """Rename some columns. No two may end with one name."""
    given = {column: name.strip() for column, name in names.items()}
    every = [given.get(column, name) for column, name in enumerate(sheet_of(state).names)]
    for name in given.values():
        if not name:
            raise FitlensError("A column needs a name.")
        if every.count(name) > 1:
            raise FitlensError(f"Another column is already called “{name}”.")
    changed = {str(k): name for k, name in given.items() if name != sheet_of(state).names[k]}
    renaming = {sheet_of(state).names[int(k)]: name for k, name in changed.items()}
    return RENAMED.set(_with_curve_renamed(state, renaming), RENAMED(state) | changed)


def _with_curve_renamed(state: State, renaming: Mapping[str, str]) -> State:
    """A typed curve follows its columns, or an old name would be taken for a coefficient."""
    if KIND(state) != "formula" or not has_pair(state):
        return state
    analysis, text = Analysis(state), re.split("[=~]", FORMULA(state), maxsplit=1)[-1].strip()
    old = [analysis.sheet.names[column] for column in analysis.predictors]
    new = [renaming.get(name, name) for name in old]

    def coefficients(names: list[str]) -> tuple[str, ...] | None:
        try:
            return read_curve(text, names).coefficients
        except FitlensError:
            return None

    if (before := coefficients(old)) is None or before == coefficients(new):
        return state
    for token in reversed(tokenise(text, old)):
        if token.kind in ("word", "name") and token.text in renaming and token.text in old:
            text = text[: token.start] + name_as_text(renaming[token.text]) + text[token.end :]
    return {**state, FORMULA.id: text}


def unused_name(name: str, sheet: Sheet) -> str:
    """The name, with a number after it if a column has it already."""
    candidates = (name if k == 1 else f"{name} {k}" for k in count(1))
    return next(one for one in candidates if one not in sheet.names)


def _with_made(state: State, *made: Made) -> State:
    first = len(sheet_of(state).names)
    if len(MADE(state)) + len(made) > MOST_MADE or first + len(made) > MOST_COLUMNS:
        raise FitlensError(f"The limit is {MOST_MADE} new columns, and {MOST_COLUMNS:,} in all.")
    return MADE.set(state, MADE(state) | {str(k): one for k, one in enumerate(made, first)})


def _next_name(sheet: Sheet) -> str:
    return unused_name(f"Column {len(sheet.columns) + 1}", sheet)


def with_typed_column(state: State) -> State:
    """Add an empty column to type in."""
    return _with_made(state, {"type": "typed", "name": _next_name(sheet_of(state)), "columns": []})


def read_formula(
    text: str, sheet: Sheet, before: int, is_condition: bool = False, former: Names | None = None
) -> Formula:
    """Check a formula against the columns that stand before a position, and tie it to them.

    A column that was renamed while the formula was being typed also answers to its `former` name.
    """
    names_now = {sheet.names[column]: column for column in sheet.columns}
    every = (former or {}) | names_now
    known = {name: k for name, k in every.items() if k < before and sheet.has(k)}
    parse = parse_condition if is_condition else parse_expression
    text = text.strip().removeprefix("=")  # as in a spreadsheet
    names = list(names_in(parse(text, formulas.samples(known, sheet))))
    return {"formula": text, "names": names, "columns": [known[name] for name in names]}


def _computed(
    text: str, name: str, sheet: Sheet, position: int, former: Names | None = None
) -> Computed:
    formula = read_formula(text, sheet, position, former=former)
    made: Computed = {"type": "computed", "name": name, "kind": "number", **formula}
    first_rows = {
        one: sheet.unfiltered(k)[:1]
        for k, one in enumerate(sheet.names)
        if k in (0, *made["columns"])
    }
    is_text = compute(formulas.expression(made, sheet), first_rows).dtype != float
    return {**made, "kind": "text"} if is_text else made


def with_formula(
    state: State, text: str, name: str = "", column: int | None = None, former: Names | None = None
) -> State:
    """Add a computed column, or give one another formula."""
    sheet = sheet_of(state)
    position = len(sheet.names) if column is None else column
    if column is None:
        state = _with_made(state, _computed(text, _next_name(sheet), sheet, position, former))
    else:
        made = _computed(text, sheet.made[column]["name"], sheet, column, former)
        state = MADE.set(state, MADE(state) | {str(column): made})
    state = with_names(state, {position: name}) if name.strip() else state
    sheet = sheet_of(state)
    if (gaps := sheet.undefined(position)) and is_missing(sheet.unfiltered(position)).all():
        raise FitlensError(f"No row would have a value, because {gaps[0].reason}.")
    return with_usable_pair(state)


def with_transform(state: State, column: int, transform: Transform) -> tuple[State, int]:
    """A state that has the log, say, of a column, and its position. It is made only once."""
    sheet, (name, formula) = sheet_of(state), TRANSFORMS[transform]
    text = formula.format(name_as_text(sheet.names[column]))
    wanted = formulas.words(_computed(text, "", sheet, len(sheet.names)), sheet)
    for position, made in sheet.made.items():
        if made["type"] == "computed" and formulas.words(made, sheet) == wanted:
            return state, position
    return with_formula(state, text, unused_name(name.format(sheet.names[column]), sheet)), len(
        sheet.names
    )


def _require_unused(state: State, columns: set[int], action: str) -> None:
    sheet = sheet_of(state)
    users = [
        f"“{sheet.names[k]}”" for k, made in sheet.made.items() if columns & {*made["columns"]}
    ]
    users += ["a filter"] * any(columns & {*one["columns"]} for one in FILTERS(state))
    if users:
        raise FitlensError(f"That cannot be {action} while it is used by {listed(users)}.")


def with_stack(state: State, columns: list[int]) -> State:
    """Stack replicate columns into one, which becomes Y, beside one that says which each was."""
    sheet, columns = sheet_of(state), sorted(set(columns))
    if sheet.stacked:
        raise FitlensError("Some columns are already stacked. Unstack those first.")
    if len(columns) < 2 or not all(sheet.has(k, "number") and sheet.is_entered(k) for k in columns):
        raise FitlensError("Choose two or more columns of numbers to stack.")
    if len({sheet.unit(column) for column in columns}) > 1:
        raise FitlensError("These columns are in different units, so they cannot be stacked.")
    _require_unused(state, {*columns}, "stacked")
    # "Signal 1" and "Signal 2" make "Signal", but "Rep 1" and "Rep 2" say nothing of the values.
    stem, *others = {re.sub(r"[\W_]*\d+\W*$", "", sheet.names[column]) for column in columns}
    is_a_name = not others and not re.fullmatch(r"(?i).?|rep(l|licate|eat)?|trial|run|column", stem)
    stacked = _with_made(
        state,
        {
            "type": "stacked",
            "name": unused_name(stem if is_a_name else "Value", sheet),
            "columns": columns,
        },
        {"type": "replicate", "name": unused_name("Replicate", sheet), "columns": columns},
    )
    rest = [k for k in sheet.columns if k not in columns and sheet.kind(k) != "text"]
    if not rest:
        raise FitlensError("That would leave nothing to plot the values against.")
    x = X(state) if int(X(state)) in rest else str(rest[0])
    return {
        **shaping.restacked(stacked, 1),
        X.id: x,
        Y.id: str(len(sheet.names)),
        SELECTED.id: None,
    }


def without_column(state: State, column: int) -> State:
    """Remove a made column. Removing either column of a stack unstacks it."""
    made = sheet_of(state).made
    if column not in made:
        return state
    stack = {k for k, one in made.items() if one["type"] in shaping.STACK_TYPES}
    columns = stack if column in stack else {column}
    _require_unused(state, columns, "removed")
    if str(column) in MADE(BASE(state) or {}):
        raise FitlensError("That column is part of the assignment, so it cannot be removed.")
    return SELECTED.set(without_columns(state, columns), None)


class Rename(TypedDict):
    """A column's new name."""

    column: int
    text: str


def rename(state: State, action: Rename) -> State:
    """Give a column another name."""
    return with_names(state, {action["column"]: action["text"]})


class AddColumn(TypedDict):
    """An empty column."""

    type: Literal["add"]


class ComputeColumn(TypedDict):
    """A typed formula, for a new column or for the computed `column`."""

    type: Literal["compute"]
    formula: str
    name: str
    column: NotRequired[int]
    former: NotRequired[Names]


class TransformColumn(TypedDict):
    """A new column from one tap."""

    type: Literal["transform"]
    column: int
    transform: Transform


class StackColumns(TypedDict):
    """Replicates that stand side by side."""

    type: Literal["stack"]
    columns: list[int]


class RemoveColumn(TypedDict):
    """A made column that is no longer wanted."""

    type: Literal["remove"]
    column: int


def edit_columns(
    state: State, action: AddColumn | ComputeColumn | TransformColumn | StackColumns | RemoveColumn
) -> State:
    """Make or remove a column."""
    match action["type"]:
        case "add":
            return with_typed_column(state)
        case "compute":
            return with_formula(
                state, action["formula"], action["name"], action.get("column"), action.get("former")
            )
        case "transform":
            return with_transform(state, action["column"], action["transform"])[0]
        case "stack":
            return with_stack(state, action["columns"])
        case "remove":
            return without_column(state, action["column"])


PARTS: list[Part] = [Command("rename", rename), Command("column", edit_columns)]
