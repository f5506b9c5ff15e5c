"""What is true of the least-squares line: its residuals cancel, and five sums find it."""

import math

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Slider, State
from ...marks import Array, Figure
from ...results import ANSWER, EQUATION, FIT, NOTHING, STATISTICS
from ...view import stat
from ..shared.cloud import Cloud, Precision
from ..shared.drawing import Bar, bars, misses
from ..shared.fitting import moved_line
from ..shared.handover import given_line
from ..shared.lesson import Step, slots, veiled
from ..shared.readouts import by_name, stat_table
from ..shared.wording import beyond_rounding
from .landscape import BEST_LINE, cloud_of, landscape, lowest_point, map_axes

TILT = Slider("tilt", "Tilt the line about the means", 0, -1, 1, 0.05)
# More pieces than this are too thin to see, so a bar is drawn whole.
MOST_PIECES = 60


def _pieces(lengths: Array) -> Array:
    return lengths if len(lengths) <= MOST_PIECES else lengths.sum(keepdims=True)


def balance(state: State) -> Step:
    """The residuals of any line through the means cancel."""
    cloud = cloud_of(state)
    pair, x, y, in_y = cloud.pair, cloud.x, cloud.y, cloud.in_y
    mean_x, mean_y = float(x.mean()), float(y.mean())
    tilt = TILT(state) * (pair.y.sd / pair.x.sd if pair.is_own else 1)
    line = moved_line(x, y, tilt)
    above, below = line.residuals[line.residuals > 0], line.residuals[line.residuals < 0]
    up, down = float(above.sum()), float(below.sum())
    size = up + len(x) * (abs(mean_y) + abs(line.coefficients[1] * mean_x))
    name, reveals = ("Tilted line", NOTHING) if tilt else ("Least-squares line", FIT)
    content = [
        misses(x, y, line.fitted, legend="Residuals", reveals=reveals),
        figures.curve(
            line, cloud.across, "accent" if tilt else "fit", legend=name, reveals=reveals
        ),
    ]
    means = marks.points(mean_x, mean_y, "total", 1.5, 5, legend="The means")
    rows = [
        Bar("Residuals above the line, end to end", [(_pieces(above), "residual")], ANSWER),
        Bar("Residuals below the line, end to end", [(_pieces(-below), "residual")], ANSWER),
    ]
    scale = marks.axis("", 0, 0.75 * len(x) * pair.y.sd, up, ticks=False, pad=0)
    sums = [
        in_y.measure("above", "Above the line", up),
        in_y.measure("below", "Below the line", down),
        in_y.measure(
            "residual_sum", "Sum of residuals", beyond_rounding(up + down, size), 2, "residual"
        ),
    ]
    sse = cloud.in_squares.measure("sse", "SSE", line.sse, 1)
    description = "The residuals above the line, and those below it."
    return Step(
        figures=[
            cloud.figure("a line through the means", content, veiled(means)),
            bars(description, rows, scale, reveals=reveals + STATISTICS),
        ],
        layout="below",
        stats=[*veiled(*sums), sse],
        controls=[TILT.control(state, cloud.in_slope.text(tilt))],
        sentences=[cloud.note()],
        givens=cloud.names,
        values=by_name(sums),
        data=cloud.table(),
        model=given_line(line) if tilt else None,
    )


def normal_equations(state: State) -> Step:
    """The two equations, as lines that cross at the bottom of the map."""
    cloud = cloud_of(state, on_map=True)
    best, x, y = cloud.fit, cloud.x, cloud.y
    b0, b1 = best.coefficients
    n, sx, sy, sxx, sxy = len(x), float(x.sum()), float(y.sum()), float(x @ x), float(x @ y)
    sums = [
        stat("n", "n", n, reveals=NOTHING),
        cloud.in_x.measure("sum_x", "Σx", sx, 1),
        cloud.in_y.measure("sum_y", "Σy", sy, 1),
        Precision(2 * cloud.in_x.power).measure("sum_xx", "Σx²", sxx, 1),
        Precision(cloud.in_x.power + cloud.in_y.power).measure("sum_xy", "Σxy", sxy, 1),
    ]
    across, up = map_axes(cloud.pair, [b0], [b1])
    intercepts, slopes = marks.across(across, 2), marks.across(up, 2)
    second = (sxy - sx * intercepts) / (sxx or math.nan)
    content = [
        *landscape(cloud, across, up),
        marks.path((sy - sx * slopes) / n, slopes, "total", legend="Equation 1", reveals=BEST_LINE),
        marks.path(
            intercepts, second, "explained", dashed=True, legend="Equation 2", reveals=BEST_LINE
        ),
        marks.points(b0, b1, "fit", 1.4, reveals=BEST_LINE),
    ]
    line = [figures.curve(best, cloud.across, legend="Least-squares line")]
    stats = [*cloud.coefficients(best), cloud.in_squares.measure("sse", "SSE", best.sse, 1)]
    caption = "The five sums, with x for {x} and y for {y}".format(**cloud.names)
    return Step(
        figures=[
            cloud.figure("the least-squares line", line),
            marks.figure("The two normal equations as lines on the map.", across, up, content),
        ],
        stats=stats,
        tables=[stat_table(caption, ["", *(one["label"] for one in sums)], [["Sum", *sums]])],
        sentences=[cloud.note()],
        givens=cloud.names,
        values={**by_name([*sums, *stats]), **slots(EQUATION, bottom=lowest_point(cloud))},
        data=cloud.table(),
    )


def sides(cloud: Cloud) -> str:
    """Evidence that the points need not split evenly about the line, even where they do."""
    above, below = (cloud.fit.residuals > 0).sum(), (cloud.fit.residuals < 0).sum()
    if above != below:
        return f"Here it has {above} above and {below} below."
    return f"Any even split is luck: drag one {cloud.pair.case} far up, and count again."


def check(state: State) -> Step:
    """What defines the least-squares line."""
    cloud = cloud_of(state)
    content = [
        cloud.squares(cloud.fit.fitted, legend="Squared residuals"),
        figures.curve(cloud.fit, cloud.across, legend="Least-squares line"),
    ]
    sse = cloud.in_squares.measure("sse", "SSE", cloud.fit.sse, 1)
    return Step(
        figures=[cloud.figure("the least-squares line and its squared residuals", content)],
        stats=[*cloud.coefficients(cloud.fit), sse],
        sentences=[cloud.note()],
        values={"sse": sse, **slots(FIT, sides=sides(cloud))},
        data=cloud.table(),
    )


def picture() -> Figure:
    """A line with its squares."""
    x, y = np.array([1, 2.6, 4.4, 6, 7.8, 9]), np.array([3.6, 1.4, 6.6, 3.4, 8.8, 6.4])
    fit, across = fitlens.fit_linear(x, y), marks.axis("", 0, 10.5, pad=0)
    ends = marks.across(across, 2)
    content = [marks.squares(x, y, fit.fitted), marks.path(ends, fit.predict(ends))]
    return figures.picture(across, marks.axis("", 0, 10, pad=0), [*content, marks.points(x, y)])
