"""The findings about a fit's residuals, in words that are true of its plots."""

from collections.abc import Iterator

import numpy as np

from ..distributions import f_p_value
from ..formatting import format_number, state_p
from ..numerics import Array, Indices, deviations, length, squared_ratio
from . import remedies
from .dependence import Dependence, lag_correlation
from .finding import Finding, Remedy
from .patterns import Curve, Fan, Patterns, find_patterns
from .residuals import Axis, Residuals
from .subject import Subject

OFF_TREND_LEVEL = 0.01
LEAST_OFF_TREND_SHARE = 0.1
CHI2_LEVEL = 0.005
LEAST_REDUCED_CHI2 = 1.5
# The share of the misses whose range is quoted, by the least number of rows that can show it.
QUOTED_SHARES = {1000: 0.99, 200: 0.95}


def in_residuals(subject: Subject, among: int) -> Iterator[Finding]:
    """The findings from the tests of the residuals, the gravest first."""
    own = _residuals(subject, among)
    patterns = find_patterns(own, subject.sample.y)
    _, odd, curve, dependence, fan, heavy_tails = patterns
    if subject.is_given:
        yield from _of_given_line(subject, own, patterns)
        return
    yield from [_influential(subject, patterns)] if len(odd.influential) else _lone_row(subject)
    if curve:
        yield _curve(subject, curve, dependence)
    if dependence:
        yield _dependence(subject, dependence)
    if heavy_tails:
        yield _heavy_tails(subject, patterns)
    elif len(odd.outliers):
        yield _outliers(subject, patterns)
    if fan:
        yield _fan(subject, fan, curve)
    if not (curve or len(odd.all)):
        yield from _uncertainties(subject, among)


def _residuals(subject: Subject, among: int) -> Residuals:
    has_one_x = len(subject.variables) == len(subject.numeric) == 1
    is_level = subject.influence.rank <= subject.has_intercept
    axes: dict[Axis, Array] = {} if has_one_x or is_level else {None: subject.fitted}
    axes.update(subject.numeric.items())
    return Residuals(
        subject.influence,
        axes,
        subject.sample.weighted(np.ones(subject.fit.n)),
        min(2, subject.influence.rank) if subject.has_intercept else 0,
        among,
    )


def _of_given_line(subject: Subject, own: Residuals, patterns: Patterns) -> Iterator[Finding]:
    """The tests belong to least squares, but each size that is quoted is the given line's own."""

    def share_left(rows: Indices) -> float:
        """How much of the given line's SSE least squares leaves, with these rows set aside."""
        root_sse = length(np.delete(subject.misses, rows))
        return squared_ratio(own.without(rows).influence.root_sse, root_sse)

    curve, odd = patterns.curve, patterns.odd.all  # A resistant line is right to ignore odd rows.
    if curve and (share := curve.share * share_left(curve.set_aside)) >= 0.01:
        yield _curve(subject, curve._replace(share=share), patterns.dependence)
    left, df = share_left(odd), own.influence.df - len(odd)
    p = f_p_value((1 - left) / 2 / max(left, 1e-300) * df, 2, df)
    if 1 - left >= LEAST_OFF_TREND_SHARE and p < OFF_TREND_LEVEL / own.among:
        text = (
            f"{_opening(subject, odd, 'another')} straight line would remove "
            f"{_percent(1 - left)} of this one’s squared misses ({state_p(p)})."
        )
        yield Finding("off trend", "The line is off the trend", text).offering(
            [Remedy("least squares")]
        )
        return
    if patterns.dependence:
        yield _dependence(subject, patterns.dependence)
    if patterns.fan:
        yield _fan(subject, patterns.fan, curve)


def _percent(share: float) -> str:
    return "nearly all" if share > 0.99 else f"{share:.0%}"


def _opening(subject: Subject, set_aside: Indices, word: str) -> str:
    """A sentence's first word, after the conditions under which the sentence holds."""
    conditions = [subject.scale] if subject.scale else []
    if len(set_aside):
        conditions.append(f"leaving aside {subject.name_rows(np.sort(set_aside))}")
    text = ", ".join([*conditions, word])
    return text[0].upper() + text[1:]


def _name(axis: Axis) -> str:
    return "the fitted value" if axis is None else axis


def _columns(subject: Subject, axis: Axis) -> tuple[str, ...]:
    return () if axis is None else subject.columns[axis]


def _mislead(subject: Subject) -> str:
    return "" if subject.is_given else ", so intervals and p-values mislead"


def _curve(subject: Subject, curve: Curve, dependence: Dependence | None) -> Finding:
    is_straight = subject.takes_terms and curve.power < 2 and curve.power_share > 0.9
    evidence = "" if dependence else f" ({state_p(curve.p_value)})"
    other, instead = "other terms", "Look for a predictor that is missing, or change the formula."
    if len(subject.variables) == 1:
        other = "another curve"
        instead = f"Compare other curves, or fit a shorter range of {subject.whole.predictors[0]}."
    text = (
        f"{_opening(subject, curve.set_aside, 'a')} {'trend' if is_straight else 'bend'} along "
        f"{_name(curve.axis)} explains {_percent(curve.share)} of what "
        f"the model misses{evidence}."
    )
    title = "The residuals slope" if is_straight else "The residuals curve"
    found = Finding("curve", title, text, (), _columns(subject, curve.axis))
    return found.offering(remedies.for_curve(subject, curve), other, instead=instead)


def _dependence(subject: Subject, dependence: Dependence) -> Finding:
    cause = ", or follow waves that the model lacks" if dependence.is_along_x else ""
    r = format_number(lag_correlation(subject.misses), 2)
    text = (
        f"Neighbouring rows miss the fit in the same way (correlation {r}), as when rows are "
        f"in time order or come in batches{cause}. "
        "Then even unrelated variables can have a high R² and a small p-value."
    )
    found = Finding("dependence", "The rows are not independent", text)
    offered = list(remedies.for_dependence(subject))
    if offered and offered[0].kind != "differences":
        return found.offering(offered)
    batches = "For batches, add the column that names them, or fit their means."
    series = offered[0] if offered else "fitting rows that are further apart"
    return found.advising(f"For a time series, try {series}. {batches}", offered)


def _fan(subject: Subject, fan: Fan, curve: Curve | None) -> Finding:
    widens = fan.ratio > 1
    ratio, (wide, narrow) = (
        (fan.ratio, ("high", "low")) if widens else (1 / fan.ratio, ("low", "high"))
    )
    wider, than = (
        (f"{format_number(ratio, 2)} times as wide", "as") if ratio < 100 else ("far wider", "than")
    )
    is_weighted = subject.sample.weights is not None
    instead = "The fit itself is fair. For sound intervals, give each row its standard deviation."
    if subject.is_given:
        instead = "Trust the line less where the scatter is wide, or fit a weighted one."
    elif is_weighted:
        given = "uncertainties" if subject.sample.has_sigma else "weights"
        instead = f"Check the {given}: they should allow for all of the scatter."
    text = (
        f"{_opening(subject, fan.set_aside, 'the')} {'weighted ' if is_weighted else ''}scatter "
        f"{'about the bend ' if curve else ''}is {wider} where {_name(fan.axis)} is {wide} {than} "
        f"where it is {narrow} ({state_p(fan.p_value)}){_mislead(subject)}."
    )
    found = Finding("fan", "The residuals fan out", text, (), _columns(subject, fan.axis))
    return found.offering(remedies.for_fan(subject, fan), instead=instead)


def _uncertainties(subject: Subject, among: int) -> Iterator[Finding]:
    fit = subject.fit
    p, reduced = fit.chi2_p_value, fit.reduced_chi2
    if p is None or reduced is None or p >= CHI2_LEVEL / among or reduced < LEAST_REDUCED_CHI2:
        return
    text = (
        f"The rows miss the fit by {format_number(reduced**0.5, 2)} times their stated "
        f"uncertainties (χ² test, {state_p(p)}), so the standard errors are too small."
    )
    found = Finding("uncertainties", "The scatter exceeds the uncertainties", text)
    yield found.offering([Remedy("scale to scatter")], "another model")


def _about_rows(
    finding: Finding, rows: tuple[int, ...], check: str, others: Iterator[Remedy]
) -> Finding:
    """Advise a `check` of some rows, and offer to exclude them or else to keep them by `others`."""
    offered = list(others)
    advice = " ".join([check, *(f"Or try {remedy}." for remedy in offered)])
    return finding._replace(rows=rows).advising(
        advice, [Remedy("without rows", rows=rows), *offered]
    )


def _influential(subject: Subject, patterns: Patterns) -> Finding:
    fit, odd, count = subject.fit, patterns.odd, len(patterns.odd.influential)
    lie, them, whose = ("lies", "it", "Its") if count == 1 else ("lie", "them", "Their joint")
    effect = f"{whose} Cook’s distance is {format_number(odd.cooks_distance, 2)}"
    if fit.is_straight_line:
        slopes = fit.coefficients[-1], fit.without(subject.rows(odd.influential)).coefficients[-1]
        before, after = (format_number(slope, 3) for slope in slopes)
        slope = f"slope {subject.scale}".strip()
        effect = f"Without {them} the {slope} goes from {before} to {after}"
    text = (
        f"{subject.name_rows(np.sort(odd.influential), capital=True)} {lie} far "
        f"{'from' if patterns.curve else 'out, and off the trend of'} the rest. {effect}."
    )
    title = "One point drives the fit" if count == 1 else f"{count} points drive the fit"
    check = f"Check {'that row' if count == 1 else 'those rows'}."
    found, rows = Finding("influence", title, text), subject.rows(odd.influential)
    return _about_rows(found, rows, check, remedies.for_far_rows(subject))


def _lone_row(subject: Subject) -> Iterator[Finding]:
    """A row so far out that the fit follows it wherever it is, and its residual says nothing."""
    leverage, n = subject.influence.leverage, subject.fit.n
    position, least = np.array([leverage.argmax()]), max(1 - n / 1000, 0.8)
    for name, column in subject.numeric.items() if leverage[position] >= least else ():
        centred = deviations(column)
        if 1 / n + (centred[position] / length(centred)) ** 2 >= least:
            text = (
                f"{subject.name_rows(position, capital=True)} is so far from the rest in {name} "
                "that it sets the trend alone, and no other row can check it."
            )
            rows, advice = subject.rows(position), "Gather data in the gap."
            found = Finding(
                "influence", "One point drives the fit", text, rows, subject.columns[name]
            )
            if deviations(np.delete(column, position)).any():
                yield _about_rows(found, rows, advice, remedies.for_far_rows(subject))
            else:
                yield found.advising(advice)
            return


def _outliers(subject: Subject, patterns: Patterns) -> Finding:
    positions = patterns.odd.outliers
    named = subject.name_rows(positions, capital=True)
    fit = "the bend that the rest follow" if patterns.curve else "the fit"
    scatter = "" if patterns.curve else " for the scatter of the rest"
    scatter += ", given the weights" if subject.sample.weights is not None else ""
    scatter += subject.scale and f", {subject.scale}"
    rows, others = subject.rows(positions), remedies.for_large_misses(subject)
    # Among few rows, no test can tell a mistake from the worst miss of errors with heavy tails.
    if len(rows) > 1:
        text = f"{named} lie too far from {fit}{scatter}."
        text += " They may be mistakes, special cases or a sign of heavy tails."
        found = Finding("outlier", f"{len(rows):,} outliers", text)
        return _about_rows(found, rows, "Check those rows.", others)
    side = "above" if patterns.misses[positions[0]] > 0 else "below"
    pulls = not patterns.curve and subject.influence.cooks_distance[positions[0]] >= 0.5
    effect = ", and pulls the fit towards it" if pulls else ""
    text = f"{named} lies too far {side} {fit}{scatter}{effect}."
    text += " It may be a mistake, a special case or a sign of heavy tails."
    found = Finding("outlier", "An outlier", text)
    return _about_rows(found, rows, "Check it before you exclude it.", others)


def _living_with_tails(subject: Subject) -> str:
    """With many rows the coefficients are nearly normal, and the misses show their own range."""
    share = next((share for n, share in QUOTED_SHARES.items() if subject.fit.n >= n), None)
    if share is None or subject.sample.weights is not None:
        return "Look for what sets those rows apart, and take the intervals to be rough."
    misses, beyond = np.sort(subject.misses), int(subject.fit.n * (1 - share) / 2)
    low, high = (format_number(misses[k], 2) for k in (beyond, -1 - beyond))
    return (
        "With this many rows the coefficients’ intervals stand. For a prediction, go by the misses "
        f"themselves: {share:.0%} of them lie between {low} and {high} in {subject.fit.y_name}."
    )


def _heavy_tails(subject: Subject, patterns: Patterns) -> Finding:
    misses = patterns.misses / length(patterns.misses)
    is_skewed_up = float((misses * misses).dot(misses)) * len(misses) ** 0.5 > 1
    furthest = patterns.odd.outliers
    text = (
        f"{_opening(subject, patterns.odd.influential, 'large')} misses "
        f"{'from the bend ' if patterns.curve else ''}are commoner than normal errors would give, "
        "so prediction intervals mislead"
    )
    if len(furthest):  # Only then was the test made without them.
        text += f". Excluding the worst, {subject.name_rows(furthest)}, would not cure it"
    found = Finding(
        "heavy tails", "The errors have heavy tails", f"{text}.", subject.rows(furthest)
    )
    offered = remedies.for_large_misses(subject, is_skewed_up)
    return found.offering(offered, instead=_living_with_tails(subject))
