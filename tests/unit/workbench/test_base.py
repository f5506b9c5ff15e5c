"""In an assignment, the instructor's edits stay theirs however the student reads or stacks."""

from scipy import stats

from unit.workbench.table_user import TableUser
from unit.workbench.test_sharing import receiver, sent_by
from unit.workbench.user import as_csv, parts

X, FIRST, SECOND = [1, 2, 3, 4, 5, 6, 7], [2, 5, 5, 9, 9, 14, 15], [3, 4, 7, 8, 11, 12, 13]


def student():
    user = TableUser(as_csv(x=X, first=FIRST, second=SECOND)).plot("x", "first")
    user.exclude(2).type(4, "first", "10").do("rows", type="delete", index=6)
    return user.do("assign", value=user.state)


def report(user):
    return " ".join(one["text"] for one in parts(user.ask("report", charts=False), "tone"))


def test_after_stacking():
    user = student().do("column", type="stack", columns=[1, 2]).exclude(2)
    assert "Excluded in the assignment: rows 5–6." in report(user)
    assert "Excluded by you: row 3." in report(user)
    assert "put back" not in report(user)


def test_after_reading_the_file_another_way():
    user = student().do("read:header_row", value="2")
    assert user.view["tally"]["edited"] == ""
    assert "Excluded in the assignment: row 2." in report(user.exclude(0))
    assert "Excluded by you: row 1." in report(user)
    assert "You changed no value" in report(user)
    marker = receiver(sent_by(user, "all")).do("reset")
    marker.expect(slope=stats.linregress([2, 4, 5, 6], [5, 9, 10, 14]).slope)


def test_reset_goes_back_to_the_instructors_reading():
    user = student().do("read:header_row", value="2").transform("2", "log")
    user.do("column", type="remove", column=3).do("reset")
    user.expect(slope=stats.linregress([1, 2, 4, 5, 6], [2, 5, 9, 10, 14]).slope)
