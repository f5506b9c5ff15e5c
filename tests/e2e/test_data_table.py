"""The data table as a spreadsheet, and shaping the data with it. Nothing waits between keys."""

import numpy as np
import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import AGE, CIVICS, PRICE, as_text, line
from e2e.sharing import violations

PHONE = {"viewport": {"width": 360, "height": 664}, "has_touch": True, "is_mobile": True}


def cell(app, column, row):
    return app.root.get_by_label(f"{column}, {row}", exact=True)


def keys(app, text):
    """Words that name keys are pressed, and the rest typed."""
    for word in text.split():
        is_key = word[0].isupper()
        (app.page.keyboard.press if is_key else app.page.keyboard.type)(word)
    return app.settle()


def paste(app, text):
    app.page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const options = { clipboardData, bubbles: true, cancelable: true };
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", options));
        }""",
        text,
    )
    return app.settle()


def start_table(app):
    app.click("Paste or type").click("Start an empty table")
    expect(cell(app, "x", "new row")).to_be_focused()
    expect(cell(app, "x", "new row")).to_be_in_viewport()
    return app


def test_a_table_is_typed_pasted_and_undone_as_in_a_spreadsheet(workbench):
    app = workbench.click("Paste or type")
    app.button("Start an empty table").click()
    keys(app, "1 Tab 10 Tab 2 Tab 20 Tab 3 Tab 33 Enter Enter 4 Tab 38 Enter")
    expect(app.page.locator("[data-stat=n]").first).to_have_text("4")
    x, y = [1, 2, 3, 4], [10, 20, 33, 38]
    app.expect_stats(**line(x, y))

    # Past the rows in sight, and past those that have been fetched.
    x, y = [*x, *range(5, 120)], [*y, *(k * k % 97 for k in range(5, 120))]
    keys(app, " ".join(f"{a} Tab {b} Enter" for a, b in zip(x[4:20], y[4:20], strict=True)))
    paste(app, as_text("\t", x=x[20:], y=y[20:])).expect_stats(**line(x, y))
    expect(cell(app, "x", "row 21")).to_have_value("21")
    keys(app, "Control+End 7 ArrowUp 8 ArrowLeft ArrowLeft ArrowLeft 200 Enter")
    app.expect_stats(**line([*x[:-2], 200, x[-1]], [*y[:-2], 8, 7]))
    keys(app, "Control+z Control+z Control+z").expect_stats(**line(x, y))
    keys(app, "Control+Home 99 Escape Enter").expect_stats(**line(x, y))

    keys(app, "2o Tab 21 Enter")
    expect(cell(app, "x", "row 2")).to_have_attribute("aria-invalid", "true")
    expect(app.page.locator(".table-foot")).to_contain_text("Row 2: “2o”")
    app.click("New column").click("Empty column")
    expect(app.page.get_by_label("Name of column 3")).to_be_focused()
    keys(app, "day Enter 2024-03-01 Enter")
    expect(cell(app, "day", "row 1")).to_have_value("2024-03-01")
    app.open_file("other.csv", "x,y\n1,2\n3,5\n4,9\n")
    expect(cell(app, "x", "row 2")).to_have_value("3")


def test_entries_in_rows_that_have_not_come_keep_their_turn(workbench):
    x, y = list(range(300)), [k * k % 97 for k in range(300)]
    app = workbench.open_file("long.csv", as_text(",", x=x, y=y)).panel("Data table")
    cell(app, "x", "row 1").click()
    # All in one task, so that no answer from Python can come between the keys.
    app.settle().page.evaluate(
        """async () => {
            const send = async (event) => {
                document.activeElement.dispatchEvent(event);
                for (let k = 0; k < 20; k++) await null;
            };
            const press = (key, ctrlKey) =>
                send(new KeyboardEvent("keydown", { key, ctrlKey, bubbles: true }));
            await press("End", true);
            for (const text of ["7", "8"]) {
                document.activeElement.value = text;
                await send(new Event("input", { bubbles: true }));
                await press("ArrowUp");
            }
            await press("z", true);
        }"""
    )
    app.expect_stats(**line(x, [*y[:-1], 7]))


def test_a_number_stays_whole_if_the_table_shrinks_while_it_is_typed(workbench):
    x, y = [*range(60)], [k * k % 97 for k in range(60)]
    app = workbench.open_file("long.csv", as_text(x=x, y=y)).panel("Data table")
    app.root.locator("[data-cursor]").press("Control+End")
    keys(app, "Tab 70 Tab 12")
    rows = app.root.locator(".grid tbody tr")
    for style, digits in [("max-height: 9rem", "34"), ("", "56")]:
        before = rows.count()
        app.root.locator(".table-body").evaluate("(box, style) => box.style = style", style)
        expect(rows).not_to_have_count(before)
        keys(app, digits)
    keys(app, "Enter").expect_stats(**line([*x, 70], [*y, 123456]))


def test_a_phone_types_rows_with_enter_alone(new_page, site):
    app = start_table(App(new_page(**PHONE)).open(f"{site}#/workbench"))
    keys(app, "1 Enter 10 Enter 2 Enter 20 Enter 3 Enter 33 Enter")
    app.expect_stats(**line([1, 2, 3], [10, 20, 33]))
    assert app.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_finger_draws_a_box_round_points(new_page, site):
    app = App(new_page(**PHONE)).open(f"{site}#/workbench").panel("Data table")
    app.button("Filter").tap()
    app.button("Draw on the plot").tap()
    expect(app.plot()).to_be_in_viewport(ratio=0.9)
    session = app.page.context.new_cdp_session(app.page)
    path = [app.place(16.4, 1.8), app.place(15.5, 4), app.place(14.5, 7)]
    for kind, places in zip(["Start", "Move", "Move", "End"], [*zip(path), []], strict=True):
        touches = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    app.button("Exclude").tap()
    app.expect_stats(**line(np.delete(AGE, 2), np.delete(PRICE, 2)))


def test_edits_to_a_file_are_deliberate_marked_and_restored(workbench):
    app = workbench.open_file("cars.csv", as_text(",", Age=AGE, Price=PRICE))
    app.drag((16, 2.7), (10, 14)).expect_stats(**CIVICS)
    assert (
        app.click("Remove the box").click("Move points").drag((16, 2.7), (10, 14)).stat("r") > -0.9
    )
    app.click("1 row changed").click("Restore row 3").expect_stats(**CIVICS)
    app.choose("Rows to list", "All rows")

    app.page.get_by_label("Use row 4", exact=True).hover()
    place = cell(app, "Age", "row 4").bounding_box()
    app.page.get_by_label("Use row 4", exact=True).click()
    assert app.stat("n") == 15
    assert cell(app, "Age", "row 4").bounding_box()["y"] == pytest.approx(place["y"], abs=1)
    app.button("Delete row 1").dblclick()
    assert app.stat("n") == 14
    expect(app.button("1 row deleted")).to_be_visible()

    app.click("Reset").click("Sort, filter or transform Age").click("Sort descending")
    order = np.argsort(-np.array(AGE), kind="stable")
    expect(app.page.locator(".grid tbody input").first).to_have_value("16")
    cell(app, "Age", "row 3").click()
    keys(app, "0 Tab 15 Enter 1 Tab 14 Enter")
    x, y = np.array(AGE), np.array(PRICE)
    x[order[:2]], y[order[:2]] = (0, 1), (15, 14)
    app.expect_stats(**line(x, y))
    app.click(f"Select row {order[2] + 1}").button(f"Select row {order[4] + 1}").click(
        modifiers=["Shift"]
    )
    app.click("Exclude the selected rows")
    app.expect_stats(**line(np.delete(x, order[2:5]), np.delete(y, order[2:5])))


def test_data_are_shaped_by_mouse_and_the_shaping_survives_a_reload(workbench):
    x = np.arange(1, 13)
    y, site = 3 * x + x**2 % 7, np.array(["N", "S", "E"] * 4)
    app = workbench.open_file("sites.csv", as_text(",", x=x, y=y, site=site)).panel("Data table")
    app.click("Filter").choose("Keep the rows where", "site")
    for level in ("N 4", "S 4"):
        app.page.get_by_label(level).check()
    assert violations(app.settle().page) == []
    kept = site != "E"
    app.click("Done").expect_stats(**line(x[kept], y[kept]))

    app.drag((1.5, 40), (10.5, 5)).click("Keep x range")
    kept &= (x > 1) & (x < 11)
    app.expect_stats(**line(x[kept], y[kept]))
    app.drag((9.5, 25), (10.3, 33)).click("Exclude")
    kept &= x != 10

    assert violations(app.click("New column").page) == []
    app.click("Natural log")
    expect(cell(app, "log(y)", "row 2")).to_be_in_viewport()
    app.choose("Y variable", "log(y)")
    app.click("New column").click("Formula…")
    keys(app, "sqrt(z) Enter")
    expect(app.page.locator(".tray .warning")).to_contain_text("z")
    assert violations(app.page) == []
    keys(app, "Backspace Backspace x) Enter").choose("X variable", "Column 5")
    shaped = line(np.sqrt(x[kept]), np.log(y[kept]))
    app.expect_stats(**shaped)
    app.reload().expect_stats(**shaped)
    expect(app.button("6 rows filtered out")).to_be_visible()
