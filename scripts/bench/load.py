"""The server under strain: `python -m scripts.bench.load [SCENARIO]...`."""

import asyncio
import csv
import io
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, repeat
from pathlib import Path

import psutil
import uvloop

from inkledger.budget.taxonomy import STANDARD
from inkledger.store.folder import BUILT_IN, ModelFolder
from scripts.bench.heavy import memory
from scripts.bench.traffic import (
    Caller,
    after,
    bitmaps,
    budget_request,
    budget_rows,
    digits_request,
    request,
    single_requests,
)
from tests.servers import running_server

HEALTH = request("/health/ready")
STRAIN_SECONDS = int(os.environ.get("STRAIN_SECONDS", 20))
CORES = psutil.Process().cpu_affinity()


def keep_apart(server) -> None:
    """One core for the server and what it starts, and another for the load."""
    for thread in psutil.Process(server.process.pid).threads():
        os.sched_setaffinity(thread.id, CORES[:1])
    os.sched_setaffinity(0, CORES[-1:])


def megabytes(server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


async def swaps(folder: Path) -> None:
    train = [sys.executable, "-m", "inkledger", "train", "budget"]
    subprocess.run(train, check=True, capture_output=True)
    saved = ModelFolder(folder, "budget")
    versions = cycle([BUILT_IN, saved.current()])
    with running_server(folder, workers=2) as server, server.client() as http:
        load, waits = Caller(server.port), []
        calling = asyncio.create_task(load.keep_calling(single_requests(), bool, 8, 0.004))
        for _ in range(50):
            start, version = time.perf_counter(), next(versions)
            saved.use(version)
            while not any(
                f'model="budget",version="{version}' in line and line.endswith(" 2.0")
                for line in (await asyncio.to_thread(http.get, "/metrics")).text.splitlines()
            ):
                await asyncio.sleep(0.05)
            waits.append(time.perf_counter() - start)
        start = time.perf_counter()
        server.process.terminate()
        await calling
        code = server.process.wait()
        print(f"50 swaps and a SIGTERM, two workers: {dict(load.statuses)}")
        print(f"  slowest swap {max(waits):.2f} s")
        print(f"  exit status {code} after {time.perf_counter() - start:.1f} s")
    saved.use(BUILT_IN)


async def overload(folder: Path) -> None:
    rows = budget_rows(256 * 20)
    batches = cycle([budget_request(rows[at : at + 256]) for at in range(0, len(rows), 256)])
    singles = single_requests()
    with running_server(folder) as server:
        keep_apart(server)
        rate = 5 * await throughput(server, batches, 4)
        print(f"Batches of 256 rows for {STRAIN_SECONDS} s, at {rate:.0f} a second:")
        await strain(
            server, batches, 4, lambda load: load.call_at_rate(batches, rate, STRAIN_SECONDS)
        )
        print("The same from 200 clients that ask again at once:")
        await strain(
            server, batches, 4, lambda load: load.keep_calling(batches, after(STRAIN_SECONDS), 200)
        )
        print("Single requests from 1,400 clients that ask again at once:")
        await strain(
            server,
            singles,
            16,
            lambda load: load.keep_calling(singles, after(STRAIN_SECONDS), 1400),
        )


async def throughput(server, messages, clients: int) -> float:
    load = Caller(server.port)
    await load.keep_calling(messages, after(3), clients)
    assert set(load.statuses) == {200}, load.statuses
    return load.statuses[200] / 3


async def strain(server, messages, clients: int, run) -> None:
    """Capacity is what a few `clients` get just before and after, as a machine's speed drifts."""
    before = await throughput(server, messages, clients)
    load, health, sizes = Caller(server.port), Caller(server.port), [megabytes(server)]
    await health.call(HEALTH)
    start, running = time.monotonic(), asyncio.create_task(run(load))
    while not running.done():
        await health.call(HEALTH)
        sizes.append(megabytes(server))
        await asyncio.sleep(0.05)
    await running
    useful = load.statuses[200] / (time.monotonic() - start)
    afterwards = await throughput(server, messages, clients)
    share = 2 * useful / (before + afterwards)
    print(f"  {useful:.0f} answers a second, {share:.0%} of {before:.0f} and then {afterwards:.0f}")
    print(f"  {dict(load.statuses)}; memory {sizes[0]:.0f} MB, at most {max(sizes):.0f} MB")
    times = f"99% within {health.milliseconds(99)}, slowest {health.milliseconds(100)}"
    print(f"  health {dict(health.statuses)}: {times}")


async def mixed(folder: Path) -> None:
    rows, ledger = budget_rows(100_000), io.StringIO()
    writer = csv.DictWriter(ledger, STANDARD.text + STANDARD.numeric)
    writer.writeheader()
    writer.writerows(rows)
    large = {
        "10,000 rows": budget_request(rows[:10_000]),
        "10,000 digits": digits_request(bitmaps(1000).repeat(10, axis=0)),
        "a ledger of 100,000 lines": request(
            "/budget/classify", ledger.getvalue().encode(), "text/csv"
        ),
    }
    singles = single_requests()
    with running_server(folder) as server:
        keep_apart(server)
        for name, message in large.items():
            heavy, light = Caller(server.port), Caller(server.port)
            running = asyncio.create_task(heavy.keep_calling(repeat(message), after(10)))
            await light.keep_calling(singles, running.done, 1, 0.005)
            print(
                f"Single requests beside {name} {dict(heavy.statuses)}: {dict(light.statuses)}, "
                f"99% within {light.milliseconds(99)}, slowest {light.milliseconds(100)}"
            )


async def soak(folder: Path) -> None:
    singles = single_requests()
    with running_server(folder) as server:
        keep_apart(server)
        load = Caller(server.port)
        await load.keep_calling(singles, lambda: len(load.seconds) >= 50_000, 16)
        warm = megabytes(server)
        await load.keep_calling(singles, lambda: len(load.seconds) >= 1_050_000, 16)
        end = megabytes(server)
        print(f"A million requests after 50,000 to warm up: {dict(load.statuses)}")
        print(f"  memory {warm:.1f} MB, then {end:.1f} MB ({end / warm - 1:+.1%})")


if __name__ == "__main__":
    scenarios = {each.__name__: each for each in (swaps, overload, mixed, memory, soak)}
    for name in sys.argv[1:] or scenarios:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["INKLEDGER_MODELS"] = scratch
            os.sched_setaffinity(0, CORES)
            uvloop.run(scenarios[name](Path(scratch)))
