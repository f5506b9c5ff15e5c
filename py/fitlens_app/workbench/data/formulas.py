"""Computed columns and filters as expressions, which only the whitelist parser ever reads."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from fitlens.errors import FitlensError
from fitlens.formatting import shortened
from fitlens.formulas.columns import compute, parse_condition, parse_expression, rows_where
from fitlens.formulas.expressions import Node, apply, number, variable
from fitlens.formulas.source import as_text
from fitlens.tables import Kind

from .edits import is_missing
from .shaping import Computed, Filter, Made, Rule, Test, with_inputs

Mask = NDArray[np.bool_]
Step = Computed | Filter

MOST_NAMED = 30

# For each operation that some values have no result for: what its last operand must be.
_POSITIVE: tuple[str, Callable[[Any], Any]] = ("be above 0", lambda value: value <= 0)
_DOMAINS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    **dict.fromkeys(("ln", "log10", "log2"), _POSITIVE),
    "sqrt": ("be 0 or more", lambda value: value < 0),
    "/": ("differ from 0", lambda value: value == 0),
}


class Columns(Protocol):
    """What an expression needs of a sheet."""

    names: list[str]
    made: dict[int, Made]
    length: int

    def kind(self, column: int) -> Kind: ...
    def text(self, column: int, value: Any) -> str: ...
    def unfiltered(self, column: int) -> NDArray[Any]: ...


def samples(names: Mapping[str, int], sheet: Columns) -> dict[str, NDArray[Any]]:
    """Empty columns, which tell the parser the names and which of them hold text."""
    return {
        name: np.empty(0, dtype=object if sheet.kind(column) == "text" else float)
        for name, column in names.items()
    }


def expression(step: Step, sheet: Columns) -> Node:
    """What a step computes or requires, in the columns' present names."""
    if step["type"] == "rule":
        return _rule(step, sheet)
    names = dict(zip(step["names"], step["columns"], strict=False))
    parse = parse_condition if step["type"] == "condition" else parse_expression
    return parse(step["formula"], samples(names, sheet)).rewrite(
        lambda node: variable(sheet.names[names[node.value]]) if node.kind == "variable" else node
    )


def _rule(rule: Rule, sheet: Columns) -> Node:
    (column,), test, values = rule["columns"], rule["test"], rule["values"]
    subject, is_text = variable(sheet.names[column]), sheet.kind(column) == "text"
    given = [value for value in values if value is not None]
    is_list = test in ("in", "not in")
    if any(isinstance(value, str) != is_text for value in given) or not (is_list or given):
        raise FitlensError(f"“{sheet.names[column]}” no longer holds that kind of value.")
    if is_list:
        items = (Node("text", value=v) if isinstance(v, str) else number(v) for v in given)
        among = apply("in", subject, *items)
        among = apply("or", among, apply("missing", subject)) if None in values else among
        return among if test == "in" else apply("not", among)
    if is_text:
        raise FitlensError(f"“{sheet.names[column]}” is text, which has no order.")
    ends = zip((">=", "<=") if test == "between" else (test,), values, strict=False)
    tests = [apply(sign, subject, number(float(end))) for sign, end in ends if end is not None]
    return reduce(lambda one, other: apply("and", one, other), tests)


def _inputs(step: Step, sheet: Columns) -> dict[str, NDArray[Any]]:
    """A formula with no column in it still needs one, for its length."""
    return {sheet.names[column]: sheet.unfiltered(column) for column in step["columns"] or [0]}


def computed(made: Computed, sheet: Columns) -> NDArray[Any]:
    """A column's values. It is empty if its inputs, read another way, no longer suit it."""
    blank = (
        np.full(sheet.length, "", object)
        if made["kind"] == "text"
        else np.full(sheet.length, np.nan)
    )
    try:
        values = compute(expression(made, sheet), _inputs(made, sheet))
    except FitlensError:
        return blank
    return values if values.dtype == blank.dtype else blank


def passing(one: Filter, sheet: Columns) -> tuple[str, Mask]:
    """Why a filter removes rows, and those that it keeps. One that cannot be applied keeps none."""
    try:
        kept = rows_where(expression(one, sheet), _inputs(one, sheet))
    except FitlensError as error:
        return f"a filter cannot be applied: {error}".rstrip("."), np.zeros(sheet.length, bool)
    return f"a filter keeps only the rows where {words(one, sheet)}", kept


def causes_of_gaps(column: int, sheet: Columns) -> Iterator[tuple[str, Mask]]:
    """Each reason why a computed column may have no value, and the rows of which it is true."""
    needed = with_inputs(sheet.made, [column])
    for position, made in sheet.made.items():
        if position in needed and made["type"] == "computed":
            yield from _own_causes(position, made, sheet)


def _own_causes(column: int, made: Computed, sheet: Columns) -> Iterator[tuple[str, Mask]]:
    name, inputs = sheet.names[column], _inputs(made, sheet)
    unexplained = is_missing(sheet.unfiltered(column))
    for source in made["columns"]:
        unexplained &= ~is_missing(sheet.unfiltered(source))
    if not unexplained.any():
        return
    try:
        nodes = list(expression(made, sheet).walk())
    except FitlensError as error:
        yield f"{name} cannot be computed: {error}".rstrip("."), unexplained
        return
    for node in reversed(nodes):
        if node.kind in _DOMAINS:
            (need, breaks), operand = _DOMAINS[node.kind], node.operands[-1]
            subject = operand.value if operand.kind == "variable" else as_text(operand)
            yield (
                f"{name} needs {subject} to {need}",
                unexplained & breaks(compute(operand, inputs)),
            )
    yield f"{name} is undefined or too large", unexplained


def words(step: Step, sheet: Columns) -> str:
    """A step as people would say it: a formula, or "area is from 10 to 20"."""
    if step["type"] != "rule":
        try:
            return as_text(expression(step, sheet))
        except FitlensError:
            return step["formula"]
    (column,), test = step["columns"], step["test"]
    texts = [
        shortened(value if isinstance(value, str) else sheet.text(column, value))
        for value in step["values"]
    ]
    return f"{sheet.names[column]} is {_requirement(test, texts)}"


def _requirement(test: Test, texts: list[str]) -> str:
    low, high, *_ = *texts, "", ""
    match test:
        case "between" if low and high:
            return f"from {low} to {high}"
        case "between":
            return f"at least {low}" if low else f"at most {high}"
        case "<" | ">":
            return f"{'below' if test == '<' else 'above'} {low}"
    levels = [text or "empty" for text in texts]
    levels[MOST_NAMED:] = [f"one of {len(levels) - MOST_NAMED} more"] * (len(levels) > MOST_NAMED)
    either = " or ".join(filter(None, [", ".join(levels[:-1]), *levels[-1:]]))
    return either if test == "in" else f"not {either}"
