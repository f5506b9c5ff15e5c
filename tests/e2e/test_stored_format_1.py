"""Work that release 1 stored or saved comes through whole. It wrote `storage-v1.json` itself."""

import json
from pathlib import Path

from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import CIVICS, HOURS, SCORE, line

FROZEN = json.loads(Path(__file__).with_name("storage-v1.json").read_text(encoding="utf-8"))
OPEN = """const result = (request) => new Promise((done) => {
        request.onsuccess = () => done(request.result);
    });
    const opening = indexedDB.open("fitlens", 1);
    opening.onupgradeneeded = () => {
        opening.result.createObjectStore("work", { keyPath: ["page", "source", "writer"] });
        opening.result.createObjectStore("files");
    };
    const database = await result(opening);
    const store = (name) => database.transaction(name, "readwrite").objectStore(name);"""
FILL = f"""async ({{ work, files }}) => {{
    {OPEN}
    for (const record of work) await result(store("work").put(record));
    for (const [id, text] of Object.entries(files)) {{
        await result(store("files").put(new TextEncoder().encode(text), id));
    }}
    localStorage.setItem("fitlens.keeps-work", "yes");
}}"""
COUNT = f"""async () => {{
    {OPEN}
    return (await result(store("work").count())) + (await result(store("files").count()));
}}"""


def test_stored_and_saved_work_opens_whole_and_can_be_forgotten(new_page, site):
    page = new_page()
    page.route("**/empty", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto(f"{site}empty")
    page.evaluate(FILL, FROZEN)

    app = App(page).open(f"{site}#/workbench")
    app.expect_stats(**line(HOURS[1:], SCORE[1:]))
    names = app.recent_names()
    assert len(names) == 4 < len(FROZEN["work"]), "a tab that only looked left a second record"
    app.reopen("other.csv").expect_stats(**line([1, 2, 3, 4], [2, 1, 5, 9]))
    expect(app.go("lessons/spread-of-x/widen").button("Back to the question")).to_be_visible()
    app.open(f"{site}#/workbench?{FROZEN['link']}").expect_stats(**line(HOURS[2:], SCORE[2:]))
    assert app.reload().recent_names() == names
    app.click("Reset").expect_stats(**line(HOURS[1:], SCORE[1:]))

    app.open_file("saved.html", f'<meta name="fitlens-home" content="">{FROZEN["saved"]}')
    expect(page.get_by_text("Homework 3")).to_have_count(0)
    app.expect_stats(**line(HOURS[1:], SCORE[1:]))

    app.recent_work()
    app.click("Forget all").click("Yes, forget it all for good")
    expect(page.get_by_text("No work is kept")).to_be_visible()
    assert page.evaluate(COUNT) == 0
    app.reload().expect_stats(**CIVICS)
