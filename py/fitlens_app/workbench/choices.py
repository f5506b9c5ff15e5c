"""Controls that show part of the model, and send a command that changes it."""

from collections.abc import Mapping
from typing import TypedDict

from fitlens.inputs import as_labels

from ..controls import ChoiceControl, SeveralControl
from ..fields import Command, State
from . import modelling, models
from .analysis import Analysis


class OptionChosen(TypedDict):
    """An option, or what was typed. An id such as "term.form:3" says that it is for column 3."""

    id: str
    value: str


class OptionsChosen(TypedDict):
    """All the options that are now chosen."""

    value: list[str]


def column_of(action: OptionChosen) -> int:
    """The column that an action is for."""
    return int(action["id"].partition(":")[2])


def menu(id: str, label: str, value: str, options: Mapping[str, str]) -> ChoiceControl:
    """A menu whose options are given as {value: label}."""
    choices = list(options.items())
    return {
        "kind": "choice",
        "id": id,
        "label": label,
        "value": value,
        "options": choices,
        "menu": True,
    }


def chips(command: Command, value: list[str], options: Mapping[str, str]) -> SeveralControl:
    """Any number of options."""
    return {
        "kind": "several",
        "id": command.id,
        "label": command.label,
        "value": value,
        "options": list(options.items()),
        "most": len(options),
    }


def set_reference(state: State, action: OptionChosen) -> State:
    """What a `reference_menu` does."""
    return modelling.with_reference(state, column_of(action), action["value"])


def reference_menu(analysis: Analysis, command: Command, column: int) -> ChoiceControl:
    """The group with which a column's others are compared."""
    name, fit = analysis.sheet.names[column], analysis.fit
    levels = [str(level) for level in as_labels(analysis.levels(column), name)]
    met = (
        set(as_labels(fit.sample.x[name], name).tolist())
        if fit and name in fit.predictors
        else levels
    )
    first = next(level for level in levels if level in met)
    has_choice = isinstance(analysis.model, models.LinearModel | models.GroupedCurve)
    chosen = models.REFERENCES(analysis.state).get(str(column), first) if has_choice else first
    options = {level: level for level in (*levels, chosen) if level in met or level == chosen}
    return menu(f"{command.id}:{column}", f"Reference {name}", chosen, options)
