"""The real residual plot, hidden among plots of sound residuals (Buja and others, 2009)."""

from typing import TypedDict

import numpy as np

from ... import marks
from ...fields import Command, State
from ...results import FIT
from ..shared.cloud import FixedCloud, spoken
from ..shared.examples import example, rows_of
from ..shared.fitting import leftover
from ..shared.lesson import Step, has_predicted, veiled
from ..shared.own_data import chosen
from ..shared.readouts import statistics
from ..shared.sampling import SEED, noise, redraw, with_scatter
from ..shared.state import answer_field

LETTERS, COLUMNS = "ABCDEF", 3
MOST_POINTS = 300
# Each plot is a unit square. These are their left and upper edges.
LEFT, TOP = np.arange(6) % COLUMNS, -(np.arange(6) // COLUMNS)


class Tap(TypedDict):
    """The places that a finger or the pointer touched."""

    value: list[list[float]]


def _pick(state: State, action: Tap) -> State:
    """A tap on a plot answers the question."""
    if has_predicted(state, "line-up") or not action["value"]:
        return state
    x, y = action["value"][-1]
    plot = np.argmin(np.hypot(LEFT + 0.5 - x, TOP - 0.5 - y))
    return answer_field("line-up").set(state, int(plot))


PICK = Command("pick", _pick)
NEW_DECOYS = redraw("Draw again")
FIELDS = (PICK, NEW_DECOYS)


def line_up(state: State) -> Step:
    """The decoys have the same x and the same SSE as the real residuals."""
    households = example("engel", "household")
    # The richest few would squeeze the rest, and their fan, into a corner of each small plot.
    source = f"{households.source}. Incomes below 2,000 francs"
    pair = with_scatter(chosen(state, rows_of(households, households.x.values < 2000, source)), 8)
    if (every := -(-len(pair.x.values) // MOST_POINTS)) > 1:
        some = rows_of(pair, slice(0, None, every), f"{pair.source}; one in {every} is drawn")
        pair = some if np.ptp(some.x.values) and np.ptp(some.y.values) else pair
    cloud = FixedCloud(with_scatter(pair))
    x, residuals = cloud.x, cloud.fit.residuals

    plots = leftover(x, noise(len(LETTERS), len(x), SEED(state)))
    plots *= residuals.std() / plots.std(axis=1, keepdims=True)
    real = int(np.argmax(residuals)) % len(LETTERS)
    plots[real] = residuals
    across = LEFT[:, None] + 0.1 + 0.8 * (x - x.min()) / np.ptp(x)
    up = TOP[:, None] - 0.5 + 0.42 * plots / np.abs(plots).max()

    x0, y0, x1, y1 = LEFT + 0.02, TOP - 0.98, LEFT + 0.98, TOP - 0.02
    content = [
        marks.rectangles(x0, y0, x1, y1, "guide", opacity=0.06),
        *veiled(marks.rectangles(x0[real], y0[real], x1[real], y1[real], "accent", opacity=0.15)),
        marks.segments(LEFT + 0.05, TOP - 0.5, LEFT + 0.95, TOP - 0.5, "fit", 1),
        marks.points(across.ravel(), up.ravel(), "residual", 0.75 if len(x) < 100 else 0.55),
        marks.labels(LEFT + 0.06, TOP - 0.18, list(LETTERS)),
    ]
    figure = marks.figure(
        f"Six plots of residuals against {pair.x.name}, A to F. Five are simulated.",
        marks.axis("", 0, COLUMNS, ticks=False, pad=0),
        marks.axis("", -2, 0, ticks=False, pad=0),
        content,
        reveals=FIT,
    )
    if not has_predicted(state, "line-up"):
        figure["draw"] = PICK.id
    return Step(
        figures=[figure],
        stats=statistics(cloud.fit, "n"),
        controls=veiled(NEW_DECOYS.control()),
        sentences=[cloud.note()],
        givens=spoken(cloud) | {"real": LETTERS[real]},
        data=cloud.table(),
        facts={f"plot_{LETTERS[real]}": True},
    )
