"""What each step shows while results are hidden. No expectation here reads a `reveals` tag.

The views go through the page's own filter, and NumPy says what a fit to their points would be.
"""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from sitebuild import tools
from unit.lessons.reader import SLOT, STEPS, Reader, at_each_setting, words_of

ROUTES = [f"{lesson}/{step}" for lesson, step in STEPS]
every_step = pytest.mark.parametrize("route", ROUTES)
ALL = ("fit", "equation", "statistics")
CHOICES = [(), ("fit",), ("equation",), ("statistics",), ALL]


def plain(value):
    return np.where(np.isnan(value), None, value).tolist()


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """By route and hidden results, a view for each setting of the controls."""
    cases = []
    for route, (lesson, step) in zip(ROUTES, STEPS, strict=True):
        cases.append((route, "unanswered", Reader(lesson, step, predicted=False).view, []))
        for reader in at_each_setting(lesson, step):
            cases += [(route, hidden, reader.view, hidden) for hidden in CHOICES]
    file = tmp_path_factory.mktemp("hiding") / "views.json"
    file.write_text(json.dumps([case[2:] for case in cases], default=plain))
    tools.run_typescript(Path(__file__).with_name("present.ts"), file)
    views = {}
    for case, view in zip(cases, json.loads(file.read_text("utf-8")), strict=True):
        views.setdefault(case[:2], []).append(view)
    return views


def marks_of(view):
    return [mark for figure in view["scene"]["figures"] for mark in figure["marks"]]


def stats_of(view):
    cells = [cell for table in view["scene"]["tables"] for row in table["rows"] for cell in row]
    return [*view["scene"]["stats"], *(cell for cell in cells if isinstance(cell, dict))]


def coordinates(mark, *names):
    return np.array([mark[name] for name in names], dtype=float)


def clouds(figure):
    """Each set of points that a fit might be to: a mark's, or all that can be dragged."""
    marks = [mark for mark in figure["marks"] if mark["kind"] == "points"]
    each = [coordinates(mark, "x", "y") for mark in marks]
    movable = [points for points, mark in zip(each, marks, strict=True) if mark.get("drag")]
    for points in [*each, *([np.hstack(movable)] if movable else [])]:
        x, y = points[:, np.isfinite(points).all(axis=0)]
        if len(set(x)) > 3:
            yield x, y


def draws_a_fit(figure):
    """Whether any line, residual or square lies on a polynomial fitted to the figure's points."""
    places = {"path": ["x", "y"], "segments": ["x1", "y1"], "squares": ["x", "y1"]}
    drawn = [coordinates(m, *places[m["kind"]]) for m in figure["marks"] if m["kind"] in places]
    return any(
        at.size > 1 and np.ptp(height) > 1e-6 and np.allclose(np.polyval(fit, at), height)
        for x, y in clouds(figure)
        for fit in (np.polyfit(x, y, degree) for degree in (1, 2, 3))
        for at, height in drawn
    )


def asked_slots(route):
    """The slots in a step's opening words, its question and the options' labels."""
    opening, *parts = words_of(*route.split("/")).split("\n### ")
    question = next((part for part in parts if part.startswith(("Predict", "Check"))), "")
    return set(SLOT.findall(opening + re.sub(r"(?m)^  .*", "", question)))


def text_of(view, but_slots=()):
    scene = view["scene"]
    texts = [part["text"] for part in [*stats_of(view), *scene["sentences"]]]
    texts += [slot["text"] for name, slot in view["values"].items() if name not in but_slots]
    texts += [table["caption"] for table in scene["tables"]]
    texts += [figure[key] for figure in scene["figures"] for key in ("title", "description")]
    texts += [text for m in marks_of(view) for text in [m.get("legend", ""), *m.get("texts", [])]]
    return "\n".join(texts).replace("−", "-")


def quoted(view, whole, result, but_slots=()):
    """The slopes, or the r and R², of the whole view's points that this view puts into words."""
    numbers = set()
    for x, y in (cloud for figure in whole["scene"]["figures"] for cloud in clouds(figure)):
        if np.ptp(y) > 1e-9:
            r = np.corrcoef(x, y)[0, 1]
            slope = np.polyfit(x, y, 1)[0]
            if not np.isclose(slope, [r, r * r]).any():  # Or the digits could be either's.
                numbers |= {r, r * r} if result == "statistics" else {slope}
    found = set(re.findall(r"-?\d+\.\d{3}\b", text_of(view, but_slots)))
    return found & {f"{number:.3f}" for number in numbers} - {"0.000", "1.000", "-1.000"}


def test_the_checks_notice_results_that_are_not_hidden(shown):
    views = [shown[route, ()][0] for route in ROUTES]
    assert sum(any(map(draws_a_fit, view["scene"]["figures"])) for view in views) > 50
    assert sum(bool(quoted(view, view, "statistics")) for view in views) > 30
    assert sum(bool(quoted(view, view, "equation")) for view in views) > 15


@every_step
def test_hiding_the_fit_leaves_no_fit(shown, route):
    for view in shown[route, ("fit",)]:
        for figure in view["scene"]["figures"]:
            assert not draws_a_fit(figure) or route == "correlation/limits"  # Its diagonal.
            assert not re.search(
                "Residual|Fitted|apart from|Extra", figure["x"]["label"] + figure["y"]["label"]
            )


@every_step
@pytest.mark.parametrize("result", ["equation", "statistics"])
def test_a_hidden_number_is_nowhere_but_in_a_question(shown, route, result):
    for view, whole in zip(shown[route, (result,)], shown[route, ()], strict=True):
        assert not quoted(view, whole, result, asked_slots(route))


GIVEN_STATS = re.compile(r"n(_\w+)?|round|truth|true_slope|sigma|printed_\w+")
# These opening words report a result that the question does not need.
REPORTED = {
    "causation/robberies": {"r"},
    "correlation/units": {"slope", "r"},
    "spread-of-x/selection": {"r"},
}


@every_step
def test_hiding_everything_leaves_only_what_is_given(shown, route):
    for view in shown[route, ALL]:
        for stat in stats_of(view):
            is_hidden = (stat["text"], stat["value"]) == ("?", None)
            assert is_hidden != bool(GIVEN_STATS.fullmatch(stat["name"])), stat["name"]
        unknown = {name for name in asked_slots(route) if view["values"][name]["text"] == "?"}
        assert unknown == REPORTED.get(route, set())
        assert view["answer"] == 0


# Their only points are plotted against fitted values, or what is left of them.
ONLY_FITS = {
    "residuals/line-up",
    "residuals/fan",
    "residuals/patterns",
    "regress-which-way/three-ways",
    "r2-versus-r-squared/table-2",
}


@every_step
def test_hiding_everything_leaves_the_readers_own_points_and_line(shown, route):
    def own(view):
        movable = {mark["id"] for mark in marks_of(view) if mark.get("drag")}
        lines = [
            mark["y"]
            for mark in marks_of(view)
            if mark.get("legend") in ("Your line", "Tilted line")
        ]
        return movable, lines, view["scene"]["controls"]

    for view, whole in zip(shown[route, ALL], shown[route, ()], strict=True):
        if route in ONLY_FITS:
            assert not view["scene"]["figures"]
            continue
        assert own(view) == own(whole)
        if whole["scene"]["figures"]:
            before, after = (each["scene"]["figures"][0] for each in (whole, view))
            assert np.array_equal(*([len(x) for x, _ in clouds(f)] for f in (before, after)))


# The numbers that a step holds back until the reader has predicted.
ASKED = {
    "reading-a-line/residual": "residual",
    "regression-to-the-mean/retest": "mean_second",
    "regression-to-the-mean/hot-days": "mean_y",
    "regression-to-the-mean/formula": "slope",
    "slope-inference/coverage": "caught",
    "prediction/mean": "interval",
    "prediction/high-r2": "prediction_interval",
    "groups/indicator": "slope",
    "least-squares/balance": "above|below|residual_sum",
    "anscombe/remedies": ".*_after",
    "influence/experiments": ".*_with",
    "influence/corner": ".*_with_.*|leverage.*|cooks.*",
    "influence/sample-size": ".*_with_.*|leverage.*|cooks.*",
    "choosing-a-curve/scores": "predicted_r2_.*",
    "r-squared/one-point": ".*_squared|both_1",
    "r-squared/all-points": "ssr|sse|r2",
    "correlation/rectangles": ".*",
    "correlation/units": "z_slope",
    "correlation/limits": "r|gaps",
    "correlation/share": "r_squared",
    "correlation/curves": ".*",
    "correlation/samples": "r|interval",
    "regress-which-way/check": "prediction_back",
    "correlation/game": "r|miss|bias",
    "causation/california": "cooks_distance",
    "causation/partial": "partial_.*",
    "overfitting/four-points": ".*_[23]",
    "overfitting/term-by-term": ".*(x²|residual)",
    "overfitting/no-freedom": "df|s|adjusted_r2|p",
    "regress-which-way/two-lines": "r2_back",
    "regress-which-way/sign": "multiple_r",
    "regress-which-way/echo": "r2|coefficient",
    "regress-which-way/helper": "r2|coefficient",
    "spread-of-x/low-r2": "slope|p",
    "r2-versus-r-squared/equal": "r2",
    "r2-versus-r-squared/by-hand": "r2|fitted_squared",
    "r2-versus-r-squared/several": "r2",
    "r2-versus-r-squared/nine": ".*",
    "r2-versus-r-squared/table-2": ".*",
    "r2-versus-r-squared/argument": ".*",
}


@every_step
def test_a_step_veils_the_numbers_that_it_asks_about_and_no_others(shown, route):
    (view,) = shown[route, "unanswered"]
    for stat in stats_of(view):
        assert (stat["text"] == "?") == bool(re.fullmatch(ASKED.get(route, ""), stat["name"])), stat
    assert not any(view["values"][name]["text"] == "?" for name in asked_slots(route))


@pytest.mark.parametrize("route", ["least-squares/map", "influence/map"])
def test_a_map_waits_for_the_prediction(shown, route):
    for key, has_map in ("unanswered", False), ((), True):
        assert any(mark["kind"] == "cells" for mark in marks_of(shown[route, key][0])) == has_map
