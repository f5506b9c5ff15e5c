"""Checking a result and taking it away. Each part is imported when it is first wanted."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..fields import Text, Toggle
from ..view import Scene, scene
from .analysis import Analysis

OTHER_R2 = Text("other_r2", "The R² that another tool gave", longest=40)
FIELDS = [OTHER_R2]


def later(module: str, function: str) -> Callable[..., Any]:
    return lambda *given: getattr(import_module(f".{module}", __package__), function)(*given)


def other_r2_box(analysis: Analysis) -> Scene:
    return scene(controls=[OTHER_R2.control(analysis.state, "0.871 or 87.1%")])


PANELS: dict[Toggle, Callable[[Analysis], Scene]] = {
    Toggle("open.other-r2", "Why is my R² different?", cosmetic=True): other_r2_box,
    Toggle("open.python", "Show the Python", cosmetic=True): lambda analysis: scene(),
}

QUERIES = {
    "other-r2": later("panels.other_r2", "answer"),
    "code": later("export.code", "shown_code"),
    "columns": later("export.code", "columns"),
    "exports": later("export.exports", "offer"),
    "csv": later("export.exports", "csv_piece"),
    "report": later("export.report", "report"),
}
