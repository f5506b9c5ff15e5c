"""The lines of Python that shape an analysis's inputs and fit its model."""

from collections.abc import Iterator
from textwrap import indent

from fitlens.formulas.source import as_text

from .analysis import Analysis
from .data.steps import Steps, steps_of
from .inputs import Inputs
from .literals import bracketed, entries, literal
from .models import GroupedCurve, LinearModel, Model


def column_code(analysis: Analysis, position: int) -> str:
    """A column of the `table`."""
    return f"table[{literal(analysis.sheet.names[position])}]"


def predictor_code(analysis: Analysis, position: int) -> str:
    """A column in the units of the fit."""
    is_scaled = position == analysis.x_column and analysis.x_factor != 1
    return column_code(analysis, position) + f" * {analysis.x_factor!r}" * is_scaled


def omission_entries(analysis: Analysis, inputs: Inputs) -> list[str]:
    """No row is dropped from the table, so each has the number that it has on screen."""
    filters = zip(analysis.sheet.filtered, steps_of(analysis.sheet).conditions, strict=True)
    masks = {why: f"~table.meets({literal(as_text(test))})" for (why, _), test in filters}
    left_out = []
    for cause, reason, rows in inputs.omissions:
        mask = "w <= 0" if cause == "weightless" else masks.get(reason)
        left_out.append(f"{literal(reason)}: {mask or literal(rows.tolist())}")
    return left_out


def input_lines(analysis: Analysis) -> Iterator[str]:
    """They make `x`, `y`, and any `w` and `leave_out`."""
    names, model = analysis.sheet.names, analysis.model
    by = model.by if isinstance(model, GroupedCurve) else None
    if analysis.time_unit:
        yield f"# The table counts time in days; the fit counts it in {analysis.time_unit}s."
    own = [k for k in analysis.predictors if names[k] != by]
    yield bracketed(
        "x = {", [f"{literal(names[k])}: {predictor_code(analysis, k)}" for k in own], "}"
    )
    yield f"y = {column_code(analysis, analysis.y_column)}"
    if analysis.weighting:
        yield f"w = {column_code(analysis, analysis.weighting.column)}"
    if left_out := omission_entries(analysis, analysis.inputs):
        yield "# Why rows are left out. Python counts them from 0."
        yield bracketed("leave_out = {", left_out, "}")


def kept_y_lines(analysis: Analysis) -> Iterator[str]:
    """They make `kept_y`, which is NaN in each row that is left out."""
    yield "kept_y = y.copy()"
    if analysis.inputs.omissions:
        yield "for rows in leave_out.values():"
        yield "    kept_y[rows] = np.nan"


def fit_code(analysis: Analysis, group: str) -> str:
    """One of `Analysis.fits`, which predict y in its own units."""
    is_transformed = analysis.fit is not None and analysis.fit.y_name != analysis.y_name
    return (f"fits[{literal(group)}]" if group else "fit") + ".original_scale" * is_transformed


def fitting(
    analysis: Analysis,
    name: str,
    y: str = "y",
    x: str = "x",
    model: Model | None = None,
    inputs: Inputs | None = None,
) -> str:
    """The line that fits a model, by default the chosen one, to the `x` and `y` of some inputs."""
    model, inputs = model or analysis.model, inputs or analysis.inputs
    call, y_name = model.call(), literal(inputs.y_name)
    data, naming = [x, y], [f"y_name={y_name}"]
    if isinstance(model, LinearModel):
        data, naming = [f"{x} | {{{y_name}: {y}}}"], []
    elif isinstance(model, GroupedCurve) and model.by in inputs.x:
        data.append(f"groups={{{literal(model.by)}: table[{literal(model.by)}]}}")
    power = analysis.weighting.power if analysis.weighting else 1
    weights = "w" if power == 1 else f"np.where(w > 0, w, np.nan) ** {power}"
    sources = {"weights": weights, "sigma": "w", "scale_to_scatter": "True"}
    arguments = [
        *map(literal, call.args),
        *data,
        *(f"{option}={literal(value)}" for option, value in call.keywords.items()),
        *(f"{option}={sources[option]}" for option in inputs.uncertainties(model)),
        *["leave_out=leave_out"] * bool(inputs.omissions),
        *naming,
    ]
    return bracketed(f"{name} = fitlens.{call.func.__name__}(", arguments, ")")


def shaping_lines(steps: Steps) -> Iterator[str]:
    """They stack the `table` and add its computed columns."""
    if steps.stack:
        yield bracketed("table = table.stack(", [literal(part) for part in steps.stack], ")")
    for name, expression in steps.computed.items():
        arguments = [literal(name), literal(as_text(expression))]
        yield bracketed("table = table.with_column(", arguments, ")")


def group_lines(analysis: Analysis) -> Iterator[str]:
    """They make `fits`, if the groups are fitted apart."""
    if not analysis.group_fits or (column := analysis.group_column) is None:
        return
    values, fits = analysis.sheet.values(column), analysis.group_fits
    levels = {group.name: values.item(group.rows[0]) for group, fit, _ in fits if fit}
    yield bracketed("levels = {", entries(levels), "}")
    yield "fits = {}"
    yield "for name, level in levels.items():"
    yield f"    own_y = np.where({column_code(analysis, column)} == level, y, np.nan)"
    yield indent(fitting(analysis, "fits[name]", "own_y"), "    ")
    yield "    print(name, fits[name].equation, fits[name].r2)"
    yield from (f"print({literal(f'{group.name}: {why}')})" for group, _, why in fits if why)
