"""The lessons, in the order of the path."""

from importlib import import_module

from .shared.lesson import Lesson

NAMES = (
    "least-squares",
    "anscombe",
    "influence",
    "choosing-a-curve",
    "r-squared",
    "correlation",
    "causation",
    "overfitting",
    "regress-which-way",
    "spread-of-x",
    "r2-versus-r-squared",
)


def find(name: str) -> Lesson:
    """The lesson of this name. Only its own module is imported, so that it opens quickly."""
    lesson: Lesson = import_module(f"{__package__}.{name.replace('-', '_')}").LESSON
    return lesson
