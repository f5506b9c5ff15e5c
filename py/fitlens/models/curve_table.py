"""The named curves. A new one is one entry here; menus and code writers read this table."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..numerics import Array


def _middle_and_range(low: float, high: float) -> tuple[float, float]:
    return low / 2 + high / 2, high - low


class WorkingForm(NamedTuple):
    """A form of a curve that is quick and safe to fit wherever the data lie, as on timestamps.

    Its coefficients A, B and C are near 1, because x is measured from X0 in widths W, and y in its
    largest size Y. One small grid of guesses then suits all data.
    """

    formula: str
    coefficients: tuple[str, ...]  # each reported one from A, B and C, with x's origin at O
    guesses: Callable[[Array], list[list[float]]]  # values of B (and C), given x in working units
    place: Callable[[float, float], tuple[float, float]] = _middle_and_range  # X0, W from x's ends
    moved: str | None = None  # the reported formula with x's origin at O, where that matters
    zero: float = 0.0  # the origin in the textbook's formula


class NamedCurve(NamedTuple):
    """A curve that `fit_curve` knows by name. Only the first three fields are needed."""

    title: str
    formula: str  # as it would be typed
    coefficients: tuple[str, ...]
    on_logs: bool = False  # whether it can be fitted as a line through ln y
    log_x: bool = False  # whether x is never negative, and is best seen on a log axis
    working: WorkingForm | None = None  # Without one, it is searched for as a typed formula is.
    guesses: Callable[[Array], list[list[float]]] | None = None  # values to try first, given x
    conventional: Callable[..., tuple[float, ...]] | None = None  # the same curve, as reported
    caution: Callable[..., str | None] | None = None  # a note, given x and the coefficients
    positive: tuple[str, ...] = ()  # coefficients whose intervals are found on a log scale
    derived: tuple[str, ...] = ()  # what is most often worked out from it, as it would be typed
    opens_on_log_axis: bool = False


def _rates(u: Array) -> list[list[float]]:
    sizes = [0.05 * 1.6**step for step in range(20)]
    return [[*sizes, *(-size for size in sizes)]]


def _quantiles(x: Array, parts: int) -> list[float]:
    """Values that cut x into roughly equal parts."""
    some = np.sort(x[:: 1 + len(x) // 1000])
    return list(some[np.arange(1, parts) * len(some) // parts])


def _steps(u: Array) -> list[list[float]]:
    sizes = [2.5**step for step in range(7)]
    inside = _quantiles(u, 8)
    return [[*sizes, *(-size for size in sizes)], [-1, -0.5, -0.25, 0, 0.25, 0.5, 1, *inside]]


def _halfways(u: Array) -> list[list[float]]:
    """The negative ones put a pole beyond the data, for those that bend upwards."""
    return [[*(10 ** (step / 3) for step in range(-21, 10)), -3, -10, -100]]


def _doses(x: Array) -> list[list[float]]:
    return [[0], [0], _quantiles(x, 10), [0.6, 1.2, 2.5, 5]]


def _in_ratios(low: float, high: float) -> tuple[float, float]:
    return math.sqrt(low) * math.sqrt(high), math.log(high) - math.log(low)


def _pole(x: Array, top: float, halfway: float) -> str | None:
    note = "Km has the opposite sign to x, so the curve has a pole and does not saturate."
    return note if (halfway < 0) == (x.max() > -x.min()) else None


def _moves_away(x: Array, a: float, k: float, c: float) -> str | None:
    note = "k is negative, so the curve moves away from the level c and not towards it."
    return note if k < 0 else None


def _top_above_bottom(bottom: float, top: float, ec50: float, hill: float) -> tuple[float, ...]:
    return (bottom, top, ec50, hill) if top > bottom else (top, bottom, ec50, -hill)


def _beyond_the_doses(x: Array, bottom: float, top: float, ec50: float, hill: float) -> str | None:
    note = "EC50 lies outside the doses, so it is an extrapolation. Widen their range."
    return None if x.min() <= ec50 <= x.max() else note


CURVES = {
    "exponential": NamedCurve(
        "Exponential",
        "a*exp(b*x)",
        ("a", "b"),
        on_logs=True,
        derived=("Doubling time = ln(2)/b", "Half-life = -ln(2)/b", "Time constant = -1/b"),
        working=WorkingForm(
            "Y*(A*exp(B*((x-X0)/W)))",
            ("A*exp(B*((O-X0)/W)+ln(Y))", "B/W"),
            _rates,
            moved="a*exp(b*(x-O))",
        ),
    ),
    "power": NamedCurve(
        "Power",
        "a*x^b",
        ("a", "b"),
        on_logs=True,
        log_x=True,
        working=WorkingForm(
            "Y*(A*(x/X0)^(B/W))",
            ("A*exp(B/W*(ln(O)-ln(X0))+ln(Y))", "B/W"),
            _rates,
            _in_ratios,
            moved="a*(x/O)^b",
            zero=1.0,
        ),
    ),
    "logarithmic": NamedCurve("Logarithmic", "a+b*ln(x)", ("a", "b"), log_x=True),
    "logistic": NamedCurve(
        "Logistic",
        "L/(1+exp(-k*(x-x0)))",
        ("L", "k", "x0"),
        working=WorkingForm("Y*(A/(1+exp(B*(C-(x-X0)/W))))", ("Y*A", "B/W", "X0+W*C"), _steps),
        derived=("Steepest slope = L*k/4",),
    ),
    "saturating": NamedCurve(
        "Michaelis–Menten",
        "Vmax*x/(Km+x)",
        ("Vmax", "Km"),
        working=WorkingForm(
            "Y*(A*(x/W)/(B+x/W))",
            ("Y*A", "W*B"),
            _halfways,
            lambda low, high: (0.0, high if high > -low else low),
        ),
        caution=_pole,
        derived=("Efficiency = Vmax/Km",),
    ),
    "approach": NamedCurve(
        "Approach to a level",
        "a*exp(-k*x)+c",
        ("a", "k", "c"),
        working=WorkingForm(
            "Y*(A*exp(-B*((x-X0)/W))+C)",
            ("A*exp(-B*((O-X0)/W)+ln(Y))", "B/W", "Y*C"),
            _rates,
            lambda low, high: (low, high - low),  # X0 is the lowest x: later, the curve is flat.
            moved="a*exp(-k*(x-O))+c",
        ),
        caution=_moves_away,
        derived=("Half-life = ln(2)/k", "Time constant = 1/k", "Starting value = a + c"),
    ),
    "dose-response": NamedCurve(
        "Dose–response",
        "bottom+(top-bottom)/(1+(EC50/x)^hill)",
        ("bottom", "top", "EC50", "hill"),
        log_x=True,
        guesses=_doses,
        conventional=_top_above_bottom,
        caution=_beyond_the_doses,
        positive=("EC50",),
        derived=("log10 EC50 = log10(EC50)", "EC90 = EC50*9^(1/abs(hill))", "Span = top - bottom"),
        opens_on_log_axis=True,
    ),
    "gaussian": NamedCurve(
        "Gaussian peak",
        "height*exp(-((x-centre)/sd)^2/2)+baseline",
        ("height", "centre", "sd", "baseline"),
        derived=("FWHM = 2*sqrt(2*ln(2))*abs(sd)", "Area = height*abs(sd)*sqrt(2*pi)"),
    ),
    "sine": NamedCurve(
        "Sine",
        "amplitude*sin(2*pi*(x-shift)/period)+midline",
        ("amplitude", "period", "shift", "midline"),
        derived=("Frequency = 1/period", "Angular frequency = 2*pi/period"),
    ),
}
