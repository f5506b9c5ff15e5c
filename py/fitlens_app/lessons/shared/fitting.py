"""Fits that several lessons need."""

from functools import lru_cache

import numpy as np

import fitlens

from ...marks import Array


def remembered_fit(
    x: Array, y: Array, degree: int = 1, names: tuple[str, str] = ("x", "y")
) -> fitlens.LinearFit:
    """A polynomial, fitted once. A drag or a slider leaves most of a step's fits as they were."""
    return _fit(tuple(x.tolist()), tuple(y.tolist()), degree, names)


@lru_cache(maxsize=32)
def _fit(
    x: tuple[float, ...], y: tuple[float, ...], degree: int, names: tuple[str, str]
) -> fitlens.LinearFit:
    return fitlens.fit_linear({names[0]: np.array(x)}, np.array(y), degree, y_name=names[1])


def moved_line(x: Array, y: Array, tilt: float, lift: float = 0) -> fitlens.Fit:
    """The least-squares line, turned about the means and then raised."""
    slope = float(np.nan_to_num(remembered_fit(x, y).coefficients[1])) + tilt
    return fitlens.score_line(x, y, float(y.mean() + lift - slope * x.mean()), slope)


def leftover(x: Array, y: Array) -> Array:
    """The residuals from a line, for one sample or for each row of several."""
    slopes = np.nan_to_num(fitlens.fit_lines(x, y).slope)
    return np.asarray(y - y.mean(axis=-1, keepdims=True) - np.multiply.outer(slopes, x - x.mean()))


def squared(r: float | None) -> float | None:
    """r², if there is an r."""
    return None if r is None else r * r
