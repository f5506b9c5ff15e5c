"""The lines of Python that shape an analysis's inputs and fit its model."""

from collections.abc import Iterator

from fitlens.formulas.source import as_text

from .analysis import Analysis
from .data.steps import steps_of
from .literals import bracketed, literal
from .models import GroupedCurve, LinearModel


def column_code(analysis: Analysis, position: int) -> str:
    """A column of the `table`."""
    return f"table[{literal(analysis.sheet.names[position])}]"


def _omission_lines(analysis: Analysis) -> Iterator[str]:
    """No row is dropped from the table, so each has the number that it has on screen."""
    filters = zip(analysis.sheet.filtered, steps_of(analysis.sheet).conditions, strict=True)
    masks = {why: f"~table.meets({literal(as_text(test))})" for (why, _), test in filters}
    left_out = []
    for cause, reason, rows in analysis.inputs.omissions:
        mask = "w <= 0" if cause == "weightless" else masks.get(reason)
        left_out.append(f"{literal(reason)}: {mask or literal(rows.tolist())}")
    if left_out:
        yield "# Why rows are left out. Python counts them from 0."
        yield bracketed("leave_out = {", left_out, "}")


def input_lines(analysis: Analysis) -> Iterator[str]:
    """They make `x`, `y`, and any `w` and `leave_out`."""

    def predictor(position: int) -> str:
        is_scaled = position == analysis.x_column and analysis.x_factor != 1
        values = column_code(analysis, position) + f" * {analysis.x_factor!r}" * is_scaled
        return f"{literal(analysis.sheet.names[position])}: {values}"

    weighting, model = analysis.weighting, analysis.model
    by = model.by if isinstance(model, GroupedCurve) else None
    if analysis.time_unit:
        yield f"# The table counts time in days; the fit counts it in {analysis.time_unit}s."
    own = (k for k in analysis.predictors if analysis.sheet.names[k] != by)
    yield bracketed("x = {", [predictor(position) for position in own], "}")
    yield f"y = {column_code(analysis, analysis.y_column)}"
    if weighting:
        yield f"w = {column_code(analysis, weighting.column)}"
    yield from _omission_lines(analysis)
    if weighting and weighting.power != 1 and "weights" in analysis.inputs.uncertainties(model):
        yield f"w = np.where(w > 0, w, np.nan) ** {weighting.power}"


def fit_code(analysis: Analysis, group: str) -> str:
    """One of `Analysis.fits`, which predict y in its own units."""
    is_transformed = analysis.fit is not None and analysis.fit.y_name != analysis.y_name
    return (f"fits[{literal(group)}]" if group else "fit") + ".original_scale" * is_transformed


def fitting(analysis: Analysis, name: str, y: str = "y") -> str:
    """The line that fits the model to those inputs, with some `y`."""
    model, y_name = analysis.model, literal(analysis.y_name)
    call, data, naming = model.call(), ["x", y], [f"y_name={y_name}"]
    if isinstance(model, LinearModel):
        data, naming = [f"x | {{{y_name}: {y}}}"], []
    elif isinstance(model, GroupedCurve):
        data.append(f"groups={{{literal(model.by)}: table[{literal(model.by)}]}}")
    uncertainties = analysis.inputs.uncertainties(model)
    arguments = [
        *map(literal, call.args),
        *data,
        *(f"{option}={literal(value)}" for option, value in call.keywords.items()),
        *(f"{option}={value is True or 'w'}" for option, value in uncertainties.items()),
        *["leave_out=leave_out"] * bool(analysis.inputs.omissions),
        *naming,
    ]
    return bracketed(f"{name} = fitlens.{call.func.__name__}(", arguments, ")")
