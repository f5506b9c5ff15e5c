"""Two ways in which a high R² goes with bad predictions."""

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Slider, State
from ...results import STATISTICS
from ...view import fixed, proportion
from ..shared.cloud import FixedCloud, spoken
from ..shared.examples import example, few_penguins, rows_of
from ..shared.lesson import Step, slots, source_note, veiled
from ..shared.own_data import UnsuitedError, chosen
from ..shared.readouts import statistics
from ..shared.sampling import tally, with_scatter
from .bands import inside, landing, prediction_band

R2 = Slider("r2", "R²", 0.9, 0, 0.99, 0.01)
AHEAD = Slider("ahead", "Reveal", 0, 0, 100, 5)
FIELDS = (R2, AHEAD)


def high_r2(state: State) -> Step:
    """With y's spread fixed, the margin for one case goes as √(1 − R²)."""
    cloud, n = FixedCloud(chosen(state, few_penguins())), 100
    zx, zy = fitlens.data_with_r(np.copysign(R2(state) ** 0.5, cloud.fit.r or 1), n, 3)
    (x0, sx), (y0, sy) = ((float(v.mean()), float(v.std(ddof=1))) for v in (cloud.x, cloud.y))
    x, y = x0 + sx * zx, y0 + sy * zy
    fit, across = fitlens.fit_linear(x, y), marks.axis(cloud.across["label"], x)
    ends = marks.across(across, 2)
    blind = fitlens.t_critical(0.95, n - 1) * sy * (1 + 1 / n) ** 0.5
    margin = float(np.ptp(fit.prediction_interval(x0))) / 2
    content = [
        marks.band(ends, y0 - blind, y0 + blind, "total", opacity=0.1, legend="Without x"),
        *veiled(prediction_band(fit, across) | {"legend": "With x", "opacity": 0.22}),
        figures.curve(fit, across),
        marks.points(x, y, opacity=0.7),
    ]
    stats = [
        cloud.in_y.measure("prediction_interval_blind", "Margin without x", blind, colour="total"),
        *veiled(cloud.in_y.measure("prediction_interval", "With x", margin, colour="accent")),
    ]
    likeness = "your data" if cloud.pair.is_own else "real penguins"
    up = marks.axis(cloud.up["label"], y0 - 3.4 * sy, y0 + 3.4 * sy, pad=0)
    return Step(
        figures=[marks.figure("Prediction bands with and without x.", across, up, content)],
        stats=stats,
        controls=[R2.control(state, fixed(R2(state), 2))],
        sentences=[source_note(f"Constructed, with the means and SDs of {likeness}")],
        givens=spoken(cloud) | {"r2": fixed(R2(state), 2)},
        values=slots(
            STATISTICS,
            margin=cloud.pair.y.with_unit(stats[1]["text"]),
            share=f"{margin / blind:.0%}",
        ),
        about="an R² of 0.90",
    )


def beyond(state: State) -> Step:
    """A line fitted to the lower half of x, tried on the upper half."""
    pair = chosen(state, example("co2", "year"))
    whole, is_early = FixedCloud(pair), pair.x.values <= np.median(pair.x.values)
    early = rows_of(pair, is_early)
    varies = np.ptp(early.x.values) and np.ptp(early.y.values)
    if is_early.all() or is_early.sum() < 5 or not varies:
        raise UnsuitedError(
            "This step fits a line to the lower half of x, and tries it on the upper half. "
            "It needs at least 5 rows in the lower half, in which x and y both vary."
        )
    cloud = FixedCloud(with_scatter(early))
    order = np.argsort(whole.x, kind="stable")[len(cloud.x) :]
    x, y = whole.x[order], whole.y[order]
    is_caught = inside(y, cloud.fit.prediction_interval(x))
    share, count = is_caught.mean(), round(len(x) * AHEAD(state) / 100)
    content = [
        marks.upright(float(cloud.x.max()), whole.up, width=1, dashed=True),
        prediction_band(cloud.fit, whole.across) | {"opacity": 0.25},
        figures.curve(cloud.fit, whole.across, width=1.5),
        cloud.points(),
        *landing(x[:count], y[:count], is_caught[:count]),
    ]
    caught = tally("caught", "In prediction band", is_caught[:count], "prediction-interval")
    description = "A line fitted to the lower half of x, with its prediction band carried on."
    return Step(
        figures=[marks.figure(description, whole.across, whole.up, content)],
        stats=[*statistics(cloud.fit, "r2"), caught],
        controls=[AHEAD.control(state, f"{count:,} of {len(x):,}")],
        sentences=[cloud.note()],
        givens=spoken(cloud) | {"r2": proportion(cloud.fit.r2, 2), "last": f"{cloud.x.max():.0f}"},
        values=slots(STATISTICS, caught=f"{is_caught.sum():,} of {len(x):,}"),
        data=cloud.table(),
        asks=len(x) >= 5 and not 0.7 < share < 0.88,
        facts={"holds": share >= 0.8, "fails": share < 0.8},
        about="all the later cases",
    )
