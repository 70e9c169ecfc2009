"""The work that is timed, and files of request bodies made from real inputs."""

import json
import random
from typing import NamedTuple

from .classic import ALL_ROWS, read_bitmaps, read_rows

BATCH_BODIES = 48


class Workload(NamedTuple):
    title: str
    kind: str
    size: int
    clients: int

    @property
    def is_latency(self):
        return self.clients == 1


WORKLOADS = (
    Workload("One digit, 16 clients", "digits", 1, 16),
    Workload("256 digits a request", "digits", 256, 4),
    Workload("One budget row, 16 clients", "budget", 1, 16),
    Workload("256 rows a request", "budget", 256, 4),
    Workload("One digit, one client", "digits", 1, 1),
    Workload("One budget row, one client", "budget", 1, 1),
)


class Bodies:
    def __init__(self, data, folder):
        self.inputs = {"digits": read_bitmaps(data)[0], "budget": read_rows(data / ALL_ROWS)[0]}
        self.folder = folder

    def file(self, contender, workload):
        """One body a line. Every contender gets the same inputs in the same order."""
        path = self.folder / f"{contender.body.__name__}-{workload.kind}-{workload.size}.jsonl"
        if not path.exists():
            with path.open("w") as file:
                for items in self._requests(workload):
                    body = contender.body(workload.kind, items)
                    print(json.dumps(body, separators=(",", ":")), file=file)
        return path

    def _requests(self, workload):
        inputs = self.inputs[workload.kind]
        sample = random.Random(0).sample
        if workload.size == 1:
            return [[item] for item in sample(inputs, len(inputs))]
        return [sample(inputs, workload.size) for _ in range(BATCH_BODIES)]
