"""The result of fitting any model."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..errors import ConvergenceError, FitlensError
from ..formatting import Summary, format_list, format_number, format_p, state_p
from ..formulas.equation import Equation, Latex, Spreadsheet, Text, default_cell
from ..formulas.expressions import Node, evaluate, shifted
from ..inputs import Values, as_numbers
from ..notes import Note
from ..numerics import Array, finite_or_nan, is_constant, lazy, length, quiet
from ..sample import Sample
from ..solvers.influence import Influence
from ..solvers.terms import polynomial_effects
from .anova import Anova
from .coefficients import Coefficients
from .r_squared import R2Definition, definitions, r2_with_intercept
from .scores import for_each_row

if TYPE_CHECKING:
    from .calibration import InversePrediction
    from .detection import Convention, DetectionLimits

_STATED = (
    "Standard errors come from the stated uncertainties, and are not rescaled to the scatter. "
    "Tests and intervals use the normal curve."
)


class Fit(Coefficients):
    """A fitted model. Everything beyond the coefficients is computed when first asked for.

    X holds the terms or, for a curve, its derivatives by each coefficient, and √W·X = QR.
    """

    # What each kind of model supplies

    _equation: Equation
    _ln = "ln"  # what the equation calls a natural logarithm

    def _refit(self, sample: Sample) -> Self:
        raise NotImplementedError

    def _model_notes(self) -> Iterator[str]:
        raise NotImplementedError

    # Calibration

    @quiet
    def inverse_predict(
        self,
        y: Values | float,
        level: float = 0.95,
        weight: float | None = None,
        *,
        sigma: float | None = None,
    ) -> "InversePrediction":
        """The x behind one or more measurements of y on the same unknown, with its interval."""
        from .calibration import inverse_predict

        if self._sample.has_sigma or sigma is not None:
            measured = as_numbers(y, self.y_name)
            centre = np.array([np.nansum(measured) / np.isfinite(measured).sum()])
            weight = float(self._new_weights(centre, weight, sigma)[0])
        return inverse_predict(self, y, level, weight)

    def detection_limits(
        self, convention: "Convention | None" = None, blanks: Values | None = None
    ) -> "DetectionLimits":
        """A calibration line's limits of detection, 3.3σ/slope, and of quantification, 10σ/slope.

        σ is the "residual" standard deviation, the standard error of the "intercept", or the
        standard deviation of some "blanks". A weighted line has no one residual σ, so it defaults
        to the intercept's.
        """
        from .detection import detection_limits

        if not (self.is_straight_line and self.is_least_squares):
            raise FitlensError("Limits of detection need a straight least-squares line. Fit one.")
        weights = self._sample.weights
        even = weights is None or is_constant(weights)
        residual = self._sigma / math.sqrt(1 if weights is None else weights[0]) if even else None
        intercept = self.standard_errors[0] if self.term_kinds[0] == "intercept" else None
        return detection_limits(self._coefficients[-1], residual, intercept, convention, blanks)

    # Rows

    @property
    def is_least_squares(self) -> bool:
        """False of a line placed by hand or by Theil–Sen, which has no inference or influence."""
        return True

    @property
    def influence(self) -> Influence:
        """The QR factors, weighted residuals and diagnostics of the usable rows only."""
        return self._influence

    @for_each_row
    def leverage(self) -> Array:
        """h = w·xᵀ(XᵀWX)⁻¹x for each input row: the weight of its own y in its ŷ."""
        return self._influence.leverage

    @for_each_row
    def standardised_residuals(self) -> Array:
        """√w·e / (s·√(1 − h)) for each input row."""
        return self._influence.standardised

    @for_each_row
    def studentised_residuals(self) -> Array:
        """As `standardised_residuals`, with the s of the fit without the row."""
        return self._influence.studentised

    @for_each_row
    def cooks_distance(self) -> Array:
        """How far the whole fit moves without each row: z²·h / (p·(1 − h)), for standardised z."""
        return self._influence.cooks_distance

    @for_each_row
    def dffits(self) -> Array:
        """How far each row moves its own ŷ, in standard errors: studentised × √(h/(1 − h))."""
        return self._influence.dffits

    @lazy
    def _coefficients_without(self) -> Array:
        return self._coefficients - (self._r_inverse_times(1.0) @ self._influence.steps()).T

    @lazy
    def _deleted_residuals(self) -> Array:
        return self._residuals / self._influence.one_minus_leverage

    @for_each_row
    def coefficients_without(self) -> Array:
        """The coefficients of the fit without each row: rows × terms."""
        return finite_or_nan(self._coefficients_without)

    @for_each_row
    def deleted_residuals(self) -> Array:
        """Each y minus its prediction by the fit without it."""
        return finite_or_nan(self._deleted_residuals)

    @lazy
    def _root_press(self) -> float:
        return length(self._sample.weighted(self._deleted_residuals))

    @property
    def press(self) -> float | None:
        """The sum of squared deleted residuals."""
        return self._error._replace(root=self._root_press).ss

    @property
    def predicted_r2(self) -> float | None:
        """1 − PRESS/SST: R² when each row is predicted from the others."""
        return self._share_explained(self._root_press)

    @quiet
    def without(self, rows: int | Values) -> Self:
        """The same model without some rows (indices from 0). The others keep their places."""
        return self._refit(
            self._sample.drop(self._sample.row_mask(rows), "of an exclusion", "excluded")
        )

    # Checks on the model

    @property
    def curve_name(self) -> str | None:
        """The key in `CURVES`, for a curve such as "power" that has a fitter of its own."""
        return None

    @property
    def log_fit(self) -> "Fit | None":
        """The regression on the logs, or on another function of y, if the model was fitted so."""
        return None

    @property
    def original_scale(self) -> "Fit | None":
        """The fit as it predicts y itself: this one, unless its formula is as in log(y) ~ x."""
        return self

    @quiet
    def distance_to(self, y: Array) -> float:
        """√SSE of this model when fitted to other values of y, one for each usable row."""
        try:
            return self._refit(self._sample._replace(y=y))._error.root
        except ConvergenceError:
            return math.inf

    @lazy
    def lack_of_fit(self) -> Anova | None:
        """The curve's misses tested against the scatter among repeats; None without repeats."""
        from .lack_of_fit import lack_of_fit

        return lack_of_fit(self._sample, self._residuals, self._rank)

    @lazy
    def r2_definitions(self) -> tuple[R2Definition, ...]:
        """Kvålseth's nine definitions of R², in his order."""
        return definitions(self._sample, self._residuals, self._fitted, self.r2, self._linear_r2)

    @lazy
    def _linear_r2(self) -> float | None:
        """R² of the linear regression behind the fit, with an intercept."""
        return r2_with_intercept(self._sample, polynomial_effects(self._sample.x, 1))

    # Words

    @lazy
    def origins(self) -> dict[str, float]:
        """The x₀ of each predictor that `equation` writes as (x − x₀), being far from zero."""
        expression, values = self._equation
        if np.array_equal(np.nan_to_num(values), np.nan_to_num(self._coefficients)):
            return {}
        pairs = (node.operands for node in expression.walk() if node.kind == "-")
        return {x.value: x0.value for x, x0 in pairs if (x.kind, x0.kind) == ("variable", "number")}

    @lazy
    def _digits(self) -> int:
        if (x := self._sample.single_x) is None:
            step = max(1, self.n // 20)
            probes = {name: column[::step] for name, column in self._sample.x.items()}
        else:
            low, high = x.min(), x.max()
            probes = {self.predictors[0]: low + (high - low) * np.arange(-2, 11) / 8}
        return self._equation.digits_needed(probes)

    @lazy
    def equation(self) -> str:
        """The equation, with enough digits to give the predictions."""
        return f"{self.y_name} = {self._equation.write(Text(self._digits, self._ln))}"

    @property
    def expression(self) -> Node:
        """ŷ as a tree of the predictors and of the coefficients, which go by their index."""
        return self._equation.expression

    @property
    def equations(self) -> dict[str, str]:
        """Each group's own equation, where a curve is fitted to groups together."""
        return {}

    @quiet
    def predict_as_written(self, x: Any) -> Array:
        """What `equation` gives at new x, with its coefficients rounded as they are written."""
        expression, values = self._equation
        rounded = [float(f"{value:.{self._digits}g}") for value in values.tolist()]
        return np.atleast_1d(evaluate(expression, self._new_columns(x), rounded))

    @lazy
    def latex(self) -> str:
        """The equation in LaTeX."""
        style = Latex(self._digits, self._ln)
        return f"{style.variable(self.y_name)} = {self._equation.write(style)}"

    def as_function(self) -> Callable[[Array], Array]:
        """ŷ as a function of the one predictor. It holds no data, so it is small enough to keep."""
        (expression, values), names = self._equation, self.predictors

        def curve(x: Array) -> Array:
            return finite_or_nan(evaluate(expression, dict.fromkeys(names, x), values) + 0 * x)

        return quiet(curve)

    def spreadsheet_formula(self, cells: Mapping[str, str] | str | None = None) -> str:
        """The equation at full precision. The predictors are in A2, B2, … unless `cells` says."""
        given = {self.predictors[0]: cells} if isinstance(cells, str) else cells or {}
        addresses = {
            name: given.get(name, default_cell(index)) for index, name in enumerate(self.predictors)
        }
        for address in addresses.values():
            if not re.fullmatch(r"\$?[A-Za-z]{1,3}\$?[0-9]+", address):
                raise FitlensError(f"{address!r} is not a cell address. Give one such as A2.")
        return "=" + self._equation.write(Spreadsheet(addresses))

    @lazy
    def notes(self) -> tuple[Note, ...]:
        """What was left out, what is undefined and why, and which conventions apply."""
        notes = self._sample.notes
        notes += [n if isinstance(n, Note) else Note(n, "method") for n in self._model_notes()]
        if self._sample.has_sigma:
            notes.append(Note(_STATED, "method"))
        return (*notes, *(Note(text, "undefined") for text in self._undefined_notes()))

    @property
    def origin_note(self) -> Note | None:
        """Why `equation` and `coefficients` show different numbers, if they do."""
        if not self.origins:
            return None
        shifts = [Text(15).write(shifted(name, origin)) for name, origin in self.origins.items()]
        return Note(
            f"The equation is written in {format_list(f'({shift})' for shift in shifts)}, so that "
            f"it needs fewer digits. The coefficients are for {format_list(self.origins)} "
            "measured from 0, and give the same curve.",
            "origin",
        )

    def _undefined_notes(self) -> Iterator[str]:
        if not self._total.root:
            yield f"{self.y_name} does not vary, so r, R² and the test of the slope are undefined."
        elif self.sst is None or self.sse is None:
            yield "The sums of squares are beyond 1e±307, so they are undefined. Change y's units."
        stated = self._sample.has_sigma
        if not self.df_residual:
            lost = "the test of χ²" if stated else "standard errors, tests, intervals"
            yield (
                "There are as many coefficients as rows, so no degrees of freedom are left: s, "
                f"{lost}, adjusted R² and diagnostics are undefined."
            )
        elif not self._error.root and self._total.root:
            yield (
                "The fit passes through every point. With no scatter to compare against, "
                f"{'F' if stated else 't, F, p, AIC'}, standardised residuals and Cook's "
                "distance are undefined."
            )
        elif self._error.root:
            yield from self._influence_notes()

    def _influence_notes(self) -> Iterator[str]:
        influence, name_rows = self._influence, self._sample.name_rows
        if (pinned := np.isnan(influence.one_minus_leverage)).any():
            what = "the slope" if self.is_straight_line else "part of the fit"
            which = "it" if pinned.sum() == 1 else "each"
            yield (
                f"Leverage is 1 in {name_rows(pinned)}: {which} alone sets {what}, so its "
                "standardised residual and Cook's distance are undefined, and so is PRESS."
            )
        if influence.df == 1:
            yield "With 1 error degree of freedom, studentised residuals and DFFITS are undefined."
        elif (alone := influence.s_without == 0).any():
            yield (
                f"Without {name_rows(alone)} the fit is perfect, so the studentised residual and "
                "DFFITS there are undefined."
            )

    def _summary(self) -> Summary:
        stated = self._sample.has_sigma
        rows = [["Term", "Estimate", "SE", "z" if stated else "t", "p"]]
        columns = self.coefficients, self.standard_errors, self.t_values, self.p_values
        for term, *numbers, p in zip(self.terms, *columns, strict=True):
            rows.append([term, *map(format_number, numbers), format_p(p)])
        scores = {"n": self.n, "s": self.s, "R²": self.r2, "adjusted R²": self.adjusted_r2}
        if self.is_straight_line:
            scores["r" if self._sample.weights is None else "unweighted r"] = self.r
        lines = [", ".join(f"{name} = {format_number(value)}" for name, value in scores.items())]
        if stated:
            chi2 = format_number(self.chi2)
            lines.append(f"χ² = {chi2} on {self.df_residual} df, {state_p(self.chi2_p_value)}")
        return Summary(
            self.equation, rows, [*lines, *filter(None, [self.origin_note]), *self.notes]
        )

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()
