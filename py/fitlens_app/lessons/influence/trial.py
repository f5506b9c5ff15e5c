"""A cloud, and what one more point does to its line."""

import math

import numpy as np

import fitlens
from fitlens.formatting import format_list, format_number

from ... import datasets, figures, marks
from ...fields import Movable
from ...marks import Figure, Mark
from ...results import EQUATION, STATISTICS
from ...view import Stat, proportion, stat
from ..shared.cloud import Cloud
from ..shared.drawing import still_axis
from ..shared.fitting import remembered_fit
from ..shared.lesson import Slot, veiled
from ..shared.own_data import Pair, Variable
from ..shared.points import movable
from ..shared.readouts import measure
from ..shared.wording import trend

BASE = datasets.load("outlier-base").table
# Climent's two clouds, by the names of their columns.
CLOUDS = {"Y": "Loose", "YY": "Tight"}
LABELS = {"slope": "Slope", "r": "r", "r2": "R²"}
COLOURS: dict[str, marks.Colour] = {"without": "fit", "with": "accent"}
Place = tuple[float, float]


def example(name: str) -> Pair:
    """The loose cloud or the tight one."""
    x, y = Variable("x", "", BASE["X"], (0, 15)), Variable("y", "", BASE[name], (-1, 19))
    return Pair(x, y, "Constructed by J. L. Climent")


def counterpart(pair: Pair, place: Place) -> Place:
    """The place as far out from these data, and off their line, as `place` is for the example."""
    if not pair.is_own:
        return place
    model, (x, y) = example("Y"), pair[:2]
    out = (place[0] - model.x.values.mean()) / np.ptp(model.x.values) * 2
    off = (place[1] - _height(model, place[0])) / model.y.sd
    mean = x.values.mean()
    new_x = mean + out * max(x.values.max() - mean if out > 0 else mean - x.values.min(), x.sd)
    return _rounded(new_x, x), _rounded(_height(pair, new_x) + off * y.sd, y)


def _height(pair: Pair, x: float) -> float:
    return remembered_fit(pair.x.values, pair.y.values).predict(float(x)) or 0.0


def _rounded(value: float, like: Variable) -> float:
    return round(float(value), 1 - math.floor(math.log10(like.sd)))


class Trial:
    """A cloud, and the line through it without and with one more point."""

    def __init__(self, cloud: Cloud, x: float, y: float) -> None:
        self.cloud, self.added = cloud, (np.array([x]), np.array([y]))
        self.x, self.y = np.append(cloud.x, x), np.append(cloud.y, y)
        self.before, self.after = cloud.fit, remembered_fit(self.x, self.y)
        self.across, self.up = (
            still_axis(axis["label"], axis["min"], axis["max"], value)
            for axis, value in ((cloud.across, x), (cloud.up, y))
        )

    @property
    def place(self) -> str:
        """The added point's coordinates."""
        x, y = (
            format_number(round(float(values[-1]), 2 - precision.power), 12, trim=True)
            for values, precision in ((self.x, self.cloud.in_x), (self.y, self.cloud.in_y))
        )
        return f"({x}, {y})"

    @property
    def tilt(self) -> float:
        """How much the point changes the slope, either way."""
        return abs(float(self.after.coefficients[1] - self.before.coefficients[1]))

    def _slope_text(self, slope: float | None) -> str:
        return self.cloud.in_slope.text(slope, 3)

    def pair(self, key: str, suffix: str = "") -> list[Stat]:
        """The slope, r or R², without the point and with it."""
        shown = []
        for fit, (word, colour) in zip((self.before, self.after), COLOURS.items(), strict=True):
            value = fit.coefficients[1] if key == "slope" else getattr(fit, key)
            text = self._slope_text(value) if key == "slope" else proportion(value)
            label = f"{LABELS[key]} {word}"
            reveals = EQUATION if key == "slope" else STATISTICS
            shown.append(stat(f"{key}_{word}{suffix}", label, value, text, colour, reveals))
        return shown

    def trends(self, suffix: str = "") -> dict[str, Slot]:
        """What the point does to the slope and to R², in words."""
        before, after = self.before, self.after
        slope = trend(before.coefficients[1], after.coefficients[1], self._slope_text)
        return {
            f"slope{suffix}": Slot(text=slope, reveals=EQUATION),
            f"r2{suffix}": Slot(text=trend(before.r2, after.r2), reveals=STATISTICS),
        }

    def measures(self, suffix: str = "") -> list[Stat]:
        """The added point's residual, leverage and Cook's distance."""
        return row_measures(self.cloud, self.after, -1, suffix)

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
        """Which kinds of unusual the point is."""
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
            self.cloud.points(),
            movable(added, *self.added, "accent", size=1.6, symbol=3, names=["Added point"]),
        ]
        description = f"{self.before.n} points and one more at {self.place}, with the fitted lines."
        return marks.figure(description, self.across, self.up, content, title=title)

    def table(self) -> fitlens.Table:
        """All the points, for the workbench."""
        x, y = self.cloud.pair[:2]
        units = {x.name: x.unit, y.name: y.unit}
        return fitlens.Table({x.name: self.x, y.name: self.y}, units=units)


def row_measures(cloud: Cloud, fit: fitlens.LinearFit, row: int, suffix: str) -> list[Stat]:
    """One row's residual, leverage and Cook's distance. The last two shrink as n grows."""
    decimals = 1 + len(str(fit.n)) if cloud.pair.is_own else 2
    return [
        cloud.in_y.measure(f"residual{suffix}", "Residual", fit.residuals[row]),
        measure(f"leverage{suffix}", "Leverage", fit.leverage[row], decimals),
        measure(f"cooks_distance{suffix}", "Cook’s distance", fit.cooks_distance[row], decimals),
    ]
