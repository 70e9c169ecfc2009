"""What the routes of one worker share: settings, models, lanes and metrics."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

import anyio.to_process
from fastapi import Request, Response

from app.api.apart import run_with_model
from app.api.jobs import Job
from app.api.lanes import INSTANT_BYTES, INSTANT_ITEMS, SHORT_ITEMS, Lanes
from app.api.metrics import Metrics
from app.api.pooling import Pool
from app.api.served import Served
from app.api.traffic import SMALL_BODY, Traffic
from app.catalog import Model
from app.settings import Settings
from app.trained import KINDS, Kind

T = TypeVar("T")

# How long a thread at long work may keep the event loop waiting. Python's default is 5 ms.
SWITCH_SECONDS = 0.0005


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.lanes = Lanes(settings)
        self.traffic = Traffic(settings)
        self._pool = Pool()
        self._served = {kind: Served(kind, settings, self.metrics) for kind in KINDS}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        for served in self._served.values():
            served.start()
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # A full collection would otherwise walk every imported library.
        followers = [asyncio.create_task(served.follow()) for served in self._served.values()]
        try:
            yield
        finally:
            for follower in followers:
                follower.cancel()

    def model(self, kind: Kind) -> Model:
        """Ask once a request, so that a response comes wholly from the version that it names."""
        return self._served[kind].model

    async def answer(self, job: Job, size: int, parse: Callable[[], list[Any]]) -> Response:
        """Parse a body of `size` bytes and do the job, in the lane that suits its work."""
        if size > SMALL_BODY:
            return await self.lanes.long.run(lambda: self._complete(job, parse()))
        return await self.answer_parsed(job, size, parse())

    async def answer_parsed(self, job: Job, size: int, items: list[Any]) -> Response:
        if len(items) <= INSTANT_ITEMS and size <= INSTANT_BYTES and job.is_quick(items):
            results = await self.lanes.instant.run(self._pool.run, job.key, job.predict, items)
            return self._respond(job, items, results)
        lane = self.lanes.short if len(items) <= SHORT_ITEMS else self.lanes.long
        return await lane.run(partial(self._complete, job, items))

    def _complete(self, job: Job, items: list[Any]) -> Response:
        return self._respond(job, items, job.predict(items))

    def _respond(self, job: Job, items: list[Any], results: Any) -> Response:
        self.metrics.batch_size(job.model.manifest.kind).observe(len(items))
        return job.respond(items, results)

    async def apart(self, request: Request, model: Model, job: Callable[..., T], *args: Any) -> T:
        """Run `job(model, *args)` in the helper process. All but the model must pickle."""
        note_model(request, model)
        work = partial(run_with_model, model.manifest.kind, model.folder, job, *args)
        return await self.lanes.apart.run(lambda: anyio.to_process.run_sync(work, cancellable=True))


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def note_model(request: Request, model: Model) -> None:
    request.scope["inkledger.log"]["version"] = model.version
