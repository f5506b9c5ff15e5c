"""One added point: how far off it is, how far out it is, and how much it changes the fit."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

import fitlens
from fitlens.formatting import format_list

from .. import datasets, figures, marks
from ..fields import Choice, Movable, State
from ..marks import Array, Figure, Mark
from ..results import ANY_RESULT, EQUATION, NOTHING, STATISTICS
from ..view import Sentence, Stat, Table, fixed, proportion, sentence, stat
from .shared.drawing import Bar, bars, cell_centres, misses, still_axis
from .shared.fitting import remembered_fit
from .shared.lesson import Lesson, Slot, Step, has_predicted, source_note, veiled
from .shared.points import movable
from .shared.readouts import by_name, measure, stat_table
from .shared.wording import brief, trend

BASE = datasets.load("outlier-base").table
EXPERIMENTS = {
    f"({x:g}, {y:g})": (x, y) for x, y in [(7.5, 15), (10, 6), (5, 9), (13, 9), (1, 9), (1, 1)]
}
ALL = "all"

OTHERS = {name: Movable(f"others.{name}") for name in ("Y", "YY")}
ADDED, FREE, CORNER = Movable("added"), Movable("free"), Movable("corner")
PROBE, STRAY = Movable("probe"), Movable("stray")
CROWDS = {n: Movable(f"crowd.{n}") for n in (10, 100)}
RESPONSE = Choice("response", "Data", {"Y": "Y (loose)", "YY": "YY (tight)"})
EXPERIMENT = Choice(
    "experiment", "Add", {name: name for name in EXPERIMENTS} | {ALL: "All six"}, resets=[ADDED]
)
MAPPED = Choice("mapped", "Map the change in", {"slope": "The slope", "r": "r"})
LABELS = {"slope": "Slope", "r": "r", "r2": "R²"}
COLOURS: dict[str, marks.Colour] = {"without": "fit", "with": "accent"}


class Trial:
    """Some points, and the line through them without and with one more."""

    def __init__(self, others: tuple[Array, Array], added: tuple[Array, Array], name: str) -> None:
        self.others, self.added, self.name = others, added, name
        self.x, self.y = np.append(others[0], added[0]), np.append(others[1], added[1])
        self.before, self.after = remembered_fit(*others), remembered_fit(self.x, self.y)
        self.across, self.up = still_axis("X", 0, 15, self.x), still_axis(name, -1, 19, self.y)
        self.place = f"({brief(self.x[-1])}, {brief(self.y[-1])})"

    def pair(self, key: str, suffix: str = "") -> list[Stat]:
        """The slope, r or R², without the point and with it."""
        shown = []
        for fit, (word, colour) in zip((self.before, self.after), COLOURS.items(), strict=True):
            value = fit.coefficients[1] if key == "slope" else getattr(fit, key)
            text = fixed(value) if key == "slope" else proportion(value)
            label = f"{LABELS[key]} {word}"
            reveals = EQUATION if key == "slope" else STATISTICS
            shown.append(stat(f"{key}_{word}{suffix}", label, value, text, colour, reveals))
        return shown

    def trends(self, suffix: str = "") -> dict[str, Slot]:
        """What the point does to the slope and to R², in words."""
        before, after = self.before, self.after
        slope = trend(before.coefficients[1], after.coefficients[1], fixed)
        return {
            f"slope{suffix}": Slot(text=slope, reveals=EQUATION),
            f"r2{suffix}": Slot(text=trend(before.r2, after.r2), reveals=STATISTICS),
        }

    def measures(self, suffix: str = "") -> list[Stat]:
        fit = self.after
        return [
            measure(f"{key}{suffix}", label, values[-1], 2)
            for key, label, values in [
                ("residual", "Residual", fit.residuals),
                ("leverage", "Leverage", fit.leverage),
                ("cooks_distance", "Cook’s distance", fit.cooks_distance),
            ]
        ]

    def alarms(self) -> dict[str, float]:
        """Each measure as a multiple of its usual rule of thumb."""
        fit = self.after
        far_off = abs(fit.studentised_residuals[-1]) / 2
        if math.isnan(far_off) and fit.residuals[-1]:
            far_off = math.inf  # The others have no scatter at all.
        return {
            "an outlier": far_off,
            "high in leverage": fit.leverage[-1] / (2 * fit.rank / fit.n),
            "influential": fit.cooks_distance[-1],
        }

    def verdict(self) -> str:
        alarms = self.alarms()
        if any(map(math.isnan, alarms.values())):
            return "beyond the usual rules, since these points leave one of the measures undefined"
        raised = [name for name, level in alarms.items() if level > 1]
        if not raised:
            return "ordinary on all three counts"
        quiet = [name for name in alarms if name not in raised]
        denial = f", but {'neither' if quiet[1:] else 'not'} {' nor '.join(quiet)}" if quiet else ""
        return format_list(raised) + denial

    def figure(
        self,
        others: Movable,
        added: Movable,
        *under: Mark,
        title: str = "",
        asked: bool = False,
        key: bool = True,
    ) -> Figure:
        """If the step has `asked` what the point does, the line with it is veiled."""
        without, with_it = ("Without the point", "With it") if key else ("", "")
        refitted = figures.curve(self.after, self.across, "accent", legend=with_it)
        content = [
            *under,
            figures.curve(self.before, self.across, dashed=True, width=2, legend=without),
            *(veiled(refitted) if asked else [refitted]),
            movable(others, *self.others),
            movable(added, *self.added, "accent", size=1.6, symbol=3, names=["Added point"]),
        ]
        description = f"{self.before.n} points and one more at {self.place}, with the fitted lines."
        return marks.figure(description, self.across, self.up, content, title=title)

    def table(self) -> fitlens.Table:
        return fitlens.Table({"X": self.x, self.name: self.y})


def trial(state: State, name: str, added: Movable | None, start: tuple[float, float]) -> Trial:
    point = (added or ADDED).apply(state if added else {}, *start)
    return Trial(OTHERS[name].apply(state, BASE["X"], BASE[name]), point, name)


def note(state: State, *names: str) -> Sentence:
    moved = any(OTHERS[name](state) for name in names)
    return source_note("Constructed by Climent from Anscombe’s set A", moved)


def all_six(one: Trial) -> list[Figure]:
    """A small plot for each of Climent's points."""
    across, up = one.across | {"label": ""}, one.up | {"label": ""}
    ends, places = marks.across(across, 2), np.transpose(list(EXPERIMENTS.values()))
    before = figures.curve(one.before, across, dashed=True, width=2)
    after, plots = fitlens.lines_with_point(*one.others, *places), []
    for (label, place), intercept, slope in zip(EXPERIMENTS.items(), *after[:2], strict=True):
        content = [
            before,
            marks.path(ends, intercept + slope * ends, "accent"),
            movable(OTHERS[one.name], *one.others),
            marks.points(*place, "accent", 1.6, 3),
        ]
        description = f"The points and one more at {label}, with the fitted lines."
        title = f"{label}: slope {fixed(slope)}"
        plots.append(
            marks.figure(description, across, up, content, title=title, title_reveals=EQUATION)
        )
    return plots


def experiments(state: State) -> Step:
    name, shown = RESPONSE(state), has_predicted(state, "experiments")
    first = next(iter(EXPERIMENTS.values()))
    one = trial(state, name, ADDED, EXPERIMENTS.get(EXPERIMENT(state), first))
    pairs = [*one.pair("slope"), *one.pair("r"), *one.pair("r2")]
    step = Step(
        controls=veiled(EXPERIMENT.control(state), RESPONSE.control(state)),
        sentences=[note(state, name)],
        givens={"place": one.place},
        values=one.trends(),
        data=one.table(),
    )
    if shown and EXPERIMENT(state) == ALL:
        return step._replace(
            figures=all_six(one), stats=pairs[::2], model={"excluded": [len(one.x) - 1]}
        )
    x, y = np.transpose(list(EXPERIMENTS.values()))
    candidates = [
        marks.points(x, y, "guide", 0.9, 3, opacity=0.5),
        marks.labels(x, y, list(EXPERIMENTS)),
    ]
    return step._replace(
        figures=[one.figure(OTHERS[name], ADDED, *candidates, asked=True)],
        stats=[veiled(part)[0] if k % 2 else part for k, part in enumerate(pairs)],
    )


def three_measures(state: State) -> Step:
    name = RESPONSE(state)
    one = trial(state, name, FREE, (10.5, 8))
    miss = misses(one.x[-1:], one.y[-1:], one.after.fitted[-1:])
    reach = marks.segments(
        one.x.mean(), one.y[-1], one.x[-1], one.y[-1], "total", 2, reveals=NOTHING
    )
    centre = marks.upright(one.x.mean(), one.up, "total", width=1, dashed=True)
    off, out, pull = (min(level, 3) for level in one.alarms().values())
    gauges = [
        Bar("Studentised residual", [(off, "residual")]),
        Bar("Leverage", [(out, "total")]),
        Bar("Cook’s distance", [(pull, "accent")]),
    ]
    rows = -np.arange(3.0)
    limits = marks.segments(
        1, rows - 0.55, 1, rows - 1, "data", dashed=True, legend="Rule of thumb", reveals=NOTHING
    )
    scale = marks.axis("Times the rule of thumb", 0, 3, pad=0)
    colours: tuple[marks.Colour, ...] = "residual", "total", "accent"
    measures = [part | {"colour": c} for part, c in zip(one.measures(), colours, strict=True)]
    return Step(
        figures=[
            one.figure(OTHERS[name], FREE, centre, reach, miss),
            bars(f"Three gauges. The added point is {one.verdict()}.", gauges, scale, limits),
        ],
        layout="beside",
        stats=measures,
        controls=[RESPONSE.control(state)],
        sentences=[
            sentence(f"This point is {one.verdict()}.", reveals=STATISTICS),
            note(state, name),
        ],
        values=by_name(measures),
        data=one.table(),
    )


def side_by_side(
    heading: str, trials: dict[str, Trial], keys: Sequence[str]
) -> tuple[Table, dict[str, str | Slot]]:
    """A row for each trial, and the same numbers for the words."""
    rows: list[list[str | Stat]] = []
    values: dict[str, str | Slot] = {}
    for name, one in trials.items():
        suffix = f"_{name}"
        pairs = (one.pair(key, suffix) for key in keys)
        cells = [cell for without, with_it in pairs for cell in (without, *veiled(with_it))]
        cells += veiled(*one.measures(suffix)[1:])
        values |= {**by_name(cells), **one.trends(suffix)}
        rows.append([name, *cells])
    return stat_table(
        "What the added point does", [heading, *(c["label"] for c in cells)], rows
    ), values


def corner(state: State) -> Step:
    trials = {name: trial(state, name, CORNER, EXPERIMENTS["(1, 1)"]) for name in OTHERS}
    summary, values = side_by_side("Data", trials, ["slope", "r2"])
    return Step(
        figures=[one.figure(OTHERS[name], CORNER, asked=True) for name, one in trials.items()],
        tables=[summary],
        sentences=[note(state, *OTHERS)],
        values=values | {f"verdict_{name}": one.verdict() for name, one in trials.items()},
        data=trials["Y"].table(),
    )


def change_map(one: Trial, key: str) -> tuple[list[Mark], str]:
    """Shading for what a new point would do at each place, and the extremes in words."""
    across, up = one.across, one.up
    x, y = np.broadcast_arrays(*cell_centres(across, up))
    after = getattr(fitlens.lines_with_point(*one.others, x, y), key)
    before = one.pair(key)[0]["value"]
    name = "the slope" if key == "slope" else "r"
    if before is None or np.isnan(after).all():
        return [], f"Without the point {name} is undefined, so there is no change to map."
    change = np.nan_to_num(after - before)
    shade = 0.8 * np.sqrt(np.abs(change) / (np.abs(change).max() or 1))
    ends = [change.argmax(), change.argmin()]
    most, least = (fixed(before + change.flat[end], 2) for end in ends)
    inside = y.mean() + 0.8 * (y - y.mean())
    content = [
        marks.cells(
            shade * (change > 0), across, up, "series3", legend=f"Raises {name}", reveals=ANY_RESULT
        ),
        marks.cells(
            shade * (change < 0), across, up, "series2", legend="Lowers it", reveals=ANY_RESULT
        ),
        marks.labels(
            x.flat[ends],
            inside.flat[ends],
            [f"Up to {most}", f"Down to {least}"],
            reveals=ANY_RESULT,
        ),
    ]
    reach = f"from {fixed(before, 2)} to anywhere between {least} and {most}"
    return content, f"Inside this plot, one point can take {name} {reach}."


def influence_map(state: State) -> Step:
    name, key = RESPONSE(state), MAPPED(state)
    one = trial(state, name, PROBE, (12, 10))
    one.up = still_axis(name, -10, 30, one.y)
    shading, reach = change_map(one, key)
    return Step(
        figures=[one.figure(OTHERS[name], PROBE, *veiled(*shading))],
        stats=[*one.pair("slope"), *one.pair("r")],
        controls=veiled(MAPPED.control(state), RESPONSE.control(state)),
        sentences=[note(state, name)],
        values={"reach": reach},
        data=one.table(),
    )


@cache
def crowd(n: int) -> Array:
    """n points with the means, spreads and line of Y."""
    columns = BASE["X"], BASE["Y"]
    return fitlens.data_with_moments(np.mean(columns, axis=1), np.cov(columns), n, seed=4)


def sample_size(state: State) -> Step:
    added = STRAY.apply(state, 14, 4)
    trials = {n: Trial(points.apply(state, *crowd(n)), added, "Y") for n, points in CROWDS.items()}
    named = {str(n): one for n, one in trials.items()}
    summary, values = side_by_side("n", named, ["slope", "r"])
    for n, one in trials.items():
        before, after = one.before.coefficients[1], one.after.coefficients[1]
        values[f"change_{n}"] = fixed(abs(after - before))
    return Step(
        figures=[
            one.figure(CROWDS[n], STRAY, title=f"Among {n}", asked=True, key=False)
            for n, one in trials.items()
        ],
        tables=[summary],
        sentences=[
            source_note(
                "Constructed to share one line and one r",
                any(points(state) for points in CROWDS.values()),
            )
        ],
        givens={"few": str(min(CROWDS)), "many": str(max(CROWDS))},
        values=values,
        data=trials[max(CROWDS)].table(),
    )


@cache
def check_step() -> Step:
    rows: list[list[str | Stat]] = []
    values: dict[str, str | Slot] = {}
    for name in OTHERS:
        for k, (label, place) in enumerate(EXPERIMENTS.items()):
            one, suffix = trial({}, name, None, place), f"_{name}{k}"
            pairs = [one.pair(key, suffix) for key in ("slope", "r2")]
            if k == 0:
                rows.append([f"{name} alone", *(pair[0] for pair in pairs), "", "", ""])
            cells = [*(pair[1] for pair in pairs), *one.measures(suffix)]
            rows.append(
                [
                    f"{name} + {label}".replace(" ", "\u00a0"),
                    *(cell | {"colour": None} for cell in cells),
                ]
            )
            values |= by_name([*(pair[0] for pair in pairs), *cells])
    columns = ["Data", "Slope", "R²", "Residual", "Leverage", "Cook’s distance"]
    summary = stat_table("Climent’s twelve experiments", columns, rows)
    return Step(tables=[summary], sentences=[note({})], values=values)


def picture() -> Figure:
    one = trial({}, "YY", None, (14, 2))
    ends = marks.across(one.across, 2)
    content = [
        marks.path(ends, one.before.predict(ends), width=1.5, dashed=True),
        marks.path(ends, one.after.predict(ends), "accent"),
        marks.points(*one.others),
        marks.points(*one.added, "accent", 1.6, 3),
    ]
    return figures.picture(one.across | {"min": 2}, one.up | {"max": 17}, content)


LESSON = Lesson(
    [
        *OTHERS.values(),
        *CROWDS.values(),
        *(ADDED, FREE, CORNER, PROBE, STRAY),
        *(RESPONSE, EXPERIMENT, MAPPED),
    ],
    {
        "experiments": experiments,
        "three-measures": three_measures,
        "corner": corner,
        "map": influence_map,
        "sample-size": sample_size,
        "check": lambda state: check_step(),
    },
    picture,
    {"experiments": {EXPERIMENT: "(1, 9)"}},
)
