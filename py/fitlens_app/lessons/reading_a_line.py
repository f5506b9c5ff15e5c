"""What a scatter plot shows, and what a line's numbers mean in context."""

import numpy as np

from .. import figures, marks
from ..fields import Choice, Movable, Slider, State, Toggle
from ..marks import Figure, Mark
from ..results import EQUATION, FIT, NOTHING
from ..view import Sentence, fixed, sentence
from .shared.civics import CIVICS
from .shared.cloud import Cloud, FixedCloud, spoken
from .shared.examples import adelie_females, example, few_penguins, mass_against, penguins
from .shared.handles import Handle
from .shared.lesson import Lesson, Step, slots, veiled
from .shared.readouts import by_name, coefficient, measure, statistics
from .shared.wording import plus

PLOTS = {"nations": "Nations", "cars": "Cars", "penguins": "Penguins", "females": "One group"}
DESCRIPTIONS = {
    "nations": "Positive, curved and fairly strong.",
    "cars": "Negative, slightly curved and strong.",
    "penguins": "Positive, roughly straight and strong.",
    "females": "Positive, roughly straight and weak.",
}
PLOT = Choice("plot", "Data", PLOTS)
SWAP = Toggle("swap", "Swap the axes")
START = Slider("start", "Start at", 190, 178, 200)
RUN = Slider("run", "Go along", 20, 1, 30)
FLIPPER = Slider("flipper", "Flipper length", 190, 0, 240)
AGE = Slider("age", "Age", 10, 1, 15)
BIRD = Movable("bird")
START_HANDLE, FLIPPER_HANDLE, AGE_HANDLE = HANDLES = [Handle(f) for f in (START, FLIPPER, AGE)]
NEWCOMER = (212, 3900)


def _equation(cloud: Cloud) -> Sentence:
    intercept, slope = cloud.fit.coefficients
    x, y = (name.lower() for name in (cloud.pair.x.name, cloud.pair.y.name))
    text = f"Predicted {y} = {cloud.in_y.text(intercept)} {plus(slope)} × {x}"
    return sentence(text, "equation", EQUATION)


def _stair(cloud: Cloud, start: float, run: float, texts: tuple[str, str]) -> list[Mark]:
    """A step along x from the line, and the rise or fall that gets back to it."""
    end = start + run
    low, high = cloud.fit.predict([start, end])
    return [
        marks.segments(start, low, end, low, "total", 4),
        marks.segments(end, low, end, high, "accent", 4),
        marks.labels(end, (low + high) / 2, texts[1:], "accent", reveals=EQUATION + FIT),
        marks.labels(start + run / 2, low, texts[:1], "total", reveals=FIT),
    ]


def describe(state: State) -> Step:
    """Four real scatter plots, to be put into words."""
    pairs = {
        "nations": example("countries", "nation"),
        "cars": CIVICS,
        "penguins": mass_against(penguins()),
        "females": adelie_females(),
    }
    cloud = FixedCloud(pairs[PLOT(state)])
    return Step(
        figures=[cloud.figure("no line", [])],
        stats=statistics(cloud.fit, "n"),
        controls=[PLOT.control(state)],
        sentences=[*veiled(sentence(DESCRIPTIONS[PLOT(state)], reveals=NOTHING)), cloud.note()],
        data=cloud.table(),
        about="the nations",
    )


def roles(state: State) -> Step:
    """Each choice of response has its own line."""
    pair = few_penguins()
    cloud = FixedCloud(pair if SWAP(state) else pair._replace(x=pair.y, y=pair.x))
    purpose = "From {x} to {y}.".format_map(spoken(cloud))
    return Step(
        figures=[cloud.figure("their line", [figures.curve(cloud.fit, cloud.across)])],
        controls=[SWAP.control(state)],
        sentences=[sentence(purpose, reveals=NOTHING), cloud.note()],
        givens=spoken(cloud),
        data=cloud.table(),
        about="predicting mass",
    )


def slope(state: State) -> Step:
    """The rise over the run is the same all along the line."""
    cloud, run = FixedCloud(few_penguins()), RUN(state)
    per_mm = float(cloud.fit.coefficients[1])
    stats = [
        coefficient("rise", "Rise (g)", per_mm * run, 0, "accent") | {"term": "slope"},
        coefficient("slope", "Rise ÷ run (g per mm)", per_mm, 2, "fit"),
    ]
    stair = _stair(cloud, START(state), run, (f"{run:g} mm", f"{stats[0]['text']} g"))
    under = [figures.curve(cloud.fit, cloud.across), *START_HANDLE.at(START(state), cloud.up)]
    return Step(
        figures=[cloud.figure("their line and a step along it", under, stair)],
        stats=[measure("prediction", "Start (g)", cloud.fit.predict(START(state)), 0), *stats],
        controls=[field.control(state, f"{field(state):g} mm") for field in (START, RUN)],
        sentences=[cloud.note()],
        givens={"about": fixed(per_mm, 0), "run": f"{run:g}"},
        values=by_name(stats),
        data=cloud.table(),
        about="the line’s slope",
    )


def intercept(state: State) -> Step:
    """The line followed back to x = 0, far from any penguin."""
    pair = few_penguins()
    x, y = pair.x._replace(ends=(-12, 250)), pair.y._replace(ends=(-9500, 7500))
    cloud, at = FixedCloud(pair._replace(x=x, y=y)), FLIPPER(state)
    fit, seen = cloud.fit, np.array([cloud.x.min(), cloud.x.max()])
    reached = np.array([np.clip(at, *seen), at])
    predicted = measure("prediction", "Predicted mass (g)", fit.predict(at), 0, "accent")
    under = [
        marks.rectangles(seen[0], -9500, seen[1], 7500, "guide", opacity=0.12, reveals=NOTHING),
        marks.level(cloud.across, 0, width=1),
        marks.upright(0, cloud.up, width=1),
    ]
    over = [
        marks.path(seen, fit.predict(seen)),
        marks.path(reached, fit.predict(reached), dashed=True),
        marks.points(at, fit.predict([at]), "accent", 1.6, reveals=FIT),
        *FLIPPER_HANDLE.at(at, cloud.up),
    ]
    return Step(
        figures=[cloud.figure("their line, followed towards zero", under, over)],
        stats=[predicted],
        controls=[FLIPPER.control(state, f"{at:g} mm")],
        sentences=[_equation(cloud), cloud.note()],
        givens={"b0": fixed(fit.coefficients[0], 0), "shortest": f"{seen[0]:g}"},
        data=cloud.table(),
        about="the intercept",
    )


def residual(state: State) -> Step:
    """One more penguin, which is measured against the line and does not move it."""
    cloud = FixedCloud(few_penguins())
    x, y = BIRD.apply(state, *NEWCOMER)
    predicted = cloud.fit.predict(x)
    # Whole grams, so that the subtraction on screen comes out exactly.
    seen, expected = round(float(y[0])), round(float(predicted[0]))
    stats = [
        measure("observed", "Observed (g)", seen, 0) | {"term": "response"},
        measure("prediction", "Predicted (g)", expected, 0, "fit"),
        *veiled(measure("residual", "Residual (g)", seen - expected, 0, "residual")),
    ]
    over = [
        marks.segments(x, y, x, predicted, width=3),
        marks.points(x, predicted, "fit", 1.2, reveals=FIT),
        marks.points(x, y, "accent", 1.8, 3, id=BIRD.id, drag="xy", names=["New penguin"]),
    ]
    line = figures.curve(cloud.fit, cloud.across)
    side = "heavier than" if seen > expected else "lighter than" if seen < expected else "just as"
    return Step(
        figures=[cloud.figure("their line and a new penguin’s residual", [line], over)],
        stats=stats,
        sentences=[_equation(cloud), cloud.note()],
        values=by_name(stats) | slots(FIT, side=side),
        givens={"gap": fixed(abs(NEWCOMER[1] - cloud.fit.predict(NEWCOMER[:1])[0]), 0)},
        data=cloud.table(),
        about="the penguin at 212 mm and 3900 g",
    )


def check(state: State) -> Step:
    """A falling line, in other units."""
    cloud, age = FixedCloud(CIVICS), AGE(state)
    per_year = float(cloud.fit.coefficients[1])
    stair = _stair(cloud, age, 1, ("1 year", fixed(per_year, 2)))
    under = [figures.curve(cloud.fit, cloud.across), *AGE_HANDLE.at(age, cloud.up)]
    return Step(
        figures=[cloud.figure("their line and a step of one year", under, stair)],
        stats=[
            measure(f"prediction_{k}", f"Predicted at {at:g} years", cloud.fit.predict(at), 2)
            for k, at in enumerate((age, age + 1))
        ],
        controls=[AGE.control(state, f"{age:g} to {age + 1:g} years")],
        sentences=[_equation(cloud), cloud.note()],
        givens={
            "b1": fixed(per_year, 2),
            "drop": fixed(-per_year, 2),
            "dollars": fixed(round(-per_year, 2) * 1000, 0),
        },
        data=cloud.table(),
    )


def picture() -> Figure:
    """A line with one step drawn under it."""
    x = np.arange(1.0, 10)
    y = 1.5 + 0.7 * x + np.array([5, -7, 9, 6, 11, 5, 9, -6, 4]) / 10
    content = [
        marks.path([0, 10], [1.5, 8.5]),
        marks.points(x, y),
        marks.segments(3, 3.6, 7, 3.6, "total", 3),
        marks.segments(7, 3.6, 7, 6.4, "accent", 3),
    ]
    return figures.picture(marks.axis("", 0, 10, pad=0), marks.axis("", 0, 10, pad=0), content)


LESSON = Lesson(
    [PLOT, SWAP, START, RUN, FLIPPER, AGE, BIRD, *HANDLES],
    {
        "describe": describe,
        "roles": roles,
        "slope": slope,
        "intercept": intercept,
        "residual": residual,
        "check": check,
    },
    picture,
    {"roles": {SWAP: True}, "intercept": {FLIPPER: 0}},
)
