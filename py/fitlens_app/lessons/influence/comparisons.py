"""The same point in different clouds, and different points in the same cloud."""

from collections.abc import Sequence
from functools import cache

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Movable, State
from ...view import Stat, Table
from ..shared.cloud import FARTHEST, Cloud, FixedCloud
from ..shared.lesson import Slot, Step, source_note, veiled
from ..shared.own_data import OWN_DATA, Pair, UnsuitedError, chosen
from ..shared.readouts import by_name, stat_table
from .one_point import (
    EXPERIMENTS,
    FAR_BELOW,
    RESPONSE,
    candidates,
    cloud_control,
    cloud_of,
    six_trials,
    trial,
    with_room,
)
from .trial import BASE, CLOUDS, Trial, counterpart, example, row_measures

FEW, MANY = 10, 100
CORNER, STRAY = Movable("corner", FARTHEST), Movable("stray", FARTHEST)
CROWDS = {n: Movable(f"crowd.{n}", FARTHEST) for n in (FEW, MANY)}
ROWS = Movable("rows", FARTHEST)
FIELDS = (CORNER, STRAY, ROWS, *CROWDS.values())


def side_by_side(
    heading: str, trials: dict[str, Trial], labels: Sequence[str], keys: Sequence[str]
) -> tuple[Table, dict[str, str | Slot]]:
    """A row for each trial, and the same numbers for the words."""
    rows: list[list[str | Stat]] = []
    values: dict[str, str | Slot] = {}
    for label, (name, one) in zip(labels, trials.items(), strict=True):
        suffix = f"_{name}"
        pairs = (one.pair(key, suffix) for key in keys)
        cells = [cell for without, with_it in pairs for cell in (without, *veiled(with_it))]
        cells += veiled(*one.measures(suffix)[1:])
        values |= {**by_name(cells), **one.trends(suffix)}
        rows.append([label, *cells])
    columns = [heading, *(cell["label"] for cell in cells)]
    return stat_table("What the added point does", columns, rows), values


def effects(one: Trial) -> dict[str, bool]:
    """What the point plainly does to the fit. In a doubtful case, none of these holds."""
    slope, gain = abs(one.before.coefficients[1]), (one.after.r2 or 0) - (one.before.r2 or 0)
    # The explanation goes by Cook's distance, which must not say otherwise.
    is_influential = one.alarms()["influential"] > 1
    return {
        "tilts": is_influential and one.tilt > 0.25 * slope,
        "flatters": not is_influential and one.tilt < 0.1 * slope and gain > 0.02,
        "nothing": not is_influential and one.tilt < 0.02 * slope and abs(gain) < 0.005,
    }


def corner(state: State) -> Step:
    """A point far out and near the line."""
    labels = {"Y": "Yours"} if OWN_DATA(state) else CLOUDS
    place = EXPERIMENTS["(1, 1)"]
    trials = {name: trial(state, cloud_of(state, name), CORNER, place) for name in labels}
    summary, values = side_by_side("Cloud", trials, list(labels.values()), ["slope", "r2"])
    first, moved = trials["Y"], any(one.cloud.moved for one in trials.values())
    return Step(
        figures=[
            one.figure(CORNER, asked=True, title=labels[name] * (len(trials) > 1))
            for name, one in trials.items()
        ],
        tables=[summary],
        sentences=[source_note(first.cloud.pair.source, moved)],
        values=values | {f"verdict_{name}": one.verdict() for name, one in trials.items()},
        data=first.table(),
        asks=any(effects(first).values()),
        facts=effects(first),
        about=f"the starting data, with the diamond at {first.place}",
    )


@cache
def crowd(n: int) -> Pair:
    """n points with the means, spreads and line of the loose cloud."""
    columns, (x, y, *_) = (BASE["X"], BASE["Y"]), example("Y")
    xs, ys = fitlens.data_with_moments(np.mean(columns, axis=1), np.cov(columns), n, seed=4)
    source = "Constructed to share one line and one r"
    return Pair(x._replace(values=xs), y._replace(values=ys), source)


def few_of(pair: Pair) -> Pair:
    """A few rows, evenly spread from the least x to the greatest."""
    x, y = pair.x, pair.y
    if len(x.values) < 2 * FEW:
        raise UnsuitedError(
            f"This step sets {FEW} of your rows against all of them, so it needs at least "
            f"{2 * FEW}. You have {len(x.values)}."
        )
    rows = x.values.argsort(kind="stable")[np.linspace(0, len(x.values) - 1, FEW).astype(int)]
    return pair._replace(x=x._replace(values=x.values[rows]), y=y._replace(values=y.values[rows]))


def sample_size(state: State) -> Step:
    """One stray point, among few and among many."""
    many = with_room(chosen(state, crowd(MANY)))
    pairs = {FEW: few_of(many) if many.is_own else crowd(FEW), MANY: many}
    x, y = STRAY.apply(state, *counterpart(many, FAR_BELOW))
    trials = {str(n): Trial(Cloud(state, CROWDS[n], pairs[n]), x[0], y[0]) for n in pairs}
    small, large = trials.values()
    counts = [f"{one.before.n:,}" for one in trials.values()]
    summary, values = side_by_side("n", trials, counts, ["slope", "r"])
    changes = {f"change_{n}": large.cloud.in_slope.text(one.tilt, 3) for n, one in trials.items()}
    return Step(
        figures=[
            one.figure(STRAY, title=f"Among {count}", asked=True, key=False)
            for count, one in zip(counts, trials.values(), strict=True)
        ],
        tables=[summary],
        sentences=[source_note(many.source, small.cloud.moved or large.cloud.moved)],
        givens={"few": counts[0], "many": counts[1]},
        values=values | changes,
        data=large.table(),
        asks=small.tilt > 1.2 * large.tilt,
        facts={"undiluted": small.tilt <= 1.2 * large.tilt},
    )


def six_in_a_table(state: State) -> Step:
    """Every measure of each experiment. The replies quote those of the loose cloud."""

    def rows(name: str) -> list[list[str | Stat]]:
        trials = list(six_trials(cloud_of({}, name)).values())
        alone = [trials[0].pair(key, f"_{name}0")[0] for key in ("slope", "r2")]
        found: list[list[str | Stat]] = [["No point", *alone, "", "", ""]]
        for k, one in enumerate(trials):
            suffix = f"_{name}{k}"
            cells = [*(one.pair(key, suffix)[1] for key in ("slope", "r2")), *one.measures(suffix)]
            found.append([one.place, *(cell | {"colour": None} for cell in cells)])
        return found

    columns = ["Added", "Slope", "R²", "Residual", "Leverage", "Cook’s distance"]
    cloud = FixedCloud(example(RESPONSE(state)))
    places = candidates(six_trials(cloud).values(), "accent")
    return Step(
        figures=[cloud.figure("six more", [figures.curve(cloud.fit, cloud.across)], places)],
        controls=cloud_control(state),
        tables=[stat_table("Six points, added one at a time", columns, rows(RESPONSE(state)))],
        sentences=[source_note(example("Y").source)],
        values=by_name(cell for row in rows("Y") for cell in row),
        about="the loose cloud",
    )


def own_rows(state: State) -> Step:
    """Which of the reader's own rows pulls hardest. Tugging each shows how the line follows."""
    cloud = Cloud(state, ROWS, chosen(state, example("Y")))
    start = Cloud({}, ROWS, cloud.pair)
    fit, pulls = start.fit, start.fit.cooks_distance
    if np.isnan(pulls).any() or len(pulls) < 5:
        raise UnsuitedError(
            "To compare the rows’ influence takes at least five, with some scatter about their "
            "line, and a slope that does not rest on one row alone."
        )
    suspects = [pulls.argmax(), np.abs(fit.residuals).argmax(), fit.leverage.argmax()]
    top, *others = list(dict.fromkeys([*suspects, *np.argsort(-pulls)[:3]]))[:3]
    marked = dict(zip("ABC", sorted([top, *others], key=lambda row: start.x[row]), strict=True))
    x, y = cloud.x[list(marked.values())], cloud.y[list(marked.values())]
    over = [marks.points(x, y, "accent", 1.5, 3), marks.labels(x, y, list(marked), "accent")]
    rows: list[list[str | Stat]] = [
        [name, *veiled(*row_measures(cloud, cloud.fit, int(row), f"_{name}"))]
        for name, row in marked.items()
    ]
    columns = ["Point", "Residual", "Leverage", "Cook’s distance"]
    return Step(
        figures=[
            cloud.figure("three of them marked", [figures.curve(cloud.fit, cloud.across)], over)
        ],
        tables=[stat_table("The marked points", columns, rows)],
        sentences=[cloud.note()],
        data=cloud.table(),
        asks=bool(pulls[top] > 1.05 * pulls[others].max()),
        facts={f"point_{name}": row == top for name, row in marked.items()},
    )


def check(state: State) -> Step:
    """Read the six experiments, or judge the reader's own rows."""
    return own_rows(state) if OWN_DATA(state) else six_in_a_table(state)
