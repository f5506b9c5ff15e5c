"""The lines of Python that give the numbers on screen. Users' words enter only as literals."""

import contextlib
from collections.abc import Iterator, Mapping

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError

from ...fields import Action, State
from .. import settings
from ..analysis import Analysis
from ..data.sheet import sheet_of
from ..data.values import typed_values
from ..findings import groupings
from ..panels import predict
from ..plots import group_fits, new_weights

LINE_LENGTH = 54  # what the panel shows without scrolling
MOST_LINES = 12


def literal(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


def bracketed(opening: str, items: list[str], closing: str) -> str:
    """On one line if it fits, or else indented between its brackets."""
    inside = ", ".join(items)
    if len(opening + inside + closing) <= LINE_LENGTH:
        return opening + inside + closing
    one_each = len(inside) + 4 > LINE_LENGTH and len(items) <= MOST_LINES
    lines = [f"    {item}," for item in items] if one_each else [f"    {inside}"]
    return "\n".join([opening, *lines, closing])


def data_lines(analysis: Analysis) -> Iterator[str]:
    sheet = analysis.sheet

    def column(position: int) -> str:
        return f"table[{literal(sheet.names[position])}]"

    def predictor(position: int) -> str:
        is_scaled = position == analysis.x_column and analysis.x_factor != 1
        return f"{column(position)} * {analysis.x_factor!r}" if is_scaled else column(position)

    if analysis.time_unit:
        yield f"# The table counts time in days; the fit counts it in {analysis.time_unit}s."
    named = [f"{literal(sheet.names[k])}: {predictor(k)}" for k in analysis.predictors]
    yield bracketed("x = {", named, "}")
    if len(sheet.excluded):
        yield f"y = {column(analysis.y_column)}.copy()"
        yield "# Blank the excluded rows. Python counts from 0."
        yield bracketed("y[[", [str(row) for row in sheet.excluded], "]] = np.nan")
    else:
        yield f"y = {column(analysis.y_column)}"
    if weighting := analysis.weighting:
        yield f"w = {column(weighting.column)}"
        if weighting.power != 1:
            yield f"w = {weighting.python('w')}"


def fitting(analysis: Analysis, name: str, y: str, indent: str = "") -> str:
    model = analysis.model
    arguments = [
        *([] if model.curve is None else [literal(model.curve)]),
        "x",
        y,
        *(f"{name}={literal(value)}" for name, value in model.options.items()),
        *(["weights=w"] if analysis.weighting else []),
        f"y_name={literal(analysis.y_name)}",
    ]
    opening = f"{indent}{name} = fitlens.{model.function}("
    return bracketed(opening, arguments, ")").replace("\n", f"\n{indent}")


def result_lines(analysis: Analysis) -> Iterator[str]:
    yield fitting(analysis, "fit", "y")
    yield "print(fit)"
    yield "print(fit.anova)"
    names = groupings(analysis.sheet, analysis.group_column)
    if names:
        named = [f"{literal(name)}: table[{literal(name)}]" for name in names]
        yield bracketed("groups = {", named, "}")
    yield f"for finding in fitlens.check_fit(fit{', groups' * bool(names)}):"
    yield "    print(finding)"
    if group_fits(analysis) and analysis.group_column is not None:
        yield from group_lines(analysis, analysis.group_column)


def prediction_lines(analysis: Analysis, fit: Fit) -> Iterator[str]:
    level = settings.level(analysis.state)
    if new := predict.new_rows(analysis, fit):
        named = [f"{literal(name)}: {literal(values.tolist())}" for name, values in new.items()]
        count = len(next(iter(new.values())))
        weights = new_weights(analysis, new.get(analysis.x_name, np.full(count, np.nan)))
        weighted = "" if weights is None else f", {weights.tolist()}".replace("nan", "np.nan")
        yield bracketed("new = {", named, "}")
        yield "print(fit.predict(new))"
        yield f"print(fit.confidence_interval(new, {level}))"
        yield f"print(fit.prediction_interval(new, {level}{weighted}))"
    measured = [] if analysis.is_multiple else typed_values(analysis, analysis.y_column).tolist()
    for unknown in [measured] if measured and settings.REPEATS(analysis.state) else measured:
        weight = predict.weight_of_unknown(analysis, fit, np.array(unknown, ndmin=1))
        weighted = "" if weight is None else f", {weight}"
        yield f"print(fit.inverse_predict({unknown}, {level}{weighted}))"


def group_lines(analysis: Analysis, column: int) -> Iterator[str]:
    values = analysis.sheet.values(column)
    fitted = [group for group, fit, _ in group_fits(analysis) if fit]
    levels = [literal(values.item(group.rows[0])) for group in fitted]
    yield ""
    yield f"labels = table[{literal(analysis.sheet.names[column])}]"
    yield bracketed("for label in [", levels, "]:")
    yield "    own_y = np.where(labels == label, y, np.nan)"
    yield fitting(analysis, "own", "own_y", "    ")
    yield "    print(label, own.equation, own.r2)"
    yield f"    print(*fitlens.check_fit(own, among={len(fitted)}))"


def code_for(analysis: Analysis) -> str:
    body = [*data_lines(analysis), *result_lines(analysis)]
    if analysis.fit and settings.PREDICTING(analysis.state):
        # The Predict panel says what is wrong with a value that cannot be used.
        with contextlib.suppress(FitlensError):
            body += prediction_lines(analysis, analysis.fit)
    return "\n".join(["import numpy as np", "import fitlens", "", *body])


def shown_code(state: State, query: Action) -> str:
    return code_for(Analysis(state))


def columns(state: State, query: Action) -> list[dict[str, object]]:
    """The data as edited, for the `table` of the user's own Python."""
    sheet = sheet_of(state)
    return [
        {
            "name": name,
            "kind": sheet.kind(k),
            "unit": sheet.unit(k),
            "values": sheet.values(k).tolist() if sheet.kind(k) == "text" else sheet.values(k),
        }
        for k, name in enumerate(sheet.names)
    ]
