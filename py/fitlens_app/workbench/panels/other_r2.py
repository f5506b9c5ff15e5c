"""The panel that finds which calculation gives the R² that another tool reported."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple, TypedDict

import numpy as np

from fitlens.checks.r2_variants import Rounded, read_rounded
from fitlens.errors import FitlensError

from ...fields import Query, State, Text
from ...view import Scene, Sentence, Stat, Table, fixed, scene, sentence, stat, table
from ..analysis import Analysis
from ..calls import fitting, omission_entries, predictor_code
from ..inputs import Inputs
from ..literals import bracketed, literal
from ..models import ON_LOGS, GroupedCurve, NamedCurve
from ..panel import Panel
from .r2_search import Candidate, candidates

OTHER_R2 = Text("other_r2", "The R² that another tool gave", longest=40)

MOST_LISTED = 6
INVITATION = (
    "Programs differ in the model they fit, the scale they score it on and what they call R². "
    "Type every digit that you have, and Fitlens looks for the calculation that gives it."
)


def _model_words(candidate: Candidate) -> str:
    model = candidate.model
    how = " fitted directly" * (model in [NamedCurve(name) for name in ON_LOGS])
    return ", ".join(filter(None, [model.title + how, candidate.data.name]))


def title_of(candidate: Candidate) -> str:
    """Its model, its data and its definition."""
    return f"{_model_words(candidate)}: {candidate.definition.name}"


def is_against_row_number(analysis: Analysis, inputs: Inputs) -> bool:
    """Whether a calculation's inputs have 1, 2, 3… in place of X."""
    numbers = inputs.x.get(analysis.x_name, analysis.x)
    return not analysis.x_is_grouping and not np.array_equal(numbers, analysis.x, equal_nan=True)


def _listing(caption: str, listed: list[Candidate], decimals: int) -> Table:
    rows: list[list[str | Stat]] = [
        [
            title_of(candidate),
            stat("other_r2", "Value", candidate.value, fixed(candidate.value, min(decimals, 12))),
        ]
        for candidate in listed
    ]
    return table(caption, ["Model and definition", "Value"], rows)


def _explanation(analysis: Analysis, best: Candidate, typed: str) -> Iterator[Sentence]:
    if not best.distance:
        yield sentence(f"{typed} is the R² on screen, to the digits typed: the two tools agree.")
        return
    is_own = best.model == analysis.model
    model = ", ".join(filter(None, ["this model", best.data.name]))
    if not is_own:
        model = f"another model ({_model_words(best)[0].lower()}{_model_words(best)[1:]})"
    said = [f"{typed} matches {best.definition.name} for {model}.", best.data.meaning]
    yield sentence(" ".join(filter(None, [*said, best.definition.meaning])))
    if analysis.fit and analysis.fit.r2 is not None:
        own = f"{fixed(analysis.fit.r2, 4)}, is 1 − SSE/SST on {analysis.y_name}’s own scale."
        yield sentence(f"The R² on screen, {own}", "note")


def _doubt(matches: list[Candidate], every: list[Candidate], typed: Rounded) -> Iterator[Sentence]:
    """A match means little where so many values lie near that almost any number would find one."""
    width = 10.0**-typed.decimals
    reach = max(width, min(0.025, abs(1 - typed.value)))
    near = sum(abs(candidate.value - typed.value) <= reach for candidate in every)
    by_chance = (near - 1) * width / (2 * reach)
    if len(matches) > 3:
        yield sentence(
            f"{len(matches)} different calculations round to this, so most match by chance. The "
            "plainest is given first. Type more digits to tell them apart.",
            "warning",
        )
    elif len(matches) > 1:
        yield sentence(
            "More than one calculation rounds to this. Type more digits to tell.", "note"
        )
    elif by_chance > 0.2 and matches[0].distance >= 1:
        yield sentence("With so few digits this could be chance. Type more to be sure.", "note")


class Search(NamedTuple):
    """What is shown, and the calculations that it lists."""

    shown: Scene
    listed: Sequence[Candidate] = ()


def search(analysis: Analysis) -> Search:
    """The calculations that give what was typed, or else the nearest."""
    typed = OTHER_R2(analysis.state).replace(":", "=").rpartition("=")[2].strip()
    if not OTHER_R2(analysis.state).strip():
        return Search(scene(sentences=[sentence(INVITATION, "note")]))
    try:
        readings = read_rounded(typed)
    except FitlensError as error:
        return Search(scene(sentences=[sentence(str(error), "warning")]))
    every = candidates(analysis)
    if not every:
        nothing = sentence("No model gives these data an R² to compare with.", "warning")
        return Search(scene(sentences=[nothing]))
    for reading in readings:
        if matches := [candidate for candidate in every if reading.matches(candidate.value)]:
            words = list(_explanation(analysis, matches[0], typed))
            words += (
                _doubt(matches, every, reading) if matches[0].distance or len(matches) > 3 else []
            )
            found = _listing("Matches", matches[:MOST_LISTED], max(reading.decimals, 2) + 2)
            return Search(scene(sentences=words, tables=[found]), matches[:MOST_LISTED])
    reading = readings[0]
    nearest = sorted(every, key=lambda candidate: abs(candidate.value - reading.value))[:3]
    verdict = (
        f"None of {len(every)} calculations gives {typed}. The other tool probably had other data "
        "or another model: compare its number of rows and its equation with those here."
    )
    found = _listing("The nearest", nearest, max(reading.decimals, 2) + 1)
    return Search(scene(sentences=[sentence(verdict)], tables=[found]), nearest)


class Searching(TypedDict):
    """The search makes dozens of fits, so it waits while a point is `dragging`."""

    dragging: bool


def _answer(state: State, query: Searching) -> Scene | None:
    return None if query["dragging"] else search(Analysis(state)).shown


def _candidate_code(analysis: Analysis, candidate: Candidate) -> Iterator[str]:
    inputs, model, names = candidate.data.inputs, candidate.model, analysis.sheet.names
    by = model.by if isinstance(model, GroupedCurve) else None
    x = {name: predictor_code(analysis, names.index(name)) for name in inputs.x if name != by}
    if is_against_row_number(analysis, inputs):
        x[analysis.x_name] = "np.arange(1, len(y) + 1)"
    if left_out := omission_entries(analysis, inputs):
        yield bracketed("leave_out = {", left_out, "}")
    yield bracketed("x = {", [f"{literal(name)}: {source}" for name, source in x.items()], "}")
    y = predictor_code(analysis, names.index(inputs.y_name))
    yield fitting(analysis, "other", y, model=model, inputs=inputs)
    label = literal(title_of(candidate))
    yield f"print({label}, r2_variants(other)[{literal(candidate.key)}])"


def _code(analysis: Analysis) -> Iterator[str]:
    if listed := search(analysis).listed:
        yield "from fitlens.checks.r2_variants import r2_variants"
        yield "def other_calculations():"
        yield from (
            indent(line, "    ") for one in listed for line in _candidate_code(analysis, one)
        )
        yield "other_calculations()"


PANEL = Panel(
    lambda analysis: scene(controls=[OTHER_R2.control(analysis.state, "0.871 or 87.1%")]),
    [OTHER_R2, Query("other-r2", _answer)],
    code=_code,
    exported=lambda analysis: (
        search(analysis).shown if OTHER_R2(analysis.state).strip() else scene()
    ),
)
