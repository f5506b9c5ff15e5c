"""Changes to a linear model. Each gives the state in which every control shows the new formula."""

from collections.abc import Iterable

from fitlens.errors import FitlensError
from fitlens.formulas.columns import names_in
from fitlens.formulas.expressions import Node, apply, variable
from fitlens.formulas.model_formula import ModelFormula, Product

from ..fields import State
from . import models, terms
from .analysis import ALSO, NUMERIC, Analysis, X, Y
from .settings import LOG_X, LOG_Y, ZOOM, with_uncertainties_rechecked

LOGARITHMS = ("ln", "log10", "log2")


def formula_in(analysis: Analysis) -> ModelFormula:
    """The formula that a change starts from."""
    if analysis.formula is None:
        raise FitlensError(f"The {analysis.model.title} has no terms. Choose a line first.")
    return analysis.formula


def _columns(analysis: Analysis, formula: ModelFormula) -> tuple[int, list[int]]:
    """Y and the predictors. X stays first, if it is still among them."""
    sheet, (y_name, *others) = analysis.sheet, names_in(formula.response)
    if others or sheet.kind(y := sheet.names.index(y_name)) not in NUMERIC:
        raise FitlensError(
            "The left side must be made from one column of numbers. Compute it as a new column."
        )
    if y_name in formula.predictors:
        raise FitlensError(f"{y_name} is on both sides of the ~. Take it out of the right side.")
    if not formula.effects:
        raise FitlensError("The model needs a predictor. For the mean alone, choose degree 0.")
    predictors = map(sheet.names.index, formula.predictors)
    return y, sorted(predictors, key=lambda column: column != int(X(analysis.state)))


def _has_log_axes(analysis: Analysis) -> dict[str, bool]:
    """The axes on which the model is a straight line."""
    if not isinstance(analysis.model, models.LinearModel):
        return {LOG_X.id: False, LOG_Y.id: False}
    formula, x = analysis.model.formula, variable(analysis.x_name)
    parts = {part for effect in formula.effects for part in effect}
    return {
        LOG_X.id: any(apply(log, x) in parts for log in LOGARITHMS),
        LOG_Y.id: formula.response.kind in LOGARITHMS,
    }


def with_log_axes(before: State, after: State) -> State:
    """An axis gains or loses its log scale as the model gains or loses that logarithm."""
    were, are = _has_log_axes(Analysis(before)), _has_log_axes(Analysis(after))
    return {**after, **{id: is_log for id, is_log in are.items() if is_log != were[id]}}


def with_formula(state: State, formula: ModelFormula) -> State:
    """Fit a formula. One that is only a line or a polynomial goes by that name."""
    before = Analysis(state)
    sheet, (y, (x, *others)) = before.sheet, _columns(before, formula)
    changed = {
        **state,
        X.id: str(x),
        Y.id: str(y),
        ALSO.id: [str(column) for column in others],
        models.ORIGIN.id: not formula.intercept,
        models.RESPONSE.id: [],
        models.TERMS.id: [],
    }
    for kind in () if terms.with_references(formula, state, sheet).reference else models.DEGREES:
        if Analysis(named := models.KIND.set(changed, kind)).formula == formula:
            break
    else:
        named = {
            **models.KIND.set(changed, "terms"),
            models.RESPONSE.id: [[terms.tied(formula.response, sheet)]],
            models.TERMS.id: [[terms.tied(part, sheet) for part in one] for one in formula.effects],
        }
    named = with_log_axes(state, with_uncertainties_rechecked(state, named))
    return {**named, ZOOM.id: ZOOM(state) if Analysis(named).plot == before.plot else None}


def with_effects(state: State, effects: Iterable[Product]) -> State:
    """The same response on other terms. Any that is repeated counts once."""
    distinct: dict[frozenset[Node], Product] = {}
    for effect in effects:
        distinct.setdefault(frozenset(effect), tuple(dict.fromkeys(effect)))
    formula = formula_in(Analysis(state))
    return with_formula(state, formula._replace(effects=tuple(distinct.values())))


def with_response(state: State, response: Node) -> State:
    """The same terms for another function of y."""
    return with_formula(state, formula_in(Analysis(state))._replace(response=response))


def with_reference(state: State, column: int, level: str) -> State:
    """Compare a column's other groups with this one."""
    changed = models.REFERENCES.set(state, models.REFERENCES(state) | {str(column): level})
    formula = Analysis(state).formula
    return changed if formula is None else with_formula(changed, formula)


def uses(effect: Product, name: str) -> bool:
    """Whether a term is made from a column."""
    return name in terms.columns_in(effect)


def base_of(part: Node) -> tuple[Node, float]:
    """x and 2, for x²."""
    is_power = part.kind == "^" and part.operands[1].kind == "number"
    return (part.operands[0], part.operands[1].value) if is_power else (part, 1)


def part_for(formula: ModelFormula, name: str) -> Node:
    """How a column first enters the model, which is how it enters an interaction."""
    parts = (part for effect in sorted(formula.effects, key=len) for part in effect)
    return next((part for part in parts if names_in(part) == (name,)), variable(name))
