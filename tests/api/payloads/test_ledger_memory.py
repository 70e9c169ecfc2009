import weakref

import pytest

from inkledger.api.payloads.ledger_memory import Key, LedgerMemory, NotKeptError, Sent
from inkledger.limits import Limits
from tests.ledger.ledgers import LEDGER, books
from tests.servers import wait_until


def key_of(digest, charts=(), options=None):
    return Key((Sent(digest, "a.csv"),), charts, options)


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
    for key in map(key_of, "abac"):
        memory.keep(key, memory.take(key) or read(), limits)
    assert [bool(memory.take(key)) for key in map(key_of, "abc")] == [True, False, True]


def test_nothing_is_kept_past_the_bound(read):
    memory = LedgerMemory()
    memory.keep(key_of("a"), read(), Limits(max_kept_ledger_bytes=0))
    with pytest.raises(NotKeptError):
        memory.source(Sent("a", "a.csv"))


def test_other_options_need_no_second_parse_but_other_content_does(read, budget_model):
    memory, first = LedgerMemory(), read()
    memory.keep(key_of("a"), first, Limits())
    assert memory.opened(key_of("b")) == memory.opened(key_of("a", (Sent("c", "c.csv"),))) == []
    narrowed = books(budget_model, LEDGER.read_text(), where=["School=Cedar Middle"])
    narrowed.known = memory.opened(key_of("a", options="others"))
    assert narrowed.files[0].grids is first.files[0].grids
    assert set(narrowed.ledgers[0].cells["School"]) == {"Cedar Middle"}


def test_a_ledger_is_let_go_with_no_further_request(read):
    memory, example = LedgerMemory(), read()
    held = weakref.ref(example)
    memory.keep(key_of("a"), example, Limits(keep_ledger_seconds=0.05))
    del example
    wait_until(lambda: held() is None, seconds=10)
    assert memory.take(key_of("a")) is None
