"""Lessons on the reader's data, however odd. SciPy gives the expected numbers."""

import json
import re

import numpy as np
import pytest
from scipy import stats

from fitlens_app import engine
from fitlens_app.lessons import catalogue
from fitlens_app.workbench.workspace import WORKSPACE
from unit.lessons.oracle import own
from unit.lessons.reader import STEPS, Reader, words_of
from unit.lessons.test_every_lesson import LEAKS
from unit.lessons.test_verdicts import changes

OWN_STEPS = [(lesson, step) for lesson, step in STEPS if catalogue.find(lesson).takes_data]
EXAMPLES = re.compile(r"\b(cars?|Civics?|Honda|price|Age|Climent|loose cloud|sleep)\b", re.I)


def tables():
    random = np.random.RandomState(14)
    x, noise = random.uniform(1, 9, 40), random.normal(size=40)
    many = random.normal(size=5000)
    return {
        "rising": (x.round(1), (3 + x + noise).round(1)),
        "negative": (-x, -50 + 2 * x + 4 * noise),
        "three rows": ([1, 2, 4], [2, 1, 5]),
        "ties": ([0, 0, 0, 1, 1, 1], [2, 2, 3, 3, 5, 5]),
        "one x apart": ([5, 5, 5, 5, 5, 9], [1, 2, 3, 2, 1, 8]),
        "a perfect line": (np.arange(8) / 10, 0.3 * np.arange(8) + 0.1),
        "no trend": (np.arange(-3, 4) / 10, np.arange(-3, 4) ** 2 / 10),
        "huge": (x * 1e25, (x + noise) * 1e28),
        "tiny": (x * 1e-5, (noise - x) * 1e-5),
        "years": (1980 + np.arange(40), 300 + np.arange(40) + 5 * noise),
        "timestamps": (1.7e9 + x, x + noise),
        "skewed": (np.exp(x), np.exp(x / 2 + noise)),
        "two giants": (np.r_[x, 2500, 6600], np.r_[x + noise, 4600, 5700]),
        "5,000 rows": (many, many + random.normal(size=5000)),
    }


TABLES = tables()


def lesson_data(columns, query=(), **state):
    source = {"title": "Trees", "columns": columns, "units": {"Girth": "cm"}}
    text = json.dumps({"version": 1, "data": source, **state}, default=np.ndarray.tolist)
    reply = engine.ask("workbench", text, json.dumps({"id": "lesson_data", **dict(query)}))
    return json.loads(reply[0])["answer"]


@pytest.fixture(scope="module", params=TABLES)
def data(request):
    x, y = TABLES[request.param]
    return json.loads(lesson_data({"Girth": x, "Yield": y})["state"])["own"]


def assert_sound(reader, what):
    view = reader.view
    for figure in view["scene"]["figures"]:
        assert all(-np.inf < figure[a]["min"] < figure[a]["max"] < np.inf for a in "xy"), what
    if not view["unsuited"]:
        text = re.sub(r"(?s)### Paper.*?\n", "", reader.text)
        assert not (leak := LEAKS.search(text) or EXAMPLES.search(text)), (what, leak)


@pytest.mark.parametrize(("lesson", "step"), OWN_STEPS)
def test_every_step_is_sound_or_says_why_not(lesson, step, data):
    assert_sound(Reader(lesson, step, predicted=False, data=data), "at first")
    reader = Reader(lesson, step, data=data)
    view = reader.view
    boxes = re.findall(r"(?m)^- \[(.+?)\]", words_of(lesson, step, view["facts"]))
    if view["asks"] and boxes:
        assert sum(box in ("x", *view["facts"]) for box in boxes) == 1
    assert_sound(reader, "answered")
    for action in list(changes(reader))[: 2 if len(data["x"]["values"]) > 100 else None]:
        assert_sound(reader.do(**action), action)
        assert reader.view["asks"] == view["asks"]


def test_the_numbers_are_those_of_the_data(data):
    x, y = (np.array(data[axis]["values"]) for axis in "xy")
    line = stats.linregress(x, y)
    slope = Reader("least-squares", "check", data=data).stats["slope"]
    assert slope == pytest.approx(line.slope, abs=1e-9 * y.std() / x.std())
    r2 = Reader("r-squared", "all-points", data=data).stats["r2"]
    r = Reader("correlation", "rectangles", data=data).stats["r"]
    assert (r, r2) == pytest.approx((line.rvalue, line.rvalue**2), abs=1e-7)
    plot = Reader("influence", "experiments", data=data).scene["figures"][0]
    assert (plot["x"]["label"], plot["y"]["label"]) == ("Girth (cm)", "Yield")


def test_the_marked_points_answer_is_computed(data):
    reader = Reader("correlation", "rectangles", predicted=False, data=data)
    x, y = (reader.marks("labels")[0][a][0] - np.mean(data[a]["values"]) for a in "xy")
    assert reader.view["facts"] == ["own", "adds" if x * y > 0 else "takes"]


def test_the_marked_point_has_its_rectangle_however_few_are_drawn(data):
    reader = Reader("correlation", "rectangles", predicted=False, data=data)
    (x,) = reader.marks("labels")[0]["x"]
    for view in reader, Reader("correlation", "rectangles", data=data):
        assert any(x in mark["x1"] for mark in view.marks("rectangles"))


def test_the_most_influential_point_is_the_one_whose_loss_moves_the_line_most():
    x, y = TABLES["skewed"]
    data = json.loads(lesson_data({"Girth": x, "Yield": y})["state"])["own"]
    whole = np.polyfit(x, y, 1)
    lines = (np.polyfit(np.delete(x, k), np.delete(y, k), 1) for k in range(len(x)))
    top = np.argmax([np.square(np.polyval(line - whole, x)).sum() for line in lines])
    reader = Reader("influence", "check", data=data)
    (labels,) = reader.marks("labels")
    assert reader.view["facts"] == [
        "own",
        f"point_{labels['texts'][list(labels['x']).index(x[top])]}",
    ]


def test_the_influence_of_one_row_among_thousands_is_not_rounded_away():
    x, y = TABLES["5,000 rows"]
    data = json.loads(lesson_data({"Girth": x, "Yield": y})["state"])["own"]
    rows = Reader("influence", "check", data=data).scene["tables"][0]["rows"]
    assert len({row[-1]["text"] for row in rows}) == 3


def test_a_step_that_needs_more_rows_says_so():
    data = json.loads(lesson_data({"Girth": [1, 2, 4], "Yield": [2, 1, 5]})["state"])["own"]
    view = Reader("influence", "sample-size", data=data).view
    assert "needs at least 20. You have 3." in view["unsuited"] and not view["asks"]


def test_the_lesson_takes_the_rows_in_use_and_the_columns_asked_for():
    columns = {"Girth": [1, 2, 3, 4, 5, 6], "Secret": [7] * 6, "Yield": [2, None, 5, 4, 9, 8]}
    found = lesson_data(columns, {"y": "2"}, excluded=[0])
    data = json.loads(found["state"])["own"]
    assert (data["x"]["values"], data["y"]["values"]) == ([3, 4, 5, 6], [5, 4, 9, 8])
    assert "leaves out 2 rows" in found["remark"] and "Secret" not in found["state"]


def test_a_large_table_is_sampled_and_the_lesson_says_so():
    found = lesson_data({"Girth": np.arange(6000), "Yield": np.arange(6000) % 7})
    assert "a random 5,000 of your 6,000" in found["remark"]
    reader = Reader("least-squares", "check", data=json.loads(found["state"])["own"])
    assert "A random 5,000 of the 6,000 rows of Trees" in reader.text


def test_dates_are_counted_from_the_first():
    WORKSPACE.hold(b"Day,Sales\n2024-03-01,5\n2024-03-03,8\n2024-03-11,9\n")
    action = json.dumps({"id": "open", "name": "sales.csv", "pasted": False})
    state = json.loads(engine.step("workbench", None, action)[0])["state"]
    found = json.loads(engine.ask("workbench", state, '{"id": "lesson_data"}')[0])["answer"]
    days = {"name": "Day", "unit": "days since 2024-03-01", "values": [0, 2, 10]}
    assert json.loads(found["state"])["own"]["x"] == days


@pytest.mark.parametrize(
    ("x", "query", "reason"),
    [
        ([4, 4, 4], {}, "Girth is the same in every row"),
        ([1, None, 3], {}, "needs 3 rows"),
        ([1e200, 2, 3], {}, "too large or too small"),
        ([1, 2, 3], {"y": "0"}, "two different columns"),
    ],
)
def test_columns_that_suit_no_lesson_get_a_reason(x, query, reason):
    found = lesson_data({"Girth": x, "Yield": [1, 5, 2]}, query)
    assert found["state"] is None and reason in found["remark"]


@pytest.mark.parametrize("query", ["without_answers", "starting_point"])
def test_what_is_shared_and_what_is_begun_again_keep_the_data(query):
    data = json.loads(lesson_data({"Girth": [1, 2, 4], "Yield": [2, 1, 5]})["state"])["own"]
    reader = Reader("least-squares", "balance", data=data)
    assert json.loads(reader.page.ask(reader.state, {"id": query})) == {"version": 1, "own": data}
    assert reader.move("cars", 0, 3, 3).do("reset").do("again").state == {"own": data}


def test_the_next_lesson_opens_just_as_it_would_on_the_file():
    state = lesson_data({"Girth": [1, 2, 4], "Yield": [2.5, 1, 5]})["state"]
    reader = Reader("least-squares", "balance", data=json.loads(state)["own"]).move("cars", 0, 3, 3)
    assert reader.page.ask(reader.state, {"id": "own_data"}) == {"name": "Trees", "state": state}
    assert reader.page.ask({"answer.map": 0}, {"id": "own_data"}) is None


def test_a_tiny_number_is_not_padded_with_zeros_that_it_does_not_have():
    x, y = TABLES["rising"]
    reader = Reader("least-squares", "check", data=own(x, 1e-9 * y))
    for stat in reader.scene["stats"]:
        digits, power = stat["text"].replace("−", "-").split("×10")
        exact = stat["value"] / 10.0 ** int(
            power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
        )
        assert float(digits) == round(exact, len(digits.partition(".")[2]))


def test_a_long_name_leaves_room_for_the_year_that_it_is_counted_from():
    data = own(*TABLES["years"])
    data["x"]["name"] = "Year of the national survey of household spending"
    (table,) = Reader("least-squares", "normal-equations", data=data).scene["tables"]
    assert "− 1980)" in table["caption"]


def test_the_corner_points_verdict_agrees_with_its_cooks_distance(data):
    reader = Reader("influence", "corner", data=data)
    if reader.view["asks"]:
        assert ("tilts" in reader.view["facts"]) == ((reader.stats["cooks_distance_Y"] or 0) > 1)


def test_a_marked_row_keeps_its_letter_as_it_is_dragged():
    x, y = TABLES["skewed"]
    data = json.loads(lesson_data({"Girth": x, "Yield": y})["state"])["own"]
    reader = Reader("influence", "check", data=data)
    row = list(x).index(reader.marks("labels")[0]["x"][0])
    (labels,) = reader.move("rows", row, 2 * x.max(), 0).marks("labels")
    assert (labels["texts"][0], labels["x"][0]) == ("A", 2 * x.max()) and reader.view["caveat"]


@pytest.mark.parametrize("step", ["three-measures", "corner", "map", "sample-size"])
def test_an_added_point_is_clear_of_the_plots_edge(step):
    x, y = TABLES["rising"]
    data = json.loads(lesson_data({"Girth": x, "Yield": y})["state"])["own"]
    plot = Reader("influence", step, data=data).scene["figures"][0]
    for axis in "xy":
        low, high = plot[axis]["min"], plot[axis]["max"]
        assert 0.03 < (plot["marks"][-1][axis][0] - low) / (high - low) < 0.97


def test_more_rows_are_said_to_dilute_a_point_only_where_they_do(data):
    reader = Reader("influence", "sample-size", data=data)
    if reader.view["unsuited"]:
        assert len(data["x"]["values"]) < 20
        return
    few, many = (
        abs(row[2]["value"] - row[1]["value"]) for row in reader.scene["tables"][0]["rows"]
    )
    assert ("More data dilute" in reader.text) == (few > 1.2 * many)
