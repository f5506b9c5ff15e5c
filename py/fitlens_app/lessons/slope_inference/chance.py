"""What chance does to a slope: new samples, shuffles and a hundred intervals."""

from functools import lru_cache

import numpy as np

import fitlens

from ... import figures, marks, summaries
from ...fields import Command, Slider, State
from ...marks import Array, Figure, Mark
from ...results import EQUATION, FIT, STATISTICS
from ..shared.cloud import FixedCloud, spoken
from ..shared.drawing import lines
from ..shared.examples import adelie_females
from ..shared.lesson import Step, slots, source_note, veiled
from ..shared.own_data import Pair, chosen
from ..shared.readouts import by_name, given
from ..shared.sampling import (
    SEED,
    Estimates,
    Population,
    estimates,
    noise,
    redraw,
    span,
    tally,
    with_scatter,
)

MOST_SAMPLES, SHUFFLES, INTERVALS = 200, 500, 100
BATCH = 10  # Shuffles are made as they are needed, so that large data do not stall the slider.
DRAWN = Slider("drawn", "Samples", 1, 1, MOST_SAMPLES)
SIZE = Slider("size", "Sample size", 20, 20, 160, 10)
SHUFFLED = Slider("shuffled", "Shuffles", 0, 0, SHUFFLES)
LEVEL = Slider("level", "Confidence", 95, 50, 99)
AGAIN = redraw("New samples")


def _one_more(count: Slider, label: str) -> Command:
    """A button that moves a slider on by one, which a finger cannot."""

    def update(state: State, action: object) -> State:
        return count.set(state, min(count(state) + 1, count.high))

    return Command(f"more-{count.id}", update, label)


DRAW_ONE, SHUFFLE_ONCE = _one_more(DRAWN, "Draw one"), _one_more(SHUFFLED, "Shuffle")
FIELDS = (DRAWN, DRAW_ONE, SIZE, SHUFFLED, SHUFFLE_ONCE, LEVEL, SEED, AGAIN)


def sample_in_hand(state: State) -> Pair:
    """The reader's data, or penguins whose slope is only just significant."""
    return with_scatter(chosen(state, adelie_females()))


def _pile(
    slopes: Array, centre: float, reach: float, marked: tuple[float, float], *over: Mark
) -> Figure:
    """A histogram of slopes. Those beyond the `marked` values have their own colour."""
    across = marks.axis("Slope", centre - reach, centre + reach, pad=0)
    bars: list[Mark] = []
    if len(slopes):
        bars, _ = figures.histogram(slopes, marks.across(across, 42), marked, "", scaled=True)
    up = marks.axis("Count", 0, 1.1, ticks=False, pad=0)
    description = f"A histogram of {len(slopes)} slopes."
    return marks.figure(description, across, up, [*bars, *over], reveals=FIT + EQUATION)


def samples(state: State) -> Step:
    """Every sample from one population has its own line."""
    cloud = FixedCloud(sample_in_hand(state))
    world, count, n = Population(cloud), int(DRAWN(state)), int(SIZE(state))
    x, ys = world.samples(noise(MOST_SAMPLES, int(SIZE.high), 2)[:count, :n])
    found, ends = fitlens.fit_lines(x, ys), marks.across(cloud.across, 2)
    content = [
        lines(cloud.across, found.intercept[:-1], found.slope[:-1], "fit", opacity=0.28),
        marks.points(x, ys[-1]),
        marks.path(ends, world.mean(ends), "total", dashed=True, legend="Population"),
        marks.path(ends, found.intercept[-1] + found.slope[-1] * ends, legend="This sample"),
    ]
    errors = {"se": n, "se_20": 20, "se_80": 80}
    se, *quoted = (
        cloud.in_slope.measure(name, "Standard error", world.standard_error(size), 3)
        for name, size in errors.items()
    )
    truth = marks.segments(world.slope, 0, world.slope, 1.1, "total", 2, dashed=True)
    description = f"A simulated sample of {n}, with the lines of {count} such samples."
    return Step(
        figures=[
            marks.figure(description, cloud.across, world.up, content),
            _pile(
                found.slope, world.slope, 3.5 * world.standard_error(20), (-np.inf, np.inf), truth
            ),
        ],
        layout="below",
        stats=[
            given(cloud.in_slope.measure("true_slope", "True slope", world.slope, 3, "total")),
            cloud.in_slope.measure("slope", "This sample’s", found.slope[-1], 3, "fit")
            | {"reveals": EQUATION},
            se,
        ],
        controls=[DRAW_ONE.control(), DRAWN.control(state), *veiled(SIZE.control(state))],
        sentences=[source_note(world.source)],
        values=by_name(quoted),
        asks=0.4 < world.standard_error(80) / world.standard_error(20) < 0.6,
        about="samples of 20 and of 80",
    )


@lru_cache(maxsize=SHUFFLES // BATCH)
def _shuffles(x: bytes, y: bytes, batch: int) -> tuple[Array, Array]:
    """A few shuffles of y, and their slopes. The columns come as bytes, to be remembered."""
    across, up = np.frombuffer(x), np.frombuffer(y)
    dealt = up[fitlens.RandomStream(batch).permutations((BATCH, len(up)))]
    dx = across - across.mean()
    return dealt, (dealt - up.mean()).dot(dx) / dx.dot(dx)


def _conclusion(p: float, steeper: np.typing.NDArray[np.bool_]) -> str:
    """What the formula's p-value says, unless the shuffles plainly disagree with it."""
    count, hits = len(steeper), int(steeper.sum())
    if abs(hits - count * p) > 4 * (count * p * (1 - p)) ** 0.5 + 0.02 * count + 1:
        return "The two disagree. The formula assumes more about the errors, so trust the shuffles."
    if p < 0.05:
        return "Chance alone rarely makes such a slope: evidence against the null hypothesis."
    return "Chance alone could well make such a slope. That does not prove the null hypothesis."


def shuffle(state: State) -> Step:
    """Shuffling y makes the null hypothesis true."""
    cloud, count = FixedCloud(sample_in_hand(state)), int(SHUFFLED(state))
    real, y, slopes = float(cloud.fit.coefficients[1]), cloud.y, cloud.y[:0]
    if count:
        columns, (last, place) = (cloud.x.tobytes(), cloud.y.tobytes()), divmod(count - 1, BATCH)
        dealt, found = zip(*(_shuffles(*columns, batch) for batch in range(last + 1)), strict=True)
        y, slopes = dealt[last][place], np.concatenate(found)[:count]
    spread = float(cloud.y.std() / cloud.x.std() / (len(y) - 1) ** 0.5)
    steep = abs(real) - 1e-9 * spread  # A tie counts, despite rounding.
    intercepts = y.mean() - slopes * cloud.x.mean()
    content = [
        lines(cloud.across, intercepts, slopes, "guide", opacity=0.3),
        marks.points(cloud.x, y, opacity=0.8),
        figures.curve(cloud.fit, cloud.across, "accent", legend="Real slope"),
    ]
    if count:
        ends = marks.across(cloud.across, 2)
        content.append(marks.path(ends, intercepts[-1] + slopes[-1] * ends, legend="Shuffled"))
    steeper, p = np.abs(slopes) >= steep, cloud.fit.p_value or 0.0
    limits = marks.segments([-real, real], 0, [-real, real], 1.1, "accent", 2)
    stats = [
        cloud.coefficients(cloud.fit)[1] | {"label": "Real slope", "colour": "accent"},
        tally("steeper", "Shuffles as steep", steeper, "shuffle"),
    ]
    description = f"{cloud.pair.y.name} against {cloud.pair.x.name}, after {count} shuffles."
    return Step(
        figures=[
            marks.figure(description, cloud.across, cloud.up, content),
            _pile(slopes, 0, max(3.6 * spread, 1.15 * abs(real)), (-steep, steep), limits),
        ],
        layout="below",
        stats=stats,
        controls=[SHUFFLE_ONCE.control(), SHUFFLED.control(state)],
        sentences=[cloud.note()],
        givens=spoken(cloud),
        values={
            **by_name([*stats, summaries.p_value("p", p)]),
            "conclusion": _conclusion(p, steeper),
        },
        data=cloud.table(),
        asks=abs(real) > spread / 2,
        about="shuffles in general",
    )


def _intervals(
    found: Estimates, truth: float, level: float
) -> tuple[list[Mark], np.typing.NDArray[np.bool_]]:
    """The intervals side by side, and which of them catch the true slope."""
    low, high = found.intervals(level)
    catches, places = (low <= truth) & (truth <= high), np.arange(1.0, len(low) + 1)
    hits, others = np.where(catches, places, np.nan), np.where(catches, np.nan, places)
    return [
        marks.segments(hits, low, hits, high, "fit", 1.5, opacity=0.55, legend="Catches"),
        marks.segments(others, low, others, high, "residual", 3, legend="Misses"),
    ], catches


def coverage(state: State) -> Step:
    """The level is the share of samples whose interval catches the truth."""
    cloud = FixedCloud(sample_in_hand(state))
    world, level, n = Population(cloud), LEVEL(state) / 100, 40
    found = estimates(*world.samples(noise(INTERVALS, n, SEED(state) + 3)))
    bars, catches = _intervals(found, world.slope, level)
    first = np.array(found.intervals(level))[:, 0]
    across, reach = marks.axis("Sample", -1, INTERVALS + 2, pad=0), 6 * world.standard_error(n)
    content = [
        *veiled(*bars),
        marks.segments(1, first[0], 1, first[1], "accent", 4),
        marks.points(1, found.slope[0], "accent", 1.2, reveals=FIT),
        marks.level(across, world.slope, "total", 2, dashed=True, legend="True slope"),
    ]
    up = marks.axis("Slope", world.slope - reach, world.slope + reach, pad=0)
    caught = tally("caught", "Catch the true slope", catches, "confidence-interval")
    real = span("interval", "", cloud.fit.coefficient_intervals(level)[1], cloud.in_slope, 3)
    description = f"Confidence intervals for the slope, from {INTERVALS} samples of {n}."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=[span("interval", "Sample 1", first, cloud.in_slope, 3, "accent"), *veiled(caught)],
        controls=[LEVEL.control(state, f"{LEVEL(state):g}%"), AGAIN.control()],
        sentences=[source_note(f"{world.source}, in samples of {n}")],
        givens=spoken(cloud) | {"level": f"{LEVEL(state):g}%"},
        values=by_name([caught]) | slots(STATISTICS + EQUATION, real=real["text"]),
        about="95% intervals in the long run",
    )


def picture() -> Figure:
    """The lines of many samples, about the true one."""
    across, (lift, tilt) = marks.axis("", -5, 5, pad=0), np.round(noise(2, 14, 5), 1)
    content = [
        lines(across, 0.5 * lift, 0.5 + 0.2 * tilt, "fit", opacity=0.5),
        marks.path([-5, 5], [-2.5, 2.5], "total", dashed=True),
    ]
    return figures.picture(across, across, content)
