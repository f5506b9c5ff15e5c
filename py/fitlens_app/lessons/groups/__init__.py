"""Groups in a regression, and what a coefficient means beside other predictors."""

from ..shared.lesson import Lesson
from . import indicators, plane

LESSON = Lesson(
    [*indicators.FIELDS, *plane.FIELDS],
    {
        "indicator": indicators.indicator,
        "parallel": indicators.parallel,
        "interaction": indicators.interaction,
        "held-fixed": plane.held_fixed,
        "plane": plane.plane,
        "check": indicators.check,
    },
    indicators.picture,
    {
        "parallel": {indicators.ADJUST: True},
        "interaction": {indicators.INTERACT: True},
        "held-fixed": {plane.HOLD: True},
    },
)
