"""The lines of R that draw the data, the fit and its residuals."""

from collections.abc import Iterator

from fitlens.formulas.source import r_name

from ... import settings
from ...analysis import Analysis
from .fits import RFit
from .literals import call, column, frame, literal
from .rows import rows_used


def _log_axes(analysis: Analysis) -> str:
    if analysis.plot not in ("curve", "lines"):
        return ""
    axes = ("x", settings.LOG_X, analysis.x), ("y", settings.LOG_Y, analysis.y)
    state, used = analysis.state, rows_used(analysis)
    return "".join(axis for axis, is_log, v in axes if is_log(state) and (v[used] > 0).all())


def plot_lines(analysis: Analysis, fits: list[RFit]) -> Iterator[str]:
    """`fits` are the fit to all the rows, and then any group's own."""
    sheet, whole = analysis.sheet, fits[0]
    x, y, label = column(analysis.x_name), column(analysis.y_name), sheet.label(analysis.x_column)
    if analysis.plot == "fitted":
        x, label = whole.predicted("data"), "Fitted value"
    options = [f"xlab = {literal(label)}", f"ylab = {literal(sheet.label(analysis.y_column))}"]
    if logs := _log_axes(analysis):
        options.append(f"log = {literal(logs)}")
    by = analysis.groupings[0] if analysis.plot == "lines" else None
    by = analysis.group_column if by is None and analysis.groups else by
    is_coloured = by is not None and analysis.plot != "groups"
    if by is not None and is_coloured:
        yield f"groups <- factor({column(sheet.names[by])})"
    yield call("plot", x, y, *options, *["col = groups"] * is_coloured)
    if is_coloured:
        key = "legend = levels(groups)", "col = seq_along(levels(groups))", "pch = 1"
        yield call("legend", '"topleft"', *key, 'bty = "n"')
    if (weighting := analysis.weighting) and weighting.is_deviation and analysis.plot != "groups":
        sd = column(sheet.names[weighting.column])
        yield call("segments", x, f"{y} - {sd}", f"y1 = {y} + {sd}")
    if analysis.plot == "fitted":
        yield "abline(0, 1)"
    elif analysis.plot != "groups":
        yield from _curve_lines(analysis, fits)
    if whole.formula and whole.fit.df_residual:
        yield 'plot(fitted(fit), rstandard(fit), xlab = "Fitted value", ylab = "Std. residual")'
        yield "abline(h = 0)"


def _curve_lines(analysis: Analysis, fits: list[RFit]) -> Iterator[str]:
    x, grid_x = column(analysis.x_name), f"grid${r_name(analysis.x_name)}"
    is_log = "x" in _log_axes(analysis)
    yield f"span <- range(log({x}))" if is_log else f"span <- range({x})"
    spaced = "seq(span[1], span[2], length.out = 500)"
    spaced = f"exp({spaced})" if is_log else spaced
    yield "grid <- " + frame({analysis.x_name: spaced})
    if analysis.plot == "lines":
        yield "for (k in seq_along(levels(groups))) {"
        yield f"  grid${r_name(analysis.sheet.names[analysis.groupings[0]])} <- levels(groups)[k]"
        yield f"  lines({grid_x}, {fits[0].predicted('grid')}, col = k)"
        yield "}"
        return
    for one in fits[1:] or fits:
        colour = []
        if one.group and analysis.group_column is not None:
            level = f"{one.column(analysis.sheet.names[analysis.group_column])}[1]"
            colour = [f"col = match({level}, levels(groups))"]
        yield call("lines", grid_x, one.predicted("grid"), *colour)
