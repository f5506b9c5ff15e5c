"""Climent's used cars, and the four curves that he fits to them."""

from collections.abc import Sequence
from functools import lru_cache

import fitlens
from fitlens.formatting import UNDEFINED

from ... import datasets, marks
from ...fields import Movable, State
from ...marks import Array, Figure, Mark
from ...view import Sentence, fixed, is_defined
from . import handover
from .drawing import still_axis
from .fitting import remembered_fit
from .lesson import source_note

TABLE = datasets.load("civics").table
AGE, PRICE = (datasets.label(TABLE, name) for name in ("Age", "Price"))
MODELS = {name: name.capitalize() for name in ("linear", "quadratic", "cubic", "exponential")}
NO_LOGARITHM = "A price of zero or less has no logarithm, so there is no exponential fit."


@lru_cache(maxsize=2)
def _exponential(age: tuple[float, ...], price: tuple[float, ...]) -> fitlens.Fit:
    return fitlens.fit_curve("exponential", {"Age": age}, price, "log", y_name="Price")


class Cars:
    """The cars, where the reader has left them."""

    def __init__(self, state: State, points: Movable) -> None:
        self.id, self.moved = points.id, bool(points(state))
        self.age, self.price = points.apply(state, TABLE["Age"], TABLE["Price"])
        self.across = still_axis(AGE, 0, 18, self.age)
        self.up = still_axis(PRICE, -2, 20, self.price)

    def polynomial(self, degree: int = 1) -> fitlens.LinearFit:
        return remembered_fit(self.age, self.price, degree, ("Age", "Price"))

    def fit(self, model: str) -> fitlens.Fit | None:
        """The exponential is fitted on logs, and only if every car can take part."""
        if model != "exponential":
            return self.polynomial(list(MODELS).index(model) + 1)
        if self.price.min() <= 0:
            return None
        return _exponential(tuple(self.age.tolist()), tuple(self.price.tolist()))

    def model(self, name: str) -> handover.WorkbenchModel:
        """What `fit` does, for the workbench."""
        if name == "exponential":
            return {"model": "exponential", "method": "log"}
        return handover.polynomial(list(MODELS).index(name) + 1)

    def points(self) -> Mark:
        names = [f"Car {number + 1}" for number in range(len(self.age))]
        return marks.points(self.age, self.price, id=self.id, drag="xy", names=names)

    def figure(
        self, what: str, under: Sequence[Mark], over: Sequence[Mark] = (), title: str = ""
    ) -> Figure:
        description = f"Price against age for {len(self.age)} cars, with {what}."
        content = [*under, self.points(), *over]
        return marks.figure(description, self.across, self.up, content, title=title)

    def note(self) -> Sentence:
        return source_note("Asking prices of used Honda Civics, from Climent", self.moved)

    def table(self, **more: Array) -> fitlens.Table:
        units = {name: TABLE.unit(name) for name in TABLE.names}
        return fitlens.Table({"Age": self.age, "Price": self.price, **more}, units=units)


def dollars(thousands: float | None) -> str:
    if thousands is None or not is_defined(thousands):
        return UNDEFINED
    size = abs(1000 * thousands)
    digits = f"{size:,.0f}" if size < 1e9 else fixed(size)
    return f"{'−' if thousands < 0 and digits != '0' else ''}${digits}"
