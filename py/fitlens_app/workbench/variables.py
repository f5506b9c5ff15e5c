"""A variable as a sentence speaks of it: by its name, in its unit, or for a log in percent."""

import math
import re
from typing import NamedTuple

from fitlens import Fit
from fitlens.formatting import MINUS, format_number
from fitlens.formulas.expressions import Node

from .analysis import Analysis

BASES = {"ln": math.e, "log10": 10.0, "log2": 2.0}
_MONEY = re.compile(r"([$£€¥₹])(10*|1(?:,000)+)?s?")
# Brackets after a name may hold anything, as in "Score (after)", so only these count as units.
_SYMBOL = (
    r"(?:[kMGcmµμnpd]?(?:mol|Hz|Pa|Wh|eV|cal|rad|[gmsAVWJNLlKΩ])|[mµμnp][MFT]|°[CF]?|%|h|hr|min"
    r"|yr|ft|in|mi"
    r"|lbs?|oz|mph|mpg|ppm|ppb|rpm|psi|bar|atm|mmHg|bpm|ha|USD|EUR|GBP|inches|feet|(?:second|minute"
    r"|hour|day|week|month|year|metre|meter|mile|gram|litre|liter|pound|dollar|degree|point)s?)"
    r"(?:[²³23]|\^-?\d|⁻[¹²³])?"
)
_NAME_AND_UNIT = rf"(.+?) [(\[]({_SYMBOL}(?:[/· ]{_SYMBOL})*|{_MONEY.pattern})[)\]]"
_PLURAL = re.compile(r"([a-z]{3,}(?<![sui]))s")


class Variable(NamedTuple):
    """With a `base`, the fit has the logarithm of the quantity, and not the quantity itself."""

    name: str
    unit: str = ""
    base: float | None = None

    @property
    def fitted_unit(self) -> str:
        """The unit of what the fit has. A logarithm has none."""
        return "" if self.base else self.unit

    def amount(self, value: float) -> str:
        """'12.5 kg', or '$926' for 0.9264 in thousands of dollars."""
        money = _MONEY.fullmatch(self.unit)
        if not money or not 1e-3 < abs(value) < 1e9:
            return f"{format_number(float(value), trim=True)} {self.unit}".strip()
        size = abs(value) * int((money[2] or "1").replace(",", ""))
        digits = f"{size:,.0f}" if size >= 100 else f"{size:.2f}" if size >= 1 else f"{size:.3g}"
        return f"{MINUS * bool(value < 0)}{money[1]}{digits}"

    def step(self) -> tuple[str, float]:
        """An increase in words, and how much it adds to what the fit has."""
        if self.base:
            return f"For each 10% increase in {self.name}", math.log(1.1, self.base)
        if not self.unit:
            return f"For each increase of 1 in {self.name}", 1
        one = singular(self.unit)
        return f"For each extra {self.amount(1) if one == self.unit else one} of {self.name}", 1

    def change(self, added: float, up: str = "rises by {}", down: str = "falls by {}") -> str:
        """What becomes of the prediction when so much is added to what the fit has."""
        if not added:
            return f"predicted {self.name} is the same"
        size = self.amount(abs(added))
        if self.base:
            factor = math.exp(min(added * math.log(self.base), 700))
            if not 0.1 < factor < 10:
                return f"predicted {self.name} is multiplied by {format_number(factor, 3)}"
            size = f"{format_number(100 * abs(factor - 1), 3)}%"
        return f"predicted {self.name} {(up if added > 0 else down).format(size)}"


def singular(unit: str) -> str:
    """'year' for 'years'. A symbol, such as 'ms', is left alone."""
    plural = _PLURAL.fullmatch(unit)
    return {"inches": "inch", "feet": "foot"}.get(unit, plural[1] if plural else unit)


def of_column(analysis: Analysis, column: int) -> Variable:
    """With the unit that the file gives it, or that ends its name, as in "Length (m)"."""
    sheet = analysis.sheet
    name, unit = sheet.names[column], sheet.unit(column)
    if sheet.kind(column) in ("date", "time"):
        return Variable(name, f"{(column == analysis.x_column and analysis.time_unit) or 'day'}s")
    if not unit and name.endswith((")", "]")) and (both := re.fullmatch(_NAME_AND_UNIT, name)):
        return Variable(both[1], both[2])
    return Variable(name.removesuffix(f" ({unit})"), unit)


def _of_node(analysis: Analysis, node: Node, name: str) -> Variable:
    sheet = analysis.sheet
    if node.kind in BASES:
        inner = _of_node(analysis, node.operands[0], "")
        is_plain = inner.name and not inner.base
        return inner._replace(base=BASES[node.kind]) if is_plain else Variable(name)
    if node.kind != "variable" or node.value not in sheet.names:
        return Variable(name)
    column = sheet.names.index(node.value)
    if column in sheet.made:
        from .data.steps import steps_of

        made = steps_of(sheet).computed.get(node.value)
        if made and made.kind in BASES:
            return _of_node(analysis, made, node.value)
    return of_column(analysis, column)


def node_named(analysis: Analysis, fit: Fit, name: str) -> Node:
    """The response or a variable of a fit, such as log(area), by the name that the fit gives it."""
    node = Node("variable", value=name)
    if name in analysis.sheet.names:
        return node
    from fitlens.models.model import ModelFit

    if not isinstance(fit, ModelFit):
        return node
    return {text: part for part, text in fit.formula.names().items()}.get(name, node)


def variable(analysis: Analysis, fit: Fit, name: str) -> Variable:
    """The response or a variable of a fit, as a sentence speaks of it."""
    return _of_node(analysis, node_named(analysis, fit, name), name)


def slope_unit(analysis: Analysis, fit: Fit) -> str:
    """A line's, for the first screen, which does without `units.py` so as to start sooner."""
    names = fit.y_name, fit.terms[-1]
    above, below = (variable(analysis, fit, name).fitted_unit for name in names)
    below = f"({below})" if re.search(r"[/·\s²³^]", below) else singular(below)
    return f"{above}/{below}" if above and below else ""
