"""The units of a fit's coefficients, and of what is derived from them, by dimensional analysis.

No unit is better than a wrong one, so there is none wherever the equation leaves a doubt.
"""

import re

from fitlens import Fit
from fitlens.formatting import superscript
from fitlens.formulas.expressions import FUNCTIONS, Node, variable

from .analysis import Analysis
from .data.steps import steps_of
from .variables import BASES, node_named, of_column, singular

# The power of each unit. A node stands for its own unit, while that is not known.
Powers = dict[str | Node, float]
SAME_UNIT = ("+", "-", "negate", "abs", "mean", "median", "sd", "min", "max", "diff")


class _MismatchError(Exception):
    """Two things that must have the same unit do not."""


def _product(first: Powers, second: Powers, power: float = 1) -> Powers:
    """first × second^power."""
    every = {unit: first.get(unit, 0) + power * second.get(unit, 0) for unit in first | second}
    return {unit: total for unit, total in every.items() if total}


def _unshifted(node: Node) -> Node:
    """Year, for Year − 1990."""
    is_shift = node.kind == "-" and [one.kind for one in node.operands] == ["variable", "number"]
    return node.operands[0] if is_shift else node


class Units:
    """What a fit's equation says of the units of its coefficients."""

    def __init__(self, analysis: Analysis, fit: Fit) -> None:
        self._analysis, self._computed = analysis, steps_of(analysis.sheet).computed
        self._solved: dict[str | Node, Powers] = {}
        response = node_named(analysis, fit, fit.y_name)
        try:
            self._equate(self._powers(response), self._powers(fit.expression.rewrite(_unshifted)))
        except _MismatchError:
            self._solved = {}

    def of(self, expression: Node) -> str:
        """The unit of an expression of the coefficients, or ""."""
        solved = dict(self._solved)
        try:
            return _written(self._resolved(self._powers(expression)))
        except _MismatchError:
            return ""
        finally:
            self._solved = solved

    def _resolved(self, powers: Powers) -> Powers:
        while known := next((unit for unit in powers if unit in self._solved), None):
            value = _product(self._solved[known], {known: 1}, -1)
            powers = _product(powers, value, powers[known])
        return powers

    def _equate(self, first: Powers, second: Powers) -> None:
        """Solve for the unit of one coefficient, so that the two agree."""
        ratio = self._resolved(_product(first, second, -1))
        for unit, power in ratio.items():
            if isinstance(unit, Node) and unit.kind == "coefficient":
                self._solved[unit] = _product({unit: 1}, ratio, -1 / power)
                return
        if ratio:
            raise _MismatchError

    def _of_column(self, name: str) -> Powers:
        names = self._analysis.sheet.names
        if unit := name in names and of_column(self._analysis, names.index(name)).unit:
            square = re.fullmatch(r"([^\W\d]+)(?:²|\^2)", unit)
            return {square[1]: 2} if square else {unit: 1}
        return self._powers(self._computed[name]) if name in self._computed else {variable(name): 1}

    def _powers(self, node: Node) -> Powers:
        kind, parts = node.kind, [self._powers(operand) for operand in node.operands]
        if kind == "variable":
            return self._of_column(node.value)
        if kind == "number":  # 2 and ½ are pure numbers, but 9.81 and 1000 may hide a unit.
            return {} if abs(node.value) < 10 and node.value % 0.5 == 0 else {node: 1}
        if kind in ("pi", "indicator", *BASES):
            return {}
        if kind in ("*", "/"):
            return _product(parts[0], parts[1], 1 if kind == "*" else -1)
        if kind == "sqrt" or (kind == "^" and node.operands[1].kind == "number"):
            return _product({}, parts[0], 0.5 if kind == "sqrt" else node.operands[1].value)
        if kind in SAME_UNIT:
            self._equate(parts[0], parts[-1])
            return parts[0]
        if kind not in ("^", *FUNCTIONS):
            return {node: 1}
        for part in parts:
            self._equate(part, {})
        return {}


def _written(powers: Powers) -> str:
    """'m/s²', 's/√m' or 'mV/(mg/L)'. A column with no unit lends its name, as in 'Abs/(mg/L)'."""
    unknown = [unit for unit in powers if isinstance(unit, Node)]
    if len(unknown) == len(powers) or any(node.kind != "variable" for node in unknown):
        return ""
    above: list[str] = []
    below: list[str] = []
    for unit, power in powers.items():
        if power % 1 and abs(power) != 0.5:
            return ""
        text = unit.value if isinstance(unit, Node) else unit if power > 0 else singular(unit)
        if powers != {unit: 1} and re.search(r"[/·\s²³^]", text):
            text = f"({text})"
        text = f"√{text}" if power % 1 else text + superscript(int(abs(power))) * (abs(power) > 1)
        (above if power > 0 else below).append(text)
    return "/".join(["·".join(above) or "1", *below])
