"""The shaping, written out for the report and for the shown code."""

from collections.abc import Iterator
from typing import NamedTuple

from fitlens.formatting import counted, format_list
from fitlens.formulas.expressions import Node

from . import formulas
from .sheet import Sheet


class Stack(NamedTuple):
    """Each row becomes one for each of `columns`: its value in `values`, its name in `labels`."""

    columns: list[str]
    values: str
    labels: str


class Steps(NamedTuple):
    """What is done to the edited table, in this order, in the columns' present names."""

    stack: Stack | None
    computed: dict[str, Node]
    conditions: list[Node]


def steps_of(sheet: Sheet) -> Steps:
    """The shaping, for a writer of code in any language."""
    named = {made["type"]: sheet.names[column] for column, made in sheet.made.items()}
    stacked = [sheet.names[column] for column in sheet.stacked]
    return Steps(
        Stack(stacked, named["stacked"], named.get("replicate", "Replicate")) if stacked else None,
        {
            sheet.names[column]: formulas.expression(made, sheet)
            for column, made in sheet.made.items()
            if made["type"] == "computed"
        },
        [formulas.expression(one, sheet) for one in sheet.filters],
    )


def sentences(sheet: Sheet) -> Iterator[str]:
    """Each step, and the number of rows that each filter removes."""
    for column, made in sheet.made.items():
        name = f"“{sheet.names[column]}”"
        if made["type"] == "typed":
            yield f"The column {name} was added by hand."
        elif made["type"] == "stacked":
            sources = format_list(f"“{sheet.names[source]}”" for source in sheet.stacked)
            yield f"{sources} were stacked into {name}, making {counted(sheet.length, 'row')}."
        elif made["type"] == "computed":
            yield f"{name} was computed as {formulas.words(made, sheet)}."
    for reason, rows in sheet.filtered:
        yield f"{reason[0].upper()}{reason[1:]}, which leaves out {counted(len(rows), 'row')}."
