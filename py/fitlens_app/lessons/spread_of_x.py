"""The same line and the same noise give any R², as the range of x is widened or narrowed."""

from functools import cache

import numpy as np

import fitlens

from .. import figures, marks, summaries
from ..fields import Movable, Slider, State, Toggle
from ..marks import Array, Axis, Figure, Mark
from ..results import NOTHING, NUMBERS, STATISTICS
from ..view import Stat, fixed, is_defined, proportion
from .shared.drawing import lines, still_axis
from .shared.fitting import remembered_fit
from .shared.lesson import CONSTRUCTED, Lesson, Step, has_predicted, source_note, veiled
from .shared.points import Converted, movable
from .shared.readouts import (
    by_name,
    coefficient,
    given,
    interval,
    measure,
    score,
    stat_table,
    statistics,
)

# The true model, for plants given fertiliser: height = INTERCEPT + SLOPE·dose + noise of SD SIGMA.
INTERCEPT, SLOPE, SIGMA = 15.0, 0.5, 4.0
MIDDLE, NARROWEST, WIDEST = 50, 2, 100
PLACES = np.linspace(-0.5, 0.5, 30)
REPEATS = 40
PLANT_SOURCE = "Constructed: a straight line plus random noise"

WIDTH = Slider("width", "Range of doses", 24, NARROWEST, WIDEST)
REPEAT_WIDTH = Slider("repeat-width", "Range of doses", 70, NARROWEST, WIDEST)


def _true_height(dose: Array) -> Array:
    return INTERCEPT + SLOPE * dose


def _plants(id: str, width: Slider) -> Converted:
    """A dragged plant keeps its new distance from the true line as the range changes."""
    return Converted(id, lambda state, index, x, y: (0, y - (INTERCEPT + SLOPE * x)))


PLANTS, REPEATED = _plants("plants", WIDTH), _plants("repeated", REPEAT_WIDTH)
APPLICANTS, PEOPLE = Movable("applicants"), Movable("people")
LABS = {lab: Movable(f"lab.{lab}") for lab in "AB"}
CUTOFF = Slider("cutoff", "Lowest score admitted", 25, 25, 65)
AVERAGES = Toggle("averages", "Show the average of each fifth")


@cache
def _noise() -> Array:
    """A row for each run of the experiment."""
    return SIGMA * fitlens.RandomStream(253).normal((1 + REPEATS, len(PLACES)))


def _axes(noise: Array) -> tuple[Axis, Axis]:
    """With room for every range of doses."""
    extremes = (_true_height(MIDDLE + PLACES * end) + noise for end in (NARROWEST, WIDEST))
    return still_axis("Fertiliser (g)", -4, 104), still_axis("Height (cm)", 0, 80, *extremes)


def _experiment(state: State, points: Movable, width: Slider) -> tuple[Array, Array, Axis, Axis]:
    """The doses, the heights and their axes."""
    dose, noise = MIDDLE + PLACES * width(state), points.apply(state, PLACES, _noise()[0])[1]
    return dose, _true_height(dose) + noise, *_axes(noise)


def _true_line(across: Axis) -> Mark:
    ends = marks.across(across, 2)
    return marks.path(
        ends, _true_height(ends), "explained", 2, dashed=True, legend="True", reveals=NOTHING
    )


def _plant_data(dose: Array, height: Array) -> fitlens.Table:
    units = {"Fertiliser": "g", "Height": "cm"}
    return fitlens.Table({"Fertiliser": dose, "Height": height}, units=units)


def helland_limit(widths: Array) -> Array:
    """What R² tends to in a large sample with this spread of x."""
    signal: Array = (SLOPE * widths) ** 2 * PLACES.var()
    return signal / (signal + SIGMA**2)


def widen(state: State) -> Step:
    """A wider range of x raises R², with the same line and noise."""
    width = WIDTH(state)
    dose, height, across, up = _experiment(state, PLANTS, WIDTH)
    fit = fitlens.fit_linear(dose, height)
    content = [
        _true_line(across),
        figures.curve(fit, across, legend="Fitted"),
        movable(PLANTS, dose, height, drag="y"),
    ]
    plot = marks.figure("Height against dose.", across, up, content)
    widths = np.linspace(0, WIDEST, 101)
    limit = float(helland_limit(np.array(width)))
    r2 = np.nan if fit.r2 is None else fit.r2
    curve = marks.figure(
        "R² climbs from 0 towards 1 as the range of doses widens.",
        still_axis("Range of doses (g)", 0, 104),
        still_axis("R²", -0.03, 1.03),
        [
            marks.path(
                widths, helland_limit(widths), "total", legend="Very large sample", reveals=NOTHING
            ),
            marks.points(width, r2, "accent", 1.4, legend="This sample", reveals=STATISTICS),
        ],
    )
    stats = [
        score("r2", "R²", fit.r2, "accent"),
        *statistics(fit, "slope", "s"),
        given(measure("true_slope", "True slope", SLOPE, 1, "explained")),
        given(measure("sigma", "True σ", SIGMA, 1, "explained")),
    ]
    return Step(
        figures=[plot, *veiled(curve)],
        stats=stats,
        controls=veiled(WIDTH.control(state, f"{width:g} g")),
        sentences=[source_note(PLANT_SOURCE, PLANTS(state))],
        givens={"width": f"{width:g}"},
        values={**by_name(stats), "limit": proportion(limit)},
        layout="square",
        data=_plant_data(dose, height),
    )


def uncertain(state: State) -> Step:
    """A narrower range makes the slope less sure."""
    width = REPEAT_WIDTH(state)
    dose, height, across, up = _experiment(state, REPEATED, REPEAT_WIDTH)
    fit = fitlens.fit_linear(dose, height)
    repeats = fitlens.fit_lines(dose, _true_height(dose) + _noise()[1:])
    content = [
        lines(
            across,
            repeats.intercept,
            repeats.slope,
            "fit",
            opacity=0.3,
            legend=f"{REPEATS} repeats",
        ),
        _true_line(across),
        movable(REPEATED, dose, height, drag="y"),
    ]
    description = "The lines from many runs of the experiment fan out as the doses draw together."
    low, high = fit.coefficient_intervals()[1].tolist()
    stats = [
        coefficient("slope", "Slope", fit.coefficients[1]),
        measure("se_slope", "Standard error", fit.standard_errors[1]),
        interval("95% interval", low, high, NUMBERS),
    ]
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=stats,
        controls=veiled(REPEAT_WIDTH.control(state, f"{width:g} g")),
        sentences=[source_note(PLANT_SOURCE, REPEATED(state))],
        values=by_name(stats),
        givens={"width": f"{width:g}", "repeats": str(REPEATS)},
        data=_plant_data(dose, height),
    )


@cache
def _applicants() -> tuple[Array, Array]:
    x, y = fitlens.data_with_r(0.8, 200, seed=4)
    return 55 + 12 * x, 60 + 10 * y


def _group_row(name: str, key: str, fit: fitlens.Fit | None) -> list[str | Stat]:
    return [name, *statistics(fit, "n", "r", "r2", "slope", "s", suffix=key)]


def selection(state: State) -> Step:
    """Selecting on x lowers r, and leaves the slope."""
    shown, cutoff = has_predicted(state, "selection"), CUTOFF(state)
    x, y = APPLICANTS.apply(state, *_applicants())
    admitted = x >= cutoff
    everyone = remembered_fit(x, y)
    chosen = fitlens.fit_linear(x[admitted], y[admitted]) if admitted.sum() > 1 else None
    across, up = still_axis("Entrance score", 20, 90, x), still_axis("Final grade", 28, 92, y)
    content = [
        movable(APPLICANTS, x, y, excluded=np.flatnonzero(~admitted), opacity=0.7),
        figures.curve(everyone, across, "guide", dashed=True, legend="Everyone"),
        *veiled(marks.upright(cutoff, up, "accent", legend="Cut-off")),
    ]
    if chosen:
        content += veiled(figures.curve(chosen, across | {"min": cutoff}, legend="Admitted"))
    rows = [_group_row("Everyone", "", everyone), _group_row("Admitted", "_admitted", chosen)]
    columns = ["", "n", "r", "R²", "Slope", "s"]
    description = "Final grade against entrance score. Those below the cut-off are hollow."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        controls=veiled(CUTOFF.control(state)),
        sentences=[source_note(CONSTRUCTED, APPLICANTS(state))],
        tables=[stat_table("The same rule, in two groups", columns, rows if shown else rows[:1])],
        values=by_name(cell for row in rows for cell in row),
        data=fitlens.Table({"Entrance score": x[admitted], "Final grade": y[admitted]}),
    )


@cache
def _people() -> tuple[Array, Array]:
    random = fitlens.RandomStream(10)
    salt = 4 + 8 * random.uniform(400)
    return salt, 112 + 1.2 * salt + 12 * random.normal(400)


def _averages(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """For each fifth of the rows in order of x: its mean x, and the 95% interval of its mean y."""
    fifths = np.array_split(np.argsort(x), 5)
    means = [fitlens.fit_linear(x[rows], y[rows], degree=0) for rows in fifths]
    low, high = np.array([mean.coefficient_intervals()[0] for mean in means]).T
    return np.array([x[rows].mean() for rows in fifths]), low, high


def low_r2(state: State) -> Step:
    """A very low R² can go with a real trend."""
    x, y = PEOPLE.apply(state, *_people())
    fit = fitlens.fit_linear(x, y)
    across = still_axis("Salt (g a day)", 3.5, 12.5, x)
    up = still_axis("Blood pressure (mmHg)", 80, 165, y)
    content = [movable(PEOPLE, x, y, opacity=0.5), *veiled(figures.curve(fit, across))]
    title = "Everyone" * AVERAGES(state)
    plots = [marks.figure("A wide cloud of people.", across, up, content, title=title)]
    if AVERAGES(state):
        at, lows, highs = _averages(x, y)
        close_up = marks.axis(up["label"], 114, 130, lows, highs)
        description = "The average blood pressure in five groups, by salt, with 95% intervals."
        content = [
            figures.curve(fit, across),
            marks.segments(at, lows, at, highs, "accent", 2.5, reveals=NOTHING),
            marks.points(at, (lows + highs) / 2, "accent", 1.1, symbol=3, legend="Averages"),
        ]
        plots.append(marks.figure(description, across, close_up, content, title="Close up"))
    low, high = fit.coefficient_intervals()[1].tolist()
    if not is_defined(low):
        finding = "Here salt does not vary, so there is no slope to estimate."
    else:
        verdict = "includes zero" if low <= 0 <= high else "is clear of zero"
        finding = (
            f"The slope is {fixed(fit.coefficients[1])} mmHg per gram, and its 95% interval, "
            f"{fixed(low, 2)} to {fixed(high, 2)}, {verdict}."
        )
    found = *statistics(fit, "slope"), summaries.p_value("p", fit.p_value)
    stats = statistics(fit, "n", "r2")
    return Step(
        figures=plots,
        stats=[*stats, *veiled(*found)],
        controls=veiled(AVERAGES.control(state)),
        sentences=[source_note(CONSTRUCTED, PEOPLE(state))],
        givens={"n": str(fit.n), "r2": proportion(fit.r2)},
        values={"finding": finding},
        layout="square",
        data=fitlens.Table(
            {"Salt": x, "Blood pressure": y}, units={"Salt": "g a day", "Blood pressure": "mmHg"}
        ),
    )


def check(state: State) -> Step:
    """Two ranges of x, with one line and the same noise. The words keep to the starting data."""
    plots, stats, first, columns = [], [], [], dict[str, Array]()
    for (lab, points), width, noise in zip(LABS.items(), (90, 16), _noise()[[0, 7]], strict=True):
        dose = MIDDLE + PLACES * width
        grown = _true_height(dose) + noise
        height = points.apply(state, dose, grown)[1]
        start, fit = remembered_fit(dose, grown), remembered_fit(dose, height)
        across, up = _axes(noise)
        up = still_axis(up["label"], up["min"], up["max"], height)
        content = [figures.curve(fit, across), movable(points, dose, height, drag="y")]
        description, key = f"Height against doses that span {width} g.", lab.lower()
        plots.append(marks.figure(description, across, up, content, title=f"Lab {lab}"))
        stats.append(score(f"r2_{key}", f"Lab {lab}: R²", fit.r2))
        first += [score(f"r2_{key}", "R²", start.r2), measure(f"s_{key}", "s", start.s)]
        columns |= {f"Fertiliser {lab}": dose, f"Height {lab}": height}
    return Step(
        plots,
        stats,
        sentences=[source_note(CONSTRUCTED, any(points(state) for points in LABS.values()))],
        givens={r2["name"]: r2["text"] for r2 in first[::2]},
        values=by_name(first),
        layout="square",
        data=fitlens.Table(columns),
        about="the data that the labs reported",
    )


def picture() -> Figure:
    x = np.linspace(0.5, 9.5, 28).round(1)
    y = (1.4 + 0.72 * x + _noise()[0, :28] / 5).round(1)
    inside = np.abs(x - 5) < 1.4
    content = [
        marks.rectangles(3.6, 0, 6.4, 10, "accent", opacity=0.1),
        marks.path([0, 10], [1.4, 8.6], "explained", 2),
        marks.points(x[~inside], y[~inside], "guide", opacity=0.6),
        marks.points(x[inside], y[inside], "accent"),
    ]
    return figures.picture(still_axis("", 0, 10), still_axis("", 0, 10), content)


LESSON = Lesson(
    [PLANTS, WIDTH, REPEATED, REPEAT_WIDTH, APPLICANTS, CUTOFF, PEOPLE, AVERAGES, *LABS.values()],
    {
        "widen": widen,
        "uncertain": uncertain,
        "selection": selection,
        "low-r2": low_r2,
        "check": check,
    },
    picture,
    {
        "widen": {WIDTH: 80},
        "uncertain": {REPEAT_WIDTH: 15},
        "selection": {CUTOFF: 60},
        "low-r2": {AVERAGES: True},
    },
)
