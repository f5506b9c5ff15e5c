"""The rest of what a fit can say: intervals, further ANOVA tables and scores."""

from collections.abc import Iterator

from fitlens import Fit, LinearFit
from fitlens.errors import FitlensError
from fitlens.models.anova import AnovaRow

from ... import summaries
from ...view import Scene, Stat, Table, fixed, scene, sentence, stat, table
from .. import settings
from ..analysis import Analysis, remembered
from ..literals import bracketed, literal
from ..panel import NO_FIT, share
from ..rows import response
from ..settings import LEVEL


def _intervals(analysis: Analysis, fit: Fit) -> Table:
    low, high = fit.coefficient_intervals(settings.level(analysis.state)).T
    columns = {"low": ("From", low), "high": ("To", high)}
    if isinstance(fit, LinearFit):
        columns["standardised"] = ("Standardised", fit.standardised_coefficients)
        columns |= {"vif": ("VIF", fit.vif)} if len(fit.terms) > 2 else {}
    is_constant = [kind == "intercept" for kind in fit.term_kinds]
    rows: list[list[str | Stat]] = [
        [
            term,
            *(
                ""
                if is_constant[k] and name not in ("low", "high")
                else stat(f"{name}_b{k}", label, values[k])
                for name, (label, values) in columns.items()
            ),
        ]
        for k, term in enumerate(fit.terms)
    ]
    headings = ["Term", *(label for label, _ in columns.values())]
    return table(f"{LEVEL(analysis.state)}% intervals", headings, rows)


def on_excluded(analysis: Analysis, fit: Fit) -> list[Stat]:
    """The excluded rows were not fitted, so they can test the fit as new data."""
    rows, inputs = analysis.sheet.excluded, analysis.inputs
    if len(rows) < 2:
        return []
    weights = None if inputs.weights is None else inputs.weights[rows]
    try:
        new = fit.score(
            {k: x[rows] for k, x in inputs.x.items()}, response(analysis, rows), weights
        )
    except FitlensError:
        return []
    return [
        share("r2_excluded", "R² on the excluded rows", new.r2),
        stat("s_excluded", "Root mean square error on them", new.s),
    ]


def _scores(analysis: Analysis, fit: Fit) -> Table:
    scores = [
        share("multiple_r", "Multiple R, of y with ŷ", fit.multiple_r),
        stat("press", "PRESS, leaving each row out", fit.press),
        share("predicted_r2", "Predicted R²", fit.predicted_r2),
        stat("aic", "AIC", fit.aic, fixed(fit.aic, 1)),
        stat("bic", "BIC", fit.bic, fixed(fit.bic, 1)),
        stat("log_likelihood", "Log-likelihood", fit.log_likelihood),
        stat("cv", "Coefficient of variation, %", fit.cv),
        *on_excluded(analysis, fit),
    ]
    return table("Scores", ["Score", "Value"], [[score["label"], score] for score in scores])


def _prefixed(prefix: str, shown: Table) -> Table:
    """A second table of a kind, with names that programs can tell from the first's."""
    rows = [
        [cell if isinstance(cell, str) else cell | {"name": prefix + cell["name"]} for cell in row]
        for row in shown["rows"]
    ]
    return shown | {"rows": rows}


def _sequence(fit: LinearFit) -> Table:
    def test(key: str, row: AnovaRow) -> list[Stat]:
        return [stat(f"f_{key}", "F", row.f), summaries.p_value(f"p_{key}", row.p)]

    pairs = zip(fit.sequential_anova("r")[:-1], fit.sequential_anova("climent"), strict=False)
    rows: list[list[str | Stat]] = [
        [
            row.source,
            stat(f"df_term{k}", "df", row.df),
            stat(f"ss_term{k}", "SS", row.ss),
            *test(f"term{k}", row),
            *test(f"so_far{k}", so_far),
        ]
        for k, (row, so_far) in enumerate(pairs, 1)
    ]
    return table(
        "Each term, added in turn", ["Term", "df", "SS", "F", "p", "F so far", "p so far"], rows
    )


@remembered
def detail(analysis: Analysis) -> Scene:
    """The tables under "More detail"."""
    fit = analysis.fit
    if fit is None:
        return NO_FIT
    tables, notes = [_intervals(analysis, fit)], []
    if isinstance(fit, LinearFit) and fit.rank > 2:
        tables.append(_sequence(fit))
        notes.append("“So far” tests a term against the error of the model that ends with it.")
    if fit.lack_of_fit:
        tables.append(summaries.anova_table(fit.lack_of_fit, "Lack of fit"))
        notes.append(
            "A small p for lack of fit means the curve misses by more than repeats differ."
        )
    else:
        notes.append(
            "A test of lack of fit needs repeated x values, at more places than coefficients."
        )
    if fit.log_fit:
        caption = f"The line through the logs: {fit.log_fit.equation}"
        tables.append(_prefixed("log_", summaries.coefficient_table(fit.log_fit, caption)))
    tables.append(_scores(analysis, fit))
    return scene(tables=tables, sentences=[sentence(n, "note") for n in notes])


def detail_code(analysis: Analysis, fit: Fit) -> Iterator[str]:
    """The Python for those tables."""
    yield f"print(fit.coefficient_intervals({settings.level(analysis.state)}))"
    if isinstance(fit, LinearFit):
        yield "print(fit.standardised_coefficients, fit.vif)"
        if fit.rank > 2:
            yield 'print(fit.sequential_anova("r"))'
            yield 'print(fit.sequential_anova("climent"))'
    yield from ["print(fit.lack_of_fit)"] * bool(fit.lack_of_fit)
    yield from ["print(fit.log_fit)"] * bool(fit.log_fit)
    yield 'for score in "multiple_r press predicted_r2 aic bic log_likelihood cv".split():'
    yield "    print(score, getattr(fit, score))"
    if on_excluded(analysis, fit):
        rows, inputs = analysis.sheet.excluded, analysis.inputs
        columns = {name: values[rows].tolist() for name, values in inputs.x.items()}
        weights = [] if inputs.weights is None else [inputs.weights[rows].tolist()]
        given = [columns, response(analysis, rows).tolist(), *weights]
        yield "# The excluded rows, as new data."
        yield bracketed("print(fit.score(", [literal(one) for one in given], "))")
