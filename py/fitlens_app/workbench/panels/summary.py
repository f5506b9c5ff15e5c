"""The coefficient and ANOVA tables. This panel is open at the start, so its detail is elsewhere."""

from ... import summaries
from ...view import Scene, scene, sentence
from ..analysis import Analysis
from ..settings import DETAIL, LEVEL

NO_FIT = scene(sentences=[sentence("There is no fit yet.", "note")])


def panel(analysis: Analysis) -> Scene:
    fit = analysis.fit
    if fit is None:
        return NO_FIT
    shown = scene(
        controls=[DETAIL.control(analysis.state)],
        tables=[summaries.coefficient_table(fit), summaries.anova_table(fit.anova)],
    )
    if not DETAIL(analysis.state):
        return shown
    from .detail import panel as detail

    more = analysis.remember("detail", lambda: detail(analysis), LEVEL)
    return {part: [*shown[part], *more[part]] for part in shown}
