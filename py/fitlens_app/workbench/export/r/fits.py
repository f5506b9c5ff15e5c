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
from ...inputs import Inputs
from ...modelling import base_of
from ...models import Model, TypedLine
from ...terms import formula_of
from .data import weight_name
from .literals import call, literal, named

LEAST_SPREAD = 1e-5  # lm() drops a term that is within 1e-7 of the others.


def undone(response: Node, source: str) -> str:
    """The R for y, given the R for a function of y such as its logarithm."""
    inverse = Transform(response).inverse(variable(""))
    return as_r(inverse, lambda _: source) if inverse else source


@dataclass(frozen=True)
class RFit:
    """A fit, its `name` in the script, the R for its `data`, and any group that it is for.

    It is of the analysis's own model and inputs, unless `other` ones are given.
    """

    analysis: Analysis
    fit: Fit
    name: str = "fit"
    data: str = "data"
    group: str = ""
    other: Model | None = None
    other_inputs: Inputs | None = None

    @property
    def model(self) -> Model:
        """What was fitted."""
        return self.other or self.analysis.model

    @property
    def inputs(self) -> Inputs:
        """What it was fitted to."""
        return self.other_inputs or self.analysis.inputs

    @property
    def y(self) -> Node:
        """The column that it predicts."""
        return variable(self.inputs.y_name)

    @cached_property
    def of_groups(self) -> list["RFit"]:
        """The groups' own fits, if they are fitted apart."""
        own = [(group.name, fit) for group, fit, _ in self.analysis.group_fits if fit]
        return [
            RFit(self.analysis, fit, f"fit{k}", f"data{k}", group)
            for k, (group, fit) in enumerate(own, 1)
        ]

    @cached_property
    def _as_written(self) -> ModelFormula | None:
        is_text = {name: x.dtype != float for name, x in self.inputs.x.items()}
        return formula_of(self.model, self.inputs.y_name, is_text)

    @property
    def origins(self) -> dict[str, float]:
        """The origins of predictors so far from zero that lm() would drop their powers."""
        formula, x = self._as_written, self.fit.sample.x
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
        formula, inputs, origins = self._as_written, self.inputs, self.origins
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
        values = self.inputs.x.get(column.value) if column.kind == "variable" else None
        if values is None or (values.dtype == float and part.kind != "factor"):
            return None
        level = values.item(int(self.fit.used.argmax()))
        value = Node("text" if isinstance(level, str) else "number", value=level)
        return apply("==", column, value) if (values[self.fit.used] == level).all() else None

    @property
    def response(self) -> Node:
        """What is fitted: y, or a function of it."""
        return formula.response if (formula := self.formula) else self.y

    def column(self, name: str) -> str:
        """A column of its data."""
        return f"{self.data}${r_name(name)}"

    @property
    def weights(self) -> str:
        """The R for its weights, or "" if it has none."""
        return "" if self.inputs.weights is None else self.column(weight_name(self.analysis))

    @property
    def given(self) -> list[str]:
        """The arguments that give lm() or nls() its data and weights."""
        return [self.data, *[f"weights = {weight_name(self.analysis)}"] * bool(self.weights)]

    @property
    def carries_sigma(self) -> bool:
        """Whether y's standard deviations are carried over to a function of y that is fitted."""
        return "sigma" in self.inputs.uncertainties(self.model) and self.response != self.y

    def steepness(self, rows: str) -> str:
        """The R for the derivative of what is fitted, by y, in some rows."""
        derivative = f"D(quote({as_r(self.response)}), {literal(self.inputs.y_name)})"
        return f"eval({derivative}, {rows})"

    def weight_source(self, carried: bool) -> str:
        """The R that makes the weights: of y itself, or `carried` to the scale of the fit."""
        analysis = self.analysis
        if (weighting := analysis.weighting) is None or not self.weights:
            return ""
        source = self.column(analysis.sheet.names[weighting.column])
        if weighting.column in analysis.groupings:
            source = f"as.numeric(as.character({source}))"
        if weighting.column == analysis.x_column and analysis.x_factor != 1:
            source = f"({source} / {literal(analysis.x_factor)})"
        if carried:
            source = f"({source} * {self.steepness(self.data)})"
        return {1: source, -1: f"1 / {source}", -2: f"1 / {source}^2"}[weighting.power]

    def weight_lines(self) -> Iterator[str]:
        """The lines that put its weights in its data."""
        if self.weights and self.carries_sigma:
            yield "# The standard deviations of y carry over to the function of y that is fitted."
        yield from [f"{self.weights} <- {self.weight_source(self.carries_sigma)}"] * bool(
            self.weights
        )

    def predicted(self, rows: str) -> str:
        """The R for ŷ in the rows of a data frame, in y's own units."""
        if self.fit.is_least_squares or self.formula:
            return undone(self.response, f"predict({self.name}, {rows})")
        return f"{self.name}[[1]] + {self.name}[[2]] * {rows}${r_name(self.fit.predictors[0])}"

    @property
    def df(self) -> str:
        """The R for the residual degrees of freedom."""
        is_model = self.fit.is_least_squares or self.formula
        return f"df.residual({self.name})" if is_model else str(self.fit.df_residual)

    def y_and_fitted(self, scale: Fit) -> tuple[str, str]:
        """The R for y and ŷ, as a fit has them: this one, or its `original_scale`."""
        if self.formula and not scale.log_fit:
            return as_r(self.response, self.column), f"fitted({self.name})"
        return self.column(self.inputs.y_name), self.predicted(self.data)

    @property
    def residuals(self) -> str:
        """The R for the residuals that the screen shows."""
        if self.fit.is_least_squares and not self.fit.log_fit:
            return f"resid({self.name})" if self.formula else f"c(resid({self.name}))"
        return "{} - ({})".format(*self.y_and_fitted(self.fit))

    def _weights_on(self, scale: Fit) -> list[str]:
        own = self.weight_source(False) if scale.log_fit and self.carries_sigma else self.weights
        return [f"w = {own}"] * bool(own)

    def agreement(self, scale: Fit) -> str:
        """The R for R², s and the like."""
        return call("agreement", *self.y_and_fitted(scale), self.df, *self._weights_on(scale))

    def definitions(self, scale: Fit) -> str:
        """The R for the other things that are called R²."""
        return call("definitions", *self.y_and_fitted(scale), *self._weights_on(scale))

    def scores(self, scale: Fit) -> str:
        """The R for its `agreement`, and for the scores that belong to least squares."""
        if not (self.fit.is_least_squares or self.formula):
            return call("c", self.agreement(scale), "predicted = NA", "AIC = NA")
        given = [self.name, self.data, self.y_and_fitted(scale)[0], *self._weights_on(scale)]
        if scale.log_fit:
            undo = undone(self.response, "z")
            given += [f"undo = {'exp' if undo == 'exp(z)' else f'function(z) {undo}'}"]
            given += [f"slope = {self.steepness(self.data)}"]
        return call("scores", *given, *["stated = TRUE"] * self.fit.sample.has_sigma)

    def lines(self) -> Iterator[str]:
        """The lines that fit it."""
        fit, given = self.fit, self.given
        if self.is_moved:
            yield "# x is far from zero, so it is measured from nearer, as in the equation."
        if isinstance(fit, NonlinearFit):
            yield "# nls() cannot search for starting values, so these are Fitlens's estimates."
            yield f"{self.name} <- {self._nls(fit, given)}"
        elif formula := self.formula:
            yield f"{self.name} <- " + call("lm", formula.as_r(), *given)
        elif isinstance(line := self.model, TypedLine):
            given = named({"intercept": literal(line.intercept), "slope": literal(line.slope)})
            yield f"{self.name} <- {call('c', *given)}  # typed, not fitted"
        else:
            x, y = self.column(fit.predictors[0]), self.column(fit.y_name)
            yield f"{self.name} <- theil_sen({x}, {y})"

    def _nls(self, fit: NonlinearFit, given: list[str]) -> str:
        start = named({k: literal(float(f"{b:.10g}")) for k, b in fit.r_start.items()})
        arguments = [f"{r_name(fit.y_name)} ~ {fit.r_formula}", *given]
        arguments.append(f"start = {call('list', *start)}")
        # R's test of convergence cannot be met by a perfect fit, or at a kink.
        if (fit.r2 or 0) > 1 - 1e-8 or "abs(" in fit.r_formula:
            arguments.append("control = list(scaleOffset = 1, warnOnly = TRUE)")
        return call("nls", *arguments)
