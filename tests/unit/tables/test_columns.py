"""Numbers, dates and times as people write them."""

from datetime import UTC, datetime
from math import isnan, nan

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fitlens.tables import TableError, UnreadCell, parse_cell, parse_table


def read(cells, separator="\t", name="v", **options):
    rows = [f'{n}{separator}"{cell}"' for n, cell in enumerate(cells.split("|"))]
    return parse_table("\n".join([f"t{separator}{name}", *rows]), **options)


def day(text):
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        ("-.18|+5|5.|1e3|1,62E+2|1.5D-2|2×10^3", [-0.18, 5, 5, 1000, 162, 0.015, 2000], ""),
        ("2.5×10⁻³|1 x 10^2|1·10³", [0.0025, 100, 1000], ""),
        ("−2|–3.5|4-|１２．５", [-2, -3.5, -4, 12.5], ""),
        ("1,234|1,234.5|12,34,567", [1234, 1234.5, 1234567], ""),
        ("1.234|1.234,5|2.000.000", [1234, 1234.5, 2e6], ""),
        ("1,234|0,125", [1.234, 0.125], ""),
        ("1,234|2,5", [1.234, 2.5], ""),
        ("1 234,5|2\xa0000|3\u202f000|1'234'567", [1234.5, 2000, 3000, 1234567], ""),
        ("$1,200.50|($3.00)|$(4.00)|-$5|$-6| $ - |7", [1200.5, -3, -4, -5, -6, 0, 7], "$"),
        ("$1,200|$3,400|$950", [1200, 3400, 950], "$"),
        ("1.200,50 €|-3 €|5,- €|- €", [1200.5, -3, 5, 0], "€"),
        ("12%|7.5 %|(3%)", [12, 7.5, -3], "%"),
        ("12 kg|7.5kg|3", [12, 7.5, 3], "kg"),
        ("12 m2|7 m2", [12, 7], "m2"),
        ("20.5 °C|-3 °C", [20.5, -3], "°C"),
        ("1|NA|n/a|#N/A|NaN|null|***|..|-|?||2", [1, *[nan] * 10, 2], ""),
        ("0.1234567890123456789|1e-320|1.7e308", [0.1234567890123456789, 1e-320, 1.7e308], ""),
    ],
)  # fmt: skip
def test_numbers(cells, numbers, unit):
    table = read(cells)
    assert_array_equal(table["v"], numbers)
    assert (table.kind("v"), table.unit("v")) == ("number", unit)
    assert table.ambiguities == table.unread_cells == ()


@pytest.mark.parametrize(
    "stray",
    ["absent", "<0.5", "about 5", "5 k", "50%", "1_000", "1-2",
     "1.2.3", "inf", "#DIV/0!", "1e999", "10²", "1/2", "2020-01-01"]
)  # fmt: skip
def test_a_stray_cell_is_missing_and_reported(stray):
    table = read(f"1|{stray}|3")
    assert_array_equal(table["v"], [1, nan, 3])
    assert [cell[:3] for cell in table.unread_cells] == [(3, "v", stray)]
    assert any(stray in note for note in table.notes)


def test_a_number_in_another_unit_is_not_mixed_in():
    assert read("1 g|500 mg|3 g").unread_cells == (
        UnreadCell(3, "v", "500 mg", "in another unit than g"),
    )


@pytest.mark.parametrize("cells", ["a|b|3", "1A|2B|3C", "None|Low|None", "1.2.3|1.2.4", "1-5|6-10"])
def test_text_stays_as_written(cells):
    table = read(cells)
    assert (table.kind("v"), table["v"].tolist()) == ("text", cells.split("|"))


def test_a_column_is_decided_by_all_of_its_cells():
    assert read("1,234|" * 5000 + "2,5")["v"][0] == 1.234
    assert read("03/04/2020|" * 5000 + "13/04/2020")["v"][0] == day("2020-04-03")
    assert read("pending|" * 100 + "7|" * 5000 + "7").kind("v") == "number"
    assert read("|" * 5000 + "7")["v"][-1] == 7


@pytest.mark.parametrize(
    ("cells", "separator", "option", "first", "otherwise"),
    [
        ("1,234|2,500", "\t", "decimal", 1234, 1.234),
        ("1,234|2,500", ",", "decimal", 1234, 1.234),
        ("1,234|2,500", ";", "decimal", 1.234, 1234),
        ("1.234|2.500", ";", "decimal", 1.234, 1234),
        ("1.234|950", "\t", "decimal", 1.234, 1234),
        ("03/04/2020|05/04/2020", ",", "date_order", day("2020-03-04"), day("2020-04-03")),
        ("03.04.2020|05.04.2020", ",", "date_order", day("2020-04-03"), day("2020-03-04")),
        ("01/02/2020|01/03/2021", ",", "date_order", day("2020-02-01"), day("2020-01-02")),
        ("12:00|13:30", ",", "clock", 0.5, 12 / 1440),
        ("-|$5|$7", ",", "dash", nan, 0),
        ("-|(5)|7", ",", "dash", 0, nan),
        ("-999|5|7", ",", "missing", nan, -999),
        ("9999|5|7", ",", "missing", 9999, nan),
    ],
)
def test_an_ambiguity_is_pointed_out_and_can_be_settled(cells, separator, option, first, otherwise):
    table = read(cells, separator)
    (doubt,) = table.ambiguities
    assert (doubt.option, doubt.column) == (option, "v")
    assert doubt.message in table.notes
    for choice, expected in ((doubt.chosen, first), (doubt.alternatives[0], otherwise)):
        settled = read(cells, separator, columns={"v": {option: choice}})
        assert settled.ambiguities == ()
        assert_allclose(settled["v"][0], expected, rtol=1e-15)
    assert_allclose(table["v"][0], first, rtol=1e-15)


@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize("marks", [",.", ".,"])
def test_a_fraction_with_the_other_mark_is_no_thousand(marks, separator):
    swapped = str.maketrans(",.", marks)
    cells = "1,5|2,25|3,5|4,5|5,5|0.125|-0.250".translate(swapped)
    numbers = [1.5, 2.25, 3.5, 4.5, 5.5, 0.125, -0.25]
    for options in ({}, {"decimal": "."}, {"decimal": ","}):
        table = read(cells, separator, **options)
        assert (table["v"].tolist(), table.ambiguities) == (numbers, ())
    assert parse_cell("0.125".translate(swapped), decimal=marks[0]) == 0.125

    assert read(cells, separator, edition=1)["v"][5] == 125, "stored work is offered the new way"

    # Beside both marks, nothing shows what 1.250 means.
    table = read(f"{cells}|{'1.250'.translate(swapped)}", separator)
    assert table["v"].tolist() == [*numbers, 1250]
    assert [doubt.option for doubt in table.ambiguities] == ["decimal"]


def test_other_columns_settle_an_ambiguity():
    table = parse_table("a\tb\tc\td\n1,234\t2,5\t03/04/2020\t25/04/2020\n2,000\t3\t04/04/2020\t")
    assert (table["a"][0], table["c"][0]) == (1.234, day("2020-04-03"))
    assert table.ambiguities == ()


def test_nines_among_their_like_are_numbers():
    assert read("-999|-700|-200|999")["v"].tolist() == [-999, -700, -200, 999]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        *((cell, "2020-03-14") for cell in (
            "2020-03-14", "2020/3/14", "3/14/2020", "14/03/20", "14.3.2020", "14-Mar-20",
            "14 March 2020", "Mar 14, 2020", "Saturday, March 14th, 2020", "14. März 2020",
            "14 de marzo de 2020", "14MAR2020", "2020年3月14日",
        )),
        *((cell, "2020-03-01") for cell in ("2020-03", "Mar 2020", "Mar-20", "03/2020", "2020M03")),
        ("2020 Q2", "2020-04-01"),
        ("1850-02-28", "1850-02-28"),
        ("12/31/99", "1999-12-31"),
        ("2020-03-14T13:05:09.25Z", "2020-03-14 13:05:09.25"),
        ("2020-03-14T13:05:09+05:30", "2020-03-14T13:05:09+05:30"),
        ("2020-03-14 13:05:09 -0800", "2020-03-14T13:05:09-08:00"),
        ("2020-03-14 13:05:09+01", "2020-03-14T13:05:09+01:00"),
        ("3/14/2020 12:05 AM", "2020-03-14 00:05"),
        ("3/14/2020 1:05:09 p.m.", "2020-03-14 13:05:09"),
        ("Sat Mar 14 13:05:09 2020", "2020-03-14 13:05:09"),
        ("20200314T130509Z", "2020-03-14 13:05:09"),
    ],
)  # fmt: skip
def test_dates_are_days_since_1970(cell, moment):
    table = read(f"{cell}|{cell}")
    assert (table.kind("v"), table.ambiguities) == ("date", ())
    assert table["v"][0] == pytest.approx(day(moment), abs=1e-10)


def test_eight_digits_are_a_date_only_under_a_name_that_says_so():
    assert read("20200314|20200315", name="DATE")["DATE"][0] == day("2020-03-14")
    assert read("20200314|20200315").kind("v") == "number"


def test_an_impossible_date_is_reported():
    table = read("2020-02-29|2021-02-29|2021-03-01")
    assert table.unread_cells == (UnreadCell(3, "v", "2021-02-29", "not a possible date"),)


def test_times_are_days():
    table = read("6:00:00|1:30 PM|36:00:00|02:03.5|1 day, 0:00:01")
    assert table.kind("v") == "time"
    assert_allclose(table["v"] * 86400, [21600, 48600, 129600, 123.5, 86401])


def test_the_user_can_choose_a_columns_kind():
    assert read("007|12", columns={"v": {"kind": "text"}})["v"].tolist() == ["007", "12"]
    assert_array_equal(read("a|b|3", columns={"v": {"kind": "number"}})["v"], [nan, nan, 3])


def test_a_typed_cell_follows_the_same_rules():
    assert [parse_cell(text) for text in ("3,5", " −2 ", "1.234", "-999")] == [3.5, -2, 1.234, -999]
    assert isnan(parse_cell("")) and isnan(parse_cell("NA", "date"))
    assert parse_cell("1,234", decimal=",") == 1.234
    assert parse_cell("3/4/2020", "date", date_order="dmy") == day("2020-04-03")
    assert parse_cell("4 Mar 2020", **read("1/13/20|1/14/20").reading["columns"]["v"]) == day(
        "2020-03-04"
    )
    assert parse_cell(" 12 ", "text") == "12"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("abc", {}, "“abc” is not a number"),
        ("1,234", {}, "Type 1234 or 1.234"),
        ("5 g", {"unit": "kg"}, "is in g. Type a number in kg"),
        ("5 m", {"unit": ""}, "no unit"),
        ("3/4/2020", {"kind": "date"}, "day first or month first"),
        ("2021-02-30", {"kind": "date"}, "not a possible date"),
    ],
)
def test_a_typed_cell_that_cannot_be_read_says_why(text, options, message):
    with pytest.raises(TableError, match=message):
        parse_cell(text, **options)


@pytest.mark.parametrize(
    "cells", ["2008-09|2009-10|2012-13", "2008/09|2009/10|2012/13", "2008–09|2009–10|2012–13"]
)
def test_a_season_is_its_first_year_and_not_a_month(cells):
    table = read(cells)
    assert (table.kind("v"), table["v"].tolist()) == ("number", [2008, 2009, 2012])
    assert read("2008-09|2008-10|2008-11").kind("v") == "date"


def test_weeks_are_not_taken_for_months():
    assert read("2020-10|2020-11|2020-12|2020-13|2020-14").kind("v") == "text"


def test_points_among_whole_hundreds_and_semicolons_are_thousands_and_that_is_said():
    table = parse_table("x;y\n1;534\n2;2.161\n3;17.950\n4;998")
    assert table["y"].tolist() == [534, 2161, 17950, 998]
    assert [doubt.option for doubt in table.ambiguities] == ["decimal"]
