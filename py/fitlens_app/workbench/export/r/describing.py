"""The R for the panels about the data: means, correlations, resampling and a line by eye."""

from collections.abc import Iterator

import numpy as np

from fitlens.exact_ranks import exact_p_value
from fitlens.formulas.source import r_name
from fitlens.ranks import EXACT_ROWS

from ...analysis import Analysis
from ...models import Polynomial
from ...panels import by_eye, correlation, describe, resampling
from .fits import RFit
from .literals import call, column, comment, literal, vector
from .rows import Mask, on_rows

MOST_ROWS_EXACT_IN_R = 9  # for Spearman's test


def _as_entered(names: list[str]) -> str:
    """Some columns in the rows of `data`, where numbers may have been made into groups."""
    return f"all_rows[rownames(data), {vector(names)}, drop = FALSE]"


def description(whole: RFit) -> Iterator[str]:
    """Means and histograms."""
    analysis = whole.analysis
    names = analysis.sheet.names
    yield "describe <- function(v) c(n = length(v), summary(v), sd = sd(v))"
    if columns := describe.listed_columns(analysis):
        yield f"values <- {_as_entered([names[k] for k in columns])}"
        yield "print(sapply(lapply(values, na.omit), describe))"
    for name in (names[k] for k in describe.drawn_column(analysis)):
        how = "right = FALSE", f"xlab = {literal(name)}", "main = NULL"
        yield call("hist", f"values${r_name(name)}", *how)
    own = [one.residuals for one in whole.of_groups]
    yield f"misses <- {call('c', *own) if own else whole.residuals}"
    yield "print(describe(misses))"
    yield 'hist(misses, right = FALSE, xlab = "Residual", main = NULL)'


def _has_pair(analysis: Analysis) -> Mask:
    return np.asarray(~np.isnan(analysis.x + analysis.inputs.kept_y))


def _pair_lines(analysis: Analysis) -> Iterator[str]:
    yield f"x <- {column(analysis.x_name)}"
    yield f"y <- {column(analysis.y_name)}"


def _plain_lines(analysis: Analysis) -> Iterator[str]:
    x, y = (values[_has_pair(analysis)] for values in (analysis.x, analysis.y))
    has_ties = len({*x}) < len(x) or len({*y}) < len(y)
    yield from _pair_lines(analysis)
    yield "print(cor.test(x, y, conf.level = level))"
    for method in ("spearman", "kendall"):
        is_exact = exact_p_value(x, y, method == "kendall") is not None
        is_exact |= method == "kendall" and not has_ties and len(x) <= EXACT_ROWS
        if is_exact and (has_ties or (method == "spearman" and len(x) > MOST_ROWS_EXACT_IN_R)):
            yield "# Base R approximates this p-value, where Fitlens counts every pairing."
        exact = str(is_exact and not has_ties).upper()
        yield f'print(cor.test(x, y, method = "{method}", exact = {exact}))'


_PARTIAL = """\
partial <- function(scale) {
  held <- lapply(given, function(v) if (is.numeric(v)) scale(v) else v)
  left <- function(v) lm(scale(v) ~ ., data.frame(held))
  r <- cor(resid(left(x)), resid(left(y)))
  df <- df.residual(left(x)) - 1
  ends <- tanh(atanh(r) + qnorm((1 + c(-1, 1) * level) / 2) / sqrt(df - 1))
  c(r = r, ends, p = 2 * pt(-abs(r) * sqrt(df / (1 - r^2)), df), n = length(x))
}
print(partial(identity))
print(partial(rank)[c("r", "p", "n")])"""


def _partial_lines(analysis: Analysis, held: list[int]) -> Iterator[str]:
    yield "# A partial correlation is that of what is left of x and y by the given columns."
    yield f"given <- {_as_entered([analysis.sheet.names[k] for k in held])}"
    yield 'names(given) <- paste0("given", seq_along(given))'
    yield "complete <- complete.cases(given)"
    yield "given <- given[complete, , drop = FALSE]"
    yield "x <- x[complete]"
    yield "y <- y[complete]"
    yield _PARTIAL


def _correlation_lines(analysis: Analysis) -> Iterator[str]:
    tables = correlation.PANEL.scene(analysis)["tables"]
    if not tables or _has_pair(analysis).sum() < 3:
        return
    lines = list(_plain_lines(analysis))
    if len(tables[0]["rows"]) > len(correlation.SYMBOLS):
        lines += _partial_lines(analysis, correlation.held_columns(analysis))
    yield from on_rows(analysis, _has_pair(analysis), lines)


def _matrix_lines(analysis: Analysis) -> Iterator[str]:
    sheet, method = analysis.sheet, literal(correlation.COEFFICIENT(analysis.state))
    names = [sheet.names[k] for k in correlation.matrix_columns(analysis)]
    rows = np.ones(sheet.length, dtype=bool)
    rows[sheet.filtered_rows] = rows[sheet.excluded] = False
    lines = [
        f"values <- {_as_entered(names)}",
        "pairs(values)",
        f'print(cor(values, use = "pairwise", method = {method}))',
        *[comment("Base R approximates these p-values.")] * (method != '"pearson"'),
        "p_value <- function(x, y) {",
        f"  test <- try(cor.test(x, y, method = {method}, exact = FALSE), silent = TRUE)",
        "  if (is.list(test)) test$p.value else NA",
        "}",
        "print(outer(values, values, Vectorize(p_value)))",
    ]
    yield from on_rows(analysis, rows, lines) if len(names) > 1 else ()


def _definition_lines(whole: RFit) -> Iterator[str]:
    yield call("print", whole.definitions(whole.fit))
    yield "# The fifth is that of a linear regression with an intercept."
    linear = "update(fit, . ~ . + 1)"
    if whole.formula is None:
        right = " + ".join(map(r_name, whole.fit.predictors))
        linear = call("lm", f"{r_name(whole.fit.y_name)} ~ {right}", *whole.given)
    yield f"print(summary({linear})$r.squared)"


def correlations(whole: RFit) -> Iterator[str]:
    """Correlation and R²."""
    match correlation.ASSOCIATION(whole.analysis.state):
        case "r":
            return _correlation_lines(whole.analysis)
        case "matrix":
            return _matrix_lines(whole.analysis)
    return _definition_lines(whole)


_BOOTSTRAP = """\
drawn <- replicate({count}, {{
  i <- sample(length(x), replace = TRUE)
  statistic(x[i], y[i])
}})
# Resamples vary too little, so the interval is of expanded percentiles.
n <- length(x)
df <- min(n - 2, 2 / sum(proportions((x - mean(x))^2)^2))
beyond <- pnorm(sqrt(n / (n - 2)) * qt((1 - level) / 2, df))
print(c(se = sd(drawn, na.rm = TRUE)))
print(quantile(drawn, c(beyond, 1 - beyond), na.rm = TRUE, names = FALSE))"""

_SHUFFLE = """\
drawn <- replicate({count}, statistic(x, sample(y)))
as_strong <- abs(drawn) >= abs(statistic(x, y)) * (1 - 1e-12)
print(c(p = mean(c(TRUE, as_strong))))  # The data count as one shuffle."""


def resamples(whole: RFit) -> Iterator[str]:
    """Bootstrap and shuffle."""
    analysis, state = whole.analysis, whole.analysis.state
    if not resampling.PANEL.scene(analysis)["stats"]:
        return
    statistic = "cov(x, y) / var(x)" if resampling.STATISTIC(state) == "slope" else "cor(x, y)"
    method = _BOOTSTRAP if resampling.RESAMPLING(state) == "bootstrap" else _SHUFFLE
    lines = [
        "# R's random numbers are not Fitlens's, so these differ a little by chance.",
        f"set.seed({resampling.SEED(state) % 2**31})",
        *_pair_lines(analysis),
        f"statistic <- function(x, y) {statistic}",
        "print(statistic(x, y))",
        method.format(count=resampling.resample_count(analysis)),
        "hist(drawn, main = NULL)",
    ]
    yield from on_rows(analysis, _has_pair(analysis), lines)


def line_by_eye(whole: RFit) -> Iterator[str]:
    """Fit by eye."""
    if (both := by_eye.both_lines(whole.analysis)) is None:
        return
    analysis, (yours, best) = whole.analysis, both
    line = RFit(analysis, best, "best", other=Polynomial())
    lines = [
        *line.weight_lines(),
        *_pair_lines(analysis),
        f"yours <- {vector(yours.coefficients.tolist())}  # intercept and slope",
        "misses <- y - yours[1] - yours[2] * x",
        f"print(c(yours, sum_of_squares = sum({line.weights and f'{line.weights} * '}misses^2)))",
    ]
    if by_eye.WITH_BEST(analysis.state):
        lines += [*line.lines(), "print(deviance(best))"]
    yield from on_rows(analysis, best.used, [*lines, "plot(x, y)", "abline(yours)"], apart=True)
