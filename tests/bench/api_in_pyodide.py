"""Runs inside Pyodide: time the API on fresh data, and leave the times in the build's cache."""

import json
import sys
import tracemalloc
from functools import partial
from statistics import median
from time import perf_counter

import numpy as np

import fitlens

section, seed = sys.argv[1:]
random = np.random.RandomState(int(seed))


def milliseconds(work):
    work()
    times = []
    while len(times) < 3 or sum(times) < 0.5:
        started = perf_counter()
        work()
        times.append(perf_counter() - started)
    return 1000 * median(times)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def summary(fit):
    """What R's summary, hatvalues and cooks.distance give."""
    coefficients = fit.coefficients, fit.standard_errors, fit.t_values, fit.p_values
    scores = fit.s, fit.r2, fit.adjusted_r2, fit.f, fit.p_value
    return coefficients, scores, fit.residuals, fit.leverage, fit.cooks_distance


def beside_r():
    times = {}
    for rows in (50, 200, 1000, 10_000, 1_000_000):
        columns = {f"x{i}": random.uniform(0, 10, rows) for i in range(10)}
        x = columns["x0"]
        y = 3 + 2 * x + random.normal(size=rows)
        groups = np.array([f"g{row % 25}" for row in range(rows)], dtype=object)
        table = {"x": x, "g": groups, "y": y}
        calls = {
            "line": partial(fitlens.fit_linear, x, y),
            "cubic": partial(fitlens.fit_linear, x, y, 3),
            "ten predictors": partial(fitlens.fit_linear, columns, y),
            "25 groups with their own slopes": partial(fitlens.fit_model, "y ~ x * g", table),
        }
        for model, call in calls.items():
            times.setdefault(model, {})[rows] = milliseconds(lambda call=call: summary(call()))
    for rows in (50, 10_000):
        x = random.uniform(1, 10, rows)
        curves = {
            "exponential": 20 * np.exp(-0.2 * x),
            "michaelis-menten": 9 * x / (2 + x),
            "dose-response": 1 + 8 / (1 + (4 / x) ** 3),
        }
        for name, y in curves.items():
            call = partial(fitlens.fit_curve, name, x, y + random.normal(0, 0.2, rows))
            times.setdefault(name, {})[rows] = milliseconds(lambda call=call: call().p_values)
    return times


def as_file(x, y, separator=",", decimal="."):
    rows = (f"{a:.4f}{separator}{b:.4f}".replace(".", decimal) for a, b in zip(x, y, strict=True))
    return "\n".join([f"x{separator}y", *rows]).encode()


def feature_calls(rows):
    x, other = random.uniform(1, 10, (2, rows))
    noise = np.exp(random.normal(0, 0.05, rows))
    y, s_shaped = 20 * np.exp(-0.2 * x) * noise, 9 / (1 + np.exp(5 - x)) * noise
    groups = random.choice(list("abcd"), rows)
    line = partial(fitlens.fit_linear, x, y)

    def curve(name, y, **options):
        return lambda: summary(fitlens.fit_curve(name, x, y, **options))

    return {
        "weighted line": lambda: summary(line(weights=1 / x)),
        "degree 10": lambda: summary(line(10)),
        "text predictor": lambda: summary(fitlens.fit_linear({"x": x, "g": groups}, y)),
        "type II tests": lambda: (
            fitlens.fit_model("y ~ x * g", {"x": x, "g": groups, "y": y}).term_tests
        ),
        "exponential": curve("exponential", y),
        "exponential on logs": curve("exponential", y, method="log"),
        "power": curve("power", y),
        "logarithmic": curve("logarithmic", y),
        "logistic": curve("logistic", s_shaped),
        "saturating": curve("saturating", 9 * x / (2 + x) * noise),
        "approach": curve("approach", y + 3),
        "formula": curve("a*exp(-k*x)+c", y + 3),
        "Theil–Sen": lambda: fitlens.fit_theil_sen(x, y).coefficients,
        "studentised, DFFITS, PRESS": lambda: (fit := line(), fit.dffits, fit.press),
        "intervals at every row": lambda: line().prediction_interval(x),
        "inverse prediction": lambda: line(2).inverse_predict([8, 8.2]),
        "lack of fit": lambda: fitlens.fit_linear(x.round(), y).lack_of_fit,
        "nine R²": lambda: line().r2_definitions,
        "Pearson": lambda: fitlens.correlate(x, y),
        "Spearman": lambda: fitlens.correlate(x, y, "spearman"),
        "Kendall": lambda: fitlens.correlate(x, y, "kendall"),
        "partial correlation": lambda: fitlens.partial_correlation(x, y, other),
        "200 bootstraps": lambda: fitlens.bootstrap(x, y, 200),
        "200 shuffles": lambda: fitlens.permutation_test(x, y, 200),
        "reading CSV": partial(fitlens.read_table, as_file(x, y)),
        "reading decimal commas": partial(fitlens.read_table, as_file(x, y, ";", ",")),
        "reading UTF-16": partial(fitlens.read_table, as_file(x, y).decode().encode("utf-16")),
    }


def features():
    times = {}
    for rows in (50, 10_000, 100_000):
        for feature, call in feature_calls(rows).items():
            times.setdefault(feature, {})[rows] = milliseconds(call), peak_bytes(call)
    return times


with open(".cache/times.json", "w") as file:
    json.dump({"beside-r": beside_r, "features": features}[section](), file)
