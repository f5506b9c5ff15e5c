"""Ijomah's one counterexample, which is a misprint, and what is left of his argument."""

import math
from functools import cache

import numpy as np

import fitlens
from fitlens.formatting import format_p

from ... import datasets
from ...fields import Movable, State
from ...marks import Array
from ...view import Stat, fixed, proportion, stat
from ..shared import ijomah
from ..shared.drawing import observed_figure, still_axis
from ..shared.fitting import squared
from ..shared.lesson import Step, has_predicted, source_note, veiled
from ..shared.readouts import by_name, measure, score, stat_table

# Table 2, as printed for Model 1 and Model 2.
PRINTED = {
    "multiple_r": ("R", 0.816, 0.889),
    "r2": ("R²", 0.667, 0.809),
    "adjusted_r2": ("Adjusted R²", 0.629, 0.761),
    "s": ("s", 1.237, 0.993),
    "f": ("F", 17.990, 16.916),
    "p_value": ("p", 0.002, 0.001),
}

OBSERVED, POINTS = Movable("observed"), Movable("ijomah")
FIELDS = (OBSERVED, POINTS)


def _r2_from_printed_f(n: int) -> float:
    """Model 2 has two predictors and an intercept."""
    explained = 2 * PRINTED["f"][2]
    return explained / (explained + n - 3)


@cache
def _table_two_data() -> Array:
    """Anscombe's x and y, and a second predictor that gives Model 2 its printed F."""
    anscombe = datasets.load("anscombe").table
    x, y = anscombe["AX"], anscombe["AY"]
    first = fitlens.fit_linear(x, y)
    gain = _r2_from_printed_f(first.n) - (first.r2 or 0)
    # A predictor that is uncorrelated with x adds its own r² to R².
    covariance = np.eye(3)
    covariance[:2, :2] = np.cov(x, y)
    covariance[1, 2] = covariance[2, 1] = math.sqrt(gain * covariance[1, 1])
    noise = fitlens.RandomStream(0).normal(first.n)
    second = fitlens.match_moments([x, y, noise], [x.mean(), y.mean(), 0], covariance)[2]
    return np.array([x, y, second])


def table_two(state: State) -> Step:
    """The paper's counterexample, which is a misprint."""
    shown = has_predicted(state, "table-2")
    x, y, second = _table_two_data()
    y = OBSERVED.apply(state, x, y)[1]
    fits = fitlens.fit_linear(x, y), fitlens.fit_linear({"x": x, "x₂": second}, y)
    # Measured from the plot, not taken as the root of R², so that their agreement means something.
    correlations = [fitlens.correlate(fit.fitted, y).r for fit in fits]

    rows: list[list[str | Stat]] = []
    for key, (label, *printed) in PRINTED.items():
        rows.append([label])
        for model, (fit, figure) in enumerate(zip(fits, printed, strict=True), 1):
            value = correlations[model - 1] if key == "multiple_r" else getattr(fit, key)
            text = (
                format_p(value)
                if key == "p_value" and value is not None and value < 5e-4
                else fixed(value)
            )
            flagged = shown and text != fixed(figure)
            cell = stat(
                f"{key}_{model}",
                label,
                value,
                "*" * flagged + text,
                "residual" if flagged else None,
            )
            rows[-1] += [fixed(figure), *veiled(cell)]
    up = still_axis("y", 2, 13, y)
    plots = [
        observed_figure(fit, y, up, f"Model {model}", id=OBSERVED.id, drag="y")
        for model, fit in enumerate(fits, 1)
    ]
    printed_r, printed_r2 = PRINTED["multiple_r"][2], PRINTED["r2"][2]
    columns = ["", "Model 1, printed", "Computed", "Model 2, printed", "Computed"]
    source = "Anscombe’s set A, and a second predictor constructed to give the printed F"
    return Step(
        figures=plots,
        tables=[
            stat_table(
                "Ijomah’s Table 2" + " (* differs from the printed value)" * shown, columns, rows
            )
        ],
        sentences=[source_note(source, OBSERVED(state))],
        givens={
            "printed_r": fixed(printed_r),
            "printed_r2": fixed(printed_r2),
            "its_square": fixed(printed_r**2),
            "n": str(len(y)),
            "printed_f": fixed(PRINTED["f"][2]),
        },
        values={
            "root": fixed(math.sqrt(printed_r2)),
            "r2_from_f": fixed(_r2_from_printed_f(len(y))),
            "r_from_f": fixed(math.sqrt(_r2_from_printed_f(len(y)))),
            "multiple_r": proportion(correlations[1]),
            "square": proportion(squared(correlations[1])),
            "r2": proportion(fits[1].r2),
        },
        data=fitlens.Table({"x": x, "y": y, "x₂": second}),
        model={"also": ["2"]},
    )


def argument(state: State) -> Step:
    """The numbers that the paper's claims are about."""
    model = ijomah.both_ways(state, POINTS)
    r = fitlens.correlate(model.x, model.y).r
    stats = [
        score("r", "r", r),
        score("r_squared", "r²", squared(r)),
        score("r2", "R²", model.forward.r2),
        measure("s", "s,  y from x", model.forward.s, colour="fit"),
        measure("s_back", "s,  x from y", model.backward.s, colour="accent"),
    ]
    return Step(
        figures=[model.figure("The lines of y on x and of x on y.", *model.lines())],
        stats=veiled(*stats),
        sentences=[ijomah.note(POINTS(state))],
        values=by_name(stats),
        data=model.table(),
    )
