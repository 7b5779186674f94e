"""One server, started by `./run` on the tests' cache, and a fresh Chromium tab for each test."""

import os
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, new_tab, server

# On an empty cache, a page waits for the preparation.
expect.set_options(timeout=60_000 if "KINDOF_TEST_HOME" in os.environ else 400_000)


@pytest.fixture(scope="package")
def url(home):
    with server() as running:
        yield running.url


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, url):
    """Open a page. Afterwards, check that it raised nothing and asked no other host for anything."""
    pages, hosts = [], set()

    def visit(path="", at=url):
        pages.append(page := new_tab(browser, "about:blank"))
        page.on("request", lambda request: hosts.add(urlparse(request.url).hostname))
        page.goto(f"{at}/{path}")
        return page

    yield visit
    crashes = sum(page.get_by_test_id("stException").count() for page in pages if not page.is_closed())
    for page in pages:
        page.close()
    assert not crashes
    assert hosts <= {"localhost", None}
