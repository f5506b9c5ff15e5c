"""What a fit's numbers mean, in the names and units of the data."""

import math

from fitlens import Fit, LinearFit
from fitlens.formatting import format_list, format_number
from fitlens.solvers.terms import Term

from ..results import EQUATION, STATISTICS
from ..view import Sentence, proportion, sentence
from .analysis import Analysis
from .models import NamedCurve
from .variables import Variable, variable

HIGHER_OR_LOWER = ("is {} higher", "is {} lower")


def _at_zero(analysis: Analysis, fit: LinearFit, names: list[str]) -> str:
    """Where these variables add nothing: at 0, at 1 for a log, or at the reference level."""

    def place(name: str) -> str:
        if name in fit.reference_levels:
            return f"{name} is {fit.reference_levels[name]}"
        x = variable(analysis, fit, name)
        return f"{x.name} is {1 if x.base else 0}"

    return format_list(map(place, names))


def _variables(term: Term) -> list[str]:
    return [part.variable for part in term.effect]


def _intercept(analysis: Analysis, fit: LinearFit, y: Variable, value: float) -> str:
    columns = fit.design.sample.x
    numbers = [x for name, x in columns.items() if name not in fit.reference_levels]
    is_outside = any(x.dtype.kind == "f" and not x.min() <= 0 <= x.max() for x in numbers)
    where = _at_zero(analysis, fit, list(columns))
    if len(columns) > 3:
        where = "every term is 0"
    size = y.amount(math.exp(min(value * math.log(y.base), 700)) if y.base else value)
    caution = " That is outside the data, so it may mean nothing." * is_outside
    return f"Where {where}, predicted {y.name} is {size}.{caution}"


def _interaction(term: Term, value: float) -> str:
    levels = dict(term.levels)
    first, *rest = sorted(_variables(term), key=levels.__contains__)
    steps = [
        f"where {name} is {levels[name]}" if name in levels else f"for each increase of 1 in {name}"
        for name in rest
    ]
    what = f"The difference for {levels[first]}" if first in levels else f"The slope of {first}"
    size = f"{format_number(abs(value))} {'higher' if value > 0 else 'lower'}"
    return f"{what} is {size} {format_list(steps)}."


def term_meaning(analysis: Analysis, fit: LinearFit, k: int) -> str:
    """What one coefficient says. It is "" for a term that was dropped."""
    term, value = fit.design.terms[k], float(fit.coefficients[k])
    if not math.isfinite(value):
        return ""
    y = variable(analysis, fit, fit.y_name)
    if term.kind == "intercept":
        return _intercept(analysis, fit, y, value)
    if term.kind == "interaction":
        return _interaction(term, value)
    name, others = term.effect[0].variable, [one for one in fit.design.terms if one != term]
    columns = set(fit.columns_of(name))
    kin = [one for one in others if any(columns & {*fit.columns_of(v)} for v in _variables(one))]
    if term.kind != "level" and (term.kind == "power" or any(len(t.effect) == 1 for t in kin)):
        return f"{term.name} is one term of a curve, whose slope changes along it."
    partners = [v for one in kin if len(one.effect) > 1 for v in _variables(one) if v != name]
    where = f", where {_at_zero(analysis, fit, [*dict.fromkeys(partners)])}" if partners else ""
    if {*fit.design.sample.x} - {name, *partners}:
        where += ", with the other predictors held fixed"
    if term.kind == "slope":
        step, added = variable(analysis, fit, name).step()
        return f"{step}, {y.change(value * added)}{where}."
    level = f"Where {name} is {term.levels[0][1]}"
    if (reference := fit.reference_levels.get(name)) is None:
        return f"{level}, the intercept is {format_number(value)}."
    return f"{level} and not {reference}, {y.change(value, *HIGHER_OR_LOWER)}{where}."


def trend(analysis: Analysis, fit: Fit) -> str:
    """How the prediction changes with X, if one sentence can say."""
    if isinstance(fit, LinearFit):
        first, kinds = int(fit.has_intercept), fit.term_kinds
        is_simple = kinds[first:] == ("level",) or kinds[first : first + 1] == ("slope",)
        return term_meaning(analysis, fit, first) if is_simple and fit.degree == 1 else ""
    rate = float(fit.coefficients[-1])
    curve = analysis.model.name if isinstance(analysis.model, NamedCurve) else None
    if not math.isfinite(rate) or not (fit.is_straight_line or curve in ("exponential", "power")):
        return ""
    x, y = (variable(analysis, fit, name) for name in (analysis.x_name, analysis.y_name))
    if curve and (x.base or y.base):
        return ""
    if curve == "exponential" and rate:
        gap, way = x.amount(math.log(2) / abs(rate)), "doubles" if rate > 0 else "halves"
        return f"Predicted {y.name} {way} with every {gap} of {x.name}."
    if curve == "power" and abs(rate) < 100:
        factor = format_number(2**rate)
        return f"Where {x.name} is doubled, predicted {y.name} is multiplied by {factor}."
    step, added = x.step()
    return "" if curve else f"{step}, {y.change(rate * added)}."


def score(analysis: Analysis, fit: Fit) -> str:
    """What R² says, if there is one."""
    if fit.r2 is None:
        return ""
    what = "line" if fit.is_straight_line else "curve" if analysis.plot == "curve" else "model"
    if fit.r2 < 0:
        return f"The {what} fits worse than the mean of {fit.y_name} would, so R² is negative."
    percent = format_number(100 * float(proportion(fit.r2)), 12, trim=True)
    percent = "less than 0.1" if percent == "0" and fit.r2 else percent
    return f"The {what} accounts for {percent}% of the variation in {fit.y_name}."


def main_sentence(analysis: Analysis, fit: Fit) -> list[Sentence]:
    """The one thing most worth saying."""
    if fit.r2 is None:
        return []
    if fit.r2 >= 0 and (text := trend(analysis, fit)):
        return [sentence(text, reveals=EQUATION)]
    return [sentence(score(analysis, fit), reveals=STATISTICS)]
