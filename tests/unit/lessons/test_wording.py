"""Phrases that must stay true whatever the numbers."""

import math

import pytest

from fitlens_app.lessons.shared.wording import trend


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (0.5, 0.6, "rises from 0.500 to 0.600"),
        (0.6, -0.5, "falls from 0.600 to −0.500"),
        (0.5, 0.5001, "stays at 0.500"),
        (None, 0.5, "goes from undefined to 0.500"),
        (0.5, math.nan, "goes from 0.500 to undefined"),
        (None, math.nan, "is undefined"),
    ],
)
def test_a_trend_says_what_the_digits_show(before, after, words):
    assert trend(before, after) == words
