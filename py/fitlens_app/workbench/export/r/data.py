"""The lines of R that make `data`: the columns, their shaping, the rows in use and the weights."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlens import Fit
from fitlens.formulas.columns import compute
from fitlens.formulas.expressions import CONDITIONS, Node, as_levels
from fitlens.formulas.source import as_r, r_name
from fitlens.models.curve_table import CURVES
from fitlens.solvers.terms import levels_of

from ...analysis import Analysis
from ...data.edits import blanked, is_missing, rows_below
from ...data.shaping import with_inputs
from ...data.steps import steps_of
from ...models import GroupedCurve, LinearModel, NamedCurve
from ..exports import csv_text
from .literals import call, column, frame, literal, vector

MOST_CELLS_INLINE = 400
FILE_NAME = "analysis.csv"


def _columns_used(analysis: Analysis) -> list[int]:
    """Those of the model, the weights and any groups that are fitted apart."""
    groups = [analysis.group_column] if analysis.groups else []
    weights = (analysis.weighting or ())[:1]
    used = (*analysis.predictors, analysis.y_column, *weights, *groups)
    return [k for k in dict.fromkeys(used) if k is not None]


def columns_needed(analysis: Analysis) -> list[int]:
    """Those, those that the filters read, and all that any of them is made from."""
    sheet = analysis.sheet
    filtered = (k for one in sheet.filters for k in one["columns"])
    return sorted({*with_inputs(sheet.made, [*_columns_used(analysis), *filtered]), *sheet.stacked})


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


def _as_labels(source: str) -> str:
    return f'ifelse(is.na({source}), NA, sprintf("%.15g", {source}))'


def _shaping_lines(analysis: Analysis) -> Iterator[str]:
    sheet, (stack, computed, conditions) = analysis.sheet, steps_of(analysis.sheet)
    if stack:
        yield "# Stack the replicates."
        yield f"stacked <- c(t(data[{vector(stack.columns)}]))"
        yield f"data <- data[rep(seq_len(nrow(data)), each = {len(stack.columns)}), , drop = FALSE]"
        yield "rownames(data) <- NULL"
        yield f"{column(stack.values)} <- stacked"
        yield f"{column(stack.labels)} <- {vector(stack.columns)}"
    for position in columns_needed(analysis):
        if node := computed.get(name := sheet.names[position]):
            source = _as_labels(as_r(node.operands[0])) if node.kind == "factor" else as_r(node)
            source = f"as.numeric({source})" if node.kind in CONDITIONS else source
            yield f"{column(name)} <- with(data, {source})"
            if sheet.kind(position) != "text" and np.isnan(sheet.unfiltered(position)).any():
                yield f"{column(name)}[!is.finite({column(name)})] <- NA"
    if conditions:
        tests = [f"({as_r(test)})" if len(conditions) > 1 else as_r(test) for test in conditions]
        yield "data <- " + call("subset", "data", " & ".join(tests))


def without_rows(rows: NDArray[Any], source: str = "data") -> str:
    """A data frame without some rows. Their names are whole numbers, the screen's row numbers."""
    return f"{source}[!as.numeric(rownames({source})) %in% {vector((rows + 1).tolist())}, ]"


def _requirements(analysis: Analysis) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each thing that the model may need of a row, and the rows of which it is true."""
    inputs, model, formula = analysis.inputs, analysis.model, analysis.formula
    columns = {k: analysis.sheet.values(analysis.sheet.names.index(k)) for k in inputs.x}
    columns |= {analysis.y_name: analysis.y}
    if weighting := analysis.weighting:
        name = analysis.sheet.names[weighting.column]
        yield f"{r_name(name)} > 0", analysis.sheet.values(weighting.column) > 0
    parts = [formula.response, *(x for one in formula.effects for x in one)] if formula else []
    for part in parts:
        if part.kind not in ("variable", "factor"):
            yield f"is.finite({as_r(part)})", ~np.isnan(compute(part, columns))
    curve = model.curve if isinstance(model, GroupedCurve) else model
    if isinstance(curve, NamedCurve) and CURVES[curve.name].log_x:
        yield f"{r_name(analysis.x_name)} > 0", analysis.x > 0
        yield f"{r_name(analysis.x_name)} >= 0", analysis.x >= 0


def rows_used(analysis: Analysis) -> NDArray[np.bool_]:
    """The rows that any of the fits uses."""
    fits = [analysis.fit, *(fit for _, fit, _ in analysis.group_fits)]
    return np.asarray(np.any([fit.used for fit in fits if fit], axis=0))


def _row_lines(analysis: Analysis) -> Iterator[str]:
    sheet, used = analysis.sheet, rows_used(analysis)
    kept = np.ones(sheet.length, dtype=bool)
    kept[sheet.filtered_rows] = kept[sheet.excluded] = False
    if len(sheet.excluded):
        yield "# These rows are excluded by hand."
        yield f"data <- {without_rows(sheet.excluded)}"
    tests = []
    present = [
        (f"!is.na({r_name(sheet.names[k])})", ~is_missing(sheet.values(k)))
        for k in _columns_used(analysis)
    ]
    for test, holds in (*present, *_requirements(analysis)):
        if holds[used].all() and not holds[kept].all():
            tests.append(test)
            kept &= holds
    if (others := kept & ~used).any() or tests:
        yield "# Leave out the rows that the model cannot use."
    if tests:
        yield "data <- " + call("subset", "data", " & ".join(tests))
    if others.any():
        yield f"data <- {without_rows(np.flatnonzero(others))}"


def weight_name(analysis: Analysis) -> str:
    """A name for the column of weights that no other column has."""
    name = "w"
    while name in analysis.sheet.names:
        name += "."
    return name


def carries_sigma(analysis: Analysis, response: Node) -> bool:
    """Whether y's standard deviations are carried over to a function of y that is fitted."""
    is_of_y = "sigma" in analysis.inputs.uncertainties(analysis.model)
    return is_of_y and response.kind != "variable"


def _weight_lines(analysis: Analysis) -> Iterator[str]:
    if (weighting := analysis.weighting) is None:
        return
    source, formula = column(analysis.sheet.names[weighting.column]), analysis.formula
    if formula and carries_sigma(analysis, formula.response):
        yield "# The standard deviations of y carry over to the function of y that is fitted."
        derivative = f"D(quote({as_r(formula.response)}), {literal(analysis.y_name)})"
        source = f"({source} * eval({derivative}, data))"
    weights = {1: source, -1: f"1 / {source}", -2: f"1 / {source}^2"}[weighting.power]
    yield f"{column(weight_name(analysis))} <- {weights}"


def _group_lines(analysis: Analysis, fit: Fit) -> Iterator[str]:
    """R's order of levels depends on the computer's language, so they are listed."""
    sheet, model = analysis.sheet, analysis.model
    references = dict(model.reference) if isinstance(model, LinearModel) else {}
    for position in analysis.groupings:
        name, values = sheet.names[position], sheet.values(position)[fit.used]
        if analysis.formula is None:
            yield from [f"{column(name)} <- {_as_labels(column(name))}"] * (values.dtype == float)
            continue
        levels = sorted(levels_of(as_levels(values)), key=lambda one: one != references.get(name))
        listed = vector(map(float, levels) if values.dtype == float else levels)
        yield "# The first level is the reference." * (position == analysis.groupings[0])
        yield f"{column(name)} <- " + call("factor", column(name), f"levels = {listed}")


def data_lines(analysis: Analysis, fit: Fit) -> Iterator[str]:
    """After them, `data` has just the rows that are fitted."""
    yield from _source_lines(analysis)
    yield from _shaping_lines(analysis)
    yield from _row_lines(analysis)
    yield from _weight_lines(analysis)
    if analysis.x_factor != 1:
        x = column(analysis.x_name)
        yield f"{x} <- {x} * {literal(analysis.x_factor)}  # in {analysis.time_unit}s"
    yield from filter(None, _group_lines(analysis, fit))
