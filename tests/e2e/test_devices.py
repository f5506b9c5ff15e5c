"""Old browsers, iPads and hosts with strict policies."""

import pytest
from playwright.sync_api import expect

from e2e.driver import App, serving
from e2e.examples import CIVICS, STUDY, STUDY_CSV
from sitebuild.server import QuietHandler
from sitebuild.site import DIST


@pytest.mark.parametrize(
    "ageing",
    [
        "delete window.DecompressionStream",
        "delete Array.prototype.toSorted",
        "WebAssembly.compileStreaming = () => WebAssembly.compile(new Uint8Array(8))",
    ],
)
def test_an_old_browser_is_told_so_and_still_sees_the_plot(new_page, site, ageing):
    page = new_page()
    page.add_init_script(ageing)
    page.goto(f"{site}#/workbench")
    expect(page.get_by_role("alert")).to_contain_text("browser is too old")
    expect(page.locator("html")).to_have_attribute("data-engine", "failed")
    expect(page.get_by_text("0.92643").first).to_be_visible()


MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/{} Safari/605.1"
CHROME_ON_IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) CriOS/140.0 Safari/604.1"


@pytest.mark.parametrize(
    ("user_agent", "touch_points", "has_wasm_gc"),
    [
        (MAC.format("18.3"), 5, False),
        (CHROME_ON_IPHONE, 5, False),
        (MAC.format("26.1"), 5, True),
        (MAC.format("18.3"), 0, True),
    ],
    ids=["old iPad", "Chrome on an iPhone", "new iPad", "Mac"],
)
def test_python_fits_without_wasm_gc_where_ios_would_crash(
    new_page, site, user_agent, touch_points, has_wasm_gc
):
    page = new_page(user_agent=user_agent)
    page.add_init_script(
        f"Object.defineProperty(navigator, 'maxTouchPoints', {{ value: {touch_points} }})"
    )
    logged = []
    page.on("console", lambda message: logged.append(message.text))
    app = App(page).open(f"{site}#/workbench")
    app.open_file("study.csv", STUDY_CSV).expect_stats(**STUDY)
    refused = [text for text in logged if "wasm-gc" in text]
    assert len(refused) == (0 if has_wasm_gc else 2)


def with_policy(policy):
    class Strict(QuietHandler):
        def end_headers(self):
            self.send_header("Content-Security-Policy", policy)
            super().end_headers()

    return Strict


# What Canvas sends with an uploaded file, where its administrator has turned the policy on.
CANVAS = "frame-src 'self'; script-src 'self' 'unsafe-eval' 'unsafe-inline'; object-src 'self'"


def test_the_saved_page_runs_where_the_host_forbids_workers(new_page):
    with serving(DIST, with_policy(CANVAS)) as host:
        app = App(new_page()).open(f"{host}fitlens.html#/workbench")
        app.expect_stats(**CIVICS)
        app.open_file("study.csv", STUDY_CSV).expect_stats(**STUDY)
        assert not app.page.workers


@pytest.mark.parametrize(
    "policy", [f"{CANVAS}; sandbox allow-scripts", "script-src 'unsafe-inline'"]
)
def test_where_python_cannot_run_at_all_the_page_says_to_download_it(new_page, policy):
    page = new_page()
    with serving(DIST, with_policy(policy)) as host:
        page.goto(f"{host}fitlens.html#/workbench")
        expect(page.get_by_role("alert").filter(has_text="Download the file")).to_be_visible()


def test_a_sandbox_that_forbids_the_assets_is_named_as_the_cause(new_page):
    class Sandboxed(with_policy("sandbox allow-scripts")):
        def send_header(self, keyword, value):
            if keyword != "Access-Control-Allow-Origin":
                super().send_header(keyword, value)

    page = new_page()
    with serving(DIST, Sandboxed) as host:
        page.goto(f"{host}site/#/workbench")
        expect(page.get_by_role("alert").filter(has_text="use the one-file page")).to_be_visible()


def test_a_failure_in_drawing_leaves_no_old_numbers(browser, site):
    with browser.new_context() as context:
        app = App(context.new_page()).open(f"{site}#/workbench")
        app.page.evaluate(
            """() => {
                const { getContext } = HTMLCanvasElement.prototype;
                HTMLCanvasElement.prototype.getContext = null;
                window.mend = () => Object.assign(HTMLCanvasElement.prototype, { getContext }) && 0;
            }"""
        )
        app.click("Swap axes")
        expect(app.page.get_by_role("heading")).to_have_text("Fitlens could not draw this")
        expect(app.page.locator("[data-stat]")).to_have_count(0)
        app.page.evaluate("mend()")
        app.click("Undo the last change").expect_stats(**CIVICS)
