"""Fitlens inside a course site's page."""

import html
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from e2e.driver import PATIENCE_MS, App, serving
from e2e.examples import AGE, CIVICS, HOURS, PRICE, SCORE, STUDY, STUDY_CSV, line
from e2e.sharing import contents_of, query_of, share, study_query, text_in, violations
from fitlens_app import routes
from sitebuild.server import QuietHandler
from sitebuild.site import SITE

GAP = '<div style="height:3000px"></div>'


class AllowsAnyOrigin(QuietHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@contextmanager
def course_page(page, folder, body):
    (folder / "index.html").write_text(f"<!doctype html><meta charset=utf-8>{body}", "utf-8")
    with serving(folder) as course:
        page.goto(course)
        yield [App(page, frame.content_frame) for frame in page.locator("iframe").all()]


def frame(address, more=""):
    return f'<iframe src="{html.escape(address)}" width="760" height="700" {more}></iframe>'


def test_the_snippet_shows_what_was_chosen_and_previewed(workbench, new_page, tmp_path):
    dialog = share(workbench.open_file("study.csv", STUDY_CSV), "Embed")
    dialog.get_by_label("Residual plot").uncheck()
    dialog.get_by_label("Choice of variables").check()
    preview = App(workbench.page, dialog.locator("iframe").content_frame)
    expect(preview.root.get_by_label("X variable")).to_be_visible()
    expect(preview.root.locator("canvas")).to_have_count(1)
    preview.click("Swap axes").ready().expect_stats(**line(SCORE, HOURS))
    workbench.expect_stats(**STUDY)
    code = text_in(dialog, "Embed code")
    assert re.fullmatch(r'<iframe [^<>]*title="study.csv"[^<>]*></iframe>\n<p><a .*</a></p>', code)
    dialog.get_by_label("Add a script").check()
    fitting = text_in(dialog, "Embed code")
    assert len(fitting.splitlines()) == 3

    page = new_page()
    with course_page(page, tmp_path, f'<div style="width:760px">{code}</div>') as [embed]:
        embed.ready().expect_stats(**STUDY)
        expect(embed.root.locator("canvas")).to_have_count(1)
        expect(embed.root.get_by_label("X variable")).to_be_visible()
        for omitted in (embed.root.get_by_text("Open data"), embed.button("Data")):
            expect(omitted).to_be_hidden()
        assert embed.root.locator("html").evaluate("html => html.scrollHeight <= innerHeight")
        assert violations(page.frames[1], page) == []
        page.get_by_role("link", name="Open “study.csv” in Fitlens").click()
        App(page).ready().expect_stats(**STUDY)
        expect(page.get_by_text("Open data")).to_be_visible()

    page = new_page()
    with course_page(page, tmp_path, f'<div style="width:360px">{fitting}</div>') as [embed]:
        height = embed.ready().root.locator("body").evaluate("body => body.offsetHeight")
        assert f'height="{height}"' not in fitting
        expect(page.locator("iframe")).to_have_attribute("height", str(height))


def test_five_embeds_stay_light_and_leave_the_host_alone(new_page, site, tmp_path):
    built_in = [frame(f"{site}#/workbench?embed&v=1")] * 2
    built_in += [frame(f"{site}#/lessons/spread-of-x?embed&v=1")] * 2
    own_data = frame(f"{site}#/workbench?embed&{study_query()}")
    page, requested = new_page(viewport={"width": 1000, "height": 800}), []
    page.on("request", lambda request: requested.append(request.url))
    body = f"<input id=mine autofocus><br>{'<br>'.join(built_in)}{GAP}{own_data}"
    with course_page(page, tmp_path, body) as embeds:
        for embed in embeds[:4]:
            expect(embed.plot()).to_be_attached()
        expect(embeds[4].root.get_by_text("Waiting for Python")).to_be_attached()
        expect(page.locator("#mine")).to_be_focused()
        page.mouse.move(300, 300)
        # This frame is shorter than its content, so it scrolls first, and then the page does.
        for _ in range(60):
            if page.evaluate("scrollY"):
                break
            page.mouse.wheel(0, 100)
            page.wait_for_timeout(300)
        assert page.evaluate("scrollY") > 0
        assert not [url for url in requested if "wasm" in url]

        # The drag starts Python, and is kept although it ends outside the frame.
        first = embeds[0]
        for root in (page, first.root):
            root.locator("html").evaluate("() => scrollTo(0, 0)")
        page.mouse.move(*first.place(AGE[2], PRICE[2]))
        page.mouse.down()
        page.mouse.move(first.place(AGE[2], PRICE[2])[0], 5, steps=2)
        page.mouse.move(950, 5, steps=2)
        page.mouse.up()
        assert first.ready().stat("slope") > CIVICS["slope"] + 0.2
        assert len(page.workers) == 1

        page.locator("iframe").last.scroll_into_view_if_needed()
        embeds[4].ready().expect_stats(**STUDY)
        assert len(page.workers) == 2

        entries = page.evaluate("history.length")
        embeds[2].root.get_by_role("link", name=re.compile("^Next|Your own data")).click()
        embeds[2].ready()
        assert page.evaluate("history.length") == entries


def test_an_embed_keeps_its_own_work_apart_from_the_users(workbench, site, tmp_path):
    workbench.open_file("study.csv", STUDY_CSV)
    page = workbench.page.context.new_page()
    body = frame(f"{site}#/workbench?embed&v=1") + frame(f"{site}#/workbench")
    with course_page(page, tmp_path, body) as [embed, whole]:
        whole.ready().expect_stats(**CIVICS)
        embed.expect_stats(**CIVICS)
        embed.click("Swap axes").ready()
        page.reload()
        embed.ready().expect_stats(**line(PRICE, AGE))
        with page.context.expect_page() as opened:
            embed.root.get_by_role("link", name="Open in a new tab").click()
        App(opened.value).ready().expect_stats(**line(PRICE, AGE))
    workbench.page.reload()
    workbench.ready().expect_stats(**STUDY)


def test_embedded_steps_keep_their_own_answers_and_omitted_parts_are_dead(new_page, site, tmp_path):
    first, second = [one for one in routes.every_route() if "spread-of-x" in one][:2]
    query = query_of(omitted=["steps", "workbench"])
    body = frame(f"{site}#/{first}?embed&{query}") + frame(f"{site}#/{second}?embed&{query}")
    body += frame(f"{site}#/workbench?embed&{study_query(omitted=['opening', 'undo'])}")
    page = new_page(viewport={"width": 2400, "height": 800})
    with course_page(page, tmp_path, body) as [*steps, data]:
        for step in steps:
            step.click("Show the explanation").ready()
            expect(step.button("Open in the workbench")).to_have_count(0)
            title = step.root.get_by_role("heading", level=2).inner_text()
            step.button("Back to the question").press("PageDown")
            expect(step.settle().root.get_by_role("heading", level=2)).to_have_text(title)
        data.ready().click("Swap axes").button("Swap axes").press("Control+z")
        data.root.locator("body").evaluate(
            """body => {
                const given = new DataTransfer();
                given.setData("text/plain", "a,b\\n1,2\\n2,5\\n3,5");
                const init = { clipboardData: given, dataTransfer: given, bubbles: true };
                body.dispatchEvent(new ClipboardEvent("paste", init));
                given.items.add(new File([given.getData("text/plain")], "other.csv"));
                body.dispatchEvent(new DragEvent("drop", init));
            }"""
        )
        data.expect_stats(**line(SCORE, HOURS))
        page.reload()
        for step in steps:
            expect(step.button("Back to the question")).to_be_visible()
        data.ready().expect_stats(**line(SCORE, HOURS))


def test_handwritten_embeds_keep_their_answers_for_another_day(new_page, site, tmp_path):
    places = [one for one in routes.every_route() if "spread-of-x" in one][:2]
    body, first = "".join(frame(f"{site}#/{place}?embed") for place in places), new_page()
    with course_page(first, tmp_path, body) as steps:
        for step in steps:
            step.click("Show the explanation").ready()
    with course_page(first.context.new_page(), tmp_path, body) as steps:
        for step in steps:
            expect(step.button("Back to the question")).to_be_visible(timeout=PATIENCE_MS)


def test_in_the_strictest_frame_everything_works_or_offers_text(new_page, tmp_path):
    page, strict = new_page(), 'sandbox="allow-scripts"'
    with serving(SITE, AllowsAnyOrigin) as site:
        address = f"{site}#/workbench?embed&{study_query(title='Homework')}"
        body = frame(address, strict) + frame(f"{site}#/workbench", strict)
        with course_page(page, tmp_path, body) as [embed, whole]:
            expect(embed.root.get_by_text("Your work cannot be kept here")).to_be_visible()
            embed.ready().click("Swap axes").expect_stats(**line(SCORE, HOURS))
            embed.root.get_by_role("link", name="Open in a new tab").click()
            link = text_in(embed.root.get_by_role("dialog"), "Link")
            presentation, state, _ = contents_of(link)
            assert (presentation, state["x"]) == ({"title": "Homework"}, "1")
            inside = page.locator("iframe").first.element_handle().content_frame()
            assert violations(inside, page) == []
            embed.click("Close").click("Hand in")
            handed_in = contents_of(text_in(embed.root.get_by_role("dialog"), "Link"))
            assert (handed_in[0], handed_in[1]["x"]) == ({"title": "Homework"}, "1")
            assert violations(inside, page) == []

            whole.ready().click("Save offline copy").click("Nothing arrived?")
            expect(whole.root.get_by_role("dialog")).to_contain_text("tab of its own")
