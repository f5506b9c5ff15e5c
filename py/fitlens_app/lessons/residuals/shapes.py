"""The two commonest shapes in residuals: a bend and a fan."""

from typing import NamedTuple

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Movable, Slider, State
from ...marks import Array
from ...results import FIT
from ..shared.cloud import FARTHEST, Cloud, FixedCloud, spoken
from ..shared.drawing import misses, still_axis
from ..shared.examples import example
from ..shared.fitting import leftover
from ..shared.lesson import Step, only_if, slots, veiled
from ..shared.own_data import chosen
from ..shared.readouts import by_name, statistics
from ..shared.sampling import with_scatter

POINTS = Movable("points", FARTHEST)
WINDOW = Slider("window", "Slide the window", 0, 0, 100, 2)
FIELDS = (POINTS, WINDOW)


class Bend(NamedTuple):
    """The `share` of a line's SSE that an x² term would remove, and that term's p-value."""

    share: float
    p: float


def bend_in(x: Array, y: Array) -> Bend:
    """How much the points bend. With under three values of x, or no scatter, they cannot."""
    z = (x - x.mean()) / (x.std() or 1)
    residuals, square, df = leftover(z, y), leftover(z, z * z), len(x) - 3
    if df < 1 or square.std() < 1e-8 or residuals.std() <= 1e-8 * y.std():
        return Bend(0, 1)
    share = min(float(np.nan_to_num(fitlens.fit_lines(square, residuals).r)) ** 2, 1 - 1e-12)
    return Bend(share, float(fitlens.f_p_value(df * share / (1 - share), 1, df)))


def bend(state: State) -> Step:
    """The residual plot magnifies what the line leaves."""
    cloud = Cloud(state, POINTS, with_scatter(chosen(state, example("co2", "year")), 5))
    fit, found = cloud.fit, bend_in(cloud.x, cloud.y)
    stems = only_if(len(cloud.x) <= figures.MOST_STEMS, misses(cloud.x, cloud.y, fit.fitted))
    reach = 1.5 * float(np.abs(FixedCloud(cloud.pair).fit.residuals).max())
    strip = figures.residual_figure(cloud.x, fit.residuals, cloud.across, id=POINTS.id)
    strip["y"] = still_axis("Residual", -reach, reach, fit.residuals)
    verdict = "show no clear bend"
    if found.p < 0.05:
        verdict = "bend, so a straight line misses part of the pattern"
    return Step(
        figures=[
            cloud.figure("their line", [figures.curve(fit, cloud.across), *stems]),
            *veiled(strip),
        ],
        stats=statistics(fit, "r2"),
        sentences=[cloud.note()],
        givens=spoken(cloud),
        values=slots(FIT, verdict=verdict),
        data=cloud.table(),
        asks=not 0.01 < found.p < 0.2,
        facts={"bends": found.p < 0.05, "straight": found.p >= 0.05},
    )


def fan(state: State) -> Step:
    """The scatter among a quarter of the cases, beside the one s that the fit reports."""
    cloud = FixedCloud(with_scatter(chosen(state, example("engel", "household")), 16))
    fit, order = cloud.fit, np.argsort(cloud.x, kind="stable")
    size, s = len(order) // 4, fit.s or 0.0

    def window(percent: float) -> tuple[Array, float]:
        rows = order[round((len(order) - size) * percent / 100) :][:size]
        return cloud.x[rows][[0, -1]], float(np.sqrt(np.mean(fit.residuals[rows] ** 2)))

    (ends, local), left, right = window(WINDOW(state)), window(0)[1], window(100)[1]
    up = marks.axis("Residual", fit.residuals, -fit.residuals, 2 * max(s, left, right))
    content = [
        marks.band(marks.across(cloud.across, 2), -2 * s, 2 * s, legend="±2s"),
        marks.points(cloud.x, fit.residuals, "residual", opacity=0.7),
        marks.level(cloud.across, 0, "fit"),
        marks.rectangles(
            ends[0],
            -2 * local,
            ends[1],
            2 * local,
            "accent",
            opacity=0.25,
            legend="±2s in the window",
        ),
    ]
    description = f"Residuals against {cloud.pair.x.name}, with a window on a quarter of them."
    typical = {"left": left, "right": right, "s": s}
    kinds = [finding.kind for finding in fitlens.check_fit(fit)]
    is_fan = "fan" in kinds and max(left, right) > 1.5 * min(left, right)
    return Step(
        figures=[marks.figure(description, cloud.across, up, content, reveals=FIT)],
        stats=[
            cloud.in_y.measure("s", "Typical miss overall, s", s, colour="fit"),
            cloud.in_y.measure("error", "In the window", local, colour="accent"),
        ],
        controls=[WINDOW.control(state, " to ".join(cloud.in_x.text(end, 1) for end in ends))],
        sentences=[cloud.note()],
        givens=spoken(cloud),
        values=by_name(cloud.in_y.measure(name, "", value) for name, value in typical.items()),
        data=cloud.table(),
        asks=is_fan,
        facts={"no_fan": not is_fan},
        about="the whole fan",
    )
