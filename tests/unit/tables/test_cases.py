"""Files that were once misread without a word, and others of their kinds."""

import datetime
from pathlib import Path

import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from fitlens.tables import TableError, parse_table, read_table
from unit.tables.test_files import DATA, ods, xlsx

NUMBERED = [f"Column {k}" for k in range(1, 5)]
MARCH_14 = (datetime.date(2024, 3, 14) - datetime.date(1970, 1, 1)).days
NOVEMBER_4 = (datetime.date(2023, 11, 4) - datetime.date(1970, 1, 1)).days

# The names, the number of rows, the last row, and the options that are put to the user.
CASES = {
    "hiddenrow.xlsx": (["x", "y"], 4, [5, 10], ["hidden"]),
    "hiddencol.xlsx": (["x", "y"], 5, [5, 10.1], ["hidden"]),
    "names-shifted.txt": (["year", "mass", "sigma"], 4, [2004.5, 4.2, 1.1], []),
    "numeric-header.csv": (["h(cm)", "10", "20", "30"], 3, ["t3", 142, 201, 245], ["header_row"]),
    "two-line-header.txt": (
        ["Year", "Glob", "24N-90N", "90S-24S"],
        4,
        [1993, 23, 27, 22],
        ["header_row"],
    ),
    "percent-comment-header.txt": (["Year", "Month", "Anomaly"], 4, [1991, 2, 0.47], []),
    "stars-touch.txt": (["Year", "Jan", "Feb", "Mar"], 4, [2013, 66, 55, nan], []),
    "stamp-then-commas.txt": (NUMBERED, 4, [MARCH_14 + 36007 / 86400, 22.9, 22.5, 21], []),
    "labelled-log-tight.txt": (["temp", "pH"], 4, [23.1, 6.8], []),
    "serial-monitor.txt": (NUMBERED[:3], 4, [36004.122 / 86400, 22.9, 47], []),
    "day-first-log.txt": (NUMBERED[:2], 4, [430, NOVEMBER_4 + 1 / 1440], ["date_order"]),
    "merged.xlsx": (["Group", "x", "y"], 6, ["B", 6, 11.5], []),
    "timepast24.xlsx": (["t", "y"], 5, [1.5, 10.1], []),
    "othersheet.xlsx": (["x", "y"], 10, [13.5, 81], []),
    "code-9.99.txt": (["year", "sd"], 8, [2008, 0.6], ["missing"]),
}


def last_row(table):
    return [table[name][-1] for name in table]


@pytest.mark.parametrize("name", CASES)
def test_a_file_is_read_as_a_person_reads_it(shared, name):
    names, rows, last, doubts = CASES[name]
    table = read_table(shared(f"cases/reading/{name}"))
    assert (list(table.names), len(table)) == (names, rows)
    assert last_row(table) == [
        cell if isinstance(cell, str) else pytest.approx(cell, rel=1e-13, nan_ok=True)
        for cell in last
    ]
    assert [doubt.option for doubt in table.ambiguities] == doubts
    options = {key: table.reading[key] for key in table.reading.keys() - {"format", "sheets"}}
    again = read_table(shared(f"cases/reading/{name}"), **options)
    assert (again.names, again.ambiguities) == (table.names, ())
    for column in table:
        assert_array_equal(again[column], table[column])


@pytest.mark.parametrize(
    ("path", "pair"),
    [
        ("cases/reading/scope-settings.csv", ("Column 3", "Column 4")),
        ("cases/reading/error-column.csv", ("voltage (V)", "current (A)")),
        ("cases/reading/year-month.txt", ("yyyy", "tmax")),
        ("cases/reading/row-numbers-percent.txt", ("vol", "psa")),
        ("cases/reading/survey-timestamp.csv", ("Height", "Shoe")),
        ("cases/reading/y-then-x.txt", ("X", "Y")),
        ("cases/reading/day-first-log.txt", ("Column 2", "Column 1")),
        ("data/ames.csv", ("area", "price")),
        ("data/evals.csv", ("score", "age")),
        ("data/galton.csv", ("father", "mother")),
    ],
)
def test_a_file_opens_on_two_measured_columns(shared, path, pair):
    assert read_table(shared(path)).default_pair() == pair


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        *((f"v,{name},i\n1,0.1,2\n2,0.2,5", "v i") for name in ("dv", "u(v)", "vErr", "SD", "± v")),
        *((f"v,{name},i\n1,0.1,2\n2,0.2,5", "v i") for name in ("s_v", "errv", "v uncert.")),
        *((f"v,{name},i\n1,0.1,2\n2,0.2,5", "v i") for name in ("fluxerr", "vError", "+-", "%RSD")),
        ("'OBS',a,b\n1,5,2\n2,7,5\n3,6,4", "a b"),
        ("Student,a,b\n204171,5,2\n901225,7,5\n518037,6,4", "a b"),
        ("Wavenumber,a,b\n4000,5,2\n3500,7,5\n3000,6,4", "Wavenumber a"),
        ("Jaar,Maand,v\n1990,10,1\n1990,11,3\n1990,12,4\n1991,1,6\n1991,2,5", "Jaar v"),
        ("dv,v,i\n0.1,1,2\n0.2,2,5", "v i"),
        ("Trial,a,b\n1,5,2\n2,7,5\n3,6,4", "a b"),
        ("Student Number,a,b\n20417,5,2\n20122,7,5\n21803,6,4", "a b"),
        ("Roll No,a,b\n21,5,2\n22,7,5\n23,6,4", "a b"),
        ("SKU,a,b\n48213,5,2\n11873,7,5\n99120,6,4", "a b"),
        ("yr,mo,v\n90,11,3\n90,12,4\n91,1,6", "yr v"),
        ("y_data,x_data\n1,2\n2,5", "x_data y_data"),
        ("day,month,year,v\n1,11,1990,3\n2,12,1990,4\n3,1,1991,6", "year v"),
        ("year,month,decimal,v\n1990,11,1990.87,3\n1991,1,1991.04,6", "year v"),
        ("year,month,v\n1990,1,3\n1990,2,6", "month v"),
        ("year,mm,v\n1990,512,3\n1991,640,6", "year mm"),
        ("year,lap,v\n1990,0:02:01,3\n1991,0:01:59,6", "year lap"),
        ("y,a,b\n1,2,3\n2,5,4", "a y"),
        (
            "Timestamp,a,b\n" + "".join(f"2020-01-01 10:0{n},{n},{n}\n" for n in range(5)),
            "Timestamp a",
        ),
    ],
)
def test_the_opening_pair(text, pair):
    assert parse_table(text).default_pair() == tuple(pair.split())


@pytest.mark.parametrize(("second", "y"), [("ΔT (s)", "v"), ("ΔT (°C)", "ΔT (°C)")])
def test_an_initial_marks_an_uncertainty_only_in_the_same_unit(second, y):
    assert parse_table(f"Time (s),{second},v\n1,0.1,2\n2,0.2,5").default_pair() == ("Time (s)", y)


@pytest.mark.parametrize(
    "line",
    ["T: {} C  H: {} %", "T = {}\nH = {}", "H:{1}\tT:{0}", "10:00:0{2}.120 -> T:{0},H:{1}",
     "[2024-03-14 10:00:0{2}] T={0} H={1} status=OK", "T: {} *C, H: {}%", '"T:{}","H:{}"',
     "{2}000,T:{0},H:{1}", "Mar 14 10:00:0{2} T={0} H={1}", "10:00:0{2},120 INFO T={0} H={1}"],
)  # fmt: skip
def test_labelled_values_are_put_in_their_columns(line):
    rows = [(20.5, 41, 1), (21.5, 43, 2), (23, 47, 3)]
    table = parse_table("\n".join(["Starting", *(line.format(*row) for row in rows)]))
    assert (table["T"].tolist(), table["H"].tolist()) == ([20.5, 21.5, 23], [41, 43, 47])
    assert [row.line for row in table.skipped_rows] == [1]


@pytest.mark.parametrize("line", ["[ {}] {},{}", "{} ms: {}, {}", "{} -> {};{}"])
def test_a_loggers_time_may_be_a_bare_number(line):
    rows = [[1000, 20.5, 41], [2000, 21.5, 43], [3000, 23.5, 47]]
    table = parse_table("\n".join(line.format(*row) for row in rows))
    assert last_row(table) == rows[-1]


@pytest.mark.parametrize("message", [" {},{}", " {} {}", ",{},{}", ": T={} H={}", " pi: T={} H={}"])
@pytest.mark.parametrize(
    "stamp",
    ["Thu Mar 14 10:00:0{} 2024", "Thu Mar 14 10:00:0{} CET 2024", "14 Mar 2024 10:00:0{}",
     "Thu 14 Mar 2024 10:00:0{} AM EST", "March 14, 2024 10:00:0{}", "Mar 14 2024 11:00:0{} +0100"],
)  # fmt: skip
def test_a_loggers_date_may_be_in_words(stamp, message):
    if "," in stamp and message[0] == ",":
        stamp = f'"{stamp}"'
    rows = [(1, 20.5, 41), (2, 21.5, 43), (3, 23.5, 47)]
    table = parse_table("\n".join((stamp + message).format(*row) for row in rows))
    assert last_row(table) == [pytest.approx(MARCH_14 + 36003 / 86400, rel=1e-13), 23.5, 47]


@pytest.mark.parametrize(("other", "kind"), [("CET", "date"), ("CEST", "text"), ("UTC", "text")])
def test_times_in_two_named_zones_are_not_put_on_one_clock(other, kind):
    rows = f"2024-03-31 01:58 CET,1\n2024-03-31 01:59 CET,2\n2024-03-31 03:00 {other},3"
    assert parse_table(f"t,v\n{rows}").kind("t") == kind


def test_a_loggers_clock_runs_on_past_midnight():
    table = parse_table("23:59:58 -> 1,2\n23:59:59 -> 2,3\n00:00:01 -> 3,5")
    assert_allclose(table["Column 1"] * 86400, [86398, 86399, 86401], rtol=1e-12)


def test_a_unix_time_needs_nothing_to_set_it_apart():
    table = parse_table("\n".join(f"171041040{n}.5 {n}.25,4{n}" for n in (1, 2, 3)))
    assert last_row(table) == [1710410403.5, 3.25, 43]


def test_a_label_that_comes_only_once_is_reported():
    table = parse_table("a:1,b:2\na:2,b:5\na:3,b:6,c:4\na:4,b:7")
    assert [(cell.line, cell.text) for cell in table.unread_cells] == [(3, "c: 4")]


@pytest.mark.parametrize("header", ["T,H", "Time, T, H", "10:00:00 -> T,H"])
def test_a_logs_names_need_not_name_its_time(header):
    table = parse_table(header + "".join(f"\n10:00:0{n} -> {n},{n * n}" for n in (1, 2, 3)))
    assert (table.names, table["H"].tolist()) == (("Time", "T", "H"), [1, 4, 9])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("time;v;w\n10:00 - 11:00;5;1\n11:00 - 12:00;6;2", ("time", "v", "w")),
        ("% Some text\n% Year Month v\n1990 11 0.4\n1990 12 0.3", ("Year", "Month", "v")),
        ("   shoe size  h\n0         38  160\n1         42  180", ("Column 1", "shoe size", "h")),
        ("mass,50,100,200\nrun1,12,25,49\nrun2,13,24,50", ("mass", "50", "100", "200")),
        ("      Mean  Max\nYear  temp  temp\n1990  4.1   7.2", ("Year", "Mean temp", "Max temp")),
        ("Growth data\nday    mass\n1      4.1\n2      4.4", ("day", "mass")),
        ("n,0.1,0.2,0.5\nA,12,25,61\nB,13,24,60\nC,11,26,63", ("n", "0.1", "0.2", "0.5")),
        (",400,450,500\n1,0.1,0.2,0.3\n2,0.2,0.3,0.5", ("Column 1", "400", "450", "500")),
        (",4,5,7\n1,3,6,8\n2,5,4,6\n3,4,7,9", tuple(NUMBERED)),
        ("Sample,25°C,37°C\nA,1.2,2.3\nB,1.3,2.5\nC,1.5,2.6", ("Sample", "25°C", "37°C")),
        ("0,1,2\n1.5,2.5,3.3\n2.9,5.1,4.1\n4.4,7.4,5.5", ("0", "1", "2")),
        ("0,1\n0.5,1.6\n1.5,4.5\n2.5,12.2", tuple(NUMBERED[:2])),
        ("year  ice mass  sd\n1990 10.2 1.5\n1991 8.1 1.2", ("year", "ice mass", "sd")),
        ("who,run,\nAl,1,2\nBo,3,5\nCy,4,6", ("who", "run", "Column 3")),
        ("meal,at\n1,Mon 10:30\n2,Mon 11:30\n3,Mon 12:15", ("meal", "at")),
        ("Ann,10,20,30\nBob,12,25,29\nCy,8,14,50\nDi,9,22,31", tuple(NUMBERED)),
    ],
)
def test_names(text, names):
    assert parse_table(text).names == names


def test_a_spreadsheets_day_numbers_are_dates_and_a_terminals_colours_are_dropped():
    text = "Date,v\n45365,\x1b[32m1\x1b[0m\n45366,2"
    assert last_row(parse_table(text)) == [MARCH_14 + 1, 2]
    assert parse_table(text)["v"][0] == 1
    assert parse_table(text, columns={"Date": {"kind": "number"}})["Date"][0] == 45365


def test_values_that_touch_are_parted():
    text = "Year  a  b  c\n2010  1  2  3\n2011  4  5  6\n2012*****  7-10.5\n2013  8**********"
    table = parse_table(text)
    assert_array_equal([table[name][2:] for name in "abc"], [[nan, 8], [7, nan], [-10.5, nan]])


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("d,t\n03/11/2023,23:58\n04/11/2023,00:00", 1),
        ("d,t\n11/03/2023,23:58\n11/04/2023,00:00", 1),
        ("d,v\n11/03/2023,1\n12/03/2023,2\n01/04/2023,3", 21),
    ],
)
def test_dates_are_read_in_the_order_that_runs_on(text, days):
    dates = parse_table(text)["d"]
    assert dates[-1] - dates[0] == days


@pytest.mark.parametrize("code", ["-9.99", "-99", "-9.999", "-32768", "-1e30"])
def test_negative_codes_among_positive_values_are_missing(code):
    assert_array_equal(parse_table(f"x,y\n1,{code}\n2,0.4\n3,80")["y"], [nan, 0.4, 80])


@pytest.mark.parametrize(
    ("name", "encoding", "first"),
    [("cp1251", "cp1251", "Возраст"), ("mixed", "utf_8", "Temp (°C)")],
)
def test_an_encoding_other_than_utf8_is_named_with_others(shared, name, encoding, first):
    path = shared(f"cases/reading/{name}.csv")
    (doubt,) = read_table(path).ambiguities
    assert "Windows-1252" in doubt.message and encoding in doubt.alternatives
    assert read_table(path, encoding=encoding).names[0] == first


def test_what_a_sheet_hides_is_left_out_unquoted_and_can_be_had():
    def hide(sheet):
        sheet.row_dimensions[4].hidden = sheet.column_dimensions["D"].hidden = True

    rows = [[], ["x", "secret", "y"], [1, 7, 2], [2, 8, 600], [3, 9, 6], [4, 9, 8]]
    book = xlsx(hide, **{"R&D": [[None, None, *row] for row in rows]})
    table = read_table(book)
    assert (table.names, table.lines.tolist()) == (("x", "y"), [3, 5, 6])
    assert "1 hidden row and 1 hidden column" in table.notes[0]
    assert "600" not in repr([table.notes, table.skipped_rows])
    assert read_table(book, hidden="keep")["secret"].tolist() == [7, 8, 9, 9]


# Written by xlwt. Its second sheet, from B1, hides the column "secret" and the row with 600.
HIDING_XLS = Path(__file__).with_name("hiding.xls").read_bytes()


def test_what_an_xls_sheet_hides_is_left_out_too():
    table = read_table(HIDING_XLS)
    assert (table.names, table["y"].tolist()) == (("x", "y"), [2, 6, 8])
    assert "1 hidden row and 1 hidden column" in table.notes[0]
    for options in ({"hidden": "keep"}, {"edition": 1}):
        assert read_table(HIDING_XLS, **options)["secret"].tolist() == [7, 8, 9, 9]


def test_an_xls_sheet_that_does_not_show_what_it_hides_is_read_whole_and_says_so():
    column_record, cut_short = b"\x7d\x00\x0c\x00", b"\x7d\x00\x00\x00\xff\x7f\x08\x00"
    at = HIDING_XLS.index(column_record)
    table = read_table(HIDING_XLS[:at] + cut_short + HIDING_XLS[at + len(cut_short) :])
    assert len(table) == 4 and "hides could not be told" in " ".join(table.notes)


def test_an_ods_sheets_filtered_rows_and_merged_cells():
    cell = '<table:table-cell {} office:value-type="float" office:value="{}"/>'.format
    row = "<table:table-row {}>{}</table:table-row>".format
    more = row('table:visibility="filter"', cell("", 4) + cell("", 600))
    more += row("", cell('table:number-rows-spanned="2"', 5) + cell("", 9))
    more += row("", "<table:covered-table-cell/>" + cell("", 10))
    table = read_table(ods(more, blank_rows=1))
    assert (table["x"].tolist(), table["y"][3:].tolist()) == ([1, 2, 3, 5, 5], [9, 10])


def test_a_name_merged_over_the_units_is_not_a_unit():
    rows = [["Dose", "y"], [None, "(mg)"], [1, 2.5], [None, 2.7], [2, 5]]
    table = read_table(xlsx(lambda s: [s.merge_cells("A1:A2"), s.merge_cells("A3:A4")], Data=rows))
    assert (table["Dose"].tolist(), table.unit("Dose"), table.unit("y")) == ([1, 1, 2], "", "mg")


def test_dates_in_1900_are_not_taken_for_long_times():
    rows = [["d", "y"], *([datetime.datetime(1900, month, 15, 12), month] for month in (1, 2, 6))]
    assert read_table(xlsx(Data=rows)).kind("d") == "date"


def test_formulas_without_results_ask_to_be_recalculated():
    rows = [["x", "y"], *([n, f"=A{n + 1}*2"] for n in (1, 2, 3))]
    with pytest.raises(TableError, match="recalculate it, and save"):
        read_table(xlsx(Data=rows)).default_pair()
    assert read_table(xlsx(Data=DATA)).notes == ()


def test_only_the_sheet_that_is_read_must_be_within_the_limits():
    book = xlsx(lambda sheet: sheet.title == "Big" and sheet.cell(1048576, 99, 1), Big=DATA, B=DATA)
    table = read_table(book)
    assert table.reading["sheet"] == "B" and "“Big” spans" in " ".join(table.notes)
    with pytest.raises(TableError, match="“Big” spans") as refusal:
        read_table(book, sheet="Big")
    assert refusal.value.kind == "limit"


@pytest.mark.parametrize("message", [" {},{}", " {} {}", ",{},{}", " pi: T={} H={}"])
@pytest.mark.parametrize(
    ("stamps", "hours"),
    [
        (["Mar 14 22:00:00", "Mar 14 23:00:00", "Mar 16 01:00:00"], [22, 23, 49]),
        (["Dec 31 22:00:00", "Dec 31 23:00:00", "Jan  1 01:00:00"], [22, 23, 25]),
        (["02/28 22:00:00", "02/28 23:00:00", "03/01 01:00:00"], [22, 23, 25]),
        (["28-Feb 22:00:00", "29-Feb 23:00:00", "01-Mar 01:00:00"], [22, 47, 49]),
        (["03.11. 22:00:00", "03.11. 23:00:00", "04.11. 01:00:00"], [22, 23, 25]),
        (["22:0:0", "23:6:0", "1:30:0"], [22, 23.1, 25.5]),
    ],
)
def test_a_stamp_with_no_year_is_a_time_that_runs_on(stamps, hours, message):
    rows = zip(stamps, (20.5, 21.5, 23.5), (41, 43, 47), strict=True)
    text = "\n".join(stamp + message.format(a, b) for stamp, a, b in rows)
    table = parse_table(text)
    clock = table.names[0]
    assert table.kind(clock) == "time" and last_row(table)[1:] == [23.5, 47]
    assert "2000" not in " ".join(table.notes)
    assert_allclose(table[clock] * 24, hours, rtol=1e-9)
    assert_array_equal(parse_table(text, columns=table.reading["columns"])[clock], table[clock])


@pytest.mark.parametrize(
    ("times", "hours"),
    [
        ("22:00 23:00 NA 01:00", [22, 23, nan, 25]),
        ("23:00 01:00 22:00 23:30", [23, 1, 22, 23.5]),  # bedtimes
        ("01:00 23:00 01:00 23:00", [1, 23, 1, 23]),  # a day at each of two sites
    ],
)
def test_only_times_in_order_within_one_day_run_on(times, hours):
    table = parse_table("t,v\n" + "\n".join(f"{t},{k}" for k, t in enumerate(times.split())))
    assert_allclose(table["t"] * 24, hours)


def test_a_labelled_value_may_be_a_date_and_time():
    table = parse_table("\n".join(f"At: 2024-03-14 10:00:0{n}, T: {n}.5" for n in (1, 2, 3)))
    assert last_row(table) == [pytest.approx(MARCH_14 + 36003 / 86400, rel=1e-13), 3.5]


def test_a_year_of_two_digits_may_come_first():
    table = parse_table("d,v\n23/11/03 23:58,1\n23/11/03 23:59,2\n23/11/04 00:00,3")
    assert table["d"][-1] == NOVEMBER_4 and table.ambiguities[0].alternatives == ("dmy",)
    (doubt,) = parse_table("d,v\n24/03/14,1\n24/03/15,2\n24/03/16,3").ambiguities
    assert (doubt.chosen, doubt.alternatives) == ("dmy", ("ymd",))
    assert not parse_table("d,v\n14/03/24,1\n15/03/24,2\n16/03/24,3").ambiguities


@pytest.mark.parametrize(
    ("cells", "missing", "asked"),
    [
        ("4 -99.9 -25 23 -99.9", [-99.9], 1),
        ("4 -99.9 -25 23 -60", [], 0),
        ("-99.9 -98.7 -99.9 -91.3", [], 0),
        ("3 -9999 4 -8888 6", [-9999, -8888], 2),
        ("3 -999 4 9999 6", [-999], 2),
        ("21 -3.4028235e38 22 23", [-3.4028235e38], 1),
        ("21 -999.25 22 23", [-999.25], 1),
        ("4 99 5 3 2", [], 1),
        ("21 -127 22 -127 23", [], 1),
        ("-1 1 -1 1 0", [], 0),
        ("9.99 99 999", [], 0),
    ],
)
def test_codes_for_missing_are_asked_about(cells, missing, asked):
    numbers = list(map(float, cells.split()))
    table = parse_table("x,y\n" + "\n".join(f"{k},{v}" for k, v in enumerate(cells.split())))
    assert_array_equal(table["y"], [nan if v in missing else v for v in numbers])
    assert len(table.ambiguities) == asked
    for doubt in table.ambiguities:
        assert len({*doubt.chosen} ^ {*doubt.alternatives[0]}) == 1


@pytest.mark.parametrize(
    "header",
    [*(f"{mark} Ice, v2\n{mark} year mass sigma" for mark in ("##", ";", "*", "--")),
     "# year mass sigma\n#", "# year mass sigma\n# ---- ---- ----", "year|mass|sigma"],
)  # fmt: skip
def test_names_may_follow_any_comment_mark(header):
    assert parse_table(f"{header}\n1990 10.2 1.5\n1991 8.1 1.2").names == ("year", "mass", "sigma")


def test_replicates_numbered_under_a_merged_name_are_not_data():
    rows = [["L", "Time"], [None, 1, 2, 3], [10, 6.1, 6.3, 6.2], [20, 8.9, 9.0, 9.1]]
    book = xlsx(lambda s: [s.merge_cells("A1:A2"), s.merge_cells("B1:D1")], Data=rows)
    for options in ({}, {"header_row": 2}):
        table = read_table(book, **options)
        assert (table.names, len(table)) == (("L", "Time 1", "Time 2", "Time 3"), 2)
    assert len(read_table(book, header_row=1)) == 3


def test_a_sheet_with_nothing_to_read_says_why():
    with pytest.raises(TableError, match="hides 2 rows"):
        rows = [["x", "y"], [1, 2], [2, 5]]
        read_table(xlsx(lambda s: s.row_dimensions.group(2, 3, hidden=True), Data=rows))
    with pytest.raises(TableError, match="recalculate it"):
        read_table(xlsx(Data=[["x", "y"], ["=1", "=A2*2"], ["=2", "=A3*2"]]))


@pytest.mark.parametrize("header", ["km time pulse\n", ""])
def test_a_decimal_before_a_time_is_no_date(header):
    table = parse_table(f"{header}5.2 0:25:30 150\n10.1 0:52:10 155\n7.5 0:36:00 149")
    assert last_row(table) == [7.5, pytest.approx(0.025), 149] and not table.ambiguities


@pytest.mark.parametrize(
    ("header", "line"),
    [("date time v", "03/{} 12:00 {}"), ("day time v", "Mar {} 12:00 {}"),
     ("t,v", "Mar {} 12:00,{}"), ("t,v", "{}.03 12:00,{}"), ("t,v", "03/{} 12:00:00,{}")],
)  # fmt: skip
def test_one_value_after_a_stamp_with_no_year_keeps_its_name(header, line):
    table = parse_table("\n".join([header, *(line.format(day, day + 3) for day in (14, 15, 16))]))
    assert table.names[1:] == ("v",) and last_row(table) == [2.5, 19]


def test_a_first_row_that_is_labelled_like_the_rest_is_data():
    table = parse_table("S0,0,1\nS1,5.2,10.4\nS2,6.1,12.9\nS3,7.7,14.1")
    assert len(table) == 4 and not table.ambiguities


def test_a_time_that_may_be_a_ratio_has_a_note():
    (note,) = parse_table("mix,strength\n1:2:4,20\n1:3:6,12\n1:5:10,7").notes
    assert "“1:2:4” was read as a time" in note
    assert not parse_table("t,v\n1:02:04,20\n1:03:06,12\n1:05:10,7").notes


@pytest.mark.parametrize("mark", [",", " "])
@pytest.mark.parametrize(
    ("stamps", "last"),
    [
        ("31/12/05_10:00 31/12/06_11:00 31/12/07_10:30", (2007, 12, 31)),
        ("15/06/05_02:10 15/06/06_02:09 15/06/07_02:11", (2007, 6, 15)),
        ("23/11/03_23:59 23/11/04_00:00 23/11/04_00:01", (2023, 11, 4)),
        ("23/11/29_09:00 23/11/30_09:00 23/12/01_09:00", (2023, 12, 1)),
    ],
)
def test_times_alone_do_not_make_yearly_dates_a_log(stamps, last, mark):
    lines = (f"{stamp.replace('_', mark)},{k}" for k, stamp in enumerate(stamps.split()))
    table = parse_table("\n".join([f"d{mark}t,v", *lines]))
    assert last_row(table)[0] // 1 == (datetime.date(*last) - datetime.date(1970, 1, 1)).days
    assert "date_order" in [doubt.option for doubt in table.ambiguities]


@pytest.mark.parametrize(
    ("first", "rows"), [("Control", 4), ("blank", 4), ("Kontrolle", 4), ("Dose", 3), ("h (cm)", 3)]
)
def test_a_control_above_its_treatments_is_data(first, rows):
    assert len(parse_table(f"{first};2;3\nT1;10;12\nT2;11;13\nT3;12;15")) == rows
