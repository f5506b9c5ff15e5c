"""One model for several groups: each group's coefficients, and the tests of their differences."""

from collections.abc import Iterator

import fitlens
from fitlens.errors import FitlensError
from fitlens.formulas.expressions import Node, apply, variable
from fitlens.formulas.model_formula import ModelFormula, Product
from fitlens.models.curve_groups import GroupedCurveFit
from fitlens.models.curve_table import CURVES

from ... import summaries
from ...controls import Control, SeveralControl
from ...fields import Command, State
from ...results import NOTHING
from ...view import Scene, Stat, Table, scene, sentence, stat, table
from .. import models, settings, values
from ..analysis import GROUP, SEPARATE, TOGETHER, Analysis, remembered
from ..choices import OptionChosen, OptionsChosen, chips, menu, reference_menu, set_reference
from ..literals import literal
from ..modelling import formula_in, part_for, uses, with_effects
from ..panel import Panel
from ..settings import LEVEL
from .options import with_few_values

INVITATION = "Choose a column of groups to give each its own coefficients, and test if they differ."


def compared_column(analysis: Analysis) -> int | None:
    """The column whose groups are in the model, and are being compared."""
    if analysis.formula is None and not isinstance(analysis.model, models.GroupedCurve):
        return None
    is_chosen = analysis.group_column in analysis.groupings
    return analysis.group_column if is_chosen else next(iter(analysis.groupings), None)


def _common_terms(formula: ModelFormula, name: str) -> dict[str, Product]:
    """The terms that groups can share or not, by name. The empty one is the intercept."""
    rests = (tuple(part for part in one if not uses((part,), name)) for one in formula.effects)
    effects, names = dict.fromkeys([*[()] * formula.intercept, *rests]), formula.names()
    return {":".join(map(names.__getitem__, effect)) or "(Intercept)": effect for effect in effects}


def _with_sharing(state: State, name: str, group: Node, shared: list[str]) -> State:
    formula = formula_in(Analysis(state))
    common = _common_terms(formula, name)
    own = [(*effect, group) for key, effect in common.items() if key not in shared]
    if not own:
        raise FitlensError("Groups that share everything are one group. Leave them something.")
    return with_effects(state, [*filter(None, common.values()), *own])


def _choose(state: State, action: OptionChosen) -> State:
    analysis, chosen = Analysis(state), action["value"]
    sheet, before = analysis.sheet, compared_column(analysis)
    if analysis.formula is None:
        return {**state, GROUP.id: chosen, SEPARATE.id: bool(chosen), TOGETHER.id: bool(chosen)}
    state = {**state, GROUP.id: chosen, SEPARATE.id: False}
    if chosen and int(chosen) in analysis.groupings:
        return state
    if before is not None and (not chosen or analysis.plot == "lines"):
        others = (one for one in analysis.formula.effects if not uses(one, sheet.names[before]))
        state = with_effects(state, others)
    if not chosen:
        return state
    name, is_text = sheet.names[int(chosen)], sheet.kind(int(chosen)) == "text"
    return _with_sharing(
        state, name, variable(name) if is_text else apply("factor", variable(name)), []
    )


def _share(state: State, action: OptionsChosen) -> State:
    analysis = Analysis(state)
    if (by := compared_column(analysis)) is None or analysis.formula is None:
        return state
    name = analysis.sheet.names[by]
    return _with_sharing(state, name, part_for(analysis.formula, name), action["value"])


BY = Command("groups.by", _choose, "Compare the groups of")
SHARE = Command("groups.share", _share, models.SHARED.label)
REFERENCE = Command("groups.reference", set_reference)


def _sharing_control(analysis: Analysis, by: int) -> SeveralControl:
    if (formula := analysis.formula) is None:
        fit, curve = analysis.fit, CURVES.get(models.KIND(analysis.state))
        names = curve.coefficients if curve else models.SHARED(analysis.state)
        names = list(fit.terms_by_group) if isinstance(fit, GroupedCurveFit) else names
        return models.SHARED.control(analysis.state, {name: name for name in names})
    name = analysis.sheet.names[by]
    common, effects = _common_terms(formula, name), set(map(frozenset, formula.effects))
    group = part_for(formula, name)
    shared = [key for key, one in common.items() if frozenset((*one, group)) not in effects]
    return chips(SHARE, shared, {key: key if one else "Intercept" for key, one in common.items()})


def _controls(analysis: Analysis) -> Iterator[Control]:
    sheet, by = analysis.sheet, compared_column(analysis)
    taken = {analysis.y_column, *analysis.predictors}
    columns = sorted({*with_few_values(analysis)} - taken | {*analysis.groupings})
    options = {"": "Nothing"} | {str(column): sheet.names[column] for column in columns}
    yield menu(BY.id, BY.label, "" if by is None else str(by), options)
    if by is not None and analysis.levels(by):
        yield reference_menu(analysis, REFERENCE, by)
        sharing = _sharing_control(analysis, by)
        yield from [sharing] * (len(sharing["options"]) > 1 or bool(sharing["value"]))


def _estimate(name: str, value: float, error: float | None) -> list[Stat]:
    return [stat(name, "Estimate", value), stat(f"se_{name}", "Standard error", error)]


def _tables(analysis: Analysis, found: fitlens.GroupComparison) -> list[Table]:
    differing = {row.coefficient for row in found.differences}
    distinct = {
        f"{row.coefficient}, {row.group if row.coefficient in differing else 'shared'}": row
        for row in found.estimates
    }
    own: list[list[str | Stat]] = [
        [
            title,
            *_estimate(f"own{k}", row.value, row.standard_error),
            values.plain_interval(f"own{k}_interval", row.interval),
        ]
        for k, (title, row) in enumerate(distinct.items())
    ]
    gaps: list[list[str | Stat]] = [
        [
            f"{row.coefficient}, {row.group} − {row.reference}",
            *_estimate(f"difference{k}", row.value, row.standard_error),
            summaries.p_value(f"p_difference{k}", row.p_value),
            values.plain_interval(f"difference{k}_interval", row.interval),
        ]
        for k, row in enumerate(found.differences)
    ]
    headings, interval = ["Coefficient", "Estimate", "SE"], f"{LEVEL(analysis.state)}% interval"
    tables = [
        table("In each group", [*headings, interval], own),
        table("Differences", [*headings, "p", interval], gaps),
    ]
    return [one for one in tables if one["rows"]]


@remembered
def _scene(analysis: Analysis) -> Scene:
    is_curve = analysis.model.can_share or isinstance(analysis.model, models.GroupedCurve)
    if analysis.formula is None and not is_curve:
        text = f"The {analysis.model.title} has no standard errors, so groups cannot be tested."
        return scene(sentences=[sentence(text, "note", NOTHING)])
    controls, by = list(_controls(analysis)), compared_column(analysis)
    if by is None or analysis.fit is None:
        text = INVITATION if by is None else analysis.problem
        return scene(controls=controls, sentences=[sentence(text, "note", NOTHING)])
    name = analysis.sheet.names[by]
    found = fitlens.compare_groups(analysis.fit, name, settings.level(analysis.state))
    words, stats = [], []
    if test := found.test:
        words.append(sentence(f"Against one fit for every {name}: {test}."))
        stats = [
            stat("f_groups", "F, against one fit for all", test.f),
            summaries.p_value("p_groups", test.p_value),
        ]
    if len({row.group for row in found.differences}) > 1:
        words.append(sentence("The p of each difference does not allow for the others.", "note"))
    return scene(controls=controls, stats=stats, tables=_tables(analysis, found), sentences=words)


def _code(analysis: Analysis) -> Iterator[str]:
    if analysis.fit and (by := compared_column(analysis)) is not None:
        name, level = literal(analysis.sheet.names[by]), settings.level(analysis.state)
        yield f"print(fitlens.compare_groups(fit, {name}, {level}))"


PANEL = Panel(_scene, [BY, SHARE, REFERENCE], code=_code)
