"""Typed lists are read as people write them, and a doubtful one says how it was read."""

import random

import pytest

from unit.workbench.user import User

POINTS = "x,y\n1.5,2\n2,3\n3,5"
COMMAS = "x;y\n1,5;2\n2;3\n3;5"
HUNDREDS = "x,y\n50,1\n120,3\n400,4"
THOUSANDS = "x,y\n900,1\n1200,3\n90000,4"
MASSES = "x,y\n1500 kg,2\n2000 kg,3\n3000 kg,5"
SHARES = "x,y\n10%,2\n20%,3\n30%,5"
DATES = "x,y\n2020-01-01,2\n2020-01-05,3"


def predicting(file, typed):
    return User(file).show("predict").set("Predict at x", typed)


def places(user):
    return user.marks("points")[1]["x"].tolist()


@pytest.mark.parametrize(
    ("file", "typed", "meant"),
    [
        (POINTS, "1,2,3", [1, 2, 3]),
        (POINTS, "10,20,05", [10, 20, 5]),
        (POINTS, "1, 5", [1, 5]),
        (POINTS, "1.5 200", [1.5, 200]),
        (POINTS, "1e3,2e3", [1000, 2000]),
        (POINTS, "1,05", [1.05]),
        (POINTS, "1,500,000", [1_500_000]),
        (POINTS, "1,5; −2,5", [1.5, -2.5]),
        (COMMAS, "1,500", [1.5]),
        (COMMAS, "1.500,5", [1500.5]),
        (COMMAS, "2.5, 3,5", [2.5, 3.5]),
        (SHARES, "12%,15%", [12, 15]),
        (DATES, "1970-01-03, Jan 5, 1970", [2, 4]),
    ],
)
def test_a_list_with_one_meaning_needs_no_note(file, typed, meant):
    user = predicting(file, typed)
    assert places(user) == meant
    assert "was read as" not in user.words


@pytest.mark.parametrize(
    ("file", "typed", "said"),
    [
        (POINTS, "1 000", "1000"),
        (POINTS, "1\u202f500", "1500"),
        (POINTS, "1 500; 2 000,5", "1500; 2000.5"),
        (THOUSANDS, "1 500", "1500"),
        (HUNDREDS, "100 200 300", "100; 200; 300"),
        (HUNDREDS, "100,200", "100; 200"),
        (HUNDREDS, "100,200,300", "100; 200; 300"),
        (THOUSANDS, "100,200", "100200"),
        (POINTS, "1,5", "1; 5"),
        (POINTS, " −12,75 ", "−12; 75"),
        (POINTS, "0,5", "0.5"),
        (POINTS, "1,5e3", "1; 5000"),
        (POINTS, "1,500", "1500"),
        (POINTS, "1,5; 1,500", "1.5; 1500"),
        (COMMAS, "1.500", "1.5"),
        (SHARES, "12,5%", "12; 5"),
        (MASSES, "1,500 kg", "1500"),
        (MASSES, "1,500 kg; 2", "1500; 2"),
    ],
)
def test_a_list_with_two_meanings_says_which_was_taken(file, typed, said):
    user = predicting(file, typed)
    assert places(user) == [float(x) for x in said.replace("−", "-").split(";")]
    assert f"was read as {said}." in user.words


@pytest.mark.parametrize(("file", "mark"), [(POINTS, "."), (COMMAS, ",")])
def test_the_advice_in_the_note_gives_what_was_meant_and_no_note(file, mark):
    user, generator = predicting(file, "1 500"), random.Random(5)
    assert f"write each like 1234{mark}5" in user.words
    for _ in range(100):
        count = generator.randint(1, 4)
        meant = [
            round(generator.uniform(-2000, 2000), generator.randrange(4)) for _ in range(count)
        ]
        typed = generator.choice([";", "; "]).join(f"{x:.10g}".replace(".", mark) for x in meant)
        assert places(user.set("Predict at x", typed)) == meant
        assert "was read as" not in user.words
