"""Typed lists are read as people write them, and a doubtful one says how it was read."""

import random

import pytest

from unit.workbench.user import User

POINTS = "x,y\n1.5,2\n2,3\n3,5"
COMMAS = "x;y\n1,5;2\n2;3\n3;5"
WHOLE_BESIDE_COMMAS = "x;y\n1000;2,5\n2000;3,1\n3000;4"
RUPEES = 'x,y\n"₹1,50,000",1\n"₹2,00,000",3\n"₹3,00,000",4'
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
        (POINTS, "1, 5", [1, 5]),
        (POINTS, "1.5 200", [1.5, 200]),
        (POINTS, "1,5; −2,5", [1.5, -2.5]),
        (COMMAS, "1,500", [1.5]),
        (COMMAS, "1.500,5", [1500.5]),
        (COMMAS, "2.5, 3,5", [2.5, 3.5]),
        (COMMAS, "0.125", [0.125]),
        (WHOLE_BESIDE_COMMAS, "1500,5; 2500", [1500.5, 2500]),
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
        (POINTS, "1,2,3", "1; 2; 3"),
        (POINTS, "10,20", "10; 20"),
        (POINTS, "10,20,05", "10; 20; 5"),
        (POINTS, "10,20,300", "10; 20; 300"),
        (POINTS, "10,20, 30", "10.2; 30"),
        (POINTS, "1e3,2e3", "1000; 2000"),
        (POINTS, "1，5", "1; 5"),
        (POINTS, ",5", "0.5"),
        (POINTS, "1,05", "1.05"),
        (POINTS, "1,500,000", "1500000"),
        (COMMAS, "1,5,2,5", "1; 5; 2; 5"),
        (WHOLE_BESIDE_COMMAS, "2.500", "2500"),
        (WHOLE_BESIDE_COMMAS, "1500,5", "1500.5"),
        (WHOLE_BESIDE_COMMAS, "1.500,5", "1500.5"),
        (WHOLE_BESIDE_COMMAS, "1500,2500", "1500; 2500"),
        (WHOLE_BESIDE_COMMAS, "1,500", "1500"),
        ("x;y\n1990;2,5\n2000;3,1\n2010;4", "2020,2030", "2020; 2030"),
        ("x;y\n1;2,5\n2;3,1\n3;4", "1,500", "1.5"),
        ("x;y\n0;2,5\n10000;3,1\n30000;4", "15.000; 25.000", "15000; 25000"),
        ("x,y\n$10,2\n$20,3\n$35,5", "$12,500", "12500"),
        (COMMAS, "1,500,000", "1500000"),
        (MASSES, "100,200 kg", "100; 200"),
        (RUPEES, "₹2,50,000", "250000"),
        (SHARES, "12,5%", "12.5"),
        (SHARES, "12%,15%", "12; 15"),
        (SHARES, "50,100%", "50; 100"),
        (MASSES, "100,200,300 kg", "100; 200; 300"),
        (MASSES, "1,500 kg", "1500"),
        (MASSES, "1,500 kg; 2", "1500; 2"),
    ],
)
def test_a_list_that_could_mean_more_says_how_it_was_read(file, typed, said):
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


def with_deviation(file, typed):
    user = predicting(file, "2").do("weights", value="2").do("deviations", value=True)
    return user.set("Standard deviation of a new value", typed)


def test_a_new_deviation_is_read_as_the_file_is_or_refused():
    points = "x,y,s\n1,2.5,1.5\n2,3,2\n3,5,1\n4,6,3"
    commas = points.replace(",", ";").replace(".", ",")
    meant = with_deviation(points, "1.25")["predicted0_new"]
    assert with_deviation(commas, "1,250")["predicted0_new"] == meant
    assert with_deviation(points, "1250")["predicted0_new"] != meant
    assert "“1,250” has two meanings" in with_deviation(points, "1,250").words
