"""The lines of R that make `data`: the columns that are needed, and their shaping."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlens.formulas.expressions import CONDITIONS
from fitlens.formulas.source import as_r
from fitlens.solvers.terms import levels_of

from ...analysis import Analysis
from ...data.columns import ColumnField
from ...data.edits import blanked, rows_below
from ...data.shaping import with_inputs
from ...data.steps import steps_of
from ...findings import checked_columns
from ...panels.catalogue import LISTINGS, opened
from ...panels.correlation import ASSOCIATION, matrix_columns
from ..exports import csv_text
from .literals import call, column, frame, literal, vector

MOST_CELLS_INLINE = 400
FILE_NAME = "analysis.csv"


def columns_used(analysis: Analysis) -> list[int]:
    """Those of the model, the weights and any groups that are fitted apart."""
    groups = [analysis.group_column] if analysis.groups else []
    weights = (analysis.weighting or ())[:1]
    used = (*analysis.predictors, analysis.y_column, *weights, *groups)
    return [k for k in dict.fromkeys(used) if k is not None]


def _of_panels(analysis: Analysis) -> list[int]:
    state, listings = analysis.state, opened(analysis.state)
    fields = (part for one in listings for part in one.panel.parts if isinstance(part, ColumnField))
    columns = [column for field in fields for column in field.columns(state)]
    if LISTINGS["correlation"] in listings and ASSOCIATION(state) == "matrix":
        columns += matrix_columns(analysis)
    if LISTINGS["remedies"] in listings:
        columns += checked_columns(analysis).groups
    return list(filter(analysis.sheet.has, columns))


def columns_needed(analysis: Analysis) -> list[int]:
    """Those, those that the filters and the panels read, and all that any of them is made from."""
    sheet = analysis.sheet
    filtered = (k for one in sheet.filters for k in one["columns"])
    return sorted(
        {
            *with_inputs(sheet.made, [*columns_used(analysis), *filtered, *_of_panels(analysis)]),
            *sheet.stacked,
        }
    )


def _entered(analysis: Analysis) -> dict[str, NDArray[Any]]:
    """A deleted row stays, empty, so that every row has the number that it has on screen."""
    sheet = analysis.sheet
    deleted = rows_below(sheet.file_length, (sheet.deleted // sheet.replicates).tolist())
    entered = filter(sheet.is_entered, columns_needed(analysis))
    return {sheet.names[k]: blanked(sheet.entered(k), deleted) for k in entered}


def needs_file(analysis: Analysis) -> bool:
    """Whether the data are too many to write into the script."""
    count = sum(map(analysis.sheet.is_entered, columns_needed(analysis)))
    return analysis.sheet.file_length * count > MOST_CELLS_INLINE


def _coded_levels(values: NDArray[Any]) -> list[str]:
    """Text that a spreadsheet would run, or a CSV would change, is in the file as 1, 2, 3…"""
    levels = [level for level in levels_of(values) if level] if values.dtype != float else []
    is_safe = all(t.isprintable() and csv_text(t).count("'") == t.count("'") for t in levels)
    return [] if is_safe else levels


def csv_file(analysis: Analysis) -> str:
    """The file that the script reads."""

    def cells(values: NDArray[Any]) -> Iterator[str]:
        if values.dtype == float:
            return (repr(x).removesuffix(".0") if x == x else "" for x in values.tolist())
        codes = {level: str(k) for k, level in enumerate(_coded_levels(values), 1)}
        written = codes or {level: csv_text(level) for level in levels_of(values)}
        return (written.get(text, "") for text in values.tolist())

    columns = _entered(analysis)
    header = [csv_text(" ".join(name.split())) for name in columns]
    rows = [header, *zip(*map(cells, columns.values()), strict=True)]
    return "".join(",".join(row) + "\n" for row in rows)


def _source_lines(analysis: Analysis) -> Iterator[str]:
    columns, sheet = _entered(analysis), analysis.sheet
    if any(sheet.kind(k) in ("date", "time") for k in columns_needed(analysis)):
        yield "# Dates and times are in days. Dates count from 1970-01-01."
    if not needs_file(analysis):
        yield "data <- " + frame({name: vector(x.tolist()) for name, x in columns.items()})
        return
    coded = {name: levels for name, x in columns.items() if (levels := _coded_levels(x))}
    classes = (
        "numeric" if x.dtype == float or k in coded else "character" for k, x in columns.items()
    )
    yield f"# Put {FILE_NAME} in R's working directory."
    yield "data <- " + call(
        "read.csv",
        literal(FILE_NAME),
        f"colClasses = {vector(classes)}",
        'na.strings = ""',
        'encoding = "UTF-8"',
    )
    yield f"names(data) <- {vector(columns)}"
    for name, levels in coded.items():
        yield f"{column(name)} <- {vector(levels)}[{column(name)}]"


def as_labels(source: str) -> str:
    return f'ifelse(is.na({source}), NA, sprintf("%.15g", {source}))'


def computing_lines(analysis: Analysis, first: int = 0) -> Iterator[str]:
    """They add the computed columns, from a position on."""
    sheet, computed = analysis.sheet, steps_of(analysis.sheet).computed
    for position in columns_needed(analysis):
        if position >= first and (node := computed.get(name := sheet.names[position])):
            source = as_labels(as_r(node.operands[0])) if node.kind == "factor" else as_r(node)
            source = f"as.numeric({source})" if node.kind in CONDITIONS else source
            yield f"{column(name)} <- with(data, {source})"
            if sheet.kind(position) != "text" and np.isnan(sheet.unfiltered(position)).any():
                yield f"{column(name)}[!is.finite({column(name)})] <- NA"


def data_lines(analysis: Analysis) -> Iterator[str]:
    """After them, `data` has every row, stacked and with its computed columns."""
    yield from _source_lines(analysis)
    if stack := steps_of(analysis.sheet).stack:
        yield "# Stack the replicates."
        yield f"stacked <- c(t(data[{vector(stack.columns)}]))"
        yield f"data <- data[rep(seq_len(nrow(data)), each = {len(stack.columns)}), , drop = FALSE]"
        yield "rownames(data) <- NULL"
        yield f"{column(stack.values)} <- stacked"
        yield f"{column(stack.labels)} <- {vector(stack.columns)}"
    yield from computing_lines(analysis)


def weight_name(analysis: Analysis) -> str:
    """A name for the column of weights that no other column has."""
    name = "w"
    while name in analysis.sheet.names:
        name += "."
    return name
