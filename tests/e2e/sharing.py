"""Links made and read without the product, from docs/state-format.md, and the Share dialog."""

import base64
import json
import re
import zlib
from urllib.parse import parse_qs

from playwright.sync_api import expect

from e2e.examples import STUDY_CSV
from sitebuild.tools import ROOT

STUDY_STATE = {"version": 1, "data": {"file": "study.csv", "pasted": False}}
HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;<!--"


def query_of_bytes(content):
    return f"s={base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip('=')}&v=1"


def query_of(state=None, file="", **presentation):
    lines = [json.dumps(presentation), json.dumps(state) if state else "", file]
    return query_of_bytes("\n".join(lines).encode())


def study_query(**presentation):
    return query_of(STUDY_STATE, STUDY_CSV, **presentation)


def contents_of(link):
    packed = parse_qs(link.partition("?")[2])["s"][0]
    presentation, state, file = zlib.decompress(base64.urlsafe_b64decode(packed + "==")).split(
        b"\n", 2
    )
    return json.loads(presentation), json.loads(state or "null"), file


def documents_in(page):
    """The unpacked bytes of each document in a saved page."""
    digits = bytes(code for code in range(128) if code not in b"\0\t\n\v\f\r\x1a\x1b &<\x7f")
    documents = []
    for text in re.findall(rb'="saved" data-address="#[^"]*"[^>]*>([^<]*)', page):
        *values, padding = map(digits.index, text)
        groups = (values[start : start + 7] for start in range(0, len(values), 7))
        numbers = (sum(value * 116 ** (6 - k) for k, value in enumerate(one)) for one in groups)
        packed = b"".join(number.to_bytes(6) for number in numbers)
        documents.append(zlib.decompress(packed[: len(packed) - padding]))
    return documents


def columns_in(file):
    """The values that a link or saved page carries, by column."""
    return {column["name"]: column["values"] for column in json.loads(file)}


def share(app, tab="Link"):
    app.click("Share")
    app.root.get_by_role("tab", name=tab).click()
    return app.root.get_by_role("dialog")


def text_in(dialog, label):
    """What the dialog offers to copy. Its box is empty while that is being made."""
    box = dialog.get_by_role("textbox", name=label, exact=True)
    expect(box).not_to_have_value("")
    return box.input_value()


def link_of(app):
    link = text_in(share(app), "Link")
    app.root.get_by_role("dialog").get_by_role("button", name="Close", exact=True).click()
    app.settle()
    return link


def save(app, folder, act=None):
    with app.page.expect_download(timeout=60_000) as started:
        (act or app.button("Save offline copy").click)()
    path = folder / f"{len(list(folder.iterdir()))}-{started.value.suggested_filename}"
    started.value.save_as(path)
    return path


def run_python(app, code):
    app.panel("Show the Python").root.get_by_label("Python code").fill(code)
    app.click("Run").root.locator(".python[data-status=done]").wait_for(timeout=120_000)
    return app.root.get_by_label("Output").inner_text().strip()


def violations(frame, page=None):
    """What axe-core finds against WCAG 2.2 AA, in light and in dark."""
    if not frame.evaluate("'axe' in window"):
        frame.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
    found = []
    for scheme in ("dark", "light"):
        (page or frame).emulate_media(color_scheme=scheme)
        options = {"runOnly": tags, "iframes": False, "resultTypes": ["violations"]}
        broken = frame.evaluate("async (options) => (await axe.run(options)).violations", options)
        found += [(rule["id"], node["html"]) for rule in broken for node in rule["nodes"]]
    return found
