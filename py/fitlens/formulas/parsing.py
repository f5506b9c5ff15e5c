"""The one parser of typed arithmetic. Only what is listed here can appear in a formula."""

import math
from collections.abc import Callable, Iterable, Mapping

from ..errors import FormulaError
from ..formatting import format_list, listed, shortened
from .expressions import FUNCTIONS, Node, apply, number
from .tokens import Token, is_word, quoted, tokenise

MAX_DEPTH = 40
CLOSERS = {"(": ")", "[": "]", "{": "}"}
FUNCTION_NAMES = (
    {name: name for name in FUNCTIONS}
    | {f"arc{name[1:]}": name for name in FUNCTIONS if name[0] == "a" and name != "abs"}
    | {"log": "ln"}
)
_HINTS = {
    ",": "Write decimals with a point; a function takes one value.",
    "=": "To compare, write ==.",
    "%": "Write a percentage as a plain number.",
    **dict.fromkeys("'\"`‘’“”", "Close the quotation."),
}


def parse_quantity(text: str, known: Mapping[str, Node]) -> Node:
    """Arithmetic on the `known` names and no others, such as 4*pi^2/slope."""
    return Parser(text, known).whole()


class Parser:
    """Recursive descent: a sum of products of signed powers of atoms.

    Each name in `known` stands for its node. Subclasses add conditions, or a textbook's shorthand.
    """

    noun = "name"
    functions: Mapping[str, str] = FUNCTION_NAMES

    def __init__(
        self, text: str, known: Mapping[str, Node], bare: Iterable[str] | None = None
    ) -> None:
        self.text, self.known = text, known
        self.tokens = tokenise(text, known if bare is None else bare)
        self.ahead = self.tokens[::-1]
        self.depth = 0

    # Tokens

    @property
    def next(self) -> Token:
        """The token that is to be read next."""
        return self.ahead[-1]

    def at(self, *symbols: str) -> bool:
        """Whether one of these symbols or keywords comes next."""
        return self.next.kind in ("symbol", "word") and self.next.text in symbols

    def take(self, *symbols: str) -> str | None:
        """The next token, which is consumed, if it is one of these."""
        return self.ahead.pop().text if self.at(*symbols) else None

    def expect(self, symbol: str, wanted: str) -> None:
        """Consume the symbol, which must come next."""
        if not self.take(symbol):
            raise self.unexpected(wanted)

    def nested(self, rule: Callable[[], Node]) -> Node:
        """What the rule reads, one level deeper."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(
                f"The formula is nested too deeply; the limit is {MAX_DEPTH} levels."
            )
        result = rule()
        self.depth -= 1
        return result

    # Grammar

    def whole(self) -> Node:
        """All of the text, as one expression."""
        expression = self.expression()
        if self.next.kind != "end":
            raise self.unexpected("an operator such as + or *")
        return expression

    def expression(self) -> Node:
        """Whatever may stand between brackets."""
        return self.sum()

    def sum(self) -> Node:
        """a + b − c"""
        total = self.product()
        while sign := self.take("+", "-"):
            total = self.operation(sign, total, self.product())
        return total

    def product(self) -> Node:
        """a * b / c"""
        result = self.signed()
        while operator := self.take("*", "/"):
            result = self.operation(operator, result, self.signed())
        return result

    def signed(self) -> Node:
        """−a^b, which is −(a^b)"""
        if sign := self.take("+", "-"):
            operand = self.nested(self.signed)
            return self.operation("negate", operand) if sign == "-" else operand
        return self.nested(self.power)

    def power(self) -> Node:
        """a^b, or e^b"""
        if self.at("e") and self.ahead[-2].text == "^" and self.is_free("e"):
            del self.ahead[-2:]
            return self.operation("exp", self.exponent_of_e())
        base = self.atom()
        return self.operation("^", base, self.signed()) if self.take("^") else base

    def exponent_of_e(self) -> Node:
        """What follows e^"""
        return self.signed()

    def atom(self) -> Node:
        """A number, a name, a function's value, or an expression in brackets."""
        if opener := self.take(*CLOSERS):
            inner = self.expression()
            self.expect(CLOSERS[opener], f"a closing {CLOSERS[opener]}")
            return inner
        if self.next.kind not in ("number", "word", "name"):
            raise self.unexpected("a number, a name or a bracket")
        token = self.ahead.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise self.error(token, "This number is too large", "Keep numbers below 1e308.")
            return number(float(token.text))
        function = self.functions.get(token.text.lower()) if token.kind == "word" else None
        if function and self.at(*CLOSERS):
            return self.operation(function, self.atom())
        if token.text in self.known:
            return self.known[token.text]
        if self.is_free(token.text):
            if token.text.lower() in ("pi", "π"):
                return Node("pi")
            if function:
                remedy = f"Give it brackets, as in {token.text}(x)."
                raise self.error(token, f"{token.text} is a function", remedy)
        return self.unknown(token)

    def operation(self, kind: str, *operands: Node) -> Node:
        """The node for an operator or function whose operands have just been read."""
        return apply(kind, *operands)

    def is_free(self, word: str) -> bool:
        """Whether the word has not been given a meaning of its own."""
        return word not in self.known

    def unknown(self, token: Token) -> Node:
        """What a name that is not known stands for. Here it is a mistake."""
        if self.at("(") and not any(name.startswith(token.text) for name in self.known):
            raise self.no_function(token)
        raise self.error(token, f"There is no {self.noun} “{token.text}”", self.remedy_for(token))

    # Errors

    def error(self, token: Token, cause: str, remedy: str) -> FormulaError:
        """An error that names the cause, the token's place and the remedy."""
        place = f"at character {token.start + 1} of “{shortened(self.text, 60)}”"
        return FormulaError(f"{cause} ({place}). {remedy}".strip())

    def unexpected(self, wanted: str) -> FormulaError:
        """The error for a token that cannot come next."""
        token = self.next
        if token.kind == "end":
            return FormulaError(f"The formula ends where it needs {wanted}.")
        found = self.text[token.start : token.end]
        hint = _HINTS.get(found, "Correct it or take it out.")
        if token.kind in ("word", "name", "number") or self.at(*CLOSERS):
            hint = "To multiply, write *. Put a name with spaces or signs in `backquotes`."
        return self.error(token, f"The formula has {found!r} where it needs {wanted}", hint)

    def no_function(self, token: Token) -> FormulaError:
        """The error for a call of something that is not on the list."""
        remedy = f"To multiply, write {token.text}*(…). The functions are "
        functions = format_list(sorted(self.functions))
        return self.error(token, f"There is no function {token.text!r}", f"{remedy}{functions}.")

    def remedy_for(self, token: Token) -> str:
        """The known name that was most likely meant or, failing that, a list of them."""
        from difflib import get_close_matches

        typed = token.text.lower()
        spelt = {n.lower(): n if is_word(n) else quoted(n, "`") for n in self.known}
        close = get_close_matches(typed, spelt, 1, 0.7) or [n for n in spelt if typed in n]
        if close:
            return f"Did you mean {spelt[close[0]]}?"
        return f"Use one of {listed(list(spelt.values()), 12)}."
