"""A page to time, and data to time it on."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from e2e.driver import App, serving
from sitebuild.checks import find_browser
from sitebuild.site import SITE


@contextmanager
def running_app():
    with serving(SITE) as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
        page.add_init_script(path=Path(__file__).parent / "timing.js")
        yield App(page).open(f"{site}#/workbench")


def table(seed, rows, columns=2):
    """Columns that share a trend, to four decimals."""
    random = np.random.default_rng(seed)
    x = random.uniform(1, 10, (rows, 1))
    others = 20 + x * random.uniform(1, 2, columns - 1) + random.normal(size=(rows, columns - 1))
    return np.hstack([x, others]).round(4)


def as_csv(values):
    header = ",".join("xyzuvw"[: values.shape[1]])
    return "\n".join([header, *(",".join(map(str, row)) for row in values.tolist())])


def wasm_megabytes(app):
    """The size of Python's memory, which never shrinks. It is seen as Pyodide next reads it."""
    worker = app.page.workers[0]
    worker.evaluate(
        """() => {
            self.heapBytes = 0;
            const { subarray } = Object.getPrototypeOf(Uint8Array.prototype);
            Uint8Array.prototype.subarray = function (...range) {
                heapBytes = Math.max(heapBytes, this.buffer.byteLength);
                return subarray.apply(this, range);
            };
        }"""
    )
    app.panel("Coefficients and ANOVA").click("Fit")
    size = worker.evaluate("(delete Uint8Array.prototype.subarray, heapBytes)")
    assert size > 1e7, "Pyodide no longer reads its memory in the way that this relies on."
    return size / 1e6
