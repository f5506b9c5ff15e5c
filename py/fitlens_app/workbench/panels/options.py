"""More predictors, uncertainties and groups, and how the plot is drawn."""

from collections.abc import Iterator

from ...fields import Command, State
from ...results import NOTHING
from ...view import Control, Scene, Sentence, scene, sentence
from .. import settings, styling
from ..analysis import (
    ALSO,
    DEVIATIONS,
    GROUP,
    MOST_GROUPS,
    SEPARATE,
    STATED,
    WEIGHTS,
    Analysis,
    remembered,
)
from ..choices import OptionChosen, menu
from ..panel import Panel
from ..settings import UNEXPLAINED

MEANINGS = {
    "stated": "Standard deviations",
    "scaled": "Standard deviations, scaled to the scatter",
    "weights": "Weights",
}
EXPLANATIONS = {
    "stated": "The larger {0} is, the less its row counts. Standard errors come from {0} alone, "
    "and χ² tests whether the rows miss the fit by as much as it says.",
    "scaled": "The larger {0} is, the less its row counts. Only its proportions matter: standard "
    "errors are scaled to the scatter about the fit.",
    "weights": "The larger {0} is, the more its row counts, as for a number of readings.",
}


def _choose_weights(state: State, action: OptionChosen) -> State:
    """Standard deviations and weights act in opposite ways, so neither is assumed."""
    chosen = action["value"]
    if chosen == WEIGHTS(state):
        return UNEXPLAINED.set(state, "")
    waits = chosen.isdigit()
    return {**state, WEIGHTS.id: "" if waits else chosen, UNEXPLAINED.id: chosen if waits else ""}


def _explain(state: State, action: OptionChosen) -> State:
    return {
        **state,
        WEIGHTS.id: _weights_choice(state),
        UNEXPLAINED.id: "",
        DEVIATIONS.id: action["value"] != "weights",
        STATED.id: action["value"] == "stated",
    }


def _weights_choice(state: State) -> str:
    return WEIGHTS(state) or UNEXPLAINED(state)


CHOOSE_WEIGHTS = Command("choose.weights", _choose_weights)
EXPLAIN = Command("explain.weights", _explain)


def _meaning(state: State) -> str:
    return ("stated" if STATED(state) else "scaled") if DEVIATIONS(state) else "weights"


def _weights_name(analysis: Analysis) -> str | None:
    choice, sheet = _weights_choice(analysis.state), analysis.sheet
    is_column = analysis.model.takes_weights and choice in sheet.options("number")
    return sheet.names[int(choice)] if is_column else None


def _weight_controls(analysis: Analysis) -> Iterator[Control]:
    state, rules = analysis.state, {"": "None", "1/x": "1/x", "1/x²": "1/x²"}
    options = rules | analysis.sheet.options("number")
    yield menu(CHOOSE_WEIGHTS.id, WEIGHTS.label, _weights_choice(state), options)
    if name := _weights_name(analysis):
        answer, unanswered = (_meaning(state), {}) if WEIGHTS(state) else ("", {"": "Choose…"})
        yield menu(EXPLAIN.id, f"What does {name} hold?", answer, unanswered | MEANINGS)


@remembered
def with_few_values(analysis: Analysis) -> list[int]:
    """The columns whose first rows could be groups."""

    def count(column: int) -> int:
        start = analysis.sheet.values(column)[:300].tolist()
        return len({value for value in start if value == value and value != ""})

    return [column for column in analysis.sheet.columns if count(column) <= MOST_GROUPS]


def _model_controls(analysis: Analysis) -> list[Control]:
    state, sheet, pair = analysis.state, analysis.sheet, (analysis.predictors[0], analysis.y_column)
    controls: list[Control] = []
    if analysis.model.takes_several_predictors and (others := sheet.options(besides=pair)):
        controls.append(ALSO.control(state, others))
    if analysis.model.takes_weights:
        controls += _weight_controls(analysis)
    groups = {*with_few_values(analysis), analysis.group_column}
    columns = {key: name for key, name in sheet.options().items() if int(key) in groups}
    controls.append(GROUP.menu(state, {"": "Nothing"} | columns))
    return controls


def _plot_controls(analysis: Analysis) -> list[Control]:
    state, sheet = analysis.state, analysis.sheet
    is_predictor = analysis.group_column in analysis.groupings
    toggles = [SEPARATE] * (bool(analysis.groups) and (SEPARATE(state) or not is_predictor))
    toggles += [settings.CONFIDENCE, settings.PREDICTION] * (analysis.plot != "fitted")
    toggles += [settings.LOG_X] * (analysis.plot in ("curve", "lines") and not analysis.time_unit)
    toggles += [styling.JITTER]
    toggles += [settings.LOG_Y] * (sheet.kind(analysis.y_column) == "number")
    return [
        settings.LABELS.menu(state, {"": "Nothing", "row": "Row number"} | sheet.options()),
        settings.LEVEL.control(state),
        *(toggle.control(state) for toggle in toggles),
    ]


def _notes(analysis: Analysis) -> list[Sentence]:
    state, notes = analysis.state, []
    if (name := _weights_name(analysis)) and WEIGHTS(state):
        notes.append(EXPLANATIONS[_meaning(state)].format(name))
    if not analysis.model.takes_several_predictors and len(analysis.sheet.names) > 2:
        notes.append("For more predictors, choose a line, a polynomial or a typed formula.")
    if analysis.plot != "fitted" and (settings.CONFIDENCE(state) or settings.PREDICTION(state)):
        notes.append(
            f"The confidence band is where the mean of {analysis.y_name} lies; the prediction band "
            "is where one new value will. Both assume that the model is right."
        )
        if analysis.weighting and analysis.weighting.column != analysis.x_column:
            notes.append("The new value has the median weight, unless one is typed under Predict.")
    question = (
        f"{name} is not used until you say what it holds. A row with a large standard deviation "
        "counts less; one with a large weight counts more."
    )
    asked = [sentence(question, "warning", NOTHING)] * bool(name and not WEIGHTS(state))
    return asked + [sentence(note, "note", NOTHING) for note in notes]


def _scene(analysis: Analysis) -> Scene:
    controls = [*_model_controls(analysis), *_plot_controls(analysis)]
    return scene(controls=controls, sentences=_notes(analysis))


PANEL = Panel(_scene, [CHOOSE_WEIGHTS, EXPLAIN], exported=lambda analysis: scene())
