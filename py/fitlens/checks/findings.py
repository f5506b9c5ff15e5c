"""What is wrong with a fit, in plain words."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from ..distributions import t_p_value
from ..errors import FitlensError
from ..formatting import format_list, format_number, format_p, format_rows
from ..models.fit import Fit
from ..models.linear import LinearFit
from ..numerics import Array, Indices, deviations, length, quiet
from ..sample import Columns, Values, as_column, is_named, is_text
from ..solvers.qr import factorise
from .patterns import Curve, Fan, Residuals, find_patterns, to_unit_range

Kind = Literal["curve", "fan", "influence", "outlier", "too many terms", "reversal", "collinear"]

LEAST_VIF = 10
REVERSAL_LEVEL = 0.05
_FITTED = "the fitted value"


class Finding(NamedTuple):
    """`rows` are indices from 0, worst first. `columns` names the predictors or groups meant."""

    kind: Kind
    title: str
    text: str
    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"{self.title}. {self.text}"


@quiet
def check_fit(
    fit: Fit, groups: Values | Mapping[str, Values] | None = None, *, among: int = 1
) -> tuple[Finding, ...]:
    """The reasons to distrust a fit. Sound data get none, in at least 9 sets out of 10.

    `groups` is a column of labels, or {name: column}, within which the slope may be reversed. If
    this is one of several fits that are checked together, `among` says how many.
    """
    model = fit.log_fit or fit  # A line through logs is judged on the scale that it was fitted on.
    if np.isnan(model._influence.leverage[0]):
        return _check_given_line(model, groups, among)
    columns = model._design.x if isinstance(model, LinearFit) else model._sample.x
    numeric = {name: column for name, column in columns.items() if not is_text(column)}
    named: Any = groups if is_named(groups) else {} if groups is None else {"group": groups}
    reversals = list(_reversals(model, numeric, named))
    faults = list(_too_many_terms(model)) or list(_in_residuals(model, numeric, among))
    if reversals:  # Groups at different heights bend the residuals, and no curve is the cure.
        faults = [fault for fault in faults if fault.kind not in ("curve", "fan")]
    return (*reversals, *faults, *_collinear(model, numeric))


def _check_given_line(line: Fit, groups: Any, among: int) -> tuple[Finding, ...]:
    """The tests belong to least squares. What they say of the data holds for any straight line."""
    findings = check_fit(LinearFit(line._sample, 1, True), groups, among=among)
    return tuple(finding for finding in findings if finding.kind in ("curve", "fan", "reversal"))


def _p(p: float) -> str:
    text = format_p(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def _too_many_terms(fit: Fit) -> Iterator[Finding]:
    counts = f"{fit.rank} coefficients are fitted to {fit.n} rows"
    remedy = "Use a simpler model, or more rows." if fit.rank > 2 else "Add more rows."
    if not fit.df_residual:
        cause = "so the fit would be perfect whatever the data"
    elif fit.n < 2 * fit.rank:
        cause = "so even noise would give a high R²"
    elif (
        isinstance(fit, LinearFit)
        and fit.rank > 5
        and fit.n < 5 * fit.rank
        and fit.r2 is not None
        and fit.predicted_r2 is not None
        and fit.predicted_r2 < fit.r2 / 2
    ):
        scores = f"{format_number(fit.r2, 2)} to {format_number(fit.predicted_r2, 2)}"
        cause = f"and R² falls from {scores} when each row is predicted from the others"
    else:
        return
    yield Finding("too many terms", "Too many terms for the rows", f"{counts}, {cause}. {remedy}")


def _in_residuals(fit: Fit, numeric: Columns, among: int) -> Iterator[Finding]:
    axes = dict(numeric) if fit._x is not None or not numeric else {_FITTED: fit._fitted, **numeric}
    residuals = Residuals(
        fit._influence,
        {name: to_unit_range(axis) for name, axis in (axes or {_FITTED: fit._fitted}).items()},
        1.0 if fit._root_weights is None else fit._root_weights,
        fit._degree + 1 if isinstance(fit, LinearFit) and fit._intercept else 0,
        among,
    )
    curve, fan, odd = find_patterns(residuals)
    lone = _lone_row(fit, numeric)
    if odd.influential is not None:
        yield _influential(fit, odd.influential)
    elif lone:
        yield lone
    if curve:
        yield _curve(fit, curve)
    if len(odd.outliers):
        yield _outliers(fit, odd.outliers)
    if fan:
        yield _fan(fit, fan)


def _columns_of(axis: str) -> tuple[str, ...]:
    return () if axis == _FITTED else (axis,)


def _curve(fit: Fit, curve: Curve) -> Finding:
    if isinstance(fit, LinearFit) and not fit._intercept:
        remedy = "Try it with an intercept, or try another curve."
    elif fit._x is None:
        remedy = "Try a higher degree, or a transformed variable."
    else:
        remedy = "Try a quadratic or another curve." if fit.rank == 2 else "Try another curve."
    share = "nearly all" if curve.share > 0.99 else f"{curve.share:.0%}"
    text = (
        f"A bend along {curve.axis} explains {share} of what the model misses "
        f"({_p(curve.p_value)}). {remedy}"
    )
    return Finding("curve", "The residuals curve", text, columns=_columns_of(curve.axis))


def _fan(fit: Fit, fan: Fan) -> Finding:
    ratio, ends = max(fan.ratio, 1 / fan.ratio), ("high", "low")[:: 1 if fan.ratio > 1 else -1]
    wider = f"{format_number(ratio, 2)} times as wide" if ratio < 100 else "far wider"
    remedy = "Try weights or a fit on logs." if fit._root_weights is None else "Try other weights."
    text = (
        f"The scatter is {wider} where {fan.axis} is {ends[0]} {'as' if ratio < 100 else 'than'} "
        f"where it is {ends[1]} ({_p(fan.p_value)}), so intervals and p-values mislead. {remedy}"
    )
    return Finding("fan", "The residuals fan out", text, columns=_columns_of(fan.axis))


def _input_rows(fit: Fit, positions: Indices | list[int]) -> tuple[int, ...]:
    return tuple(np.flatnonzero(fit.used)[positions].tolist())


def _named(rows: tuple[int, ...]) -> str:
    return format_rows(rows).capitalize()


def _influential(fit: Fit, position: int) -> Finding:
    rows, influence = _input_rows(fit, [position]), fit._influence
    effect = f"Its Cook’s distance is {format_number(influence.cooks_distance[position], 2)}"
    if fit.is_straight_line:
        slopes = fit.coefficients[-1], fit._coefficients_without[position, -1]
        before, after = (format_number(slope, 3) for slope in slopes)
        effect = f"Without it the slope goes from {before} to {after}"
    text = f"{_named(rows)} lies far out, and off the trend of the rest. {effect}. Check that row."
    return Finding("influence", "One point drives the fit", text, rows)


def _lone_row(fit: Fit, numeric: Columns) -> Finding | None:
    """A row so far out that the fit follows it wherever it is, and its residual says nothing."""
    leverage = fit._influence.leverage
    position, least = int(leverage.argmax()), max(1 - fit.n / 1000, 0.8)
    for name, column in numeric.items() if leverage[position] >= least else ():
        centred = deviations(column)
        if 1 / fit.n + (centred[position] / length(centred)) ** 2 >= least:
            rows = _input_rows(fit, [position])
            text = (
                f"{_named(rows)} is so far from the rest in {name} that it sets the trend alone, "
                "and no other row can check it. Gather data in the gap."
            )
            return Finding("influence", "One point drives the fit", text, rows, (name,))
    return None


def _outliers(fit: Fit, positions: Indices) -> Finding:
    rows = _input_rows(fit, positions)
    if len(rows) > 1:
        listed = format_list((row + 1 for row in rows[:4]), len(rows))
        text = f"Rows {listed} miss by more than the scatter of the rest allows. Check those rows."
        return Finding("outlier", f"{len(rows):,} outliers", text, rows)
    side = "above" if fit._influence.misses[positions[0]] > 0 else "below"
    pulls = fit._influence.cooks_distance[positions[0]] >= 0.5
    text = (
        f"{_named(rows)} lies too far {side} the fit for the scatter of the rest"
        f"{', and pulls the fit towards it' * int(pulls)}. Check it before you exclude it."
    )
    return Finding("outlier", "An outlier", text, rows)


def _collinear(fit: Fit, numeric: Columns) -> Iterator[Finding]:
    if len(numeric) < 2 or not isinstance(fit, LinearFit) or fit.n <= len(numeric) + 1:
        return
    centred = {name: fit._centred(column) for name, column in numeric.items()}
    units = {name: column / size for name, column in centred.items() if (size := length(column))}
    if len(units) < 2:
        return
    names, factors = list(units), factorise(np.array(list(units.values())))
    vif = (factors.recipes**2).sum(axis=1)
    for column, parts in factors.dependencies.items():
        vif[[column, *parts]] = math.inf
    if vif.max() < LEAST_VIF:
        return
    worst = int(vif.argmax())
    # Its partners are those that weigh most in the regression of the worst on the others.
    weights = np.abs(factors.recipes @ factors.recipes[worst]) / vif[worst]
    involved = tuple(
        name for k, name in enumerate(names) if vif[k] >= LEAST_VIF or weights[k] > 0.2
    )
    overlap = "carry exactly the same information"
    if vif[worst] < 1e12:
        overlap = f"carry nearly the same information (VIF {format_number(vif[worst], 2)})"
    text = (
        f"{format_list(involved[:5], len(involved))} {overlap}, so their separate coefficients "
        "say little, though the predictions stand. Try leaving one out."
    )
    yield Finding("collinear", "The predictors are collinear", text, columns=involved)


def _group_numbers(labels: Values, name: str, fit: Fit) -> Indices:
    """The usable rows' groups, numbered from 0. Rows with no label form a group of their own."""
    is_numbered = isinstance(labels, np.ndarray) and labels.dtype.kind == "u"
    column = np.asarray(labels) if is_numbered else as_column(labels, name)
    if len(column) != len(fit.used):
        raise FitlensError(
            f"{name} has {len(column):,} values but the fit has {len(fit.used):,} rows. "
            "Give a group for every row."
        )
    column = column[fit.used]
    if is_numbered and column.max() < len(fit.used):
        return column.astype(np.intp)
    numbers: dict[object, int] = {}
    keys = (column if is_text(column) else np.where(np.isnan(column), np.inf, column)).tolist()
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)


def _slopes_within(fit: Fit, numeric: Columns, groups: Indices) -> tuple[Array, Array]:
    """Each predictor's slope and p-value, where every group has an intercept of its own."""
    weights = fit._sample.weights
    totals = np.bincount(groups, weights)

    def centred(values: Array) -> Array:
        values = deviations(values)
        means = np.bincount(groups, values if weights is None else values * weights) / totals
        left = values - means[groups]
        return fit._weighted(left if length(left) > 1e-9 * length(values) else left * 0)

    factors = factorise(np.array([centred(column) for column in numeric.values()]))
    y, df = centred(fit._sample.y), fit.n - int(np.count_nonzero(totals)) - len(factors.kept)
    shadows = factors.directions @ y
    slopes = factors.recipes @ shadows
    s = length(y - shadows @ factors.directions) / math.sqrt(max(df, 1))
    t = slopes / (s * np.hypot.reduce(factors.recipes, axis=1, initial=0.0))
    return slopes, np.array([t_p_value(value, df) for value in t.tolist()])


def _reversals(fit: Fit, numeric: Columns, groups: Mapping[str, Values]) -> Iterator[Finding]:
    candidates = {name: labels for name, labels in groups.items() if name not in fit.predictors}
    if not numeric or not candidates:
        return
    overall, overall_p = _slopes_within(fit, numeric, np.zeros(fit.n, dtype=np.intp))
    for group, labels in candidates.items():
        within, within_p = _slopes_within(fit, numeric, _group_numbers(labels, group, fit))
        clear = (overall_p < REVERSAL_LEVEL) & (within_p < REVERSAL_LEVEL)
        for k in np.flatnonzero(clear & (np.sign(overall) != np.sign(within))):
            name, ways = list(numeric)[k], ("rises", "falls")[:: 1 if overall[k] > 0 else -1]
            text = (
                f"Overall {fit.y_name} {ways[0]} with {name} (slope {format_number(overall[k], 3)})"
                f", but among rows of the same {group} it {ways[1]} "
                f"({format_number(within[k], 3)}). Judge the groups one by one."
            )
            yield Finding("reversal", "The groups reverse the slope", text, columns=(group, name))
            return
