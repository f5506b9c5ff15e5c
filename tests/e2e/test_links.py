"""Links: what they carry, and what happens to bad ones."""

import html
import io
import random
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import AGE, CIVICS, HOURS, PRICE, SCORE, STUDY, STUDY_CSV, as_text, line
from e2e.sharing import (
    STUDY_STATE,
    columns_in,
    contents_of,
    documents_in,
    link_of,
    query_of,
    query_of_bytes,
    save,
    share,
    study_query,
    text_in,
    violations,
)

OTHER_CSV, OTHER = as_text(a=[1, 2, 3, 4], b=[2, 1, 5, 9]), line([1, 2, 3, 4], [2, 1, 5, 9])
LESSON = "lessons/spread-of-x"


def test_a_link_carries_own_data_and_edits_and_shows_nothing_else_meanwhile(workbench, new_page):
    workbench.open_file("study.csv", STUDY_CSV).tap(HOURS[0], SCORE[0]).click("Exclude")
    dialog = share(workbench)
    expect(dialog.get_by_role("img", name="QR code")).to_be_visible()
    link = text_in(dialog, "Link")
    assert columns_in(contents_of(link)[2]) == {"Hours": HOURS, "Score": SCORE}
    workbench.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    workbench.click("Copy link")
    expect(dialog.locator("[data-copied]")).to_be_visible()
    assert workbench.page.evaluate("navigator.clipboard.readText()") == link

    page, held, requested = new_page(), [], []
    page.on("request", lambda request: requested.append(request.url.partition("#")[0]))
    page.route("**/core.*", lambda route: held.append(route))
    page.goto(link)
    while not held:
        page.wait_for_timeout(50)
    expect(page.get_by_text("Waiting for Python")).to_be_visible()
    expect(page.locator("canvas, [data-stat]")).to_have_count(0)
    held[0].continue_()
    App(page).ready().expect_stats(**line(HOURS[1:], SCORE[1:]))
    assert not [url for url in requested if "s=" in url and url.startswith("http")]


def test_only_the_columns_in_use_or_ticked_leave_the_device(workbench, new_page, tmp_path):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Marks, as Dr Quill left them"])
    book.active.append(["Hours", "Score", "Email", "Medical"])
    for k, row in enumerate([*zip(HOURS, SCORE, strict=True), (99, 4242)]):
        book.active.append([*row, f"pupil{k}@school", "asthma"])
    book.active.column_dimensions["D"].hidden = book.active.row_dimensions[8].hidden = True
    book.create_sheet("Roster").append(["Zebedee", 1])
    book.save(content)
    secrets = re.compile("Quill|Medical|asthma|4242|pupil5|Roster|Zebedee")

    dialog = share(workbench.open_file("marks.xlsx", content.getvalue()))
    expect(dialog).to_contain_text("5 rows of “Hours” and “Score”")
    for tab, label in [("Assignment", "Link"), ("Embed", "Embed code"), ("Link", "Link")]:
        dialog.get_by_role("tab", name=tab).click()
        for link in re.findall(r'http[^"]*', html.unescape(text_in(dialog, label))):
            assert list(columns_in(contents_of(link)[2])) == ["Hours", "Score"]
            assert not secrets.search(str(contents_of(link)))
    dialog.get_by_label("Email").check()
    expect(dialog).to_contain_text("“Score” and “Email”")
    link = text_in(dialog, "Link")
    assert columns_in(contents_of(link)[2])["Email"][0] == "pupil0@school"
    App(new_page()).open(link).expect_stats(**STUDY)

    page = save(workbench.click("Close"), tmp_path).read_bytes()
    (held,) = documents_in(page)
    assert list(columns_in(held.split(b"\n", 2)[2])) == ["Hours", "Score", "Email"]
    shown = b"".join(re.findall(rb'<main class.*?</main>|id="saved-view">.*?</script>', page))
    assert b"Hours" in shown
    assert not secrets.search((held + shown).decode())


def test_a_lessons_link_keeps_its_step_and_state_or_leaves_the_state_out(new_page, site):
    app = App(new_page()).open(f"{site}#/{LESSON}")
    app.root.get_by_role("link", name="Step 2").click()
    app.settle().click("Show the explanation")
    link = link_of(app)
    dialog = share(app)
    dialog.get_by_label("Include my changes").uncheck()
    plain = text_in(dialog, "Link")
    assert plain == f"{app.page.url}?v=1"
    app.click("Close").open(plain)
    expect(app.button("Show the explanation")).to_be_visible()

    # An assignment never carries the answers of the one who sets it.
    app.open(link)
    dialog = share(app, "Assignment")
    dialog.get_by_label("Title").fill("Week 2")
    assert contents_of(link)[1] and not contents_of(text_in(dialog, "Link"))[1].keys() - {"version"}
    dialog.get_by_role("tab", name="Link").click()
    assert "explained" not in str(contents_of(text_in(dialog, "Link")))

    # The link's state goes along from step to step.
    reader = App(new_page()).open(link)
    for step in ("Step 1", "Step 2"):
        reader.root.get_by_role("link", name=step).click()
    expect(reader.button("Back to the question")).to_be_visible()


def test_a_link_too_long_to_trust_or_to_make_offers_the_saved_page(workbench):
    generator = random.Random(1)
    numbers = {name: [generator.random() for _ in range(300)] for name in "xy"}
    dialog = share(workbench.open_file("long.csv", as_text(**numbers)))
    expect(dialog).to_contain_text("too long to trust")
    expect(dialog.get_by_role("img", name="QR code")).to_have_count(0)
    expect(workbench.button("Download the saved page")).to_be_visible()
    workbench.click("Close")

    # These compress to little, but could not be opened: the limit is on the unpacked size.
    rows = {"x": range(1100), "y": range(1100), "note": ["word " * 1900] * 1100}
    dialog = share(workbench.open_file("large.csv", as_text(**rows)))
    assert text_in(dialog, "Link")
    dialog.get_by_label("note").check()
    expect(dialog).to_contain_text("too large for a link")
    expect(dialog.get_by_role("textbox")).to_have_count(0)
    expect(workbench.button("Download the saved page")).to_be_visible()


def test_a_bad_link_gets_a_message_and_costs_no_work(workbench, site):
    whole = study_query()
    flipped = whole[:30] + ("A" if whole[30] != "A" else "B") + whole[31:]
    bad = {
        whole[:-20]: "cut short or damaged",
        whole[:9]: "cut short or damaged",
        "s=": "cut short or damaged",
        flipped: "cut short or damaged",
        "s=%%%&v=1": "cut short or damaged",
        whole.replace("v=1", "v=2"): "newer Fitlens",
        query_of({"version": 2}): "newer Fitlens",
        query_of_bytes(b"{}\n\n" + bytes(200_000_000)): "limit of 10 MB",
        query_of_bytes(b"{}\n" + b"[" * 100_000 + b"\n"): "own example",
        query_of(title=["not text"]): "damaged",
        query_of(hidden=["everything"]): "damaged",
        query_of({"version": 1, "added": 10**9}): "“added” is not valid",
        query_of({"version": 1, "__class__": 1}, title="Stray"): "newer Fitlens",
        query_of({"version": 1, "data": {"file": "a", "packed": True}}, "[1]"): "damaged",
        query_of(STUDY_STATE): "are missing",
    }
    page = workbench.open_file("other.csv", OTHER_CSV).page
    for query, message in bad.items():
        page.goto(f"{site}#/workbench?{query}")
        expect(page.get_by_role("alert")).to_contain_text(message)
        workbench.expect_stats(**CIVICS)
        expect(page.get_by_text("Stray")).to_have_count(0)
        page.go_back()
        expect(page.get_by_role("alert")).to_have_count(0)
    workbench.expect_stats(**OTHER)


def test_a_link_that_keeps_python_busy_is_stopped(workbench, site):
    page = workbench.page
    page.clock.install()
    page.workers[0].evaluate("void setTimeout(() => { while (true); })")
    page.goto(f"{site}#/workbench?{study_query()}")
    expect(workbench.button("Cancel")).to_be_visible()
    page.clock.fast_forward(61_000)
    expect(page.get_by_role("alert")).to_contain_text("over a minute")
    workbench.ready().expect_stats(**CIVICS)


@pytest.mark.parametrize("width", [1280, 360])
def test_the_share_dialog_is_accessible_and_fits(new_page, site, width):
    page = new_page(viewport={"width": width, "height": 720})
    query = query_of({"version": 1, "excluded": [0]}, title="Cars", hidden=["statistics"])
    app = App(page).open(f"{site}#/workbench?{query}")
    app.expect_stats(slope=line(AGE[1:], PRICE[1:])["slope"])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    app.button("Share").press("Enter")
    page.get_by_role("tab", name="Link").focus()
    for tab in ("Link", "Embed", "Assignment"):
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text("Copy")
        assert violations(page) == []
        assert page.get_by_role("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    expect(app.button("Share")).to_be_focused()
