"""A fitted model written out: as text, as LaTeX and as a spreadsheet formula."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..formatting import MINUS, format_number, split_number, superscript
from ..numerics import Array, extremes, largest
from ..sample import Columns
from .expressions import Node, apply, evaluate, number

_SUM, _NEGATIVE, _PRODUCT, _POWER, _ATOM = range(5)
_BINDING = {"+": _SUM, "-": _SUM, "negate": _NEGATIVE, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " "}
)


class Equation(NamedTuple):
    """An expression and the values of its coefficients."""

    expression: Node
    values: Array

    def digits_needed(self, probes: Columns) -> int:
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
        def fill(node: Node) -> Node:
            if node.kind == "coefficient":
                value = float(self.values[node.value])
                node = number(value)._replace(kind="estimate")
            if node.kind in ("number", "estimate") and node.value < 0:
                return apply("negate", node._replace(value=-node.value))
            return _tidy_signs(node)

        return style.write(self.expression.rewrite(fill))


def round_origin(x: Array) -> float:
    """A round x₀ at the data's edge if x is far from zero, as years are; otherwise 0."""
    low, high = extremes(x)
    span, near = high - low, min(abs(low), abs(high))
    if span == 0 or near < 10 * span:
        return 0.0
    step = 10.0 ** math.ceil(math.log10(span) - 0.5)
    return float(f"{math.copysign(near // step * step, low):.15g}")


def _tidy_signs(node: Node) -> Node:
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

    minus, times, pi = MINUS, "·", "π"

    def __init__(self, digits: int) -> None:
        self.digits = digits

    def write(self, node: Node, binding: int = _SUM) -> str:
        """The node, in brackets if it holds together less tightly than its place requires."""
        text = self._write(node)
        own = _BINDING.get(node.kind, _ATOM)
        if node.kind in ("number", "estimate") and "×" in text.replace(r"\times", "×"):
            own = _PRODUCT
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
            case "negate", (operand,):
                return self.negative(operand)
            case "+" | "-", (left, right):
                sign = "+" if node.kind == "+" else self.minus
                return f"{self.write(left)} {sign} {self.write(right, _PRODUCT)}"
            case "*", (left, right):
                return self.write(left, _PRODUCT) + self.times + self.write(right, _PRODUCT)
            case "/", (top, bottom):
                return self.fraction(top, bottom)
            case "^", (base, power):
                return self.power(base, power)
        return self.function(node.kind, node.operands[0])

    def bracket(self, text: str) -> str:
        return f"({text})"

    def number(self, value: float, digits: int) -> str:
        return format_number(float(value), digits, trim=True)

    def variable(self, name: str) -> str:
        return name

    def indicator(self, name: str, level: str) -> str:
        return f"[{name} = {level}]"

    def negative(self, operand: Node) -> str:
        return self.minus + self.write(operand, _PRODUCT)

    def fraction(self, top: Node, bottom: Node) -> str:
        return f"{self.write(top, _PRODUCT)}/{self.write(bottom, _POWER)}"

    def power(self, base: Node, power: Node) -> str:
        if power.kind == "number" and power.value in range(2, 100):
            return self.write(base, _ATOM) + superscript(int(power.value))
        return f"{self.write(base, _ATOM)}^{self.write(power, _ATOM)}"

    def function(self, name: str, operand: Node) -> str:
        return f"{name}({self.write(operand)})"


class Latex(Text):
    minus, times, pi = "-", r" \cdot ", r"\pi"

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def number(self, value: float, digits: int) -> str:
        figures, power = split_number(value, digits, trim=True)
        return rf"{figures} \times 10^{{{power}}}" if power else figures

    def variable(self, name: str) -> str:
        if len(name) == 1 and name.isascii() and name.isalpha():
            return name
        return rf"\text{{{name.translate(_LATEX_ESCAPES)}}}"

    def indicator(self, name: str, level: str) -> str:
        return rf"[{self.variable(name)} = \text{{{level.translate(_LATEX_ESCAPES)}}}]"

    def fraction(self, top: Node, bottom: Node) -> str:
        return rf"\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"

    def power(self, base: Node, power: Node) -> str:
        return f"{{{self.write(base, _ATOM)}}}^{{{self.write(power)}}}"

    def function(self, name: str, operand: Node) -> str:
        inner = self.write(operand)
        special = {
            "exp": f"e^{{{inner}}}",
            "sqrt": rf"\sqrt{{{inner}}}",
            "abs": rf"\left|{inner}\right|",
        }
        label = rf"\log_{{{name[3:]}}}" if name.startswith("log") else rf"\operatorname{{{name}}}"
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
        quoted = level.replace('"', '""')
        return f'EXACT({self.cells[name]},"{quoted}")'

    def negative(self, operand: Node) -> str:
        # A spreadsheet reads -x^2 as (-x)^2.
        first = operand
        while first.kind in ("*", "/"):
            first = first.operands[0]
        return "-" + self.write(operand, _ATOM if first.kind == "^" else _PRODUCT)

    def power(self, base: Node, power: Node) -> str:
        return f"{self.write(base, _ATOM)}^{self.write(power, _ATOM)}"

    def function(self, name: str, operand: Node) -> str:
        inner = self.write(operand)
        return f"(LN({inner})/LN(2))" if name == "log2" else f"{name.upper()}({inner})"


def default_cell(index: int) -> str:
    """A2, B2, …, AA2: the first row under a header."""
    first, last = divmod(index, 26)
    return (chr(64 + first) if first else "") + chr(65 + last) + "2"
