"""Points that stay put, and a slider that moves along them."""

from ... import marks
from ...controls import SliderControl
from ...fields import Movable, Slider, State
from ...marks import Mark
from .cloud import Cloud
from .own_data import Pair


class StillCloud(Cloud):
    """For a step whose words are about these very points."""

    def __init__(self, pair: Pair) -> None:
        super().__init__({}, Movable("still"), pair)

    def points(self) -> Mark:
        """The points. In a crowd they are smaller and fainter."""
        is_crowd = len(self.x) > 100
        size, opacity = (0.75, 0.55) if is_crowd else (1, 1)
        return marks.points(self.x, self.y, size=size, opacity=opacity)


class Along(Slider):
    """A place from the least x to the greatest, kept as a percentage so as to suit any data."""

    def __init__(self, id: str, default: float) -> None:
        super().__init__(id, "", default, 0, 100, 2)

    def x(self, state: State, cloud: Cloud) -> float:
        """The place, rounded as it is shown."""
        low, high = cloud.pair.x.values.min(), cloud.pair.x.values.max()
        return round(float(low + (high - low) * self(state) / 100), 1 - cloud.in_x.power)

    def slider(self, state: State, cloud: Cloud) -> SliderControl:
        """The control, in x's own name and digits."""
        text = cloud.in_x.text(self.x(state, cloud), 1)
        return self.control(state, text) | {"label": cloud.names["x"]}
