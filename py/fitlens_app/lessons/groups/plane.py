"""Two numeric predictors: a slice at one value of the first, and the plane of all such slices."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

import fitlens

from ... import figures, marks
from ...fields import Command, Move, Slider, State, Toggle
from ...marks import Array, Colour, Mark
from ...results import FIT, NOTHING
from ...view import Stat, fixed, sentence
from ..shared.cloud import FixedCloud
from ..shared.examples import PENGUINS, mass_against, penguins
from ..shared.lesson import Step, only_if, source_note, veiled
from ..shared.readouts import by_name, coefficient, statistics

FLIPPER, BILL, MASS = "Flipper length", "Bill length", "Body mass"
# The ends of the box in which the plane is drawn.
BOX = {FLIPPER: (170, 232), BILL: (31, 61), MASS: (2400, 6400)}
HANDLE_REACH = 1.45

HOLD = Toggle("hold", "Hold flipper length fixed")
HELD = Slider("held", "Flipper length", 195, 180, 225)
TURN = Slider("turn", "Turn", 40, -90, 90)
TILT = Slider("tilt", "Tilt", 20, 0, 40)


def _spin(state: State, action: Move) -> State:
    """Turn the box so that its handle is under the pointer."""
    sine = min(max(action["x"] / HANDLE_REACH, -1), 1)
    return TURN.set(state, round(math.degrees(math.asin(sine))))


SPIN = Command("spin", _spin)
FIELDS = (HOLD, HELD, TURN, TILT, SPIN)


@cache
def _fit() -> fitlens.LinearFit:
    birds = penguins()
    return fitlens.fit_linear({name: birds[name] for name in (FLIPPER, BILL)}, birds[MASS])


def _height(flipper: ArrayLike, bill: ArrayLike) -> Array:
    intercept, per_flipper, per_bill = _fit().coefficients
    return np.asarray(intercept + per_flipper * np.asarray(flipper) + per_bill * np.asarray(bill))


def _table() -> fitlens.Table:
    birds, names = penguins(), (BILL, MASS, FLIPPER)
    return fitlens.Table({n: birds[n] for n in names}, units={n: birds.unit(n) for n in names})


def _per_bill(label: str) -> Stat:
    return coefficient("coefficient_bill", label, _fit().coefficients[2], 1, "accent")


def held_fixed(state: State) -> Step:
    """Among penguins with about the same flipper, bill length says little about mass."""
    cloud, at, is_held = FixedCloud(mass_against(penguins(), BILL)), HELD(state), HOLD(state)
    near, ends = np.abs(penguins()[FLIPPER] - at) <= 3, marks.across(cloud.across, 2)
    content = [
        marks.points(cloud.x, cloud.y, opacity=0.2 if is_held else 0.45),
        figures.curve(cloud.fit, cloud.across, dashed=is_held, legend="Bill alone"),
        marks.points(cloud.x[near], cloud.y[near], "accent", symbol=3, legend="Alike in flipper"),
        *only_if(is_held, marks.path(ends, _height(at, ends), "accent", 3)),
    ]
    alone = coefficient(
        "coefficient_alone", "Bill alone (g per mm)", cloud.fit.coefficients[1], 1, "fit"
    )
    held = _per_bill("Flipper fixed")
    description = "Body mass against bill length, with one flipper length picked out."
    return Step(
        figures=[marks.figure(description, cloud.across, cloud.up, content)],
        stats=[alone, *only_if(is_held, held), *statistics(_fit() if is_held else cloud.fit, "r2")],
        controls=[
            HELD.control(state, f"{at - 3:g} to {at + 3:g} mm"),
            *veiled(HOLD.control(state)),
        ],
        sentences=[cloud.note()],
        givens={"about": fixed(alone["value"], 0)},
        values=by_name([alone, held]),
        data=_table(),
        model={"also": ["2"]} if is_held else None,
        about="holding flipper length fixed",
    )


class Camera:
    """Draws the box on the flat screen, turned about its upright and tilted towards the reader."""

    def __init__(self, turn: float, tilt: float) -> None:
        self.turn, self.tilt = math.radians(turn), math.radians(tilt)

    def flatten(self, u: ArrayLike, v: ArrayLike, w: ArrayLike) -> tuple[Array, Array]:
        """Screen places, for coordinates that run from −1 to 1 across the box."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        u, v, w = np.broadcast_arrays(u, v, w)
        depth = u * sin + v * cos
        return u * cos - v * sin, w * math.cos(self.tilt) + depth * math.sin(self.tilt)

    def off_edge(self, slopes: Array) -> float:
        """The angle in degrees between the line of sight and a plane with these two slopes."""
        widths = np.ptp(list(BOX.values()), axis=1)
        normal = np.append(slopes, -1) * widths
        level = math.cos(self.tilt)
        sight = [math.sin(self.turn) * level, math.cos(self.turn) * level, -math.sin(self.tilt)]
        return math.degrees(math.asin(abs(normal.dot(sight)) / math.hypot(*normal)))

    def place(self, *measurements: ArrayLike) -> tuple[Array, Array]:
        """Screen places, for flipper lengths, bill lengths and masses."""
        u, v, w = (
            2 * (np.asarray(values) - low) / (high - low) - 1
            for values, (low, high) in zip(measurements, BOX.values(), strict=True)
        )
        return self.flatten(u, v, w)


def _rules(camera: Camera, flipper: Array, bill: Array, colour: Colour, legend: str) -> Mark:
    """Lines on the plane, from the places in the arrays' first row to those in the second."""
    (x0, x1), (y0, y1) = camera.place(flipper, bill, _height(flipper, bill))
    return marks.segments(x0, y0, x1, y1, colour, 1.5, legend=legend)


def _frame(camera: Camera) -> list[Mark]:
    """The floor and one upright of the box, with the axes' names."""
    floor = camera.flatten([-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1], -1)
    upright = camera.flatten(-1, 1, [-1, 1])
    names = camera.flatten([0.9, -1.3, -1], [-1.15, 0.7, 1], [-1, -1, 1])
    return [
        *(marks.path(*edge, "guide", 1.2, reveals=NOTHING) for edge in (floor, upright)),
        marks.labels(*names, ["Long flipper", "Long bill", "Heavy"]),
    ]


def plane(state: State) -> Step:
    """The fit as a plane, which can be turned until it is seen edge on."""
    birds, camera = penguins(), Camera(TURN(state), TILT(state))
    along_bill = np.meshgrid(np.linspace(*BOX[FLIPPER], 7), BOX[BILL])
    bills, flippers = np.meshgrid(np.linspace(*BOX[BILL], 7), BOX[FLIPPER])
    handle = camera.flatten(0, -HANDLE_REACH, -1)
    ring = np.linspace(-np.pi / 2, np.pi / 2, 30) - camera.turn
    track = camera.flatten(HANDLE_REACH * np.sin(ring), -HANDLE_REACH * np.cos(ring), -1)
    content = [
        marks.path(*track, "guide", 1, dashed=True, reveals=NOTHING),
        marks.points(*camera.place(birds[FLIPPER], birds[BILL], birds[MASS]), opacity=0.45),
        _rules(camera, flippers, bills, "fit", "Bill fixed"),
        _rules(camera, along_bill[0], along_bill[1], "accent", "Flipper fixed"),
        *_frame(camera),
        marks.points(*handle, "accent", 1.8, 3, id=SPIN.id, drag="x", names=["Turn the plane"]),
    ]
    across, up = (
        marks.axis("", *ends, ticks=False, pad=0) for ends in ((-1.65, 1.65), (-1.9, 1.7))
    )
    stats = [
        coefficient("coefficient_flipper", "Flipper (g per mm)", _fit().coefficients[1], 1, "fit"),
        _per_bill("Bill (g per mm)"),
    ]
    angle = camera.off_edge(_fit().coefficients[1:])
    description = "Body mass against flipper and bill length in three dimensions, with their plane."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=[*stats, *statistics(_fit(), "r2")],
        controls=[f.control(state, f"{fixed(f(state), 0)}°") for f in (TURN, TILT)],
        sentences=[
            sentence(f"Your view is {angle:.0f}° from edge on.", reveals=FIT),
            source_note(PENGUINS),
        ],
        values=by_name(stats),
        data=_table(),
        model={"also": ["2"]},
    )
