"""The four curves that the lessons compare."""

from functools import lru_cache

import fitlens

from . import handover
from .cloud import Cloud

MODELS = {name: name.capitalize() for name in ("linear", "quadratic", "cubic", "exponential")}
DEGREES = {"linear": 1, "quadratic": 2, "cubic": 3}


@lru_cache(maxsize=2)
def _exponential(x: tuple[float, ...], y: tuple[float, ...], names: tuple[str, str]) -> fitlens.Fit:
    return fitlens.fit_curve("exponential", {names[0]: x}, y, "log", y_name=names[1])


def fit_curve(cloud: Cloud, model: str) -> fitlens.Fit | None:
    """The exponential is fitted on logs, and only if every point can take part."""
    if model in DEGREES:
        return cloud.polynomial(DEGREES[model])
    if cloud.y.min() <= 0:
        return None
    names = cloud.pair.x.name, cloud.pair.y.name
    return _exponential(tuple(cloud.x.tolist()), tuple(cloud.y.tolist()), names)


def no_logarithm(cloud: Cloud) -> str:
    """Why there is no exponential."""
    return f"{cloud.names['y']} of zero or less has no logarithm, so there is no exponential fit."


def workbench_model(model: str) -> handover.WorkbenchModel:
    """What `fit_curve` does, for the workbench."""
    if model in DEGREES:
        return handover.polynomial(DEGREES[model])
    return {"model": "exponential", "method": "log"}
