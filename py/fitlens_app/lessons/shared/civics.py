"""Climent's used cars."""

from fitlens.formatting import UNDEFINED

from ... import datasets
from ...fields import Movable, State
from ...view import fixed, is_defined
from .cloud import Cloud
from .own_data import Pair, Variable

TABLE = datasets.load("civics").table
CIVICS = Pair(
    Variable("Age", TABLE.unit("Age"), TABLE["Age"], (0, 18)),
    Variable("Price", TABLE.unit("Price"), TABLE["Price"], (-2, 20)),
    "Asking prices of used Honda Civics, from Climent",
    "car",
)
AGE, PRICE = CIVICS.x.label, CIVICS.y.label


class Cars(Cloud):
    """The cars, where the reader has left them."""

    def __init__(self, state: State, points: Movable) -> None:
        super().__init__(state, points, CIVICS)
        self.age, self.price = self.x, self.y


def dollars(thousands: float | None) -> str:
    """A price in thousands, written in dollars."""
    if thousands is None or not is_defined(thousands):
        return UNDEFINED
    size = abs(1000 * thousands)
    digits = f"{size:,.0f}" if size < 1e9 else fixed(size)
    return f"{'−' if thousands < 0 and digits != '0' else ''}${digits}"
