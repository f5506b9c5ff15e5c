"""A fit as the checks see it."""

import numpy as np

from ..formatting import format_rows, listed, shortened
from ..models.fit import Fit
from ..models.linear import LinearFit
from ..numerics import Array, Indices
from ..sample import Column, Columns, is_text
from .finding import Remedy


class Subject:
    """A fit on the scale that it was fitted on, with what a finding may say and offer.

    A group's own fit has the fit of all the rows as its `whole`, to which a remedy must apply.
    """

    def __init__(self, fit: Fit, whole: Fit, row_names: Column | None) -> None:
        self.fit = fit.log_fit or fit
        self.is_on_logs = fit.log_fit is not None
        self.is_given = not fit.is_least_squares
        self._whole, self._row_names = whole, row_names
        self.data, self.sample = fit.sample, self.fit.sample
        self.fitted = self.fit.fitted[self.fit.used]
        least_squares = LinearFit(self.sample, 1, True) if self.is_given else self.fit
        self.influence = least_squares.influence
        self.misses = self.fit.influence.weighted_residuals
        self.is_linear = isinstance(least_squares, LinearFit)
        self.takes_terms = type(fit) is LinearFit
        self.has_intercept = isinstance(least_squares, LinearFit) and least_squares.has_intercept
        self.variables: Columns = (
            self.fit.design.sample.x if isinstance(self.fit, LinearFit) else self.sample.x
        )
        self.columns = dict(zip(self.variables, ((name,) for name in fit.predictors), strict=True))
        self.numeric: dict[str, Array] = {
            name: values for name, values in self.variables.items() if not is_text(values)
        }

    def rows(self, positions: Indices) -> tuple[int, ...]:
        """The input rows at these positions among the usable rows."""
        return tuple(np.flatnonzero(self.fit.used)[positions].tolist())

    def name_rows(self, positions: Indices, capital: bool = False) -> str:
        """'rows 3 and 4', or 'California (row 48)' for one row with a name of its own."""
        rows, names = self.rows(positions), self._row_names
        if len(rows) > 1:
            text = f"rows {listed([row + 1 for row in rows], 4)}"
        elif names is not None and names[rows[0]] and (names == names[rows[0]]).sum() == 1:
            return f"{shortened(str(names[rows[0]]))} ({format_rows(rows)})"
        else:
            text = format_rows(rows)
        return text.capitalize() if capital else text

    def log_y(self) -> tuple[Remedy, ...]:
        """The logarithm of y as a remedy, if y has one and the model can take it."""
        applies = self.takes_terms and not self.is_on_logs and self._whole.sample.y.min() > 0
        return (Remedy("log y", self.fit.y_name),) if applies else ()

    def weights(self, variable: str) -> tuple[Remedy, ...]:
        """Weights of 1/x² as a remedy, if the variable is a positive column and there are none."""
        x = self._whole.sample.x.get(variable)
        applies = x is not None and x.min() > 0 and self.sample.weights is None
        return (Remedy("weights", variable, -2),) if applies and not self.is_given else ()
