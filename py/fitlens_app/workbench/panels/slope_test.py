"""The test of a coefficient against any value, on one side or both."""

import math
from collections.abc import Iterator

from fitlens.formatting import format_number, state_p

from ... import summaries
from ...results import NUMBERS
from ...view import Control, Scene, Stat, scene, sentence, stat, table
from .. import hypothesis, settings
from ..analysis import Analysis
from ..hypothesis import ALTERNATIVE, TERM, VALUE
from ..panel import NO_FIT, Panel

NO_TEST = "This coefficient has no standard error to test it by."


def _scene(analysis: Analysis) -> Scene:
    state, fit = analysis.state, analysis.fit
    if fit is None:
        return NO_FIT
    k = hypothesis.tested_term(state, fit)
    is_slope = fit.is_straight_line and fit.term_kinds[k] != "intercept"
    name = "slope" if is_slope and k == len(fit.terms) - 1 else fit.terms[k]
    controls: list[Control] = [
        TERM.menu(state, {str(j): term for j, term in enumerate(fit.terms)}) | {"value": str(k)},
        VALUE.control(state),
        ALTERNATIVE.control(state, menu=True),
        settings.LEVEL.control(state),
    ]
    estimated = hypothesis.estimate(state, fit, k)
    result = hypothesis.test(state, estimated)
    if result.p_value is None:
        return scene(controls=controls, sentences=[sentence(NO_TEST, "note")])
    is_z, null = math.isinf(result.df), format_number(result.value, 15, trim=True)
    numbers = [
        stat("test_estimate", "Estimate", estimated.value),
        stat("test_se", "Standard error", estimated.standard_error),
        hypothesis.interval("test_interval", f"{settings.LEVEL(state)}% interval", estimated),
        stat("test_t", "z" if is_z else "t", result.t),
        *([] if is_z else [stat("test_df", "df", int(result.df))]),
        summaries.p_value("test_p", result.p_value),
    ]
    claim, alpha = hypothesis.claim(name, result), 100 - int(settings.LEVEL(state))
    verdict = "there is" if result.p_value < alpha / 100 else "there is not enough"
    words = (
        f"With {state_p(result.p_value)}, {verdict} evidence at the {alpha}% level that {claim}."
    )
    caution = "The test assumes that the model is right and that the rows are independent."
    rows: list[list[str | Stat]] = [[one["label"], one] for one in numbers]
    return scene(
        controls=controls,
        tables=[table(f"H₀: {name} = {null} against Hₐ: {claim}", ["Statistic", "Value"], rows)],
        sentences=[sentence(words, reveals=NUMBERS), sentence(caution, "note")],
    )


def _code(analysis: Analysis) -> Iterator[str]:
    state, fit = analysis.state, analysis.fit
    if fit and math.isfinite(fit.standard_errors[k := hypothesis.tested_term(state, fit)]):
        yield f"print(fit.derive({k}, {settings.level(state)}))"
        yield f"print(fit.test_coefficient({k}, {VALUE(state)!r}, {ALTERNATIVE(state)!r}))"


PANEL = Panel(_scene, hypothesis.PARTS, code=_code)
