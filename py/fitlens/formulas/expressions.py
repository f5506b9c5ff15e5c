"""Mathematical expressions as small trees, which are evaluated without `eval`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np


class Node(NamedTuple):
    """An operator or function with its operands, or a leaf with its value.

    The leaves are "number", "pi", "variable" (a name), "coefficient" (an index) and "indicator"
    (a name and a level).
    """

    kind: str
    operands: tuple["Node", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def holds(self, leaf: "Node") -> bool:
        return any(node == leaf for node in self.walk())

    def rewrite(self, change: Callable[["Node"], "Node"]) -> "Node":
        """A copy with every node changed, from the leaves upwards."""
        operands = tuple(operand.rewrite(change) for operand in self.operands)
        return change(Node(self.kind, operands, self.value))


def apply(kind: str, *operands: Node) -> Node:
    return Node(kind, operands)


def number(value: float) -> Node:
    return Node("number", value=value)


def variable(name: str) -> Node:
    return Node("variable", value=name)


def coefficient(index: int) -> Node:
    return Node("coefficient", value=index)


def shifted(name: str, origin: float) -> Node:
    """x − origin."""
    return apply("-", variable(name), number(origin)) if origin else variable(name)


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negate": np.negative,
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": np.exp,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
}

OPERATIONS = OPERATORS | FUNCTIONS


def evaluate(node: Node, columns: Mapping[str, Any], coefficients: Any) -> Any:
    """The value in floating point, where even 9^9^9^9 is just infinity, at once."""
    match node.kind:
        case "number":
            return np.float64(node.value)
        case "pi":
            return np.float64(np.pi)
        case "coefficient":
            return coefficients[node.value]
        case "variable":
            return columns[node.value]
        case "indicator":
            return columns[node.value[0]] == node.value[1]
    values = [evaluate(operand, columns, coefficients) for operand in node.operands]
    return OPERATIONS[node.kind](*values)
