"""The guide for instructors names every lesson, and only steps that exist."""

import re

from fitlens_app.lessons import catalogue
from unit.lessons.reader import STEPS, WORDS

GUIDE = (WORDS.parents[2] / "docs/teaching.md").read_text("utf-8")


def test_the_lessons_are_listed_in_the_order_of_the_course():
    assert tuple(re.findall(r"(?m)^\| `([\w-]+)` \|", GUIDE)) == catalogue.NAMES


def test_every_step_of_the_plan_exists():
    planned = set(re.findall(r"`([\w-]+)/([\w-]+)`", GUIDE))
    assert planned and planned <= set(STEPS)
