"""A fit as the checks see it."""

from collections.abc import Mapping

import numpy as np

from ..formatting import format_rows, listed, shortened
from ..inputs import Column, Columns, is_text
from ..models.fit import Fit
from ..models.linear import LinearFit
from ..numerics import Array, Indices, lazy


class Subject:
    """A fit on the scale that it was fitted on, with what a finding may say of it.

    A group's own fit has the fit of all the rows as its `whole`, to which a remedy must apply.
    `groups` numbers the usable rows by each column of groups that the model lacks.
    """

    def __init__(
        self,
        fit: Fit,
        whole: Fit,
        row_names: Column | None,
        groups: Mapping[str, Indices] | None = None,
    ) -> None:
        self.fit = model = fit.log_fit or fit
        self.data, self.sample = fit.sample, model.sample
        self.scale = f"on the scale of {model.y_name}" if fit.log_fit else ""
        self.misses = model.influence.weighted_residuals  # weighted, and of the fit itself
        self.whole, self.groups, self._row_names = whole, groups or {}, row_names
        self.is_transformed = bool(self.scale) or model.original_scale is not model
        self.curve = fit.curve_name

        # The tests belong to least squares, so a given line is tested through that line.
        self.is_given = not fit.is_least_squares
        tested = LinearFit(self.sample, 1, True) if self.is_given else model
        self.influence = tested.influence
        linear = tested if isinstance(tested, LinearFit) else None
        self.is_linear = linear is not None
        self.has_intercept = linear is not None and linear.has_intercept
        self.takes_terms = (
            self.is_linear and not self.is_given and "parameter" not in fit.term_kinds
        )

        # A variable is a predictor as the model uses it: log(area), from the column area.
        self.variables: Columns = linear.design.sample.x if linear else self.sample.x
        self.columns = {
            name: linear.columns_of(name) if linear else (name,) for name in self.variables
        }
        if len(fit.predictors) == 1:
            self.columns = dict.fromkeys(self.variables, fit.predictors)
        self.numeric: dict[str, Array] = {
            name: values for name, values in self.variables.items() if not is_text(values)
        }

    @lazy
    def fitted(self) -> Array:
        """ŷ in the usable rows."""
        return self.fit.fitted[self.fit.used]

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
