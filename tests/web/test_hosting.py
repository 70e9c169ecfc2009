"""The page and the API reference, as they are deployed: with a key, and under a path prefix."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.servers import running_server
from tests.web.actions import EXAMPLE, button, download, workbook_rows

KEY, PREFIX = "open-sésame", "/tools/inkledger"


@pytest.fixture(scope="module")
def guarded(browser, tmp_path_factory):
    """The address of a server with a key, behind a proxy that takes a prefix off each path."""

    class Proxy(BaseHTTPRequestHandler):
        def relay(self):
            if not self.path.startswith(f"{PREFIX}/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = [(name, value.encode("latin-1")) for name, value in self.headers.items()]
            path = self.path.removeprefix(PREFIX)
            answer = upstream.request(self.command, path, content=body, headers=headers)
            self.send_response_only(answer.status_code)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            return self.wfile.write(answer.content)

        do_GET = do_POST = relay  # noqa: N815

    class ProxyServer(ThreadingHTTPServer):
        request_queue_size = 64

    with (
        running_server(tmp_path_factory.mktemp("guarded"), api_key=KEY) as server,
        server.client() as upstream,
        ProxyServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever).start()
        yield f"http://127.0.0.1:{proxy.server_port}{PREFIX}"
        proxy.shutdown()


def give_key(page, key):
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")


def opened(page, path):
    operation = page.locator(f'.opblock:has([data-path="{path}"])')
    operation.locator(".opblock-summary-control").click()
    # Swagger UI shows Execute a moment before it has loaded the operation behind it.
    operation.locator('.responses-table [data-code="200"]').wait_for()
    return operation


def test_the_page_asks_for_the_key_once_and_works_under_a_prefix(visit, guarded):
    page = visit(guarded, expects=[401])
    give_key(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("did not accept")
    give_key(page, KEY)

    button(page, "Try the example").click()
    expect(page.locator("#total")).to_be_visible()
    page.reload()
    rows = workbook_rows(download(page, "Download workbook"))
    assert rows[0]["Function (predicted)"] == "Teacher Compensation"
    page.get_by_role("link", name="Digits").click()
    button(page, "Draw one for me").click()
    expect(page.locator(".outcome")).to_contain_text("Read as 3")

    page.get_by_role("link", name="API").click()
    expect(button(page, "Authorize")).to_be_visible()


def test_a_dismissed_prompt_comes_back_when_it_is_needed(visit, guarded):
    page = visit(guarded, expects=[401])
    button(page, "Cancel").click()
    button(page, "Try the example").click()
    give_key(page, KEY)
    expect(page.get_by_role("note")).to_contain_text("of its labels were right")


def test_every_example_in_the_reference_runs(visit, server, http):
    paths = http.get("/openapi.json").json()["paths"]
    page = visit(server.url, "docs")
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


def test_the_reference_takes_a_file(visit, server):
    page = visit(server.url, "docs")
    operation = opened(page, "/budget/classify")
    operation.get_by_label("Request content type").select_option("multipart/form-data")
    files = operation.locator('[data-property-name="files"]')
    if not files.locator("input").count():
        button(files, "Add").click()
    files.locator("[type=file]").set_input_files(EXAMPLE)
    button(operation, "Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"name": "ledger.csv"')
