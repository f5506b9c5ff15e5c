"""What every lesson is made of."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar, cast

import fitlens

from ... import marks, shapes
from ...fields import Field, Part, Query, State
from ...marks import Figure, Target
from ...results import ANSWER, NOTHING, NUMBERS, Reveals
from ...view import Control, Sentence, Stat, Table, View, scene, sentence
from .handover import WorkbenchModel, workbench_state
from .own_data import OWN_DATA, UnsuitedError, own_variables
from .state import STEPS, LessonPage, answer_field, at_step, starting_point, with_settings, without

T = TypeVar("T")

CONSTRUCTED = "Constructed data"
# A presenter can show a step's experiment, or its explanation, without choosing an option.
PHASES = ("tried", "explained")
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

    The question is about the step as it opens, so the last three are read only from that: whether
    it `asks` its question of these data, the `facts` that choose among its words and mark its
    options, and what to say that it was `about` once the reader has changed things.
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
    asks: bool = True
    facts: Mapping[str, bool] = {}
    about: str = "the starting data, before any changes"

    def numbers(self) -> list[object]:
        """All that the step reports, to tell whether a change has made any difference."""
        return [self.stats, self.tables, self.values, self.givens]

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


class Show(TypedDict):
    """The action that opens or closes a step's experiment or its explanation."""

    value: bool


class _Shown(Field[bool]):
    """Opening either also works the step's controls, if the reader has not."""

    def __init__(self, phase: str, step: str, settings: Settings | None = None) -> None:
        super().__init__(f"{phase}.{step}", False, shapes.boolean, cosmetic=True)
        self._settings = settings or {}

    def update(self, state: State, action: Show) -> State:
        involved = (part for field in self._settings for part in (field, *field.resets))
        if action["value"] and all(field(state) == field.default for field in involved):
            state = {**state, **{field.id: value for field, value in self._settings.items()}}
        return super().update(state, action)


def has_predicted(state: State, step: str) -> bool:
    """For a step that changes once the reader has predicted, beyond lifting its veils."""
    is_shown = any(_Shown(phase, step)(state) for phase in PHASES)
    return is_shown or answer_field(step)(state) is not None


def _plain_figure(state: State) -> Figure:
    """The reader's points alone, for a step that can do nothing with them."""
    x, y = own_variables(state)
    across, up = (marks.axis(variable.label, variable.values) for variable in (x, y))
    content = [marks.points(x.values, y.values)]
    return marks.figure(f"{y.name} against {x.name}.", across, up, content)


class LessonView(View):
    """`values` fill the slots in the step's words, and `answer` is the option that was chosen.

    `begun` says, for each step, whether the reader has answered it or read its explanation.
    `caveat` goes with the verdict, once the screen has moved on from what the question was about.
    If the reader's data are `unsuited` to the step, that reason takes the place of its words.
    """

    values: Mapping[str, Slot]
    layout: Layout
    begun: list[bool]
    has_data: bool
    answer: int | None
    explained: bool
    answer_field: Target
    explained_field: Target
    tried: bool
    tried_field: Target
    asks: bool
    facts: list[str]
    caveat: str
    unsuited: str
    own_title: str | None


class LessonProgress(TypedDict):
    """Of the steps on the main path: how many are `done`, and the first that is not.

    `data` names the reader's own, if the lesson is on them.
    """

    done: int
    steps: int
    resume: str | None
    data: str | None


class CarriedData(TypedDict):
    """The name of the reader's data, and the state in which any lesson opens on them."""

    name: str
    state: str


class AtStep(TypedDict):
    """A query about the step that is showing."""

    place: NotRequired[str]  # The engine adds it.


class Lesson:
    """`demonstrations` give, for a step, the settings that show what its explanation says.

    `answers` are further fields, which hold what the reader has answered, such as a game's guesses.
    `paper_steps` audit a paper, and are off the main path. A lesson that `takes_data` can run on
    the reader's own.
    """

    def __init__(
        self,
        parts: Sequence[Part],
        steps: Mapping[str, Callable[[State], Step]],
        picture: Callable[[], Figure],
        demonstrations: Mapping[str, Settings] = {},
        answers: Sequence[Field[Any]] = (),
        paper_steps: Collection[str] = (),
        takes_data: bool = False,
    ) -> None:
        self.steps, self.picture, self.demonstrations = steps, picture, demonstrations
        self.paper_steps, self.takes_data, self._answers = paper_steps, takes_data, answers
        shared: list[Part] = [
            *(_Shown(phase, step, demonstrations.get(step)) for step in steps for phase in PHASES),
            *only_if(takes_data, OWN_DATA),
            Query("workbench", self._workbench_state),
            Query("without_answers", self._without_answers),
            Query("starting_point", self._starting_point),
            Query("own_data", self._own_data),
        ]
        self.page = LessonPage(steps, [*parts, *answers], shared, self._view)
        self._opened: tuple[State, Step] = ({}, Step())

    def progress(self, state: State) -> LessonProgress:
        """How far the reader has got."""
        main = [step for step in self.steps if step not in self.paper_steps]
        left = [step for step in main if not has_predicted(state, step)]
        own = OWN_DATA(state)
        return {
            "done": len(main) - len(left),
            "steps": len(main),
            "resume": next(iter(left), None),
            "data": own["title"] if own else None,
        }

    def _opening(self, state: State, place: str) -> Step:
        """The step before any change, with nothing held back. A drag works it out only once."""
        start = {**starting_point(state), answer_field(place).id: 0}
        if start != self._opened[0]:
            self._opened = start, self.steps[place](start)
        return self._opened[1]

    def _step(self, state: State, place: str) -> Step:
        """The step as it is now. With no question to wait for, it holds nothing back."""
        flat = at_step(state, place)
        if not self._opening(state, place).asks:
            flat = answer_field(place).set(flat, 0)
        return self.steps[place](flat)

    def _readers_own(self, state: State, place: str) -> State:
        """A step's points and settings, but for its answers and what its explanation has set."""
        shown = {field.id: value for field, value in self.demonstrations.get(place, {}).items()}
        settings = without(STEPS(state).get(place, {}), [field.id for field in self._answers])
        return {id: value for id, value in settings.items() if value != shown.get(id)}

    def _view(self, state: State, place: str) -> LessonView:
        try:
            opening, step, unsuited = self._opening(state, place), self._step(state, place), ""
        except UnsuitedError as error:
            opening = step = Step([_plain_figure(state)], asks=False)
            unsuited = str(error)
        answer, own = answer_field(place), OWN_DATA(state)
        tried, explained = (_Shown(phase, place) for phase in PHASES)
        is_changed = self._readers_own(state, place) and step.numbers() != opening.numbers()
        caveat = f"The question was about {opening.about}."
        return {
            "scene": scene(
                controls=step.controls,
                figures=step.figures,
                stats=step.stats,
                sentences=step.sentences,
                tables=step.tables,
            ),
            "veiled": ANSWER if opening.asks and not has_predicted(state, place) else NOTHING,
            "values": step.slots(),
            "layout": step.layout,
            "begun": [has_predicted(state, name) for name in self.steps],
            "has_data": step.data is not None,
            "answer": answer(state),
            "explained": explained(state),
            "answer_field": answer.id,
            "explained_field": explained.id,
            "tried": tried(state),
            "tried_field": tried.id,
            "asks": opening.asks,
            "facts": [fact for fact, holds in {"own": own, **opening.facts}.items() if holds],
            "caveat": caveat if is_changed else "",
            "unsuited": unsuited,
            "own_title": own["title"] if own else None,
        }

    def _workbench_state(self, state: State, query: AtStep) -> str:
        step = self._step(state, query["place"])
        return workbench_state(step.data or fitlens.Table({}), step.model or {})

    def _without_answers(self, state: State, query: object) -> str:
        """The state for an assignment: without the answers, or what an explanation has shown."""
        kept = starting_point(state)
        for step in self.steps:
            kept = with_settings(kept, step, self._readers_own(state, step))
        return self.page.dump(kept)

    def _starting_point(self, state: State, query: object) -> str | None:
        return self.page.dump(start) if (start := starting_point(state)) else None

    def _own_data(self, state: State, query: object) -> CarriedData | None:
        if (own := OWN_DATA(state)) is None:
            return None
        return {"name": own["title"], "state": self.page.dump(starting_point(state))}
