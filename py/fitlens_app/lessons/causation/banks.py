"""Bank robberies rise with unemployment because both rise with population."""

from typing import Any, Literal, NamedTuple

import numpy as np

import fitlens
from fitlens.formatting import state_p

from ... import figures, marks, summaries
from ...fields import Choice, Field, Movable, State, Toggle
from ...marks import Array, Axis, Figure, Mark
from ...results import FIT
from ...view import Stat, fixed, proportion
from ..shared import robbery
from ..shared.drawing import still_axis
from ..shared.lesson import Step, has_predicted, veiled
from ..shared.points import Converted
from ..shared.readouts import by_name, interval, measure, score, stat_table, statistics
from ..shared.robbery import CODES, NAMES, STATES

CALIFORNIA = CODES.index("CA")
POPULATION: Array = STATES["Population"]
MILLIONS = POPULATION / 1000
LARGEST_FIRST = np.argsort(-POPULATION)
UNEMPLOYED, ROBBERIES = "Unemployed (thousands)", "Bank robberies"

MEASURE = Choice("measure", "Show", {"counts": "Counts", "rates": "Rates"})


def _per_count(state: State) -> tuple[Array, Array]:
    """What turns counts into the measure on screen: a percentage, and a number per million."""
    ones = np.ones_like(POPULATION)
    return (100 / POPULATION, 1 / MILLIONS) if MEASURE(state) == "rates" else (ones, ones)


def _as_counts(state: State, index: int, x: float, y: float) -> tuple[float, float]:
    per_x, per_y = _per_count(state)
    return x / per_x[index], y / per_y[index]


COUNTED, COMPARED, ADJUSTED = (
    Movable("states"),
    Movable("states-california"),
    Movable("states-partial"),
)
JOBLESS, ROBBED = Movable("unemployed"), Movable("robberies")
RATED = Converted("states-rates", _as_counts)
OMIT = {
    step: Toggle(f"omit.{step}", "Leave out California", default=step == "population")
    for step in ("california", "population", "rates", "partial")
}
FIELDS: list[Field[Any]] = [
    COUNTED,
    COMPARED,
    JOBLESS,
    ROBBED,
    RATED,
    ADJUSTED,
    MEASURE,
    *OMIT.values(),
]


class States(NamedTuple):
    """Two columns with a row for each state, and the rows that are left out."""

    x: Array
    y: Array
    omitted: list[int]

    @property
    def kept_y(self) -> Array:
        y = self.y.copy()
        y[self.omitted] = np.nan
        return y

    def fit(self) -> fitlens.LinearFit:
        return fitlens.fit_linear(self.x, self.kept_y)

    def marks(
        self, points: Movable, labelled: int, drag: Literal["y", "xy"] | None = "xy"
    ) -> list[Mark]:
        """The points, with labels on so many of the most populous."""
        rows = LARGEST_FIRST[:labelled]
        style: marks.PointStyle = {
            "id": points.id,
            "names": NAMES,
            "excluded": np.array(self.omitted, int),
        }
        if drag:
            style["drag"] = drag
        return [
            marks.points(self.x, self.y, **style),
            marks.labels(self.x[rows], self.y[rows], [CODES[row] for row in rows]),
        ]

    def data(self) -> fitlens.Table:
        columns = {"Unemployed": self.x, "Robberies": self.y, "Population": POPULATION}
        return self.table(columns, {"Unemployed": "thousands", "Population": "thousands"})

    def table(self, columns: dict[str, Array], units: dict[str, str]) -> fitlens.Table:
        named = {**columns, "State": np.array(NAMES, dtype=object)}
        kept = {name: np.delete(column, self.omitted) for name, column in named.items()}
        return fitlens.Table(kept, units=units)


def _counts(state: State, points: Movable, step: str = "") -> States:
    x, y = points.apply(state, STATES["Unemployed"], STATES["Robbery"])
    return States(x, y, [CALIFORNIA] if step and OMIT[step](state) else [])


def _count_axes(states: States) -> tuple[Axis, Axis]:
    return still_axis(UNEMPLOYED, -20, 800, states.x), still_axis(ROBBERIES, -100, 2400, states.y)


def _evidence(test: fitlens.Correlation, opening: str = "Here r =") -> str:
    """What a test of r finds, in words."""
    if test.r is None or test.p_value is None:
        return "One of the two does not vary here, so r is undefined."
    result = f"{opening} {proportion(test.r)} ({state_p(test.p_value)})"
    if test.p_value >= 0.05:
        return f"{result}, which chance alone could well give."
    sign = "negative" if test.r < 0 else "positive"
    return f"{result}: a {sign} link, more than chance usually gives."


def robberies(state: State) -> Step:
    """The strong correlation of the counts."""
    states = _counts(state, COUNTED)
    test, fit = fitlens.correlate(states.x, states.y), states.fit()
    across, up = _count_axes(states)
    content = [figures.curve(fit, across), *states.marks(COUNTED, 8)]
    description = "Bank robberies against the number unemployed, in each US state."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=[*statistics(fit, "n", "r"), summaries.p_value("p", test.p_value)],
        values={"r": proportion(test.r), "evidence": _evidence(test)},
        sentences=[robbery.note(COUNTED(state))],
        data=states.data(),
    )


def california(state: State) -> Step:
    """The same, with and without the largest state."""
    states = _counts(state, COMPARED, "california")
    whole, rest = (states._replace(omitted=rows).fit() for rows in ([], [CALIFORNIA]))
    across, up = _count_axes(states)
    lines = [figures.curve(whole, across, legend="With California")]
    if states.omitted:
        lines = [
            figures.curve(whole, across, "excluded", dashed=True, legend="With California"),
            figures.curve(rest, across, legend="Without"),
        ]
    description = "Robberies against the number unemployed, with and without California."
    stats = statistics(rest if states.omitted else whole, "n", "r", "slope")
    cooks = measure(
        "cooks_distance", "California’s Cook’s distance", whole.cooks_distance[CALIFORNIA], 2
    )
    return Step(
        figures=[marks.figure(description, across, up, [*lines, *states.marks(COMPARED, 8)])],
        stats=[*stats, *veiled(cooks)],
        controls=veiled(OMIT["california"].control(state)),
        values={
            "r_with": proportion(whole.r),
            "r_without": proportion(rest.r),
            "slope_with": fixed(whole.coefficients[1]),
            "slope_without": fixed(rest.coefficients[1]),
            "cooks": cooks,
        },
        sentences=[robbery.note(COMPARED(state))],
        about="the real counts, before any changes",
        data=states.data(),
    )


def population(state: State) -> Step:
    """Each count against population."""
    shown = has_predicted(state, "population")
    omitted = [CALIFORNIA] if OMIT["population"](state) else []
    jobless = States(MILLIONS, JOBLESS.apply(state, MILLIONS, STATES["Unemployed"])[1], omitted)
    robbed = States(MILLIONS, ROBBED.apply(state, MILLIONS, STATES["Robbery"])[1], omitted)
    counts = States(jobless.y, robbed.y, omitted)
    moved = JOBLESS(state) or ROBBED(state)

    def against_population(states: States, points: Movable, up: Axis) -> Figure:
        across = still_axis("Population (millions)", -1, 32)
        content = [figures.curve(states.fit(), across), *states.marks(points, 3, drag="y")]
        return marks.figure(f"{up['label']} against population.", across, up, content)

    columns = {"Robberies": robbed.kept_y, "Unemployed": jobless.kept_y, "Population": POPULATION}
    matrix = fitlens.correlation_matrix(columns)

    def cell(row: int, column: int) -> str | Stat:
        name = f"r_{matrix.names[column]}_{matrix.names[row]}".lower()
        return score(name, "r", float(matrix.r[row, column])) if column < row else ""

    rows: list[list[str | Stat]] = [[matrix.names[k], cell(k, 0), cell(k, 1)] for k in (1, 2)]
    caption = f"Correlations, {'without' if omitted else 'with'} California"
    values = by_name(cell for row in rows for cell in row)
    jobless_axis, robbed_axis = _count_axes(counts)
    if not shown:
        content = [figures.curve(counts.fit(), jobless_axis), *counts.marks(ROBBED, 8, drag="y")]
        plot = marks.figure("Robberies against the unemployed.", jobless_axis, robbed_axis, content)
        return Step(
            [plot],
            statistics(counts.fit(), "n", "r"),
            values=values,
            sentences=[robbery.note(moved)],
            data=counts.data(),
        )
    return Step(
        figures=[
            against_population(jobless, JOBLESS, jobless_axis),
            against_population(robbed, ROBBED, robbed_axis),
        ],
        controls=[OMIT["population"].control(state)],
        tables=[stat_table(caption, ["", *matrix.names[:2]], rows)],
        values=values,
        sentences=[robbery.note(moved)],
        data=counts.data(),
    )


def rates(state: State) -> Step:
    """Divided by population, the counts are hardly related."""
    as_rates = MEASURE(state) == "rates"
    counts = _counts(state, RATED, "rates")
    per_x, per_y = _per_count(state)
    states = counts._replace(x=counts.x * per_x, y=counts.y * per_y)
    across, up = _count_axes(states)
    data = states.data()
    if as_rates:
        across = still_axis("Unemployed (% of residents)", 0.9, 3.9, states.x)
        up = still_axis("Bank robberies per million residents", -4, 84, states.y)
        units = {"Unemployed": "% of residents", "Robberies": "per million residents"}
        data = states.table(dict(zip(units, states[:2], strict=True)), units)
    large = LARGEST_FIRST[:10]
    content = [
        figures.curve(states.fit(), across),
        marks.points(
            states.x[large],
            states.y[large],
            "accent",
            2,
            opacity=0.3,
            legend="The ten most populous",
        ),
        *states.marks(RATED, len(large) if as_rates else 8),
    ]
    test = fitlens.correlate(states.x, states.kept_y)
    low, high = test.interval or (None, None)
    stats = [
        score("r", "r", test.r),
        summaries.p_value("p", test.p_value),
        interval("95% interval", low, high),
    ]
    of_rates = fitlens.correlate(counts.x / POPULATION, counts.kept_y / POPULATION)
    ends = [fixed(end, 2) for end in of_rates.interval or ()]
    return Step(
        figures=[marks.figure(f"{up['label']} against {across['label']}.", across, up, content)],
        stats=stats,
        controls=veiled(MEASURE.control(state), OMIT["rates"].control(state)),
        values={
            "evidence": _evidence(of_rates, "For the rates, r ="),
            "interval": "Its 95% interval runs from {} to {}.".format(*ends) if ends else "",
        },
        sentences=[robbery.note(RATED(state))],
        data=data,
    )


def partial(state: State) -> Step:
    """The correlation of what population leaves unexplained."""
    states = _counts(state, ADJUSTED, "partial")
    fit = states.fit()
    across, up = _count_axes(states)
    content = [figures.curve(fit, across), *states.marks(ADJUSTED, 4)]
    plot = marks.figure("Robberies against the unemployed.", across, up, content, title="Counts")

    def beyond_population(values: Array) -> Array:
        line = States(POPULATION, values, states.omitted).fit()
        return values - line.predict(POPULATION)

    extra = states._replace(x=beyond_population(states.x), y=beyond_population(states.y))
    extra_across = still_axis("Extra unemployed (thousands)", -100, 140, extra.x)
    extra_up = still_axis("Extra robberies", -700, 1700, extra.y)
    adjusted = marks.figure(
        "Robberies against the unemployed, each less what the state's population predicts.",
        extra_across,
        extra_up,
        [figures.curve(extra.fit(), extra_across), *extra.marks(ADJUSTED, 6, drag=None)],
        title="Beyond what population predicts",
        reveals=FIT,
    )
    test = fitlens.partial_correlation(states.x, states.kept_y, POPULATION)
    found = score("partial_r", "Partial r", test.r), summaries.p_value("partial_p", test.p_value)
    return Step(
        figures=[plot, *veiled(adjusted)],
        stats=[*statistics(fit, "r"), *veiled(*found)],
        controls=veiled(OMIT["partial"].control(state)),
        values={"evidence": _evidence(test, "Here the partial r is")},
        layout="square",
        sentences=[robbery.note(ADJUSTED(state))],
        data=states.data(),
    )
