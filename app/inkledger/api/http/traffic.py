"""Bounds the bytes in flight, and how long a client may take to send or fetch them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Send

from inkledger.errors import BusyError
from inkledger.limits import PEEKED_BYTES, Limits
from inkledger.serving.connections import Connection
from inkledger.serving.memory import Claim, Memory
from inkledger.serving.queues import SMALL_BODY
from inkledger.settings import Settings

LEDGER_LIMIT = "max_ledger_bytes"
PIECE = 1024 * 1024
# A client that leaves a piece of its answer unread for so long is dropped if work needs the room.
SLOW_READER_SECONDS = 1
BODY_DROPPED = (
    "The HTTP server in front of Inkledger dropped the body, as httptools does when a request "
    "has an Upgrade header. Ask for HTTP/1.1, or run the server with `inkledger serve`."
)


@dataclass
class Traffic:
    settings: Settings
    memory: Memory
    uploaded: int = 0


class Transfer:
    """The bytes of one request and its response."""

    def __init__(self, traffic: Traffic, connection: Connection | None) -> None:
        self.connection = connection  # None under another server than `inkledger serve`.
        self.traffic = traffic
        self.claim = Claim(traffic.memory)
        self.uploaded = 0

    async def receive(self, receive: Receive, declared: int, limit: str) -> AsyncIterator[bytes]:
        """Yield the body, and refuse it as soon as it is past the named limit."""
        settings = self.traffic.settings
        self._admit(declared)
        limits: Limits = settings
        start = b""
        received, more, patience = 0, True, settings.stall_seconds
        while more:
            if self.connection and not self.connection.in_body:
                message = await receive()  # All of it is here.
            else:
                message, patience = await _receive_within(patience, receive)
            if message["type"] != "http.request":
                raise ClientDisconnect
            chunk, more = message.get("body", b""), message.get("more_body", False)
            received += len(chunk)
            if len(start) < PEEKED_BYTES:
                start += chunk[:PEEKED_BYTES]
                limits = settings.for_file(start) if limit == LEDGER_LIMIT else settings
            # Its start shows whether a ledger is a classified one, which may be larger.
            known = declared if len(start) >= PEEKED_BYTES else 0
            limits.check(limit, max(received, known), "bytes in the request")
            if received > SMALL_BODY:
                self._admit(received)
                self._count(received)
                if not self.claim.grow_to(received):
                    raise BusyError
            # Each byte earns time, but a quick start does not pay for a trickle after it.
            earned = len(chunk) / settings.min_bytes_per_second
            patience = min(patience + earned, settings.stall_seconds)
            yield chunk
        if received < declared:
            raise HTTPException(400, BODY_DROPPED, {"Connection": "close"})

    async def send_in_pieces(self, message: Message, send: Send) -> None:
        """Sent whole, a response would sit uncounted in a buffer for a client that never reads."""
        settings, spare = self.traffic.settings, self.traffic.memory.spare
        body, start = message["body"], monotonic()
        self._count(0)  # A slow reader takes no room from other clients' uploads.
        self.claim.set(self.claim.size + len(body))
        try:
            async with asyncio.timeout(None) as timeout:
                # An empty piece at the end waits until the one before it has been taken.
                for sent in (*range(0, len(body), PIECE), len(body)):
                    allowed = settings.stall_seconds + sent / settings.min_bytes_per_second
                    _expire(timeout, after=start + allowed - monotonic())
                    spare[self.claim] = monotonic() + SLOW_READER_SECONDS, lambda: _expire(timeout)
                    more = sent < len(body) or message.get("more_body", False)
                    await send({**message, "body": body[sent : sent + PIECE], "more_body": more})
        except TimeoutError:
            if self.connection:
                self.connection.transport.abort()
                await asyncio.sleep(0)  # Lets uvicorn see that it is over.
            raise ClientDisconnect from None
        finally:
            spare.pop(self.claim, None)

    def finish(self) -> None:
        self._count(0)
        self.claim.set(0)

    def _admit(self, size: int) -> None:
        others = self.traffic.uploaded - self.uploaded
        if size > SMALL_BODY:
            memory = self.traffic.memory
            if size > memory.room_for_job:
                raise memory.too_large()
            if others and others + size > memory.room_for_bodies:
                raise BusyError

    def _count(self, uploaded: int) -> None:
        self.traffic.uploaded += uploaded - self.uploaded
        self.uploaded = uploaded


async def _receive_within(patience: float, receive: Receive) -> tuple[Message, float]:
    """The message, and the patience left. Time that the worker itself loses is not counted."""
    while patience > 0:
        asked, step = monotonic(), min(patience, 1)
        with suppress(TimeoutError):
            async with asyncio.timeout(step):
                return await receive(), patience - min(monotonic() - asked, step)
        patience -= step
    raise HTTPException(408, "The upload stalled or is too slow.", {"Connection": "close"})


def _expire(timeout: asyncio.Timeout, after: float = 0) -> None:
    if not timeout.expired():
        timeout.reschedule(asyncio.get_running_loop().time() + after)
