"""Four data sets with the same summary and four different stories, and a fifth to draw."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Unpack

import numpy as np

import fitlens

from .. import datasets, figures, marks
from ..fields import Choice, Movable, State, Toggle
from ..marks import Array, Figure, Mark
from ..results import EQUATION, FIT, NOTHING, NUMBERS, STATISTICS
from ..view import Sentence, Stat, Table, fixed, proportion, sentence, stat
from .shared.drawing import still_axis
from .shared.fitting import remembered_fit
from .shared.handover import WorkbenchModel
from .shared.lesson import Lesson, Step, has_predicted, source_note, veiled
from .shared.points import movable
from .shared.readouts import stat_table, statistics
from .shared.sketch import Sketch

QUARTET = datasets.load("anscombe").table
POINTS = {name: Movable(f"set.{name}") for name in "ABCD"}
STORIES = {"A": "sound", "B": "wrong curve", "C": "outlier", "D": "influential"}
SHOW = Choice("show", "Show", {"plots": "The plots", "numbers": "The numbers"})
REPAIRED_SET = Choice("repaired", "Set", {name: name for name in "BCD"})
REPAIR = Toggle("repair", "Try the remedy")
ELEVEN = Toggle("eleven", f"Keep only {len(QUARTET['AX'])} points")
SKETCH = Sketch("sketch")
LABELS = {
    "n": "n",
    "mean_x": "Mean of x",
    "mean_y": "Mean of y",
    "sd_x": "SD of x",
    "sd_y": "SD of y",
    "intercept": "Intercept",
    "slope": "Slope",
    "se_slope": "Standard error of the slope",
    "s": "s",
    "r": "r",
    "r2": "R²",
    "ssr": "SSR",
    "sse": "SSE",
    "sst": "SST",
}
REVEALS = {"n": NOTHING, "intercept": EQUATION, "slope": EQUATION}


class Set:
    """Points with their least-squares line."""

    def __init__(self, name: str, x: Array, y: Array) -> None:
        self.name, self.x, self.y = name, x, y
        self.fit = remembered_fit(x, y)
        # Side by side the plots are small, and the names x and y would only crowd them.
        self.across, self.up = still_axis("", 2, 20, x), still_axis("", 2, 14, y)

    @cached_property
    def summary(self) -> dict[str, Stat]:
        x, y, fit = self.x, self.y, self.fit
        values = {
            "mean_x": x.mean(),
            "mean_y": y.mean(),
            "sd_x": x.std(ddof=1),
            "sd_y": y.std(ddof=1),
            "intercept": fit.coefficients[0],
            "slope": fit.coefficients[1],
            "se_slope": fit.standard_errors[1],
        }

        def one(key: str) -> Stat:
            value = values[key] if key in values else getattr(fit, key)
            decimals = 0 if key == "n" else 3 if key in ("slope", "se_slope", "s") else 2
            text = proportion(value) if key in ("r", "r2") else fixed(value, decimals)
            return stat(
                f"{key}_{self.name}", LABELS[key], value, text, reveals=REVEALS.get(key, STATISTICS)
            )

        return {key: one(key) for key in LABELS}

    def figure(self, title: str, *extra: Mark, **style: Unpack[marks.PointStyle]) -> Figure:
        points = movable(POINTS[self.name], self.x, self.y, **style)
        description = f"Set {self.name}, with its least-squares line."
        content = [*(extra or [figures.curve(self.fit, self.across)]), points]
        return marks.figure(description, self.across, self.up, content, title=title)

    def table(self) -> fitlens.Table:
        return fitlens.Table({"x": self.x, "y": self.y})


def one_set(state: State, name: str) -> Set:
    """One set, where the reader has left its points."""
    return Set(name, *POINTS[name].apply(state, QUARTET[f"{name}X"], QUARTET[f"{name}Y"]))


def quartet(state: State) -> list[Set]:
    return [one_set(state, name) for name in POINTS]


def moved(state: State) -> bool:
    return any(points(state) for points in POINTS.values())


def note(state: State) -> Sentence:
    return source_note("Constructed by F. J. Anscombe (1973)", moved(state))


def all_columns(sets: Sequence[Set]) -> fitlens.Table:
    """Each set's x and y, for the workbench."""
    pairs = ({f"{one.name}X": one.x, f"{one.name}Y": one.y} for one in sets)
    return fitlens.Table({name: column for pair in pairs for name, column in pair.items()})


def short_table(sets: Sequence[Set], keys: Sequence[str]) -> Table:
    """Some of the summary, with a row for each set."""
    rows: list[list[str | Stat]] = []
    for one in sets:
        summary = one.summary
        rows.append([one.name, *(summary[key] for key in keys)])
    return stat_table("Summary", ["Set", *(LABELS[key] for key in keys)], rows)


def same_numbers(state: State) -> Step:
    """Four summaries that agree, with the first plot, and then all four."""
    sets = quartet(state)
    step = Step(
        controls=veiled(SHOW.control(state)),
        sentences=[note(state)],
        data=all_columns(sets),
    )
    if not has_predicted(state, "summaries"):
        keys = ["mean_x", "mean_y", "intercept", "slope", "s", "r2"]
        return step._replace(figures=[sets[0].figure("Set A")], tables=[short_table(sets, keys)])
    if SHOW(state) == "plots":
        plots = []
        for one in sets:
            numbers = one.summary
            title = f"{one.name}: slope {numbers['slope']['text']}, R² {numbers['r2']['text']}"
            plots.append(one.figure(title) | {"title_reveals": NUMBERS})
        return step._replace(
            figures=plots,
            stats=[one.summary["r"] | {"label": f"r in {one.name}"} for one in sets],
        )
    columns = [one.summary for one in sets]
    rows: list[list[str | Stat]] = [
        [label, *(column[key] for column in columns)] for key, label in LABELS.items()
    ]
    heads = ["", *(f"Set {one.name}" for one in sets)]
    return step._replace(tables=[stat_table("Four data sets, four regressions", heads, rows)])


def residual_plot(one: Set, residuals: Array) -> Figure:
    """A set's residuals, which wait for the prediction."""
    plot = figures.residual_figure(one.x, residuals, one.across, id=POINTS[one.name].id)
    plot |= {"y": still_axis("", -4, 4, residuals), "title": f"Residuals of {one.name}"}
    plot["description"] = f"The residuals of set {one.name} against x."
    *content, zero = plot["marks"]
    plot["marks"] = [*veiled(*content), zero]
    return plot


def residuals(state: State) -> Step:
    """Each set above its residuals."""
    sets, shown = quartet(state), has_predicted(state, "residuals")
    plots = [
        one.figure(
            f"{one.name}: {STORIES[one.name]}"
            if shown and not POINTS[one.name](state)
            else f"Set {one.name}"
        )
        for one in sets
    ]
    return Step(
        figures=[*plots, *(residual_plot(one, one.fit.residuals) for one in sets)],
        stats=[one.summary["s"] | {"label": f"s in {one.name}"} for one in sets],
        sentences=[note(state)],
        values={"s": one_set({}, "A").summary["s"]},
        about="set B as Anscombe made it",
        data=all_columns(sets),
    )


def remedy(one: Set) -> tuple[str, fitlens.Fit, list[int]]:
    """What a careful analyst would try next, the fit that results, and the rows left out."""
    if one.name == "B":
        return "With a quadratic", remembered_fit(one.x, one.y, 2), []
    if one.name == "C":
        what, row = "the largest residual", np.abs(one.fit.residuals).argmax()
    else:
        what, row = "the farthest x", one.fit.leverage.argmax()
    return f"Without {what}", one.fit.without(int(row)), [int(row)]


def unknown(shown: Stat) -> Stat:
    """A statistic that only holds its place, since there is nothing to measure yet."""
    return shown | {"text": "?", "value": None}


def remedies(state: State) -> Step:
    """Test each fault with its own remedy."""
    sets = {name: one_set(state, name) for name in REPAIRED_SET.choices}
    tried = {name: remedy(one) for name, one in sets.items()}
    one, (name, fit, left_out) = sets[REPAIRED_SET(state)], tried[REPAIRED_SET(state)]
    curves = [figures.curve(one.fit, one.across, legend="Line through all the points")]
    after = [
        part | {"label": f"{part['label']} after", "colour": "accent"}
        for part in statistics(fit, "r2", "s", *["slope"] * fit.is_straight_line, suffix="_after")
    ]
    if REPAIR(state) and not math.isnan(fit.coefficients[1]):
        curves.append(figures.curve(fit, one.across, "accent", dashed=True, legend=name))
    elif REPAIR(state):
        curves.append(
            marks.labels(
                one.x[fit.used][:1], 10, ["One x is left: no slope"], "accent", reveals=FIT
            )
        )
    plots = [one.figure(f"Set {one.name}", *curves, excluded=np.array(left_out * REPAIR(state)))]
    if one.name != "D" and not has_predicted(state, "remedies"):
        plots.append(sets["D"].figure("Set D"))  # The question is about it.
    repaired: WorkbenchModel = {"excluded": left_out} if left_out else {"model": "quadratic"}
    slope_d = tried["D"][1].coefficients[1]
    return Step(
        figures=[
            plot | {"x": plot["x"] | {"label": "x"}, "y": plot["y"] | {"label": "y"}}
            for plot in plots
        ],
        stats=[
            *statistics(one.fit, "r2", "s", "slope"),
            *(after if REPAIR(state) else map(unknown, after)),
        ],
        controls=[REPAIRED_SET.control(state), REPAIR.control(state) | {"label": name}],
        sentences=[note(state)],
        values={
            "r2_b": proportion(sets["B"].fit.r2),
            "r2_b_after": proportion(tried["B"][1].r2),
            "slope_c": fixed(sets["C"].fit.coefficients[1]),
            "slope_c_after": fixed(tried["C"][1].coefficients[1]),
            "outcome_d": "every x is the same, and there is no slope at all"
            if math.isnan(slope_d)
            else f"the slope is {fixed(slope_d)}",
        },
        data=one.table(),
        model=repaired if REPAIR(state) else None,
        about="set D as Anscombe made it",
    )


def like_set_a(x: Array, y: Array, model: Set) -> Set | None:
    """The points, moved to the model's means, spreads and r. A straight line cannot be."""
    # Scatter that is too fine to see comes from rounding, and is not the reader's drawing.
    if len(x) < 3 or min(fitlens.fit_linear(*pair).s or 0 for pair in ((x, y), (y, x))) < 0.01:
        return None
    means, covariance = [model.x.mean(), model.y.mean()], np.cov(model.x, model.y)
    return Set("Yours", *fitlens.match_moments([x, y], means, covariance))


def draw(state: State) -> Step:
    """Give any drawing set A's summary."""
    model, shown = one_set({}, "A"), has_predicted(state, "draw")
    x, y = SKETCH.points(state)
    if ELEVEN(state) and len(x) > model.fit.n:
        kept = np.arange(model.fit.n) * len(x) // model.fit.n
        x, y = x[kept], y[kept]
    own = like_set_a(x, y, model) if shown else None
    new_x, new_y = (own.x, own.y) if own else (x[:0], y[:0])
    across, up = still_axis("x", 1, 17, new_x), still_axis("y", 2, 13, new_y)
    content = [
        figures.curve(model.fit, across, legend="Set A’s line"),
        marks.points(new_x, new_y, "accent", 0.9),
    ]
    problem = "" if own or not shown else "Draw at least three points that are not in one line."
    keys = ["n", "r", "r2", "slope", "intercept", "s", "mean_x", "mean_y", "sd_x", "sd_y"]
    summary = short_table([model, *filter(None, [own])], keys)
    if not own:
        summary["rows"] = [*summary["rows"], ["Yours", *"?" * len(keys)]]
    return Step(
        figures=[
            SKETCH.figure(x, y),
            marks.figure("Your drawing, transformed.", across, up, content, title="Transformed"),
        ],
        controls=[*SKETCH.controls(state), ELEVEN.control(state)],
        tables=[summary],
        sentences=[sentence(problem or "Constructed from your drawing.", "note", NOTHING)],
        values={
            "outcome": f"Your {own.fit.n} points have r = {proportion(own.fit.r)}, like set A."
            if own
            else "So far there is nothing to stretch.",
            "r": proportion(model.fit.r),
        },
        givens={"n": str(model.fit.n)},
        data=own.table() if own else None,
    )


def check(state: State) -> Step:
    """What the numbers alone can tell."""
    sets = quartet(state)
    return Step(
        figures=[one.figure(f"Set {one.name}") for one in sets],
        stats=[one.summary["r2"] | {"label": f"R² in {one.name}"} for one in sets],
        sentences=[note(state)],
        givens={"r2": proportion(one_set({}, "A").fit.r2, 2)},
        data=all_columns(sets),
    )


def picture() -> Figure:
    content, ends = [], np.array([3.0, 19.5])
    for k, one in enumerate(quartet({})):
        right, up = 20 * (k % 2), -12 * (k // 2)
        content += [
            marks.path(ends + right, one.fit.predict(ends) + up, "guide", 1.2),
            marks.points(one.x + right, one.y + up, marks.SERIES[k], 0.75),
        ]
    return figures.picture(marks.axis("", 1, 41, pad=0), marks.axis("", -10, 14, pad=0), content)


LESSON = Lesson(
    [*POINTS.values(), SHOW, REPAIRED_SET, REPAIR, ELEVEN, *SKETCH.commands],
    {
        "summaries": same_numbers,
        "residuals": residuals,
        "remedies": remedies,
        "draw": draw,
        "check": check,
    },
    picture,
    {"remedies": {REPAIRED_SET: "D", REPAIR: True}},
    answers=SKETCH.fields,
)
