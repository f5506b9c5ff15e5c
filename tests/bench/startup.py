"""Start-up, cold and warm, beside a stock page that installs NumPy with micropip."""

import gzip
import shutil
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.results import Result
from e2e.driver import serving
from sitebuild import tools
from sitebuild.checks import find_browser
from sitebuild.server import QuietHandler
from sitebuild.site import DIST, SITE

ROUNDS = 5
CLASSROOM_ROUNDS = 2
MILESTONES = """
window.milestones = {};
new MutationObserver(() => {
    if (document.documentElement.dataset.engine === "ready") milestones.ready ??= performance.now();
    if (document.querySelector("canvas[data-frame]") && document.querySelector("[data-stat]")) {
        requestAnimationFrame(() => setTimeout(() => { milestones.plot ??= performance.now(); }));
    }
}).observe(document, { attributeFilter: ["data-engine", "data-frame"], subtree: true });
"""


@cache
def gzipped(path):
    return gzip.compress(Path(path).read_bytes(), 6)


class GoodHost(QuietHandler):
    """Serves with gzip, and lets the browser cache everything."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = self.translate_path(self.path)
        if not Path(path).is_file():
            return self.send_error(404)
        is_unchanged = self.headers["If-None-Match"] == '"1"'
        self.send_response(304 if is_unchanged else 200)
        self.send_header("ETag", '"1"')
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Cache-Control", "max-age=3600")
        if is_unchanged:
            return self.end_headers()
        body = Path(path).read_bytes()
        if not path.endswith((".bin", ".whl", ".zip")):  # Hosts do not compress these types.
            body = gzipped(path)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body)


def lay_out(folder):
    shutil.copytree(SITE, folder / "ours")
    shutil.copytree(tools.PYODIDE, folder / "stock")
    shutil.copy(Path(__file__).parent / "stock.html", folder / "stock/index.html")
    wheels = {name: tools.wheel(name) for name in ("micropip", "numpy")}
    for wheel in wheels.values():
        shutil.copy(wheel, folder / "stock")
    for path in [*folder.glob("stock/pyodide*"), *folder.glob("*/index.html")]:
        gzipped(str(path))
    query = "&".join(f"{name}={wheel.name}" for name, wheel in wheels.items())
    return {"ours": "ours/index.html#/workbench", "stock": f"stock/index.html?{query}"}


def visit(context, url, megabits=20):
    """Milliseconds from navigation to each milestone, and the bytes fetched until the last."""
    page = context.new_page()
    page.add_init_script(MILESTONES)
    session = context.new_cdp_session(page)
    session.send("Network.enable")
    link = {"latency": 20, "downloadThroughput": megabits * 1e6 / 8, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", {"offline": False, **link})
    page.goto(url, wait_until="commit")
    page.locator("html[data-engine=ready]").wait_for(timeout=120_000, state="attached")
    times = page.evaluate(
        """() => ({ ...milestones, bytes: performance.getEntries()
            .filter((entry) => entry.responseEnd < milestones.ready)
            .reduce((sum, entry) => sum + entry.transferSize, 0) })"""
    )
    page.wait_for_timeout(4000)  # Lets either page, and the browser, finish filling caches.
    page.close()
    return times


def measure(seed):
    runs = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch).resolve()
        paths = lay_out(folder)
        with serving(folder, GoodHost) as host:
            urls = {name: host + path for name, path in paths.items()}
            urls["saved"] = f"{(DIST / 'fitlens.html').as_uri()}#/workbench"

            def new_profile():
                # On disk, since a private one does not cache large files.
                context = playwright.chromium.launch_persistent_context(
                    tempfile.mkdtemp(dir=folder), executable_path=find_browser()
                )
                context.pages[0].wait_for_timeout(1000)  # The browser's own start-up.
                return context

            for name, url in [*urls.items()] * ROUNDS:
                with new_profile() as context:
                    for warmth in ("cold", "warm"):
                        runs[name, warmth].append(visit(context, url))
            for name in [*paths] * CLASSROOM_ROUNDS:
                with new_profile() as context:
                    runs[name, "classroom"].append(visit(context, urls[name], megabits=4))
        first_page = len(gzipped(str(folder / "ours/index.html")))

    def typical(name, warmth, what="ready"):
        return median(run[what] for run in runs[name, warmth])

    def against_stock(title, warmth, what, at_least):
        ours, stock = typical("ours", warmth, what), typical("stock", warmth)
        detail = f"{ours:.0f} ms against {stock:.0f} ms"
        return Result(title, stock / ours, "×", at_least=at_least, detail=detail)

    yield Result("First plot with its numbers, transferred", first_page / 1e3, "kB", at_most=150)
    yield against_stock("First plot, sooner than stock's fit, 20 Mbit/s", "cold", "plot", 10)
    yield against_stock(
        "Python answering, cold at 20 Mbit/s, sooner than stock", "cold", "ready", 3
    )
    yield against_stock("Python answering, warm, sooner than stock", "warm", "ready", 3.3)
    yield against_stock("Python answering, cold at 4 Mbit/s", "classroom", "ready", None)
    stock_size = f"stock {typical('stock', 'cold', 'bytes') / 1e6:.1f} MB"
    size = typical("ours", "cold", "bytes") / 1e6
    yield Result("Downloaded until Python answers", size, "MB", at_most=4.5, detail=stock_size)
    yield Result("Python answering, from the saved file", typical("saved", "cold"), "ms")
    yield Result("Saved page", (DIST / "fitlens.html").stat().st_size / 1e6, "MB", at_most=11)
