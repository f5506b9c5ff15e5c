import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import fitlens
from bench.finding_cases import CASES
from bench.findings import beside_the_best_test, naming_of_tails, rate
from fitlens import check_fit, fit_curve, fit_linear
from fitlens.checks.finding import Remedy
from fitlens_app import datasets

ANSCOMBE, CIVICS, BANKS = (datasets.load(n).table for n in ("anscombe", "civics", "bank-robbery"))


def kinds(fit, *groups):
    return [finding.kind for finding in check_fit(fit, *groups)]


def scatter(n, seed=0):
    return np.random.RandomState(seed).normal(size=n)


@pytest.mark.parametrize(
    ("name", "expected", "x_of_row"),
    [("A", [], None), ("B", ["curve"], None), ("C", ["outlier"], 13), ("D", ["influence"], 19)],
)
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1.7e9, 1), (0, 1e-120), (0, 1e120)])
def test_each_anscombe_set_gets_its_own_finding_in_any_units(
    name, expected, x_of_row, shift, scale
):
    x, y = ANSCOMBE[f"{name}X"], ANSCOMBE[f"{name}Y"]
    found = check_fit(fit_linear(x * scale + shift, y * scale))
    assert [finding.kind for finding in found] == expected
    assert [x[row] for finding in found for row in finding.rows] == [x_of_row] * bool(x_of_row)


def test_slightly_curved_standards_get_the_curve_and_lose_it_under_a_quadratic():
    x = np.repeat([0, 2, 4, 6, 8, 10.0], 3)
    found = []
    for seed in range(100):
        y = 0.01 + 0.1 * x - 0.0006 * x**2 + 0.003 * scatter(18, seed)
        assert fit_linear(x, y).r2 > 0.998
        found.append(["curve" in kinds(fit_linear(x, y, degree)) for degree in (1, 2)])
    by_line, by_quadratic = np.mean(found, axis=0)
    assert by_line == 1
    assert by_quadratic <= 0.05


def test_the_curve_is_statsmodels_test_of_a_square():
    x, y = CIVICS["Age"], CIVICS["Price"]
    line, quadratic = (sm.OLS(y, np.vander(x, size)).fit() for size in (2, 3))
    (finding,) = check_fit(fit_linear(x, y))
    assert f"{1 - quadratic.ssr / line.ssr:.0%} of" in finding.text
    assert f"p = {quadratic.pvalues[0]:.3f}" in finding.text


def test_an_outlier_is_named_just_when_statsmodels_bonferroni_test_finds_it():
    x, verdicts = np.arange(30.0), set()
    for miss in np.arange(2, 7, 0.25):
        y = x + np.where(x == 14, miss, scatter(30, 5))
        is_outlier = sm.OLS(y, sm.add_constant(x)).fit().outlier_test()[14, 2] < 0.01
        assert ("outlier" in kinds(fit_linear(x, y))) == is_outlier
        verdicts.add(is_outlier)
    assert verdicts == {True, False}


def test_california_drives_the_fit_and_keeps_its_row_number_when_others_are_missing():
    y = BANKS["Robbery"].copy()
    california = int(y.argmax())
    finding = check_fit(fit_linear(BANKS["Unemployed"], y))[0]
    assert (finding.kind, finding.rows) == ("influence", (california,))
    assert "from 1.64 to 0.738" in finding.text
    assert check_fit(fit_linear(y, BANKS["Unemployed"]))[0].rows == (california,)
    y[:3] = np.nan
    assert check_fit(fit_linear(BANKS["Unemployed"], y))[0].rows == (california,)


def test_a_fan_is_not_taken_for_outliers_and_weights_or_logs_cure_it():
    x = np.linspace(1, 30, 400)
    y = x * np.exp(0.1 * scatter(400))
    assert kinds(fit_linear(x, y)) == ["fan"]
    assert "where x is low as where it is high" in check_fit(fit_linear(-x, y))[0].text
    assert kinds(fit_linear(x, y, weights=x**-2)) == []
    assert kinds(fit_curve("power", x, y, method="log")) == []


def test_a_curve_and_an_outlier_do_not_hide_each_other():
    x = np.linspace(0, 10, 40)
    y = x + 0.05 * x**2 + 0.1 * scatter(40) + 15 * (np.arange(40) == 20)
    assert kinds(fit_linear(x, y)) == ["curve", "outlier"]


@pytest.mark.parametrize(
    "fit",
    [
        lambda x, y: fit_linear(x, y + 5, intercept=False),
        lambda x, y: fit_linear(x, y + np.sin(x)),
        lambda x, y: fit_linear({"a": x, "b": scatter(60, 1)}, y + 0.5 * scatter(60, 1) ** 2),
        lambda x, y: fit_curve("saturating", x, y + 10 * np.tanh(x) + np.sin(x)),
        lambda x, y: fitlens.fit_theil_sen(x, y + x**2),
    ],
)
def test_every_kind_of_model_can_be_found_to_have_the_wrong_shape(fit):
    x = np.linspace(1, 10, 60)
    assert "curve" in kinds(fit(x, x + 0.2 * scatter(60)))


def test_a_trifle_in_many_rows_is_not_reported():
    x = np.linspace(0, 1, 100_000)
    fit = fit_linear(x, x + 0.5 * x**2 + (1 + x / 10) * scatter(100_000))
    assert fit_linear(x, fit.residuals, 2).p_value < 1e-9
    assert kinds(fit) == []


def test_too_many_terms():
    assert kinds(fit_linear([1, 2, 3, 4], [9, 7, 8, 11], 3)) == ["too many terms"]
    by_degree = [kinds(fit_linear(CIVICS["Age"], CIVICS["Price"], degree)) for degree in (3, 6, 8)]
    assert by_degree == [[], ["too many terms"], ["too many terms"]]


def test_collinear_predictors_are_named_and_a_bystander_is_not():
    a, other, y = scatter(50), scatter(50, 1), scatter(50, 2)
    for b, words in ((a + 0.1 * scatter(50, 3), "nearly"), (1.8 * a + 32, "exactly")):
        (finding,) = check_fit(fit_linear({"a": a, "other": other, "b": b}, y))
        assert (finding.kind, finding.columns) == ("collinear", ("a", "b"))
        assert words in finding.text


def test_the_penguins_reverse_until_species_is_in_the_model():
    table = datasets.load("penguins").table
    species = next(name for name in table.names if "species" in name.lower())
    length, depth = (table[name] for name in table.names if "bill" in name.lower())
    groups = {species: table[species]}
    (finding,) = check_fit(fit_linear(length, depth), groups)
    assert (finding.kind, finding.columns) == ("reversal", (species, "x"))
    assert "(slope −0.0850)" in finding.text
    assert "(0.200)" in finding.text
    assert "reversal" not in kinds(fit_linear({"x": length, **groups}, depth), groups)
    with pytest.raises(ValueError, match="a group for every row"):
        check_fit(fit_linear(length, depth), ["a", "b"])


def test_false_alarms_are_rare():
    sound = [name for name, case in CASES.items() if not case.kind]
    for n, sets in ((10, 40), (50, 20), (2000, 2)):
        assert np.mean([rate(name, n, sets, 1).value for name in sound]) <= 10


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.kind])
def test_each_fault_is_found_and_is_not_taken_for_another(name):
    assert rate(name, CASES[name].found_from or 50, 100, 1).strain <= 1


def only(fit, *groups, **options):
    (finding,) = check_fit(fit, *groups, **options)
    return finding


def check_case(shared, name, y, *predictors):
    table = fitlens.read_table(shared(f"cases/workbench/{name}"))
    fit = fit_linear({x: table[x] for x in predictors}, table[y], y_name=y)
    texts = {name: table[name] for name in table.names if table.kind(name) == "text"}
    return table, fit, check_fit(fit, texts)


def test_far_rows_that_mask_each_other_are_reported_together():
    x, y = np.array([*range(1, 11), 50, 51]), np.array([5, 3, 6, 4, 5, 7, 3, 5, 4, 6, 50, 52])
    finding = only(fit_linear(x, y))
    assert (finding.kind, sorted(finding.rows)) == ("influence", [10, 11])
    assert f"to {np.polyfit(x[:10], y[:10], 1)[0]:.3g}." in finding.text
    assert finding.remedies == (Remedy("without rows", rows=finding.rows),)


@pytest.mark.parametrize("count", [2, 3])
def test_far_rows_among_ten_are_found_nearly_as_often_as_by_the_best_test(count):
    found, best = beside_the_best_test(count, 10, 300, 1)
    assert found.value >= 0.8 * best.value > 60


def test_two_rows_only_five_sigma_from_a_cloud_of_eighteen_are_reported_together():
    random, named = np.random.RandomState(2), []
    for _ in range(400):
        x, y = (np.append([5, 5.3], random.normal(size=18)) for _ in "xy")
        named += [sorted(f.rows) for f in check_fit(fit_linear(x, y)) if f.kind == "influence"]
    assert named.count([0, 1]) >= 0.85 * 400


def test_two_far_rows_that_miss_alike_are_not_a_fan():
    random, x = np.random.RandomState(4), np.append(np.arange(48.0), [900, 901])
    found = [kinds(fit_linear(x, x + random.normal(size=50))) for _ in range(1500)]
    assert np.mean(["fan" in each for each in found]) <= 0.015


def test_heavy_tails_are_named_more_often_than_one_outlier():
    tails, outlier, best = (one.value for one in naming_of_tails("t with 3 df", 50, 400, 1))
    assert best > tails > max(2 * outlier, 38)


def test_words_about_large_misses_claim_only_what_was_tested():
    x = np.random.RandomState(0).permutation(np.linspace(-1, 1, 100))
    errors = stats.laplace.ppf(np.linspace(0.02, 0.98, 100))
    errors = np.random.RandomState(1).permutation(errors * np.abs(errors) ** 0.3)
    assert "Excluding" not in only(fit_linear(x, errors)).text
    _, tails = check_fit(fit_linear(x, 30 * x**2 + errors + 40 * (np.arange(100) == 6)))
    assert "misses from the bend" in tails.text and "Excluding the worst, row 7," in tails.text
    assert "sign of heavy tails" in only(fit_linear(x, scatter(100) + 9 * (x == x[6]))).text


def test_lesser_outliers_are_evidence_of_heavy_tails_and_gross_ones_are_not():
    x = np.random.RandomState(0).permutation(200)
    errors = stats.norm.ppf((np.arange(200) + 0.5) / 200)[np.random.RandomState(1).permutation(200)]
    lesser = only(fit_linear(x, np.append([6, -4.4, 4.4, -4.4, 4.4], errors[5:])))
    assert (lesser.kind, lesser.rows) == ("heavy tails", (0,))
    gross = only(fit_linear(x, np.append([12, -9, 9], errors[3:])))
    assert (gross.kind, sorted(gross.rows)) == ("outlier", [0, 1, 2])


@pytest.mark.parametrize("unit", [1, 0.1, 1000])
def test_a_few_round_numbers_that_line_up_by_chance_are_no_fault(unit):
    x = np.arange(1, 6) * unit
    for y, expected in (
        ([1, 2, 3, 4, 6], []),
        ([3, 3, 4, 3, 3], []),
        ([1, 2, 3, 4, 10], ["influence"]),
        ([3, 3, 40, 3, 3], ["outlier"]),
    ):
        assert kinds(fit_linear(x, np.array(y) * unit)) == expected
    standards = np.arange(1, 6)
    assert kinds(fit_linear(np.sqrt(standards + 3), standards * unit)) == ["curve"]


@pytest.mark.parametrize("unit", [1, 0.1, 1000])
def test_round_numbers_do_not_excuse_a_far_row_that_hides_its_own_miss(unit):
    # The first five rows put the last at 12, though its residual is under 1.
    (finding,) = check_fit(fit_linear([1, 2, 3, 4, 5, 12], np.arange(1, 7) * unit))
    assert (finding.kind, finding.rows) == ("influence", (5,))


@pytest.mark.parametrize("n", [7, 10, 12])
def test_a_row_that_was_rounded_the_other_way_is_no_outlier(n):
    random, x = np.random.RandomState(n), np.arange(1.0, n + 1)
    lines = (random.uniform(0, 5) + random.uniform(0.5, 3) * x for _ in range(400))
    found = [kinds(fit_linear(x, np.round(y + random.normal(0, 0.3, n)))) for y in lines]
    assert np.mean([bool(each) for each in found]) <= 0.1
    assert kinds(fit_linear(x, 2 * x + 3 * (x == 4))) == ["outlier"]


@pytest.mark.parametrize("n", [5, 20])
@pytest.mark.parametrize("wild", [100, 1e12, 1e20])
def test_a_wild_round_value_does_not_pass_for_the_rounding_step(n, wild):
    x = np.arange(1.0, n + 1)
    assert only(fit_linear(x, np.where(x == 3, wild, x))).rows == (2,)


def test_one_pair_of_replicates_that_agree_does_not_prove_a_bend():
    assert kinds(fit_linear([1, 2, 3, 3, 4, 5, 6], [1.2, 2.4, 2.7, 2.7, 4.3, 4.8, 6.1])) == []


def test_two_series_that_grow_but_for_a_few_setbacks_are_dependent():
    steps = 1 + 0.3 * scatter((2, 200))
    steps[0, [50, 120, 170]] = -0.1
    assert "dependence" in kinds(fit_linear(*steps.cumsum(axis=1)))


def test_one_wild_row_is_not_joined_by_innocent_ones():
    named = []
    for seed in range(60):
        errors = np.random.RandomState(seed).normal(size=30)
        errors[15] = 9
        found = check_fit(fit_linear(np.arange(30), errors))
        named += [finding.rows for finding in found if finding.kind == "outlier"]
    assert named.count((15,)) >= 0.9 * len(named) > 45


def test_a_bend_and_an_outlier_are_found_among_very_many_rows():
    x = np.tile(np.linspace(-1, 1, 1000), 250)
    y = x**2 + np.random.RandomState(0).normal(0, 0.3, len(x))
    y[123_456] += 4
    curve, outlier = check_fit(fit_linear(x, y))
    share = 1 - sm.OLS(y, np.vander(x, 3)).fit().ssr / sm.OLS(y, np.vander(x, 2)).fit().ssr
    assert any(f"explains {share + error:.0%}" in curve.text for error in (-0.005, 0.005))
    assert outlier.rows == (123_456,)


def test_the_joint_cooks_distance_is_that_of_refitting():
    x, y = scatter(90).reshape(30, 3), scatter(30, 1)
    x[:3, 1] += 12
    y[:3] += 30
    whole, rest = (sm.OLS(y[k:], sm.add_constant(x[k:])).fit() for k in (0, 3))
    shift = whole.fittedvalues - rest.predict(sm.add_constant(x))
    finding = only(fit_linear(x, y))
    assert sorted(finding.rows) == [0, 1, 2]
    assert (
        f"distance is {fitlens.format_number(shift @ shift / 4 / whole.scale, 2)}" in finding.text
    )


def test_random_walks_are_dependent_until_they_are_differenced():
    x, y = scatter(80, 3).cumsum(), scatter(80, 2).cumsum()
    (finding,) = (each for each in check_fit(fit_linear(x, y)) if each.kind == "dependence")
    e = sm.OLS(y, sm.add_constant(x)).fit().resid
    assert f"correlation {sm.tsa.acf(e, nlags=1)[1]:.2f}" in finding.text
    assert finding.remedies == (Remedy("differences"),)
    assert kinds(fit_linear(np.diff(x), np.diff(y))) == []


def test_rows_sorted_by_y_stay_independent_in_groups_and_after_an_edit():
    x, y = scatter(120), scatter(120, 1)
    edited = np.where(np.arange(120) == 30, 1.0, np.sort(y))
    for ordered in (
        np.sort(y)[::-1],
        np.sort(y.reshape(4, 30)).ravel(),
        edited,
        np.sort(y).round(),
    ):
        assert "dependence" not in kinds(fit_linear(x, ordered))


def test_a_y_of_two_values_gets_one_finding_whatever_else_is_wrong():
    x = np.append(np.arange(29.0), 500)
    y, group = 1.0 * (x % 7 > 3), np.arange(30) % 2
    fits = {k: fit_linear(x, np.where(group == k, y, np.nan)) for k in (0, 1)}
    for fit in (fit_linear({"x": x, "twin": 2 * x}, y), fitlens.score_line(x, y + 1, 0, 1)):
        assert only(fit, group).kind == "binary"
    assert only(fit_linear(x, y), fits=fits).kind == "binary"


def test_an_outlier_from_a_bend_is_placed_against_the_bend(shared):
    _, fit, (curve, outlier) = check_case(shared, "brake.csv", "Distance", "Speed", "Load", "Road")
    assert fit.residuals[19] < 0
    assert "Row 20 lies too far above the bend" in outlier.text
    assert curve.text.startswith("Leaving aside row 20, a bend along Speed")
    assert curve.remedies[0] == Remedy("add power", "Speed", 2)


def test_a_reversal_quotes_the_fit_on_screen_and_that_fit_with_the_groups(shared):
    table, fit, (finding,) = check_case(shared, "wages.csv", "Pay", "Experience", "Age", "Sex")
    columns = [table["Age"], table["Experience"], table["Sex"] == "M"]
    columns += [table["Sector"] == sector for sector in set(table["Sector"])]
    within = sm.OLS(table["Pay"], np.column_stack(columns)).fit().params[0]
    assert finding.text.startswith("With Experience and Sex held fixed, Pay falls with Age")
    assert f"(slope −{-fit.coefficients[2]:.2f})" in finding.text
    assert f"({within:.3f})" in finding.text
    assert check_case(shared, "school.csv", "Score", "Hours", "Sleep", "Year")[2] == ()


def test_text_predictors_can_be_collinear_but_a_rare_reference_level_is_not(shared):
    _, fit, (finding,) = check_case(shared, "dose.csv", "Effect", "Dose", "Weight", "Arm")
    assert f"Dose is nearly determined by Arm (VIF {fit.vif[1]:.0f})" in finding.text
    level = np.array(["a"] * 2 + ["b", "c"] * 49)
    fit = fit_linear({"x": scatter(100), "level": level}, scatter(100, 1))
    assert np.nanmax(fit.vif) > 10
    assert kinds(fit) == []


def test_a_typed_line_is_judged_by_its_own_misses():
    x, y = CIVICS["Age"], CIVICS["Price"]
    line, quadratic = (sm.OLS(y, np.vander(x, size)).fit() for size in (2, 3))
    sse = ((y - (17 - x)) ** 2).sum()
    curve, off_trend = check_fit(fitlens.score_line(x, y, 17, -1))
    assert f"explains {(line.ssr - quadratic.ssr) / sse:.0%} of" in curve.text
    assert f"remove {1 - line.ssr / sse:.0%} of" in off_trend.text


def test_remedies_are_offered_only_where_they_can_be_made():
    x = np.linspace(1, 30, 400)
    y = x * np.exp(0.1 * scatter(400))

    def offered(fit):
        return [remedy.kind for remedy in only(fit).remedies]

    assert offered(fit_linear(x, y)) == ["weights", "log y"]
    assert offered(fit_linear(x - 5, y)) == ["log y"]
    assert offered(fit_linear(x, y - 5)) == ["weights"]
    assert offered(fit_linear(x, y, weights=x**-0.5)) == []
    assert only(fit_linear(x, y, weights=1 / x)).remedies == (Remedy("weights", "x", -2),)
    assert offered(fitlens.fit_theil_sen(x, y)) == []
    assert offered(fit_linear(x, x + 9 + scatter(400), intercept=False)) == ["add intercept"]
    assert offered(fit_linear(x, x + scatter(400), sigma=0.5)) == ["scale to scatter"]


def test_heavy_tails_with_no_remedy_give_the_range_of_the_misses():
    x = scatter((2000, 2))
    y = x.sum(axis=1) + np.random.RandomState(1).standard_t(4, 2000)
    finding, misses = only(fit_linear(x, y)), sm.OLS(y, sm.add_constant(x)).fit().resid
    low, high = np.quantile(misses, [0.005, 0.995])
    assert not finding.remedies
    assert f"99% of them lie between −{-low:.1f} and {high:.1f} in y" in finding.advice


def test_a_model_formula_is_checked_in_its_own_terms():
    area, age = np.exp(scatter(200)), 50 + 5 * scatter(200, 1)
    zone = np.array(["a", "b"])[np.arange(200) % 2]
    log_price = np.log(area) * np.where(zone == "a", 1, 2) + (age - 50) ** 2 / 50
    data = {"area": area, "age": age, "zone": zone}
    data["price"] = np.exp(log_price + 0.2 * scatter(200, 4))
    assert kinds(fitlens.fit_model("log(price) ~ log(area) * zone + age + I(age^2)", data)) == []

    short = fitlens.fit_model("log(price) ~ log(area) * zone + age", data)
    assert only(short).remedies == (Remedy("add power", "age", 2),)
    assert only(short.original_scale).text.startswith("On the scale of log(price), a bend")

    data["size"] = area * np.exp(0.05 * scatter(200, 3))
    finding = check_fit(fitlens.fit_model("log(price) ~ log(area) + log(size)", data))[-1]
    assert (finding.kind, finding.columns) == ("collinear", ("area", "size"))


def test_real_data_that_are_sorted_or_sound_raise_no_alarm(shared):
    for name, x, y in (("cars", "speed", "dist"), ("galton", "midparentHeight", "childHeight")):
        table = fitlens.read_table(shared(f"data/{name}.csv"))
        assert kinds(fit_linear(table[x], table[y])) == []
    table = fitlens.read_table(shared("data/puromycin.csv"))
    assert kinds(fit_linear(table["conc"], table["rate"]))[0] == "curve"


CELLS = st.sampled_from([0.0, 1.0, 2.0, 3.0, -1.0, 0.1, 1e6, 1e-9, np.nan])
MODELS = [
    lambda x, y, w: fit_linear(x, y),
    lambda x, y, w: fit_linear(x, y, 0),
    lambda x, y, w: fit_linear(x, y, 2, False, np.abs(w)),
    lambda x, y, w: fit_linear({"x": x, "w": w}, y),
    lambda x, y, w: fit_linear({"w": w.astype(str)}, y),
    lambda x, y, w: fit_curve("power", x, y, method="log"),
    lambda x, y, w: fit_curve("a*x+b*w", {"x": x, "w": w}, y),
    lambda x, y, w: fitlens.score_line(x, y, 0, 1),
    lambda x, y, w: fit_linear(x, y, sigma=np.abs(w)),
    lambda x, y, w: fitlens.fit_model("y ~ 1", {"y": y}),
    lambda x, y, w: fitlens.fit_model("sqrt(y) ~ log(x) * factor(w)", {"x": x, "y": y, "w": w}),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=2, max_size=24), st.sampled_from(MODELS))
def test_any_fit_can_be_checked_and_its_words_hold_only_real_numbers(rows, model):
    x, y, w = np.array(rows).T
    try:
        fit = model(x, y, w)
    except fitlens.FitlensError:
        return
    for finding in check_fit(fit, w):
        assert not {"nan", "inf", "undefined"} & set(repr(finding).strip(".").split())
        assert fit.used[list(finding.rows)].all()


def test_perfect_data_get_no_finding():
    x = np.arange(1, 40) / 10
    assert kinds(fit_linear(x, 0.3 * x + 0.7)) == []
    assert kinds(fit_linear(x, 0.3 * x + 0.7 + (x == 2))) == ["outlier"]
