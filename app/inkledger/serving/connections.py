"""Uvicorn's HTTP/1.1 connection, mended where it fails ordinary clients or waits for ever."""

import asyncio
import math
from functools import cache
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from inkledger.settings import Settings, load_settings

LONGEST_HEAD = 256 * 1024
# The key under which a request's scope holds its connection.
CONNECTION = "inkledger.connection"


@cache
def _settings() -> Settings:
    return load_settings()  # Uvicorn has no way to hand settings to a protocol.


class _OneWrite:
    """Sends a response's head with the start of its body, which saves a packet a request."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is not None:
            self._transport.writelines((self._head, data))
            self._head = b""
        elif data.startswith(STATUS_LINE[100]):
            self._transport.write(data)
        else:
            self._head = data

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Connection(HttpToolsProtocol):
    """Times the client while no request is being answered. `Transfer` times it during one."""

    in_body = False
    _timer: asyncio.TimerHandle | None = None
    _deadline = math.inf
    _head_bytes: int | None = None  # Of a head that has begun and is not yet whole.
    _declining_upgrade = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._wait_for_client(0)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        try:
            self._parse(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            return self.send_400_response("Invalid HTTP request received.")
        if (self._head_bytes or 0) > LONGEST_HEAD:
            self._refuse(431)
        else:
            self._wait_for_rest(len(data))
        return None

    def _parse(self, data: bytes) -> None:
        """Java's client and `curl --http2` offer `Upgrade: h2c`, which a server may ignore.

        httptools would skip the body, so a new parser is given the request without the offer.
        """
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                if not self._declining_upgrade:
                    raise
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"", b""])

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = 0

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        self._declining_upgrade = self.parser.should_upgrade() and b"upgrade" in dict(self.headers)
        if not self._declining_upgrade:
            self._stop_waiting()
            self.in_body = True
            scope: Any = self.scope
            scope[CONNECTION] = self
            super().on_headers_complete()
            if scope["method"] == "POST":
                self.cycle.transport = _OneWrite(self.transport)  # type: ignore[assignment]

    def on_message_complete(self) -> None:
        if not self._declining_upgrade:
            super().on_message_complete()
            self.in_body = False
            if self._timer:  # A refused body has been passed over, and the connection is idle.
                self._stop_waiting()
                self.timeout_keep_alive_task = self.loop.call_later(
                    self.timeout_keep_alive, self.timeout_keep_alive_handler
                )

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if not self.transport.is_closing():
            self._wait_for_rest(0)
        elif self.transport.get_write_buffer_size():
            self.loop.call_later(self.timeout_keep_alive, self.transport.abort)

    def timeout_keep_alive_handler(self) -> None:
        self.transport.abort()  # Closing would wait for a client that never reads.

    def _wait_for_rest(self, received: int) -> None:
        """Of a head, or of a body that was refused unread."""
        is_answering = self.cycle is not None and not self.cycle.response_complete
        if is_answering or self._head_bytes is not None or self.in_body:
            self._unset_keepalive_if_required()
            if not is_answering:
                self._wait_for_client(received)

    def _wait_for_client(self, received: int) -> None:
        """Each byte earns a little more time, so that only a trickle or a silence is cut off."""
        settings = _settings()
        earned = self._deadline + received / settings.min_bytes_per_second
        self._stop_waiting()
        self._deadline = min(earned, self.loop.time() + settings.stall_seconds)
        self._timer = self.loop.call_at(self._deadline, self._time_out)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer, self._deadline = None, math.inf

    def _time_out(self) -> None:
        if self.loop.time() > self._deadline + 1:  # The worker was held up, and not the client.
            self._stop_waiting()
            self._wait_for_client(0)
        else:
            self._refuse(408)

    def _refuse(self, status: int) -> None:
        if self._head_bytes is not None:
            self.transport.write(
                STATUS_LINE[status] + b"content-length: 0\r\nconnection: close\r\n\r\n"
            )
        self.transport.abort()
