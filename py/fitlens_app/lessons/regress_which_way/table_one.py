"""Ijomah's Table 1, computed afresh and held against the printed one."""

import fitlens

from ... import marks
from ...fields import Choice, Movable, State
from ...results import EQUATION, NOTHING, STATISTICS
from ...view import Stat, fixed, stat
from ..shared import ijomah
from ..shared.fitting import squared
from ..shared.lesson import Step, has_predicted, veiled
from ..shared.points import movable
from ..shared.readouts import stat_table

ROWS = {
    "b0": "b₀", "b1": "b₁", "b2": "b₂", "r": "r", "r_squared": "r²", "multiple_r": "R",
    "r2": "R²", "adjusted_r2": "Adj. R²", "s": "RMSE", "cv": "CV (%)",
}  # fmt: skip
COEFFICIENTS = ("b0", "b1", "b2")
# Each response with its predictors, in the order of the printed slopes, and the printed column.
PRINTED: dict[tuple[str, ...], tuple[float | None, ...]] = {
    ("y", "x"):
        (9.8405, -0.8355, None, -0.7625, 0.5814, 0.7625, 0.5814, 0.5727, 2.2598, 17.4479),
    ("x", "y"):
        (8.2925, -0.6959, None, -0.7625, 0.5814, 0.7625, 0.5814, 0.5727, 2.0623, 21.4262),
    ("y", "x₁", "x₂"):
        (1.2919, 0.8586, 1.093, None, None, 0.9661, 0.9333, 0.9305, 0.9116, 13.1032),
    ("x₁", "x₂", "y"):
        (-0.3686, 0.1722, 0.3984, None, None, 0.9392, 0.8821, 0.8771, 0.6209, 21.392),
    ("x₂", "y", "x₁"):
        (-0.3511, 0.4097, 0.1391, None, None, 0.9492, 0.9011, 0.8969, 0.5581, 24.2261),
}  # fmt: skip

SHOW = Choice("show", "Show", {"computed": "As computed", "printed": "As printed"})
FIRST, SECOND = Movable("model-1"), Movable("model-2")
FIELDS = (SHOW, FIRST, SECOND)


def _column(fit: fitlens.Fit) -> list[float | None]:
    coefficients = [*fit.coefficients.tolist(), None][:3]
    scores = fit.r, squared(fit.r), fit.multiple_r, fit.r2, fit.adjusted_r2
    return [*coefficients, *scores, fit.s, fit.cv]


def rebuild(state: State) -> Step:
    """The paper's Table 1, computed from points that have its moments."""
    shown = has_predicted(state, "table-1")
    version = SHOW(state) if shown else "printed"
    as_printed = version == "printed"
    model = ijomah.both_ways(state, FIRST)
    x1, x2 = SECOND.apply(state, ijomah.columns()["x₁"], ijomah.columns()["x₂"])
    data = {"x": model.x, "y": model.y, "x₁": x1, "x₂": x2}
    fits = [model.forward, model.backward] + [
        fitlens.fit_linear({name: data[name] for name in predictors}, data[response])
        for response, *predictors in list(PRINTED)[2:]
    ]

    rows: list[list[str | Stat]] = [[label] for label in ROWS.values()]
    agreements = []
    for number, (fit, column) in enumerate(zip(fits, PRINTED.values(), strict=True), 1):
        for row, key, printed, computed in zip(rows, ROWS, column, _column(fit), strict=True):
            if printed is None:
                row.append("")
                continue
            agreements.append(fixed(printed, 4) == fixed(computed, 4))
            value, flagged = printed if as_printed else computed, shown and not agreements[-1]
            name = f"{'printed_' * as_printed}{key}_{number}"
            text = "*" * flagged + fixed(value, 4)
            reveals = NOTHING if as_printed else EQUATION if key in COEFFICIENTS else STATISTICS
            row.append(stat(name, ROWS[key], value, text, "residual" if flagged else None, reveals))

    tally = f"{sum(agreements)} of {len(agreements)}"
    caption = f"Table 1, as {version}" + (f" ({tally} cells agree; * differs)" if shown else "")
    headings = [
        f"{response} from " + ",\u00a0".join(predictors) for response, *predictors in PRINTED
    ]
    predictors_figure = marks.figure(
        "The two predictors of Model 2.",
        ijomah.axis("x₁", x1),
        ijomah.axis("x₂", x2),
        [movable(SECOND, x1, x2)],
        title="Constructed: Model 2",
    )
    return Step(
        figures=[model.figure("y against x.", title="Constructed: Model 1"), predictors_figure],
        controls=veiled(SHOW.control(state)),
        tables=[stat_table(caption, ["", *headings], rows)],
        givens={"n": str(ijomah.N)},
        values={"tally": tally},
        data=fitlens.Table(data),
    )
