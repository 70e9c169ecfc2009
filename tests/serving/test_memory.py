"""Work is admitted by the memory that it needs, and the ledger process is held to its share."""

import asyncio
import io
import json
import socket
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection

import psutil
import pytest
from PIL import Image

from inkledger.catalog import current_model
from inkledger.errors import BusyError, LimitError
from inkledger.kinds import BUDGET
from inkledger.limits import MEGABYTE
from inkledger.serving.ledger_process import LedgerProcess, LedgerWorkError
from inkledger.serving.memory import Claim, Memory
from inkledger.settings import Settings
from tests.servers import running_server, wait_until
from tests.serving import ledger_jobs


def memory_of(megabytes, **settings):
    memory = Memory(Settings(**settings))
    memory.room = memory.room_for_job = megabytes * MEGABYTE
    return memory


def test_work_waits_until_there_is_room_and_no_longer_than_its_patience():
    async def story():
        memory = memory_of(100, max_wait_seconds=0.3)
        first, second, third = (Claim(memory) for _ in range(3))
        await first.wait_for(70 * MEGABYTE)
        waiting = asyncio.create_task(second.wait_for(70 * MEGABYTE))
        await asyncio.sleep(0)
        assert not waiting.done()
        first.set(0)
        await waiting
        with pytest.raises(BusyError):
            await third.wait_for(70 * MEGABYTE)
        with pytest.raises(LimitError, match="INKLEDGER_MAX_MEMORY_BYTES"):
            await third.wait_for(101 * MEGABYTE)
        assert memory.claimed == 70 * MEGABYTE

    asyncio.run(story())


def test_only_as_many_spare_claims_are_ended_as_the_work_needs():
    memory, ended = memory_of(100), []
    for megabytes in (20, 50, 30):
        (claim := Claim(memory)).set(megabytes * MEGABYTE)
        memory.spare[claim] = 0, partial(ended.append, megabytes)
    assert not Claim(memory).grow_to(101 * MEGABYTE)
    assert Claim(memory).grow_to(60 * MEGABYTE)
    assert ended == [50, 30]


@pytest.fixture
def run(models):
    """Does work in one ledger process, which has 700 MB."""
    memory, model = memory_of(700), current_model(BUDGET, Settings())
    process = LedgerProcess(memory)
    with asyncio.Runner() as runner:
        yield lambda work: runner.run(process.run(model, work, 0))
        process.stop()
    assert memory.claimed == 0


def test_a_job_may_outgrow_the_guess_but_not_the_limit(run):
    assert run(partial(ledger_jobs.hold, 400)) == 400
    with pytest.raises(LimitError, match="700 MB"):
        run(partial(ledger_jobs.hold, 750))


def test_a_killed_helper_is_replaced_and_its_job_done_again(run, tmp_path):
    assert run(partial(ledger_jobs.die_unless_marked, tmp_path / "mark")).startswith("built-in")
    idle = run(ledger_jobs.process_id)
    psutil.Process(idle).kill()
    assert run(ledger_jobs.process_id) != idle
    with pytest.raises(BusyError):
        run(partial(ledger_jobs.die_unless_marked, None))


def test_a_fault_in_the_helper_gives_its_place_and_not_its_words(run):
    with pytest.raises(LedgerWorkError, match=r"in fail.*KeyError") as raised:
        run(ledger_jobs.fail)
    assert "words" not in str(raised.value)


def test_a_picture_is_admitted_by_what_decoding_it_will_take(tmp_path):
    def blank(side):
        Image.new("L", (side, side), 255).save(
            content := io.BytesIO(), "WEBP", lossless=True, method=0
        )
        return content.getvalue()

    with (
        running_server(tmp_path, max_memory_bytes=700 * MEGABYTE) as server,
        server.client(headers={"Content-Type": "image/webp"}) as http,
    ):
        assert http.post("/digits/predict", content=blank(2500)).status_code == 200
        refusal = http.post("/digits/predict", content=blank(5000))
    assert (refusal.status_code, "MAX_MEMORY_BYTES" in refusal.text) == (413, True)


def test_clients_that_never_read_give_way_to_work(tmp_path):
    batch = json.dumps({"rows": [{}] * 10_000}).encode()
    ledger = "Account,Amount\n" + "Textbooks,120.50\nBus fuel,80.25\n" * 10_000
    settings = {"max_memory_bytes": 1150 * MEGABYTE, "stall_seconds": 600}
    with running_server(tmp_path, **settings) as server, ExitStack() as stack:
        for _ in range(16):
            deaf = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port)))
            deaf.request("POST", "/budget/predict_proba", batch)
            assert deaf.sock.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
        with server.client() as http:
            assert http.post("/budget/compare", content=ledger).status_code == 200
        wait_until(lambda: '"status":499' in server.log.read_text(), seconds=10)
