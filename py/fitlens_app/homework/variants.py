"""Each student's own data, made from their ID as edits to the instructor's state.

An ID must give the same data in every release, so nothing here may change within an edition. That
is why the draws are uniform, the values rounded, and the tests of a draw made here from the fit's
plain numbers.
"""

import math
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from fitlens import RandomStream
from fitlens.errors import FitlensError

from ..fields import State
from ..marks import Array
from ..workbench.analysis import Analysis
from ..workbench.data.edits import CELLS, DELETED
from .keys import RowKey
from .kinds import pose
from .problem import Posed, Problem, require
from .state import BEFORE_REDRAWING, UNSAMPLED, Question, Variation

MOST_ROWS = 5000
FEWEST_TO_SAMPLE, LARGEST_SAMPLE = 12, 100
# A draw that would change a lesson is made again, and after every few the draws grow gentler.
STRENGTHS = [strength for strength in (1, 0.5, 0.25, 0.1, 0.02) for _ in range(12)]
MOST_CHANGE_IN_R2 = 0.15


def plain_id(student_id: str) -> str:
    """An ID without its case, spaces or invisible characters."""
    letters = unicodedata.normalize("NFKC", student_id).casefold()
    return "".join(letter for letter in letters if letter.isprintable() and not letter.isspace())


def check_variation(problem: Problem, variation: Variation) -> None:
    """Refuse data that cannot be varied in this way."""
    fit, sheet, y = problem.fit, problem.sheet, problem.analysis.y_column
    require(sheet.length <= MOST_ROWS, f"Students’ own data need at most {MOST_ROWS:,} rows.")
    if variation == "rows":
        fewest = max(FEWEST_TO_SAMPLE, 2 * fit.rank + 4) * sheet.replicates
        require(fit.n >= fewest, f"Sampling needs at least {fewest} rows. Redraw the residuals.")
        return
    name, instead = sheet.names[y], "so it cannot be redrawn. Sample the rows."
    require(sheet.is_editable(y), f"{name} is computed from other columns, {instead}")
    require(len(set(problem.numbers_of(y).tolist())) > 2, f"{name} has two values, {instead}")
    require(fit.s, "The fit passes through every point, so there are no residuals to redraw.")


def _decimals(y: Array, residuals: Array) -> int:
    """As many as y was recorded to, but enough to keep the scatter and no more than show it."""
    needed = 1 - math.floor(math.log10(np.sqrt(np.mean(residuals**2))))
    is_exact = (np.array_equal(y.round(k), y) for k in range(min(max(needed, 0), 20) + 1))
    recorded = next((k for k, exact in enumerate(is_exact) if exact), needed)
    return max(recorded, needed - 1)


def _redrawn(problem: Problem, stream: RandomStream) -> Iterator[State]:
    """Each residual is stretched or shrunk and keeps its sign, so a bend, fan or outlier stays."""
    state, sheet, column = problem.analysis.state, problem.sheet, problem.analysis.y_column
    rows = np.flatnonzero(problem.fit.used)
    y = sheet.values(column)[rows]
    residuals = problem.in_units.residuals[rows]
    decimals, places = _decimals(y, residuals), problem.cells_of_y
    before = {k: CELLS(state).get(k, {}) for k in places}
    for strength in STRENGTHS:
        draws = strength * (2 * stream.uniform(len(rows) + 1) - 1)
        new = (y + residuals * ((1 + 0.9 * draws[1:]) * (1 + 0.2 * draws[0]) - 1)).round(decimals)
        if y.min() >= 0:  # A price or a count stays one.
            new = np.where(new > 0, new, y)
        cells = {
            k: before[k] | dict(zip(names, (new[among] + 0.0).tolist(), strict=True))
            for k, (among, names) in places.items()
        }
        yield {**state, CELLS.id: CELLS(state) | cells, BEFORE_REDRAWING.id: before}


def _sampled(problem: Problem, stream: RandomStream, named: list[int]) -> Iterator[State]:
    """Three rows in four, up to a limit. The rows that the questions name are always among them."""
    state, replicates = problem.analysis.state, problem.sheet.replicates
    rows = set((np.flatnonzero(problem.fit.used) // replicates).tolist())
    free = np.array(sorted(rows - {row // replicates for row in named}), dtype=int)
    size = min(len(rows) * 3 // 4, max(LARGEST_SAMPLE, 10 * problem.fit.rank))
    for strength in STRENGTHS:
        count = math.ceil(strength * (len(rows) - size))
        dropped = sorted(free[stream.permutations(len(free))[:count]].tolist())
        yield {**state, DELETED.id: sorted(DELETED(state) + dropped), UNSAMPLED.id: dropped}


def _is_like(variant: Problem, original: Problem) -> bool:
    """Whether the fit is whole, about as close, and on other data."""
    new, old = variant.fit, original.fit
    is_whole = new.terms == old.terms and new.rank == old.rank and bool(new.s)
    change, unexplained = abs((new.r2 or 0) - (old.r2 or 0)), 1 - (old.r2 or 0)
    is_close = change <= MOST_CHANGE_IN_R2 * max(1, unexplained)
    return is_whole and is_close and not np.array_equal(new.sample.y, old.sample.y)


def _is_on_screen(variant: Problem, seen: int | None) -> bool:
    """Whether the workbench's own search ends at the same fit. A curve may have a rival minimum."""
    analysis = variant.analysis
    if analysis.model.is_linear or fingerprint(analysis.state) == seen:
        return True
    return analysis.fit is not None and analysis.fit.equation == variant.fit.equation


def fingerprint(state: State) -> int:
    """Tells one draw from another."""
    cells = frozenset((k, *rows.values()) for k, rows in CELLS(state).items() if rows)
    return hash((cells, *DELETED(state)))


def draw(
    problem: Problem,
    asked: Sequence[tuple[Question, Posed]],
    variation: Variation,
    student_id: str,
    seen: int | None,
) -> tuple[Problem, list[Posed]] | None:
    """A student's problem, and the questions on it: the first draw that changes no lesson.

    A draw whose fingerprint was `seen` in their work has been on screen, which saves a search.
    """
    stream = RandomStream(int.from_bytes(plain_id(student_id).encode(), "big"))
    named = [problem.row(question) for question, _ in asked if "row" in question]
    named += [posed.key.row for _, posed in asked if isinstance(posed.key, RowKey)]
    states = _sampled(problem, stream, named) if variation == "rows" else _redrawn(problem, stream)
    for state in states:
        try:
            variant = Problem(Analysis(state), near=problem.fit)
            posed = [pose(variant, question) for question, _ in asked]
        except FitlensError:
            continue
        gists = [one.key.gist for one in posed]
        is_fair = _is_like(variant, problem) and gists == [one.key.gist for _, one in asked]
        if is_fair and _is_on_screen(variant, seen):
            return variant, posed
    return None
