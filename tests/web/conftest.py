import shutil
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from examgen.web import served
from tests.web.sites import Site

expect.set_options(timeout=30_000)


@pytest.fixture
def serve(school):
    with ExitStack() as stack:
        yield lambda *names: Site(
            stack.enter_context(served.Course([Path(name) for name in names or ["out"]]))
        )


@pytest.fixture
def at(monkeypatch):
    """Sets the server's clock to so many minutes after 09:00 UTC on 1 March 2030."""

    def set_clock(minutes):
        class Stopped(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime(2030, 3, 1, 9, tzinfo=UTC) + timedelta(minutes=minutes)

        monkeypatch.setattr(served, "datetime", Stopped)

    return set_clock


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium(playwright):
    with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        yield browser


@pytest.fixture
def device(chromium, school):
    """Gives a page in a browser of its own. It fails on a script error, or on any request to another host."""
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())

    def new(width=390, **options):
        context = chromium.new_context(viewport={"width": width, "height": 800}, locale="en", **options)
        stack.enter_context(context).on("page", watch)
        return context.new_page()

    with ExitStack() as stack:
        yield new
    assert faults == []


@pytest.fixture
def page(device):
    """On a phone's screen."""
    return device()
