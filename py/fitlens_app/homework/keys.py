"""Answer keys: how each form of answer is read, and judged against the right one."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_number

from ..marks import Array
from ..results import Reveals
from . import typed
from .state import AnswerOutcome
from .typed import Typed

# An answer is kept as text: a number or two as typed, an option's index, a row's number from 1,
# the heights of a line's two handles, or words.
Form = Literal["number", "interval", "choice", "row", "line", "written"]
Value = float | Sequence[float] | Array
# The answers that each slip would give, by its id. They are worked out only when needed.
Slipped = Mapping[str, Sequence[Value | None]]
Slips = Callable[[], Slipped]
Fits = Callable[[Typed, float], bool]

# An answer that is just what a slip gives is no accident if its last digit is out by over this.
PLAINLY_APART = 5
# A row whose Cook's distance is this share of the largest is as good an answer.
NEAR_TIE = 0.9


class Verdict(NamedTuple):
    """How an answer fared and, if it is wrong, each slip that would give it."""

    outcome: AnswerOutcome
    slips: Sequence[str] = ()


class Masked(TypedDict):
    """Options without the result that they quote, for as long as that result is hidden."""

    reveals: Reveals
    options: list[str]


class Key:
    """The key to a written answer, which a person must judge. The other keys extend it.

    `gist` is what the question teaches, such as a sign, which no student's own data may change.
    """

    form: Form = "written"
    hint = ""
    expected = ""
    gist: object = None
    options: Sequence[str] = ()
    masked: Masked | None = None

    def judge(self, text: str) -> Verdict:
        """The verdict on an answer that is not blank."""
        return Verdict("unmarked")

    def in_words(self, text: str) -> str:
        """An answer as a person would read it."""
        return text


class Precision(NamedTuple):
    """A number is right if it is correctly rounded to two or more significant digits.

    From three digits on the last may be out by one, or the whole by 0.2%. The digits are those of
    its size held between `least` and `most`, so that a value near zero needs no more of them than
    its neighbours do, and one far from zero needs enough to tell it from them.
    """

    least: float = 1e-300
    most: float = math.inf
    is_share: bool = False

    def fits(self, given: Typed, right: float) -> bool:
        """Whether a typed number is the right one, sensibly rounded."""
        size = max(min(abs(right), self.most), self.least)
        coarsest = 10.0 ** (math.floor(math.log10(size)) - 1)
        rounding = given.place if given.place < 0.99 * coarsest else coarsest / 2
        if given.below:
            return right < given.value <= 0.001 and self == P_VALUE
        return abs(given.value - right) <= max(rounding * (1 + 1e-9), 0.002 * size)


# Two decimals will do for r and R², and three for a p-value below 0.1.
ORDINARY = Precision()
SHARE, P_VALUE = Precision(0.1, is_share=True), Precision(0.01, is_share=True)
# Near 1, two decimals would pass off a good fit as a perfect one.
NEARLY_ONE = Precision(0.05, 0.05, is_share=True)


class NumberKey(Key):
    """A number, or the two ends of an interval. `also` are answers that follow from the screen."""

    def __init__(
        self,
        value: Value | None,
        slips: Slips = dict,
        precision: Precision = ORDINARY,
        unit: str = "",
        also: Callable[[], Sequence[Value]] = tuple,
        gist: object = None,
    ) -> None:
        self.ends = np.array(value, dtype=float, ndmin=1).tolist()
        self.slips, self.precision, self.unit, self.also = slips, precision, unit, also
        self.form, self.gist = "interval" if len(self.ends) == 2 else "number", gist
        self.hint = "low to high" if self.form == "interval" else ""
        if not all(map(math.isfinite, self.ends)):
            raise FitlensError("Its answer is undefined for this fit.")
        crowding = max(1, *(abs(end) / precision.most for end in self.ends))
        digits = min(15, 4 + int(math.log10(crowding)))
        self.expected = " to ".join(format_number(end, digits) for end in self.ends)

    def judge(self, text: str) -> Verdict:
        readings: Sequence[Sequence[Typed]] = (
            typed.intervals(text, self.unit)
            if self.form == "interval"
            else [[one] for one in typed.numbers(text, self.unit, self.precision.is_share)]
        )

        def as_typed(value: Value) -> list[float]:
            ends: list[float] = np.sort(np.atleast_1d(value)).tolist()
            has_margin = len(ends) == 2 and typed.has_margin(text)
            return [sum(ends) / 2, (ends[1] - ends[0]) / 2] if has_margin else ends

        def is_among(values: Sequence[Value | None], fits: Fits = self.precision.fits) -> bool:
            return any(
                all(map(fits, reading, as_typed(value)))
                for value in values
                if value is not None and np.isfinite(value).all()
                for reading in readings
            )

        if not readings:
            return Verdict("unread")
        right = [self.ends]
        if is_among(right):
            if is_among(right, _is_close) or is_among(self.also(), _is_close):
                return Verdict("right")
            # Only the allowance for rounding on the way has let it in, and no slip may use that.
            exact = [id for id, values in self.slips().items() if is_among(values, _is_rounding)]
            return Verdict("wrong" if exact else "right", exact)
        if is_among(self.also()):
            return Verdict("right")
        scale = 100 if self.precision.is_share else typed.multiple(self.unit)
        slips = [id for id, values in self.slips().items() if is_among(values)]
        if is_among(right, _is_rounding):
            slips.append("rounding")
        elif is_among([np.multiply(self.ends, scale)], _is_rounding):
            slips.append("units")
        return Verdict("wrong", slips)


def _is_close(given: Typed, right: float) -> bool:
    return given.below or abs(given.value - right) <= PLAINLY_APART * given.place


def _is_rounding(given: Typed, right: float) -> bool:
    if given.below:
        return 0 <= right < given.value <= 0.1
    return bool(given.value) and abs(given.value - right) <= given.place / 2


class ChoiceKey(Key):
    """One of some options. `slips` names the slip behind each wrong one that has one, by index."""

    form: Form = "choice"

    def __init__(
        self, options: Sequence[str], right: int, slips: Mapping[int, str], gist: object = None
    ) -> None:
        self.options, self.right, self.slips = options, right, slips
        self.expected, self.gist = options[right], (right, gist)

    def _chosen(self, text: str) -> int | None:
        return next((k for k in range(len(self.options)) if str(k) == text), None)

    def judge(self, text: str) -> Verdict:
        if (chosen := self._chosen(text)) is None:
            return Verdict("unread")
        if chosen == self.right:
            return Verdict("right")
        return Verdict("wrong", [self.slips[chosen]] if chosen in self.slips else [])

    def in_words(self, text: str) -> str:
        return text if (chosen := self._chosen(text)) is None else self.options[chosen]


class RowKey(Key):
    """The row with the largest Cook's distance, or one that nearly ties with it."""

    form: Form = "row"
    hint = "Row number"

    def __init__(self, fit: Fit) -> None:
        self.fit, self.row = fit, int(np.nanargmax(fit.cooks_distance))
        self.expected, self.gist = f"Row {self.row + 1}", self.row

    def row_in(self, text: str) -> int | None:
        """The index of the row that the text names, if there is such a row."""
        readings = typed.numbers(text.lower().strip().removeprefix("row"))
        rows = (int(one.value) - 1 for one in readings if one.value.is_integer())
        return next((row for row in rows if 0 <= row < len(self.fit.used)), None)

    def judge(self, text: str) -> Verdict:
        fit, row = self.fit, self.row_in(text)
        if row is None:
            return Verdict("unread")
        if fit.cooks_distance[row] >= NEAR_TIE * fit.cooks_distance[self.row]:
            return Verdict("right")
        rivals = {"largest_residual": np.abs(fit.residuals), "highest_leverage": fit.leverage}
        return Verdict(
            "wrong", [slip for slip, size in rivals.items() if size[row] >= np.nanmax(size) - 1e-12]
        )

    def in_words(self, text: str) -> str:
        return text if (row := self.row_in(text)) is None else f"Row {row + 1}"


class LineKey(Key):
    """A line, given by its heights at the two `handles`.

    It is right if it keeps, on average, within half of s of the fitted line, and within half of
    the fitted values' spread, so that a level line never passes. No eye does better than 2% of
    the range of y.
    """

    form: Form = "line"

    def __init__(self, fit: Fit, x: Array) -> None:
        # In from the ends, where the best line may have left the plot.
        self.fit, self.x, self.handles = fit, x, x.min() + np.ptp(x) * np.array([0.15, 0.85])
        self.expected, self.gist = fit.equation, fit.coefficients[-1] > 0

    @staticmethod
    def heights(text: str) -> Array | None:
        """The handles' heights, if the text holds them."""
        found = [one.value for word in text.split()[:3] for one in typed.numbers(word)[:1]]
        return np.array(found) if len(found) == 2 and max(map(abs, found)) < 1e150 else None

    def through(self, heights: Array, x: Array) -> Array:
        """The line with these heights at the handles, at x."""
        return np.asarray(
            heights[0] + np.diff(heights) / np.diff(self.handles) * (x - self.handles[0])
        )

    def judge(self, text: str) -> Verdict:
        if (heights := self.heights(text)) is None:
            return Verdict("unread")
        fitted = self.fit.fitted[self.fit.used]
        gap = np.sqrt(np.mean((self.through(heights, self.x) - fitted) ** 2))
        scatter = np.sqrt(np.sum(self.fit.residuals[self.fit.used] ** 2) / self.fit.df_residual)
        allowed = max(min(scatter, fitted.std()) / 2, 0.02 * np.ptp(self.fit.sample.y))
        return Verdict("right" if gap <= allowed else "wrong")

    def in_words(self, text: str) -> str:
        if (heights := self.heights(text)) is None:
            return text
        ends = zip(self.handles.tolist(), heights.tolist(), strict=True)
        left, right = (", ".join(format_number(v, trim=True) for v in end) for end in ends)
        return f"A line through ({left}) and ({right})"
