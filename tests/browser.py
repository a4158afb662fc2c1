"""Chromium, driven as a person would use it."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.programs import need_program

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
CHROMIUMS = ("chromium-headless-shell", "chromium", "google-chrome")
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or need_program(*CHROMIUMS)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def blank_page(browser):
    """A tab that fails the test on a script error or a breach of the content security policy."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    faults = []
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield tab
    context.close()
    assert not faults


@pytest.fixture
def page_as(live_server, blank_page):
    """page_as(user, path) opens a page of the live test server. No worker runs: see run_jobs."""

    def open_page(user, path="/"):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
        blank_page.context.add_cookies([cookie])
        blank_page.goto(live_server.url + path)
        return blank_page

    return open_page


def assert_accessible(page):
    """No WCAG 2.2 AA violation that axe can find, and no sideways scrolling on a phone."""
    results = Axe().run(page, options={"runOnly": WCAG_AA, "resultTypes": ["violations"]})
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
    wide = page.viewport_size
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(wide)
    assert width <= PHONE["width"], f"{page.url} is {width} px wide on a phone"
