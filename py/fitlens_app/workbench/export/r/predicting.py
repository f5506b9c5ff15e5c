"""The R that predicts y, reads x from a measured y, and gives a calibration's limits."""

from collections.abc import Iterator

import numpy as np

from fitlens.formulas.expressions import as_levels
from fitlens.formulas.source import as_r, r_name
from fitlens.models.transformed import Transform

from ...panels.derive import limits_of
from ...panels.predictions import Prediction, Reading, answers
from ...terms import written_out
from .fits import RFit, undone
from .literals import call, frame, literal, message, vector
from .results import heading

LOGARITHMS = ("ln", "log10", "log2")


def _of_group(whole: RFit, group: str) -> RFit:
    return next(one for one in (whole, *whole.of_groups) if one.group == group)


def _new_weights(one: RFit, prediction: Prediction) -> str:
    """The weights of the new values, on the scale of the fit."""
    weights = np.ones(1) if prediction.weights is None else prediction.weights
    if one.carries_sigma:
        with np.errstate(all="ignore"):
            weights = weights / Transform(one.response).steepness(prediction.y) ** 2
    return vector(float(f"{w:.10g}") for w in weights.tolist())


def _interval(one: RFit, kind: str, weights: str = "") -> str:
    """The R for ŷ and the ends of an interval in the rows of `new`, on the scale of the fit."""
    if one.formula:
        how = [f'interval = "{kind}"', "level = level"]
        how += ["scale = 1", "df = Inf"] * one.analysis.inputs.is_stated
        return call("predict", one.name, "new", *how, *[f"weights = {weights}"] * bool(weights))
    curve = f"function(b) eval(formula({one.name})[[3]], c(as.list(b), new))"
    scatter = [f"1 / ({weights})" if weights else "1"] * (kind == "prediction")
    return call("estimate", one.name, curve, *scatter) + '[, c("value", "lwr", "upr")]'


def _prediction_lines(one: RFit, prediction: Prediction) -> Iterator[str]:
    if not (one.formula or one.fit.is_least_squares):
        yield f"print({one.predicted('new')})  # This line has no intervals."
        return
    weights = "" if prediction.weights is None else _new_weights(one, prediction)
    yield f"confidence <- {_interval(one, 'confidence')}"
    yield f"prediction <- {_interval(one, 'prediction', weights)}"
    computed, scales = written_out(one.y, one.analysis.sheet), [one.response]
    if computed.kind in LOGARITHMS and computed.operands[0].kind == "variable":
        scales.append(one.response.rewrite(lambda n: computed if n.kind == "variable" else n))
    for scale in scales:
        if scale.kind != "variable":
            yield "# Turned back into the original units, these are for the median."
            if scale.kind not in LOGARITHMS:
                yield "# The ends may change places, and mean nothing if they pass through zero."
        yield f"print({undone(scale, 'confidence')})"
        yield f"print({undone(scale, 'prediction')})"


def _near(value: float, width: float) -> str:
    """A bracket for uniroot(). It does not cross zero, where a logarithm or a power would end."""
    reach = min(width, abs(value) or width) / 20 or 1e-6
    digits = max(3 - int(np.floor(np.log10(reach))), 0)
    return vector(round(value + side * reach, digits) for side in (-1, 1))


_READING = """\
x <- root(function(x) band(x)[1] - target, {near})
slope <- diff(sapply(x + c(-1, 1) * {step}, band)[1, ]) / (2 * {step})
se <- (band(x)[[3]] - band(x)[[1]]) / qt((1 + level) / 2, {df}) / abs(slope)
print(c(x = x, se = se))"""


def _reading_lines(one: RFit, reading: Reading) -> Iterator[str]:
    found, name, measured = reading.found, one.name, vector(reading.measured.tolist())
    yield f"target <- mean({as_r(one.response, lambda _: measured)})"
    if not (one.formula or one.fit.is_least_squares):
        yield f"print(c(x = (target - {name}[[1]]) / {name}[[2]]))"
        return
    weights = literal(len(reading.measured) * (reading.weight or 1))
    if one.carries_sigma:
        at = f"list({r_name(one.inputs.y_name)} = {one.predicted('new')})"
        weights += f" / {one.steepness(at)}^2"
    yield "band <- function(x) {"
    yield f"  new <- {frame({one.analysis.x_name: 'x'})}"
    yield "  " + _interval(one, "prediction", weights).replace("\n", "\n  ")
    yield "}"
    span = float(np.ptp(one.fit.sample.only_x("A reading")))
    width = min([span, *(abs(end - found.x) for end in found.interval or () if end != found.x)])
    step = f"{1e-5 * min(span, abs(found.x) or span):.0e}"
    df = "Inf" if one.analysis.inputs.is_stated else one.df
    yield _READING.format(near=_near(found.x, width), step=step, df=df)
    if found.interval and found.standard_error:
        yield "edge <- function(x) prod(band(x)[2:3] - target)"
        ends = (f"root(edge, {_near(end, abs(end - found.x))})" for end in found.interval)
        yield call("print", call("c", *ends))


def predictions(whole: RFit) -> Iterator[str]:
    """Predict."""
    analysis = whole.analysis
    predicted, readings, problems = answers(analysis)
    for first in predicted[:1]:
        labelled = [] if analysis.formula else [analysis.sheet.names[k] for k in analysis.groupings]
        new = {name: as_levels(x) if name in labelled else x for name, x in first.new.items()}
        yield "new <- " + frame({name: vector(x.tolist()) for name, x in new.items()})
    for prediction in predicted:
        yield from heading(prediction.group)
        yield from _prediction_lines(_of_group(whole, prediction.group), prediction)
    if readings:
        yield "# x from a measured y: where the curve, and each edge of its prediction"
        yield "# band, meet that y. uniroot() needs a range, so each is near Fitlens's."
        yield "root <- function(f, near) uniroot(f, near, tol = 1e-10 * diff(near))$root"
    for reading in readings:
        yield from heading(reading.group)
        yield from _reading_lines(_of_group(whole, reading.group), reading)
    yield from map(message, problems)


def detection_limits(whole: RFit) -> Iterator[str]:
    """The limits under Derived quantities. Every script has the quantities themselves."""
    for group, limits in limits_of(whole.analysis):
        if isinstance(limits, str):
            yield message(limits)
            continue
        one = _of_group(whole, group)
        x, y = (one.column(name) for name in (one.analysis.x_name, one.analysis.y_name))
        scale = "1" if one.analysis.inputs.is_stated else f"sigma({one.name})"
        at_zero = f"function(b) b[[1]] - b[[2]] * {literal(sum(one.origins.values()))}"
        sigma = {
            "residual": f"{scale} / sqrt({one.weights}[1])" if one.weights else scale,
            "intercept": f'estimate({one.name}{f", {at_zero}" * one.is_moved})[1, "se"]',
            "blanks": f"sd({y}[{x} == 0])",
        }[limits.convention]
        yield from heading(group)
        yield "# The limits of detection and of quantification, as in ICH Q2."
        yield f"noise <- {sigma}"
        yield f"print(c(LOD = 3.3, LOQ = 10) * noise / abs(tail(coef({one.name}), 1)))"
