"""The errors that bad input raises. Each message names the cause and the remedy."""

from typing import Literal

ErrorKind = Literal[
    "input",
    "constant",
    "too few rows",
    "limit",
    "unknown level",
    "not nested",
    "formula",
    "convergence",
    # Of tables
    "unreadable",
    "option",
    "no pair",
    "no column",
]


class FitlensError(ValueError):
    """The input cannot be used as it is. A program tells the causes apart by `kind`."""

    kind: ErrorKind = "input"

    def __init__(self, message: str, kind: ErrorKind | None = None) -> None:
        super().__init__(message)
        self.kind = kind or self.kind


class FormulaError(FitlensError):
    """A typed formula cannot be read."""

    kind: ErrorKind = "formula"


class ConvergenceError(FitlensError):
    """The search for a curve's coefficients found no best fit."""

    kind: ErrorKind = "convergence"
