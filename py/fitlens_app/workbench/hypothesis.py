"""The test of one coefficient: that the slope is zero, unless the user asks for another."""

import math

from fitlens import Fit
from fitlens.formatting import format_number
from fitlens.formulas.expressions import coefficient
from fitlens.models.derived import Alternative, CoefficientTest, Derived
from fitlens.tables import parse_cell

from .. import shapes
from ..controls import TextControl
from ..fields import Choice, Field, NewValue, Part, State
from ..results import NUMBERS
from ..view import Stat, stat
from . import settings

SIGNS: dict[Alternative, str] = {"two-sided": "≠", "less": "<", "greater": ">"}


class TypedNumber(Field[float]):
    """A number that is typed into a box. An empty box gives the default."""

    unit = ""  # the only one that may be typed beside it

    def update(self, state: State, action: NewValue[str]) -> State:
        value = float(parse_cell(str(action["value"]), unit=self.unit))
        return self.set(state, self.default if math.isnan(value) else value)

    def control(self, state: State) -> TextControl:
        """The box."""
        text = f"{self(state):.15g}"
        return {"kind": "text", **self._named(), "value": text, "placeholder": ""}


TERM = Field[str](
    "test.term", "", shapes.either(shapes.one_of([""]), shapes.index(1000)), label="Term"
)
VALUE = TypedNumber("test.value", 0.0, shapes.number(), label="Null value")
ALTERNATIVE = Choice(
    "test.alternative",
    "Alternative",
    {"two-sided": "Not equal", "less": "Less", "greater": "Greater"},
)
PARTS: list[Part] = [TERM, VALUE, ALTERNATIVE]


def tested_term(state: State, fit: Fit) -> int:
    """The position of the chosen coefficient, or else of the first after the intercept."""
    if TERM(state) and int(TERM(state)) < len(fit.terms):
        return int(TERM(state))
    return next((k for k, kind in enumerate(fit.term_kinds) if kind != "intercept"), 0)


def estimate(state: State, fit: Fit, k: int) -> Derived:
    """A coefficient with its standard error and interval, where the fit has them."""
    value, error = float(fit.coefficients[k]), float(fit.standard_errors[k])
    level = settings.level(state)
    bare = Derived(fit.terms[k], value, None, None, level, fit.df_inference, coefficient(k))
    if not math.isfinite(error):
        return bare
    low, high = fit.coefficient_intervals(level)[k].tolist()
    return bare._replace(standard_error=error, interval=(low, high))


def test(state: State, estimated: Derived, is_chosen: bool = True) -> CoefficientTest:
    """The test that the user has asked for, or for another term the usual one."""
    alternative = next(one for one in SIGNS if one == ALTERNATIVE(state))
    return estimated.test(VALUE(state), alternative) if is_chosen else estimated.test()


def claim(name: str, result: CoefficientTest) -> str:
    """The alternative hypothesis, as in 'slope < −1'."""
    return f"{name} {SIGNS[result.alternative]} {format_number(result.value, 15, trim=True)}"


def interval(name: str, label: str, estimated: Derived) -> Stat:
    """An estimate's interval, as one statistic."""
    low, high = estimated.interval or (None, None)
    text = f"{format_number(low)} to {format_number(high)}" if estimated.interval else None
    return stat(name, label, low, text, reveals=NUMBERS) | {"upper": high}
