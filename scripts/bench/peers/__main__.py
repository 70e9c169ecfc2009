"""Time Inkledger beside FastAPI, LitServe, BentoML and MLServer, each on one core.

Needs Linux, two idle cores, wrk, and the evaluation data named by INKLEDGER_DATA.
"""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from .comparison import compare
from .environments import ROOT
from .fleet import Fleet, train_defaults
from .report import draw_chart, tables
from .server import BenchmarkError


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m scripts.bench.peers", description=__doc__)
    option = parser.add_argument
    option("--rounds", type=int, default=3)
    option("--seconds", type=int, default=3, help="for each server, workload and round")
    option("--models", type=Path, help="serve this models folder, and train no default recipes")
    option("--work", type=Path, default=ROOT / "build/peers", help="for environments and logs")
    option("--chart", type=Path, default=ROOT / "docs/images/peers.svg")
    options = parser.parse_args()
    if min(options.rounds, options.seconds) < 1:
        parser.error("--rounds and --seconds must be at least 1")
    if not os.environ.get("INKLEDGER_DATA"):
        parser.error("set INKLEDGER_DATA to the folder of evaluation data")
    if not shutil.which("wrk") or len(os.sched_getaffinity(0)) < 2:
        parser.error("this needs wrk and two cores")
    return options


def main():
    options = parse_options()
    data, work = Path(os.environ["INKLEDGER_DATA"]), options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    # Suspended servers must be stopped however this ends.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        models = options.models or Path(scratch, "models")
        if not options.models:
            train_defaults(data, models)
        with Fleet(data, models.resolve(), work, Path(scratch)) as fleet:
            rows, memory = compare(fleet, options.rounds, options.seconds)
    print(tables(rows, memory))
    draw_chart(rows, options.chart)
    print(f"Drew {options.chart}. Took {time.monotonic() - started:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
