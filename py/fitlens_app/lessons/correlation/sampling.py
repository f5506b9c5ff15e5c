"""r from sample to sample when x and y are both random, and the slope when x is fixed."""

import math
from functools import cache

import numpy as np

import fitlens

from ... import figures, marks, shapes
from ...fields import Choice, Command, Field, Slider, State
from ...marks import Array, Figure
from ...results import EQUATION, STATISTICS, Reveals
from ...view import Control, fixed, stat
from ..shared.drawing import still_axis
from ..shared.lesson import Step, source_note, veiled
from ..shared.readouts import by_name, given, interval, measure

SAMPLES = 400
# So many samples lie beyond each end of the middle 95%.
TAIL = SAMPLES // 40
LARGEST = 100
GHOSTS = 6
BINS = 41
# The settings of x in an experiment, in the order in which rows are given them.
SETTINGS = np.array([-1.0, 1.0, 0.0, -2.0, 2.0]) / math.sqrt(2)

RHO = Slider("rho", "True value", 0.5, -0.95, 0.95, 0.05)
SIZE = Slider("size", "Sample size", 10, 5, LARGEST, 5)
DESIGN = Choice("design", "x is", {"random": "Random", "fixed": "Fixed"})
DRAW = Field[int]("draw", 0, shapes.integer(0, SAMPLES - 1))
NEXT = Command(
    "next-sample", lambda state, _: DRAW.set(state, (DRAW(state) + 1) % SAMPLES), "Next sample"
)
FIELDS = (RHO, SIZE, DESIGN, DRAW, NEXT)


@cache
def _independent_draws() -> tuple[Array, Array]:
    return fitlens.bivariate_normal(0, LARGEST, seed=2, samples=SAMPLES)


def _histogram(
    ordered: Array, name: str, reach: float, truth: float, this: float, reveals: Reveals
) -> Figure:
    edges = np.linspace(-reach, reach, BINS + 1)
    tails = ordered[TAIL - 1], ordered[-TAIL]
    # Heights are shares of the tallest bar, so that the axis stays still.
    bars, _ = figures.histogram(ordered, edges, tails, "Outer 5%", scaled=True)
    up = marks.axis("", 0, 1.15, ticks=False, pad=0)
    true_name = "True ρ" if name == "r" else "True slope"
    return marks.figure(
        f"A histogram of {name} in {SAMPLES} samples, spread about the true value.",
        marks.axis(f"The {name} of each of {SAMPLES} samples", -1.06 * reach, 1.06 * reach, pad=0),
        up,
        [
            *bars,
            marks.upright(truth, up, "explained", width=2.5, dashed=True, legend=true_name),
            marks.upright(this, up, "accent", width=2.5, legend="This one"),
        ],
        reveals=reveals,
    )


def samples(state: State) -> Step:
    """One sample, beside the estimates from many."""
    is_random = DESIGN(state) == "random"
    reveals = STATISTICS if is_random else EQUATION
    rho, n, draw = RHO(state), int(SIZE(state)), DRAW(state)
    x, noise = (values[:, :n] for values in _independent_draws())
    if not is_random:
        x = np.broadcast_to(np.resize(SETTINGS, n), x.shape)
    y = rho * x + math.sqrt(1 - rho * rho) * noise
    lines = fitlens.fit_lines(x, y)
    name, estimates = ("r", lines.r) if is_random else ("slope", lines.slope)

    earlier = np.arange(draw - GHOSTS, draw)
    ghosts = marks.points(
        x[earlier].ravel(), y[earlier].ravel(), "guide", 0.8, opacity=0.4, legend="Earlier ones"
    )
    plot = marks.figure(
        f"One simulated sample of {n} points, with earlier samples behind it.",
        still_axis("x", -4.2, 4.2),
        still_axis("y", -4.2, 4.2),
        [*veiled(ghosts), marks.points(x[draw], y[draw], "accent")],
        title="This sample",
    )
    this = float(estimates[draw])
    ordered = np.sort(estimates)
    low, high = ordered[[TAIL, -1 - TAIL]].tolist()
    stats = [
        given(measure("truth", "True ρ" if is_random else "True slope", rho, 2, "explained"))
        | {"term": "rho" if is_random else "slope"},
        given(stat("n", "n", n)),
        measure(name, f"This sample’s {name}", this, 2, "accent") | {"reveals": reveals},
        interval("Middle 95%", low, high) | {"term": "sampling-distribution"},
    ]
    spread = _histogram(ordered, name, 1 if is_random else 2, rho, this, reveals)
    controls: list[Control] = [
        RHO.control(state, fixed(rho, 2)),
        SIZE.control(state),
        DESIGN.control(state),
    ]
    return Step(
        figures=[plot, *veiled(spread)],
        stats=[*stats[:2], *veiled(*stats[2:])],
        controls=[*veiled(*controls), NEXT.control()],
        sentences=[source_note("Constructed: random samples from a known population")],
        values=by_name(stats),
        givens={"estimate": "r" if is_random else "the slope"},
        layout="square",
        data=fitlens.Table({"x": x[draw], "y": y[draw]}),
    )
