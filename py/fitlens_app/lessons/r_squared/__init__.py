"""The variation in y splits into a part that the fit explains and a part that it leaves."""

import math

import numpy as np

import fitlens

from ... import figures, marks
from ...fields import SELECTED, Choice, Movable, Slider, State
from ...marks import Colour, Figure
from ...results import ANSWER, FIT, NOTHING, STATISTICS
from ...view import Stat, proportion, sentence
from ..shared.civics import CIVICS
from ..shared.cloud import FARTHEST, Cloud
from ..shared.curves import MODELS, fit_curve, no_logarithm, workbench_model
from ..shared.drawing import squares
from ..shared.fitting import moved_line, remembered_fit
from ..shared.handover import given_line
from ..shared.lesson import Lesson, Step, slots, veiled
from ..shared.own_data import UnsuitedError, chosen
from ..shared.readouts import by_name, score, stat_table, statistics
from ..shared.wording import beyond_rounding, percent, signed
from .split import Split, anscombe, figure, share

POINTS, BLENDED, CARS = (Movable(id, FARTHEST) for id in ("points", "blended", "cars"))
TILT = Slider("tilt", "Tilt the line", 0, -0.6, 0.4, 0.02)
LIFT = Slider("lift", "Lift the line", 0, -1, 1, 0.05)
BLEND = Slider("blend", "Remove trend ↔ scatter", 0, -1, 1, 0.05, resets=[BLENDED])
SHAPE = Choice("shape", "Data", {"A": "Scattered", "B": "Arched"}, resets=[BLENDED])
MODEL = Choice("model", "Curve", MODELS)


def cloud_of(state: State) -> Cloud:
    """Anscombe's set A, or the reader's data."""
    return Cloud(state, POINTS, chosen(state, anscombe("A")))


def one_point(state: State) -> Step:
    """One point's distance from the mean, in two parts."""
    cloud, picked = cloud_of(state), SELECTED(state)
    is_picked = picked and picked["id"] == POINTS.id and picked["index"] < len(cloud.x)
    row = picked["index"] if picked and is_picked else int(cloud.pair.y.values.argmax())
    x, y, fitted = float(cloud.x[row]), float(cloud.y[row]), float(cloud.fit.fitted[row])
    mean, in_y, in_squares = float(cloud.y.mean()), cloud.in_y, cloud.in_squares
    parts: list[tuple[Colour, float, float]] = [
        ("total", mean, y),
        ("explained", mean, fitted),
        ("residual", fitted, y),
    ]
    # The three bars stand side by side, since they may overlap.
    gap = (cloud.across["max"] - cloud.across["min"]) / 55
    content, lengths, areas = [], [], []
    for at, (name, start, end) in zip((x - gap, x + gap, x), parts, strict=True):
        length = beyond_rounding(end - start, abs(end))
        content.append(marks.segments(at, start, at, end, name, 6, legend=name.capitalize()))
        lengths.append(in_y.measure(name, name.capitalize(), length, 2, name))
        areas.append(in_squares.measure(f"{name}_squared", name, length**2, 2, name))
    length_sum = in_y.measure("both_0", "Sum", sum(one["value"] or 0 for one in lengths[1:]))
    area_sum = in_squares.measure("both_1", "Sum", sum(one["value"] or 0 for one in areas[1:]))
    rows: list[list[str | Stat]] = [
        ["Length", *lengths[1:], length_sum, lengths[0]],
        ["Its square", *veiled(*areas[1:], area_sum, areas[0])],
    ]
    columns = ["", "Explained", "Residual", "Their sum", "Total"]
    return Step(
        figures=[figure(cloud, "one point’s distance from the mean in two parts", *content)],
        tables=[stat_table(f"Point {row + 1}", columns, rows)],
        sentences=[cloud.note()],
        givens=cloud.names,
        values={
            **by_name([*lengths, *areas, area_sum]),
            "plus_residual": signed(lengths[2]["text"]),
            "verdict": "They agree here, but only because one of the parts is zero, or nearly."
            if area_sum["text"] == areas[0]["text"]
            else "So for one point, the squares do not add up.",
        },
        data=cloud.table(),
    )


def all_points(state: State) -> Step:
    """Summed over all the points, the squares add up."""
    cloud = cloud_of(state)
    parts, x, y, fitted = Split(cloud, cloud.fit), cloud.x, cloud.y, cloud.fit.fitted
    panels = {
        "Total: point to mean": squares(x, y, y.mean(), "total", reveals=NOTHING),
        "Explained: line to mean": squares(x, fitted, y.mean(), "explained"),
        "Residual: point to line": cloud.squares(fitted),
    }
    plots = [figure(cloud, title.lower(), mark, title=title) for title, mark in panels.items()]
    total, *pieces, _ = parts.stats()
    return Step(
        figures=[*plots, parts.figure(1.45, ANSWER)],
        stats=[total, *veiled(*pieces, *statistics(cloud.fit, "r2"))],
        sentences=[cloud.note()],
        values=parts.values() | slots(STATISTICS, r2=proportion(cloud.fit.r2), share=share(cloud)),
        data=cloud.table(),
    )


def cross_term(state: State) -> Step:
    """For other lines than that of least squares, they do not."""
    cloud, tilt, lift = cloud_of(state), TILT(state), LIFT(state)
    x, y, _, _, is_own = cloud.pair
    if is_own:  # To the right is steeper, whichever way the line slopes.
        slope = remembered_fit(x.values, y.values).coefficients[1]
        tilt, lift = tilt * math.copysign(1.6 * y.sd / x.sd, slope), lift * y.sd / 2
    is_moved = bool(tilt or lift)
    line = moved_line(cloud.x, cloud.y, tilt, lift) if is_moved else cloud.fit
    parts = Split(cloud, line)
    if not is_moved:
        verdict = "This is the least-squares line, so the cross term is zero."
    elif abs(parts.cross) < y.variation / 10_000:
        verdict = "This line is a rare exception: its cross term is zero too, or very nearly."
    else:
        verdict = f"Here SSR + SSE {'falls short of' if parts.cross > 0 else 'overshoots'} SST."
    content = parts.segments(NOTHING if is_moved else FIT)
    by_ssr = parts.ssr / parts.sst if parts.sst else None
    return Step(
        figures=[
            figure(cloud, "each point’s two parts", *content, line=line if is_moved else None),
            parts.figure(3.6),
        ],
        layout="below",
        stats=parts.stats(),
        controls=[
            TILT.control(state, cloud.in_slope.text(tilt)),
            LIFT.control(state, cloud.in_y.text(lift)),
        ],
        sentences=[cloud.note()],
        values=slots(
            STATISTICS, verdict=verdict, by_ssr=proportion(by_ssr), r2=proportion(line.r2)
        ),
        data=cloud.table(),
        model=given_line(line) if is_moved else None,
        about="a steeper line through the means",
    )


def extremes(state: State) -> Step:
    """Take away the trend, or the scatter."""
    first, blend = chosen(state, anscombe("A")), BLEND(state)
    pair = first if SHAPE(state) == "A" else anscombe("B")
    start, mean = remembered_fit(pair.x.values, pair.y.values), pair.y.values.mean()
    if not 1e-6 < (start.r2 or 0) < 1 - 1e-6:
        lacking = "scatter" if (start.r2 or 0) > 0.5 else "trend"
        raise UnsuitedError(
            f"This step removes trend and scatter, but your data have no {lacking}."
        )
    trend, scatter = min(1 + blend, 1), min(1 - blend, 1)
    heights = mean + trend * (start.fitted - mean) + scatter * start.residuals
    if blend:
        pair = pair._replace(
            source=f"{pair.source}, with less {'scatter' if blend > 0 else 'trend'}"
        )
    cloud = Cloud(state, BLENDED, pair, heights)
    parts, r2 = Split(cloud, cloud.fit), cloud.fit.r2
    shapes = {**SHAPE.choices, "A": "Yours"} if first.is_own else SHAPE.choices
    return Step(
        figures=[
            figure(cloud, "the squared residuals", cloud.squares(cloud.fit.fitted)),
            parts.figure(1.2),
        ],
        layout="below",
        stats=[score("r2", "R²", r2 and beyond_rounding(r2, 1)), *parts.stats()[:3]],
        controls=[SHAPE.menu(state, shapes, False), BLEND.control(state, f"{abs(blend):.0%}")],
        sentences=[cloud.note()],
        data=cloud.table(),
        about="an R² of 0",
    )


def curves(state: State) -> Step:
    """The split holds for polynomials, and not for the exponential."""
    cloud, model = Cloud(state, CARS, chosen(state, CIVICS)), MODEL(state)
    if len(set(cloud.pair.x.values.tolist())) < 4:
        raise UnsuitedError(f"A cubic needs four different values of {cloud.names['x']}.")
    fit, exponential = fit_curve(cloud, model), fit_curve(cloud, "exponential")
    outcome = no_logarithm(cloud)
    if exponential:
        outcome = f"For the exponential it is {Split(cloud, exponential).stats()[3]['text']}."
    step = Step(
        controls=[MODEL.control(state)],
        values=slots(STATISTICS, exponential=outcome),
        data=cloud.table(),
        model=workbench_model(model),
    )
    if not fit:
        note = sentence(outcome, "note", NOTHING)
        return step._replace(figures=[cloud.figure("no curve", [])], sentences=[note])
    parts = Split(cloud, fit)
    content = [
        *parts.segments(FIT),
        marks.level(cloud.across, float(cloud.y.mean()), dashed=True, legend="The mean"),
        figures.curve(fit, cloud.across, legend=f"{MODELS[model]} fit"),
    ]
    return step._replace(
        figures=[cloud.figure(f"the {model} fit", content), parts.figure(1.25)],
        layout="below",
        stats=[*parts.stats(), *statistics(fit, "r2")],
        sentences=[cloud.note()],
    )


def check(state: State) -> Step:
    """Put the starting data's R² into words."""
    cloud = cloud_of(state)
    start = Cloud({}, POINTS, cloud.pair)
    r2, parts = start.fit.r2 or 0.0, Split(cloud, cloud.fit)
    if not 0.005 < r2 < 0.995:
        raise UnsuitedError(
            f"Your R² is so near {round(r2)} that even wrong readings of it would be nearly true."
        )
    return Step(
        figures=[
            figure(cloud, "the squared residuals", cloud.squares(cloud.fit.fitted)),
            parts.figure(1.45),
        ],
        layout="below",
        stats=[*statistics(cloud.fit, "r2"), *parts.stats()[:3]],
        sentences=[cloud.note()],
        values=Split(start, start.fit).values(),
        givens={**cloud.names, "r2": proportion(r2), "percent": percent(r2)},
        data=cloud.table(),
    )


def picture() -> Figure:
    """Each point's two parts."""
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
    {
        "cross-term": {TILT: 0.2, LIFT: 0},
        "extremes": {SHAPE: "B", BLEND: -1},
        "curves": {MODEL: "exponential"},
    },
    takes_data=True,
)
