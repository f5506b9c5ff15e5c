"""What every lesson is made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar, cast

import fitlens

from ... import shapes
from ...fields import BASE, Command, Field, Part, Query, State
from ...marks import Figure, Target
from ...page import RESET, Page
from ...results import ANSWER, NOTHING, NUMBERS, Reveals
from ...view import Control, Sentence, Stat, Table, View, scene, sentence
from .handover import WorkbenchModel, workbench_state

T = TypeVar("T")

CONSTRUCTED = "Constructed data"
Layout = Literal["even", "square", "beside", "below"]
Settings = Mapping[Field[Any], object]


class Slot(TypedDict):
    """The text for a {{slot}} in a step's words. A `Stat` will do as one."""

    text: str
    reveals: Reveals


class Step(NamedTuple):
    """What one step shows.

    `givens` and `values` fill the slots in its words. Givens are never hidden, and a value that is
    bare text is hidden with any number. "Open in the workbench" takes along `data` and `model`.
    Figures are equals in the "even" `layout`, and in "square", which keeps a pair from growing
    tall. Otherwise the first is the largest, and the rest share a narrow column "beside" it or are
    strips "below" it.
    """

    figures: Sequence[Figure] = ()
    stats: Sequence[Stat] = ()
    controls: Sequence[Control] = ()
    tables: Sequence[Table] = ()
    sentences: Sequence[Sentence] = ()
    givens: Mapping[str, str] = {}
    values: Mapping[str, str | Slot] = {}
    data: fitlens.Table | None = None
    model: WorkbenchModel | None = None
    layout: Layout = "even"

    def slots(self) -> dict[str, Slot]:
        """Each slot's text, with what it reveals."""
        return {
            name: Slot(text=value, reveals=NUMBERS)
            if isinstance(value, str)
            else Slot(text=value["text"], reveals=value["reveals"])
            for name, value in self.values.items()
        } | slots(NOTHING, **self.givens)


def slots(reveals: Reveals, **texts: str) -> dict[str, Slot]:
    """Values that all reveal the same results."""
    return {name: {"text": text, "reveals": reveals} for name, text in texts.items()}


def veiled(*parts: T) -> list[T]:
    """Controls, figures, marks or statistics, hidden until the reader has predicted."""
    tagged = cast(Sequence[dict[str, Any]], parts)
    return cast(list[T], [part | {"reveals": part.get("reveals", ()) + ANSWER} for part in tagged])


def only_if(condition: object, *parts: T) -> list[T]:
    """The parts, or none."""
    return list(parts) if condition else []


def source_note(source: str, moved: object = False) -> Sentence:
    """Where the data come from, and whether they are still as they came."""
    return sentence(f"{source}, with your changes." if moved else f"{source}.", "note", NOTHING)


def _answer(step: str) -> Field[int | None]:
    shape = shapes.optional(shapes.integer(0, 9))
    return Field(f"answer.{step}", None, shape, cosmetic=True)


class Explain(TypedDict):
    """The action that opens or closes a step's explanation."""

    value: bool


class _Explained(Field[bool]):
    """Opening the explanation also works the step's controls, if the reader has not."""

    def __init__(self, step: str, settings: Settings | None = None) -> None:
        super().__init__(f"explained.{step}", False, shapes.boolean, cosmetic=True)
        self._settings = settings or {}

    def update(self, state: State, action: Explain) -> State:
        involved = (part for field in self._settings for part in (field, *field.resets))
        if action["value"] and all(field(state) == field.default for field in involved):
            state = {**state, **{field.id: value for field, value in self._settings.items()}}
        return super().update(state, action)


def has_predicted(state: State, step: str) -> bool:
    """For a step that changes once the reader has predicted, beyond lifting its veils."""
    return _answer(step)(state) is not None or _Explained(step)(state)


class LessonView(View):
    """`values` fill the slots in the step's words, and `answer` is the option that was chosen.

    `begun` says, for each step, whether the reader has answered it or read its explanation.
    """

    values: Mapping[str, Slot]
    layout: Layout
    begun: list[bool]
    has_data: bool
    answer: int | None
    explained: bool
    answer_field: Target
    explained_field: Target


class AtStep(TypedDict):
    """A query about the step that is showing."""

    place: NotRequired[str]  # The engine adds it.


class Lesson:
    """`demonstrations` give, for a step, the settings that show what its explanation says.

    `answers` are further fields, which hold what the reader has answered, such as a game's guesses.
    """

    def __init__(
        self,
        parts: Sequence[Part],
        steps: Mapping[str, Callable[[State], Step]],
        picture: Callable[[], Figure],
        demonstrations: Mapping[str, Settings] = {},
        answers: Sequence[Field[Any]] = (),
    ) -> None:
        self.steps, self.picture, self.demonstrations = steps, picture, demonstrations
        explained = (_Explained(step, demonstrations.get(step)) for step in steps)
        self._progress: list[Field[Any]] = [*map(_answer, steps), *explained, *answers]
        queries = (
            Query("workbench", self._workbench_state),
            Query("without_answers", self._without_answers),
        )
        reset = Command(RESET, self._reset)
        self.page = Page([*parts, *self._progress, reset, *queries], self._view)

    def _reset(self, state: State, action: object) -> State:
        return self.page.back_to({}, state)

    def _view(self, state: State, place: str) -> LessonView:
        step, answer, explained = self.steps[place](state), _answer(place), _Explained(place)
        return {
            "scene": scene(
                controls=step.controls,
                figures=step.figures,
                stats=step.stats,
                sentences=step.sentences,
                tables=step.tables,
            ),
            "veiled": NOTHING if has_predicted(state, place) else ANSWER,
            "values": step.slots(),
            "layout": step.layout,
            "begun": [has_predicted(state, name) for name in self.steps],
            "has_data": step.data is not None,
            "answer": answer(state),
            "explained": explained(state),
            "answer_field": answer.id,
            "explained_field": explained.id,
        }

    def _workbench_state(self, state: State, query: AtStep) -> str:
        step = self.steps[query["place"]](state)
        return workbench_state(step.data or fitlens.Table({}), step.model or {})

    def _without_answers(self, state: State, query: object) -> str:
        """The state for an assignment: without the answers, or what an explanation has shown."""
        spoilers = {field.id for field in [*self._progress, BASE]} | {
            field.id
            for settings in self.demonstrations.values()
            for field, value in settings.items()
            if field(state) == value
        }
        return self.page.dump({id: value for id, value in state.items() if id not in spoilers})
