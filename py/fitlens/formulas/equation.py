"""A fitted model written out: as text, as LaTeX and as a spreadsheet formula."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..formatting import MINUS, format_number, split_number, superscript
from ..numerics import Array, extremes, largest
from .expressions import COMPARISONS, Node, apply, evaluate, number

# How tightly each operation holds its operands, from the loosest
OR, AND, NOT, COMPARISON, SUM, NEGATIVE, PRODUCT, POWER, ATOM = range(9)
_BINDING = {"+": SUM, "-": SUM, "negate": NEGATIVE, "*": PRODUCT, "/": PRODUCT, "^": POWER}
_BINDING |= {"or": OR, "and": AND, "not": NOT} | dict.fromkeys([*COMPARISONS, "in"], COMPARISON)


class Equation(NamedTuple):
    """An expression and the values of its coefficients."""

    expression: Node
    values: Array

    def digits_needed(self, probes: Mapping[str, Any]) -> int:
        """The fewest digits with which the equation gives predictions right to four digits."""
        exact = np.atleast_1d(evaluate(self.expression, probes, self.values))
        finite = np.isfinite(exact)
        exact = exact[finite]
        if not exact.any():
            return 4
        sizes = np.maximum(np.abs(exact), largest(exact) / 10)
        allowed = 0.5e-3 * 10 ** np.floor(np.log10(sizes))
        if change := np.ptp(exact):  # A small change on a large base must still show.
            allowed = np.minimum(allowed, change / 1000)
        for digits in range(4, 17):
            rounded = [float(f"{value:.{digits - 1}e}") for value in self.values.tolist()]
            typed = np.atleast_1d(evaluate(self.expression, probes, rounded))[finite]
            if (np.abs(typed - exact) <= allowed).all():
                return digits
        return 17

    def write(self, style: "Text") -> str:
        """The expression in this style, with the coefficients' values in their places."""

        def fill(node: Node) -> Node:
            if node.kind == "coefficient":
                value = float(self.values[node.value])
                node = number(value)._replace(kind="estimate")
            if node.kind in ("number", "estimate") and node.value < 0:
                return apply("negate", node._replace(value=-node.value))
            return tidy_signs(node)

        return style.write(self.expression.rewrite(fill))


def round_origin(x: Array) -> float:
    """A round x₀ at the data's edge if x is far from zero, as years are; otherwise 0."""
    low, high = extremes(x)
    span, near = high - low, min(abs(low), abs(high))
    if span == 0 or near < 10 * span:
        return 0.0
    step = 10.0 ** math.ceil(math.log10(span) - 0.5)
    return float(f"{math.copysign(near // step * step, low):.15g}")


def tidy_signs(node: Node) -> Node:
    """Move minus signs outwards, so that a + (−2)·x is written a − 2·x."""
    kind, operands = node.kind, node.operands
    if kind == "negate" and operands[0].kind == "negate":
        return operands[0].operands[0]
    if kind in ("*", "/") and operands[0].kind == "negate":
        return apply("negate", apply(kind, operands[0].operands[0], operands[1]))
    if kind in ("+", "-") and operands[1].kind == "negate":
        return apply("-" if kind == "+" else "+", operands[0], operands[1].operands[0])
    return node


class Text:
    """Plain text, as it would be typed into a calculator. The other styles change its details."""

    minus, times, over, pi = MINUS, "·", "/", "π"
    signs = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "not": "not "}  # noqa: RUF012

    def __init__(self, digits: int, ln: str = "ln") -> None:
        self.digits, self.ln = digits, ln

    def write(self, node: Node, binding: int = OR) -> str:
        """The node, in brackets if it holds together less tightly than its place requires."""
        text = self._write(node)
        own = _BINDING.get(node.kind, ATOM)
        if node.kind in ("number", "estimate") and "×" in text.replace(r"\times", "×"):
            own = PRODUCT
        if node.kind == "number" and node.value < 0:
            own = NEGATIVE
        return self.bracket(text) if own < binding else text

    def _write(self, node: Node) -> str:
        match node.kind, node.operands:
            case "estimate", _:
                return self.number(node.value, self.digits)
            case "number", _:
                return self.number(node.value, 15)
            case "pi", _:
                return self.pi
            case "variable", _:
                return self.variable(node.value)
            case "indicator", _:
                return self.indicator(*node.value)
            case "text", _:
                return self.text(node.value)
            case "date", _:
                return self.date(node)
            case "in", (value, *items):
                return self.membership(value, items)
            case kind, operands if _BINDING.get(kind, ATOM) <= COMPARISON:
                return self.condition(kind, operands)
            case "negate", (operand,):
                return self.negative(operand)
            case "+" | "-", (left, right):
                sign = "+" if node.kind == "+" else self.minus
                return f"{self.write(left, SUM)} {sign} {self.write(right, PRODUCT)}"
            case "*", (left, right):
                return self.write(left, PRODUCT) + self.times + self.write(right, PRODUCT)
            case "/", (top, bottom):
                return self.fraction(top, bottom)
            case "^", (base, power):
                return self.power(base, power)
        return self.function(node.kind, node.operands[0])

    def bracket(self, text: str) -> str:
        """The text in brackets."""
        return f"({text})"

    def number(self, value: float, digits: int) -> str:
        """A number to so many significant digits."""
        return format_number(float(value), digits, trim=True)

    def variable(self, name: str) -> str:
        """A column's name."""
        return name

    def indicator(self, name: str, level: str) -> str:
        """1 in the rows where the column has this level, and otherwise 0."""
        return f"[{name} = {level}]"

    def text(self, text: str) -> str:
        """Quoted text."""
        return f"“{text}”"

    def date(self, date: Node) -> str:
        """A date, as quoted text."""
        return self.text(str(date.value).replace("T", " "))

    def condition(self, kind: str, operands: tuple[Node, ...]) -> str:
        """A comparison, and, or, or not."""
        sign = self.signs.get(kind, kind)
        if kind == "not":
            return sign + self.write(operands[0], ATOM)
        binding = SUM if kind in COMPARISONS else _BINDING[kind]
        return f" {sign} ".join(self.write(operand, binding) for operand in operands)

    def membership(self, value: Node, items: list[Node]) -> str:
        """value in (items)"""
        return f"{self.write(value, SUM)} in {self.bracket(', '.join(map(self.write, items)))}"

    def negative(self, operand: Node) -> str:
        """−operand"""
        return self.minus + self.write(operand, PRODUCT)

    def fraction(self, top: Node, bottom: Node) -> str:
        """top/bottom"""
        return f"{self.write(top, PRODUCT)}{self.over}{self.write(bottom, POWER)}"

    def power(self, base: Node, power: Node) -> str:
        """base^power"""
        if power.kind == "number" and power.value in range(2, 100):
            return self.write(base, ATOM) + superscript(int(power.value))
        return f"{self.write(base, ATOM)}^{self.write(power, ATOM)}"

    def function(self, name: str, operand: Node) -> str:
        """name(operand)"""
        return f"{self.ln if name == 'ln' else name}({self.write(operand)})"


class Latex(Text):
    """Mathematics for pdflatex with amsmath."""

    minus, times, pi = "-", r" \cdot ", r"\pi"
    signs = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"} | {
        "and": r"\land",
        "or": r"\lor",
        "not": r"\lnot ",
    }

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def number(self, value: float, digits: int) -> str:
        figures, power = split_number(value, digits, trim=True)
        return rf"{figures} \times 10^{{{power}}}" if power else figures

    def variable(self, name: str) -> str:
        if len(name) == 1 and name.isascii() and name.isalpha():
            return name
        return self.text(name)

    def text(self, text: str) -> str:
        from .latex_text import latex_text

        return latex_text(text)

    def membership(self, value: Node, items: list[Node]) -> str:
        return rf"{self.write(value, SUM)} \in \{{{', '.join(map(self.write, items))}\}}"

    def indicator(self, name: str, level: str) -> str:
        return rf"[{self.variable(name)} = {self.text(level)}]"

    def fraction(self, top: Node, bottom: Node) -> str:
        return rf"\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"

    def power(self, base: Node, power: Node) -> str:
        return f"{{{self.write(base, ATOM)}}}^{{{self.write(power)}}}"

    def function(self, name: str, operand: Node) -> str:
        inner = self.write(operand)
        special = {
            "exp": f"e^{{{inner}}}",
            "sqrt": rf"\sqrt{{{inner}}}",
            "abs": rf"\left|{inner}\right|",
        }
        called = self.ln if name == "ln" else name
        label = rf"\log_{{{name[3:]}}}" if name[:3] == "log" else rf"\operatorname{{{called}}}"
        return special.get(name, label + self.bracket(inner))


class Spreadsheet(Text):
    """Every digit, with cell addresses in place of names."""

    minus, times, pi = "-", "*", "PI()"

    def __init__(self, cells: Mapping[str, str]) -> None:
        super().__init__(17)
        self.cells = cells

    def number(self, value: float, digits: int) -> str:
        return repr(float(value) + 0.0).removesuffix(".0").upper()

    def variable(self, name: str) -> str:
        return self.cells[name]

    def indicator(self, name: str, level: str) -> str:
        return f"EXACT({self.cells[name]},{self.text(level)})"

    def text(self, text: str) -> str:
        return '"' + text.replace('"', '""') + '"'

    def date(self, date: Node) -> str:
        return self.number(evaluate(date, {}, ()), 17)

    def condition(self, kind: str, operands: tuple[Node, ...]) -> str:
        parts = [self.write(operand, SUM) for operand in operands]
        if kind not in COMPARISONS:
            return f"{kind.upper()}({','.join(parts)})"
        if any(operand.kind == "text" for operand in operands):  # A plain = ignores case.
            same = f"EXACT({','.join(parts)})"
            return same if kind == "==" else f"NOT({same})"
        return {"==": "=", "!=": "<>"}.get(kind, kind).join(parts)

    def membership(self, value: Node, items: list[Node]) -> str:
        return self.condition("or", tuple(apply("==", value, item) for item in items))

    def negative(self, operand: Node) -> str:
        # A spreadsheet reads -x^2 as (-x)^2.
        first = operand
        while first.kind in ("*", "/"):
            first = first.operands[0]
        return "-" + self.write(operand, ATOM if first.kind == "^" else PRODUCT)

    def power(self, base: Node, power: Node) -> str:
        return f"{self.write(base, ATOM)}^{self.write(power, ATOM)}"

    def function(self, name: str, operand: Node) -> str:
        inner = self.write(operand)
        special = {"log2": f"(LN({inner})/LN(2))", "missing": f"ISBLANK({inner})"}
        special["factor"] = f'({inner}&"")'
        return special.get(name, f"{name.upper()}({inner})")


def default_cell(index: int) -> str:
    """A2, B2, …, AA2: the first row under a header."""
    first, last = divmod(index, 26)
    return (chr(64 + first) if first else "") + chr(65 + last) + "2"
