"""The data table's actions, and what goes under it: each row that the fit leaves out, and why."""

from collections.abc import Iterator

import numpy as np

from ...results import NOTHING
from ...view import Scene, Selection, scene, table
from ..analysis import Analysis
from ..data import filtering, grid, pasting, reshaping
from ..data.paging import page_of
from ..inputs import BY_HAND
from ..panel import Panel
from ..rows import omitted_rows, why_omitted


def _scene(analysis: Analysis) -> Scene:
    omissions = omitted_rows(analysis)
    if not omissions:
        return scene()
    rows = np.concatenate([omission.rows for omission in omissions])
    why = np.repeat(np.arange(len(omissions)), [len(omission.rows) for omission in omissions])
    words = [why_omitted(one) if one.cause in BY_HAND else one.reason for one in omissions]
    words = [text[0].upper() + text[1:] for text in words]
    places, controls = page_of(analysis.state, len(rows))
    listed = [[f"Row {rows[k] + 1}", words[why[k]]] for k in places]
    selects: list[Selection] = [{"id": "rows", "index": rows[k]} for k in places]
    omitted = table(
        "Not in the fit", ["Row", "Why"], listed, prose=True, selects=selects, reveals=NOTHING
    )
    return scene(controls=controls, tables=[omitted])


def _code(analysis: Analysis) -> Iterator[str]:
    if analysis.fit:
        yield "for omitted in fit.left_out:"
        yield "    print(np.add(omitted.rows, 1), omitted.reason)"


PARTS = [*grid.PARTS, *pasting.PARTS, *reshaping.PARTS, *filtering.PARTS]
# Every report has its own account of the rows that are left out.
PANEL = Panel(_scene, PARTS, code=_code, exported=lambda analysis: scene())
