"""A strong correlation, and the third variable behind it."""

from ..shared.lesson import Lesson
from . import banks, groups

LESSON = Lesson(
    [*banks.FIELDS, *groups.FIELDS],
    {
        "robberies": banks.robberies,
        "california": banks.california,
        "population": banks.population,
        "rates": banks.rates,
        "partial": banks.partial,
        "penguins": groups.penguins,
        "check": groups.check,
    },
    groups.picture,
    {
        "california": {banks.OMIT["california"]: True},
        "rates": {banks.MEASURE: "rates"},
        "penguins": {groups.BY_SPECIES: True},
    },
)
