"""Computed columns, filters and stacked replicates."""

import json
from random import Random

import numpy as np
import pytest
from scipy import stats

from fitlens_app.workbench.data.reshaping import TRANSFORMS
from fitlens_app.workbench.workspace import WORKSPACE
from unit.workbench.table_user import TableUser
from unit.workbench.user import RefusedError, as_csv

X = np.array([1.0, 2, 4, 5, 8, 9])
Y = np.array([3.0, 4, 9, 8, 20, 17])
SITE = np.array(["N", "S", "N", "it's", "S", ""])
DATA = as_csv(**{"x": X, "Mass (kg)": Y, "site": SITE})
REPLICATES = "Dose,Signal 1,Signal 2\n1,2,3\n2,5,\n4,8,9\n"


def expect_line(user, x, y):
    line = stats.linregress(x, y)
    user.expect(n=len(x), slope=line.slope, intercept=line.intercept)


@pytest.mark.parametrize(
    ("transform", "values"),
    {
        "log": np.log(Y),
        "log10": np.log10(Y),
        "sqrt": np.sqrt(Y),
        "square": Y**2,
        "reciprocal": 1 / Y,
        "centre": Y - Y.mean(),
        "standardise": stats.zscore(Y, ddof=1),
    }.items(),
)
def test_one_tap_makes_a_column_and_a_second_makes_no_other(transform, values):
    user = TableUser(DATA).transform("Mass (kg)", transform).transform("Mass (kg)", transform)
    assert len(user.names) == 4
    expect_line(user.set("Y variable", user.names[-1]), X, values)


def test_a_computed_column_follows_edits_and_renamings():
    user = TableUser(DATA).compute("index", "=Mass (kg) / x^2").set("Y variable", "index")
    user.type(0, "x", "3").do("rename", column=0, text="Height").do("rename", column=1, text="x")
    x = np.array([3, *X[1:]])
    expect_line(user, x, Y / x**2)
    assert user.page()["columns"][-1]["formula"] == "x / Height^2"
    with pytest.raises(RefusedError, match="computed"):
        user.type(0, "index", "1")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("x +", "ends"),
        ("log(z)", "z"),
        ("site * 2", "text"),
        ("log(-x)", "above 0"),
        ("open('f')", "open"),
    ],
)
def test_a_bad_expression_is_refused_with_its_cause(formula, cause):
    with pytest.raises(RefusedError, match=cause):
        TableUser(DATA).compute("new", formula)


def test_rows_that_a_log_removes_are_counted_with_the_reason():
    user = TableUser("x,y\n1,0\n2,-1\n3,\n4,5\n5,6\n6,9\n").transform("y", "log")
    user.transform("log(y)", "centre").set("Y variable", "log(y) centred")
    assert "log(y) needs y to be above 0: rows 1 and 2" in user.words
    assert "missing: row 3" in user.words


@pytest.mark.parametrize(
    ("filter", "kept"),
    [
        (
            {"type": "typed", "column": "x", "test": "between", "texts": ["2", "8"]},
            (X >= 2) & (X <= 8),
        ),
        ({"type": "typed", "column": "x", "test": "between", "texts": ["", "5"]}, X <= 5),
        ({"type": "typed", "column": "x", "test": ">", "texts": ["2"]}, X > 2),
        ({"type": "typed", "column": "x", "test": "not in", "texts": ["4"]}, X != 4),
        (
            {"type": "levels", "column": "site", "test": "in", "values": ["N", "it's"]},
            np.isin(SITE, ["N", "it's"]),
        ),
        (
            {"type": "levels", "column": "site", "test": "not in", "values": ["S", None]},
            np.isin(SITE, ["N", "it's"]),
        ),
        ({"type": "condition", "formula": "site == 'S' or Mass (kg) < 9"}, (SITE == "S") | (Y < 9)),
        ({"type": "box", "x": [1.5, 9.5], "y": [0, 18]}, (X > 1.5) & (Y < 18)),
        ({"type": "box", "x": [3, 10], "y": None}, X > 3),
    ],
)
def test_a_filter_keeps_its_rows_and_counts_the_rest(filter, kept):
    user = TableUser(DATA).keep(**filter)
    expect_line(user, X[kept], Y[kept])
    assert user.view["tally"]["filtered"].startswith(f"{np.count_nonzero(~kept)} row")
    assert [float(text) for text in user.texts("x")] == X[kept].tolist()
    assert [float(text) for text in user.do("listed", value="filtered").texts("x")] == X[
        ~kept
    ].tolist()
    expect_line(user.do("reset"), X, Y)


def test_a_filter_is_changed_in_its_place_and_counts_only_what_it_is_first_to_remove():
    user = TableUser(DATA).keep(type="typed", column="x", test=">", texts=["1"])
    sites = {"type": "levels", "place": 0, "column": 2, "test": "in"}
    user.do("filter", **sites, values=["S"], inserts=True).do("filter", **sites, values=["N", "S"])
    assert [(one["words"], one["removes"]) for one in user.page()["filters"]] == [
        ("site is N or S", "2 out"),
        ("x is above 1", "1 out"),
    ]


def test_numbers_become_groups():
    user = TableUser(as_csv(x=X, y=Y, gears=[4, 6, 4, 6, 8, 8])).transform("gears", "groups")
    user.show("options").set("More predictors", ["gears group"])
    assert [row[0] for row in user.table("Coefficients")["rows"]][2:] == [
        "gears group[6]",
        "gears group[8]",
    ]


def test_replicates_stack_take_edits_and_unstack():
    user = TableUser(REPLICATES).type(0, "Signal 2", "4").exclude(2)
    user.do("column", type="stack", columns=[1, 2])
    assert user.names == ["Dose", "Signal", "Replicate"]
    expect_line(user, [1, 1, 2], [2, 4, 5])
    user.exclude(4).type(3, "Signal", "6").do("rows", type="delete", index=0)
    expect_line(user, [1, 2, 2, 4], [4, 5, 6, 8])
    user.do("column", type="remove", column=3)
    assert (user.texts("Signal 1"), user.texts("Signal 2")) == (["", "5", "8"], ["4", "6", "9"])
    expect_line(user, [2, 4], [5, 8])


def test_removing_a_column_keeps_the_others_and_their_uses():
    user = (
        TableUser(DATA).transform("x", "log").transform("x", "square").plot("log(x)", "Mass (kg)")
    )
    user.keep(type="typed", column="x²", test=">", texts=["1"])
    with pytest.raises(RefusedError, match="a filter"):
        user.do("column", type="remove", column=4)
    expect_line(user.do("column", type="remove", column=3), X[1:], Y[1:])
    assert user.page()["filters"][0]["words"] == "x² is above 1"


@pytest.mark.parametrize(
    "made",
    [
        {"7": {"type": "typed", "name": "far", "columns": []}},
        {"3": {"type": "stacked", "name": "none", "columns": []}},
        {
            "3": {
                "type": "computed",
                "name": "a",
                "kind": "number",
                "formula": "a",
                "names": ["a"],
                "columns": [3],
            }
        },
    ],
)
def test_a_link_with_impossible_steps_is_refused(made):
    user = TableUser(DATA)
    user.state = json.dumps(json.loads(user.state) | {"made": made})
    with pytest.raises(RefusedError, match="column"):
        user.do("swap")


def test_ames_agrees_with_r(shared):
    user = TableUser(shared("data/ames.csv").read_bytes())
    user.keep(type="levels", column="Sale.Condition", test="in", values=["Normal"])
    user.transform("price", "log").transform("area", "log").plot("log(area)", "log(price)")
    user.show("options").set("More predictors", ["Neighborhood"])
    user.expect(rel=1e-6, n=2413, r2=0.779244)


def test_shaping_travels_in_a_link_without_the_spare_columns():
    user = TableUser("Who,Dose,R1,R2,site\nAnn,1,2,3,N\nBo,2,5,6,N\nCy,4,8,9,N\nDi,8,1,1,S\n")
    user.do("column", type="stack", columns=[2, 3]).transform("Dose", "log").exclude(1)
    user.set("X variable", "log(Dose)").keep(type="levels", column="site", test="in", values=["N"])
    shared = user.do("sort", value={"0": True}).ask("share", columns=[], base=False, most_bytes=1e6)
    assert "Ann" not in shared["file"] + shared["state"]
    WORKSPACE.hold(shared["file"].encode())
    user.state = shared["state"]
    expect_line(user.show("data"), np.log([1, 2, 2, 4, 4]), [2, 5, 6, 8, 9])


def test_shaping_follows_another_reading_of_the_file():
    user = TableUser("x;y\n1;1.250\n2;2.400\n3;3.650\n4;4.950\n").transform("y", "log")
    user.set("Y variable", "log(y)").keep(type="typed", column="x", test=">", texts=["1"])
    for mark, scale in ((".", 1), (",", 1000)):
        user.do("read:decimal", value=mark)
        expect_line(user, [2, 3, 4], np.log(scale * np.array([2.4, 3.65, 4.95])))


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_table_actions_is_done_or_refused_in_plain_words(seed):
    random = Random(seed)
    user = TableUser(REPLICATES if seed % 2 else DATA).show("data")
    user = user.do("blank") if seed == 4 else user
    texts = ["3", "-1", "0", "2.5", "", "north", "2024-03-01", "1:30", "1e400"]
    for _ in range(80):
        page, pick = user.page(), random.choice
        column, text = pick(page["columns"]), pick(texts)
        at, row, name = column["index"], random.randrange(page["length"] + 2), column["spelling"]
        others = [one["index"] for one in page["columns"] if random.random() < 0.6]
        rule = {"column": at, "test": pick(["between", "<", "in", "not in"]), "texts": [text]}
        id, details = pick(
            [
                ("rows", {"type": "type", "index": row, "column": at, "text": text}),
                ("rows", {"type": pick(["delete", "exclude", "restore"]), "index": row}),
                ("rows", {"type": "move", "index": row, "x": 2.5, "y": 3.5}),
                ("paste", {"place": row - 1, "column": at, "text": f"{text}\t7\n8", "held": []}),
                ("column", {"type": pick(["add", "remove", "remove"]), "column": at}),
                ("column", {"type": "transform", "column": at, "transform": pick([*TRANSFORMS])}),
                ("column", {"type": "stack", "columns": others}),
                ("filter", {"type": pick(["typed", "remove"]), "place": 0, **rule}),
                ("filter", {"type": "condition", "place": 1, "formula": f"not missing({name})"}),
                ("sort", {"value": {str(at): True}}),
                ("search", {"value": pick(["", text])}),
                ("listed", {"value": pick(["kept", "edited", "filtered"])}),
                (pick(["choose.x", "choose.y"]), {"value": str(at)}),
                (pick(["swap", "swap", "reset"]), {}),
            ]
        )
        try:
            user.do(id, **details).ask("column_values", column=user.page()["columns"][-1]["index"])
        except RefusedError as refusal:
            assert "fault of its own" not in str(refusal), (id, details, user.state)
