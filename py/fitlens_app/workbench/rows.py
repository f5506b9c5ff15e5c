"""The table's rows as points: their names, colours and residuals, and why any is not fitted."""

from collections.abc import Callable

import numpy as np

from fitlens import Fit

from .. import marks
from ..marks import Array, Axis, Mark, PointStyle
from .analysis import Analysis, remembered
from .data.edits import Rows, is_missing
from .inputs import Omission, own_scale
from .models import LinearModel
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
    """Of every row, on the scale of the fit. An excluded row has those that the others give."""
    if (fit := analysis.fit) is None:
        nothing = np.full(len(analysis.y), np.nan)
        return nothing, nothing
    return with_excluded(analysis, fit, analysis.sheet.excluded)


def response(analysis: Analysis, rows: Rows) -> Array:
    """y in some rows as the model takes it, which may be as log(y)."""
    if not isinstance(analysis.model, LinearModel):
        return analysis.y[rows]
    from fitlens.formulas.columns import compute

    return compute(analysis.model.formula.response, {analysis.y_name: analysis.y})[rows]


def with_excluded(analysis: Analysis, fit: Fit, rows: Rows) -> tuple[Array, Array]:
    """A fit's ŷ and residuals, with those that it gives the excluded `rows`."""
    if not len(rows):
        return fit.fitted, fit.residuals
    fitted, residuals, x = fit.fitted.copy(), fit.residuals.copy(), analysis.inputs.x
    fitted[rows] = fit.predict({name: x[name][rows] for name in fit.predictors or x}, strict=False)
    residuals[rows] = response(analysis, rows) - fitted[rows]
    return fitted, residuals


def of_each_row(analysis: Analysis, result: Callable[[Fit, Rows], Array]) -> Array:
    """A result from the fit that is drawn for each row: its group's, if they are fitted apart.

    `result` is given a fit and the excluded rows that it could have had.
    """
    excluded = analysis.sheet.excluded
    own = [(group.rows, fit) for group, fit, _ in analysis.group_fits if fit]
    if analysis.fit and not own:
        return result(analysis.fit, excluded)
    values = np.full(len(analysis.y), np.nan)
    for rows, fit in own:
        values[rows] = result(fit, excluded[np.isin(excluded, rows)])[rows]
    return values


def drawn_residuals(analysis: Analysis) -> Array:
    """Each row's residual from the fit that is drawn for it, on the scale of that fit."""
    return of_each_row(analysis, lambda fit, rows: with_excluded(analysis, fit, rows)[1])


@remembered
def drawn_fitted(analysis: Analysis) -> Array:
    """Each row's ŷ from the fit that is drawn for it, in y's own units."""
    return of_each_row(analysis, lambda fit, rows: with_excluded(analysis, own_scale(fit), rows)[0])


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
        one.rows
        for one in omitted_rows(analysis)
        if one.cause in ("after excluded", "weightless", "unusable")
    ]
    if not unusable or analysis.plot == "fitted" or analysis.fit is None:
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
    misses = np.abs(drawn_residuals(analysis)[rows])
    rows = rows[np.argsort(-misses, kind="stable")[:MOST_LABELS]]
    texts = [
        str(row + 1) if column is None else sheet.text(column, sheet.values(column)[row])[:30]
        for row in rows
    ]
    return [marks.labels(x[rows], y[rows], texts)]
