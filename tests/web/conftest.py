import contextlib

import pytest
from playwright.sync_api import expect

from tests.web.browser import NO_BROWSER, chromium, find_chromium

PATIENCE_MS = 60_000
# It only asks for a file to be sent again.
NOT_KEPT = 409
expect.set_options(timeout=PATIENCE_MS)


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip(NO_BROWSER)
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def spare_pages():
    """Pages that earlier tests have done with. Wiping one is far quicker than a new profile."""
    return []


@pytest.fixture
def visit(browser, spare_pages):
    """Open a page in an empty profile. It must log no error.

    The browser logs every refusal as an error, so a test names those that it `expects`. The
    page's Content-Security-Policy makes an error of any request to another host.
    """
    faults = []

    def open_page(root, path="", *, expects=(), **options):
        def on_console(message):
            expected = any(f" {status}" in message.text for status in (NOT_KEPT, *expects))
            # The browser looks for this by itself, on whatever a test visits between pages.
            expected |= message.location["url"].endswith("/favicon.ico")
            if message.type == "error" and not expected:
                faults.append(message.text)

        if spare_pages and not options:
            page = spare_pages.pop()
        else:
            # Animations would take more of the processor than all the rest.
            page = browser.new_context(reduced_motion="reduce", **options).new_page()
        if options:
            cleanup.callback(page.context.close)
        else:
            cleanup.callback(lambda: spare_pages.append(wiped(page, root)))
        listeners = {"console": on_console, "pageerror": lambda error: faults.append(error.stack)}
        for event, listener in listeners.items():
            page.on(event, listener)
            cleanup.callback(page.remove_listener, event, listener)
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{root}/{path}")
        return page

    with contextlib.ExitStack() as cleanup:
        yield open_page
    assert not faults


def wiped(page, root):
    for other in page.context.pages[1:]:
        other.close()
    page.context.set_offline(False)
    page.unroute_all(behavior="ignoreErrors")
    page.goto(f"{root}/static/icon.svg")
    page.evaluate("""async () => {
        sessionStorage.clear();
        for (const { name } of await indexedDB.databases()) indexedDB.deleteDatabase(name);
    }""")
    return page


@pytest.fixture
def page(visit, server):
    return visit(server.url)
