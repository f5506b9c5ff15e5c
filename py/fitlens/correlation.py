"""Pearson's, Spearman's and Kendall's correlations, matrices of them, and partial correlation."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .distributions import check_level, t_critical, t_p_value
from .errors import FitlensError
from .formatting import format_list, format_number, format_table, state_p
from .inputs import Predictors, Values, as_columns, as_numbers, check_same_rows, is_named
from .notes import Note
from .numerics import Array, deviations, is_constant, length, pearson, quiet, read_only
from .sample import Sample, make_sample

_SYMBOLS = {"pearson": "Pearson's r", "spearman": "Spearman's ρ", "kendall": "Kendall's τ"}


class Correlation(NamedTuple):
    """A correlation, the two-sided test that it is zero and, for Pearson's, Fisher's interval."""

    r: float | None
    p_value: float | None
    interval: tuple[float, float] | None
    n: int
    method: str
    level: float
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        parts = [
            f"{_SYMBOLS[self.method]} = {format_number(self.r)}",
            f"n = {self.n}",
            state_p(self.p_value),
        ]
        if self.interval:
            low, high = map(format_number, self.interval)
            parts.append(f"{100 * self.level:g}% interval {low} to {high}")
        return "\n".join([", ".join(parts), *self.notes])


class CorrelationMatrix(NamedTuple):
    """Every pair's correlation, p-value and number of rows, in the order of `names`."""

    names: tuple[str, ...]
    r: Array
    p_values: Array
    n: Array
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        rows = [[name, *map(format_number, r)] for name, r in zip(self.names, self.r, strict=True)]
        return "\n".join([format_table([["", *self.names], *rows]), *self.notes])


@quiet
def correlate(
    x: Predictors, y: Values, method: str = "pearson", *, level: float = 0.95, y_name: str = "y"
) -> Correlation:
    """The correlation of two columns, by "pearson", "spearman" or "kendall" (τ-b)."""
    method = _check_method(method)
    check_same_rows(x, y)
    sample = make_sample(x if is_named(x) else as_numbers(x, "x"), y, y_name=y_name)
    first = sample.only_x("A correlation")
    sample.require_rows(2, "A correlation")
    return _correlate(first, sample.y, method, level, _notes(sample))


@quiet
def partial_correlation(
    x: Values, y: Values, given: Predictors, method: str = "pearson", *, level: float = 0.95
) -> Correlation:
    """The correlation of x and y once each has been regressed on the `given` columns."""
    from .models.linear import LinearFit
    from .ranks import ranks

    method = _check_method(method)
    if method == "kendall":
        raise FitlensError("A partial correlation is 'pearson' or 'spearman', not 'kendall'.")
    check_same_rows(x, y, given)
    controls = {f"given {name}": column for name, column in as_columns(given).items()}
    sample = make_sample({"x": as_numbers(x, "x")} | controls, y)
    sample.require_rows(len(controls) + 2, "This partial correlation")
    columns = sample.x | {"y": sample.y}
    if method == "spearman":
        columns = {k: ranks(v) if v.dtype == float else v for k, v in columns.items()}
    pair = columns.pop("x"), columns.pop("y")
    fits = [LinearFit(sample._replace(x=columns, y=values), 1, True) for values in pair]
    notes = sample.notes + [
        _undefined(
            f"{name} does not vary once the given columns are allowed for, so r is undefined."
        )
        for name, fit in zip("xy", fits, strict=True)
        if not fit.residuals[fit.used].any()
    ]
    first, second = (fit.residuals[fit.used] for fit in fits)
    return _with_test(first, second, method, level, notes, fits[0].rank - 1)


@quiet
def correlation_matrix(columns: Mapping[str, Values], method: str = "pearson") -> CorrelationMatrix:
    """The correlation of every pair of columns, each on the rows where both are present."""
    method = _check_method(method)
    check_same_rows(columns)
    data = {name: as_numbers(column, name) for name, column in as_columns(columns).items()}
    names = tuple(data)
    r, p_values, n = np.full((3, len(names), len(names)), np.nan)
    for i, first in enumerate(names):
        for j, second in enumerate(names[: i + 1]):
            sample = make_sample({first: data[first]}, data[second], y_name=second)
            n[i, j] = n[j, i] = len(sample.y)
            if len(sample.y) > 1:
                pair = _correlate(sample.x[first], sample.y, method, 0.95, [])
                r[i, j] = r[j, i] = pair.r
                p_values[i, j] = p_values[j, i] = pair.p_value if i != j else None
    notes = []
    if gaps := [name for name in names if np.isnan(data[name]).any()]:
        text = f"Values are missing in {format_list(gaps)}; each pair uses the rows it has."
        notes.append(Note(text, "left out"))
    if np.isnan(r).any():
        notes.append(
            _undefined(
                "A correlation is undefined where a column does not vary on the pair's rows."
            )
        )
    counts = read_only(n.astype(int))
    return CorrelationMatrix(names, read_only(r), read_only(p_values), counts, tuple(notes))


def _check_method(method: str) -> str:
    if str(method).lower() not in _SYMBOLS:
        raise FitlensError(f"The method is 'pearson', 'spearman' or 'kendall', not {method!r}.")
    return method.lower()


def _undefined(why: str) -> Note:
    return Note(why, "undefined")


def _notes(sample: Sample) -> list[Note]:
    columns = [*sample.x.items(), (sample.y_name, sample.y)]
    return sample.notes + [
        _undefined(f"{name} does not vary, so the correlation is undefined.")
        for name, column in columns
        if is_constant(column)
    ]


def _correlate(x: Array, y: Array, method: str, level: float, notes: list[Note]) -> Correlation:
    check_level(level)
    if method == "pearson" or is_constant(x) or is_constant(y):
        return _with_test(x, y, method, level, notes)
    from .exact_ranks import exact_p_value
    from .ranks import kendall, ranks

    if method == "spearman":
        found = _with_test(ranks(x), ranks(y), method, level, notes)
    else:
        found = Correlation(*kendall(x, y), None, len(x), method, level, tuple(notes))
    if (exact := exact_p_value(x, y, method == "kendall")) is not None:
        return found._replace(p_value=exact, notes=tuple(notes))
    if len(x) <= 170:  # No ranking is rarer than one among all n! of them.
        return found._replace(p_value=max(found.p_value or 0.0, 1 / math.factorial(len(x))))
    return found


def _with_test(
    x: Array, y: Array, method: str, level: float, notes: list[Note], controls: int = 0
) -> Correlation:
    r, df = pearson(x, y), len(x) - 2 - controls
    p_value = interval = None
    if r is not None and df < 1:
        notes = [
            *notes,
            _undefined("So few rows always lie on a line, so there is no test or interval."),
        ]
    elif r is not None:
        # √(1 − r²), taken from the residuals since the subtraction would cancel near r = ±1.
        dx, dy = deviations(x), deviations(y)
        unexplained = length(dy / length(dy) - dx * (r / length(dx)))
        perfect = abs(r) == 1 and unexplained < 1e-14
        p_value = 0.0 if perfect else t_p_value(r * math.sqrt(df) / unexplained, df)
        if method == "pearson" and df < 2:
            notes = [
                *notes,
                _undefined("Fisher's interval needs one more row, so it is undefined."),
            ]
        elif method == "pearson":
            z = math.copysign(math.inf, r) if perfect else math.asinh(r / unexplained)
            margin = t_critical(level, math.inf) / math.sqrt(df - 1)
            interval = math.tanh(z - margin), math.tanh(z + margin)
    return Correlation(r, p_value, interval, len(x), method, level, tuple(notes))
