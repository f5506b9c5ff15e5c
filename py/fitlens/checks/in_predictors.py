"""The findings about a fit's predictors: some repeat the others, or groups reverse their slopes."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..distributions import t_p_values
from ..errors import FitlensError
from ..formatting import format_number, listed
from ..inputs import Values, as_column, encode, is_text
from ..models.fit import Fit
from ..numerics import Array, Indices, is_constant, lazy, length
from ..solvers.qr import QR, factorise
from .finding import Finding, Remedy
from .remedies import for_groups
from .residuals import inverse
from .subject import Subject

LEAST_VIF = 10
REVERSAL_LEVEL = 0.05
_RIDGE = 1e-9  # gives a slope that the groups absorb a vast standard error, in place of none


class MainEffects:
    """The model of one slope for each numeric variable, and one height for each level of text."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    @lazy
    def _columns(self) -> tuple[list[str], Array, QR]:
        parts, seen = list[tuple[str, Array]](), set[str]()
        for name, values in self.subject.variables.items():
            if seen.issuperset(self.subject.columns[name]):  # such as x², beside x
                continue
            seen.update(self.subject.columns[name])
            if is_text(values):
                levels = encode(values)[0]  # A rare reference level would swell the VIFs.
                parts += [(name, levels == k) for k in np.bincount(levels).argsort()[:-1]]
            elif not is_constant(values):
                parts.append((name, values))
        units = np.empty((len(parts), self.subject.fit.n))
        for unit, (_, values) in zip(units, parts, strict=True):
            unit[:] = self.subject.sample.centred(values.astype(float, copy=False))
        sizes = np.array([length(unit) for unit in units])
        units /= sizes[:, None]
        return [name for name, _ in parts], sizes, factorise(units)

    @property
    def owners(self) -> list[str]:
        """The variable to which each column belongs."""
        return self._columns[0]

    @property
    def qr(self) -> QR:
        """Of the columns, centred and scaled to a length of 1."""
        return self._columns[2]

    @property
    def is_the_fit(self) -> bool:
        """Whether the fit is just this model, so that it shows the same slopes and VIFs."""
        subject = self.subject
        has_main_effects_only = set(subject.fit.term_kinds) <= {"intercept", "slope", "level"}
        is_plain = has_main_effects_only and subject.has_intercept and not subject.is_given
        return is_plain and subject.fit.rank == 1 + len(self.qr.kept)

    def slopes(self, groups: Indices) -> tuple[Array, Array]:
        """Each column's slope and p-value, where every group has an intercept of its own."""
        qt, r_inverse = self.qr.qt, self.qr.r_inverse
        sample = self.subject.sample
        y, roots = sample.centred(sample.y), sample.weighted(np.ones(len(groups)))
        size = length(y) or 1.0
        y /= size
        totals = np.bincount(groups, roots**2)
        sums = np.array([np.bincount(groups, roots * each) for each in (*qt, y)])
        between = sums[:, totals > 0] / np.sqrt(totals[totals > 0])
        of_x, of_y = between[:-1], between[-1]
        within = np.eye(len(qt)) - of_x @ of_x.T
        variances = inverse(within + _RIDGE * np.eye(len(within)))
        assert variances is not None
        products = qt @ y - of_x @ of_y
        amounts = variances @ products
        df = len(y) - len(of_y) - round(float((within * variances).sum()))
        s = math.sqrt(max(1 - of_y.dot(of_y) - amounts.dot(products), _RIDGE) / max(df, 1))
        slopes = r_inverse @ amounts
        t = slopes / (s * np.sqrt(((r_inverse @ variances) * r_inverse).sum(axis=1)))
        return slopes * size / self._columns[1], t_p_values(t, df)


def collinear(effects: MainEffects) -> Iterator[Finding]:
    """The variable that the others best predict, if its variance inflation is 10 or more."""
    subject = effects.subject
    if len(subject.variables) < 2 or not subject.is_linear or subject.fit.df_residual < 1:
        return
    owners, qr = effects.owners, effects.qr
    inflation = (qr.r_inverse**2).sum(axis=1)
    for column, parts in qr.dependencies.items():
        inflation[[column, *parts]] = math.inf
    vif = {name: inflation[[owner == name for owner in owners]].min() for name in owners}
    high = [name for name in vif if vif[name] >= LEAST_VIF]
    if not high:
        return
    worst = max(reversed(high), key=lambda name: round(math.log(min(vif[name], 1e12)), 6))
    # Its partners are those that weigh most in its regression on the others.
    own = [k for k, owner in enumerate(owners) if owner == worst]
    weights = np.abs(qr.r_inverse @ qr.r_inverse[own].T).max(axis=1)
    for column, parts in qr.dependencies.items():
        if {column, *parts} & set(own):
            weights[[column, *parts]] = math.inf
    weights[own] = 0
    partners = dict.fromkeys(owners[k] for k in np.flatnonzero(weights >= 0.2 * weights.max()))
    partners.pop(worst, None)
    how = "exactly" if vif[worst] >= 1e12 else "nearly"
    quoted = how == "nearly" and len(own) == 1 and effects.is_the_fit
    text = (
        f"{worst} is {how} determined by {listed(list(partners))}"
        f"{f' (VIF {format_number(vif[worst], 2)})' if quoted else ''}, so their separate "
        f"coefficients say little, though the predictions stand."
    )
    involved = (name for name in vif if name in partners or name in high)
    columns = tuple(dict.fromkeys(column for name in involved for column in subject.columns[name]))
    yield Finding("collinear", "The predictors are collinear", text, (), columns).offering(
        [Remedy("drop predictor", worst)]
    )


def group_numbers(labels: Values, name: str, fit: Fit) -> Indices:
    """The usable rows' groups, numbered from 0. Rows with no label form a group of their own."""
    is_numbered = isinstance(labels, np.ndarray) and labels.dtype == np.uint8
    column = np.asarray(labels) if is_numbered else as_column(labels, name)
    if len(column) != len(fit.used):
        raise FitlensError(
            f"{name} has {len(column):,} values but the fit has {len(fit.used):,} rows. "
            "Give a group for every row."
        )
    column = column[fit.used]
    if is_numbered:
        return column
    return encode(column if is_text(column) else np.where(np.isnan(column), np.inf, column))[0]


def reversal(effects: MainEffects, own_fits: Sequence[Fit]) -> Iterator[Finding]:
    """The first slope that clearly changes its sign when some groups are added to the model."""
    subject, fit = effects.subject, effects.subject.fit
    is_single = len(subject.variables) == 1
    if not subject.groups or not subject.numeric or not (is_single or effects.is_the_fit):
        return
    overall, overall_p = effects.slopes(np.zeros(fit.n, dtype=np.intp))
    for group, numbers in subject.groups.items():
        within, within_p = effects.slopes(numbers)
        is_clear = (overall_p < REVERSAL_LEVEL) & (within_p < REVERSAL_LEVEL)
        for k in np.flatnonzero(is_clear & (np.sign(overall) != np.sign(within))):
            if effects.owners[k] in subject.numeric:
                own_groups = (numbers[own.used[fit.used]] for own in own_fits)
                is_fitted = bool(own_fits) and all((each == each[0]).all() for each in own_groups)
                yield _reversal(effects, effects.owners[k], group, overall[k], within[k], is_fitted)
                return


def _reversal(
    effects: MainEffects, x: str, group: str, overall: float, within: float, is_fitted: bool
) -> Finding:
    subject = effects.subject
    held = [name for name in subject.variables if name != x]
    before, after = ("rises", "falls") if overall > 0 else ("falls", "rises")
    slopes = f" (slope {format_number(overall, 3)})", f" ({format_number(within, 3)})"
    slopes = slopes if effects.is_the_fit else ("", "")
    opening = f"With {listed(held)} held fixed," if held else "Overall"
    text = (
        f"{opening} {subject.fit.y_name} {before} with {x}{slopes[0]}, but among rows of the "
        f"same {group} it {after}{slopes[1]}."
    )
    found = Finding(
        "reversal", "The groups reverse the slope", text, (), (group, *subject.columns[x])
    )
    if is_fitted:
        return found.advising("Go by the groups’ own fits.")
    return found.offering(for_groups(subject, group), instead=f"Fit one {group} at a time.")
