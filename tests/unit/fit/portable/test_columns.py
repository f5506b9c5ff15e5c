"""Expressions over named columns. Missing values behave as R's documentation of NA says."""

import numpy as np
import pytest

from fitlens import FormulaError
from fitlens.formulas.columns import (
    compute,
    names_in,
    parse_condition,
    parse_expression,
    renamed,
    rows_where,
    with_summaries_fixed,
)
from fitlens.formulas.source import as_r, as_text

NAN = np.nan
DATA = {
    "price": np.array([10, 20, NAN, 60]),
    "area": np.array([1.0, 2, 3, 0]),
    "Sale.Type": np.array(["Normal", "O'Hare", "Normal", ""], dtype=object),
    "Time (s)": np.array([4.0, 3, 2, 1]),
    "price / area": np.zeros(4),
    "day": np.array([0.0, 1, 31, 365]),
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price / area^2", [10, 5, NAN, NAN]),
        ("`price / area` + Time (s)", [4, 3, 2, 1]),
        ("price - mean(price)", [-20, -10, NAN, 30]),
        ("price / sd(price)", np.array([10, 20, NAN, 60]) / 700**0.5),
        ("log(area) - max(log(area)) + median(area)", np.log([1 / 3, 2 / 3, 1, NAN]) + 1.5),
        ("2 * (price > 10)", [0, 2, NAN, 2]),
        ("7", [7, 7, 7, 7]),
    ],
)
def test_an_expression_has_a_value_for_each_row(text, expected):
    expression = parse_expression(text, DATA)
    assert compute(expression, DATA) == pytest.approx(expected, nan_ok=True)
    assert parse_expression(as_text(expression), DATA) == expression


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Sale.Type == 'Normal' and area < 3", [0]),
        ("Sale.Type != ‘Normal’", [1]),
        ("not price > 10", [0]),
        ("price > 10 or area == 3", [1, 2, 3]),
        ("!(price > 10 & area < 3)", [0, 2]),
        ("Sale.Type in (\"O'Hare\", 'x')", [1]),
        ("Sale.Type not in ['Normal']", [1, 3]),
        ("area %in% c(-1, 0, 2)", [1, 3]),
        ("0 < area ≤ 2", [0, 1]),
        ("missing(price) or is.na(Sale.Type)", [2, 3]),
        ("missing(price) or Sale.Type == ''", [2, 3]),
        ("not (missing(price) or not Sale.Type != '')", [0, 1]),
        ("day >= '1970-02-01'", [2, 3]),
    ],
)
def test_a_filter_keeps_the_rows_of_which_it_is_true(text, rows):
    condition = parse_condition(text, DATA)
    assert np.flatnonzero(rows_where(condition, DATA)).tolist() == rows
    assert parse_condition(as_text(condition), DATA) == condition


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 < prcie", "character 5 .* Did you mean price"),
        ("Sale.Type == Normal", "character 14 .* write 'Normal'"),
        ("area = 2", "character 6 .* write =="),
        ("area", "condition is needed"),
        ("area == 1 or 2", "character 14 "),
        ("2 area > 1", "To multiply"),
        ("Sale.Type + 1 > 0", "is text.*character 1 "),
        ("Sale.Type == 1", "in quotes"),
        ("Sale.Type < 'a'", "no order"),
        ("area == '1'", "without quotes"),
        ("Sale.Type == 'a", "Close the quotation"),
        ("open('file')", "no function 'open'"),
        ("not " * 50 + "area > 1", "nested too deeply"),
        ("", "ends where"),
    ],
)
def test_a_mistake_is_told_with_its_place_and_remedy(text, message):
    with pytest.raises(FormulaError, match=message):
        parse_condition(text, DATA)


def test_names_can_be_listed_and_changed():
    expression = parse_expression("log(price) / area + price", DATA)
    assert names_in(expression) == ("price", "area")
    assert as_text(renamed(expression, "price", "in $")) == "log(`in $`) / area + `in $`"


def test_new_rows_are_centred_on_the_old_mean():
    centred = with_summaries_fixed(parse_expression("price - mean(price)", DATA), DATA)
    assert compute(centred, {"price": np.array([31.0])}) == [1]


def test_an_expression_is_written_in_base_r():
    text = "not Sale.Type in ('a\"b') and (Time (s) > mean(area) or area + 1 in (2, -3))"
    assert as_r(parse_condition(text, DATA)) == (
        '!(Sale.Type %in% c("a\\"b")) & '
        "(`Time (s)` > mean(area, na.rm = TRUE) | (area + 1) %in% c(2, -3))"
    )


def test_numbers_can_be_the_names_of_groups():
    levels = compute(parse_expression("factor(price / 4)", DATA), DATA)
    assert levels.tolist() == ["2.5", "5", "", "15"]


def test_a_list_of_levels_may_be_longer_than_a_formula():
    text = f"Sale.Type in {(*(f'level {k}' for k in range(300)), 'Normal')}"
    assert rows_where(parse_condition(text, DATA), DATA).tolist() == [True, False, True, False]
    with pytest.raises(FormulaError, match="the limit is 500"):
        parse_expression("+".join(["area"] * 101), DATA)
