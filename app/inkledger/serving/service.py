"""What the routes of one worker share: settings, models, queues, memory and metrics."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fastapi import Response

from inkledger.caches import load_numba_without_blas
from inkledger.catalog import Model
from inkledger.kinds import KINDS, ModelKind
from inkledger.limits import MEGABYTE
from inkledger.serving.batching import Batcher
from inkledger.serving.jobs import PredictionJob
from inkledger.serving.ledger_process import LedgerProcess
from inkledger.serving.memory import (
    Memory,
    release_freed_memory,
    request_claim,
)
from inkledger.serving.metrics import Metrics
from inkledger.serving.queues import (
    INSTANT_BYTES,
    INSTANT_ITEMS,
    SHORT_ITEMS,
    Queues,
    ThreadQueue,
)
from inkledger.serving.reloading import ModelReloader
from inkledger.settings import Settings

P = TypeVar("P")
T = TypeVar("T")
Items = Any  # A list, or an array whose first axis is the batch.

# How long a thread at long work may keep the event loop waiting. Python's default is 5 ms.
SWITCH_SECONDS = 0.0005
# At Python's 700, every waiting request is walked again and again.
NEW_OBJECTS_A_COLLECTION = 50_000
# The most memory that a byte of a body takes as Python's objects or a model's features, and
# what stays of that as items.
PARSING_A_BYTE = 56
PARSED_A_BYTE = 8
# Work that needs no more than this claims nothing, so it never waits for memory.
SHORT_NEED = 96 * MEGABYTE
# Enough for a batch of 10,000 rows.
LONG_NEED = 512 * MEGABYTE
WORTH_RELEASING = 128 * MEGABYTE


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.queues = Queues(settings)
        self.memory = Memory(settings)
        self._ledger_process = LedgerProcess(self.memory)
        self._batcher = Batcher()
        self._reloaders = {
            name: ModelReloader(kind, settings, self.metrics) for name, kind in KINDS.items()
        }

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        load_numba_without_blas()
        for reloader in self._reloaders.values():
            reloader.start()
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # A full collection would otherwise walk every imported library.
        gc.set_threshold(NEW_OBJECTS_A_COLLECTION)
        self.memory.measure()
        followers = [
            asyncio.create_task(reloader.follow()) for reloader in self._reloaders.values()
        ]
        try:
            yield
        finally:
            for follower in followers:
                follower.cancel()
            self._ledger_process.stop()

    def model(self, kind: ModelKind[P]) -> Model[P]:
        """Ask once a request, so that a response comes wholly from the version that it names."""
        return self._reloaders[kind.name].model

    async def answer(
        self, job: PredictionJob[P], size: int, parse: Callable[[], Items]
    ) -> Response:
        """Parse a body of `size` bytes and do the job, in the queue that suits its work."""
        if size > job.short_body:
            return await self._answer_long(job, size, parse)
        return await self.answer_parsed(job, size, parse())

    async def answer_parsed(self, job: PredictionJob[P], size: int, items: Items) -> Response:
        if len(items) <= INSTANT_ITEMS and size <= INSTANT_BYTES and job.is_quick(items):
            results = await self.queues.instant.run(
                self._batcher.run, job.key, job.predict, list(items)
            )
            return self._respond(job, items, results)
        if len(items) <= SHORT_ITEMS:
            short = self.queues.short
            outcome = await short.run(
                short.in_thread, self._try, job, size, lambda: items, SHORT_NEED
            )
            if isinstance(outcome, Response):
                return outcome
        return await self._answer_long(job, size, lambda: items)

    async def _answer_long(
        self, job: PredictionJob[P], size: int, parse: Callable[[], Items]
    ) -> Response:
        """A need that was guessed too low is found out before the work, and the job starts anew."""

        async def attempt(queue: ThreadQueue, need: int) -> Response | int:
            with (claim := request_claim.get()).for_now():
                await claim.wait_for(need)
                claim.grow_if_unwanted(LONG_NEED)
                return await queue.in_thread(self._try, job, size, parse, claim.size)

        outcome: Response | int = max(PARSING_A_BYTE * size, SHORT_NEED)
        while isinstance(outcome, int):
            # Work that may wait long for memory does so apart from the ordinary batches.
            queue = self.queues.long if outcome <= LONG_NEED else self.queues.heavy
            outcome = await queue.run(attempt, queue, outcome)
        return outcome

    def _try(
        self, job: PredictionJob[P], size: int, parse: Callable[[], Items], allowed: int
    ) -> Response | int:
        """The answer or, if that needs more memory than is `allowed`, how much."""
        need = 0
        try:
            items = parse()
            if (need := PARSED_A_BYTE * size + job.memory(items)) > allowed:
                return max(need, PARSING_A_BYTE * size)
            return self._respond(job, items, job.predict(items))
        finally:
            if WORTH_RELEASING < max(need, PARSING_A_BYTE * size) <= allowed:
                release_freed_memory()

    def _respond(self, job: PredictionJob[P], items: Items, results: Any) -> Response:
        self.metrics.batch_size(job.model.manifest.kind).observe(len(items))
        return job.respond(items, results)

    async def in_ledger_process(self, model: Model[P], work: Callable[[Model[P]], T]) -> T:
        """`work(model)` in the helper process. `work` and its result must pickle."""
        uploaded = request_claim.get().size
        return await self.queues.ledgers.run(self._ledger_process.run, model, work, uploaded)
