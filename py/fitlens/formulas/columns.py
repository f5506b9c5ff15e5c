"""Expressions over named columns, for computed columns, filters and a model's terms.

A condition is 1, 0, or NaN where a missing value leaves it open, as in R.
"""

import re
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from ..numerics import Mask, quiet
from .expressions import (
    COMPARISONS,
    CONDITIONS,
    SUMMARIES,
    Node,
    apply,
    evaluate,
    holds_text,
    number,
    variable,
)
from .parsing import CLOSERS, FUNCTION_NAMES, Parser
from .tokens import WORD, Token, quoted

KEYWORDS = ("and", "or", "not", "in")
_DATE = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?"


class NamedColumns(Protocol):
    """A table, or {name: array}. Numbers are NaN where missing, and text is ""."""

    def __iter__(self) -> Iterator[str]: ...
    def __getitem__(self, name: str, /) -> Any: ...


def parse_expression(text: str, columns: NamedColumns) -> Node:
    """Read an expression such as price / area^2. Every name must be one of the columns."""
    return ColumnParser(text, columns).whole()


def parse_condition(text: str, columns: NamedColumns) -> Node:
    """Read an expression that is true or false of each row, such as area < 4000."""
    parser = ColumnParser(text, columns)
    first = parser.next
    return parser.condition(parser.whole(), first)


@quiet
def compute(expression: Node, columns: NamedColumns) -> np.ndarray[Any, Any]:
    """A value for each row. It is NaN where an input is missing or the result is not finite."""
    values = np.asarray(evaluate(expression, columns, ()))
    if not holds_text(values):
        values = np.where(np.isfinite(values), values + 0.0, np.nan)
    return values if values.ndim else np.full(len(columns[next(iter(columns))]), values)


def rows_where(condition: Node, columns: NamedColumns) -> Mask:
    """The rows of which the condition is true. Those that it leaves open go, as in R's subset."""
    return np.asarray(compute(condition, columns) == 1)


def names_in(expression: Node) -> tuple[str, ...]:
    """The columns that the expression uses, in order of appearance."""
    return tuple(dict.fromkeys(node.value for node in expression.walk() if node.kind == "variable"))


def renamed(expression: Node, old: str, new: str) -> Node:
    """The expression with one column called by another name."""
    return expression.rewrite(lambda node: variable(new) if node == variable(old) else node)


@quiet
def with_summaries_fixed(expression: Node, columns: NamedColumns) -> Node:
    """mean(x), sd(x) and the like replaced by their values here, so that new rows use the same."""
    return expression.rewrite(
        lambda node: number(float(evaluate(node, columns, ()))) if node.kind in SUMMARIES else node
    )


def _called(text: Node) -> str:
    return "factor" if text.kind == "factor" else str(text.value)


class ColumnParser(Parser):
    """Arithmetic, with comparisons, and, or, not, in, quoted text and summaries of a column."""

    noun = "column"
    functions = (
        FUNCTION_NAMES
        | {name: name for name in SUMMARIES}
        | {"missing": "missing", "is.na": "missing", "factor": "factor", "diff": "diff"}
    )

    def __init__(self, text: str, columns: NamedColumns) -> None:
        self.columns = columns
        known = {name: variable(name) for name in columns}
        # A column called "a - b" needs backquotes if a and b are columns too.
        words = {*known, *self.functions, *KEYWORDS}
        bare = (name for name in known if not words.issuperset(re.findall(WORD, name)))
        super().__init__(text, known, bare)

    def expression(self) -> Node:
        """a or b"""
        return self._joined("or")

    def _joined(self, keyword: str) -> Node:
        starts, parts = list[Token](), list[Node]()
        while not parts or self.take(keyword):
            starts.append(self.next)
            parts.append(self._joined("and") if keyword == "or" else self._negation())
        result = parts[0] if len(parts) == 1 else self.condition(parts[0], starts[0])
        for part, start in zip(parts[1:], starts[1:], strict=True):
            result = apply(keyword, result, self.condition(part, start))
        return result

    def _negation(self) -> Node:
        if not self.take("not"):
            return self._comparison()
        start = self.next
        return apply("not", self.condition(self.nested(self._negation), start))

    def _comparison(self) -> Node:
        left = self.sum()
        if self.take("not"):
            self.expect("in", "“in”")
            return apply("not", self._membership(left))
        if self.take("in"):
            return self._membership(left)
        result = None
        while self.at(*COMPARISONS):  # 1 < x < 5 is 1 < x and x < 5.
            sign, right = self.ahead.pop(), self.sum()
            link = apply(sign.text, self._like(left, right, sign), self._like(right, left, sign))
            if self._is_text(link.operands[0]) and sign.text not in ("==", "!="):
                raise self.error(sign, "Text has no order", "Compare it with ==, != or in.")
            if Node("text", value="") == right:  # Empty text is what is missing.
                link = apply("missing", left)
                link = link if sign.text == "==" else apply("not", link)
            result, left = apply("and", result, link) if result else link, right
        return result or left

    def _membership(self, left: Node) -> Node:
        self.take("c")  # R's c(…)
        if not (opener := self.take(*CLOSERS)):
            raise self.unexpected("a list in brackets, such as ('a', 'b')")
        items = []
        while not self.take(CLOSERS[opener]):
            start, item = self.next, self.signed()
            if names_in(item):
                remedy = "List numbers, or text in quotes."
                raise self.error(start, "A list cannot hold a column", remedy)
            items.append(self._like(item, left, start))
            self._like(left, items[-1], start)
            if not self.at(CLOSERS[opener]):
                self.expect(",", f"a comma or a closing {CLOSERS[opener]}")
        return apply("in", left, *items)

    def _like(self, node: Node, other: Node, place: Token) -> Node:
        """One side of a comparison, as the same kind of thing as the other."""
        if not self._is_text(node) or self._is_text(other):
            return node
        if node.kind != "text":
            cause = f"“{_called(node)}” holds text, but is compared with a number"
            raise self.error(place, cause, "Put the value in quotes.")
        try:
            if re.fullmatch(_DATE, node.value):
                return Node("date", value=np.datetime64(node.value))
        except ValueError:
            pass
        remedy = "Write a number without quotes, or a date as '2024-12-31'."
        raise self.error(place, f"The text “{node.value}” is compared with numbers", remedy)

    def _is_text(self, node: Node) -> bool:
        return node.kind in ("text", "factor") or (
            node.kind == "variable" and holds_text(self.columns[node.value])
        )

    def condition(self, node: Node, start: Token) -> Node:
        """The node, which must be true or false."""
        if node.kind not in CONDITIONS:
            remedy = "Compare it with something, as in x > 0 or group == 'A'."
            raise self.error(start, "This is a value, where a condition is needed", remedy)
        return node

    def atom(self) -> Node:
        """Quoted text too."""
        if self.next.kind == "text":
            return Node("text", value=self.ahead.pop().text)
        return super().atom()

    def operation(self, kind: str, *operands: Node) -> Node:
        """Arithmetic, which text cannot take part in."""
        for operand in operands:
            if kind not in ("missing", "factor") and self._is_text(operand):
                name = _called(operand)
                place = next((t for t in self.tokens if t.text == name), self.next)
                cause = f"“{name}” is text, so it cannot be used in arithmetic"
                remedy = "Use a column of numbers, or compare the text with ==."
                if operand.kind == "text" and operand.value in self.known:
                    remedy = f"For the column, write {quoted(operand.value, '`')}."
                raise self.error(place, cause, remedy)
        return apply(kind, *operands)

    def remedy_for(self, token: Token) -> str:
        """After ==, != or in, the name may be text that lacks its quotes."""
        remedy = super().remedy_for(token)
        if re.search(r"[=!]=\s*$|\bin\b[^)\]]*$", self.text[: token.start]):
            return f"If it is text, write {quoted(token.text, chr(39))}. {remedy}"
        return remedy
