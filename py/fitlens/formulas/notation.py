"""Read a typed formula such as a*exp(-k*x)+c. Only what is listed here can appear in one."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import FormulaError
from ..formatting import format_list
from .expressions import FUNCTIONS, Node, apply, coefficient, number

MAX_LENGTH = 500
MAX_DEPTH = 40
MAX_COEFFICIENTS = 30

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_PLAIN_DIGITS = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "·": "*", "×": "*", "÷": "/"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_FUNCTIONS = (
    {name: name for name in FUNCTIONS}
    | {f"arc{name[1:]}": name for name in FUNCTIONS if name[0] == "a" and name != "abs"}
    | {"log": "ln"}
)
_LETTER = rf"[^\W{_SUPERSCRIPTS}]"
_TOKEN = (
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<power>⁻?[{_SUPERSCRIPTS[:-1]}]+)|(?P<name>(?!\d){_LETTER}+)|`(?P<quoted>[^`]*)`"
    r"|(?P<symbol>\*\*|\S)"
)


class Formula(NamedTuple):
    expression: Node
    coefficients: tuple[str, ...]


class _Token(NamedTuple):
    kind: str
    text: str


def parse_formula(text: str, known: Mapping[str, Node], declared: Sequence[str] = ()) -> Formula:
    """Names in `known` stand for its nodes. Others are coefficients, the `declared` ones first."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH}.")
    parser = _Parser(list(_tokens(text, known)), known, declared)
    expression = parser.whole()
    if len(parser.coefficients) > MAX_COEFFICIENTS:
        raise FormulaError(
            f"The formula has too many coefficients; the limit is {MAX_COEFFICIENTS}."
        )
    return Formula(expression, tuple(parser.coefficients))


def _tokens(text: str, known: Mapping[str, Node]) -> Iterator[_Token]:
    # A column's name may hold spaces or brackets, as in "Time (s)".
    odd = [name for name in known if name[:1].isalpha() and not name.isidentifier()]
    columns = "|".join(map(re.escape, sorted(odd, key=len, reverse=True))) or "(?!)"
    for match in re.finditer(rf"(?P<column>{columns})(?!{_LETTER})|{_TOKEN}", text):
        kind = str(match.lastgroup)
        word = match[kind]
        if kind == "power":
            yield _Token("symbol", "^")
            yield _Token("number", word.translate(_PLAIN_DIGITS))
        elif kind == "symbol":
            yield _Token(kind, _SPELLINGS.get(word, word))
        else:
            yield _Token("number" if kind == "number" else "name", word)


class _Parser:
    """Recursive descent: a sum of products of signed powers of atoms."""

    def __init__(
        self, tokens: list[_Token], known: Mapping[str, Node], declared: Sequence[str]
    ) -> None:
        self.ahead = [_Token("end", ""), *reversed(tokens)]
        self.known = known
        self.coefficients = list(declared)
        self.names = {token.text for token in tokens if token.kind == "name"}
        self.depth = 0

    def take(self, *symbols: str) -> str | None:
        token = self.ahead[-1]
        return self.ahead.pop().text if token.kind == "symbol" and token.text in symbols else None

    def whole(self) -> Node:
        expression = self.sum()
        if self.ahead[-1].kind != "end":
            raise self.unexpected("an operator such as + or *")
        return expression

    def sum(self) -> Node:
        total = self.product()
        while sign := self.take("+", "-"):
            total = apply(sign, total, self.product())
        return total

    def product(self) -> Node:
        result, divided = self.signed(), False
        while True:
            if operator := self.take("*", "/"):
                divided = operator == "/"
            elif self.ahead[-1].kind != "name" and self.ahead[-1].text not in _CLOSERS:
                return result
            elif divided:
                raise FormulaError("A product after / could be read two ways. Add brackets or *.")
            result = apply(operator or "*", result, self.signed())

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(
                f"The formula is nested too deeply; the limit is {MAX_DEPTH} levels."
            )
        if sign := self.take("+", "-"):
            result = apply("negate", self.signed()) if sign == "-" else self.signed()
        elif self.at_power_of_e():
            del self.ahead[-2:]
            result = apply("exp", self.signed())
        else:
            result = self.atom()
            if self.take("^"):
                result = apply("^", result, self.signed())
        self.depth -= 1
        return result

    def at_power_of_e(self) -> bool:
        free = "e" not in self.known and "e" not in self.coefficients
        return free and self.ahead[-2:] == [_Token("symbol", "^"), _Token("name", "e")]

    def atom(self) -> Node:
        if opener := self.take(*_CLOSERS):
            inner = self.sum()
            if not self.take(_CLOSERS[opener]):
                raise self.unexpected(f"a closing {_CLOSERS[opener]}")
            return inner
        if self.ahead[-1].kind == "name":
            return self.named(self.ahead.pop().text)
        if self.ahead[-1].kind != "number":
            raise self.unexpected("a number, a name or a bracket")
        text = self.ahead.pop().text
        if math.isinf(float(text)):
            raise FormulaError(f"The number {text[:20]} is too large. Keep numbers below 1e308.")
        return number(float(text))

    def named(self, name: str) -> Node:
        called, function = self.ahead[-1].text in _CLOSERS, _FUNCTIONS.get(name.lower())
        if function and called:
            return apply(function, self.atom())
        if name in self.known:
            return self.known[name]
        if name not in self.coefficients:
            if name.lower() in ("pi", "π"):
                return Node("pi")
            if function:
                raise FormulaError(f"{name} is a function. Give it brackets, as in {name}(x).")
            if called and len(name) > 2:
                raise FormulaError(
                    f"There is no function {name!r}. To multiply, write {name}*(…). "
                    f"The functions are {format_list(sorted(_FUNCTIONS))}."
                )
            for other, node in self.known.items():
                if other.lower() == name.lower() and other not in self.names:
                    return node
            if name[1:] in self.known and name[0].isalpha():
                raise FormulaError(
                    f"{name} could be one coefficient or a product. Write {name[0]}*{name[1:]}, "
                    "or give the coefficient another name."
                )
            self.coefficients.append(name)
        return coefficient(self.coefficients.index(name))

    def unexpected(self, wanted: str) -> FormulaError:
        token = self.ahead[-1]
        if token.kind == "end":
            return FormulaError(f"The formula ends where it needs {wanted}.")
        hint = " Write decimals with a point; a function takes one value." * (token.text == ",")
        return FormulaError(f"The formula has {token.text!r} where it needs {wanted}.{hint}")
