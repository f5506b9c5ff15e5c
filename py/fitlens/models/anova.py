"""Analysis-of-variance tables."""

import math
from typing import Literal, NamedTuple

from ..distributions import f_p_value
from ..formatting import Summary, format_number, format_p
from ..notes import Tagged
from ..numerics import defined, squared_ratio

SourceKind = Literal["regression", "term", "residual", "total", "lack of fit", "pure error"]


class AnovaRow(NamedTuple):
    """One source of variation. An entry is None where it is undefined or does not apply."""

    source: Tagged[SourceKind]
    df: int
    ss: float | None
    ms: float | None = None
    f: float | None = None
    p: float | None = None

    @property
    def kind(self) -> SourceKind:
        """What the row stands for, whatever its `source` is called."""
        return self.source.kind


class Anova(tuple[AnovaRow, ...]):
    """A tuple of rows that prints as a table."""

    def _summary(self) -> Summary:
        lines = [["Source", "df", "SS", "MS", "F", "p"]]
        for source, df, *numbers, p in self:
            cells = ["" if value is None else format_number(value) for value in numbers]
            lines.append([source, str(df), *cells, "" if p is None else format_p(p)])
        return Summary("", lines)

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


class Variation(NamedTuple):
    """A sum of squares and its degrees of freedom. It is held as its root, so cannot overflow."""

    root: float
    df: int

    @property
    def ss(self) -> float | None:
        """The sum of squares, or None if it is beyond what a float holds."""
        square = self.root * self.root
        return None if self.root and square < 1e-307 else defined(square)

    def row(self, source: str, kind: SourceKind, against: "Variation | None" = None) -> AnovaRow:
        """A row of a table, with F = MS / the MS of `against` if that is given."""
        ms = self.ss / self.df if self.df and self.ss is not None else None
        f = math.nan
        if against and self.df and against.df:
            f = squared_ratio(self.root, against.root) * against.df / self.df
        p = f_p_value(f, self.df, against.df) if against else math.nan
        return AnovaRow(Tagged(source, kind), self.df, self.ss, ms, defined(f), defined(p))

    def total(self, source: str) -> AnovaRow:
        """A table's last row, which has no mean square."""
        return AnovaRow(Tagged[SourceKind](source, "total"), self.df, self.ss)
