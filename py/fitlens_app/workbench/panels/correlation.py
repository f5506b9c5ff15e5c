"""Correlations of x and y, the many meanings of R², and the scatter matrix."""

from collections.abc import Iterator

import numpy as np

import fitlens
from fitlens import Correlation
from fitlens.errors import FitlensError
from fitlens.formatting import format_list
from fitlens.formulas.source import as_text

from ... import marks, summaries
from ...fields import Choice
from ...view import MatrixCell, Scene, Stat, scene, sentence, stat, table
from .. import settings, values
from ..analysis import NUMERIC, Analysis, remembered
from ..calls import column_code, kept_y_lines, predictor_code
from ..data.columns import Columns
from ..data.steps import steps_of
from ..literals import bracketed, literal
from ..panel import NEEDS_NUMBERS, NO_FIT, Panel, share
from ..plots import column_axis
from ..rows import row_style
from ..settings import LEVEL

ASSOCIATION = Choice(
    "association", "Show", {"r": "Correlation", "r2": "R²", "matrix": "Scatter matrix"}
)
HELD_FIXED = Columns("held_fixed", "Allow for", 20)
MATRIX = Columns("matrix", "Columns", 6)
COEFFICIENT = Choice(
    "coefficient",
    "Correlation",
    {"pearson": "Pearson", "spearman": "Spearman", "kendall": "Kendall"},
)

SYMBOLS = {"pearson": "Pearson’s r", "spearman": "Spearman’s ρ", "kendall": "Kendall’s τ"}
MATRIX_COLUMNS = 4


def _row(key: str, label: str, found: Correlation) -> list[str | Stat]:
    ends = [share(key, label, end) for end in found.interval or ()]
    return [
        label,
        share(key, label, found.r),
        values.interval(f"{key}_interval", *ends) if ends else "",
        summaries.p_value(f"p_{key}", found.p_value),
        stat(f"n_{key}", "n", found.n),
    ]


@remembered
def _plain(analysis: Analysis) -> dict[str, Correlation]:
    x, y = {analysis.x_name: analysis.x}, analysis.inputs.kept_y
    level = settings.level(analysis.state)
    return {m: fitlens.correlate(x, y, m, level=level, y_name=analysis.y_name) for m in SYMBOLS}


def held_columns(analysis: Analysis) -> list[int]:
    """The columns that a partial correlation allows for."""
    pair = analysis.x_column, analysis.y_column
    return [
        k for k in HELD_FIXED.columns(analysis.state) if analysis.sheet.has(k) and k not in pair
    ]


def _correlations(analysis: Analysis) -> Scene:
    if analysis.x_is_grouping:
        return NEEDS_NUMBERS
    state, sheet, level = analysis.state, analysis.sheet, settings.level(analysis.state)
    x, y, names = analysis.x, analysis.inputs.kept_y, (analysis.x_name, analysis.y_name)
    others = sheet.options(besides=(analysis.x_column, analysis.y_column))
    given = {sheet.names[k]: sheet.values(k) for k in held_columns(analysis)}
    rows, words = [], []
    try:
        rows = [_row(method, SYMBOLS[method], one) for method, one in _plain(analysis).items()]
        for method in ("pearson", "spearman") if given else ():
            partial = fitlens.partial_correlation(x, y, given, method, level=level)
            rows.append(_row(f"partial_{method}", f"Partial {SYMBOLS[method][-1]}", partial))
    except FitlensError as error:
        words.append(sentence(str(error), "warning"))
    notes = ["r measures how straight the cloud is; ρ and τ, how steadily it rises or falls."]
    if given:
        notes.append(
            f"A partial correlation is what is left after allowing for {format_list(given)}."
        )
    if analysis.weighting:
        notes.append("These are not weighted.")
    headings = ["", "Value", f"{LEVEL(state)}% interval", "p", "n"]
    return scene(
        controls=[HELD_FIXED.control(state, others)] if others else [],
        tables=[table(f"{names[1]} with {names[0]}", headings, rows)] if rows else [],
        sentences=[*words, sentence(" ".join(notes), "note")],
    )


def _r_squared(analysis: Analysis) -> Scene:
    fit = analysis.fit
    if fit is None:
        return NO_FIT
    rows: list[list[str | Stat]] = [
        [f"{number}.  {formula}", share(f"r2_definition{number}", formula, value)]
        for number, formula, value in fit.r2_definitions
    ]
    note = "Fitlens always reports the first. The nine are Kvålseth’s (1985); e is a residual."
    return scene(
        tables=[table("Nine things called R²", ["Definition", "Value"], rows)],
        sentences=[sentence(fit.r2_account.text), sentence(note, "note")],
    )


def matrix_columns(analysis: Analysis) -> list[int]:
    """Those that were chosen, or else those of the model and a few more."""
    sheet = analysis.sheet
    chosen = [int(key) for key in MATRIX(analysis.state) if sheet.has(int(key), *NUMERIC)]
    if chosen:
        return list(dict.fromkeys(chosen))
    in_model = [k for k in analysis.predictors if sheet.has(k, *NUMERIC)][: MATRIX.most - 1]
    spare = [k for k in sheet.columns_of(*NUMERIC) if k not in (*in_model, analysis.y_column)]
    filling = [] if analysis.is_multiple else spare[: MATRIX_COLUMNS - 2]
    return [*in_model, *filling, analysis.y_column]


def _matrix(analysis: Analysis) -> Scene:
    """Plots below the diagonal, names along it, and correlations above."""
    state, sheet, columns = analysis.state, analysis.sheet, matrix_columns(analysis)
    names, data = [sheet.names[k] for k in columns], [sheet.values(k) for k in columns]
    kept = np.ones(sheet.length, dtype=bool)
    kept[sheet.excluded] = False
    used = {name: column[kept] for name, column in zip(names, data, strict=True)}
    found = fitlens.correlation_matrix(used, COEFFICIENT(state))
    axes = [column_axis(sheet, k, sheet.values(k)) | {"label": "", "ticks": False} for k in columns]

    def cell(i: int, j: int) -> MatrixCell:
        if i == j:
            return {"name": names[i]}
        if i < j:
            label = f"{SYMBOLS[COEFFICIENT(state)]} of {names[i]} and {names[j]}"
            p = fitlens.format_p(found.p_values[i, j])
            detail = f"p {p}" if p.startswith("<") else f"p = {p}"
            return {"stat": share(f"r_{i}_{j}", label, found.r[i, j]), "detail": detail}
        content = [marks.points(data[j], data[i], size=0.7, **row_style(analysis))]
        return {
            "figure": marks.figure(f"{names[i]} against {names[j]}.", axes[j], axes[i], content)
        }

    chooser = MATRIX.control(state, sheet.options(*NUMERIC)) | {"value": list(map(str, columns))}
    places = range(len(columns))
    notes = [sentence(note, "note") for note in found.notes]
    shown = scene(controls=[chooser, COEFFICIENT.control(state)], sentences=notes)
    return {**shown, "matrix": [[cell(i, j) for j in places] for i in places]}


@remembered
def _scene(analysis: Analysis) -> Scene:
    part = {"r": _correlations, "r2": _r_squared, "matrix": _matrix}[ASSOCIATION(analysis.state)]
    shown = part(analysis)
    return {**shown, "controls": [ASSOCIATION.control(analysis.state), *shown["controls"]]}


def _correlation_code(analysis: Analysis) -> Iterator[str]:
    sheet, level = analysis.sheet, settings.level(analysis.state)
    rows = [row for shown in _scene(analysis)["tables"] for row in shown["rows"]]
    if not rows:
        return
    yield from kept_y_lines(analysis)
    yield f"pair = {predictor_code(analysis, analysis.x_column)}, kept_y"
    yield f"for method in {literal([*SYMBOLS])}:"
    yield f"    print(fitlens.correlate(*pair, method, level={level}))"
    if partial := [*SYMBOLS][: len(rows) - len(SYMBOLS)]:
        given = (
            f"{literal(sheet.names[k])}: {column_code(analysis, k)}" for k in held_columns(analysis)
        )
        yield bracketed("given = {", list(given), "}")
        yield f"for method in {literal(partial)}:"
        yield f"    print(fitlens.partial_correlation(*pair, given, method, level={level}))"


def _matrix_code(analysis: Analysis) -> Iterator[str]:
    sheet = analysis.sheet
    yield f"names = {literal([sheet.names[k] for k in matrix_columns(analysis)])}"
    yield f"rows = np.ones({sheet.length}, dtype=bool)"
    for test in steps_of(sheet).conditions:
        yield f"rows &= table.meets({literal(as_text(test))})"
    yield from [f"rows[{literal(sheet.excluded.tolist())}] = False"] * bool(len(sheet.excluded))
    yield "columns = {name: table[name][rows] for name in names}"
    yield f"matrix = fitlens.correlation_matrix(columns, {literal(COEFFICIENT(analysis.state))})"
    yield 'print(matrix, matrix.p_values, sep="\\n")'


def _code(analysis: Analysis) -> Iterator[str]:
    match ASSOCIATION(analysis.state):
        case "r":
            yield from _correlation_code(analysis)
        case "matrix":
            yield from _matrix_code(analysis)
        case _ if analysis.fit:
            yield 'print(*fit.r2_definitions, fit.r2_account, sep="\\n")'


PANEL = Panel(_scene, [ASSOCIATION, HELD_FIXED, MATRIX, COEFFICIENT], code=_code)
