"""Sliders, and handles in the plot, that move along x."""

from collections.abc import Callable

from fitlens import Fit
from fitlens.formatting import shortened

from ... import marks
from ...controls import SliderControl
from ...fields import Command, Move, Slider, State
from ...marks import Axis, Mark
from ...results import FIT
from .cloud import Cloud


def slid(slider: Slider, state: State, value: float) -> State:
    """The state with a slider at the stop nearest to a value."""
    value = min(max(value, slider.low), slider.high)
    return slider.set(state, round(value / slider.step) * slider.step)


class Handle(Command):
    """A diamond at the foot of a plot, which works a slider. `value_at` turns x into its value."""

    def __init__(
        self, slider: Slider, value_at: Callable[[State, float], float] = lambda _, x: x
    ) -> None:
        def slide(state: State, action: Move) -> State:
            return slid(slider, state, value_at(state, action["x"]))

        super().__init__(f"{slider.id}-handle", slide)

    def at(self, x: float, up: Axis) -> list[Mark]:
        """The diamond, under a guide that runs up the plot."""
        foot = up["min"] + 0.06 * (up["max"] - up["min"])
        return [
            marks.upright(x, up, width=1, dashed=True),
            marks.points(x, foot, "accent", 1.6, 3, id=self.id, drag="x", names=["Handle"]),
        ]

    def reading(self, x: float, fit: Fit, across: Axis, up: Axis) -> list[Mark]:
        """The diamond, with the fit's prediction there carried over to the y axis."""
        y = fit.predict([x])
        return [
            marks.segments(across["min"], y, x, y, "guide", 1, dashed=True),
            marks.points(x, y, "fit", 1.5, reveals=FIT),
            *self.at(x, up),
        ]


class Along(Slider):
    """A place from the least x to the greatest, kept as a percentage so as to suit any data."""

    def __init__(self, id: str, default: float) -> None:
        super().__init__(id, "", default, 0, 100)

    def x(self, state: State, cloud: Cloud) -> float:
        """The place, rounded as it is shown."""
        low, high = cloud.pair.x.values.min(), cloud.pair.x.values.max()
        return round(float(low + (high - low) * self(state) / 100), 1 - cloud.in_x.power)

    def text(self, state: State, cloud: Cloud) -> str:
        """The place, with its unit."""
        return cloud.pair.x.with_unit(cloud.in_x.text(self.x(state, cloud), 1))

    def slider(self, state: State, cloud: Cloud) -> SliderControl:
        """The control, in x's own name and digits."""
        label = shortened(cloud.pair.x.name, 24)
        return self.control(state, self.text(state, cloud)) | {"label": label}
