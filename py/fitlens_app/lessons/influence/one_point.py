"""Add one point to a cloud: at six places, anywhere by hand, and everywhere on a map."""

from collections.abc import Collection

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Choice, Movable, Part, State, Toggle
from ...marks import Figure, Mark
from ...results import ANY_RESULT, EQUATION, NOTHING, STATISTICS
from ...view import Control, fixed, sentence
from ..shared.cloud import FARTHEST, Cloud
from ..shared.drawing import Bar, bars, cell_centres, misses, still_axis
from ..shared.lesson import Step, has_predicted, only_if, veiled
from ..shared.own_data import OWN_DATA, Pair, UnsuitedError, chosen
from ..shared.readouts import by_name
from .trial import CLOUDS, Place, Trial, counterpart, example

EXPERIMENTS: dict[str, Place] = {
    f"({x:g}, {y:g})": (x, y) for x, y in [(7.5, 15), (10, 6), (5, 9), (13, 9), (1, 9), (1, 1)]
}
ALL = "all"
FAR_BELOW = (14, 4)

OTHERS = {name: Movable(f"others.{name}", FARTHEST) for name in CLOUDS}
ADDED, FREE, PROBE = (Movable(id, FARTHEST) for id in ("added", "free", "probe"))
RESPONSE = Choice("response", "Cloud", CLOUDS)
EXPERIMENT = Choice(
    "experiment", "Add", {name: name for name in EXPERIMENTS} | {ALL: "All six"}, resets=[ADDED]
)
MAPPED = Choice("mapped", "Map the change in", {"slope": "The slope", "r": "r"})
# Set by the explanation: where "far out, on the line" is depends on the data.
FAR_OUT = Toggle("far-out", "")
FIELDS: list[Part] = [*OTHERS.values(), ADDED, FREE, FAR_OUT, PROBE, RESPONSE, EXPERIMENT, MAPPED]


def with_room(pair: Pair) -> Pair:
    """The reader's data, on axes that hold every added point."""
    if not pair.is_own:
        return pair
    added = (*EXPERIMENTS.values(), FAR_BELOW)
    places = np.transpose([counterpart(pair, place) for place in added])
    axes = (marks.axis("", one.values, more) for one, more in zip(pair[:2], places, strict=True))
    x, y = ((axis["min"], axis["max"]) for axis in axes)
    return pair._replace(x=pair.x._replace(ends=x), y=pair.y._replace(ends=y))


def cloud_of(state: State, name: str = "") -> Cloud:
    """The cloud of this name, or else the chosen one; or the reader's data."""
    name = name or RESPONSE(state)
    return Cloud(state, OTHERS[name], with_room(chosen(state, example(name))))


def trial(state: State, cloud: Cloud, added: Movable, start: Place) -> Trial:
    """The cloud with a point that began at the counterpart of `start`."""
    x, y = added.apply(state, *counterpart(cloud.pair, start))
    return Trial(cloud, x[0], y[0])


def six_trials(cloud: Cloud) -> dict[str, Trial]:
    """Each experiment, with its point unmoved."""
    return {name: trial({}, cloud, ADDED, place) for name, place in EXPERIMENTS.items()}


def cloud_control(state: State) -> list[Control]:
    """The choice between the examples, if they are in use."""
    return only_if(not OWN_DATA(state), RESPONSE.control(state))


def candidates(trials: Collection[Trial], colour: marks.Colour) -> list[Mark]:
    """The places of some added points, each with its coordinates."""
    x, y = np.hstack([one.added for one in trials])
    return [
        marks.points(x, y, colour, 0.9, 3, opacity=0.6),
        marks.labels(x, y, [one.place for one in trials]),
    ]


def small_figure(one: Trial) -> Figure:
    """One of the six plots that are shown together."""
    across, up = one.across | {"label": ""}, one.up | {"label": ""}
    content = [
        figures.curve(one.before, across, dashed=True, width=2),
        figures.curve(one.after, across, "accent"),
        one.cloud.points(),
        marks.points(*one.added, "accent", 1.6, 3),
    ]
    description = f"The points and one more at {one.place}, with the fitted lines."
    title = f"{one.place}: slope {one.pair('slope')[1]['text']}"
    return marks.figure(description, across, up, content, title=title, title_reveals=EQUATION)


def experiments(state: State) -> Step:
    """Which of six points tilts the line most. With all six showing, the words are of that one."""
    cloud = cloud_of(state)
    six = six_trials(cloud)
    strongest = max(six, key=lambda name: six[name].tilt)
    shows_all = EXPERIMENT(state) == ALL and has_predicted(state, "experiments")
    start = EXPERIMENTS.get(EXPERIMENT(state), EXPERIMENTS["(7.5, 15)"])
    one = six[strongest] if shows_all else trial(state, cloud, ADDED, start)
    pairs = [*one.pair("slope"), *one.pair("r"), *one.pair("r2")]
    places = {name: each.place for name, each in six.items()}
    which = f"With the point at {one.place}"
    if shows_all:
        which = f"Of the six, {one.place} tilts the line most. With it"
    menu = EXPERIMENT.menu(state, places | {ALL: "All six"}, cloud.pair.is_own)
    step = Step(
        controls=veiled(menu, *cloud_control(state)),
        sentences=[cloud.note()],
        givens={"middle": places["(7.5, 15)"], "far": places["(1, 9)"], "near": places["(1, 1)"]},
        values={"which": which, **one.trends()},
        data=one.table(),
        asks=six["(1, 9)"].tilt > 1.2 * max(six["(7.5, 15)"].tilt, six["(1, 1)"].tilt),
        about="those three places, in the starting data",
    )
    if shows_all:
        plots = [small_figure(each) for each in six.values()]
        return step._replace(figures=plots, stats=pairs[::2], model={"excluded": [len(one.x) - 1]})
    return step._replace(
        figures=[one.figure(ADDED, *candidates(six.values(), "guide"), asked=True)],
        stats=[veiled(part)[0] if k % 2 else part for k, part in enumerate(pairs)],
    )


def three_measures(state: State) -> Step:
    """Gauges of how far off a point is, how far out, and how much it changes the fit."""
    cloud = cloud_of(state)
    if len(cloud.x) < 5 or not Cloud({}, FREE, cloud.pair).fit.s:
        raise UnsuitedError(
            "To judge what is unusual takes at least five rows, with some scatter about their line."
        )
    one = trial(state, cloud, FREE, (10.5, 8))
    if FAR_OUT(state) and not FREE(state):
        x = counterpart(cloud.pair, EXPERIMENTS["(1, 1)"])[0]
        one = Trial(cloud, x, cloud.fit.predict(x) or 0.0)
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
            one.figure(FREE, centre, reach, miss),
            bars(f"Three gauges. The added point is {one.verdict()}.", gauges, scale, limits),
        ],
        layout="beside",
        stats=measures,
        controls=cloud_control(state),
        sentences=[
            sentence(f"This point is {one.verdict()}.", reveals=STATISTICS),
            cloud.note(),
        ],
        values=by_name(measures),
        data=one.table(),
        about="a point far out on the dashed line",
    )


def change_map(one: Trial, key: str) -> tuple[list[Mark], str]:
    """Shading for what a new point would do at each place, and the extremes in words."""
    across, up = one.across, one.up
    x, y = np.broadcast_arrays(*cell_centres(across, up))
    after = getattr(fitlens.lines_with_point(one.cloud.x, one.cloud.y, x, y), key)
    before = one.pair(key)[0]["value"]
    name = "the slope" if key == "slope" else "r"
    if before is None or np.isnan(after).all():
        return [], f"Without the point {name} is undefined, so there is no change to map."
    change = np.nan_to_num(after - before)
    shade = 0.8 * np.sqrt(np.abs(change) / (np.abs(change).max() or 1))
    ends = [change.argmax(), change.argmin()]
    text = one.cloud.in_slope.text if key == "slope" else fixed
    most, least = (text(before + change.flat[end], 2) for end in ends)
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
    reach = f"from {text(before, 2)} to anywhere between {least} and {most}"
    return content, f"Inside this plot, one point can take {name} {reach}."


def influence_map(state: State) -> Step:
    """What a new point would do, at every place in the plot."""
    cloud = cloud_of(state)
    one = trial(state, cloud, PROBE, (12, 10))
    low, high = cloud.pair.y.ends or (0, 0)
    one.up = still_axis(one.up["label"], low - (high - low) / 2, high + (high - low) / 2, one.y)
    shading, reach = change_map(one, MAPPED(state))
    return Step(
        figures=[one.figure(PROBE, *veiled(*shading))],
        stats=[*one.pair("slope"), *one.pair("r")],
        controls=veiled(MAPPED.control(state), *cloud_control(state)),
        sentences=[cloud.note()],
        values={"reach": reach},
        data=one.table(),
        about="the slope, not r",
    )
