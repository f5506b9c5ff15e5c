"""How often findings are raised: on sound data, where they should not be, and on faulty data."""

import time
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats

from bench.results import Result
from fitlens import check_fit, fit_curve, fit_linear, fit_model, score_line
from fitlens.checks.patterns import TAILS_LEVEL
from fitlens.formatting import counted

SETS = {6: 1000, 10: 1000, 20: 1000, 50: 1000, 200: 500, 10_000: 100}  # {rows: data sets}
MOST_FALSE_ALARMS, LEAST_FOUND = 10, 90  # per cent


def even(random, n):
    return random.uniform(1, 10, n)


def skewed(random, n):
    return random.lognormal(0, 1, n)


def bell(random, n):
    return random.normal(5, 2, n)


def levels(random, n):
    return 1.0 + np.arange(n) % 5


def far_pair(random, n):
    return np.append(even(random, n - 2), [50, 51])


def bell_and_far_pair(random, n):
    return np.append(random.normal(size=n - 2), random.normal(8, 0.3, 2))


def dilutions(random, n):
    return 10.0 ** (np.arange(n) % 4)


def walk(random, n):
    return random.normal(size=n).cumsum()


def sorted_by(keys, draw_x=even, slope=0.2):
    def check(random, n):
        x = draw_x(random, n)
        y = slope * x + random.normal(size=n)
        order = np.lexsort([{"x": x, "y": y}[key] for key in reversed(keys)])
        return check_fit(fit_linear(x[order], y[order]))

    return check


def stated_sigma(random, n):
    x = even(random, n)
    return check_fit(fit_linear(x, x + 0.1 * x * random.normal(size=n), sigma=0.1 * x))


def whole_numbers(random, n):
    x = levels(random, n)
    return check_fit(fit_linear(x, np.round(x / 2 + 0.7 * random.normal(size=n))))


def typed_line(random, n):
    x = even(random, n)
    return check_fit(score_line(x, x + random.normal(size=n), 0, 1))


def polynomial(draw_x, degree=1, slope=1.0):
    def check(random, n):
        x = draw_x(random, n)
        y = slope * sum(x**power / 3 ** (power - 1) for power in range(1, degree + 1))
        return check_fit(fit_linear(x, y + random.normal(size=n), degree))

    return check


def several(draw_x):
    def check(random, n):
        x = {name: draw_x(random, n) for name in "abc"}
        return check_fit(fit_linear(x, x["a"] - 2 * x["b"] + random.normal(size=n)))

    return check


def weighted(draw_x):
    def check(random, n):
        x = draw_x(random, n)
        return check_fit(fit_linear(x, 2 + x + 0.1 * x * random.normal(size=n), weights=x**-2))

    return check


def through_origin(random, n):
    x = even(random, n)
    return check_fit(fit_linear(x, x + random.normal(size=n), intercept=False))


def exponential(random, n):
    x = even(random, n)
    return check_fit(fit_curve("exponential", x, 20 * np.exp(-x / 5) + random.normal(size=n)))


def on_logs(random, n):
    x = skewed(random, n)
    return check_fit(fit_curve("power", x, x**2 * random.lognormal(0, 0.3, n), method="log"))


def groups_alike(random, n):
    x, group = even(random, n), np.array(["a", "b", "c"])[np.arange(n) % 3]
    return check_fit(fit_linear(x, x / 4 + random.normal(size=n)), group)


def groups_as_terms(random, n):
    x, group = even(random, n), np.array(["a", "b"])[np.arange(n) % 2]
    y = x + 3 * (group == "b") + random.normal(size=n)
    return check_fit(fit_linear({"x": x, "group": group}, y))


def crossed(random, n):
    x, group = skewed(random, n), np.array(["a", "b"])[np.arange(n) % 2]
    y = x ** np.where(group == "a", 1, 2) * random.lognormal(0, 0.3, n)
    return check_fit(fit_model("log(y) ~ log(x) * group", {"x": x, "y": y, "group": group}))


def groups_apart(random, n):
    x, group = even(random, n), np.arange(n) % (2 if n < 20 else 4)
    y = group * x + random.normal(size=n)
    fits = {k: fit_linear(x, np.where(group == k, y, np.nan)) for k in set(group)}
    return check_fit(fit_linear(x, y), fits=fits)


SOUND = {
    "Line, even x": polynomial(even),
    "Line, normal x": polynomial(bell),
    "Line, skewed x": polynomial(skewed),
    "Line, five levels of x": polynomial(levels),
    "Line, two far rows on the trend": polynomial(far_pair),
    "A faint line, two far rows on it": polynomial(far_pair, slope=0.2),
    "Line, normal x, two rows 8σ out on it": polynomial(bell_and_far_pair),
    "Line, tenfold dilutions": polynomial(dilutions),
    "Line, x a random walk": polynomial(walk),
    "Sorted by x": sorted_by("x"),
    "Sorted by y": sorted_by("y"),
    "Sorted by five levels of x, then by y": sorted_by("xy", levels),
    "The true line, typed": typed_line,
    "Stated uncertainties": stated_sigma,
    "No relation": polynomial(bell, slope=0),
    "Through the origin": through_origin,
    "Quadratic": polynomial(even, 2),
    "Quadratic, skewed x": polynomial(skewed, 2),
    "Cubic": polynomial(even, 3),
    "Three predictors": several(bell),
    "Three skewed predictors": several(skewed),
    "Weights 1/x²": weighted(even),
    "Weights 1/x², skewed x": weighted(skewed),
    "Exponential, direct": exponential,
    "Power, on logs": on_logs,
    "Groups that are alike": groups_alike,
    "Groups as a predictor": groups_as_terms,
    "Logs and an interaction": crossed,
    "Groups fitted separately": groups_apart,
    "Small whole numbers": whole_numbers,
}


def line_with(fault):
    def check(random, n):
        x, errors = even(random, n), random.normal(size=n)
        x, errors = fault(x, errors)
        return check_fit(fit_linear(x, x + errors))

    return check


def bend(depth):
    return lambda x, errors: (x, errors + depth * ((x - 5.5) / 4.5) ** 2)


def one_row(place, miss):
    return lambda x, errors: (np.append(x[1:], place), np.append(errors[1:], miss))


def far_row(x, errors):
    """As far out as holds three quarters of x's variation, and on a line of half the slope."""
    distance = np.sqrt(3 * len(x)) * x.std()
    return one_row(5.5 + distance, -distance / 2)(x, errors)


def noise_fitted(random, n):
    return check_fit(fit_linear(random.normal(size=(n, int(0.6 * n))), random.normal(size=n)))


def reversed_groups(random, n):
    group = np.arange(n) % 2
    x = 10 * group + random.uniform(0, 6, n)
    return check_fit(fit_linear(x, 20 * group - x + random.normal(size=n)), group)


def near_twins(random, n):
    a = random.normal(size=n)
    x = {"a": a, "b": a + 0.15 * random.normal(size=n)}
    return check_fit(fit_linear(x, a + random.normal(size=n)))


def far_rows(count):
    """A cloud with no trend, and a few rows far off along the diagonal."""

    def check(random, n):
        x, y = even(random, n), random.normal(5, 1.3, n)
        x[:count], y[:count] = random.normal(50, 1, (2, count))
        return check_fit(fit_linear(x, y))

    return check


def cloud_and_far_rows(random, n, count):
    """A normal cloud with no trend, and a few rows 8σ off in both x and y."""
    x, y = random.normal(size=(2, n))
    x[:count], y[:count] = random.normal(8, 0.3, (2, count))
    return x, y


def far_from_cloud(count):
    return lambda random, n: check_fit(fit_linear(*cloud_and_far_rows(random, n, count)))


def far_among_three(random, n):
    x, y = random.normal(size=(n, 3)), random.normal(size=n)
    x[:2, 0] += 15
    y[:2] += 40
    return check_fit(fit_linear(x, x.sum(axis=1) + y))


def two_outliers(x, errors):
    return np.append(x[2:], [5, 6]), np.append(errors[2:], [20, 21])


def saturating(random, n):
    x = 2.0 ** (np.arange(n) % 6)
    return check_fit(fit_linear(x, 20 * x / (4 + x) + random.normal(size=n)))


def two_walks(random, n):
    return check_fit(fit_linear(walk(random, n), walk(random, n)))


def drifting_walks(random, n):
    return check_fit(fit_linear(*(walk(random, n) + np.arange(n) / 2 for _ in "xy")))


def walk_in_time(random, n):
    return check_fit(fit_linear(np.arange(n), walk(random, n)))


def heavy_tails(random, n):
    x = even(random, n)
    return check_fit(fit_linear(x, x + random.standard_t(3, n)))


def yes_or_no(random, n):
    x = even(random, n)
    return check_fit(fit_linear(x, x + 2 * random.normal(size=n) > np.median(x)))


def understated(random, n):
    x = even(random, n)
    return check_fit(fit_linear(x, x + random.normal(size=n), sigma=0.5))


def bends_in_order(random, n):
    """One of several smooth shapes, at any of several levels of noise, sorted by x."""
    x = np.sort((even if random.rand() < 0.7 else skewed)(random, n))
    shapes = [x**2 / 10, np.log(x), np.exp(x / 3), 9 / x, np.abs(x - 5), np.sin(x), np.tanh(x - 5)]
    shapes += [np.sin(2 * x), 3 * np.exp(-((x - 5) ** 2))]
    noise = 10 ** random.uniform(-2, 0) * random.normal(size=n)
    return check_fit(fit_linear(x, shapes[random.randint(len(shapes))] + noise))


class Case(NamedTuple):
    """Data sets, and the finding that is counted in them; with no `kind`, any finding is.

    It is a false alarm unless `found_from` is given: from so many rows up, it must be found.
    """

    check: Callable
    kind: str = ""
    found_from: float | None = None
    least_rows: int = 10
    most_rows: float = np.inf


MANY_TERMS = (
    "Cubic",
    "Three predictors",
    "Three skewed predictors",
    "Logs and an interaction",
    "Groups fitted separately",
)
CASES = {
    **{
        name: Case(check, least_rows=10 if name in MANY_TERMS else 6)
        for name, check in SOUND.items()
    },
    "A bend, sorted by x": Case(bends_in_order, "dependence"),
    "One row 6σ off, taken for heavy tails": Case(line_with(one_row(5.5, 6)), "heavy tails"),
    "A bend 2σ deep": Case(line_with(bend(2)), "curve", 200),
    "A bend 6σ deep": Case(line_with(bend(6)), "curve", 20),
    "A plateau, with x doubling": Case(saturating, "curve", 20),
    "σ in proportion to x": Case(line_with(lambda x, errors: (x, errors * x)), "fan", 200),
    "A far row on half the slope": Case(line_with(far_row), "influence", 50),
    "Two far rows": Case(far_rows(2), "influence", 10),
    "Three far rows": Case(far_rows(3), "influence", 10),
    "Two rows far from a normal cloud": Case(far_from_cloud(2), "influence", 20, most_rows=200),
    "Three rows far from a normal cloud": Case(far_from_cloud(3), "influence", 20, most_rows=200),
    "Two far rows, three predictors": Case(far_among_three, "influence", 20),
    "One row 6σ off": Case(line_with(one_row(5.5, 6)), "outlier", 50),
    "Two rows 20σ off": Case(line_with(two_outliers), "outlier", 20),
    "Errors from t with 3 df": Case(heavy_tails, "heavy tails", 200),
    "Two unrelated random walks": Case(two_walks, "dependence", 50),
    "Two random walks that drift": Case(drifting_walks, "dependence", 50),
    "A random walk against time": Case(walk_in_time, "dependence", 50),
    "y is 0 or 1": Case(yes_or_no, "binary", 10),
    "Uncertainties stated at half their size": Case(understated, "uncertainties", 50),
    "Six terms for ten rows": Case(noise_fitted, "too many terms", 10, most_rows=100),
    "Two groups with the opposite slope": Case(reversed_groups, "reversal", 10),
    "Predictors with r = 0.99": Case(near_twins, "collinear", 10),
}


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
