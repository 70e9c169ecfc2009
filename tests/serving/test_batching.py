"""Requests that share a call of the model must not notice each other."""

import asyncio
import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psutil

from inkledger.serving.batching import Batcher
from tests.samples import bitmap

BUDGET, DIGITS = "/budget/predict_proba", "/digits/predict"
REQUESTS = [
    (DIGITS, {"images": [bitmap(7), bitmap(1)]}),
    (BUDGET, {"rows": [{"id": 1, "text": "Bus driver"}, {"text": "Nurse"}]}),
    (DIGITS, {"images": [bitmap(2)]}),
    (f"{BUDGET}?top=1", {"rows": [{"text": "Textbooks"}]}),
    (BUDGET, {"rows": []}),
    (BUDGET, {"rows": [{"id": 2, "text": "Electricity"}]}),
]
FAULTY = (DIGITS, {"images": [bitmap(7), "0101\n01"]})


def answers_when_sent_together(server, requests):
    worker = psutil.Process(server.process.pid)
    with ExitStack() as stack:
        connections = [
            stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port))) for _ in requests
        ]
        for connection in connections:
            connection.request("GET", "/health/live")
            connection.getresponse().read()
        worker.suspend()
        try:
            for connection, (path, body) in zip(connections, requests, strict=True):
                connection.request("POST", path, json.dumps(body))
        finally:
            worker.resume()
        return [json.load(connection.getresponse()) for connection in connections]


def test_pooled_answers_are_the_lone_answers(server, http):
    for requests in REQUESTS, [*REQUESTS, FAULTY]:
        alone = [http.post(path, json=body).json() for path, body in requests]
        assert answers_when_sent_together(server, requests) == alone
    assert alone[-1]["error"]["row"] == 1


def run_together(work, batches):
    async def together():
        batcher = Batcher()
        runs = (batcher.run("key", work, items) for items in batches)
        return await asyncio.gather(*runs, return_exceptions=True)

    return asyncio.run(together())


def test_requests_that_arrive_together_share_one_call():
    calls = []

    def double(items):
        calls.append(list(items))
        return [2 * item for item in items]

    assert run_together(double, [[1, 2], [3], [4]]) == [[2, 4], [6], [8]]
    assert calls == [[1, 2, 3, 4]]


def test_a_fault_of_the_model_is_not_hidden_by_trying_again():
    def only_alone(items):
        if len(items) > 1:
            raise IndexError
        return items

    assert isinstance(run_together(only_alone, [[1], [2]])[0], IndexError)
