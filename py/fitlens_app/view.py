"""The parts of a view. All are plain data, never HTML."""

import math
from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict, Unpack

from fitlens.formatting import format_number

from .controls import Control as Control
from .marks import Colour, Figure, Target
from .results import ANY_RESULT, STATISTICS, Reveals

Tone = Literal["plain", "note", "warning", "equation"]


class Selection(TypedDict):
    """One of the points of a mark."""

    id: Target
    index: int


class Stat(TypedDict):
    """A number on screen. An interval runs from `value` to `upper`.

    Programs find it by `name`, and so does the glossary, unless `term` gives the id of its entry.
    """

    name: str
    label: str
    text: str
    value: float | None
    colour: Colour | None
    reveals: Reveals
    upper: NotRequired[float | None]
    term: NotRequired[str]


class TableOptions(TypedDict, total=False):
    """`selects` lists the point that each heading selects. With `prose`, the cells are words."""

    selects: Sequence[Selection]
    prose: bool
    reveals: Reveals


class Table(TableOptions):
    """The first cell of each row is its heading."""

    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Stat]]


class Sentence(TypedDict):
    text: str
    tone: Tone
    reveals: Reveals


class NameCell(TypedDict):
    name: str


class StatCell(TypedDict):
    stat: Stat
    detail: str


class FigureCell(TypedDict):
    figure: Figure


MatrixCell = NameCell | StatCell | FigureCell


class Scene(TypedDict):
    """A lesson's step, or one panel of the workbench."""

    controls: Sequence[Control]
    figures: Sequence[Figure]
    stats: Sequence[Stat]
    sentences: Sequence[Sentence]
    tables: Sequence[Table]
    matrix: NotRequired[Sequence[Sequence[MatrixCell]]]


class View(TypedDict):
    """What every page shows; each extends it. `Page` fills in `selected`.

    `veiled` are the results that the page itself is holding back.
    """

    scene: Scene
    selected: NotRequired[Selection | None]
    veiled: NotRequired[Reveals]


def is_defined(value: float | None) -> bool:
    """Whether there is a finite number to show."""
    return value is not None and math.isfinite(value)


def fixed(value: float | None, decimals: int = 3) -> str:
    """A set number of decimals, so that a figure keeps its width while it changes."""
    if value is None or not is_defined(value) or abs(value) >= 1e6:
        return format_number(value)
    return f"{value:z.{decimals}f}".replace("-", "−")


def proportion(value: float | None, decimals: int = 3) -> str:
    """r or R², with more decimals where rounding would pass off a good fit as a perfect one."""
    while value is not None and 1e-9 < 1 - abs(value) < 0.5 * 10**-decimals:
        decimals += 1
    return fixed(value, decimals)


def stat(
    name: str,
    label: str,
    value: float | None,
    text: str | None = None,
    colour: Colour | None = None,
    reveals: Reveals = STATISTICS,
) -> Stat:
    """A number, with its full value beside the text that shows it."""
    return {
        "name": name,
        "label": label,
        "text": format_number(value) if text is None else text,
        "value": value if is_defined(value) else None,
        "colour": colour,
        "reveals": reveals,
    }


def table(
    caption: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[str | Stat]],
    **options: Unpack[TableOptions],
) -> Table:
    """Unless it says what it reveals, a table waits until no result is hidden."""
    return {"caption": caption, "columns": columns, "rows": rows, "reveals": ANY_RESULT, **options}


def sentence(text: str, tone: Tone = "plain", reveals: Reveals = ANY_RESULT) -> Sentence:
    """Unless it says what it reveals, a sentence waits until no result is hidden."""
    return {"text": text, "tone": tone, "reveals": reveals}


def scene(
    *,
    controls: Sequence[Control] = (),
    figures: Sequence[Figure] = (),
    stats: Sequence[Stat] = (),
    sentences: Sequence[Sentence] = (),
    tables: Sequence[Table] = (),
) -> Scene:
    """A scene with these parts, and none of the rest."""
    return {
        "controls": controls,
        "figures": figures,
        "stats": stats,
        "sentences": sentences,
        "tables": tables,
    }
