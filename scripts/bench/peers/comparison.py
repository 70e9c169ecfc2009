"""Tune each peer, then time all the servers in alternating rounds."""

import statistics
import sys
from dataclasses import dataclass, field

from .contenders import INKLEDGER, PEERS, UNBATCHED, WITHOUT_MODELS
from .fleet import Entry
from .server import NoAnswerError
from .workloads import WORKLOADS, Workload

TRIAL_SECONDS = 1


@dataclass
class Result:
    entry: Entry
    workload: Workload
    rounds: list[float] = field(default_factory=list)

    @property
    def median(self):
        return statistics.median(self.rounds)

    @property
    def speed(self):
        return 1 / self.median if self.workload.is_latency else self.median

    def measure(self, fleet, seconds):
        self.rounds.append(fleet[self.entry].measure(self.workload, seconds))
        contender, batching, own_estimators = self.entry
        name = contender.name + (" with Inkledger's estimators" if own_estimators else "")
        print(
            f"  {self.workload.title}: {name}, {batching}: {self.rounds[-1]:.4g}", file=sys.stderr
        )


@dataclass
class Row:
    ours: Result
    ceiling: Result
    peers: list[Result]
    estimators_in_peer: Result | None = None

    @property
    def best_peer(self):
        return max(self.peers, key=lambda result: result.speed)

    @property
    def ratio(self):
        return self.ours.speed / self.best_peer.speed


def trial_speed(fleet, entry, workload):
    trial = Result(entry, workload)
    try:
        trial.measure(fleet, TRIAL_SECONDS)
    except NoAnswerError:
        return 0
    return trial.speed


def tuned(fleet, workload, peer, batchings, own_estimators=False):
    """The batching under which `peer` does this work fastest. A lone client gains from none."""
    choices = [UNBATCHED] if workload.is_latency else dict.fromkeys([UNBATCHED, *batchings])
    entries = [Entry(peer, batching, own_estimators) for batching in choices]
    if len(entries) > 1:
        entries.sort(key=lambda entry: -trial_speed(fleet, entry, workload))
    return Result(entries[0], workload)


def run_rounds(fleet, results, rounds, seconds):
    for number in range(rounds):
        print(f"Round {number + 1} of {rounds}", file=sys.stderr)
        for result in results[:: -1 if number % 2 else 1]:
            result.measure(fleet, seconds)


def compare(fleet, rounds, seconds):
    """A row for each workload, and each server's memory after the load."""
    print("Tuning each peer's batching", file=sys.stderr)
    rows = [
        Row(
            Result(Entry(INKLEDGER), workload),
            Result(Entry(WITHOUT_MODELS), workload),
            [
                tuned(
                    fleet,
                    workload,
                    peer,
                    peer.batchings if workload.size == 1 else peer.bulk_batchings,
                )
                for peer in PEERS
            ],
        )
        for workload in WORKLOADS
    ]
    results = [each for row in rows for each in (row.ours, row.ceiling, *row.peers)]
    run_rounds(fleet, results, rounds, seconds)
    memory = {each.name: fleet[Entry(each)].worker_megabytes() for each in (INKLEDGER, *PEERS)}

    print("Serving Inkledger's estimators from the best peer of each row", file=sys.stderr)
    for row in rows:
        peer, batching, _ = row.best_peer.entry
        row.estimators_in_peer = tuned(
            fleet, row.ours.workload, peer, [batching], own_estimators=True
        )
    run_rounds(fleet, [row.estimators_in_peer for row in rows], rounds, seconds)
    return rows, memory
