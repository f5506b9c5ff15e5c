"""Each kind of fit as R makes it, and the R for what it predicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitlens import Fit
from fitlens.formulas.columns import with_summaries_fixed
from fitlens.formulas.expressions import CONDITIONS, Node, apply, number, shifted, variable
from fitlens.formulas.model_formula import ModelFormula
from fitlens.formulas.source import as_r, r_name
from fitlens.models.nonlinear import NonlinearFit
from fitlens.models.transformed import Transform

from ...analysis import Analysis
from ...modelling import base_of
from ...models import TypedLine
from .data import weight_name
from .literals import call, literal, named

LEAST_SPREAD = 1e-5  # lm() drops a term that is within 1e-7 of the others.


def undone(response: Node, source: str) -> str:
    """The R for y, given the R for a function of y such as its logarithm."""
    inverse = Transform(response).inverse(variable(""))
    return as_r(inverse, lambda _: source) if inverse else source


@dataclass(frozen=True)
class RFit:
    """A fit, its `name` in the script, the R for its `data`, and any group that it is for."""

    analysis: Analysis
    fit: Fit
    name: str = "fit"
    data: str = "data"
    group: str = ""

    @property
    def origins(self) -> dict[str, float]:
        """The origins of predictors so far from zero that lm() would drop their powers."""
        formula, x = self.analysis.formula, self.fit.sample.x
        parts = [base_of(part) for one in formula.effects for part in one] if formula else []
        origins = self.fit.origins
        return {
            base.value: origin
            for base, power in parts
            if base.kind == "variable" and (origin := origins.get(base.value))
            if (np.ptp(x[base.value]) / abs(origin)) ** power < LEAST_SPREAD
        }

    @property
    def is_moved(self) -> bool:
        """Whether R's coefficients are those of the equation about an origin, not the table's."""
        if isinstance(self.fit, NonlinearFit):
            return not np.allclose([*self.fit.r_start.values()], self.fit.coefficients, atol=0)
        return bool(self.origins)

    @cached_property
    def formula(self) -> ModelFormula | None:
        """The formula for lm(), if it is a linear model on some scale."""
        formula, inputs, origins = self.analysis.formula, self.analysis.inputs, self.origins
        moves = {variable(name): shifted(name, origin) for name, origin in origins.items()}

        def for_r(part: Node) -> Node:
            # R would take a mean afresh from new rows, and a condition for a pair of groups.
            part = with_summaries_fixed(part, inputs.x | {inputs.y_name: inputs.y})
            if is_only_level := self._only_level(part):
                return apply("*", number(1), is_only_level)
            if base_of(part)[0] in moves:
                return part.rewrite(lambda node: moves.get(node, node))
            return apply("*", number(1), part) if part.kind in CONDITIONS else part

        return formula and ModelFormula(
            for_r(formula.response),
            tuple(tuple(map(for_r, effect)) for effect in formula.effects),
            formula.intercept,
        )

    def _only_level(self, part: Node) -> Node | None:
        """lm() refuses a factor with one level, so the condition of being in it stands in."""
        column = part.operands[0] if part.kind == "factor" else part
        values = self.analysis.inputs.x.get(column.value) if column.kind == "variable" else None
        if values is None or (values.dtype == float and part.kind != "factor"):
            return None
        level = values.item(int(self.fit.used.argmax()))
        value = Node("text" if isinstance(level, str) else "number", value=level)
        return apply("==", column, value) if (values[self.fit.used] == level).all() else None

    @property
    def response(self) -> Node:
        """What is fitted: y, or a function of it."""
        return formula.response if (formula := self.formula) else variable(self.analysis.y_name)

    def column(self, name: str) -> str:
        """A column of its data."""
        return f"{self.data}${r_name(name)}"

    @property
    def weights(self) -> str:
        """The R for its weights, or "" if it has none."""
        return self.column(weight_name(self.analysis)) if self.analysis.weighting else ""

    def predicted(self, rows: str) -> str:
        """The R for ŷ in the rows of a data frame, in y's own units."""
        if self.fit.is_least_squares or self.formula:
            return undone(self.response, f"predict({self.name}, {rows})")
        return f"{self.name}[[1]] + {self.name}[[2]] * {rows}${r_name(self.analysis.x_name)}"

    def lines(self) -> Iterator[str]:
        """The lines that fit it."""
        analysis, fit = self.analysis, self.fit
        given = [self.data, *[f"weights = {weight_name(analysis)}"] * bool(analysis.weighting)]
        if self.is_moved:
            yield "# x is far from zero, so it is measured from nearer, as in the equation."
        if isinstance(fit, NonlinearFit):
            yield "# nls() cannot search for starting values, so these are Fitlens's estimates."
            yield f"{self.name} <- {self._nls(fit, given)}"
        elif formula := self.formula:
            yield f"{self.name} <- " + call("lm", formula.as_r(), *given)
        elif isinstance(line := analysis.model, TypedLine):
            given = named({"intercept": literal(line.intercept), "slope": literal(line.slope)})
            yield f"{self.name} <- {call('c', *given)}  # typed, not fitted"
        else:
            x, y = self.column(analysis.x_name), self.column(analysis.y_name)
            yield f"{self.name} <- theil_sen({x}, {y})"

    def _nls(self, fit: NonlinearFit, given: list[str]) -> str:
        start = named({k: literal(float(f"{b:.10g}")) for k, b in fit.r_start.items()})
        arguments = [f"{r_name(fit.y_name)} ~ {fit.r_formula}", *given]
        arguments.append(f"start = {call('list', *start)}")
        # R's test of convergence cannot be met by a perfect fit, or at a kink.
        if (fit.r2 or 0) > 1 - 1e-8 or "abs(" in fit.r_formula:
            arguments.append("control = list(scaleOffset = 1, warnOnly = TRUE)")
        return call("nls", *arguments)
