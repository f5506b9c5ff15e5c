"""Quantities computed from a fit's coefficients, with their errors by the delta method."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..distributions import t_critical, t_p_value
from ..errors import FitlensError
from ..formatting import format_list, format_number, shortened, state_p
from ..formulas.expressions import Node, coefficient
from ..inputs import as_number
from ..numerics import Array, defined, length
from ..solvers.terms import TermKind

Alternative = Literal["two-sided", "less", "greater"]
_SIGNS = {"two-sided": "≠", "less": "<", "greater": ">"}


class CoefficientTest(NamedTuple):
    """The test that a quantity equals `value`. `t` is (estimate − value)/SE, and z if df is ∞."""

    name: str
    estimate: float
    value: float
    alternative: Alternative
    t: float | None
    df: float
    p_value: float | None

    def __repr__(self) -> str:
        claim = f"{self.name} {_SIGNS[self.alternative]} {format_number(self.value, 15, trim=True)}"
        t = format_number(self.t)
        statistic = f"z = {t}" if self.df == np.inf else f"t = {t} on {self.df} df"
        return f"{claim}: {statistic}, {state_p(self.p_value)}"


class Derived(NamedTuple):
    """A function of the coefficients. Its interval is value ± t·standard_error.

    That of a coefficient that must be positive, such as EC50, is found so for its logarithm.
    """

    name: str
    value: float
    standard_error: float | None
    interval: tuple[float, float] | None
    level: float
    df: float
    expression: Node  # a tree of the coefficients, which go by their index

    def test(self, value: float = 0.0, alternative: Alternative = "two-sided") -> CoefficientTest:
        """Test that the quantity equals `value`, against "two-sided", "less" or "greater"."""
        if alternative not in _SIGNS:
            raise FitlensError(
                f"The alternative is 'two-sided', 'less' or 'greater', not {alternative!r}."
            )
        value, t, p = as_number(value, "The value to test against"), None, None
        if self.standard_error:
            t = (self.value - value) / self.standard_error
            p = t_p_value(t, self.df)
            if alternative != "two-sided":
                p = p / 2 if (t > 0) == (alternative == "greater") else 1 - p / 2
        return CoefficientTest(self.name, self.value, value, alternative, t, self.df, p)

    def __repr__(self) -> str:
        text = f"{self.name} = {format_number(self.value)}"
        if self.interval is None:
            return f"{text}, with no standard error"
        low, high = map(format_number, self.interval)
        error = format_number(self.standard_error)
        return f"{text} ± {error}, {100 * self.level:g}% interval {low} to {high}"


class Estimates(NamedTuple):
    """A fit's coefficients. Their covariance is `root_covariance` times its transpose."""

    names: Sequence[str]
    kinds: Sequence[TermKind]
    values: Array
    root_covariance: Array
    df: float
    positive: Sequence[int] = ()


def on_log_scale(value: float, margin: float) -> Array:
    """exp(ln value ± margin/value): an interval that cannot go below zero."""
    return np.asarray(value * np.exp(np.array([-margin, margin]) / value))


def derive(estimates: Estimates, expression: str | int | Node, level: float) -> Derived:
    """g(b), with the standard error √(∇gᵀV∇g), which allows for the coefficients' correlations."""
    from ..formulas.derivatives import differentiate

    name, node = _read(estimates, expression)
    value, gradient = differentiate(node, {}, estimates.values, range(len(estimates.values)))
    if lost := [estimates.names[k] for k in gradient if np.isnan(estimates.values[k])]:
        raise FitlensError(f"The fit has no value for {format_list(lost)}. See its notes.")
    if not np.isfinite(value):
        raise FitlensError(
            f"{shortened(name)} has no value at the fitted coefficients. Look for a division by "
            "zero, or a root or logarithm of a negative number."
        )
    value, slopes = float(value) + 0.0, np.array(list(gradient.values()), dtype=float)
    error = defined(length(slopes.dot(estimates.root_covariance[list(gradient)])))
    t = t_critical(level, estimates.df)
    interval = None if error is None else (value - t * error, value + t * error)
    if error is not None and node.kind == "coefficient" and node.value in estimates.positive:
        low, high = on_log_scale(value, t * error).tolist()
        interval = low, high
    return Derived(name, value, error, interval, level, estimates.df, node)


def _read(estimates: Estimates, expression: str | int | Node) -> tuple[str, Node]:
    from ..formulas.parsing import parse_quantity

    names, kinds = estimates.names, estimates.kinds
    if isinstance(expression, Node):
        return "The quantity", expression
    if not isinstance(expression, str):
        if expression not in range(-len(names), len(names)):
            raise FitlensError(f"Give a term's name, or an index from 0 to {len(names) - 1}.")
        return names[expression], coefficient(expression % len(names))
    known = {name: coefficient(k) for k, name in enumerate(names)}
    for kind in ("intercept", "slope"):
        if kinds.count(kind) == 1:
            known.setdefault(kind, coefficient(kinds.index(kind)))
    if expression in known:
        return expression, known[expression]
    return expression.strip(), parse_quantity(expression, known)
