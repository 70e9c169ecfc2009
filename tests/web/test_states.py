from playwright.sync_api import expect

from tests.web.actions import LEDGER, answer_zorblat, bar, button, drop, tab

CLASSIFY = "**/budget/classify*"


def test_a_bad_cell_is_named_and_the_mended_file_replaces_it(visit, server):
    page = visit(server.url, expects=[422])
    drop(page, {"a.csv": LEDGER.replace("12000", "twelve")})
    expect(page.get_by_role("alert")).to_contain_text("twelve")
    drop(page, {"a.csv": LEDGER})
    expect(page.locator("#total")).to_have_text("$1,011,000.00")
    expect(page.locator(".file-name")).to_have_text(["a.csv"])


def test_slow_work_shows_progress(page):
    held = []
    page.route(CLASSIFY, lambda route: held.append(route))
    drop(page, {"a.csv": LEDGER})
    expect(page.get_by_role("progressbar", name="Labelling a.csv")).to_be_visible()
    held[0].continue_()
    expect(page.locator("#total")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_busy_server_is_waited_for(visit, server):
    page = visit(server.url, expects=[503])
    page.route(
        CLASSIFY, lambda route: route.fulfill(status=503, headers={"Retry-After": "2"}), times=1
    )
    drop(page, {"a.csv": LEDGER})
    expect(page.get_by_role("progressbar", name="The server is busy")).to_be_visible()
    expect(page.locator("#total")).to_be_visible()


def test_an_answer_given_while_the_server_is_down_is_not_lost(visit, server):
    page = visit(server.url, expects=[502])
    drop(page, {"a.csv": LEDGER})
    tab(page, "Review").click()
    page.route(CLASSIFY, lambda route: route.fulfill(status=502, body="<h1>Down</h1>"), times=1)
    button(page, "Accept").click()
    expect(page.get_by_role("alert")).to_contain_text("error 502")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    button(page, "Try again").click()
    expect(page.locator("#review-count")).to_contain_text("1 line answered")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_browser_that_keeps_nothing_says_so_and_still_works(page):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("will not keep your work")
    drop(page, {"a.csv": LEDGER})
    answer_zorblat(page)


def test_no_view_is_wider_than_a_small_phone(visit, server):
    page = visit(server.url, viewport={"width": 320, "height": 600})

    def check(selector):
        expect(page.locator(selector).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, selector

    check("#welcome")
    long = "W" * 90
    drop(page, {f"{long}.csv": LEDGER.replace("Alder", long).replace("Account", f"Account {long}")})
    bar(page, "Student Transportation").click()
    check(".line")
    tab(page, "Compare").click()
    check(".verdict")
    tab(page, "Review").click()
    check(".wording")
    tab(page, "One line").click()
    button(page, "Bus driver overtime").click()
    check(".odds")
    page.get_by_role("link", name="Digits").click()
    button(page, "Draw one for me").click()
    check(".neighbours")
