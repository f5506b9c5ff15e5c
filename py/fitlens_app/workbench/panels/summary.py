"""The coefficient and ANOVA tables."""

from collections.abc import Iterator

from fitlens import Fit

from ... import summaries
from ...fields import Toggle
from ...view import Scene, Table, scene
from ..analysis import Analysis
from ..panel import NO_FIT, Panel

DETAIL = Toggle("detail", "More detail")


def estimates(fit: Fit) -> list[Table]:
    """The coefficient and ANOVA tables."""
    anova = summaries.anova_table(fit.anova)
    anova["caption"] += ", by the scatter and not the stated uncertainties" * fit.sample.has_sigma
    return [summaries.coefficient_table(fit), anova]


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


def _code(analysis: Analysis) -> Iterator[str]:
    """Every script prints the first two tables anyway."""
    if analysis.fit and DETAIL(analysis.state):
        from .detail import detail_code

        yield from detail_code(analysis, analysis.fit)


# Every export has the first two tables anyway.
PANEL = Panel(_scene, [DETAIL], code=_code, exported=_detail)
