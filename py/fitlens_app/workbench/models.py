"""The models that can be chosen. The fitter and the shown Python both follow a model's `call`."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import fitlens
from fitlens.errors import FitlensError
from fitlens.models.curve_table import CURVES
from fitlens.tables import parse_cell

from ..fields import Choice, Part, Slider, State, Text, Toggle

KINDS = {
    "line": "Line",
    "quadratic": "Quadratic",
    "cubic": "Cubic",
    "polynomial": "Polynomial",
    **{name: curve.title for name, curve in CURVES.items()},
    "formula": "Typed formula",
    "theil-sen": "Theil–Sen line",
    "given": "Typed line",
}
DEGREES = {"line": 1, "quadratic": 2, "cubic": 3}
ON_LOGS = [name for name, curve in CURVES.items() if curve.on_logs]

KIND = Choice("model", "Model", KINDS)
DEGREE = Slider("degree", "Degree", 4, 0, 15)
ORIGIN = Toggle("origin", "Through the origin")
METHOD = Choice("method", "Fit", {"direct": "Directly", "log": "On logs"})
FORMULA = Text("formula", "Formula", "a + b*x")
START = Text("start", "Starting values")
GIVEN = Text("given", "Line", "intercept = 0, slope = 1")
PARTS: list[Part] = [KIND, DEGREE, ORIGIN, METHOD, FORMULA, START, GIVEN]


class Model:
    """What is to be fitted, apart from the data. Models with the same settings are equal."""

    title: str
    takes_weights = True
    takes_several_predictors = False

    def call(self) -> partial[Any]:
        """The function of `fitlens` that fits it, with every argument but the data."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))


class Polynomial(Model):
    """Powers of each numeric predictor up to a degree. Degree 1 is the line."""

    takes_several_predictors = True

    def __init__(self, degree: int = 1, intercept: bool = True) -> None:
        self.degree, self.intercept = degree, intercept
        names = {0: "Mean only"} | {power: KINDS[kind] for kind, power in DEGREES.items()}
        self.title = names.get(degree, f"Degree {degree}") + " through the origin" * (not intercept)

    def call(self) -> partial[Any]:
        call = partial(fitlens.fit_linear)
        call = call if self.degree == 1 else partial(call, degree=self.degree)
        return call if self.intercept else partial(call, intercept=False)


class NamedCurve(Model):
    """One of `CURVES`, fitted directly or as a line through the logs."""

    def __init__(self, name: str, on_logs: bool = False) -> None:
        self.name, self.on_logs = name, on_logs
        self.title = KINDS[name] + " on logs" * on_logs

    def call(self) -> partial[Any]:
        call = partial(fitlens.fit_curve, self.name)
        return partial(call, method="log") if self.on_logs else call


class TypedFormula(Model):
    """A formula as the user wrote it, with any starting values."""

    title, takes_several_predictors = KINDS["formula"], True

    def __init__(self, text: str, start: Mapping[str, float]) -> None:
        self.text, self.start = text, tuple(start.items())

    def call(self) -> partial[Any]:
        call = partial(fitlens.fit_curve, self.text)
        return partial(call, start=dict(self.start)) if self.start else call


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
    """The model that the controls describe."""
    match kind := KIND(state):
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
