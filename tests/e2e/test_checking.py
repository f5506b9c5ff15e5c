"""Findings, the search for another tool's R², and the user's own Python."""

import re
import shutil

from playwright.sync_api import expect

from e2e.driver import PATIENCE_MS, App
from e2e.examples import CIVICS
from fitlens_app import datasets
from sitebuild.site import DIST

NUMPY = """
from numpy import *
import ctypes, io, pickle, statistics
import numpy as np
assert round(np.random.RandomState(1).normal(), 6) == 1.624345
assert np.random.default_rng().random() < 1
assert np.fft.rfft([1, 2, 3, 4])[0] == 10
assert np.ma.masked_invalid([1, nan, 3]).mean() == median([1, 2, 9]) == 2
np.testing.assert_allclose(np.polynomial.Polynomial.fit([1, 2, 3], [1, 4, 9], 2)(4), 16)
np.testing.assert_allclose(np.linalg.lstsq(eye(2), [1, 2])[0], [1, 2])
assert pickle.loads(arange(3).dumps()).sum() == 3
saved = io.BytesIO()
np.savez_compressed(saved, a=table["Age"])
assert len(np.load(io.BytesIO(saved.getvalue()))["a"]) == 16
assert np.dtype(ctypes.c_double) == float and ones(2).ctypes.shape[0] == 2
assert np.strings.upper("a") == "A" and statistics.mean([1, 3]) == 2
help(np.mean)
"all well"
"""


def test_a_finding_leads_to_its_evidence_and_its_lesson(workbench):
    page, table = workbench.page, datasets.load("anscombe").table
    rows = (f"{x},{y}" for x, y in zip(table["CX"], table["CY"], strict=True))
    workbench.open_file("c.csv", "\n".join(["x,y", *rows]))
    finding = page.locator("[data-finding]")
    expect(finding).to_contain_text("An outlier. Row 10")
    expect(finding).to_be_in_viewport(ratio=1)

    workbench.click("Show the evidence")
    expect(workbench.button("Diagnostics")).to_have_attribute("aria-current", "true")
    expect(page.locator("[data-panel=diagnostics] canvas").first).to_be_in_viewport()
    expect(page.get_by_text("Without row 10")).to_be_visible()
    workbench.plot().press("x")
    expect(finding).to_have_count(0)
    workbench.click("Undo")

    page.set_viewport_size({"width": 390, "height": 844})
    page.evaluate("scrollTo(0, 0)")
    expect(workbench.button("1 finding")).to_be_in_viewport(ratio=1)
    workbench.click("1 finding")
    expect(finding).to_be_in_viewport()
    finding.get_by_role("link").click()
    expect(page.get_by_role("heading", name="Three kinds of unusual")).to_be_visible()


def test_another_tools_r2_is_explained_and_follows_the_data(workbench):
    workbench.panel("Why is my R² different?")
    panel = workbench.page.locator("[data-panel=other-r2]")
    panel.get_by_role("textbox").fill("87,1 %")
    panel.get_by_role("textbox").press("Enter")
    expect(panel).to_contain_text("R² on the log scale for another model (exponential on logs)")
    workbench.drag((16, 2.7), (16, 14))
    expect(panel).to_contain_text("None of")


def test_own_python_runs_offline_on_a_click_and_cannot_harm_the_page(new_page, tmp_path):
    address = shutil.copy(DIST / "fitlens.html", tmp_path / "alone.html").as_uri()
    page = new_page(offline=True)
    app = App(page).open(f"{address}#/workbench").panel("Show the Python")
    editor, output = page.get_by_label("Python code"), page.get_by_label("Output")

    def run(code=None, until="done"):
        if code:
            editor.fill(code)
        app.button("Run").click()
        page.locator(f".python[data-status={until}]").wait_for(timeout=PATIENCE_MS)

    assert "fitlens.fit_linear" in editor.input_value()
    assert len(page.workers) == 1
    run()
    expect(output).to_contain_text(page.locator(".equation").inner_text())
    run(NUMPY)
    expect(output).to_contain_text("'all well'")
    run("print('<b>text</b>')\n1 / 0")
    expect(output).to_contain_text("<b>text</b>")
    expect(output).to_contain_text('File "<your code>", line 2')

    run("import fitlens\nfitlens.fit_linear = None\nwhile True: print('spin')", until="running")
    expect(output).to_contain_text("is not shown", timeout=PATIENCE_MS)
    app.click("Swap axes").click("Swap axes").expect_stats(**CIVICS)
    app.click("Stop")
    expect(page.locator(".python")).to_contain_text("Stopped")
    expect(output).to_contain_text("spin")

    app.click("Reset code").plot().focus()
    page.keyboard.press("n")
    page.keyboard.press("x")
    assert app.stat("n") == 15
    run()
    expect(output).to_contain_text(page.locator(".equation").inner_text())
    run("import os\nos._exit(1)")
    expect(output).to_contain_text("Python ended")
    app.click("Undo").expect_stats(**CIVICS)


def test_the_r_script_follows_the_fit_and_comes_with_large_data(workbench):
    script = workbench.panel("Show the R").root.get_by_label("R code", exact=True)
    expect(script).to_have_value(re.compile(r"data <- data\.frame"))
    expect(workbench.button("Download data")).to_have_count(0)
    content = "a,b\n" + "".join(f"{k},{k * k % 17}\n" for k in range(300))
    workbench.open_file("large.csv", content).panel("Show the R")
    expect(script).to_have_value(re.compile(r"lm\(b ~ a"))
    for what, expected in (("script", script.input_value()), ("data", content)):
        with workbench.page.expect_download() as download:
            workbench.click(f"Download {what}")
        assert download.value.path().read_text("utf-8") == expected
