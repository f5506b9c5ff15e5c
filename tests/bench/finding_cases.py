"""Simulated data, sound and faulty, each with the finding that is counted in it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fitlens import check_fit, fit_curve, fit_linear, fit_model, score_line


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
