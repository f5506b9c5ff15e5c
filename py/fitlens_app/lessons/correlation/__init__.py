"""What r is made of, what its values look like, and what it misses."""

from ..shared.lesson import Lesson
from . import anatomy, gallery, game, sampling

LESSON = Lesson(
    [*anatomy.FIELDS, *gallery.FIELDS, *sampling.FIELDS, *game.FIELDS],
    {
        "rectangles": anatomy.rectangles,
        "units": anatomy.units,
        "limits": anatomy.limits,
        "gallery": gallery.gallery,
        "share": gallery.share,
        "curves": gallery.curves,
        "samples": sampling.samples,
        "game": game.play,
        "check": gallery.check,
    },
    anatomy.picture,
    {"units": {anatomy.AGE_UNIT: "months"}, "gallery": {gallery.SIGN: "negative"}},
    answers=game.ANSWERS,
    takes_data=True,
)
