"""What goes under the data table: every row that the fit leaves out, and why."""

import numpy as np

from ...view import Scene, scene, table
from ..analysis import Analysis
from ..data.paging import page_of
from ..overview import omitted_rows


def panel(analysis: Analysis) -> Scene:
    reasons = omitted_rows(analysis)
    if not reasons:
        return scene()
    rows = np.concatenate(list(reasons.values()))
    why = np.repeat(np.arange(len(reasons)), [len(some) for some in reasons.values()])
    words = [reason.removeprefix("Left out because ") for reason in reasons]
    places, controls = page_of(analysis.state, len(rows))
    listed = [[f"Row {rows[k] + 1}", words[why[k]][0].upper() + words[why[k]][1:]] for k in places]
    selects = [{"id": "rows", "index": rows[k]} for k in places]
    omitted = table("Not in the fit", ["Row", "Why"], listed, prose=True, selects=selects)
    return scene(controls=controls, tables=[omitted])
