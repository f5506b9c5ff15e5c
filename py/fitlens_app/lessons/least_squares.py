"""The best line is the one whose squared residuals have the smallest sum."""

import math

import numpy as np

import fitlens

from .. import figures, marks, shapes
from ..fields import Command, Field, Movable, Move, Slider, State, Toggle
from ..marks import Array, Axis, Figure, Mark
from ..results import ANSWER, ANY_RESULT, EQUATION, FIT, NOTHING, STATISTICS
from ..view import Sentence, Stat, fixed, sentence, stat
from .shared.civics import Cars
from .shared.drawing import Bar, bars, cell_centres, misses, still_axis
from .shared.fitting import moved_line
from .shared.handover import given_line
from .shared.lesson import Lesson, Slot, Step, slots, veiled
from .shared.points import handles
from .shared.readouts import by_name, measure, stat_table, statistics
from .shared.wording import beyond_rounding, plus

CARS = Movable("cars")
SHOW_BEST = Toggle("best", "Show the least-squares line")
TILT = Slider("tilt", "Tilt the line about the means", 0, -1, 1, 0.05)
# The reader's line, as its intercept and slope.
LINE = Field("line", [11.0, -0.25], shapes.list_of(shapes.number(-1e12, 1e12), 2, 2))
# A line counts as found when its SSE is within this share of the least.
CLOSE = 0.02
CONTOURS = np.array([60, 100, 200, 400, 800, 1600])
RING_POINTS = 80
# On the map, the place of the best line is its equation.
BEST_LINE = FIT + EQUATION


def handle_ages(state: State) -> Array:
    """Near each end of the plot, or of the part of the line that is inside it."""
    cars, (intercept, slope) = Cars(state, CARS), LINE(state)
    along = marks.across(cars.across, 37)[2:-5]
    heights = intercept + slope * along
    inside = along[(heights > cars.up["min"]) & (heights < cars.up["max"])]
    return np.array((inside if len(inside) > 1 else along)[[0, -1]])


def move_handle(state: State, action: Move) -> State:
    """Turn the line about the other handle."""
    intercept, slope = LINE(state)
    ages = handle_ages(state).tolist()
    pivot = ages[1 - action["index"]]
    height = intercept + slope * pivot
    slope = (action["y"] - height) / (ages[action["index"]] - pivot)
    return LINE.set(state, [height - slope * pivot, slope])


def move_dot(state: State, action: Move) -> State:
    """On the map, a line is the point (intercept, slope)."""
    return LINE.set(state, [action["x"], action["y"]])


HANDLES = Command("handles", move_handle)
DOT = Command("dot", move_dot)


def equation(intercept: float, slope: float) -> Sentence:
    return sentence(
        f"Your line: Price = {fixed(intercept, 2)} {plus(slope, 3)}·Age", "equation", NOTHING
    )


class Contest:
    """The reader's line against the least-squares line."""

    def __init__(self, state: State) -> None:
        self.state, self.cars = state, Cars(state, CARS)
        self.intercept, self.slope = LINE(state)
        self.own = fitlens.score_line(self.cars.age, self.cars.price, self.intercept, self.slope)
        self.best = self.cars.polynomial()
        self.own_sse, self.least = self.own.sse or 0.0, self.best.sse or 0.0

    def figure(self, show_best: bool) -> Figure:
        cars, ages = self.cars, handle_ages(self.state)
        lines = [
            marks.squares(
                cars.age, cars.price, self.own.fitted, legend="Squared residuals", reveals=NOTHING
            ),
            figures.curve(self.own, cars.across, "accent", legend="Your line", reveals=NOTHING),
        ]
        if show_best:
            lines.append(
                figures.curve(self.best, cars.across, legend="Least-squares line", dashed=True)
            )
        grips = handles(HANDLES, ages, self.own.predict(ages))
        return cars.figure("your line and its squared residuals", lines, [grips])

    def stats(self) -> list[Stat]:
        excess = beyond_rounding(self.own_sse - self.least, self.least)
        return [
            measure("sse", "Your SSE", self.own_sse, 1, "residual"),
            measure("least_sse", "Least possible", self.least, 1, "fit"),
            measure("excess", "Room to improve", excess, 1),
        ]

    def values(self) -> dict[str, Slot]:
        if self.own_sse <= (1 + CLOSE) * self.least + 1e-9:
            standing = f"within {CLOSE:.0%} of the least possible"
        else:
            standing = "more than the least possible"
        own = slots(NOTHING, b0=fixed(self.intercept, 2), b1=fixed(self.slope, 3))
        return own | slots(
            STATISTICS, sse=fixed(self.own_sse, 1), least=fixed(self.least, 1), standing=standing
        )


def by_hand(state: State) -> Step:
    contest = Contest(state)
    largest = float(np.abs(contest.own.residuals).max())
    return Step(
        figures=[contest.figure(SHOW_BEST(state))],
        stats=contest.stats(),
        controls=[SHOW_BEST.control(state)],
        sentences=[equation(*LINE(state)), contest.cars.note()],
        values=contest.values()
        | slots(STATISTICS, largest=fixed(largest, 2), square=fixed(largest**2, 1)),
        data=contest.cars.table(),
        model=given_line(contest.own),
    )


def has_slope(fit: fitlens.Fit) -> bool:
    return not math.isnan(fit.coefficients[1])


def rings(age: Array, best: fitlens.Fit, excess: Array) -> tuple[Array, Array]:
    """The (b₀, b₁) of the lines whose SSE is the least plus each excess, with NaN between rings.

    Such a line has Sxx·(its extra slope)² + n·(its height above the means)² = excess.
    """
    turn = np.append(np.linspace(0, 2 * np.pi, RING_POINTS), np.nan)
    reach = np.sqrt(excess / len(age))[:, np.newaxis]
    tilt, lift = reach * np.sin(turn) / (age.std() or math.nan), reach * np.cos(turn)
    intercept, slope = best.coefficients
    return (intercept + lift - tilt * age.mean()).ravel(), (slope + tilt).ravel()


def map_axes(intercepts: list[float], slopes: list[float]) -> tuple[Axis, Axis]:
    return still_axis("Intercept b₀", 6, 19, intercepts), still_axis("Slope b₁", -2, 0.4, slopes)


def landscape(cars: Cars, best: fitlens.Fit, across: Axis, up: Axis) -> list[Mark]:
    """SSE for every line: contours, and shading that deepens towards the least."""
    sse = fitlens.sse_of_lines(cars.age, cars.price, *cell_centres(across, up))
    least = best.sse or 0.0
    depth = 1 / (1 + np.maximum(sse - least, 0) / 200)
    levels = CONTOURS[least < CONTOURS]
    b0, b1 = rings(cars.age, best, levels - least)
    # Each level is written at the same point of its ring's compass, if clear of the lowest point.
    roomy = np.flatnonzero(levels > least + 30)
    spots = roomy * (RING_POINTS + 1) + RING_POINTS // 16
    return [
        marks.cells(depth.round(2), across, up, "fit", opacity=0.4, reveals=BEST_LINE),
        marks.path(b0, b1, "fit", 1, opacity=0.45, reveals=BEST_LINE),
        marks.labels(
            b0[spots], b1[spots], [str(level) for level in levels[roomy]], "fit", reveals=ANY_RESULT
        ),
    ]


def bottom(best: fitlens.Fit) -> str:
    if not has_slope(best):
        return "With every car the same age, the bowl is a level trough and no one line is best."
    b0, b1 = best.coefficients
    return f"The one lowest point is at intercept {fixed(b0, 2)} and slope {fixed(b1, 3)}."


def contour_map(state: State) -> Step:
    contest = Contest(state)
    cars, best = contest.cars, contest.best
    b0, b1 = best.coefficients
    across, up = map_axes([contest.intercept, b0], [contest.slope, b1])
    own_ring = rings(cars.age, best, np.array([max(contest.own_sse - contest.least, 0)]))
    content = veiled(
        *landscape(cars, best, across, up),
        marks.path(*own_ring, "accent", 1.5, dashed=True, legend="Same SSE", reveals=BEST_LINE),
        marks.points(b0, b1, "fit", 1.2, 5, legend="Least SSE", reveals=BEST_LINE),
    )
    intercept, slope = LINE(state)
    dot = marks.points(
        intercept, slope, "accent", 1.6, id=DOT.id, drag="xy", names=["Your line"], legend="You"
    )
    content.append(dot)
    description = "A map of SSE over intercept and slope. Your line is a dot on it."
    return Step(
        figures=[contest.figure(False), marks.figure(description, across, up, content)],
        stats=contest.stats(),
        sentences=[equation(*LINE(state)), cars.note()],
        values=contest.values() | slots(EQUATION, bottom=bottom(best)),
        data=cars.table(),
        model=given_line(contest.own),
    )


def balance(state: State) -> Step:
    cars = Cars(state, CARS)
    best, age, price = cars.polynomial(), cars.age, cars.price
    mean_age, mean_price = float(age.mean()), float(price.mean())
    line = moved_line(age, price, TILT(state))
    above, below = line.residuals[line.residuals > 0], line.residuals[line.residuals < 0]
    up, down = float(above.sum()), float(below.sum())
    total = beyond_rounding(up + down, up + abs(mean_price) + abs(line.coefficients[1] * mean_age))
    name, reveals = ("Tilted line", NOTHING) if TILT(state) else ("Least-squares line", FIT)
    content = [
        misses(age, price, line.fitted, legend="Residuals", reveals=reveals),
        figures.curve(
            line, cars.across, "accent" if TILT(state) else "fit", legend=name, reveals=reveals
        ),
    ]
    means = [marks.points(mean_age, mean_price, "total", 1.5, 5, legend="The means")]
    rows = [
        Bar("Residuals above the line, end to end", [(above, "residual")], ANSWER),
        Bar("Residuals below the line, end to end", [(-below, "residual")], ANSWER),
    ]
    scale = marks.axis("", 0, 45, up, ticks=False, pad=0)
    sums = [
        measure("above", "Above the line", up, 2),
        measure("below", "Below the line", down, 2),
        measure("residual_sum", "Sum of residuals", total, 2, "residual"),
    ]
    return Step(
        figures=[
            cars.figure("a line through the means", content, veiled(*means)),
            bars(
                "The residuals above the line, and those below it.",
                rows,
                scale,
                reveals=reveals + STATISTICS,
            ),
        ],
        layout="below",
        stats=[*veiled(*sums), measure("sse", "SSE", line.sse, 1)],
        controls=[TILT.control(state)],
        sentences=[cars.note()],
        values=slots(
            STATISTICS,
            above=fixed(up, 2),
            below=fixed(down, 2),
            mean_age=fixed(mean_age, 2),
            mean_price=fixed(mean_price, 2),
            sse=fixed(line.sse, 1),
            least=fixed(best.sse, 1),
        ),
        data=cars.table(),
        model=given_line(line) if TILT(state) else None,
    )


def normal_equations(state: State) -> Step:
    cars = Cars(state, CARS)
    best, x, y = cars.polynomial(), cars.age, cars.price
    b0, b1 = best.coefficients
    n, sx, sy, sxx, sxy = len(x), float(x.sum()), float(y.sum()), float(x @ x), float(x @ y)
    sums = [stat("n", "n", n, reveals=NOTHING)] + [
        measure(name, label, value, 1)
        for name, label, value in [
            ("sum_x", "Σx", sx),
            ("sum_y", "Σy", sy),
            ("sum_xx", "Σx²", sxx),
            ("sum_xy", "Σxy", sxy),
        ]
    ]
    across, up = map_axes([b0], [b1])
    intercepts, slopes = marks.across(across, 2), marks.across(up, 2)
    second = (sxy - sx * intercepts) / (sxx or math.nan)
    content = [
        *landscape(cars, best, across, up),
        marks.path((sy - sx * slopes) / n, slopes, "total", legend="Equation 1", reveals=BEST_LINE),
        marks.path(
            intercepts, second, "explained", dashed=True, legend="Equation 2", reveals=BEST_LINE
        ),
        marks.points(b0, b1, "fit", 1.4, reveals=BEST_LINE),
    ]
    line = [figures.curve(best, cars.across, legend="Least-squares line")]
    solution = f"They cross at intercept {fixed(b0, 2)} and slope {fixed(b1, 3)}."
    if not has_slope(best):
        solution = "With every car the same age, they cannot single out one point."
    return Step(
        figures=[
            cars.figure("the least-squares line", line),
            marks.figure("The two normal equations as lines on the map.", across, up, content),
        ],
        stats=statistics(best, "intercept", "slope", "sse"),
        tables=[
            stat_table(
                "The five sums, with x for age and y for price",
                ["", *(one["label"] for one in sums)],
                [["All cars", *sums]],
            )
        ],
        sentences=[cars.note()],
        values={
            **by_name(sums),
            **slots(EQUATION, solution=solution, b0=fixed(b0, 2), b1=fixed(b1, 3)),
        },
        data=cars.table(),
    )


def check(state: State) -> Step:
    cars = Cars(state, CARS)
    best = cars.polynomial()
    content = [
        marks.squares(cars.age, cars.price, best.fitted, legend="Squared residuals"),
        figures.curve(best, cars.across, legend="Least-squares line"),
    ]
    sides = {"above": best.residuals > 0, "below": best.residuals < 0, "on": best.residuals == 0}
    return Step(
        figures=[cars.figure("the least-squares line and its squared residuals", content)],
        stats=statistics(best, "intercept", "slope", "sse"),
        sentences=[cars.note()],
        values=slots(FIT, **{name: str(side.sum() or "none") for name, side in sides.items()})
        | slots(STATISTICS, sse=fixed(best.sse, 1)),
        data=cars.table(),
    )


def picture() -> Figure:
    x, y = np.array([1, 2.6, 4.4, 6, 7.8, 9]), np.array([3.6, 1.4, 6.6, 3.4, 8.8, 6.4])
    fit, across = fitlens.fit_linear(x, y), marks.axis("", 0, 10.5, pad=0)
    ends = marks.across(across, 2)
    content = [marks.squares(x, y, fit.fitted), marks.path(ends, fit.predict(ends))]
    return figures.picture(across, marks.axis("", 0, 10, pad=0), [*content, marks.points(x, y)])


LESSON = Lesson(
    [CARS, LINE, HANDLES, DOT, SHOW_BEST, TILT],
    {
        "by-hand": by_hand,
        "map": contour_map,
        "balance": balance,
        "normal-equations": normal_equations,
        "check": check,
    },
    picture,
)
