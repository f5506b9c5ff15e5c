"""The report's record of where the data came from, what was done to them, and what was found."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypedDict

import numpy as np

from fitlens import Fit
from fitlens.formatting import counted, format_list, format_number, shortened

from ... import summaries
from ...fields import BASE, Query, State
from ...homework.sheet import for_report
from ...results import EQUATION, NOTHING
from ...view import Scene, Sentence, Stat, Table, scene, sentence, table
from ..analysis import Analysis
from ..data import steps
from ..data.changes import Changes, assigned_exclusions, base_as_read, changes_of
from ..data.edits import EXCLUDED, Cell
from ..data.sheet import Sheet, sheet_of
from ..data.sources import DATA
from ..equation import equation
from ..findings import findings_of
from ..highlights import description, highlights
from ..inputs import BY_HAND, Omission
from ..meaning import main_sentence
from ..overview import fit_notes, formula_reading, group_tables, headline_stats, statistics
from ..panels.catalogue import opened
from ..panels.predictions import named
from ..panels.remedies import record
from ..panels.summary import estimates
from ..rows import omitted_rows, why_omitted
from .exports import exported_panels

MOST_LISTED = 100
MOST_COLUMNS = 6
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
DATE_ORDERS = {"mdy": "month first", "dmy": "day first", "ymd": "year first"}


def _row_numbers(rows: Sequence[int] | np.ndarray) -> str:
    """Every row, counted from 1, with runs written as 4–9."""
    runs = np.split(np.asarray(rows) + 1, np.flatnonzero(np.diff(rows) != 1) + 1)
    words = (f"{run[0]}–{run[-1]}" if len(run) > 1 else run[0] for run in runs[: 20 * MOST_LISTED])
    return f"row{'s' * (len(rows) > 1)} {format_list(words, len(runs))}"


def _bounded(
    caption: str, columns: list[str], rows: Iterator[list[str]], total: int
) -> list[Table]:
    if total > MOST_LISTED:
        caption += f" (the first {MOST_LISTED} of {total:,})"
    return (
        [table(caption, columns, list(islice(rows, MOST_LISTED)), reveals=NOTHING)] if total else []
    )


def _reading(analysis: Analysis) -> Iterator[str]:
    sheet, options = analysis.sheet, analysis.sheet.table.reading
    if separator := options.get("separator"):
        encoding = (options.get("encoding") or "").replace("_", "-").upper()
        separated = SEPARATORS.get(separator, "spaces")
        yield " ".join(filter(None, ["Read as", encoding, f"text, separated by {separated}."]))
    if options.get("sheet") and len(options["sheets"]) == 1:
        yield f"Read the sheet “{options['sheet']}”."
    if options.get("header_row"):
        yield f"The names are on line {options['header_row']}."
    for name, written in options.get("columns", {}).items():
        if order := DATE_ORDERS.get(written.get("date_order")):
            yield f"The dates in “{name}” are {order}."
    yield from sheet.table.notes
    open_questions = (ambiguity.message for ambiguity in sheet.table.ambiguities)
    yield from (message for message in open_questions if message not in sheet.table.notes)


def _source(analysis: Analysis) -> Scene:
    sheet, data = analysis.sheet, DATA(analysis.state)
    origin = f"“{sheet.title}”"
    if "example" in data:
        origin = f"The built-in example {origin}"
    elif "file" in data:
        origin = "Pasted text" if data.get("pasted") else f"The file {origin}"
    size = f"{counted(len(sheet.table), 'row')} and {counted(len(sheet.table.names), 'column')}"
    lines = [f"{origin}: {size}. {sheet.credit}", " ".join(_reading(analysis))]
    skipped = sheet.table.skipped_rows
    rows = ([str(row.line), row.reason, shortened(row.text, 50)] for row in skipped)
    listed = _bounded("Lines skipped", ["Line", "Reason", "Text"], rows, len(skipped))
    return scene(
        sentences=[sentence(line, reveals=NOTHING) for line in lines if line],
        tables=[shown | {"prose": True} for shown in listed],
    )


def _changes(sheet: Sheet, changes: Changes, by: str) -> tuple[list[str], list[Table]]:
    def text(column: int, value: Cell) -> str:
        return sheet.text(column, value) or "empty"

    cells = (
        [str(row + 1), sheet.names[column], text(column, was), text(column, now)]
        for (row, column), (was, now) in sorted(changes.cells.items())
    )
    rows = {"Added": changes.added, "Deleted": changes.deleted}
    lines = [f"{action}{by}: {_row_numbers(some)}." for action, some in rows.items() if len(some)]
    headings = ["Row", "Column", "Was", "Now"]
    return lines, _bounded(f"Values changed{by}", headings, cells, len(changes.cells))


def _history(state: State, before: State | None, by: str) -> tuple[list[str], list[Table]]:
    """What was done to the data since the state `before`, or since they were opened."""
    sheet = sheet_of(state)
    earlier = sheet.table if before is None else sheet_of(before)
    names = zip(earlier.names, sheet.names, strict=False)
    lines = [f"“{old}” was renamed “{new}”{by}." for old, new in names if old != new]
    changes, tables = _changes(sheet, changes_of(state), by)
    return lines + changes, tables


def _edits(analysis: Analysis) -> Scene:
    """In an assignment, the instructor's edits are told apart from the student's."""
    state, base = analysis.state, base_as_read(analysis.state)
    lines, tables = _history(state, base, "" if base is None else " by you")
    if base is not None:
        given, given_tables = _history(base, None, " in the assignment")
        lines = lines if lines or tables else ["You changed no value, and added or deleted no row."]
        lines, tables = given + lines, given_tables + tables
    elif not lines and not tables:
        lines = ["No value was changed, and no row was added or deleted."]
    lines += steps.sentences(analysis.sheet)
    return scene(sentences=[sentence(line, reveals=NOTHING) for line in lines], tables=tables)


def _with_and_without(fit: Fit, whole: Fit) -> Table:
    names = ("n", "r2", "s")
    pairs = zip(summaries.statistics(fit, *names), summaries.statistics(whole, *names), strict=True)
    rows: list[list[str | Stat]] = [[now["label"], now["text"], was["text"]] for now, was in pairs]
    others = dict(zip(whole.terms, whole.coefficients, strict=True))
    for term, value in zip(fit.terms, fit.coefficients, strict=True):
        rows.append([term, format_number(value), format_number(others.get(term))])
    return table("What excluding changes", ["", "As reported", "With every row"], rows)


def _which(omission: Omission) -> str:
    """A filter's own words say which rows it removes, so very many are only counted."""
    is_counted = omission.cause == "filtered" and len(omission.rows) > MOST_LISTED
    return counted(len(omission.rows), "row") if is_counted else _row_numbers(omission.rows)


def _exclusions(analysis: Analysis) -> Scene:
    sheet, fit, excluded = analysis.sheet, analysis.fit, analysis.sheet.excluded
    base = BASE(analysis.state)
    by = "hand" if base is None else "you"
    lines = [f"{why_omitted(one, by)}: {_which(one)}." for one in omitted_rows(analysis)]
    if restored := sorted(assigned_exclusions(analysis.state) - set(EXCLUDED(analysis.state))):
        lines.append(f"Excluded in the assignment, but put back by you: {_row_numbers(restored)}.")
    shown = [*sheet.columns_of("text")[:1], *analysis.predictors][: MOST_COLUMNS - 1]
    columns = list(dict.fromkeys([*shown, analysis.y_column]))
    values = (
        [str(row + 1), *(sheet.text(column, sheet.values(column)[row]) for column in columns)]
        for row in excluded
    )
    headings = ["Row", *(sheet.names[column] for column in columns)]
    tables = _bounded("Excluded rows", headings, values, len(excluded))
    if fit and len(excluded):
        whole = analysis.inputs.restoring(*BY_HAND).attempt(analysis.model).fit
        tables += [_with_and_without(fit, whole)] if whole else []
    return scene(
        sentences=[
            sentence(line, reveals=NOTHING)
            for line in lines or ["No row was excluded or left out."]
        ],
        tables=tables,
    )


def _model(analysis: Analysis) -> Scene:
    sheet, fit, more = analysis.sheet, analysis.fit, highlights(analysis)
    lines = [sentence(description(analysis), reveals=NOTHING), *more["sentences"]]
    if count := len(sheet.excluded):
        hollow = "It is drawn hollow" if count == 1 else "They are drawn hollow"
        excluded = f"{counted(count, 'row')} excluded. {hollow}, and listed below."
        lines.append(sentence(excluded, reveals=NOTHING))
    lines += formula_reading(analysis) if fit else []
    if fit is None:
        return scene(sentences=[*lines, sentence(analysis.problem, "warning", NOTHING)])
    equations = (fit.equations or {"": equation(fit)["text"]}).items()
    written = [sentence(named(group, text), "equation", EQUATION) for group, text in equations]
    stats = statistics(analysis, fit, "n", "r", "r2", "adjusted_r2", "s")
    given = {"slope", "intercept", *(one["name"] for one in stats)}  # Estimates has those two.
    stats += [one for one in headline_stats(analysis, more["stats"]) if one["name"] not in given]
    return scene(
        sentences=[*written, *main_sentence(analysis, fit), *lines, *fit_notes(analysis, fit)],
        stats=stats,
        tables=group_tables(analysis),
    )


def _findings(analysis: Analysis) -> list[Sentence]:
    found = [sentence(repr(finding), "warning") for finding in findings_of(analysis)]
    clear = (
        "None. The checks look for a curve or a fan in the residuals, outliers, a point that "
        "drives the fit, too many terms, groups that reverse the slope and collinear predictors. "
        "With few rows they can miss a real fault."
    )
    return found or [sentence(clear if analysis.fit else "There is no fit to check.")]


class ReportSection(TypedDict):
    """One that comes from a `panel` is left out wherever that panel is."""

    title: str
    scene: Scene
    panel: str | None


class ReportContents(TypedDict):
    """The page puts the main figures between the model and the sections."""

    model: Scene
    sections: list[ReportSection]


def _report(state: State, query: object) -> ReportContents:
    analysis = Analysis(state)
    sections = [
        *(("Answers", answers, None) for answers in for_report(state)),
        ("Findings", scene(sentences=_findings(analysis), tables=record(state)), None),
        ("Estimates", scene(tables=estimates(analysis.fit) if analysis.fit else []), None),
        *((one.label, shown, one.name) for one, shown in exported_panels(analysis, opened(state))),
        ("Data", _source(analysis), None),
        ("Edits", _edits(analysis), None),
        ("Rows left out", _exclusions(analysis), None),
    ]
    return {
        "model": _model(analysis),
        "sections": [
            {"title": title, "scene": shown, "panel": by} for title, shown, by in sections
        ],
    }


PARTS = [Query("report", _report)]
