"""Varied requests, and a client light enough to overload the server from one core."""

import asyncio
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from inkledger.budget.starter.generate import generate_rows
from inkledger.digits.drawing import draw_digits

DIGITS, BUDGET = "/digits/predict", "/budget/predict_proba"
LENGTH = re.compile(rb"content-length: (\d+)")


def request(path: str, body: bytes = b"", kind: str = "application/json") -> bytes:
    method = "POST" if body else "GET"
    head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nContent-Type: {kind}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def bitmaps(count: int, seed: int = 1) -> np.ndarray:
    return (draw_digits(count, np.random.default_rng(seed))[0] > 0.5).astype(np.uint8)


def budget_rows(count: int, seed: int = 1) -> list[dict]:
    return list(generate_rows(count, seed)[0])


def budget_request(rows: list[dict]) -> bytes:
    return request(BUDGET, json.dumps({"rows": rows}).encode())


def digits_request(images: np.ndarray) -> bytes:
    return request(DIGITS, json.dumps({"images": images.reshape(-1, 1024).tolist()}).encode())


def single_requests() -> Iterator[bytes]:
    """Digits and rows in turn, without end. Every row has a word that no other has."""
    digits = [digits_request(image) for image in bitmaps(2000)]
    chance = random.Random(1)
    pairs = zip(cycle(digits), cycle(budget_rows(20_000)), strict=False)
    return (
        each
        for digit, row in pairs
        for each in (digit, budget_request([row | {"Text_4": f"x{chance.getrandbits(40):x}"}]))
    )


class Caller:
    """Sends requests over kept connections, and tallies the statuses and the times."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.statuses = Counter()
        self.seconds = []
        self.idle = []

    async def call(self, message: bytes) -> int | str:
        start = time.perf_counter()
        try:
            status = await self._exchange(message)
        except ConnectionRefusedError:
            status = "not accepted"
        except (OSError, asyncio.IncompleteReadError):
            status = "cut off"
        self.statuses[status] += 1
        self.seconds.append(time.perf_counter() - start)
        return status

    async def _exchange(self, message: bytes) -> int:
        reader, writer = (
            self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        )
        writer.write(message)
        head = await reader.readuntil(b"\r\n\r\n")
        remaining = int(LENGTH.search(head)[1])
        while remaining:
            remaining -= len(await reader.readexactly(min(remaining, 1 << 18)))
        if b"connection: close" in head:
            writer.close()
        else:
            self.idle.append((reader, writer))
        return int(head[9:12])

    async def keep_calling(self, messages, done, clients: int = 1, pause: float = 0) -> None:
        """Each client sends its next request when it has the answer to its last."""

        async def client() -> None:
            while not done() and isinstance(await self.call(next(messages)), int):
                if pause:
                    await asyncio.sleep(pause)

        await asyncio.gather(*(client() for _ in range(clients)))

    async def call_at_rate(self, messages, rate: float, seconds: float) -> None:
        """Requests arrive on time whether or not earlier ones have been answered."""
        start = time.perf_counter()
        async with asyncio.TaskGroup() as calls:
            for sent in range(int(rate * seconds)):
                await asyncio.sleep(max(start + sent / rate - time.perf_counter(), 0))
                calls.create_task(self.call(next(messages)))

    def milliseconds(self, percentile: float) -> str:
        return f"{np.percentile(self.seconds, percentile) * 1000:.3g} ms"


def after(seconds: float):
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline
