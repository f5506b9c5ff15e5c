"""Fit a linear model that is written in R's notation."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from ..errors import FitlensError
from ..formatting import format_number, listed, shortened
from ..formulas.columns import compute, names_in, parse_expression, with_summaries_fixed
from ..formulas.equation import Equation
from ..formulas.expressions import FUNCTIONS, OPERATORS, Node, variable
from ..formulas.model_formula import ModelFormula, parse_model
from ..inputs import (
    Column,
    Columns,
    Values,
    as_column,
    as_labels,
    as_numbers,
    by_name,
    check_same_rows,
    is_named,
    is_text,
)
from ..notes import Note
from ..numerics import Array, lazy, quiet
from ..sample import MAX_SIZE, LeaveOut, Sample, complete_rows
from ..solvers.terms import MAX_DEGREE, Effect, Part, check_level_count
from .fit import Fit
from .linear import LinearFit, notes_on_terms
from .transformed import BackTransformedFit, Transform

_LOGARITHMS = ("ln", "log10", "log2")
_MOST_LABELLED = 10_000
_POWERS = {Node("number", value=power) for power in range(2, MAX_DEGREE + 1)}


@quiet
def fit_model(
    formula: str | ModelFormula,
    data: Any,
    reference: Mapping[str, object] | None = None,
    weights: Values | str | None = None,
    *,
    sigma: Values | float | str | None = None,
    scale_to_scatter: bool = False,
    leave_out: LeaveOut | None = None,
) -> "ModelFit":
    """Fit a model such as "log(price) ~ log(area) * district + I(age^2)" by least squares.

    `data` is a table, a data frame or {name: column}. `reference` gives the level that a group's
    terms are differences from. `weights` and `sigma` are columns, or their names, or expressions.
    With `scale_to_scatter`, `sigma` says only how the rows compare.
    """
    columns = _Data(data)
    if not isinstance(formula, ModelFormula):
        formula = parse_model(formula, columns)
    names = dict.fromkeys([*names_in(formula.response), *formula.predictors])
    weighting, stated = (columns.read(v) if isinstance(v, str) else v for v in (weights, sigma))
    used = {name: columns[name] for name in names}
    index = check_same_rows(*columns.wanted(), weights, sigma)
    if len(set(map(len, used.values()))) > 1:
        sizes = listed([f"{name} has {len(column):,}" for name, column in used.items()])
        raise FitlensError(f"The columns differ in length: {sizes}. Give one value for every row.")
    model = _interpret(formula, used, reference or {})
    sample = _sample(model, used, weighting, stated, leave_out, index)
    if scale_to_scatter and sample.has_sigma:
        sample = sample._replace(has_sigma=False, is_rescaled=True)
    return ModelFit(sample, model)


class _Data:
    """The caller's columns, each converted when it is first wanted."""

    def __init__(self, data: Any) -> None:
        if not is_named(data):
            raise FitlensError("The data must be a table, a data frame or {name: column}.")
        self._given, self._converted = by_name(data), Columns()

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __getitem__(self, name: str) -> Column:
        if name not in self._given:
            raise FitlensError(f"There is no column {name!r}. Use one of {listed(list(self), 12)}.")
        if name not in self._converted:
            self._converted[name] = as_column(self._given[name], name)
        return self._converted[name]

    def wanted(self) -> list[Any]:
        """Those that have been wanted so far, as the caller gave them."""
        return [self._given[name] for name in self._converted]

    def read(self, text: str) -> Column:
        expression = variable(text) if text in self._given else parse_expression(text, self)
        return (
            self[expression.value] if expression.kind == "variable" else compute(expression, self)
        )


class _Model(NamedTuple):
    """A formula as it applies to some data. Any mean( ) or sd( ) in it is now a number."""

    formula: ModelFormula
    response: Node
    variables: dict[str, Node]
    effects: list[Effect]
    reference: dict[str, str]
    y: Column  # the first column in the response, for every input row

    @property
    def y_name(self) -> str:
        written = self.formula.response
        return str(written.value) if written.kind == "variable" else self.formula.names()[written]

    @property
    def transform(self) -> Transform | None:
        """The response as a smooth function of one column, if it is one."""
        operations = {node.kind for node in self.response.walk() if node.operands}
        smooth = operations and operations <= {*OPERATORS, *FUNCTIONS}
        return Transform(self.response) if smooth and len(names_in(self.response)) == 1 else None

    def values(self, columns: Columns) -> Columns:
        """Each variable, such as log(area), worked out from the data's columns."""

        def of(node: Node) -> Column:
            if node.kind == "variable":
                return columns[node.value]
            if node.kind == "factor":
                column = columns[name := node.operands[0].value]
                return column if is_text(column) else as_labels(column, name)
            return compute(node, columns)

        return {name: of(node) for name, node in self.variables.items()} or columns


def _interpret(formula: ModelFormula, columns: Columns, reference: Mapping[str, object]) -> _Model:
    written = list(dict.fromkeys(node for effect in formula.effects for node in effect))
    variables, parts = dict[str, Node](), dict[Node, Part]()
    names = formula.names()
    for node in written:
        base, power = node, 1
        if node.kind == "^" and node.operands[1] in _POWERS:  # Powers share one Newton basis.
            base, power = node.operands[0], int(node.operands[1].value)
        variables[names[base]] = with_summaries_fixed(base, columns)
        parts[node] = Part(names[node], names[base], power)
    # As in R, main effects come first, and the parts of an interaction in order of appearance.
    effects = [
        tuple(parts[node] for node in sorted(effect, key=written.index))
        for effect in sorted(formula.effects, key=len)
    ]
    response = with_summaries_fixed(formula.response, columns)
    levels, y = _levels(reference, variables, columns), columns[names_in(formula.response)[0]]
    return _Model(formula, response, variables, effects, levels, y)


def _levels(
    reference: Mapping[str, object], variables: Mapping[str, Node], columns: Columns
) -> dict[str, str]:
    """Each reference level as a label, under the name of its variable."""
    if not isinstance(reference, Mapping):
        raise FitlensError("Give reference levels by column, as in reference={'group': 'A'}.")
    groups = {
        name: names_in(node)[0]
        for name, node in variables.items()
        if node.kind == "factor" or (node.kind == "variable" and is_text(columns[node.value]))
    }
    levels: dict[str, str] = {}
    for key, level in reference.items():
        meant = [name for name, column in groups.items() if key in (name, column)]
        if not meant:
            raise FitlensError(
                f"{shortened(str(key))} is not a group in this model, so it has no reference "
                "level. Add it as text or as factor( ), or take it out of reference."
            )
        levels |= dict.fromkeys(meant, str(as_labels([level], key)[0]))
    return levels


def _sample(
    model: _Model,
    columns: Columns,
    weights: Any,
    sigma: Any,
    leave_out: LeaveOut | None,
    index: Any,
) -> Sample:
    """The complete rows at which every expression has a value. Its y is the response as written."""
    as_numbers_too = {
        name
        for node in model.variables.values()
        if node.kind != "factor"
        for name in names_in(node)
    }
    x = {name: columns[name] for name in model.formula.predictors}
    # Labels are slow to make, so numbers stay numbers until their usable levels have been counted.
    coded = [name for name in x if name not in as_numbers_too and not is_text(x[name])]
    x |= {name: np.where(np.isfinite(x[name]), 0.0, np.nan) for name in coded}
    sources = [columns[name] for name in names_in(model.formula.response)]
    transform = model.transform
    if transform or model.response.kind == "variable":
        y_name = names_in(model.response)[0]
        y = as_numbers(columns[y_name], y_name)
    else:  # A stand-in for the response, to find the complete rows.
        missing = np.any([c == "" if is_text(c) else np.isnan(c) for c in sources], axis=0)
        y_name, y = model.y_name, np.where(missing, np.nan, 0.0)
    sample = complete_rows(x, y, weights, y_name, sigma, leave_out, index)
    expressions = {model.y_name: model.response} | model.variables
    for name, node in expressions.items():
        if node.kind not in ("variable", "factor"):
            undefined = ~(np.abs(compute(node, columns)) <= MAX_SIZE)
            sample = sample.drop(undefined[sample.used], _why_undefined(name, node))
    if transform:
        if sample.has_sigma:
            slopes = transform.steepness(sample.y)
            reason = f"the uncertainty of {model.y_name} is zero or infinite there"
            sample = sample.drop(~(np.isfinite(slopes) & (slopes > 0)), reason)
        sample = transform.of_sample(sample, model.y_name)
    elif model.response.kind != "variable":
        sample = sample._replace(y=compute(model.response, columns)[sample.used])
    logged = tuple(name for name, node in expressions.items() if node.kind in _LOGARITHMS)
    for name, node in model.variables.items():
        if node.kind == "factor":
            _check_numeric_levels(name, columns[node.operands[0].value][sample.used])
    labelled = {name: as_labels(columns[name][sample.used], name) for name in coded}
    return sample._replace(x=sample.x | labelled, logged=logged)


def _check_numeric_levels(name: str, column: Column) -> None:
    """Numbers that agree to 15 digits share a label, so only a great many are refused here."""
    if len(column) > _MOST_LABELLED and not is_text(column):
        ordered = np.sort(column)
        if (count := 1 + int((ordered[1:] != ordered[:-1]).sum())) > _MOST_LABELLED:
            check_level_count(name, count)


def _why_undefined(name: str, node: Node) -> str:
    if node.kind in (*_LOGARITHMS, "sqrt") and node.operands[0].kind == "variable":
        fault = "negative and has no square root"
        if node.kind != "sqrt":
            fault = "zero or negative and has no logarithm"
        return f"{node.operands[0].value} is {fault}"
    return f"{name} has no finite value there"


class ModelFit(LinearFit):
    """The fit of a model formula. As in R, its y is the left-hand side just as it is written."""

    _ln = "log"  # as in the formula, and in the names of y and of the terms

    def __init__(self, sample: Sample, model: _Model) -> None:
        self._model = model
        super().__init__(sample, model.effects, model.formula.intercept, model.reference)

    @property
    def formula(self) -> ModelFormula:
        """The model that was fitted. `str` writes it out."""
        return self._model.formula

    @property
    def original_scale(self) -> Fit | None:
        """The same fit with predictions, intervals and scores on y's own scale, as for log(y) ~ x.

        It is this fit if y is not transformed, and None if the transformation cannot be undone.
        """
        return self if self._model.response.kind == "variable" else self._back_transformed

    @lazy
    def _back_transformed(self) -> Fit | None:
        model, sample = self._model, self._sample
        if not (transform := model.transform):
            return None
        y = model.y[sample.used]
        if not np.allclose(transform.undo(sample.y), y, rtol=1e-6, atol=1e-9 * np.abs(y).max()):
            return None
        weights = sample.weights
        if sample.weights_are_of_y and weights is not None:
            weights = weights * transform.steepness(y) ** 2
        original = sample._replace(y=y, y_name=names_in(model.response)[0], weights=weights)
        # With a copy, neither fit holds the other, so their memory is freed as soon as it can be.
        return OriginalScaleFit(original, copy(self), transform, model)

    def _variables(self, columns: Columns) -> Columns:
        return self._model.values(columns)

    def _expression(self, name: str, origin: float) -> Node:
        node = self._model.variables[name]
        if node.kind == "variable":
            return super()._expression(node.value, origin)
        return node.operands[0] if node.kind == "factor" else node

    @property
    def is_straight_line(self) -> bool:
        return super().is_straight_line and not self._is_x_transformed

    @property
    def _is_x_transformed(self) -> bool:
        return any(node.operands for node in self._model.variables.values())

    def _new_weights(self, y: Array, weights: Any, sigma: Any) -> Array:
        """A new row's sigma is in the same units as the old rows': those of the untransformed y."""
        transform = self._model.transform if self._sample.has_sigma and weights is None else None
        if not transform or not (original := self.original_scale):
            return super()._new_weights(y, weights, sigma)
        stated = original.sample.new_weights(len(y), None, sigma)
        return stated / transform.steepness(transform.undo(y)) ** 2

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._model)

    def _model_notes(self) -> Iterator[str]:
        yield from super()._model_notes()
        if (original := self.original_scale) and original is not self:
            yield Note(
                f"R² and s are for {self.y_name}, so they cannot be compared with "
                f"those of a model of {original.y_name}. On {original.y_name}'s own scale R² is "
                f"{format_number(original.r2)}.",
                "method",
            )
        if transform := self._model.transform:
            source = self._sample._replace(y_name=names_in(self._model.response)[0])
            yield from transform.weight_notes(source, self.y_name)

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield from super()._reasons_r2_differs()
        if self._sample.single_x is not None and self._is_x_transformed and self.degree == 1:
            yield "transformed predictor"


class OriginalScaleFit(BackTransformedFit):
    """The fit of a formula such as log(y) ~ x, as it predicts y itself."""

    _ln = "log"

    def __init__(
        self, sample: Sample, inner: ModelFit, transform: Transform, model: _Model
    ) -> None:
        self._model = model
        super().__init__(sample, inner, transform)

    def _variables(self, columns: Columns) -> Columns:
        return self._model.values(columns)

    def _refit(self, sample: Sample) -> Self:
        inner = ModelFit(self._transform.of_sample(sample, self._inner.y_name), self._model)
        return type(self)(sample, inner, self._transform, self._model)

    @lazy
    def _equation(self) -> Equation:
        expression = self._transform.inverse(self._inner.expression)
        assert expression is not None
        return Equation(expression, self._inner.equation_coefficients)

    def _model_notes(self) -> Iterator[str]:
        inner, y = self._inner, self.y_name
        yield Note(
            f"Fitted as a model of {inner.y_name}, where R² is {format_number(inner.r2)}; the "
            f"coefficients belong to that scale. R² and s here are on {y}'s own scale. Undoing the "
            f"transformation predicts the median of {y}, not its mean.",
            "method",
        )
        yield from self._transform.weight_notes(self._sample, inner.y_name)
        yield from notes_on_terms(inner)
