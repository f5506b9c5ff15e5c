"""Each variable by itself: its mean, SD and quartiles, and its histogram beside the residuals'."""

import math
from collections.abc import Iterator

import numpy as np

from fitlens.numerics import deviations, length, mean, quiet

from ... import marks
from ...marks import Array, Axis, Colour, Figure
from ...results import FIT, NOTHING, STATISTICS, Reveals
from ...view import Scene, Stat, scene, sentence, stat, table
from ..analysis import Analysis, remembered
from ..calls import column_code, kept_y_lines
from ..data.columns import Column
from ..literals import bracketed, literal
from ..panel import Panel
from ..rows import drawn_residuals, omitted_rows

DESCRIBED = Column("described", "", "", label="Histogram of")
SUMMARIES = {"mean": "Mean", "sd": "SD", "min": "Minimum", "q1": "Lower quartile"}
SUMMARIES |= {"median": "Median", "q3": "Upper quartile", "max": "Maximum"}
NOTE = "For the rows in the fit, unweighted. The SD divides by n − 1; quartiles are as in R."


def _in_fit(analysis: Analysis, values: Array) -> Array:
    kept = np.isfinite(values)
    for omission in omitted_rows(analysis):
        kept[omission.rows] = False
    return values[kept]


@quiet
def _summaries(key: str, values: Array, reveals: Reveals = STATISTICS) -> list[Stat]:
    count, numbers = len(values), list[float | None]([None] * len(SUMMARIES))
    if count:
        spread = length(deviations(values)) / math.sqrt(count - 1) if count > 1 else None
        centre = float(mean(values))
        centre = 0.0 if abs(centre) < 1e-10 * (spread or 0) else centre  # As residuals' is.
        numbers = [centre, spread, *np.quantile(values, np.linspace(0, 1, 5)).tolist()]
    pairs = zip(SUMMARIES.items(), numbers, strict=True)
    return [
        stat(f"n_{key}", "n", count, reveals=NOTHING),
        *(stat(f"{name}_{key}", label, value, reveals=reveals) for (name, label), value in pairs),
    ]


def bin_edges(values: Array) -> Array:
    """Round edges for about 2∛n bars. A bar holds its left edge and not its right."""
    low, high = float(values.min()) / 2, float(values.max()) / 2  # Halves cannot overflow.
    rough = max(high - low, 1e-9 * abs(high)) / min(len(values) ** (1 / 3), 20) or 1
    unit = 10.0 ** max(math.floor(math.log10(rough)), -300)
    width = unit * min((1, 2, 5, 10), key=lambda step: abs(math.log(step * unit / rough)))
    first, last = (math.floor(2 * (end / width) + 1e-9) for end in (low, high))
    return width * np.arange(first, last + 2, dtype=float)


def _histogram(values: Array, label: str, colour: Colour, reveals: Reveals) -> list[Figure]:
    if not len(values):
        return []
    edges = bin_edges(values)
    inner = edges[1:-1] - 1e-9 * (edges[1] - edges[0])  # 0.3 belongs with 3 × 0.1.
    counts = np.bincount(np.searchsorted(inner, values, "right"), minlength=len(edges) - 1)
    up: Axis = marks.axis("Rows", 0, max(counts.max(), 5)) | {"min": 0}
    tops = np.where(counts, counts, np.nan)
    bars = marks.rectangles(edges[:-1], 0, edges[1:], tops, colour, opacity=0.35, reveals=reveals)
    across = marks.axis(label, edges, pad=0.02)
    return [marks.figure(f"Histogram of {label}.", across, up, [bars], reveals=reveals)]


def drawn_column(analysis: Analysis) -> list[int]:
    """The column whose histogram is drawn, if there is one of numbers."""
    wanted = *DESCRIBED.columns(analysis.state), analysis.y_column, analysis.x_column
    return [k for k in wanted if analysis.sheet.has(k, "number")][:1]


def listed_columns(analysis: Analysis) -> list[int]:
    """The columns of the table of summaries."""
    columns = dict.fromkeys([analysis.x_column, analysis.y_column, *drawn_column(analysis)])
    return [k for k in columns if analysis.sheet.has(k, "number")]


@remembered
def _scene(analysis: Analysis) -> Scene:
    sheet, state, pair = analysis.sheet, analysis.state, (analysis.x_column, analysis.y_column)
    chosen, listed = drawn_column(analysis), listed_columns(analysis)
    values = {k: _in_fit(analysis, sheet.values(k)) for k in listed}
    keys = {pair[0]: "x", pair[1]: "y"}
    headings = [sheet.label(k) for k in listed]
    columns = [_summaries(keys.get(k, "other"), values[k]) for k in listed]
    figures = [f for k in chosen for f in _histogram(values[k], sheet.label(k), "fit", NOTHING)]
    if analysis.fit:
        residuals = _in_fit(analysis, drawn_residuals(analysis))
        headings.append("Residual")
        columns.append(_summaries("residual", residuals, STATISTICS + FIT))
        figures += _histogram(residuals, "Residual", "residual", FIT)
    rows: list[list[str | Stat]] = [[row[0]["label"], *row] for row in zip(*columns, strict=True)]
    menus = [DESCRIBED.menu(state, sheet.options("number")) | {"value": str(k)} for k in chosen]
    return scene(
        controls=menus,
        figures=figures,
        tables=[table("Summary statistics", ["", *headings], rows, reveals=NOTHING)],
        sentences=[sentence(NOTE, "note", NOTHING)],
    )


def _code(analysis: Analysis) -> Iterator[str]:
    sheet = analysis.sheet
    if analysis.fit:
        yield "rows = fit.used"
    else:
        yield from kept_y_lines(analysis)
        yield "rows = ~np.isnan(kept_y)"
    described = [
        f"({literal(sheet.names[k])}, {column_code(analysis, k)})" for k in listed_columns(analysis)
    ]
    if any(own for _, own, _ in analysis.group_fits):
        yield "residuals = np.fmax.reduce([own.residuals for own in fits.values()])"
        described.append('("Residual", residuals)')
    elif analysis.fit:
        described.append('("Residual", fit.residuals)')
    yield 'print("Column, n, mean, SD, [minimum, quartiles, maximum]")'
    yield bracketed("for name, values in [", described, "]:")
    yield "    values = values[rows & np.isfinite(values)]"
    yield "    if len(values):"
    yield "        sd = values.std(ddof=1) if len(values) > 1 else None"
    yield "        quartiles = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])"
    yield "        print(name, len(values), values.mean(), sd, quartiles)"


PANEL = Panel(_scene, [DESCRIBED], code=_code)
