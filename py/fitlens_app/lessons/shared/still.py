"""Points that stay put, and sliders and handles that move along them."""

from collections.abc import Callable

from ... import marks
from ...controls import SliderControl
from ...fields import Command, Movable, Move, Slider, State
from ...marks import Axis, Mark
from .cloud import Cloud, axis_for
from .own_data import Pair, Variable


class StillCloud(Cloud):
    """For a step whose words are about these very points."""

    def __init__(self, pair: Pair) -> None:
        super().__init__({}, Movable("still"), pair)
        self.across, self.up = axis_for(pair.x, self.x, 0.05), axis_for(pair.y, self.y, 0.08)

    def points(self) -> Mark:
        """The points. In a crowd they are fainter, so that overlaps show."""
        return marks.points(self.x, self.y, opacity=0.65 if len(self.x) > 100 else 1)


def spoken(cloud: Cloud) -> dict[str, str]:
    """A cloud's names, to go inside a sentence. The reader's own, and acronyms, keep their case."""
    return {
        slot: name if cloud.pair.is_own or not name[1:].islower() else name.lower()
        for slot, name in cloud.names.items()
    }


def with_unit(text: str, variable: Variable) -> str:
    """A number, followed by a variable's unit if that is short."""
    return f"{text} {variable.unit}" if 0 < len(variable.unit) <= 8 else text


class Handle(Command):
    """A diamond at the foot of a plot, which works a slider. `value_at` turns x into its value."""

    def __init__(
        self, slider: Slider, value_at: Callable[[State, float], float] = lambda _, x: x
    ) -> None:
        def slide(state: State, action: Move) -> State:
            value = min(max(value_at(state, action["x"]), slider.low), slider.high)
            return slider.set(state, round(value / slider.step) * slider.step)

        super().__init__(f"{slider.id}-handle", slide)

    def at(self, x: float, up: Axis) -> list[Mark]:
        """The diamond, under a guide that runs up the plot."""
        foot = up["min"] + 0.06 * (up["max"] - up["min"])
        return [
            marks.upright(x, up, width=1, dashed=True),
            marks.points(x, foot, "accent", 1.6, 3, id=self.id, drag="x", names=["Handle"]),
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
        return with_unit(cloud.in_x.text(self.x(state, cloud), 1), cloud.pair.x)

    def slider(self, state: State, cloud: Cloud) -> SliderControl:
        """The control, in x's own name and digits."""
        return self.control(state, self.text(state, cloud)) | {"label": cloud.names["x"]}
