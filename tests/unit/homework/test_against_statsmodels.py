"""Each kind of question on a thousand students' data, against statsmodels and SciPy."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from fitlens_app.homework.kinds import KINDS
from unit.homework.course import Instructor
from unit.workbench.user import as_csv

OWN = {"choice", "written"}


def forty_rows():
    random = np.random.RandomState(3)
    x = random.uniform(0, 20, 40).round(1)
    return as_csv(x=x, y=(50 + 0.9 * x + random.normal(0, 6, 40)).round(1))


def oracle(x, y, rows, at, residual_row, without_row):
    design = np.column_stack([np.ones(len(x)), x])
    fit, kept = sm.OLS(y, design).fit(), rows != without_row
    predicted = fit.get_prediction([[1, at]])
    numbers = {
        "slope": fit.params[1],
        "intercept": fit.params[0],
        "coefficient": fit.params[1],
        "r": np.corrcoef(x, y)[0, 1],
        "r2": fit.rsquared,
        "s": np.sqrt(fit.scale),
        "mean_x": x.mean(),
        "mean_y": y.mean(),
        "sd_x": x.std(ddof=1),
        "sd_y": y.std(ddof=1),
        "prediction": predicted.predicted_mean[0],
        "residual": fit.resid[rows == residual_row][0],
        "without": sm.OLS(y[kept], design[kept]).fit().params[1],
        "t": fit.tvalues[1],
        "p": fit.pvalues[1],
        "interval": fit.conf_int()[1],
        "mean_interval": predicted.conf_int()[0],
        "new_interval": predicted.conf_int(obs=True)[0],
    }
    return fit, numbers


@pytest.mark.parametrize(("content", "variation"), [(None, "residuals"), (forty_rows(), "rows")])
def test_every_kind_on_500_variants_of_each_sort(content, variation):
    instructor = Instructor(content).add(*(kind for kind in KINDS if kind not in OWN))
    assignment = instructor.vary(variation).assignment
    stored = {question["id"]: question for question in assignment.questions}
    assert stored.keys() == KINDS.keys() - OWN
    (at,) = stored["prediction"]["at"].values()
    lessons, data = set(), set()
    for number in range(500):
        paper = assignment.paper(f"s{number}")
        analysis, keys = paper.problem.analysis, {one.id: one.key for one in paper.questions}
        rows = np.flatnonzero(~np.isnan(analysis.y))
        x, y = analysis.x[rows], analysis.y[rows]
        fit, numbers = oracle(x, y, rows, at, stored["residual"]["row"], stored["without"]["row"])
        for kind, value in numbers.items():
            np.testing.assert_allclose(keys[kind].ends, value, rtol=1e-8, err_msg=kind)
        typed = {k: " to ".join(f"{v:.5g}" for v in np.atleast_1d(v)) for k, v in numbers.items()}
        influential = rows[np.argmax(fit.get_influence().cooks_distance[0])]
        typed["influential"] = str(influential + 1)
        typed["line"] = " ".join(map(str, fit.predict([[1, at] for at in keys["line"].handles])))
        marks = paper.mark(typed)
        assert {marks[kind]["outcome"] for kind in typed} == {"right"}, marks
        slope, is_significant = numbers["slope"], numbers["p"] < 0.05
        way = "higher" if slope > 0 else "lower"
        said = re.search(rf"(\$?)([\d.,]+) {way} on average", keys["slope_meaning"].expected)
        size = float(said[2].replace(",", "")) / (1000 if said[1] else 1)
        assert size == pytest.approx(abs(slope), rel=0.005)
        share = re.search(r"(\S+)% of the variation", keys["r2_meaning"].expected)[1]
        assert float(share) == pytest.approx(100 * fit.rsquared, rel=0.005)
        assert keys["conclusion"].expected.startswith("There is evidence") == is_significant
        lessons.add((slope > 0, is_significant, numbers["residual"] > 0, influential))
        data.add(y.tobytes())
    assert len(lessons) == 1
    assert len(data) == 500


def test_each_slip_is_named():
    assignment = Instructor().add(*(kind for kind in KINDS if kind not in OWN)).assignment
    paper, stored = assignment.paper(), {one["id"]: one for one in assignment.questions}
    x, y, at = paper.problem.analysis.x, paper.problem.analysis.y, stored["prediction"]["at"]["Age"]
    rows = stored["residual"]["row"], stored["without"]["row"]
    fit, right = oracle(x, y, np.arange(16), at, *rows)

    def interval(multiplier):
        return right["slope"] + multiplier * fit.bse[1] * np.array([-1, 1])

    for kind, value, slip in [
        ("slope", np.polyfit(y, x, 1)[0], "swapped"),
        ("intercept", np.polyfit(y, x, 1)[1], "swapped"),
        ("prediction", np.polyval(np.polyfit(y, x, 1), at), "swapped"),
        ("slope", right["intercept"], "other_coefficient"),
        ("slope", -right["slope"], "sign"),
        ("r2", right["r"], "r_for_r2"),
        ("r2", fit.rsquared_adj, "adjusted"),
        ("r", right["r2"], "r2_for_r"),
        ("residual", -right["residual"], "residual_sign"),
        ("interval", interval(1.96), "z_for_t"),
        ("interval", interval(stats.t.ppf(0.95, 14)), "one_sided"),
        ("s", np.sqrt(fit.ssr / 15), "wrong_df"),
        ("s", fit.scale, "no_root"),
        ("new_interval", right["mean_interval"], "mean_for_new"),
        ("mean_interval", right["new_interval"], "new_for_mean"),
        ("sd_y", y.std(), "n_for_n_minus_1"),
        ("without", right["slope"], "row_kept"),
    ]:
        mark = paper.mark({kind: " to ".join(f"{v:.4g}" for v in np.atleast_1d(value))})[kind]
        assert (mark["outcome"], mark["slips"], mark["earned"]) == ("wrong", [slip], 0), kind
    assert paper.mark({"slope": "77"})["slope"]["slips"] == []


def test_a_fit_on_logs_is_asked_about_on_the_scale_of_y():
    instructor = Instructor().do("model", value="exponential").do("method", value="log")
    paper = instructor.add().add("new_interval").assignment.paper()
    x, y = paper.problem.analysis.x, paper.problem.analysis.y
    fit = sm.OLS(np.log(y), sm.add_constant(x)).fit()
    logs = fit.get_prediction([[1, paper.questions[-1].question["at"]["Age"]]])
    for kind, value in [
        ("coefficient", fit.params[:1]),
        ("prediction", logs.predicted_mean),
        ("new_interval", logs.conf_int(obs=True)[0]),
    ]:
        assert paper.mark({kind: "; ".join(map(str, np.exp(value)))})[kind]["outcome"] == "right"
        assert paper.mark({kind: "; ".join(map(str, value))})[kind]["slips"] == ["log_not_undone"]


def test_several_predictors_with_a_text_column_and_weights():
    random = np.random.RandomState(1)
    a, w, g = random.normal(5, 2, 30).round(2), random.randint(1, 5, 30), np.arange(30) % 2
    y = (3 + a - 2 * g + random.normal(0, 1, 30)).round(2)
    instructor = Instructor(as_csv(a=a, y=y, g=np.array(["u", "v"])[g], w=w))
    instructor.do("x", value="0").do("y", value="1").do("also", value=["2"]).do(
        "weights", value="3"
    )
    offered = dict(instructor.setting["kinds"])
    assert not offered.keys() & {"slope", "r", "line", "new_interval"}
    paper = instructor.add().add("mean_interval", "t").vary("residuals").assignment.paper("ada")
    fit = sm.WLS(paper.problem.analysis.y, np.column_stack([np.ones(30), a, g]), w).fit()
    keys = {one.id: one.key.ends for one in paper.questions if one.key.form != "choice"}
    at = paper.questions[-2].question["at"]
    predicted = fit.get_prediction([[1, at["a"], at["g"] == "v"]])
    assert keys["coefficient_2"] == pytest.approx([fit.params[1]])
    assert keys["t"] == pytest.approx([fit.tvalues[2]])
    assert keys["mean_interval"] == pytest.approx(predicted.conf_int()[0])


def test_a_model_of_log_y_is_scored_on_its_scale_and_predicts_in_the_units_of_y():
    instructor = Instructor().do("term.formula", value="log(Price) ~ Age")
    paper = instructor.add().add("new_interval").vary("residuals").assignment.paper("ada")
    x, y, asked = paper.problem.analysis.x, paper.problem.analysis.y, paper.questions
    asked = {one.id: one for one in asked}
    fit = sm.OLS(np.log(y), sm.add_constant(x)).fit()
    logs = fit.get_prediction([[1, asked["prediction"].question["at"]["Age"]]])
    assert not np.array_equal(y, instructor.assignment.problem.analysis.y)
    assert "on the scale of log(Price)" in asked["r2"].prompt
    assert asked["r2"].key.ends == pytest.approx([fit.rsquared])
    assert asked["residual"].key.ends == pytest.approx(
        [fit.resid[asked["residual"].question["row"]]]
    )
    assert asked["prediction"].key.ends == pytest.approx(np.exp(logs.predicted_mean))
    assert asked["new_interval"].key.ends == pytest.approx(np.exp(logs.conf_int(obs=True)[0]))
    assert asked["prediction"].mark(f"{logs.predicted_mean[0]:.3f}")["slips"] == ["log_not_undone"]
