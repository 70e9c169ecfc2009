"""Where work runs. Each lane has its own bounded queue, so long work never delays short work."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic
from typing import Any, TypeVar

import anyio.to_process

from app.api.errors import BusyError
from app.settings import Settings

T = TypeVar("T")
Runner = Callable[[Callable[[], Any]], Awaitable[Any]]

INSTANT_ITEMS = 8
INSTANT_BYTES = 16 * 1024
SHORT_ITEMS = 64


class Lane:
    def __init__(self, runner: Runner, slots: int, waiting: int, patience: float) -> None:
        self._runner = runner
        self._slots = asyncio.Semaphore(slots)
        self._room = slots + waiting
        self._patience = patience

    async def run(self, job: Callable[[], T]) -> T:
        if not self._room:
            raise BusyError
        self._room -= 1
        try:
            arrived = monotonic()
            async with self._slots:
                if monotonic() - arrived > self._patience:
                    raise BusyError
                result: T = await self._runner(job)
                return result
        finally:
            self._room += 1


class Lanes:
    def __init__(self, settings: Settings) -> None:
        jobs, patience = settings.max_waiting_jobs, settings.max_wait_seconds
        self.instant = Lane(on_event_loop, 16, settings.max_waiting_requests, patience)
        self.short = Lane(on_threads(2), 2, settings.max_waiting_requests, patience)
        self.long = Lane(on_threads(1), 1, jobs, patience)
        # Spreadsheet libraries hold the GIL for seconds, and may be killed for their memory.
        self.apart = Lane(partial(anyio.to_process.run_sync, cancellable=True), 1, jobs, patience)

    def choose(self, items: int, size: int, *, predictable: bool) -> Lane:
        """`predictable` work costs in step with its bytes, as a compressed picture does not."""
        if predictable and items <= INSTANT_ITEMS and size <= INSTANT_BYTES:
            return self.instant
        return self.short if items <= SHORT_ITEMS else self.long


async def on_event_loop(job: Callable[[], T]) -> T:
    """For work that is quicker than handing it to a thread."""
    # Yielding lets the rest of a burst join the queue, where it can be counted and refused.
    await asyncio.sleep(0)
    return job()


def on_threads(count: int) -> Runner:
    threads = ThreadPoolExecutor(count)
    return lambda job: asyncio.get_running_loop().run_in_executor(threads, job)
