"""What every lesson is made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import numpy as np

from fitlens.tables import Table as Data

from .. import shapes
from ..fields import Action, Command, Field, Query, State
from ..marks import Figure, Target
from ..page import Page
from ..view import Control, Sentence, Stat, Table, View, scene, sentence

CONSTRUCTED = "Constructed data"
Layout = Literal["even", "square", "beside", "below"]
Settings = Mapping[Field[Any], object]


class Step(NamedTuple):
    """What one step shows. `values` fill the {{slots}} in its words.

    `data` are what "Open in the workbench" takes along; the first two columns become x and y.
    Figures are equals in the "even" `layout`, and in "square", which keeps a pair from growing
    tall. Otherwise the first is the largest, and the rest share a narrow column "beside" it or are
    strips "below" it.
    """

    figures: Sequence[Figure] = ()
    stats: Sequence[Stat] = ()
    controls: Sequence[Control] = ()
    tables: Sequence[Table] = ()
    sentences: Sequence[Sentence] = ()
    values: Mapping[str, str] = {}
    data: Data | None = None
    layout: Layout = "even"


class AtStep(TypedDict):
    """A query about the step that is showing."""

    place: NotRequired[str]  # The engine adds it.


def _answer(step: str) -> Field[int | None]:
    return Field(f"answer.{step}", None, shapes.optional(shapes.integer(0, 9)), cosmetic=True)


class _Explained(Field[bool]):
    """Opening the explanation also works the step's controls, if the reader has not."""

    def __init__(self, step: str, settings: Settings | None = None) -> None:
        super().__init__(f"explained.{step}", False, shapes.boolean, cosmetic=True)
        self._settings = settings or {}

    def update(self, state: State, action: Action) -> State:
        involved = (part for field in self._settings for part in (field, *field.resets))
        if action["value"] and all(field(state) == field.default for field in involved):
            state = {**state, **{field.id: value for field, value in self._settings.items()}}
        return super().update(state, action)


def has_predicted(state: State, step: str) -> bool:
    """Until then, a step should not show what gives its answer away."""
    return _answer(step)(state) is not None or _Explained(step)(state)


def veiled(stats: Sequence[Stat], unless: bool) -> list[Stat]:
    """Statistics that hold their places as question marks, until the reader has predicted."""
    return [stat if unless else stat | {"text": "?", "value": None} for stat in stats]


def only_if(condition: bool, *parts: Any) -> list[Any]:
    return list(parts) if condition else []


def source_note(source: str, moved: object = False) -> Sentence:
    """Where the data come from, and whether they are still as they came."""
    return sentence(f"{source}, with your changes." if moved else f"{source}.", "note")


class LessonView(View):
    """`values` fill the slots in the step's words, and `answer` is the option that was chosen.

    `begun` says, for each step, whether the reader has answered it or read its explanation.
    """

    values: Mapping[str, str]
    layout: Layout
    begun: list[bool]
    has_data: bool
    answer: int | None
    explained: bool
    answer_field: Target
    explained_field: Target


class Lesson:
    """`demonstrations` give, for a step, the settings that show what its explanation says."""

    def __init__(
        self,
        fields: Sequence[Field[Any] | Command],
        steps: Mapping[str, Callable[[State], Step]],
        picture: Callable[[], Figure],
        demonstrations: Mapping[str, Settings] = {},
    ) -> None:
        self.steps, self.picture, self.demonstrations = steps, picture, demonstrations
        explained = (_Explained(step, demonstrations.get(step)) for step in steps)
        progress: list[Field[Any]] = [*map(_answer, steps), *explained]
        reset, hand_over = Command("reset", self._reset), Query("workbench", self._workbench_state)
        self.page = Page([*fields, *progress, reset, hand_over], self._view)

    def _reset(self, state: State, action: object) -> State:
        return {id: value for id, value in state.items() if self.page.fields[id].cosmetic}

    def _view(self, state: State, place: str) -> LessonView:
        parts = self.steps[place](state)._asdict()
        values, data, layout = parts.pop("values"), parts.pop("data"), parts.pop("layout")
        return {
            "scene": scene(**parts),
            "values": values,
            "layout": layout,
            "begun": [has_predicted(state, step) for step in self.steps],
            "has_data": data is not None,
            "answer": _answer(place)(state),
            "explained": _Explained(place)(state),
            "answer_field": _answer(place).id,
            "explained_field": _Explained(place).id,
        }

    def _workbench_state(self, state: State, query: AtStep) -> str:
        from ..workbench import page
        from ..workbench.data import editing

        data = self.steps[query["place"]](state).data or Data({})
        columns = {
            name: [None if value != value else value for value in np.asarray(data[name]).tolist()]
            for name in data.names
        }
        units = {name: data.unit(name) for name in data.names}
        source = {"title": "Data from the lesson", "columns": columns, "units": units}
        return page.PAGE.dump(editing.starting_with(source, {}))
