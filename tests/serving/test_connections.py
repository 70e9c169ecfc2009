"""Ordinary clients that offer an upgrade, and connections that never finish asking."""

import json
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.servers import running_server

ROUTE = "/budget/predict_proba?top=1"
HEALTH = b"GET /health/live HTTP/1.1\r\nHost: test\r\n\r\n"


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("impatient"), stall_seconds=1) as server:
        yield server


@pytest.fixture
def connection(impatient):
    with socket.create_connection(("127.0.0.1", impatient.port), timeout=30) as opened:
        yield opened


def rows_file(folder, count):
    path = folder / "rows.json"
    path.write_text(json.dumps({"rows": [{"text": "Bus driver " * 50}] * count}))
    return path


def predictions_counted(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    printed = subprocess.run([program, *arguments], capture_output=True, check=True).stdout
    return [len(json.loads(line)["predictions"]) for line in printed.splitlines()]


def test_java_can_post(server, tmp_path):
    source = Path(__file__).with_name("Post.java")
    arguments = server.url + ROUTE, rows_file(tmp_path, 300)
    assert predictions_counted("java", source, *arguments) == [300, 300]


@pytest.mark.parametrize("header", ["Accept: */*", "Transfer-Encoding: chunked"])
@pytest.mark.parametrize("count", [1, 2500])  # Past a megabyte, curl waits for 100 Continue.
def test_curl_can_post_while_offering_http2(server, tmp_path, count, header):
    options = "-s", "--http2", "--noproxy", "*", "-w", "\n", "-H", header
    body, urls = f"@{rows_file(tmp_path, count)}", [server.url + ROUTE] * 2
    assert predictions_counted("curl", *options, "--data-binary", body, *urls) == [count, count]


def read_to_end(connection):
    received = b""
    try:
        while part := connection.recv(1 << 16):
            received += part
    except ConnectionResetError:
        pass
    return received


def test_a_request_behind_an_offer_is_answered_too(connection):
    offer = b"POST /budget/predict_proba HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n"
    last = HEALTH.replace(b"Host: test", b"Connection: close")
    connection.sendall(offer + b'Content-Length: 11\r\n\r\n{"rows":[]}' + last)
    assert read_to_end(connection).count(b"HTTP/1.1 200") == 2


@pytest.mark.parametrize(
    ("sent", "statuses"),
    [
        (b"", []),
        (HEALTH[:-2], [b"408"]),
        (HEALTH + HEALTH[:9], [b"200", b"408"]),
        (b"POST /nowhere HTTP/1.1\r\nContent-Length: 9\r\n\r\n{", [b"404"]),
        (b"CONNECT a:1 HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n", [b"400"]),
    ],
)
def test_an_unfinished_request_is_cut_off(connection, sent, statuses):
    connection.sendall(sent)
    assert [part[:3] for part in read_to_end(connection).split(b"HTTP/1.1 ")[1:]] == statuses


@pytest.mark.parametrize(("size", "pause"), [(1, 0.05), (100_000, 0)], ids=["trickle", "flood"])
def test_headers_cannot_go_on_for_ever(connection, size, pause):
    def go_on():
        for _ in range(600):
            connection.sendall(b"x" * size)
            time.sleep(pause)

    connection.sendall(b"GET / HTTP/1.1\r\nX-Long: ")
    with pytest.raises(ConnectionError):
        go_on()


def test_an_idle_connection_is_kept_between_requests(connection):
    connection.sendall(HEALTH)
    time.sleep(1.5)
    connection.sendall(HEALTH.replace(b"Host: test", b"Connection: close"))
    assert read_to_end(connection).count(b"HTTP/1.1 200") == 2
