"""Getting data in and changing them, by mouse, touch and keyboard."""

import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import AGE, CIVICS, HOURS, PRICE, SCORE, STUDY, STUDY_CSV, as_text, line

OLDEST = AGE.index(16)
WITHOUT_OLDEST = line(*([v for i, v in enumerate(c) if i != OLDEST] for c in (AGE, PRICE)))


def cell(app, column, row):
    return app.root.get_by_label(f"{column}, {row}", exact=True)


def expect_oldest_near(app, age, price):
    """The point is about there, and the fit is SciPy's for exactly where it is."""
    app.panel("Data table")
    row = f"row {OLDEST + 1}"
    x, y = AGE.copy(), PRICE.copy()
    x[OLDEST], y[OLDEST] = (float(cell(app, name, row).input_value()) for name in ("Age", "Price"))
    assert (x[OLDEST], y[OLDEST]) == pytest.approx((age, price), abs=0.2)
    app.expect_stats(**line(x, y))


def test_it_opens_on_the_civics_with_climents_tables(workbench):
    workbench.expect_stats(**CIVICS)
    expect(workbench.page.locator(".equation").first).to_contain_text("Price = 14.31")
    workbench.panel("Coefficients and ANOVA")
    printed = {"s": 1.9087, "adjusted_r2": 0.812, "ss_regression": 240.316, "f_regression": 65.96}
    assert {name: workbench.stat(name) for name in printed} == pytest.approx(printed, rel=1e-3)


def test_the_fit_follows_a_drag_on_still_axes_and_the_drag_undoes_as_one(workbench):
    mouse, frame = workbench.page.mouse, workbench.plot().get_attribute("data-frame")
    start, end = workbench.place(16, 2.7), workbench.place(10, 14)
    mouse.move(*start)
    expect(workbench.page.locator(".hover-label")).to_have_text("Row 3 (16, 2.7)")
    mouse.down()
    mouse.move(*end, steps=6)
    assert workbench.stat("slope") != pytest.approx(CIVICS["slope"])
    assert workbench.plot().get_attribute("data-frame") == frame
    mouse.up()
    expect_oldest_near(workbench, 10, 14)
    moved = workbench.stat("slope")
    workbench.click("Undo").expect_stats(**CIVICS)
    workbench.click("Redo").expect_stats(slope=moved)
    workbench.click("Reset").expect_stats(**CIVICS)


def test_a_finger_drags_a_point_on_a_sharp_canvas(new_page, site):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "device_scale_factor": 3}
    app = App(new_page(**phone)).open(f"{site}#/workbench")
    assert app.plot().evaluate("canvas => canvas.width / canvas.clientWidth") == 3
    assert app.page.evaluate("document.documentElement.scrollWidth") == 360
    session = app.page.context.new_cdp_session(app.page)
    path = [app.place(16, 2.7), app.place(14, 6), app.place(10, 14)]
    for kind, places in zip(["Start", "Move", "Move", "End"], [*zip(path), []], strict=True):
        touches = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect_oldest_near(app.settle(), 10, 14)


def test_taps_alone_can_move_exclude_delete_and_add(workbench):
    workbench.tap(16, 2.7).click("Exclude").expect_stats(**WITHOUT_OLDEST)
    workbench.click("Include").expect_stats(**CIVICS)
    workbench.click("Delete").expect_stats(**WITHOUT_OLDEST)
    assert workbench.click("Add point").tap(10, 10).stat("n") == 16
    workbench.click("Reset").tap(16, 2.7).click("Move").tap(10, 14)
    expect_oldest_near(workbench, 10, 14)


def test_the_keyboard_alone_can_move_exclude_delete_and_add(workbench):
    def press(*keys):
        for key in keys:
            workbench.plot().press(key)
        return workbench.settle()

    press("p", "x").expect_stats(**WITHOUT_OLDEST)
    press("x", "Delete").expect_stats(**WITHOUT_OLDEST)
    assert press("a").stat("n") == 16
    press("Control+z", "Control+z").expect_stats(**CIVICS)
    press("Escape", "p", "Shift+ArrowUp", "Shift+ArrowUp")
    expect_oldest_near(workbench, 16, 2.7 + 0.2 * 16)


def test_the_residual_plot_shares_the_selection(workbench):
    residual = 2.7 - (CIVICS["intercept"] + 16 * CIVICS["slope"])
    workbench.tap(16, residual, plot=1)
    expect(workbench.page.locator(".marker")).to_have_count(2)
    workbench.click("Exclude").expect_stats(**WITHOUT_OLDEST)


def test_pasted_columns_can_be_chosen_and_swapped(workbench):
    sleep = [8, 7, 5, 9, 6]
    workbench.paste(as_text("\t", Hours=HOURS, Score=SCORE, Sleep=sleep)).expect_stats(**STUDY)
    workbench.click("Swap axes").expect_stats(**line(SCORE, HOURS))
    workbench.choose("Y variable", "Sleep").expect_stats(**line(SCORE, sleep))
    workbench.choose("X variable", "Hours").expect_stats(**line(HOURS, sleep))


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_data_can_be_dropped_or_pasted_straight_onto_the_page(workbench, kind):
    workbench.page.evaluate(
        """([kind, text]) => {
            const data = new DataTransfer();
            if (kind === "drop") data.items.add(new File([text], "study.csv"));
            else data.setData("text/plain", text);
            document.body.dispatchEvent(kind === "drop"
                ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
                : new ClipboardEvent(kind, { clipboardData: data, bubbles: true }));
        }""",
        [kind, STUDY_CSV],
    )
    expect(workbench.page.locator("[data-stat=n]").first).to_have_text("5")
    workbench.expect_stats(**STUDY)
    workbench.click("Undo").expect_stats(**CIVICS)


def test_a_table_can_be_typed_from_nothing(workbench):
    workbench.click("Paste or type").click("Start an empty table")
    expect(workbench.page.get_by_text("at least two")).to_be_visible()
    cell(workbench, "x", "new row").click()
    for x, y in zip(HOURS, SCORE, strict=True):
        expect(cell(workbench, "x", "new row")).to_be_focused()
        for key in [*str(x), "Tab", *str(y), "Enter"]:
            workbench.page.keyboard.press(key)
        workbench.settle()
    name = workbench.page.get_by_label("Name of column 2")
    name.fill("<b>Score</b>")
    name.press("Enter")
    workbench.expect_stats(**STUDY)
    expect(workbench.page.locator(".equation").first).to_contain_text("<b>Score</b> =")


def test_bad_data_get_a_plain_message_and_the_work_stays(workbench):
    workbench.open_file("study.csv", STUDY_CSV)
    alert = workbench.page.get_by_role("alert")
    causes = {
        "": "empty",
        "x,y\n1,2\n": "only one row",
        "x,y\n1,low\n2,high\n3,low\n": "“y” is text",
        "x,y\n1,5\n2,5\n3,5\n": "“y” is constant",
    }
    for content, cause in causes.items():
        workbench.open_file("bad.csv", content).expect_stats(**STUDY)
        expect(alert).to_contain_text(cause)
    workbench.panel("Data table")
    cell(workbench, "Score", "row 2").fill("absent")
    workbench.page.keyboard.press("Tab")
    expect(alert).to_contain_text("absent")
    workbench.click("Swap axes").expect_stats(**line(SCORE, HOURS))
