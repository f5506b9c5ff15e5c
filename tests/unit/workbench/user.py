"""Work the workbench through the engine, as the page does, and read what it would show."""

import json

import numpy as np
import pytest

from fitlens_app import engine
from fitlens_app.workbench.data import sources


class RefusedError(Exception):
    pass


def decoded(text, numbers):
    doubles = np.frombuffer(numbers)

    def revive(value):
        start, length = value.get("$array", (0, None))
        return value if length is None else doubles[start : start + length]

    reply = json.loads(text, object_hook=revive)
    if "error" in reply:
        raise RefusedError(reply["error"])
    return reply


def parts(value, key):
    """Every object, at any depth, that has a key."""
    if isinstance(value, dict) and key in value:
        yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from parts(part, key)


def as_csv(**columns):
    rows = zip(*columns.values(), strict=True)
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)])


class User:
    def __init__(self, content=None, **options):
        self.state = None
        self.view = decoded(*engine.step("workbench", None, None))["view"]
        if content is not None:
            self.open(content, **options)

    def do(self, id, **details):
        reply = decoded(*engine.step("workbench", self.state, json.dumps({"id": id, **details})))
        self.state, self.view = reply["state"], reply["view"]
        return self

    def open(self, content, anyway=False):
        sources.hold_file(content.encode() if isinstance(content, str) else content)
        return self.do("open", name="data.csv", pasted=False, anyway=anyway)

    def show(self, *panels):
        for panel in panels:
            self.do(f"open.{panel}", value=True)
        return self

    @property
    def controls(self):
        return [control for control in parts(self.view, "kind") if "label" in control]

    def set(self, label, value=None):
        """Use the control with a label. Options are named by their labels too."""
        control = next(control for control in self.controls if control["label"] == label)
        options = {text: option for option, text in control.get("options", ())}
        if control["kind"] == "button":
            value = control.get("value")
        elif options:
            value = [options[one] for one in value] if isinstance(value, list) else options[value]
        return self.do(control["id"], value=value)

    def select(self, row):
        return self.do("selected", value={"id": "rows", "index": row})

    def exclude(self, row):
        return self.do("rows", type="exclude", index=row)

    def cell(self, name):
        return next(stat for stat in parts(self.view, "value") if stat.get("name") == name)

    def __getitem__(self, name):
        cell = self.cell(name)
        return (cell["value"], cell["upper"]) if "upper" in cell else cell["value"]

    def expect(self, rel=1e-8, **expected):
        for name, value in expected.items():
            assert self[name] == (None if value is None else pytest.approx(value, rel=rel)), name

    @property
    def words(self):
        return " ".join(sentence["text"] for sentence in parts(self.view, "tone"))

    def table(self, caption):
        return next(t for t in parts(self.view, "rows") if t["caption"].startswith(caption))

    def figure(self, title=""):
        return next(figure for figure in parts(self.view, "marks") if figure["title"] == title)

    def marks(self, kind, title=""):
        return [mark for mark in self.figure(title)["marks"] if mark["kind"] == kind]
