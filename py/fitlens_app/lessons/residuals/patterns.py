"""Other things that residuals show, each constructed from a line and errors of a known kind."""

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Slider, State
from ...marks import Array, Figure
from ...results import FIT
from ...view import proportion
from ..shared.fitting import leftover
from ..shared.lesson import CONSTRUCTED, Step, only_if, source_note
from ..shared.readouts import statistics
from ..shared.sampling import SEED, carried_over, noise
from .line_up import NEW_DECOYS

N = 80
TITLES = {
    "runs": "Long runs",
    "tails": "Heavy tails",
    "binary": "A yes-or-no y",
    "bars": "Error bars too small",
}
SCATTER = Slider("scatter", "Scatter", 6, 0.5, 6, 0.5)
FIELDS = (SCATTER,)


def _response(kind: str, x: Array, seed: int) -> Array:
    errors, *others = noise(4, N, seed + 1)
    if kind == "binary":
        return np.where(errors < (x - x.mean()) / 15, 1.0, 0.0)
    if kind == "runs":
        errors = carried_over(errors, 0.92)
    elif kind == "tails":
        errors = errors / np.sqrt(np.mean(np.square(others[:2]), axis=0))  # Student's t on 2 df.
    return np.asarray(x / 10 + errors)


def _pattern(kind: str, seed: int) -> Figure:
    x = np.arange(1.0, N + 1)
    residuals = leftover(x, _response(kind, x, seed))
    across = marks.axis("Day" if kind == "runs" else "x", 0, N + 1, ticks=False, pad=0)
    content = [
        marks.level(across, 0, "fit", 1.5),
        *only_if(kind == "runs", marks.path(x, residuals, "residual", 1, opacity=0.5)),
        *only_if(kind == "bars", marks.segments(x, residuals - 0.3, x, residuals + 0.3, width=1)),
        marks.points(x, residuals, "residual", 0.5 if kind == "bars" else 0.7),
    ]
    up = marks.axis("Residual", residuals, -residuals, ticks=False, pad=0.1)
    description = f"A residual plot: {TITLES[kind].lower()}."
    return marks.figure(description, across, up, content, title=TITLES[kind], reveals=FIT)


def patterns(state: State) -> Step:
    """Four faults side by side, so that the workbench's finding of any one can lead here."""
    return Step(
        figures=[_pattern(kind, SEED(state)) for kind in TITLES],
        controls=[NEW_DECOYS.control()],
        sentences=[source_note(CONSTRUCTED)],
    )


def check(state: State) -> Step:
    """Sound residuals with a low R²."""
    x = np.linspace(0.2, 9.8, N)
    y = 20 + x + SCATTER(state) * leftover(x, noise(1, N, 7)[0])
    fit, across = fitlens.fit_linear(x, y), marks.axis("x", 0, 10, pad=0)
    content = [figures.curve(fit, across), marks.points(x, y)]
    strip = figures.residual_figure(x, fit.residuals, across)
    strip["y"] = marks.axis("Residual", -20, 20, pad=0)
    up = marks.axis("y", 0, 50, pad=0)
    return Step(
        figures=[marks.figure("Points scattered about a rising line.", across, up, content), strip],
        stats=statistics(fit, "r2"),
        controls=[SCATTER.control(state)],
        sentences=[source_note(CONSTRUCTED)],
        givens={"r2": proportion(fit.r2, 2)},
        data=fitlens.Table({"x": x, "y": y}),
    )


def picture() -> Figure:
    """A fan."""
    x = np.linspace(0.5, 9.5, 24)
    residuals = np.round(x * np.sin(2.4 * np.arange(24)), 1)
    across = marks.axis("", 0, 10, pad=0)
    content = [marks.level(across, 0, "fit"), marks.points(np.round(x, 1), residuals, "residual")]
    return figures.picture(across, marks.axis("", -11, 11, pad=0), content)
