"""Work a lesson as a reader does, without a browser."""

import json
import re
from pathlib import Path

from fitlens_app import wire
from fitlens_app.lessons import catalogue

WORDS = Path(__file__).resolve().parents[3] / "web/lessons/words"
# From the words, so that a step which the Python forgets is still tested.
STEPS = [
    (path.stem, step)
    for path in sorted(WORDS.glob("*.md"))
    for step in re.findall(r"^## .*\{#([\w-]+)\}$", path.read_text("utf-8"), flags=re.MULTILINE)
]
SLOT = re.compile(r"\{\{(\w+)\}\}")


def words_of(lesson, step, facts=()):
    """A step's Markdown, with the parts that these facts put in place of its own."""
    parts = {}
    for section in re.split(r"(?m)^## ", (WORDS / f"{lesson}.md").read_text("utf-8")):
        heading, _, body = section.partition("\n")
        if heading.endswith((f"{{#{step}}}", *(f"{{#{step} if={fact}}}" for fact in facts))):
            intro, *named = body.split("\n### ")
            parts |= {"title": heading, "intro": intro.strip() or parts.get("intro", "")}
            parts |= {part.split()[0]: f"### {part}" for part in named}
    return "\n".join(parts.values())


def settings(control):
    """Each action that takes a control to one of its extremes."""
    if control["kind"] == "button":
        return [{}]
    values = {
        "slider": lambda: [control["min"], control["max"]],
        "choice": lambda: [option for option, _ in control["options"]],
        "toggle": lambda: [True, False],
        "text": lambda: [""],
    }
    return [{"value": value} for value in values[control["kind"]]()]


def at_each_setting(lesson, step):
    """A reader who has predicted, then one for each extreme of each control."""
    yield (first := Reader(lesson, step))
    for control in first.scene["controls"]:
        for action in settings(control):
            yield Reader(lesson, step).do(control["id"], **action)


class Reader:
    def __init__(self, lesson, step, predicted=True, data=None):
        self.lesson, self.step, self.state = lesson, step, {"own": data} if data else {}
        self.page = catalogue.find(lesson).page
        self._view = None
        if predicted:
            self.set(f"answer.{step}", 0)

    def do(self, id, **details):
        self.state, self._view = (
            self.page.update(self.state, {"id": id, **details}, self.step),
            None,
        )
        return self

    def set(self, id, value):
        return self.do(id, value=value)

    def move(self, id, index, x, y):
        return self.do(id, type="move", index=index, x=float(x), y=float(y))

    def place(self, id, xs, ys):
        for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
            self.move(id, index, x, y)
        return self

    @property
    def view(self):
        if self._view is None:
            # By way of its text, so that only a state that a link could hold is ever shown.
            state = self.page.load(json.dumps(json.loads(self.page.dump(self.state)), indent=1))
            self._view = self.page.view(state, self.step)
            wire.encode(self._view)
        return self._view

    @property
    def settings(self):
        return self.state.get("steps", {}).get(self.step, {})

    @property
    def scene(self):
        return self.view["scene"]

    @property
    def values(self):
        return {name: slot["text"] for name, slot in self.view["values"].items()}

    @property
    def cells(self):
        return [cell for table in self.scene["tables"] for row in table["rows"] for cell in row]

    @property
    def stats(self):
        """The first value of each name, as in the page."""
        shown = [*self.scene["stats"], *(cell for cell in self.cells if isinstance(cell, dict))]
        return {stat["name"]: stat["value"] for stat in reversed(shown)}

    def marks(self, kind):
        everything = (mark for figure in self.scene["figures"] for mark in figure["marks"])
        return [mark for mark in everything if mark["kind"] == kind]

    @property
    def text(self):
        """All that the step can say, with its slots filled."""
        scene, values = self.scene, self.values
        words = SLOT.sub(
            lambda slot: values[slot[1]], words_of(self.lesson, self.step, self.view["facts"])
        )
        parts = [*scene["stats"], *scene["sentences"], *scene["controls"], *self.cells]
        texts = [part if isinstance(part, str) else part.get("text", "") for part in parts]
        for figure in scene["figures"]:
            texts += [figure["title"], figure["description"]]
            for mark in figure["marks"]:
                texts += [mark.get("legend") or "", *mark.get("texts", [])]
        return "\n".join([" ".join(words.split()), *texts])
