"""Exact derivatives of an expression with respect to its coefficients, by the chain rule."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from ..numerics import Array
from .expressions import OPERATIONS, Node, evaluate

_ONE = 1.0

# For each operation, its derivative by each operand, given the result f and the operands.
_SLOPES: dict[str, tuple[Callable[..., Any], ...]] = {
    "+": (lambda f, u, v: _ONE, lambda f, u, v: _ONE),
    "-": (lambda f, u, v: _ONE, lambda f, u, v: -1.0),
    "*": (lambda f, u, v: v, lambda f, u, v: u),
    "/": (lambda f, u, v: 1 / v, lambda f, u, v: -f / v),
    "^": (lambda f, u, v: v * u ** (v - 1), lambda f, u, v: f * np.log(u)),
    "negate": (lambda f, u: -1.0,),
    "exp": (lambda f, u: f,),
    "ln": (lambda f, u: 1 / u,),
    "log10": (lambda f, u: 1 / (u * math.log(10)),),
    "log2": (lambda f, u: 1 / (u * math.log(2)),),
    "sqrt": (lambda f, u: 0.5 / f,),
    "abs": (lambda f, u: np.sign(u),),
    "sin": (lambda f, u: np.cos(u),),
    "cos": (lambda f, u: -np.sin(u),),
    "tan": (lambda f, u: 1 + f * f,),
    "asin": (lambda f, u: 1 / np.sqrt(1 - u * u),),
    "acos": (lambda f, u: -1 / np.sqrt(1 - u * u),),
    "atan": (lambda f, u: 1 / (1 + u * u),),
    "sinh": (lambda f, u: np.cosh(u),),
    "cosh": (lambda f, u: np.sinh(u),),
    "tanh": (lambda f, u: 1 / np.cosh(u) ** 2,),
    "asinh": (lambda f, u: 1 / np.hypot(u, 1),),
    "acosh": (lambda f, u: 1 / np.sqrt(u * u - 1),),
    "atanh": (lambda f, u: 1 / (1 - u * u),),
}


def differentiate(
    node: Node, columns: Mapping[str, Any], coefficients: Any, by: Collection[int]
) -> tuple[Any, dict[int, Any]]:
    """The value, and its derivative by each of the chosen coefficients that it depends on."""
    if not node.operands:
        chosen = node.kind == "coefficient" and node.value in by
        return evaluate(node, columns, coefficients), {node.value: _ONE} if chosen else {}
    parts = [differentiate(operand, columns, coefficients, by) for operand in node.operands]
    operands = [value for value, _ in parts]
    value = OPERATIONS[node.kind](*operands)
    derivatives: dict[int, Any] = {}
    for slope_of, (_, inner) in zip(_SLOPES[node.kind], parts, strict=True):
        if inner:
            slope = slope_of(value, *operands)
            for index, derivative in inner.items():
                chained = _times(slope, derivative)
                derivatives[index] = (
                    derivatives[index] + chained if index in derivatives else chained
                )
    return value, derivatives


def _times(first: Any, second: Any) -> Any:
    """Many factors are the constant 1, by which multiplying would only copy a column."""
    return second if first is _ONE else first if second is _ONE else first * second


def jacobian(
    node: Node, columns: Mapping[str, Any], coefficients: Any, by: Collection[int], shape: Any
) -> tuple[Any, Array]:
    """The value, and its derivatives as an array with a row of the given shape for each."""
    value, derivatives = differentiate(node, columns, coefficients, by)
    rows = np.empty((len(by), *shape))
    for k, index in enumerate(by):
        rows[k] = derivatives.get(index, 0.0)
    # 0 × ∞ arises where the curve is flat, as xᵇ is at x = 0 and a logistic is far out.
    if not math.isfinite(rows.sum()):
        rows[~np.isfinite(rows)] = 0
    return value, rows


def linear_coefficients(node: Node, count: int) -> list[int]:
    """Coefficients that enter linearly all together, as a and c do in a*exp(-k*x)+c."""
    linear: list[int] = []
    for index in range(count):
        if _degree(node, [*linear, index]) <= 1:
            linear.append(index)
    return linear


def _degree(node: Node, indices: list[int]) -> float:
    if not node.operands:
        return node.kind == "coefficient" and node.value in indices
    degrees = [_degree(operand, indices) for operand in node.operands]
    if node.kind in ("+", "-", "negate"):
        return max(degrees)
    if node.kind == "*" or (node.kind == "/" and not degrees[1]):
        return sum(degrees)
    return math.inf if any(degrees) else 0
