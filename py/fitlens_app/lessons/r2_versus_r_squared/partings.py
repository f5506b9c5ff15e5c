"""The one case in which R² must equal r², then each of its conditions broken in turn."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import fitlens
from fitlens.models.scores import Scores

from ... import datasets, figures, marks
from ...fields import Choice, Command, Movable, Move, Part, Slider, State, Toggle
from ...marks import Array, Colour, Figure, Mark
from ...results import ANSWER, FIT, NOTHING, STATISTICS, Reveals
from ...view import Control, Stat, fixed, proportion, sentence
from ..shared import robbery
from ..shared.civics import Cars
from ..shared.curves import fit_curve, no_logarithm
from ..shared.drawing import Bar, bars, lines, misses, still_axis
from ..shared.fitting import remembered_fit, squared
from ..shared.handles import slid
from ..shared.handover import WorkbenchModel, given_line
from ..shared.lesson import CONSTRUCTED, Step, has_predicted, only_if, slots, source_note, veiled
from ..shared.points import handles, movable
from ..shared.readouts import by_name, score

CARS = {
    step: Movable(f"cars.{step}")
    for step in ("equal", "weights", "origin", "by-hand", "curves", "new-data")
}
OLD_AGE, YOUNG_AGE = 8, 5.5
# The weight is 2 to the power of this.
DOUBLINGS = Slider("doublings", "Weight of the old cars", 0, -4, 4)
THROUGH_ORIGIN = Toggle("origin", "Force the line through zero")
HANDLES = Movable("handles")
HANDLE_AGES = (2.0, 14.5)
CURVE = Choice("curve", "Fit", {"line": "Line", "log": "Curve on logs", "direct": "Direct curve"})
CURVE_MODELS: dict[str, WorkbenchModel] = {
    "line": {},
    "log": {"model": "exponential", "method": "log"},
    "direct": {"model": "exponential"},
}
TEST = Choice(
    "test", "Score on", {"own": "Its own cars", "each": "Each, left out", "older": "Older cars"}
)
JOBLESS, PEOPLE = Movable("unemployed"), Movable("population")
OFFSET = Slider("offset", "Add to every forecast", 0, -8, 2, 0.1)
FIELDS: list[Part] = [
    *CARS.values(),
    DOUBLINGS,
    THROUGH_ORIGIN,
    HANDLES,
    CURVE,
    TEST,
    JOBLESS,
    PEOPLE,
    OFFSET,
]


def _outcome(r2: float | None, r_squared: float | None) -> str:
    if r2 is None or r_squared is None:
        return "Here there are not two numbers to compare."
    if abs(r2 - r_squared) < 1e-12:
        return f"Here both are {proportion(r2)}."
    decimals = next((d for d in range(3, 13) if proportion(r2, d) != proportion(r_squared, d)), 13)
    return f"Here R² is {proportion(r2, decimals)} and r² is {proportion(r_squared, decimals)}."


def _comparison(
    cars: Cars,
    r2: float | None,
    r_squared: float | None,
    content: Sequence[Mark],
    *,
    over: Sequence[Mark] = (),
    more: Sequence[Stat] = (),
    controls: Sequence[Control] = (),
    asked: bool = False,
    lowest: float = 0,
    model: WorkbenchModel | None = None,
) -> Step:
    """The cars and a model, with R² and r² as numbers and as bars. R² may be what is `asked`."""
    stats = [
        score("r_squared", "r²", r_squared, "fit"),
        score("r2", "R²", r2, "explained"),
        *more,
    ]
    lengths = [r_squared or 0, r2 or 0]
    rows = [
        Bar("r²", [(lengths[0], "fit")]),
        Bar("R²", [(lengths[1], "explained")], ANSWER if asked else NOTHING),
    ]
    off_scale = marks.labels(0.02, -1.9, ["Off the scale"], "explained", reveals=rows[1].reveals)
    scale = marks.axis("", 1.06 * lowest - 0.02, 1.02, pad=0)
    gauge = bars("r² and R² as bars.", rows, scale, *only_if(lengths[1] < lowest, off_scale))
    return Step(
        figures=[cars.figure("the model that is being scored", content, over), gauge],
        layout="below",
        stats=[stats[0], *veiled(*stats[1:])] if asked else stats,
        controls=controls,
        sentences=[cars.note()],
        values={**by_name(stats), "outcome": _outcome(r2, r_squared)},
        data=cars.table(),
        model=model,
    )


def _ordinary_line(cars: Cars, line: fitlens.Fit) -> Mark:
    return figures.curve(line, cars.across, "fit", width=1.5, dashed=True, legend="Usual line")


def _model(
    cars: Cars, fit: fitlens.Fit, legend: str, colour: Colour = "explained", reveals: Reveals = FIT
) -> list[Mark]:
    return [
        misses(cars.age, cars.price, fit.fitted, reveals=reveals),
        figures.curve(fit, cars.across, colour, legend=legend, reveals=reveals),
    ]


def _usual_model(cars: Cars, line: fitlens.Fit) -> list[Mark]:
    return _model(cars, line, "Usual least-squares line", "fit")


def _fitted_squared(fit: Scores | None) -> Stat:
    return score("fitted_squared", "cor(y, ŷ)²", squared(fit.multiple_r) if fit else None)


def equal(state: State) -> Step:
    """For the usual line, R² is r²."""
    cars = Cars(state, CARS["equal"])
    line, r = cars.fit, fitlens.correlate(cars.age, cars.price).r
    content = _usual_model(cars, line)
    return _comparison(cars, line.r2, squared(r), content, asked=True)


def weights(state: State) -> Step:
    """Weights change R², and not r."""
    cars, weight = Cars(state, CARS["weights"]), 2.0 ** DOUBLINGS(state)
    line, is_old = cars.fit, cars.age > OLD_AGE
    each = np.where(is_old, weight, 1)
    fit = fitlens.fit_linear(cars.age, cars.price, weights=each)
    size = 2.6 * weight**0.13
    halos = marks.points(
        cars.age[is_old], cars.price[is_old], "accent", size, opacity=0.3, legend="Old cars"
    )
    content = [halos, *_model(cars, fit, "Weighted line"), _ordinary_line(cars, line)]
    control = DOUBLINGS.control(state, f"× {weight:g}" if weight >= 1 else f"÷ {1 / weight:g}")
    step = _comparison(cars, fit.r2, squared(line.r), content, controls=veiled(control))
    return step._replace(data=cars.table(Weight=each), model={"weights": "2"})


def origin(state: State) -> Step:
    """A line through zero can have a negative R²."""
    cars, forced = Cars(state, CARS["origin"]), THROUGH_ORIGIN(state)
    line, through_zero = (
        cars.fit,
        fitlens.fit_linear(cars.age, cars.price, intercept=False),
    )
    fit = through_zero if forced else line
    content = [
        marks.level(cars.across, cars.price.mean(), dashed=True, legend="Mean price"),
        *(_model(cars, fit, "Line through zero") if forced else _usual_model(cars, line)),
        *only_if(forced, _ordinary_line(cars, line)),
    ]
    uncentred = score("uncentred_r2", "Uncentred R²", through_zero.uncentred_r2)
    more = only_if(forced, uncentred)
    step = _comparison(
        cars,
        fit.r2,
        squared(line.r),
        content,
        more=more,
        controls=veiled(THROUGH_ORIGIN.control(state)),
        lowest=-3 if has_predicted(state, "origin") else 0,
        model={"origin": forced},
    )
    values = slots(STATISTICS, forced=proportion(through_zero.r2), uncentred=uncentred["text"])
    return step._replace(values={**step.values, **values})


def by_hand(state: State) -> Step:
    """r² is the ceiling for any line placed by hand."""
    cars, ages = Cars(state, CARS["by-hand"]), np.array(HANDLE_AGES)
    heights = HANDLES.apply(state, ages, 16 - ages)[1]
    slope = (heights[1] - heights[0]) / (ages[1] - ages[0])
    own = fitlens.score_line(cars.age, cars.price, heights[0] - slope * ages[0], slope)
    line = cars.fit
    grips = handles(HANDLES, ages, heights)
    content = [
        *_model(cars, own, "Your line", "accent", NOTHING),
        *veiled(_ordinary_line(cars, line)),
    ]
    more = [_fitted_squared(own)]
    return _comparison(
        cars,
        own.r2,
        squared(line.r),
        content,
        over=[grips],
        more=more,
        asked=True,
        model=given_line(own),
    )


def _exponential(cars: Cars, method: str) -> tuple[fitlens.Fit | None, str]:
    """The fit, or why there is none."""
    if method == "log":
        return fit_curve(cars, "exponential"), no_logarithm(cars)
    try:
        return fitlens.fit_curve("exponential", cars.age, cars.price), ""
    except fitlens.FitlensError:
        return None, "No exponential fits these points best, so there is no R²."


def curves(state: State) -> Step:
    """A curve can beat r²."""
    cars, kind = Cars(state, CARS["curves"]), CURVE(state)
    line = cars.fit
    fit, why_not = (line, "") if kind == "line" else _exponential(cars, kind)
    content = _usual_model(cars, line)
    if kind != "line":
        curve = _model(cars, fit, CURVE.choices[kind]) if fit else []
        content = [*curve, _ordinary_line(cars, line)]
    more = [_fitted_squared(fit)]
    if fit and fit.log_fit:
        more.append(score("log_r2", "R² on log price", fit.log_fit.r2))
    controls = veiled(CURVE.control(state))
    r2 = fit.r2 if fit else None
    step = _comparison(
        cars, r2, squared(line.r), content, more=more, controls=controls, model=CURVE_MODELS[kind]
    )
    return step if fit else step._replace(sentences=[sentence(why_not, "warning", NOTHING)])


def _left_out_lines(cars: Cars, line: fitlens.Fit) -> list[Mark]:
    intercepts, slopes = line.coefficients_without.T
    legend = "Lines without one car"
    return [
        lines(cars.across, intercepts, slopes, "explained", opacity=0.5, legend=legend),
        misses(cars.age, cars.price, cars.price - line.deleted_residuals),
    ]


def new_data(state: State) -> Step:
    """A line scored on cars that it has not seen."""
    cars, test = Cars(state, CARS["new-data"]), TEST(state)
    line, older = cars.fit, cars.age > YOUNG_AGE
    lowest = -1 if has_predicted(state, "new-data") else 0
    compare = partial(_comparison, cars, controls=veiled(TEST.control(state)), lowest=lowest)
    if test == "own":
        return compare(line.r2, squared(line.r), _usual_model(cars, line))
    if test == "each":
        content = _left_out_lines(cars, line)
        return compare(line.predicted_r2, squared(line.r), content, model={"open.compare": True})

    ends, bottom, top = [YOUNG_AGE, cars.across["max"]], cars.up["min"], cars.up["max"]
    zone = marks.band(ends, bottom, top, "guide", opacity=0.1, legend="Older cars", reveals=NOTHING)
    if not 2 <= older.sum() <= len(older) - 2:
        too_few = sentence("Each side needs at least two cars.", "warning", NOTHING)
        return compare(None, None, [zone])._replace(sentences=[too_few])
    fit, age, price = line.without(older), cars.age[older], cars.price[older]
    content = [
        zone,
        misses(age, price, fit.predict(age)),
        figures.curve(fit, cars.across, "explained", legend="Line from the younger cars"),
    ]
    model = given_line(fit) | {"excluded": np.flatnonzero(~older).tolist()}
    r_squared = squared(fitlens.correlate(age, price).r)
    return compare(fit.score(age, price).r2, r_squared, content, model=model)


def several(state: State) -> Step:
    """With two predictors there is no one r to square."""
    states = robbery.STATES
    y, names = states["Robbery"], robbery.NAMES
    plots, stats, predictors = [], [], {}
    for points, name, most in ((JOBLESS, "Unemployed", 800), (PEOPLE, "Population", 32_000)):
        x = predictors[name] = points.apply(state, states[name], y)[0]
        line = remembered_fit(x, y)
        across = still_axis(datasets.label(states, name), -most / 40, most, x)
        up = still_axis("Bank robberies", -100, 2400)
        content = [
            figures.curve(line, across, "fit"),
            movable(points, x, y, drag="x", names=names),
        ]
        plots.append(marks.figure(f"Robberies against {name.lower()}.", across, up, content))
        stats.append(score(f"r_squared_{points.id}", f"r², {name.lower()}", squared(line.r), "fit"))
    both = score("r2", "R², both together", fitlens.fit_linear(predictors, y).r2, "explained")
    columns = {"Unemployed": predictors["Unemployed"], "Robberies": y, **predictors}
    return Step(
        figures=plots,
        stats=[*stats, *veiled(both)],
        sentences=[robbery.note(JOBLESS(state) or PEOPLE(state))],
        values=by_name([*stats, both]),
        layout="square",
        data=fitlens.Table(columns, units={name: states.unit(name) for name in predictors}),
        model={"also": ["2"]},
    )


def _forecasts() -> tuple[Array, Array]:
    """Forecasts that are all too warm, and the actual temperatures."""
    y, noise = fitlens.data_with_r(0, 25, 6)
    actual = 20 + 4 * y
    return actual + 6 + 0.8 * noise, actual


def _shift_all(state: State, action: Move) -> State:
    return slid(OFFSET, state, action["x"] - _forecasts()[0][action["index"]])


SHIFT_ALL = Command("forecasts", _shift_all)


def check(state: State) -> Step:
    """Dragging one forecast shifts them all, which changes R² and leaves r²."""
    first, actual = _forecasts()
    forecast = first + OFFSET(state)
    start, scored = (fitlens.score_line(x, actual, 0, 1) for x in (first, forecast))
    across, up = still_axis("Forecast (°C)", 5, 36), still_axis("Actual (°C)", 5, 36)
    content = [
        misses(forecast, actual, forecast, reveals=NOTHING),
        figures.curve(scored, across, "explained", legend="Perfect forecasts", reveals=NOTHING),
        marks.points(forecast, actual, id=SHIFT_ALL.id, drag="x"),
    ]
    description = "Forecasts that all miss by much the same. Moving one moves them all."
    return Step(
        figures=[marks.figure(description, across, up, content)],
        stats=[
            score("r_squared", "r²", squared(scored.r), "fit"),
            score("r2", "R²", scored.r2, "explained"),
        ],
        controls=[OFFSET.control(state, f"{fixed(OFFSET(state), 1)} °C")],
        sentences=[source_note(CONSTRUCTED, OFFSET(state))],
        givens={"r_squared": proportion(squared(start.r)), "r2": proportion(start.r2)},
        model=given_line(scored),
        data=fitlens.Table(
            {"Forecast": forecast, "Actual": actual}, units={"Forecast": "°C", "Actual": "°C"}
        ),
        about="the forecasts before any changes",
    )


def picture() -> Figure:
    cars = Cars({}, CARS["origin"])
    ends, forced = np.array([0.0, 17.0]), fitlens.fit_linear(cars.age, cars.price, intercept=False)
    content = [
        marks.segments(cars.age, cars.price, cars.age, forced.fitted.round(1), opacity=0.4),
        marks.path(ends, cars.fit.predict(ends).round(1), "fit", dashed=True),
        marks.path(ends, forced.predict(ends).round(1), "explained"),
        marks.points(cars.age, cars.price),
    ]
    return figures.picture(marks.axis("", ends, pad=0), marks.axis("", 0, 17, pad=0), content)
