"""The models that can be chosen. The fitter and the shown Python both follow a model's `call`."""

import re
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import fitlens
from fitlens import Fit
from fitlens.errors import FitlensError
from fitlens.models.curve_table import CURVES
from fitlens.tables import parse_cell

from .. import shapes
from ..fields import Choice, NewValue, Part, Several, Slider, State, Text, Toggle
from .data.columns import MOST_COLUMNS, ColumnField, PerColumn
from .data.shaping import Formula
from .data.sources import NAME

if TYPE_CHECKING:
    from fitlens.formulas.model_formula import ModelFormula

KINDS = {
    "line": "Line",
    "quadratic": "Quadratic",
    "cubic": "Cubic",
    "polynomial": "Polynomial",
    "terms": "Linear model",
    **{name: curve.title for name, curve in CURVES.items()},
    "formula": "Typed formula",
    "theil-sen": "Theil–Sen line",
    "given": "Typed line",
}
DEGREES = {"line": 1, "quadratic": 2, "cubic": 3}
ON_LOGS = [name for name, curve in CURVES.items() if curve.on_logs]

LONGEST_FORMULA = 500

LOG_X = Toggle("log_x", "Log x axis")
SHARED = Several("shared", "Shared by the groups", shapes.text(LONGEST_FORMULA), 30)


class Kind(Choice):
    """Choosing a model for doses puts them on a log axis."""

    def update(self, state: State, action: NewValue[str]) -> State:
        kind, logged = action["value"], [k for k, one in CURVES.items() if one.opens_on_log_axis]
        if kind in logged or self(state) in logged:
            state = LOG_X.set(state, kind in logged)
        return self.set(state, kind)


class Products(ColumnField[list[list[Formula]]]):
    """Terms, each of which is a product of expressions over columns."""

    def __init__(self, id: str, most: int) -> None:
        part = shapes.record(
            formula=shapes.text(10_000),
            names=shapes.list_of(NAME, 100, 1),
            columns=shapes.list_of(shapes.integer(0, MOST_COLUMNS - 1), 100, 1),
        )
        shape = shapes.list_of(shapes.list_of(part, 100, 1), most)
        super().__init__(id, [], shape, label="The model")

    def renumbered(self, state: State, new: Mapping[str, str]) -> list[list[Formula]]:
        return [
            [part | {"columns": [int(new[str(k)]) for k in part["columns"]]} for part in parts]
            for parts in self(state)
            if all(str(k) in new for part in parts for k in part["columns"])
        ]


KIND = Kind("model", "Model", KINDS, resets=[SHARED])
DEGREE = Slider("degree", "Degree", 4, 0, 15)
ORIGIN = Toggle("origin", "Through the origin")
METHOD = Choice("method", "Fit", {"direct": "Directly", "log": "On logs"}, resets=[SHARED])
FORMULA = Text("formula", "Formula", "a + b*x", resets=[SHARED])
START = Text("start", "Starting values")
GIVEN = Text("given", "Line", "intercept = 0, slope = 1")
RESPONSE, TERMS = Products("response", 1), Products("terms", 200)
REFERENCES = PerColumn[str]("references", shapes.text(10_000), label="The reference level")
FIELDS = (KIND, DEGREE, ORIGIN, METHOD, FORMULA, START, GIVEN, RESPONSE, TERMS, REFERENCES, SHARED)
PARTS: list[Part] = [*FIELDS]


class Model:
    """What is to be fitted, apart from the data. Models with the same settings are equal."""

    title: str
    takes_weights = True
    takes_several_predictors = False
    is_linear = False  # whether it is a sum of terms, with or without an intercept
    can_share = False  # whether it is a curve whose coefficients groups can share

    def call(self) -> partial[Any]:
        """The function of `fitlens` that fits it, with every argument but the data."""
        raise NotImplementedError

    def fit(self, x: dict[str, Any], y: Any, y_name: str, **options: Any) -> Fit:
        """Make the call."""
        fit: Fit = self.call()(x, y, y_name=y_name, **options)
        return fit

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))


class Polynomial(Model):
    """Powers of each numeric predictor up to a degree. Degree 1 is the line."""

    takes_several_predictors = is_linear = True

    def __init__(self, degree: int = 1, intercept: bool = True) -> None:
        self.degree, self.intercept = degree, intercept
        names = {0: "Mean only"} | {power: KINDS[kind] for kind, power in DEGREES.items()}
        self.title = names.get(degree, f"Degree {degree}") + " through the origin" * (not intercept)

    def call(self) -> partial[Any]:
        call = partial(fitlens.fit_linear)
        call = call if self.degree == 1 else partial(call, degree=self.degree)
        return call if self.intercept else partial(call, intercept=False)


class LinearModel(Model):
    """A formula in R's notation, and the reference level of any of its groups, by column."""

    title = KINDS["terms"]
    takes_several_predictors = is_linear = True

    def __init__(self, formula: "ModelFormula", reference: Mapping[str, str]) -> None:
        self.formula, self.reference = formula, tuple(reference.items())

    @property
    def intercept(self) -> bool:
        """Whether there is a constant term."""
        return self.formula.intercept

    def call(self) -> partial[Any]:
        text = str(self.formula)
        if len(text) > LONGEST_FORMULA:
            text = self.formula.abridged()
        call = partial(fitlens.fit_model, text)
        return partial(call, reference=dict(self.reference)) if self.reference else call

    def fit(self, x: dict[str, Any], y: Any, y_name: str, **options: Any) -> Fit:
        fit: fitlens.ModelFit = self.call()(x | {y_name: y}, **options)
        if fit.original_scale is None:
            raise FitlensError(
                f"{y_name} cannot be worked out from {fit.y_name}, so the model cannot be drawn. "
                "Compute that as a new column, and choose it as the Y variable."
            )
        return fit


class NamedCurve(Model):
    """One of `CURVES`, fitted directly or as a line through the logs."""

    def __init__(self, name: str, on_logs: bool = False) -> None:
        self.name, self.on_logs = name, on_logs
        self.title = KINDS[name] + " on logs" * on_logs
        self.is_line_in_logs = on_logs or name == "logarithmic"
        self.can_share = not self.is_line_in_logs

    def call(self) -> partial[Any]:
        call = partial(fitlens.fit_curve, self.name)
        return partial(call, method="log") if self.on_logs else call


class TypedFormula(Model):
    """A formula as the user wrote it, with any starting values."""

    title, takes_several_predictors = KINDS["formula"], True
    can_share = True

    def __init__(self, text: str, start: Mapping[str, float]) -> None:
        self.text, self.start = text, tuple(start.items())

    def call(self) -> partial[Any]:
        call = partial(fitlens.fit_curve, self.text)
        return partial(call, start=dict(self.start)) if self.start else call


class GroupedCurve(Model):
    """A curve for each group of the predictor `by`, with some coefficients `shared`."""

    def __init__(self, curve: Model, by: str, shared: list[str], reference: str | None) -> None:
        self.curve, self.by, self.shared, self.reference = curve, by, tuple(shared), reference
        self.title = f"{curve.title} for each {by}"
        self.takes_several_predictors = curve.takes_several_predictors

    def call(self) -> partial[Any]:
        call = self.curve.call()
        call = partial(call, shared=list(self.shared)) if self.shared else call
        return call if self.reference is None else partial(call, reference=self.reference)

    def fit(self, x: dict[str, Any], y: Any, y_name: str, **options: Any) -> Fit:
        groups = {name: column for name, column in x.items() if name == self.by}
        others = {name: column for name, column in x.items() if name != self.by}
        return super().fit(others, y, y_name, groups=groups or None, **options)


class TheilSen(Model):
    """The resistant line."""

    title, takes_weights = KINDS["theil-sen"], False

    def call(self) -> partial[Any]:
        return partial(fitlens.fit_theil_sen)


class TypedLine(Model):
    """A line of the user's own, which is scored and not fitted."""

    title = KINDS["given"]

    def __init__(self, intercept: float, slope: float) -> None:
        self.intercept, self.slope = intercept, slope

    def call(self) -> partial[Any]:
        return partial(fitlens.score_line, intercept=self.intercept, slope=self.slope)


def named_values(text: str) -> dict[str, float]:
    """Read "a = 500, k = 1e-4"."""
    before, *parts = re.split(r"([^\W\d]\w*)\s*[=:]", text)
    names, values = parts[::2], [parse_cell(part.strip(" ,;")) for part in parts[1::2]]
    if before.strip() or any(value != value for value in values):
        raise FitlensError("Give each value with its name, as in a = 500, k = 0.01.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise FitlensError(f"{twice[0]} is given more than once. Give it one value.")
    return dict(zip(names, map(float, values), strict=True))


def chosen_model(state: State) -> Model:
    """The model that the menu names. `Analysis.model` adds any terms or groups to it."""
    match kind := KIND(state):
        case "terms":
            return Polynomial(1, not ORIGIN(state))
        case "line" | "quadratic" | "cubic" | "polynomial":
            return Polynomial(DEGREES.get(kind, round(DEGREE(state))), not ORIGIN(state))
        case "formula":
            return TypedFormula(FORMULA(state), named_values(START(state)))
        case "theil-sen":
            return TheilSen()
        case "given":
            line = named_values(GIVEN(state))
            if line.keys() != {"intercept", "slope"}:
                raise FitlensError("Give the line as in intercept = 14, slope = −0.9.")
            return TypedLine(**line)
        case _:
            return NamedCurve(kind, kind in ON_LOGS and METHOD(state) == "log")
