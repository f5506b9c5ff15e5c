"""What each remedy that a finding offers does to the state."""

from functools import reduce

from fitlens.checks.finding import Remedy
from fitlens.errors import FitlensError
from fitlens.formulas.expressions import Node, apply, variable
from fitlens.formulas.model_formula import ModelFormula, Product
from fitlens.formulas.source import as_plain, as_text

from ..fields import State
from . import modelling, models
from .analysis import DEVIATIONS, GROUP, SEPARATE, STATED, UNBROKEN, WEIGHTS, Analysis
from .data import points, reshaping
from .data.sheet import sheet_of
from .data.steps import steps_of
from .modelling import base_of, formula_in, with_effects
from .terms import power_of


def _variable(formula: ModelFormula, name: str) -> Node:
    """The expression that a finding calls by a name, such as log(area)."""
    bases = [base_of(part)[0] for effect in formula.effects for part in effect]
    bases += [part for effect in formula.effects for part in effect]
    names = formula.names()
    named = (x for x in bases if name in (x.value, names[x]))
    return next(named, bases[0])  # The logarithmic curve has its own name for its one term.


def _with_differences(state: State, formula: ModelFormula) -> State:
    """Make a column of the changes in each term and in the response, and fit those."""
    products = [reduce(lambda a, b: apply("*", a, b), effect) for effect in formula.effects]
    columns, is_apart = [], any(fit for _, fit, _ in Analysis(state).group_fits)
    for node in (formula.response, *products):
        sheet, change = sheet_of(state), apply("diff", node)
        name = {made: name for name, made in steps_of(sheet).computed.items()}.get(change)
        if name is None:
            wanted = f"Change in {node.value if node.kind == 'variable' else as_plain(node)}"
            name = reshaping.unused_name(wanted, sheet)
            state = reshaping.with_formula(state, as_text(change), name)
        columns.append(variable(name))
    y, *x = columns
    state = {**WEIGHTS.set(state, ""), UNBROKEN.id: True, SEPARATE.id: is_apart}
    return modelling.with_formula(state, ModelFormula(y, tuple(zip(x))))


def _without_predictor(state: State, name: str) -> State:
    analysis = Analysis(state)
    if analysis.formula is None:
        raise FitlensError(f"Take {name} out of the formula.")
    unwanted, effects = _variable(analysis.formula, name), analysis.formula.effects
    kept = (one for one in effects if all(unwanted not in (x, base_of(x)[0]) for x in one))
    return with_effects(state, kept)


def _with_log_of(state: State, name: str) -> State:
    """Every power of a column gives way to its logarithm."""
    x = variable(name)
    effects = formula_in(Analysis(state)).effects
    logged = (tuple(apply("ln", x) if base_of(p)[0] == x else p for p in one) for one in effects)
    return with_effects(state, logged)


def _with_model(state: State, kind: str) -> State:
    """Another model of X alone."""
    chosen = models.KIND.update(state, {"value": kind})
    return {**chosen, models.ORIGIN.id: False, models.METHOD.id: "direct"}


def remedied(state: State, remedy: Remedy) -> State:
    """The state with a remedy applied."""
    analysis = Analysis(state)
    names, y = analysis.sheet.names, variable(analysis.y_name)
    column = str(names.index(remedy.column)) if remedy.column in names else ""
    match remedy.kind:
        case "log y":
            return modelling.with_response(state, apply("ln", y))
        case "log x":
            return _with_log_of(state, remedy.column)
        case "log both":
            return modelling.with_response(_with_log_of(state, remedy.column), apply("ln", y))
        case "on logs":
            return models.METHOD.set(state, "log")
        case "square y":
            return modelling.with_response(state, power_of(y, 2))
        case "plain y" if isinstance(analysis.model, models.NamedCurve):
            return models.METHOD.set(state, "direct")
        case "plain y":
            return modelling.with_response(state, y)
        case "add power" | "add powers":
            formula = formula_in(analysis)
            x = _variable(formula, remedy.column)
            powers = range(remedy.power - (remedy.kind == "add powers"), remedy.power + 1)
            return with_effects(state, [*formula.effects, *((power_of(x, k),) for k in powers)])
        case "cross":
            formula = formula_in(analysis)
            product = _variable(formula, remedy.column), _variable(formula, remedy.other)
            return with_effects(state, [*formula.effects, product])
        case "bend each":
            formula = formula_in(analysis)
            x, group = _variable(formula, remedy.column), _variable(formula, remedy.other)
            square = power_of(x, 2)
            added: list[Product] = [(group,), (x, group), (square,), (square, group)]
            return with_effects(state, [*formula.effects, *added])
        case "add intercept":
            return models.ORIGIN.set(state, False)
        case "add predictor":
            group = variable(remedy.column)
            is_text = analysis.sheet.kind(int(column)) == "text"
            effects = [
                *formula_in(analysis).effects,
                (group if is_text else apply("factor", group),),
            ]
            return with_effects(SEPARATE.set(state, False), effects)
        case "drop predictor":
            return _without_predictor(state, remedy.column)
        case "weights" if remedy.column == analysis.x_name:
            return WEIGHTS.set(state, "1/x" if remedy.power == -1 else "1/x²")
        case "weights":
            return {**state, WEIGHTS.id: column, DEVIATIONS.id: True, STATED.id: False}
        case "no weights":
            return WEIGHTS.set(state, "")
        case "separate slopes":
            return {**state, GROUP.id: column, SEPARATE.id: True}
        case "without rows":
            return points.with_rows(state, "exclude", remedy.rows)
        case "differences":
            return _with_differences(state, formula_in(analysis))
        case "least squares":
            return _with_model(state, "line")
        case "resistant line":
            return _with_model(state, "theil-sen")
        case "model":
            return _with_model(state, remedy.column)
        case "scale to scatter":
            return STATED.set(state, False)
