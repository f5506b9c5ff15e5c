"""An expression written as source: as text that the parser reads back, and as base R."""

import re
from collections.abc import Callable

from .columns import KEYWORDS
from .equation import ATOM, Text
from .expressions import SUMMARIES, Node
from .tokens import is_word, quoted

_R_RESERVED = (
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_[a-z]+_)?"
)


def as_text(expression: Node) -> str:
    """The expression as it would be typed, with every digit."""
    return Typed().write(expression)


def as_plain(expression: Node) -> str:
    """The same to be read and not parsed: names have no backquotes."""
    return _Plain().write(expression)


def as_r(expression: Node, column: Callable[[str], str] | None = None) -> str:
    """The expression in base R, for with(), subset() or a formula's I().

    `column` writes a column's name in some other way, such as data$price. Dates are taken to be
    days since 1970, and missing text to be NA.
    """
    return _R(column or r_name).write(expression)


def name_as_text(name: str) -> str:
    """A column's name as it is typed: in backquotes unless it is one word."""
    return name if is_word(name) and name not in KEYWORDS else quoted(name, "`")


def r_name(name: str) -> str:
    """A column's name in R: in backquotes unless R's syntax allows it."""
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not re.fullmatch(_R_RESERVED, name)
    return name if plain else _r_quoted(name, "`")


def _r_quoted(text: str, mark: str) -> str:
    """R refuses marks of writing direction unless they are escaped, and NUL even then."""

    def escaped(letter: str) -> str:
        return "".join(f"\\x{byte:02x}" for byte in letter.encode(errors="replace"))

    letters = quoted(text.replace("\0", "\ufffd"), mark)
    return "".join(letter if letter.isprintable() else escaped(letter) for letter in letters)


class Typed(Text):
    """What `as_text` writes."""

    minus, times, over, pi = "-", " * ", " / ", "pi"
    signs = Text.signs | {sign: sign for sign in ("==", "!=", "<=", ">=")}

    def __init__(self) -> None:
        super().__init__(17, ln="log")

    def number(self, value: float, digits: int) -> str:
        return repr(float(value) + 0.0).removesuffix(".0")

    def variable(self, name: str) -> str:
        return name_as_text(name)

    def text(self, text: str) -> str:
        return quoted(text, "'")

    def indicator(self, name: str, level: str) -> str:
        return f"({self.variable(name)} == {self.text(level)})"

    def power(self, base: Node, power: Node) -> str:
        return f"{self.write(base, ATOM)}^{self.write(power, ATOM)}"


class _Plain(Typed):
    def variable(self, name: str) -> str:
        return name


class _R(Typed):
    signs = Typed.signs | {"and": "&", "or": "|", "not": "!"}

    def __init__(self, column: Callable[[str], str]) -> None:
        super().__init__()
        self.column = column

    def variable(self, name: str) -> str:
        return self.column(name)

    def text(self, text: str) -> str:
        return _r_quoted(text, '"')

    def date(self, date: Node) -> str:
        return f'(as.numeric(as.POSIXct({super().date(date)}, tz = "UTC")) / 86400)'

    def membership(self, value: Node, items: list[Node]) -> str:
        return f"{self.write(value, ATOM)} %in% c({', '.join(map(self.write, items))})"

    def function(self, name: str, operand: Node) -> str:
        inner = self.write(operand)
        if name == "diff":
            return f"c(NA, diff({inner}))"
        if operand.kind != "variable":  # We leave out log(0) and 1/0 as well.
            if name in SUMMARIES:
                return f"{name}(Filter(is.finite, {inner}))"
            if name == "missing":
                return f"(!is.finite({inner}))"
        if name in SUMMARIES:
            return f"{name}({inner}, na.rm = TRUE)"
        return super().function("is.na" if name == "missing" else name, operand)
