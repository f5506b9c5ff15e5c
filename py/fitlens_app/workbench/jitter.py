"""Shaking the rows' points apart, so that equal ones can be counted. Only the picture changes."""

import numpy as np

from .. import marks
from ..marks import Array, Axis, Figure, Mark

# A point moves at most this share of the usual gap between values, and of the axis.
OF_GAP, OF_AXIS = 0.3, 0.04


def _shaken(values: Array, axis: Axis, seed: int) -> Array:
    is_log = axis["scale"] == "log"
    with np.errstate(all="ignore"):
        places, ends = (
            np.log(one) if is_log else one for one in (values, [axis["min"], axis["max"]])
        )
    gaps = np.diff(np.unique(np.compress(np.isfinite(places), places)[:5000]))
    reach = min(OF_GAP * np.median(gaps) if len(gaps) else np.inf, OF_AXIS * np.ptp(ends))
    noise: Array = np.random.RandomState(seed).uniform(-reach, reach, len(values))
    return values * np.exp(noise) if is_log else values + noise


def jittered(figure: Figure) -> Figure:
    """The points are no longer where their values are, so they cannot be dragged."""

    def shaken(mark: Mark) -> Mark:
        if mark["kind"] != "points" or mark.get("id") != "rows":
            return mark
        x, y = mark["x"], mark["y"]
        moved = mark.copy()
        moved.update({"x": _shaken(x, figure["x"], 0), "y": _shaken(y, figure["y"], 1)})
        moved.update({"values": mark.get("values", (x, y)), "lockable": False})
        moved.pop("drag", None)
        return moved

    key = marks.points([], [], legend="Jittered points")
    shown = figure.copy()
    shown["marks"] = [*map(shaken, figure["marks"]), key]
    return shown
