from playwright.sync_api import expect

from tests.web.actions import EXAMPLE


def test_the_reference_needs_no_other_host_and_its_form_takes_a_chosen_file(visit, server):
    page, asked = visit(server.url, "static/icon.svg", locale="en-GB"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/docs")
    operation = page.locator('.opblock:has([data-path="/budget/compare"])')
    operation.locator(".opblock-summary-control").click()
    operation.locator('[data-property-name="files"] [type=file]').set_input_files(EXAMPLE)
    operation.locator(".execute").click()
    status = operation.locator(".live-responses-table tbody .response-col_status")
    expect(status).to_have_text("200")
    assert all(url.startswith((server.url, "blob:", "data:")) for url in asked)
