"""The words are short enough to project, stand without the papers, and have their terms defined."""

import re

import pytest

from fitlens_app.lessons import catalogue
from unit.lessons.reader import SLOT, STEPS, WORDS, Reader, words_of

every_step = pytest.mark.parametrize(("lesson", "step"), STEPS)
MOST_WORDS = {"question": 60, "Try": 20, "Explain": 55, "reply": 22}
GLOSSARY = (WORDS.parent / "glossary.md").read_text("utf-8")
DEFINED = set(", ".join(re.findall("- Statistics: (.*)", GLOSSARY)).split(", "))


def phases(lesson, step, facts=()):
    """What is on screen at one time, by the kind of phase."""
    opening, *named = words_of(lesson, step, facts).split("\n### ")
    parts = dict(part.split("\n", 1) for part in named)
    asked = parts.get("Predict") or parts.get("Check", "")
    replies = re.findall(r"(?m)(?:^  .*\n?)+", asked)
    yield "question", opening.partition("\n")[2] + re.sub(r"(?m)^  .*|^- \[.*?\]", "", asked)
    yield from (("reply", reply) for reply in replies)
    yield from ((name, parts[name]) for name in ("Try", "Explain") if name in parts)


@every_step
def test_each_phase_is_short(lesson, step):
    values = Reader(lesson, step).set(f"explained.{step}", True).values
    for kind, text in {*phases(lesson, step), *phases(lesson, step, ["own"])}:
        words = re.findall(r"\S*\w\S*", SLOT.sub(lambda slot: values[slot[1]], text))
        assert len(words) <= MOST_WORDS[kind], f"{len(words)} words in: {' '.join(words)}"


@every_step
def test_the_main_path_needs_no_paper(lesson, step):
    if step not in catalogue.find(lesson).paper_steps:
        words = re.sub(r"(?s)### Paper.*", "", words_of(lesson, step))
        assert not re.search(r"Climent|Ijomah|\bYY\b|\bpaper\b", words)


def is_defined(name):
    kind = re.sub(r"(\d+|_[^_]*)$", "", name)
    return name in DEFINED or (kind != name and is_defined(kind))


# Their labels are plain words, which the step itself explains.
PLAIN = re.compile(r"both_\d|round")


@every_step
def test_every_statistic_has_a_definition(lesson, step):
    reader = Reader(lesson, step)
    for stat in [*reader.scene["stats"], *(c for c in reader.cells if isinstance(c, dict))]:
        assert (
            f"{{#{stat['term']}}}" in GLOSSARY
            if "term" in stat
            else is_defined(stat["name"]) or PLAIN.fullmatch(stat["name"])
        ), stat["name"]


def test_no_phrase_or_statistic_has_two_definitions():
    for kind in "Phrases", "Statistics":
        listed = ", ".join(re.findall(f"- {kind}: (.*)", GLOSSARY)).split(", ")
        assert len(listed) == len(set(listed))
