"""Extremes are followed by milder values, with no cause at work."""

import numpy as np

import fitlens

from .. import figures, marks
from ..fields import Choice, Slider, State, Toggle
from ..marks import Array, Figure, Mark
from ..results import NOTHING
from ..view import Stat, fixed
from .shared.cloud import FixedCloud
from .shared.examples import example
from .shared.handles import Handle
from .shared.lesson import CONSTRUCTED, Lesson, Step, source_note, veiled
from .shared.own_data import Pair, Variable
from .shared.readouts import by_name, coefficient, measure, score
from .shared.sampling import SEED, redraw

STUDENTS, PICKED, AVERAGE, SPREAD = 80, 10, 60, 11
SCORES, HIGHS = (20, 100), (14, 38)
END = Choice("end", "Follow", {"top": "Top ten", "bottom": "Bottom ten"})
NEW_CLASS = redraw("New class")
LUCK = Slider("luck", "Luck’s share", 40, 0, 100, 5)
HIGH = Slider("high", "High", 32, 19, 33)
STRIP = Handle(HIGH)
BACKWARDS = Toggle("backwards", "Look at the day before")
R = Slider("r", "r", 0.5, -1, 1, 0.05)
SD_Y = Slider("sd-y", "SD of y", 20, 5, 20)
BOOST = Slider("boost", "Add a real effect", 0, 0, 10)


def _tests(r: float, seed: int) -> tuple[Array, Array]:
    """Two sets of scores, with the same mean and SD and exactly this correlation."""
    first, second = fitlens.data_with_r(r, STUDENTS, seed + 3)
    return AVERAGE + SPREAD * first, AVERAGE + SPREAD * second


def _mean(name: str, label: str, values: Array) -> Stat:
    return measure(f"mean_{name}", label, float(values.mean()), 1, "accent")


def _journeys(first: Array, second: Array, rows: np.typing.NDArray[np.intp]) -> list[Mark]:
    """Some students' moves from one test to the next, and the move of their mean."""
    before, after = first[rows], second[rows]
    return [
        marks.segments(0, before, 1, after, "accent", 1.2, opacity=0.5, reveals=NOTHING),
        marks.points(1, after, "accent", 1.1, 3),
        marks.segments(0, before.mean(), 1, after.mean(), "accent", 5, reveals=NOTHING),
    ]


def _two_tests(first: Array, second: Array, over: list[Mark]) -> Figure:
    across = marks.axis("Test 1, then test 2", -0.2, 1.2, ticks=False, pad=0)
    content = [
        marks.level(across, AVERAGE, "total", dashed=True, legend="Class mean"),
        marks.points(np.repeat([0, 1], STUDENTS), np.append(first, second), opacity=0.3),
        *over,
    ]
    description = f"The scores of {STUDENTS} students on two tests. Ten students are followed."
    return marks.figure(description, across, marks.axis("Score", *SCORES, pad=0), content)


def retest(state: State) -> Step:
    """The best and the worst of one test, followed to the next."""
    first, second = _tests(0.6, SEED(state))
    order = np.argsort(first)
    rows = order[-PICKED:] if END(state) == "top" else order[:PICKED]
    over = [
        marks.points(0, first[rows], "accent", 1.1, 3),
        *veiled(*_journeys(first, second, rows)),
    ]
    stats = [
        _mean("first", "Their mean, test 1", first[rows]),
        *veiled(_mean("second", "Their mean, test 2", second[rows])),
    ]
    return Step(
        figures=[_two_tests(first, second, over)],
        stats=stats,
        controls=[END.control(state), NEW_CLASS.control()],
        sentences=[source_note(CONSTRUCTED)],
        values=by_name(stats),
        givens={"end": END(state)},
        about="the first class’s top ten",
    )


def luck(state: State) -> Step:
    """If luck makes a share of the variance of each score, r is what is left."""
    first, second = _tests(1 - LUCK(state) / 100, 0)
    tests = Variable("Test 1", "", first, SCORES), Variable("Test 2", "", second, SCORES)
    cloud, top = FixedCloud(Pair(*tests, CONSTRUCTED, "student")), np.argsort(first)[-PICKED:]
    under = [
        marks.path(SCORES, SCORES, "guide", 1.5, dashed=True, legend="Same score"),
        figures.curve(cloud.fit, cloud.across, legend="Average on test 2"),
    ]
    stats = [
        score("r", "r", cloud.fit.r),
        measure("prediction", "Expected after an 80", cloud.fit.predict(80), 1, "fit"),
    ]
    over = [marks.points(first[top], second[top], "accent", 1.3, 3)]
    return Step(
        figures=[cloud.figure("their line and the line of equal scores", under, over)],
        stats=stats,
        controls=[LUCK.control(state, f"{LUCK(state):g}%")],
        sentences=[cloud.note()],
        values=by_name(stats),
        givens={"luck": f"{LUCK(state):g}%"},
        data=cloud.table(),
        about="a test with no luck",
    )


def formula(state: State) -> Step:
    """One SD along x goes with r SDs along y."""
    r, sd_x, sd_y = R(state), 10, SD_Y(state)
    zx, zy = fitlens.data_with_r(r, 60, 3)
    x, y = (
        Variable("x", "", 50 + sd_x * zx, (15, 85)),
        Variable("y", "", 50 + sd_y * zy, (-15, 115)),
    )
    cloud = FixedCloud(Pair(x, y, CONSTRUCTED))
    ends, rise = marks.across(cloud.across, 2), r * sd_y
    sd_line = 50 + np.copysign(sd_y / sd_x, r) * (ends - 50)
    under = [
        marks.path(ends, sd_line, "guide", 1.5, dashed=True, legend="One SD for one SD"),
        *veiled(figures.curve(cloud.fit, cloud.across, legend="Least squares")),
    ]
    over = [
        marks.segments(50, 50, 50 + sd_x, 50, "total", 4),
        *veiled(marks.segments(50 + sd_x, 50, 50 + sd_x, 50 + rise, "accent", 4)),
    ]
    slope = coefficient("slope", "Slope", round(float(cloud.fit.coefficients[1]), 12), 3, "fit")
    stats = [measure("sd_x", "SD of x", sd_x, 0, "total"), *veiled(slope)]
    return Step(
        figures=[cloud.figure("their line and a step of one SD along x", under, over)],
        stats=stats,
        controls=[R.control(state, fixed(r, 2)), SD_Y.control(state)],
        sentences=[cloud.note()],
        values=by_name(stats),
        givens={"r": fixed(r, 2), "sd_y": f"{sd_y:g}"},
        data=cloud.table(),
        about="r = 0.5 and an SD of 20",
    )


def _days(state: State, is_backwards: bool, is_asked: bool) -> Step:
    """The days within a degree of one high, and the mean high of the days after or before them."""
    pair, at = example("summers", "day"), HIGH(state)
    first, second = (one._replace(ends=HIGHS) for one in (pair.x, pair.y))
    x, y = (second, first._replace(name="Previous day’s high")) if is_backwards else (first, second)
    cloud = FixedCloud(pair._replace(x=x._replace(name=first.name), y=y))
    low, high = HIGHS
    near, other = np.abs(cloud.x - at) <= 1, "before" if is_backwards else "after"
    under = [
        marks.rectangles(at - 1, low, at + 1, high, "accent", opacity=0.12, reveals=NOTHING),
        marks.path(HIGHS, HIGHS, "guide", 1.5, dashed=True, legend="Same high"),
        *STRIP.at(at, cloud.up),
    ]
    found = [
        figures.curve(cloud.fit, cloud.across, legend="Least squares"),
        marks.points(cloud.x[near].mean(), cloud.y[near].mean(), "accent", 2),
    ]
    mean_y = _mean("y", f"The days {other} (°C)", cloud.y[near])
    stats = [
        _mean("x", "Days in the strip (°C)", cloud.x[near]),
        *(veiled(mean_y) if is_asked else [mean_y]),
    ]
    return Step(
        figures=[cloud.figure("a strip", under, veiled(*found) if is_asked else found)],
        stats=stats,
        controls=[HIGH.control(state, f"{at - 1:g} to {at + 1:g} °C")],
        sentences=[cloud.note()],
        values=by_name([*stats, score("r", "r", cloud.fit.r)]),
        givens={"other": other, "sd_first": fixed(first.sd, 1), "sd_second": fixed(second.sd, 1)},
        data=cloud.table(),
        about="days of about 32 °C",
    )


def hot_days(state: State) -> Step:
    """The days after hot days."""
    return _days(state, is_backwards=False, is_asked=True)


def backwards(state: State) -> Step:
    """The days before hot days."""
    step = _days(state, BACKWARDS(state), is_asked=False)
    return step._replace(controls=[*step.controls, *veiled(BACKWARDS.control(state))])


def check(state: State) -> Step:
    """The worst ten are coached, and gain even if coaching does nothing."""
    first, second = _tests(0.6, 0)
    rows = np.argsort(first)[:PICKED]
    gain = float((second - first)[rows].mean())
    second[rows] += BOOST(state)
    over = [marks.points(0, first[rows], "accent", 1.1, 3), *_journeys(first, second, rows)]
    return Step(
        figures=[_two_tests(first, second, over)],
        stats=[_mean("first", "Before", first[rows]), _mean("second", "After", second[rows])],
        controls=[BOOST.control(state, f"{BOOST(state):g} points")],
        sentences=[source_note(CONSTRUCTED)],
        givens={"gain": fixed(gain, 0)},
        about="coaching that did nothing",
    )


def picture() -> Figure:
    """Scores that close in on their mean."""
    first, second = np.array([9, 8.2, 7.4, 2.6, 1.8, 1]), np.array([7, 7.8, 5.6, 4.6, 2.4, 3.4])
    across = marks.axis("", 0, 10, pad=0)
    content = [
        marks.level(across, 5, "total", dashed=True),
        marks.segments(2, first, 8, second, "accent", 2),
        marks.points(np.repeat([2, 8], 6), np.append(first, second)),
    ]
    return figures.picture(across, across, content)


LESSON = Lesson(
    [END, SEED, NEW_CLASS, LUCK, HIGH, STRIP, BACKWARDS, R, SD_Y, BOOST],
    {
        "retest": retest,
        "luck": luck,
        "hot-days": hot_days,
        "formula": formula,
        "backwards": backwards,
        "check": check,
    },
    picture,
    {"luck": {LUCK: 0}, "backwards": {BACKWARDS: True}},
)
