"""The Markdown of a lesson: terms are marked, and facts choose the words and the right option."""

import json
import re
from pathlib import Path

import pytest

from sitebuild import tools
from unit.lessons.test_words import GLOSSARY

LESSON = """# Title
Summary.

## Cars {#step}
Cook's distance is not s. The slope $b_0$ and the slope again, with adjusted
R² and r².

### Predict
Which way?
- [rises] Up, by the slope
  Because.
- [falls] Down
  Because.

### Explain
The slope of the cars.

## Yours {#step if=own}
### Explain
Your own.
"""
VIEWS = {
    "example": {"facts": ["falls"], "asks": True},
    "own": {"facts": ["own", "rises"], "asks": True},
    "unasked": {"facts": ["own"], "asks": False},
    "unsuited": {"facts": ["own"], "asks": False, "unsuited": "Too few rows."},
}


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    file = tmp_path_factory.mktemp("prose") / "words.json"
    file.write_text(
        json.dumps({"glossary": GLOSSARY, "lesson": LESSON, "views": [*VIEWS.values()]})
    )
    tools.run_typescript(Path(__file__).with_name("prose.ts"), file)
    return dict(zip(VIEWS, json.loads(file.read_text("utf-8")), strict=True))


def test_a_term_is_marked_once_in_each_phase_and_never_in_an_option(words):
    step = words["example"]
    marked = re.findall(r'data-term="(.*?)"', step["intro"])
    assert marked == ["cooks-distance", "s", "slope", "intercept", "adjusted-r2", "r-squared"]
    assert 'data-term="slope"' in step["explanation"]
    assert step["question"]["options"][0]["label"] == "Up, by the slope"


def test_facts_choose_the_right_option_and_the_words(words):
    for name, right in ("example", [False, True]), ("own", [True, False]):
        assert [option["right"] for option in words[name]["question"]["options"]] == right
    assert (words["own"]["title"], words["own"]["explanation"]) == ("Yours", "<p>Your own.</p>\n")
    assert words["own"]["intro"] == words["example"]["intro"]


def test_a_question_that_does_not_hold_is_not_asked(words):
    assert "question" not in words["unasked"] and "explanation" in words["unasked"]
    assert words["unsuited"] == {"id": "step", "title": "Yours", "intro": "", "isCheck": False}
