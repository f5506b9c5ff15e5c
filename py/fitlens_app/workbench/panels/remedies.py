"""Each remedy that the findings offer, before and after, and a record of those applied."""

from collections.abc import Iterator
from functools import partial
from textwrap import indent
from typing import NamedTuple, TypedDict

import numpy as np

from fitlens.checks.finding import Finding, Remedy
from fitlens.errors import FitlensError
from fitlens.formatting import format_list, format_number

from ... import marks, shapes
from ...controls import ButtonControl
from ...fields import DRAGGING, Command, Field, State
from ...marks import Figure
from ...results import FIT
from ...view import Scene, Table, proportion, scene, sentence, table
from .. import calls
from ..analysis import Analysis, remembered
from ..data.steps import Steps, steps_of
from ..findings import APPLY, RemedyButton, findings_of, offers
from ..literals import literal
from ..panel import Panel
from ..remedies import remedied
from ..rows import drawn_residuals, of_each_row
from ..workspace import WORKSPACE

MOST_RECORDED, MOST_POINTS, LONGEST = 50, 2000, 1000
MOST_CELLS = 1_000_000  # rows × coefficients, above which a second fit may not fit in the memory
SCORES = r"R² \S+, s \S+, n \d"  # as `_standing` writes them
TOO_LARGE = (
    "The data are too large to try each remedy beforehand. Apply one to see it here, before and "
    "after. Undo takes it back."
)


class Applied(TypedDict):
    """A remedy, the finding that it answered, and how the fit stood either side of it."""

    remedy: str
    finding: str
    before: str
    after: str


_WORDS = dict.fromkeys(Applied.__annotations__, shapes.text(LONGEST))
APPLIED = Field[list[Applied]](
    "applied", [], shapes.list_of(shapes.record(**_WORDS), MOST_RECORDED)
)


class Standing(NamedTuple):
    """How well a model does: in words, and as its residuals."""

    words: str
    figure: Figure | None = None


def _residual_figure(analysis: Analysis, title: str) -> Figure:
    """Of rows in use, and of evenly spaced ones among very many."""
    rows = np.flatnonzero(~np.isnan(drawn_residuals(analysis) + analysis.inputs.kept_y))
    rows = rows[:: len(rows) // MOST_POINTS + 1]
    x, y, weights = (
        of_each_row(analysis, lambda fit, _: fit.fitted)[rows],
        drawn_residuals(analysis)[rows],
        analysis.inputs.weights,
    )
    y, label = (y, "Residual") if weights is None else (y * np.sqrt(weights[rows]), "Weighted")
    reach = np.fmax.reduce(np.abs(y), initial=0.0)
    across, up = marks.axis("Fitted value", x), marks.axis(label, -reach, reach, pad=0.1)
    content = [marks.level(across, 0, "fit"), marks.points(x, y, "residual", 0.7)]
    description = f"Residuals against fitted values. {title}."
    return marks.figure(description, across, up, content, title=title, reveals=FIT)


def _standing(analysis: Analysis, title: str) -> Standing:
    if (fit := analysis.fit) is None:
        return Standing(analysis.problem)
    own = {group.name: one for group, one, _ in analysis.group_fits if one} or {"": fit}
    scores = "; ".join(
        f"{group and f'{group}: '}R² {proportion(one.r2)}, s {format_number(one.s)}, n {one.n:,}"
        for group, one in own.items()
    )
    faults = format_list(finding.title.lower() for finding in findings_of(analysis))
    lead = fit.equation if len(own) == 1 and len(fit.terms) <= 4 else f"For {fit.y_name}"
    words = f"{lead}. {scores}. {f'Found: {faults}' if faults else 'No findings'}."
    return Standing(words[:LONGEST], _residual_figure(analysis, title))


def _after(analysis: Analysis, remedy: Remedy, title: str) -> Standing:
    try:
        with WORKSPACE.trial(analysis.state, lambda state: remedied(state, remedy)) as state:
            return _standing(Analysis(state), title)
    except FitlensError as error:
        return Standing(str(error))


def _offered(analysis: Analysis) -> dict[str, tuple[Finding, Remedy, RemedyButton]]:
    """Each remedy once, with the first finding that offers it."""
    offered: dict[str, tuple[Finding, Remedy, RemedyButton]] = {}
    for finding in findings_of(analysis):
        for remedy, offer in zip(finding.remedies, offers(finding), strict=True):
            offered.setdefault(offer["value"], (finding, remedy, offer))
    return offered


def _apply(state: State, action: RemedyButton) -> State:
    """A remedy that is no longer offered, as on the second of two quick taps, is ignored."""
    analysis = Analysis(state)
    if (chosen := _offered(analysis).get(action["value"])) is None:
        return state
    finding, remedy, offer = chosen
    before, after = _standing(analysis, ""), Analysis(changed := remedied(state, remedy))
    if after.fit is None:
        raise FitlensError(f"That remedy leaves nothing to fit. {after.problem}")
    record = Applied(
        remedy=offer["label"][:LONGEST],
        finding=finding.title[:LONGEST],
        before=before.words,
        after=_standing(after, "").words,
    )
    return APPLIED.set(changed, [*APPLIED(state), record][-MOST_RECORDED:])


def record(state: State) -> list[Table]:
    """The remedies that were applied, in order, with the numbers as they were then."""
    rows = [
        [one["remedy"], f"{one['finding']}: {one['before']}", one["after"]]
        for one in APPLIED(state)
    ]
    return [table("Remedies applied", ["Remedy", "Before", "After"], rows, prose=True)] * bool(rows)


@remembered
def _trials(analysis: Analysis) -> Scene:
    offered = list(_offered(analysis).values())
    stuck = (finding for finding in findings_of(analysis) if not finding.remedies)
    advice = [sentence(f"{finding.title}. {finding.advice}", "note") for finding in stuck]
    if not offered:
        return scene(sentences=advice or [sentence("There is no finding to remedy.", "note")])
    buttons = [
        ButtonControl(kind="button", id=APPLY, label=one["label"], value=one["value"])
        for _, _, one in offered
    ]
    if analysis.fit and analysis.fit.n * analysis.fit.rank > MOST_CELLS:
        return scene(controls=buttons, sentences=[sentence(TOO_LARGE, "note"), *advice])
    trials = {"Now": _standing(analysis, "Now")}
    trials |= {one["label"]: _after(analysis, remedy, one["label"]) for _, remedy, one in offered}
    rows = [[title, standing.words] for title, standing in trials.items()]
    return scene(
        controls=buttons,
        figures=[standing.figure for standing in trials.values() if standing.figure],
        tables=[table("Before and after", ["Remedy", "The fit"], rows, prose=True)],
        sentences=advice,
    )


def _scene(analysis: Analysis) -> Scene:
    if DRAGGING(analysis.state):
        return scene(sentences=[sentence("The remedies are tried when the drag ends.", "note")])
    trials = _trials(analysis)
    return trials | {"tables": [*trials["tables"], *record(analysis.state)]}


def _trial_code(before: Steps, trial: Analysis | str) -> Iterator[str]:
    if isinstance(trial, str) or trial.fit is None:
        yield f"print({literal(trial if isinstance(trial, str) else trial.problem)})"
        return
    added = {k: v for k, v in steps_of(trial.sheet).computed.items() if k not in before.computed}
    yield from calls.shaping_lines(Steps(None, added, []))
    yield from calls.input_lines(trial)
    yield calls.fitting(trial, "fit")
    yield "print(fit)"
    yield from calls.group_lines(trial)


def each_trial(analysis: Analysis) -> Iterator[tuple[str, Analysis | str]]:
    """Each remedy that is tried, with its analysis or its problem. Each lasts until the next."""
    for _, remedy, offer in _offered(analysis).values() if _trials(analysis)["tables"] else ():
        try:
            with WORKSPACE.trial(analysis.state, partial(remedied, remedy=remedy)) as state:
                yield offer["label"], Analysis(state)
        except FitlensError as error:
            yield offer["label"], str(error)


def _code(analysis: Analysis) -> Iterator[str]:
    steps = steps_of(analysis.sheet)
    for label, trial in each_trial(analysis):
        lines = _trial_code(steps, trial)
        yield "def remedied(table):"
        yield indent("\n".join([f"print({literal(label)})", *lines]), "    ")
        yield "remedied(table)"


PANEL = Panel(_scene, [APPLIED, Command(APPLY, _apply)], code=_code, exported=_trials, is_slow=True)
