"""The fields that say what is shown. With them here, a closed panel's code can wait."""

from typing import Any

from .. import shapes
from ..fields import Action, Choice, Field, Several, State, Text, Toggle
from . import models
from .analysis import ALSO, TIME_UNIT, X, Y
from .data.columns import Column, Columns, PerColumn

# The plot

LOG_X = Toggle("log_x", "Log x axis")
LOG_Y = Toggle("log_y", "Log y axis")
CONFIDENCE = Toggle("confidence", "Confidence band")
PREDICTION = Toggle("prediction", "Prediction band")
LEVEL = Choice("level", "Intervals", {level: f"{level}%" for level in ("90", "95", "99")}, "95")
LABELS = Column("labels", "", "", "row", label="Label points by")
SEPARATE = Toggle("separate", "Fit each group")


class Zoom(Field[dict[str, Any] | None]):
    """The part of the main plot that is in sight. It lapses when the axes become other axes."""

    def __init__(self) -> None:
        ends = shapes.list_of(shapes.number(-1e307, 1e307), 2, 2)
        shape = shapes.optional(shapes.record(x=ends, y=ends, of=shapes.text(100)))
        super().__init__("zoom", None, shape, cosmetic=True)

    def update(self, state: State, action: Action) -> State:
        return self.set(state, action["value"] and {**action["value"], "of": self._axes(state)})

    def window(self, state: State) -> dict[str, Any] | None:
        window = self(state)
        return window if window and window["of"] == self._axes(state) else None

    @staticmethod
    def _axes(state: State) -> str:
        is_multiple = bool(ALSO(state)) and models.chosen_model(state).takes_several_predictors
        return str([is_multiple, *(field(state) for field in (X, Y, TIME_UNIT, LOG_X, LOG_Y))])


ZOOM = Zoom()

# The panels

DETAIL = Toggle("detail", "More detail")
TERM = Text("term", "Added-variable plot for", longest=2000)
COMPARING = Toggle("open.compare", "Compare models", cosmetic=True)
RIVALS = Several(
    "rivals", "Models", shapes.text(30), 15, ["line", "quadratic", "cubic", "exponential"]
)
ASSOCIATION = Choice(
    "association", "Show", {"r": "Correlation", "r2": "R²", "matrix": "Scatter matrix"}
)
HELD_FIXED = Columns("held_fixed", "Allow for", 20)
MATRIX = Columns("matrix", "Columns", 6)
COEFFICIENT = Choice(
    "coefficient",
    "Correlation",
    {"pearson": "Pearson", "spearman": "Spearman", "kendall": "Kendall"},
)
PREDICTING = Toggle("open.predict", "Predict", cosmetic=True)
REPEATS = Toggle("repeats", "These are repeats of one unknown")
NEW_WEIGHT = Text("new_weight", "Weight of a new value", longest=50)
RESAMPLING = Choice("resampling", "Method", {"bootstrap": "Bootstrap", "shuffle": "Shuffle"})
STATISTIC = Choice("statistic", "Of", {"slope": "The slope", "r": "r"})
RESAMPLES = Choice(
    "resamples", "Times", {n: f"{int(n):,}" for n in ("500", "2000", "10000")}, "2000"
)
SEED = Field("seed", 0, shapes.integer(0, 2**31))
COLUMN_READ = Column("column_read", "", "", label="Column", cosmetic=True)
# How many of the user's changes the last change of reading had no place for.
LOST = Field("lost", 0, shapes.integer(0, 10**9), cosmetic=True)
FIRST_OMITTED = Field("first_omitted", "0", shapes.index(10**9), label="Show", cosmetic=True)


class Entries(PerColumn[str]):
    """What has been typed for each column. The action for column 3 has the id "at:3"."""

    def update(self, state: State, action: Action) -> State:
        return self.set(state, {**self(state), action["id"].partition(":")[2]: action["value"]})


AT = Entries("at", shapes.text(500), label="The list of values")

FIELDS: list[Field[Any]] = [
    *(LOG_X, LOG_Y, CONFIDENCE, PREDICTION, LEVEL, LABELS, SEPARATE, ZOOM),
    *(DETAIL, TERM, RIVALS, ASSOCIATION, HELD_FIXED, MATRIX, COEFFICIENT),
    *(AT, REPEATS, NEW_WEIGHT, RESAMPLING, STATISTIC, RESAMPLES, SEED),
    *(COLUMN_READ, LOST, FIRST_OMITTED),
]
# What the main plot's axes must make room for.
OF_AXES: list[Field[Any]] = [
    *(LOG_X, LOG_Y, CONFIDENCE, PREDICTION, LEVEL),
    *(PREDICTING, AT, REPEATS, NEW_WEIGHT, COMPARING, RIVALS),
]


def level(state: State) -> float:
    return int(LEVEL(state)) / 100
