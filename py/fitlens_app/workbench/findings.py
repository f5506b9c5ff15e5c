"""Findings on the first screen, each with the way to its evidence and its lesson."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens.checks.findings import Finding, check_fit
from fitlens.formatting import format_list

from ..fields import SELECTED
from .analysis import GROUP, MOST_GROUPS, SEPARATE, Analysis, remembered
from .data.sheet import Sheet
from .panels.summary import DETAIL
from .rows import row_name

# Groups that nobody thought to colour by are the likeliest to hide a reversal.
MOST_GROUPINGS = 4


class Pointer(NamedTuple):
    """The panel that holds a finding's evidence, and the step of a lesson that explains it."""

    panel: str
    lesson: str


POINTERS = {
    "curve": Pointer("diagnostics", "choosing-a-curve"),
    "fan": Pointer("diagnostics", "anscombe/residuals"),
    "influence": Pointer("diagnostics", "influence/three-measures"),
    "outlier": Pointer("diagnostics", "influence/three-measures"),
    "too many terms": Pointer("summary", "overfitting"),
    "reversal": Pointer("options", "causation/penguins"),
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
    """Each row's group as a number, or None if the column does not sort the rows into a few."""
    values = labels.values
    if values.dtype == float:
        values = np.where(np.isnan(values), np.inf, values)
    for sample in (values[:100], values):
        levels = {level: number for number, level in enumerate(dict.fromkeys(sample.tolist()))}
        if len(levels) > MOST_GROUPS + 1:
            return None
    return np.fromiter(map(levels.get, values), np.uint8) if len(levels) > 1 else None


def groupings(sheet: Sheet, chosen: int | None) -> dict[str, NDArray[np.uint8]]:
    columns = [*([] if chosen is None else [chosen]), *sheet.columns_of("text")[:12]]
    numbered = {sheet.names[c]: group_numbers(Labels(sheet.values(c))) for c in columns}
    usable = [(name, numbers) for name, numbers in numbered.items() if numbers is not None]
    return dict(usable[:MOST_GROUPINGS])


def of_each_group(analysis: Analysis) -> Iterator[Finding]:
    """One finding of each kind, for the first group that has it, naming the others that do."""
    fits = [(group.name, fit) for group, fit, _ in analysis.group_fits if fit]
    by_kind: dict[str, list[tuple[str, Finding]]] = {}
    for name, fit in fits:
        for finding in check_fit(fit, among=len(fits)):
            by_kind.setdefault(finding.kind, []).append((name, finding))
    for (name, finding), *others in by_kind.values():
        also = f" The same goes for {format_list(other for other, _ in others)}." * bool(others)
        yield finding._replace(title=f"{name}: {finding.title.lower()}", text=finding.text + also)


@remembered
def findings_of(analysis: Analysis) -> list[Finding]:
    """Where groups are fitted separately, it is their fits that are judged."""

    def find() -> list[Finding]:
        if analysis.fit is None:
            return []
        found = check_fit(analysis.fit, groupings(analysis.sheet, analysis.group_column))
        if not analysis.group_fits:
            return list(found)
        return [*(one for one in found if one.kind == "reversal"), *of_each_group(analysis)]

    return [named(analysis, one) for one in find()]


def named(analysis: Analysis, finding: Finding) -> Finding:
    """With "California (row 48)" in place of "Row 48", if no other row has that name."""
    if len(finding.rows) != 1:
        return finding
    sheet, (row,) = analysis.sheet, finding.rows
    name = row_name(analysis, row)
    for values in map(sheet.values, sheet.columns_of("text")):
        if name.startswith(f"{values[row]} (row") and (values == values[row]).sum() == 1:
            return finding._replace(text=finding.text.replace(f"Row {row + 1}", name, 1))
    return finding


def evidence(analysis: Analysis, finding: Finding) -> dict[str, object]:
    """The fields to set, besides opening the panel, to bring the evidence into sight."""
    positions = [
        str(analysis.sheet.names.index(n)) for n in finding.columns if n in analysis.sheet.names
    ]
    match finding.kind:
        case "influence" | "outlier":
            return {SELECTED.id: {"id": "rows", "index": finding.rows[0]}}
        case "reversal":
            return {GROUP.id: positions[0], SEPARATE.id: True}
        case "collinear":
            from .panels.correlation import ASSOCIATION, MATRIX

            return {ASSOCIATION.id: "matrix", MATRIX.id: positions[: MATRIX.most]}
        case "too many terms":
            return {DETAIL.id: True}
    return {}


def card(analysis: Analysis, finding: Finding) -> dict[str, object]:
    actions = [{"id": id, "value": value} for id, value in evidence(analysis, finding).items()]
    words = {"kind": finding.kind, "title": finding.title, "text": finding.text}
    return {**words, "actions": actions, **POINTERS[finding.kind]._asdict()}


def cards(analysis: Analysis) -> list[dict[str, object]]:
    return [card(analysis, finding) for finding in findings_of(analysis)]


FindingCard = dict[str, Any]
