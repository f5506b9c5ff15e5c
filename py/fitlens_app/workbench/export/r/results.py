"""The lines of R that print a fit's estimates, tests and predictions."""

from collections.abc import Iterator

import numpy as np

from fitlens.errors import FitlensError
from fitlens.formulas.expressions import Node, apply, variable
from fitlens.formulas.model_formula import ModelFormula, Product, part_text
from fitlens.formulas.parsing import parse_quantity
from fitlens.formulas.source import as_r, r_name
from fitlens.models.curve_groups import GroupedCurveFit
from fitlens.models.transformed import Transform

from ...analysis import Analysis
from ...models import NamedCurve
from ...panels.catalogue import LISTINGS
from ...panels.predictions import Prediction
from ...quantities import derived
from ...terms import written_out
from .data import carries_sigma
from .fits import RFit, undone
from .literals import call, literal, named, vector

THEIL_SEN = """\
# Base R has no Theil-Sen line. Its slope is the median of all pairs' slopes.
theil_sen <- function(x, y) {
  slopes <- outer(y, y, "-") / outer(x, x, "-")
  slope <- median(slopes[is.finite(slopes)])
  c(intercept = median(y - slope * x), slope = slope)
}"""

_ESTIMATE = """\
# Base R has no delta method, which gives the errors of a function f of
# the coefficients b. `scatter` adds the variance of one new value.
estimate <- function(fit, f = identity, scatter = 0) {{
  b <- coef(fit, complete = FALSE)
  value <- numericDeriv(quote(c(f(b))), "b", central = TRUE)
  slopes <- attr(value, "gradient")
  covariance <- summary(fit)$cov.unscaled
  se <- {scale}sqrt(rowSums(slopes %*% covariance * slopes) + scatter)
  df <- {df}
  margin <- qt((1 + level) / 2, df) * se
  value <- f(b)
  p <- 2 * pt(-abs(value / se), df)
  cbind(value, se, lwr = value - margin, upr = value + margin, p)
}}"""


def estimate_function(analysis: Analysis) -> str:
    """The definition of estimate()."""
    if analysis.inputs.is_stated:
        return _ESTIMATE.format(scale="", df="Inf  # The standard deviations are known.")
    return _ESTIMATE.format(scale="sigma(fit) * ", df="df.residual(fit)")


def _printed(label: str, source: str) -> str:
    return call("cat", literal(label), source, r'"\n"')


def _score_lines(one: RFit) -> Iterator[str]:
    """R prints R² only for lm(), only on the scale of the fit, and about zero with no intercept."""
    formula, is_stated = one.formula, one.analysis.inputs.is_stated
    y_name, weights = one.analysis.y_name, one.weights

    def r_squared(label: str, y: str, fitted: str, w: str) -> Iterator[str]:
        yield f"y <- {y}"
        times, mean = (f"{w} * ", f"weighted.mean(y, {w})") if w else ("", "mean(y)")
        yield f"sse <- sum({times}(y - {fitted})^2)"
        yield _printed(label, f"1 - sse / sum({times}(y - {mean})^2)")

    if formula is None:
        yield from r_squared(
            "R-squared:", one.column(y_name), f"({one.predicted(one.data)})", weights
        )
    elif is_stated or not formula.intercept or not formula.effects:
        y = as_r(formula.response, one.column)
        yield from r_squared("R-squared, about the mean:", y, f"fitted({one.name})", weights)
    if isinstance(one.analysis.model, NamedCurve) and one.fit.log_fit:
        if (weighting := one.analysis.weighting) and carries_sigma(one.analysis, one.response):
            weights = f"{one.column(one.analysis.sheet.names[weighting.column])}^-2"
        yield _printed("a:", f"exp(coef({one.name})[[1]])")
        fitted = one.predicted(one.data)
        yield from r_squared("R-squared on y's own scale:", one.column(y_name), fitted, weights)


def summary_lines(one: RFit) -> Iterator[str]:
    """The coefficients with their errors and intervals, and the scores."""
    name, fit = one.name, one.fit
    if not (one.formula or fit.is_least_squares):
        yield f"print({name})"
    elif one.analysis.inputs.is_stated:
        yield "# summary() would rescale the stated errors to the scatter."
        yield f"print(estimate({name}))"
        yield f"chi2 <- deviance({name})"
        yield _printed("Chi-squared:", f'chi2, "on", df.residual({name}), "df"')
        yield _printed("p:", f"pchisq(chi2, df.residual({name}), lower.tail = FALSE)")
    else:
        yield f"print(summary({name}))"
        if fit.df_residual:
            yield (
                f"print(confint({name}, level = level))"
                if one.formula
                else f"print(estimate({name}))"
            )
    for k in np.flatnonzero(fit.is_positive).tolist():
        yield "# This coefficient cannot be negative, so its interval is found on a log scale."
        yield f'print(exp(estimate({name}, function(b) log(b[{k + 1}]))[, c("lwr", "upr")]))'
    yield from _score_lines(one)


def _test_options(analysis: Analysis) -> list[str]:
    """The arguments for drop1() and anova(). Stated errors are not estimated from the scatter."""
    return ["scale = 1", 'test = "Chisq"'] if analysis.inputs.is_stated else ['test = "F"']


def _without(name: str, effects: list[Product]) -> str:
    terms = (":".join(part_text(part, as_r) for part in effect) for effect in effects)
    return f"update({name}, . ~ {' - '.join(['.', *terms])})"


def term_lines(one: RFit, formula: ModelFormula) -> Iterator[str]:
    """The type II test of each term."""
    is_wanted = len(one.fit.terms) > 1 + formula.intercept or LISTINGS["terms"](one.analysis.state)
    if not (is_wanted and formula.effects and one.fit.df_inference):
        return
    yield "# Each term, given all the others."
    test = ", ".join([one.name, *_test_options(one.analysis)])
    yield f"print(drop1({test}))"
    for effect in formula.effects:
        if higher := [other for other in formula.effects if set(effect) < set(other)]:
            yield "# Row 2 is the type II test of a term that is in an interaction."
            smaller = _without(one.name, [*higher, effect]), _without(one.name, higher)
            yield f"without <- {smaller[0]}"
            yield f"with_it <- {smaller[1]}"
            yield f"print(anova(without, with_it, {test}))"


def difference_lines(one: RFit, fit: GroupedCurveFit) -> Iterator[str]:
    """Each group's difference from the reference, and the test against one curve for all."""
    gaps = {}
    for name, groups in fit.terms_by_group.items():
        (reference, (first,)), *others = groups.items()
        for group, (k,) in others:
            if k != first:
                gaps[f"{name}, {group} - {reference}"] = f"b[[{k + 1}]] - b[[{first + 1}]]"
    if not gaps:
        return
    yield "# Do the groups differ?"
    yield "gaps <- function(b) " + call("c", *named(gaps))
    yield f"print(estimate({one.name}, gaps))"
    try:
        pooled = RFit(one.analysis, fit.pooled, "pooled")
    except FitlensError:
        return
    yield from pooled.lines()
    yield f"print(anova(pooled, {one.name}))"


def _coefficients(one: RFit) -> dict[str, Node]:
    """Each name that a quantity may use, as a variable that is its place in R's coefficients."""
    fit = one.fit
    places = np.cumsum(~np.isnan(fit.coefficients)).tolist()
    nodes = [variable(str(place)) for place in places]
    if isinstance(one.analysis.model, NamedCurve) and fit.log_fit:
        nodes[0] = apply("exp", nodes[0])
    kinds = dict(zip(fit.term_kinds, nodes, strict=True))
    return {k: kinds[k] for k in ("intercept", "slope") if k in kinds} | dict(
        zip(fit.terms, nodes, strict=True)
    )


def quantity_lines(one: RFit) -> Iterator[str]:
    """The quantities that are derived from its coefficients."""
    known = _coefficients(one)
    for name, text, group, found in derived(one.analysis):
        if group != one.group or (one.analysis.group_fits and not group):
            continue
        if isinstance(found, FitlensError):
            yield call("message", literal(f"{name}: {found}"))
        elif one.is_moved or not (one.formula or one.fit.is_least_squares):
            yield call("message", literal(f"{name} needs coefficients and errors that R lacks."))
        else:
            source = as_r(known.get(text) or parse_quantity(text, known), lambda k: f"b[[{k}]]")
            function = f"function(b) c({r_name(name)} = {source})"
            yield call("print", call("estimate", one.name, function))


def _new_weights(one: RFit, prediction: Prediction) -> str:
    """The weights of the new values, on the scale of the fit."""
    weights = np.ones(1) if prediction.weights is None else prediction.weights
    if carries_sigma(one.analysis, one.response):
        with np.errstate(all="ignore"):
            weights = weights / Transform(one.response).steepness(prediction.y) ** 2
    return vector(float(f"{w:.10g}") for w in weights.tolist())


def prediction_lines(one: RFit, prediction: Prediction) -> Iterator[str]:
    """ŷ in the rows of `new`, with the intervals for the mean and for one value."""
    analysis, name = one.analysis, one.name
    if prediction.weights is not None and (one.formula or one.fit.is_least_squares):
        yield f"new_weights <- {_new_weights(one, prediction)}"
    if one.formula:
        known = ["scale = 1", "df = Inf"] * analysis.inputs.is_stated
        weights = ["weights = new_weights"] * (prediction.weights is not None)
        for kind, more in (("confidence", known), ("prediction", known + weights)):
            how = f'interval = "{kind}"', "level = level"
            yield f"{kind} <- " + call("predict", name, "new", *how, *more)
    elif one.fit.is_least_squares:
        scatter = "1" if prediction.weights is None else "1 / new_weights"
        yield f"at_new <- function(b) eval(formula({name})[[3]], c(as.list(b), new))"
        yield 'ends <- c("value", "lwr", "upr")'
        yield f"confidence <- estimate({name}, at_new)[, ends]"
        yield f"prediction <- estimate({name}, at_new, {scatter})[, ends]"
    else:
        yield f"print({one.predicted('new')})  # This line has no intervals."
        return
    computed = written_out(variable(analysis.y_name), analysis.sheet)
    scales = [one.response]
    if computed.kind in ("ln", "log10", "log2") and computed.operands[0].kind == "variable":
        scales.append(one.response.rewrite(lambda n: computed if n.kind == "variable" else n))
    for scale in scales:
        if scale.kind != "variable":
            yield "# Turned back into the original units, these are for the median."
            if scale.kind not in ("ln", "log10", "log2"):
                yield "# The ends may change places, and mean nothing if they pass through zero."
        yield f"print({undone(scale, 'confidence')})"
        yield f"print({undone(scale, 'prediction')})"
