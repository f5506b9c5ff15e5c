"""Hosted, framed and offline: each loads data, checks the numbers and contacts nobody else."""

import shutil
import time
import zipfile
from typing import ClassVar

import pytest
from playwright.sync_api import expect

from e2e.driver import PATIENCE_MS, App, serving
from e2e.examples import CIVICS, STUDY, STUDY_CSV
from sitebuild.server import QuietHandler
from sitebuild.site import DIST, SITE


class WrongTypes(QuietHandler):
    def guess_type(self, path):
        return "text/html" if path.endswith(".html") else "text/plain"


def requests_of(page):
    urls = []
    page.context.on("request", lambda request: urls.append(request.url))
    return lambda: [url for url in urls if not url.startswith(("data:", "blob:"))]


def fits_a_file(app):
    app.ready().expect_stats(**CIVICS)
    app.open_file("study.csv", STUDY_CSV).expect_stats(**STUDY)


def test_the_zip_works_under_a_sub_path_with_wrong_types(new_page, tmp_path):
    with zipfile.ZipFile(DIST / "fitlens-site.zip") as archive:
        archive.extractall(tmp_path / "stats 101/tools")
    page = new_page()
    requested = requests_of(page)
    with serving(tmp_path, WrongTypes) as url:
        page.goto(f"{url}stats 101/tools/#/workbench")
        fits_a_file(App(page))
    assert len(requested()) > 4
    assert all(address.startswith(f"{url}stats%20101/tools/") for address in requested())


def test_it_works_in_a_frame_from_another_origin(new_page, site, tmp_path):
    frame = f'<iframe src="{site}#/workbench" width="1200" height="680"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    page = new_page()
    with serving(tmp_path) as course:
        page.goto(course.replace("localhost", "127.0.0.1"))
        fits_a_file(App(page, page.frame_locator("iframe")))


def test_the_one_file_page_works_from_disk_with_the_network_off(new_page, tmp_path):
    address = shutil.copy(DIST / "fitlens.html", tmp_path / "alone.html").as_uri()
    page = new_page(offline=True)
    requested = requests_of(page)
    page.goto(f"{address}#/workbench")
    fits_a_file(App(page))
    assert requested() == [address]


def test_the_one_file_page_works_in_a_sandbox(new_page, tmp_path):
    shutil.copy(DIST / "fitlens.html", tmp_path)
    size = 'width="1200" height="680"'
    frame = f'<iframe sandbox="allow-scripts" src="fitlens.html#/workbench" {size}></iframe>'
    (tmp_path / "index.html").write_text(frame)
    page = new_page()
    with serving(tmp_path) as course:
        page.goto(course)
        fits_a_file(App(page, page.frame_locator("iframe")))


def test_the_policy_stops_the_page_and_its_worker_from_reaching_another_origin(workbench, tmp_path):
    class Witness(QuietHandler):
        paths: ClassVar = []

        def do_GET(self):
            self.paths.append(self.path)
            super().do_GET()

    attempt = """url => new Promise((done) => {
        const request = new XMLHttpRequest();
        request.onloadend = () => done();
        request.open("GET", url);
        request.send();
    })"""
    with serving(tmp_path, Witness) as other:
        for context in [workbench.page, workbench.page.workers[0]]:
            context.evaluate(attempt, f"{other}secret")
        workbench.page.goto(f"{other}control")
    assert "/control" in Witness.paths
    assert "/secret" not in Witness.paths


def test_while_python_loads_there_is_a_plot_and_what_the_user_does_is_kept(new_page, site):
    page, held = new_page(), []
    page.route("**/core.*", lambda route: held.append(route))
    page.goto(f"{site}#/workbench")
    app = App(page)
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("[data-stat=slope]").first).to_have_text("− 0.92643")
    page.mouse.click(*app.place(16, 2.7))
    app.button("Exclude").click()
    expect(page.locator("html")).to_have_attribute("data-engine", "loading")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    assert app.ready().stat("n") == 15


FAULTS = {
    "missing": (lambda route: route.fulfill(status=404), "answered 404"),
    "blocked": (lambda route: route.abort(), "did not arrive whole"),
    "cut short": (
        lambda route: route.fulfill(body=route.fetch().body()[:9999]),
        "not arrive whole",
    ),
}


@pytest.mark.parametrize(
    ("asset", "fault"),
    [("wasm", "cut short"), ("numpy", "blocked"), ("core", "missing"), ("worker", "blocked")],
)
def test_a_failure_to_load_is_explained_and_can_be_retried(new_page, site, asset, fault):
    spoil, explanation = FAULTS[fault]
    page = new_page()
    page.route(f"**/{asset}.*", spoil)
    page.goto(f"{site}#/workbench")
    expect(page.locator("html")).to_have_attribute("data-engine", "failed")
    expect(page.get_by_role("alert")).to_contain_text(explanation)
    page.unroute(f"**/{asset}.*")
    app = App(page)
    app.button("Retry").click()
    app.ready().expect_stats(**CIVICS)


def test_a_later_pack_that_fails_costs_only_that_attempt(new_page, site):
    page = new_page()
    page.route("**/extra.*", lambda route: route.abort())
    app = App(page).open(f"{site}#/workbench").open_file("study.csv", STUDY_CSV)
    expect(page.get_by_role("alert")).to_contain_text("did not arrive whole")
    app.expect_stats(**CIVICS)
    page.unroute("**/extra.*")
    app.open_file("study.csv", STUDY_CSV).expect_stats(**STUDY)


def test_a_worker_that_dies_is_restarted_with_the_work_kept(workbench):
    workbench.open_file("study.csv", STUDY_CSV)
    page = workbench.page
    with page.expect_worker():
        workbench.lose_python().click("Swap axes")
    workbench.ready().expect_stats(n=5, r=STUDY["r"])
    assert workbench.stat("slope") != pytest.approx(STUDY["slope"])


def test_a_download_that_stalls_is_given_up_and_can_be_retried(new_page, site):
    page = new_page()
    page.clock.install()
    page.route("**/core.*", lambda route: None, times=1)
    with page.expect_request("**/core.*"):
        page.goto(f"{site}#/workbench")
    page.clock.fast_forward("01:00")
    expect(page.get_by_role("alert")).to_contain_text("Nothing has arrived")
    app = App(page)
    app.button("Retry").click()
    app.ready().expect_stats(**CIVICS)


def test_a_download_that_stalls_halfway_says_so(new_page):
    class StopsHalfway(QuietHandler):
        def copyfile(self, source, sink):
            if "/core." in self.path:
                sink.write(source.read(9999))
                self.rfile.read()  # Until the browser hangs up.
            else:
                super().copyfile(source, sink)

    page = new_page()
    page.clock.install()
    with serving(SITE, StopsHalfway) as site:
        with page.expect_response("**/core.*"):
            page.goto(f"{site}#/workbench")
        # A chunk that is read late starts the wait again, so one jump may not be enough.
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not page.get_by_role("alert").is_visible() and time.monotonic() < deadline:
            page.clock.fast_forward("01:00")
        expect(page.get_by_role("alert")).to_contain_text("Nothing has arrived")


def test_a_worker_that_dies_in_mid_fit_costs_only_that_change(workbench):
    page = workbench.open_file("study.csv", STUDY_CSV).page
    page.workers[0].evaluate(
        """() => {
            const post = postMessage;
            self.postMessage = (reply, ...rest) =>
                reply.value?.json?.includes('"view"')
                    ? reportError(new Error("out of memory"))
                    : post(reply, ...rest);
        }"""
    )
    workbench.click("Swap axes")
    expect(page.get_by_role("alert")).to_contain_text("was restarted")
    workbench.ready().expect_stats(**STUDY)
    assert workbench.click("Swap axes").stat("slope") != pytest.approx(STUDY["slope"])
