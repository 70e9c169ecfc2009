"""Time every route and command: `python -m scripts.bench [AREA...] [--large] [--only WORDS]`."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from scripts.bench.harness import Bench
from tests.servers import running_server

AREAS = ("service", "digits", "numbers", "budget", "tables", "ledger", "page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, help=", ".join(AREAS))
    parser.add_argument("--large", action="store_true", help="the cases that take minutes")
    parser.add_argument("--only", default="", help="the cases whose name holds these words")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["INKLEDGER_MODELS"] = str(folder / "models")
        with running_server(folder) as server, server.client() as http:
            bench = Bench(http, folder, options.only)
            print("| Work | Time | Each | Memory |\n|---|---|---|---|")
            for area in options.areas:
                module = import_module(f"scripts.bench.{area}")
                (module.large_cases if options.large else module.cases)(bench)


if __name__ == "__main__":
    main()
