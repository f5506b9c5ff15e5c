"""The lesson's points, and the map on which every line through them is a dot."""

import math

import numpy as np

import fitlens
from fitlens.formatting import format_number, shortened

from ... import marks
from ...fields import Movable, State
from ...marks import Array, Axis, Mark
from ...results import ANY_RESULT, EQUATION, FIT
from ..shared.civics import CIVICS
from ..shared.cloud import FARTHEST, SPOKEN_LENGTH, Cloud
from ..shared.drawing import cell_centres, still_axis
from ..shared.fitting import remembered_fit
from ..shared.own_data import Pair, chosen
from ..shared.wording import signed

POINTS = Movable("cars", FARTHEST)
CIVICS_CONTOURS = np.array([60, 100, 200, 400, 800, 1600])
RING_POINTS = 80
# The map's axes are the coefficients, so marking the best line there reveals its equation.
BEST_LINE = FIT + EQUATION
# With x more standard deviations from zero than this, the map's valley would be a hairline.
FAR_FROM_ZERO = 4


def near_zero(pair: Pair) -> Pair:
    """The same data. If x is far from zero, as years are, it is counted from a round number."""
    x = pair.x
    if abs(x.values.mean()) < FAR_FROM_ZERO * x.sd:
        return pair
    power = math.floor(math.log10(x.sd))
    origin = round(float(x.values.min()), -power)
    digits = max(4, math.ceil(math.log10(abs(origin) or 1)) - power)
    shift = signed(format_number(-origin, digits, trim=True))
    name = f"({shortened(x.name, max(SPOKEN_LENGTH - len(shift) - 3, 8))} {shift})"
    return pair._replace(x=x._replace(name=name, values=x.values - origin))


def cloud_of(state: State, on_map: bool = False) -> Cloud:
    """The cars, or the reader's data."""
    pair = chosen(state, CIVICS)
    return Cloud(state, POINTS, near_zero(pair) if on_map else pair)


def has_slope(fit: fitlens.Fit) -> bool:
    """Whether x varies, so that one line is best."""
    return not math.isnan(fit.coefficients[1])


def rings(x: Array, best: fitlens.Fit, excess: Array) -> tuple[Array, Array]:
    """The (b₀, b₁) of the lines whose SSE is the least plus each excess, with NaN between rings.

    Such a line has Sxx·(its extra slope)² + n·(its height above the means)² = excess.
    """
    turn = np.append(np.linspace(0, 2 * np.pi, RING_POINTS), np.nan)
    reach = np.sqrt(excess / len(x))[:, np.newaxis]
    tilt, lift = reach * np.sin(turn) / (x.std() or math.nan), reach * np.cos(turn)
    intercept, slope = best.coefficients
    return (intercept + lift - tilt * x.mean()).ravel(), (slope + tilt).ravel()


def map_axes(pair: Pair, intercepts: list[float], slopes: list[float]) -> tuple[Axis, Axis]:
    """Axes about the starting data's best line, with room for these lines too."""
    across, up = (6.0, 19.0), (-2.0, 0.4)
    if pair.is_own:
        b0, b1 = remembered_fit(pair.x.values, pair.y.values).coefficients
        tilt = 1.2 * pair.y.sd / pair.x.sd
        lift = tilt * abs(pair.x.values.mean()) + pair.y.sd
        across, up = (b0 - lift, b0 + lift), (b1 - tilt, b1 + tilt)
    return still_axis("Intercept b₀", *across, intercepts), still_axis("Slope b₁", *up, slopes)


def contours(pair: Pair) -> Array:
    """Round values of SSE, each about twice as far above the least as the last."""
    if not pair.is_own:
        return CIVICS_CONTOURS
    least = remembered_fit(pair.x.values, pair.y.values).sse or 0.0
    levels = least + pair.y.variation * 0.15 * 2.0 ** np.arange(6)
    return np.array([float(f"{level:.2g}") for level in levels])


def landscape(cloud: Cloud, across: Axis, up: Axis) -> list[Mark]:
    """SSE for every line: contours, and shading that deepens towards the least."""
    sse = fitlens.sse_of_lines(cloud.x, cloud.y, *cell_centres(across, up))
    least, variation, levels = cloud.fit.sse or 0.0, cloud.pair.y.variation, contours(cloud.pair)
    depth = 1 / (1 + np.maximum(sse - least, 0) / (0.7 * variation))
    levels = levels[least < levels]
    b0, b1 = rings(cloud.x, cloud.fit, levels - least)
    # Label every contour at the same angle, but not those that crowd the minimum.
    roomy = np.flatnonzero(levels > least + variation / 10)
    spots = roomy * (RING_POINTS + 1) + RING_POINTS // 16
    texts = [format_number(level, trim=True) for level in levels[roomy]]
    return [
        marks.cells(depth.round(2), across, up, "fit", opacity=0.4, reveals=BEST_LINE),
        marks.path(b0, b1, "fit", 1, opacity=0.45, reveals=BEST_LINE),
        marks.labels(b0[spots], b1[spots], texts, "fit", reveals=ANY_RESULT),
    ]


def lowest_point(cloud: Cloud) -> str:
    """Where on the map the best line is, in words."""
    if not has_slope(cloud.fit):
        return f"With every {cloud.pair.case} at the same {cloud.names['x']}, no one line is best."
    b0, b1 = (one["text"] for one in cloud.coefficients(cloud.fit))
    return f"The lowest point is at intercept {b0} and slope {b1}."
