"""The requests that take most memory within the limits, all at once and under a cap.

Lower INKLEDGER_MAX_* settings make it smaller and quicker.
"""

import asyncio
import io
import json
import random
import string
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil
from PIL import Image, ImageDraw

from inkledger.limits import MEGABYTE
from inkledger.settings import Settings
from scripts.bench.traffic import BUDGET, DIGITS, Caller, request
from tests.servers import running_server

LIMITS = Settings()


def largest_picture(form: str, **options) -> bytes:
    picture = Image.new("RGBA", (12_000, LIMITS.max_picture_pixels // 12_000), "white")
    ImageDraw.Draw(picture).line([(3000, 500), (4500, 500), (3600, 2500)], "black", 200)
    content = io.BytesIO()
    picture.save(content, form, **options)
    return content.getvalue()


def random_words(size: int, seed: int) -> str:
    letters = (string.ascii_lowercase + " " * 6).encode() * 8
    return random.Random(seed).randbytes(size).translate(letters).decode()


def ledger(size: int, width: int) -> bytes:
    """Every line has a description of its own."""
    text = random_words(size // (width + 10) * width, size)
    lines = (f"{text[at : at + width]},{at % 9973}.25\n" for at in range(0, len(text), width))
    return ("Description,Amount\n" + "".join(lines)).encode()


def heavy_requests() -> dict[str, list[bytes]]:
    most, body = LIMITS.max_ledger_bytes, LIMITS.max_body_bytes
    rows = [{"text": random_words(32_000, seed)} for seed in range(body // 32_100)]
    nested = b"[" * 50 + b"]" * 50 + b","
    webp = largest_picture("WEBP", lossless=True, method=0, quality=0)
    return {
        "largest WebP": [request(DIGITS, webp, "image/webp")] * 3
        + [request("/numbers/predict", webp, "image/webp")],
        "largest PNG": [request(DIGITS, largest_picture("PNG", compress_level=1), "image/png")],
        "nested lists": [
            request(DIGITS, b'{"images":[[%b[]]]}' % (nested * (body // len(nested) - 1)))
        ],
        "long rows": [request(BUDGET, json.dumps({"rows": rows}).encode())],
        "a ledger of long descriptions": [
            request("/budget/compare", ledger(most, 2000), "text/csv")
        ],
        "a ledger of all different lines": [
            request("/budget/classify", ledger(LIMITS.max_ledger_lines * 69, 60), "text/csv")
        ],
    }


def family(server) -> list[psutil.Process]:
    process = psutil.Process(server.process.pid)
    return [process, *process.children(recursive=True)]


def resident(server) -> int:
    total = 0
    for process in family(server):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


@contextmanager
def capped(server):
    """Kills the server if it passes its limit, as a container would. Yields each size seen."""
    sizes, stop = [resident(server)], threading.Event()

    def watch():
        while not stop.wait(0.02):
            sizes.append(resident(server))
            if sizes[-1] > LIMITS.max_memory_bytes:
                return server.process.kill()
        return None

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        stop.set()
        watcher.join()
    assert max(sizes) <= LIMITS.max_memory_bytes, "The server passed its limit."


async def memory(folder: Path) -> None:
    requests = heavy_requests()
    with running_server(folder, max_wait_seconds=600) as server, ExitStack() as stack:
        sizes = stack.enter_context(capped(server))
        for _ in range(16):
            deaf = HTTPConnection("127.0.0.1", server.port)
            stack.callback(deaf.close)
            deaf.request("POST", BUDGET, json.dumps({"rows": [{}] * 10_000}))

        async def send(name: str, messages: list[bytes]) -> None:
            statuses = await asyncio.gather(*map(Caller(server.port).call, messages))
            print(f"  {name}: {dict(Counter(statuses))}", flush=True)

        print("Beside 16 clients that never read 10,000 rows, all at once:")
        await asyncio.gather(*map(send, requests, requests.values()))
        cap, peak = LIMITS.max_memory_bytes // MEGABYTE, max(sizes) // MEGABYTE
        print(f"  at most {peak:,} of {cap:,} MB; afterwards {resident(server) // MEGABYTE:,} MB")
