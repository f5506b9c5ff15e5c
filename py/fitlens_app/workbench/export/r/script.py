"""The whole script: data, fit, predictions, plots, and what base R cannot do."""

import re
from collections.abc import Iterator
from textwrap import fill
from typing import TypedDict

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_list
from fitlens.formulas.expressions import as_levels
from fitlens.formulas.source import r_name
from fitlens.models.curve_groups import GroupedCurveFit

from ....fields import Query, State
from ... import settings
from ...analysis import Analysis
from ...models import TheilSen
from ...panels.catalogue import LISTINGS, opened
from ...panels.predictions import answers
from . import results
from .data import FILE_NAME, columns_needed, csv_file, data_lines, needs_file, rows_used, without_rows
from .fits import RFit
from .literals import LINE_LENGTH, call, column, frame, literal, vector

# The panels whose main results the script gives. It names any others that are open.
COVERED = ("data", "terms", "summary", "words", "predict", "derive")


def _fits(analysis: Analysis, fit: Fit) -> list[RFit]:
    own = [(group.name, one) for group, one, _ in analysis.group_fits if one]
    numbered = (RFit(analysis, one, f"fit{k}", f"data{k}", name) for k, (name, one) in enumerate(own, 1))
    return [RFit(analysis, fit), *numbered]


def _group_lines(one: RFit) -> Iterator[str]:
    analysis = one.analysis
    assert analysis.group_column is not None
    values = analysis.sheet.values(analysis.group_column)
    level = values.item(int(one.fit.used.argmax()))
    name = r_name(analysis.sheet.names[analysis.group_column])
    yield call("cat", r'"\nGroup:"', literal(one.group), r'"\n"')
    yield f"{one.data} <- " + call("subset", "data", f"{name} == {literal(level)}")
    if len(unused := np.flatnonzero(rows_used(analysis) & (values == level) & ~one.fit.used)):
        yield f"{one.data} <- {without_rows(unused, one.data)}"


def _fit_lines(one: RFit) -> Iterator[str]:
    if one.group:
        yield from _group_lines(one)
    yield from one.lines()
    yield from results.summary_lines(one)
    if not one.group and (formula := one.formula):
        yield from results.term_lines(one, formula)
    if isinstance(one.fit, GroupedCurveFit):
        yield from results.difference_lines(one, one.fit)
    yield from results.quantity_lines(one)


def _prediction_lines(analysis: Analysis, fits: list[RFit]) -> Iterator[str]:
    if not LISTINGS["predict"](analysis.state):
        return
    predictions, readings, problems = answers(analysis)
    for first in predictions[:1]:
        labelled = [] if analysis.formula else [analysis.sheet.names[k] for k in analysis.groupings]
        new = {name: as_levels(x) if name in labelled else x for name, x in first.new.items()}
        yield "new <- " + frame({name: vector(x.tolist()) for name, x in new.items()})
    for prediction in predictions:
        if prediction.group:
            yield call("cat", r'"\nGroup:"', literal(prediction.group), r'"\n"')
        one = next(one for one in fits if one.group == prediction.group)
        yield from results.prediction_lines(one, prediction)
    if readings:
        yield "# Base R has no function that reads x, with its interval, from a measured y."
    yield from (call("message", literal(problem)) for problem in problems)


def _log_axes(analysis: Analysis) -> str:
    if analysis.plot not in ("curve", "lines"):
        return ""
    axes = ("x", settings.LOG_X, analysis.x), ("y", settings.LOG_Y, analysis.y)
    state, used = analysis.state, rows_used(analysis)
    return "".join(axis for axis, is_log, v in axes if is_log(state) and (v[used] > 0).all())


def _plot_lines(analysis: Analysis, fits: list[RFit]) -> Iterator[str]:
    sheet, whole = analysis.sheet, fits[0]
    x, y, label = column(analysis.x_name), column(analysis.y_name), sheet.label(analysis.x_column)
    if analysis.plot == "fitted":
        x, label = whole.predicted("data"), "Fitted value"
    options = [f"xlab = {literal(label)}", f"ylab = {literal(sheet.label(analysis.y_column))}"]
    if logs := _log_axes(analysis):
        options.append(f"log = {literal(logs)}")
    by = analysis.groupings[0] if analysis.plot == "lines" else None
    by = analysis.group_column if by is None and analysis.groups else by
    if is_coloured := by is not None and analysis.plot != "groups":
        yield f"groups <- factor({column(sheet.names[by or 0])})"
    yield call("plot", x, y, *options, *["col = groups"] * is_coloured)
    if is_coloured:
        key = "legend = levels(groups)", "col = seq_along(levels(groups))", "pch = 1"
        yield call("legend", '"topleft"', *key, 'bty = "n"')
    if (weighting := analysis.weighting) and weighting.is_deviation and analysis.plot != "groups":
        sd = column(sheet.names[weighting.column])
        yield call("segments", x, f"{y} - {sd}", f"y1 = {y} + {sd}")
    if analysis.plot == "fitted":
        yield "abline(0, 1)"
    elif analysis.plot != "groups":
        yield from _curve_lines(analysis, fits)
    if whole.formula and whole.fit.df_residual:
        yield 'plot(fitted(fit), rstandard(fit), xlab = "Fitted value", ylab = "Std. residual")'
        yield "abline(h = 0)"


def _curve_lines(analysis: Analysis, fits: list[RFit]) -> Iterator[str]:
    x, grid_x = column(analysis.x_name), f"grid${r_name(analysis.x_name)}"
    is_log = "x" in _log_axes(analysis)
    yield f"span <- range(log({x}))" if is_log else f"span <- range({x})"
    spaced = "seq(span[1], span[2], length.out = 500)"
    spaced = f"exp({spaced})" if is_log else spaced
    yield "grid <- " + frame({analysis.x_name: spaced})
    if analysis.plot == "lines":
        yield "for (k in seq_along(levels(groups))) {"
        yield f"  grid${r_name(analysis.sheet.names[analysis.groupings[0]])} <- levels(groups)[k]"
        yield f"  lines({grid_x}, {fits[0].predicted('grid')}, col = k)"
        yield "}"
        return
    for one in fits[1:] or fits:
        colour = []
        if one.group and analysis.group_column is not None:
            level = f"{one.column(analysis.sheet.names[analysis.group_column])}[1]"
            colour = [f"col = match({level}, levels(groups))"]
        yield call("lines", grid_x, one.predicted("grid"), *colour)


def _left_to_fitlens(analysis: Analysis) -> str:
    listings = (one for one in opened(analysis.state) if one.has_results)
    covered = COVERED + ("groups",) * isinstance(analysis.fit, GroupedCurveFit)
    titles = [f'"{one.label}"' for one in listings if one.name not in covered]
    words = "Base R has nothing like Fitlens's findings or its limits of detection."
    words += f" Nor does this script repeat {format_list(titles)}." * bool(titles)
    return fill(words, LINE_LENGTH, initial_indent="# ", subsequent_indent="# ")


def script(analysis: Analysis) -> str:
    """Base R that gives the numbers on screen."""
    if (fit := analysis.fit) is None:
        return call("message", literal(f"There is no fit. {analysis.problem}")) + "\n"
    for name in (analysis.sheet.names[k] for k in columns_needed(analysis)):
        if re.fullmatch(r"\.|\.\.\.|\.\.\d+", name):
            return call("message", literal(f"R reserves the name {name}. Rename that column.")) + "\n"
    fits = _fits(analysis, fit)
    failures = [call("message", literal(f"{g.name}: {why}")) for g, _, why in analysis.group_fits if why]
    sections = [
        *("\n".join(_fit_lines(one)) for one in fits),
        "\n".join(failures),
        "\n".join(_prediction_lines(analysis, fits)),
        "\n".join(_plot_lines(analysis, fits)),
    ]
    opening = [
        "# Written by Fitlens, for R 4.1 or later. It needs no packages.\n"
        f"level <- {settings.level(analysis.state)}  # of every interval",
        "\n".join(data_lines(analysis, fit)),
        results.THEIL_SEN * isinstance(analysis.model, TheilSen),
        results.estimate_function(analysis) * any("estimate(" in text for text in sections),
    ]
    return "\n\n".join(filter(None, [*opening, *sections, _left_to_fitlens(analysis)])) + "\n"


class RScript(TypedDict):
    """The script, and the name of the `file` that it reads, if the data are not in it."""

    text: str
    file: str | None


def _script(state: State, query: object) -> RScript:
    analysis = Analysis(state)
    has_file = analysis.fit is not None and needs_file(analysis)
    return {"text": script(analysis), "file": FILE_NAME if has_file else None}


def _file(state: State, query: object) -> str:
    if (analysis := Analysis(state)).fit is None:
        raise FitlensError(f"There is no fit to export. {analysis.problem}")
    return csv_file(analysis)


PARTS = [Query("r-script", _script), Query("r-data", _file)]
