"""The page's bytecode has no annotations, and behaves as the source does."""

import ast

from sitebuild.inside.untyped import remove_types

SOURCE = """
from dataclasses import dataclass, fields
from typing import ClassVar, NamedTuple, TypedDict

class Point(NamedTuple):
    y: Unknown
    x: Unknown = 3

    def scaled(self, /, by: Unknown = 2, *more: Unknown, **named: Unknown) -> Unknown:
        return self.y * by, self.x * by

class Named(TypedDict):
    name: Unknown

class Counted(Named):
    count: Unknown

@dataclass
class Tally:
    most: ClassVar[int] = 9
    count: int = 0
"""


def test_classes_keep_their_fields_and_defaults_without_their_types():
    module, made = ast.parse(SOURCE), {}
    remove_types(module)
    exec(compile(module, "example", "exec"), made)
    assert "Unknown" not in ast.unparse(module)
    assert made["Point"](1)._asdict() == {"y": 1, "x": 3}
    assert made["Point"](1).scaled() == (2, 6)
    assert list(made["Counted"].__annotations__) == ["name", "count"]
    assert [field.name for field in made["fields"](made["Tally"])] == ["count"]
