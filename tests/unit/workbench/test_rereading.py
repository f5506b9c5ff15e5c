"""No change of reading loses work: going back brings it back."""

import json
import random

import pytest
from scipy import stats

from unit.tables.test_files import xlsx
from unit.workbench.user import User

ROWS = [["A", "B", "C"], [1, 2.5, 10], [2, 4.1, 14], [3, 6.2, 11], [4, 7.9, 19], [5, 10.4, 17]]
TEXT = "Versuch Köln\n\n" + "\n".join(";".join(map(str, row)) for row in ROWS)


def edited(content):
    user = User(content).do("choose.y", value="2").exclude(0).do("rows", type="delete", index=1)
    user.do("rows", type="move", index=2, x=3.5, y=12).do("rows", type="add", x=6, y=25)
    return user.do("rename", column=2, text="Yield").do("selected", value=None)


def work(user):
    state = json.loads(user.state)
    others = {"version", "data", "shelved", "lost", "open.shown"}
    return {id: state[id] for id in state.keys() - others}


def test_each_sheet_keeps_its_own_edits_and_options():
    user = edited(xlsx(Data=ROWS, Empty=[], Other=ROWS)).do("read:missing:2", value="17")
    first = work(user)
    user.do("read:sheet", value="Empty").do("read:sheet", value="Other").exclude(3).expect(n=4)
    user.do("read:sheet", value="Data")
    user.expect(n=3, slope=stats.linregress([3.5, 4, 6], [12, 19, 25]).slope)
    assert work(user) == first
    assert work(user.do("read:sheet", value="Other")) == {"excluded": [3]}


@pytest.mark.parametrize("seed", range(12))
def test_any_detour_through_other_readings_leads_back_to_the_same_work(seed):
    choices = {
        "header_row": ["0", "1", "2", "4", "5", "7", "40"],
        "separator": [",", " ", "\t"],
        "encoding": ["cp1251", "utf_16", "utf_8"],
        "variables_in": ["rows"],
        "decimal": [","],
    }
    draw, user = random.Random(seed), edited(TEXT.encode("cp1252"))
    first = work(user)
    for option in draw.choices(list(choices), k=6):
        user.do(f"read:{option}", value=draw.choice(choices[option]))
    for option in draw.sample(list(choices), len(choices)):
        user.do(f"read:{option}", value="")
    assert work(user) == first


def test_what_is_changed_under_another_reading_stays_changed():
    user = User(TEXT).exclude(0).exclude(2).do("read:header_row", value="4")
    user.exclude(1).exclude(3).do("read:header_row", value="40").do("read:header_row", value="")
    assert sorted(work(user)["excluded"]) == [0, 4]


def test_codes_for_missing_outlast_a_change_of_their_columns_name():
    user = User("Zeit;Größe\n1;12\n2;14\n3;-1\n4;18".encode("cp1252"))
    user.do("read:missing:1", value="-1").do("read:encoding", value="cp1251").expect(n=3, slope=2)
    user.do("read:header_row", value="2").expect(n=2, slope=2)


def test_a_dragged_value_follows_a_corrected_decimal_mark():
    user = User("x;y\n1;1.250\n2;2.400\n3;3.650\n4;4.900").do(
        "rows", type="move", index=1, x=2, y=2.7
    )
    user.do("rows", type="type", index=3, column=1, text="4950")
    user.do("read:decimal:1", value=",")
    user.expect(slope=stats.linregress([1, 2, 3, 4], [1250, 2700, 3650, 4950]).slope)
    user.do("read:decimal:1", value=".")
    assert work(user)["cells"]["1"] == {"1": 2.7, "3": 4950}


def test_a_dragged_date_follows_a_corrected_order_and_a_typed_one_stays():
    user = User("Date,v\n03/04/2020,10\n04/04/2020,12\n05/04/2020,15\n06/04/2020,16")
    may_4 = 18386
    user.do("rows", type="move", index=2, x=may_4 + 2, y=14)
    user.do("rows", type="type", index=3, column=0, text="2020-04-09")
    user.do("read:date_order:0", value="dmy")
    user.expect(slope=stats.linregress([3, 4, 5, 9], [10, 12, 14, 16]).slope)
    assert work(user.do("read:date_order:0", value="mdy"))["cells"]["0"]["2"] == may_4 + 2


def test_hidden_rows_are_offered(shared):
    user = User(shared("cases/reading/hiddenrow.xlsx").read_bytes())
    assert "1 hidden row" in user.words
    user.expect(n=4, r2=1)
    user.exclude(3).set("Include them").expect(n=4)
    assert work(user)["excluded"] == [4]


def test_computed_columns_and_filters_follow_their_columns_and_come_back():
    def hide(sheet):
        sheet.column_dimensions["A"].hidden = True

    user = User(xlsx(hide, Data=ROWS, Other=ROWS))
    square = {"type": "computed", "name": "Square", "kind": "number", "formula": "C^2"}
    steps = {
        "made": {"2": square | {"names": ["C"], "columns": [1]}},
        "filters": [{"type": "rule", "test": ">", "values": [3], "columns": [0]}],
    }
    user.state = json.dumps(json.loads(user.state) | steps | {"y": "2"})
    slope = stats.linregress([4.1, 6.2, 7.9, 10.4], [196, 121, 361, 289]).slope
    user.do("read:hidden", value="keep").expect(n=4, slope=slope)
    user.do("read:sheet", value="Other").expect(n=5)
    user.do("read:sheet", value="Data").expect(n=4, slope=slope)


def test_the_strip_offers_other_encodings():
    user = User("Доза,Ответ\n1,2\n2,4\n3,7\n".encode("cp1251"))
    assert "Windows-1252" in user.view["reading"]["summary"]
    assert "Ответ = " in user.set("Character set", "Cyrillic").words


def test_a_text_x_outlasts_a_change_of_reading():
    user = User("Site;Depth;Mass\na;1;2.5\nb;2;4.5\na;3;3.5\nb;4;7.5\nb;5;-9")
    user.set("X variable", "Site").set("Y variable", "Mass").do("read:missing:2", value="-9")
    user.show("summary").expect(n=4, b0=3, b1=3)
    user.do("read:separator", value=",").do("read:separator", value="").expect(n=4, b0=3, b1=3)
