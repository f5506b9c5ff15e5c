"""A correlation treats its variables alike. A regression does not."""

from ..shared.lesson import Lesson
from . import several, table_one, two_lines

LESSON = Lesson(
    [*two_lines.FIELDS, *several.FIELDS, *table_one.FIELDS],
    {
        "two-lines": two_lines.two_lines,
        "errors": two_lines.errors,
        "sign": two_lines.sign,
        "three-ways": several.three_ways,
        "echo": several.echo,
        "helper": several.helper,
        "table-1": table_one.rebuild,
        "check": two_lines.check,
    },
    two_lines.picture,
    {
        "two-lines": {two_lines.DIRECTION: "both"},
        "errors": {two_lines.STRETCH: 2},
    },
    paper_steps=["table-1"],
)
