"""The bootstrap and the shuffle test, with the histogram of what they drew."""

from collections.abc import Iterator

import numpy as np

import fitlens
from fitlens.errors import FitlensError
from fitlens.formatting import format_number
from fitlens.resampling import Resampled

from ... import figures, marks, shapes, summaries
from ...fields import DRAGGING, Choice, Field
from ...marks import Array, Figure
from ...view import Control, Scene, scene, sentence, stat
from .. import settings
from ..analysis import Analysis, remembered
from ..calls import kept_y_lines, predictor_code
from ..literals import bracketed
from ..panel import NEEDS_NUMBERS, Panel
from ..settings import LEVEL

RESAMPLING = Choice("resampling", "Method", {"bootstrap": "Bootstrap", "shuffle": "Shuffle"})
STATISTIC = Choice("statistic", "Of", {"slope": "The slope", "r": "r"})
RESAMPLES = Choice(
    "resamples", "Times", {n: f"{int(n):,}" for n in ("500", "2000", "10000")}, "2000"
)
SEED = Field[int]("seed", 0, shapes.integer(0, 2**31))

# Rows × resamples. This bounds the work that a link can ask for, to a few seconds.
MOST_DRAWS = 20_000_000
FEWEST_RESAMPLES = 200
DRAWS_IN_A_DRAG = 40_000
BARS = 40


def _histogram(drawn: Resampled, label: str, marked: tuple[float, float], legend: str) -> Figure:
    values = drawn.values[np.isfinite(drawn.values)]
    across = marks.axis(label, values, drawn.observed)
    bars, tallest = figures.histogram(values, marks.across(across, BARS + 1), marked, legend)
    up = marks.axis("Count", 0, 1.08 * tallest, pad=0)
    content = [*bars, marks.upright(drawn.observed, up, "data", width=2, legend="Your data")]
    description = f"Histogram of {len(values):,} values of {label}, with the data’s own marked."
    return marks.figure(description, across, up, content)


def _pairs(analysis: Analysis) -> tuple[Array, Array]:
    x, y = analysis.x, analysis.inputs.kept_y
    complete = ~np.isnan(x) & ~np.isnan(y)  # The first screen says which rows are left out.
    return x[complete], y[complete]


def resample_count(analysis: Analysis) -> int:
    """As many times as were asked for, if there are not too many rows."""
    return min(int(RESAMPLES(analysis.state)), MOST_DRAWS // max(len(_pairs(analysis)[0]), 1))


@remembered
def _outcome(analysis: Analysis) -> Scene:
    state, (x, y) = analysis.state, _pairs(analysis)
    n = len(x)
    count = resample_count(analysis)
    if count < FEWEST_RESAMPLES:
        raise FitlensError(
            f"Resampling is limited to {MOST_DRAWS // FEWEST_RESAMPLES:,} rows here. For more, "
            "call fitlens.bootstrap in Python."
        )
    if DRAGGING(state):
        count = min(count, max(10, DRAWS_IN_A_DRAG // max(n, 1)))
    which, percent = STATISTIC(state), LEVEL(state)
    label, name = ("Slope", "the slope") if which == "slope" else ("r", "r")
    seed, level = SEED(state), settings.level(state)
    if RESAMPLING(state) == "bootstrap":
        result = fitlens.bootstrap(x, y, count, seed, level=level)
        drawn: Resampled = getattr(result, which)
        low, high = drawn.interval or (np.nan, np.nan)
        figure = _histogram(drawn, label, (low, high), f"Outside the {percent}% interval")
        stats = [
            stat("bootstrap_se", "Standard error", drawn.standard_error),
            stat("bootstrap_low", f"{percent}% from", low),
            stat("bootstrap_high", "to", high),
        ]
        words = (
            f"Rows were drawn with replacement {count:,} times, to show how far {name} "
            "varies from sample to sample."
        )
        notes = list[str](result.notes)
    else:
        test = fitlens.permutation_test(x, y, count, seed, level=level)
        drawn, notes = getattr(test, which), []
        size = abs(drawn.observed) * (1 - 1e-12)
        figure = _histogram(drawn, label, (-size, size), "As far from 0 as yours")
        stats = [summaries.p_value("shuffle_p", test.p_value)]
        as_strong = round(test.p_value * (count + 1)) - 1
        words = (
            f"{analysis.y_name} was shuffled {count:,} times to break any link with "
            f"{analysis.x_name}. In {as_strong:,} of them {name} came out as far from 0 as "
            f"your {format_number(drawn.observed)}."
        )
    if count < int(RESAMPLES(state)):
        why = "During a drag" if DRAGGING(state) else f"With {n:,} rows"
        notes.append(f"{why}, the number of times is held to {count:,}.")
    if not analysis.is_line:
        notes.append(
            f"This is for the plain, unweighted line of {analysis.y_name} on {analysis.x_name}, "
            "not for the model that you have chosen."
        )
    return scene(
        figures=[figure],
        stats=[stat("resampled", label, drawn.observed), *stats],
        sentences=[sentence(words), *(sentence(note, "note") for note in notes)],
    )


def _scene(analysis: Analysis) -> Scene:
    if analysis.x_is_grouping:
        return NEEDS_NUMBERS
    state = analysis.state
    controls: list[Control] = [
        RESAMPLING.control(state),
        STATISTIC.control(state),
        RESAMPLES.control(state, menu=True),
        {
            "kind": "button",
            "id": SEED.id,
            "label": "Draw again",
            "value": (SEED(state) + 1) % 2**31,
        },
    ]
    try:
        return _outcome(analysis) | {"controls": controls}
    except FitlensError as error:
        return scene(controls=controls, sentences=[sentence(str(error), "warning")])


def _code(analysis: Analysis) -> Iterator[str]:
    if not _scene(analysis)["stats"]:
        return
    state, x = analysis.state, predictor_code(analysis, analysis.x_column)
    function = "bootstrap" if RESAMPLING(state) == "bootstrap" else "permutation_test"
    count = resample_count(analysis)
    how = [x, "kept_y", str(count), str(SEED(state)), f"level={settings.level(state)}"]
    yield from kept_y_lines(analysis)
    yield bracketed(f"drawn = fitlens.{function}(", how, ")")
    yield f"print(drawn, drawn.{STATISTIC(state)}.observed)"


PANEL = Panel(_scene, [RESAMPLING, STATISTIC, RESAMPLES, SEED], code=_code, is_slow=True)
