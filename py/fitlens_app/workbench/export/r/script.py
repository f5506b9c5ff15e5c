"""The whole script: data, fit, predictions, plots, and what base R cannot do."""

import re
from collections.abc import Iterator
from typing import TypedDict

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_list
from fitlens.models.curve_groups import GroupedCurveFit

from ....fields import Query, State
from ... import settings
from ...analysis import Analysis
from ...data.edits import RENAMED
from ...panels.catalogue import opened
from ...workspace import WORKSPACE
from . import results
from .data import FILE_NAME, columns_needed, csv_file, data_lines, needs_file
from .fits import RFit
from .functions import definitions_for
from .literals import comment, message
from .panels import PANEL_LINES
from .plots import plot_lines
from .rows import choosing_lines

LACKING = "Base R has nothing like Fitlens's findings, so look at the plots of the residuals."
RESERVED = r"\.|\.\.\.|\.\.\d+"  # R gives these a meaning even in backquotes.


def _fit_lines(one: RFit) -> Iterator[str]:
    yield from results.fitting_lines(one)
    yield from results.summary_lines(one)
    if not one.group and (formula := one.formula):
        yield from results.term_lines(one, formula)
    if isinstance(one.fit, GroupedCurveFit):
        yield from results.difference_lines(one, one.fit)
    yield from results.quantity_lines(one)


def _panel_sections(whole: RFit) -> Iterator[str]:
    for listing in opened(whole.analysis.state):
        if (write := PANEL_LINES.get(listing.name)) and (lines := list(write(whole))):
            yield "\n".join([f"# {listing.label}", *lines])


def script(analysis: Analysis, fit: Fit) -> str:
    """Base R that gives the numbers on screen."""
    whole = RFit(analysis, fit)
    fits = [whole, *whole.of_groups]
    sections = [
        *("\n".join(_fit_lines(one)) for one in fits),
        "\n".join(message(f"{group.name}: {why}") for group, _, why in analysis.group_fits if why),
        "\n".join(plot_lines(analysis, fits)),
        *_panel_sections(whole),
        comment(LACKING),
    ]
    body = "\n\n".join(filter(None, sections))
    kept = ["all_rows <- data"] * ("all_rows" in body)
    opening = [
        "# Written by Fitlens, for base R 4.1 or later.\n"
        f"level <- {settings.level(analysis.state)}  # of every interval",
        *definitions_for(body, analysis),
        "\n".join([*data_lines(analysis), *kept, *choosing_lines(analysis, fit)]),
    ]
    return "\n\n".join([*opening, body]) + "\n"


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
    return message(f"R cannot use the name {old}. Rename that column.") + "\n"


def _script(state: State, query: object) -> RScript:
    analysis = Analysis(state)
    if (fit := analysis.fit) is None:
        return {"text": message(f"No fit. {analysis.problem}"), "file": None}
    names = _new_names(analysis)
    text = _with_new_names(analysis, fit, names) if names else script(analysis, fit)
    return {"text": text, "file": FILE_NAME if needs_file(analysis) else None}


def _file(state: State, query: object) -> str:
    if (analysis := Analysis(state)).fit is None:
        raise FitlensError(f"There is no fit to export. {analysis.problem}")
    return csv_file(analysis)


PARTS = [Query("r-script", _script), Query("r-data", _file)]
