"""Measures review and the 90% ranges on real districts whose labels are hidden from the starter.

INKLEDGER_DATA=DIR python -m scripts.bench.review_accuracy
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from inkledger.budget.taxonomy import CLASSES, NO_LABEL, STATUS
from inkledger.ledger.analysis.ranges import doubt
from inkledger.ledger.review.agreement import NON_OPERATING
from inkledger.ledger.review.labelling import label, prepare
from inkledger.ledger.review.order import review_order
from scripts.bench.label_accuracy import data_and_model, print_table, read

TUNED_ON, HELD_OUT = "ABCFG", "DE"
FEW, MANY = 50, 200
LEAST_SHARE = 0.01  # Of a district's dollars, for a class's range to be counted.


class Result(NamedTuple):
    sizes: list[int]  # Lines, and the answers of a full review.
    accuracies: list[float]
    # Whether each range holds, and its width: under the convention, before review, after it, and
    # of a difference under the convention.
    ranges: list[np.ndarray]


class District:
    def __init__(self, rows: pl.DataFrame, model) -> None:
        self.truth = rows.select(*CLASSES)
        ledger = read(rows.drop(*CLASSES, "District"))
        assert len(ledger) == len(rows)
        self.prepared = prepare([ledger], model)
        self.dollars = ledger.lines["cents"].to_numpy() / 100

    def answered(self, lines):
        return label(self.prepared, [{line: self.truth.row(line, named=True) for line in lines}])

    def accuracy(self, labelled) -> float:
        """The share of labels that are right, on the lines that nobody answered."""
        chosen = labelled.classes[labelled.of_line[0]]
        right = [
            np.take(names, chosen[:, at]) == self.truth[name].to_numpy()
            for at, (name, names) in enumerate(CLASSES.items())
        ]
        return float(np.delete(right, labelled.answers[0].lines, axis=1).mean())

    def ranges(self, labelled, *, conventional=False, signs=1):
        """`conventional` leaves out the lines to which the district's habit gives no class."""
        found = []
        for name in CLASSES.keys() - ({STATUS} if conventional else set()):
            classes = labelled.spending(name)
            kept = ((self.truth[name] != NO_LABEL) | (not conventional)).to_numpy()
            if not kept.any():
                continue
            names = self.truth[name].set(self.truth[STATUS] == NON_OPERATING, NON_OPERATING)
            true = np.array([classes.names.index(each) for each in names])[kept]
            wording, dollars = labelled.of_line[0][kept], (self.dollars * signs)[kept]
            sides, size = (true, classes.of_wording[wording]), len(classes.names)
            total, amount = (np.bincount(side, dollars, size) for side in sides)
            shares = np.maximum(*(np.bincount(side, abs(dollars), size) for side in sides))
            reach = doubt(classes, wording, np.zeros_like(wording), dollars, 1)
            low, high = amount - reach.below[0], amount + reach.above[0]
            holds = (low.round(2) <= total.round(2)) & (total.round(2) <= high.round(2))
            whole = abs(dollars).sum()
            found += list(
                np.column_stack([holds, (high - low) / whole])[shares > LEAST_SHARE * whole]
            )
        return np.array(found)

    def in_rounds(self, size: int) -> list[int]:
        """The order that comes of asking for a new one after every few answers."""
        order = []
        for step in [10] * (FEW // 10) + [25] * ((MANY - FEW) // 25):
            if len(order) < size:
                order += review_order(self.answered(order), 0, step)
        return order[:size]

    def measure(self, shuffles: int = 5) -> Result:
        lines = len(self.truth)
        size = min(MANY, lines // 2)
        before = self.answered([])
        order = review_order(before, 0, size)
        after, rounds = self.answered(order), self.in_rounds(size)
        draws = [np.random.default_rng(seed).permutation(lines) for seed in range(shuffles)]
        accuracies = [
            self.accuracy(before),
            self.accuracy(self.answered(order[:FEW])),
            np.mean([self.accuracy(self.answered(draw[:size].tolist())) for draw in draws]),
            self.accuracy(after),
            self.accuracy(self.answered(rounds[:FEW])),
            self.accuracy(self.answered(rounds)),
        ]
        halves = np.where(draws[0] < lines / 2, 1, -1)
        ranges = [
            self.ranges(before, conventional=True),
            self.ranges(before),
            self.ranges(after),
            self.ranges(before, conventional=True, signs=halves),
        ]
        return Result([lines, size], accuracies, ranges)


def districts(data: Path, model, names: str) -> Iterator[District]:
    rows = pl.read_csv(data / "budget" / "labelled_4050.csv", infer_schema=False)
    return (District(rows.filter(District=name), model) for name in names)


def accuracy_row(name: str, results: list[Result]) -> list[str]:
    sizes = np.sum([result.sizes for result in results], axis=0)
    accuracies = np.mean([result.accuracies for result in results], axis=0)
    return [name, *(f"{size:,}" for size in sizes), *(f"{each:.3f}" for each in accuracies)]


def range_row(name: str, results: list[Result]) -> list[str]:
    pooled = [np.concatenate(each) for each in zip(*(r.ranges for r in results), strict=True)]
    return [
        name,
        *(f"{each[:, 0].mean():.0%} of {len(each)} ({each[:, 1].mean():.1%})" for each in pooled),
    ]


def main() -> None:
    data, model = data_and_model()
    accuracies, ranges = [], []
    for names in (TUNED_ON, HELD_OUT):
        results = [district.measure() for district in districts(data, model, names)]
        accuracies += [accuracy_row(name, [r]) for name, r in zip(names, results, strict=True)]
        accuracies.append(accuracy_row(f"**{', '.join(names)}**", results))
        ranges.append(range_row(", ".join(names), results))
    print_table(
        "District | Lines | Most | None | 50 | Most, at random | Most | "
        "50, in rounds | Most, in rounds",
        accuracies,
    )
    print_table(
        "Districts | Lines with a class | All lines | All lines, after review | A difference",
        ranges,
    )


if __name__ == "__main__":
    main()
