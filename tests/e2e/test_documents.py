"""Work is a document: it is kept as it changes, nothing replaces it, and it has an address."""

import random
import shutil

from playwright.sync_api import expect

from e2e.driver import App, serving
from e2e.examples import CIVICS, HOURS, SCORE, STUDY, STUDY_CSV, as_text, line
from e2e.sharing import (
    STUDY_STATE,
    contents_of,
    link_of,
    query_of,
    study_query,
    text_in,
    violations,
)
from sitebuild.site import SITE

OTHER_CSV, OTHER = as_text(a=[1, 2, 3, 4], b=[2, 1, 5, 9]), line([1, 2, 3, 4], [2, 1, 5, 9])
SWAPPED = line(SCORE, HOURS)


def exclude(app, row):
    return app.tap(HOURS[row], SCORE[row]).click("Exclude")


def without(*rows):
    return line(*([v for k, v in enumerate(values) if k not in rows] for values in (HOURS, SCORE)))


def test_new_data_a_lesson_and_reset_each_leave_earlier_work_whole(workbench):
    app, page = workbench, workbench.page
    address = exclude(app.open_file("study.csv", STUDY_CSV), 0).page.url
    app.panel("Show the Python").root.get_by_label("Python code").fill("print('mine')")
    assert "mine" not in str(contents_of(link_of(app)))
    app.paste(OTHER_CSV).expect_stats(**OTHER)
    app.panel("Show the Python")
    expect(page.get_by_label("Python code")).not_to_have_value("print('mine')")
    app.click("Undo").expect_stats(**without(0))
    app.click("Redo").expect_stats(**OTHER)

    app.go("lessons/r2-versus-r-squared/origin").click("Show the explanation")
    app.button("Open in the workbench").dblclick()
    page.locator("main.workbench").wait_for()
    assert round(app.reload().stat("r2"), 3) == -2.856
    app.click("Back to my work").expect_stats(**OTHER)

    app.open(address).reload().expect_stats(**without(0))
    expect(page.get_by_label("Python code")).to_have_value("print('mine')")
    app.click("Reset").reload().expect_stats(**STUDY)
    app.reopen("study.csv (before Reset)").expect_stats(**without(0))
    assert len(app.recent_names()) == 5


HOLD_UP_STORAGE = """() => new Promise((held) => {
    indexedDB.open("fitlens /").onsuccess = ({ target: { result } }) => {
        const documents = result.transaction("documents", "readwrite").objectStore("documents");
        const ask = () => (documents.count().onsuccess = () => held(void ask()));
        ask();
    };
})"""


def test_a_reload_waits_for_neither_python_nor_storage_and_loses_nothing(workbench):
    app, page = workbench.open_file("study.csv", STUDY_CSV), workbench.page
    with page.expect_navigation():
        app.button("Swap axes").evaluate("button => (button.click(), location.reload())")
    app.ready().expect_stats(**SWAPPED)

    page.evaluate(HOLD_UP_STORAGE)
    app.button("Swap axes").click()
    expect(page.locator("[data-stat=slope]").first).to_contain_text("3.45")
    page.reload()
    app.ready().expect_stats(**STUDY)

    # This table is never stored, and its last cell is still being typed.
    app.click("Paste or type").page.evaluate(HOLD_UP_STORAGE)
    app.button("Start an empty table").click()
    expect(page.get_by_label("x, new row", exact=True)).to_be_focused()
    for key in "1 Tab 2 Tab 2 Tab 1 Tab 3 Tab 5 Tab 4 Tab 9".split():  # noqa: SIM905
        page.keyboard.press(key)
    page.reload()
    app.ready().reload().expect_stats(**OTHER)
    assert app.recent_names() == ["Typed data", "study.csv"]


HOLD_UP_PYTHON = "() => { Worker.prototype.postMessage = () => {}; }"
HAS_NOTE = "() => Object.keys(localStorage).some((key) => key.includes('unfinished'))"


def closed(page):
    """Close a tab, and give a blank one that can see the note that it left."""
    other = page.context.new_page()
    other.goto(page.url.split("#")[0] + "manifest.json")
    page.close()
    other.wait_for_function(HAS_NOTE)
    return App(other)


def test_closing_a_tab_waits_for_neither_python_nor_storage_and_loses_nothing(workbench, site):
    # Neither the document nor its file has been stored, and a swap has yet to reach Python.
    page = workbench.page
    page.evaluate(HOLD_UP_STORAGE)
    page.get_by_label("Open data").set_input_files(
        {"name": "study.csv", "mimeType": "text/csv", "buffer": STUDY_CSV.encode()}
    )
    expect(page.locator("[data-stat=slope]").first).to_contain_text("3.45")
    page.evaluate(HOLD_UP_PYTHON)
    workbench.button("Swap axes").click()
    app = closed(page).open(site)
    assert app.recent_names() == ["study.csv"]
    app.go("workbench").expect_stats(**SWAPPED)

    # A tab that is still open takes up what another left.
    tab = app.new_tab(app.page.url)
    tab.page.evaluate(HOLD_UP_PYTHON)
    tab.button("Swap axes").click()
    tab.page.close()
    app.page.wait_for_function(HAS_NOTE)
    app.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(app.page.locator("[data-stat=slope]").first).to_contain_text("3.45")
    app.reload().expect_stats(**STUDY)

    # No note can hold an Undo, so the browser asks first.
    app.click("Swap axes").page.evaluate(HOLD_UP_PYTHON)
    app.button("Undo").click()
    assert app.start_to_close_but_stay() == "beforeunload"
    expect(app.button("Swap axes")).to_be_visible()


def test_an_edit_left_by_a_closed_tab_never_overwrites_a_newer_one(workbench):
    first = workbench.open_file("study.csv", STUDY_CSV)
    second = first.new_tab(address := first.page.url)
    exclude(second, 1).page.close()
    first.page.evaluate(HOLD_UP_STORAGE)
    first.button("Swap axes").click()
    expect(first.page.locator("[data-stat=slope]").first).not_to_contain_text("3.45")
    app = closed(first.page).open(address)
    expect(app.page.get_by_text("Both versions are kept")).to_be_visible()
    app.expect_stats(**without(1))
    app.reopen("study.csv (copy)").expect_stats(**SWAPPED)


def leave_a_swap_unnoticed(app):
    """Another tab closes on a swap, after this one has had the focus."""
    tab = app.new_tab(app.page.url)
    tab.page.evaluate(HOLD_UP_PYTHON)
    tab.button("Swap axes").click()
    tab.page.close()
    app.page.wait_for_function(HAS_NOTE)
    return app


def test_an_action_left_by_a_closed_tab_is_not_done_to_a_newer_version(workbench):
    app = leave_a_swap_unnoticed(workbench.open_file("study.csv", STUDY_CSV))
    app.click("Swap axes").reload().expect_stats(**SWAPPED)
    app.reopen("study.csv (copy)").expect_stats(**SWAPPED)


def test_what_a_closed_tab_left_does_not_bring_deleted_work_back(workbench):
    rows = leave_a_swap_unnoticed(workbench.click("Swap axes")).recent_work()
    rows.get_by_role("button", name="Delete").click()
    workbench.click("Yes, delete")
    expect(rows).to_have_count(0)
    assert workbench.reload().recent_names() == []


def test_recent_work_renames_deletes_and_forgets_in_every_tab(workbench, site):
    app, page = workbench, workbench.page
    address = app.open_file("study.csv", STUDY_CSV).page.url
    second = app.new_tab(f"{site}#/workbench")
    second.panel("Data table").expect_stats(**STUDY)
    assert second.recent_names() == ["study.csv"], "looking makes no copy"
    second.open_file("other.csv", OTHER_CSV)
    app.reload().go("").reload().go("workbench").expect_stats(**STUDY)

    rows = app.recent_work()
    rows.filter(has_text="study.csv").get_by_role("button", name="Rename").click()
    page.keyboard.type("Week 1\n")
    expect(rows.locator("b")).to_have_text(["other.csv", "Week 1"])
    assert violations(page) == []
    rows.first.get_by_role("button", name="Delete").dblclick()
    expect(rows).to_have_count(2)
    rows.first.get_by_role("button", name="Delete").click()
    app.click("Yes, delete")
    expect(rows.locator("b")).to_have_text(["Week 1"])
    expect(second.page.get_by_text("other.csv")).to_have_count(0)
    second.expect_stats(**STUDY)

    app.click("Forget all").click("Yes, forget it all for good")
    expect(page.get_by_text("No work is kept")).to_be_visible()
    for tab in (app.click("Close"), second):
        expect(tab.page.get_by_text("study.csv")).to_have_count(0)
        tab.expect_stats(**CIVICS)
    second.click("Swap axes").open(address)
    expect(second.page.get_by_role("alert")).to_contain_text("not in this browser")
    assert len(second.recent_names()) == 1


def test_two_tabs_on_one_document_follow_each_other_or_keep_both_versions(workbench):
    first = workbench.open_file("study.csv", STUDY_CSV)
    second = first.new_tab(first.page.url)
    exclude(first, 0)
    second.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(second.page.locator("[data-stat=n]").first).to_have_attribute("data-value", "4")
    exclude(second, 1).expect_stats(**without(0, 1))

    # The first has not heard of that, so its next edit must not overwrite it.
    exclude(first, 4)
    expect(first.page.get_by_text("Both versions are kept")).to_be_visible()
    first.reload().expect_stats(**without(0, 4))
    second.reload().expect_stats(**without(0, 1))
    assert first.recent_names() == ["study.csv (copy)", "study.csv"]


def test_back_forward_and_reload_move_between_own_work_and_a_link(workbench, site):
    app, page, link = workbench, workbench.page, f"{site}#/workbench?{study_query()}"
    app.open_file("other.csv", OTHER_CSV).open(link).expect_stats(**STUDY)
    app.click("Swap axes").go("lessons/spread-of-x")
    page.go_back()
    app.reload().expect_stats(**SWAPPED)
    page.go_back()
    expect(page.get_by_text("other.csv")).to_be_visible()
    app.expect_stats(**OTHER)
    page.go_forward()
    app.click("Start again").expect_stats(**STUDY)
    app.click("Undo").expect_stats(**SWAPPED)
    app.click("Back to my work").expect_stats(**OTHER)


def test_an_assignment_is_resumed_and_reset_goes_back_to_its_base(new_page, site):
    query = query_of(STUDY_STATE | {"excluded": [0]}, STUDY_CSV, title="Homework 3")
    link = f"{site}#/workbench?{query}"
    app = App(new_page()).open(link)
    bookmark = exclude(app, 1).page.url
    app.new_tab(link).panel("Diagnostics").page.close()

    # Straight after following the link again, it is the student's work that is handed in.
    app = app.new_tab(link).click("Hand in")
    marker = App(new_page()).open(text_in(app.page.get_by_role("dialog"), "Link"))
    marker.expect_stats(**without(0, 1))
    marker.click("Reset").expect_stats(**without(0))
    marker.open(bookmark).expect_stats(**without(0))

    app.click("Close").open_file("other.csv", OTHER_CSV)
    expect(app.page.get_by_role("region", name="Assignment")).to_have_count(0)
    exclude(app.reload().reopen("Homework 3"), 2)
    app.open(link).reload().expect_stats(**without(0, 1, 2))
    app.click("Reset").expect_stats(**without(0))


def test_a_closed_connection_is_reopened_and_sites_keep_apart(new_page, tmp_path):
    for name in ("one", "two"):
        shutil.copytree(SITE, tmp_path / name)
    page = new_page()
    page.add_init_script(
        """const { transaction } = IDBDatabase.prototype;
        IDBDatabase.prototype.transaction = function (...details) {
            (window.connections ??= new Set()).add(this);
            return transaction.apply(this, details);
        };
        navigator.storage.persist = async () => (window.askedToPersist = true);"""
    )
    with serving(tmp_path) as host:
        app = App(page).open(f"{host}one/#/workbench").open_file("study.csv", STUDY_CSV)
        assert page.evaluate("window.askedToPersist")
        page.evaluate("connections.forEach((connection) => connection.close())")
        app.click("Swap axes")
        expect(page.get_by_text("storage")).to_have_count(0)
        app.open(f"{host}one/index.html#/workbench").expect_stats(**SWAPPED)
        assert app.open(f"{host}two/#/workbench").recent_names() == []


def test_full_storage_is_reported_and_loses_nothing(new_page, site):
    page = new_page()
    quota = {"origin": site.rstrip("/"), "quotaSize": 60_000}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    generator = random.Random(2)
    x, y = ([generator.random() for _ in range(9000)] for _ in range(2))
    app = App(page).open(f"{site}#/workbench").open_file("many.csv", as_text(x=x, y=y))
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    app.open_file("study.csv", STUDY_CSV).reopen("many.csv").expect_stats(**line(x, y))


def test_refused_storage_is_said_at_once_and_a_link_still_works(new_page, site):
    page = new_page()
    page.add_init_script(
        """for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
            Object.defineProperty(window, name, { get() { throw new Error("refused"); } });
        }"""
    )
    app = App(page).open(f"{site}#/workbench?{study_query()}")
    expect(page.get_by_text("Your work cannot be kept here")).to_be_visible()
    app.click("Swap axes").paste(OTHER_CSV).reopen("study.csv").expect_stats(**SWAPPED)
    expect(page.get_by_role("alert")).to_have_count(0)
    app.reload().expect_stats(**STUDY)


def test_text_in_the_paste_box_survives_tab_enter_and_escape(workbench):
    app, keys = workbench, workbench.page.keyboard
    app.click("Paste or type").root.get_by_role("textbox").fill(OTHER_CSV)
    keys.press("Escape")
    expect(app.click("Paste or type").root.get_by_role("textbox")).to_have_value(OTHER_CSV)
    keys.press("Tab")
    keys.press("Enter")
    app.expect_stats(**OTHER)
