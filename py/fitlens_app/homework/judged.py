"""Questions that are answered on the plot, by a choice, or in words."""

from collections.abc import Sequence

import numpy as np

from fitlens.formatting import format_number

from ..results import EQUATION, STATISTICS
from ..workbench.variables import Variable, of_column, singular
from .keys import ChoiceKey, Key, LineKey, RowKey
from .problem import Posed, Problem, require
from .state import Question

# An option's words, and the slip that would lead to it.
Option = tuple[str, str]


def influential(problem: Problem, question: Question) -> Posed:
    """The row with the largest Cook's distance."""
    problem.require_inference()
    require(
        np.isfinite(problem.fit.cooks_distance[problem.fit.used]).all(), "Influence is undefined."
    )
    return Posed("Which point has the most influence on the fit?", RowKey(problem.fit))


def line_by_eye(problem: Problem, question: Question) -> Posed:
    """A line placed near the fitted one."""
    problem.require_line()
    problem.require_inference()
    require(not problem.is_transformed, "The fit is not straight on the plot.")
    key = LineKey(problem.fit, problem.analysis.x[problem.fit.used])
    return Posed("Place a line by eye, as close to the best line as you can.", key)


def _choice(problem: Problem, options: Sequence[Option], gist: object = None) -> ChoiceKey:
    """The first option is the right one. The variables' names decide where it is shown."""
    right, *wrong = options
    place = sum(map(ord, problem.x_name + problem.y_name + wrong[0][1])) % len(options)
    shown = [*wrong[:place], right, *wrong[place:]]
    slips = {k: slip for k, (_, slip) in enumerate(shown) if slip}
    return ChoiceKey([text for text, _ in shown], place, slips, gist)


def slope_meaning(problem: Problem, question: Question) -> Posed:
    """The sentence that reads a slope rightly."""
    problem.require_line()
    analysis, fit, slope = problem.analysis, problem.fit, float(problem.fit.coefficients[-1])
    require(slope and problem.fit.s, "It needs a line that slopes, with scatter about it.")
    across = of_column(analysis, analysis.x_column)
    up = Variable(fit.y_name) if problem.is_transformed else of_column(analysis, analysis.y_column)
    x, y = across.name, up.name
    one, unit_up = (each._replace(unit=singular(each.unit)).amount(1) for each in (across, up))
    way, verb = ("higher", "rise") if slope > 0 else ("lower", "fall")

    def options(size: str, swapped: str) -> list[Option]:
        return [
            (f"Where {x} is higher by {one}, {y} is {size} {way} on average.", ""),
            (f"Where {y} is higher by {unit_up}, {x} is {swapped} {way} on average.", "swapped"),
            (f"The fit proves that raising {x} by {one} makes {y} {verb} by {size}.", "causal"),
            (f"Where {x} is higher by {one}, {y} is always exactly {size} {way}.", "every_case"),
        ]

    key = _choice(problem, options(up.amount(abs(slope)), across.amount(abs(slope))), way)
    masked = _choice(problem, options("[slope]", "[slope]"))
    key.masked = {"reveals": EQUATION, "options": [*masked.options]}
    return Posed("Which sentence reads the slope rightly?", key)


def r2_meaning(problem: Problem, question: Question) -> Posed:
    """The sentence that reads R² rightly."""
    r2, y = problem.fit.r2 or 0, problem.y_name
    require(0.001 < r2 < 0.9999, "R² must lie between 0 and 1.")

    def options(share: str) -> list[Option]:
        return [
            (f"The fit accounts for {share} of the variation in {y}.", ""),
            (f"{share} of the points lie on the fit.", "r2_as_count"),
            (f"The fit proves that {problem.x_name} causes {share} of {y}.", "causal"),
            (f"The fit predicts {y} correctly {share} of the time.", "r2_as_count"),
        ]

    key = _choice(problem, options(f"{format_number(100 * r2, 4 if r2 > 0.99 else 3)}%"))
    key.masked = {"reveals": STATISTICS, "options": [*_choice(problem, options("[R²]")).options]}
    return Posed("Which sentence reads R² rightly?", key)


def conclusion(problem: Problem, question: Question) -> Posed:
    """What a coefficient's test shows."""
    problem.require_inference()
    term, alpha = problem.term(question), 1 - problem.level
    p, what = float(problem.fit.p_values[term]), problem.term_name(term)
    require(np.isfinite(p), "The test is undefined for this fit.")
    evidence = f"There is evidence that {what} in the population is not zero."
    none = f"There is not enough evidence that {what} in the population differs from zero."
    right, opposite = (evidence, none) if p < alpha else (none, evidence)
    options = [
        (right, ""),
        (opposite, "p_misread"),
        (f"The test proves that {what} in the population is zero.", "p_misread"),
        (f"The p-value is the chance that {what} in the population is zero.", "p_misread"),
    ]
    prompt = f"Test whether {what} is zero, at the {alpha:.0%} level. What follows?"
    return Posed(prompt, _choice(problem, options, p < alpha))


def own_choice(problem: Problem, question: Question) -> Posed:
    """The instructor's own question and options."""
    options, right = question.get("options") or [], question.get("right") or 0
    prompt = written(problem, question).prompt
    require(len(options) > 1 and right < len(options), "Give two or more options.")
    return Posed(prompt, ChoiceKey(options, right, {}))


def written(problem: Problem, question: Question) -> Posed:
    """The instructor's own question, to be answered in words."""
    require(text := (question.get("text") or "").strip(), "Write the question.")
    return Posed(text, Key())
