"""Whole jobs through the page, from the user's act to the result on screen."""

import io
import tempfile
from pathlib import Path
from time import perf_counter

import openpyxl

from bench.results import Result
from bench.session import as_csv, running_app, table, wasm_megabytes
from e2e.driver import App
from e2e.sharing import link_of, save

# Rows, columns, and the seconds allowed from chosen to plotted.
FILES = [(100, 2, None), (10_000, 3, None), (100_000, 5, 1), (1_000_000, 3, 5)]


def timed(name, work, at_most=None):
    started = perf_counter()
    work()
    return Result(name, perf_counter() - started, "s", at_most)


def as_workbook(values):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in [list("xyzuvw"[: values.shape[1]]), *values.tolist()]:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def opening(app, name, path, at_most=None):
    """Timed in the page, from the file input's change to the painted plot."""
    file_input = app.root.get_by_label("Open data")
    file_input.evaluate("input => { window.opened = timing.opening(input); }")
    file_input.set_input_files(path)
    milliseconds, frozen = app.page.evaluate("opened")
    detail = f"longest freeze {frozen:.0f} ms; n = {app.stat('n'):,.0f}"
    return Result(f"Open {name}", milliseconds / 1000, "s", at_most, None, detail)


def downloading(app, button):
    with app.page.expect_download(timeout=120_000):
        app.button(button).click()


def panels_and_models(app, size):
    for title in app.panel_titles():
        yield timed(f"Panel “{title}”, {size}", lambda title=title: app.panel(title))
    app.click("Fit")
    for model in app.root.get_by_label("Model", exact=True).locator("option").all_inner_texts():
        yield timed(f"Model “{model}”, {size}", lambda model=model: app.choose("Model", model))
    app.root.get_by_label("Model", exact=True).select_option(index=0)


def shaping(app, size):
    app.panel("Data table").click("New column")
    yield timed(f"A computed column, {size}", lambda: app.click("Natural log"), 1)
    app.click("Filter").choose("Keep the rows where", "z")
    app.root.get_by_label("From", exact=True).fill("25")
    yield timed(f"A filter, {size}", lambda: app.click("Keep these rows"), 1)
    app.click("Fit")


def taking_away(app, size, folder):
    app.click("Export")
    for button in ("Download PNG", "Download SVG", "Download CSV"):
        yield timed(f"{button}, {size}", lambda button=button: downloading(app, button))
    app.click("Close")
    yield timed(f"Save offline copy, {size}", lambda: save(app, folder))


def linking(app, size):
    yield timed(f"Make a link, {size}", lambda: link_of(app))
    link, reader = link_of(app), App(app.page.context.new_page())
    yield timed(f"Open that link in a new tab, {size}", lambda: reader.open(link))
    reader.page.close()


def measure(seed):
    with running_app() as app, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for rows, columns, at_most in FILES:
            size, path = f"{rows:,} × {columns}", folder / f"{rows}.csv"
            path.write_text(as_csv(table(seed, rows, columns)))
            yield opening(app, f"a CSV of {size}", path, at_most)
            if rows == 1_000_000:
                yield Result(f"Python's memory after {size}", wasm_megabytes(app), "MB", 700)
                yield from shaping(app, size)
            if rows in (100, 100_000):
                yield from panels_and_models(app, size)
                yield from taking_away(app, size, folder)
            if rows <= 10_000:
                yield from linking(app, size)
        for rows, note in [(100, ", with its reader to install"), (10_000, ""), (100_000, "")]:
            path = folder / f"{rows}.xlsx"
            path.write_bytes(as_workbook(table(seed, rows, 3)))
            yield opening(app, f"a workbook of {rows:,} × 3{note}", path)
