"""The web page in Chromium: the time from a file's choice to its chart, and the longest frame."""

import statistics
import time

from tests.web.actions import EXAMPLE, button, choose, choose_amount, tab
from tests.web.browser import chromium, find_chromium

WATCH_FRAMES = """() => {
    let last = performance.now();
    window.longestFrame = 0;
    requestAnimationFrame(function tick() {
        longestFrame = Math.max(longestFrame, performance.now() - last);
        last = performance.now();
        requestAnimationFrame(tick);
    });
}"""
# Playwright's own waits look only twice a second.
UNTIL_SHOWN = """async (selector) => {
    const deadline = Date.now() + 600_000;
    while (!document.querySelector(selector)) {
        if (Date.now() > deadline) throw new Error(`${selector} never appeared.`);
        await new Promise(requestAnimationFrame);
    }
}"""
DISTRICTS = {
    "Dayton workbook": ("dayton_2024_report.xlsx", "2024-2025 Proposed"),
    "Chicago": ("chicago_positions_2019.csv", "FTE Annual Salary"),
}


def cases(bench):
    measure(bench, "example", EXAMPLE)
    for name, (file, amount) in DISTRICTS.items() if bench.data else ():
        measure(bench, name, bench.data / "districts" / file, amount)


def large_cases(bench):
    if bench.data:
        file, amount = DISTRICTS["Chicago"]
        header, lines = (bench.data / "districts" / file).read_bytes().split(b"\n", 1)
        path = bench.folder / "ten-chicagos.csv"
        path.write_bytes(header + b"\n" + lines * 10)
        measure(bench, "Chicago ten times over", path, amount, runs=1)


def measure(bench, name, path, amount=None, runs=3):
    if not (find_chromium() and bench.wants(f"Page, {name}")):
        return
    with chromium() as browser:
        visits = [visit(browser, str(bench.http.base_url), path, amount) for _ in range(runs)]
    for step in visits[0]:
        seconds = statistics.median(times[step] for times in visits)
        bench.report(f"Page, {name}: {step}", seconds)


def visit(browser, url, path, amount):
    def open_file():
        choose(page, "Choose files", path)
        if amount:
            page.evaluate(UNTIL_SHOWN, ".ticks")
            choose_amount(page, amount)

    def answer():
        tab(page, "Review").click()
        button(page, "Accept").click()

    steps = {
        "chart on screen": (open_file, "#spending .bar"),
        "a bar's lines": (lambda: page.locator("#spending .bar").first.click(), ".line"),
        "groups compared": (lambda: tab(page, "Compare").click(), "#compare .bar"),
        "totals after an answer": (answer, "#review .moved"),
    }
    times = {}
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        page.evaluate(WATCH_FRAMES)
        for step, (act, result) in steps.items():
            start = time.perf_counter()
            act()
            page.evaluate(UNTIL_SHOWN, result)
            times[step] = time.perf_counter() - start
        times["longest frame"] = page.evaluate("longestFrame") / 1000
    return times
