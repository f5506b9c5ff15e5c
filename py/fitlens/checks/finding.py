"""A finding is a reason to distrust a fit. Its remedies are changes that may cure the fault."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..formatting import superscript

FindingKind = Literal[
    "binary",
    "reversal",
    "too many terms",
    "off trend",
    "influence",
    "curve",
    "dependence",
    "outlier",
    "heavy tails",
    "fan",
    "uncertainties",
    "collinear",
]
RemedyKind = Literal[
    "log y",
    "add power",
    "add intercept",
    "add predictor",
    "drop predictor",
    "weights",
    "separate slopes",
    "without rows",
    "differences",
    "least squares",
    "scale to scatter",
]


class Remedy(NamedTuple):
    """A change to the model or the data, which is offered only where it can be made.

    "add power" adds the term `column`^`power`, and "weights" weights by `column`^`power`.
    A term's `column` is as the model writes it, such as log(area).
    "differences" fits the changes in y from row to row to the changes in the predictors.
    """

    kind: RemedyKind
    column: str = ""
    power: int = 0
    rows: tuple[int, ...] = ()

    def __str__(self) -> str:
        """Words to follow "Try"."""
        power = self.column + superscript(abs(self.power))
        words: dict[RemedyKind, str] = {
            "log y": f"the logarithm of {self.column}",
            "add power": f"a term in {power}",
            "add intercept": "an intercept",
            "add predictor": f"{self.column} as a predictor",
            "drop predictor": f"leaving out {self.column}",
            "weights": f"weights of 1/{power}",
            "separate slopes": f"a fit for each {self.column}",
            "without rows": f"the fit without {'it' if len(self.rows) == 1 else 'them'}",
            "differences": "fitting the changes from row to row",
            "least squares": "the least-squares line",
            "scale to scatter": "errors scaled to the scatter",
        }
        return words[self.kind]


class Finding(NamedTuple):
    """A reason to distrust a fit.

    `rows` are indices from 0, worst first. `columns` names the predictors or groups meant. `group`
    names the group whose own fit has the fault, where each group has one.
    """

    kind: FindingKind
    title: str
    text: str
    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    group: str | None = None

    def __repr__(self) -> str:
        return f"{self.title}. {self.text}"


def advice(remedies: Sequence[Remedy], *others: str) -> str:
    """'Try a or b.', from the remedies and from `others` that take more than one step."""
    *first, last = (*map(str, remedies), *others)
    return f"Try {', '.join(first)}{' or ' if first else ''}{last}."
