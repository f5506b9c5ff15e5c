"""Results on their way to a word processor or a spreadsheet, where text must stay text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import MINUS, format_list
from fitlens.formulas.equation import default_cell
from fitlens.tables import Kind, format_cell

from ... import summaries
from ...fields import Query, State
from ...view import Scene, Stat, Table, stat, table
from ..analysis import Analysis, remembered
from ..overview import group_tables, statistics
from ..panels.catalogue import PANELS, Listing, overlays
from ..panels.summary import estimates
from ..plots import drawn_fits
from ..rows import (
    drawn_residuals,
    fitted_and_residuals,
    of_each_row,
    omitted_rows,
    why_omitted,
    with_excluded,
)

CELLS_PER_PIECE = 200_000

_STARTS_FORMULA = r"""(?=[\s"]*[=+\-@＝＋－＠])"""
_NUMBER = re.compile(r"(< )?−?\d+(\.\d+)?(×10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?%?")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


class Style(NamedTuple):
    """How numbers are written. With decimal commas, lists are separated by semicolons."""

    commas: bool = False
    every_digit: bool = False

    def number(self, text: str) -> str:
        return text.replace(".", ",") if self.commas else text

    def formula(self, text: str) -> str:
        if not self.commas:
            return text
        outside_quotes = r'("[^"]*")|[^"]+'
        return re.sub(
            outside_quotes, lambda part: part[1] or self.number(part[0].replace(",", ";")), text
        )


def _exact(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0") if value == value else ""


def _pasted_cell(cell: str | Stat, style: Style) -> str:
    """Numbers as a spreadsheet reads them, and an apostrophe before text that it would run."""
    if not isinstance(cell, str) and "upper" in cell:
        ends = zip(cell["text"].split(" to "), (cell["value"], cell["upper"]), strict=True)
        low, high = (_pasted_cell(stat("", "", value, text), style) for text, value in ends)
        return f"{low.replace('-', MINUS, low.startswith('-'))} to {high}"  # Text, not a sum.
    text = " ".join((cell if isinstance(cell, str) else cell["text"]).split())
    if not _NUMBER.fullmatch(text):
        return f"'{text}" if re.match(f'"|{_STARTS_FORMULA}', text) else text
    value = None if isinstance(cell, str) or text.endswith("%") else cell["value"]
    if style.every_digit and value is not None:
        return style.number(_exact(value))
    return style.number(text.replace("×10", "E").translate(_PLAIN))


def _pasted_table(source: Table, style: Style) -> "TextTable":
    header, *rows = (
        [_pasted_cell(cell, style) for cell in row] for row in [source["columns"], *source["rows"]]
    )
    return {"caption": source["caption"], "columns": header, "rows": rows}


def exported_panels(analysis: Analysis, listings: list[Listing]) -> Iterator[tuple[Listing, Scene]]:
    """What each of some panels gives the report and the exported tables."""
    for listing in listings:
        yield listing, (listing.panel.exported or listing.panel.scene)(analysis)


def _tables(analysis: Analysis) -> Iterator[Table]:
    if fit := analysis.fit:
        scores = statistics(analysis, fit, "n", "r", "r2", "adjusted_r2", "s", "sse")
        yield table("Fit statistics", ["Statistic", "Value"], [[s["label"], s] for s in scores])
        yield from estimates(fit)
    yield from group_tables(analysis)
    listings = [one for one in PANELS if one(analysis.state) or one.is_in_sight(analysis.state)]
    for _, shown in exported_panels(analysis, listings):
        yield from shown["tables"]


def _formula_note(fit: Fit) -> str:
    places = [f"{name} in {default_cell(k)}" for k, name in enumerate(fit.predictors)]
    return f"The formula has every digit, and expects {format_list(places[:5], len(places))}."


def _spreadsheet_formula(analysis: Analysis, fit: Fit) -> str:
    """Dates and times are read from their cell as a spreadsheet holds them."""
    formula = fit.spreadsheet_formula()
    columns = {analysis.sheet.names[column]: column for column in analysis.predictors}
    cells = {}
    for k, name in enumerate(fit.predictors):
        cell = default_cell(k)
        if analysis.sheet.kind(columns[name]) == "date":
            cell = f"({cell}-DATE(1970,1,1))"
        if name == analysis.x_name and analysis.x_factor != 1:
            cell = f"({cell}*{_exact(analysis.x_factor)})"
        cells[default_cell(k)] = cell
    quoted_or_cell = r'"[^"]*"|(?<![\w.])[A-Z]{1,2}2\b'
    return re.sub(quoted_or_cell, lambda part: cells.get(part[0], part[0]), formula)


def _uses_commas(analysis: Analysis) -> bool:
    columns = analysis.sheet.table.reading.get("columns", {})
    return any(options.get("decimal") == "," for options in columns.values())


class TextTable(TypedDict):
    """A table whose cells are ready to paste."""

    caption: str
    columns: list[str]
    rows: list[list[str]]


class CopiedEquation(TypedDict):
    """The equation as text, LaTeX and a spreadsheet formula, with a `note` on how to read them."""

    text: str
    latex: str
    formula: str
    note: str


class Offer(TypedDict):
    """All that can be copied."""

    commas: bool
    tables: list[TextTable]
    equation: CopiedEquation | None


class Styling(TypedDict):
    """Where `commas` is null, decimals are written as in the user's file."""

    commas: bool | None
    every_digit: bool


def _offer(state: State, query: Styling) -> Offer:
    analysis = Analysis(state)
    fit, commas = analysis.fit, query["commas"]
    style = Style(_uses_commas(analysis) if commas is None else commas, query["every_digit"])
    tables = [_pasted_table(source, style) for source in _tables(analysis)]
    if fit is None:
        return {"commas": style.commas, "tables": tables, "equation": None}
    equation: CopiedEquation = {
        "text": _pasted_cell(fit.equation, style),
        "latex": fit.latex,
        "formula": style.formula(_spreadsheet_formula(analysis, fit)),
        "note": f"{_formula_note(fit)} {fit.origin_note or ''}".strip(),
    }
    return {"commas": style.commas, "tables": tables, "equation": equation}


class DrawnCurve(TypedDict):
    """A fit on the main plot: its `name` in the key, unless it is alone, its equation and R²."""

    name: str
    equation: str
    r2: Stat


def _drawn_curves(state: State, query: object) -> list[DrawnCurve]:
    return [
        {"name": name, "equation": fit.equation, "r2": summaries.statistics(fit, "r2")[0]}
        for name, fit in drawn_fits(Analysis(state), overlays)
    ]


class Column(NamedTuple):
    name: str
    values: NDArray[Any]
    kind: Kind = "number"


def _row_columns(analysis: Analysis, fit: Fit) -> Iterator[Column]:
    sheet, inputs = analysis.sheet, analysis.inputs
    yield Column("Row", np.arange(1, sheet.length + 1))
    group = [] if analysis.group_column is None else [analysis.group_column]
    own = [*sheet.columns_of("text")[:1], *group, *analysis.predictors, analysis.y_column]
    for column in dict.fromkeys(own):
        yield Column(sheet.label(column), sheet.values(column), sheet.kind(column))
    if inputs.weights is not None:
        yield Column("Weight", inputs.weights)
    fitted, residuals = fitted_and_residuals(analysis)
    scale = "" if fit.y_name == analysis.y_name else f" {fit.y_name}"
    yield Column(f"Fitted{scale}", fitted)
    yield Column(f"Residual{scale and ' of'}{scale}", residuals)
    yield Column("Standardised residual", fit.standardised_residuals)
    yield Column("Leverage", fit.leverage)
    yield Column("Cook's distance", fit.cooks_distance)
    if any(own for _, own, _ in analysis.group_fits):
        in_group = of_each_row(analysis, lambda own, rows: with_excluded(analysis, own, rows)[0])
        yield Column("Fitted in its group", in_group)
        yield Column("Residual in its group", drawn_residuals(analysis))
    status = np.full(sheet.length, "used", dtype=object)
    for omission in omitted_rows(analysis):
        why = why_omitted(omission)
        status[omission.rows] = (
            "excluded" if omission.cause == "excluded" else why[0].lower() + why[1:]
        )
    yield Column("Status", status, "text")


@remembered
def _csv_columns(analysis: Analysis) -> list[Column]:
    if analysis.fit is None:
        raise FitlensError(f"There is no fit to export. {analysis.problem}")
    return list(_row_columns(analysis, analysis.fit))


def csv_text(text: str) -> str:
    """Quoted, and guarded wherever a reader that expects another separator would start a cell."""
    guarded = re.sub(f"(^|[,;\t\r\n]){_STARTS_FORMULA}", r"\1'", text).replace('"', '""')
    return f'"{guarded}"' if re.search('[",;\t\r\n]', guarded) else guarded


def _csv_cells(values: list[Any], kind: Kind, style: Style) -> list[str]:
    if kind == "text":
        written = {text: csv_text(text) for text in set(values)}
        return [written[text] for text in values]
    if kind != "number":
        return [format_cell(value, kind) for value in values]
    return style.number("\n".join(map(_exact, values))).split("\n")


class PieceWanted(TypedDict):
    """The CSV comes a piece at a time, so that the page can show its progress."""

    start: int
    commas: bool


class Piece(TypedDict):
    """The lines for the rows from the start that was asked for up to `end`, of `total`."""

    text: str
    end: int
    total: int


def _csv_piece(state: State, query: PieceWanted) -> Piece:
    analysis = Analysis(state)
    columns, sheet, style = _csv_columns(analysis), analysis.sheet, Style(query["commas"])
    start = query["start"]
    end = min(sheet.length, start + CELLS_PER_PIECE // len(columns))
    rows = np.delete(np.arange(sheet.length), sheet.deleted)
    rows = rows[(start <= rows) & (rows < end)]
    cells = [_csv_cells(values[rows].tolist(), kind, style) for _, values, kind in columns]
    header = [] if start else [[csv_text(column.name) for column in columns]]
    lines = [*header, *(zip(*cells, strict=True) if len(rows) else [])]
    separator = ";" if style.commas else ","
    text = "".join(separator.join(line) + "\r\n" for line in lines)
    return {"text": text, "end": end, "total": sheet.length}


PARTS = [Query("exports", _offer), Query("curves", _drawn_curves), Query("csv", _csv_piece)]
