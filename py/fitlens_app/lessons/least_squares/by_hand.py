"""The reader's own line, against the least-squares line."""

import math

import numpy as np

import fitlens

from ... import figures, marks, shapes
from ...fields import Command, Field, Move, State, Toggle
from ...marks import Array, Figure
from ...results import EQUATION, NOTHING, STATISTICS
from ...view import Sentence, Stat, fixed, sentence
from ..shared.cloud import Cloud
from ..shared.fitting import remembered_fit
from ..shared.handover import given_line
from ..shared.lesson import Slot, Step, slots, veiled
from ..shared.points import handles
from ..shared.wording import beyond_rounding, plus
from .landscape import BEST_LINE, POINTS, cloud_of, landscape, lowest_point, map_axes, rings

SHOW_BEST = Toggle("best", "Show the least-squares line")
# The reader's line, as its intercept and slope, once it has been moved.
LINE = Field[list[float] | None](
    "line", None, shapes.optional(shapes.list_of(shapes.number(-1e100, 1e100), 2, 2))
)
# A line counts as found when its SSE is within this share of the least.
CLOSE = 0.02


def line_of(state: State, cloud: Cloud) -> list[float]:
    """The reader's intercept and slope. They begin clearly wrong, but in sight."""
    x, y, _, _, is_own = cloud.pair
    if (line := LINE(state)) or not is_own:
        return line or [11.0, -0.25]
    best = float(remembered_fit(x.values, y.values).coefficients[1])
    slope = best - math.copysign(0.6 * y.sd / x.sd, best)
    return [float(y.values.mean() + 0.4 * y.sd - slope * x.values.mean()), slope]


def handle_places(cloud: Cloud, intercept: float, slope: float) -> Array:
    """The x of each handle: near an end of the plot, or of the part of the line inside it."""
    along = marks.across(cloud.across, 37)[2:-5]
    heights = intercept + slope * along
    inside = along[(heights > cloud.up["min"]) & (heights < cloud.up["max"])]
    return np.array((inside if len(inside) > 1 else along)[[0, -1]])


def line_handles(id: str, on_map: bool) -> Command:
    """Dragging one handle turns the line about the other."""

    def turn(state: State, action: Move) -> State:
        cloud = cloud_of(state, on_map)
        intercept, slope = line_of(state, cloud)
        places = handle_places(cloud, intercept, slope).tolist()
        pivot = places[1 - action["index"]]
        height = intercept + slope * pivot
        slope = (action["y"] - height) / (places[action["index"]] - pivot)
        return LINE.set(state, [height - slope * pivot, slope])

    return Command(id, turn)


def move_dot(state: State, action: Move) -> State:
    """On the map, a line is the point (intercept, slope)."""
    return LINE.set(state, [action["x"], action["y"]])


HANDLES, MAP_HANDLES = line_handles("handles", False), line_handles("map-handles", True)
DOT = Command("dot", move_dot)
FIELDS = (POINTS, LINE, HANDLES, MAP_HANDLES, DOT, SHOW_BEST)


class Contest:
    """The reader's line against the least-squares line."""

    def __init__(self, state: State, on_map: bool) -> None:
        self.cloud = cloud = cloud_of(state, on_map)
        self.line = intercept, slope = line_of(state, cloud)
        x, y_name = {cloud.pair.x.name: cloud.x}, cloud.pair.y.name
        self.own = fitlens.score_line(x, cloud.y, intercept, slope, y_name=y_name)
        self.own_sse, self.least = self.own.sse or 0.0, cloud.fit.sse or 0.0
        self.excess = beyond_rounding(self.own_sse - self.least, cloud.pair.y.variation)

    def figure(self, grips: Command, show_best: bool) -> Figure:
        """The points, with the reader's line and its squares."""
        cloud, places = self.cloud, handle_places(self.cloud, *self.line)
        lines = [
            cloud.squares(self.own.fitted, legend="Squared residuals", reveals=NOTHING),
            figures.curve(self.own, cloud.across, "accent", legend="Your line", reveals=NOTHING),
        ]
        if show_best:
            lines.append(
                figures.curve(cloud.fit, cloud.across, legend="Least-squares line", dashed=True)
            )
        over = [handles(grips, places, self.own.predict(places))]
        return cloud.figure("your line and its squared residuals", lines, over)

    def stats(self) -> list[Stat]:
        """The two sums of squares, and the gap between them."""
        measure = self.cloud.in_squares.measure
        return [
            measure("sse", "Your SSE", self.own_sse, 1, "residual"),
            measure("least_sse", "Least possible", self.least, 1, "fit"),
            measure("excess", "Room to improve", self.excess, 1),
        ]

    def sentences(self) -> list[Sentence]:
        """The reader's equation, and where the data come from."""
        intercept, slope = self.line
        equation = f"Price = {fixed(intercept, 2)} {plus(slope, 3)}·Age"
        if self.cloud.pair.is_own:
            equation = self.own.equation
        return [sentence(f"Your line: {equation}", "equation", NOTHING), self.cloud.note()]

    def values(self) -> dict[str, Slot]:
        """How the reader's line stands."""
        near = f"within {CLOSE:.0%} of" if self.excess <= CLOSE * self.least else "more than"
        sse, least, _ = (one["text"] for one in self.stats())
        return slots(STATISTICS, sse=sse, least=least, standing=f"{near} the least possible")


def by_hand(state: State) -> Step:
    """Place a line so as to shrink its squares."""
    contest = Contest(state, on_map=False)
    cloud, largest = contest.cloud, float(np.abs(contest.own.residuals).max())
    worst = {"largest": cloud.in_y.text(largest), "square": cloud.in_squares.text(largest**2, 1)}
    return Step(
        figures=[contest.figure(HANDLES, SHOW_BEST(state))],
        stats=contest.stats(),
        controls=[SHOW_BEST.control(state)],
        sentences=contest.sentences(),
        givens=cloud.names,
        values=contest.values() | slots(STATISTICS, **worst),
        data=cloud.table(),
        model=given_line(contest.own),
    )


def contour_map(state: State) -> Step:
    """Drag the line as a dot on the map of SSE."""
    contest = Contest(state, on_map=True)
    cloud, (intercept, slope) = contest.cloud, contest.line
    b0, b1 = cloud.fit.coefficients
    across, up = map_axes(cloud.pair, [intercept, b0], [slope, b1])
    own_ring = rings(cloud.x, cloud.fit, np.array([max(contest.excess, 0)]))
    content = veiled(
        *landscape(cloud, across, up),
        marks.path(*own_ring, "accent", 1.5, dashed=True, legend="Same SSE", reveals=BEST_LINE),
        marks.points(b0, b1, "fit", 1.2, 5, legend="Least SSE", reveals=BEST_LINE),
    )
    dot = marks.points(
        intercept, slope, "accent", 1.6, id=DOT.id, drag="xy", names=["Your line"], legend="You"
    )
    description = "A map of SSE over intercept and slope. Your line is a dot on it."
    return Step(
        figures=[
            contest.figure(MAP_HANDLES, False),
            marks.figure(description, across, up, [*content, dot]),
        ],
        stats=contest.stats(),
        sentences=contest.sentences(),
        givens=cloud.names,
        values=contest.values() | slots(EQUATION, bottom=lowest_point(cloud)),
        data=cloud.table(),
        model=given_line(contest.own),
    )
