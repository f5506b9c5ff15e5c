"""Plots that test a fit's assumptions, and the rows that matter most to it."""

from collections.abc import Iterator

import numpy as np

import fitlens
from fitlens import Fit, LinearFit

from ... import marks
from ...fields import Text
from ...figures import added_variable_figure
from ...marks import Array, Figure
from ...view import Control, Scene, Selection, Stat, Table, fixed, scene, sentence, stat, table
from ..analysis import Analysis, remembered
from ..calls import fitting
from ..literals import literal
from ..panel import NO_FIT, Panel
from ..rows import of_each_row, row_name, row_style
from ..selection import coefficients_of, fit_without, selected_row

TERM = Text("term", "Added-variable plot for", longest=2000)

ROWS_LISTED = 5
MOST_ADDED_VARIABLES = 6


def _of_each(analysis: Analysis, result: str) -> Array:
    """One of a fit's results for each row, from the fit that is drawn for that row."""
    return of_each_row(analysis, lambda fit, _: getattr(fit, result))


_each = remembered(_of_each)  # for those that are plotted; the others would only take up room


def _residual_plots(analysis: Analysis, fit: Fit) -> list[Figure]:
    style = row_style(analysis)
    residuals, label = _each(analysis, "standardised_residuals"), "Standardised residual"
    spread = 1.0
    if np.isnan(residuals).all():
        residuals, label, spread = _of_each(analysis, "residuals"), "Residual", fit.s or 0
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
    ends = marks.across(across, 2)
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
            _each(analysis, "fitted"),
            "Fitted value",
            "A curve or a fan?",
            "A sound fit leaves an even band.",
        ),
        normal,
        against(rows, "Row", "A drift in order?", "Independent errors leave no runs."),
    ]


def _influence_plot(analysis: Analysis) -> list[Figure]:
    leverage, cook = _each(analysis, "leverage"), _each(analysis, "cooks_distance")
    if np.isnan(cook).all():
        return []
    across, up = marks.axis("Leverage", 0, leverage), marks.axis("Cook’s distance", 0, cook)
    content = [
        marks.upright(2 * float(np.nanmean(leverage)), up, dashed=True, width=1),
        marks.level(across, 1, dashed=True, width=1),
        marks.points(leverage, cook, **row_style(analysis)),
    ]
    description = "Cook’s distance against leverage. A point high up moves the fit a long way."
    return [marks.figure(description, across, up, content, title="One row in charge?")]


def _terms(fit: Fit) -> list[str]:
    terms = zip(fit.terms, fit.term_kinds, np.isnan(fit.coefficients), strict=True)
    return [term for term, kind, is_dropped in terms if kind != "intercept" and not is_dropped]


def _added_variable_plots(analysis: Analysis, fit: Fit) -> tuple[list[Control], list[Figure]]:
    if not analysis.is_multiple or analysis.group_fits or not isinstance(fit, LinearFit):
        return [], []
    terms, controls = _terms(fit), list[Control]()
    if len(terms) > MOST_ADDED_VARIABLES:
        chosen = TERM(analysis.state) if TERM(analysis.state) in terms else terms[0]
        controls = [TERM.menu(analysis.state, {term: term for term in terms}) | {"value": chosen}]
        terms = [chosen]
    style = row_style(analysis)
    return controls, [added_variable_figure(fit, term, **style) for term in terms]


def _most_influential(analysis: Analysis) -> list[int]:
    """A row with leverage 1 has no Cook's distance, and more influence than any that has."""
    residuals, cook = _of_each(analysis, "residuals"), _each(analysis, "cooks_distance")
    size = np.where(_each(analysis, "leverage") > 1 - 1e-12, np.inf, cook)
    size = np.abs(residuals) if np.isnan(size).all() else size
    rows = np.flatnonzero(~np.isnan(residuals))
    count = min(ROWS_LISTED, len(rows))
    rows = np.sort(rows[np.argpartition(-size[rows], count - 1)[:count]])
    return [int(row) for row in rows[np.argsort(-size[rows], kind="stable")]]


def _row_table(analysis: Analysis, rows: list[int]) -> Table:
    leverage, residuals = _each(analysis, "leverage"), _of_each(analysis, "residuals")
    columns = {
        "studentised": ("Studentised", _of_each(analysis, "studentised_residuals"), 2),
        "leverage": ("Leverage", leverage, 3),
        "cooks": ("Cook", _each(analysis, "cooks_distance"), 3),
        "dffits": ("DFFITS", _of_each(analysis, "dffits"), 2),
    }
    columns = {
        name: column for name, column in columns.items() if not np.isnan(leverage[rows]).all()
    }

    def cells(row: int) -> list[str | Stat]:
        return [
            row_name(analysis, row, "Row"),
            stat(f"residual_row{row + 1}", "Residual", residuals[row]),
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
    if row is None or not fit.used[row]:
        return []
    changed = fit_without(analysis, row).coefficients
    for group, own, _ in analysis.group_fits:
        if own and own.used[row]:
            others = analysis.inputs.only(group.rows[group.rows != row], "they are not its others")
            fit, without = own, others.attempt(analysis.model).fit
            changed = coefficients_of(without) if without else None
    if changed is None:
        return []
    # A text value that only this row has takes its term with it.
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
    figures = [fanning, normal, *_influence_plot(analysis), drift, *added]
    return controls, figures, _most_influential(analysis)


def _scene(analysis: Analysis) -> Scene:
    if (fit := analysis.fit) is None:
        return NO_FIT
    (controls, figures, rows), selected = _evidence(analysis), selected_row(analysis)
    if selected is not None and fit.used[selected] and selected not in rows:
        rows = [*rows, selected]
    notes = []
    if any(own for _, own, _ in analysis.group_fits):
        notes.append("Each row is judged by its own group’s fit.")
    if not np.isnan(_each(analysis, "cooks_distance")).all():
        notes.append("Dashed lines mark twice the mean leverage, and a Cook’s distance of 1.")
    if fit.log_fit:
        notes.append("Standardised residuals and influence are those of the line through the logs.")
    if analysis.is_multiple and not analysis.group_fits and isinstance(fit, LinearFit):
        notes.append("“| others” means: without what the other terms explain.")
    return scene(
        controls=controls,
        figures=figures,
        tables=[_row_table(analysis, rows), *_with_and_without(analysis, fit, selected)],
        sentences=[sentence(note, "note") for note in notes],
    )


def _code(analysis: Analysis) -> Iterator[str]:
    if (fit := analysis.fit) is None:
        return
    rows, selected = _evidence(analysis)[2], selected_row(analysis)
    is_selected = selected is not None and bool(fit.used[selected])
    is_apart = any(own for _, own, _ in analysis.group_fits)
    yield 'print("Row, residual, studentised; leverage, Cook, DFFITS")'
    yield f"for row in {literal(list(dict.fromkeys([*rows, *[selected] * is_selected])))}:"
    yield f"    for own in {'fits.values()' if is_apart else '[fit]'}:"
    yield "        if own.used[row]:"
    yield '            print("Row", row + 1, own.residuals[row], own.studentised_residuals[row])'
    yield "            print(own.leverage[row], own.cooks_distance[row], own.dffits[row])"
    if _with_and_without(analysis, fit, selected):
        used = (g.name for g, own, _ in analysis.group_fits if own and own.used[selected])
        group = next(used, None)
        own_rows = "fit.used" if group is None else f"fits[{literal(group)}].used"
        yield f"others_y = np.where({own_rows}, y, np.nan)"
        yield f"others_y[{selected}] = np.nan"
        yield fitting(analysis, "without", "others_y")
        yield "print(without)"
    yield "# The plots show these against fit.fitted and the row number."
    yield "residuals = fit.standardised_residuals"
    yield "normal_quantiles = fitlens.normal_scores(residuals)"
    if _added_variable_plots(analysis, fit)[1]:
        yield f"added = [fit.added_variable(term) for term in {literal(_terms(fit))}]"


PANEL = Panel(_scene, [TERM], code=_code)
