"""The coefficient and ANOVA tables."""

from fitlens import Fit

from ... import summaries
from ...fields import Toggle
from ...view import Scene, Table, scene
from ..analysis import Analysis
from ..panel import NO_FIT, Panel

DETAIL = Toggle("detail", "More detail")


def estimates(fit: Fit) -> list[Table]:
    """The coefficient and ANOVA tables."""
    return [summaries.coefficient_table(fit), summaries.anova_table(fit.anova)]


def _detail(analysis: Analysis) -> Scene:
    if not DETAIL(analysis.state):
        return scene()
    from .detail import detail

    return detail(analysis)


def _scene(analysis: Analysis) -> Scene:
    if (fit := analysis.fit) is None:
        return NO_FIT
    more = _detail(analysis)
    return more | {
        "controls": [DETAIL.control(analysis.state)],
        "stats": summaries.statistics(fit, "s", "adjusted_r2") * fit.is_straight_line,
        "tables": [*estimates(fit), *more["tables"]],
    }


PANEL = Panel(_scene, [DETAIL], exported=_detail)  # Every export has the first two tables anyway.
