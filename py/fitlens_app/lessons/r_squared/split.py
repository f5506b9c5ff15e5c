"""The variation in y, split by a fit, as numbers, marks and bars."""

import fitlens

from ... import datasets, figures, marks
from ...marks import Figure, Mark
from ...results import NOTHING, STATISTICS, Reveals
from ...view import Stat
from ..shared.cloud import Cloud
from ..shared.drawing import Bar, bars, misses
from ..shared.lesson import Slot, slots
from ..shared.own_data import Pair, Variable
from ..shared.readouts import by_name
from ..shared.wording import beyond_rounding, percent

QUARTET = datasets.load("anscombe").table


def anscombe(name: str) -> Pair:
    """One of Anscombe's sets."""
    return Pair(
        Variable("x", "", QUARTET[f"{name}X"], (2, 17)),
        Variable("y", "", QUARTET[f"{name}Y"], (2, 13)),
        "Constructed by F. J. Anscombe (1973)",
    )


class Split:
    """SST = SSR + SSE + cross, for any predictions at all."""

    def __init__(self, cloud: Cloud, fit: fitlens.Fit) -> None:
        self.cloud, self.fit = cloud, fit
        self.sst, self.ssr, self.sse = fit.sst or 0.0, fit.ssr or 0.0, fit.sse or 0.0
        cross = 2 * float(fit.residuals @ (fit.fitted - cloud.y.mean()))
        self.cross = beyond_rounding(cross, self.sst + self.ssr + self.sse)

    def stats(self) -> list[Stat]:
        """SST, SSR, SSE and the cross term."""
        measure = self.cloud.in_squares.measure
        return [
            measure("sst", "SST, total", self.sst, 2, "total"),
            measure("ssr", "SSR, explained", self.ssr, 2, "explained"),
            measure("sse", "SSE, residual", self.sse, 2, "residual"),
            measure("cross", "Cross term", self.cross),
        ]

    def values(self) -> dict[str, Slot]:
        """The same for the words, with `both` for SSR + SSE."""
        both = self.cloud.in_squares.text(self.ssr + self.sse)
        return {**by_name(self.stats()), **slots(STATISTICS, both=both)}

    def segments(self, reveals: Reveals) -> list[Mark]:
        """Each point's explained part, and its residual."""
        x, y, fitted = self.cloud.x, self.cloud.y, self.fit.fitted
        return [
            marks.segments(x, y.mean(), x, fitted, "explained", 6, opacity=0.4, reveals=reveals),
            misses(x, y, fitted, reveals=reveals),
        ]

    def figure(self, room: float, parts_reveal: Reveals = NOTHING) -> Figure:
        """Two bars, on a scale with `room` for so many times the starting SST."""
        rows = [
            Bar("SST", [(self.sst, "total")]),
            Bar("SSR + SSE", [(self.ssr, "explained"), (self.sse, "residual")], parts_reveal),
        ]
        longest = room * self.cloud.pair.y.variation
        scale = marks.axis("", 0, longest, 1.15 * self.sst, ticks=False, pad=0)
        return bars("SST as one bar, above SSR and SSE laid end to end.", rows, scale)


def figure(
    cloud: Cloud, what: str, *under: Mark, line: fitlens.Fit | None = None, title: str = ""
) -> Figure:
    """The points with their mean, and the reader's line or else the least-squares line."""
    key = not title
    content = [
        *under,
        marks.level(cloud.across, float(cloud.y.mean()), dashed=True, legend="The mean" * key),
        figures.curve(line, cloud.across, "accent", legend="Your line", reveals=NOTHING)
        if line
        else figures.curve(cloud.fit, cloud.across, legend="Least-squares line" * key),
    ]
    return cloud.figure(f"their mean and a line, showing {what}", content, title=title)


def share(cloud: Cloud) -> str:
    """R² in words."""
    y = cloud.names["y"]
    if cloud.fit.r2 is None:
        return f"Here {y} does not vary, so there is nothing to explain and R² is undefined."
    return f"Here the line explains {percent(cloud.fit.r2)} of the variation in {y}."
