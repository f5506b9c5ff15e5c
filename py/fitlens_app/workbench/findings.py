"""Findings on the first screen, each with the way to its evidence and its lesson."""

from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from fitlens.checks.finding import Finding, FindingKind, Remedy, RemedyKind
from fitlens.checks.findings import check_fit
from fitlens.formatting import format_rows, shortened

from ..fields import SELECTED
from ..marks import Target
from .analysis import GROUP, MOST_GROUPS, MOST_LEVELS, SEPARATE, Analysis, remembered
from .data.sheet import Sheet
from .panels.summary import DETAIL
from .rows import naming_column

# Groups that nobody thought to colour by are the likeliest to hide a reversal.
MOST_GROUPINGS = 4


class Pointer(NamedTuple):
    """The panel that holds a finding's evidence, and the step of a lesson that explains it."""

    panel: str
    lesson: str


POINTERS: dict[FindingKind, Pointer] = {
    "binary": Pointer("diagnostics", "residuals/patterns"),
    "reversal": Pointer("options", "causation/penguins"),
    "too many terms": Pointer("summary", "overfitting/no-freedom"),
    "off trend": Pointer("diagnostics", "least-squares/by-hand"),
    "influence": Pointer("diagnostics", "influence/map"),
    "curve": Pointer("diagnostics", "residuals/bend"),
    "dependence": Pointer("diagnostics", "residuals/patterns"),
    "outlier": Pointer("diagnostics", "influence/three-measures"),
    "heavy tails": Pointer("diagnostics", "residuals/patterns"),
    "fan": Pointer("diagnostics", "residuals/fan"),
    "uncertainties": Pointer("diagnostics", "residuals/patterns"),
    "collinear": Pointer("correlation", "regress-which-way/echo"),
}


class Labels:
    """A column that is the same for as long as its array is, which outlasts a drag."""

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = values

    def __hash__(self) -> int:
        return id(self.values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels) and other.values is self.values


@lru_cache(maxsize=16)
def group_numbers(labels: Labels) -> NDArray[np.uint8] | None:
    """Each row's group as a number, or None if the column does not sort the rows into a few.

    There may be more if they are batches: runs of rows, which can explain a dependence.
    """
    values, start = labels.values, labels.values[:100]
    is_in_runs = 2 * np.count_nonzero(start[1:] == start[:-1]) > len(start)
    if values.dtype == float:
        values = np.where(np.isnan(values), np.inf, values)
    for sample in (values[:100], values):
        levels = {level: number for number, level in enumerate(dict.fromkeys(sample.tolist()))}
        if len(levels) > (MOST_LEVELS if is_in_runs else MOST_GROUPS + 1):
            return None
    return np.fromiter(map(levels.get, values), np.uint8) if len(levels) > 1 else None


class CheckedColumns(NamedTuple):
    """The columns that `check_fit` is given besides the fits, here and in the shown Python."""

    groups: list[int]
    row_names: int | None


def _numbered(sheet: Sheet, column: int) -> NDArray[np.uint8] | None:
    return group_numbers(Labels(sheet.values(column)))


def checked_columns(analysis: Analysis) -> CheckedColumns:
    """The columns in which to look for a reversal or batches, and the text that names rows."""
    sheet, chosen, names = analysis.sheet, analysis.group_column, naming_column(analysis)
    columns = dict.fromkeys([*([] if chosen is None else [chosen]), *sheet.columns_of("text")[:12]])
    found = {k: numbers for k in columns if (numbers := _numbered(sheet, k)) is not None}
    few = [column for column, numbers in found.items() if numbers.max() <= MOST_GROUPS]
    groups = few[:MOST_GROUPINGS] + [column for column in found if column not in few][:1]
    is_text = names is not None and sheet.kind(names) == "text"
    return CheckedColumns(groups, names if is_text else None)


@remembered
def findings_of(analysis: Analysis) -> tuple[Finding, ...]:
    """The findings on screen. Where groups are fitted separately, their fits are judged."""
    if analysis.fit is None:
        return ()
    sheet, (groups, names) = analysis.sheet, checked_columns(analysis)
    return check_fit(
        analysis.fit,
        {sheet.names[column]: _numbered(sheet, column) for column in groups},
        fits={group.name: fit for group, fit, _ in analysis.group_fits if fit},
        row_names=None if names is None else sheet.unfiltered(names),
    )


def evidence(analysis: Analysis, finding: Finding) -> dict[str, object]:
    """The fields to set, besides opening the panel, to bring the evidence into sight."""
    positions = [
        str(analysis.sheet.names.index(n)) for n in finding.columns if n in analysis.sheet.names
    ]
    match finding.kind:
        case "influence" | "outlier" | "heavy tails" if finding.rows:
            return {SELECTED.id: {"id": "rows", "index": finding.rows[0]}}
        case "reversal" if len(analysis.levels(int(positions[0]))) <= MOST_GROUPS:
            return {GROUP.id: positions[0], SEPARATE.id: True}
        case "collinear":
            from .panels.correlation import ASSOCIATION, MATRIX

            return {ASSOCIATION.id: "matrix", MATRIX.id: positions[: MATRIX.most]}
        case "too many terms":
            return {DETAIL.id: True}
    return {}


class Setting(TypedDict):
    """The action that gives a field a value."""

    id: Target
    value: object


# The command that applies a remedy. It is in `panels/remedies.py`, and is imported when used.
APPLY = "remedy"


class RemedyButton(TypedDict):
    """A remedy as a button, and the action that applies it."""

    id: Target
    value: str
    label: str


def _label(remedy: Remedy) -> str:
    remedy = remedy._replace(column=shortened(remedy.column), other=shortened(remedy.other))
    column, power = remedy.column, remedy.raised()
    labels: dict[RemedyKind, str] = {
        "log y": f"Take the log of {column}",
        "log x": f"Take the log of {column}",
        "log both": "Take the log of both",
        "on logs": "Fit on logs",
        "square y": f"Square {column}",
        "plain y": "Undo the log",
        "add power": f"Add {power}",
        "add powers": f"Add {remedy.raised(1)} and {power}",
        "cross": f"Add {column} × {remedy.other}",
        "bend each": f"Add {power} for each {remedy.other}",
        "add intercept": "Add an intercept",
        "add predictor": f"Add {column}",
        "drop predictor": f"Drop {column}",
        "weights": f"Weight by 1/{power}",
        "no weights": "Drop the weights",
        "separate slopes": f"Fit each {column}",
        "without rows": f"Exclude {format_rows(sorted(remedy.rows))}" if remedy.rows else "",
        "differences": "Fit the changes",
        "least squares": "Use least squares",
        "resistant line": "Use the Theil–Sen line",
        "model": f"Fit {remedy.model}",
        "scale to scatter": "Scale the errors to the scatter",
    }
    return labels[remedy.kind]


def offers(finding: Finding) -> list[RemedyButton]:
    """A button for each of a finding's remedies."""
    return [RemedyButton(id=APPLY, value=repr(one), label=_label(one)) for one in finding.remedies]


class FindingCard(TypedDict):
    """A finding as shown. Its `actions` bring the evidence into sight, in `panel`."""

    kind: FindingKind
    title: str
    text: str
    actions: list[Setting]
    remedies: list[RemedyButton]
    panel: str
    lesson: str


def _card(analysis: Analysis, finding: Finding) -> FindingCard:
    actions = [Setting(id=id, value=value) for id, value in evidence(analysis, finding).items()]
    (kind, title, text), (panel, lesson) = finding[:3], POINTERS[finding.kind]
    return FindingCard(
        kind=kind,
        title=title,
        text=text,
        actions=actions,
        remedies=offers(finding),
        panel=panel,
        lesson=lesson,
    )


def cards(analysis: Analysis) -> list[FindingCard]:
    """The findings, for the view."""
    return [_card(analysis, finding) for finding in findings_of(analysis)]
