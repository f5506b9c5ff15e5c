"""More predictors, weights and groups, and how the plot is drawn."""

from ...results import NOTHING
from ...view import Control, Scene, Sentence, scene, sentence
from .. import settings
from ..analysis import ALSO, DEVIATIONS, GROUP, MOST_GROUPS, SEPARATE, WEIGHTS, Analysis, remembered
from ..panel import Panel


@remembered
def _with_few_values(analysis: Analysis) -> list[int]:
    """The columns whose first rows could be groups."""

    def count(column: int) -> int:
        start = analysis.sheet.values(column)[:300].tolist()
        return len({value for value in start if value == value and value != ""})

    return [column for column in analysis.sheet.columns if count(column) <= MOST_GROUPS]


def _model_controls(analysis: Analysis) -> list[Control]:
    state, sheet, pair = analysis.state, analysis.sheet, (analysis.x_column, analysis.y_column)
    controls: list[Control] = []
    if analysis.model.takes_several_predictors and (others := sheet.options(besides=pair)):
        controls.append(ALSO.control(state, others))
    if analysis.model.takes_weights:
        rules = {"": "None", "1/x": "1/x", "1/x²": "1/x²"}
        controls.append(WEIGHTS.menu(state, rules | sheet.options("number")))
    groups = {*_with_few_values(analysis), analysis.group_column}
    columns = {key: name for key, name in sheet.options().items() if int(key) in groups}
    controls.append(GROUP.menu(state, {"": "Nothing"} | columns))
    return controls


def _plot_controls(analysis: Analysis) -> list[Control]:
    state, sheet = analysis.state, analysis.sheet
    toggles = [SEPARATE] * bool(analysis.groups)
    toggles += [DEVIATIONS] * (WEIGHTS(state).isdigit() and analysis.weighting is not None)
    toggles += [settings.CONFIDENCE, settings.PREDICTION] * (not analysis.is_multiple)
    toggles += [settings.LOG_X] * (not analysis.is_multiple and not analysis.time_unit)
    toggles += [settings.LOG_Y] * (sheet.kind(analysis.y_column) == "number")
    return [
        settings.LABELS.menu(state, {"": "Nothing", "row": "Row number"} | sheet.options()),
        settings.LEVEL.control(state),
        *(toggle.control(state) for toggle in toggles),
    ]


def _notes(analysis: Analysis) -> list[Sentence]:
    state, title, notes = analysis.state, analysis.model.title, []
    if not analysis.model.takes_several_predictors and len(analysis.sheet.names) > 2:
        notes.append("For more predictors, choose a line, a polynomial or a typed formula.")
    if WEIGHTS(state) and not analysis.model.takes_weights:
        notes.append(f"The {title} takes no weights, so yours are set aside.")
    if not analysis.is_multiple and (settings.CONFIDENCE(state) or settings.PREDICTION(state)):
        notes.append(
            f"The confidence band is where the mean of {analysis.y_name} lies; the prediction band "
            "is where one new value will. Both assume that the model is right."
        )
        if analysis.weighting and analysis.weighting.column != analysis.x_column:
            notes.append("The new value has the median weight, unless one is typed under Predict.")
    return [sentence(note, "note", NOTHING) for note in notes]


def _scene(analysis: Analysis) -> Scene:
    controls = [*_model_controls(analysis), *_plot_controls(analysis)]
    return scene(controls=controls, sentences=_notes(analysis))


PANEL = Panel(_scene, exported=lambda analysis: scene())
