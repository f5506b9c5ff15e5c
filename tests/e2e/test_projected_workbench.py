"""The home page and the workbench on a projector: nothing scrolls, and a clicker turns pages."""

import numpy as np
from playwright.sync_api import expect

from e2e.driver import PATIENCE_MS, App
from e2e.examples import CIVICS
from e2e.screens import CUT_ON_A_PROJECTOR
from e2e.sharing import query_of, violations

QUESTION = "How many hours did you sleep last night?"


def survey():
    """Too many rows, columns and groups for one screen, with long names."""
    values = np.random.RandomState(0).normal(size=(60, 8)).round(2)
    names = [QUESTION, "score_on_the_first_midterm_exam", *"abcdef", "Class"]
    rows = [
        [*row, f"Section {k % 30}" + " in the evening" * (k % 30 == 29)]
        for k, row in enumerate(values.tolist())
    ]
    return "\n".join(",".join(map(str, row)) for row in [names, *rows])


def can_turn(app, name):
    return app.root.locator(f"[aria-label='{name}'][aria-disabled=false]").count() > 0


def expect_every_page_whole(app, titles):
    for title in titles:
        app.choose("Panel", title)
        assert app.page.evaluate(CUT_ON_A_PROJECTOR) == [], title
        while can_turn(app, "Next page"):
            assert app.click("Next page").page.evaluate(CUT_ON_A_PROJECTOR) == [], title


def test_the_home_page_is_one_screen_and_a_clicker_starts_the_course(new_page, site):
    app = App(new_page()).open(f"{site}#/").click("Projector")
    assert app.page.evaluate(CUT_ON_A_PROJECTOR) == []
    expect(app.root.get_by_role("heading", level=3)).to_have_count(17)
    app.page.keyboard.press("PageDown")
    expect(app.root.get_by_role("heading", level=1)).to_contain_text("Reading a line")


def test_no_panel_scrolls_or_is_cut(workbench):
    titles = workbench.panel_titles()
    workbench.tap(16, 2.7).click("Projector")
    expect(workbench.root.locator("[data-stat=r2_without]")).to_be_in_viewport(ratio=1)
    expect_every_page_whole(workbench, ["Fit", *titles])
    assert violations(workbench.page) == []


def test_a_large_model_runs_on_to_further_pages(workbench):
    app, page = workbench.open_file("survey.csv", survey()), workbench.page
    app.panel("Terms").click("Projector")
    page.get_by_label("Model formula").fill(
        f"score_on_the_first_midterm_exam ~ `{QUESTION}` + Class"
    )
    page.keyboard.press("Enter")
    expect_every_page_whole(app, ["Fit", "Terms", "In words", "Diagnostics", "Show the R"])

    app.choose("Panel", "Coefficients and ANOVA")
    rows = page.get_by_role("region", name="Coefficients", exact=True).locator("tbody th")
    expect(rows).to_have_count(31)
    while can_turn(app, "Next page"):
        page.keyboard.press("PageDown")
    expect(rows.first).not_to_be_in_viewport()
    expect(page.get_by_role("rowheader", name="Total")).to_be_in_viewport(ratio=0.99)
    while can_turn(app, "Previous page"):
        page.keyboard.press("PageUp")
    expect(rows.first).to_be_in_viewport(ratio=0.99)
    assert app.stat("r2") is not None
    page.keyboard.press("PageUp")
    assert app.stat("r2") is None

    # The keyboard brings the page to the focus.
    page.keyboard.press("s")
    page.get_by_role("region", name="Analysis of variance").focus()
    expect(app.button("Next page")).to_be_disabled()
    assert page.evaluate(CUT_ON_A_PROJECTOR) == []


def test_a_long_answer_opens_at_its_start_and_a_wide_one_is_folded(workbench):
    app, page = workbench.click("Projector"), workbench.page
    for panel, label in ("Predict", "Predict at Age"), ("Compare models", "Compare at Age"):
        box = app.choose("Panel", panel).page.get_by_label(label)
        box.fill(";".join(map(str, range(1, 21))))
        box.press("Enter")
        expect(page.locator(".panel .table").last.locator("th", has_text="20")).to_be_attached()
        box.blur()
        expect(page.locator(".panel caption").first).to_be_in_viewport(ratio=0.99)
        expect_every_page_whole(app, [panel])


def test_a_scatter_matrix_is_on_one_page(workbench):
    app = workbench.open_file("survey.csv", survey()).panel("Correlation and R²")
    app.page.get_by_label("Scatter matrix").check()
    for name in "abcd":
        app.settle().page.get_by_label(name, exact=True).check()
    matrix = app.click("Projector").page.locator(".matrix")
    app.click("Next page")
    expect(matrix).to_be_in_viewport(ratio=0.99)


def test_a_selected_point_is_named_in_full_and_a_clicker_covers_no_plot(workbench):
    app = workbench.open_file("m.csv", "Name,x,y\nAfrican elephant,1,2\nCat,2,1\nDog,3,5\nOwl,4,4")
    app.panel("In words").click("Projector").tap(1, 2).page.keyboard.press("PageDown")
    expect(app.root.locator(".caption")).to_contain_text("African elephant")
    assert app.page.evaluate(CUT_ON_A_PROJECTOR) == []
    expect(app.root.locator(".plot-keys:visible")).to_have_count(0)


def test_an_assignments_instructions_are_read_to_the_end_before_results_are_revealed(
    new_page, site
):
    words = "Answer this question before you drag anything, and say why.\n" * 30
    query = query_of(
        {"version": 1}, title="Homework 3", instructions=words.strip(), hidden=["statistics"]
    )
    app = App(new_page()).open(f"{site}#/workbench?{query}").click("Projector")
    above, below = (app.root.locator(part).bounding_box() for part in (".instructions", "main"))
    assert above["y"] + above["height"] <= below["y"]
    assert can_turn(app, "Next page")
    while can_turn(app, "Next page"):
        assert app.page.evaluate(CUT_ON_A_PROJECTOR) == []
        app.page.keyboard.press("PageDown")
        assert app.stat("r2") is None
    app.page.keyboard.press("PageDown")
    app.expect_stats(r=CIVICS["r"])

    fullest = App(new_page()).open(f"{site}#/lessons/choosing-a-curve/four-curves?{query}")
    assert fullest.click("Projector").page.evaluate(CUT_ON_A_PROJECTOR) == []


def test_a_report_and_a_plots_table_are_turned_by_the_clicker(workbench):
    app, page = workbench.click("Projector"), workbench.page
    app.choose("Panel", "Report and tables")
    for opener, last in (
        ("Open the report", "Analysis of variance"),
        ("This plot as a table", "Row 16"),
    ):
        app.button(opener).first.click()
        dialog = page.get_by_role("dialog")
        onward, is_seen = dialog.get_by_label("Next page"), False
        expect(onward).to_be_enabled()
        while True:
            assert page.evaluate(CUT_ON_A_PROJECTOR) == []
            is_seen |= 0 < dialog.get_by_text(last, exact=True).first.bounding_box()["x"] < 640
            if onward.is_disabled():
                break
            page.keyboard.press("ArrowRight")
        assert is_seen
        page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)


def test_the_data_table_is_turned_by_rows_and_by_columns(workbench):
    app, page = workbench.open_file("survey.csv", survey()), workbench.page
    app.panel("Data table").click("Projector")
    numbers, names = page.locator(".grid tbody th"), page.locator(".grid thead input")
    rows, columns = [], []
    for seen, read, name in [
        (rows, numbers.all_inner_texts, "Next rows"),
        (columns, lambda: [one.input_value() for one in names.all()], "Next columns"),
    ]:
        while True:
            assert app.settle().page.evaluate(CUT_ON_A_PROJECTOR) == []
            seen += read()
            if not can_turn(app, name):
                break
            page.keyboard.press("PageDown") if seen is rows else app.click(name)
    assert rows[:60] == [str(k) for k in range(1, 61)]
    assert columns == survey().splitlines()[0].split(",")


def test_the_tables_tools_and_their_search_have_pages(workbench):
    names = [f"Replicate number {k}" for k in range(40)]
    values = np.random.RandomState(0).normal(size=(5, 40)).round(2).tolist()
    wide = "\n".join(",".join(map(str, row)) for row in [names, *values])
    app, page = workbench.open_file("wide.csv", wide), workbench.page
    app.panel("Data table").click("Projector").click("New column")

    def expect_whole_to_the_end(box):
        onward, last = box.get_by_label("Next page"), box.get_by_text(names[-1], exact=True)
        expect(last).not_to_be_in_viewport()
        while onward.is_enabled():
            assert page.evaluate(CUT_ON_A_PROJECTOR) == []
            page.keyboard.press("PageDown")
        expect(last).to_be_in_viewport(ratio=0.99)

    app.click("Search: Or make one from")
    expect_whole_to_the_end(page.get_by_role("dialog"))
    app.click("Done").click("Stack replicates…")
    expect_whole_to_the_end(page.get_by_role("region", name="Stack replicates"))
    page.keyboard.press("Escape")
    expect(page.locator(".tray")).to_have_count(0)
    expect(app.button("Leave projector mode")).to_be_visible()


def test_code_is_edited_and_run_on_a_projector(workbench):
    app, page = workbench.panel("Show the Python").click("Projector"), workbench.page
    code = page.get_by_label("Python code")
    code.fill("for k in range(60):")
    code.press("End")
    page.keyboard.type("\n    print(k, 'is shown.')")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Output")).to_contain_text("59 is shown.", timeout=PATIENCE_MS)
    start = page.get_by_label("Output").evaluate("output => output.getClientRects()[0].left")
    assert page.locator(".pages").bounding_box()["x"] <= start < 1280
    expect_every_page_whole(app, ["Show the Python"])
    app.click("Leave projector mode").expect_stats(r=CIVICS["r"])
    expect(code).to_have_value("for k in range(60):\n    print(k, 'is shown.')")


def test_a_clicker_leaves_the_menu_of_a_tables_tool_alone(workbench):
    app, page = workbench.open_file("survey.csv", survey()), workbench.page
    app.panel("Data table").click("Projector").click("Filter")
    menu = page.get_by_label("Keep the rows where")
    menu.click()
    page.keyboard.press("Enter")
    for key in ("ArrowRight", "PageDown"):
        page.keyboard.press(key)
        expect(menu).to_have_value("0")


def test_an_assignments_results_do_not_wait_for_the_last_row_of_its_data(new_page, site):
    state = {"version": 1, "data": {"file": "survey.csv", "pasted": False}}
    query = query_of(state, survey(), title="Homework 3", hidden=["statistics"])
    app = App(new_page()).open(f"{site}#/workbench?{query}").panel("Data table").click("Projector")
    expect(app.button("Next rows")).to_be_enabled()
    assert app.stat("r2") is None
    app.page.keyboard.press("PageDown")
    assert app.stat("r2") is not None
    app.page.keyboard.press("PageDown")
    expect(app.button("Previous rows")).to_be_enabled()
