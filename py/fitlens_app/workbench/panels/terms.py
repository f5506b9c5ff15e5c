"""A linear model's terms: how each column enters, which interact, and the test of each."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TypedDict

from fitlens import LinearFit
from fitlens.formatting import format_p, shortened
from fitlens.formulas.expressions import Node, apply, number, variable
from fitlens.formulas.model_formula import ModelFormula, Product, parse_model
from fitlens.models.anova import AnovaRow

from ... import summaries
from ...controls import Control
from ...fields import Command, State
from ...results import ANY_RESULT, NOTHING
from ...view import Scene, Stat, Table, scene, sentence, stat, table
from .. import modelling, models
from ..analysis import ALSO, Analysis, remembered
from ..choices import (
    OptionChosen,
    OptionsChosen,
    chips,
    column_of,
    menu,
    reference_menu,
    set_reference,
)
from ..data import formulas
from ..modelling import base_of, formula_in, with_effects
from ..panel import Panel
from ..terms import columns_in, power_of

# Each way for a column to enter: its name, and the terms that it makes.
FORMS: dict[str, tuple[str, Callable[[Node], list[Node]]]] = {
    "plain": ("As it is", lambda x: [x]),
    "log": ("Log", lambda x: [apply("ln", x)]),
    "log10": ("Log, base 10", lambda x: [apply("log10", x)]),
    "sqrt": ("Square root", lambda x: [apply("sqrt", x)]),
    "square": ("Square", lambda x: [power_of(x, 2)]),
    "reciprocal": ("Reciprocal", lambda x: [apply("/", number(1), x)]),
    "quadratic": ("With its square", lambda x: [x, power_of(x, 2)]),
    "cubic": ("With its square and cube", lambda x: [x, power_of(x, 2), power_of(x, 3)]),
    "groups": ("As groups", lambda x: [apply("factor", x)]),
}
OF_RESPONSE = ("plain", "log", "log10", "sqrt", "square", "reciprocal")
MOST_CHIPS, MOST_CROSSED = 6, 30


# Changing the model


def _own_parts(formula: ModelFormula, name: str) -> list[Node]:
    """The terms that are made from this column alone."""
    return [one[0] for one in formula.effects if len(one) == 1 and columns_in(one) == [name]]


def _set_form(state: State, action: OptionChosen) -> State:
    analysis = Analysis(state)
    name, formula = analysis.sheet.names[column_of(action)], formula_in(analysis)
    if action["value"] not in FORMS:
        return state
    parts, old = FORMS[action["value"]][1](variable(name)), _own_parts(formula, name)
    if name == analysis.y_name:
        return modelling.with_response(state, parts[0])
    effects: list[Product] = [] if old else [(part,) for part in parts]
    for effect in formula.effects:
        if len(effect) == 1 and effect[0] in old:
            effects += [(part,) for part in parts]
        else:
            effects.append(tuple(parts[0] if part in old else part for part in effect))
    return with_effects(state, effects)


def _pairs(analysis: Analysis) -> dict[str, tuple[str, str]]:
    names, columns = analysis.sheet.names, analysis.predictors[:MOST_CROSSED]
    return {f"{a} {b}": (names[a], names[b]) for a, b in combinations(columns, 2)}


def _crosses(effect: Product, pair: tuple[str, str]) -> bool:
    return len(effect) > 1 and set(pair) <= set(columns_in(effect))


def _crossed(analysis: Analysis) -> list[str]:
    products = [effect for effect in formula_in(analysis).effects if len(effect) > 1]
    pairs = _pairs(analysis).items()
    return [key for key, pair in pairs if any(_crosses(effect, pair) for effect in products)]


def _set_interactions(state: State, action: OptionsChosen) -> State:
    analysis = Analysis(state)
    formula, pairs, before = formula_in(analysis), _pairs(analysis), _crossed(analysis)
    unwanted = [pairs[key] for key in before if key not in action["value"]]
    kept = [one for one in formula.effects if not any(_crosses(one, pair) for pair in unwanted)]
    wanted = (pairs[key] for key in action["value"] if key in pairs and key not in before)
    added = [tuple(modelling.part_for(formula, name) for name in pair) for pair in wanted]
    return with_effects(state, kept + added)


def _add_interaction(state: State, action: OptionChosen) -> State:
    return _set_interactions(state, {"value": [*_crossed(Analysis(state)), action["value"]]})


def _type_formula(state: State, action: OptionChosen) -> State:
    sheet = Analysis(state).sheet
    columns = formulas.samples({sheet.names[k]: k for k in sheet.columns}, sheet)
    return modelling.with_formula(state, parse_model(action["value"], columns))


# Testing the terms


def tested(analysis: Analysis) -> dict[Product, AnovaRow]:
    """Each term, with its test."""
    fit = analysis.fit and (analysis.fit.log_fit or analysis.fit)
    if not isinstance(fit, LinearFit) or analysis.formula is None:
        return {}
    effects = getattr(fit, "formula", analysis.formula).effects
    return dict(zip(sorted(effects, key=len), fit.term_tests, strict=True))


def _holds(larger: Product, effect: Product) -> bool:
    """Whether a term is part of another, as x is of x² and of x:group."""
    powers = dict(map(base_of, larger))
    pairs = map(base_of, effect)
    return larger != effect and all(0 < power <= powers.get(x, 0) for x, power in pairs)


def droppable(analysis: Analysis) -> dict[Product, AnovaRow]:
    """The terms that no other term needs."""
    tests = tested(analysis)
    return {
        effect: row
        for effect, row in tests.items()
        if len(tests) > 1 and not any(_holds(other, effect) for other in tests)
    }


def _weakest(analysis: Analysis) -> tuple[Product, AnovaRow] | None:
    """The one with the largest p. A term that adds nothing to the others is weaker than any."""
    rows = [one for one in droppable(analysis).items() if one[1].p is not None or not one[1].df]
    return max(rows, key=lambda one: (not one[1].df, one[1].p or 0, -(one[1].f or 0)), default=None)


class Drop(TypedDict):
    """The name of the weakest term as it was shown, so that a double click drops only that."""

    value: str


def _drop(state: State, action: Drop) -> State:
    analysis = Analysis(state)
    if (weakest := _weakest(analysis)) is None or weakest[1].source != action["value"]:
        return state
    kept = (one for one in formula_in(analysis).effects if set(one) != set(weakest[0]))
    return with_effects(state, kept)


FORM = Command("term.form", _set_form)
REFERENCE = Command("term.reference", set_reference)
INTERACTIONS = Command("term.interactions", _set_interactions, "Interactions")
ADD_INTERACTION = Command("term.cross", _add_interaction, "Add an interaction")
TYPED = Command("term.formula", _type_formula, "Model formula")
DROP = Command("term.drop", _drop)


def _form_menu(analysis: Analysis, formula: ModelFormula, column: int) -> Control:
    name, is_response = analysis.sheet.names[column], column == analysis.y_column
    parts = [formula.response] if is_response else _own_parts(formula, name)
    options = {key: FORMS[key][0] for key in (OF_RESPONSE if is_response else FORMS)}
    now = next((key for key in options if FORMS[key][1](variable(name)) == parts), "typed")
    options |= {"typed": "As in the formula"} if now == "typed" else {}
    return menu(f"{FORM.id}:{column}", f"Use {name}", now, options)


def _interaction_controls(analysis: Analysis) -> Iterator[Control]:
    crossed = _crossed(analysis)
    options = {key: " × ".join(pair) for key, pair in _pairs(analysis).items()}
    if len(options) > MOST_CHIPS:
        others = {key: text for key, text in options.items() if key not in crossed}
        yield menu(ADD_INTERACTION.id, ADD_INTERACTION.label, "", {"": "Choose a pair"} | others)
        options = {key: options[key] for key in crossed}
    if options:
        yield chips(INTERACTIONS, crossed, options)


def _controls(analysis: Analysis, formula: ModelFormula) -> Iterator[Control]:
    sheet, pair = analysis.sheet, (analysis.predictors[0], analysis.y_column)
    if analysis.model.takes_several_predictors and (others := sheet.options(besides=pair)):
        yield ALSO.control(analysis.state, others)
    for column in (analysis.y_column, *analysis.predictors):
        if sheet.kind(column) == "number":
            yield _form_menu(analysis, formula, column)
        if column in analysis.groupings and analysis.levels(column):
            yield reference_menu(analysis, REFERENCE, column)
    yield from _interaction_controls(analysis)
    text, example = str(formula), "log(y) ~ x * group"
    yield {
        "kind": "text",
        "id": TYPED.id,
        "label": TYPED.label,
        "value": text,
        "placeholder": example,
    }
    if weakest := _weakest(analysis):
        name, p = weakest[1].source, format_p(weakest[1].p)
        label = f"Drop the weakest: {shortened(name)}" + f" (p {p})" * bool(weakest[1].df)
        yield {
            "kind": "button",
            "id": DROP.id,
            "label": label,
            "value": name,
            "reveals": ANY_RESULT,
        }


def _tables(analysis: Analysis) -> list[Table]:
    rows: list[list[str | Stat]] = [
        [
            row.source,
            stat(f"df_test{k}", "df", row.df),
            stat(f"ss_test{k}", "SS", row.ss),
            stat(f"f_test{k}", "F", row.f),
            summaries.p_value(f"p_test{k}", row.p),
        ]
        for k, row in enumerate(tested(analysis).values())
    ]
    return [table("Each term, given the others", ["Term", "df", "SS", "F", "p"], rows)] * bool(rows)


@remembered
def _scene(analysis: Analysis) -> Scene:
    if (formula := analysis.formula) is None:
        text = "Logs, interactions and tests of terms belong to linear models, such as the line."
        line: Control = {
            "kind": "button",
            "id": models.KIND.id,
            "label": "Fit a line",
            "value": "line",
        }
        return scene(controls=[line], sentences=[sentence(text, "note", NOTHING)])
    caution = "A term stays while another contains it. After terms are dropped, p-values flatter."
    return scene(
        controls=list(_controls(analysis, formula)),
        tables=_tables(analysis),
        sentences=[sentence(caution, "note")] * (len(tested(analysis)) > 1),
    )


def _code(analysis: Analysis) -> Iterator[str]:
    if tested(analysis):
        yield "print(fit.term_tests)"


PANEL = Panel(_scene, [FORM, REFERENCE, INTERACTIONS, ADD_INTERACTION, TYPED, DROP], code=_code)
