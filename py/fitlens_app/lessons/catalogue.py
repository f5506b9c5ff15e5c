"""The course: its units, and the lessons of each. Nothing is used before it is defined."""

from importlib import import_module
from typing import NamedTuple

from .shared.lesson import Lesson


class Unit(NamedTuple):
    """Lessons that belong together. A first course can leave out an `optional` unit."""

    title: str
    lessons: tuple[str, ...]
    optional: bool = False


UNITS = (
    Unit(
        "Fitting a line",
        ("reading-a-line", "least-squares", "r-squared", "correlation", "regression-to-the-mean"),
    ),
    Unit("Checking a fit", ("anscombe", "residuals", "influence")),
    Unit("From sample to population", ("slope-inference", "prediction", "spread-of-x")),
    Unit("Curves, causes and groups", ("overfitting", "choosing-a-curve", "causation", "groups")),
    Unit("A closer look at r and R²", ("regress-which-way", "r2-versus-r-squared"), optional=True),
)
NAMES = tuple(name for unit in UNITS for name in unit.lessons)


def find(name: str) -> Lesson:
    """The lesson of this name. Only its own module is imported, so that it opens quickly."""
    lesson: Lesson = import_module(f"{__package__}.{name.replace('-', '_')}").LESSON
    return lesson
