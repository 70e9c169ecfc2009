"""The server's log: one JSON object a line on stdout, never with a request's contents."""

import sys
import traceback
from datetime import UTC, datetime

import msgspec


def log(event: str, **details: object) -> None:
    line = msgspec.json.encode({"time": datetime.now(UTC), "event": event, **details})
    sys.stdout.write(line.decode() + "\n")
    sys.stdout.flush()


def trace(error: BaseException) -> list[str]:
    """Where an error arose and its type. Its message is left out, since it may quote a request."""
    frames = traceback.extract_tb(error.__traceback__)
    return [*(f"{at.filename}:{at.lineno} in {at.name}" for at in frames), type(error).__name__]
