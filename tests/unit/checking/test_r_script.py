"""The R script, run in webR, prints the numbers that are on the screen."""

import contextlib
import json
import random
import re
from itertools import product

import numpy as np
import pytest

from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.export.r.panels import PANEL_LINES
from fitlens_app.workbench.panels.catalogue import PANELS
from sitebuild import tools
from unit.checking.states import after, ask, typed, view
from unit.checking.test_agreement import PREDICTING, random_model, random_state
from unit.workbench.test_projects import control, normal_sales, start
from unit.workbench.user import User, as_csv, parts

BENCH = tools.ROOT / "tests/bench"
MORE_PANELS = {
    "test.value": 0.25,
    "test.alternative": "less",
}
SEEDS = range(40)
# Counts, sums of R's own table, and what is drawn at random, which has a test of its own.
UNCHECKED = re.compile(
    r"(rank|df|n)(_.*)?|(ss|ms|f|p)_(regression|total).*|ms_residual|shuffle_p|bootstrap_.*"
)
ALL_PANELS = {listing.id: True for listing in PANELS if listing.has_results}


def with_every_panel(state, rng):
    return (
        state
        | ALL_PANELS
        | {
            "detail": True,
            "association": rng.choice(["r", "r", "r2", "matrix"]),
            "held_fixed": rng.choice([[], ["2"], ["2", "3"]]),
            "resampling": rng.choice(["bootstrap", "shuffle"]),
            "resamples": "500",
            "rivals": ["line", "quadratic", "power-log", "theil-sen"],
            "eye.best": True,
            "selected": {"id": "rows", "index": 2},
            "other_r2": rng.choice(["", "0.3141", "0.7", "0.55"]),
        }
    )


def expected_of(state):
    """The files for R, and each number on the screen that R should print."""
    answer = ask(state, "r-script")
    files = {"script.R": answer["text"]}
    if answer["file"]:
        files[answer["file"]] = ask(state, "r-data")
    shown, analysis = view(state | {"open.shown": "all"}), Analysis(state)
    scenes = [one["scene"] for one in shown["panels"]]
    scenes += [ask(state, "other-r2", dragging=False)] * bool(state.get("open.other-r2"))
    numbers = [
        (cell["name"], cell[end])
        for cell in parts([shown["scene"], scenes], "name")
        for end in ("value", "upper")
        if "text" in cell and not UNCHECKED.fullmatch(cell["name"]) and cell.get(end) is not None
    ]
    for method in re.findall(r'approximates this p-value.*\n.*method = "(\w+)', answer["text"]):
        numbers = [one for one in numbers if one[0] != f"p_{method}"]
    if state.get("model") in ("sine", "logistic"):  # Without a row, nls() may not find these.
        numbers = [one for one in numbers if one[0] != "predicted_r2_model0"]
    if analysis.fit and analysis.fit.log_fit and analysis.fit.y_name == analysis.y_name:
        numbers = [one for one in numbers if one[0] != "se_b0"]  # R has the error of log a.
    if analysis.inputs.is_stated and (tests := [n for n in numbers if "f_test" in n[0]]):
        chi2 = [("χ² of a term", row.ss) for row in analysis.fit.term_tests]  # R prints F × df.
        numbers = [one for one in numbers if one not in tests] + chi2
    for _, own, _ in analysis.group_fits if analysis.fit else ():
        numbers += [("group", b) for b in own.coefficients if b == b] if own else []
    return files, numbers * bool(analysis.fit), analysis.problem


def run_in_r(states, folder):
    """`states` is read one at a time, since the workbench holds one file."""
    cases = {name: expected_of(state) for name, state in states}
    tools.fetch_node_packages(BENCH)
    given, got = folder / "given.json", folder / "got.json"
    given.write_text(json.dumps([files for files, *_ in cases.values()]))
    tools.run("node", BENCH / "run_r.js", given, got)
    results = json.loads(got.read_text("utf-8"))
    return {name: (*case, ran) for (name, case), ran in zip(cases.items(), results, strict=True)}


def state_of(user):
    return {id: value for id, value in json.loads(user.state).items() if id != "version"}


def projects(shared):
    user = normal_sales(shared)[0].set("Use price", "Log").set("Use area", "Log")
    user.set("More predictors", ["Neighborhood"]).set("Reference Neighborhood", "NAmes")
    user.set("At area", "1500").set("At Neighborhood", "OldTown")
    yield "ames", state_of(user.show("groups", "compare"))

    user = start(shared("data/evals.csv"), "bty_avg", "score", "terms")
    user.set("More predictors", ["gender"]).set("Interactions", ["bty_avg × gender"])
    yield "two slopes", state_of(user) | ALL_PANELS
    others = "rank gender ethnicity language age cls_perc_eval cls_students cls_level cls_credits"
    user.set("Interactions", []).set("More predictors", [*others.split(), "cls_profs"])
    yield "eleven predictors", state_of(user)
    yield "ten predictors", state_of(user.set(control(user, "Drop the weakest")["label"]))

    pendulum = shared("cases/workbench/pendulum.csv")
    user = start(pendulum, "L (m)", "T (s)", "options", "terms", "derive")
    user.set("Uncertainties or weights", "dT (s)")
    user.set("What does dT (s) hold?", "Standard deviations")
    user.set("Use L (m)", "Square root").set("Through the origin", True)
    yield "pendulum", state_of(user.set("Add a quantity", "g = 4π²/slope² (pendulum, T on √L)"))

    user = User(shared("cases/workbench/replicates.csv").read_bytes())
    user.do("column", type="stack", columns=[1, 2, 3]).set("Model", "Dose–response")
    yield "replicates", state_of(user.show("summary")) | {"excluded": [4]}

    user = start(shared("data/puromycin.csv"), "conc", "rate", "groups")
    user.set("Model", "Michaelis–Menten").set("Compare the groups of", "state")
    user.set("Reference state", "untreated").set("Shared by the groups", ["Km"])
    yield "puromycin", state_of(user)


ODD = [
    'say "no"); stop("ran',
    "`); stop('ran'); `",
    "back\\slash\\",
    "two\nlines # %d",
    "µg/L 漢字 🙂 \u202eright",
    "row.names",
    "=1+1,-a",
    "NA",
    "w",
    "data",
    "if",
    "a:b",
    "...",
]


def odd_text(k, rows):
    """The odd words as the names of x, y and the groups, and as the groups themselves."""
    x_name, y_name, by, *levels = (ODD * 2)[k : k + 6]
    x = np.linspace(1, 9, rows)
    y = (5 + np.arange(rows) % 3) * x / (2 + x) + np.sin(7 * x) / 9
    state = typed({x_name: x, y_name: y, by: (levels * rows)[:rows]}, at={"0": "3"}) | PREDICTING
    rule = {"type": "rule", "test": "not in", "values": [levels[2]], "columns": [2]}
    return (
        state
        | [
            {"also": ["2"], "filters": [[rule], []][k % 2], "open.terms": True},
            {"model": "saturating", "group": "2", "separate": True, "together": True},
            {"group": "2", "separate": True},
        ][(k + rows // 100) % 3]
    )


def with_formula(state, text):
    return after(state, {"id": "term.formula", "value": text})


def own_cases():
    for seed in SEEDS:
        yield (
            f"state {seed}",
            with_every_panel(random_state(rng := random.Random(seed)), rng) | MORE_PANELS,
        )
        yield f"model {seed}", with_every_panel(random_model(rng := random.Random(seed)), rng)
    for k in range(len(ODD)):
        yield f"odd text {k}", odd_text(k, 12)
        yield f"odd text {k} in a file", odd_text(k, 150)
    t = np.arange(60) / 10
    v = np.clip(2 * t, 3, 9) + np.sin(37 * t) / 50
    user = User(as_csv(t=t, v=v)).do("filter", type="box", x=[1.95, 4.05], y=None)
    yield "a stretch of a trace", state_of(user)
    base = typed({"t": t, "v": v, "g": [1e-4, 1e5, 3] * 20}, at={"0": "2", "2": "3"}) | PREDICTING
    yield "a centred term", with_formula(base | {"excluded": [1]}, "v ~ I(t - mean(t)) + I(t > 3)")
    yield "numbers as groups", with_formula(base, "log10(v) ~ t * factor(g)")
    user = User(as_csv(t=t, v=v)).do("column", type="transform", column=1, transform="log")
    yield "a logged column", state_of(user) | {"y": "2", "at": {"0": "2"}} | PREDICTING
    days = [f"2024-03-{day:02}" for day in range(1, 21)]
    dated = state_of(User(as_csv(day=days, v=v[15:35]))) | PREDICTING
    yield "dates", dated | {"per": "week", "at": {"0": "2024-04-01"}}
    curve = base | {"model": "formula"}
    standards = {"x": [0, 0, 0, 2, 4, 6, 8], "y": [0.02, 0.0, 0.03, 0.41, 0.79, 1.23, 1.6]}
    for limits in ("residual", "intercept", "blanks"):
        asked = {"limits": limits, "at": {"1": "0.5; 0.54"}, "repeats": True, "open.derive": True}
        yield f"limits by {limits}", typed(standards, **asked) | PREDICTING
    yield "a kink", curve | {"formula": "a + b*abs(t - c)", "derived": "k = b*c"}
    yield "two predictors", curve | {"formula": "data*exp(k*t) + pi*c*g", "also": ["2"]}
    together = {"model": "logistic", "group": "2", "separate": True, "together": True}
    yield "curves for numbers as groups", base | together | {"shared": ["k"]}
    yield "a curve on dates", dated | {"model": "logistic", "at": {"0": "2024-04-01"}}
    user = User(as_csv(t=t, a=v, b=v**1.1, c=v + t / 9)).do(
        "column", type="stack", columns=[1, 2, 3]
    )
    user.do("filter", type="condition", formula="Replicate != 'b' or t > mean(t)", place=0)
    yield "a filtered stack", state_of(user) | {"deleted": [3], "excluded": [0, 20]}


NAMES = [
    *(f"{kind} {seed}" for kind in ("state", "model") for seed in SEEDS),
    *(f"odd text {k}{where}" for k in range(len(ODD)) for where in ("", " in a file")),
    *("a stretch of a trace", "a centred term", "numbers as groups", "a logged column", "dates"),
    *("a kink", "two predictors", "curves for numbers as groups", "a curve on dates"),
    "a filtered stack",
    *(f"limits by {limits}" for limits in ("residual", "intercept", "blanks")),
]


def far_from_zero():
    years = np.arange(2001, 2021)
    columns = {"Year": years, "y": np.exp((years - 2000) / 9) + np.sin(years) / 5}
    for model in ("cubic", "exponential"):
        yield model, typed(columns, model=model, at={"0": "2022"}) | PREDICTING


def resampled():
    x = np.arange(40.0)
    for method in ("bootstrap", "shuffle"):
        panel = {"open.resampling": True, "resampling": method, "resamples": "10000"}
        yield method, typed({"x": x, "y": x / 50 + np.sin(x * x)}, **panel)


def expect_the_screen(files, numbers, problem, ran):
    said = f"{files['script.R']}\n{ran['output']}"
    assert ran["error"] == "", said
    assert problem in ran["output"]
    assert problem or numbers
    printed = np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", ran["output"]), dtype=float)
    missing = [
        (name, value)
        for name, value in numbers
        if not np.isclose(printed, value, 1e-4, 6e-6 if name.startswith("f_") else 1e-9).any()
    ]  # R rounds F to five decimals.
    assert not missing, said


@pytest.fixture(scope="module")
def ran(request, tmp_path_factory):
    """One webR process runs every case. Those on others' files go without them if it must."""

    def states():
        yield from own_cases()
        yield from far_from_zero()
        yield from resampled()
        with contextlib.suppress(pytest.skip.Exception):
            yield from projects(request.getfixturevalue("shared"))

    return run_in_r(states(), tmp_path_factory.mktemp("r"))


@pytest.mark.parametrize("name", NAMES)
def test_r_prints_what_the_screen_shows(ran, name):
    expect_the_screen(*ran[name])


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("ames", [0.630503, 0.0130668, 0.779244]),
        ("two slopes", [0.0796186, 0.0712887, 6.01282]),
        ("eleven predictors", [0.867458]),
        ("ten predictors", []),
        ("pendulum", [9.75055, 0.142938, 1.36817]),
        ("replicates", []),
        ("puromycin", [166.604, 0.0579718, 42.0260, 6.27214, 44.9433]),
    ],
)
def test_r_finishes_a_project(ran, shared, name, published):
    shared("data/ames.csv")
    files, numbers, *rest = ran[name]
    expect_the_screen(files, numbers + [("published", value) for value in published], *rest)


@pytest.mark.parametrize("model", ["cubic", "exponential"])
def test_r_fits_years_as_the_equation_does(ran, model):
    files, numbers, *rest = ran[model]
    assert "(Year - 20" in files["script.R"]
    expect_the_screen(files, [one for one in numbers if not re.search(r"b\d", one[0])], *rest)


def test_r_resamples_as_fitlens_does_but_for_chance(ran):
    """Both are seeded. Each tolerance is about four of the simulations' standard errors."""
    for method, state in resampled():
        shown = {
            cell["name"]: cell["value"] for cell in parts(view(state), "text") if "name" in cell
        }
        printed = [
            *map(float, re.findall(r"-?\d\.\d+", ran[method][-1]["output"].splitlines()[-1]))
        ]
        if method == "shuffle":
            assert printed == pytest.approx([shown["shuffle_p"]], abs=0.015)
        else:
            ends = [shown["bootstrap_low"], shown["bootstrap_high"]]
            assert printed == pytest.approx(ends, abs=0.16 * shown["bootstrap_se"])


def test_r_fits_each_remedy_as_its_row_says(ran):
    checked = 0
    for seed, (kind, make) in product(
        SEEDS, {"state": random_state, "model": random_model}.items()
    ):
        state = make(random.Random(seed)) | {"open.remedies": True, "open.shown": "remedies"}
        words = [
            t["rows"][1:] for t in parts(view(state), "rows") if t["caption"] == "Before and after"
        ]
        output = ran[f"{kind} {seed}"][-1]["output"].partition("Remedy:")[2]
        printed = np.array(re.findall(r"-?\d+\.?\d*(?:e-\d+)?", output), dtype=float)
        for r2 in re.findall(r"R² (\d\.\d+), s", str(words)):
            checked += 1
            assert np.isclose(printed, float(r2), atol=6e-4).any(), (seed, words)
    assert checked > 20


def test_every_panel_with_results_has_its_r():
    in_every_script = {"data", "terms", "words"}
    assert {one.name for one in PANELS if one.has_results} == in_every_script | set(PANEL_LINES)


def test_a_spreadsheet_runs_nothing_in_the_data_file(ran):
    for k in range(len(ODD)):
        text = ran[f"odd text {k} in a file"][0]["analysis.csv"]
        assert not re.search(r'(^|[,\n])"?(=|-a)', text)


def test_a_typed_formula_with_a_name_that_r_cannot_use_says_so():
    state = typed({"a\\b": [1, 2, 4], "y": [1, 3, 4]}, model="formula", formula="k*`a\\\\b`")
    assert "Rename that column" in ask(state, "r-script")["text"]
