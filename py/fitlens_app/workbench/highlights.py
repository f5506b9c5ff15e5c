"""What the first screen and the report say of a model, beyond its equation and its scores."""

from collections.abc import Iterator

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_list, format_number, listed

from .. import summaries
from ..datasets import with_unit
from ..results import EQUATION, NOTHING
from ..view import Scene, Stat, scene, sentence, stat
from . import models, settings
from .analysis import ALSO, WEIGHTS, Analysis


def model_title(analysis: Analysis) -> str:
    """The menu's "Line" is one line only if there is one predictor, of numbers."""
    model = analysis.model
    if not isinstance(model, models.Polynomial) or not model.degree or analysis.plot == "curve":
        return model.title
    if analysis.plot == "groups":
        return "Group means"
    if analysis.plot == "lines":
        return "Parallel lines" if model.degree == 1 else f"Parallel curves ({model.title.lower()})"
    without = " with no intercept" * (not model.intercept)
    return f"Multiple regression{without}" if model.degree == 1 else model.title


def description(analysis: Analysis) -> str:
    """The model in words, or as its formula."""
    sheet, model, weighting = analysis.sheet, analysis.model, analysis.weighting
    by = model.by if isinstance(model, models.GroupedCurve) else None
    predictors = format_list(sheet.label(k) for k in analysis.predictors if sheet.names[k] != by)
    words = f"{model_title(analysis)}: {sheet.label(analysis.y_column)} on {predictors}"
    if isinstance(model, models.LinearModel):
        words = f"{model.title}: {model.formula.plain()}"
    elif isinstance(model, models.GroupedCurve) and model.shared:
        words += f", sharing {format_list(model.shared)}"
    if weighting is None:
        return f"{words}."
    name = sheet.names[weighting.column]
    if weighting.is_stated:
        return f"{words}, with {name} as the standard deviation of each {analysis.y_name}."
    weights = {1: name, -1: f"1/{name}", -2: f"1/{name}²"}[weighting.power]
    scaled = ", and errors scaled to the scatter" * weighting.is_deviation
    return f"{words}, with weights {weights}{scaled}."


def _set_aside(analysis: Analysis) -> Iterator[str]:
    sheet, state, title = analysis.sheet, analysis.state, analysis.model.title
    taken = (*analysis.predictors, analysis.y_column)
    if names := [sheet.names[k] for k in ALSO.columns(state) if sheet.has(k) and k not in taken]:
        yield (
            f"{title} takes one predictor, so {listed(names)} {'are' if names[1:] else 'is'} set "
            "aside until you choose a line, a polynomial or a formula."
        )
    waiting = "" if WEIGHTS(state) else settings.UNEXPLAINED(state)
    if waiting and sheet.has(int(waiting), "number") and analysis.model.takes_weights:
        yield (
            f"{sheet.names[int(waiting)]} is set aside. If it is the uncertainty or weight of "
            f"{analysis.y_name}, say so under Model."
        )
    if WEIGHTS(state) and not analysis.model.takes_weights:
        yield f"The {title} takes no weights, so yours are set aside."
    elif WEIGHTS(state).startswith("1/") and analysis.x_is_grouping:
        yield f"{analysis.x_name} holds groups, so the weights {WEIGHTS(state)} are set aside."


def _ec50(analysis: Analysis, fit: Fit) -> Iterator[Stat]:
    from .units import Units
    from .values import plain_interval

    level = settings.level(analysis.state)
    for k, term in enumerate(fit.terms):
        if fit.is_positive[k]:
            ec50, key = fit.derive(k, level), "ec50" + f"_b{k}" * (sum(fit.is_positive) > 1)
            unit = Units(analysis, fit).of(ec50.expression)
            yield stat(key, with_unit(term, unit), ec50.value, reveals=EQUATION)
            label = f"{settings.LEVEL(analysis.state)}% interval for {term}"
            yield plain_interval(f"{key}_interval", ec50.interval) | {"label": label}


def _derived(analysis: Analysis) -> Iterator[Stat]:
    from .quantities import derived, unit_of

    for k, one in enumerate(derived(analysis)):
        if not isinstance(found := one.found, FitlensError):
            name = with_unit(one.name, unit_of(analysis, one))
            error = f" ± {format_number(found.standard_error, 3)}" * bool(found.standard_error)
            yield stat(f"derived{k}", name, found.value, format_number(found.value) + error)


def _stats(analysis: Analysis, fit: Fit) -> Iterator[Stat]:
    if fit.sample.has_sigma:
        yield stat("chi2", f"χ² on {fit.df_residual} df", fit.chi2)
        yield summaries.p_value("chi2_p", fit.chi2_p_value) | {"label": "p of χ²"}
    if any(fit.is_positive) and not analysis.group_fits:
        yield from _ec50(analysis, fit)
    if settings.QUANTITIES(analysis.state):
        yield from _derived(analysis)


def highlights(analysis: Analysis) -> Scene:
    """χ², EC50 and derived quantities, and whatever the model has no use for. Often nothing."""
    return scene(
        stats=list(_stats(analysis, analysis.fit)) if analysis.fit else [],
        sentences=[sentence(text, "warning", NOTHING) for text in _set_aside(analysis)],
    )
