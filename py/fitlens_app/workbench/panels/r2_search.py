"""Everything that another tool might have computed from these data and called R²."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fitlens.checks.r2_variants import r2_variants

from ...progress import report_progress
from ..analysis import Analysis, remembered
from ..inputs import BY_HAND, Inputs
from ..models import ON_LOGS, Model, NamedCurve, Polynomial

# Past this many rows, only the model on screen is fitted by iteration or scored in rare ways.
MOST_ROWS_FOR_ALL = 5_000
MOST_DISTANCE = 3.5


class Definition(NamedTuple):
    """`distance` says how unusual it is: the plainest explanation is the one least far off."""

    name: str
    meaning: str
    distance: float


def _rare(formula: str, meaning: str) -> Definition:
    caveat = "It equals 1 − SSE/SST only for linear least squares with an intercept."
    return Definition(formula, f"That is {formula}, {meaning}. {caveat}", 2.5)


DEFINITIONS = {
    "r2": Definition("R²", "", 0),
    "log": Definition(
        "R² on the log scale",
        "That scores how well the line fits log y, so it cannot be compared with an R² of y "
        "itself. R’s lm(log(y) ~ x) and LibreOffice Calc’s LOGEST report it.",
        0.1,
    ),
    "adjusted": Definition("adjusted R²", "Adjusted R² charges for each coefficient fitted.", 1),
    "adjusted log": Definition(
        "adjusted R² on the log scale", "That scores log y, and charges for each coefficient.", 1.2
    ),
    "squared correlation": Definition(
        "cor(y, ŷ)²",
        "That is the squared correlation of observed with fitted values. It forgives predictions "
        "that are too high, too low or too steep.",
        0.9,
    ),
    "r": Definition("r (not R²)", "That is Pearson’s correlation, before squaring.", 1),
    "r log": Definition("r on the log scale", "That is a correlation, before squaring.", 1.2),
    "multiple r": Definition(
        "multiple R (not R²)", "That is the correlation of y with ŷ, before squaring.", 1.1
    ),
    "uncentred": Definition(
        "uncentred R²",
        "That is 1 − SSE/Σy², which measures y from zero and not from its mean, and so is usually "
        "far higher. R’s lm, statsmodels and LibreOffice Calc’s LINEST report it when there is no "
        "intercept.",
        2.5,
    ),
    "adjusted uncentred": Definition(
        "adjusted uncentred R²",
        "That measures y from zero, and charges for each coefficient. R’s lm and statsmodels "
        "report it as the adjusted R² when there is no intercept.",
        1,
    ),
    "uncentred root": Definition(
        "root of the uncentred R²", "That is √(1 − SSE/Σy²), which measures y from zero.", 1.2
    ),
    "unweighted score": Definition(
        "R² scored without the weights", "The fit is weighted, but its score is not.", 1
    ),
    "predicted": Definition(
        "predicted R²", "That scores each row’s prediction by the fit without it.", 1.5
    ),
    "explained": _rare("Σ(ŷ − ȳ)²/SST", "or SSR/SST"),
    "spread": _rare("var(ŷ)/var(y)", "the share of variance in the fitted values"),
    "offset": _rare("1 − var(e)/var(y)", "which ignores a constant error"),
    "uncentred explained": Definition("Σŷ²/Σy²", "That measures y and ŷ from zero.", 2.5),
    "median": Definition("R² from medians", "That uses medians in place of sums.", 2.5),
}


class Data(NamedTuple):
    """The rows and columns as another tool may have had them."""

    name: str
    meaning: str
    distance: float
    inputs: Inputs


class Candidate(NamedTuple):
    """One calculation, and the value that it gives."""

    value: float
    distance: float
    model: Model
    definition: Definition
    data: Data
    key: str  # of the definition, in `r2_variants`


def _data_variants(analysis: Analysis) -> Iterator[Data]:
    inputs = analysis.inputs
    yield Data("", "", 0, inputs)
    if len(analysis.sheet.excluded):
        meaning = "The other tool kept the rows that are excluded here."
        yield Data("with the excluded rows", meaning, 0.6, inputs.restoring(*BY_HAND))
    if inputs.weights is not None:
        meaning = "The other tool gave every row the same weight."
        unweighted = inputs.restoring("weightless")._replace(weights=None)
        yield Data("without weights", meaning, 0.6, unweighted)
    present = np.flatnonzero(~np.isnan(inputs.kept_y))
    for end, rows in (("first", present[:1]), ("last", present[-1:])):
        meaning = f"The other tool seems to have missed the {end} row. Check its range or header."
        yield Data(f"without the {end} row", meaning, 2.4, inputs.without(rows))
    if analysis.x_is_grouping:
        return
    if analysis.is_multiple:
        meaning = "The other tool left out the other predictors."
        alone = inputs._replace(x={analysis.x_name: analysis.x})
        yield Data(f"on {analysis.x_name} alone", meaning, 1, alone)
        return
    x, y = analysis.x, inputs.y
    swapped = inputs._replace(x={analysis.y_name: y}, y=x, y_name=analysis.x_name)
    meaning = f"The other tool predicted {analysis.x_name} from {analysis.y_name}."
    yield Data("with the axes swapped", meaning, 1.4, swapped)
    counted = inputs._replace(x={analysis.x_name: np.arange(1.0, len(y) + 1)})
    meaning = f"The other tool took {analysis.x_name} as labels and fitted against 1, 2, 3…"
    yield Data("against the row number", meaning, 1.9, counted)


def _model_variants(analysis: Analysis, thorough: bool) -> Iterator[tuple[Model, float]]:
    own = analysis.model
    yield own, 0
    others: list[tuple[Model, float]] = [(Polynomial(), 1), (Polynomial(intercept=False), 1)]
    if isinstance(own, Polynomial) and own.degree:
        others.append((Polynomial(own.degree, not own.intercept), 1))
    if analysis.plot == "curve":
        others += [(Polynomial(degree), 1 + 0.4 * (degree - 2)) for degree in range(2, 7)]
        others += [(NamedCurve(name, on_logs=True), 1) for name in ON_LOGS]
        others.append((NamedCurve("logarithmic"), 1))
    if analysis.plot == "curve" and thorough:
        others += [(NamedCurve(name), 1.1) for name in ON_LOGS]
        others += [(NamedCurve(name), 2.2) for name in ("logistic", "saturating", "approach")]
    curve = own.name if isinstance(own, NamedCurve) else None
    for model, distance in others:
        if model != own:
            yield model, 0.5 if isinstance(model, NamedCurve) and model.name == curve else distance


@remembered
def candidates(analysis: Analysis) -> list[Candidate]:
    """The plainest first. Of those that are the same number, only the plainest is kept."""
    thorough = analysis.sheet.length <= MOST_ROWS_FOR_ALL
    trials = [
        (data, model, data.distance + distance)
        for data in _data_variants(analysis)
        for model, distance in _model_variants(analysis, thorough)
        if data.distance + distance <= (MOST_DISTANCE - 0.5 if thorough else 2)
        and (data.inputs.weights is None or model.takes_weights)
    ]
    found = []
    for done, (data, model, distance) in enumerate(trials):
        report_progress(done / len(trials))
        fit = data.inputs.attempt(model).fit if distance else analysis.fit
        rare = distance <= (1.1 if thorough else 0)
        for key, value in r2_variants(fit, rare).items() if fit else ():
            definition = DEFINITIONS[key]
            is_usual = key == "uncentred" and isinstance(model, Polynomial) and not model.intercept
            total = distance + (0.1 if is_usual else definition.distance)
            if total <= MOST_DISTANCE:
                found.append(Candidate(value, total, model, definition, data, key))
    distinct: list[Candidate] = []
    for candidate in sorted(found, key=lambda candidate: candidate.distance):
        if all(abs(candidate.value - kept.value) > 1e-12 for kept in distinct):
            distinct.append(candidate)
    return distinct
