"""The variation in y splits into a part that the fit explains and a part that it leaves."""

from typing import NamedTuple

import numpy as np

import fitlens

from .. import datasets, figures, marks
from ..fields import SELECTED, Choice, Movable, Slider, State
from ..marks import Array, Colour, Figure, Mark
from ..results import ANSWER, FIT, NOTHING, STATISTICS, Reveals
from ..view import Sentence, Stat, fixed, proportion, sentence
from .shared.civics import MODELS, NO_LOGARITHM, Cars
from .shared.drawing import Bar, bars, misses, still_axis
from .shared.fitting import moved_line, remembered_fit
from .shared.handover import given_line
from .shared.lesson import Lesson, Slot, Step, slots, source_note, veiled
from .shared.readouts import by_name, measure, score, stat_table, statistics
from .shared.wording import beyond_rounding, percent, plus

QUARTET = datasets.load("anscombe").table
POINTS, BLENDED, CARS = Movable("points"), Movable("blended"), Movable("cars")
TILT = Slider("tilt", "Tilt the line", 0, -0.6, 0.4, 0.02)
LIFT = Slider("lift", "Lift the line", 0, -1, 1, 0.05)
BLEND = Slider("blend", "Remove trend ↔ scatter", 0, -1, 1, 0.05, resets=[BLENDED])
SHAPE = Choice("shape", "Data", {"A": "Scattered", "B": "Arched"}, resets=[BLENDED])
MODEL = Choice("model", "Curve", MODELS)


class Split(NamedTuple):
    """SST = SSR + SSE + cross, for any predictions at all."""

    sst: float
    ssr: float
    sse: float
    cross: float

    def stats(self) -> list[Stat]:
        names: list[tuple[str, Colour | None]] = [
            ("SST, total", "total"),
            ("SSR, explained", "explained"),
            ("SSE, residual", "residual"),
            ("Cross term", None),
        ]
        return [
            measure(key, label, value, 2, colour)
            for (key, value), (label, colour) in zip(self._asdict().items(), names, strict=True)
        ]

    def values(self) -> dict[str, Slot]:
        both, cross = fixed(self.ssr + self.sse, 2), plus(self.cross)
        return {**by_name(self.stats()), **slots(STATISTICS, both=both, plus_cross=cross)}

    def figure(self, longest: float, parts_reveal: Reveals = NOTHING) -> Figure:
        rows = [
            Bar("SST", [(self.sst, "total")]),
            Bar("SSR + SSE", [(self.ssr, "explained"), (self.sse, "residual")], parts_reveal),
        ]
        scale = marks.axis("", 0, longest, 1.2 * self.sst, ticks=False, pad=0)
        return bars("SST as one bar, above SSR and SSE laid end to end.", rows, scale)


def split(fit: fitlens.Fit, y: Array) -> Split:
    sst, ssr, sse = fit.sst or 0.0, fit.ssr or 0.0, fit.sse or 0.0
    cross = 2 * float(fit.residuals @ (fit.fitted - y.mean()))
    return Split(sst, ssr, sse, beyond_rounding(cross, sst + ssr + sse))


class Cloud:
    """Points with their mean and their least-squares line."""

    def __init__(self, state: State, points: Movable = POINTS, y: Array = QUARTET["AY"]) -> None:
        self.id, self.moved = points.id, bool(points(state))
        self.x, self.y = points.apply(state, QUARTET["AX"], y)
        self.fit, self.mean = remembered_fit(self.x, self.y), float(self.y.mean())
        self.across, self.up = still_axis("x", 2, 17, self.x), still_axis("y", 2, 13, self.y)

    def figure(
        self, what: str, *under: Mark, line: fitlens.Fit | None = None, title: str = ""
    ) -> Figure:
        key = not title
        content = [
            *under,
            marks.level(self.across, self.mean, dashed=True, legend="Mean of y" * key),
            figures.curve(line, self.across, "accent", legend="Your line", reveals=NOTHING)
            if line
            else figures.curve(self.fit, self.across, legend="Least-squares line" * key),
            marks.points(self.x, self.y, id=self.id, drag="xy"),
        ]
        description = f"Points with their mean and a line, showing {what}."
        return marks.figure(description, self.across, self.up, content, title=title)

    def note(self) -> Sentence:
        return source_note("Set A, constructed by F. J. Anscombe (1973)", self.moved)

    def table(self) -> fitlens.Table:
        return fitlens.Table({"x": self.x, "y": self.y})


def one_point(state: State) -> Step:
    cloud, chosen = Cloud(state), SELECTED(state)
    is_chosen = chosen and chosen["id"] == POINTS.id and chosen["index"] < len(cloud.x)
    row = chosen["index"] if chosen and is_chosen else int(QUARTET["AY"].argmax())
    x, y, fitted = float(cloud.x[row]), float(cloud.y[row]), float(cloud.fit.fitted[row])
    parts: list[tuple[str, float, float, Colour]] = [
        ("total", cloud.mean, y, "total"),
        ("explained", cloud.mean, fitted, "explained"),
        ("residual", fitted, y, "residual"),
    ]
    # The three bars stand side by side, since they may overlap.
    gap = (cloud.across["max"] - cloud.across["min"]) / 55
    content, lengths, squares = [], [], []
    for offset, (name, start, end, colour) in zip((-gap, gap, 0), parts, strict=True):
        length = beyond_rounding(end - start, abs(end))
        at = x + offset
        content.append(marks.segments(at, start, at, end, colour, 6, legend=name.capitalize()))
        lengths.append(measure(name, name.capitalize(), length, 2, colour))
        squares.append(measure(f"{name}_squared", name, length**2, 2, colour))
    sums = [sum(cell["value"] or 0 for cell in cells[1:]) for cells in (lengths, squares)]
    both = [measure(f"both_{k}", "Sum", total, 2) for k, total in enumerate(sums)]
    rows: list[list[str | Stat]] = [
        ["Length", *lengths[1:], both[0], lengths[0]],
        ["Its square", *veiled(*squares[1:], both[1], squares[0])],
    ]
    adds = both[1]["text"] == squares[0]["text"]
    return Step(
        figures=[cloud.figure("one point’s distance from the mean in two parts", *content)],
        tables=[
            stat_table(
                f"Point {row + 1}", ["", "Explained", "Residual", "Their sum", "Total"], rows
            )
        ],
        sentences=[cloud.note()],
        values={
            **by_name([*lengths, *squares, *both]),
            "plus_residual": plus(lengths[2]["value"]),
            "verdict": "They agree here, but only because one of the parts is zero, or nearly."
            if adds
            else "So for one point, the squares do not add up.",
        },
        data=cloud.table(),
    )


def share(fit: fitlens.Fit) -> str:
    if fit.r2 is None:
        return "Here y does not vary, so there is nothing to explain and R² is undefined."
    return f"Here the line explains {percent(fit.r2)} of the variation in y."


def all_points(state: State) -> Step:
    cloud = Cloud(state)
    parts, x, y, fitted = split(cloud.fit, cloud.y), cloud.x, cloud.y, cloud.fit.fitted
    panels = {
        "Total: point to mean": marks.squares(x, y, cloud.mean, "total", reveals=NOTHING),
        "Explained: line to mean": marks.squares(x, fitted, cloud.mean, "explained"),
        "Residual: point to line": marks.squares(x, y, fitted, "residual"),
    }
    plots = [cloud.figure(title.lower(), mark, title=title) for title, mark in panels.items()]
    total, *pieces, _ = parts.stats()
    return Step(
        figures=[*plots, parts.figure(60, ANSWER)],
        stats=[total, *veiled(*pieces, *statistics(cloud.fit, "r2"))],
        sentences=[cloud.note()],
        values=parts.values()
        | slots(STATISTICS, r2=proportion(cloud.fit.r2), share=share(cloud.fit)),
        data=cloud.table(),
    )


def cross_term(state: State) -> Step:
    cloud = Cloud(state)
    is_own = bool(TILT(state) or LIFT(state))
    line = moved_line(cloud.x, cloud.y, TILT(state), LIFT(state)) if is_own else cloud.fit
    parts = split(line, cloud.y)
    if not is_own:
        verdict = "This is the least-squares line, so the cross term is zero."
    elif abs(parts.cross) < 0.005:
        verdict = "This line is a rare exception: its cross term is zero too, or very nearly."
    else:
        verdict = (
            f"For your line, SSR + SSE {'falls short of' if parts.cross > 0 else 'overshoots'} SST."
        )
    reveals = NOTHING if is_own else FIT
    content = [
        marks.segments(
            cloud.x, cloud.mean, cloud.x, line.fitted, "explained", 6, opacity=0.4, reveals=reveals
        ),
        misses(cloud.x, cloud.y, line.fitted, reveals=reveals),
    ]
    by_ssr = parts.ssr / parts.sst if parts.sst else None
    return Step(
        figures=[
            cloud.figure("each point’s two parts", *content, line=line if is_own else None),
            parts.figure(150),
        ],
        layout="below",
        stats=parts.stats(),
        controls=[TILT.control(state), LIFT.control(state)],
        sentences=[cloud.note()],
        values=parts.values()
        | slots(STATISTICS, verdict=verdict, by_ssr=proportion(by_ssr), r2=proportion(line.r2)),
        data=cloud.table(),
        model=given_line(line) if is_own else None,
    )


def extremes(state: State) -> Step:
    blend, y = BLEND(state), QUARTET[f"{SHAPE(state)}Y"]
    start = remembered_fit(QUARTET["AX"], y)
    trend, scatter = min(1 + blend, 1), min(1 - blend, 1)
    cloud = Cloud(
        state, BLENDED, y.mean() + trend * (start.fitted - y.mean()) + scatter * start.residuals
    )
    parts, r2 = split(cloud.fit, cloud.y), cloud.fit.r2
    r2 = r2 and beyond_rounding(r2, 1)
    squares = marks.squares(cloud.x, cloud.y, cloud.fit.fitted)
    removed = f"{abs(blend):.0%}"
    return Step(
        figures=[cloud.figure("the squared residuals", squares), parts.figure(50)],
        layout="below",
        stats=[score("r2", "R²", r2), *parts.stats()[:3]],
        controls=[SHAPE.control(state), BLEND.control(state, removed)],
        sentences=[source_note(f"Constructed from Anscombe’s set {SHAPE(state)}", cloud.moved)],
        values=slots(STATISTICS, share=share(cloud.fit)),
        data=cloud.table(),
    )


def curves(state: State) -> Step:
    cars, model = Cars(state, CARS), MODEL(state)
    fits = {name: fit for name in MODELS if (fit := cars.fit(name))}
    splits = {name: split(fit, cars.price) for name, fit in fits.items()}
    crosses = {name: fixed(splits[name].cross if name in splits else None, 2) for name in MODELS}
    step = Step(
        controls=[MODEL.control(state)],
        values=slots(STATISTICS, **crosses),
        data=cars.table(),
        model=cars.model(model),
    )
    if model not in fits:
        note = sentence(NO_LOGARITHM, "note", NOTHING)
        return step._replace(figures=[cars.figure("no curve", [])], sentences=[note])
    fit, mean = fits[model], float(cars.price.mean())
    content = [
        marks.segments(cars.age, mean, cars.age, fit.fitted, "explained", 6, opacity=0.4),
        misses(cars.age, cars.price, fit.fitted),
        marks.level(cars.across, mean, dashed=True, legend="Mean price"),
        figures.curve(fit, cars.across, legend=f"{MODELS[model]} fit"),
    ]
    return step._replace(
        figures=[cars.figure(f"the {model} fit", content), splits[model].figure(350)],
        layout="below",
        stats=[*splits[model].stats(), *statistics(fit, "r2")],
        sentences=[cars.note()],
    )


def check(state: State) -> Step:
    cloud, own = Cloud(state), Cloud({})
    parts, squares = split(cloud.fit, cloud.y), marks.squares(cloud.x, cloud.y, cloud.fit.fitted)
    return Step(
        figures=[cloud.figure("the squared residuals", squares), parts.figure(60)],
        layout="below",
        stats=[*statistics(cloud.fit, "r2"), *parts.stats()[:3]],
        sentences=[cloud.note()],
        values=split(own.fit, own.y).values(),
        givens={"r2": proportion(own.fit.r2), "percent": percent(own.fit.r2)},
        data=cloud.table(),
    )


def picture() -> Figure:
    x, y = np.arange(1.0, 9), np.array([1, 3.6, 1.9, 5.4, 3.6, 7.6, 6.2, 9.4])
    fit, across = fitlens.fit_linear(x, y), marks.axis("", 0.2, 8.8, pad=0)
    ends = marks.across(across, 2)
    content = [
        marks.segments(x, y.mean(), x, fit.fitted, "explained", 9, opacity=0.55),
        marks.segments(x, y, x, fit.fitted, width=3),
        marks.level(across, y.mean(), dashed=True),
        marks.path(ends, fit.predict(ends)),
        marks.points(x, y),
    ]
    return figures.picture(across, marks.axis("", 0, 10.4, pad=0), content)


LESSON = Lesson(
    [POINTS, BLENDED, CARS, TILT, LIFT, BLEND, SHAPE, MODEL],
    {
        "one-point": one_point,
        "all-points": all_points,
        "cross-term": cross_term,
        "extremes": extremes,
        "curves": curves,
        "check": check,
    },
    picture,
    {"cross-term": {TILT: 0.2, LIFT: 0}, "extremes": {SHAPE: "B", BLEND: -1}},
)
