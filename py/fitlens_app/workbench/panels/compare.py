"""Rival models on the same rows: their scores, and where they go beyond the data."""

import math
from typing import NamedTuple

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_rows
from fitlens.models.curve_table import CURVES
from fitlens.models.nonlinear import NonlinearFit

from ... import marks, shapes
from ...fields import DRAGGING, Several
from ...marks import Array, Axis, Mark
from ...results import FIT
from ...view import Control, Scene, Sentence, Stat, Table, fixed, scene, sentence, stat, table
from .. import models, plots, values
from ..analysis import Analysis, remembered
from ..inputs import Inputs, Outcome
from ..models import Model, NamedCurve, Polynomial, TheilSen
from ..panel import Panel, share

RIVALS = Several(
    "rivals", "Models", shapes.text(30), 36, ["line", "quadratic", "cubic", "exponential"]
)

MOST_SUBSETS = 8
NO_WINNER = (
    "No score picks the right model: a higher R² often just means more terms. "
    "Ask which curve makes sense where you will use it."
)

Rival = tuple[str, Model, Inputs]


def _menu(analysis: Analysis) -> dict[str, Model]:
    menu: dict[str, Model] = {name: Polynomial(degree) for name, degree in models.DEGREES.items()}
    menu |= {"quartic": Polynomial(4), "origin": Polynomial(intercept=False)}
    for name in CURVES:
        menu[name] = NamedCurve(name)
        if name in models.ON_LOGS:
            menu[f"{name}-log"] = NamedCurve(name, on_logs=True)
    # It takes no weights, so its scores could not be compared with weighted ones.
    return menu | ({} if analysis.weighting else {"theil-sen": TheilSen()})


def _curves(analysis: Analysis) -> list[Rival]:
    chosen = [model for name, model in _menu(analysis).items() if name in RIVALS(analysis.state)]
    chosen = [analysis.model, *(model for model in chosen if model != analysis.model)]
    return [(model.title, model, analysis.inputs) for model in chosen]


def _subsets(analysis: Analysis) -> list[Rival]:
    """With several predictors, the rivals are the same model on fewer of them."""
    inputs, model = analysis.inputs, analysis.model
    names = list(inputs.x)[:MOST_SUBSETS] if isinstance(model, Polynomial) else []
    subsets = {"All predictors": list(inputs.x)}
    if len(inputs.x) > 2:
        subsets |= {f"Without {name}": [n for n in inputs.x if n != name] for name in names}
    subsets |= {f"{name} alone": [name] for name in names}
    return [
        (title, model, inputs._replace(x={name: inputs.x[name] for name in kept}))
        for title, kept in subsets.items()
    ]


@remembered
def _fitted(analysis: Analysis) -> tuple[dict[str, Fit], list[Sentence]]:
    """Scores compare only on the same rows, so all do without a row that one cannot use."""
    rivals = _subsets(analysis) if analysis.is_multiple else _curves(analysis)
    outcomes = [
        analysis.attempt(model) if inputs is analysis.inputs else inputs.attempt(model)
        for _, model, inputs in rivals
    ]
    usable = [fit.used for fit, _ in outcomes if fit]
    notes = []
    if usable and len(lost := np.flatnonzero(np.any(usable, axis=0) & ~np.all(usable, axis=0))):
        outcomes = [
            inputs.without(lost, "another model cannot use them").attempt(model)
            if fit
            else Outcome(None, why)
            for (_, model, inputs), (fit, why) in zip(rivals, outcomes, strict=True)
        ]
        text = f"Not every model can use {format_rows(lost)}, so all are compared without."
        notes.append(sentence(text, "warning"))
    titled = list(zip((title for title, _, _ in rivals), outcomes, strict=True))
    notes += [sentence(f"{title}: {why}", "warning") for title, (_, why) in titled if why]
    return {title: fit for title, (fit, _) in titled if fit}, notes


def _scores(fits: dict[str, Fit], is_dragging: bool) -> Table:
    def predicted(k: int, fit: Fit) -> str | Stat:
        if is_dragging and isinstance(fit, NonlinearFit):
            return "…"  # It takes a new fit for each row.
        return share(f"predicted_r2_model{k}", "Predicted R²", fit.predicted_r2)

    rows: list[list[str | Stat]] = [
        [
            title,
            share(f"r2_model{k}", "R²", fit.r2),
            share(f"adjusted_r2_model{k}", "Adjusted R²", fit.adjusted_r2),
            predicted(k, fit),
            stat(f"s_model{k}", "s", fit.s),
            stat(f"aic_model{k}", "AIC", fit.aic, fixed(fit.aic, 1)),
        ]
        for k, (title, fit) in enumerate(fits.items())
    ]
    first = next(iter(fits.values()))
    caption = f"Scores on the scale of {first.y_name}, for {first.n:,} rows"
    return table(caption, ["Model", "R²", "Adjusted", "Predicted", "s", "AIC"], rows)


def _beyond(low: float, high: float) -> float:
    """A round x about a quarter of the data's width past their end."""
    if not 0 < high - low < math.inf:
        return high
    unit = 10.0 ** math.floor(math.log10((high - low) / 4))
    return round((high + (high - low) / 4) / unit) * unit


def _predictions(
    analysis: Analysis, fits: dict[str, Fit], at: Array, ends: tuple[float, float]
) -> Table:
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
                for j, y in enumerate(fit.predict(at))
            ),
        ]
        for k, (title, fit) in enumerate(fits.items())
    ]
    outside = " (* outside the data)" if any(h.endswith("*") for h in headings) else ""
    return table(f"Predicted {analysis.y_name}{outside}", [analysis.x_name, *headings], rows)


class Comparison(NamedTuple):
    """The rivals' fits by title, and the values of x `at` which to set them side by side."""

    fits: dict[str, Fit]
    ends: tuple[float, float]  # of the x values in use
    at: Array
    notes: list[Sentence]


@remembered
def _comparison(analysis: Analysis) -> Comparison:
    fits, notes = _fitted(analysis)
    ends = values.ends(analysis.x[next(iter(fits.values())).used]) if fits else (0.0, 0.0)
    try:
        at = values.typed_values(analysis, analysis.x_column)
        notes = [*notes, *values.doubts(analysis, analysis.x_column)]
    except FitlensError as error:
        at, notes = np.array([]), [*notes, sentence(str(error), "warning")]
    return Comparison(fits, ends, at if len(at) else np.array([_beyond(*ends)]), notes)


def _overlays(analysis: Analysis) -> list[plots.Overlay]:
    """Every curve, carried past the data into a shaded region."""
    fits, ends, at, _ = _comparison(analysis)
    if not fits:
        return []

    def draw(across: Axis, up: Axis) -> list[Mark]:
        beyond = [across["min"], ends[0]], [ends[1], across["max"]]
        content = [
            marks.band(x, up["min"], up["max"], "guide", opacity=0.1) for x in beyond if x[0] < x[1]
        ]
        for k, (title, fit) in enumerate(fits.items()):
            colour, symbol = marks.series_style(k)
            along = marks.across(across)
            content.append(
                plots.curve(fit, along, up, colour, width=2, dashed=k >= 6, legend=title)
            )
            content.append(marks.points(at, fit.predict(at), colour, symbol=symbol, reveals=FIT))
        return content

    # A curve that runs away may leave the plot, rather than squash the data flat.
    low, high = values.ends(analysis.y)
    heights = np.clip([fit.predict(at) for fit in fits.values()], 2 * low - high, 2 * high - low)
    return [plots.Overlay(np.append(at, _beyond(*ends)), heights, draw, fits)]


def _scene(analysis: Analysis) -> Scene:
    fits, ends, at, notes = _comparison(analysis)
    tables = [_scores(fits, DRAGGING(analysis.state))] if fits else []
    if analysis.is_multiple:
        if len(analysis.predictors) > MOST_SUBSETS:
            notes = [
                *notes,
                sentence(f"Only the first {MOST_SUBSETS} predictors are tried.", "note"),
            ]
        return scene(tables=tables, sentences=notes)
    options = {name: model.title for name, model in _menu(analysis).items()}
    controls: list[Control] = [RIVALS.control(analysis.state, options)]
    if fits:
        example = values.written(analysis, analysis.x_column, _beyond(*ends), exact=True)
        label = f"Compare at {analysis.x_name}"
        controls.append(values.entry(analysis, analysis.x_column, label, example))
        tables.append(_predictions(analysis, fits, at, ends))
    return scene(controls=controls, tables=tables, sentences=[*notes, sentence(NO_WINNER, "note")])


PANEL = Panel(_scene, [RIVALS, values.AT], overlays=_overlays, is_slow=True)
