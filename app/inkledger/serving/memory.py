"""Shares one worker's memory among its requests, by what each is about to need."""

import asyncio
import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from time import monotonic

import psutil

from inkledger.errors import BusyError, LimitError
from inkledger.limits import MEGABYTE
from inkledger.settings import Settings

# For what nobody claims: small requests, a passing copy of a body, and errors of estimate.
UNCLAIMED_SHARE = 1 / 8
# What may come free without a word, such as a download that stalls, is looked at so often.
LOOK_AGAIN_SECONDS = 0.25


class Memory:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.claimed = 0
        self.waiting = 0
        self.freed = asyncio.Event()
        # Claims that must give way to work, from what time, and how each is ended.
        self.spare: dict[Claim, tuple[float, Callable[[], None]]] = {}
        self.measure()

    def measure(self) -> None:
        """Take what the worker holds now as its own, and the rest as room for requests."""
        release_freed_memory()
        usable = int(self.settings.max_memory_bytes * (1 - UNCLAIMED_SHARE))
        self.room = max(usable - psutil.Process().memory_info().rss, 0)
        self.room_for_bodies = min(self.settings.max_bytes_in_flight, self.room // 4)
        # One job always fits beside the bodies that queue behind it.
        self.room_for_job = self.room - self.room_for_bodies

    def make_room(self, size: int) -> bool:
        """Whether `size` more bytes fit, once spare claims have been ended, the largest first."""
        if self.claimed + size <= self.room:
            return True
        now = monotonic()
        spare = [claim for claim, (since, _) in self.spare.items() if since <= now]
        if self.claimed - sum(claim.size for claim in spare) + size > self.room:
            return False
        spare.sort(key=lambda claim: claim.size)
        while self.claimed + size > self.room:
            self.spare.pop(claim := spare.pop())[1]()
            claim.set(0)
        return True

    def too_large(self) -> LimitError:
        return LimitError(
            f"This needs more than the {self.room_for_job // MEGABYTE:,} MB of memory that one "
            "request may use (INKLEDGER_MAX_MEMORY_BYTES)."
        )


class Claim:
    """The bytes that one request, or the ledger process, may hold."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.size = 0

    def set(self, size: int) -> None:
        """Record what is held already."""
        if size < self.size:
            self.memory.freed.set()
        self.memory.claimed += size - self.size
        self.size = size

    def grow_to(self, size: int) -> bool:
        if size > self.size:
            if not self.memory.make_room(size - self.size):
                return False
            self.set(size)
        return True

    def grow_if_unwanted(self, size: int) -> None:
        """Take more than is known to be needed, if that keeps nothing else waiting."""
        if not self.memory.waiting and self.memory.claimed + size <= self.memory.room // 2:
            self.grow_to(size)

    async def wait_for(self, size: int) -> None:
        if size > self.memory.room_for_job:
            raise self.memory.too_large()
        deadline = monotonic() + self.memory.settings.max_wait_seconds
        while not self.grow_to(size):
            if monotonic() > deadline:
                raise BusyError
            self.memory.freed.clear()
            self.memory.waiting += 1
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_AGAIN_SECONDS):
                        await self.memory.freed.wait()
            finally:
                self.memory.waiting -= 1

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Give back at the end whatever the block has claimed."""
        before = self.size
        try:
            yield
        finally:
            self.set(before)


request_claim: ContextVar[Claim] = ContextVar("request_claim")


def release_freed_memory() -> None:
    """glibc keeps freed memory for the process, where it counts against a container's limit."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
