"""What the routes of one worker share: settings, models, lanes and metrics."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

from fastapi import Request

from app.api.apart import run_with_model
from app.api.lanes import Lanes
from app.api.metrics import Metrics
from app.api.served import Served
from app.api.traffic import SMALL_BODY, Traffic
from app.catalog import Model
from app.settings import Settings
from app.trained import KINDS, Kind

T = TypeVar("T")
Batch = TypeVar("Batch")

# How long a thread at long work may keep the event loop waiting. Python's default is 5 ms.
SWITCH_SECONDS = 0.0005


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.lanes = Lanes(settings)
        self.traffic = Traffic(settings)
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

    async def answer(
        self,
        size: int,
        parse: Callable[[], Batch],
        weigh: Callable[[Batch], tuple[int, bool]],
        respond: Callable[[Batch], T],
    ) -> T:
        """Parse a body of `size` bytes and respond to it, in the lane that suits its work.

        `weigh` gives the number of items, and whether their cost is predictable.
        """
        if size > SMALL_BODY:
            return await self.lanes.long.run(lambda: respond(parse()))
        batch = parse()
        items, predictable = weigh(batch)
        lane = self.lanes.choose(items, size, predictable=predictable)
        return await lane.run(partial(respond, batch))

    async def apart(self, request: Request, model: Model, job: Callable[..., T], *args: Any) -> T:
        """Run `job(model, *args)` in the helper process. All but the model must pickle."""
        note_model(request, model)
        kind = model.manifest.kind
        return await self.lanes.apart.run(partial(run_with_model, kind, model.folder, job, *args))


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def note_model(request: Request, model: Model) -> None:
    request.scope["inkledger.log"]["version"] = model.version
