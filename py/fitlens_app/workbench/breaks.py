"""Where a series is broken, so that the change from the row above belongs to no series."""

from collections.abc import Iterator

import numpy as np

from .data.edits import Rows
from .data.sheet import Sheet
from .data.steps import steps_of
from .inputs import Cause, Omission


def after_breaks(sheet: Sheet, y: int, groups: list[Rows]) -> Iterator[Omission]:
    """If y holds changes, those from a row that is left out, or is in another group's fit."""
    made = steps_of(sheet).computed.get(sheet.names[y])
    if made is None or made.kind != "diff":
        return
    has_change = np.append(~np.isnan(sheet.values(y)), False)
    has_change[sheet.excluded] = False
    series = np.zeros(sheet.length)
    for number, rows in enumerate(groups, 1):
        series[rows] = number
    ends = np.flatnonzero(np.diff(series))
    # Groups that take turns, as weekdays do, sort the changes of one series.
    ends = ends if 2 * len(ends) < np.count_nonzero(series) else ends[:0]
    breaks: list[tuple[Cause, str, Rows]] = [
        ("after excluded", "an excluded row", sheet.excluded),
        ("unusable", "a row that is filtered out", sheet.filtered_rows),
        ("unusable", "a row of another group", ends),
    ]
    for cause, above, rows in breaks:
        below = np.sort(rows[has_change[rows + 1]]) + 1
        has_change[below] = False
        yield Omission(cause, f"the change would be from {above}", below)
