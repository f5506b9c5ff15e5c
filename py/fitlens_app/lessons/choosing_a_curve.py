"""Four curves fit the used cars about equally well. Only knowing about cars can choose one."""

from collections.abc import Callable, Mapping

import numpy as np

import fitlens
from fitlens.formatting import format_list

from .. import figures, marks, summaries
from ..fields import Choice, Movable, Slider, State
from ..marks import Array, Axis, Colour, Figure, Mark
from ..results import EQUATION, FIT, NOTHING, STATISTICS
from ..view import Sentence, Stat, is_defined, proportion, sentence, stat
from .shared.civics import AGE, PRICE, Cars, dollars
from .shared.curves import MODELS, fit_curve, no_logarithm, workbench_model
from .shared.drawing import misses, still_axis
from .shared.handover import WorkbenchModel
from .shared.lesson import Lesson, Step, has_predicted, slots, veiled
from .shared.readouts import score, stat_table, statistics
from .shared.wording import brief

CARS, SCALED_CARS = Movable("cars"), Movable("scaled")
CHEAPEST_DROPPED = {"9": [13, 0.2]}
MODEL = Choice("model", "Curve", MODELS)
OLDEST = 26
ASKED_AGE = Slider("age", "Age of the car", 8, 0, OLDEST - 1, 0.5)
TABLED_AGES = (16, 20)
COLOURS: dict[str, Colour] = dict(
    zip(MODELS, ("series1", "series2", "series4", "series3"), strict=True)
)
RIVALS: WorkbenchModel = {
    "open.compare": True,
    "rivals": ["line", "quadratic", "cubic", "exponential-log"],
}
Fits = Mapping[str, fitlens.Fit]


def all_fits(cars: Cars) -> Fits:
    """Each curve that can be fitted, by its name."""
    return {model: fit for model in MODELS if (fit := fit_curve(cars, model))}


def notes(cars: Cars) -> list[Sentence]:
    """The data's source, or why the exponential is missing."""
    return [cars.note() if cars.price.min() > 0 else sentence(no_logarithm(cars), "note", NOTHING)]


def on_logs(cars: Cars) -> fitlens.LinearFit:
    """The line behind the exponential, in Climent's base 10."""
    return fitlens.fit_linear({"Age": cars.age}, np.log10(cars.price), y_name="log₁₀(Price)")


def leader(fits: Fits, rate: Callable[[fitlens.Fit], float | None]) -> str:
    """The model, or the models, with the highest score."""
    scores = {model: value for model, fit in fits.items() if (value := rate(fit)) is not None}
    if not scores:
        return "none of them"
    top = max(scores.values())
    return format_list(f"the {model}" for model, value in scores.items() if value > top - 1e-9)


def four_curves(state: State) -> Step:
    """One curve at a time, with its residuals and its table."""
    cars, model = Cars(state, CARS), MODEL(state)
    fits = all_fits(cars)
    fit = fits.get(model)
    values = {name: proportion(fits[name].r2 if name in fits else None) for name in MODELS}
    step = Step(
        figures=[cars.figure("no curve", [])],
        stats=statistics(fit, "r2", "adjusted_r2", "s"),
        controls=[MODEL.control(state)],
        sentences=notes(cars),
        values=slots(STATISTICS, **values),
        data=cars.table(),
        model=workbench_model(model),
    )
    if not fit:
        return step
    logged = on_logs(cars) if model == "exponential" else None
    plot = cars.figure(f"the {model} fit", [figures.curve(fit, cars.across, COLOURS[model])])
    left = figures.residual_figure(cars.age, fit.residuals, cars.across, id=cars.id)
    caption = "Analysis of variance" + (f", on logs: {logged.equation}" if logged else "")
    return step._replace(
        figures=[plot, left | {"y": still_axis("Residual", -5, 5, fit.residuals)}],
        layout="beside",
        tables=[summaries.anova_table((logged or fit).anova, caption)],
        sentences=[sentence(fit.equation, "equation", EQUATION), *notes(cars)],
    )


def rival_curves(fits: Fits, ages: Array) -> list[Mark]:
    return [
        marks.path(ages, fit.predict(ages), COLOURS[model], legend=MODELS[model])
        for model, fit in fits.items()
    ]


def long_price_axis(cars: Cars) -> Axis:
    return still_axis(PRICE, -10, 22, cars.price)


def long_view(cars: Cars, fits: Fits, until: float, *extra: Mark) -> Figure:
    """The curves as far as some age, on axes with room for what they do beyond the data."""
    across, up = still_axis(AGE, 0, OLDEST, cars.age), long_price_axis(cars)
    unseen = [cars.age.max(), across["max"]]
    ages = np.linspace(0, until, 120)
    # A name goes at the last place where its curve is still in the plot.
    names = []
    for model, fit in fits.items():
        prices = fit.predict(ages)
        inside = np.flatnonzero((prices > up["min"] + 2) & (prices < up["max"] - 2))[-1:]
        if len(inside) and until > cars.age.max():
            names.append(
                marks.labels(
                    ages[inside] + 0.2, prices[inside], [model], COLOURS[model], reveals=FIT
                )
            )
    content = [
        marks.band(
            unseen, up["min"], up["max"], "guide", opacity=0.1, legend="No data", reveals=NOTHING
        ),
        marks.level(across, 0, "data", width=1),
        *rival_curves(fits, ages),
    ]
    return cars.figure("four fitted curves", content, [*extra, *names]) | {"x": across, "y": up}


def price_stat(fits: Fits, model: str, age: float, name: str) -> Stat:
    """A curve's price at some age, in dollars."""
    price = fits[model].predict(float(age)) if model in fits else None
    return stat(name, MODELS[model], price, dollars(price), COLOURS[model], FIT + STATISTICS)


def fault(fit: fitlens.Fit, age: float) -> str:
    """What is absurd about a curve at some age, if anything."""
    price, later = fit.predict(np.array([age, age + 0.01]))
    if not is_defined(price):
        return "is out of range"
    faults = {"is below zero": price < -5e-4, "rises with age": later > price + 1e-9}
    return " and ".join(words for words, holds in faults.items() if holds)


def beyond(state: State) -> Step:
    """What the curves say of older cars."""
    cars, shown, age = Cars(state, CARS), has_predicted(state, "beyond"), ASKED_AGE(state)
    fits, oldest = all_fits(cars), float(cars.age.max())
    age = age if shown else min(age, oldest)
    prices = {model: price_stat(fits, model, age, f"price_{model}") for model in MODELS}
    marker = marks.upright(age, long_price_axis(cars), "data", width=1, dashed=True)
    dots = [
        marks.points(age, fit.predict(np.array([age])), COLOURS[model], 1.2, k + 1, reveals=FIT)
        for k, (model, fit) in enumerate(fits.items())
    ]
    faults = [f"The {m} fit {what}." for m, fit in fits.items() if (what := fault(fit, age))]
    found = " ".join(faults) or "No curve is below zero or rising there."
    return Step(
        figures=[long_view(cars, fits, max(age, oldest), marker, *dots)],
        stats=list(prices.values()),
        controls=veiled(ASKED_AGE.control(state, f"{age:g} years")),
        sentences=notes(cars),
        givens={"age": brief(age), "oldest": brief(oldest)},
        values=slots(FIT, found=found),
        data=cars.table(),
        model=RIVALS,
    )


def scores(state: State) -> Step:
    """Even predicted R² prefers the absurd cubic."""
    cars = Cars(state, CARS)
    fits, rows = all_fits(cars), list[list[str | Stat]]()
    for model, fit in fits.items():
        cells = [
            score(f"{key}_{model}", key, getattr(fit, key))
            for key in ("r2", "adjusted_r2", "predicted_r2")
        ]
        prices = [price_stat(fits, model, age, f"at_{age}_{model}") for age in TABLED_AGES]
        rows.append([MODELS[model], *cells[:2], *veiled(*cells[2:]), *prices])
    columns = [
        "Curve",
        "R²",
        "Adjusted R²",
        "Predicted R²",
        *(f"At {a} years" for a in TABLED_AGES),
    ]
    last = TABLED_AGES[-1]
    return Step(
        figures=[long_view(cars, fits, OLDEST)],
        tables=[stat_table("Scores, all measured on price", columns, rows)],
        sentences=notes(cars),
        givens={"age": str(last)},
        about="the real prices, before any changes",
        values={
            "leader": leader(fits, lambda fit: fit.predicted_r2),
            **{model: price_stat(fits, model, last, model) for model in MODELS},
        },
        data=cars.table(),
        model=RIVALS,
    )


def two_scales(state: State) -> Step:
    """The exponential's R² on logs, and on price."""
    cars = Cars(state, SCALED_CARS)
    fit = fit_curve(cars, "exponential")
    log_r2, r2 = (on_logs(cars).r2, fit.r2) if fit else (None, None)
    content = []
    if fit:
        content = [
            misses(cars.age, cars.price, fit.fitted),
            figures.curve(fit, cars.across, COLOURS["exponential"]),
        ]
    positive = cars.price[cars.price > 0]
    log_axis = marks.axis(f"{PRICE}, on a log scale", 0.1, 25, positive, scale="log", pad=0)
    what = "the exponential and its residuals"
    return Step(
        figures=[
            cars.figure(what, content, title="Where it is fitted") | {"y": log_axis},
            cars.figure(what, content, title="Where it is used")
            | {"y": still_axis(PRICE, 0, 20, cars.price)},
        ],
        stats=[score("log_r2", "R² on log price", log_r2), score("r2", "R² on price", r2)],
        sentences=notes(cars),
        values=slots(STATISTICS, log_r2=proportion(log_r2), r2=proportion(r2)),
        data=cars.table(),
        model=workbench_model("exponential"),
    )


def check(state: State) -> Step:
    """Price a car that is older than any in the data."""
    cars, own = Cars(state, CARS), all_fits(Cars({}, CARS))
    fits, age = all_fits(cars), TABLED_AGES[-1]
    return Step(
        figures=[long_view(cars, fits, OLDEST)],
        stats=[
            price_stat(fits, model, age, f"price_{model}") | {"label": f"{MODELS[model]} at {age}"}
            for model in MODELS
        ],
        sentences=notes(cars),
        givens={"age": str(age)} | {m: price_stat(own, m, age, m)["text"] for m in MODELS},
        data=cars.table(),
        model=RIVALS,
    )


def picture() -> Figure:
    cars, ages = Cars({}, CARS), np.linspace(0, 24, 15)
    across, up = marks.axis("", 0, 24, pad=0), marks.axis("", -8, 20, pad=0)
    curves = [
        marks.path(along, fit.predict(along), COLOURS[model], 2)
        for model, fit in all_fits(cars).items()
        for along in [ages[:: 14 if fit.is_straight_line else 1]]
    ]
    return figures.picture(across, up, [*curves, marks.points(cars.age, cars.price, size=0.8)])


LESSON = Lesson(
    [CARS, SCALED_CARS, MODEL, ASKED_AGE],
    {
        "four-curves": four_curves,
        "beyond": beyond,
        "scores": scores,
        "two-scales": two_scales,
        "check": check,
    },
    picture,
    {
        "four-curves": {MODEL: "cubic"},
        "beyond": {ASKED_AGE: 22},
        "two-scales": {SCALED_CARS: CHEAPEST_DROPPED},
    },
)
