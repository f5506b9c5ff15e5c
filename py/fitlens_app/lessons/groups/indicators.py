"""Two groups, coded 0 and 1: a difference of means, parallel lines, and lines that part."""

from functools import cache
from typing import NamedTuple

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import Movable, Slider, State, Toggle
from ...marks import Array, Colour, Figure
from ...results import EQUATION, FIT
from ...view import fixed, sentence
from ..shared.drawing import still_axis
from ..shared.examples import PENGUINS, penguins
from ..shared.handles import Handle
from ..shared.lesson import Step, source_note, veiled
from ..shared.points import movable
from ..shared.readouts import by_name, coefficient, measure, statistics
from ..shared.wording import plus

BIRDS = Movable("penguins")
RECODE = Toggle("recode", "Code females as 1")
ADJUST = Toggle("adjust", "Allow for flipper length")
INTERACT = Toggle("interact", "Add the interaction")
AT = Slider("at", "Compare at", 215, 205, 225)
WHERE = Slider("where", "Compare at", 208, 190, 230)
AT_HANDLE, WHERE_HANDLE = Handle(AT), Handle(WHERE)
FIELDS = (BIRDS, RECODE, ADJUST, INTERACT, AT, WHERE, AT_HANDLE, WHERE_HANDLE)

COLOURS: tuple[Colour, Colour] = ("series2", "series3")
GENTOOS = "Species == 'Gentoo' and (Sex == 'female' or Sex == 'male')"


class Groups(NamedTuple):
    """Penguins in two groups. The `indicator` is 1 for the second of the `names`."""

    names: tuple[str, str]
    flipper: Array
    mass: Array
    indicator: Array
    source: str


def _sexes() -> Groups:
    birds = penguins(GENTOOS)
    is_male = (birds["Sex"] == "male").astype(float)
    source = f"Gentoos of the {PENGUINS}"
    return Groups(("Female", "Male"), birds["Flipper length"], birds["Body mass"], is_male, source)


def _species() -> Groups:
    birds = penguins("Species != 'Chinstrap' and `Body mass` > 0")
    is_gentoo = (birds["Species"] == "Gentoo").astype(float)
    flipper, mass = birds["Flipper length"], birds["Body mass"]
    return Groups(("Adélie", "Gentoo"), flipper, mass, is_gentoo, PENGUINS)


def indicator(state: State) -> Step:
    """The line through two groups joins their means."""
    birds = _sexes()
    x = 1 - birds.indicator if RECODE(state) else birds.indicator
    _, y = BIRDS.apply(state, x, birds.mass)
    fit, zero, one = fitlens.fit_linear(x, y), *birds.names[:: -1 if RECODE(state) else 1]
    across = marks.axis(f"{zero} = 0, {one} = 1", -0.4, 1.4, pad=0)
    means = np.array([y[x == code].mean() for code in (0, 1)])
    content = [
        *(
            movable(
                BIRDS,
                np.where(birds.indicator == k, x, np.nan),
                y,
                COLOURS[k],
                symbol=k,
                drag="y",
                opacity=0.5,
            )
            for k in (0, 1)
        ),
        marks.segments([-0.12, 0.88], means, [0.12, 1.12], means, "total", 3, legend="Mean"),
        *veiled(
            figures.curve(fit, across),
            marks.segments(0, means[0], 1, means[0], "guide", dashed=True),
        ),
    ]
    stats = [
        measure("mean_0", f"{zero} mean (g)", means[0], 0),
        measure("mean_1", f"{one} mean (g)", means[1], 0),
        *veiled(coefficient("slope", "Slope", fit.coefficients[1], 0, "fit")),
    ]
    up = still_axis("Body mass (g)", 3500, 6700, y)
    return Step(
        figures=[marks.figure("Body mass for each sex, with the means.", across, up, content)],
        stats=stats,
        controls=[RECODE.control(state)],
        sentences=[source_note(birds.source, BIRDS(state))],
        givens={"zero": zero.lower(), "one": one.lower()},
        values=by_name([*stats, coefficient("intercept", "", fit.coefficients[0], 0)]),
        data=fitlens.Table({one: x, "Body mass": y}, units={"Body mass": "g"}),
        about="males coded as 1",
    )


def _columns(birds: Groups, terms: int) -> dict[str, Array]:
    """The first few of the indicator, flipper length and their product."""
    name = birds.names[1]
    product = birds.indicator * birds.flipper
    columns = {name: birds.indicator, "Flipper": birds.flipper, f"{name} × Flipper": product}
    return dict(list(columns.items())[:terms])


@cache
def _fit(by_species: bool, terms: int) -> fitlens.LinearFit:
    birds = _species() if by_species else _sexes()
    return fitlens.fit_linear(_columns(birds, terms), birds.mass)


def _two_lines(by_species: bool, terms: int, at: float) -> Step:
    """Each group's line under a model of so many terms, and the gap between them at one x."""
    birds, fit = _species() if by_species else _sexes(), _fit(by_species, terms)
    b0, shift, slope, extra = np.pad(fit.coefficients, (0, 3 - terms))
    across = marks.axis("Flipper length (mm)", birds.flipper)
    up = marks.axis("Body mass (g)", birds.mass)

    def height(code: int, x: Array | float) -> Array:
        return np.asarray(b0 + shift * code + (slope + extra * code) * x)

    ends = marks.across(across, 2)
    content = (WHERE_HANDLE if by_species else AT_HANDLE).at(at, up)
    for k, name in enumerate(birds.names):
        own = birds.indicator == k
        content += [
            marks.points(
                birds.flipper[own], birds.mass[own], COLOURS[k], 1, k, opacity=0.6, legend=name
            ),
            marks.path(ends, height(k, ends), COLOURS[k]),
        ]
    content.append(marks.segments(at, height(0, at), at, height(1, at), "accent", 5))

    gap = coefficient("coefficient_gap", "Gap (g)", shift + extra * at, 0, "accent")
    slopes = [
        coefficient(f"slope_{k}", f"{name} slope", slope + extra * k, 1, COLOURS[k])
        for k, name in enumerate(birds.names)
    ]
    columns = _columns(birds, terms)
    parts = [
        f"{plus(b, 2 * bool(k))} × {name}"
        for k, (b, name) in enumerate(zip(fit.coefficients[1:], columns, strict=True))
    ]
    heights = (f"{name} {fixed(float(height(k, at)), 0)} g" for k, name in enumerate(birds.names))
    description = "Body mass against flipper length, with a line for each group."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=[gap, *slopes],
        sentences=[
            sentence(f"Predicted mass = {fixed(b0, 0)} {' '.join(parts)}", "equation", EQUATION),
            sentence(f"At {at:g} mm: {', '.join(heights)}.", reveals=FIT + EQUATION),
            source_note(birds.source),
        ],
        values=by_name([gap, *slopes]),
        data=fitlens.Table({"Body mass": birds.mass, **columns}, units={"Body mass": "g"}),
        model={"y": "0", "x": "1", "also": [str(k + 1) for k in range(1, terms)]},
    )


def parallel(state: State) -> Step:
    """The gap between the sexes, before and after allowing for size."""
    step = _two_lines(False, 1 + ADJUST(state), AT(state))
    raw, adjusted = (fixed(_fit(False, terms).coefficients[1], 0) for terms in (1, 2))
    return step._replace(
        stats=[step.stats[0], *statistics(_fit(False, 1 + ADJUST(state)), "r2")],
        controls=[AT.control(state, f"{AT(state):g} mm"), *veiled(ADJUST.control(state))],
        givens={"raw": raw},
        values={"adjusted": adjusted},
        about="allowing for flipper length",
    )


def interaction(state: State) -> Step:
    """A product term gives each species its own slope."""
    step = _two_lines(True, 2 + INTERACT(state), WHERE(state))
    _, _, slope, extra = _fit(True, 3).coefficients
    rates = {"adelie": slope, "gentoo": slope + extra, "extra": extra}
    return step._replace(
        stats=[*step.stats, *statistics(_fit(True, 2 + INTERACT(state)), "r2")],
        controls=[WHERE.control(state, f"{WHERE(state):g} mm"), *veiled(INTERACT.control(state))],
        values={name: fixed(rate, 1) for name, rate in rates.items()},
        about="adding the interaction",
    )


def check(state: State) -> Step:
    """The parallel lines again, to be put into words."""
    step, fit = _two_lines(False, 2, AT(state)), _fit(False, 2)
    return step._replace(
        stats=[step.stats[0], *statistics(fit, "r2")],
        controls=[AT.control(state, f"{AT(state):g} mm")],
        givens={
            "b": fixed(fit.coefficients[1], 0),
            "raw": fixed(_fit(False, 1).coefficients[1], 0),
        },
    )


def picture() -> Figure:
    """Two groups on parallel lines."""
    x, across = np.arange(1.0, 10), marks.axis("", 0, 10, pad=0)
    content = []
    for k, start in enumerate((1, 4.5)):
        y = np.round(start + 0.45 * x + 0.7 * np.sin(2.4 * x + k), 1)
        content += [
            marks.path([0, 10], [start, start + 4.5], COLOURS[k], 2),
            marks.points(x, y, COLOURS[k], symbol=k),
        ]
    return figures.picture(across, across, content)
