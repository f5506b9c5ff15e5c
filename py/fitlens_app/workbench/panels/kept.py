"""A model that has been kept, beside the present one, with the F test if they are nested."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np

import fitlens
from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import counted

from ... import marks, shapes, summaries
from ...controls import Control
from ...fields import Command, Field, State
from ...results import NOTHING
from ...view import Scene, Sentence, Stat, Table, fixed, scene, sentence, stat, table
from .. import calls, models, plots
from ..analysis import FIELDS, Analysis, remembered
from ..data.columns import ColumnField, columns_in_use, renumbered
from ..highlights import description
from ..inputs import Outcome, own_scale
from ..literals import literal
from ..panel import Panel, share
from ..workspace import WORKSPACE

MODEL_FIELDS: list[Field[Any]] = [*FIELDS, *models.FIELDS]
INVITATION = "Keep this model, then change it. The two are set side by side, and tested if nested."


class KeptModel(ColumnField[dict[str, Any] | None]):
    """The value of every field that describes a model."""

    def __init__(self) -> None:
        parts = {field.id: shapes.optional(field.shape) for field in MODEL_FIELDS}
        super().__init__("kept", None, shapes.optional(shapes.record(**parts)))

    def fields(self, state: State) -> dict[str, Any]:
        """Those that are absent take their defaults."""
        given = {id: value for id, value in (self(state) or {}).items() if value is not None}
        return {field.id: field(given) for field in MODEL_FIELDS}

    def columns(self, state: State) -> list[int]:
        return [] if self(state) is None else columns_in_use(self.fields(state))

    def renumbered(self, state: State, new: Mapping[str, str]) -> dict[str, Any] | None:
        if self(state) is None or any(str(column) not in new for column in self.columns(state)):
            return None
        moves = {int(old): int(position) for old, position in new.items()}
        return dict(renumbered(self.fields(state), moves))


KEPT = KeptModel()


def _keep(state: State, action: object) -> State:
    return KEPT.set(state, {field.id: field(state) for field in MODEL_FIELDS})


def _exchange(state: State, action: object) -> State:
    """Go back to the kept model, and keep the present one in its place."""
    if KEPT(state) is None:
        return state
    return {**_keep(state, action), **KEPT.fields(state)}


KEEP = Command("kept.keep", _keep, "Keep this model")
EXCHANGE = Command("kept.exchange", _exchange, "Go back to it")


class Candidate(NamedTuple):
    """One of the two models. `axes` are the columns of its plot, if that is a single curve."""

    description: str
    outcome: Outcome
    y_column: int | None = None
    axes: tuple[int, float] | None = None
    code: tuple[str, ...] = ()


def _candidate(analysis: Analysis) -> Candidate:
    axes = (analysis.x_column, analysis.x_factor) if analysis.plot == "curve" else None
    code = (*calls.input_lines(analysis), calls.fitting(analysis, "kept"))
    outcome = Outcome(analysis.fit, analysis.problem)
    return Candidate(description(analysis), outcome, analysis.y_column, axes, code)


@contextmanager
def kept_analysis(analysis: Analysis) -> Iterator[Analysis]:
    """The kept model on the present data, to work with for a while."""
    fields = KEPT.fields(analysis.state)
    # A default that is written out would count as a change, and the same model be fitted twice.
    own = {one.id: fields[one.id] for one in MODEL_FIELDS if fields[one.id] != one.default}

    def with_kept(state: State) -> State:
        return {id: value for id, value in state.items() if id not in fields} | own

    with WORKSPACE.trial(analysis.state, with_kept) as state:
        yield Analysis(state)


@remembered
def _kept(analysis: Analysis) -> Candidate | None:
    if KEPT(analysis.state) is None:
        return None
    with kept_analysis(analysis) as earlier:
        try:
            return _candidate(earlier)
        except FitlensError as error:
            return Candidate("", Outcome(None, str(error)))


def _on_common_rows(fit: Fit, other: Fit) -> Fit:
    return fit.without(~other.used) if (fit.used & ~other.used).any() else fit


@remembered
def pair_of(analysis: Analysis) -> tuple[Fit, Fit] | str:
    """The kept fit and the present one on the rows that both can use, or why there are not two."""
    kept, fit = _kept(analysis), analysis.fit
    if kept is None or fit is None:
        return analysis.problem if kept else INVITATION
    if kept.outcome.fit is None:
        return f"The kept model cannot be fitted. {kept.outcome.problem}"
    if kept.y_column != analysis.y_column:
        return "The two models predict different columns, so their scores cannot be compared."
    try:
        return _on_common_rows(kept.outcome.fit, fit), _on_common_rows(fit, kept.outcome.fit)
    except FitlensError as error:
        return f"On the rows that both can use: {error}"


@remembered
def nested_test(analysis: Analysis) -> fitlens.Comparison | str:
    """The F test, or why there is none."""
    try:
        return pair if isinstance(pair := pair_of(analysis), str) else fitlens.compare(*pair)
    except FitlensError as error:
        return str(error)


def _scores(fits: tuple[Fit, Fit]) -> Table:
    def column(key: str, fit: Fit) -> list[Stat]:
        return [
            stat(f"rank_{key}", "Coefficients", fit.rank),
            share(f"r2_{key}", "R²", fit.r2),
            share(f"adjusted_r2_{key}", "Adjusted R²", fit.adjusted_r2),
            stat(f"s_{key}", "s", fit.s),
            stat(f"aic_{key}", "AIC", fit.aic, fixed(fit.aic, 1)),
        ]

    kept, now = map(own_scale, fits)
    pairs = zip(column("kept", kept), column("now", now), strict=True)
    rows: list[list[str | Stat]] = [[pair[0]["label"], *pair] for pair in pairs]
    caption = f"On the scale of {now.y_name}, for {counted(now.n, 'row')}"
    return table(caption, ["Score", "Kept", "Now"], rows)


def _cautions(analysis: Analysis, kept: Fit, fits: tuple[Fit, Fit]) -> Iterator[Sentence]:
    if analysis.fit and (lost := int(np.count_nonzero(kept.used != analysis.fit.used))):
        yield sentence(f"Both do without the {counted(lost, 'row')} that only one can use.", "note")
    first, second = (own_scale(fit).sample.weighted(np.ones(fit.n)) for fit in fits)
    if not np.allclose(first, second, atol=0):
        yield sentence("Their weights differ, so only AIC can be compared.", "warning")
    if analysis.group_fits:
        yield sentence("These are fits to all rows. To test groups, use Compare groups.", "note")


def _scene(analysis: Analysis) -> Scene:
    kept, pair, test = _kept(analysis), pair_of(analysis), nested_test(analysis)
    controls: list[Control] = [KEEP.control()]
    if kept is None:
        return scene(controls=controls, sentences=[sentence(INVITATION, "note", NOTHING)])
    controls += [EXCHANGE.control()] * (kept.y_column is not None)
    controls.append({"kind": "button", "id": KEPT.id, "label": "Forget it", "value": None})
    words = [sentence(f"Kept — {kept.description}", reveals=NOTHING)] * bool(kept.description)
    if kept.code == _candidate(analysis).code:
        hint = sentence("Now change the model, to compare it with this one.", "note", NOTHING)
        return scene(controls=controls, sentences=[*words, hint])
    words.append(sentence(f"Now — {description(analysis)}", reveals=NOTHING))
    if isinstance(pair, str) or kept.outcome.fit is None:
        return scene(controls=controls, sentences=[*words, sentence(str(pair), "warning")])
    words += _cautions(analysis, kept.outcome.fit, pair)
    if isinstance(test, str):
        return scene(
            controls=controls, tables=[_scores(pair)], sentences=[*words, sentence(test, "note")]
        )
    words.append(
        sentence(f"They are nested. For the {counted(test.df, 'extra coefficient')}, {test}.")
    )
    stats = [
        stat("f_nested", "F, for the extra terms", test.f),
        summaries.p_value("p_nested", test.p_value),
    ]
    return scene(controls=controls, stats=stats, tables=[_scores(pair)], sentences=words)


def _overlays(analysis: Analysis) -> Iterator[plots.Overlay]:
    kept, axes = _kept(analysis), (analysis.x_column, analysis.x_factor)
    if (
        kept
        and (fit := kept.outcome.fit)
        and (kept.y_column, kept.axes) == (analysis.y_column, axes)
    ):
        yield plots.Overlay(
            np.empty(0),
            np.empty(0),
            lambda across, up: [
                plots.curve(fit, marks.across(across), up, "total", 2, dashed=True, legend="Kept")
            ],
        )


def _code(analysis: Analysis) -> Iterator[str]:
    kept, pair, test = _kept(analysis), pair_of(analysis), nested_test(analysis)
    if kept is None or isinstance(pair, str):
        return
    yield "def kept_model():"
    yield indent("\n".join([*kept.code, "return kept"]), "    ")
    yield "kept, now = kept_model(), fit"
    if kept.outcome.fit and analysis.fit and (kept.outcome.fit.used != analysis.fit.used).any():
        yield "kept, now = kept.without(~now.used), now.without(~kept.used)"
    for name, fit in zip(("kept", "now"), pair, strict=True):
        own = name + ".original_scale" * (own_scale(fit) is not fit)
        yield f"print({own}.r2, {own}.adjusted_r2, {own}.s, {own}.aic)"
    yield (
        f"print({literal(test)})" if isinstance(test, str) else "print(fitlens.compare(kept, now))"
    )


PANEL = Panel(_scene, [KEPT, KEEP, EXCHANGE], overlays=_overlays, code=_code)
