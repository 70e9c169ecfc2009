import weakref

import pytest

from inkledger.api.payloads.ledger_memory import LedgerMemory, NotKeptError
from inkledger.limits import Limits
from tests.ledger.ledgers import LEDGER, books
from tests.servers import wait_until


@pytest.fixture
def read(budget_model):
    def read_example():
        example = books(budget_model, LEDGER.read_text())
        example.labelled()
        return example

    return read_example


def test_the_least_lately_used_makes_room(read):
    memory, size = LedgerMemory(), read().size()
    assert size > LEDGER.stat().st_size
    limits = Limits(max_kept_ledger_bytes=2 * size)
    for key in "abac":
        memory.keep(key, memory.take(key) or read(), [key], limits)
    assert [bool(memory.take(key)) for key in "abc"] == [True, False, True]


def test_nothing_is_kept_past_the_bound(read):
    memory = LedgerMemory()
    memory.keep("a", read(), ["a"], Limits(max_kept_ledger_bytes=0))
    with pytest.raises(NotKeptError):
        memory.source("a", "a.csv")


def test_a_ledger_is_let_go_with_no_further_request(read):
    memory, example = LedgerMemory(), read()
    held = weakref.ref(example)
    memory.keep("a", example, ["a"], Limits(keep_ledger_seconds=0.05))
    del example
    wait_until(lambda: held() is None, seconds=10)
    assert memory.take("a") is None
