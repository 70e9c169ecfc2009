"""Bounds the bytes in flight, and how long a client may take to send or fetch them."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from time import monotonic

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Send

from inkledger.errors import BusyError
from inkledger.serving.queues import SMALL_BODY
from inkledger.settings import Settings

PIECE = 1024 * 1024


@dataclass
class Traffic:
    settings: Settings
    held: int = 0


class Transfer:
    """The bytes of one request and its response."""

    def __init__(self, traffic: Traffic) -> None:
        self.traffic = traffic
        self.held = 0

    async def receive(self, receive: Receive, declared: int, limit: str) -> AsyncIterator[bytes]:
        """Yield the body, and refuse it as soon as it is past the named limit."""
        self._admit(declared, limit)
        start, received, more = monotonic(), 0, True
        while more:
            try:
                async with asyncio.timeout(self._patience(start, received)):
                    message = await receive()
            except TimeoutError:
                closing = {"Connection": "close"}
                raise HTTPException(408, "The upload stalled or is too slow.", closing) from None
            if message["type"] != "http.request":
                raise ClientDisconnect
            chunk, more = message.get("body", b""), message.get("more_body", False)
            received += len(chunk)
            self._admit(received, limit)
            if received > SMALL_BODY:
                self._hold(received - self.held)
            yield chunk

    async def send_in_pieces(self, message: Message, send: Send) -> None:
        """Sent whole, a response would sit uncounted in a buffer for a client that never reads."""
        body, start = message["body"], monotonic()
        self._hold(len(body))
        for sent in range(0, len(body), PIECE):
            more = sent + PIECE < len(body) or message.get("more_body", False)
            piece = {**message, "body": body[sent : sent + PIECE], "more_body": more}
            try:
                async with asyncio.timeout(self._allowance(sent) - (monotonic() - start)):
                    await send(piece)
            except TimeoutError:
                raise ClientDisconnect from None

    def finish(self) -> None:
        self._hold(-self.held)

    def _admit(self, size: int, limit: str) -> None:
        settings = self.traffic.settings
        settings.check(limit, size, "bytes in the request")
        others = self.traffic.held - self.held
        if size > SMALL_BODY and others and others + size > settings.max_bytes_in_flight:
            raise BusyError

    def _hold(self, size: int) -> None:
        self.held += size
        self.traffic.held += size

    def _allowance(self, size: int) -> float:
        settings = self.traffic.settings
        return settings.stall_seconds + size / settings.min_bytes_per_second

    def _patience(self, start: float, received: int) -> float:
        remaining = self._allowance(received) - (monotonic() - start)
        return min(self.traffic.settings.stall_seconds, remaining)
