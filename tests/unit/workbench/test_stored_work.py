"""Work that the first release stored opens with its numbers, and its edits keep their lines.

`states-v1.json` holds what that release gave for each file. Add to it, and never edit an entry.
"""

import json
from pathlib import Path

import pytest

from fitlens_app.workbench.data import sources
from unit.workbench.user import RefusedError, User

FROZEN = json.loads(Path(__file__).with_name("states-v1.json").read_text("utf-8"))
MISREAD = {
    *("code-9.99.txt", "day-first-log.txt", "hiddencol.xlsx", "hiddenrow.xlsx", "merged.xlsx"),
    *("labelled-log-tight.txt", "names-shifted.txt", "numeric-header.csv", "serial-monitor.txt"),
    *("percent-comment-header.txt", "stamp-then-commas.txt", "stars-touch.txt", "timepast24.xlsx"),
    "two-line-header.txt",
}


def opened(content, state):
    user = User()
    sources.hold_file(content)
    user.state = json.dumps(state)
    return user.do("selected", value=None)


def edited_lines(user):
    state = json.loads(user.state)
    lines = sources.table_of(state).lines.tolist()
    changed = [int(row) for cells in state.get("cells", {}).values() for row in cells]
    rows = {"excluded": state.get("excluded", []), "deleted": state.get("deleted", [])}
    rows["changed"] = [row for row in changed if row < len(lines)]
    return {edit: lines[row] for edit in rows for row in rows[edit]}


@pytest.mark.parametrize("path", FROZEN)
def test_stored_work_keeps_its_numbers_and_lines(shared, path):
    frozen = FROZEN[path]
    user = opened(shared(path).read_bytes(), frozen["state"])
    user.expect(**frozen.get("numbers", {}))
    assert edited_lines(user) == frozen.get("lines", {})
    assert ("earlier Fitlens" in user.words) == (Path(path).name in MISREAD)
    if Path(path).name not in MISREAD:
        return
    user.set("Read it the new way")
    lines = sources.table_of(json.loads(user.state)).lines
    kept = {edit: line for edit, line in frozen["lines"].items() if line in lines}
    assert edited_lines(user) == kept
    assert kept == frozen["lines"] or "had no place" in user.words
    user.do("read:edition", value="1").expect(**frozen.get("numbers", {}))
    assert edited_lines(user) == frozen["lines"]
    assert "earlier Fitlens" not in user.words


def test_an_edit_stays_with_its_column_when_another_is_hidden(shared):
    path = "cases/reading/hiddencol.xlsx"
    user = opened(shared(path).read_bytes(), FROZEN[path]["state"]).set("Read it the new way")
    state = json.loads(user.state)
    assert (state["cells"]["1"]["4"], state["renamed"]) == (7.25, {"1": "Renamed"})


def test_a_file_read_by_a_later_release_is_called_newer():
    data = {"file": "a.csv", "pasted": False, "options": {"edition": 99}}
    with pytest.raises(RefusedError, match="newer Fitlens"):
        opened(b"x,y\n1,2\n2,5", {"version": 1, "data": data})
