"""Fresh problems on constructed data, for the end of each unit of lessons."""

import json
import math
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from fitlens import RandomStream
from fitlens.formatting import format_number

from .. import shapes
from ..fields import BASE, Command, Field, Part, Query, State
from ..page import VERSION
from ..results import NOTHING
from ..view import Stat, stat
from ..workbench import models
from ..workbench.analysis import Analysis
from ..workbench.data.sources import DATA
from ..workbench.panels.catalogue import SHOWN
from .kinds import suited
from .problem import Problem
from .state import HOMEWORK

Hideable = Literal["fit", "equation", "statistics"]

# Enough that a careful calculation from them is right.
GIVEN_DIGITS = 6


class Story(NamedTuple):
    """Two variables with their units, the range of x, and the mean of y at each end of it."""

    x: tuple[str, str]
    y: tuple[str, str]
    across: tuple[float, float]
    up: tuple[float, float]


class Drill(NamedTuple):
    """A unit's kinds of question, the numbers that it gives, and the results that it hides."""

    kinds: tuple[str, ...]
    givens: tuple[str, ...] = ()
    hidden: tuple[Hideable, ...] = ()
    has_odd_point: bool = False
    is_curved: bool = False


STORIES = (
    Story(("Study", "hours"), ("Score", "points"), (1, 20), (38, 76)),
    Story(("Age", "years"), ("Value", "$1000"), (1, 12), (26, 9)),
    Story(("Rainfall", "cm"), ("Yield", "t/ha"), (25, 90), (3.4, 8.2)),
    Story(("Altitude", "km"), ("Temperature", "°C"), (0.1, 3), (27, 10)),
    Story(("Area", "m²"), ("Rent", "€"), (25, 120), (620, 1700)),
    Story(("Practice", "weeks"), ("Time", "s"), (1, 16), (95, 41)),
    Story(("Nitrogen", "kg/ha"), ("Height", "cm"), (10, 150), (32, 84)),
)
NUMBERS: tuple[Hideable, ...] = ("equation", "statistics")
SUMMARIES = ("mean_x", "mean_y", "sd_x", "sd_y", "r")
# In the order of the course's units.
DRILLS = (
    Drill(
        ("line", "slope", "intercept", "r2", "prediction", "residual", "slope_meaning"),
        SUMMARIES,
        ("fit", *NUMBERS),
    ),
    Drill(
        ("influential", "residual", "without", "r2_meaning"),
        ("intercept", "slope"),
        has_odd_point=True,
    ),
    Drill(
        ("t", "interval", "conclusion", "mean_interval", "new_interval"),
        ("n", "intercept", "slope", "slope_error", "s", "mean_x"),
        NUMBERS,
    ),
    Drill(
        ("prediction", "residual", "r2", "r2_meaning"),
        ("log_intercept", "log_slope", "sse", "sst"),
        NUMBERS,
        is_curved=True,
    ),
    Drill(("r2", "r", "slope", "s"), ("n", "sse", "sst", "sd_x", "sd_y"), NUMBERS),
)


class PracticeUnit(TypedDict):
    """A unit's position in the course."""

    unit: int


class PracticePlace(PracticeUnit):
    """One of a unit's problems, counted from 1."""

    number: int


class Practice(TypedDict):
    """A unit's first problem, and the results that wait until the student reveals them."""

    state: str
    hidden: list[Hideable]


PRACTICE = Field[PracticePlace | None](
    "practice",
    None,
    shapes.optional(
        shapes.record(unit=shapes.integer(0, len(DRILLS) - 1), number=shapes.integer(1, 10**9))
    ),
)


def _columns(story: Story, drill: Drill, stream: RandomStream) -> dict[str, list[float]]:
    size, noise, stretch = stream.uniform(3)
    n = 10 + int(9 * size)
    along = (np.arange(n) + stream.uniform(n)) / n
    scatter = (0.08 + 0.14 * noise) * stream.normal(n).clip(-2, 2)
    left, right = np.array(story.up) * (0.85 + 0.3 * stretch)
    if drill.has_odd_point:
        along[:-1] *= 0.7
        scatter[-1] = -0.6
    y = left + (right - left) * (along + scatter)
    if drill.is_curved:
        y = max(left, right) * np.exp(
            2.2 * ((along if right > left else 1 - along) - 1 + scatter / 2)
        )
    x, order = story.across[0] + np.ptp(story.across) * along, stream.permutations(n)
    return {
        name: values[order].round(2 - int(math.log10(values.max()))).tolist()
        for (name, _), values in ((story.x, x), (story.y, y))
    }


def problem_state(place: PracticePlace) -> State:
    """The state of a problem. Its place decides all of it."""
    drill, story = DRILLS[place["unit"]], STORIES[(place["number"] + place["unit"]) % len(STORIES)]
    data = {
        "title": f"Practice problem {place['number']} (constructed data)",
        "columns": _columns(story, drill, RandomStream(100 * place["number"] + place["unit"])),
        "units": dict([story.x, story.y]),
    }
    state: State = {DATA.id: data, PRACTICE.id: place}
    if drill.is_curved:
        state = {**state, models.KIND.id: "exponential", models.METHOD.id: "log"}
    questions = suited(Problem(Analysis(state)), drill.kinds)
    state = HOMEWORK.set(state, HOMEWORK.default | {"questions": questions, "mode": "practice"})
    return BASE.set(state, state)


def givens(state: State, problem: Problem) -> list[Stat]:
    """The numbers from which a practice problem can be worked by hand."""
    if not (place := PRACTICE(state)) or not DRILLS[place["unit"]].givens:
        return []
    fit, x, y = problem.fit, problem.x_name, problem.y_name
    line, xs = fit.log_fit or fit, problem.analysis.x[fit.used]
    known = {
        "n": ("n", fit.n),
        "mean_x": (f"Mean {x}", xs.mean()),
        "mean_y": (f"Mean {y}", fit.sample.y.mean()),
        "sd_x": (f"SD of {x}", xs.std(ddof=1)),
        "sd_y": (f"SD of {y}", fit.sample.y.std(ddof=1)),
        "r": ("r", fit.r),
        "intercept": ("Intercept", line.coefficients[0]),
        "slope": ("Slope", line.coefficients[-1]),
        "log_intercept": (f"Intercept of ln({y})", line.coefficients[0]),
        "log_slope": (f"Slope of ln({y})", line.coefficients[-1]),
        "slope_error": ("SE of slope", line.standard_errors[-1]),
        "s": ("s", fit.s),
        "sse": ("SSE", fit.sse),
        "sst": ("SST", fit.sst),
    }
    chosen = ((name, *known[name]) for name in DRILLS[place["unit"]].givens)
    return [
        stat(f"given_{name}", label, value, format_number(value, GIVEN_DIGITS), reveals=NOTHING)
        for name, label, value in chosen
    ]


def first_problem(state: State, query: PracticeUnit) -> Practice:
    """Where a unit's practice starts."""
    first = problem_state({"unit": query["unit"], "number": 1})
    hidden = list(DRILLS[query["unit"]].hidden)
    return {
        "state": json.dumps({"version": VERSION, SHOWN.id: SHOWN.default, **first}),
        "hidden": hidden,
    }


def next_problem(state: State, action: object) -> State:
    """Another problem of the same unit."""
    place = PRACTICE(state)
    return problem_state(place | {"number": place["number"] + 1}) if place else state


PARTS: list[Part] = [
    PRACTICE,
    Query("first_problem", first_problem),
    Command("next_problem", next_problem),
]
