"""Groups that reverse a slope, and one more lurking variable for the reader to find."""

from functools import cache
from typing import Any

import numpy as np

import fitlens
from fitlens.formatting import format_list

from ... import datasets, figures, marks
from ...fields import Movable, Slider, State, Toggle
from ...marks import Array, Figure
from ...results import EQUATION
from ...view import fixed, is_defined, proportion
from ..shared.drawing import still_axis
from ..shared.fitting import remembered_fit
from ..shared.handles import Handle
from ..shared.lesson import CONSTRUCTED, Step, only_if, slots, source_note, veiled
from ..shared.points import movable
from ..shared.readouts import measure, score, statistics

BIRDS = Movable("penguins")
BY_SPECIES = Toggle("by-species", "Separate the species")
CREW = Slider("crew", "Firefighters", 30, 5, 40)
CREW_HANDLE = Handle(CREW)
FIELDS = (BIRDS, BY_SPECIES, CREW, CREW_HANDLE)


@cache
def _penguins() -> tuple[Array, Array, Any]:
    birds = datasets.load("penguins").table
    measured = ~np.isnan(birds["Bill length"])
    return birds["Bill length"][measured], birds["Bill depth"][measured], birds["Species"][measured]


def _reversal(overall: float, within: list[float]) -> str:
    if not all(map(is_defined, [overall, *within])):
        return "Here bill length does not vary in some group, so it has no slope."
    slopes = format_list(fixed(slope, 2) for slope in within)
    contrast = "yet" if all(slope * overall < 0 for slope in within) else "and"
    return f"The slope is {fixed(overall, 2)} overall, {contrast} {slopes} within the species."


def penguins(state: State) -> Step:
    """A slope that reverses within each species."""
    lengths, depths, species = _penguins()
    x, y = BIRDS.apply(state, lengths, depths)
    fit = fitlens.fit_linear(x, y)
    across = still_axis("Bill length (mm)", 30, 62, x)
    up = still_axis("Bill depth (mm)", 12, 23, y)
    clouds, lines, stats, slopes = [], [], [], []
    for k, name in enumerate(("Adélie", "Chinstrap", "Gentoo")):
        own, colour = species == name, marks.SERIES[k + 1]
        within = remembered_fit(x[own], y[own])
        ends = np.array([x[own].min(), x[own].max()])
        clouds.append(
            movable(BIRDS, np.where(own, x, np.nan), y, colour, symbol=k, legend=name, opacity=0.65)
        )
        lines.append(marks.path(ends, within.predict(ends), colour, 3))
        stats.append(score(f"r_{k}", f"{name}: r", within.r, colour))
        slopes.append(float(within.coefficients[1]))
    separate = BY_SPECIES(state)
    content = [movable(BIRDS, x, y, opacity=0.65), figures.curve(fit, across)]
    if separate:
        content = [*clouds, figures.curve(fit, across, dashed=True, legend="All"), *lines]
    description = "Bill depth against bill length" + (", by species." if separate else ".")
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=[score("r", "All: r", fit.r, "fit"), *only_if(separate, *stats)],
        controls=veiled(BY_SPECIES.control(state)),
        sentences=[source_note(datasets.load("penguins").credit.removesuffix("."), BIRDS(state))],
        givens={"n": str(fit.n)},
        values=slots(EQUATION, reversal=_reversal(float(fit.coefficients[1]), slopes)),
        data=fitlens.Table(
            {"Bill length": x, "Bill depth": y, "Species": species},
            units={"Bill length": "mm", "Bill depth": "mm"},
        ),
        model={"group": "2"} if separate else None,
    )


def check(state: State) -> Step:
    """Sliding down the line tempts the reader to take a prediction for an effect."""
    size, noise_x, noise_y = fitlens.RandomStream(5).uniform((3, 40))
    crew, damage = np.round(4 + 30 * size + 8 * noise_x), 10 + 300 * size + 90 * noise_y
    fit = fitlens.fit_linear(crew, damage)
    across, up = (
        still_axis("Firefighters sent", 0, 45, crew),
        still_axis("Damage ($1000)", 0, 420, damage),
    )
    content = [figures.curve(fit, across), marks.points(crew, damage)]
    content += CREW_HANDLE.reading(CREW(state), fit, across, up)
    description = "Damage rises with the number of firefighters."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        sentences=[source_note(CONSTRUCTED)],
        stats=[
            *statistics(fit, "n", "r"),
            measure("prediction", "Predicted damage ($1000)", fit.predict(CREW(state)), 0, "fit"),
        ],
        controls=[CREW.control(state)],
        givens={"r": proportion(fit.r)},
        data=fitlens.Table({"Firefighters": crew, "Damage": damage}, units={"Damage": "$1000"}),
        about="what causes the damage, which the line cannot tell",
    )


def picture() -> Figure:
    content = [marks.path([0, 10], [8.2, 1.8], "guide", 2, dashed=True)]
    along, scatter = np.linspace(-1.2, 1.2, 7), np.array([3, -5, 6, -2, -6, 5, -2]) / 10
    for k, (x, y) in enumerate([(2, 7.2), (5, 5), (8, 2.8)]):
        colour, ends = marks.SERIES[k + 1], along[[0, -1]] * 1.2
        content += [
            marks.path(x + ends, y + 1.3 * ends, colour, 2),
            marks.points(
                np.round(x + along, 1), np.round(y + 1.3 * along + scatter, 1), colour, symbol=k
            ),
        ]
    return figures.picture(marks.axis("", 0, 10, pad=0), marks.axis("", 0, 10, pad=0), content)
