import pytest
from playwright.sync_api import expect

from tests.web.actions import EXAMPLE, button


def opened(page, path):
    operation = page.locator(f'.opblock:has([data-path="{path}"])')
    operation.locator(".opblock-summary-control").click()
    # Swagger UI shows Execute a moment before it has loaded the operation behind it.
    operation.locator('.responses-table [data-code="200"]').wait_for()
    return operation


def test_every_example_in_the_reference_runs(visit, server, http):
    paths = http.get("/openapi.json").json()["paths"]
    page, asked = visit(server.url, locale="en-GB"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/docs")
    expect(page.locator(".opblock")).to_have_count(sum(map(len, paths.values())))

    # Routes for one version of a model have no example, since the version is the reader's own.
    for path in (path for path in paths if "{version}" not in path):
        operation = opened(page, path)
        bodies = paths[path].get("post", {}).get("requestBody", {}).get("content", {})
        if with_example := [kind for kind, body in bodies.items() if "example" in body]:
            operation.locator(".body-param-content-type select").select_option(with_example[0])
        operation.locator(".execute").click()
        status = operation.locator(".live-responses-table tbody .response-col_status")
        assert status.inner_text() == "200", path
        operation.locator(".opblock-summary-control").click()
    assert all(url.startswith((server.url, "blob:", "data:")) for url in asked)


@pytest.mark.parametrize("route", ["classify", "compare"])
def test_a_ledger_route_takes_a_chosen_file(visit, server, route):
    operation = opened(visit(server.url, "docs"), f"/budget/{route}")
    operation.locator('[data-property-name="files"] [type=file]').set_input_files(EXAMPLE)
    button(operation, "Execute").click()
    status = operation.locator(".live-responses-table tbody .response-col_status")
    expect(status).to_have_text("200")
