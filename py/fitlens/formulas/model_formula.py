"""Linear models in R's notation, such as log(price) ~ log(area) * district + I(age^2)."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..errors import FormulaError
from ..inputs import MAX_PREDICTORS
from .columns import ColumnParser, NamedColumns, names_in
from .expressions import FUNCTIONS, Node, holds_text, variable
from .parsing import MAX_DEPTH
from .source import as_plain, as_r, as_text
from .tokens import Token

Product = tuple[Node, ...]  # The empty product is the intercept.

_IN_I = "Put arithmetic inside I( ), as in {}."
_OPERATOR_HINTS = {
    "/": _IN_I.format("I(a/b)"),
    "~": "A model has just one ~.",
    "or": "Random effects cannot be fitted. Add the group as a term.",
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), "Put a condition inside I( )."),
}
_FUNCTION_HINTS = {
    "poly": "Write out the powers, as in x + I(x^2).",
    "scale": "Write I((x - mean(x)) / sd(x)).",
    "offset": "Subtract it on the left, as in I(y - z) ~ x.",
    "diff": "Compute the differences as a column first.",
    "relevel": "Choose the level with reference={column: level}.",
}


class ModelFormula(NamedTuple):
    """A model as data. Each of the `effects` is one expression, or several that interact.

    `str` writes it out so that `parse_model` reads it back the same.
    """

    response: Node
    effects: tuple[Product, ...]
    intercept: bool = True

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns on the right-hand side, in order of appearance."""
        parts = (part for effect in self.effects for part in effect)
        return tuple(dict.fromkeys(name for part in parts for name in names_in(part)))

    def as_r(self) -> str:
        """The formula for R's lm()."""
        return self._write(as_r)

    def plain(self) -> str:
        """The formula to be read, with no backquotes."""
        return self._write(as_plain)

    def names(self) -> dict[Node, str]:
        """What a fit calls each expression, and each power's base: log(T (s)), for log(`T (s)`).

        Backquotes stay only where two would otherwise have the same name.
        """
        parts = [self.response, *(part for effect in self.effects for part in effect)]
        parts += [part.operands[0] for part in parts if part.kind == "^"]
        plain = {part: part_text(part, as_plain) for part in parts}
        counts = Counter(plain.values())
        return {part: part_text(part) if counts[name] > 1 else name for part, name in plain.items()}

    def abridged(self) -> str:
        """The text with a dot for the plain columns. It suits data that have no other columns."""
        plain = [(variable(name),) for name in self.predictors]
        others = self._replace(effects=tuple(e for e in self.effects if e not in plain))
        unwanted = [part_text(*effect) for effect in plain if effect not in self.effects]
        return " - ".join([f"{others} + .", *unwanted])

    def __str__(self) -> str:
        return self._write(as_text)

    def _write(self, source: Callable[[Node], str]) -> str:
        effects = [":".join(part_text(part, source) for part in effect) for effect in self.effects]
        right = " + ".join(effects if self.intercept else ["0", *effects]) or "1"
        return f"{part_text(self.response, source)} ~ {right}"


def part_text(part: Node, source: Callable[[Node], str] = as_text) -> str:
    """One expression as a model writes it: area, log(area) or I(age^2)."""
    bare = part.kind in FUNCTIONS or part.kind in ("variable", "factor")
    return source(part) if bare else f"I({source(part)})"


def parse_model(text: str, columns: NamedColumns) -> ModelFormula:
    """Read R's notation: + - : * and brackets, (a + b)^2, 0 +, I(), factor() and functions."""
    return _ModelParser(text, columns).model()


class _Sum(NamedTuple):
    """Some effects, and whether an intercept was asked for, refused or not mentioned."""

    effects: list[Product]
    intercept: bool | None = None


class _ModelParser(ColumnParser):
    """From loosest to tightest: + and -, then *, then :, then ^."""

    functions = {name: kind for name, kind in ColumnParser.functions.items() if kind != "diff"} | {
        "as.factor": "factor"
    }

    def model(self) -> ModelFormula:
        if not any(token[:2] == ("symbol", "~") for token in self.tokens):
            raise FormulaError("A model needs a ~ after what it predicts, as in y ~ x + group.")
        start = self.next
        self.response = self._checked(self.expression(), start)
        if self.response.kind == "factor" or (
            self.response.kind == "variable" and holds_text(self.columns[self.response.value])
        ):
            raise self.error(start, "The response must be a number", "Put groups after the ~.")
        self.expect("~", "~")
        effects, intercept = self._sum()
        if self.next.kind != "end":
            raise self._stray("+, -, * or :")
        if not effects and intercept is False:
            raise FormulaError("With no term and no intercept there is nothing to fit. Add one.")
        return ModelFormula(self.response, tuple(effects), intercept is not False)

    def atom(self) -> Node:
        if self.at("I") and self.ahead[-2].text == "(":
            self.ahead.pop()
        elif self.at("C") and self.ahead[-2].text == "(":  # As statsmodels spells it.
            self.ahead.pop()
            return self.operation("factor", super().atom())
        elif self.at(*_FUNCTION_HINTS) and self.ahead[-2].text == "(":
            name = self.next.text
            raise self.error(self.next, f"There is no function {name!r}", _FUNCTION_HINTS[name])
        return super().atom()

    def _sum(self) -> _Sum:
        effects, intercept = list[Product](), None
        sign: str | None = self.take("+", "-") or "+"
        while sign:
            more = self._crossed()
            if more.intercept is not None:
                intercept = more.intercept == (sign == "+")
            if sign == "+":
                effects = self._distinct([*effects, *more.effects])
            else:
                unwanted = set(map(frozenset, more.effects))
                effects = [effect for effect in effects if frozenset(effect) not in unwanted]
            sign = self.take("+", "-")
        return _Sum(effects, intercept)

    def _crossed(self) -> _Sum:
        left = self._interaction()
        while self.at("*"):
            sign, right = self.ahead.pop(), self._interaction()
            both = self._products(left, right, sign)
            left = _Sum(self._distinct([*left.effects, *right.effects, *both]))
        return left

    def _interaction(self) -> _Sum:
        left = self._to_order()
        while self.at(":"):
            sign = self.ahead.pop()
            left = _Sum(self._products(left, self._to_order(), sign))
        return left

    def _to_order(self) -> _Sum:
        base = result = self._operand()
        if not self.at("^"):
            return base
        sign, order = self.ahead.pop(), self.next
        if len(base.effects) < 2 or not order.text.isdecimal() or not order.text.strip("0"):
            cause = "In a model, ^ crosses the terms of a sum, as in (a + b + c)^2"
            raise self.error(sign, cause, "For a power, write I(x^2).")
        for _ in range(min(int(self.ahead.pop().text), len(base.effects)) - 1):
            result = _Sum(self._distinct([*base.effects, *self._products(result, base, sign)]))
        return result

    def _operand(self) -> _Sum:
        start = self.next
        if self.take("("):
            self.depth += 1
            if self.depth > MAX_DEPTH:
                raise self.error(start, "The brackets are nested too deeply", "Use fewer.")
            inner = self._sum()
            self.depth -= 1
            if not self.take(")"):
                raise self._stray("a closing )")
            return inner
        if self.take("."):
            others = (name for name in self.columns if name not in names_in(self.response))
            return _Sum(self._distinct((variable(name),) for name in others))
        if start.kind == "number":
            if start.text not in ("0", "1"):
                raise self.error(start, "A number is not a term", _IN_I.format("I(2*x)"))
            return _Sum([], self.ahead.pop().text == "1")
        if start.kind == "text":
            raise self.error(start, "Text is not a term", "Put a column's name in `backquotes`.")
        part = self._checked(self.atom(), start)
        if part == self.response:
            raise self.error(start, "The response cannot predict itself", "Take it out here.")
        return _Sum([(part,)])

    def _checked(self, part: Node, start: Token) -> Node:
        if not names_in(part):
            raise self.error(start, "This uses no column", "Name one, or take it out.")
        if part.kind == "factor" and part.operands[0].kind != "variable":
            raise self.error(start, "factor( ) takes one column", "Compute that column first.")
        return part

    def _products(self, left: _Sum, right: _Sum, sign: Token) -> list[Product]:
        if left.intercept is not None or right.intercept is not None:
            raise self.error(sign, "A number cannot interact", "Put 0 + at the model's start.")
        pairs = ((*a, *b) for a in left.effects for b in right.effects)
        return self._distinct(tuple(dict.fromkeys(pair)) for pair in pairs)

    def _distinct(self, effects: Iterable[Product]) -> list[Product]:
        found: dict[frozenset[Node], Product] = {}
        for effect in effects:
            found.setdefault(frozenset(effect), effect)
            if len(found) > 2 * MAX_PREDICTORS:  # Some may yet be taken out.
                raise FormulaError(
                    f"The model has too many terms; the limit is {MAX_PREDICTORS}. Use fewer.",
                    "limit",
                )
        return list(found.values())

    def _stray(self, wanted: str) -> FormulaError:
        token = self.next
        if token.kind == "end":
            return self.unexpected(wanted)
        hint = "Join terms with +. Put a name with spaces or signs in `backquotes`."
        found = self.text[token.start : token.end]
        cause = f"The model has {found!r} where it needs {wanted}"
        return self.error(token, cause, _OPERATOR_HINTS.get(token.text, hint))
