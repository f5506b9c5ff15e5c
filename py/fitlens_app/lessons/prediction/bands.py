"""The two bands, and new cases that land in or out of them."""

import numpy as np

import fitlens

from ... import figures, marks
from ...marks import Array, Axis, Figure, Mark


def confidence_band(fit: fitlens.Fit, across: Axis) -> Mark:
    """The 95% interval for the mean, at every x."""
    x = marks.across(across, 40)
    low, high = fit.confidence_interval(x).T
    return marks.band(x, low, high, "fit", opacity=0.3, legend="Mean")


def prediction_band(fit: fitlens.Fit, across: Axis) -> Mark:
    """The 95% interval for one case, at every x."""
    x = marks.across(across, 40)
    low, high = fit.prediction_interval(x).T
    return marks.band(x, low, high, "accent", opacity=0.14, legend="One case")


def inside(y: Array, ends: Array) -> np.typing.NDArray[np.bool_]:
    """Which cases are within their intervals."""
    return np.asarray((ends[:, 0] <= y) & (y <= ends[:, 1]))


def landing(x: Array, y: Array, is_caught: np.typing.NDArray[np.bool_]) -> list[Mark]:
    """New cases, with crosses for those that a band has missed."""
    return [
        marks.points(x[is_caught], y[is_caught], "explained", 0.8, 1, opacity=0.6),
        marks.points(x[~is_caught], y[~is_caught], "residual", 1.1, 5),
    ]


def picture() -> Figure:
    """A narrow band inside a wide one."""
    x, across = np.arange(-5.0, 6), marks.axis("", -5, 5, pad=0)
    near, far = (np.round(np.sqrt(base + x * x / 20), 2) for base in (0.15, 5))
    content = [
        marks.band(x, x / 2 - far, x / 2 + far, "accent", opacity=0.14),
        marks.band(x, x / 2 - near, x / 2 + near, opacity=0.3),
        marks.points(x[1:-1], x[1:-1] / 2 + np.round(1.6 * np.sin(2.4 * x[1:-1] + 1), 1)),
    ]
    return figures.picture(across, across, content)
