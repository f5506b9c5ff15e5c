"""Tukey's ladder of powers."""

from functools import lru_cache
from itertools import product

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Slider, State, Toggle
from ...marks import Array
from ...results import FIT, NOTHING, STATISTICS
from ...view import fixed, stat
from ..shared.cloud import FixedCloud, spoken
from ..shared.examples import example
from ..shared.fitting import leftover
from ..shared.lesson import Step, only_if, slots
from ..shared.own_data import UnsuitedError, Variable, chosen
from ..shared.readouts import by_name, statistics
from ..shared.wording import brief
from .shapes import bend_in

# Set by the explanation, so that it shows the rungs that suit whatever data there are.
SOLVED = Toggle("solved", "")
X_POWER = Slider("x-power", "Power of x", 1, -1, 2, 0.1, resets=[SOLVED])
Y_POWER = Slider("y-power", "Power of y", 1, -1, 2, 0.1, resets=[SOLVED])
FIELDS = (SOLVED, X_POWER, Y_POWER)
RUNGS = {-1.0: "−1/{}", -0.5: "−1/√{}", 0.0: "log {}", 0.5: "√{}", 1.0: "{}", 2.0: "{}²"}
# How to read a line on the rungs, of x and of y, that have a plain meaning.
READINGS: dict[tuple[float, float], str] = {
    (0, 1): "With log x, each doubling of x adds the same amount to the predicted y.",
    (1, 0): "With log y, each step in x multiplies the predicted y by the same amount.",
    (0, 0): "With both logs, each doubling of x multiplies the predicted y by the same amount.",
}
OTHERWISE = "A log is the easiest, since it turns each doubling into the same step."


def _named(name: str, power: float) -> str:
    return RUNGS.get(power, f"{'−' * (power < 0)}{{}}^{brief(power)}").format(name)


def _raised(values: Array, power: float) -> Array:
    """The log stands for the power 0. A negative power is negated, to keep the order."""
    return np.asarray(np.sign(power) * values**power if power else np.log(values))


def _placed(values: Array, variable: Variable, power: float) -> Array:
    """Where values fall once raised, if the variable's least is at 0 and its greatest at 1."""
    low, high = _raised(np.array([variable.values.min(), variable.values.max()]), power)
    return np.asarray((_raised(values, power) - low) / (high - low))


@lru_cache(maxsize=1)
def _good_rungs(across: bytes, up: bytes) -> tuple[float, float]:
    """Powers of x and y that fit well. y is left alone, unless x alone leaves a bend or a fan.

    Fits are ranked as Box and Cox rank them. The columns come as bytes, to be remembered.
    """
    x, y = np.frombuffer(across), np.frombuffer(up)

    def sse(powers: tuple[float, float]) -> float:
        p, q = powers
        z = _raised(y / np.exp(np.log(y).mean()), q) / (abs(q) or 1) if y.min() > 0 else y
        return float(np.square(leftover(_raised(x, p), z)).sum())

    if bend_in(x, y).p >= 0.05:
        return 1, 1
    for_x, for_y = (list(RUNGS) if values.min() > 0 else [1.0] for values in (x, y))
    p, q = min(product(for_x, [1.0]), key=sse)
    is_even = abs(fitlens.fit_lines(_raised(x, p), np.abs(leftover(_raised(x, p), y))).r) < 0.4
    if bend_in(_raised(x, p), y).p >= 0.05 and is_even:
        return p, q
    return min(product(for_x, for_y), key=sse)


def ladder(state: State) -> Step:
    """Grid lines at even steps of the original units show how each axis is being stretched."""
    cloud = FixedCloud(chosen(state, example("countries", "nation")))
    x, y = cloud.pair.x, cloud.pair.y
    free = [bool(one.values.min() > 0) for one in (x, y)]
    if not any(free):
        raise UnsuitedError("Roots and logs need values above zero. Neither column stays there.")
    if len(set(x.values.tolist())) < 4:
        raise UnsuitedError("To judge a bend, this step needs at least 4 different values of x.")
    best_p, best_q = best = _good_rungs(x.values.tobytes(), y.values.tobytes())
    set_to = best if SOLVED(state) else (X_POWER(state), Y_POWER(state))
    p, q = (round(power, 1) + 0.0 if ok else 1.0 for power, ok in zip(set_to, free, strict=True))
    u, v = _placed(x.values, x, p), _placed(y.values, y, q)
    residuals, share = leftover(u, v), bend_in(u, v).share

    x_name, y_name = (_named(one.name, k) for one, k in ((x, p), (y, q)))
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

    left = stat("bend", "Bend in the residuals", share, f"{fixed(100 * share, 0)}%")
    raised = {_named(one.name, k): _raised(one.values, k) for one, k in ((x, p), (y, q))}
    chance = bend_in(x.values, y.values).p
    return Step(
        figures=[marks.figure(f"{y_name} against {x_name}.", across, up, content), strip],
        stats=[*statistics(cloud.fit, "n"), left | {"term": "transformation"}],
        controls=(
            *only_if(free[0], X_POWER.control({X_POWER.id: p}, _named("x", p))),
            *only_if(free[1], Y_POWER.control({Y_POWER.id: q}, _named("y", q))),
        ),
        sentences=[cloud.note()],
        givens=spoken(cloud),
        values=by_name([left])
        | slots(
            FIT + STATISTICS,
            best=f"{_named('y', best_q)} against {_named('x', best_p)}",
            reading=READINGS.get(best, OTHERWISE),
        ),
        data=fitlens.Table(raised),
        asks=best_p != 1 and best_q == 1 and chance < 0.01,
        facts={
            "down": best_p < 1,
            "up": best_p > 1,
            "only_y": not free[0],
            "straight": chance >= 0.05,
        },
        about="the power of x",
    )
