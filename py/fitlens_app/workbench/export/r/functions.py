"""What base R lacks, as short functions. A script defines only those that it calls."""

import re

from ...analysis import Analysis

_THEIL_SEN = """\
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
  t <- value / se
  p <- 2 * pt(-abs(t), df)
  cbind(value, se, lwr = value - margin, upr = value + margin, t, p)
}}"""

_SCORES = """\
# A fit's scores on y's own scale. If a function of y was fitted, give
# the way to `undo` it, and its `slope` at each y.
scores <- function(fit, data, y, w = 1, undo = identity, slope = 1,
                   stated = FALSE) {
  n <- length(y)
  r2 <- function(fitted) agreement(y, undo(fitted), df.residual(fit), w)
  predicted <- r2(left_out(fit, data))
  variance <- if (stated) 1 else deviance(fit) / n
  if (!is.null(weights(fit))) variance <- variance / weights(fit)
  density <- dnorm(resid(fit), sd = sqrt(variance), log = TRUE)
  logLik <- sum(density + log(abs(slope)))
  k <- n - df.residual(fit) + !stated
  c(r2(fitted(fit)), predicted = predicted[["R2"]],
    PRESS = predicted[["SSE"]], logLik = logLik,
    AIC = 2 * k - 2 * logLik, BIC = log(n) * k - 2 * logLik)
}"""

_LEFT_OUT = """\
# Each row's prediction by the fit without it, or NA if nls() fails there.
left_out <- function(fit, data) {
  if (inherits(fit, "lm")) {
    return(fitted(fit) - resid(fit) * hatvalues(fit) / (1 - hatvalues(fit)))
  }
  without <- function(i) predict(update(fit, data = data[-i, ]), data[i, ])
  sapply(seq_len(nrow(data)), function(i) {
    tryCatch(without(i), error = function(failure) NA)
  })
}"""

_AGREEMENT = """\
# How well some fitted values match y, with R-squared about the mean.
agreement <- function(y, fitted, df, w = 1) {
  w <- rep_len(w, length(y))
  centre <- weighted.mean(y, w)
  sse <- sum(w * (y - fitted)^2)
  sst <- sum(w * (y - centre)^2)
  s <- sqrt(sse / df)
  spread <- fitted - weighted.mean(fitted, w)
  c(R2 = 1 - sse / sst, adjusted = 1 - s^2 / (sst / (length(y) - 1)),
    s = s, SSE = sse, CV = 100 * s / centre,
    multiple_R = sum(w * y * spread) / sqrt(sst * sum(w * spread^2)))
}"""

_DEFINITIONS = """\
# Kvalseth's definitions of R-squared, but for the fifth, which is lm()'s.
definitions <- function(y, fitted, w = 1) {
  w <- rep_len(w, length(y))
  ss <- function(v) sum(w * v^2)
  centred <- function(v) v - weighted.mean(v, w)
  size <- function(v) median(abs(sqrt(w) * v))
  e <- y - fitted
  sst <- ss(centred(y))
  c(`1` = 1 - ss(e) / sst,
    `2` = ss(centred(y) - e) / sst,
    `3` = ss(centred(fitted)) / sst,
    `4` = 1 - ss(centred(e)) / sst,
    `6` = sum(w * centred(y) * fitted)^2 / sst / ss(centred(fitted)),
    `7` = 1 - ss(e) / ss(y),
    `8` = ss(fitted) / ss(y),
    `9` = 1 - (size(e) / size(centred(y)))^2)
}"""


def definitions_for(script: str, analysis: Analysis) -> list[str]:
    """The functions that a script calls, and those that they call."""
    estimate = _ESTIMATE.format(scale="sigma(fit) * ", df="df.residual(fit)")
    if analysis.inputs.is_stated:
        estimate = _ESTIMATE.format(scale="", df="Inf  # The standard deviations are known.")
    called = list[str]()
    for text in (_THEIL_SEN, estimate, _SCORES, _LEFT_OUT, _AGREEMENT, _DEFINITIONS):
        name = re.findall(r"(?m)^\w+", text)[0]
        called += [text] * any(f"{name}(" in caller for caller in (script, *called))
    return called
