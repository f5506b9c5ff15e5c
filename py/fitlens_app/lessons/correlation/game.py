"""Guess the correlation. A game's rounds cover the whole range of r, in a shuffled order."""

from functools import lru_cache

import numpy as np

import fitlens

from ... import figures, marks, shapes
from ...fields import Command, Field, Slider, State
from ...marks import Array, Figure
from ...results import NOTHING, STATISTICS
from ...view import Stat, fixed, sentence, stat
from ..shared.drawing import still_axis
from ..shared.lesson import CONSTRUCTED, Step, only_if, source_note

ROUNDS = 10
POINTS = 60
GAMES = 10_000
# A bias smaller than this is not worth naming.
SLIGHT = 0.03

GAME = Field[int]("game", 0, shapes.integer(0, GAMES - 1))
GUESS = Slider("guess", "Your guess", 0, -1, 1, 0.01)
GUESSES = Field[list[float]]("guesses", [], shapes.list_of(shapes.number(-1, 1), ROUNDS))
REVEALED = Field[bool]("revealed", False, shapes.boolean)


def _progress(state: State) -> tuple[list[float], bool]:
    """The guesses so far, and whether the plot on screen is that of the last of them."""
    guesses = GUESSES(state)
    return guesses, len(guesses) == ROUNDS or (REVEALED(state) and bool(guesses))


def _check(state: State, action: object) -> State:
    guesses, revealed = _progress(state)
    return state if revealed else REVEALED.set(GUESSES.set(state, [*guesses, GUESS(state)]), True)


def _advance(state: State, action: object) -> State:
    guesses, revealed = _progress(state)
    if not revealed:
        return state
    if len(guesses) == ROUNDS:
        state = GUESSES.set(GAME.set(state, (GAME(state) + 1) % GAMES), [])
    return REVEALED.set(GUESS.set(state, 0), False)


# Two buttons, each idle after its press, so that a double click does no more than a single one.
CHECK, ADVANCE = Command("check", _check, "Check my guess"), Command("advance", _advance)
FIELDS = (GAME, CHECK, ADVANCE)
ANSWERS = (GUESS, GUESSES, REVEALED)


@lru_cache(maxsize=1)
def _clouds(game: int) -> tuple[Array, Array, Array]:
    """x and y, with a row for each round, and each round's r."""
    random = fitlens.RandomStream(game)
    places = (random.permutations(ROUNDS) + random.uniform(ROUNDS)) / ROUNDS
    targets = np.round(0.96 * (2 * places - 1), 2).tolist()
    rounds = [fitlens.data_with_r(r, POINTS, game * ROUNDS + k) for k, r in enumerate(targets)]
    x, y = np.stack(rounds, axis=1)
    return x, y, fitlens.fit_lines(x, y).r


def _record(truths: Array, guesses: Array) -> Figure:
    across, up = still_axis("True r", -1.1, 1.1), still_axis("Your guess", -1.1, 1.1)
    content = [
        marks.path([-1, 1], [-1, 1], "guide", 1.5, dashed=True, legend="Perfect", reveals=NOTHING),
        marks.segments(truths, truths, truths, guesses, reveals=NOTHING),
        marks.points(truths[:-1], guesses[:-1]),
        marks.points(truths[-1:], guesses[-1:], "accent", size=1.3),
    ]
    if len(guesses) >= 3:
        content.insert(
            1,
            figures.curve(
                fitlens.fit_linear(truths, guesses), across, "accent", legend="You", reveals=NOTHING
            ),
        )
    return marks.figure(
        "Your guesses against the true r.",
        across,
        up,
        content,
        title="Your record",
        reveals=STATISTICS,
    )


def _tendency(rounds: int, bias: float | None) -> str:
    if bias is None or rounds < 3:
        return "Play a few rounds to see which way you lean."
    if abs(bias) < SLIGHT:
        return "So far you lean neither way."
    lean = "weaker" if bias < 0 else "stronger"
    return f"So far you see correlations as {lean} than they are, by {fixed(abs(bias), 2)}."


def play(state: State) -> Step:
    """The plot to be guessed, beside the record so far."""
    made, revealed = _progress(state)
    xs, ys, rs = _clouds(GAME(state))
    current = len(made) - revealed
    x, y, r = xs[current], ys[current], float(rs[current])
    guesses, truths = np.array(made, dtype=float), rs[: len(made)]
    miss = float(np.abs(guesses - truths).mean()) if made else None
    bias = float(((guesses - truths) * np.sign(truths)).mean()) if made else None

    across, up = still_axis("x", -3.5, 3.5, x), still_axis("y", -3.5, 3.5, y)
    line = only_if(revealed, figures.curve(fitlens.fit_linear(x, y), across))
    description = f"A cloud of {POINTS} points, whose correlation is to be guessed."
    plot = marks.figure(description, across, up, [*line, marks.points(x, y)], title="What is r?")

    def known(name: str, label: str, value: float | None) -> Stat:
        return stat(name, label, value, "?" if value is None else fixed(value, 2))

    tendency, is_over = _tendency(len(made), bias), len(made) == ROUNDS
    label = "Play again" if is_over else "Next plot"
    guess = made[-1] if revealed else GUESS(state)
    # The slider stays, so that nothing moves under the pointer between rounds.
    slider = GUESS.control(state, fixed(guess, 2)) | {"value": guess}
    return Step(
        figures=[plot, _record(truths, guesses)],
        stats=[
            stat("round", "Round", current + 1, f"{current + 1} of {ROUNDS}", reveals=NOTHING),
            known("r", "True r", r if revealed else None) | {"colour": "accent"},
            known("miss", "Average miss", miss),
            known("bias", "Bias", bias),
        ],
        controls=[
            slider,
            CHECK.control() | {"idle": revealed},
            ADVANCE.control() | {"label": label, "idle": not revealed},
        ],
        sentences=[sentence(tendency, reveals=STATISTICS), source_note(CONSTRUCTED)],
        givens={"rounds": str(ROUNDS)},
        layout="square",
        data=fitlens.Table({"x": x, "y": y}) if revealed else None,
    )
