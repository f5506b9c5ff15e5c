"""Many values are checked at once, with the same verdict as one at a time."""

import math
import random

import pytest

from fitlens_app import shapes

ODD = [None, True, math.nan, math.inf, -math.inf, 10**400, 1e308, -1, 101, 2.0, "", "a", [], {}]
ODD += ["007", "99", "100", "0" * 12, "١", "²", "-1", "1 ", 7, "7"]
CELL = shapes.optional(shapes.either(shapes.number(), shapes.text(1)))


@pytest.mark.parametrize(
    ("shape", "usual"),
    [
        (shapes.integer(0, 100), [0, 5, 100]),
        (shapes.number(-0.5, 100), [0, 5.5, 100]),
        (shapes.index(100), ["0", "5", "42"]),
        (CELL, [1, 1e308, -2.5]),
    ],
)
def test_one_odd_value_is_found_wherever_it_stands(shape, usual):
    draw, verdicts = random.Random(1), set()
    for _ in range(2000):
        values = draw.choices(usual, k=draw.randrange(4)) + draw.choices(ODD, k=draw.randrange(3))
        draw.shuffle(values)
        verdicts.add(expected := all(map(shape, values)))
        assert shapes.list_of(shape, 9)(values) == expected, values
        assert (
            shapes.mapping(shapes.index(9), shape, 9)(dict(zip("01234", values, strict=False)))
            == expected
        )
    assert verdicts == {True, False}
