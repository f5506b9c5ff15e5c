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
# Repeated digits, or the end of a type's range
_CODE = re.compile(
    r"-?(9\.99+|99+(\.9+)?|999\.25|777+|888+|3276[78]|65535"
    r"|(1|9\.9\d*|3\.40\d*)e\+(20|3\d))"
)
_MOST_CODES = 4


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


def first_edition_codes(column: Floats) -> dict[float, bool]:
    """`codes`, as the first edition finds them."""

    def is_code(value: float) -> bool:
        others = column[np.isfinite(column) & (column != value)]
        return len(others) > 0 and ((value <= -999 and others.min() >= 0) or _is_far(value, others))

    ends = float(np.fmin.reduce(column)), float(np.fmax.reduce(column))
    return {end: end < 0 for end in ends if _NINES.fullmatch(f"{end:.15g}") and is_code(end)}


def codes(column: Floats) -> dict[float, bool]:
    """The extreme values that may be codes for missing, each with whether to read it as one."""
    suspects, rest = list[float](), column
    for extreme in (np.fmin.reduce, np.fmax.reduce):
        for _ in range(_MOST_CODES):
            if not _CODE.fullmatch(f"{(end := float(extreme(rest))):.15g}"):
                break
            suspects.append(end)
            rest = np.where(rest == end, np.nan, rest)
    found, least = dict[float, bool](), float(np.fmin.reduce(rest))
    for value in suspects if np.isfinite(least) else ():
        # Among signal levels or longitudes, −99.9 is one value like its neighbours.
        repeated = value <= -99.9 and least > 0.9 * value and np.count_nonzero(column == value) > 1
        if _NEGATIVE_NINES.fullmatch(f"{value:.15g}") and (least >= 0 or repeated):
            found[value] = True
        elif _is_far(value, rest[np.isfinite(rest)]):
            found[value] = value < 0
    # Any number may be a code, as −127 is for a thermometer, if it alone is negative and recurs.
    if least < 0 and 1 < np.count_nonzero(rest == least) == np.count_nonzero(rest < 0):
        others = rest[rest >= 0]
        found |= {least: False} if _is_far(least, others) and np.ptp(others) else {}
    return found


def _is_far(value: float, others: Floats) -> bool:
    if len(others) < 2:
        return False
    low, high = float(others.min()), float(others.max())
    return min(abs(low - value), abs(high - value)) > max(2 * (high - low), abs(value) / 2)


def breaks(dates: Floats, is_log: bool) -> tuple[bool, float]:
    """How badly dates fail to run on: whether they turn back, and the longest gap in a log."""
    steps = np.diff(dates[np.isfinite(dates)])
    turns = bool((steps > 0).any() and (steps < 0).any())
    return turns, float(abs(steps).max(initial=0)) if is_log and not turns else 0


def are_daily(dates: Floats) -> bool:
    """Whether each is within a week of the last."""
    return bool((abs(np.diff(dates[np.isfinite(dates)])) <= 7).all())


def is_monthly(dates: Floats) -> bool:
    """Whether these are firsts of the month, over more than one year."""
    days = dates[np.isfinite(dates)].astype(np.int64).astype("datetime64[D]")
    years = days.astype("datetime64[Y]")
    return bool((days == days.astype("datetime64[M]")).all() and (years != years[:1]).any())
