"""When R² is the square of r, and the seven ways in which it stops being so."""

from ..shared.lesson import Lesson
from . import definitions, paper, partings

LESSON = Lesson(
    [*partings.FIELDS, partings.SHIFT_ALL, *definitions.FIELDS, *paper.FIELDS],
    {
        "equal": partings.equal,
        "weights": partings.weights,
        "origin": partings.origin,
        "by-hand": partings.by_hand,
        "curves": partings.curves,
        "new-data": partings.new_data,
        "several": partings.several,
        "nine": definitions.nine,
        "table-2": paper.table_two,
        "argument": paper.argument,
        "check": partings.check,
    },
    partings.picture,
    {
        "weights": {partings.DOUBLINGS: -3},
        "origin": {partings.THROUGH_ORIGIN: True},
        "curves": {partings.CURVE: "log"},
        "new-data": {partings.TEST: "each"},
    },
    paper_steps=["nine", "table-2", "argument"],
)
