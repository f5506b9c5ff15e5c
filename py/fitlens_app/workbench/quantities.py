"""The quantities that the user has asked to derive from the coefficients."""

from typing import NamedTuple

from fitlens import Derived
from fitlens.errors import FitlensError

from . import settings
from .analysis import Analysis, remembered
from .units import Units


class Quantity(NamedTuple):
    """An expression of the coefficients of one of `Analysis.fits`, which `group` names."""

    name: str
    expression: str
    group: str
    found: Derived | FitlensError


def unit_of(analysis: Analysis, quantity: Quantity) -> str:
    """The unit that follows from the columns', unless the name gives one, as "g (m/s²)" does."""
    name, expression, group, found = quantity
    label = name.removesuffix(f", {group}")
    if isinstance(found, FitlensError) or (label != expression and label.endswith((")", "]"))):
        return ""
    return Units(analysis, analysis.fits[group]).of(found.expression)


@remembered
def derived(analysis: Analysis) -> list[Quantity]:
    """Each of "g = 4*pi^2/slope; -intercept/slope" by itself, so that one fault costs no other."""
    quantities = []
    for typed in filter(str.strip, settings.QUANTITIES(analysis.state).split(";")):
        name, _, expression = (part.strip() for part in typed.partition("="))
        if "`" in name or not expression:  # A term's own name may hold the sign.
            name = expression = typed.strip()
        for group, fit in analysis.fits.items():
            found: Derived | FitlensError
            try:
                found = fit.derive(expression, settings.level(analysis.state))
            except FitlensError as error:
                found = error.with_traceback(None)
            quantities.append(
                Quantity(f"{name}, {group}" if group else name, expression, group, found)
            )
    return quantities
