"""The model's panels in the page: whole projects, one after another."""

import pytest
from playwright.sync_api import expect


def start(app, path, x, y):
    return (
        app.open_file(path.name, path.read_bytes()).choose("Y variable", y).choose("X variable", x)
    )


def tick(app, group, option):
    app.root.get_by_role("group", name=group).get_by_text(option, exact=True).click()
    return app.settle()


def near(value):
    return pytest.approx(value, rel=1e-5)


def ames(app, shared):
    start(app, shared("data/ames.csv"), "area", "price").panel("Data table")
    app.click("Filter").click("Search: Keep the rows where").page.keyboard.type("sale cond")
    app.click("Sale.Condition")
    app.root.get_by_label("Normal 2").check()
    app.click("Done").panel("Terms").choose("Use price", "Log").choose("Use area", "Log")
    tick(app, "More predictors", "Neighborhood").choose("Reference Neighborhood", "NAmes")
    formula = app.root.get_by_label("Model formula")
    expect(formula).to_have_value("log(price) ~ log(area) + Neighborhood")
    assert app.stat("r2") == near(0.779244)
    app.panel("Predict").root.get_by_label("At area").fill("1500")
    app.page.keyboard.press("Enter")
    assert 100_000 < app.stat("predicted0") < 300_000


def evaluations(app, shared):
    start(app, shared("data/evals.csv"), "bty_avg", "score").panel("Terms")
    tick(app, "More predictors", "gender").panel("Keep a model").click("Keep this model")
    tick(app.panel("Terms"), "Interactions", "bty_avg × gender")
    assert app.panel("Keep a model").stat("f_nested") == near(6.01282)
    assert app.reload().stat("f_nested") == near(6.01282)


def pendulum(app, shared):
    start(app, shared("cases/workbench/pendulum.csv"), "L (m)", "T (s)")
    app.panel("Model and plot options").choose("Uncertainties or weights", "dT (s)")
    app.choose("What does dT (s) hold?", "Standard deviations")
    app.root.get_by_label("Through the origin").check()
    app.panel("Terms").choose("Use L (m)", "Square root").panel("Derived quantities")
    app.choose("Add a quantity", "g = 4π²/slope² (pendulum, T on √L)")
    assert app.stat("se_quantity0") == near(0.142938)


def trace(app, shared):
    app.open_file("trace.csv", "t,v\n" + "".join(f"{t},{min(t * 2, 20)}\n" for t in range(20)))
    app.drag((2.5, 19), (8.5, 3)).click("Keep x range").expect_stats(n=6, slope=2)


def doses(app, shared):
    app.open_file("doses.csv", shared("cases/workbench/replicates.csv").read_bytes())
    app.panel("Data table").click("New column").click("Stack replicates…").click("Stack")
    app.root.locator(".jobs").get_by_text("Fit", exact=True).click()
    assert app.settle().choose("Model", "Dose–response").stat("ec50") == near(10.7652)


def puromycin(app, shared):
    start(app, shared("data/puromycin.csv"), "conc", "rate").choose("Model", "Michaelis–Menten")
    app.panel("Compare groups").choose("Compare the groups of", "state")
    assert tick(app, "Shared by the groups", "Km").stat("f_groups") == near(44.9433)


def remedy(app, shared):
    start(app, shared("data/mammals.csv"), "body", "brain")
    app.button("Before and after").first.click()
    expect(app.root.get_by_role("table", name="Before and after")).to_be_visible()
    app.root.locator("[data-panel=remedies] .controls button").first.click()
    expect(app.root.get_by_role("table", name="Remedies applied")).to_be_visible()
    app.click("Undo")
    expect(app.root.get_by_role("table", name="Remedies applied")).to_be_hidden()


def test_projects_go_from_file_to_answer_by_mouse(workbench, shared):
    for project in (remedy, ames, evaluations, pendulum, trace, doses, puromycin):
        project(workbench, shared)
