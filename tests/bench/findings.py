"""How often findings are raised: on sound data, where they should not be, and on faulty data."""

import time
from itertools import product

import numpy as np
from scipy import stats

from bench.finding_cases import CASES, cloud_and_far_rows, even
from bench.results import Result
from fitlens import check_fit, fit_linear
from fitlens.checks.patterns import TAILS_LEVEL
from fitlens.formatting import counted

SETS = {6: 1000, 10: 1000, 20: 1000, 50: 1000, 200: 500, 10_000: 100}  # {rows: data sets}
MOST_FALSE_ALARMS, LEAST_FOUND = 10, 90  # per cent


def rate(name, n, sets, seed):
    """The percentage of data sets of n rows in which a case's finding is made, as a result."""
    check, kind, found_from, *_ = CASES[name]
    random = np.random.RandomState([seed, list(CASES).index(name), n])
    found = ({finding.kind for finding in check(random, n)} for _ in range(sets))
    percentage = 100 * np.mean([kind in kinds if kind else bool(kinds) for kinds in found])
    title = f"{name}: {kind or 'any finding'}, n = {n:,}"
    if found_from is None:
        return Result(title, percentage, "%", at_most=MOST_FALSE_ALARMS)
    return Result(title, percentage, "%", at_least=LEAST_FOUND if n >= found_from else None)


def beside_the_best_test(count, n, sets, seed):
    """Rows far from a cloud as they are found, all of them and no others, and as found by a test
    that is told which they are and which way they lie, and has all of the false alarms."""
    random, is_far, found, best = (
        np.random.RandomState([seed, count, n]),
        np.arange(n) < count,
        0,
        0,
    )
    for _ in range(sets):
        x, y = cloud_and_far_rows(random, n, count)
        named = [sorted(f.rows) for f in check_fit(fit_linear(x, y)) if f.kind == "influence"]
        found += named == [list(range(count))]
        told = fit_linear({"x": x, "far": 1.0 * is_far}, y)
        best += told.coefficients[2] > 0 and 100 * told.p_values[2] / 2 < MOST_FALSE_ALARMS
    for way, hits in (("influence", found), ("the best test", best)):
        yield Result(
            f"{count} rows far from a normal cloud: {way}, n = {n}", 100 * hits / sets, "%"
        )


TAILS = {
    "t with 2 df": stats.t(2),
    "t with 3 df": stats.t(3),
    "Laplace": stats.laplace(),
    "Cauchy": stats.cauchy(),
}


def best_test_of_tails(errors, n, sets, random):
    """The power of Neyman and Pearson's test for these errors, told the true line but not σ.

    It may mistake as many normal errors for them as `check_fit` may, and 10% of those with 6σ
    added to one row, which must be called an outlier.
    """
    planted = random.normal(size=(sets, n))
    planted[:, 0] += 6

    def odds(e):
        """Of normal errors, and of those with a planted row, against `errors`; over every σ."""
        e, totals = e / np.median(np.abs(e), axis=1, keepdims=True), np.full((3, sets), -np.inf)
        for scale in np.geomspace(0.1, 3, 60):
            z = np.abs(e) * scale
            normal = stats.norm.logpdf(z)
            one_off = np.logaddexp.reduce(stats.norm.logpdf(z, 6) - normal, axis=1) - np.log(2 * n)
            logs = errors.logpdf(z).sum(axis=1), normal.sum(axis=1), normal.sum(axis=1) + one_off
            totals = np.logaddexp(totals, np.array(logs) + n * np.log(scale))
        return np.exp(totals[1:] - totals[0])

    of_normal, of_planted, of_errors = map(
        odds,
        (random.normal(size=(sets, n)), planted, errors.rvs(size=(sets, n), random_state=random)),
    )
    # Any mixture of the two gives a bound, and the least of those is reached.
    mixtures = [np.array([share, 1 - share]) for share in np.linspace(0, 1, 11)]
    both, allowed = np.hstack([of_normal, of_planted]), (TAILS_LEVEL, 1 - LEAST_FOUND / 100)

    def power(mix):
        weights = mix.repeat(sets)
        cut = np.quantile(mix @ both, mix @ allowed, weights=weights, method="inverted_cdf")
        return 100 * np.mean(mix @ of_errors <= cut)

    return min(map(power, mixtures))


def naming_of_tails(name, n, sets, seed):
    """How often these errors are called heavy tails or one outlier, beside the best test."""
    random, errors, called = np.random.RandomState([seed, n]), TAILS[name], []
    for e in errors.rvs(size=(sets, n), random_state=random):
        x = even(random, n)
        rows = {finding.kind: finding.rows for finding in check_fit(fit_linear(x, x + e))}
        called.append(["heavy tails" in rows, len(rows.get("outlier", ())) == 1])
    rates = *(100 * np.mean(called, axis=0)), best_test_of_tails(errors, n, sets, random)
    ways = "heavy tails", "one outlier", "the best test"
    for way, value in zip(ways, rates, strict=True):
        yield Result(f"Errors, {name}: {way}, n = {n}", value, "%")


def time_to_check(n, predictors):
    """The best of several checks of a sound fit, each on a fit that has computed nothing yet."""
    random, best = np.random.RandomState(0), np.inf
    x = random.normal(size=(n, predictors))
    y = x.sum(axis=1) + random.normal(size=n)
    for _ in range(max(3, min(300, 300_000 // n))):
        fit = fit_linear(x, y)
        start = time.process_time()
        check_fit(fit)
        best = min(best, time.process_time() - start)
    return Result(f"Checking {n:,} rows of {counted(predictors, 'predictor')}", 1000 * best, "ms")


def measure(seed):
    for name, case in CASES.items():
        for n, sets in SETS.items():
            if case.least_rows <= n <= case.most_rows:
                yield rate(name, n, sets, seed)
    for count, n in product((2, 3), (10, 12, 15, 20)):
        yield from beside_the_best_test(count, n, SETS[10], seed)
    for name, n in product(TAILS, (20, 50, 100, 200)):
        yield from naming_of_tails(name, n, SETS[10], seed)
    for n in (1000, 100_000, 1_000_000):
        yield from (time_to_check(n, predictors) for predictors in (1, 3))
