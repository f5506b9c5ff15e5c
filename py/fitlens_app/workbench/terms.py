"""A linear model's formula, from the chosen columns and the terms that the state holds.

X, Y and "More predictors" say which columns are in the model, and the terms say how they enter.
A term whose column has been taken out lapses, and a column with no term enters as it is.
"""

from collections.abc import Iterable, Mapping

from fitlens.errors import FitlensError
from fitlens.formulas.columns import names_in, parse_expression
from fitlens.formulas.expressions import Node, apply, number, variable
from fitlens.formulas.model_formula import ModelFormula, Product
from fitlens.formulas.source import as_text

from ..fields import State
from .data import formulas
from .data.shaping import Formula
from .data.sheet import Sheet
from .models import (
    ORIGIN,
    REFERENCES,
    RESPONSE,
    TERMS,
    LinearModel,
    Model,
    NamedCurve,
    Polynomial,
)


def tied(part: Node, sheet: Sheet) -> Formula:
    """An expression as the state holds it, which renaming a column does not change."""
    names = list(names_in(part))
    return {"formula": as_text(part), "names": names, "columns": [*map(sheet.names.index, names)]}


def _read(parts: list[Formula], sheet: Sheet, among: list[int]) -> Product:
    """Some expressions in the columns' present names; none if any has lapsed."""

    def read(part: Formula) -> Node:
        columns = dict(zip(part["names"], part["columns"], strict=False))
        present = {variable(name): variable(sheet.names[k]) for name, k in columns.items()}
        written = parse_expression(part["formula"], formulas.samples(columns, sheet))
        if not names_in(written):
            raise FitlensError("A term needs a column.")
        return written.rewrite(lambda node: present.get(node, node))

    if not all(set(part["columns"]) <= set(among) for part in parts):
        return ()
    try:
        return tuple(map(read, parts))
    except FitlensError:  # The file has been read another way, and a number is now text.
        return ()


def linear_model(state: State, sheet: Sheet, y: int, predictors: list[int]) -> LinearModel:
    """The model that the state's terms make of these columns."""
    response = _read(RESPONSE(state)[0], sheet, [y]) if RESPONSE(state) else ()
    effects = [effect for parts in TERMS(state) if (effect := _read(parts, sheet, predictors))]
    used = columns_in(part for effect in effects for part in effect)
    effects += [(variable(sheet.names[k]),) for k in predictors if sheet.names[k] not in used]
    left = response[0] if response else variable(sheet.names[y])
    formula = ModelFormula(left, tuple(effects), not ORIGIN(state))
    return with_references(formula, state, sheet)


def with_references(formula: ModelFormula, state: State, sheet: Sheet) -> LinearModel:
    """A formula's model, with the reference levels that have been chosen for its groups."""
    chosen = {sheet.names[int(k)]: v for k, v in REFERENCES(state).items() if sheet.has(int(k))}
    groups = groups_in(formula, sheet)
    return LinearModel(formula, {name: chosen[name] for name in groups if name in chosen})


def columns_in(parts: Iterable[Node]) -> list[str]:
    """The columns that some expressions use, in order of appearance."""
    return list(dict.fromkeys(name for part in parts for name in names_in(part)))


def groups_in(formula: ModelFormula, sheet: Sheet) -> list[str]:
    """The columns that enter as groups: text, and numbers in factor( )."""
    texts = {variable(sheet.names[column]) for column in sheet.columns_of("text")}
    parts = (part for effect in formula.effects for part in effect)
    return columns_in(part for part in parts if part.kind == "factor" or part in texts)


def power_of(part: Node, power: int) -> Node:
    """x, x², x³ and so on."""
    return part if power == 1 else apply("^", part, number(power))


def formula_of(model: Model, y_name: str, is_text: Mapping[str, bool]) -> ModelFormula | None:
    """Any model as a formula, given its predictors, if it is linear on some scale."""
    y, x = variable(y_name), variable(next(iter(is_text)))
    if isinstance(model, LinearModel):
        return model.formula
    if isinstance(model, Polynomial):
        effects = tuple(
            (power_of(variable(name), power),)
            for name, is_group in is_text.items()
            for power in range(1, (min(model.degree, 1) if is_group else model.degree) + 1)
        )
        return ModelFormula(y, effects, model.intercept)
    if isinstance(model, NamedCurve) and model.is_line_in_logs and not any(is_text.values()):
        right = x if model.name == "exponential" else apply("ln", x)
        return ModelFormula(apply("ln", y) if model.on_logs else y, ((right,),))
    return None


def written_out(part: Node, sheet: Sheet) -> Node:
    """An expression with each computed column replaced by what it is computed from."""

    def expanded(node: Node) -> Node:
        made = sheet.made.get(sheet.names.index(node.value)) if node.kind == "variable" else None
        if made is None or made["type"] != "computed":
            return node
        try:
            return written_out(formulas.expression(made, sheet), sheet)
        except FitlensError:
            return node

    return part.rewrite(expanded)
