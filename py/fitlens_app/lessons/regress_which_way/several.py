"""Ijomah's Model 2, and why a coefficient among several is not a correlation."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Choice, Field, Movable, State
from ...marks import Array
from ...results import EQUATION
from ...view import sentence
from ..shared import ijomah
from ..shared.drawing import observed_figure, still_axis
from ..shared.lesson import Step, source_note, veiled
from ..shared.points import movable
from ..shared.readouts import by_name, coefficient, measure, score
from ..shared.wording import trend

# Each variable, and how far from zero its added-variable plots reach.
REACH = {"y": 4, "x₁": 2.2, "x₂": 2.2}
RESPONSE = Choice("response", "Response", {name: name for name in REACH})
# A point is dragged up or down, to change its value of the response.
OBSERVED = {name: Movable(f"observed.{k}") for k, name in enumerate(REACH)}


class Story(NamedTuple):
    """Constructed scores: a response, a first predictor, and the second that is in question."""

    points: str
    names: tuple[str, str, str]
    response_with_first: float
    response_with_second: float
    first_with_second: float


# Sunburn is linked to sales only through the heat, so its r is the product of the other two.
ECHO = Story("days", ("Sales", "Heat", "Sunburn"), 0.9, 0.9 * 0.8, 0.8)
HELPER = Story("mechanics", ("Skill", "Written test", "Reading"), 0.6, 0, 0.7)
STORY_POINTS = {story: Movable(story.points) for story in (ECHO, HELPER)}
FIELDS: list[Field[Any]] = [RESPONSE, *OBSERVED.values(), *STORY_POINTS.values()]


def three_ways(state: State) -> Step:
    """Each of three variables as the response."""
    response = RESPONSE(state)
    data = {
        name: points.apply(state, np.zeros(ijomah.N), ijomah.columns()[name])[1]
        for name, points in OBSERVED.items()
    }
    y, id = data.pop(response), OBSERVED[response].id
    fit = fitlens.fit_linear(data, y, y_name=response)
    first, second = data
    up = ijomah.axis(response, y)
    observed = observed_figure(fit, y, up, "Observed against fitted", id=id, drag="y")
    added = [
        figures.added_variable_figure(
            fit, term, f", apart from {given}", (REACH[term], REACH[response]), id=id
        )
        for term, given in ((first, second), (second, first))
    ]
    stats = [
        score("r2", "R²", fit.r2),
        score("multiple_r", "R = cor(y, ŷ)", fitlens.correlate(fit.fitted, y).r),
        measure("s", "RMSE", fit.s),
        measure("cv", "CV (%)", fit.cv, 1),
    ]
    moved = any(points(state) for points in OBSERVED.values())
    return Step(
        figures=[observed, *added],
        layout="beside",
        stats=stats,
        controls=veiled(RESPONSE.control(state)),
        sentences=[sentence(fit.equation, "equation", EQUATION), ijomah.note(moved)],
        givens={"response": response},
        values=by_name(stats),
        data=fitlens.Table({first: data[first], response: y, second: data[second]}),
        model={"also": ["2"]},
    )


@cache
def _scores(story: Story) -> Array:
    _, _, a, b, c = story
    correlations = np.array([[1, a, b], [a, 1, c], [b, c, 1]])
    return fitlens.data_with_moments([50, 50, 50], 100 * correlations, 50, seed=4)


def _second_predictor(state: State, story: Story) -> Step:
    response, first, second = story.names
    points, (y, x1, x2) = STORY_POINTS[story], _scores(story)
    x2, y = points.apply(state, x2, y)
    alone, before = fitlens.fit_linear(x2, y), fitlens.fit_linear(x1, y)
    both = fitlens.fit_linear({first: x1, second: x2}, y, y_name=response)
    across, up = still_axis(second, 20, 80, x2), still_axis(response, 20, 80, y)
    content = [figures.curve(alone, across), movable(points, x2, y)]
    plot = marks.figure(f"{response} against {second}.", across, up, content, title="By itself")
    added = figures.added_variable_figure(
        both, second, f", apart from {first.lower()}", (22, 22), id=points.id
    )
    known = [
        score("r", f"r of {second.lower()}", alone.r),
        score("r2_before", f"R², {first.lower()} only", before.r2),
    ]
    found = [
        score("r2", "R², both", both.r2, "explained"),
        coefficient("coefficient", f"{second}’s coefficient", both.coefficients[2], colour="fit"),
    ]
    return Step(
        figures=[plot, *veiled(added | {"title": "What it adds"})],
        stats=[*known, *veiled(*found)],
        sentences=[source_note("Constructed scores, all on the same scale", points(state))],
        values={**by_name([*known, *found]), "gain": trend(before.r2, both.r2)},
        layout="square",
        data=fitlens.Table({second: x2, response: y, first: x1}),
        model={"also": ["2"]},
    )


def echo(state: State) -> Step:
    """A predictor with a strong r that adds nothing."""
    return _second_predictor(state, ECHO)


def helper(state: State) -> Step:
    """A predictor with no r that adds much."""
    return _second_predictor(state, HELPER)
