"""The R for the panels that set one model beside others."""

from collections.abc import Iterator

from fitlens import Fit, LinearFit
from fitlens.formulas.columns import names_in
from fitlens.models.group_comparison import terms_by_group

from ...inputs import own_scale
from ...panels import compare, groups, kept, other_r2
from ...panels.r2_search import Candidate
from . import results
from .fits import RFit
from .literals import call, column, frame, literal, message, vector
from .rows import block, choosing_lines, on_rows

_SHOWN = 'shown <- c("R2", "adjusted", "predicted", "s", "AIC")'


def rivals(whole: RFit) -> Iterator[str]:
    """Compare models."""
    analysis, models = whole.analysis, compare.chosen_models(whole.analysis)
    lines, used = [_SHOWN, "compared <- list()"], None
    weighting = list[str]()
    if analysis.plot == "curve":
        at = compare.comparison(analysis).at.tolist()
        lines.append("at <- " + frame({analysis.x_name: vector(at)}))
    for title, rival in compare.fitted_rivals(analysis)[0].items():
        if fit := rival.refit():
            one, used = RFit(analysis, fit, "rival", other=models[title]), fit.used
            row = [f"{one.scores(own_scale(fit))}[shown]"]
            row += [f"at = {one.predicted('at')}"] * (analysis.plot == "curve")
            if (latest := list(one.weight_lines())) != weighting:
                lines += (weighting := latest)
            entry = call("c", *row) if row[1:] else row[0]
            lines += [*one.lines(), f"compared[[{literal(title)}]] <- {entry}"]
    if used is not None:
        yield from on_rows(analysis, used, [*lines, "print(do.call(rbind, compared))"], apart=True)


def _refitted(one: RFit) -> Iterator[str]:
    """A model on just the rows of its fit, whose scores are printed."""
    lines = ["data <- all_rows", *choosing_lines(one.analysis, one.fit, one.fit.used), *one.lines()]
    scores = call("print", f"{one.scores(own_scale(one.fit))}[shown]")
    yield f"{one.name} <- {block([*lines, scores, one.name])}"


def kept_model(whole: RFit) -> Iterator[str]:
    """Keep a model."""
    analysis = whole.analysis
    if isinstance(pair := kept.pair_of(analysis), str):
        return
    yield _SHOWN
    with kept.kept_analysis(analysis) as earlier:
        yield from _refitted(RFit(earlier, pair[0], "kept"))
    yield from _refitted(RFit(analysis, pair[1], "now"))
    if isinstance(test := kept.nested_test(analysis), str):
        yield message(test)
        return
    small, large = ("kept", "now") if pair[0].rank < pair[1].rank else ("now", "kept")
    if len({isinstance(fit.log_fit or fit, LinearFit) for fit in pair}) == 1:
        yield f"print(anova({small}, {large}))"
        return
    yield "# anova() cannot set lm() beside nls()."
    yield f"df <- c(df.residual({small}) - df.residual({large}), df.residual({large}))"
    yield f"f <- (deviance({small}) / deviance({large}) - 1) * df[2] / df[1]"
    yield "print(c(F = f, p = pf(f, df[1], df[2], lower.tail = FALSE)))"


def group_test(one: RFit) -> Iterator[str]:
    """Compare groups. Every script has this for curves, whose coefficients are the groups' own."""
    analysis, formula, by = one.analysis, one.formula, groups.compared_column(one.analysis)
    if not (formula and by is not None and isinstance(one.fit, LinearFit)):
        return
    name = analysis.sheet.names[by]
    yield from results.group_lines(one, terms_by_group(one.fit, name), with_own=True)
    rests = [tuple(x for x in effect if name not in names_in(x)) for effect in formula.effects]
    effects = tuple(dict.fromkeys(filter(None, rests)))
    pooled = formula._replace(effects=effects, intercept=formula.intercept or () in rests)
    yield "pooled <- " + call("update", "fit", pooled.as_r())
    yield "print(anova(pooled, fit))"


# The keys of `r2_variants`: those among Kvålseth's by his numbers, and those among the scores.
_NUMBERED = {"explained": 2, "spread": 3, "offset": 4, "squared correlation": 6, "uncentred": 7}
_NUMBERED |= {"uncentred explained": 8, "median": 9}
_NAMED = {"r2": "R2", "adjusted": "adjusted", "predicted": "predicted", "multiple r": "multiple_R"}
_OF_LM = {
    "log": "summary(other)$r.squared",
    "adjusted log": "summary(other)$adj.r.squared",
    "adjusted uncentred": "summary(other)$adj.r.squared",
    "uncentred root": "sqrt(summary(other)$r.squared)",
    "r log": "cor(other$model[[1]], other$model[[2]])",
}


def _r2_variant(one: RFit, key: str) -> str:
    fit = one.fit
    if key in _NUMBERED:
        return f'{one.definitions(fit)}[["{_NUMBERED[key]}"]]'
    if key in _NAMED:
        return f'{(one.scores if key == "predicted" else one.agreement)(fit)}[["{_NAMED[key]}"]]'
    if key == "r":
        return call("cor", column(fit.predictors[0]), one.y_and_fitted(fit)[0])
    return _OF_LM.get(key) or call("definitions", *one.y_and_fitted(fit)) + '[["1"]]'


def _calculation(whole: RFit, candidate: Candidate, fit: Fit) -> Iterator[str]:
    analysis, inputs = whole.analysis, candidate.data.inputs
    one = RFit(analysis, fit, "other", other=candidate.model, other_inputs=inputs)
    lines = list(one.weight_lines())
    if other_r2.is_against_row_number(analysis, inputs):
        lines.append(f"{column(analysis.x_name)} <- as.numeric(rownames(data))")
    label = literal(other_r2.title_of(candidate))
    lines += [*one.lines(), call("cat", label, _r2_variant(one, candidate.key), r'"\n"')]
    yield from on_rows(analysis, fit.used, lines, apart=True)


def calculations(whole: RFit) -> Iterator[str]:
    """Why is my R² different? The search is Fitlens's, and these are what it lists."""
    for candidate in other_r2.search(whole.analysis).listed:
        if fit := candidate.data.inputs.attempt(candidate.model).fit:
            yield from _calculation(whole, candidate, fit)
