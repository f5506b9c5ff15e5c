"""The best line is the one whose squared residuals have the smallest sum."""

from ..shared.lesson import Lesson
from . import best_line, by_hand

LESSON = Lesson(
    [*by_hand.FIELDS, best_line.TILT],
    {
        "by-hand": by_hand.by_hand,
        "map": by_hand.contour_map,
        "balance": best_line.balance,
        "normal-equations": best_line.normal_equations,
        "check": best_line.check,
    },
    best_line.picture,
    {"by-hand": {by_hand.SHOW_BEST: True}},
    takes_data=True,
)
