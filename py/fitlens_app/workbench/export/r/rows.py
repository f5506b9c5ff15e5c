"""The lines of R that cut `data` down to the rows in use, and make it ready for a model."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlens import Fit
from fitlens.formulas.columns import compute
from fitlens.formulas.expressions import as_levels
from fitlens.formulas.source import as_r, r_name
from fitlens.models.curve_table import CURVES
from fitlens.solvers.terms import levels_of

from ...analysis import Analysis
from ...data.edits import is_missing
from ...data.steps import steps_of
from ...models import GroupedCurve, LinearModel, NamedCurve
from .data import as_labels, columns_used
from .fits import RFit
from .literals import call, column, literal, vector

Mask = NDArray[np.bool_]


def without_rows(rows: NDArray[Any], source: str = "data") -> str:
    """A data frame without some rows. Their names are whole numbers, the screen's row numbers."""
    return f"{source}[!as.numeric(rownames({source})) %in% {vector((rows + 1).tolist())}, ]"


def rows_among(rows: NDArray[Any]) -> str:
    """Some of all the rows, by the screen's row numbers."""
    return f"all_rows[{vector((rows + 1).tolist())}, ]"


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


def rows_used(analysis: Analysis) -> Mask:
    """The rows that any of the fits uses."""
    fits = [analysis.fit, *(fit for _, fit, _ in analysis.group_fits)]
    return np.asarray(np.any([fit.used for fit in fits if fit], axis=0))


def _row_lines(analysis: Analysis, used: Mask) -> Iterator[str]:
    sheet, conditions = analysis.sheet, steps_of(analysis.sheet).conditions
    if conditions:
        filters = [f"({as_r(test)})" if len(conditions) > 1 else as_r(test) for test in conditions]
        yield "data <- " + call("subset", "data", " & ".join(filters))
    kept, excluded = np.ones(sheet.length, dtype=bool), sheet.excluded[~used[sheet.excluded]]
    kept[sheet.filtered_rows] = kept[excluded] = False
    if len(excluded):
        yield "# These rows are excluded by hand."
        yield f"data <- {without_rows(excluded)}"
    tests = []
    present = [
        (f"!is.na({r_name(sheet.names[k])})", ~is_missing(sheet.values(k)))
        for k in columns_used(analysis)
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


def _group_lines(analysis: Analysis, used: Mask) -> Iterator[str]:
    """R's order of levels depends on the computer's language, so they are listed."""
    sheet, model = analysis.sheet, analysis.model
    references = dict(model.reference) if isinstance(model, LinearModel) else {}
    for position in analysis.groupings:
        name, values = sheet.names[position], sheet.values(position)[used]
        if analysis.formula is None:
            yield from [f"{column(name)} <- {as_labels(column(name))}"] * (values.dtype == float)
            continue
        levels = sorted(levels_of(as_levels(values)), key=lambda one: one != references.get(name))
        listed = vector(map(float, levels) if values.dtype == float else levels)
        yield "# The first level is the reference." * (position == analysis.groupings[0])
        yield f"{column(name)} <- " + call("factor", column(name), f"levels = {listed}")


def time_lines(analysis: Analysis) -> Iterator[str]:
    """They put x in the units of the fit."""
    if analysis.x_factor != 1:
        x = column(analysis.x_name)
        yield f"{x} <- {x} * {literal(analysis.x_factor)}  # in {analysis.time_unit}s"


def choosing_lines(analysis: Analysis, fit: Fit, used: Mask | None = None) -> Iterator[str]:
    """After them, `data` has just the rows that are fitted, with their weights and groups."""
    yield from _row_lines(analysis, rows_used(analysis) if used is None else used)
    yield from time_lines(analysis)
    yield from RFit(analysis, fit).weight_lines()
    yield from filter(None, _group_lines(analysis, fit.used))


def block(lines: list[str]) -> str:
    """Lines whose changes to `data` and to other variables end with them."""
    return "\n".join(["local({", indent("\n".join(lines), "  "), "})"])


def on_rows(analysis: Analysis, used: Mask, lines: list[str], apart: bool = False) -> list[str]:
    """Lines that need `data` to be certain rows. If they change it, they are run `apart`."""
    if np.array_equal(used, rows_used(analysis)):
        return [block(lines)] if apart else lines
    choosing = ["data <- all_rows", *_row_lines(analysis, used), *time_lines(analysis)]
    return [
        block([*choosing, *filter(None, _group_lines(analysis, used) if apart else ()), *lines])
    ]
