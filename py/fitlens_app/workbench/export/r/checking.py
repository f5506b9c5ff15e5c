"""The R for the panels that look into a fit: its detail, its influential rows, tests, remedies."""

from collections.abc import Iterator

import numpy as np

from fitlens import LinearFit
from fitlens.formulas.source import as_r

from ... import hypothesis
from ...models import NamedCurve
from ...panels import detail, remedies
from ...panels.summary import DETAIL
from ...selection import selected_row
from . import results
from .data import computing_lines
from .fits import RFit
from .literals import call, column, comment, literal, message
from .rows import block, choosing_lines, rows_among, time_lines, without_rows

SHOWN_ROWS = 10

_TERMS = """\
ss <- function(v) sum(w * (v - weighted.mean(v, w))^2)
b <- coef(fit, complete = FALSE)
spread <- apply(model.matrix(fit)[, !is.na(coef(fit)), drop = FALSE], 2, ss)
standardised <- b * sqrt(spread / ss(fitted(fit) + resid(fit)))"""

_SEQUENCE = """\
# Each term, added in turn. "So far" tests it in the model that ends with it.
steps <- anova(fit)
later <- function(v) rev(cumsum(rev(v)))[-1]
f <- head(steps$`Mean Sq`, -1) / (later(steps$`Sum Sq`) / later(steps$Df))
p <- pf(f, head(steps$Df, -1), later(steps$Df), lower.tail = FALSE)
print(cbind(F_so_far = f, p_so_far = p))"""

_LACK_OF_FIT = """\
lack <- ave(w * e, repeats) / ave(w, repeats)
sums <- c(lack_of_fit = sum(w * lack^2), pure_error = sum(w * (e - lack)^2))
pure_df <- sum(duplicated(repeats))
df <- c({df} - pure_df, pure_df)
f <- (sums / df)[[1]] / (sums / df)[[2]]
print(cbind(df, sums, mean_square = sums / df))
print(c(F = f, p = pf(f, df[1], df[2], lower.tail = FALSE)))"""


def _on_excluded(one: RFit) -> Iterator[str]:
    analysis = one.analysis
    y = as_r(one.response if one.fit.log_fit is None else one.y, column)
    fitted = one.predicted("data") if one.fit.log_fit or not one.formula else "predict(fit, data)"
    weights = one.weight_source(carried=False)
    lines = [
        f"data <- {rows_among(analysis.sheet.excluded)}",
        *time_lines(analysis),
        f"w <- {weights or 'rep(1, nrow(data))'}",
        f"y <- {y}",
        f"fitted <- {fitted}",
        "ok <- is.finite(y + fitted + w) & w > 0",
        'print(agreement(y[ok], fitted[ok], sum(ok), w[ok])[c("R2", "s")])',
    ]
    yield "# The excluded rows, as new data."
    yield block(lines)


def more_detail(one: RFit) -> Iterator[str]:
    """What "More detail" adds to the coefficients."""
    fit = one.fit
    if not DETAIL(one.analysis.state):
        return
    yield f"w <- {one.weights or 'rep(1, nrow(data))'}"
    if isinstance(fit, LinearFit):
        yield _TERMS
        vif = "VIF = spread * diag(summary(fit)$cov.unscaled)"
        yield f"print(cbind({', '.join(['standardised', *[vif] * fit.has_intercept])}))"
        yield from [_SEQUENCE] * (fit.rank > 2)
    if fit.lack_of_fit:
        yield "# Lack of fit, against the scatter among repeats."
        yield "repeats <- " + call("paste", *map(column, fit.predictors))
        yield f"e <- {'resid(fit)' if one.formula else one.residuals}"
        yield _LACK_OF_FIT.format(df=one.df)
    yield call("print", one.scores(fit))
    if detail.on_excluded(one.analysis, fit):
        yield from _on_excluded(one)


def _influence_lines(one: RFit) -> Iterator[str]:
    measures, line = [f"residual = {one.residuals}"], one.name
    if one.fit.is_least_squares and not one.formula:
        yield "# A curve's influence is that of the linear model that touches it."
        yield f"tangent <- lm(c({one.name}$m$resid()) ~ 0 + {one.name}$m$gradient())"
        line = "tangent"
    names = ("rstudent", "hatvalues", "cooks.distance", "dffits") * one.fit.is_least_squares
    measures += [f"{name} = {name}({line})" for name in names]
    yield "rows <- " + call("data.frame", *measures, f"row.names = rownames({one.data})")
    size = "rows$cooks.distance" if names else "abs(rows$residual)"
    yield f"print(head(rows[order(-{size}, na.last = FALSE), , drop = FALSE], {SHOWN_ROWS}))"
    if (row := selected_row(one.analysis)) is not None and one.fit.used[row]:
        yield f"print(rows[{literal(str(row + 1))}, ])"
    if one.fit.df_residual > 1:
        yield f"qqnorm({f'rstandard({line})' if names else 'rows$residual'})"


def _effect_lines(whole: RFit, row: int) -> Iterator[str]:
    own = next((one for one in whole.of_groups if one.fit.used[row]), whole)
    rows = np.flatnonzero(own.fit.used)
    fit = own.inputs.only(rows[rows != row], "they are not its others").attempt(own.model).fit
    if fit and row in rows:
        others = RFit(whole.analysis, fit, "without", "others")
        yield f"# The fit without row {row + 1}."
        yield f"others <- {without_rows(np.array([row]), own.data)}"
        yield from others.lines()
        yield "print(without)"


def diagnostics(whole: RFit) -> Iterator[str]:
    """The most influential rows, and the normal plot."""
    for one in whole.of_groups or [whole]:
        yield from _influence_lines(one)
    if (row := selected_row(whole.analysis)) is not None:
        yield from _effect_lines(whole, row)
    if whole.analysis.is_multiple and whole.formula:
        yield "# Base R has no added-variable plots. termplot() draws their near relations."


def coefficient_test(one: RFit) -> Iterator[str]:
    """Test the slope."""
    state, fit = one.analysis.state, one.fit
    k = hypothesis.tested_term(state, fit)
    is_of_log = k == 0 and fit.log_fit and isinstance(one.model, NamedCurve)
    if not fit.standard_errors[k] > 0:
        return
    if is_of_log or one.is_moved:
        yield comment("R's fit has this coefficient in another form, so it is not tested here.")
        return
    place = np.count_nonzero(~np.isnan(fit.coefficients[: k + 1]))
    df = "Inf" if one.analysis.inputs.is_stated else "df.residual(fit)"
    tails = {"less": "pt(t, {})", "greater": "pt(-t, {})", "two-sided": "2 * pt(-abs(t), {})"}
    yield f"tested <- estimate(fit)[{place}, ]"
    yield f't <- (tested[["value"]] - {literal(hypothesis.VALUE(state))}) / tested[["se"]]'
    yield f"print(c(t = t, p = {tails[hypothesis.ALTERNATIVE(state)].format(df)}))"


def trials(whole: RFit) -> Iterator[str]:
    """The fit with each remedy that is offered."""
    for label, trial in remedies.each_trial(whole.analysis):
        yield call("cat", r'"\nRemedy:"', literal(label), r'"\n"')
        if isinstance(trial, str) or trial.fit is None:
            yield message(trial if isinstance(trial, str) else trial.problem)
            continue
        changed = RFit(trial, trial.fit)
        lines = [
            "data <- all_rows",
            *computing_lines(trial, len(whole.analysis.sheet.names)),
            *choosing_lines(trial, trial.fit),
        ]
        for one in changed.of_groups or [changed]:
            lines += [*results.fitting_lines(one), call("print", one.agreement(one.fit))]
        yield block(lines)
