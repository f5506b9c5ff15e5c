"""A fit as the questions see it: its variables, their units, and the places to ask about."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.formatting import format_list

from ..marks import Array
from ..workbench import settings, values, variables
from ..workbench.analysis import Analysis
from ..workbench.data.edits import Rows
from ..workbench.inputs import own_scale
from ..workbench.models import GroupedCurve, Model, NamedCurve, Polynomial, TypedFormula
from .keys import Key, Value
from .state import Question


class Posed(NamedTuple):
    """A question in words, with its key."""

    prompt: str
    key: Key


def require(condition: object, reason: str) -> None:
    """Refuse a question that does not suit the fit."""
    if not condition:
        raise FitlensError(reason)


class _Following(Model):
    """A curve that starts from its fit to very similar data, which is far quicker than a search."""

    def __init__(self, curve: Model, near: Fit) -> None:
        self.curve, self.near = curve, near

    def fit(self, x: dict[str, Any], y: Any, y_name: str, **options: Any) -> Fit:
        return self.curve.fit(x, y, y_name, near=self.near, **options)


class Problem:
    """An analysis that has a fit. Every answer comes from that fit, as the screen's numbers do.

    If the fit is of log(y) or the like, `y_name` is that, and only `in_units` predicts y itself.
    A student's own data are `near` the class's fit.
    """

    def __init__(self, analysis: Analysis, near: Fit | None = None) -> None:
        if near and isinstance(analysis.model, NamedCurve | TypedFormula | GroupedCurve):
            fit, problem = analysis.inputs.attempt(_Following(analysis.model, near))
        else:
            fit, problem = analysis.fit, analysis.problem
        if fit is None:
            raise FitlensError(f"There is no fit to ask about. {problem}")
        self.analysis, self.fit, self.sheet = analysis, fit, analysis.sheet
        self.level = settings.level(analysis.state)
        self.x_name, self.y_name = analysis.x_name, self.fit.y_name
        self.in_units = own_scale(self.fit)
        self.is_transformed = self.in_units is not self.fit
        self.y_unit = self.unit_of(analysis.y_column)
        self.unit = "" if self.is_transformed else self.y_unit

    def unit_of(self, column: int) -> str:
        """A column's unit, as the screen's sentences have it."""
        return variables.of_column(self.analysis, column).unit

    def require_line(self) -> None:
        """Refuse any fit but a straight line."""
        require(self.fit.is_straight_line, "It needs a straight line.")

    def require_inference(self) -> None:
        """Refuse a fit that has no tests, intervals or influence."""
        require(
            self.fit.is_least_squares and self.fit.s, "It needs a least-squares fit with scatter."
        )

    def numbers_of(self, column: int) -> Array:
        """A column's values in the rows that are fitted."""
        require(self.sheet.kind(column) == "number", f"{self.sheet.names[column]} is not a number.")
        return self.sheet.values(column)[self.fit.used]

    @cached_property
    def cells_of_y(self) -> dict[str, tuple[Rows, list[str]]]:
        """Where y is entered, as edits name it: each column, its fitted rows, and their names.

        There are several columns if y is a stack. The fitted rows are counted among themselves.
        """
        found: dict[str, dict[int, str]] = {}
        for place, row in enumerate(np.flatnonzero(self.fit.used).tolist()):
            file_row, column = self.sheet.origin(row, self.analysis.y_column)
            found.setdefault(str(column), {})[place] = str(file_row)
        return {k: (np.array([*rows]), [*rows.values()]) for k, rows in found.items()}

    @cached_property
    def swapped(self) -> Fit | None:
        """The line of x on y, if this fit is a line in y itself."""
        if self.is_transformed or not self.fit.is_straight_line:
            return None
        inputs, analysis = self.analysis.inputs, self.analysis
        swapped = inputs._replace(x={self.y_name: inputs.y}, y=analysis.x, y_name=self.x_name)
        return swapped.attempt(Polynomial()).fit

    @property
    def scale(self) -> str:
        """The words, if any are needed, for the scale of R², s and the residuals."""
        return f", on the scale of {self.y_name}" * bool(self.in_units.log_fit)

    @property
    def zeros(self) -> str:
        """Where the coefficients measure x from, if the equation on screen does otherwise."""
        kinds = {name: self.sheet.kind(k) for k, name in enumerate(self.sheet.names)}
        zeros = [
            f"{name} measured from {'1 January 1970' if kinds.get(name) == 'date' else 0}"
            for name in self.fit.origins
        ]
        return f", with {format_list(zeros)}" if zeros else ""

    @property
    def wrong_dfs(self) -> list[int]:
        """The degrees of freedom that might be used by mistake."""
        n, right = self.fit.n, self.fit.df_residual
        return [df for df in (n, n - 1, n - 2) if 0 < df != right]

    def logs(self, value: Value) -> list[Value | None]:
        """A value of y as it stood before the log was undone, if the fit was made on logs."""
        is_on_logs = self.in_units.log_fit and np.min(value) > 0
        return [np.log(value), np.log10(value)] if is_on_logs else []

    def term(self, question: Question) -> int:
        """The position of the coefficient that a question names, or else of the last."""
        term = question.get("term") or self.fit.terms[-1]
        require(term in self.fit.terms, f"The model has no term “{term}”. Choose another.")
        return self.fit.terms.index(term)

    def term_name(self, term: int) -> str:
        """As in "the slope" or "the coefficient of Age²"."""
        kind, name = self.fit.term_kinds[term], self.fit.terms[term]
        if kind == "intercept" or self.fit.is_straight_line:
            return "the intercept" if kind == "intercept" else "the slope"

        return f"the coefficient {name}" if kind == "parameter" else f"the coefficient of {name}"

    def row(self, question: Question) -> int:
        """The row that a question names."""
        row = question.get("row") or 0
        is_used = row < len(self.fit.used) and self.fit.used[row]
        require(is_used, f"The fit does not use row {row + 1}. Choose another.")
        return row

    @property
    def predictors(self) -> dict[str, int]:
        """The columns that a prediction needs, by name."""
        names = self.sheet.names
        require(set(self.fit.predictors) <= set(names), "The model’s predictors are not columns.")
        return {name: names.index(name) for name in self.fit.predictors}

    def factor(self, column: int) -> float:
        """What turns a column's values into the units of the fit."""
        return self.analysis.x_factor if column == self.analysis.x_column else 1

    def place(self, question: Question) -> dict[str, Any]:
        """The predictors' values that a question names, as a row for the fit to predict."""
        at, place = question.get("at") or {}, {}
        for name, column in self.predictors.items():
            is_text = self.sheet.kind(column) == "text"
            require(name in at and isinstance(at[name], str) == is_text, f"Give a value of {name}.")
            place[name] = np.array([at[name] if is_text else float(at[name]) * self.factor(column)])
        return place

    def place_in_words(self, place: dict[str, Any]) -> str:
        """As in "Age is 7 and Colour is red"."""
        return format_list(
            f"{name} is {self.written(column, place[name][0])}"
            for name, column in self.predictors.items()
        )

    def written(self, column: int, value: Any) -> str:
        """A predictor's value, in the units of the fit, as its column would show it."""
        if isinstance(value, str):
            return value
        return values.written(self.analysis, column, float(value), exact=True)

    def is_within(self, place: dict[str, Any]) -> bool:
        """Whether the data reach a place on every side."""
        columns = ((x, place[name][0]) for name, x in self.fit.sample.x.items() if x.dtype == float)
        return all(x.min() <= value <= x.max() for x, value in columns)
