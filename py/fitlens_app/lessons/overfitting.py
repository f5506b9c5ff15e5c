"""More terms never lower R², whether or not they mean anything."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

import fitlens
from fitlens.formatting import state_p
from fitlens.simulate.many_models import NestedScores

from .. import datasets, figures, marks, shapes, summaries
from ..fields import Choice, Command, Field, Movable, Slider, State
from ..marks import Array, Figure, Mark
from ..results import ANSWER, EQUATION, NOTHING, STATISTICS
from ..view import Sentence, Stat, fixed, proportion, sentence, stat
from .shared.drawing import Bar, bars, misses, still_axis
from .shared.fitting import remembered_fit
from .shared.handover import polynomial
from .shared.lesson import Lesson, Step, has_predicted, slots, source_note, veiled
from .shared.readouts import measure, score, stat_table, statistics
from .shared.wording import trend

FOUR = datasets.load("four-points").table
DEGREES = {1: "Linear", 2: "Quadratic", 3: "Cubic"}
POINTS, FREE_POINTS = Movable("points"), Movable("free")
DEGREE = Choice("degree", "Curve", {str(degree): name for degree, name in DEGREES.items()})
TESTED = Choice("tested", "Terms up to", {"2": "X²", "3": "X³"})

# The larger samples: y is a straight line in x, plus normal noise.
ROWS, NEW_ROWS, SAMPLES = 20, 120, 200
SIGMA = 1.5
MOST_DEGREE, MOST_NOISE = 12, 15
SAMPLE = Movable("sample")
SEED = Field[int]("seed", 27, shapes.integer(1, 1000), resets=[SAMPLE])
RESAMPLE = Command(
    "resample", lambda state, _: SEED.set(state, SEED(state) % 1000 + 1), "New sample"
)
POWERS = Slider("powers", "Degree", 1, 1, MOST_DEGREE)
NOISE = Slider("noise", "Columns of noise", 0, 0, MOST_NOISE)


class FourPoints:
    """The four points, with a line, a quadratic and a cubic through them."""

    def __init__(self, state: State, points: Movable = POINTS) -> None:
        self.id, self.moved = points.id, bool(points(state))
        self.x, self.y = points.apply(state, FOUR["X"], FOUR["Y"])
        self.fits = {d: remembered_fit(self.x, self.y, d, ("X", "Y")) for d in DEGREES}
        self.across, self.up = still_axis("X", 0, 10, self.x), still_axis("Y", 0, 30, self.y)

    def figure(self, degree: int) -> Figure:
        fit, name = self.fits[degree], DEGREES[degree]
        line = figures.curve(
            self.fits[1], self.across, "guide", width=1.5, dashed=True, legend="Linear"
        )
        content = [
            misses(self.x, self.y, fit.fitted),
            figures.curve(fit, self.across, legend=name),
            *[line] * (degree > 1),
            marks.points(self.x, self.y, size=1.3, id=self.id, drag="xy"),
        ]
        return marks.figure(
            f"Four points and the {name.lower()} fit.", self.across, self.up, content
        )

    def note(self) -> Sentence:
        return source_note("Constructed by Climent", self.moved)

    def table(self) -> fitlens.Table:
        return fitlens.Table({"X": self.x, "Y": self.y})


def four_points(state: State) -> Step:
    """Adding a term never lowers R²."""
    four, degree = FourPoints(state), int(DEGREE(state))
    rows: list[list[str | Stat]] = []
    for d, fit in four.fits.items():
        cells = statistics(fit, "r2", "adjusted_r2", "s", suffix=f"_{d}")
        rows.append([DEGREES[d], *(cells if d == 1 else veiled(*cells))])
    line, quadratic = four.fits[1], four.fits[2]
    return Step(
        figures=[four.figure(degree)],
        controls=[DEGREE.control(state)],
        tables=[stat_table("Scores", ["Curve", "R²", "Adjusted R²", "s"], rows)],
        sentences=[sentence(four.fits[degree].equation, "equation", EQUATION), four.note()],
        values=slots(
            STATISTICS,
            r2=trend(line.r2, quadratic.r2),
            adjusted=trend(line.adjusted_r2, quadratic.adjusted_r2),
        ),
        data=four.table(),
        model=polynomial(degree),
    )


def earnings(fit: fitlens.LinearFit, term: str) -> str:
    """What a term takes of the variation, as the end of a sentence."""
    row = next((row for row in fit.sequential_anova() if row.source == term), None)
    if row is None:
        return "cannot be fitted, since X has too few different values"
    if row.p is None:
        return f"takes {fixed(row.ss, 1)}, with no scatter left to test that against"
    return f"takes {fixed(row.ss, 1)}, with {state_p(row.p)}"


def term_by_term(state: State) -> Step:
    """The sequential analysis of variance."""
    four, degree = FourPoints(state), int(TESTED(state))
    shown, anova = has_predicted(state, "term-by-term"), four.fits[degree].sequential_anova()
    summary, rows = summaries.anova_table(anova), []
    table_rows: list[Sequence[str | Stat]] = []
    # Only the first term's row shows before the prediction.
    for k, (row, cells) in enumerate(zip(anova, summary["rows"], strict=True)):
        table_rows.append([veiled(c)[0] if k and not isinstance(c, str) else c for c in cells])
        colour: marks.Colour = "residual" if row.kind == "residual" else "explained"
        rows.append(Bar(row.source, [(row.ss or 0, colour)], ANSWER if k else NOTHING))
    quadratic = four.fits[2]
    scale = still_axis("Sum of squares", 0, 170, quadratic.sst or 0)
    return Step(
        figures=[
            four.figure(degree if shown else 1),
            bars("What each term explains.", rows, scale),
        ],
        layout="beside",
        controls=veiled(TESTED.control(state)),
        tables=[stat_table("Sequential analysis of variance", summary["columns"], table_rows)],
        sentences=[four.note()],
        values={
            "sst": fixed(quadratic.sst, 1),
            "linear": earnings(quadratic, "X"),
            "quadratic": earnings(quadratic, "X²"),
        },
        data=four.table(),
        model=polynomial(degree if shown else 1),
        about="the even zigzag that you started with",
    )


def no_freedom(state: State) -> Step:
    """A cubic through four points leaves nothing to test it with."""
    four = FourPoints(state, FREE_POINTS)
    cubic = four.fits[3]
    freedom = stat("df", "df left", cubic.df_residual)
    lost = [*statistics(cubic, "s", "adjusted_r2"), summaries.p_value("p", cubic.p_value)]
    if cubic.df_residual:
        outcome = (
            "Some of your points share an X, so a full cubic cannot be fitted. Pull them apart."
        )
    elif cubic.r2 is None:
        outcome = "Your four Y are equal, so R² is undefined. With any others it is exactly 1."
    else:
        outcome = f"The cubic passes through all four points, and R² is {proportion(cubic.r2)}."
    return Step(
        figures=[four.figure(3)],
        stats=[*statistics(cubic, "r2"), *veiled(freedom, *lost)],
        sentences=[sentence(cubic.equation, "equation", EQUATION), four.note()],
        values=slots(STATISTICS, outcome=outcome),
        data=four.table(),
        model=polynomial(3),
    )


class Draw(NamedTuple):
    """Rows to fit and then new rows, for one sample or, along a first axis, for many."""

    x: Array
    y: Array
    noise: Array

    def columns(self, kind: str) -> Array:
        """x, then its higher powers or the columns of noise."""
        first = self.x[..., np.newaxis, :]
        if kind == "noise":
            return np.concatenate([first, self.noise], axis=-2)
        return np.repeat(first / 5 - 1, MOST_DEGREE, axis=-2).cumprod(axis=-2, dtype=float)

    def scores(self, kind: str) -> NestedScores:
        columns, y = self.columns(kind), self.y
        return fitlens.nested_scores(
            columns[..., :ROWS], y[..., :ROWS], columns[..., ROWS:], y[..., ROWS:]
        )


def draw(seed: int, samples: tuple[int, ...], new_rows: int, noise_columns: int) -> Draw:
    """Seeded samples of a straight line plus noise."""
    stream, rows = fitlens.RandomStream(seed), ROWS + new_rows
    x = np.append(np.linspace(0.5, 9.5, ROWS), 0.5 + 9 * (np.arange(new_rows) + 0.5) / new_rows)
    y = 3 + 0.6 * x + SIGMA * stream.normal((*samples, rows))
    return Draw(np.broadcast_to(x, y.shape), y, stream.uniform((*samples, noise_columns, rows)))


@lru_cache(maxsize=4)
def one_sample(seed: int) -> Draw:
    return draw(seed, (), NEW_ROWS, MOST_NOISE)


@cache
def average_new_error(kind: str) -> Array:
    """For each size of model, the error on new data over many samples."""
    many = draw(0, (SAMPLES,), 2 * ROWS, MOST_NOISE if kind == "noise" else 0)
    return np.asarray(many.scores(kind).new_error.mean(axis=0))


def growth_figures(scores: NestedScores, average: Array, slider: Slider, now: int) -> list[Figure]:
    """R² and the errors, as far as the model has grown."""
    sizes = np.arange(slider.low, slider.high + 1.0)
    across = marks.axis(slider.label, sizes[0] - 0.5, sizes[-1] + 0.5, pad=0)

    def track(values: Array, colour: marks.Colour, symbol: int, legend: str = "") -> list[Mark]:
        return [
            marks.path(sizes[: now + 1], values[: now + 1], colour, 2, reveals=NOTHING),
            marks.points(sizes[now], values[now], colour, 1.2, symbol, legend=legend),
        ]

    errors = [
        *track(scores.error, "fit", 0, "Fitted"),
        *track(scores.new_error, "accent", 2, "New"),
        *veiled(
            marks.path(
                sizes,
                average,
                "accent",
                1.5,
                dashed=True,
                legend="New, on average",
                reveals=NOTHING,
            )
        ),
    ]
    highest = 1.2 * average.max()
    return [
        marks.figure(
            "R² as terms are added.",
            across,
            marks.axis("R²", 0, 1, pad=0),
            track(scores.r2, "explained", 0),
            reveals=STATISTICS,
        ),
        marks.figure(
            "The typical error on the fitted points and on new ones, as terms are added.",
            across,
            still_axis("Typical error", 0, highest, scores.new_error),
            errors,
            reveals=STATISTICS,
        ),
    ]


def growing(state: State, slider: Slider) -> Step:
    """A model that gains a term with each step of the slider."""
    kind = slider.id
    base, now = one_sample(SEED(state)), int(slider(state) - slider.low)
    x, y = SAMPLE.apply(state, base.x[:ROWS], base.y[:ROWS])
    new_x, new_y = base.x[ROWS:], base.y[ROWS:]
    scores = Draw(np.append(x, new_x), np.append(y, new_y), base.noise).scores(kind)
    average = average_new_error(kind)
    across, up = still_axis("x", 0, 10, x), still_axis("y", -2, 14, y)
    noise = {f"Noise {k + 1}": base.noise[k, :ROWS] for k in range(now if kind == "noise" else 0)}
    if kind == "noise":
        fitted, order = y - scores.residuals[:, now], x.argsort(kind="stable")
        curve = marks.path(x[order], fitted[order], legend="Fitted values")
    else:
        curve = figures.curve(remembered_fit(x, y, now + 1), across, legend="Fit")
    content = [
        marks.points(new_x, new_y, "accent", 0.8, 2, opacity=0.35, legend="New data"),
        curve,
        marks.points(x, y, id=SAMPLE.id, drag="xy", legend="Fitted data"),
    ]
    error, new_error = scores.error[now], scores.new_error[now]
    return Step(
        figures=[
            marks.figure(
                "A sample, its fit, and new data from the same source.", across, up, content
            ),
            *growth_figures(scores, average, slider, now),
        ],
        layout="beside",
        stats=[
            score("r2", "R²", scores.r2[now], "explained"),
            score("adjusted_r2", "Adjusted R²", scores.adjusted_r2[now]),
            measure("error", "Error, fitted data", error, 2, "fit"),
            measure("new_error", "Error, new data", new_error, 2, "accent"),
        ],
        controls=[slider.control(state), RESAMPLE.control()],
        sentences=[source_note("Constructed: a straight line plus random noise", SAMPLE(state))],
        givens={"rows": str(ROWS), "samples": str(SAMPLES), "most": f"{slider.high:g}"},
        values={
            "r2": trend(scores.r2[0], scores.r2[-1]),
            "average_first": fixed(average[0], 2),
            "average_last": fixed(average[-1], 2),
        },
        data=fitlens.Table({"x": x, "y": y} | noise),
        model={"also": [str(2 + k) for k in range(now)]} if noise else polynomial(now + 1),
    )


def picture() -> Figure:
    x, y = np.arange(7.0), np.array([1.6, 3.6, 2.6, 5.4, 3.9, 6.6, 6])
    along = np.linspace(-0.25, 6.25, 56)
    content = [
        marks.path(
            along[::55], fitlens.fit_linear(x, y).predict(along[::55]), "guide", 1.5, dashed=True
        ),
        marks.path(along, fitlens.fit_linear(x, y, 6).predict(along), "accent"),
        marks.points(x, y),
    ]
    return figures.picture(
        marks.axis("", -0.5, 6.5, pad=0), marks.axis("", 0, 10.5, pad=0), content
    )


LESSON = Lesson(
    [POINTS, FREE_POINTS, DEGREE, TESTED, SAMPLE, SEED, RESAMPLE, POWERS, NOISE],
    {
        "four-points": four_points,
        "term-by-term": term_by_term,
        "no-freedom": no_freedom,
        "more-terms": lambda state: growing(state, POWERS),
        "noise": lambda state: growing(state, NOISE),
        "check": lambda state: growing(state, NOISE),
    },
    picture,
    {
        "four-points": {DEGREE: "2"},
        "more-terms": {POWERS: MOST_DEGREE},
        "noise": {NOISE: MOST_NOISE},
    },
)
