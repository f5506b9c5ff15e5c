import numpy as np
import pytest
from scipy import stats

from fitlens_app import datasets
from fitlens_app.lessons import catalogue
from unit.lessons.reader import Reader
from unit.published import computed, dataset, published

BANKS = dataset("bank-robbery")
with_and_without = pytest.mark.parametrize(("omit", "rows"), [(False, "all"), (True, "without-CA")])


def shown(step, omit):
    return Reader("causation", step).set(f"omit.{step}", omit)


def value(rows, quantity):
    return published(f"climent/bank-robbery/{rows}/{quantity}")


def test_the_counts_are_correlated_and_the_states_are_named():
    step = Reader("causation", "robberies")
    assert step.stats["r"] == value("all", "r_robbery_unemployed")
    (points,) = step.marks("points")
    assert points["names"][points["y"].argmax()] == "California"
    assert len(set(points["names"])) == 51


@with_and_without
def test_california_moves_the_slope_but_hardly_r(omit, rows):
    assert shown("california", omit).stats == {
        "n": value(rows, "n"),
        "r": value(rows, "r_robbery_unemployed"),
        "slope": value(rows, "b1"),
        "cooks_distance": value("CA-influence", "cooks_d"),
    }


@with_and_without
def test_the_matrix_with_population(omit, rows):
    assert shown("population", omit).stats == {
        "r_robberies_unemployed": value(rows, "r_robbery_unemployed"),
        "r_robberies_population": value(rows, "r_robbery_population"),
        "r_unemployed_population": value(rows, "r_unemployed_population"),
    }


@with_and_without
def test_the_rates_show_no_relationship(omit, rows):
    step = shown("rates", omit).set("measure", "rates")
    assert step.stats == {
        "r": value(rows, "rates_pearson"),
        "p": value(rows, "rates_pearson_p"),
        "interval": value(rows, "rates_pearson_ci95_low"),
    }
    high = computed(f"climent/bank-robbery/{rows}/rates_pearson_ci95_high")
    assert "chance alone could" in step.text and f"from −0.22 to {high:.2f}." in step.text


def test_the_plotted_rates_are_the_printed_ones():
    points = shown("rates", False).set("measure", "rates").marks("points")[-1]
    for code, x, y in zip(BANKS["State"], points["x"], points["y"], strict=True):
        assert x / 100 == value("rate-table", f"unemployment_rate_{code}")
        assert y / 1000 == value("rate-table", f"robbery_rate_{code}")


def test_a_dragged_rate_changes_the_count():
    step = shown("rates", False).set("measure", "rates").move("states-rates", 0, 3, 50)
    points, people = step.set("measure", "counts").marks("points")[-1], BANKS["Population"][0]
    assert (points["x"][0], points["y"][0]) == pytest.approx((0.03 * people, 0.05 * people))


@with_and_without
def test_the_partial_correlation_is_that_of_the_plotted_residuals(omit, rows):
    step = shown("partial", omit)
    assert step.stats["partial_r"] == value(rows, "partial_r_given_population")
    assert step.stats["partial_p"] == value(rows, "partial_p")
    points = step.marks("points")[1]
    x, y = (np.delete(points[axis], points["excluded"]) for axis in "xy")
    assert stats.pearsonr(x, y).statistic == value(rows, "partial_r_given_population")
    assert ("chance alone could" if omit else "a negative link") in step.text


def test_the_workbench_gets_only_the_states_that_are_fitted():
    data = catalogue.find("causation").steps["california"](shown("california", True).settings).data
    assert len(data) == 50 and "California" not in data["State"]


def test_species_reverse_the_slope():
    step = Reader("causation", "penguins").set("by-species", True)
    birds = datasets.load("penguins").table
    x, y = birds["Bill length"], birds["Bill depth"]
    groups = {
        "r": ("Adélie", "Chinstrap", "Gentoo"),
        "r_0": "Adélie",
        "r_1": "Chinstrap",
        "r_2": "Gentoo",
    }
    for name, species in groups.items():
        rows = np.isin(birds["Species"], species) & np.isfinite(x)
        assert step.stats[name] == pytest.approx(stats.pearsonr(x[rows], y[rows]).statistic)
    assert "−0.09 overall, yet 0.18, 0.22 and 0.20 within" in step.text


def test_no_reversal_is_claimed_once_the_reader_has_undone_it():
    step = Reader("causation", "penguins").move("penguins", 0, 500, 500)
    assert "overall, and" in step.text
