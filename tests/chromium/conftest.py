"""The pages in a real browser. Each test also fails on an error in the console."""

import os
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.chromium.browsing import People, log_in
from tests.support.chromium import CHROMIUM, launch
from tests.support.installation import wait_for

#: A page that refuses, and a request that a later one took the place of.
EXPECTED = re.compile("status of 40|^htmx:(afterRequest|sendAbort)")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM or os.environ.get("CI")):
        pytest.skip("No Chromium is on the PATH.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def people(served):
    return People.new(served)


@pytest.fixture(scope="module")
def demo(served):
    people = People.new(served, "--superuser")
    served.arrange("demo", "--team", people.name)
    with people.client("admin") as client:
        wait_for(lambda: client.get_run("deploy-0977").state == "done" and not client.stats().pending)
    return people


@pytest.fixture(scope="module")
def team(people):
    with people.client("admin") as client:
        yield client


@pytest.fixture(scope="module")
def bot(people):
    with people.client("agent") as client:
        yield client


@pytest.fixture
def visitor(browser, served):
    """Opens a page in a browser of its own, where nobody is logged in."""
    windows, errors = [], []

    def open_page(address, **options):
        windows.append(browser.new_context(base_url=served.url, **options))
        page = windows[-1].new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(f"{message.text} {page.url}"))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        return page

    yield open_page
    for window in windows:
        window.close()
    assert [error for error in errors if not EXPECTED.search(str(error))] == []


@pytest.fixture
def page(visitor, people):
    """Logged in as the admin. A file's tests share the session, since checking a password takes half a second."""
    page = visitor("/", storage_state={"cookies": people.cookies})
    if "/accounts/login/" in page.url:
        log_in(page, people.name)
        people.cookies = page.context.cookies()
    return page
