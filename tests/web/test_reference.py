from playwright.sync_api import expect

from tests.ledger.ledgers import LEDGER


def test_a_ledger_route_can_be_tried_from_the_reference(visit, server):
    page = visit(server.url, "docs")
    block = page.locator(".opblock", has=page.locator('[data-path="/budget/compare"]'))
    block.locator(".opblock-summary-control").click()
    block.locator('[data-property-name="files"] input[type=file]').set_input_files(LEDGER)
    block.get_by_role("button", name="Execute").click()
    expect(block.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")
