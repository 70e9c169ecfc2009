"""Too much work, and clients that stall."""

import json
import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psutil
import pytest

from inkledger.client import Client, ServiceError
from tests.servers import running_server, wait_until

ROUTE = "/budget/predict_proba"
ROW = {"rows": [{"text": "Textbooks"}]}
BATCH = json.dumps({"rows": [{"text": f"Bus driver route {n}"} for n in range(10_000)]}).encode()


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    settings = {"max_waiting_jobs": 1, "max_ledger_bytes": 100_000, "stall_seconds": 2}
    with running_server(tmp_path_factory.mktemp("cramped"), **settings) as server:
        yield server


def begin_upload(server, size):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.putrequest("POST", ROUTE)
    connection.putheader("Content-Length", size)
    connection.endheaders()
    return connection


def is_refused_unsent(server, size):
    with closing(begin_upload(server, size)) as connection:
        return bool(select.select([connection.sock], [], [], 0.2)[0])


def test_past_capacity_batches_are_refused_and_small_requests_are_not(cramped):
    with cramped.client() as http, ThreadPoolExecutor(8) as pool:
        batches = [pool.submit(http.post, ROUTE, content=BATCH) for _ in range(8)]
        while not all(batch.done() for batch in batches):
            assert http.post(ROUTE, json=ROW).status_code == 200
            assert http.get("/health/ready").status_code == 200
        responses = [batch.result() for batch in batches]
        assert {response.status_code for response in responses} == {200, 503}
        assert {r.headers["Retry-After"] for r in responses if r.status_code == 503} == {"1"}
        assert http.post(ROUTE, content=BATCH).status_code == 200
        assert 'inkledger_refusals_total{reason="busy"}' in http.get("/metrics").text


def test_stalled_upload_times_out(cramped):
    with closing(begin_upload(cramped, 1000)) as connection:
        connection.send(b'{"rows"')
        response = connection.getresponse()
        assert (response.status, response.getheader("Connection")) == (408, "close")


def test_a_client_is_not_blamed_for_a_pause_of_the_server(cramped):
    body, worker = json.dumps(ROW).encode(), psutil.Process(cramped.process.pid)
    with closing(begin_upload(cramped, len(body))) as connection:
        time.sleep(0.2)
        worker.suspend()
        time.sleep(2.5)
        connection.send(body)
        worker.resume()
        assert connection.getresponse().status == 200


def test_trickling_upload_times_out(cramped):
    with closing(begin_upload(cramped, 1000)) as connection:
        connection.sock.settimeout(0.25)
        answer = b""
        for _ in range(100):
            connection.send(b" ")
            try:
                answer = connection.sock.recv(100)
                break
            except TimeoutError:
                continue
        assert answer.startswith(b"HTTP/1.1 408")


def test_body_past_the_limit_is_refused_before_it_is_sent(server):
    with closing(begin_upload(server, 10**10)) as connection:
        assert connection.getresponse().status == 413


def test_a_classified_ledger_comes_back_though_it_is_past_the_limit(cramped):
    ledger = b"Account,Amount\n" + b"Textbooks,120.50\nBus fuel,80.25\n" * 1000
    with cramped.client(params={"format": "csv"}) as http:
        classified = http.post("/budget/classify", content=ledger).raise_for_status().content
        assert len(classified) > 200_000
        for body in {"content": classified}, {"files": {"files": ("a.csv", classified)}}:
            assert http.post("/budget/classify", **body).status_code == 200
        refusal = http.post("/budget/classify", content=ledger + ledger[15:] * 9)
    assert (refusal.status_code, "100,000" in refusal.text) == (413, True)


def test_bytes_in_flight_are_bounded_and_the_client_waits_its_turn(tmp_path):
    rows = [{"text": "Textbooks " * 100}] * 100
    with (
        running_server(tmp_path, max_bytes_in_flight=350_000, stall_seconds=600) as server,
        Client(server.url, retries=0) as impatient,
        Client(server.url, retries=100) as patient,
        server.client() as http,
        ThreadPoolExecutor(1) as pool,
    ):
        with closing(begin_upload(server, 340_000)) as hog:
            hog.send(b" " * 330_000)
            wait_until(lambda: is_refused_unsent(server, 100_000), seconds=60)
            assert http.post(ROUTE, json=ROW).status_code == 200
            with pytest.raises(ServiceError, match="busy"):
                impatient.predict_budget(rows)
            waiting = pool.submit(patient.predict_budget, rows)
            time.sleep(0.5)
            assert not waiting.done()
        assert len(waiting.result().predictions) == 100


def test_client_that_never_reads_its_answer_is_dropped(tmp_path):
    with (
        running_server(tmp_path, stall_seconds=1, min_bytes_per_second=10**9) as server,
        closing(begin_upload(server, len(BATCH))) as connection,
    ):
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.send(BATCH)
        wait_until(lambda: '"status":499' in server.log.read_text(), seconds=60)
        ours = connection.sock.getsockname()
        wait_until(lambda: ours not in [each.raddr for each in server.sockets()], seconds=10)


@pytest.fixture
def queue_is_full(cramped):
    with cramped.client() as http, ThreadPoolExecutor(4) as pool:
        stop = threading.Event()

        def keep_sending():
            while not stop.is_set():
                http.post(f"{ROUTE}?top=1", content=BATCH)

        for _ in range(4):
            pool.submit(keep_sending)
        yield
        stop.set()


@pytest.mark.usefixtures("queue_is_full")
def test_a_full_queue_refuses_before_a_body_is_sent_or_parsed(cramped):
    wait_until(lambda: is_refused_unsent(cramped, len(BATCH)), seconds=60)
    with cramped.client() as http:
        # Small enough to arrive with its headers. Parsed, it would get a 422.
        wait_until(lambda: http.post(ROUTE, content=BATCH[:40_000]).status_code == 503, seconds=60)


def test_a_crowd_of_single_requests_is_answered(cramped):
    worker = psutil.Process(cramped.process.pid)
    with ExitStack() as stack:
        crowd = [HTTPConnection("127.0.0.1", cramped.port, timeout=60) for _ in range(600)]
        for connection in crowd:
            stack.callback(connection.close)
            connection.request("GET", "/health/ready")
            connection.getresponse().read()
        worker.suspend()  # So that all of them arrive at once.
        for connection in crowd:
            connection.request("POST", ROUTE, json.dumps(ROW))
        worker.resume()
        assert {connection.getresponse().status for connection in crowd} == {200}
