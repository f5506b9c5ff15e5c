"""Browsers and servers for the tests. They run on `dist/`, so build first."""

import pytest
from playwright.sync_api import sync_playwright

from e2e.driver import App, serving
from sitebuild.checks import find_browser
from sitebuild.site import SITE


@pytest.fixture(scope="module")
def browser():
    """One for each file, so that a crash fails tests there and hides nothing elsewhere."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser()) as chromium,
    ):
        yield chromium


@pytest.fixture(scope="session")
def site():
    """The address of the built site."""
    with serving(SITE) as url:
        yield url


@pytest.fixture
def new_page(browser):
    """Open a page in a fresh browser profile. An uncaught error in it fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        )
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def workbench(new_page, site):
    return App(new_page()).open(f"{site}#/workbench")
