"""Values and calls written as R. Users' words enter a script only here and through `as_r`."""

from collections.abc import Iterable, Mapping
from textwrap import fill, indent

from fitlens.formulas.expressions import Node
from fitlens.formulas.source import as_r, r_name

LINE_LENGTH = 72


def literal(value: str | float) -> str:
    """The R for a number, with every digit, or for text."""
    if value != value:
        return "NA"
    return as_r(Node("text" if isinstance(value, str) else "number", value=value))


def call(function: str, *arguments: str) -> str:
    """On one line if it fits, or else in filled lines between its brackets."""
    whole = f"{function}({', '.join(arguments)})"
    if len(whole) <= LINE_LENGTH and "\n" not in whole:
        return whole
    lines = list(arguments[:1])
    for argument in arguments[1:]:
        longer = f"{lines[-1]}, {argument}"
        is_short = len(longer) <= LINE_LENGTH - 6 and "\n" not in longer
        lines[-1:] = [longer] if is_short else [f"{lines[-1]},", argument]
    return "\n".join([f"{function}(", *(indent(line, "  ") for line in lines), ")"])


def comment(text: str) -> str:
    """A comment, in filled lines. It must hold none of the user's words."""
    return fill(text, LINE_LENGTH, initial_indent="# ", subsequent_indent="# ")


def message(text: str) -> str:
    """Print what the screen says in place of an answer."""
    return call("message", literal(text))


def vector(values: Iterable[str | float]) -> str:
    """c(1, 2, NA), or one value alone. Empty text is a missing value."""
    items = ["NA" if value == "" else literal(value) for value in values]
    return items[0] if len(items) == 1 else call("c", *items)


def named(sources: Mapping[str, str]) -> list[str]:
    """Arguments by name."""
    return [f"{r_name(name)} = {source}" for name, source in sources.items()]


def frame(columns: Mapping[str, str]) -> str:
    """A data frame. data.frame() would change odd names, and take `row.names` for an option."""
    is_plain = all(r_name(name) == name and name not in _FRAME_OPTIONS for name in columns)
    if is_plain:
        return call("data.frame", *named(columns))
    return call("list2DF", call("list", *named(columns)))


_FRAME_OPTIONS = ("row.names", "check.rows", "check.names", "fix.empty.names", "stringsAsFactors")


def column(name: str) -> str:
    """A column of `data`."""
    return f"data${r_name(name)}"
