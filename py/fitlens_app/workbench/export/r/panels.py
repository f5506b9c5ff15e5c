"""The R for the panels that base R can repeat. Each gives no lines where it cannot."""

from collections.abc import Callable, Iterator

import numpy as np

from fitlens.formulas.columns import names_in

from ... import hypothesis
from ...models import NamedCurve
from ...panels.correlation import ASSOCIATION
from .fits import RFit
from .literals import call, column, literal, vector


def _description(one: RFit) -> Iterator[str]:
    analysis = one.analysis
    pair = analysis.x_column, analysis.y_column
    numbers = [k for k in pair if analysis.sheet.has(k, "number") and k not in analysis.groupings]
    if numbers:
        names = vector(analysis.sheet.names[k] for k in numbers)
        yield "describe <- function(v) c(summary(v), sd = sd(v))"
        yield f"print(sapply(data[{names}], describe))"
        y, label = column(analysis.y_name), literal(analysis.y_name)
        yield call("hist", y, "right = FALSE", f"xlab = {label}", "main = NULL")


def _correlations(one: RFit) -> Iterator[str]:
    analysis = one.analysis
    if ASSOCIATION(analysis.state) != "r" or analysis.x_is_grouping or one.fit.n < 4:
        return
    # The panel has every row with an x and a y, and `data` only those that were fitted.
    if np.count_nonzero(~np.isnan(analysis.x + analysis.inputs.kept_y)) == one.fit.n:
        x, y = column(analysis.x_name), column(analysis.y_name)
        yield f"print({call('cor.test', x, y, 'conf.level = level')})"
        for method in ("spearman", "kendall"):
            yield f"print({call('cor', x, y, f'method = {literal(method)}')})"


def _diagnostics(one: RFit) -> Iterator[str]:
    if one.formula and one.fit.df_residual > 1 and not one.analysis.group_fits:
        measures = (
            f"{f} = {f}(fit)" for f in ("rstudent", "hatvalues", "cooks.distance", "dffits")
        )
        yield "influence <- " + call("data.frame", *measures)
        yield "print(head(influence[order(-influence$cooks.distance), ], 5))"
        yield "qqnorm(rstandard(fit))"


def _coefficient_test(one: RFit) -> Iterator[str]:
    state, fit = one.analysis.state, one.fit
    k = hypothesis.tested_term(state, fit)
    is_of_log = k == 0 and fit.log_fit and isinstance(one.analysis.model, NamedCurve)
    if not fit.standard_errors[k] > 0 or one.is_moved or is_of_log:
        return
    place = np.count_nonzero(~np.isnan(fit.coefficients[: k + 1]))
    df = "Inf" if one.analysis.inputs.is_stated else "df.residual(fit)"
    tails = {"less": "pt(t, {})", "greater": "pt(-t, {})", "two-sided": "2 * pt(-abs(t), {})"}
    yield f"tested <- estimate(fit)[{place}, ]"
    yield f't <- (tested[["value"]] - {literal(hypothesis.VALUE(state))}) / tested[["se"]]'
    yield f"print(c(t = t, p = {tails[hypothesis.ALTERNATIVE(state)].format(df)}))"


def _group_test(one: RFit) -> Iterator[str]:
    analysis, formula = one.analysis, one.formula
    if not (formula and analysis.groupings and one.fit.df_residual):
        return
    by = analysis.group_column if analysis.group_column in analysis.groupings else None
    name = analysis.sheet.names[analysis.groupings[0] if by is None else by]
    rests = [tuple(x for x in effect if name not in names_in(x)) for effect in formula.effects]
    effects = tuple(dict.fromkeys(filter(None, rests)))
    pooled = formula._replace(effects=effects, intercept=formula.intercept or () in rests)
    yield "pooled <- " + call("update", "fit", pooled.as_r())
    yield "print(anova(pooled, fit))"


PANEL_LINES: dict[str, Callable[[RFit], Iterator[str]]] = {
    "describe": _description,
    "correlation": _correlations,
    "diagnostics": _diagnostics,
    "slope-test": _coefficient_test,
    "groups": _group_test,
}
