"""A finding is a reason to distrust a fit. Its remedies are changes that may cure the fault."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..formatting import superscript
from ..models.curve_table import CURVES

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
    "log x",
    "log both",
    "on logs",
    "square y",
    "plain y",
    "add power",
    "add powers",
    "cross",
    "bend each",
    "add intercept",
    "add predictor",
    "drop predictor",
    "weights",
    "no weights",
    "separate slopes",
    "without rows",
    "differences",
    "least squares",
    "resistant line",
    "model",
    "scale to scatter",
]


class Remedy(NamedTuple):
    """A change to the model or the data, which is offered only where it can be made.

    "add power" adds the term `column`^`power`, and "weights" weights by `column`^`power`.
    "add powers" adds the power below as well, and "cross" the product of `column` and `other`.
    "bend each" adds the square of `column`, with a coefficient for each group of `other`.
    "model" fits the one that `column` names: "line", "quadratic" or a named curve.
    A term's `column` is as the model writes it, such as log(area).
    "differences" fits the changes in y from row to row to the changes in the predictors.
    """

    kind: RemedyKind
    column: str = ""
    power: int = 0
    rows: tuple[int, ...] = ()
    other: str = ""

    def raised(self, lower: int = 0) -> str:
        """The column with its power, or a `lower` one: x, x² and so on."""
        power = abs(self.power) - lower
        return self.column + superscript(power) * (power > 1)

    @property
    def model(self) -> str:
        """The title of the model that `column` names."""
        return f"“{CURVES[self.column].title}”" if self.column in CURVES else f"a {self.column}"

    def __str__(self) -> str:
        """Words to follow "Try"."""
        words: dict[RemedyKind, str] = {
            "log y": f"the logarithm of {self.column}",
            "log x": f"the logarithm of {self.column}",
            "log both": "the logarithms of both variables",
            "on logs": "fitting on logs",
            "square y": f"the square of {self.column}",
            "plain y": "the fit without the logarithm",
            "add power": f"a term in {self.raised()}",
            "add powers": f"terms in {self.raised(1)} and {self.raised()}",
            "cross": f"an interaction of {self.column} and {self.other}",
            "bend each": f"a term in {self.raised()} for each {self.other}",
            "add intercept": "an intercept",
            "add predictor": f"{self.column} as a predictor",
            "drop predictor": f"leaving out {self.column}",
            "weights": f"weights of 1/{self.raised()}",
            "no weights": "the fit without weights",
            "separate slopes": f"a fit for each {self.column}",
            "without rows": f"the fit without {'it' if len(self.rows) == 1 else 'them'}",
            "differences": "fitting the changes from row to row",
            "least squares": "the least-squares line",
            "resistant line": "the resistant Theil–Sen line",
            "model": self.model,
            "scale to scatter": "errors scaled to the scatter",
        }
        return words[self.kind]


class Finding(NamedTuple):
    """A reason to distrust a fit.

    `rows` are indices from 0, worst first. `columns` names the predictors or groups meant. `group`
    names the group whose own fit has the fault, where each group has one. `advice` is the part of
    the `text` that says what to do, which every finding has, even if it has no `remedies`.
    """

    kind: FindingKind
    title: str
    text: str
    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    group: str | None = None
    advice: str = ""

    def __repr__(self) -> str:
        return f"{self.title}. {self.text}"

    def advising(self, advice: str, remedies: Iterable[Remedy] = ()) -> "Finding":
        """The same, with advice at the end of its text."""
        text = f"{self.text} {advice}"
        return self._replace(text=text, advice=advice, remedies=tuple(remedies))

    def offering(self, remedies: Iterable[Remedy], *others: str, instead: str = "") -> "Finding":
        """'Try a or b.', of the remedies and `others`; or, with no remedy, what to do `instead`."""
        if not (offered := tuple(remedies)):
            return self.advising(instead)
        *first, last = (*map(str, offered), *others)
        return self.advising(f"Try {', '.join(first)}{' or ' if first else ''}{last}.", offered)
