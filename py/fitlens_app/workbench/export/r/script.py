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
from ...data.edits import RENAMED
from ...models import TheilSen
from ...panels.catalogue import LISTINGS, opened
from ...panels.predictions import answers
from ...workspace import WORKSPACE
from . import results
from .data import (
    FILE_NAME,
    columns_needed,
    csv_file,
    data_lines,
    needs_file,
    rows_used,
    without_rows,
)
from .fits import RFit
from .literals import LINE_LENGTH, call, frame, literal, vector
from .panels import PANEL_LINES
from .plots import plot_lines

# The panels whose main results every script gives.
COVERED = ("data", "terms", "summary", "words", "predict", "derive")
RESERVED = r"\.|\.\.\.|\.\.\d+"  # R gives these a meaning even in backquotes.


def _fits(analysis: Analysis, fit: Fit) -> list[RFit]:
    own = [(group.name, one) for group, one, _ in analysis.group_fits if one]
    numbered = (
        RFit(analysis, one, f"fit{k}", f"data{k}", name) for k, (name, one) in enumerate(own, 1)
    )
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


def _panel_sections(whole: RFit) -> Iterator[str]:
    """The lines for each open panel that has some, and then words on all that is left out."""
    covered = COVERED + ("groups",) * isinstance(whole.fit, GroupedCurveFit)
    others = []
    for listing in opened(whole.analysis.state):
        if listing.has_results and listing.name not in covered:
            write = PANEL_LINES.get(listing.name)
            if lines := list(write(whole)) if write else []:
                yield "\n".join([f"# {listing.label}", *lines])
            else:
                others.append(f'"{listing.label}"')
    words = "Base R has nothing like Fitlens's findings or its limits of detection."
    words += f" Nor does this script repeat {format_list(others)}." * bool(others)
    yield fill(words, LINE_LENGTH, initial_indent="# ", subsequent_indent="# ")


def script(analysis: Analysis, fit: Fit) -> str:
    """Base R that gives the numbers on screen."""
    fits = _fits(analysis, fit)
    failures = [
        call("message", literal(f"{g.name}: {why}")) for g, _, why in analysis.group_fits if why
    ]
    sections = [
        *("\n".join(_fit_lines(one)) for one in fits),
        "\n".join(failures),
        "\n".join(_prediction_lines(analysis, fits)),
        "\n".join(plot_lines(analysis, fits)),
        *_panel_sections(fits[0]),
    ]
    opening = [
        "# Written by Fitlens, for base R 4.1 or later.\n"
        f"level <- {settings.level(analysis.state)}  # of every interval",
        "\n".join(data_lines(analysis, fit)),
        results.THEIL_SEN * isinstance(analysis.model, TheilSen),
        results.estimate_function(analysis) * any("estimate(" in text for text in sections),
    ]
    return "\n\n".join(filter(None, [*opening, *sections])) + "\n"


class RScript(TypedDict):
    """The script, and the name of the `file` that it reads, if the data are not in it."""

    text: str
    file: str | None


def _new_names(analysis: Analysis) -> dict[str, str]:
    """nls() and drop1() paste names into source, so even escaped ones must be harmless there."""
    sheet, new = analysis.sheet, dict[str, str]()
    for position in filter(sheet.has, columns_needed(analysis)):
        old = sheet.names[position]
        name = "".join(c if c.isprintable() and c not in "`\\" else "_" for c in old)
        while re.fullmatch(RESERVED, name) or (
            name != old and name in (*sheet.names, *new.values())
        ):
            name += "_"
        if name != old:
            new[str(position)] = name
    return new


def _with_new_names(analysis: Analysis, fit: Fit, names: dict[str, str]) -> str:
    with WORKSPACE.trial(analysis.state, lambda s: {**s, RENAMED.id: RENAMED(s) | names}) as state:
        other = Analysis(state)
        if other.fit and other.fit.sse == fit.sse:  # A typed formula may have the old name.
            return "# Characters that R cannot have in a column's name are now _.\n" + script(
                other, other.fit
            )
    old = format_list(analysis.sheet.names[int(position)] for position in names)
    return call("message", literal(f"R cannot use the name {old}. Rename that column.")) + "\n"


def _script(state: State, query: object) -> RScript:
    analysis = Analysis(state)
    if (fit := analysis.fit) is None:
        return {"text": call("message", literal(f"No fit. {analysis.problem}")), "file": None}
    names = _new_names(analysis)
    text = _with_new_names(analysis, fit, names) if names else script(analysis, fit)
    return {"text": text, "file": FILE_NAME if needs_file(analysis) else None}


def _file(state: State, query: object) -> str:
    if (analysis := Analysis(state)).fit is None:
        raise FitlensError(f"There is no fit to export. {analysis.problem}")
    return csv_file(analysis)


PARTS = [Query("r-script", _script), Query("r-data", _file)]
