"""Typing, pasting, dragging, restoring, sorting and searching in the data table."""

import json

import numpy as np
import pytest
from scipy import stats

from unit.workbench.table_user import TableUser
from unit.workbench.user import RefusedError, as_csv

STUDY = as_csv(Name=["b2", "B10", "a", "c"], Hours=[2, 5, 9, 4], Score=[61, 74, 88, 215.5])


def blank():
    return TableUser().do("blank")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("1.004", "1.004"), ("1,004", "1.004"), ("1.004,5", "1004.5"), ("−1.004", "-1.004"), ("", "")],
)
def test_a_cell_is_read_as_it_is_shown_or_as_its_file_writes_it(typed, shown):
    user = TableUser("c;Abs\n0,5;0,125\n1;0,251\n4;1,003\n")
    assert user.type(2, "Abs", typed).texts("Abs") == ["0.125", "0.251", shown]


def test_a_fraction_typed_with_a_comma_among_points_is_no_thousand():
    user = TableUser("c,Abs\n0.5,0.13\n1,0.25\n").type(0, "Abs", "0,125")
    assert user.texts("Abs") == ["0.125", "0.25"]
    assert user.paste(0, "Abs", "1,250\n0,125").texts("Abs") == ["1.25", "0.125"]
    assert user.paste(0, "Abs", "1,250\n2,125").texts("Abs") == ["1250", "2125"]


@pytest.mark.parametrize(
    "content",
    [
        "t,y\n2024-03-01 10:00:00.250,1\n2024-03-01 10:00:01.750,2\n2024-03-02 00:00:00.000,4",
        "t,y\n25/04/2020,1e-7\n03/05/2020,2500000.125\n04/05/2020,-3",
        "t;y\n0:01:02;1.250,5\n0:02:30;12,125\n26:00:00;7",
    ],
)
def test_typing_what_a_cell_shows_changes_nothing(content):
    user = TableUser(content)
    before = {name: user.texts(name) for name in user.names}
    for name, texts in before.items():
        for row, text in enumerate(texts):
            user.type(row, name, text)
    assert {name: user.texts(name) for name in user.names} == before
    assert user.view["tally"]["edited"] == ""


def test_a_files_points_move_only_once_that_is_turned_on():
    assert TableUser().points["drag"] == "xy"
    user = TableUser(STUDY)
    assert "drag" not in user.points
    assert user.do("moving", value=True).points["drag"] == "xy"
    assert user.transform("Score", "log").set("Y variable", "log(Score)").points["drag"] == "x"
    assert "drag" not in user.open(STUDY).points


def test_a_drag_edits_only_what_moved_and_leaves_a_date_a_date():
    user = TableUser("Date,Sales\n2020-04-03,10\n2020-04-04,12\n2020-04-09,15\n")
    day = user.points["x"][1]
    user.do("rows", type="move", index=1, x=day + 0.3, y=13)
    assert json.loads(user.state)["cells"] == {"1": {"1": 13}}
    user.do("rows", type="move", index=1, x=day + 1.7, y=13)
    assert user.texts("Date")[1] == "2020-04-06"


def test_edits_are_marked_counted_and_each_can_be_restored():
    user = TableUser(STUDY).type(0, "Score", "60").do("rows", type="delete", index=2)
    user.type(4, "Hours", "7").type(4, "Score", "80")
    rows = user.page()["rows"]
    assert [row["edit"] for row in rows] == ["changed", None, "deleted", None, "added"]
    assert rows[0]["was"] == {"2": "61"}
    assert rows[2]["cells"]["2"] == "88"
    assert user.view["tally"]["edited"] == "1 row changed, 1 added, 1 deleted"
    assert user.do("listed", value="edited").texts("Hours") == ["2", "9", "7"]
    for row in (0, 2, 4):
        user.do("rows", type="restore", index=row)
    assert user.view["tally"]["edited"] == ""
    user.expect(slope=stats.linregress([2, 5, 9, 4], [61, 74, 88, 215.5]).slope)


def test_an_assignments_own_edits_are_not_the_students():
    user = TableUser(STUDY).type(0, "Score", "60").do("rows", type="delete", index=2)
    user.transform("Score", "log").do("assign", value=user.state)
    assert user.view["tally"]["edited"] == ""
    assert user.type(0, "Score", "59").page()["rows"][0]["was"] == {"2": "60"}
    assert user.do("rows", type="restore", index=0).texts("Score")[0] == "60"
    with pytest.raises(RefusedError, match="part of the assignment"):
        user.do("column", type="remove", column=3)


def test_an_empty_column_takes_the_kind_that_is_typed():
    user = blank().do("column", type="add").type(0, "x", "2024-03-01").type(0, "y", "4")
    user.type(0, "Column 3", "north").type(1, "x", "2024-03-03").type(1, "y", "10")
    assert [column["kind"] for column in user.page()["columns"]] == ["date", "number", "text"]
    user.expect(slope=3)
    assert user.view["tally"]["edited"] == ""


@pytest.mark.parametrize(("text", "cause"), [("2o", "2o"), ("03/04/2020", "day first")])
def test_an_empty_axis_refuses_what_it_cannot_plot(text, cause):
    with pytest.raises(RefusedError, match=cause):
        blank().type(0, "x", text)


@pytest.mark.parametrize(
    "text", ["7\t80\r\n8\t90\r\n", "7;80\n8;90", "x\ty\n7\t80\n8\t90", "7,80\n8,90"]
)
def test_rows_pasted_at_the_end_are_added(text):
    user = TableUser("x,y\n1,2\n2,5\n").paste(2, "x", text)
    assert (user.texts("x"), user.texts("y")) == (["1", "2", "7", "8"], ["2", "5", "80", "90"])


def test_commas_that_could_part_cells_or_decimals_are_asked_about():
    with pytest.raises(RefusedError, match="one number or two cells"):
        blank().paste(0, "x", "1,5\n2,5")
    assert blank().paste(0, "x", "1,5\t3\n2,5\t4").texts("x") == ["1.5", "2.5"]
    assert blank().paste(0, "x", "1.5,3\n2.5,4").texts("y") == ["3", "4"]
    assert TableUser("x;y\n0,5;1\n1,5;3\n").paste(0, "x", "1,5\n2,5").texts("x") == ["1.5", "2.5"]


def test_a_paste_follows_the_order_on_screen_and_is_all_or_nothing():
    user = TableUser(STUDY).do("sort", value={"1": True}).do("rows", type="delete", index=1)
    user.paste(0, "Score", "1,5\tnew\n2,5\tcells")
    assert user.texts("Score") == ["1.5", "74", "2.5", "61"]
    assert user.texts("Column 4") == ["new", "", "cells", ""]
    with pytest.raises(RefusedError, match="absent"):
        user.paste(0, "Hours", "1\t2\n3\tabsent")


def test_a_block_pasted_into_a_new_table_brings_its_names_and_kinds():
    user = blank().paste(0, "x", "Who\tDay\tKg\nAnn\t03/04/2020\t1\nBo\t25/04/2020\t12")
    assert user.names == ["Who", "Day", "Kg"]
    user.expect(n=2, slope=0.5)


def test_sorting_and_searching_list_the_rows_and_leave_the_fit():
    user = TableUser(STUDY)
    slope = user["slope"]
    assert user.do("sort", value={"0": False}).texts("Name") == ["a", "b2", "B10", "c"]
    assert user.do("sort", value={"2": True}).texts("Hours") == ["4", "9", "5", "2"]
    for search, hours in {"b": ["5", "2"], "21": ["4"], "215.5": ["4"], "215.4": []}.items():
        assert user.do("search", value=search).texts("Hours") == hours
    user.expect(slope=slope, n=4)
    dated = TableUser("d,y\n2020-03-31,1\n2020-04-01,2\n2020-04-30,4\n2020-05-01,5\n")
    assert dated.do("search", value="2020-04").texts("y") == ["2", "4"]


def test_held_rows_keep_their_places_whatever_is_typed():
    random = np.random.RandomState(3)
    user = TableUser(as_csv(x=range(20), y=random.randint(10, 50, 20))).do(
        "sort", value={"1": False}
    )
    user.keep(type="typed", column="y", test="<", texts=["40"])
    order, held = user.texts("x"), []
    for place in random.permutation(len(order))[:8].tolist():
        held.append([int(order[place]), place])
        user.type(int(order[place]), "y", str(random.randint(0, 80)))
        assert user.texts("x", held) == order
    assert user.texts("x") != order


def test_selected_places_are_the_rows_that_are_listed():
    user = TableUser(STUDY).do("search", value="b")
    user.do("places", edit="exclude", spans=[[0, 1]], held=[])
    assert user.points["excluded"].tolist() == [0, 1]
    assert user.do("places", edit="include", spans=[[1, 1]], held=[])["n"] == 3
