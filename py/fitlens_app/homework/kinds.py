"""Every kind of question, and the questions that suit a fit."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from fitlens.errors import FitlensError

from ..page import NEWER
from ..shapes import NewerStateError
from . import estimates, inference, judged
from .problem import Posed, Problem
from .state import Question

Detail = Literal["term", "row", "at", "text", "options"]


class Kind(NamedTuple):
    """`pose` words a question and makes its key, or refuses. `details` are what can be set."""

    title: str
    pose: Callable[[Problem, Question], Posed]
    details: tuple[Detail, ...] = ()


def _summary(title: str, of_y: bool, is_sd: bool) -> Kind:
    return Kind(title, partial(estimates.summary, of_y=of_y, is_sd=is_sd))


KINDS = {
    "slope": Kind("Slope", estimates.slope),
    "intercept": Kind("Intercept", estimates.intercept),
    "coefficient": Kind("A coefficient", estimates.coefficient, ("term",)),
    "r": Kind("Correlation r", estimates.r),
    "r2": Kind("R²", estimates.r2),
    "s": Kind("Residual standard deviation s", estimates.s),
    "mean_x": _summary("Mean of x", of_y=False, is_sd=False),
    "mean_y": _summary("Mean of y", of_y=True, is_sd=False),
    "sd_x": _summary("Standard deviation of x", of_y=False, is_sd=True),
    "sd_y": _summary("Standard deviation of y", of_y=True, is_sd=True),
    "prediction": Kind("A prediction", estimates.prediction, ("at",)),
    "residual": Kind("A row’s residual", estimates.residual, ("row",)),
    "without": Kind("The effect of leaving a row out", estimates.without_row, ("row", "term")),
    "t": Kind("Test: t", inference.t_value, ("term",)),
    "p": Kind("Test: p-value", inference.p_value, ("term",)),
    "conclusion": Kind("Test: what follows?", judged.conclusion, ("term",)),
    "interval": Kind("Interval for a coefficient", inference.coefficient_interval, ("term",)),
    "mean_interval": Kind(
        "Interval for a mean", partial(inference.interval_at, is_new=False), ("at",)
    ),
    "new_interval": Kind(
        "Interval for a new case", partial(inference.interval_at, is_new=True), ("at",)
    ),
    "influential": Kind("On the plot: the most influential point", judged.influential),
    "line": Kind("On the plot: a line by eye", judged.line_by_eye),
    "slope_meaning": Kind("Choice: what the slope means", judged.slope_meaning),
    "r2_meaning": Kind("Choice: what R² means", judged.r2_meaning),
    "choice": Kind("Your own choice question", judged.own_choice, ("text", "options")),
    "written": Kind("Your own written question", judged.written, ("text",)),
}

FOR_A_LINE = ("slope", "intercept", "r", "r2", "prediction", "residual", "slope_meaning")
FOR_ANY_MODEL = ("r2", "s", "prediction", "residual", "r2_meaning")
MOST_COEFFICIENTS = 4


def pose(problem: Problem, question: Question) -> Posed:
    """A question's words and key. A `FitlensError` says why it does not suit this fit."""
    if question["kind"] not in KINDS:
        raise NewerStateError(NEWER)
    with np.errstate(all="ignore"):
        return KINDS[question["kind"]].pose(problem, question)


def typical_place(problem: Problem) -> dict[str, float | str]:
    """A round value of each predictor, inside the data and away from their middle."""
    place: dict[str, float | str] = {}
    for name, column in problem.predictors.items():
        values = np.sort(problem.sheet.values(column)[problem.fit.used])
        value, kind = values[len(values) * 2 // 3], problem.sheet.kind(column)
        is_amount = kind == "number" and column not in problem.analysis.groupings
        if is_amount and len(set(values[:: len(values) // 500 + 1].tolist())) > 3:
            low, high = values[len(values) // 10], values[-1 - len(values) // 10]
            decimals = -int(np.floor(np.log10((high - low or np.ptp(values)) / 3)))
            value = round(float(low + 0.65 * (high - low)), decimals)
        place[name] = value if kind == "text" else float(value)
    return place


def _telling_row(problem: Problem, kind: str) -> int:
    """The row whose loss matters most, or one with a residual that is large but no outlier."""
    fit, rows = problem.fit, np.flatnonzero(problem.fit.used)
    if kind == "without":
        shifts = np.abs(fit.coefficients_without[rows, -1] - fit.coefficients[-1])
        return int(rows[np.argmax(np.nan_to_num(shifts))])
    return int(rows[np.argsort(np.abs(fit.residuals[rows]), kind="stable")[len(rows) * 3 // 4]])


def new_question(problem: Problem, kind: str, others: Iterable[Question] = ()) -> Question:
    """A question of a kind, worth one mark, with an id that the others do not have."""
    taken, details = {other["id"] for other in others}, KINDS[kind].details
    ids = (kind, *(f"{kind}_{k}" for k in range(2, len(taken) + 2)))
    question = Question(id=next(id for id in ids if id not in taken), kind=kind, marks=1)
    if "row" in details:
        question["row"] = _telling_row(problem, kind)
    if "at" in details:
        question["at"] = typical_place(problem)
    return question


def suited(problem: Problem, kinds: Iterable[str]) -> list[Question]:
    """A new question of each of those kinds that suit the fit. The instructor's own always do."""
    questions = []
    for kind in kinds:
        with suppress(FitlensError):
            question = new_question(problem, kind)
            if "text" not in KINDS[kind].details:
                pose(problem, question)
            questions.append(question)
    return questions


def standard_questions(problem: Problem) -> list[Question]:
    """A first course's questions on the model."""
    fit, questions = problem.fit, list[Question]()
    if fit.is_straight_line:
        return suited(problem, FOR_A_LINE)
    terms = [term for term, b in zip(fit.terms, fit.coefficients, strict=True) if np.isfinite(b)]
    for term in terms[:MOST_COEFFICIENTS]:
        questions.append(new_question(problem, "coefficient", questions) | {"term": term})
    return questions + suited(problem, FOR_ANY_MODEL)
