"""The statistics above a lesson's figures, with the same decimals in every lesson."""

from collections.abc import Iterable, Sequence

from fitlens import Fit

from ... import summaries
from ...marks import Colour
from ...results import EQUATION, NOTHING, STATISTICS, Reveals
from ...view import Stat, Table, fixed, is_defined, proportion, stat, table

DECIMALS = {"slope": 3, "intercept": 2, "s": 3, "sse": 1}


def measure(
    name: str, label: str, value: float | None, decimals: int = 3, colour: Colour | None = None
) -> Stat:
    """A statistic, in set decimals."""
    return stat(name, label, value, fixed(value, decimals), colour)


def score(name: str, label: str, value: float | None, colour: Colour | None = None) -> Stat:
    """A correlation or an R²."""
    return stat(name, label, value, proportion(value), colour)


def coefficient(
    name: str, label: str, value: float | None, decimals: int = 3, colour: Colour | None = None
) -> Stat:
    """A slope or an intercept."""
    return stat(name, label, value, fixed(value, decimals), colour, EQUATION)


def given(shown: Stat) -> Stat:
    """A number that the question states, and so is no result."""
    return shown | {"reveals": NOTHING}


def interval(
    label: str, low: float | None, high: float | None, reveals: Reveals = STATISTICS
) -> Stat:
    """Both ends are shown. Its value, for programs, is the lower."""
    text = f"{fixed(low, 2)} to {fixed(high, 2)}" if is_defined(low) else None
    return stat("interval", label, low, text, reveals=reveals)


def statistics(fit: Fit | None, *names: str, suffix: str = "") -> list[Stat]:
    """As `summaries.statistics`, in set decimals. The suffix tells one fit's from another's."""
    shown = summaries.statistics(fit, *names)
    for name, one in zip(names, shown, strict=True):
        one["name"] += suffix
        if name in DECIMALS:
            one["text"] = fixed(one["value"], DECIMALS[name])
    return shown


def by_name(cells: Iterable[str | Stat]) -> dict[str, Stat]:
    """The numbers on screen, as values for the slots of the same names."""
    return {cell["name"]: cell for cell in cells if not isinstance(cell, str)}


def stat_table(caption: str, columns: Sequence[str], rows: Sequence[Sequence[str | Stat]]) -> Table:
    """A table whose results are all statistics, so that each can be hidden in its place."""
    return table(caption, columns, rows, reveals=NOTHING)
