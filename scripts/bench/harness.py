"""Times routes, commands and functions, and prints a line for each."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import httpx

ENOUGH_SECONDS = 1.5


class Bench:
    def __init__(self, http: httpx.Client, folder: Path, only: str) -> None:
        self.http = http  # A client of a running server with the built-in models.
        self.folder = folder  # For generated inputs and outputs.
        self.only = only.casefold()
        data = os.environ.get("INKLEDGER_DATA")
        self.data = Path(data) if data else None

    def wants(self, name: str) -> bool:
        return self.only in name.casefold()

    def call(self, name: str, function, *, items: int = 1, once: bool = False) -> None:
        """The median time of `function()`, after one call to warm it unless `once`."""
        if not self.wants(name):
            return
        if not once:
            function()
        times = [timed(function)]
        while not once and sum(times) < ENOUGH_SECONDS:
            times.append(timed(function))
        self.report(name, statistics.median(times), items)

    def post(self, name: str, path: str, *, items: int = 1, once: bool = False, **request) -> None:
        """The median time of a request, given as httpx takes it, which must succeed."""
        if self.wants(name):
            built = self.http.build_request("POST", path, **request)
            built.read()
            self.call(
                name, lambda: self.http.send(built).raise_for_status(), items=items, once=once
            )

    def command(self, name: str, *arguments, items: int = 1, once: bool = False) -> None:
        """The median time and the peak memory of `inkledger ARGUMENTS`, start-up included."""
        self.python(name, "-m", "inkledger", *arguments, items=items, once=once)

    def python(self, name: str, *arguments, items: int = 1, once: bool = False) -> None:
        """The same for `python ARGUMENTS`."""
        if not self.wants(name):
            return
        runs = [run_python(arguments) for _ in range(1 if once else 3)]
        seconds, megabytes = zip(*runs, strict=True)
        self.report(name, statistics.median(seconds), items, f"{max(megabytes):,.0f} MB")

    def report(self, name: str, seconds: float, items: int = 1, remark: str = "") -> None:
        each = duration(seconds / items) if items > 1 else ""
        print(f"| {name} | {duration(seconds)} | {each} | {remark} |", flush=True)


def timed(function) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def run_python(arguments) -> tuple[float, float]:
    # Linux counts a parent's memory in its child's peak, so a small process starts the command.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(result.stderr)
    seconds, kilobytes = map(float, result.stdout.split())
    return seconds, kilobytes / 1024


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"
