"""The hosted site after one visit: with its server gone, and across releases."""

import io
import re
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect

from e2e.driver import App, serving
from e2e.examples import CIVICS, HOURS, SCORE, STUDY, STUDY_CSV
from sitebuild.server import QuietHandler
from sitebuild.site import SITE


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SITE, tmp_path / "site")


def wait_until_kept(page, text="Fitlens"):
    page.evaluate(
        """async (text) => {
            await navigator.serviceWorker.ready;
            while (!(await (await caches.match("./"))?.text())?.includes(text)) {
                await new Promise(requestAnimationFrame);
            }
        }""",
        text,
    )


def publish(folder, release):
    """Make the site another release, in which every lesson's file has a new name."""
    for asset in folder.glob("assets/lessons-*"):
        asset.rename(asset.with_name(re.sub(r"\.\w+\.bin", f".{release}.bin", asset.name)))
    page = (folder / "index.html").read_text(encoding="utf-8")
    page = re.sub(r"(assets/lessons-[\w-]+)\.\w+\.bin", rf"\1.{release}.bin", page)
    (folder / "index.html").write_text(page, encoding="utf-8")


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("Hours", "Score"), *zip(HOURS, SCORE, strict=True)]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def test_after_one_visit_everything_works_with_the_server_gone(new_page, folder):
    first = new_page()
    with serving(folder) as site:
        first.goto(site)
        wait_until_kept(first)
        session = first.context.new_cdp_session(first)
        assert session.send("Page.getAppManifest")["manifest"]["name"] == "Fitlens"
        problems = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
        session.send("Network.clearBrowserCache")
        first.evaluate("localStorage.clear()")
    app = App(first.context.new_page()).open(f"{site}index.html#/lessons/influence")
    expect(app.plot()).to_be_visible()
    app.go("workbench").open_file("study.xlsx", workbook()).expect_stats(**STUDY)


@pytest.mark.parametrize("is_full", [False, True], ids=["room", "localStorage full"])
def test_without_a_service_worker_a_second_visit_starts_from_its_copies(new_page, folder, is_full):
    page = new_page(service_workers="block")
    if is_full:
        page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full') }")
    with serving(folder) as site:
        app = App(page).open(f"{site}#/workbench")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        next(folder.glob("assets/wasm.*")).unlink()
        app.reload().expect_stats(**CIVICS)


def test_a_new_release_comes_at_the_next_load_and_an_open_tab_keeps_its_own(new_page, folder):
    old = App(new_page())
    with serving(folder) as site:
        old.open(f"{site}#/workbench").open_file("study.csv", STUDY_CSV)
        wait_until_kept(old.page)
        publish(folder, "second")
        new = App(old.page.context.new_page()).open(old.page.url)
        assert ".second.bin" in new.page.content()
        new.expect_stats(**STUDY)
        wait_until_kept(new.page, ".second.bin")
        # The page is kept last, so a new mark in it shows that a second visit has done its tidying.
        with (folder / "index.html").open("a", encoding="utf-8") as page:
            page.write("<!-- again -->")
        wait_until_kept(new.reload().page, "<!-- again -->")
        expect(old.go("lessons/influence").plot()).to_be_visible()

        publish(folder, "third")
        new.page.reload()
        wait_until_kept(new.page, ".third.bin")
    kept = new.page.evaluate(
        """async () => (await (await caches.open((await caches.keys())[0])).keys())
            .map((request) => request.url).join()"""
    )
    assert set(re.findall(r"lessons-influence\.(\w+)", kept)) == {"second", "third"}
    new.page.reload()
    new.ready().expect_stats(**STUDY)


def test_with_nothing_kept_a_new_release_under_a_tab_asks_for_a_reload(new_page, folder):
    page = new_page(service_workers="block")
    page.add_init_script("delete window.caches")
    with serving(folder) as site:
        app = App(page).open(f"{site}#/workbench").open_file("study.csv", STUDY_CSV)
        publish(folder, "second")
        page.evaluate("location.hash = '#/lessons/influence'")
        expect(page.get_by_role("alert")).to_contain_text("reload the page")
        page.reload()
        app.ready().go("workbench").expect_stats(**STUDY)


def test_an_asset_that_was_missing_for_a_moment_is_asked_for_again(new_page, folder):
    class CachesEverything(QuietHandler):
        def end_headers(self):
            self.send_header("Cache-Control", "max-age=3600")
            super().end_headers()

    core = next(folder.glob("assets/core.*"))
    away = core.rename(folder / "away")
    page = new_page()
    with serving(folder, CachesEverything) as site:
        page.goto(f"{site}#/workbench")
        expect(page.get_by_role("alert")).to_contain_text("answered 404")
        away.rename(core)
        page.reload()
        App(page).ready().expect_stats(**CIVICS)


def test_a_later_visit_takes_the_wasm_through_the_service_worker_if_it_can(new_page, site):
    first = App(new_page()).open(f"{site}#/workbench").page
    wait_until_kept(first)
    second = first.context.new_page()
    with second.expect_response(re.compile(r"assets/wasm\.")) as wasm:
        App(second).open(f"{site}#/workbench").expect_stats(**CIVICS)
    assert wasm.value.from_service_worker
    assert wasm.value.headers["content-type"] == "application/wasm"

    [worker] = second.context.service_workers
    worker.evaluate("() => { caches.match = () => Promise.reject(new Error('Damaged storage')) }")
    App(second).reload().expect_stats(**CIVICS)


def test_a_copy_that_does_not_fit_gives_its_room_back(new_page, site):
    page = new_page()
    size = sum(asset.stat().st_size for asset in SITE.glob("assets/*"))
    quota = {"origin": site.rstrip("/"), "quotaSize": size // 2}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.add_init_script(
        """const { put } = Cache.prototype;
        Cache.prototype.put = async function (key, response) {
            try {
                self.hasPart = !(await put.call(this, key, response));
            } catch (error) {
                const look = async () => (self.left = (await this.keys()).length);
                if (!key.endsWith("?unpacked")) setInterval(look, 50);
                throw error;
            }
        };"""
    )
    app = App(page).open(f"{site}#/workbench")
    page.wait_for_function("() => self.hasPart && self.left === 0")
    app.open_file("study.csv", STUDY_CSV).reload().expect_stats(**STUDY)
