"""The page as it is deployed: with a key, and under a path prefix."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.servers import running_server
from tests.web.actions import button, csv_rows, download, drop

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


def test_the_page_asks_for_the_key_once_and_works_under_a_prefix(visit, guarded):
    page = visit(guarded, expects=[401])
    give_key(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("did not accept")
    give_key(page, KEY)

    button(page, "Try the example").click()
    expect(page.locator("#total")).to_be_visible()
    page.reload()
    rows = csv_rows(download(page, "Download as CSV"))
    assert rows[0]["Function (predicted)"] == "Teacher Compensation"
    page.get_by_role("link", name="Digits").click()
    button(page, "Draw one for me").click()
    expect(page.locator(".outcome")).to_contain_text("Read as 3")

    with page.context.expect_page() as reference:
        page.get_by_role("link", name="API").click()
    expect(button(reference.value, "Authorize")).to_be_visible()
    expect(page.locator(".outcome")).to_contain_text("Read as 3")


def test_many_pictures_make_one_prompt(visit, guarded):
    page = visit(guarded, "#digits", expects=[401])
    button(page, "Cancel").click()
    drop(page, {f"{n}.png": b"never read" for n in range(20)})
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Not read")).to_have_count(20)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_dismissed_prompt_comes_back_and_a_late_refusal_does_not_blame_the_key(visit, guarded):
    page, held = visit(guarded, "#digits", expects=[401]), []
    button(page, "Cancel").click()
    page.route("**/digits/predict*", lambda route: held.append(route), times=1)
    button(page, "Draw one for me").click()
    page.get_by_role("link", name="Budget").click()
    button(page, "Try the example").click()
    give_key(page, KEY)
    expect(page.get_by_role("note")).to_contain_text("of its labels were right")

    held[0].fulfill(status=401)
    expect(page.locator(".outcome")).to_contain_text("Read as 3")
