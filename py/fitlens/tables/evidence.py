"""What a column's cells suggest: its kind, its unit, its codes, and the order of its dates."""

import re
from collections import Counter

import numpy as np

from fitlens.tables import values
from fitlens.tables.cells import (
    CURRENCY,
    NumberForm,
    category,
    shape_category,
    tidy,
)
from fitlens.tables.record import Kind
from fitlens.tables.values import JOINER, Cells, Floats, Group

_NINES = re.compile(r"-99(\.9+)?|-?999+(\.9+)?")
_NEGATIVE_NINES = re.compile(r"-9\.99+|-99+(\.9+)?")
_OVERFLOW = re.compile(r"-3276[78]|-?(9\.9\d*e\+3[67]|1e\+3\d)")  # the end of a type's range


def is_plainly_text(joined: str) -> bool:
    """Spare a long column of names from being grouped, as each has a shape of its own."""

    def nearly_all_words(cells: list[str]) -> bool:
        tally = Counter(map(category, cells))
        return tally["text"] >= max(10, 0.9 * (len(cells) - tally["empty"]))

    if not nearly_all_words(joined[:5000].split(JOINER, 30)):
        return False
    cells = joined.split(JOINER)
    return nearly_all_words(cells[:: len(cells) // 300 + 1])


def are_seasons(cells: Cells, filled: list[Group]) -> bool:
    """Whether every cell spans two years, as 2008-09 does. Alone it could be a September."""
    if not filled or not all(tidy(group.shape) in ("0000-00", "0000/00") for group in filled):
        return False
    spans = [cells.digits(group) for group in filled]
    years = np.concatenate([values.whole(digits[:4]) for digits in spans])
    ends = np.concatenate([values.whole(digits[-2:]) for digits in spans])
    return bool(((years + 1) % 100 == ends).all() and years.min() < years.max())


def commonest_kind(cells: Cells) -> Kind:
    """The kind of most of the cells."""
    tally: Counter[str] = Counter()
    for shape, rows in cells.groups:
        # Most text has no digits, and that is quick to see.
        tally[shape_category(shape) if "0" in shape or len(shape) < 20 else "text"] += len(rows)
        if 2 * tally["text"] > len(cells):
            break
    kinds: tuple[Kind, ...] = ("number", "date", "time", "text")
    return max(kinds, key=tally.__getitem__)


def shared_unit(forms: list[tuple[Group, NumberForm]]) -> str:
    """The unit beside most numbers, or a currency, or one written beside the first only."""
    tally: Counter[str] = Counter()
    for group, form in forms:
        tally[form.unit] += len(group.rows)
    bare = tally.pop("", 0)
    for unit, count in tally.most_common(1):
        first_only = forms[0][1].unit == unit and count == 1 and unit not in ("%", "K", "M", "B")
        if count >= bare or first_only or CURRENCY.fullmatch(unit):
            return unit
    return ""


def is_code(extreme: float, column: Floats, edition: int) -> bool:
    """Whether a column's least or greatest value looks like a code, and stands apart."""
    text = f"{extreme:.15g}"
    negative = _NEGATIVE_NINES.fullmatch(text) if edition > 1 else extreme <= -999
    if not (_NINES.fullmatch(text) or (edition > 1 and (negative or _OVERFLOW.fullmatch(text)))):
        return False
    others = column[np.isfinite(column) & (column != extreme)]
    if not len(others):
        return False
    low, high = float(others.min()), float(others.max())
    if negative and low >= 0:
        return True
    gap = min(abs(low - extreme), abs(high - extreme))
    return len(others) > 1 and gap > max(2 * (high - low), abs(extreme) / 2)


def breaks(dates: Floats, beside_times: bool) -> tuple[bool, float]:
    """How badly dates fail to run on: whether they turn back, and the longest gap in a log."""
    dates = dates[np.isfinite(dates)]
    steps = np.diff(dates)
    is_log = beside_times or bool((abs(steps - np.round(steps)) > 1e-6).any())
    turns = bool((steps > 0).any() and (steps < 0).any())
    return turns, float(abs(steps).max(initial=0)) if is_log and not turns else 0


def is_monthly(dates: Floats) -> bool:
    """Whether these are firsts of the month, over more than one year."""
    days = dates[np.isfinite(dates)].astype(np.int64).astype("datetime64[D]")
    years = days.astype("datetime64[Y]")
    return bool((days == days.astype("datetime64[M]")).all() and (years != years[:1]).any())
