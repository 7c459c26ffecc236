"""Fixtures that drive one Chromium process against the shared `server`.

A test fails if one of its pages logs a console error or throws. Statuses 409 and 422 are expected;
allow other errors by pattern, as in `page.allowed_errors.append("ERR_CONNECTION_REFUSED")`.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from sessions_app.models import Crawl
from tests.support.browser import (
    LAPTOP_VIEWPORT,
    PHONE_VIEWPORT,
    create_crawl,
    open_dashboard,
    open_timeline,
)
from tests.support.factories import UserFactory
from tests.support.servers import create_session_cookie

# The headless shell runs the tests in half the processor time of the full browser.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser")
MISSING_MESSAGE = "No Chromium found. Put one on PATH, or run: uv run playwright install chromium"


@pytest.fixture(scope="package", autouse=True)
def browser():
    """Autouse: Playwright's event loop switches Django's connections, so it must start first."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django would otherwise reject queries from a thread with a running event loop.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        system_path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
        path = system_path or playwright.chromium.executable_path
        if not Path(path).exists():
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(MISSING_MESSAGE)
        expect.set_options(timeout=10_000)
        arguments = ["--disable-quic", "--disable-gpu"]
        chromium = playwright.chromium.launch(executable_path=path, args=arguments)
        yield chromium
        chromium.close()


@pytest.fixture(autouse=True)
def _fixed_seed(monkeypatch):
    """Gives the sample's crawls the same dice in every run, as `CrawlFactory` does for its own."""
    monkeypatch.setattr(Crawl._meta.get_field("seed"), "_get_default", lambda: "fixed")


@pytest.fixture
def page_factory(browser):
    """`page_factory(user=None, **options)` returns a page in a new context, signed in as `user`.

    `options` go to Playwright's `new_context`. Every page of the context, including later tabs,
    counts its full page loads in `load_count`.
    """
    contexts, pages = [], []

    def count_load(page, request):
        page.load_count += request.is_navigation_request() and not request.redirected_from

    def record_console_error(page, message):
        if message.type == "error":
            page.errors.append(message.text)

    def instrument_page(page):
        page.load_count, page.errors = 0, []
        page.allowed_errors = ["status of (409|422)"]
        page.on("request", lambda request: count_load(page, request))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda message: record_console_error(page, message))
        pages.append(page)

    def create_page(user=None, **options):
        defaults = {"viewport": LAPTOP_VIEWPORT, "color_scheme": "dark"}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.on("page", instrument_page)
        if user:
            name, value = create_session_cookie(user)
            context.add_cookies([{"name": name, "value": value, "url": "http://127.0.0.1"}])
        return context.new_page()

    yield create_page
    unexpected_errors = [
        error
        for page in pages
        for error in page.errors
        if not any(re.search(pattern, error) for pattern in page.allowed_errors)
    ]
    for context in contexts:
        context.close()
    assert not unexpected_errors


@pytest.fixture
def page(page_factory):
    """A blank page with no session."""
    return page_factory()


@pytest.fixture
def gm(server):
    """A non-staff user on `server`, with no campaigns."""
    return UserFactory()


@pytest.fixture
def gm_page(gm, page_factory):
    """A blank page signed in as `gm`."""
    return page_factory(gm)


@pytest.fixture
def crawl(gm):
    return create_crawl(gm)


@pytest.fixture
def dashboard_page(gm_page, server, crawl):
    return open_dashboard(gm_page, server, crawl)


@pytest.fixture
def player_page(server, crawl, page_factory):
    return open_timeline(page_factory(viewport=PHONE_VIEWPORT), server, crawl)
