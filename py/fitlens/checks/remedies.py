"""Which changes may cure each fault. One is offered only if the model and the data allow it."""

from collections.abc import Iterator

import numpy as np

from ..models.curve_table import CURVES
from ..models.linear import LinearFit
from ..numerics import Array, deviations, extremes, length, median, pearson
from .dependence import LEAST_CORRELATION, lag_correlation
from .finding import Remedy
from .patterns import Curve, Fan
from .residuals import Axis
from .subject import Subject

LEAST_RANGE = 3  # Over a smaller ratio of its ends, the logarithm of x is nearly a line in x.
LONG_TAIL = 10  # The largest value is this many times the median.
EVEN_STEPS = 0.1  # Steps that vary by less than this share, as months do, are only a clock.
MOST_GROUPS = 12  # More groups than this are too many to fit, and to draw, one by one.
# For a named curve, the one that has it as a special case and one coefficient more.
WIDER_CURVES = {"exponential": "approach", "saturating": "dose-response"}


def _positive(subject: Subject, variable: Axis) -> Array | None:
    """A variable that is a column of the data as it stands, if it is above zero in every group."""
    x = subject.whole.sample.x.get(variable or "")
    return x if x is not None and x.dtype == float and x.min() > 0 else None


def _rises_with(subject: Subject, axis: Axis) -> bool:
    return axis is None or bool(deviations(subject.numeric[axis]).dot(subject.fitted) > 0)


def _compressing_y(subject: Subject) -> Iterator[Remedy]:
    """A scale on which the large values of y are closer together."""
    if subject.is_transformed or subject.whole.sample.y.min() <= 0:
        return
    if subject.takes_terms:
        yield Remedy("log y", subject.data.y_name)
    elif subject.curve and CURVES[subject.curve].on_logs:
        yield Remedy("on logs")


def _stretching_y(subject: Subject) -> Iterator[Remedy]:
    """A scale on which they are further apart."""
    if subject.fit.y_name in subject.sample.logged:
        yield Remedy("plain y")
    elif subject.takes_terms and not subject.is_transformed and subject.whole.sample.y.min() > 0:
        yield Remedy("square y", subject.data.y_name)


def _can_log(subject: Subject, variable: Axis) -> bool:
    x = _positive(subject, variable)
    return subject.takes_terms and x is not None and x.max() >= LEAST_RANGE * x.min()


def _has_long_tail(values: Array) -> bool:
    return bool(extremes(values)[1] >= LONG_TAIL * median(values[:: 1 + len(values) // 1000]))


def for_far_rows(subject: Subject) -> Iterator[Remedy]:
    """Where x spans orders of magnitude, rows are far out only for want of a log scale."""
    for name, x in subject.numeric.items() if len(subject.variables) == 1 else ():
        if _positive(subject, name) is None or not _has_long_tail(x):
            return
        on_y = list(_compressing_y(subject)) if _has_long_tail(subject.data.y) else []
        if _can_log(subject, name):
            yield Remedy("log both" if on_y else "log x", name)
        elif subject.curve == "power":
            yield from on_y


def for_large_misses(subject: Subject, is_skewed_up: bool = False) -> Iterator[Remedy]:
    """A scale on which they are not large, or a line that they do not pull."""
    yield from _compressing_y(subject) if is_skewed_up else ()
    is_plain = subject.has_intercept and subject.sample.weights is None
    if is_plain and subject.takes_terms and subject.fit.is_straight_line:
        yield from [Remedy("resistant line")] * (not subject.is_transformed)


def for_curve(subject: Subject, curve: Curve) -> Iterator[Remedy]:
    """More terms, another scale, or a curve with more freedom."""
    is_simple = curve.power == curve.last_power == 2
    if subject.is_given:
        yield from [Remedy("model", "quadratic")] * is_simple
    elif wider := WIDER_CURVES.get(subject.curve or ""):
        yield Remedy("model", wider)
    if not subject.takes_terms:
        return
    if curve.power == 0:
        yield Remedy("add intercept")
    elif curve.axis is None:
        from .products import best_product

        yield from best_product(subject)
    elif curve.last_power == curve.power:
        yield Remedy("add power", curve.axis, curve.power)
    elif curve.last_power == curve.power + 1:
        yield Remedy("add powers", curve.axis, curve.last_power)
    # Another scale for y bends the fit along ŷ, and so along one x of several hardly at all.
    low, high = extremes(subject.data.y)
    if is_simple and curve.axis is None and (subject.is_transformed or high >= LEAST_RANGE * low):
        yield from _compressing_y(subject) if curve.is_upward else _stretching_y(subject)
    elif is_simple and curve.is_upward and len(subject.variables) == 1:
        yield from _compressing_y(subject)
    levels_off = curve.is_upward != _rises_with(subject, curve.axis)
    if curve.axis and curve.power == 2 and levels_off and _can_log(subject, curve.axis):
        yield Remedy("log x", curve.axis)


def _other_weights(subject: Subject, fan: Fan, weights: Array) -> Iterator[Remedy]:
    """Weights that are too gentle or too steep: one step along none, 1/x and 1/x²."""
    along = subject.fitted if fan.axis is None else subject.numeric[fan.axis]
    is_x = len(subject.variables) == 1 and _positive(subject, fan.axis) is not None
    rules = (power for power in (-1, -2) if is_x and np.allclose(weights / along**power, 1))
    power, widens = next(rules, None), fan.ratio > 1
    if fan.axis and power == (-1 if widens else -2):
        yield Remedy("weights", fan.axis, -2 if widens else -1)
    elif (r := pearson(along, weights)) and abs(r) > 0.3 and (r > 0) == widens:
        yield Remedy("no weights")


def for_fan(subject: Subject, fan: Fan) -> Iterator[Remedy]:
    """Weights, or a scale on which the scatter is even. Stated uncertainties are left alone."""
    if subject.is_given or subject.sample.has_sigma or subject.sample.is_rescaled:
        return
    if subject.data.weights is not None:
        yield from _other_weights(subject, fan, subject.data.weights)
        return
    widens = fan.ratio > 1
    if widens and fan.axis and _positive(subject, fan.axis) is not None:
        yield Remedy("weights", fan.axis, -2)
    is_wide_at_top = widens == _rises_with(subject, fan.axis)
    yield from _compressing_y(subject) if is_wide_at_top else _stretching_y(subject)


def for_groups(subject: Subject, group: str) -> Iterator[Remedy]:
    """The ways to bring a column of groups into the model."""
    yield from [Remedy("separate slopes", group)] * bool(subject.groups[group].max() <= MOST_GROUPS)
    yield from [Remedy("add predictor", group)] * subject.takes_terms


def _has_changes(subject: Subject) -> bool:
    """Whether most rows follow one that is fitted too, and some x does not go in even steps."""
    follows = np.diff(np.flatnonzero(subject.fit.used)) == 1
    steps = (np.diff(x)[follows] for x in subject.numeric.values())
    is_series = 2 * np.count_nonzero(follows) > len(follows)
    return bool(is_series) and any(length(deviations(x)) > EVEN_STEPS * length(x) for x in steps)


def for_dependence(subject: Subject) -> Iterator[Remedy]:
    """The groups that the rows come in, if those account for it; or else the changes."""
    for group, numbers in subject.groups.items():
        means = np.bincount(numbers, subject.misses) / np.maximum(np.bincount(numbers), 1)
        left = lag_correlation(subject.misses - means[numbers])
        if left < min(LEAST_CORRELATION, 0.75 * lag_correlation(subject.misses)):
            yield from for_groups(subject, group)
            return
    if subject.takes_terms and len(subject.numeric) == len(subject.variables):
        yield from [Remedy("differences")] * _has_changes(subject)


def for_too_many_terms(subject: Subject) -> Iterator[Remedy]:
    """A line in place of a curve, or the model without the variable that does least."""
    fit = subject.fit
    if len(subject.variables) == len(subject.numeric) == 1:
        yield from [Remedy("model", "line")] * (fit.rank > 2)
    elif len(subject.variables) > 1 and subject.takes_terms and isinstance(fit, LinearFit):
        p = {str(row.source): row.p or 0.0 for row in fit.term_tests}
        yield Remedy("drop predictor", max(reversed(subject.variables), key=lambda x: p.get(x, 0)))
