"""Questions that are answered on the plot, by a choice, or in words."""

from collections.abc import Sequence

import numpy as np

from fitlens.formatting import format_number

from .keys import ChoiceKey, Key, LineKey, RowKey
from .problem import Posed, Problem, require
from .state import Question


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
    key = LineKey(problem.fit, problem.analysis.x[problem.fit.used])
    return Posed("Place a line by eye, as close to the best line as you can.", key)


def _choice(
    problem: Problem, right: str, wrong: Sequence[tuple[str, str]], gist: object = None
) -> ChoiceKey:
    """The right option among (option, slip), in a place that the variables' names decide."""
    place = sum(map(ord, problem.x_name + problem.y_name + wrong[0][1])) % (len(wrong) + 1)
    options = [*wrong[:place], (right, ""), *wrong[place:]]
    slips = {k: slip for k, (_, slip) in enumerate(options) if slip}
    return ChoiceKey([text for text, _ in options], place, slips, gist)


def slope_meaning(problem: Problem, question: Question) -> Posed:
    """The sentence that reads a slope rightly."""
    problem.require_line()
    x, y, slope = problem.x_name, problem.y_name, float(problem.fit.coefficients[-1])
    require(slope, "The line is level.")
    size, one = format_number(abs(slope), 3), f"1 {problem.analysis.time_unit}".strip()
    way, verb = ("higher", "rise") if slope > 0 else ("lower", "fall")
    right = f"Where {x} is higher by {one}, {y} is {size} {way} on average."
    wrong = [
        (f"Where {y} is higher by 1, {x} is {size} {way} on average.", "swapped"),
        (f"The fit proves that raising {x} by {one} makes {y} {verb} by {size}.", "causal"),
        (f"Where {x} is higher by {one}, {y} is always exactly {size} {way}.", "every_case"),
    ]
    require(problem.fit.s, "The line passes through every point.")
    return Posed("Which sentence reads the slope rightly?", _choice(problem, right, wrong, way))


def r2_meaning(problem: Problem, question: Question) -> Posed:
    """The sentence that reads R² rightly."""
    r2, y = problem.fit.r2 or 0, problem.y_name
    require(0.001 < r2 < 0.9999, "R² must lie between 0 and 1.")
    share = f"{format_number(100 * r2, 4 if r2 > 0.99 else 3)}%"
    wrong = [
        (f"{share} of the points lie on the fit.", "r2_as_count"),
        (f"The fit proves that {problem.x_name} causes {share} of {y}.", "causal"),
        (f"The fit predicts {y} correctly {share} of the time.", "r2_as_count"),
    ]
    right = f"The fit accounts for {share} of the variation in {y}."
    return Posed("Which sentence reads R² rightly?", _choice(problem, right, wrong))


def conclusion(problem: Problem, question: Question) -> Posed:
    """What a coefficient's test shows."""
    problem.require_inference()
    term, alpha = problem.term(question), 1 - problem.level
    p, what = float(problem.fit.p_values[term]), problem.term_name(term)
    require(p == p, "The test is undefined for this fit.")
    evidence = f"There is evidence that {what} in the population is not zero."
    none = f"There is not enough evidence that {what} in the population differs from zero."
    right, opposite = (evidence, none) if p < alpha else (none, evidence)
    wrong = [
        (opposite, "p_misread"),
        (f"The test proves that {what} in the population is zero.", "p_misread"),
        (f"The p-value is the chance that {what} in the population is zero.", "p_misread"),
    ]
    prompt = f"Test whether {what} is zero, at the {alpha:.0%} level. What follows?"
    return Posed(prompt, _choice(problem, right, wrong, p < alpha))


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
