"""Curves fitted by nonlinear least squares. Inference treats the curve as linear near its fit."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Self

import numpy as np

from ..errors import FitlensError
from ..formatting import format_number
from ..formulas.columns import renamed
from ..formulas.derivatives import jacobian
from ..formulas.equation import Equation, Text
from ..formulas.expressions import Node, evaluate
from ..formulas.notation import Formula
from ..formulas.source import as_r
from ..inputs import Columns, row_count
from ..notes import Note
from ..numerics import EPSILON, Array, is_constant, lazy, length, quiet
from ..sample import Sample
from ..solvers.influence import Influence
from ..solvers.levenberg_marquardt import Outcome, Problem, descend, settle
from ..solvers.starts import (
    least_root_sse,
    search_at_a_glance,
    search_formula,
    search_grid,
    search_near,
)
from .curve_table import CURVES, NamedCurve
from .fit import Fit
from .named_curves import OUT_OF_RANGE, Frame
from .scores import for_each_row

_REFITS = 100
_REFIT_CELLS = 200_000


class NonlinearFit(Fit):
    """The search runs on working coefficients, which `_report` turns into those that are shown."""

    def __init__(self, problem: Problem, outcome: Outcome, terms: tuple[str, ...]) -> None:
        self._problem, self._sample, self._terms = problem, problem.sample, terms
        self._rank, self._point = len(terms), outcome.point
        self._r_inverse = outcome.qr.r_inverse
        residuals = self._sample.y - self._predict(self._sample.x)
        residuals[np.abs(residuals) <= 2 * EPSILON * np.abs(self._sample.y)] = 0
        self._residuals = residuals if outcome.root_sse > outcome.noise else np.zeros(self.n)
        self._influence = Influence(outcome.qr, self._sample.weighted(self._residuals))
        values, self._conversion = self._report(self._point)
        reach = np.hypot.reduce(self._conversion @ self._r_inverse, axis=1)
        self._is_noise = np.abs(values) <= outcome.noise * reach
        self._coefficients = np.where(self._is_noise, 0, values)

    @staticmethod
    def _follow(near: Fit | None, problem: Problem, terms: Sequence[str]) -> Outcome | None:
        """The minimum next to that of `near`, if that is a fit with the same terms."""
        if isinstance(near, NonlinearFit) and near.terms == tuple(terms):
            return search_near(problem, terms, near._point)
        return None

    def _report(self, point: Array) -> tuple[Array, Array]:
        """The reported coefficients, and their derivatives by the working ones."""
        return point, np.eye(len(point))

    def _predict(self, columns: Columns) -> Array:
        return np.asarray(evaluate(self._problem.expression, columns, self._point))

    def _r_inverse_times(self, step: float) -> Array:
        return self._conversion @ (self._r_inverse * (step / self._problem.unit))

    def _rows_of_q(self, columns: Columns) -> Array:
        expression, shape = self._problem.expression, (row_count(columns),)
        slopes = jacobian(expression, columns, self._point, range(self._rank), shape)[1]
        return self._r_inverse.T @ (slopes / self._problem.unit)

    @quiet
    def distance_to(self, y: Array) -> float:
        """√SSE of this curve fitted to other y, even if that leaves a coefficient undecided."""
        problem = self._problem.on(self._sample._replace(y=y))
        return min(least_root_sse(problem, self._point), super().distance_to(y))

    @lazy
    def _leave_one_out(self) -> tuple[Array, Array]:
        """There is no closed form, so refit. In large data only the most influential rows are
        refitted; for the others, one Gauss–Newton step is already very close."""
        coefficients = super()._coefficients_without.copy()
        residuals = super()._deleted_residuals.copy()
        sample, expression = self._sample, self._problem.expression
        ranking = np.argsort(-np.nan_to_num(self._influence.cooks_distance), kind="stable")
        for row in ranking[: min(_REFITS, _REFIT_CELLS // self.n)]:
            if math.isnan(residuals[row]):
                continue
            rest = self._problem.on(sample.drop(np.arange(self.n) == row, ""))
            outcome = settle(rest, descend(rest, self._point, 100))
            point = outcome.point if outcome.converged else outcome.point * np.nan
            coefficients[row] = self._report(point)[0]
            at_row = {name: column[row] for name, column in sample.x.items()}
            residuals[row] = sample.y[row] - evaluate(expression, at_row, point)
        return coefficients, residuals

    @for_each_row
    def coefficients_without(self) -> Array:
        """The coefficients of the fit without each row: rows × terms."""
        return self._leave_one_out[0]

    @for_each_row
    def deleted_residuals(self) -> Array:
        """Each y minus its prediction by the fit without it."""
        return self._leave_one_out[1]

    @lazy
    def _root_press(self) -> float:
        return length(self._sample.weighted(self._leave_one_out[1]))

    @property
    def _shown(self) -> Formula:
        return Formula(self._equation.expression, self._terms)

    @lazy
    def formula(self) -> str:
        """How the formula was read, with every product and bracket written out."""
        return self._written(self._shown)

    def _written(self, shown: Formula) -> str:
        for name in {*shown.coefficients} & {*self.predictors}:  # y = mx + b, for a column called m
            shown = shown._replace(expression=renamed(shown.expression, name, "x"))
        return f"{self.y_name} = {Text(15).write(shown.named())}"

    @lazy
    def r_formula(self) -> str:
        """The right side of the formula in base R, for nls()."""
        return as_r(self._shown._replace(coefficients=tuple(self.r_start)).named())

    @property
    def r_start(self) -> dict[str, float]:
        """The value of each coefficient of `r_formula`. One with a column's name gains a dot."""
        columns = {self.y_name, *self.predictors}
        names = [name + "." * (name in columns) for name in self._terms]
        return dict(zip(names, self._equation.values.tolist(), strict=True))

    def _model_notes(self) -> Iterator[Note]:
        yield Note(
            f"Fitted directly, by least squares on {self.y_name}; R² and s are on that same scale. "
            "Standard errors and intervals are approximate, as for any nonlinear curve.",
            "method",
        )

    def _reasons_r2_differs(self) -> Iterator[str]:
        yield "nonlinear"
        if self._sample.single_x is None:
            yield "several predictors"


class FormulaFit(NonlinearFit):
    """A formula, searched for from `start`, which is NaN where there is none.

    If it is a named curve's formula, that curve's conventions apply.
    """

    def __init__(
        self,
        sample: Sample,
        formula: Formula,
        start: Array,
        curve: NamedCurve | None = None,
        near: Fit | None = None,
    ) -> None:
        expression, names = self._formula = formula
        sample.require_rows(len(names), f"A curve with {len(names)} coefficients")
        self._curve, problem = curve, Problem(expression, len(names), sample)
        outcome = self._follow(near, problem, names)
        if not outcome and curve and curve.guesses and np.isnan(start).all():
            grid = product(*curve.guesses(*sample.x.values()))
            outcome = search_at_a_glance(problem, np.array(list(grid), dtype=float))
        outcome = outcome or search_formula(problem, names, start)
        if curve and curve.conventional:
            point = np.array(curve.conventional(*outcome.point))
            outcome = outcome if (point == outcome.point).all() else settle(problem, point)
        super().__init__(problem, outcome, names)
        self._equation = Equation(expression, self._coefficients)
        self._positive = [names.index(name) for name in curve.positive] if curve else []

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._formula, self._point, self._curve)

    def _model_notes(self) -> Iterator[Note]:
        yield from super()._model_notes()
        if self._curve:
            yield from _cautions(self._curve, self)


class NamedFit(NonlinearFit):
    """A named curve, fitted in its working form."""

    def __init__(self, sample: Sample, name: str, near: Fit | None = None) -> None:
        require_spread(sample, name)
        self._name, self._frame = name, Frame(name, sample)
        names = self._frame.names
        self._reported = self._frame.reported(self._frame.zero)
        problem = Problem(self._frame.working(), len(names), sample)
        outcome = self._follow(near, problem, names)
        outcome = outcome or search_grid(problem, names, self._frame.guesses())
        super().__init__(problem, outcome, names)

    def _report(self, point: Array) -> tuple[Array, Array]:
        return _convert(self._reported, point)

    @property
    def curve_name(self) -> str | None:
        return self._name

    def coefficients_from(self, origin: float) -> Array:
        """The coefficients if x is measured from this origin."""
        return _convert(self._frame.reported(origin), self._point)[0]

    @lazy
    def _origin(self) -> float:
        """Where the equation measures x from: a round number, unless a would then overflow."""
        is_finite = np.isfinite(self.coefficients_from(self._frame.origin)).all()
        return self._frame.origin if is_finite else self._frame.edge

    @lazy
    def _equation(self) -> Equation:
        values = np.where(self._is_noise, 0, self.coefficients_from(self._origin))
        return Equation(self._frame.shown(self._origin), values)

    def _refit(self, sample: Sample) -> Self:
        return type(self)(sample, self._name)

    def _model_notes(self) -> Iterator[Note]:
        yield from super()._model_notes()
        if np.isnan(self._coefficients).any():
            yield OUT_OF_RANGE
        yield from _cautions(self._frame.curve, self)

    @property
    def origin_note(self) -> Note | None:
        """Why `equation` and `coefficients` show different numbers, if they do."""
        if not self._frame.zero or self._origin == self._frame.zero:
            return super().origin_note
        name, origin = self.predictors[0], format_number(self._origin, 15, trim=True)
        return Note(
            f"The equation is written in ({name}/{origin}), so that it needs fewer digits. The "
            f"coefficients are for {name} itself, and give the same curve.",
            "origin",
        )


def require_spread(sample: Sample, name: str) -> None:
    """Raise unless the sample has enough rows, and one x that varies, for the named curve."""
    purpose = f"The {name} curve"
    sample.require_rows(2, purpose)
    if is_constant(sample.only_x(purpose)):
        raise FitlensError(
            f"{next(iter(sample.x))} does not vary, so it cannot shape a curve. "
            "Choose another predictor.",
            "constant",
        )
    sample.require_rows(len(CURVES[name].coefficients), purpose)


def _cautions(curve: NamedCurve, fit: Fit) -> Iterator[Note]:
    if curve.caution and (text := curve.caution(fit.sample.single_x, *fit.coefficients)):
        yield Note(text, "caution")


def _convert(formulas: list[Node], point: Array) -> tuple[Array, Array]:
    parts = [jacobian(formula, {}, point, range(len(point)), ()) for formula in formulas]
    values = np.array([value for value, _ in parts])
    vanished = (np.abs(values) < 1e-300) & (point != 0) & (np.arange(len(point)) == 0)
    values[vanished | (np.abs(values) > 1e300)] = np.nan
    return values, np.array([slopes for _, slopes in parts])
