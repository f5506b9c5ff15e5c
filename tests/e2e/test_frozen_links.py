"""Links of version 1 are in course sites for years. They must go on showing the same fits."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import AGE, CIVICS, HOURS, PRICE, SCORE, STUDY, line
from sitebuild.tools import ROOT

LINKS = json.loads(Path(__file__).with_name("links-v1.json").read_text())

# What the first release showed for each lesson's link. Each depends on the link's moved points
# or controls.
LESSON_STATS = {
    "least-squares": {"sse": 55.58, "least_sse": 47.04994},
    "anscombe": {"r_A": 0.620642, "r_B": 0.816237},
    "influence": {"slope_with": 0.725739, "slope_without": 1.433195},
    "choosing-a-curve": {"r2": 0.903559},
    "r-squared": {"explained": 1.094202, "residual": 2.157616},
    "correlation": {"r": 0.279459},
    "causation": {"n": 51, "r": 0.799459},
    "overfitting": {"s_1": 1.264911, "s_2": 1.788854},
    "regress-which-way": {"r": -0.762505},
    "spread-of-x": {"r2": 0.901195, "slope": 0.493001},
    "r2-versus-r-squared": {"r2": 0.585199},
}


def r2(y, *predictors, weights=1.0):
    design = sm.add_constant(np.column_stack(predictors))
    return {"r2": sm.WLS(y, design, weights=weights).fit().rsquared}


def test_frozen_workbench_links_give_their_fits(new_page, site):
    age = np.array(AGE)
    plants = [2.5, 2.1, 5.3, 3.9, 7.7, 11.2, 6.8, 10.1], range(1, 9), [3, 1, 4, 1, 5, 9, 2, 6]
    expected = {
        "untouched": CIVICS,
        "edited": line([*AGE[2:], 7], [1.5, *PRICE[3:], 6.5]),
        "assignment": {"r": STUDY["r"], "n": len(SCORE)},
        "cubic": r2(PRICE, age, age**2, age**3),
        "formula": r2(PRICE, age, age**2),
        "weighted": r2(PRICE, age, weights=1 / age),
        "predictors": r2(*plants),
        "typed": line(HOURS, SCORE),
    }
    assert {*expected, "embed"} == {name for name in LINKS if LINKS[name].startswith("workbench")}
    app = App(new_page())
    for name, stats in expected.items():
        app.open(f"{site}#/{LINKS[name]}").expect_stats(**stats)
        expect(app.root.get_by_role("alert")).to_have_count(0)
        expect(app.root.get_by_text("Homework 3")).to_have_count(int(name == "assignment"))
    expect(app.button("Leave projector mode")).to_be_visible()

    embed = App(new_page()).open(f"{site}#/{LINKS['embed']}")
    embed.expect_stats(**STUDY)
    expect(embed.root.get_by_label("X variable")).to_be_hidden()


def test_frozen_lesson_links_open_at_their_steps_with_their_states(new_page, site):
    app = App(new_page())
    assert {*LESSON_STATS} == {name for name in LINKS if LINKS[name].startswith("lessons/")}
    for name, stats in LESSON_STATS.items():
        app.open(f"{site}#/{(link := LINKS[name])}")
        assert {stat: app.stat(stat) for stat in stats} == pytest.approx(stats, abs=1e-6), name
        expect(app.root.get_by_role("alert")).to_have_count(0)
        expect(app.button("Back to the question")).to_be_visible()
        step = app.root.locator("[aria-current=step]")
        expect(step).to_have_attribute("href", f"#/{link.partition('?')[0]}")


def test_the_documented_way_to_make_a_link_works(new_page, site):
    text, made = (ROOT / "docs/state-format.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], made)
    app = App(new_page()).open(made["link"].replace("https://example.org/fitlens/", site))
    app.click("Reveal statistics").expect_stats(**line([2, 5, 9], [61, 74, 88]))
