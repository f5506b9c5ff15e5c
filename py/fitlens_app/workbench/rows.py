"""The table's rows as points: their names, colours and residuals, and why any is not fitted."""

import numpy as np

from .. import marks
from ..marks import Array, Axis, Mark, PointStyle
from .analysis import Analysis, remembered
from .data.edits import Rows, is_missing
from .inputs import Omission
from .settings import LABELS

# With more rows than this, sending every name with every view would slow a drag.
MOST_NAMES = 2000
MOST_LABELS = 100


def label_column(analysis: Analysis) -> int | None:
    """The column by which the user has chosen to label the points."""
    return next(filter(analysis.sheet.has, LABELS.columns(analysis.state)), None)


@remembered
def naming_column(analysis: Analysis) -> int | None:
    """The column that names the rows: the labels, or else the text that best tells them apart."""
    sheet, chosen = analysis.sheet, label_column(analysis)
    texts = sheet.columns_of("text") if chosen is None else [chosen]
    return max(texts, key=lambda k: len(set(sheet.values(k)[:200].tolist())), default=None)


def _names(analysis: Analysis, rows: range) -> list[str]:
    """A name for each row, or "" for a row that has only its number."""
    sheet, column = analysis.sheet, naming_column(analysis)
    if column is None:
        return []
    values = sheet.values(column)[rows.start : rows.stop].tolist()
    texts = values if sheet.kind(column) == "text" else [sheet.text(column, v) for v in values]
    return [text and f"{text[:40]} (row {row + 1})" for row, text in zip(rows, texts, strict=True)]


def row_name(analysis: Analysis, row: int, number: str = "row") -> str:
    """As in "California (row 48)" or "row 48", where the word before the `number` can differ."""
    return "".join(_names(analysis, range(row, row + 1))) or f"{number} {row + 1}"


@remembered
def row_style(analysis: Analysis) -> PointStyle:
    """What makes a mark's points the table's rows, in the colours of their groups."""
    sheet, groups = analysis.sheet, analysis.groups
    style: PointStyle = {"id": "rows", "editable": True, "excluded": sheet.excluded}
    if sheet.length <= MOST_NAMES and (names := _names(analysis, range(sheet.length))):
        style["names"] = names
    if groups:
        style["groups"] = np.full(sheet.length, np.nan)
        style["styles"] = [marks.series_style(k) for k in range(len(groups))]
        for k, group in enumerate(groups):
            style["groups"][group.rows] = k
    return style


def group_key(analysis: Analysis) -> list[Mark]:
    """The key to the groups' colours."""
    styles = (marks.series_style(k) for k in range(len(analysis.groups)))
    return [
        marks.points([], [], colour, symbol=symbol, legend=group.name)
        for group, (colour, symbol) in zip(analysis.groups, styles, strict=True)
    ]


@remembered
def fitted_and_residuals(analysis: Analysis) -> tuple[Array, Array]:
    """Of every row. An excluded row has those that the fit without it gives."""
    fit, rows, x = analysis.fit, analysis.sheet.excluded, analysis.inputs.x
    if fit is None:
        nothing = np.full(len(analysis.y), np.nan)
        return nothing, nothing
    if not len(rows):
        return fit.fitted, fit.residuals
    fitted, residuals = fit.fitted.copy(), fit.residuals.copy()
    fitted[rows] = fit.predict({name: x[name][rows] for name in fit.predictors}, strict=False)
    residuals[rows] = analysis.y[rows] - fitted[rows]
    return fitted, residuals


@remembered
def omitted_rows(analysis: Analysis) -> list[Omission]:
    """Each row of the table that the fit does not use, once, under the first reason that holds."""
    inputs, fit = analysis.inputs, analysis.fit
    reasons: list[tuple[str, Rows]] = (
        [(left.reason, left.rows) for left in fit.left_out] if fit else []
    )
    if fit is None:
        gaps = [is_missing(column) for column in (*inputs.x.values(), inputs.y)]
        reasons = [("a value is missing", np.flatnonzero(np.any(gaps, axis=0)))]
    listed, omissions = np.zeros(len(inputs.y), dtype=bool), []
    for omission in [*inputs.omissions, *(Omission("unusable", *why) for why in reasons)]:
        rows = omission.rows[~listed[omission.rows]]
        listed[rows] = True
        if len(rows) and omission.cause != "deleted":
            omissions.append(omission._replace(rows=rows))
    return omissions


def why_omitted(omission: Omission, by: str = "you") -> str:
    """The words for it on the screen, in the report and in the exported rows."""
    excluded = {"excluded": f"Excluded by {by}", "assigned": "Excluded in the assignment"}
    return excluded.get(omission.cause, f"Left out because {omission.reason}")


@remembered
def unusable_points(analysis: Analysis) -> list[Mark]:
    """A cross on each point that the model cannot use, such as one that has no logarithm."""
    unusable = [
        one.rows for one in omitted_rows(analysis) if one.cause in ("weightless", "unusable")
    ]
    if not unusable or analysis.is_multiple or analysis.fit is None:
        return []
    x, y = (values[np.concatenate(unusable)] for values in (analysis.x, analysis.y))
    seen = ~np.isnan(x) & ~np.isnan(y)
    return [marks.points(x[seen], y[seen], "residual", 1.4, 5, legend="Left out")] * bool(
        seen.any()
    )


def labels(analysis: Analysis, x: Array, across: Axis, up: Axis) -> list[Mark]:
    """Those of the points in sight that lie furthest from the fit are placed first."""
    sheet, column, y = analysis.sheet, label_column(analysis), analysis.y
    if column is None and LABELS(analysis.state) != "row":
        return []
    seen = (across["min"] <= x) & (x <= across["max"]) & (up["min"] <= y) & (y <= up["max"])
    rows = np.flatnonzero(seen)
    misses = np.abs(fitted_and_residuals(analysis)[1][rows])
    rows = rows[np.argsort(-misses, kind="stable")[:MOST_LABELS]]
    texts = [
        str(row + 1) if column is None else sheet.text(column, sheet.values(column)[row])[:30]
        for row in rows
    ]
    return [marks.labels(x[rows], y[rows], texts)]
