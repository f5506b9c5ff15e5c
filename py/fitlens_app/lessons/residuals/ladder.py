"""Tukey's ladder of powers."""

import numpy as np

import fitlens
from fitlens.formatting import shortened

from ... import figures, marks
from ...fields import Slider, State
from ...marks import Array
from ...results import FIT, NOTHING, STATISTICS
from ...view import fixed, stat
from ..shared.examples import example
from ..shared.lesson import Step, only_if, slots
from ..shared.own_data import UnsuitedError, Variable, chosen
from ..shared.readouts import by_name, statistics
from ..shared.still import StillCloud, spoken
from ..shared.wording import brief
from .shapes import bend_in, leftover

X_POWER = Slider("x-power", "Power of x", 1, -1, 2, 0.1)
Y_POWER = Slider("y-power", "Power of y", 1, -1, 2, 0.1)
FIELDS = (X_POWER, Y_POWER)
RUNGS = {-1.0: "−1/{}", -0.5: "−1/√{}", 0.0: "log {}", 0.5: "√{}", 1.0: "{}", 2.0: "{}²"}


def _named(name: str, power: float) -> str:
    return RUNGS.get(power, f"{'−' * (power < 0)}{{}}^{brief(power)}").format(name)


def _raised(values: Array, power: float) -> Array:
    """The log stands for the power 0. A negative power is negated, to keep the order."""
    return np.asarray(np.sign(power) * values**power if power else np.log(values))


def _placed(values: Array, variable: Variable, power: float) -> Array:
    """Where values fall once raised, if the variable's least is at 0 and its greatest at 1."""
    low, high = _raised(np.array([variable.values.min(), variable.values.max()]), power)
    return np.asarray((_raised(values, power) - low) / (high - low))


def ladder(state: State) -> Step:
    """Grid lines at even steps of the original units show how each axis is being stretched."""
    cloud = StillCloud(chosen(state, example("countries", "nation")))
    x, y = cloud.pair.x, cloud.pair.y
    free = [bool(one.values.min() > 0) for one in (x, y)]
    if not any(free):
        raise UnsuitedError("Roots and logs need values above zero. Both columns have others.")
    if len(set(x.values.tolist())) < 4:
        raise UnsuitedError("To judge a bend, this step needs at least 4 different values of x.")
    p, q = (round(f(state), 1) + 0.0 if ok else 1.0 for f, ok in zip(FIELDS, free, strict=True))
    u, v = _placed(x.values, x, p), _placed(y.values, y, q)
    residuals, share = leftover(u, v), bend_in(u, v).share

    x_name, y_name = (_named(shortened(one.name, 20), k) for one, k in ((x, p), (y, q)))
    across, up = (marks.axis(name, -0.05, 1.05, ticks=False, pad=0) for name in (x_name, y_name))
    grid_x, grid_y = (
        _placed(np.linspace(one.values.min(), one.values.max(), 11), one, k)
        for one, k in ((x, p), (y, q))
    )
    line, ends = fitlens.fit_lines(u, v), marks.across(across, 2)
    content = [
        marks.segments(grid_x, -0.05, grid_x, 1.05, "guide", 1, opacity=0.25, reveals=NOTHING),
        marks.segments(-0.05, grid_y, 1.05, grid_y, "guide", 1, opacity=0.25, reveals=NOTHING),
        marks.path(ends, line.intercept + line.slope * ends),
        marks.points(u, v, opacity=0.7),
    ]
    scaled = residuals / max(float(np.abs(residuals).max()), 1e-6)
    strip = figures.residual_figure(u, scaled, across)
    strip["y"] = marks.axis("Residual", -1.15, 1.15, ticks=False, pad=0)

    bends = {k: bend_in(_placed(x.values, x, k), y.values) for k in (RUNGS if free[0] else [1.0])}
    best = min(bends, key=lambda rung: bends[rung].share) if bends[1].p < 0.05 else 1
    left = stat("bend", "Bend in the residuals", share, f"{fixed(100 * share, 0)}%")
    raised = {_named(one.name, k): _raised(one.values, k) for one, k in ((x, p), (y, q))}
    return Step(
        figures=[marks.figure(f"{y_name} against {x_name}.", across, up, content), strip],
        stats=[*statistics(cloud.fit, "n"), left | {"term": "transformation"}],
        controls=(
            *only_if(free[0], X_POWER.control(state, _named("x", p))),
            *only_if(free[1], Y_POWER.control(state, _named("y", q))),
        ),
        sentences=[cloud.note()],
        givens=spoken(cloud),
        values=by_name([left]) | slots(FIT + STATISTICS, best=_named("x", best)),
        data=fitlens.Table(raised),
        asks=bends[1].p < 0.01 and bends[best].share < bends[1].share / 2,
        facts={"down": best < 1, "up": best > 1, "only_y": not free[0]},
        about="the power of x",
    )
