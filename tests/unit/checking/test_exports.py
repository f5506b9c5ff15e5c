import csv
import io
import re

import numpy as np
import pytest
import statsmodels.api as sm

from fitlens_app.workbench.export import exports
from unit.checking.states import ask, fit_of, opened, typed

X, Y = [1.0, 2, 3, 4, 5, 6, 7], [9.5, 8.1, 7.4, 5.2, 4.9, 2.8, 2.1]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " \t=A1", 'a;=A1,"=B1', '"=A1"']
RUNS = re.compile(r"\s*[=+@]|\s*-(?![\d.,E-]+$)", re.IGNORECASE)


def offer(state, commas=None, every_digit=False):
    return ask(state, "exports", commas=commas, every_digit=every_digit)


def whole_csv(state, commas=False):
    text, start, total = "", 0, 1
    while start < total:
        piece = ask(state, "csv", start=start, commas=commas)
        text, start, total = text + piece["text"], piece["end"], piece["total"]
    return text


def test_the_csv_has_statsmodels_values_and_says_which_rows_were_not_used(monkeypatch):
    monkeypatch.setattr(exports, "CELLS_PER_PIECE", 20)
    state = typed({"x": [*X, 8, 9, 10], "y": [*Y, 30, None, 1]}, excluded=[7], deleted=[9])
    rows = list(csv.DictReader(io.StringIO(whole_csv(state))))
    expected = sm.OLS(Y, sm.add_constant(X)).fit()
    influence = expected.get_influence()
    for name, values in {
        "Fitted": expected.fittedvalues,
        "Residual": expected.resid,
        "Leverage": influence.hat_matrix_diag,
        "Cook's distance": influence.cooks_distance[0],
    }.items():
        assert [float(row[name]) for row in rows[:7]] == pytest.approx(values, rel=1e-11)
    assert [row["Status"] for row in rows[6:]] == [
        *("used", "excluded", "left out because a value is missing")
    ]
    assert float(rows[7]["Residual"]) == pytest.approx(30 - expected.predict([1, 8])[0])
    assert rows[8]["Residual"] == ""


@pytest.mark.parametrize("commas", [False, True])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_of_the_csv_is_a_formula_whichever_separator_it_is_read_with(commas, separator):
    text = whole_csv(typed({"=x": X, "@y": Y, "+name": FORMULAS}), commas)
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if RUNS.match(cell) and not re.match(r"-\d+[.,;]", cell)]
    assert not [cell for cell in cells if cell.startswith("-2+3")]
    assert "'=1+1" in text


@pytest.mark.parametrize("name", FORMULAS)
def test_no_pasted_cell_is_a_formula(name):
    offered = offer(typed({name: X, f"{name}y": Y}))
    cells = [cell for table in offered["tables"] for row in table["rows"] for cell in row]
    for cell in [*cells, offered["equation"]["text"]]:
        assert not RUNS.match(cell)
        assert not re.search('^"|[\t\n]', cell)


def test_pasted_numbers_are_numbers_to_a_spreadsheet():
    state = typed({"x": np.array(X) * 1e9, "y": Y})
    slope = np.polyfit(X, Y, 1)[0] / 1e9

    def pasted(**style):
        return offer(state, **style)["tables"][1]["rows"][1][1]

    assert (pasted(), pasted(commas=True)) == ("-1.261E-9", "-1,261E-9")
    assert float(pasted(every_digit=True)) == pytest.approx(slope, rel=1e-13)


def test_a_pasted_interval_follows_the_style_and_does_not_start_a_formula():
    offered = offer({"open.predict": True, "at": {"0": "20"}}, commas=True)
    assert re.fullmatch(r"−7,\d+ to -0,\d+", offered["tables"][-1]["rows"][0][2])


def test_a_file_with_decimal_commas_is_answered_in_kind():
    state = opened("x;y;Site\n1;2,5;a.b\n2;4,4;c,d\n3;6,7;a.b\n4;8,2;c,d\n5;9,9;a.b", also=["2"])
    offered = offer(state)
    assert offered["commas"]
    assert re.fullmatch(
        r'=[\d,]+ \+ [\d,]+\*A2 [+-] [\d,]+\*EXACT\(B2;"c,d"\)', offered["equation"]["formula"]
    )
    assert whole_csv(state, commas=True).splitlines()[1].startswith("1;a.b;1;2,5;")


def test_the_formula_reads_a_date_as_a_spreadsheet_holds_it():
    days = "Day,Mass\n2020-01-01,1\n2020-03-05,2.5\n2020-07-20,2.9\n2021-01-02,5"
    state = opened(days, per="week")
    formula = offer(state)["equation"]["formula"]
    serial_of_1970, serial_of_2020 = 25569, 43831
    value = eval(formula[1:], {"A2": serial_of_2020, "DATE": lambda *_: serial_of_1970})
    assert value == pytest.approx(fit_of(state).fitted[0], rel=1e-10)


def report_text(state):
    report = ask(state, "report")
    scenes = [report["model"], *(section["scene"] for section in report["sections"])]
    lines = [sentence["text"] for scene in scenes for sentence in scene["sentences"]]
    for table in (table for scene in scenes for table in scene["tables"]):
        lines += [
            " | ".join(c if isinstance(c, str) else c["text"] for c in r) for r in table["rows"]
        ]
    return "\n".join(lines)


def test_the_report_records_the_source_its_reading_and_all_that_was_done():
    text = "Assay of 3 May\n\nDose;Signal\n1;2,5\n2;4,4\n3;\n4;8,2\n5;9,9\n6;30,0\n7;14,1\n8;16,2"
    edits = {"cells": {"1": {"0": 2.6, "8": 18.0}, "0": {"8": 9.0}}, "added": 1, "deleted": [3]}
    state = opened(text, "assay.csv", excluded=[5], renamed={"0": "Amount"}, weights="1/x", **edits)
    record = report_text(state)
    for expected in (
        "The file “assay.csv”: 8 rows and 2 columns.",
        "separated by semicolons",
        "The decimal mark is a comma in “Signal”",
        "Assay of 3 May",
        "“Dose” was renamed “Amount”.",
        "1 | Signal | 2.5 | 2.6",
        "Added: row 9.",
        "Deleted: row 4.",
        "Excluded by hand: row 6.",
        "6 | 6 | 30",
        "Left out because a value is missing: row 3.",
        "n | 6 | 7",
        "Line: Signal on Amount, with weights 1/Amount.",
        fit_of(state).equation,
    ):
        assert expected in record


def test_the_report_has_the_findings_and_names_every_excluded_row():
    assert "The residuals curve." in report_text({})
    x = np.arange(600.0)
    state = typed({"x": x, "y": x % 7}, excluded=[*range(300), 400, 599])
    assert "Excluded by hand: rows 1–300, 401 and 600." in report_text(state)
    assert "A fit needs at least two points" in report_text(typed({"x": [1], "y": [2]}))
