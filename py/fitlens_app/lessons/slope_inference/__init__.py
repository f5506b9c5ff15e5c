"""From a sample's slope to the population's: standard errors, tests and intervals."""

from ..shared.lesson import Lesson
from . import chance, output

LESSON = Lesson(
    [*chance.FIELDS, *output.FIELDS],
    {
        "samples": chance.samples,
        "shuffle": chance.shuffle,
        "coverage": chance.coverage,
        "output": output.output,
        "conditions": output.conditions,
        "check": output.check,
    },
    chance.picture,
    {
        "samples": {chance.DRAWN: chance.MOST_SAMPLES, chance.SIZE: 80},
        "shuffle": {chance.SHUFFLED: chance.SHUFFLES},
        "output": {output.COLUMN: "p"},
        "conditions": {output.FAULT: "dependent"},
    },
    takes_data=True,
)
