"""Where work runs. Each lane has its own bounded queue, so long work never delays short work."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from app.api.errors import BusyError
from app.settings import Settings

T = TypeVar("T")

INSTANT_ITEMS = 8
INSTANT_BYTES = 16 * 1024
SHORT_ITEMS = 64


class Lane:
    """Runs `slots` jobs at a time, lets `waiting` more queue, and refuses the rest."""

    def __init__(self, slots: int, waiting: int, patience: float) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._room = slots + waiting
        self._patience = patience

    async def run(self, job: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        if not self._room:
            raise BusyError
        self._room -= 1
        try:
            arrived = monotonic()
            async with self._slots:
                if monotonic() - arrived > self._patience:
                    raise BusyError
                return await job(*arguments)
        finally:
            self._room += 1


class ThreadLane:
    def __init__(self, threads: int, waiting: int, patience: float) -> None:
        self._lane = Lane(threads, waiting, patience)
        self._threads = ThreadPoolExecutor(threads)

    async def run(self, job: Callable[[], T]) -> T:
        return await self._lane.run(asyncio.get_running_loop().run_in_executor, self._threads, job)


class Lanes:
    def __init__(self, settings: Settings) -> None:
        jobs, patience = settings.max_waiting_jobs, settings.max_wait_seconds
        # On the event loop, for work that is quicker than handing it to a thread.
        self.instant = Lane(32, settings.max_waiting_requests, patience)
        self.short = ThreadLane(2, settings.max_waiting_requests, patience)
        self.long = ThreadLane(1, jobs, patience)
        # In a helper process, since spreadsheet libraries hold the GIL for seconds.
        self.apart = Lane(1, jobs, patience)
