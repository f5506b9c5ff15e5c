"""Workbench states for the tests, and the way in that the page uses."""

import json

import numpy as np

from fitlens_app import engine
from fitlens_app.workbench.analysis import Analysis
from fitlens_app.workbench.data import sources


def typed(columns, **fields):
    plain = {name: np.asarray(values).tolist() for name, values in columns.items()}
    return {"data": {"title": "Test", "columns": plain, "units": {}}, **fields}


def opened(text, name="test.csv", **fields):
    sources.hold_file(text.encode())
    return {"data": {"file": name, "pasted": False}, **fields}


def _reply(function, state, request):
    text, _ = function("workbench", json.dumps({"version": 1, **state}), request)
    reply = json.loads(text)
    assert "error" not in reply, reply
    return reply


def ask(state, id, **details):
    return _reply(engine.ask, state, json.dumps({"id": id, **details}))["answer"]


def view(state):
    return _reply(engine.step, state, None)["view"]


def after(state, action):
    changed = json.loads(_reply(engine.step, state, json.dumps(action))["state"] or "{}")
    return {id: value for id, value in changed.items() if id != "version"}


def fit_of(state):
    return Analysis(state).fit
