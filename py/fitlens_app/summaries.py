"""A fit's statistics and tables, as every page shows them."""

from collections.abc import Iterable

from fitlens import Fit
from fitlens.formatting import format_p
from fitlens.models.anova import AnovaRow

from .results import EQUATION, NOTHING, STATISTICS
from .view import Stat, Table, proportion, stat, table


def statistics(fit: Fit | None, *names: str) -> list[Stat]:
    """Some of n, slope, intercept, r, r2, adjusted_r2, s and sse. All are undefined with no fit."""
    line = fit.coefficients.tolist() if fit and fit.is_straight_line else []
    values = {
        "slope": line[-1] if len(line) else None,
        "intercept": line[0] if len(line) == 2 else None,
    }
    labels = {"r2": "R²", "adjusted_r2": "Adjusted R²", "sse": "SSE"}
    labels |= {name: name.capitalize() for name in values}

    def one(name: str) -> Stat:
        value = values[name] if name in values else getattr(fit, name) if fit else None
        text = proportion(value) if name in ("r", "r2", "adjusted_r2") else None
        reveals = NOTHING if name == "n" else EQUATION if name in values else STATISTICS
        return stat(name, labels.get(name, name), value, text, reveals=reveals)

    return [one(name) for name in names]


def p_value(name: str, p: float | None) -> Stat:
    """A p-value, in the digits that it deserves."""
    return stat(name, "p", p, format_p(p))


def coefficient_table(fit: Fit, caption: str = "Coefficients") -> Table:
    """Each term's estimate and its test."""
    columns = fit.terms, fit.coefficients, fit.standard_errors, fit.t_values, fit.p_values
    ratio = "z" if fit.sample.has_sigma else "t"
    rows: list[list[str | Stat]] = [
        [
            term,
            stat(f"b{k}", "Estimate", estimate, reveals=EQUATION),
            stat(f"se_b{k}", "Standard error", error),
            stat(f"t_b{k}", ratio, t),
            p_value(f"p_b{k}", p),
        ]
        for k, (term, estimate, error, t, p) in enumerate(zip(*columns, strict=True))
    ]
    return table(caption, ["Term", "Estimate", "Std. error", ratio, "p"], rows)


def anova_table(anova: Iterable[AnovaRow], caption: str = "Analysis of variance") -> Table:
    """Each source of variation, with its test if it has one."""

    def cells(row: AnovaRow) -> list[str | Stat]:
        key = row.source.lower()
        is_total, is_error = row.kind == "total", row.kind in ("residual", "pure error")
        test: list[str | Stat] = [stat(f"f_{key}", "F", row.f), p_value(f"p_{key}", row.p)]
        return [
            row.source,
            stat(f"df_{key}", "df", row.df),
            stat(f"ss_{key}", "SS", row.ss),
            "" if is_total else stat(f"ms_{key}", "MS", row.ms),
            *(["", ""] if is_total or is_error else test),
        ]

    return table(caption, ["Source", "df", "SS", "MS", "F", "p"], [cells(row) for row in anova])
