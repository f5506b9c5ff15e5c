"""One added point: how far off it is, how far out it is, and how much it changes the fit."""

from ... import figures, marks
from ...marks import Figure
from ..shared.lesson import Lesson
from . import comparisons, one_point
from .trial import Trial


def picture() -> Figure:
    """A stray point that tilts a line."""
    one = Trial(one_point.cloud_of({}, "YY"), 14, 2)
    ends = marks.across(one.across, 2)
    content = [
        marks.path(ends, one.before.predict(ends), width=1.5, dashed=True),
        marks.path(ends, one.after.predict(ends), "accent"),
        marks.points(one.cloud.x, one.cloud.y),
        marks.points(*one.added, "accent", 1.6, 3),
    ]
    return figures.picture(one.across | {"min": 2}, one.up | {"max": 17}, content)


LESSON = Lesson(
    [*one_point.FIELDS, *comparisons.FIELDS],
    {
        "experiments": one_point.experiments,
        "three-measures": one_point.three_measures,
        "corner": comparisons.corner,
        "map": one_point.influence_map,
        "sample-size": comparisons.sample_size,
        "check": comparisons.check,
    },
    picture,
    {
        "experiments": {one_point.EXPERIMENT: "(1, 9)"},
        "three-measures": {one_point.FAR_OUT: True, one_point.FREE: {}},
    },
    takes_data=True,
)
