"""Other things that residuals show, each constructed from a line and errors of a known kind."""

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Choice, Slider, State
from ...marks import Array, Figure
from ...results import FIT, NOTHING
from ...view import proportion, sentence
from ..shared.lesson import CONSTRUCTED, Step, only_if, source_note, veiled
from ..shared.readouts import statistics
from ..shared.sampling import SEED, carried_over, noise
from .line_up import NEW_DECOYS
from .shapes import leftover

N = 80
KINDS = {
    "runs": "Long runs",
    "tails": "Heavy tails",
    "binary": "A yes-or-no y",
    "bars": "Small error bars",
    "sound": "Sound",
}
ADVICE = {
    "runs": "Dependent errors make margins too narrow. Try the changes from row to row.",
    "tails": "Far misses on both sides upset prediction intervals. Try a resistant line.",
    "binary": "A y of 0 or 1 leaves two stripes. Logistic regression suits it better.",
    "bars": "About two bars in three should reach zero. Here the stated errors are too small.",
    "sound": "A level band, even in width, thickest near zero.",
}
KIND = Choice("pattern", "Pattern", KINDS)
SCATTER = Slider("scatter", "Scatter", 6, 0.5, 6, 0.5)
FIELDS = (KIND, SCATTER)


def _response(kind: str, x: Array, seed: int) -> Array:
    errors, *others = noise(4, N, seed + 1)
    if kind == "binary":
        return np.where(errors < (x - x.mean()) / 15, 1.0, 0.0)
    if kind == "runs":
        errors = carried_over(errors, 0.92)
    elif kind == "tails":
        errors = errors / np.sqrt(np.mean(np.square(others[:2]), axis=0))  # Student's t on 2 df.
    return np.asarray(x / 10 + errors)


def patterns(state: State) -> Step:
    """One kind of fault at a time."""
    kind, x = KIND(state), np.arange(1.0, N + 1)
    y = _response(kind, x, SEED(state))
    residuals = leftover(x, y)
    across = marks.axis("Day" if kind == "runs" else "x", 0, N + 1, pad=0)
    content = [
        marks.level(across, 0, "fit"),
        *only_if(kind == "runs", marks.path(x, residuals, "residual", 1, opacity=0.5)),
        *only_if(kind == "bars", marks.segments(x, residuals - 0.3, x, residuals + 0.3)),
        marks.points(x, residuals, "residual"),
    ]
    up = marks.axis("Residual", residuals, -residuals, pad=0.15)
    advice = sentence(ADVICE[kind], reveals=NOTHING)
    description = f"A residual plot: {KINDS[kind].lower()}."
    return Step(
        figures=[marks.figure(description, across, up, content, reveals=FIT)],
        controls=[KIND.control(state, menu=True), NEW_DECOYS.control()],
        sentences=[*(veiled(advice) if kind == "runs" else [advice]), source_note(CONSTRUCTED)],
        values={"pattern": KINDS[kind]},  # So that a change of pattern counts as a change.
        about="the long runs",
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
