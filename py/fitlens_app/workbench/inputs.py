"""What a model is given: columns, weights, and the rows to leave out with the reason for each."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens import Fit
from fitlens.errors import FitlensError

from ..marks import Array
from .data.edits import Rows
from .models import LinearModel, Model

# Rows are "assigned" if the instructor excluded them, and "weightless" if they can have no weight.
# Where changes are fitted, a row "after excluded" goes and comes back with the one above it.
Cause = Literal[
    "deleted", "filtered", "assigned", "excluded", "after excluded", "weightless", "unusable"
]
BY_HAND: tuple[Cause, ...] = ("assigned", "excluded", "after excluded")


class Omission(NamedTuple):
    """Rows that are not fitted. `reason` ends the sentence "left out because …"."""

    cause: Cause
    reason: str
    rows: Rows


class Weighting(NamedTuple):
    """Each row's weight is a column raised to a power: 1, −1 or −2.

    Standard deviations that are `stated` set the errors outright, and not only in proportion.
    """

    column: int
    power: int
    is_deviation: bool = False
    is_stated: bool = False

    def weights(self, values: Array) -> Array:
        """The weights for some values of the column; NaN where there is none."""
        if self.power == 1:
            return values
        with np.errstate(all="ignore"):
            return np.where(values > 0, values, np.nan) ** self.power


class Outcome(NamedTuple):
    """A fit, or else the reason why there is none."""

    fit: Fit | None
    problem: str = ""


def own_scale(fit: Fit) -> Fit:
    """A fit as it predicts y itself, where its model is of log(y) or the like."""
    return fit.original_scale or fit


class Inputs(NamedTuple):
    """Whole columns, in which every row keeps its index."""

    x: dict[str, NDArray[Any]]
    y: Array
    y_name: str
    weights: Array | None = None
    omissions: tuple[Omission, ...] = ()
    sigma: Array | None = None  # the standard deviations that the weights come from
    is_stated: bool = False

    @property
    def kept_y(self) -> Array:
        """y, with NaN in each row that is left out."""
        y = self.y.copy() if self.omissions else self.y
        for omission in self.omissions:
            y[omission.rows] = np.nan
        return y

    def without(self, rows: Rows, reason: str = "of a trial without them") -> "Inputs":
        """The same, with more rows left out."""
        return self._replace(omissions=(*self.omissions, Omission("unusable", reason, rows)))

    def only(self, rows: NDArray[Any], reason: str) -> "Inputs":
        """The same, with all but some rows left out."""
        return self.without(np.delete(np.arange(len(self.y)), rows), reason)

    def restoring(self, *causes: Cause) -> "Inputs":
        """The same, with the rows that were left out for some causes back in."""
        return self._replace(
            omissions=tuple(one for one in self.omissions if one.cause not in causes)
        )

    def uncertainties(self, model: Model) -> dict[str, Any]:
        """The arguments that tell a model how far to trust each row."""
        if self.weights is None:
            return {}
        if self.is_stated:
            return {"sigma": self.sigma}
        if self.sigma is not None and isinstance(model, LinearModel):  # It may transform y.
            return {"sigma": self.sigma, "scale_to_scatter": True}
        return {"weights": self.weights}

    def attempt(self, model: Model) -> Outcome:
        """Fit a model, if it can be."""
        weights = self.uncertainties(model)
        leave_out = {omission.reason: omission.rows for omission in self.omissions}
        try:
            self._require_two_places()
            return Outcome(model.fit(self.x, self.y, self.y_name, leave_out=leave_out, **weights))
        except FitlensError as error:
            return Outcome(None, str(error))

    def _require_two_places(self) -> None:
        (name, x), *others = self.x.items()
        if others or x.dtype != float:
            return
        x = x[~(np.isnan(x) | np.isnan(self.kept_y))]
        if len(x) < 2:
            there = "is only one" if len(x) else "are none"
            raise FitlensError(f"A fit needs at least two points, and there {there} in use.")
        if x.min() == x.max():
            raise FitlensError(f"{name} is the same in every row in use, so nothing can be fitted.")
