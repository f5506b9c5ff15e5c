"""Columns as they come from pandas, long text, and rows that the caller leaves out."""

import copy
import datetime
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fitlens
from fitlens import FitlensError

DATA = pd.DataFrame({"a": [1, 2, 3, 5, 8, 9], "b": [4, 1, 6, 2, 2, 7], "y": [2, 1, 7, 5, 9, 15]})


def test_a_series_is_a_row_by_its_labels_or_else_a_column():
    two, one = (fitlens.fit_linear(DATA[names], DATA.y) for names in (["a", "b"], ["b"]))
    assert_allclose(two.predict(pd.Series({"b": 4, "a": 1})), two.fitted[0])
    assert_allclose(one.predict(DATA.iloc[0]), one.fitted[:1])
    assert_allclose(one.predict(DATA.b.set_axis(list("abcdef"))), one.fitted)
    with pytest.raises(FitlensError, match="give b too"):
        two.predict(pd.Series({"a": 1, "c": 4}))


@pytest.mark.parametrize(
    "call",
    [
        lambda other: fitlens.fit_linear(DATA.a, other),
        lambda other: fitlens.fit_linear(DATA[["a"]], DATA.y, weights=other),
        lambda other: fitlens.fit_linear({"a": DATA.a, "b": other}, DATA.y.tolist()),
        lambda other: fitlens.fit_model("y ~ a", DATA, sigma=other),
        lambda other: fitlens.fit_curve("power", DATA.a, other),
        lambda other: fitlens.fit_linear(DATA.a, DATA.y).score(DATA.a, other),
        lambda other: fitlens.correlate(DATA.a, other),
        lambda other: fitlens.partial_correlation(DATA.a, DATA.y, other),
        lambda other: fitlens.correlation_matrix({"a": DATA.a, "b": other}),
        lambda other: fitlens.bootstrap(DATA.a, other),
        lambda other: fitlens.permutation_test(DATA.a, other),
        lambda other: fitlens.fit_lines(DATA.a, other),
        lambda other: fitlens.Table({"a": DATA.a, "b": other}),
        lambda other: fitlens.fit_model("y ~ a", {**DATA, "w": other}, weights="1/w"),
        lambda other: fitlens.fit_model("y ~ a", DATA, leave_out={"of b": other > 6}),
        lambda other: fitlens.fit_curve("a*x", DATA.a, list(DATA.y), groups=other > 3),
        lambda other: fitlens.fit_linear(DATA.a, DATA.y).prediction_error(DATA.a, other),
        lambda other: fitlens.fit_linear(DATA.a, DATA.y).prediction_interval(DATA.a, weights=other),
        lambda other: fitlens.fit_linear(DATA.a, DATA.y).without(other > 6),
        lambda other: fitlens.check_fit(fitlens.fit_linear(DATA.a, DATA.y), other),
        lambda other: fitlens.check_fit(fitlens.fit_theil_sen(DATA.a, DATA.y), other.to_frame()),
        lambda other: fitlens.check_fit(fitlens.fit_model("y ~ a", DATA).without(0), {"g": other}),
        lambda other: fitlens.check_fit(fitlens.fit_model("y ~ a", DATA), row_names=other),
        lambda other: fitlens.check_fit(fitlens.fit_curve("power", DATA.a, list(DATA.y)), other),
        lambda other: fitlens.check_fit(
            fitlens.fit_model("log(y) ~ a", DATA).original_scale, other
        ),
    ],
)
def test_series_are_paired_only_if_they_share_an_index(call):
    call(DATA.b)
    for other in (DATA.b.sort_values(), DATA.b[1:], DATA.b.set_axis([0, 0, 1, 1, 2, 2])):
        with pytest.raises(FitlensError, match="different pandas indexes"):
            call(other)


@pytest.mark.parametrize("index", [[5, 3, 1, 0, 2, 4], [0, 0, 1, 1, 2, 2], list("abcdef")])
def test_any_shared_index_is_paired_by_position(index):
    data = DATA.set_axis(index)
    slope = np.polyfit(DATA.a[:5], DATA.y[:5], 1)[0]
    fit = fitlens.fit_linear(data.a, data.y)
    for rows in (data.b > 6, (DATA.b > 6).to_numpy(), 5):
        assert fit.without(rows).coefficients[1] == pytest.approx(slope)
    with pytest.raises(FitlensError, match="Index holds labels"):
        fit.without(data.index[data.b > 6])
    plain = fitlens.fit_linear(DATA.a, DATA.y).without(DATA.index[DATA.b > 6])
    assert plain.coefficients[1] == pytest.approx(slope)


def test_fits_of_rows_in_different_orders_are_not_paired():
    small, shuffled = fitlens.fit_model("y ~ a", DATA), DATA.sort_values("b")
    with pytest.raises(FitlensError, match="different pandas indexes"):
        fitlens.compare(small, fitlens.fit_model("y ~ a + b", shuffled))
    with pytest.raises(FitlensError, match="in the same order"):
        fitlens.check_fit(small, fits={"all": fitlens.fit_model("y ~ a", shuffled)})
    assert fitlens.compare(small.without(0), fitlens.fit_model("y ~ a + b", DATA[1:])).df == 1


def test_fits_of_the_same_rows_are_compared_after_a_merge_renumbers_them():
    kept = DATA[1:]
    small, large = (
        fitlens.fit_model("y ~ a", kept),
        fitlens.fit_model("y ~ a + b", kept.reset_index()),
    )
    assert fitlens.compare(small, large).p_value == pytest.approx(large.p_values[2])


def test_categories_are_groups_in_their_own_order():
    doses = pd.Series([10, 5, 20, 5, 10, 20], dtype="category")
    for x in (doses, doses.array, {"x": doses}):
        fit = fitlens.fit_linear(x, DATA.y)
        assert fit.terms == ("Intercept", "x[10]", "x[20]")
        assert fit.predict(20) == pytest.approx(11)
    bands = pd.cut(DATA.a, [0, 2, 8])
    fit = fitlens.fit_linear({"band": bands}, DATA.y)
    assert_allclose(fit.coefficients, [1.5, 5.5])
    assert_allclose(fit.predict({"band": bands}), [1.5, 1.5, 7, 7, 7, np.nan])


def test_two_columns_of_one_name_are_refused():
    for x in (DATA.set_axis(["a", "a", "c"], axis=1), {1: DATA.a, "1": DATA.b}):
        with pytest.raises(FitlensError, match="Two columns are named"):
            fitlens.fit_linear(x, DATA.y)


def test_periods_and_time_differences_are_days():
    days = DATA.a.tolist()
    periods = pd.Series([pd.Period("1970-01-01") + day for day in days])
    for x in (periods, pd.to_timedelta(DATA.a, "D"), [datetime.timedelta(day) for day in days]):
        fit = fitlens.fit_linear(x, DATA.y)
        assert_allclose(fit.coefficients, np.polyfit(days, DATA.y, 1)[::-1])


def test_one_long_label_costs_no_more_than_itself():
    labels, y = ["a", "b"] * 10_000 + ["c" * 5000], np.arange(20_001.0)
    tracemalloc.start()
    fit = fitlens.fit_linear({"g": labels}, y)
    fit.predict({"g": labels}), fit.lack_of_fit, fitlens.fit_linear(labels, y)
    fitlens.Table({"g": labels})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_rows_that_the_caller_leaves_out_go_first_and_keep_their_reason():
    x, weights = [0, 1, 2, np.inf, 4, None, 6], [np.inf, 1, 1, 1, -1, 1, 1]
    reasons = {"the weight is infinite": [0], "you excluded it": [0, 3, 4]}
    fit = fitlens.fit_linear(x, range(7), weights=weights, leave_out=reasons)
    assert [(rows.reason, rows.kind, rows.rows.tolist()) for rows in fit.left_out] == [
        ("the weight is infinite", "excluded", [0]),
        ("you excluded it", "excluded", [3, 4]),
        ("a value is missing", "missing", [5]),
    ]


def test_an_unseen_group_spoils_only_its_own_prediction():
    x = {"x": range(6), "lab": list("AABBBC")}
    fit = fitlens.fit_linear(x, DATA.y).without([2, 5])
    assert np.isnan(fit.predict(x, strict=False)).tolist() == [False] * 5 + [True]
    with pytest.raises(FitlensError) as refusal:
        fit.predict(x)
    assert refusal.value.kind == "unknown level"


def test_a_name_never_decides_a_kind():
    fit = fitlens.fit_linear({"Intercept": DATA.a, "Residual": DATA.b, "undefined": DATA.a}, DATA.y)
    assert fit.terms[:2] == ("(Intercept)", "Intercept")
    assert fit.term_kinds == ("intercept", "slope", "slope", "slope")
    assert [row.kind for row in fit.sequential_anova()] == ["term", "term", "residual"]
    assert [note.kind for note in copy.deepcopy(fit.notes)] == ["dropped term"]


def test_a_notebook_shows_names_as_text():
    html = fitlens.fit_linear({"<b>": ["<i>", "<u>"] * 3}, DATA.y, y_name="<s>")._repr_html_()
    assert "<th>&lt;b&gt;[&lt;u&gt;]</th>" in html
    assert not any(tag in html for tag in ("<b>", "<i>", "<u>", "<s>"))


def test_a_table_reads_pandas_columns_as_a_fit_does():
    frame = DATA.assign(
        dose=pd.Categorical([10, 5, 20, 5, 10, 20]),
        band=pd.cut(DATA.a, [0, 2, 100]),
        who=["u", "v", np.nan, "u", None, "v"],
        lag=pd.to_timedelta(DATA.a, "D"),
        day=[pd.Period("1970-01-01") + day for day in DATA.a],
        count=pd.array([1, None, 3, 4, 5, 6], dtype="Int64"),
    )
    table = fitlens.Table(frame).where("a > 0")
    assert fitlens.fit_model("y ~ dose", table).terms == ("Intercept", "dose[10]", "dose[20]")
    assert table["band"][0] == "(0, 2]" and table["who"].tolist() == ["u", "v", "", "u", "", "v"]
    assert table["lag"].tolist() == table["day"].tolist() == DATA.a.tolist()
    assert table.kind("lag") == "time" and np.isnan(table["count"][1])


@pytest.mark.parametrize(
    "use",
    [
        lambda groups: fitlens.correlate(groups, DATA.y),
        lambda groups: fitlens.fit_linear(DATA.a, groups),
        lambda groups: fitlens.fit_linear(DATA.a, DATA.y, weights=groups),
        lambda groups: fitlens.fit_curve("a*x + b", groups, DATA.y),
        lambda groups: fitlens.fit_curve("a*g + b", {"g": groups}, DATA.y),
    ],
)
def test_a_categorical_is_never_taken_for_numbers(use):
    groups = pd.Series([10, 5, 20, 5, 10, 20], DATA.index, dtype="category")
    with pytest.raises(FitlensError, match="holds groups"):
        use(groups)
    use(groups.astype(float))


def test_categories_of_text_keep_their_order():
    levels = pd.Categorical(["low", "mid", "high"] * 2, ["low", "mid", "high"], ordered=True)
    for x in (levels, {"x": levels}, fitlens.Table({"x": levels})):
        fit = fitlens.fit_linear(x, DATA.y)
        assert fit.terms == ("Intercept", "x[mid]", "x[high]")
        assert_allclose(fit.coefficients, [3.5, 1.5, 7.5])


def test_numerals_held_as_bytes_are_numbers():
    numerals = DATA.a.to_numpy().astype("S")
    for x in (numerals, {"x": numerals}, fitlens.Table({"x": numerals})):
        assert_allclose(fitlens.fit_linear(x, 2 * DATA.a + 1).coefficients, [1, 2])


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([1, 2.5], ["1", "2.5"]),
        (pd.Series([7, None], dtype="Int64"), ["7", ""]),
        (pd.Series(pd.to_datetime(["2020-03-14"])), ["2020-03-14 00:00:00"]),
    ],
)
def test_a_column_that_is_declared_text_keeps_each_cell_as_it_prints(values, labels):
    assert fitlens.Table({"x": values}, kinds={"x": "text"})["x"].tolist() == labels
