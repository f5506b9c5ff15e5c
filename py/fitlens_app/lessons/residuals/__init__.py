"""What sound residuals look like, how they go wrong, and how to straighten a bend."""

from ..shared.lesson import Lesson
from ..shared.sampling import SEED
from . import ladder, line_up, patterns, shapes

LESSON = Lesson(
    [SEED, *shapes.FIELDS, *line_up.FIELDS, *ladder.FIELDS, *patterns.FIELDS],
    {
        "bend": shapes.bend,
        "line-up": line_up.line_up,
        "fan": shapes.fan,
        "ladder": ladder.ladder,
        "patterns": patterns.patterns,
        "check": patterns.check,
    },
    patterns.picture,
    {
        "fan": {shapes.WINDOW: 100},
        "ladder": {ladder.SOLVED: True, ladder.X_POWER: 1, ladder.Y_POWER: 1},
    },
    takes_data=True,
)
