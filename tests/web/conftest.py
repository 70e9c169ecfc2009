import contextlib

import pytest
from playwright.sync_api import expect

from tests.web.browser import NO_BROWSER, chromium, find_chromium

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip(NO_BROWSER)
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Open a page in a new profile. It must log no error and ask for nothing outside `root`.

    The browser logs every refusal as an error, so a test names the statuses that it `expects`.
    """
    faults = []

    def open_page(root, path="", *, expects=(), **options):
        def on_console(message):
            expected = any(f"{status} (" in message.text for status in expects)
            if message.type == "error" and not expected:
                faults.append(message.text)

        def on_request(request):
            if not request.url.startswith((f"{root}/", "blob:", "data:")):
                faults.append(f"Outside request: {request.url}")

        context = contexts.enter_context(browser.new_context(**options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        page = context.new_page()
        page.goto(f"{root}/{path}")
        return page

    with contextlib.ExitStack() as contexts:
        yield open_page
    assert not faults


@pytest.fixture
def page(visit, server):
    return visit(server.url)
