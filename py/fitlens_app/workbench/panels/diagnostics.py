"""Plots that test a fit's assumptions, and the rows that matter most to it."""

import numpy as np

import fitlens
from fitlens import Fit, LinearFit

from ... import marks
from ...fields import Text
from ...figures import added_variable_figure
from ...marks import Array, Figure
from ...view import Control, Scene, Selection, Stat, Table, fixed, scene, sentence, stat, table
from ..analysis import Analysis, remembered
from ..panel import NO_FIT, Panel
from ..rows import row_name, row_style
from ..selection import fit_without, selected_row

TERM = Text("term", "Added-variable plot for", longest=2000)

ROWS_LISTED = 5
MOST_ADDED_VARIABLES = 6


def _residual_plots(analysis: Analysis, fit: Fit) -> list[Figure]:
    style = row_style(analysis)
    residuals, label = fit.standardised_residuals, "Standardised residual"
    if np.isnan(residuals).all():
        residuals, label = fit.residuals, "Residual"
    reach = np.fmax.reduce(np.abs(residuals), initial=0.0)
    up = marks.axis(label, -reach, reach, pad=0.1)

    def against(x: Array, x_label: str, title: str, advice: str) -> Figure:
        across = marks.axis(x_label, x)
        content = [marks.level(across, 0, "fit"), marks.points(x, residuals, "residual", **style)]
        return marks.figure(
            f"{label} against {x_label.lower()}. {advice}", across, up, content, title=title
        )

    scores = fitlens.normal_scores(residuals)
    across = marks.axis("Normal quantile", scores)
    ends, spread = (
        marks.across(across, 2),
        (fit.s or 0) if label == "Residual" else 1,
    )
    normal = marks.figure(
        "Normal quantile plot of the residuals. Normal errors lie along the line.",
        across,
        up,
        [
            marks.path(ends, spread * ends, width=1.5),
            marks.points(scores, residuals, "residual", **style),
        ],
        title="Normal errors?",
    )
    rows = np.arange(1.0, len(residuals) + 1)
    return [
        against(
            fit.fitted, "Fitted value", "A curve or a fan?", "A sound fit leaves an even band."
        ),
        normal,
        against(rows, "Row", "A drift in order?", "Independent errors leave no runs."),
    ]


def _influence_plot(analysis: Analysis, fit: Fit) -> list[Figure]:
    leverage, cook = fit.leverage, fit.cooks_distance
    if np.isnan(cook).all():
        return []
    across, up = marks.axis("Leverage", 0, leverage), marks.axis("Cook’s distance", 0, cook)
    content = [
        marks.upright(2 * fit.rank / fit.n, up, dashed=True, width=1),
        marks.level(across, 1, dashed=True, width=1),
        marks.points(leverage, cook, **row_style(analysis)),
    ]
    description = "Cook’s distance against leverage. A point high up moves the fit a long way."
    return [marks.figure(description, across, up, content, title="One row in charge?")]


def _terms(fit: Fit) -> list[str]:
    terms = zip(fit.terms, fit.term_kinds, np.isnan(fit.coefficients), strict=True)
    return [term for term, kind, is_dropped in terms if kind != "intercept" and not is_dropped]


def _added_variable_plots(analysis: Analysis, fit: Fit) -> tuple[list[Control], list[Figure]]:
    if not analysis.is_multiple or not isinstance(fit, LinearFit):
        return [], []
    terms, controls = _terms(fit), list[Control]()
    if len(terms) > MOST_ADDED_VARIABLES:
        chosen = TERM(analysis.state) if TERM(analysis.state) in terms else terms[0]
        controls = [TERM.menu(analysis.state, {term: term for term in terms}) | {"value": chosen}]
        terms = [chosen]
    style = row_style(analysis)
    return controls, [added_variable_figure(fit, term, **style) for term in terms]


def _most_influential(fit: Fit) -> list[int]:
    """A row with leverage 1 has no Cook's distance, and more influence than any that has."""
    size = np.where(fit.leverage > 1 - 1e-12, np.inf, fit.cooks_distance)
    size = np.abs(fit.residuals) if np.isnan(size).all() else size
    rows = np.flatnonzero(fit.used)
    count = min(ROWS_LISTED, len(rows))
    rows = np.sort(rows[np.argpartition(-size[rows], count - 1)[:count]])
    return [int(row) for row in rows[np.argsort(-size[rows], kind="stable")]]


def _row_table(analysis: Analysis, fit: Fit, rows: list[int]) -> Table:
    columns = {
        "studentised": ("Studentised", fit.studentised_residuals, 2),
        "leverage": ("Leverage", fit.leverage, 3),
        "cooks": ("Cook", fit.cooks_distance, 3),
        "dffits": ("DFFITS", fit.dffits, 2),
    }
    columns = {
        name: column for name, column in columns.items() if not np.isnan(fit.leverage[rows]).all()
    }

    def cells(row: int) -> list[str | Stat]:
        return [
            row_name(analysis, row, "Row"),
            stat(f"residual_row{row + 1}", "Residual", fit.residuals[row]),
            *(
                stat(f"{key}_row{row + 1}", label, values[row], _short(values[row], decimals))
                for key, (label, values, decimals) in columns.items()
            ),
        ]

    caption = "The most influential rows" if columns else "The largest residuals"
    headings = ["Row", "Residual", *(label for label, _, _ in columns.values())]
    selects: list[Selection] = [{"id": "rows", "index": row} for row in rows]
    return table(caption, headings, [cells(row) for row in rows], selects=selects)


def _with_and_without(analysis: Analysis, fit: Fit, row: int | None) -> list[Table]:
    without = fit_without(analysis, row)[0] if row is not None and fit.used[row] else None
    if without is None or row is None:
        return []
    # A text value that only this row has takes its term with it.
    changed = dict(zip(without.terms, without.coefficients, strict=True))
    rows: list[list[str | Stat]] = [
        [
            term,
            stat(f"b{k}_with", "With", value),
            stat(f"b{k}_without", "Without", changed.get(term)),
        ]
        for k, (term, value) in enumerate(zip(fit.terms, fit.coefficients, strict=True))
    ]
    return [
        table(f"The effect of {row_name(analysis, row)}", ["Term", "With it", "Without it"], rows)
    ]


def _short(value: float, decimals: int) -> str:
    """In large data every leverage is tiny, and a fixed number of decimals would show none."""
    return (
        fitlens.format_number(value, 2)
        if 1e-12 < abs(value) < 10**-decimals
        else fixed(value, decimals)
    )


@remembered
def _evidence(analysis: Analysis) -> tuple[list[Control], list[Figure], list[int]]:
    """What does not depend on the selection: the plots, and the rows to list."""
    if (fit := analysis.fit) is None:
        return [], [], []
    controls, added = _added_variable_plots(analysis, fit)
    fanning, normal, drift = _residual_plots(analysis, fit)
    figures = [fanning, normal, *_influence_plot(analysis, fit), drift, *added]
    return controls, figures, _most_influential(fit)


def _scene(analysis: Analysis) -> Scene:
    if (fit := analysis.fit) is None:
        return NO_FIT
    (controls, figures, rows), selected = _evidence(analysis), selected_row(analysis)
    if selected is not None and fit.used[selected] and selected not in rows:
        rows = [*rows, selected]
    notes = []
    if not np.isnan(fit.cooks_distance).all():
        notes.append("Dashed lines mark twice the mean leverage, and a Cook’s distance of 1.")
    if fit.log_fit:
        notes.append("Standardised residuals and influence are those of the line through the logs.")
    if analysis.is_multiple and isinstance(fit, LinearFit):
        notes.append("“| others” means: without what the other terms explain.")
    return scene(
        controls=controls,
        figures=figures,
        tables=[_row_table(analysis, fit, rows), *_with_and_without(analysis, fit, selected)],
        sentences=[sentence(note, "note") for note in notes],
    )


PANEL = Panel(_scene, [TERM])
