"""Mathematical expressions as small trees, which are evaluated without `eval`."""

from collections.abc import Callable, Iterator
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

import numpy as np

from ..numerics import deviations, length, mean, median


class Node(NamedTuple):
    """An operator or function with its operands, or a leaf with its value.

    The leaves are "number", "pi", "text", "date", "variable" (a name), "coefficient" (an index)
    and "indicator" (a name and a level).
    """

    kind: str
    operands: tuple["Node", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, from left to right."""
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def holds(self, leaf: "Node") -> bool:
        """Whether that node is this one or lies below it."""
        return any(node == leaf for node in self.walk())

    def rewrite(self, change: Callable[["Node"], "Node"]) -> "Node":
        """A copy with every node changed, from the leaves upwards."""
        operands = tuple(operand.rewrite(change) for operand in self.operands)
        return change(Node(self.kind, operands, self.value))


def apply(kind: str, *operands: Node) -> Node:
    """An operator or function, applied to its operands."""
    return Node(kind, operands)


def number(value: float) -> Node:
    """A fixed number."""
    return Node("number", value=value)


def variable(name: str) -> Node:
    """The column of this name."""
    return Node("variable", value=name)


def coefficient(index: int) -> Node:
    """The coefficient with this index, which a fit estimates."""
    return Node("coefficient", value=index)


def shifted(name: str, origin: float) -> Node:
    """x − origin."""
    return apply("-", variable(name), number(origin)) if origin else variable(name)


def summands(node: Node) -> list[Node]:
    """The terms of a sum, without their signs."""
    if node.kind not in ("+", "-"):
        return [node]
    return [part for operand in node.operands for part in summands(operand)]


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


def holds_text(values: Any) -> bool:
    """Whether a column holds text and not numbers."""
    return np.asarray(values).dtype.kind in "OUT"


def _is_missing(values: Any) -> Any:
    return values == "" if holds_text(values) else np.isnan(values)


def _comparison(holds: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda u, v: np.where(_is_missing(u) | _is_missing(v), np.nan, holds(u, v))


def _is_among(values: Any, *items: Any) -> Any:
    """A missing value is in no list, as in R."""
    listed = {np.asarray(item).item() for item in items} - {""}
    found = np.fromiter(map(listed.__contains__, np.ravel(values).tolist()), float)
    return found.reshape(np.shape(values))


def as_levels(values: Any) -> Any:
    """Numbers as the names of groups: "4", "2.5", and "" where missing."""
    if holds_text(values):
        return values
    levels, codes = np.unique(values + 0.0, return_inverse=True)
    names = [f"{level:.15g}" if np.isfinite(level) else "" for level in levels.tolist()]
    return np.array(names, dtype=object)[codes]


def _summary(statistic: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def of_finite(values: Any) -> Any:
        finite = np.extract(np.isfinite(values), values)
        return statistic(finite) if len(finite) else np.float64(np.nan)

    return of_finite


COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}

# True is 1, false is 0, and NaN is unknown: false and unknown is false; true or unknown is true.
CONDITIONS: dict[str, Callable[..., Any]] = {
    **{sign: _comparison(holds) for sign, holds in COMPARISONS.items()},
    "and": lambda u, v: np.where((u == 0) | (v == 0), 0.0, u * v),
    "or": lambda u, v: np.where((u == 1) | (v == 1), 1.0, u + v),
    "not": lambda u: 1 - u,
    "in": _is_among,
    "missing": lambda u: 1.0 * (_is_missing(u) | (u == np.inf) | (u == -np.inf)),
}

SUMMARIES: dict[str, Callable[..., Any]] = {
    "mean": _summary(mean),
    "sd": _summary(lambda u: length(deviations(u)) / np.sqrt(len(u) - 1.0)),
    "median": _summary(median),
    "min": _summary(np.min),
    "max": _summary(np.max),
}


def _changes(values: Any) -> Any:
    return np.diff(values, prepend=np.nan) if np.ndim(values) else np.float64(0)


OPERATIONS = (
    OPERATORS | FUNCTIONS | CONDITIONS | SUMMARIES | {"factor": as_levels, "diff": _changes}
)


def evaluate(node: Node, columns: Any, coefficients: Any) -> Any:
    """The value in floating point, where even 9^9^9^9 is just infinity, at once."""
    match node.kind:
        case "number":
            return np.float64(node.value)
        case "pi":
            return np.float64(np.pi)
        case "text":
            return np.array(node.value, dtype=object)
        case "date":
            return (node.value - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
        case "coefficient":
            return coefficients[node.value]
        case "variable":
            return columns[node.value]
        case "indicator":
            return columns[node.value[0]] == node.value[1]
    values = [evaluate(operand, columns, coefficients) for operand in node.operands]
    return OPERATIONS[node.kind](*values)
