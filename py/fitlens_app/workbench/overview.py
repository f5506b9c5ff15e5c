"""The first screen: the plots, one sentence and a few numbers."""

from collections.abc import Sequence

import numpy as np

from fitlens import Fit, LinearFit
from fitlens.errors import FitlensError
from fitlens.formatting import format_list, format_rows

from .. import summaries
from ..datasets import with_unit
from ..results import EQUATION, NOTHING
from ..view import Control, Scene, Sentence, Stat, Table, scene, sentence, stat, table
from . import hypothesis, models, plots, styling
from .analysis import MOST_GROUPS, TIME_UNIT, Analysis
from .equation import equation, folded_equation, is_folded
from .highlights import highlights, model_title
from .meaning import main_sentence
from .models import TypedFormula
from .panel import share
from .panels.catalogue import overlays
from .rows import omitted_rows, why_omitted
from .settings import LEVEL, LOG_X, LOG_Y, PREDICTION
from .variables import slope_unit, variable

OF_LINES = ("slope", "intercept", "r")


def _model_controls(analysis: Analysis) -> list[Control]:
    """The choice of model, and whatever that kind of model needs to be told."""
    state, kind = analysis.state, models.KIND(analysis.state)
    is_not_one_line = kind == "line" and analysis.plot != "curve"
    options = models.KINDS | ({kind: model_title(analysis)} if is_not_one_line else {})
    controls: list[Control] = [models.KIND.menu(state, options)]
    if analysis.model.is_linear:
        controls.append(models.ORIGIN.control(state))
    if kind == "polynomial":
        controls.append(models.DEGREE.control(state))
    elif kind in models.ON_LOGS:
        controls.append(models.METHOD.control(state))
    elif kind == "formula":
        controls.append(models.FORMULA.control(state, "a*exp(-k*x) + c"))
        controls.append(models.START.control(state, "Optional: a = 10, k = 0.5"))
    elif kind == "given":
        controls.append(models.GIVEN.control(state))
    if analysis.time_unit:
        controls.append(TIME_UNIT.control(state, menu=True))
    return controls


def statistics(analysis: Analysis, fit: Fit, *names: str) -> list[Stat]:
    """Some of a fit's statistics, labelled alike on the screen and in every export."""
    labels = {"r": "Unweighted r"} if analysis.weighting else {}
    labels |= {"slope": f"Slope per {analysis.time_unit}"} if analysis.time_unit else {}
    labels |= {"r2": f"R² of {fit.y_name}"} if fit.y_name != analysis.y_name else {}
    wanted = (name for name in names if fit.is_straight_line or name not in OF_LINES)
    stats = summaries.statistics(fit, *wanted)
    return [one | {"label": labels.get(one["name"], one["label"])} for one in stats]


def _slope_stats(analysis: Analysis, fit: Fit) -> list[Stat]:
    """The interval and test of a line's slope, if it has them."""
    state, k = analysis.state, len(fit.terms) - 1
    slope = hypothesis.estimate(state, fit, k)
    if not slope.standard_error:
        return []
    result = hypothesis.test(state, slope, hypothesis.tested_term(state, fit) == k)
    label = with_unit(f"Slope’s {LEVEL(state)}% interval", slope_unit(analysis, fit))
    p = summaries.p_value("p_slope", result.p_value)
    return [
        hypothesis.interval("slope_interval", label, slope),
        p | {"label": f"p, for {hypothesis.claim('slope', result)}"},
    ]


def headline_stats(analysis: Analysis, more: Sequence[Stat]) -> list[Stat]:
    """A few numbers. The less telling ones make way for `more`, such as χ² and EC50."""
    fit = analysis.fit
    if fit is None:
        used = int(np.count_nonzero(~np.isnan(analysis.x + analysis.inputs.kept_y)))
        undefined = [stat("n", "n", used), *summaries.statistics(None, "r", "r2", "s")]
        return [one | {"reveals": NOTHING} for one in undefined]
    has_intercept = not isinstance(fit, LinearFit) or fit.has_intercept
    tests = _slope_stats(analysis, fit) if fit.is_straight_line else []
    names = ["r2", *["adjusted_r2"] * (not more), "n", *["s"] * (not fit.sample.has_sigma)]
    if fit.is_straight_line:
        names = ["slope", *["intercept"] * has_intercept, "r", "r2", "n", *["s"] * (not tests)]
    stats = dict(zip(names, statistics(analysis, fit, *names), strict=True))
    stats["n"]["text"] = f"{fit.n:,}"
    if "s" in stats and not analysis.weighting:
        stats["s"]["label"] = with_unit("s", variable(analysis, fit, fit.y_name).fitted_unit)
    # What other tools call R² in these two cases.
    others = [] if has_intercept else [share("uncentred_r2", "Uncentred R²", fit.uncentred_r2)]
    others += [share("log_r2", "R² of the logs", fit.log_fit.r2)] if fit.log_fit else []
    return [*stats.values(), *tests, *others, *more]


def _reading_notes(analysis: Analysis) -> list[str]:
    """The notes on the file that bear on this fit. The reading panel has them all."""
    table, in_use = analysis.sheet.table, (*analysis.predictors, analysis.y_column)
    names = {name for column, name in enumerate(table.names) if column in in_use}
    return [
        note
        for note in table.notes
        if note.kind == "skipped" or (note.kind != "doubt" and names & set(note.columns))
    ]


def _plot_notes(analysis: Analysis) -> list[str]:
    notes = []
    shown = [(LOG_Y, analysis.y, analysis.y_column)]
    shown += [] if analysis.plot == "fitted" else [(LOG_X, analysis.x, analysis.x_column)]
    for toggle, values, column in shown:
        is_log = toggle(analysis.state) and analysis.sheet.kind(column) == "number"
        if is_log and len(rows := np.flatnonzero(values <= 0)):
            name = analysis.sheet.names[column]
            notes.append(
                f"A log axis cannot show {format_rows(rows)}, where {name} is not above 0."
            )
    if analysis.group_column is not None and not analysis.groups:
        name = analysis.sheet.names[analysis.group_column]
        notes.append(
            f"{name} cannot be coloured: it needs from 1 to {MOST_GROUPS} different values."
        )
    if PREDICTION(analysis.state) and analysis.plot != "fitted":
        from .values import typed_weight

        try:
            typed_weight(analysis)
        except FitlensError as error:
            notes.append(f"There is no prediction band. {error}")
    return notes


def _input_notes(analysis: Analysis) -> list[str]:
    notes = [
        f"{why_omitted(one)}: {format_rows(one.rows)}"
        + (f" ({len(one.rows):,} rows)." if len(one.rows) > 2 else ".")
        for one in omitted_rows(analysis)
        if one.cause != "filtered"  # The strip above the plot counts those.
    ]
    return [*notes, *_plot_notes(analysis), *_reading_notes(analysis)]


def formula_reading(analysis: Analysis) -> list[Sentence]:
    """How a typed formula was read or, while it gives no fit, how to write one."""
    if not isinstance(analysis.model, TypedFormula):
        return []
    from fitlens.models.nonlinear import NonlinearFit

    how = "each predictor by its name" if analysis.is_multiple else f"{analysis.x_name} as x"
    text = f"In the formula, write {how}. Any other name is a coefficient to fit."
    if isinstance(fit := analysis.fit, NonlinearFit):
        text = f"Read as {fit.formula}, with {format_list(fit.terms)} to fit."
        if unused := [name for name in analysis.inputs.x if name not in fit.predictors]:
            text += f" It does not use {format_list(unused)}."
    return [sentence(text, "note", NOTHING)]


def fit_notes(analysis: Analysis, fit: Fit) -> list[Sentence]:
    """How to read the equation, and what the fit has to say of itself."""
    notes = []
    if analysis.time_unit:
        since = " since 1 January 1970" if analysis.sheet.kind(analysis.x_column) == "date" else ""
        unit = f"In the equation, {analysis.x_name} is in {analysis.time_unit}s{since}."
        notes.append(sentence(unit, "note", EQUATION))
    if fit.origin_note and not is_folded(fit):
        notes.append(sentence(fit.origin_note, "note", EQUATION))
    if any(own for _, own, _ in analysis.group_fits):
        notes.append(sentence("The equation and numbers above are for all rows together.", "note"))
    # Where only a diagnostic is undefined, as for a group of one row, there is no cause for alarm.
    is_whole = fit.r2 is not None and fit.sse and np.isfinite(fit.standard_errors).all()
    alarming = ("dropped term",) if is_whole else ("dropped term", "undefined")
    return notes + [
        sentence(note, "warning" if note.kind in alarming else "note")
        for note in fit.notes
        if note.kind != "left out"  # `omitted_rows` has those.
    ]


def group_tables(analysis: Analysis) -> list[Table]:
    """Each group's own equation and R², if they are fitted apart."""
    if not analysis.group_fits or analysis.group_column is None:
        return []
    rows: list[list[str | Stat]] = [
        [
            group.name,
            fit.equation.removeprefix(f"{fit.y_name} = "),
            stat(f"n_group{k}", "n", fit.n),
            share(f"r2_group{k}", "R²", fit.r2),
        ]
        for k, (group, fit, _) in enumerate(analysis.group_fits)
        if fit
    ]
    columns = [analysis.sheet.names[analysis.group_column], analysis.y_name, "n", "R²"]
    return [table("Each group alone", columns, rows)]


def overview(analysis: Analysis, without: Fit | None = None) -> Scene:
    """The first screen, with the fit `without` the selected row if there is one."""
    fit, more = analysis.fit, highlights(analysis)
    words = [sentence(analysis.problem, "warning", NOTHING)]
    if fit:
        words = [equation(fit), *main_sentence(analysis, fit)]
        words += fit_notes(analysis, fit)
    for group, _, problem in analysis.group_fits:
        words += [sentence(f"{group.name}: {problem}", "warning", NOTHING)] * bool(problem)
    notes = (sentence(note, "note", NOTHING) for note in _input_notes(analysis))
    return scene(
        controls=_model_controls(analysis),
        figures=styling.styled(
            analysis,
            plots.main_plot(analysis, overlays, without),
            plots.residual_plot(analysis, overlays),
        ),
        stats=headline_stats(analysis, more["stats"]),
        sentences=[*formula_reading(analysis), *words, *more["sentences"], *notes],
        tables=[*(folded_equation(fit) if fit else []), *group_tables(analysis)],
    )
