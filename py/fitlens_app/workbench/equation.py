"""The equation on the first screen. A long one folds into a table."""

import re
from typing import NotRequired, TypedDict

from fitlens import Fit
from fitlens.formatting import listed

from ..results import EQUATION
from ..view import Sentence, Stat, Table, sentence, stat, table

MOST_TERMS = 7
_NUMBER = r"[\d.]+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"


class EquationPiece(TypedDict):
    """Some of an equation's text. It may be the number of a `stat`, which is then not repeated."""

    text: str
    is_predicted: NotRequired[bool]
    stat: NotRequired[str]


def is_folded(fit: Fit) -> bool:
    """Whether the equation is too long to read as one."""
    return len(fit.terms) > MOST_TERMS


def equation(fit: Fit) -> Sentence:
    """The equation or, if it is folded, what it is made of."""
    if fit.equations:
        return sentence(
            f"{fit.y_name} = a curve for each {fit.predictors[-1]}", "equation", EQUATION
        )
    folded = f"{fit.y_name} = {len(fit.terms)} terms in {listed(fit.predictors, 3)}"
    return sentence(folded if is_folded(fit) else fit.equation, "equation", EQUATION)


def folded_equation(fit: Fit) -> list[Table]:
    """The terms of a folded equation, or the equations of groups."""
    if own := fit.equations:
        curves = [[group, text.removeprefix(f"{fit.y_name} = ")] for group, text in own.items()]
        columns = [fit.predictors[-1], fit.y_name]
        return [table("Each group’s equation", columns, curves, prose=True, reveals=EQUATION)]
    if not is_folded(fit):
        return []
    rows: list[list[str | Stat]] = [
        [term, stat(f"b{k}", "Coefficient", value, reveals=EQUATION)]
        for k, (term, value) in enumerate(zip(fit.terms, fit.coefficients, strict=True))
    ]
    return [table("The equation’s terms", ["Term", "Coefficient"], rows, reveals=EQUATION)]


def pieces(fit: Fit | None) -> list[EquationPiece]:
    """The text of `equation`, cut at the response and at a line's two numbers."""
    if fit is None or not (text := equation(fit)["text"]).startswith(f"{fit.y_name} = "):
        return []
    rest = text.removeprefix(f"{fit.y_name} = ")
    start: list[EquationPiece] = [{"text": fit.y_name, "is_predicted": True}, {"text": " = "}]
    line = re.fullmatch(rf"(?:(−?{_NUMBER}) )?((?:[+−] ?)?{_NUMBER})(·.*)", rest)
    if not (line and fit.is_straight_line):
        return [*start, {"text": rest}]
    if line[1]:
        # About another origin, as in (Year − 1990), the constant is not the intercept.
        constant: EquationPiece = {"text": line[1]}
        start += [constant if fit.origin_note else constant | {"stat": "intercept"}, {"text": " "}]
    return [*start, {"text": line[2], "stat": "slope"}, {"text": line[3]}]
