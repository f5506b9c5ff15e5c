"""Analysis-of-variance tables."""

import math
from typing import NamedTuple

from ..distributions import f_p_value
from ..formatting import format_number, format_p, format_table
from ..numerics import defined, squared_ratio


class AnovaRow(NamedTuple):
    """One source of variation. An entry is None where it is undefined or does not apply."""

    source: str
    df: int
    ss: float | None
    ms: float | None = None
    f: float | None = None
    p: float | None = None


class Anova(tuple[AnovaRow, ...]):
    """A tuple of rows that prints as a table."""

    def __repr__(self) -> str:
        lines = [["Source", "df", "SS", "MS", "F", "p"]]
        for source, df, *numbers, p in self:
            cells = ["" if value is None else format_number(value) for value in numbers]
            lines.append([source, str(df), *cells, "" if p is None else format_p(p)])
        return format_table(lines)


class Variation(NamedTuple):
    """A sum of squares and its degrees of freedom. It is held as its root, so cannot overflow."""

    root: float
    df: int

    @property
    def ss(self) -> float | None:
        square = self.root * self.root
        return None if self.root and square < 1e-307 else defined(square)

    def row(self, source: str, against: "Variation | None" = None) -> AnovaRow:
        ms = self.ss / self.df if self.df and self.ss is not None else None
        f = math.nan
        if against and self.df and against.df:
            f = squared_ratio(self.root, against.root) * against.df / self.df
        p = f_p_value(f, self.df, against.df) if against else math.nan
        return AnovaRow(source, self.df, self.ss, ms, defined(f), defined(p))

    def total(self, source: str) -> AnovaRow:
        return AnovaRow(source, self.df, self.ss)
