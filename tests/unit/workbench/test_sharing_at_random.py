"""Whatever has been done to a file, a link shows the same numbers and tells of no other column."""

import contextlib
import json
import random

import numpy as np
import pytest

from unit.workbench.table_user import TableUser
from unit.workbench.test_sharing import receiver, sent_by
from unit.workbench.user import RefusedError, as_csv

NUMBERS = ["Dose", "Salary", "Girth", "Pulse", "Tremor"]
LEVELS = {"Ward": ["Maple", "Juniper"], "Verdict": ["Guilty", "Cleared", "Pending"]}
PANELS = ["options", "terms", "remedies", "kept", "predict", "groups", "correlation", "diagnostics"]


def records(rng):
    numbers = {
        name: [round(k ** (1 + place / 2) * rng.uniform(0.9, 1.1), 3) for k in range(1, 25)]
        for place, name in enumerate(NUMBERS)
    }
    return as_csv(**{name: (levels * 12)[:24] for name, levels in LEVELS.items()}, **numbers)


def use_a_control(user, rng):
    user.do("open.shown", value=rng.choice(PANELS))
    control = rng.choice([one for one in user.controls if one["kind"] != "text"])
    options = [option for option, _ in control.get("options", ())]
    value = control.get("value")
    if options:
        value = (
            rng.sample(options, rng.randint(0, 1)) if type(value) is list else rng.choice(options)
        )
    user.do(control["id"], value=not value if control["kind"] == "toggle" else value)


def shape(user, rng):
    a, b, row = *rng.sample(NUMBERS, 2), rng.randrange(24)
    group = rng.choice([*LEVELS])
    moves = [
        lambda: user.compute("", f"{a} / {b}"),
        lambda: user.transform(a, "log"),
        lambda: user.keep(type="condition", formula=f"{a} > 3"),
        lambda: user.keep(type="levels", column=group, test="not in", values=LEVELS[group][:1]),
        lambda: user.do("column", type="stack", columns=[user.position(a), user.position(b)]),
        lambda: user.type(row, group, LEVELS[group][0]),
        lambda: user.do("rows", type="delete", index=row),
        lambda: user.exclude(row),
        lambda: user.do("choose.y", value=str(user.position(rng.choice(user.names)))),
        lambda: user.do("choose.x", value=str(user.position(rng.choice(user.names)))),
        lambda: user.do("group", value=rng.choice(["", "0", "1"])),
        lambda: user.do("also", value=rng.sample("0123456", rng.randint(0, 2))),
    ]
    if {a, b} <= {*user.names}:
        rng.choice(moves)()


def results(view):
    return [(stat["name"], stat["value"]) for stat in view["scene"]["stats"]]


@pytest.mark.parametrize("seed", range(12))
def test_a_link_holds_the_same_work_and_nothing_of_the_other_columns(seed):
    rng = random.Random(seed)
    user = TableUser(records(rng))
    for _ in range(14):
        with contextlib.suppress(RefusedError):
            rng.choice([use_a_control, shape])(user, rng)
    sent = sent_by(user)
    for name in {*NUMBERS, *LEVELS} - {column["name"] for column in json.loads(sent["file"])}:
        for secret in (name, *LEVELS.get(name, ())):
            assert secret not in sent["state"] + sent["file"]
    np.testing.assert_equal(results(receiver(sent).view), results(user.view))
