"""Real Chromium, for the tests, the benchmark and the README's picture."""

import contextlib
import os
import shutil

from playwright.sync_api import sync_playwright

NO_BROWSER = "Chromium is not on PATH, and INKLEDGER_CHROMIUM does not name it"
# The headless shell has no browser window to keep up, and takes half the processor time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--disable-gpu", "--disable-quic"]  # Playwright turns off background networking itself.


def find_chromium():
    return os.environ.get("INKLEDGER_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), None
    )


@contextlib.contextmanager
def chromium():
    if not find_chromium():
        raise SystemExit(f"{NO_BROWSER}.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        with contextlib.closing(browser):
            yield browser
