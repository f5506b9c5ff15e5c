import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from fitlens import tables
from fitlens.tables import Table, TableError, parse_table


def test_a_table_is_built_from_columns():
    dates = np.array(["1970-01-03", "NaT"], "datetime64[D]")
    table = Table({"n": [1, None], "who": ["a", "b"], "when": dates}, units={"n": "kg"})
    assert [table.kind(name) for name in table] == ["number", "text", "date"]
    assert (len(table), table.unit("n"), table.unit("who"), table["when"][0]) == (2, "kg", "", 2)
    with pytest.raises(TableError, match="“a” has 1, “b” has 2"):
        Table({"a": [1], "b": [1, 2]})
    with pytest.raises(TableError, match=r"no column “N”\. The columns are “n”, “who” and “when”"):
        table["N"]


def test_a_table_cannot_be_changed():
    table = parse_table("x,y\n1,2")
    with pytest.raises(AttributeError):
        table.names = ()
    with pytest.raises(ValueError, match="read-only"):
        table["x"][0] = 5
    table.reading["columns"].clear()
    assert list(table.reading["columns"]) == ["x", "y"]


@pytest.mark.parametrize(
    "name", ["Hour", "Year", "Age", "x", "t", "n", "Week", "Dose", "Rank", "Acid"]
)
def test_a_measured_variable_is_not_a_row_number(name):
    assert Table({name: [1, 2, 3], "b": [5, 3, 4], "c": [1, 1, 2]}).default_pair() == (name, "b")


@pytest.mark.parametrize(
    "name", ["No", "id", "#", "Obs.", "Unnamed: 0", "rownames", "S.No", "PatientID"]
)
def test_row_numbers_are_passed_over_unless_they_are_needed(name):
    assert Table({name: [1, 2, 3], "b": [5, 3, 4], "c": [1, 1, 2]}).default_pair() == ("b", "c")
    assert Table({name: [1, 2, 3], "b": [5, 3, 4], "c": [1, 1, 1]}).default_pair() == (name, "b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,2", "only one row"),
        ("x\n1\n2", "only one column"),
        ("just some words", "no rows of data|only one"),
        ("x,y\na,1\nb,2", "“x” is text"),
        ("x,y\n1,5\n2,5", "“y” is constant"),
        ("x,y\n1,\n2,", "“y” is empty"),
    ],
)
def test_with_nothing_to_plot_the_cause_is_named(text, cause):
    with pytest.raises(TableError, match=cause):
        parse_table(text).default_pair()


def test_importing_a_table_costs_nothing_beyond_numpy():
    code = (
        "import sys, numpy; before = set(sys.modules); from fitlens.tables import Table;"
        "repr(Table({'x': [1, 2], 'y': [2, 1]}).default_pair());"
        "print(*(name for name in set(sys.modules) - before if 'fitlens' not in name))"
    )
    root = Path(tables.__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split() == []


@pytest.mark.parametrize("module", [tables, tables.table])
def test_the_examples_in_docstrings_run(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


def test_the_example_in_the_manual_runs():
    manual = Path(__file__).parents[3] / "docs" / "tables.md"
    result = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_a_table_gives_new_tables():
    table = parse_table("who,dose,a,b\n,mg,s,s\nAl,1,2,3\nBo,2,4,\nCy,4,8,9")
    ratio = table.with_column("ratio", "a / dose^2").where("who != 'Al' and a < 9")
    assert (ratio["ratio"].tolist(), ratio.lines.tolist()) == ([1, 0.5], [4, 5])
    assert (ratio.unit("dose"), table.names) == ("mg", ("who", "dose", "a", "b"))
    assert table.where("b > 0")["who"].tolist() == ["Al", "Cy"]
    assert table.with_column("a", "a * 1000").unit("a") == ""
    stacked = table.stack(["a", "b"], "time", "run")
    assert_allclose(stacked["time"], [2, 3, 4, nan, 8, 9])
    assert ("".join(stacked["run"]), stacked.unit("time")) == ("ababab", "s")
    assert (stacked.names[:2], stacked["dose"].tolist()) == (("who", "dose"), [1, 1, 2, 2, 4, 4])


@pytest.mark.parametrize(
    ("given", "cause"),
    [((["a"],), "two or more"), ((["a", "t"],), "one kind"), ((["a", "b"], "t"), "new, different")],
)
def test_columns_that_cannot_be_stacked_are_refused(given, cause):
    with pytest.raises(TableError, match=cause):
        Table({"a": [1], "b": [2], "t": ["x"]}).stack(*given)
