"""The one HTML file that holds the product and the work."""

import io
import random
import shutil

import openpyxl
from playwright.sync_api import expect

from e2e.driver import App
from e2e.examples import CIVICS, HOURS, SCORE, STUDY, STUDY_CSV, as_text, line
from e2e.sharing import columns_in, documents_in, link_of, run_python, save, share
from sitebuild.site import DIST

SWAPPED = line(SCORE, HOURS)


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("Score", "Hours"), *zip(SCORE, HOURS, strict=True)]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def test_a_saved_page_works_offline_and_saves_itself_again(workbench, new_page, site, tmp_path):
    saved = save(workbench.open_file("study.csv", STUDY_CSV), tmp_path)
    assert saved.name.endswith("fitlens-study.html")
    assert saved.stat().st_size < 13e6
    (held,) = documents_in(saved.read_bytes())
    assert columns_in(held.split(b"\n", 2)[2]) == {"Hours": HOURS, "Score": SCORE}
    expect(workbench.page.get_by_text("holds Fitlens and “study.csv” (5 rows")).to_be_visible()

    page, requested = new_page(offline=True), []
    page.context.on("request", lambda request: requested.append(request.url))
    app = App(page).open(saved.as_uri())
    app.expect_stats(**STUDY)
    assert link_of(app).startswith(f"{site}#/workbench?")
    for lesson in app.go("").root.locator(".path a").evaluate_all("all => all.map(a => a.hash)"):
        expect(app.go(lesson[2:]).root.locator(".stage > :not(.waiting)").first).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
    app.go("workbench").expect_stats(**STUDY)
    app.open_file("book.xlsx", workbook()).expect_stats(**SWAPPED)
    assert run_python(app, "print(table['Hours'].sum())") == str(sum(HOURS))
    again = save(app, tmp_path, lambda: page.keyboard.press("Control+s"))
    assert again.stat().st_size - saved.stat().st_size < 20_000
    assert {url for url in requested if not url.startswith(("data:", "blob:"))} == {saved.as_uri()}

    # A reload keeps the other file, which does not stand in for the page's own.
    page.reload()
    app.ready().expect_stats(**SWAPPED)
    App(page.context.new_page()).open(saved.as_uri()).expect_stats(**STUDY)

    # Version control and file transfers may change line endings.
    again.write_bytes(again.read_bytes().replace(b"\n", b"\r\n"))
    App(new_page(offline=True)).open(again.as_uri()).expect_stats(**SWAPPED)


def test_a_saved_page_reads_without_scripts_and_opens_as_a_file(workbench, new_page, tmp_path):
    saved = save(workbench.open_file("study.csv", STUDY_CSV).click("Swap axes"), tmp_path)
    still = new_page(java_script_enabled=False)
    still.goto(saved.as_uri())
    expect(still.get_by_role("img").first).to_be_visible()
    for text in ("study.csv", f"{STUDY['r']:.3f}", "JavaScript on", "Score"):
        expect(still.get_by_role("main")).to_contain_text(text)

    page, content = workbench.click("Swap axes").page, saved.read_bytes()
    planted = content.replace(b"<body>", b"<body><img src=x onerror=alert(1)><script>x()</script>")
    workbench.open_file("renamed.txt", planted)
    expect(workbench.button("Back to my work")).to_be_visible()
    workbench.expect_stats(**SWAPPED)
    workbench.click("Back to my work").expect_stats(**STUDY)

    cut = content[: content.index(b'id="saved" data-address') + 80]
    for file, message in [(cut, "cut short"), ((DIST / "fitlens.html").read_bytes(), "no work")]:
        workbench.open_file("page.html", file)
        expect(page.get_by_role("alert")).to_contain_text(message)
        workbench.expect_stats(**STUDY)


def test_saving_again_keeps_what_the_file_held_and_home_saves_all(workbench, new_page, tmp_path):
    lesson = "lessons/spread-of-x/widen"
    saved = save(workbench.go(lesson).click("Show the explanation"), tmp_path)
    app = App(new_page(offline=True)).open(saved.as_uri()).go("workbench")
    app.open_file("study.csv", STUDY_CSV)
    again = save(app, tmp_path)
    expect(app.page.get_by_text("The saved page holds")).to_contain_text("with your answers")
    rng = random.Random(1)
    app.open_file("long.csv", as_text(x=range(400), y=[rng.random() for _ in range(400)]))
    instead = save(app, tmp_path, share(app).get_by_text("Download the saved page").click)
    assert len(documents_in(instead.read_bytes())) == 1, "in place of a link, it holds no more"
    from_home = save(workbench.go("workbench").open_file("study.csv", STUDY_CSV).go(""), tmp_path)

    for page in (again, from_home):
        app = App(new_page(offline=True)).open(page.as_uri())
        assert len(app.recent_names()) == 2
        app.go("workbench").expect_stats(**STUDY)
        expect(app.go(lesson).button("Back to the question")).to_be_visible()
    assert len(workbench.open_file("all.html", from_home.read_bytes()).recent_names()) == 4


def test_a_file_that_cannot_be_plotted_does_not_stop_a_save_from_home(workbench, tmp_path):
    workbench.open_file("one.csv", "x\n1\n2\n").click("Open it anyway")
    workbench.go("lessons/spread-of-x/widen").click("Show the explanation").go("")
    assert b"explained.widen" in b"".join(documents_in(save(workbench, tmp_path).read_bytes()))
    expect(workbench.page.get_by_role("alert")).to_contain_text("“one.csv” is left out")


def test_a_large_file_adds_less_than_its_own_size(workbench, new_page, tmp_path):
    generator = random.Random(3)
    x, y = ([generator.random() for _ in range(30_000)] for _ in range(2))
    data = as_text(x=x, y=y)
    saved = save(workbench.open_file("many.csv", data), tmp_path)
    assert saved.stat().st_size < (DIST / "fitlens.html").stat().st_size + len(data)
    App(new_page(offline=True)).open(saved.as_uri()).expect_stats(**line(x, y))


def test_a_part_that_does_not_arrive_stops_the_save_with_a_message(workbench):
    workbench.page.route("**/workbooks.*", lambda route: route.fulfill(body="Blocked by a filter"))
    workbench.click("Save offline copy")
    expect(workbench.page.get_by_role("alert")).to_contain_text("did not arrive whole")


def test_a_page_that_never_was_on_the_web_says_that_it_can_make_no_link(new_page, tmp_path):
    address = shutil.copy(DIST / "fitlens.html", tmp_path / "alone.html").as_uri()
    app = App(new_page(offline=True)).open(f"{address}#/workbench")
    app.expect_stats(**CIVICS)
    expect(share(app)).to_contain_text("no address on the web")
    expect(app.root.get_by_role("dialog").get_by_role("textbox")).to_have_count(0)


def test_the_browsers_own_copies_say_how_to_get_one_that_works(workbench, new_page, site, tmp_path):
    page = workbench.page
    expect(page.get_by_text("browser’s own copy")).to_be_hidden()
    archive = page.context.new_cdp_session(page).send("Page.captureSnapshot")["data"]
    (tmp_path / "single.mhtml").write_bytes(archive.encode())
    (tmp_path / "complete.html").write_text(page.content(), encoding="utf-8")
    for name in ("single.mhtml", "complete.html"):
        copy = new_page(offline=True)
        copy.goto((tmp_path / name).as_uri())
        advice = copy.get_by_text(f"open {site} and choose “Save offline copy”")
        expect(advice.filter(visible=True)).to_have_count(1)
