"""What leaves the device shows the same work at the other end, and holds nothing else."""

import json
import random

import numpy as np
import pytest
from scipy import stats

from fitlens import Table
from fitlens.tables import TableError
from fitlens_app import engine
from fitlens_app.workbench.data import packed, sources
from unit.workbench.user import RefusedError, User, as_csv, decoded

X, Y = [1, 2, 3, 4, 5, 7], [2.5, 3.9, 6.1, 8.4, 9.7, 15.25]
PEOPLE = as_csv(
    Name=["Ann", "Bo", "Cy", "Di", "Ed", "Flo"],
    x=X,
    Salary=[9101, 9207, 9303, 9404, 9550, 9666],
    y=Y,
    Ward=["north", "south"] * 3,
)


def sent_by(user, columns=(), base=True, most_bytes=1e7):
    query = {"id": "share", "columns": columns, "base": base, "most_bytes": most_bytes}
    return decoded(*engine.ask("workbench", user.state, json.dumps(query)))["answer"]


def receiver(sent):
    user = User()
    sources.hold_file(sent["file"].encode())
    user.state = sent["state"]
    return user.do("open.summary", value=True)


def names(sent):
    return [column["name"] for column in json.loads(sent["file"])]


def people(above="Drawn up by Quill\n\n"):
    return User(above + PEOPLE).set("X variable", "x").set("Y variable", "y")


def test_only_the_columns_in_use_go_unless_more_are_ticked():
    user = people().do("rows", type="type", index=0, column=2, text="4242").do("search", value="Cy")
    sent = sent_by(user)
    assert names(sent) == ["x", "y"]
    assert [column["name"] for column in sent["table"]["spare"]] == ["Name", "Salary", "Ward"]
    for secret in ("Quill", "Cy", "Salary", "4242", "north"):
        assert secret not in sent["state"] + sent["file"]
    assert names(sent_by(user, [4])) == ["x", "y", "Ward"]
    assert len(names(sent_by(user, "all"))) == 5
    receiver(sent).expect(slope=stats.linregress(X, Y).slope)


def test_labels_groups_and_computed_columns_bring_their_columns_and_look_the_same():
    user = people(above="").do("labels", value="0").do("group", value="4").exclude(1)
    user.do("column", type="compute", formula="y / Salary", name="ratio").set("Y variable", "ratio")
    scene = user.view["scene"]
    np.testing.assert_equal(receiver(sent_by(user)).view["scene"], scene)


def test_deleted_rows_replaced_names_and_unused_typed_columns_stay_behind():
    user = people().do("rows", type="delete", index=5).do("column", type="add")
    user.do("rows", type="type", index=0, column=0, text="Pupil 1")
    user.do("rows", type="type", index=0, column=5, text="absent")
    sent = sent_by(user, [0])
    for secret in ("Ann", "Flo", "15.25", "absent"):
        assert secret not in sent["state"] + sent["file"]
    receiver(sent).expect(n=5, slope=stats.linregress(X[:5], Y[:5]).slope)


def test_a_renamed_column_does_not_tell_its_first_name():
    sent = sent_by(people().set("Y variable", "Salary").do("rename", column=2, text="Points"))
    assert "Salary" not in sent["state"] + sent["file"]
    student = receiver(sent)
    student.do("assign", value=student.state).do("rename", column=1, text="Score")
    marker = receiver(sent_by(student))
    assert marker.figure()["y"]["label"] == "Score"
    assert marker.do("reset").figure()["y"]["label"] == "Points"


def test_work_handed_in_can_be_reset_to_the_instructors_base():
    instructor = people().exclude(0)
    student = receiver(sent_by(instructor, [2]))
    student.do("assign", value=student.state).do("rows", type="delete", index=5)
    student.set("X variable", "Salary")
    assert "base" not in json.loads(sent_by(student, base=False)["state"])
    receiver(sent_by(student)).do("reset").expect(slope=stats.linregress(X[1:], Y[1:]).slope)


def test_edits_kept_for_another_reading_do_not_go():
    user = people().do("rows", type="type", index=0, column=0, text="Zebedee")
    user.do("read:variables_in", value="rows").do("read:variables_in", value="")
    user.do("read:header_row", value="4")
    assert "Zebedee" in user.state
    assert "Zebedee" not in str(sent_by(user, "all"))


@pytest.mark.parametrize(
    "name", ["abs.csv", "amb.csv", "us.csv", "ms.csv", "miss.csv", "hidden.xlsx"]
)
def test_a_file_shows_the_same_numbers_and_cells_at_the_other_end(shared, name):
    user = User(shared(f"cases/workbench/{name}").read_bytes())
    query = json.dumps({"id": "grid", "row": 0, "rows": 30, "column": 0, "columns": 9, "held": []})

    def shown(one):
        grid = decoded(*engine.ask("workbench", one.state, query))["answer"]
        del grid["reading"]  # The options by which a file was read stay behind with the file.
        return repr([one.view["scene"]["stats"], grid])

    before = shown(user)
    assert shown(receiver(sent_by(user, "all"))) == before


def test_data_far_too_large_or_unread_are_not_written_out():
    rng = random.Random(1)
    user = User(as_csv(**{name: [rng.random() for _ in range(4000)] for name in "xy"}))
    assert sent_by(user, most_bytes=50_000)["state"] is None
    assert sent_by(user, most_bytes=200_000)["state"]
    with pytest.raises(RefusedError, match="nothing to send"):
        sent_by(User("x\n1\n2\n", anyway=True))


def test_packing_keeps_every_bit_and_text_stays_text():
    numbers = np.random.RandomState(1).standard_normal(200) * 10.0 ** np.arange(-100, 100)
    numbers[:3] = np.nan, 3, 2.0**60
    texts = ["NA", "007", "", "Total", 'a,"b"\n'] * 40
    table = Table({"n": numbers, "t": texts, "d": numbers}, kinds={"d": "date"}, units={"n": "µg"})
    back = packed.unpack(packed.pack(table))
    np.testing.assert_array_equal(back["n"], numbers)
    assert (list(back["t"]), back.kind("d"), back.unit("n")) == (texts, "date", "µg")


@pytest.mark.parametrize("values", ['["a"]', "[[1]]", "[{}]", "7", f"[{10**400}]"])
def test_a_strangers_packed_table_is_refused_if_it_is_not_one(values):
    text = f'[{{"name":"x","kind":"number","unit":"","reading":{{}},"values":{values}}}]'
    with pytest.raises(TableError, match="damaged"):
        packed.unpack(text.encode())


def test_the_record_of_remedies_goes_unless_it_quotes_what_stays_behind():
    x = list(range(1, 25))
    user = User(as_csv(x=x, Salary=[k * k + k % 3 for k in x], y=[k + k % 2 for k in x]))
    user.set("X variable", "x").set("Y variable", "Salary")
    remedy = user.view["findings"][0]["remedies"][0]
    user.do(remedy["id"], value=remedy["value"])
    assert "Salary" in json.loads(sent_by(user)["state"])["applied"][0]["before"]
    user.set("Y variable", "y").do("term", value="Salary²")
    assert "Salary" not in sent_by(user)["state"]


def test_a_table_of_only_ones_own_columns_can_be_sent():
    user = people().do("column", type="add").do("column", type="add")
    for row, pair in enumerate(zip(X, Y, strict=True)):
        for column, value in enumerate(pair, 5):
            user.do("rows", type="type", index=row, column=column, text=str(value))
    user.do("choose.x", value="5").do("choose.y", value="6")
    sent = sent_by(user)
    assert "Ann" not in str(sent["file"])
    receiver(sent).expect(slope=stats.linregress(X, Y).slope)


def test_a_cell_or_name_that_is_also_a_common_word_does_not_hold_back_the_record_of_remedies():
    x, y = range(1, 49), [k * k + 7 * k % 5 for k in range(1, 49)]
    columns = {"Smoker": ["No", "Yes", "N", "A"] * 12, "Ward": ["Quill", "Vane"] * 24}
    columns |= dict.fromkeys("nsR", x)

    def with_square(user):
        offers = (one for finding in user.view["findings"] for one in finding["remedies"])
        remedy = next(one for one in offers if one["label"] == "Add x²")
        return user.do(remedy["id"], value=remedy["value"])

    user = User(as_csv(x=x, y=y, **columns)).set("X variable", "x").set("Y variable", "y")
    applied = json.loads(with_square(user).state)["applied"]
    assert "n 48" in applied[0]["after"]
    assert json.loads(sent_by(user)["state"])["applied"] == applied

    user.set("Model", "Line").do("group", value="3").do("separate", value=True)
    assert "Quill" in with_square(user).state
    sent = sent_by(user.do("group", value=""))["state"]
    assert "Quill" not in sent and json.loads(sent)["applied"] == applied
