"""A curve's formula, as typed or as a textbook prints it: a*exp(-k*x)+c, or Ae^(-kx)+C.

A word such as "ae" may be one coefficient or a product. It is a product unless that leaves
coefficients which no data could tell apart, as in a*mu^x.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import FormulaError
from ..numerics import Array, quiet
from .derivatives import jacobian
from .equation import tidy_signs
from .expressions import Node, apply, coefficient, number, summands, variable
from .parsing import CLOSERS, FUNCTION_NAMES, Parser
from .tokens import Token, tokenise

MAX_COEFFICIENTS = 30

_SYMBOL = r"[^\W\d_](?:_?(?:\d+|max)|[₀-₉]+)?"  # a, b1, k_2, v₀, Vmax
_GREEK = ("pi", "mu", "nu", "xi")

Products = Mapping[str, tuple[str, ...]]


class Formula(NamedTuple):
    """An expression, and the names of its coefficients in the order of their indices."""

    expression: Node
    coefficients: tuple[str, ...]

    def named(self) -> Node:
        """The expression with each coefficient's name in its place, to be written out."""
        return self.expression.rewrite(
            lambda node: (
                variable(self.coefficients[node.value]) if node.kind == "coefficient" else node
            )
        ).rewrite(tidy_signs)


def read_curve(text: str, predictors: Sequence[str], declared: Sequence[str] = ()) -> Formula:
    """A formula in the predictors. A single predictor may be called x instead.

    A formula that does call it x is free to use its letter for a coefficient, as y = mx + b does
    for a column called m.
    """
    known = {name: variable(name) for name in predictors}
    if len(known) > 1 or "x" in (*declared, *known):
        return parse_formula(text, known, declared)
    name, only = known.popitem()
    by_either = parse_formula(text, {name: only, "x": only}, declared)
    if len(name) > 1 and name in text and name not in declared:
        return by_either
    try:
        by_x = parse_formula(text, {"x": only}, declared)
    except FormulaError:
        return by_either
    is_better = by_x.expression.holds(only) and (
        name in declared or _redundancy(by_x) <= _redundancy(by_either)
    )
    return by_x if is_better else by_either


def parse_formula(text: str, known: Mapping[str, Node], declared: Sequence[str] = ()) -> Formula:
    """Names in `known` stand for its nodes. Others are coefficients, the `declared` ones first."""
    products = dict(_possible_products(text, known, declared))
    parser = _CurveParser(text, known, declared, products)
    formula = parser.formula()
    # Whoever writes b*x may mean one name by sx or Ks, and so may whoever divides x by dx.
    # Otherwise bx is never in doubt.
    may_be_names = "*" in text or re.search(r"\)\s*/\s*[dΔδsσw]\w\b", text)
    spelt_out = {token.text for token in parser.tokens} & {*known} if may_be_names else set()
    for word in [word for word in products if word[1:] not in known or word[1:] in spelt_out]:
        others = {other: pieces for other, pieces in products.items() if other != word}
        try:
            whole = _CurveParser(text, known, declared, others).formula()
        except FormulaError:
            continue
        wins_ties = word[1:] in spelt_out and not _is_constant_term(word, whole)
        if word in parser.plain_powers or _redundancy(whole) < _redundancy(formula) + wins_ties:
            formula, products = whole, others
    if len(formula.coefficients) > MAX_COEFFICIENTS:
        raise FormulaError(
            f"The formula has too many coefficients; the limit is {MAX_COEFFICIENTS}."
        )
    return formula


def _is_constant_term(name: str, formula: Formula) -> bool:
    """Whether the coefficient is in a term with no predictor, as bx would be in a*x^2 + bx."""
    leaf = coefficient(formula.coefficients.index(name))
    terms = [term for term in summands(formula.expression) if term.holds(leaf)]
    return any(all(node.kind != "variable" for node in term.walk()) for term in terms)


def _possible_products(
    text: str, known: Mapping[str, Node], declared: Sequence[str]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each word that could be a product, such as bx, 2πft, ae^… or Asin(…), with its factors."""
    tokens = tokenise(text, known)
    words = {token.text for token in tokens if token.kind in ("word", "name")}
    names = [name for name, node in known.items() if node.kind == "variable"]
    names += [n.swapcase() for n in names if len(n) == 1 and not any(w[-1:] == n for w in words)]
    x = "|".join(map(re.escape, names)) or "(?!)"
    function = "|".join(FUNCTION_NAMES)
    first = rf"(pi|π)?({_SYMBOL})??(pi|π)?" + (rf"({x})??" if len({*known.values()}) > 1 else "()")
    has_short_product = any(word[1:] in names for word in words - {*known, *declared})
    for token, after in pairwise(tokens):
        word = token.text
        if token.kind != "word" or word in (*known, *declared, *_GREEK):
            continue
        # Asin(x) is A·sin(x). asin(x) is the arcsine, except in asin(bx).
        could_multiply = word.istitle() or (has_short_product and "*" not in text)
        if word.lower() in FUNCTION_NAMES and not (could_multiply and word[1:] in FUNCTION_NAMES):
            continue
        endings = []
        if word[1:] in known or "*" not in text or words.isdisjoint(names):
            endings.append(rf"({x})")
        if "*" not in text:
            endings.append(rf"({x})?(ln|log)({x})")
        if after.text == "^":
            endings += [rf"({x})?(e)", *[r"([a-z])"] * ("*" not in text)]
        if after.text in (*CLOSERS, *names):
            endings.append(rf"({x})?({function})")
        patterns = [rf"({_SYMBOL})({function})"] * (word.lower() in FUNCTION_NAMES)
        matches = (re.fullmatch(p, word) for p in patterns or [first + end for end in endings])
        match = next(filter(None, matches), None)
        if not match and "*" not in text and word[-2:] in words:  # abx beside bx
            match = re.fullmatch(rf"({_SYMBOL})({_SYMBOL})({x})", word)
        if match and len(set(factors := tuple(filter(None, match.groups())))) > 1:
            yield word, factors


@quiet
def _redundancy(formula: Formula) -> int:
    """How many of the coefficients could go without changing the curves that can be drawn."""
    count, source = len(formula.coefficients), random.Random(0)

    def draw(low: float, high: float, size: int) -> Array:
        return np.array([source.uniform(low, high) for _ in range(size)])

    tame = formula.expression.rewrite(
        lambda node: number(0.5) if node.kind == "number" and abs(node.value) > 10 else node
    )
    x = {node.value: draw(0.7, 2, 60) for node in tame.walk() if node.kind == "variable"}
    slopes = jacobian(tame, x, draw(0.2, 0.45, count), range(count), (60,))[1]
    slopes /= np.abs(slopes).max(axis=1, keepdims=True) + 1e-300
    return count - int(np.linalg.matrix_rank(slopes, 1e-10)) if count else 0


class _CurveParser(Parser):
    """Unknown names are coefficients, and factors may stand side by side."""

    def __init__(
        self, text: str, known: Mapping[str, Node], declared: Sequence[str], products: Products
    ) -> None:
        super().__init__(text, known)
        self.coefficients, self.products = list(declared), products
        self.names = {name for t in self.tokens for name in products.get(t.text, [t.text])}
        self.plain_powers = set[str]()  # such as Kd in Kd^n, whose exponent has no x
        self.is_between_bars = False

    def formula(self) -> Formula:
        return Formula(self.whole(), tuple(self.coefficients))

    def at_factor(self) -> bool:
        return self.next.kind in ("word", "name") or self.at(*CLOSERS, "√") or self.at_opening_bar()

    def at_opening_bar(self) -> bool:
        return self.text[self.next.start : self.next.end] == "|" and not self.is_between_bars

    def product(self) -> Node:
        result, divided = self.signed(), False
        while True:
            if operator := self.take("*", "/"):
                divided = operator == "/"
            elif not self.at_factor():
                return result
            elif divided:
                cause = "A product after / could be read two ways"
                raise self.error(self.next, cause, "Add brackets or *.")
            result = apply(operator or "*", result, self.signed())

    def power(self) -> Node:
        """A word's factors stay together, as in e^-kx, but only the last takes a power."""
        word = self.next
        if word.kind != "word" or word.text not in self.products:
            return super().power()
        pieces = self.products[word.text]
        self.ahead[-1:] = [word._replace(text=piece) for piece in reversed(pieces)]
        result = last = self.signed()
        while self.next.start == word.start:
            result = apply("*", result, last := self.signed())
        if not any(node.kind == "variable" for node in last.walk()):
            self.plain_powers.add(word.text)
        return result

    def exponent_of_e(self) -> Node:
        """In e^-2x and Ae^-E/x the x is in the exponent, and in Ae^-x/τ the τ.

        With no product such as Ae, nothing marks e^-x/b as a textbook's, and ^ comes before /.
        """
        digits = next(token for token in reversed(self.ahead) if token.text not in ("+", "-"))
        is_decay = self.at("-") and self.products and "*" not in self.text
        exponent = self.signed()
        if digits.kind == "number" and self.next.kind == "word" and self.next.start == digits.end:
            return apply("*", exponent, self.signed())
        divisor = self.ahead[-2] if is_decay and self.at("/") else None
        taken = self.known if any(node.kind == "variable" for node in exponent.walk()) else ()
        if divisor and divisor.kind in ("word", "number") and divisor.text not in taken:
            self.ahead.pop()
            return apply("/", exponent, self.signed())
        return exponent

    def atom(self) -> Node:
        """√x and |x| are functions. Among factors with no * between them, so is ln x."""
        if self.take("√"):
            return apply("sqrt", self.nested(self.power))
        if self.at_opening_bar():
            self.ahead.pop()
            self.is_between_bars = True
            inner = self.expression()
            self.expect("or", "a closing |")
            self.is_between_bars = False
            return apply("abs", inner)
        if "*" not in self.text and self.at(*FUNCTION_NAMES) and self.is_free(self.next.text):
            has_argument = self.ahead[-2].kind != "end" and self.ahead[-2].text in self.known
            if has_argument and self.ahead[-3].text in ("+", "-", ")", ""):
                return apply(FUNCTION_NAMES[self.ahead.pop().text], super().atom())
        return super().atom()

    def is_free(self, word: str) -> bool:
        return word not in self.known and word not in self.coefficients

    def unknown(self, token: Token) -> Node:
        name = token.text
        if name not in self.coefficients:
            if self.at(*CLOSERS) and len(name) > 2 and not re.fullmatch(_SYMBOL, name):
                raise self.no_function(token)
            for other, node in self.known.items():
                if other.lower() == name.lower() and other not in self.names:
                    return node
            if token.kind == "word" and "." in name:
                cause = f"{name} has a '.' but is not a predictor"
                raise self.error(token, cause, "To multiply, write *.")
            self.coefficients.append(name)
        return coefficient(self.coefficients.index(name))
