"""Measures review and the 90% ranges on real districts whose labels are hidden from the starter.

INKLEDGER_DATA=DIR python -m scripts.bench.review_accuracy
"""

import csv
import io
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inkledger.budget.taxonomy import CLASSES
from inkledger.catalog import builtin_model
from inkledger.kinds import BUDGET
from inkledger.ledger.analysis.spending import NON_OPERATING, STATUS, totals
from inkledger.ledger.core import LedgerRequest
from inkledger.ledger.reading.opening import Ledger, Reading, Source
from inkledger.ledger.review.classify import classify
from inkledger.ledger.review.order import review_order
from inkledger.limits import Limits
from inkledger.settings import Settings

TUNED_ON, HELD_OUT = "ABCFG", "DE"
RANDOM_ROUNDS = 5
HEADERS = (
    "District | Lines | Answers | No review | Random | Review order | Unanswered wordings | "
    "Ranges | Held, before | Held, after | Width after"
)


@dataclass
class District:
    ledger: Ledger
    truth: list[dict[str, str]]

    def answered(self, lines, predictor):
        answers = {line: self.truth[line] for line in lines}
        return classify(replace(self.ledger, answers=answers), predictor)

    def accuracy(self, labelled, *, new_wordings=False) -> float:
        """The share of labels that are right, on the lines that nobody answered."""
        sets = self.ledger.wordings.of_line if new_wordings else np.arange(len(self.truth))
        remaining = ~np.isin(sets, sets[list(labelled.answers)])
        right = [
            np.take(names, labelled.of_label(label).argmax(axis=1)) == self.classes(label)
            for label, names in CLASSES.items()
        ]
        return float(np.mean(right, axis=0)[remaining].mean())

    def classes(self, label: str):
        return np.array([answer[label] for answer in self.truth])

    def ranges(self, labelled):
        """Whether the range holds, and its width, for each class above 1% of true spending."""
        amounts, found = self.ledger.amounts, []
        for label, entries in totals(labelled).items():
            reach = {entry.name: (entry.low, entry.high) for entry in entries}
            outside = self.classes(STATUS) == NON_OPERATING
            classes = np.where(outside, NON_OPERATING, self.classes(label))
            for name in np.unique(classes):
                total = round(amounts[classes == name].sum(), 2)
                if abs(total) > 0.01 * abs(amounts.sum()):
                    low, high = reach.get(name, (0, 0))
                    found.append((low <= total <= high, (high - low) / abs(amounts.sum())))
        return np.array(found)


def read_district(rows, name: str, predictor) -> District:
    own = [row for row in rows if row["District"] == name]
    hidden = io.StringIO()
    headers = [header for header in own[0] if header not in (*CLASSES, "District")]
    writer = csv.DictWriter(hidden, headers, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(own)
    (ledger,) = LedgerRequest([Source(name, hidden.getvalue().encode())], Reading(), Limits()).open(
        predictor
    )
    return District(ledger, [{label: row[label] for label in CLASSES} for row in own])


def measure(district: District, predictor):
    lines = len(district.truth)
    size = 200 if lines >= 800 else lines // 4
    before = district.answered([], predictor)
    after = district.answered(review_order(before, size), predictor)
    draws = [np.random.default_rng(seed).permutation(lines)[:size] for seed in range(RANDOM_ROUNDS)]
    at_random = [district.accuracy(district.answered(draw.tolist(), predictor)) for draw in draws]
    accuracies = [
        district.accuracy(before),
        np.mean(at_random),
        district.accuracy(after),
        district.accuracy(after, new_wordings=True),
    ]
    return (lines, size), accuracies, district.ranges(before), district.ranges(after)


def print_row(name: str, results) -> None:
    """Accuracy is a mean over districts. Ranges are pooled."""
    sizes, accuracies, before, after = zip(*results, strict=True)
    before, after = np.concatenate(before), np.concatenate(after)
    cells = [
        name,
        *(f"{size:,}" for size in np.sum(sizes, axis=0)),
        *(f"{accuracy:.3f}" for accuracy in np.mean(accuracies, axis=0)),
        str(len(before)),
        f"{before[:, 0].mean():.0%}",
        f"{after[:, 0].mean():.0%}",
        f"{after[:, 1].sum() / before[:, 1].sum():.0%}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def read_rows():
    if not os.environ.get("INKLEDGER_DATA"):
        sys.exit("INKLEDGER_DATA must name the folder of evaluation data.")
    path = Path(os.environ["INKLEDGER_DATA"]) / "budget" / "labelled_4050.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def main() -> None:
    rows = read_rows()
    predictor = builtin_model(BUDGET, Settings()).predictor
    print(f"| {HEADERS} |\n|{'---|' * len(HEADERS.split('|'))}")
    for names in (TUNED_ON, HELD_OUT):
        results = [measure(read_district(rows, name, predictor), predictor) for name in names]
        for name, result in zip(names, results, strict=True):
            print_row(name, [result])
        print_row(f"**{', '.join(names)}**", results)


if __name__ == "__main__":
    main()
