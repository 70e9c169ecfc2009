"""The server's log: one JSON object a line on stdout, never with a request's contents."""

import asyncio
import sys
import traceback
from datetime import UTC, datetime

import msgspec

# A pipe keeps a write whole up to 4 kB, so that the lines of several workers do not mix.
LINES_A_WRITE = 12

_unwritten: list[bytes] = []


def log(event: str, **details: object) -> None:
    _write([_line(event, details)])


def log_soon(event: str, **details: object) -> None:
    """On the event loop, where the lines of one turn share a write."""
    if not _unwritten:
        asyncio.get_running_loop().call_soon(_write, _unwritten)
    _unwritten.append(_line(event, details))


def _line(event: str, details: dict[str, object]) -> bytes:
    return msgspec.json.encode({"time": datetime.now(UTC), "event": event, **details}) + b"\n"


def _write(lines: list[bytes]) -> None:
    texts = [b"".join(lines[at : at + LINES_A_WRITE]) for at in range(0, len(lines), LINES_A_WRITE)]
    lines.clear()
    for text in texts:
        sys.stdout.write(text.decode())
        sys.stdout.flush()


def trace(error: BaseException) -> list[str]:
    """Where an error arose and its type. Its message is left out, since it may quote a request."""
    frames = traceback.extract_tb(error.__traceback__)
    return [*(f"{at.filename}:{at.lineno} in {at.name}" for at in frames), type(error).__name__]
