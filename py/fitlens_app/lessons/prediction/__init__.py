"""The interval for a mean, the interval for one case, and how predictions fail."""

from ..shared.lesson import Lesson
from . import bands, failures, intervals

LESSON = Lesson(
    [*intervals.FIELDS, *failures.FIELDS],
    {
        "mean": intervals.mean,
        "new-points": intervals.new_points,
        "more-data": intervals.more_data,
        "high-r2": failures.high_r2,
        "beyond": failures.beyond,
        "check": intervals.check,
    },
    bands.picture,
    {
        "new-points": {intervals.LANDED: intervals.NEW_CASES, intervals.FOR_ONE: True},
        "more-data": {intervals.DOUBLINGS: 8},
        "beyond": {failures.AHEAD: 100},
    },
    takes_data=True,
)
