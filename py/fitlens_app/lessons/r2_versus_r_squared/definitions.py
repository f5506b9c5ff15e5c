"""Kvålseth's nine formulas for R², on his own data, for three models at once."""

import fitlens

from ... import figures, marks
from ...fields import Choice, Movable, State
from ...view import Stat, proportion
from ..shared.drawing import still_axis
from ..shared.lesson import Step, veiled
from ..shared.points import movable
from ..shared.readouts import score, stat_table

# As given in the documentation of the R package kvr2.
DATA = {
    "first": (range(1, 7), (15, 37, 52, 59, 83, 92)),
    "second": (
        range(6, 14),
        [count / 7343 for count in (3882, 1266, 733, 450, 410, 305, 185, 112)],
    ),
}
RANGES = {"first": ((0, 7), (0, 120)), "second": ((5, 14), (-0.1, 0.6))}
MODELS = {"line": "Line", "origin": "No intercept", "power": "Power"}

POINTS = Movable("kvalseth")
DATASET = Choice("dataset", "Data", {"first": "Set 1", "second": "Set 2"}, resets=[POINTS])
FIELDS = (POINTS, DATASET)


def _is_beyond(value: float | None) -> bool:
    """Outside the range from 0 to 1, which the name suggests."""
    return value is not None and not -1e-9 < value < 1 + 1e-9


def nine(state: State) -> Step:
    """Kvålseth's nine formulas, on three models."""
    name = DATASET(state)
    x, y = POINTS.apply(state, *DATA[name])
    fits: dict[str, fitlens.Fit] = {
        "line": fitlens.fit_linear(x, y),
        "origin": fitlens.fit_linear(x, y, intercept=False),
    }
    has_logs = min(x.min(), y.min()) > 0
    if has_logs:
        fits["power"] = fitlens.fit_curve("power", x, y, "log")
    across, up = still_axis("x", *RANGES[name][0], x), still_axis("y", *RANGES[name][1], y)
    content = [
        figures.curve(fit, across, colour, width=2, dashed=key == "origin", legend=MODELS[key])
        for (key, fit), colour in zip(fits.items(), marks.SERIES, strict=False)
    ]
    rows: list[list[str | Stat]] = []
    for k, (number, formula, _) in enumerate(fits["line"].r2_definitions):
        values = (fits[key].r2_definitions[k].value if key in fits else None for key in MODELS)
        cells = [
            score(
                f"r2_{number}_{key}",
                formula,
                value,
                "residual" if _is_beyond(value) else None,
            )
            for key, value in zip(MODELS, values, strict=True)
        ]
        rows.append([f"({number}) {formula}", *veiled(*cells)])
    scores = [each.value for each in fits["origin"].r2_definitions if each.value is not None]
    spread = "Here they are undefined for the line with no intercept."
    if scores:
        spread = (
            f"Here, with no intercept, they run from {proportion(min(scores))} "
            f"to {proportion(max(scores))}."
        )
    title = "Kvålseth’s data" + ", with your changes" * bool(POINTS(state))
    if not has_logs:
        title = "No power: it needs positive x and y"
    plot = marks.figure(
        "The data, with a line, a line through zero and a power curve.",
        across,
        up,
        [*content, movable(POINTS, x, y)],
        title=title,
    )
    return Step(
        figures=[plot],
        controls=veiled(DATASET.control(state)),
        tables=[stat_table("Nine formulas for R², where e = y − ŷ", ["", *MODELS.values()], rows)],
        values={"spread": spread},
        data=fitlens.Table({"x": x, "y": y}),
    )
