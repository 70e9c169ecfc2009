"""A bounded queue for each size of work, so that long work never delays short work."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from inkledger.errors import BusyError
from inkledger.settings import Settings

T = TypeVar("T")

# Bodies up to this size are not counted, so that large ones cannot crowd them out.
SMALL_BODY = 64 * 1024
INSTANT_ITEMS = 8
INSTANT_BYTES = 16 * 1024
SHORT_ITEMS = 64
# Refusing takes time from work. Past this rate refusals are held back, though never for long,
# which slows the clients that ask again at once.
REFUSALS_A_SECOND = 100
LONGEST_REFUSAL_SECONDS = 0.75


class BoundedQueue:
    """Runs `slots` jobs at a time, lets `waiting` more queue, and refuses the rest."""

    def __init__(self, slots: int, waiting: int, patience: float) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._room = slots + waiting
        self._patience = patience

    def require_room(self) -> None:
        if not self._room:
            raise BusyError

    async def run(self, job: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        self.require_room()
        self._room -= 1
        try:
            arrived = monotonic()
            async with self._slots:
                if monotonic() - arrived > self._patience:
                    raise BusyError
                return await job(*arguments)
        finally:
            self._room += 1


class ThreadQueue(BoundedQueue):
    def __init__(self, threads: int, waiting: int, patience: float, ahead: int = 0) -> None:
        """So many jobs wait `ahead` at the threads, which then never wait for a busy event loop."""
        ahead = min(ahead, waiting)
        super().__init__(threads + ahead, waiting - ahead, patience)
        self._threads = ThreadPoolExecutor(threads)

    def in_thread(self, step: Callable[..., T], *arguments: Any) -> Awaitable[T]:
        """For a job that this queue is running."""
        return asyncio.get_running_loop().run_in_executor(self._threads, step, *arguments)


class Queues:
    def __init__(self, settings: Settings) -> None:
        jobs, patience = settings.max_waiting_jobs, settings.max_wait_seconds
        # On the event loop, for work that is quicker than handing it to a thread.
        # Refusing such work costs as much as doing it, so far more of it may wait.
        self.instant = BoundedQueue(256, 16 * settings.max_waiting_requests, patience)
        self.short = ThreadQueue(2, settings.max_waiting_requests, patience)
        self.long = ThreadQueue(1, jobs, patience, ahead=2)
        self.heavy = ThreadQueue(1, jobs, patience)
        # In a helper process, since spreadsheet libraries hold the GIL for seconds.
        self.ledgers = BoundedQueue(1, jobs, patience)
        self._last_refusal = 0.0

    def require_room(self, size: int, *, is_ledger: bool) -> None:
        """Refuse a request by its headers alone, if the queue that it is bound for is full."""
        queue = self.ledgers if is_ledger else self.long if size > SMALL_BODY else self.instant
        queue.require_room()

    async def turn_to_refuse(self) -> None:
        now = monotonic()
        turn = min(self._last_refusal + 1 / REFUSALS_A_SECOND, now + LONGEST_REFUSAL_SECONDS)
        self._last_refusal = max(turn, now)
        if turn > now:
            await asyncio.sleep(turn - now)
