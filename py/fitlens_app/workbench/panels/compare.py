"""Rival models on the same rows: their scores, and where they go beyond the data."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_rows
from fitlens.formulas.model_formula import Product
from fitlens.models.curve_table import CURVES
from fitlens.models.nonlinear import NonlinearFit
from fitlens.numerics import Mask

from ... import marks, shapes
from ...fields import DRAGGING, Several
from ...marks import Array, Axis, Mark
from ...progress import report_progress
from ...results import FIT
from ...view import Control, Scene, Sentence, Stat, Table, fixed, scene, sentence, stat, table
from .. import models, plots, terms, values
from ..analysis import Analysis, remembered
from ..calls import fitting
from ..data.edits import Rows
from ..inputs import Inputs, own_scale
from ..literals import literal
from ..models import Model, NamedCurve, Polynomial, TheilSen
from ..panel import Panel, share

RIVALS = Several(
    "rivals", "Models", shapes.text(30), 36, ["line", "quadratic", "cubic", "exponential"]
)

NO_WINNER = (
    "No score picks the right model: a higher R² often just means more terms. "
    "Ask which curve makes sense where you will use it."
)


Curves = dict[str, Callable[[Array], Array]]


def _menu(analysis: Analysis) -> dict[str, Model]:
    menu: dict[str, Model] = {name: Polynomial(degree) for name, degree in models.DEGREES.items()}
    menu |= {"quartic": Polynomial(4), "origin": Polynomial(intercept=False)}
    for name in CURVES:
        menu[name] = NamedCurve(name)
        if name in models.ON_LOGS:
            menu[f"{name}-log"] = NamedCurve(name, on_logs=True)
    # It takes no weights, so its scores could not be compared with weighted ones.
    return menu | ({} if analysis.weighting else {"theil-sen": TheilSen()})


def _curves(analysis: Analysis) -> dict[str, Model]:
    chosen = [model for name, model in _menu(analysis).items() if name in RIVALS(analysis.state)]
    return {model.title: model for model in (analysis.model, *chosen)}


def _subsets(analysis: Analysis) -> dict[str, Model]:
    """With several predictors, the rivals are the same model on fewer of them."""
    if (formula := analysis.formula) is None or not analysis.is_multiple:
        return {analysis.model.title: analysis.model}
    names, subsets = formula.predictors, dict[str, list[Product]]()
    for name in names if len(names) > 2 else ():
        subsets[f"Without {name}"] = [e for e in formula.effects if name not in terms.columns_in(e)]
    for name in names:
        subsets[f"{name} alone"] = [e for e in formula.effects if terms.columns_in(e) == [name]]
    return {"All predictors": analysis.model} | {
        title: terms.with_references(
            formula._replace(effects=tuple(kept)), analysis.state, analysis.sheet
        )
        for title, kept in subsets.items()
        if kept
    }


def chosen_models(analysis: Analysis) -> dict[str, Model]:
    """The rivals, by title."""
    return _curves(analysis) if analysis.plot == "curve" else _subsets(analysis)


class Rival(NamedTuple):
    """A model's scores, the rows that they are for, and the way to its curve and its whole fit."""

    scores: list[str | Stat]
    used: Mask
    predict: Callable[[Array], Array] | None
    refit: Callable[[], Fit | None]


def _scores(k: int, fit: Fit, is_dragging: bool) -> list[str | Stat]:
    is_slow = is_dragging and isinstance(fit, NonlinearFit)  # It takes a new fit for each row.
    return [
        share(f"r2_model{k}", "R²", fit.r2),
        share(f"adjusted_r2_model{k}", "Adjusted R²", fit.adjusted_r2),
        "…" if is_slow else share(f"predicted_r2_model{k}", "Predicted R²", fit.predicted_r2),
        stat(f"s_model{k}", "s", fit.s),
        stat(f"aic_model{k}", "AIC", fit.aic, fixed(fit.aic, 1)),
    ]


def _rival(analysis: Analysis, inputs: Inputs, model: Model, k: int) -> Rival | str:
    """Only one whole fit is in memory at a time, besides the chosen model's."""
    is_own = inputs is analysis.inputs and model == analysis.model
    fit, problem = analysis.attempt(model) if is_own else inputs.attempt(model)
    if fit is None:
        return problem
    fit = own_scale(fit)
    scores = _scores(k, fit, DRAGGING(analysis.state))
    predict = fit.as_function() if analysis.plot == "curve" else None
    return Rival(scores, fit.used, predict, lambda: inputs.attempt(model).fit)


def _rivals(analysis: Analysis, inputs: Inputs, models: dict[str, Model]) -> Iterator[Rival | str]:
    fitted = 0
    for done, model in enumerate(models.values()):
        if not DRAGGING(analysis.state):
            report_progress(done / len(models))
        yield (rival := _rival(analysis, inputs, model, fitted))
        fitted += isinstance(rival, Rival)


@remembered
def fitted_rivals(analysis: Analysis) -> tuple[dict[str, Rival], list[Sentence], Rows]:
    """Scores compare only on the same rows, so all do without a row that one cannot use."""
    chosen, inputs, lost = chosen_models(analysis), analysis.inputs, np.empty(0, np.intp)
    outcomes = dict(zip(chosen, _rivals(analysis, inputs, chosen), strict=True))
    usable = {title: one.used for title, one in outcomes.items() if isinstance(one, Rival)}
    masks, notes = list(usable.values()), []
    if masks and len(lost := np.flatnonzero(np.any(masks, axis=0) & ~np.all(masks, axis=0))):
        inputs = inputs.without(lost, "another model cannot use them")
        again = {title: chosen[title] for title in usable}
        outcomes |= zip(again, _rivals(analysis, inputs, again), strict=True)
        text = f"Not every model can use {format_rows(lost)}, so all are compared without."
        notes.append(sentence(text, "warning"))
    notes += [
        sentence(f"{t}: {why}", "warning") for t, why in outcomes.items() if isinstance(why, str)
    ]
    return {title: one for title, one in outcomes.items() if isinstance(one, Rival)}, notes, lost


def _score_table(analysis: Analysis, rivals: dict[str, Rival]) -> Table:
    rows = [[title, *rival.scores] for title, rival in rivals.items()]
    count = np.count_nonzero(next(iter(rivals.values())).used)
    caption = f"Scores on the scale of {analysis.y_name}, for {count:,} rows"
    return table(caption, ["Model", "R²", "Adjusted", "Predicted", "s", "AIC"], rows)


def _beyond(low: float, high: float) -> float:
    """A round x about a quarter of the data's width past their end."""
    if not 0 < high - low < math.inf:
        return high
    unit = 10.0 ** math.floor(math.log10((high - low) / 4))
    return round((high + (high - low) / 4) / unit) * unit


def _predictions(analysis: Analysis, curves: Curves, at: Array, ends: tuple[float, float]) -> Table:
    headings = [
        values.written(analysis, analysis.x_column, x, exact=True)
        + ("" if ends[0] <= x <= ends[1] else "*")
        for x in at
    ]
    rows: list[list[str | Stat]] = [
        [
            title,
            *(
                values.value_stat(analysis, analysis.y_column, f"prediction{j}_model{k}", y)
                for j, y in enumerate(predict(at))
            ),
        ]
        for k, (title, predict) in enumerate(curves.items())
    ]
    outside = " (* outside the data)" if any(h.endswith("*") for h in headings) else ""
    return table(f"Predicted {analysis.y_name}{outside}", [analysis.x_name, *headings], rows)


class Comparison(NamedTuple):
    """The rivals' curves by title, and the values of x `at` which to set them side by side."""

    curves: Curves
    ends: tuple[float, float]  # of the x values in use
    at: Array
    notes: list[Sentence]


@remembered
def comparison(analysis: Analysis) -> Comparison:
    """The curves to draw, and where to compare them."""
    rivals, notes, _ = fitted_rivals(analysis)
    curves = {title: rival.predict for title, rival in rivals.items() if rival.predict}
    ends = values.ends(analysis.x[next(iter(rivals.values())).used]) if curves else (0.0, 0.0)
    try:
        at = values.typed_values(analysis, analysis.x_column)
        notes = [*notes, *values.doubts(analysis, analysis.x_column)]
    except FitlensError as error:
        at, notes = np.array([]), [*notes, sentence(str(error), "warning")]
    return Comparison(curves, ends, at if len(at) else np.array([_beyond(*ends)]), notes)


def _overlays(analysis: Analysis) -> list[plots.Overlay]:
    """Every curve, carried past the data into a shaded region."""
    if analysis.plot != "curve":
        return []
    curves, ends, at, _ = comparison(analysis)
    if not curves:
        return []

    def draw(across: Axis, up: Axis) -> list[Mark]:
        beyond = [across["min"], ends[0]], [ends[1], across["max"]]
        content = [
            marks.band(x, up["min"], up["max"], "guide", opacity=0.1) for x in beyond if x[0] < x[1]
        ]
        for k, (title, predict) in enumerate(curves.items()):
            colour, symbol = marks.series_style(k)
            along = marks.across(across)
            line = plots.with_gaps(predict(along), up)
            content.append(marks.path(along, line, colour, 2, dashed=k >= 6, legend=title))
            content.append(marks.points(at, predict(at), colour, symbol=symbol, reveals=FIT))
        return content

    # A curve that runs away may leave the plot, rather than squash the data flat.
    low, high = values.ends(analysis.y)
    heights = np.clip([predict(at) for predict in curves.values()], 2 * low - high, 2 * high - low)
    fits = {title: rival.refit for title, rival in fitted_rivals(analysis)[0].items()}
    return [plots.Overlay(np.append(at, _beyond(*ends)), heights, draw, fits)]


def _scene(analysis: Analysis) -> Scene:
    rivals, notes, _ = fitted_rivals(analysis)
    tables = [_score_table(analysis, rivals)] if rivals else []
    if analysis.plot != "curve":
        return scene(tables=tables, sentences=notes)
    curves, ends, at, notes = comparison(analysis)
    options = {name: model.title for name, model in _menu(analysis).items()}
    controls: list[Control] = [RIVALS.control(analysis.state, options)]
    if curves:
        example = values.written(analysis, analysis.x_column, _beyond(*ends), exact=True)
        label = f"Compare at {analysis.x_name}"
        controls.append(values.entry(analysis, analysis.x_column, label, example))
        tables.append(_predictions(analysis, curves, at, ends))
    return scene(controls=controls, tables=tables, sentences=[*notes, sentence(NO_WINNER, "note")])


def _code(analysis: Analysis) -> Iterator[str]:
    (rivals, _, lost), chosen = fitted_rivals(analysis), chosen_models(analysis)
    if not rivals:
        return
    y = "common_y" if len(lost) else "y"
    if len(lost):
        yield f"{y} = y.copy()"
        yield f"{y}[{literal(lost.tolist())}] = np.nan  # Not every model can use these."
    yield "rivals = {}"
    for title in rivals:
        is_transformed = isinstance(chosen[title], models.LinearModel)
        line = fitting(analysis, f"rivals[{literal(title)}]", y, model=chosen[title])
        yield line + ".original_scale" * is_transformed
    yield 'print("Model, R², adjusted, predicted, s, AIC")'
    yield "for title, one in rivals.items():"
    yield "    print(title, one.r2, one.adjusted_r2, one.predicted_r2, one.s, one.aic)"
    if analysis.plot == "curve":
        at = literal(comparison(analysis).at.tolist())
        yield f'    print("It predicts", one.predict({at}))'


PANEL = Panel(_scene, [RIVALS, values.AT], overlays=_overlays, code=_code, is_slow=True)
