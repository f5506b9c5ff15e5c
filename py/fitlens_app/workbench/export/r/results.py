"""The lines of R that print a fit's estimates and tests."""

from collections.abc import Iterator

import numpy as np

from fitlens.errors import FitlensError
from fitlens.formulas.expressions import Node, apply, variable
from fitlens.formulas.model_formula import ModelFormula, Product, part_text
from fitlens.formulas.parsing import parse_quantity
from fitlens.formulas.source import as_r, r_name
from fitlens.models.curve_groups import GroupedCurveFit
from fitlens.models.group_estimates import GroupTerms

from ...analysis import Analysis
from ...models import NamedCurve
from ...panels.catalogue import LISTINGS
from ...quantities import derived
from .fits import RFit
from .literals import call, literal, message, named
from .rows import rows_used, without_rows


def heading(group: str) -> list[str]:
    """The line that says which group the next results are for, if they are for one."""
    return [call("cat", r'"\nGroup:"', literal(group), r'"\n"')] * bool(group)


def fitting_lines(one: RFit) -> Iterator[str]:
    """The lines that fit it, after those that choose its group's rows."""
    analysis = one.analysis
    if one.group and (by := analysis.group_column) is not None:
        values = analysis.sheet.values(by)
        level = values.item(int(one.fit.used.argmax()))
        test = f"{r_name(analysis.sheet.names[by])} == {literal(level)}"
        yield from heading(one.group)
        yield f"{one.data} <- " + call("subset", "data", test)
        if len(unused := np.flatnonzero(rows_used(analysis) & (values == level) & ~one.fit.used)):
            yield f"{one.data} <- {without_rows(unused, one.data)}"
    yield from one.lines()


def _printed(label: str, source: str) -> str:
    return call("cat", literal(label), source, r'"\n"')


def _score_lines(one: RFit) -> Iterator[str]:
    """R prints R² only for lm(), only on the scale of the fit, and about zero with no intercept."""
    fit, formula = one.fit, one.formula
    if fit.log_fit and isinstance(one.model, NamedCurve):
        yield _printed("a:", f"exp(coef({one.name})[[1]])")
    is_usual = formula and formula.intercept and formula.effects and not fit.sample.has_sigma
    if fit.log_fit or not is_usual:
        yield f'print({one.agreement(fit)}[c("R2", "adjusted", "s", "SSE")])'
    if formula and not formula.intercept and fit.sample.has_sigma:
        yield _printed("R-squared, about zero:", f"summary({one.name})$r.squared")
    if fit.r is not None and not one.group:
        yield _printed("r:", call("cor", one.column(fit.predictors[0]), one.y_and_fitted(fit)[0]))


def summary_lines(one: RFit) -> Iterator[str]:
    """The coefficients with their errors and intervals, and the scores."""
    name, fit = one.name, one.fit
    if not (one.formula or fit.is_least_squares):
        yield f"print({name})"
    elif one.analysis.inputs.is_stated:
        yield "# summary() would rescale the stated errors to the scatter."
        yield f"print(estimate({name}))"
        yield f"chi2 <- deviance({name})"
        yield _printed("Chi-squared:", f'chi2, "on", df.residual({name}), "df"')
        yield _printed("p:", f"pchisq(chi2, df.residual({name}), lower.tail = FALSE)")
    else:
        yield f"print(summary({name}))"
        if fit.df_residual:
            yield (
                f"print(confint({name}, level = level))"
                if one.formula
                else f"print(estimate({name}))"
            )
    if one.formula and not one.group:
        yield f"print(anova({name}))"
    for k in np.flatnonzero(fit.is_positive).tolist():
        yield "# This coefficient cannot be negative, so its interval is found on a log scale."
        yield f'print(exp(estimate({name}, function(b) log(b[{k + 1}]))[, c("lwr", "upr")]))'
    yield from _score_lines(one)


def _test_options(analysis: Analysis) -> list[str]:
    """The arguments for drop1() and anova(). Stated errors are not estimated from the scatter."""
    return ["scale = 1", 'test = "Chisq"'] if analysis.inputs.is_stated else ['test = "F"']


def _without(name: str, effects: list[Product]) -> str:
    terms = (":".join(part_text(part, as_r) for part in effect) for effect in effects)
    return f"update({name}, . ~ {' - '.join(['.', *terms])})"


def term_lines(one: RFit, formula: ModelFormula) -> Iterator[str]:
    """The type II test of each term."""
    is_wanted = len(one.fit.terms) > 1 + formula.intercept or LISTINGS["terms"](one.analysis.state)
    if not (is_wanted and formula.effects):
        return
    yield "# Each term, given all the others."
    test = ", ".join([one.name, *_test_options(one.analysis)])
    yield f"print(drop1({test}))"
    for effect in formula.effects:
        if higher := [other for other in formula.effects if set(effect) < set(other)]:
            yield "# Row 2 is the type II test of a term that is in an interaction."
            smaller = _without(one.name, [*higher, effect]), _without(one.name, higher)
            yield f"without <- {smaller[0]}"
            yield f"with_it <- {smaller[1]}"
            yield f"print(anova(without, with_it, {test}))"


def group_lines(one: RFit, terms: GroupTerms, with_own: bool = False) -> Iterator[str]:
    """Each group's difference from the reference and, if R's table lacks them, its own values."""
    is_known = ~np.isnan(one.fit.coefficients)
    places, own, gaps = np.cumsum(is_known).tolist(), {}, {}

    def total(added: list[int], taken: list[int]) -> str:
        sums = (
            " + ".join(f"b[[{places[k]}]]" for k in added),
            *(f"b[[{places[k]}]]" for k in taken),
        )
        return " - ".join(sums).strip() or "0"

    for name, groups in terms.items():
        known = {group: list(ks) for group, ks in groups.items() if is_known[list(ks)].all()}
        reference = next(iter(groups))
        is_shared = len(set(map(tuple, groups.values()))) == 1
        for group, ks in known.items():
            own[f"{name}, {'shared' if is_shared else group}"] = total(ks, [])
            if (first := known.get(reference, ks)) != ks:
                added, taken = sorted({*ks} - {*first}), sorted({*first} - {*ks})
                gaps[f"{name}, {group} - {reference}"] = total(added, taken)
    for function, values in (("own", own if with_own else {}), ("gaps", gaps)):
        if values:
            yield f"{function} <- function(b) " + call("c", *named(values))
            yield f"print(estimate({one.name}, {function}))"


def difference_lines(one: RFit, fit: GroupedCurveFit) -> Iterator[str]:
    """Each group's difference from the reference, and the test against one curve for all."""
    if not (gaps := list(group_lines(one, fit.terms_by_group))):
        return
    yield from ["# Do the groups differ?", *gaps]
    try:
        pooled = RFit(one.analysis, fit.pooled, "pooled")
    except FitlensError:
        return
    yield from pooled.lines()
    yield f"print(anova(pooled, {one.name}))"


def _coefficients(one: RFit) -> dict[str, Node]:
    """Each name that a quantity may use, as a variable that is its place in R's coefficients."""
    fit = one.fit
    places = np.cumsum(~np.isnan(fit.coefficients)).tolist()
    nodes = [variable(str(place)) for place in places]
    if isinstance(one.analysis.model, NamedCurve) and fit.log_fit:
        nodes[0] = apply("exp", nodes[0])
    kinds = dict(zip(fit.term_kinds, nodes, strict=True))
    return {k: kinds[k] for k in ("intercept", "slope") if k in kinds} | dict(
        zip(fit.terms, nodes, strict=True)
    )


def quantity_lines(one: RFit) -> Iterator[str]:
    """The quantities that are derived from its coefficients."""
    known = _coefficients(one)
    for name, text, group, found in derived(one.analysis):
        if group != one.group or (one.analysis.group_fits and not group):
            continue
        if isinstance(found, FitlensError):
            yield message(f"{name}: {found}")
        elif one.is_moved or not (one.formula or one.fit.is_least_squares):
            yield message(f"{name} needs coefficients and errors that R lacks.")
        else:
            source = as_r(known.get(text) or parse_quantity(text, known), lambda k: f"b[[{k}]]")
            function = f"function(b) c({r_name(name)} = {source})"
            yield call("print", call("estimate", one.name, function))
