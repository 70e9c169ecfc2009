import pytest
from playwright.sync_api import expect

from inkledger.errors import LimitError
from inkledger.limits import Limits
from tests.web.actions import LEDGER, answer_zorblat, bar, button, download, drop, expect_total, tab

CLASSIFY = "**/budget/classify*"


def test_a_bad_cell_is_named_and_the_mended_file_replaces_it(visit, server):
    page = visit(server.url, expects=[422])
    drop(page, {"a.csv": LEDGER.replace("12000", "twelve")})
    expect(page.get_by_role("alert")).to_contain_text("twelve")
    drop(page, {"a.csv": LEDGER})
    expect(page.locator("#total")).to_have_text("$1,011,000.00")
    expect(page.locator(".file-name")).to_have_text(["a.csv"])


def test_a_hung_request_shows_progress_and_can_be_cancelled(page):
    page.route(CLASSIFY, lambda route: None)
    drop(page, {"a.csv": LEDGER})
    expect(page.get_by_role("progressbar", name="Labelling a.csv")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("You cancelled")
    page.route(CLASSIFY, lambda route: route.continue_())
    button(page, "Try again").click()
    expect(page.locator("#total")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_busy_server_is_waited_for(visit, server):
    page = visit(server.url, expects=[503])
    page.route(CLASSIFY, lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}))
    drop(page, {"a.csv": LEDGER})
    expect(page.get_by_role("progressbar", name="The server is busy")).to_be_visible()
    page.unroute(CLASSIFY)
    expect(page.locator("#total")).to_be_visible()


def test_a_file_is_sent_once_and_again_only_if_the_server_has_let_it_go(page):
    sent = []

    def relay(route):
        sent.append("digest" if 'name="kept"' in (route.request.post_data or "") else "file")
        if sent == ["digest", "digest"]:
            route.fulfill(status=409)
        else:
            route.continue_()

    page.route(CLASSIFY, relay)
    drop(page, {"a.csv": LEDGER})
    answer_zorblat(page)
    assert sent == ["digest", "digest", "file"]


def test_a_failed_download_or_answer_is_said_until_the_next_try_works(visit, server):
    page = visit(server.url, expects=[502])
    drop(page, {"a.csv": LEDGER})
    expect_total(page, "$1,011,000.00")
    page.route(CLASSIFY, lambda route: route.fulfill(status=502), times=1)
    button(page, "Download workbook").click()
    expect(page.get_by_role("alert")).to_contain_text("error 502")
    download(page, "Download workbook")
    expect(page.get_by_role("alert")).to_have_count(0)

    tab(page, "Review").click()
    page.route(CLASSIFY, lambda route: route.fulfill(status=502, body="<h1>Down</h1>"), times=1)
    button(page, "Accept").click()
    expect(page.get_by_role("alert")).to_contain_text("error 502")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    button(page, "Try again").click()
    expect(page.locator("#review-count")).to_contain_text("1 line answered")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_messages_name_no_option_or_setting(visit, server):
    page = visit(server.url, expects=[413, 422])
    drop(page, {"a.csv": LEDGER})
    tab(page, "Compare").click()
    page.get_by_label("Only lines with the words").fill("word " * 300)
    expect(page.locator("#compare-state")).to_contain_text("The search takes")

    with pytest.raises(LimitError, match="INKLEDGER_") as refusal:
        Limits().check("max_body_bytes", 10**12, "bytes")
    error = {"error": {"message": str(refusal.value)}}
    page.route("**/budget/plan", lambda route: route.fulfill(status=413, json=error))
    drop(page, {"b.csv": LEDGER + "Elm,Fuel,1\n"})
    expect(page.locator("#ledger-state")).to_contain_text("Whoever runs Inkledger can raise")
    expect(page.locator("#ledger-state")).not_to_contain_text("INKLEDGER")


def test_a_browser_that_keeps_nothing_says_so_and_still_works(visit, server):
    page = visit(server.url, locale="en-GB")  # With an option, the profile is not used again.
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
    heights = [link.bounding_box()["height"] for link in page.locator(".masthead a").all()]
    assert max(heights) < 40  # None is broken over two lines.
    long = "W" * 90
    drop(page, {f"{long}.csv": LEDGER.replace("Alder", long).replace("Account", f"Account {long}")})
    bar(page, "Student Transportation").click()
    check(".line")
    tab(page, "Compare").click()
    check(".verdict")
    tab(page, "Review").click()
    check(".cells")
    tab(page, "How it was read").click()
    check(".preview")
    drop(page, {f"{long} 2.csv": LEDGER.replace("Electricity", long)})
    tab(page, "Changes").click()
    page.locator("summary.move").first.click()
    check(".causes")
    tab(page, "One line").click()
    button(page, "Bus driver overtime").click()
    check(".odds")
    page.get_by_role("link", name="Digits").click()
    button(page, "Draw one for me").click()
    check(".neighbours")
    page.get_by_role("link", name="Numbers").click()
    button(page, "Draw one for me").click()
    check(".characters")
