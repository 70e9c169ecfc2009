"""The web page in Chromium: the time from a file's choice to its chart, and the longest frame."""

import shutil
import statistics

from scripts.bench.ledger import renumbered_copies
from tests.web.actions import EXAMPLE, choose
from tests.web.browser import chromium, find_chromium

WATCH_FRAMES = """() => {
    let last = performance.now();
    window.longestFrame = 0;
    addEventListener("change", () => (window.chosenAt ??= performance.now()), true);
    requestAnimationFrame(function tick() {
        longestFrame = Math.max(longestFrame, performance.now() - last);
        last = performance.now();
        requestAnimationFrame(tick);
    });
}"""
# Playwright's own waits look only twice a second.
# The steps are taken inside the page too, so that the driver's own delays are not timed.
UNTIL_SHOWN = """async ([clicks, selector]) => {
    const start = clicks.length ? performance.now() : window.chosenAt;
    for (const control of clicks) document.querySelector(control).click();
    const deadline = Date.now() + 600_000;
    while (!document.querySelector(selector)) {
        if (Date.now() > deadline) throw new Error(`${selector} never appeared.`);
        await new Promise(requestAnimationFrame);
    }
    return (performance.now() - start) / 1000;
}"""
RUNS = 3
DISTRICTS = {
    "Dayton workbook": ("dayton_2024_report.xlsx", "2024-2025 Proposed"),
    "Chicago": ("chicago_positions_2019.csv", "FTE Annual Salary"),
}


def cases(bench):
    measure(bench, "example", EXAMPLE)
    for name, (file, amount) in DISTRICTS.items() if bench.data else ():
        measure(bench, name, bench.data / "districts" / file, amount)
    if bench.data:
        file, amount = DISTRICTS["Chicago"]
        path = bench.folder / "ten-chicagos.csv"
        path.write_bytes(renumbered_copies(bench.data / "districts" / file, 10))
        measure(bench, "Chicago ten times over", path, amount)


def large_cases(bench):
    """The page has none beyond those above."""


def measure(bench, name, path, amount=None):
    if not (find_chromium() and bench.wants(f"Page, {name}")):
        return
    with chromium() as browser:
        url = str(bench.http.base_url)
        visit(browser, url, EXAMPLE, None)  # The server's helper process starts on first use.
        # Under a new name each time, or the server would have the file's labels already.
        copies = [bench.folder / f"{run}-{path.name}" for run in range(RUNS)]
        visits = [visit(browser, url, shutil.copy(path, copy), amount) for copy in copies]
    for step in visits[0]:
        seconds = statistics.median(times[step] for times in visits)
        bench.report(f"Page, {name}: {step}", seconds)


def visit(browser, url, path, amount):
    times = {}
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        page.evaluate(WATCH_FRAMES)

        def until(selector, *clicks):
            return page.evaluate(UNTIL_SHOWN, [clicks, selector])

        choose(page, "Choose files", path)
        # The time that a person takes to answer a question is left out.
        times["chart on screen"] = until("#questions form" if amount else "#spending .bar")
        if amount:
            page.locator("#questions").get_by_label(amount, exact=True).check()
            times["chart on screen"] += until("#spending .bar", "#questions button")
        times["a bar's lines"] = until(".lines-total", "#spending .bar")
        times["groups compared"] = until("#compare .bar", "#compare-tab")
        until(".offer", "#review-tab")
        # The second likeliest class, so that money moves.
        clicks = [".offer + .offer", "#review .primary"]
        times["totals after an answer"] = until("#review .moved", *clicks)
        times["longest frame"] = page.evaluate("longestFrame") / 1000
    return times
