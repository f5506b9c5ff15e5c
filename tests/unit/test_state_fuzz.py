"""Any text or JSON given as a state yields a view or a plain refusal, never a fault."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitlens_app import engine, routes

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-2, 20),
    st.integers(),
    st.floats(),
    st.sampled_from(["", "0", "1", "2", "15", "x", "rows", "civics", "penguins", "a*x^b", "1e999"]),
    st.text(max_size=8),
)
KEYS = st.sampled_from("0 1 2 99 id index example file pasted title columns units x y".split())  # noqa: SIM905
JSON = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
ROUTES = st.just("workbench") | st.sampled_from(routes.every_route())
QUICK = settings(max_examples=300, deadline=None, derandomize=True)


def expect_a_view_or_a_refusal(route, text):
    reply = json.loads(engine.step(route, text, None)[0])
    assert "view" in reply or reply["kind"] != "fault"


@QUICK
@given(ROUTES, st.text() | JSON.map(json.dumps))
def test_text_that_is_no_state_is_refused(route, text):
    assert "error" in json.loads(engine.step(route, text, None)[0])
    expect_a_view_or_a_refusal(route, text)


@QUICK
@given(ROUTES, st.lists(JSON, min_size=6, max_size=20), st.randoms(use_true_random=False))
def test_whatever_the_fields_accept_can_be_shown(route, values, random):
    fields = routes.find(route)[0].complete().fields
    expect_a_view_or_a_refusal(
        route, json.dumps({"version": 1, random.choice([*fields]): values[0]})
    )
    state = {"version": 1}
    for id, field in fields.items():
        options = [*values, *getattr(field, "choices", ())]
        if (accepted := list(filter(field.shape, options))) and random.random() < 0.4:
            state[id] = random.choice(accepted)
    expect_a_view_or_a_refusal(route, json.dumps(state))


@pytest.mark.parametrize("route", ["workbench", "lessons/least-squares/balance"])
@pytest.mark.parametrize(
    ("state", "kind"),
    [
        ({"version": 2}, "newer"),
        ({"version": 1, "hologram": True}, "newer"),
        ({"version": 1, "base": {"hologram": True}}, "newer"),
        ({"version": 1, "selected": 5}, "damaged"),
        ({"version": 1, "base": {"selected": 5}}, "damaged"),
        ({"hologram": True}, "damaged"),
    ],
)
def test_a_newer_state_is_told_from_a_damaged_one(route, state, kind):
    reply = json.loads(engine.step(route, json.dumps(state), None)[0])
    assert reply["kind"] == kind
    assert kind in reply["error"]
