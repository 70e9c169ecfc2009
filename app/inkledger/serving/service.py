"""What the routes of one worker share: settings, models, queues and metrics."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

import anyio.to_process
from fastapi import Response

from inkledger.catalog import Model
from inkledger.kinds import KINDS, ModelKind
from inkledger.serving.batching import Batcher
from inkledger.serving.jobs import PredictionJob
from inkledger.serving.ledger_process import run_with_model
from inkledger.serving.metrics import Metrics
from inkledger.serving.queues import INSTANT_BYTES, INSTANT_ITEMS, SHORT_ITEMS, SMALL_BODY, Queues
from inkledger.serving.reloading import ModelReloader
from inkledger.settings import Settings

P = TypeVar("P")
T = TypeVar("T")

# How long a thread at long work may keep the event loop waiting. Python's default is 5 ms.
SWITCH_SECONDS = 0.0005


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.queues = Queues(settings)
        self._batcher = Batcher()
        self._reloaders = {
            name: ModelReloader(kind, settings, self.metrics) for name, kind in KINDS.items()
        }

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        for reloader in self._reloaders.values():
            reloader.start()
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # A full collection would otherwise walk every imported library.
        followers = [
            asyncio.create_task(reloader.follow()) for reloader in self._reloaders.values()
        ]
        try:
            yield
        finally:
            for follower in followers:
                follower.cancel()

    def model(self, kind: ModelKind[P]) -> Model[P]:
        """Ask once a request, so that a response comes wholly from the version that it names."""
        return self._reloaders[kind.name].model

    async def answer(
        self, job: PredictionJob[P], size: int, parse: Callable[[], list[Any]]
    ) -> Response:
        """Parse a body of `size` bytes and do the job, in the queue that suits its work."""
        if size > SMALL_BODY:
            return await self.queues.long.run(lambda: self._complete(job, parse()))
        return await self.answer_parsed(job, size, parse())

    async def answer_parsed(self, job: PredictionJob[P], size: int, items: list[Any]) -> Response:
        if len(items) <= INSTANT_ITEMS and size <= INSTANT_BYTES and job.is_quick(items):
            results = await self.queues.instant.run(self._batcher.run, job.key, job.predict, items)
            return self._respond(job, items, results)
        queue = self.queues.short if len(items) <= SHORT_ITEMS else self.queues.long
        return await queue.run(partial(self._complete, job, items))

    def _complete(self, job: PredictionJob[P], items: list[Any]) -> Response:
        return self._respond(job, items, job.predict(items))

    def _respond(self, job: PredictionJob[P], items: list[Any], results: Any) -> Response:
        self.metrics.batch_size(job.model.manifest.kind).observe(len(items))
        return job.respond(items, results)

    async def in_ledger_process(self, model: Model[P], work: Callable[[Model[P]], T]) -> T:
        """`work(model)` in the helper process. `work` must pickle."""
        call = partial(run_with_model, model.kind, model.folder, work)
        return await self.queues.ledgers.run(
            lambda: anyio.to_process.run_sync(call, cancellable=True)
        )
