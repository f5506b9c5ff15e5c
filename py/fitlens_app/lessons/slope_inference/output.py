"""A program's table, the conditions behind it, and what it does not say."""

from functools import lru_cache

import numpy as np

import fitlens
from fitlens.formatting import format_p

from ... import figures, marks, summaries
from ...fields import Choice, Movable, Slider, State
from ...marks import Array, Mark
from ...results import NOTHING
from ...view import fixed, sentence
from ..shared.cloud import FARTHEST, Cloud, FixedCloud, spoken
from ..shared.lesson import CONSTRUCTED, Step, only_if, source_note, veiled
from ..shared.own_data import Pair, Variable
from ..shared.readouts import by_name, statistics
from ..shared.sampling import SEED, carried_over, estimates, noise, span, tally
from .chance import AGAIN, sample_in_hand

POINTS = Movable("points", FARTHEST)
COLUMN = Choice("column", "Read", {"b": "Estimate", "se": "Std. error", "t": "t", "p": "p"})
FAULTS = {
    "none": "All hold",
    "bend": "Not linear",
    "dependent": "Not independent",
    "skewed": "Not normal",
    "fan": "Not equal spread",
}
FAULT = Choice("fault", "Conditions", FAULTS)
CASES = Slider("cases", "Sample size", 2000, 20, 2000, 20)
FIELDS = (POINTS, COLUMN, FAULT, CASES)
TRIALS, N = 1000, 40


def _pictured(column: str, cloud: Cloud) -> list[Mark]:
    """What a column of the table looks like on the plot."""
    slope, error = cloud.fit.coefficients[1], cloud.fit.standard_errors[1]
    x = np.array([cloud.across["min"], cloud.x.mean(), cloud.across["max"]])

    def line(slope: float) -> Array:
        return np.asarray(cloud.y.mean() + slope * (x - x[1]))

    wedge = marks.band(x, line(slope - error), line(slope + error), legend="Slope ± 1 SE")
    null = marks.path(x, line(0), "total", 2, dashed=True, legend="Slope 0")
    mirror = marks.path(x, line(-slope), "fit", 1.5, dashed=True, legend="As steep")
    return {"b": [], "se": [wedge], "t": [wedge, null], "p": [null, mirror]}[column]


def output(state: State) -> Step:
    """The slope's row of the table, one number at a time."""
    cloud, column = Cloud(state, POINTS, sample_in_hand(state)), COLUMN(state)
    fit, names = cloud.fit, spoken(cloud)
    b, se = (cloud.in_slope.text(of[1], 3) for of in (fit.coefficients, fit.standard_errors))
    readings = {
        "b": f"Predicted {names['y']} changes by {b} for each unit of {names['x']}.",
        "se": f"From sample to sample, the slope typically misses the truth by about {se}.",
        "t": f"Estimate ÷ standard error: the slope is {fixed(fit.t_values[1], 2)} SEs from 0.",
        "p": "If the true slope were 0, this is the chance of a t at least as far from 0.",
    }
    p = float(fit.p_values[1])
    verdict = "Below 0.05, so we reject" if p < 0.05 else "Not below 0.05, so we cannot reject"
    interval = span("interval", "", fit.coefficient_intervals()[1], cloud.in_slope, 3)
    under = [*_pictured(column, cloud), figures.curve(fit, cloud.across)]
    return Step(
        figures=[cloud.figure("their line", under)],
        stats=[*statistics(fit, "n"), cloud.in_y.measure("s", "s", fit.s), *statistics(fit, "r2")],
        tables=[summaries.coefficient_table(fit, "")],
        controls=veiled(COLUMN.control(state)),
        sentences=[*veiled(sentence(readings[column])), cloud.note()],
        givens=names | {"p": format_p(p)},
        values={**by_name([interval]), "verdict": verdict},
        data=cloud.table(),
    )


@lru_cache(maxsize=2)
def _trials(fault: str, seed: int) -> tuple[Array, Array, np.typing.NDArray[np.bool_]]:
    """x, one sample's y, and whether each sample's 95% interval catches the slope of 1."""
    x, errors = 10 * np.linspace(0.1, 1, N) ** 2, noise(TRIALS, N, seed)
    faulty = {
        "none": errors,
        "bend": errors + 0.18 * (x - 4) ** 2 - 1.5,
        "dependent": carried_over(errors, 0.85),
        "skewed": (errors**2 - 1) / 2**0.5,
        "fan": errors * (0.1 + x / 4),
    }
    ys = 5 + x + 1.5 * faulty[fault]
    low, high = estimates(x, ys).intervals()
    return x, ys[0], (low <= 1) & (high >= 1)


def conditions(state: State) -> Step:
    """Each condition is broken in turn, to see what becomes of the 95%."""
    x, y, catches = _trials(FAULT(state), SEED(state))
    cloud = FixedCloud(Pair(Variable("x", "", x, (0, 10.5)), Variable("y", "", y, (0, 25)), ""))
    caught = tally("caught", "95% intervals that catch the slope", catches, "confidence-interval")
    if FAULT(state) == "bend":
        caught |= {"value": None, "text": "No one slope"}
    in_order = marks.path(x, y, "data", 1, opacity=0.4, reveals=NOTHING)
    under = [
        *only_if(FAULT(state) == "dependent", in_order),
        figures.curve(cloud.fit, cloud.across),
    ]
    return Step(
        figures=[cloud.figure("their line", under)],
        stats=[caught],
        controls=[*veiled(FAULT.control(state, menu=True)), AGAIN.control()],
        sentences=[source_note(f"{CONSTRUCTED}: one of {TRIALS:,} samples of {N}")],
        about="samples of 40 with one fault each",
    )


def check(state: State) -> Step:
    """The same weak correlation, at any sample size."""
    x, y = fitlens.data_with_r(0.1, int(CASES(state)), 2)
    fit = fitlens.fit_linear(x, y)
    across, up = (marks.axis(name, -4.5, 4.5, pad=0) for name in "xy")
    content = [marks.points(x, y, opacity=0.5), figures.curve(fit, across)]
    return Step(
        figures=[marks.figure("A round cloud, with a nearly level line.", across, up, content)],
        stats=[summaries.p_value("p", fit.p_value), *statistics(fit, "r2")],
        controls=[CASES.control(state)],
        sentences=[source_note(CONSTRUCTED)],
        data=fitlens.Table({"x": x, "y": y}),
        about="the sample of 2,000",
    )
