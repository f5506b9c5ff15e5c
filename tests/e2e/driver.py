"""Work the page as a person does, and read what it shows."""

import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Error, expect

from sitebuild.server import QuietHandler, StaticServer

# Generous, because a slow machine is not a failure. Timings belong in the benchmark.
PATIENCE_MS = 60_000
expect.set_options(timeout=20_000)


@contextmanager
def serving(folder, handler=QuietHandler):
    with StaticServer(folder, handler=handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.url
        server.shutdown()


class App:
    """Fitlens in a Playwright page, or in one of its frames."""

    def __init__(self, page, root=None):
        self.page, self.root = page, root or page

    def open(self, url):
        self.page.goto(url)
        return self.ready()

    def reload(self):
        self.settle().page.reload()
        return self.ready()

    def new_tab(self, url):
        return App(self.page.context.new_page()).open(url)

    def start_to_close_but_stay(self):
        """Give the kind of dialog that asks. Chromium may crash if a test ends with it open."""
        with self.page.expect_event("dialog") as asked:
            self.page.close(run_before_unload=True)
        asked.value.dismiss()
        return asked.value.type

    def ready(self):
        html = self.root.locator("html")
        expect(html).to_have_attribute("data-engine", "ready", timeout=PATIENCE_MS)
        return self.settle()

    def settle(self):
        """Wait until Python has answered everything asked of it so far."""
        self.root.locator("html:not([data-busy])").wait_for(timeout=PATIENCE_MS)
        return self

    def lose_python(self):
        """End the worker, as a lack of memory would."""
        worker = self.settle().page.workers[0]
        with worker.expect_event("close"), suppress(Error):
            worker.evaluate("reportError(new Error('out of memory'))")
        return self

    def go(self, route):
        self.root.locator("html").evaluate(
            """(_, hash) => location.hash === hash || new Promise((arrived) => {
                addEventListener("hashchange", arrived, { once: true });
                location.hash = hash;
            })""",
            f"#/{route}",
        )
        return self.settle()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()
        return self.settle()

    def panel(self, title):
        """Bring a panel of the workbench into sight, by its job's tab and then its own button."""
        self.root.locator(f'.jobs [data-panels*="|{title}|"]').click()
        own = self.settle().root.locator(".job-panels").get_by_text(title, exact=True)
        if own.count():
            own.click()
        return self.settle()

    def panel_titles(self):
        lists = self.root.locator(".jobs button").evaluate_all(
            "all => all.map(b => b.dataset.panels)"
        )
        return [title for titles in lists for title in titles.split("|") if title]

    def choose(self, label, option):
        self.root.get_by_label(label, exact=True).select_option(label=option)
        return self.settle()

    def stat(self, name):
        value = self.settle().root.locator(f"[data-stat={name}]").first.get_attribute("data-value")
        return None if value is None else float(value)

    def expect_stats(self, **expected):
        assert {name: self.stat(name) for name in expected} == pytest.approx(expected, rel=1e-9)

    def open_file(self, name, content):
        content = content.encode() if isinstance(content, str) else content
        chosen = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        file_input = self.root.get_by_label("Open data")
        file_input.set_input_files(chosen)
        expect(file_input).to_have_value("")
        return self.settle()

    def recent_work(self):
        """Open Recent work, and give its rows."""
        self.click("Recent work").root.get_by_role("dialog").get_by_role("status").wait_for()
        return self.root.get_by_role("dialog").get_by_role("listitem")

    def recent_names(self):
        names = self.recent_work().locator("b").all_text_contents()
        self.click("Close")
        return names

    def reopen(self, name):
        self.recent_work().get_by_text(name, exact=True).first.click()
        return self.settle()

    def paste(self, text):
        self.click("Paste or type")
        self.root.get_by_role("dialog").get_by_role("textbox").fill(text)
        return self.click("Fit these data")

    def plot(self, number=0):
        return self.root.locator("canvas[data-frame]").nth(number)

    def place(self, x, y, plot=0):
        """Where the point (x, y) of a plot with linear axes is on the screen."""
        canvas = self.plot(plot)
        canvas.scroll_into_view_if_needed()
        frame = map(float, canvas.get_attribute("data-frame").split())
        left, bottom, right, top, x0, y0, x1, y1 = frame
        box = canvas.bounding_box()
        return (
            box["x"] + left + (x - x0) / (x1 - x0) * (right - left),
            box["y"] + bottom + (y - y0) / (y1 - y0) * (top - bottom),
        )

    def tap(self, x, y, plot=0):
        self.page.mouse.click(*self.place(x, y, plot))
        return self.settle()

    def drag(self, start, end, plot=0):
        source, target = self.place(*start, plot), self.place(*end, plot)
        self.page.mouse.move(*source)
        self.page.mouse.down()
        self.page.mouse.move(*target, steps=4)
        self.page.mouse.up()
        return self.settle()
