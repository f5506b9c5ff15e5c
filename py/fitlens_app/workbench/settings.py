"""The fields that say how the plot is drawn, and what is reported beside it."""

from collections.abc import Mapping
from typing import TypedDict

from .. import shapes
from ..fields import Choice, Part, State, Text, Toggle
from . import models
from .analysis import ALSO, DEVIATIONS, TIME_UNIT, WEIGHTS, X, Y
from .data.columns import Column, ColumnField
from .models import LOG_X as LOG_X

LOG_Y = Toggle("log_y", "Log y axis")
CONFIDENCE = Toggle("confidence", "Confidence band")
PREDICTION = Toggle("prediction", "Prediction band")
LEVEL = Choice("level", "Intervals", {level: f"{level}%" for level in ("90", "95", "99")}, "95")
QUANTITIES = Text("derived", "Quantities to derive")
LABELS = Column("labels", "", "", "row", label="Label points by")
# A column that has been chosen, and is not used until the user says what it means.
UNEXPLAINED = Column("unexplained", "", "", cosmetic=True)


def with_uncertainties_rechecked(before: State, after: State) -> State:
    """Standard deviations are those of one Y, so for another the user is asked again."""
    if Y(after) == Y(before) or not (WEIGHTS(after).isdigit() and DEVIATIONS(after)):
        return after
    return {**after, WEIGHTS.id: "", UNEXPLAINED.id: WEIGHTS(after)}


class Window(TypedDict):
    """The ends of the part of each axis that is in sight."""

    x: list[float]
    y: list[float]


class Zooming(TypedDict):
    """The action that zooms to a window, or right out."""

    value: Window | None


class KeptWindow(Window):
    """A window, with a description `of` the axes to which it belongs."""

    of: str


class Zoom(ColumnField[KeptWindow | None]):
    """The part of the main plot that is in sight. It lapses when the axes become other axes."""

    def __init__(self) -> None:
        ends = shapes.list_of(shapes.number(-1e307, 1e307), 2, 2)
        shape = shapes.optional(shapes.record(x=ends, y=ends, of=shapes.text(100)))
        super().__init__("zoom", None, shape, cosmetic=True)

    def update(self, state: State, action: Zooming) -> State:
        return self.set(state, self._kept(action["value"], state))

    def renumbered(self, state: State, new: Mapping[str, str]) -> KeptWindow | None:
        moved = {axis.id: new.get(axis(state)) for axis in (X, Y)}
        return self._kept(self.window(state), {**state, **moved})

    def window(self, state: State) -> Window | None:
        """The window, unless it has lapsed."""
        window = self(state)
        return window if window == self._kept(window, state) else None

    @staticmethod
    def _kept(window: Window | None, state: State) -> KeptWindow | None:
        if window is None:
            return None
        is_multiple = bool(ALSO(state)) and models.chosen_model(state).takes_several_predictors
        axes = [is_multiple, *(field(state) for field in (X, Y, TIME_UNIT, LOG_X, LOG_Y))]
        return {**window, "of": str(axes)}


ZOOM = Zoom()
PARTS: list[Part] = [
    *(LOG_X, LOG_Y, CONFIDENCE, PREDICTION, LEVEL, LABELS),
    *(QUANTITIES, UNEXPLAINED, ZOOM),
]


def level(state: State) -> float:
    """The confidence level of every interval, as a fraction."""
    return int(LEVEL(state)) / 100
