"""Each coefficient, R² and s, as a sentence about the data."""

from collections.abc import Iterator

from fitlens import LinearFit

from ...results import EQUATION, STATISTICS
from ...view import Scene, scene, sentence
from .. import meaning
from ..analysis import Analysis
from ..panel import NO_FIT, Panel
from ..variables import variable

CAUTION = "These describe the data. They do not say what would happen if a predictor were changed."


def _scene(analysis: Analysis) -> Scene:
    if (fit := analysis.fit) is None:
        return NO_FIT
    terms = [meaning.trend(analysis, fit)]
    if isinstance(fit, LinearFit):
        order = sorted(range(len(fit.terms)), key=lambda k: fit.term_kinds[k] == "intercept")
        terms = [meaning.term_meaning(analysis, fit, k) for k in order]
    scores, y = [meaning.score(analysis, fit)], variable(analysis, fit, fit.y_name)
    if fit.s and not analysis.weighting:
        miss = y.amount(fit.s)
        if y.base:
            miss = f"a factor of {y._replace(unit='').amount(y.base ** min(fit.s, 300))}"
        scores.append(f"Actual {y.name} typically differs from its prediction by {miss} (s).")
    return scene(
        sentences=[
            *(sentence(text, reveals=EQUATION) for text in terms if text),
            *(sentence(text, reveals=STATISTICS) for text in scores if text),
            sentence(CAUTION, "note"),
        ]
    )


def _code(analysis: Analysis) -> Iterator[str]:
    if analysis.fit:
        yield "# The sentences put these numbers into words."
        yield "print(fit.terms, fit.coefficients, fit.r2, fit.s)"


PANEL = Panel(_scene, code=_code)
