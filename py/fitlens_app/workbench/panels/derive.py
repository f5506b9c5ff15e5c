"""Quantities derived from the coefficients, and a calibration's limits."""

from collections.abc import Iterator
from typing import cast

from fitlens import DetectionLimits, Fit
from fitlens.errors import FitlensError
from fitlens.formatting import listed
from fitlens.formulas.source import name_as_text
from fitlens.models.curve_table import CURVES
from fitlens.models.detection import Convention

from ...controls import Control
from ...datasets import with_unit
from ...fields import Choice, Command, State
from ...marks import Array
from ...view import Scene, Stat, Table, scene, sentence, stat, table
from .. import models, values
from ..analysis import Analysis, remembered
from ..calls import fit_code
from ..choices import OptionChosen, menu
from ..literals import literal
from ..panel import NO_FIT, Panel
from ..quantities import derived, unit_of
from ..settings import LEVEL, QUANTITIES
from .predictions import named

LIMITS = Choice(
    "limits",
    "Limits of detection, from",
    {
        "": "Not wanted",
        "residual": "The residual standard deviation",
        "intercept": "The intercept’s standard error",
        "blanks": "The blanks, where x is 0",
    },
)


def _suggestions(analysis: Analysis, fit: Fit) -> dict[str, str]:
    """Each as it would be typed, with its words in the menu."""
    if isinstance(analysis.model, models.NamedCurve):
        return {text: text for text in CURVES[analysis.model.name].derived}
    kinds, texts = fit.term_kinds, list[str]()
    if kinds == ("intercept", "slope", "power") and analysis.model == models.Polynomial(2):
        texts.append(f"Turning point = -slope/(2*{name_as_text(fit.terms[2])})")
    if kinds not in (("slope",), ("intercept", "slope")):
        return {text: text for text in texts}
    texts += [
        "Reciprocal slope = 1/slope",
        *["Zero crossing = -intercept/slope"] * (len(kinds) - 1),
    ]
    return {text: text for text in texts} | {
        "g = 4*pi^2/slope": "g = 4π²/slope (pendulum, T² on L)",
        "g = 4*pi^2/slope^2": "g = 4π²/slope² (pendulum, T on √L)",
    }


def _add(state: State, action: OptionChosen) -> State:
    texts = (text.strip() for text in [*QUANTITIES(state).split(";"), action["value"]])
    return QUANTITIES.set(state, "; ".join(dict.fromkeys(filter(None, texts))))


ADD = Command("derived.add", _add, "Add a quantity")


def _is_calibration(fit: Fit) -> bool:
    return fit.is_straight_line and fit.is_least_squares


def _blanks(analysis: Analysis, fit: Fit) -> Array | None:
    rows = fit.used & (analysis.x == 0)
    return analysis.y[rows] if LIMITS(analysis.state) == "blanks" else None


def limits_of(analysis: Analysis) -> Iterator[tuple[str, DetectionLimits | str]]:
    """Each group's limits, or why it has none."""
    convention = LIMITS(analysis.state)
    for group, fit in analysis.fits.items() if convention else ():
        blanks = _blanks(analysis, fit)
        if blanks is not None and len(blanks) < 2:
            yield group, f"Blanks need at least two rows where {analysis.x_name} is 0."
            continue
        try:
            yield group, fit.detection_limits(cast(Convention, convention), blanks)
        except FitlensError as error:
            yield group, str(error)


def _controls(analysis: Analysis, fit: Fit) -> Iterator[Control]:
    if suggestions := _suggestions(analysis, fit):
        yield menu(ADD.id, ADD.label, "", {"": "Choose one"} | suggestions)
    if _is_calibration(fit) or LIMITS(analysis.state):
        yield LIMITS.control(analysis.state, menu=True)
    example = "slope" if fit.term_kinds.count("slope") == 1 else name_as_text(fit.terms[-1])
    yield QUANTITIES.control(analysis.state, f"k = 1/{example}")


def _tables(analysis: Analysis) -> Iterator[Table]:
    rows: list[list[str | Stat]] = [
        [
            with_unit(one.name, unit_of(analysis, one)),
            stat(f"quantity{k}", "Value", found.value),
            stat(f"se_quantity{k}", "Standard error", found.standard_error),
            values.plain_interval(f"quantity{k}_interval", found.interval),
        ]
        for k, one in enumerate(derived(analysis))
        if not isinstance(found := one.found, FitlensError)
    ]
    interval = f"{LEVEL(analysis.state)}% interval"
    yield table("From the coefficients", ["Quantity", "Value", "Std. error", interval], rows)
    rows = [
        [named(group, label), stat(f"{key}{k or ''}", label, value)]
        for k, (group, limits) in enumerate(limits_of(analysis))
        if not isinstance(limits, str)
        for key, label, value in (
            ("lod", "Limit of detection", limits.detection),
            ("loq", "Limit of quantification", limits.quantification),
        )
    ]
    yield table("Limits", ["Limit", analysis.sheet.label(analysis.x_column)], rows)


def _problems(analysis: Analysis) -> Iterator[str]:
    for name, _, _, found in derived(analysis):
        if isinstance(found, FitlensError):
            yield named(name, str(found))
    yield from (named(group, why) for group, why in limits_of(analysis) if isinstance(why, str))


@remembered
def _scene(analysis: Analysis) -> Scene:
    if (fit := analysis.fit) is None:
        return NO_FIT
    notes = {one.definition: 0 for _, one in limits_of(analysis) if not isinstance(one, str)}
    notes |= {
        f"{one.name} is {one.expression}.": 0
        for one in derived(analysis)
        if one.name != one.expression and not one.group
    }
    if not QUANTITIES(analysis.state).strip():
        names = listed([name_as_text(term) for term in fit.terms], 6)
        notes[f"A quantity is any arithmetic on {names}. Put semicolons between several."] = 0
    return scene(
        controls=list(_controls(analysis, fit)),
        tables=[one for one in _tables(analysis) if one["rows"]],
        sentences=[
            *(sentence(problem, "warning") for problem in _problems(analysis)),
            *(sentence(note, "note") for note in notes),
        ],
    )


def _code(analysis: Analysis) -> Iterator[str]:
    """The quantities are on the first screen, so every script has them already."""
    for group, limits in limits_of(analysis):
        if not isinstance(limits, str):
            fit, arguments = fit_code(analysis, group), literal(limits.convention)
            if limits.convention == "blanks":
                arguments += f", y[{fit}.used & (x[{literal(analysis.x_name)}] == 0)]"
            yield f"print({fit}.detection_limits({arguments}))"
    yield from (f"print({literal(problem)})" for problem in _problems(analysis))


PANEL = Panel(_scene, [ADD, LIMITS], code=_code)
