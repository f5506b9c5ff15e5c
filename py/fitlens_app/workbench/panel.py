"""What a panel is made of. Each module in `panels/` that is listed there defines its `PANEL`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..fields import Part
from ..view import Scene, Stat, proportion, scene, sentence, stat
from .analysis import Analysis
from .plots import Overlay

NO_FIT = scene(sentences=[sentence("There is no fit yet.", "note")])
NEEDS_NUMBERS = scene(sentences=[sentence("This needs an X variable of numbers.", "note")])


class Panel(NamedTuple):
    """All that a panel does while it is open."""

    scene: Callable[[Analysis], Scene]
    # Its own fields, commands and queries.
    parts: Sequence[Part] = ()
    # What it draws on the main plot.
    overlays: Callable[[Analysis], Iterable[Overlay]] | None = None
    # Its lines of the shown Python, which follow those that make `x`, `y` and `fit`.
    code: Callable[[Analysis], Iterable[str]] = lambda analysis: ()
    # What it gives the report and the exported tables, if that is not its scene.
    exported: Callable[[Analysis], Scene] | None = None
    # Whether it leaves out some of its work until a drag ends.
    is_slow: bool = False


def share(name: str, label: str, value: float | None) -> Stat:
    """r, R² or the like, to the decimals that they have everywhere."""
    return stat(name, label, value, proportion(value))
